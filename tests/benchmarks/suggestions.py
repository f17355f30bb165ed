"""Suggestions for a seeded sample of the Wikidata slice: coverage, soundness and time.

It also gives the fame of 30 drafts. `--seed N` draws another sample, and `--show` prints each best
suggestion for reading.
"""

import argparse
import gzip
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from random import Random

from authoring.drafting import fill, suggest
from authoring.people.permissions import OWNER
from authoring.questions.fame import fame_of
from authoring.rules.gate.wording import lint
from authoring.rules.trail.patterns import pattern
from authoring.workspace import open_workspace
from schemas.sources import GRAPH_STATEMENT
from tests.benchmarks._slice import SET, data_folder, slice_workspace

SAMPLE, FLOOR, DRAFTS = 200, 20, 30
_CLAIM = re.compile(r"<[^>]*/entity/(Q\d+)> <[^>]*/prop/direct/(P\d+)>")
_ARTICLE = re.compile(r"<[^>]*> <http://schema.org/about> <[^>]*/(Q\d+)>")


def sample(slice_file, seed):
    """From the items with a Wikipedia article and at least 8 distinct properties."""
    properties, linked = defaultdict(set), set()
    with gzip.open(slice_file, "rt", encoding="utf-8") as lines:
        for line in lines:
            if claim := _CLAIM.match(line):
                properties[claim[1]].add(claim[2])
            elif article := _ARTICLE.match(line):
                linked.add(article[1])
    return Random(seed).sample(sorted(i for i in linked if len(properties[i]) >= 8), SAMPLE)


def faults(graph, item, draft):
    """What is wrong with a suggestion, by running its published queries one at a time."""

    def answers(clues):
        rows = graph.select(graph.sparql(pattern(draft, clues)))
        return {row["answer"].rpartition("/")[2] for row in rows}

    alone = [answers([clue]) for clue in draft.clues]
    return {
        "do not return the item alone": answers(draft.clues) != {item},
        "have a narrow clue, or fewer than three": len(alone) < 3 or min(map(len, alone)) < FLOOR,
        "have a pair that leaves one": any(len(a & b) < 2 for a, b in combinations(alone, 2)),
        "leak": any(finding.blocking for finding in lint(draft)),
    }


def measure(workspace, items, *, show, verify):
    seconds, best, wrong, total = [], [], Counter(), 0
    for item in items:
        started = time.perf_counter()
        found = suggest(workspace, OWNER, item, floor=FLOOR)
        seconds.append((time.perf_counter() - started, bool(found)))
        best += found[:1]
        total += len(found)
        for suggestion in found if verify else ():
            wrong.update(faults(workspace.graph, item, suggestion.draft))
        if show and found:
            print(f"{len(best)}. {found[0].draft.question} [{found[0].draft.answer}]")
    print(f"items with a suggestion: {len(best)} of {len(items)} ({len(best) / len(items):.1%})")
    print(f"median left by the two strongest clues: {statistics.median(s.space for s in best)}")
    cited = sum(any(p.format != GRAPH_STATEMENT for p in s.draft.sources) for s in best)
    print(f"best suggestions with a passage from the corpus: {cited}")
    for fault, number in wrong.items():
        print(f"of all {total} suggestions, {number} {fault}")
    for name, times in (("all", seconds), ("suggested", [s for s in seconds if s[1]])):
        times = sorted(took for took, _ in times)
        print(f"seconds, {name}: median {statistics.median(times):.2f}, most {times[-1]:.2f}")


def measure_drafts(root):
    """Fill a copy of the workspace, so that the next run finds the set empty again."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = open_workspace(shutil.copytree(root, Path(folder) / "workspace"))
        items = [draft.anchor_node.item for _, draft in fill(workspace, OWNER, SET, DRAFTS)]
        fame = fame_of(workspace, items).values()
    sitelinks = statistics.median(one.sitelinks for one in fame)
    statements = statistics.median(one.statements for one in fame)
    print(f"drafts: {len(items)} of {DRAFTS}")
    print(f"their median fame: {sitelinks:g} sitelinks, {statements:g} statements")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true")
    parser.add_argument("--no-verify", action="store_true")
    options = parser.parse_args()
    items = sample(data_folder() / "wikidata" / "wikidata-slice.nt.gz", options.seed)
    measure(slice_workspace(), items, show=options.show, verify=not options.no_verify)
    measure_drafts(slice_workspace().root)


if __name__ == "__main__":
    main()
