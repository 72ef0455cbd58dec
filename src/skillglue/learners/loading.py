"""Reading a saved model, which is versioned JSON. This never runs code from the file."""

import json
import os
from typing import Any

from skillglue.formats.document import Document, open_document
from skillglue.learners.diagnosis.dina import DinaModel
from skillglue.learners.irt.model import IrtModel
from skillglue.learners.models import FORMAT, VERSION, Model, finite
from skillglue.learners.tracing.model import BktModel
from skillglue.model import InputError

_KINDS: dict[str, type[Model]] = {model.kind: model for model in (BktModel, DinaModel, IrtModel)}


def load_model(source: str | os.PathLike[str] | Document) -> Model:
    """Read a model of any kind that `save` wrote."""
    if not isinstance(source, str | os.PathLike | Document):
        raise InputError(f"a {type(source).__name__} is not a model file. Give its path.")
    document = (source if isinstance(source, Document) else open_document(source)).unpacked()
    content = _content(document)
    version, kind = content.get("version"), content.get("kind")
    if type(version) is not int or version < 1 or not isinstance(kind, str):
        raise _damage_error(document, "it gives no version or no kind")
    if version > VERSION:
        message = f"this model file is version {version}, but only versions up to {VERSION} can be read."
        raise InputError(f"{message} Upgrade skillglue, or fit the model again.", document.location)
    if kind not in _KINDS:
        message = f"the kind of model, {kind!r}, is not one of {', '.join(sorted(_KINDS))}."
        raise InputError(f"{message} Upgrade skillglue, or fit the model again.", document.location)
    try:
        return _KINDS[kind].from_dict(content["model"])
    except KeyError as error:
        raise _damage_error(document, f"{error} is missing") from error
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise _damage_error(document, str(error).rstrip(".")) from error


def _content(document: Document) -> dict[str, Any]:
    try:
        content = json.loads(document.data, parse_float=finite, parse_constant=finite)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() in document.data:
            raise _damage_error(document, str(error)) from error
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        message = "this is not a skillglue model file. Give the JSON file that a fit saved."
        raise InputError(message, document.location)
    return content


def _damage_error(document: Document, cause: str) -> InputError:
    message = f"the model file is damaged: {cause}. Restore it, or fit the model again."
    return InputError(message, document.location)
