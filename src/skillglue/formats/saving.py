"""Writing a file whole or not at all."""

import os
from pathlib import Path

from skillglue.model import Error, Location


def save(path: str | os.PathLike[str], data: bytes) -> None:
    """Write beside the target and then rename, so a full disk or Ctrl-C leaves any old file as it was."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".skillglue-{os.urandom(8).hex()}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            Path(path).write_bytes(data)
            return
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        message = f"cannot write it: {error.strerror}. Nothing was changed."
        raise Error(message, Location(os.fspath(path))) from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()
