"""The pairs here, and their relations, are model-labelled."""

import pytest

import skillglue
from skillglue.suggest import CONFIDENT, suggest_mappings

PLAIN = """
Students will add and subtract fractions. | same | Add and subtract fractions
(B) compare and order decimals; and | same | Comparing and ordering decimals
Find the area and perimeter of a rectangle. | same | Calculate the perimeter and area of rectangles
Measure liquid volumes (e.g., in litres). For example, fill a jug. | same | Measure liquid volumes
Describe landforms such as hills and valleys | same | I can describe landforms
Die Lernenden können Gleichungen lösen | same | Gleichungen lösen
Add, subtract, multiply, and divide integers | includes | Add and subtract integers
Solve linear equations and inequalities in one variable | includes | Solve linear equations in one variable
Understand the water cycle | same | The water cycle
Analyse and interpret data | same | Analyze and interpret data
Assess the behaviour of paediatric patients | same | Assess the behavior of pediatric patients
Mould aluminium sulphate | same | Mold aluminum sulfate
Use laboratory equipment safely | same | Safely use laboratory equipment
Use personal protective equipment (PPE) | same | Uses personal protective equipment
Atender al paciente | same | Atender a los pacientes
Adds fractions | same | Adding fractions
Compare speeds | same | Comparing speed
Read and write Roman numerals | includes | Write Roman numerals
Tell time to the nearest minute and measure intervals in hours | includes | Tell time to the nearest minute
Explain how plants make sugar. Describe how roots take up water. | includes | Describe how roots take up water
Summarize a story, including its theme | includes | Summarize a story
Acids and bases | includes | Acids
Dreiecke und Vierecke konstruieren | includes | Dreiecke konstruieren
Sumar y restar fracciones | includes | Sumar fracciones
Frazioni equivalenti | same | Frazione equivalente
Lire et écrire des poèmes | includes | Lire des poèmes
Use sine and cosine | includes | Use sine
Cardiopulmonary resuscitation (CPR) | same | Cardiopulmonary resuscitation
Linear algebra and set theory | same | Set theory and linear algebra
"""
NOT_PLAIN = """
Convert fractions to decimals | Convert decimals to fractions
Add mixed numbers with like denominators | Subtract mixed numbers with like denominators
Describe the causes of the French Revolution | Describe the effects of the French Revolution
Add and subtract whole numbers within 100 | Add whole numbers
Find the volume of prisms and cones with whole radii | Find the volume of prisms
Write or draw a story | Write a story
Count money. Amounts are limited to one dollar. | Count money
Divide without calculators and tables | Divide without calculators
Solve for x and y | Solve for x and z
Identify igneous rocks | Igneous rocks
Dezimalzahlen addieren | Dezimalzahlen subtrahieren
Fläche von Rechtecken im Gitter berechnen | Umfang von Rechtecken im Gitter berechnen
Describe plant and animal cells | Describe plants
Understand multiples | Understand multiplication
Understand written Czech | Write Czech
Know compiled programs | Compile programs
Mixed drinks | Mix drinks
Store and carry tools safely | Safely store and carry tools
Write queries (SQL) | Write queries (XML)
Solve equations of the form x + p = q | Solve equations of the form x × p = q
"""
# The first never covers the second.
LESSER = """
Programar en Python | Programar
Soins infirmiers en pédiatrie | Soins infirmiers
Kinder- und Jugendliteratur | Kinder
Measure speed in km/h | Measure speed in km
Client/server architecture | Server architecture
Read and write simple texts | Read texts
Assess and treat minor wounds | Assess wounds
Sumar fracciones y decimales sencillos | Sumar fracciones
Describe cells and tissues briefly | Describe cells
Dress wounds. Beginner level. | Dress wounds
Wunden versorgen; unter Aufsicht | Wunden versorgen
U.S. history | History
Write essays with help and prompts | Write essays with help
Rechnen ohne Taschenrechner und Tabellen | Rechnen ohne Taschenrechner
Describe all organs but the heart and lungs | Describe all organs but the heart
Understand programming in Python | Program in Python
Administer medication (under supervision) | Administer medication
Administer medication (paediatric) | Administer medication
Programming (in Python) | Programming
Nursing (level 1) | Nursing
Chemistry (basic) | Chemistry
Reading or writing | Reading and writing
Teksten lezen of schrijven | Teksten lezen en schrijven
"""
APART = """
Convertir fracciones en decimales | Convertir decimales en fracciones
Brüche in Dezimalzahlen umwandeln | Dezimalzahlen in Brüche umwandeln
Philosophy of history | History of philosophy
Machine learning | Learning machines
Englisch-Deutsch Übersetzung | Deutsch-Englisch Übersetzung
Mercury (planet) | Mercury (element)
Use HTTP | Use HTTPS
AND gates | OR gates
Use the articles a and an | Use the article the
Hepatitis A | Hepatitis B
Spanish A1 | Spanish B1
Nitrates | Nitrites
Poets | Pets
Timbre | Timber
Describe the properties of timbre | Describe the properties of timber
Prolog | Prologue
Daemons | Demons
Violin | Viola
Ureter anatomy | Urethra anatomy
Applied sociology | Applied socialism
Slovakia | Slovenia
Russia | Russian
Cells | Cellos
Data formats | Date formats
Describe police powers | Describe policy powers
Describe the uses of silicon | Describe the uses of silicone
Marketing in practice | Markets in practice
Applied accounting | Applied accounts
Factors | Modern factories
Four | For
Microeconomics | Macroeconomics
Integers -10 to 10 | Integers 10 to 10
Rekenen met breuken | Rekenen zonder breuken
漢字が読める | 漢字が読めない
"""
ALIKE = ["Volcanoes", "Baroque music", "Tax law", "Knitting socks", "Football tactics"]


def table(text):
    return [tuple(line.split(" | ")) for line in text.strip().splitlines()]


@pytest.fixture
def covering(file):
    """The confident rows that would cover, between two lists of labels, each with a level or none."""

    def covering(ours, theirs, embeddings=False):
        def write(side, labels):
            cells = (label if isinstance(label, tuple) else (label, "") for label in labels)
            rows = "".join(f'{side}{at},"{label}",{level}\n' for at, (label, level) in enumerate(cells))
            return file(f"{side}.csv", f"id,label,level\n{rows}")

        catalog = skillglue.load(write("a", ours), write("b", theirs))
        rows = suggest_mappings(catalog, "a", "b", embeddings=embeddings)
        sure = (row for row in rows if row.confidence >= CONFIDENT and row.relation != "close")
        return {(row.source, row.relation, *row.targets) for row in sure}

    return covering


@pytest.mark.parametrize("embeddings", [False, True])
def test_plain_relations_are_stated_from_either_end(covering, embeddings):
    ours, relations, theirs = zip(*table(PLAIN), strict=True)
    forth = {(f"a{at}", relation, f"b{at}") for at, relation in enumerate(relations)}
    assert covering(ours, theirs, embeddings) == forth
    assert covering(theirs, ours, embeddings) == {
        (a, r.replace("includes", "part of"), b) for a, r, b in forth
    }


@pytest.mark.parametrize("embeddings", [False, True])
def test_like_sentences_that_ask_for_other_things_never_cover(covering, embeddings):
    ours, theirs = zip(*table(NOT_PLAIN), strict=True)
    assert covering(ours, theirs, embeddings) == covering(theirs, ours, embeddings) == set()


def stated(covering, one, other):
    """Among classes that have their equals, as then the networks are surest."""
    return {relation for source, relation, _ in covering([one, *ALIKE], [other, *ALIKE]) if source == "a0"}


@pytest.mark.parametrize(("lesser", "greater"), table(LESSER))
def test_further_words_that_may_ask_for_less_do_not_cover(covering, lesser, greater):
    assert stated(covering, lesser, greater) <= {"part of"}
    assert stated(covering, greater, lesser) <= {"includes"}


@pytest.mark.parametrize(("one", "other"), table(APART))
def test_like_names_of_other_things_do_not_cover(covering, one, other):
    assert stated(covering, one, other) == stated(covering, other, one) == set()


@pytest.mark.parametrize(
    "qualified", ["Add fractions with like denominators", "Add fractions, using strips and circles"]
)
def test_a_qualified_skill_does_not_cover_the_bare_one(covering, qualified):
    assert covering([qualified], ["Add fractions"]) <= {("a0", "part of", "b0")}


@pytest.mark.parametrize("embeddings", [False, True])
def test_a_kind_is_not_the_same_as_its_whole_though_their_parents_match(file, embeddings):
    def write(side, labels):
        rows = "".join(f"{side}{at},{label},{side}\n" for at, label in enumerate([*labels, *ALIKE]))
        return file(f"{side}.csv", f"id,label,parent\n{side},Computing,\n{rows}")

    kinds = ["Doubly linked lists", "Binary search trees", "For loops", "Sciences naturelles"]
    catalog = skillglue.load(
        write("a", kinds), write("b", ["Linked lists", "Binary trees", "Loops", "Sciences"])
    )
    for ends in ("ab", "ba"):
        rows = suggest_mappings(catalog, *ends, embeddings=embeddings)
        same = {row.source[1:] for row in rows if row.relation == "same" and row.confidence >= CONFIDENT}
        assert same == {"", *map(str, range(len(kinds), len(kinds) + len(ALIKE)))}


@pytest.fixture
def first_row(file):
    """For two SKOS concepts with these labels, in thesauri that are otherwise equal."""

    def write(side, first):
        labels = [first, *(f'"{label}"@en' for label in ALIKE)]
        concepts = (
            f"<{side}{at}> a skos:Concept; skos:prefLabel {names} ." for at, names in enumerate(labels)
        )
        head = "@base <https://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
        return file(f"{side}.ttl", head + "\n".join(concepts))

    def first_row(ours, theirs):
        rows = suggest_mappings(skillglue.load(write("a", ours), write("b", theirs)), "a", "b", limit=1)
        return next(row for row in rows if row.source.endswith("a0"))

    return first_row


def test_labels_are_contrasted_in_the_language_that_both_have(first_row):
    row = first_row('"Organic chemistry"@en, "Chimie organique"@fr', '"Chimie inorganique"@fr')
    assert row.relation == "close"
    assert "“organique” is not “inorganique”" in row.why


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        ('"Pain"@en', '"Pain"@fr, "Bread"@en', "close"),
        ('"Gift"@de, "Poison"@en', '"Gift"@en-GB', "close"),
        ('"Video"@de', '"Video"@en', "same"),
        ('"Video"@de, "Video"@en', '"Video"@en, "Film"@de', "same"),
        ('"Software"@de, "App"@en; skos:altLabel "Program"@en', '"Software"@en, "Program"@en-US', "same"),
    ],
)
def test_one_spelling_in_two_languages_is_no_match_if_a_translation_differs(first_row, one, other, relation):
    assert first_row(one, other).relation == first_row(other, one).relation == relation


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Machine learning", "Learning machines", "their order differs"),
        ("Write queries (SQL)", "Write queries (XML)", "their qualifiers differ"),
    ],
)
def test_a_row_says_what_keeps_a_shared_name_from_covering(file, one, other, reason):
    sides = file("a.csv", f"id,label,parent\na,{one},\n"), file("b.csv", f"id,label,parent\nb,{other},\n")
    (row,) = suggest_mappings(skillglue.load(*sides), "a", "b")
    assert (row.relation, row.why) == ("close", f"they have a name in common; but {reason}")


def test_a_list_does_not_cover_its_item_in_a_later_grade(covering):
    theirs = [("Read whole numbers", "2"), ("Write whole numbers", "5")]
    assert covering([("Read and write whole numbers", "2")], theirs) == {("a0", "includes", "b0")}


def test_a_sentence_that_recurs_is_matched_by_its_level(covering):
    grades = [("Read texts fluently", grade) for grade in "345"]
    assert covering(grades[1:], grades[:2]) == {("a0", "same", "b1")}
