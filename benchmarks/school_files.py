"""A school's material, of any size: a library of objects, a degree plan, lessons and exported tables."""

import random
from functools import partial
from itertools import accumulate, product

from benchmarks.sample_files import objects_table, tree

_WORDS = ["".join(parts) for parts in product("bdfgklmnprst", "aeiou", "lmnrst", "aeiou", "dkmp")]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
COMMON_WORD = _WORDS[5]


def _phrase(rng, length):
    return " ".join(rng.choices(_WORDS, cum_weights=_ZIPF, k=length))


def _table(header, rows):
    return "\n".join([header, *rows, ""])


def write_library(folder, size):
    """`size` objects, and two frameworks of as many classes in all. One object in ten is untagged."""
    rng, half = random.Random(size), size // 2
    labels, parents = [f"{_phrase(rng, 4)} {i}" for i in range(half)], dict(tree(half))

    def framework(t):
        rows = (f"{t}{i},{labels[i]} {t},{f'{t}{parents[i]}' if i else ''}" for i in range(half))
        return _table("id,label,parent", rows)

    def row(i):
        topic, earlier = half // 4 + i * 3 // 8, rng.randrange(i + 1) * 3 // 8 + half // 4
        tags = "," if i % 10 == 9 else f"{f'b{earlier}' if earlier < topic else ''},a{topic}"
        return f"o{i},{labels[topic]} lesson {i},{_phrase(rng, 20)},{tags},{rng.randint(5, 60)},https://example.org/{i}"

    texts = {
        "a.csv": framework("a"),
        "b.csv": framework("b"),
        "map.csv": _table("from,relation,to", (f"a{i},same,b{i}" for i in range(half) if i % 10)),
        "objects.csv": _table("id,title,description,requires,teaches,minutes,url", map(row, range(size))),
    }
    folder.mkdir(parents=True)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def degree_plan(size):
    """As CurricularAnalytics writes it, in eight terms. One course in 20 stands beside its prerequisite."""
    rng, width = random.Random(size), -(-size // 8)

    def row(i):
        term = i // width
        needs = rng.sample(range(1, term * width + 1), min(term, 2))
        needs += [i] if i % 20 == 19 and i % width else []
        return f"{i + 1},Course {i + 1},C,{i + 1},{';'.join(map(str, needs))},,,3,{term + 1}"

    header = (
        "Course ID,Course Name,Prefix,Number,Prerequisites,Corequisites,Strict-Corequisites,Credit Hours,Term"
    )
    return _table(header, map(row, range(size)))


def write_degree(folder, size):
    folder.mkdir(parents=True)
    (folder / "plan.csv").write_text(degree_plan(size))
    return [folder / "plan.csv"]


def write_alternatives(folder, size):
    """Lessons that all teach one skill."""
    folder.mkdir(parents=True)
    (folder / "lessons.csv").write_text(_table("id,requires,teaches", (f"o{i},,add" for i in range(size))))
    return [folder / "lessons.csv"]


def write_lessons(folder, size):
    rng = random.Random(size)
    folder.mkdir(parents=True)
    for i, parent in [(0, None), *tree(size)]:
        requires = f"requires:\n  - skill {parent}\n" if i else ""
        front = f"title: Lesson {i}\nweight: {i}\nminutes: 20\n{requires}teaches: [skill {i}]\n"
        (folder / f"lesson-{i}.md").write_text(f"---\n{front}---\n\n{_phrase(rng, 200)}\n")
    return [folder]


def _framework_export(header, row, size):
    return _table(header, (row.format(i=i, p=f"c{p}" if i else "") for i, p in [(0, 0), *tree(size)]))


def _matrix(size):
    rng = random.Random(size)
    rows = (f"Course {i},{','.join(rng.choices(['', '', '', 'I', 'R', 'M'], k=20))}" for i in range(size))
    return _table("Course," + ",".join(f"SO{n}" for n in range(20)), rows)


def _review_table(size):
    rows = (
        f"o{i},Lesson {i},teaches,c{i},Topic {i},0.8,words,{('yes', 'no', '')[i % 3]}" for i in range(size)
    )
    return _table("object,title,kind,class,label,confidence,why,decision", rows)


_MOODLE = (
    "Parent ID number,ID number,Short name,Description,Description format,Scale values,Scale configuration,"
    "Rule type (optional),Rule outcome (optional),Rule config (optional),Cross-referenced competency ID "
    'numbers,Exported ID (optional),Is framework,Taxonomy\n,F,F,,1,"No,Yes",,,,,,,1,competency'
)
EXPORTS = {
    "Moodle": (
        "moodle.csv",
        partial(_framework_export, _MOODLE, "{p},c{i},Topic {i},<p>On {i}</p>,1,,,,0,null,,{i},,"),
    ),
    "OpenSALT": (
        "opensalt.csv",
        partial(
            _framework_export,
            "Identifier,fullStatement,Human Coding Scheme,Is Child Of",
            "i{i},Topic {i},c{i},{p}",
        ),
    ),
    "Canvas": (
        "canvas.csv",
        partial(_framework_export, "vendor_guid,object_type,title,parent_guids", "c{i},group,Topic {i},{p}"),
    ),
    "CurricularAnalytics": ("plan.csv", degree_plan),
    "a matrix of 20 outcomes": ("matrix.csv", _matrix),
    "a review table": ("review.csv", _review_table),
}


def _write_xlsx(path, sheets, number_format=None):
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["D"] if number_format else ():
            cell.number_format = number_format
    workbook.save(path)
    return path


def _write_xls(path, rows):
    from xlwt import Workbook

    workbook = Workbook()
    sheet = workbook.add_sheet("Objects")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    workbook.save(path)
    return path


def _write_ods(path, rows):
    from pandas import DataFrame

    DataFrame(rows[1:], columns=rows[0]).to_excel(path, index=False)
    return path


def write_workbooks(folder, size):
    header, *cells = (line.split(",") for line in objects_table(size).split())
    rows = [[*header, "minutes"], *([*row, 5 + at % 50] for at, row in enumerate(cells))]
    skills = {
        name: [["Object", "Skill"], *([row[0], row[at]] for row in cells)]
        for name, at in (("Taught", 2), ("Required", 1))
    }
    return {
        "CDSS": _write_xlsx(folder / "cdss.xlsx", skills),
        "formatted xlsx": _write_xlsx(folder / "formatted.xlsx", {"Objects": rows}, "0.00"),
        "xls": _write_xls(folder / "objects.xls", rows),
        "ods": _write_ods(folder / "objects.ods", rows),
    }
