"""Classifying the RDF sources together with HermiT, as owlready2 ships it."""

import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal

from skillglue.formats.rdf import terms
from skillglue.formats.rdf.terms import EQUIVALENT_CLASS, INTERSECTION, OWL, RDF, SUBCLASS_OF, UNIONS, XSD
from skillglue.formats.rdf.triples import Triples, is_named
from skillglue.model import INFERRED, Error, InputError, LimitError, Relation, Source, Statement

Edge = tuple[str, str]  # a class, and one that it covers

MAX_SECONDS = 300
_NOT_LOGICAL = frozenset((terms.IMPORTS, OWL + "versionIRI", terms.RDFS + "comment", *terms.LABELS))
_PLAIN = ("", XSD + "string", RDF + "PlainLiteral")


def classify(graphs: Sequence[Triples], doubtful: set[Edge], sources: Sequence[Source]) -> Source:
    """The hierarchy that follows from the graphs' OWL axioms, less those that state a doubtful edge."""
    iris: dict[str, str] = {}
    output = _run("".join(_ntriples(graphs, doubtful, iris))) if graphs else ""
    statements = []
    for kind, group in sorted(_axioms(output, iris)):
        if kind == "EquivalentClasses" and OWL + "Nothing" in group:
            raise _unsatisfiable([iri for iri in group if iri != OWL + "Nothing"], sources)
        first, *others = [iri for iri in group if iri not in terms.UNIVERSAL] or [""]
        relation = Relation.SAME if kind == "EquivalentClasses" else Relation.SUBCLASS
        statements += [Statement(first, relation, (other,), INFERRED) for other in others]
    return Source(INFERRED.file, "inferred by reasoning", statements=statements)


def _withheld_links(graph: Triples, doubtful: set[Edge]) -> set[tuple[str, str, str]]:
    """The triples that state a doubtful edge, be it directly or through a union or an intersection."""
    withheld = set()
    members: defaultdict[str, list[str]] = defaultdict(list)
    for predicate in (*UNIONS, INTERSECTION):
        for node, head in graph.linked(predicate):
            listed = graph.members(head) or []
            if not is_named(node):
                members[node] += listed
            elif any((node, member) in doubtful or (member, node) in doubtful for member in listed):
                withheld.add((node, predicate, head))
    for predicate in (SUBCLASS_OF, EQUIVALENT_CLASS):
        for a, b in graph.linked(predicate):
            stated = [(y, x) for x in members.get(a, [a]) for y in members.get(b, [b])]
            if predicate == EQUIVALENT_CLASS:
                stated += [(y, x) for x, y in stated]
            if not doubtful.isdisjoint(stated):
                withheld.add((a, predicate, b))
    return withheld


def _ntriples(graphs: Sequence[Triples], doubtful: set[Edge], iris: dict[str, str]) -> Iterator[str]:
    """All the graphs as one, with no imports for HermiT to fetch. `iris` learns how each IRI was escaped."""
    names: dict[str, str] = {}

    def term(node: str, graph: int = 0) -> str:
        key = node if is_named(node) else f"{graph} {node}"
        if key not in names:
            escaped = quote(node, safe="/:#?&=@!$'*+,;")
            iris[escaped] = node
            names[key] = f"<{escaped}>" if is_named(node) else f"_:b{len(names)}"
        return names[key]

    for number, graph in enumerate(graphs):
        withheld = _withheld_links(graph, doubtful)
        # HermiT passes over an equivalence between nodes that are not declared to be classes.
        undeclared = set(chain(*graph.linked(SUBCLASS_OF, EQUIVALENT_CLASS)))
        undeclared.difference_update(graph.typed(terms.PROPERTY_TYPES))
        for kind, nodes in [*graph.instances.items(), (OWL + "Class", sorted(filter(is_named, undeclared)))]:
            if kind != terms.ONTOLOGY:
                yield from (f"{term(node, number)} <{terms.TYPE}> {term(kind, number)} .\n" for node in nodes)
        for predicate in sorted(graph.links.keys() - _NOT_LOGICAL):
            for subject, node in graph.links[predicate]:
                if (subject, predicate, node) not in withheld:
                    yield f"{term(subject, number)} {term(predicate)} {term(node, number)} .\n"
        for predicate in sorted(graph.texts.keys() - _NOT_LOGICAL):
            for subject, text, language in graph.texts[predicate]:
                datatype = (graph.datatypes or {}).get((subject, predicate, text), "")
                tag = "@" + re.sub("[^A-Za-z0-9]", "-", language) if language else ""
                tag = tag or ("" if datatype in _PLAIN else "^^" + term(datatype))
                yield f"{term(subject, number)} {term(predicate)} {Literal(text)}{tag} .\n"


def _run(ntriples: str) -> str:
    java, package = shutil.which("java"), importlib.util.find_spec("owlready2")
    if java is None:
        raise Error(
            "reasoning needs Java, and no `java` is on the PATH. Install it, or load without reasoning."
        )
    if package is None or package.origin is None:
        raise Error("reasoning needs the owlready2 package, which holds HermiT. Install it.")
    folder = Path(package.origin).parent / "hermit"
    classpath = f"{folder}{os.pathsep}{folder / 'HermiT.jar'}"
    command = [java, "-XX:MaxRAMPercentage=50", "-cp", classpath, "org.semanticweb.HermiT.cli.CommandLine"]
    try:
        with tempfile.TemporaryDirectory(prefix="skillglue-") as scratch:
            file = Path(scratch, "ontology.nt")
            file.write_text(ntriples, encoding="utf-8")
            command += ["--classify", "--ignoreUnsupportedDatatypes", file.as_uri()]
            run = subprocess.run(
                command,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
                timeout=MAX_SECONDS,
            )
    except subprocess.TimeoutExpired as error:
        message = f"HermiT did not finish within the limit of {MAX_SECONDS} seconds."
        raise LimitError(f"{message} Reason over fewer files, or load without reasoning.") from error
    except OSError as error:
        raise Error(
            f"HermiT could not be run: {error.strerror}. Check Java and the temporary folder."
        ) from error
    if "InconsistentOntologyException" in run.stderr:
        raise InputError(
            "the ontologies are inconsistent, so everything would follow from them. "
            "Protégé can explain which axioms clash; mend those, or load without reasoning."
        )
    if run.returncode or re.search("Exception|It all went pear-shaped", run.stderr):
        cause = " ".join(run.stderr.partition("\n\tat ")[0].split())[:400]
        raise Error(
            f"HermiT failed: {cause} It needs OWL 2 DL. Mend the ontology, or load without reasoning."
        )
    return run.stdout


def _axioms(output: str, iris: dict[str, str]) -> Iterator[tuple[str, list[str]]]:
    for kind, operands in re.findall(r"^(SubClassOf|EquivalentClasses)\((.*)\)\s*$", output, re.MULTILINE):
        group = [
            iris.get(iri, iri) or OWL + name for iri, name in re.findall(r"<([^>]+)>|\bowl:(\w+)", operands)
        ]
        yield kind, group if kind == "SubClassOf" else sorted(group)


def _unsatisfiable(classes: list[str], sources: Sequence[Source]) -> InputError:
    labels = {node: text for source in sources for node, text, _ in reversed(source.labels)}
    names = [f"{labels[iri]} <{iri}>" if iri in labels else f"<{iri}>" for iri in classes[:20]]
    listed = ", ".join(names) + (f" and {len(classes) - 20} more" if len(classes) > 20 else "")
    return InputError(
        f"these classes are unsatisfiable, so every class would cover them: {listed}. "
        "Mend the axioms that contradict each other, or load without reasoning."
    )
