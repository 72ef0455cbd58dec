import subprocess
import sys

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)


def test_schemathesis_finds_no_server_error_and_nothing_off_the_schema(api, tmp_path):
    options = {
        "--checks": ",".join(CHECKS),
        "--max-examples": "10",
        "--seed": "6",
        "--phases": "examples,fuzzing",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.url}/openapi.json"]
    command += ["--header", f"Authorization: Bearer {api.token}", "--suppress-health-check", "all"]
    done = subprocess.run(
        [*command, *(f"{k}={v}" for k, v in options.items())], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
    assert api.service.replica.snapshot.revision > 0  # its writes got through
