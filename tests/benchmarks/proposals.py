"""How often a supporting sentence is proposed for WiCE's claims, and how quickly in large files.

Each page is loaded into a corpus and saved as a source. The weights were chosen on the tuning half.
"""

import gzip
import json
import random
import tempfile
import time
import zlib
from pathlib import Path

from authoring.evidence.proposals import propose
from authoring.evidence.sources import from_address, store_source
from authoring.people.permissions import OWNER
from authoring.team.setup import add_to_corpus
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.sources import THE_ANSWER, Passage, Reading
from schemas.trail import Clue, Node
from tests.benchmarks._slice import data_folder


def supported_claims(workspace, data):
    """Load the pages into the corpus, and return each claim that has support, with its source."""
    file = data / "support" / "claims.jsonl.gz"
    add_to_corpus(workspace, OWNER, [file])
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["label"] != "not_supported"]
    return [(row, from_address(workspace, row["url"])) for row in rows if any(row["supporting"])]


def hits(workspace, row, source, *, with_subject):
    """Tell, for each proposal, whether it lies in a supporting line or is mostly such a line."""
    nodes = [Node(label=row["subject"])] if with_subject else []
    clue = Clue(kind="sentence", text=row["claim"], node=nodes[0].id if nodes else None)
    draft = Draft(question=row["claim"], nodes=nodes, clues=[clue], sources=[source])
    lines = ["".join(line.split()) for line in row["text"].split("\n")]
    supporting = [lines[number] for numbers in row["supporting"] for number in numbers]
    quotes = ["".join(found.quote.split()) for found in propose(workspace, draft, clue.id)]
    return [
        any(quote in line or (line in quote and 2 * len(line) >= len(quote)) for line in supporting)
        for quote in quotes
    ]


def shares(results):
    """Return the shares of claims with a hit first, and with one in the first three."""
    return [sum(any(found[:places]) for found in results) / len(results) for places in (1, 3)]


def time_large_sources(workspace, claims):
    words = " ".join(row["text"] for row, _ in claims).split()
    pick = random.Random(0)
    pages = [
        Passage(text=" ".join(words[(at := pick.randrange(len(words))) : at + 100]), locator=page)
        for page in (f"page {number // 5 + 1}" for number in range(5000))
    ]
    rows = [
        Passage(text="\t".join([*pick.sample(words, 7), str(n)]), locator=f"Sheet1!A{n}:H{n}")
        for n in range(1, 50_001)
    ]
    clue = Clue(kind="sentence", text="released an album with a new band in the 1990s")
    for name, passages in (("1,000 pages", pages), ("50,000 rows", rows)):
        source = store_source(workspace, name.encode(), Reading(format="", passages=passages), "")
        draft = Draft(question=clue.text, answer="Sheffield", clues=[clue], sources=[source])
        for what, part in (("first call", clue.id), ("again", clue.id), ("answer", THE_ANSWER)):
            started = time.process_time()
            assert propose(workspace, draft, part)
            print(f"{name}, {what}: {time.process_time() - started:.2f} s of CPU")


def main():
    with tempfile.TemporaryDirectory() as folder:
        workspace = make_workspace(Path(folder))
        claims = supported_claims(workspace, data_folder())
        for with_subject in (False, True):
            halves = {"tuning": [], "test": []}
            for row, source in claims:
                half = "test" if zlib.crc32(row["url"].encode()) % 2 else "tuning"
                halves[half].append(hits(workspace, row, source, with_subject=with_subject))
            for half, results in {**halves, "all": halves["tuning"] + halves["test"]}.items():
                first, three = shares(results)
                node = "with" if with_subject else "without"
                print(
                    f"{node} the subject, {half} ({len(results)} claims): "
                    f"first {first:.1%}, in three {three:.1%}"
                )
        time_large_sources(workspace, claims)


if __name__ == "__main__":
    main()
