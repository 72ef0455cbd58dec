"""The list of forms, and the choice among them. To add a form, give it a line in `FORMS`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from skillglue.formats.saving import refuse_overwriting, save
from skillglue.index.index import Index
from skillglue.model import InputError, Location
from skillglue.model.conversions import Loss
from skillglue.model.messages import argument
from skillglue.model.text import listing


class Form(NamedTuple):
    name: str
    holds: str  # the module of this package whose `convert(index, form, request)` gives bytes and losses
    writer: str  # the module of `formats` that it calls
    extensions: tuple[str, ...]  # the usual one first


FORMS = (
    Form("skos", "framework", "rdf.skos_writer", (".ttl", ".rdf", ".xml", ".nt")),
    Form("owl", "framework", "rdf.owl_writer", (".owl", ".rdf", ".xml", ".ttl", ".nt")),
    Form("case", "framework", "case_writer", (".json",)),
    Form("moodle", "framework", "tables.frameworks.moodle_writer", (".csv",)),
    Form("table", "framework", "tables.frameworks.framework_writer", (".csv", ".xlsx")),
    Form("sssom", "crosswalk", "tables.mappings.sssom_writer", (".tsv",)),
    Form("table", "objects", "tables.objects.object_writer", (".csv", ".xlsx")),
    Form("lom", "objects", "objects.lom_writer", (".zip", ".xml")),
    Form("jsonld", "objects", "objects.schemaorg_writer", (".jsonld", ".json")),
)
NAMES = tuple(dict.fromkeys(form.name for form in FORMS))
MEDIA_TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".jsonld": "application/ld+json",
    ".nt": "application/n-triples",
    ".owl": "application/rdf+xml",
    ".rdf": "application/rdf+xml",
    ".tsv": "text/tab-separated-values",
    ".ttl": "text/turtle",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".xml": "application/xml",
    ".zip": "application/zip",
}


@dataclass(frozen=True, slots=True)
class Request:
    """The arguments of `Catalog.convert`."""

    to: str
    taxonomy: str | None = None
    only: str | None = None
    extension: str | None = None
    also_in: str | None = None
    objects: Sequence[str] | None = None


@dataclass(frozen=True, slots=True)
class Conversion:
    """A file's bytes, and what the file lacks."""

    form: str
    holds: str  # "framework", "crosswalk" or "objects"
    extension: str
    data: bytes = field(repr=False)
    losses: tuple[Loss, ...]
    inputs: tuple[str, ...] = field(default=(), repr=False)  # the files that it must not replace

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.extension]

    @property
    def file_name(self) -> str:
        return f"{self.holds}-{self.form}{self.extension}"

    @property
    def changes_verdicts(self) -> bool:
        return any(loss.changes_verdicts for loss in self.losses)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the file whole or not at all, and never over a source."""
        refuse_overwriting(self.inputs, os.fspath(path))
        if (asked := PurePath(path).suffix.lower()) and MEDIA_TYPES.get(asked) != self.media_type:
            message = f"these bytes are a {self.extension} file. End the name so, or convert with "
            raise InputError(message + argument("extension", asked) + ".", Location(os.fspath(path)))
        save(path, self.data)


def convert(index: Index, request: Request) -> Conversion:
    form = choose_form(index, request)
    extension = "." + (request.extension or form.extensions[0]).lower().lstrip(".")
    if extension not in form.extensions:
        endings = listing(form.extensions, "or")
        raise InputError(f"{form.name} is not written as {extension}. End the file's name in {endings}.")
    converter = import_module(f"skillglue.catalog.convert.{form.holds}")
    data, losses = converter.convert(index, form, replace(request, extension=extension))
    inputs = tuple(source.name for source in index.names.classes.sources if source.format)
    return Conversion(form.name, form.holds, extension, data, tuple(losses), inputs)


def choose_form(index: Index, request: Request) -> Form:
    """A table holds a framework or objects. Where both are loaded, the user must say which."""
    if request.to not in NAMES:
        raise InputError(f"“{request.to}” is no form. Use {listing(NAMES, 'or', len(NAMES))}.")
    forms: Sequence[Form] = [form for form in FORMS if form.name == request.to]
    if request.only:
        kinds = listing([form.holds for form in forms], "or")
        if not (forms := [form for form in forms if form.holds == request.only]):
            raise InputError(f"{request.to} holds {kinds}, not “{request.only}”.")
    wants_objects = request.also_in or request.objects is not None
    if wants_objects and not (forms := [form for form in forms if form.holds == "objects"]):
        option = argument("also_in" if request.also_in else "objects")
        raise InputError(option + " is for writing objects, as a table, lom or jsonld.")
    loaded = {"framework": index.names.classes.defined, "objects": len(index.objects)}
    forms = [form for form in forms if loaded.get(form.holds)] or forms[:1]
    if len(forms) > 1:
        cause = f"both a framework and objects are loaded, and a {request.to} holds one of them. Add "
        raise InputError(cause + argument("only", "framework") + " or " + argument("only", "objects") + ".")
    return forms[0]
