"""The prerequisites in SCORM 2004 sequencing: rules that bar an item until a shared objective is met."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from skillglue.formats.fields import Choices
from skillglue.formats.markup import Element, attribute, children
from skillglue.formats.objects.notes import Notes
from skillglue.formats.objects.packages.aicc_script import all_of, any_of
from skillglue.model import Aspect, InputError, Location

# Each is false until some item has written to the objective.
_PROGRESS = {
    *("satisfied", "completed", "attempted", "objectiveStatusKnown", "objectiveMeasureKnown"),
    *("activityProgressKnown", "objectiveMeasureGreaterThan"),
}
_BARRING = ("disabled", "hiddenFromChoice", "skip", "stopForwardTraversal")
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
        self._missing: dict[str, str] = {}  # by item, the id of shared sequencing that is not there
        self._writers: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for name, item in items.items():
            for own in item.iterchildren("{*}sequencing"):
                base = shared.get(attribute(own, "idref"))
                if base is None and (missing := attribute(own, "idref")):
                    self._missing[name] = missing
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
        if name in self._missing:
            message = (
                f"the sequencing {self._missing[name]!r} is not in the manifest, so its rules are unknown."
            )
            self._notes.unread("unchecked-sequencing", message, location, Aspect.REQUIREMENTS)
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
        action = next((attribute(element, "action") for element in parts["ruleaction"]), "")
        conditions = children(*parts["ruleconditions"])["rulecondition"] if action in _BARRING else []
        either = any(attribute(group, "conditioncombination") == "any" for group in parts["ruleconditions"])
        try:
            gates = [self._gate(condition, action, name, targets, location) for condition in conditions]
            # The item is open when the conditions fail: all of them under "any", and one under "all".
            required = all_of(gates) if either or not gates else any_of(gates)
        except InputError as error:
            return ((self._notes.unchecked(f"a sequencing rule of {name}", error.message, location),),)
        self._notes.skipped["sequencing rules that make no item wait for another"] += not required
        return required

    def _gate(
        self, condition: Element, action: str, name: str, targets: dict[str, list[str]], location: Location
    ) -> Choices:
        """What must be done for a barring condition to fail. Nothing, if it fails from the start."""
        objective = attribute(condition, "referencedobjective")
        shared = targets.get(objective, [])
        writers = [writer for target in shared for writer in self._writers.get(target, ()) if writer != name]
        test, is_negated = attribute(condition, "condition"), attribute(condition, "operator") == "not"
        waits = is_negated and test in _PROGRESS
        if waits and writers and action != "stopForwardTraversal":  # which bars the items after this one
            return any_of([self._completed(writer) for writer in writers])
        # An item that is only skipped or hidden, by its own state, can still be reached the other way.
        waits_for_outside = any(target not in self._writers for target in shared)
        if waits and not writers and (action == "disabled" or waits_for_outside):
            why = "is an objective that no other item of the package sets"
            return ((self._notes.unchecked(objective or name, why, location),),)
        if action == "disabled" and test == "always" and not is_negated:
            return ((self._notes.unchecked(f"a sequencing rule of {name}", "always disables it", location),),)
        # Being let off an item after a good result elsewhere keeps nobody from anything.
        is_let_off = action in ("skip", "hiddenFromChoice") and not is_negated and test in _PROGRESS
        if writers and not is_let_off:
            message = f"how {writers[0]!r} went can bar the way here, which no check follows."
            self._notes.unread("unchecked-sequencing", message, location, Aspect.REQUIREMENTS)
        return ()
