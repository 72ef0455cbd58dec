"""Every error that skillglue raises. "Not covered" is a result, never an error."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from skillglue.model.findings import Finding, Location
from skillglue.model.messages import Argument, argument
from skillglue.model.source import Source


class Error(Exception):
    """The root of every error. The message gives the place, the cause and the remedy."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        # Unlike str(self), this keeps the message's arguments.
        self.text = f"{location}: " + message if location else message
        super().__init__(self.text)
        self.message = message
        self.location = location

    @property
    def arguments(self) -> tuple[str, ...]:
        """The names of the arguments that the message speaks of."""
        parts = getattr(self.message, "parts", ())
        return tuple(dict.fromkeys(p.name for p in parts if isinstance(p, Argument) and p.name))


class InputError(Error, ValueError):
    """A file or an argument that cannot be used as it is."""


class UnknownFormatError(InputError):
    """A file that is none of the kinds that skillglue reads. In a folder this is only a finding."""


class UnknownTableError(UnknownFormatError):
    """A file of tables, none of a known kind. `source` says what they may hold all the same."""

    def __init__(self, message: str, location: Location | None = None, source: Source | None = None) -> None:
        super().__init__(message, location)
        self.source = source


class UnreadError(InputError):
    """A question whose answer could depend on input that was not read. `findings` lists those parts."""

    def __init__(
        self, message: str, location: Location | None = None, findings: Iterable[Finding] = ()
    ) -> None:
        super().__init__(message, location)
        self.findings = tuple(findings)


class LimitError(Error, ValueError):
    """Work past a stated limit. The message names the argument that raises it, where there is one."""


class UnknownNameError(InputError):
    """A question names a class or an object that is unknown, or a name that fits several."""

    def __init__(
        self, message: str, name: str = "", candidates: Iterable[str] = (), location: Location | None = None
    ) -> None:
        super().__init__(message, location)
        self.name = name
        self.candidates = tuple(candidates)


@contextmanager
def names_from(location: Location | None) -> Iterator[None]:
    """An unknown name that is met inside is reported as standing there."""
    try:
        yield
    except UnknownNameError as error:
        place = location or error.location
        raise UnknownNameError(error.message, error.name, error.candidates, place) from None


def past_limit(before: str, name: str, limit: int, after: str) -> LimitError:
    """An error that gives an argument's value between two texts, and ends by saying to raise it."""
    return LimitError(f"{before} " + argument(name, limit) + f" {after}, or raise " + argument(name) + ".")
