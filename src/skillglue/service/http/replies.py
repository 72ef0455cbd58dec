"""Payloads as responses, without validating again what the typed renderers made."""

from collections.abc import Callable, Iterator, Mapping

from fastapi import Response
from pydantic_core import to_json

from skillglue.service.state import Lane

_SLICE = 1_000


def reply(payload: Mapping[str, object]) -> Response:
    return Response(to_json(payload), media_type="application/json")


async def reply_from(lane: Lane, work: Callable[[], Mapping[str, object]]) -> Response:
    """Work out a payload, which may be large, on another thread."""
    return await lane.run(lambda: Response(b"".join(_pieces(work())), media_type="application/json"))


def _pieces(payload: Mapping[str, object]) -> Iterator[bytes]:
    """One call of the encoder holds the interpreter's lock throughout, so long lists go in slices."""
    long = {key: value for key, value in payload.items() if isinstance(value, list) and len(value) > _SLICE}
    opening = to_json({key: value for key, value in payload.items() if key not in long})[:-1]
    yield opening
    for number, (key, values) in enumerate(long.items()):
        yield b"," * bool(number or opening[1:]) + to_json(key) + b":["
        for start in range(0, len(values), _SLICE):
            yield b"," * bool(start) + to_json(values[start : start + _SLICE])[1:-1]
        yield b"]"
    yield b"}"
