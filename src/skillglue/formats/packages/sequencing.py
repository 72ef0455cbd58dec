"""The prerequisites in SCORM 2004 sequencing: rules that disable an item until a shared objective is met."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from skillglue.formats.objects.elements import Element, attribute, children
from skillglue.formats.objects.fields import Choices
from skillglue.formats.objects.notes import Notes
from skillglue.formats.packages.aicc_script import all_of, any_of
from skillglue.model import Finding, InputError, Location, Severity

# Each is false until some item has written to the objective.
_PROGRESS = {
    *("satisfied", "completed", "attempted"),
    *(
        "objectiveStatusKnown",
        "objectiveMeasureKnown",
        "activityProgressKnown",
        "objectiveMeasureGreaterThan",
    ),
}
_WRITES = ("writesatisfiedstatus", "writenormalizedmeasure", "writecompletionstatus")


class Sequencing:
    def __init__(
        self,
        manifest: Element,
        items: Mapping[str, Element],
        completed: Callable[[str], Choices],
        notes: Notes,
    ) -> None:
        self._completed, self._notes = completed, notes
        shared = {
            attribute(entry, "id"): entry
            for collection in manifest.iter("{*}sequencingCollection")
            for entry in collection
        }
        self._sections: dict[str, dict[str, list[Element]]] = {}
        self._writers: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for name, item in items.items():
            for own in item.iterchildren("{*}sequencing"):
                base = shared.get(attribute(own, "idref"))
                self._sections[name] = (children() if base is None else children(base)) | children(own)
                for _, mapping in self._mappings(name):
                    if any(attribute(mapping, flag) in ("true", "1") for flag in _WRITES):
                        self._writers[attribute(mapping, "targetobjectiveid")][name] = None

    def _mappings(self, name: str) -> Iterator[tuple[Element, Element]]:
        for section in self._sections[name].get("objectives", ()):
            for objective in section:
                for mapping in objective.iterchildren("{*}mapInfo"):
                    yield objective, mapping

    def requirements(self, name: str, location: Location) -> Choices | None:
        """None where no rule makes this item wait for another."""
        if name not in self._sections:
            return None
        targets = defaultdict(list)
        for objective, mapping in self._mappings(name):
            target = attribute(mapping, "targetobjectiveid")
            targets[attribute(objective, "objectiveid")].append(target)
            if str(objective.tag).endswith("primaryObjective"):
                targets[""].append(target)  # what a condition means if it names no objective
        rules = (rule for section in self._sections[name].get("sequencingrules", ()) for rule in section)
        return all_of(self._rule(rule, name, targets, location) for rule in rules) or None

    def _rule(self, rule: Element, name: str, targets: dict[str, list[str]], location: Location) -> Choices:
        parts = children(rule)
        disables = any(attribute(action, "action") == "disabled" for action in parts["ruleaction"])
        conditions = children(*parts["ruleconditions"])["rulecondition"] if disables else []
        either = any(attribute(group, "conditioncombination") == "any" for group in parts["ruleconditions"])
        try:
            gates = [self._gate(condition, name, targets, location) for condition in conditions]
            # The item is open when the conditions fail: all of them under "any", and one under "all".
            required = all_of(gates) if either or not gates else any_of(gates)
        except InputError as error:
            return ((self._notes.unchecked(f"a sequencing rule of {name}", error.message, location),),)
        self._notes.skipped["sequencing rules that make no item wait for another"] += not required
        return required

    def _gate(
        self, condition: Element, name: str, targets: dict[str, list[str]], location: Location
    ) -> Choices:
        """What must be done for a disabling condition to fail. Nothing, if it fails from the start."""
        objective = attribute(condition, "referencedobjective")
        shared = targets.get(objective, [])
        writers = [writer for target in shared for writer in self._writers.get(target, ()) if writer != name]
        if attribute(condition, "operator") == "not" and attribute(condition, "condition") in _PROGRESS:
            if writers:
                return any_of([self._completed(writer) for writer in writers])
            why = "is an objective that no other item of the package sets"
            return ((self._notes.unchecked(objective or name, why, location),),)
        if writers:
            message = (
                f"how {writers[0]!r} went can disable this item, which no check follows. Check it by hand."
            )
            self._notes.findings.append(Finding("unchecked-sequencing", Severity.WARNING, message, location))
        return ()
