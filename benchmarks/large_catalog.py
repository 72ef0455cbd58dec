"""The large catalog: 100,000 classes in three crosswalked taxonomies, and 1,000,000 objects."""

import csv
import random

BASE = "https://example.org/"
_HEAD = (
    '<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:owl="http://www.w3.org/2002/07/owl#">\n'
)


class LargeCatalog:
    """Mappings join classes of like depth, so none is doubtful and every peer can take them as stated."""

    def __init__(self, setting, objects=1_000_000):
        self.folder = setting.folder
        self.object_count = setting.size(objects, 3_000)
        size, rng = setting.size(33_334, 200), random.Random(1)
        self.parents, self.levels = {}, []
        for letter in "abc":
            levels = [[f"{BASE}{letter}#c0"]]
            self.parents[levels[0][0]] = []
            for number in range(1, size):
                if len(levels[-1]) >= 5 ** (len(levels) - 1):
                    levels.append([])
                levels[-1].append(name := f"{BASE}{letter}#c{number}")
                self.parents[name] = sorted(
                    {rng.choice(levels[-2]) for _ in range(1 + (rng.random() < 0.05))}
                )
            self.levels.append(levels)
        self.classes = list(self.parents)
        self.same, self.splits = [], []
        for one, other in ((0, 1), (1, 2)):
            for depth in range(2, len(self.levels[0])):
                here, there = self.levels[one][depth], self.levels[other][depth]
                self.same += zip(
                    rng.sample(here, len(here) // 4), rng.sample(there, len(there) // 4), strict=True
                )
                for below in self.levels[other][depth + 1 : depth + 2]:
                    self.splits += [
                        (whole, rng.sample(below, 3)) for whole in rng.sample(here, len(here) // 10)
                    ]

    def edges(self):
        """(coverer, covered), without the splits."""
        hierarchy = [(parent, child) for child, parents in self.parents.items() for parent in parents]
        return [*hierarchy, *self.same, *((b, a) for a, b in self.same)]

    def objects(self):
        """(id, requires, teaches, minutes)."""
        rng = random.Random(2)
        for number in range(self.object_count):
            requires = rng.sample(self.classes, rng.choice((0, 1, 1, 1, 2, 2, 2, 2, 3, 3)))
            yield (
                f"o{number}",
                requires,
                rng.sample(self.classes, rng.choice((1, 2))),
                rng.randrange(5, 65, 5),
            )

    def learners(self, repeat, count):
        """Each knows twenty classes, of which some are broad."""
        rng = random.Random(f"learners {repeat}")
        broad = [name for levels in self.levels for level in levels[2:4] for name in level]
        return [rng.sample(broad, 8) + rng.sample(self.classes, 12) for _ in range(count)]

    def goals(self, repeat, count):
        return random.Random(f"goals {repeat}").choices(self.classes, k=count)

    @property
    def taxonomy_files(self):
        return [self.folder / name for name in ("a.owl", "b.owl", "c.owl", "crosswalk.owl")]

    @property
    def splits_file(self):
        return self.folder / "splits.owl"

    @property
    def objects_file(self):
        return self.folder / f"objects-{self.object_count}.csv"

    @property
    def turtle_files(self):
        return [self.folder / name for name in ("a.ttl", "b.ttl", "c.ttl", "crosswalk.ttl")]

    def write_turtle(self):
        """The same classes with labels, and the crosswalk with its splits."""
        namespaces = {
            "owl": "http://www.w3.org/2002/07/owl#",
            "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
        }
        namespaces |= {letter: f"{BASE}{letter}#" for letter in "abc"}
        head = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in namespaces.items())

        def short(*names):
            return " ".join(name.removeprefix(BASE).replace("#", ":") for name in names)

        def described(name):
            parents = "".join(f" ; rdfs:subClassOf {short(parent)}" for parent in self.parents[name])
            return f'{short(name)} a owl:Class ; rdfs:label "Topic {short(name).replace(":c", " ")}"{parents}'

        crosswalk = [f"{short(a)} owl:equivalentClass {short(b)}" for a, b in self.same]
        crosswalk += [
            f"{short(whole)} owl:equivalentClass [ owl:unionOf ({short(*parts)}) ]"
            for whole, parts in self.splits
        ]
        taxonomies = ([described(name) for level in levels for name in level] for levels in self.levels)
        for path, lines in zip(self.turtle_files, (*taxonomies, crosswalk), strict=True):
            path.write_text(head + "".join(f"{line} .\n" for line in lines))

    def write_taxonomies(self):
        def write(path, tag, descriptions):
            body = "".join(f'<{tag} rdf:about="{name}">{said}</{tag}>\n' for name, said in descriptions)
            path.write_text(f'{_HEAD}<owl:Ontology rdf:about="{BASE}{path.stem}"/>\n{body}</rdf:RDF>\n')

        def links(tag, names):
            return "".join(f'<{tag} rdf:resource="{name}"/>' for name in names)

        def union(parts):
            members = "".join(f'<rdf:Description rdf:about="{part}"/>' for part in parts)
            inner = f'<owl:unionOf rdf:parseType="Collection">{members}</owl:unionOf>'
            return f"<owl:equivalentClass><owl:Class>{inner}</owl:Class></owl:equivalentClass>"

        for path, levels in zip(self.taxonomy_files, self.levels, strict=False):
            names = [name for level in levels for name in level]
            write(path, "owl:Class", [(name, links("rdfs:subClassOf", self.parents[name])) for name in names])
        write(
            self.taxonomy_files[3],
            "rdf:Description",
            [(a, links("owl:equivalentClass", [b])) for a, b in self.same],
        )
        write(self.splits_file, "rdf:Description", [(whole, union(parts)) for whole, parts in self.splits])

    def write_objects(self):
        with self.objects_file.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(("id", "title", "requires", "teaches", "minutes"))
            for name, requires, teaches, minutes in self.objects():
                writer.writerow(
                    (name, f"Lesson {name[1:]}", "; ".join(requires), "; ".join(teaches), minutes)
                )


def prepare_taxonomies(setting):
    if not (catalog := LargeCatalog(setting)).splits_file.exists():
        catalog.write_taxonomies()


def prepare_catalog(setting):
    prepare_taxonomies(setting)
    if not (catalog := LargeCatalog(setting)).objects_file.exists():
        catalog.write_objects()
