"""Fitted models as versioned JSON. Loading one never runs code from the file."""

import json
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from skillglue import learners
from skillglue.formats.document import Document, open_document
from skillglue.formats.saving import save
from skillglue.model import InputError

FORMAT = "skillglue-model"
VERSION = 1

_KINDS = {"bkt": "BktModel", "dina": "DinaModel", "irt": "IrtModel"}  # each is imported when it is met


class Model(ABC):
    """A model that can be saved."""

    __slots__ = ()
    kind: ClassVar[str]

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The whole model, as plain JSON values."""

    @classmethod
    @abstractmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`. It raises KeyError, TypeError or ValueError for fields that cannot be."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all."""
        content = {"format": FORMAT, "version": VERSION, "kind": self.kind, "model": self.to_dict()}
        save(path, json.dumps(content, allow_nan=False, indent=1).encode() + b"\n")


def load_model(source: str | os.PathLike[str] | Document) -> Model:
    """Read a model of any kind that `save` wrote."""
    if not isinstance(source, str | os.PathLike | Document):
        raise InputError(f"a {type(source).__name__} is not a model file. Give its path.")
    document = (source if isinstance(source, Document) else open_document(source)).unpacked()
    content = _content(document)
    version, kind = content.get("version"), content.get("kind")
    if type(version) is not int or version < 1 or not isinstance(kind, str):
        raise _damaged(document, "it gives no version or no kind")
    if version > VERSION:
        message = f"this model file is version {version}, but only versions up to {VERSION} can be read."
        raise InputError(f"{message} Upgrade skillglue, or fit the model again.", document.location)
    if kind not in _KINDS:
        message = f"the kind of model, {kind!r}, is not one of {', '.join(sorted(_KINDS))}."
        raise InputError(f"{message} Upgrade skillglue, or fit the model again.", document.location)
    model: type[Model] = getattr(learners, _KINDS[kind])
    try:
        return model.from_dict(content["model"])
    except KeyError as error:
        raise _damaged(document, f"{error} is missing") from error
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise _damaged(document, str(error).rstrip(".")) from error


def _content(document: Document) -> dict[str, Any]:
    try:
        content = json.loads(document.data, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() in document.data:
            raise _damaged(document, str(error)) from error
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        message = "this is not a skillglue model file. Give the JSON file that a fit saved."
        raise InputError(message, document.location)
    return content


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


def _damaged(document: Document, cause: str) -> InputError:
    message = f"the model file is damaged: {cause}. Restore it, or fit the model again."
    return InputError(message, document.location)
