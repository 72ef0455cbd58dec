"""Results that a notebook can show. The renderer lies in a higher layer, so the package hands it down."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ClassVar, Concatenate, ParamSpec, Protocol, TypeVar

_Owner = TypeVar("_Owner")
_Result = TypeVar("_Result", bound="Displayed")
_Arguments = ParamSpec("_Arguments")


class Renderer(Protocol):
    def as_html(self, result: Any, catalog: Any, /) -> str: ...

    def as_rows(self, result: Any, catalog: Any, /) -> list[dict[str, Any]]: ...


class Displayed:
    """A result that shows as a table or a picture in a notebook, and gives rows for a data frame."""

    load_renderer: ClassVar[Callable[[], Renderer]]

    def _repr_html_(self) -> str:
        return Displayed.load_renderer().as_html(self, vars(self).get("_catalog"))

    def to_rows(self) -> list[dict[str, Any]]:
        """Plain values with the same keys in each row, as `pandas.DataFrame` takes them."""
        return Displayed.load_renderer().as_rows(self, vars(self).get("_catalog"))


def displayable(
    question: Callable[Concatenate[_Owner, _Arguments], _Result],
) -> Callable[Concatenate[_Owner, _Arguments], _Result]:
    """For a catalog's method, so that its result can be shown with titles and labels."""

    @wraps(question)
    def ask(catalog: _Owner, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        result = question(catalog, *args, **kwargs)
        vars(result)["_catalog"] = catalog
        return result

    return ask
