"""What a Canvas export says of its modules, beside the Common Cartridge manifest."""

from typing import NamedTuple

from skillglue.formats.markup import Element, all_text, attribute
from skillglue.formats.objects.packages.package_files import PackageFiles

_MODULES = "course_settings/module_meta.xml"
_NOT_SHOWN = ("unpublished", "deleted")


class Module(NamedTuple):
    prerequisites: list[str]  # modules' ids
    completed_by: list[str]  # the items that have a completion requirement
    one_is_enough: bool
    is_sequential: bool  # each item waits for the completion requirements before it


class CanvasModules:
    """Empty for a package that Canvas did not make."""

    def __init__(self, files: PackageFiles) -> None:
        self.by_id: dict[str, Module] = {}
        self.unpublished: set[str] = set()  # modules and items
        root = files.xml(_MODULES)
        for module in () if root is None else root:
            self.by_id[attribute(module, "identifier")] = Module(
                _texts(module, "{*}prerequisites/{*}prerequisite/{*}identifierref"),
                _texts(module, "{*}completionRequirements/{*}completionRequirement/{*}identifierref"),
                _texts(module, "{*}requirement_count") == ["1"],
                _texts(module, "{*}require_sequential_progress") == ["true"],
            )
            for entry in (module, *module.iterfind("{*}items/{*}item")):
                if any(state in _NOT_SHOWN for state in _texts(entry, "{*}workflow_state")):
                    self.unpublished.add(attribute(entry, "identifier"))


def _texts(element: Element, path: str) -> list[str]:
    return [all_text(found).strip() for found in element.iterfind(path)]
