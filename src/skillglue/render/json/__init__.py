"""The JSON that `--json` prints and the API returns. Classes stand as ids, described once under `classes`."""
