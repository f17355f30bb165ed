"""The real slice of Wikidata in full statements, with any number of invented people added.

The people are skewed as Wikidata's are: most lack most facts, a few values of each property are
very common, and most were born in the 20th century. They share the slice's own schools, awards and
places, so every clue about a real person grows with the graph.
"""

import gzip
import hashlib
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from itertools import accumulate, count
from random import Random

from authoring.outside.graph.vocabulary import LABEL, ONTOLOGY, XSD
from authoring.outside.graph.vocabulary import WIKIDATA as WD
from tests.servers.llama import CACHE
from tests.servers.oxigraph import oxigraph_program

_CLAIM = re.compile(r"<[^>]*/entity/(Q\d+)> <[^>]*/prop/direct/(P\d+)> (.*) \.$")
_FIRST_PERSON, _FIRST_VALUE = 500_000_000, 400_000_000

# For each property: the share of people who have it, the most values that one has, how many
# different values there are, and how flat their Zipf curve starts. The shares are Wikidata's, from
# memory. They make the commonest occupation fit about 11% of people, and the commonest school 0.4%.
_PROPERTIES = {
    "P106": (0.75, 2, 8_000, 1),  # occupation
    "P27": (0.45, 1, 400, 1),  # citizenship
    "P19": (0.30, 1, 60_000, 5),  # place of birth
    "P20": (0.12, 1, 30_000, 3),  # place of death
    "P69": (0.22, 2, 30_000, 10),  # educated at
    "P108": (0.15, 2, 30_000, 10),  # employer
    "P166": (0.06, 3, 20_000, 10),  # award received
    "P1411": (0.004, 2, 2_000, 10),  # nominated for
}


def store_with(slice_file, people):
    """The folder of an Oxigraph store with so many invented people. It is built once."""
    store = CACHE / f"people-{people}"
    if not store.exists():
        unfinished = store.with_suffix(".new")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        where = ["--location", unfinished]
        load = [oxigraph_program(), "load", "--format", "nt", "--lenient", *where]
        with subprocess.Popen(load, stdin=subprocess.PIPE, encoding="utf-8") as loader:
            loader.stdin.writelines(triples(slice_file, people))
        if loader.returncode:
            raise SystemExit("Oxigraph could not load the graph.")
        subprocess.run([oxigraph_program(), "optimize", *where], check=True)
        unfinished.rename(store)
    return store


def triples(slice_file, people):
    """The whole graph as N-Triples, a few lines at a time."""
    statement, used = _statement_writer(), defaultdict(Counter)
    with gzip.open(slice_file, "rt", encoding="utf-8") as lines:
        for line in lines:
            if claim := _CLAIM.match(line):
                used[claim[2]][claim[3]] += 1
                yield statement(*claim.groups(), precision=9 if "-01-01T" in claim[3] else 11)
            else:
                yield line
    chance, invented = Random(0), count(_FIRST_VALUE)
    curves = {}
    for property_id, (_, _, size, flat) in _PROPERTIES.items():
        values = [value for value, _ in used[property_id].most_common(size)]
        values += [_item(next(invented)) for _ in range(size - len(values))]
        curves[property_id] = values, list(accumulate(1 / (flat + n) for n in range(size)))
    for number in range(_FIRST_PERSON, _FIRST_PERSON + people):
        yield f'{_item(number)} <{LABEL}> "Person {number}"@en .\n'
        for property_id, value, precision in _life(chance, curves):
            rank = "Deprecated" if chance.random() < 0.005 else "Normal"
            yield statement(f"Q{number}", property_id, value, precision, rank)


def _life(chance, curves):
    """One person's facts, each as a property, a value and (for a date) its precision."""
    yield "P31", _item(5), None
    if chance.random() < 0.8:
        yield "P21", _item(6581097 if chance.random() < 0.75 else 6581072), None
    born = max(2005 - int(chance.gammavariate(2, 45)), 1000)
    died = born + int(chance.triangular(20, 100, 80))
    if chance.random() < 0.6:
        yield "P569", *_date(chance, born)
    if died < 2026 and chance.random() < 0.6:
        yield "P570", *_date(chance, died)
    for property_id, (share, most, _, _) in _PROPERTIES.items():
        if chance.random() < share:
            values, weights = curves[property_id]
            drawn = chance.choices(values, cum_weights=weights, k=chance.randint(1, most))
            yield from ((property_id, value, None) for value in dict.fromkeys(drawn))


def _date(chance, year):
    [precision] = chance.choices([11, 9, 7], [68, 30, 2])
    month, day = (chance.randint(1, 12), chance.randint(1, 28)) if precision == 11 else (1, 1)
    return f'"{year}-{month:02}-{day:02}T00:00:00Z"^^<{XSD}dateTime>', precision


def _item(number):
    return f"<{WD}entity/Q{number}>"


def _statement_writer():
    """A function that writes one statement as Wikibase does, with one node for each full value."""
    numbers, written = count(), set()

    def statement(subject, property_id, value, precision, rank="Normal"):
        item, node = f"<{WD}entity/{subject}>", f"<{WD}entity/statement/{subject}-{next(numbers)}>"
        lines = [
            f"{item} <{WD}prop/{property_id}> {node}",
            f"{node} <{WD}prop/statement/{property_id}> {value}",
            f"{node} <{ONTOLOGY}rank> <{ONTOLOGY}{rank}Rank>",
        ]
        if rank != "Deprecated":
            lines.append(f"{item} <{WD}prop/direct/{property_id}> {value}")
        if parts := _full_value(value, precision):
            full = f"<{WD}value/{hashlib.md5(repr(parts).encode()).hexdigest()}>"
            lines.append(f"{node} <{WD}prop/statement/value/{property_id}> {full}")
            if full not in written:
                written.add(full)
                lines += [f"{full} <{ONTOLOGY}{name}> {part}" for name, part in parts.items()]
        return " .\n".join(lines) + " .\n"

    return statement


def _full_value(value, precision):
    if value.endswith("#dateTime>"):
        return {"timeValue": value, "timePrecision": f'"{precision}"^^<{XSD}integer>'}
    if value.endswith("#decimal>"):
        return {"quantityAmount": value, "quantityUnit": _item(199)}
    return {}
