"""Adding what an OWL reasoner concludes from the statements in force."""

from dataclasses import replace
from itertools import chain

from skillglue import formats
from skillglue.formats.rdf import hermit
from skillglue.index.build import build_index
from skillglue.knowledge import covers, edges
from skillglue.model import ReadOptions, Source


def read_and_reason(
    files: list[object], others: list[Source], trust: bool, options: ReadOptions
) -> list[Source]:
    """The sources, and last one that holds the conclusions which the closure alone would miss.

    Doubtful statements are kept from the reasoner, since its conclusions do not say what they rest on.
    """
    read, graphs = formats.read_with_graphs(*files, options=options)
    sources = [*read, *others]
    stated = build_index([replace(s, objects=()) for s in sources], trust=trust, roll_up=(), precedes=False)
    not_in_force = chain(stated.knowledge.set_aside, *stated.knowledge.rows_of.values())
    doubtful = {(name, s.subject) for s in stated.knowledge.set_aside if not edges(s) for name in s.objects}
    doubtful.update(*map(edges, not_in_force))
    doubtful.difference_update(*map(edges, stated.rules.statements))
    # The graphs know a class by its IRI, even where a CASE file gives it another id.
    iri = {name: alias for alias, name in stated.names.classes.aliases.items()}
    doubtful |= {(a, b) for x, y in doubtful for a in (x, iri.get(x, x)) for b in (y, iri.get(y, y))}
    concluded = hermit.classify(graphs, doubtful, sources)

    def follows(coverer: str, covered: str) -> bool:
        number = stated.names.number
        return (
            coverer in number
            and covered in number
            and covers(stated.rules, {number[coverer]}, number[covered])
        )

    new = [s for s in concluded.statements if not all(follows(*edge) for edge in edges(s))]
    return [*sources, replace(concluded, statements=new)]
