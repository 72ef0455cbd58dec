"""Writing a file whole or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path

from skillglue.model import Error, InputError, Location


def refuse_overwriting(inputs: Sequence[str | None], *outputs: str | None) -> None:
    """An output may not be one of the inputs."""
    for output in filter(None, outputs):
        if any(is_same_file(output, name) for name in filter(None, inputs)):
            raise InputError("this is one of the inputs. Choose another name.", Location(output))


def is_same_file(one: str, other: str) -> bool:
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)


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
