"""Counts and suggestions on `oxigraph serve`, as the graph grows tenfold.

The questions are Boyle's and those of 30 other real people of the slice. Each is written one clue
at a time, in a new workspace, so nothing is remembered from another question. The two graphs take
turns, so that a change in the machine's speed slows both. The first run builds two stores in the
cache folder, which takes 5 GB and about ten minutes.
"""

import statistics
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

from authoring.drafting import suggest
from authoring.evidence.graph_facts import with_fact
from authoring.inversion.choices import choice_updates
from authoring.inversion.problems import offer_clue
from authoring.outside.graph.query_service import QueryService
from authoring.people.permissions import OWNER
from authoring.rules.trail.clues import add_fact, change_node, choose_answer, far_end
from authoring.rules.trail.links import link_for, node_for
from authoring.sets.sets import create_set
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.trail import Kind
from schemas.values import Date
from tests.benchmarks._people import store_with
from tests.benchmarks._slice import SET, data_folder, slice_store, slice_workspace
from tests.builders import funnel
from tests.servers.documents import action_api
from tests.servers.oxigraph import oxigraph_server
from tests.servers.web import serving

SIZES = (100_000, 1_000_000)
BOYLE = "Q521400", [("P570", None), ("P69", "Q4614"), ("P1411", "Q277751")]
PROPERTIES = ("P570", "P69", "P166", "P106", "P19", "P27")
PEOPLE = """PREFIX wdt: <http://www.wikidata.org/prop/direct/>
SELECT DISTINCT ?who WHERE { ?who wdt:P166 ?a ; wdt:P69 ?b ; wdt:P570 ?c ; wdt:P106 ?d }"""


def questions(workspace):
    """For each person, the draft as it stands after each clue."""
    chance = Random(1)
    people = sorted(row["who"].rpartition("/")[2] for row in workspace.graph.select(PEOPLE))
    others = [
        (person, [(one, None) for one in chance.sample(PROPERTIES, 5)])
        for person in chance.sample(people, 30)
    ]
    return {
        person: list(_drafts(workspace, person, clues, blurs_places=number % 3 == 1))
        for number, (person, clues) in enumerate([BOYLE, *others])
    }


def _drafts(workspace, person, clues, *, blurs_places):
    """Dates become decades. With `blurs_places`, a birthplace or school is hidden and described."""

    def fact_of(item, property_id, value=None):
        facts = (one for one in workspace.graph.statements(item) if one.property.id == property_id)
        return next((one for one in facts if not value or one.value.id == value), None)

    def with_clue(draft, fact):
        draft = with_fact(workspace, draft, fact)
        link = link_for(draft, fact)
        draft = add_fact(draft, link.id)
        if isinstance(fact.value, Date):
            draft = change_node(draft, link.object, blur=fact.value.within("decade"))
        return draft

    item = workspace.graph.items([person])[person]
    node = node_for(item).but(kind=Kind(item="Q5", label="person"))
    draft = choose_answer(Draft(nodes=(node,)), node.id)
    for fact in filter(None, (fact_of(person, *clue) for clue in clues)):
        draft = with_clue(draft, fact)
        if blurs_places and fact.property.id == "P19" and (land := fact_of(fact.value.id, "P17")):
            kind = Kind(item=land.value.id, label=land.value.label, how="somewhere_in")
            draft = change_node(draft, link_for(draft, fact).object, hidden=True, kind=kind)
        if blurs_places and fact.property.id == "P69" and (year := fact_of(fact.value.id, "P571")):
            draft = with_clue(draft, year)
        yield draft


@contextmanager
def new_workspace(api_url, sparql_url):
    with tempfile.TemporaryDirectory() as folder:
        workspace = make_workspace(Path(folder))
        create_set(workspace, OWNER, SET, Protocol())
        graph = {"kind": "wikidata", "api_url": api_url, "sparql_url": sparql_url}
        search = {"engine": "corpus"}
        yield configure(workspace, OWNER, graph=graph, search=search, contact="bench@example.org")


def measure(person, drafts, api_url, sparql_url, seconds, outcomes):
    """Add the seconds that each kind of work took for one person, and how the work ended."""

    def timed(name, work, *arguments):
        started = time.perf_counter()
        result = work(*arguments)
        seconds[name].append(time.perf_counter() - started)
        return result

    select = QueryService.select
    with patch.object(QueryService, "select", lambda *call: timed("query", select, *call)):
        with new_workspace(api_url, sparql_url) as workspace:
            here = (workspace, OWNER, SET)
            for draft in drafts:
                found = timed("funnel update", funnel, *here, draft)
                outcomes[f"totals {_kind_of(found.tally.count)}"] += 1
                for step in found.steps.values():
                    counts = filter(None, (step.alone, step.so_far, step.without))
                    outcomes.update(f"other counts {_kind_of(count)}" for count in counts)
            timed("clue against near misses", offer_clue, *here, draft, found)
            end = far_end(draft, draft.clues[0])
            timed("blur choices", list, choice_updates(*here, draft, end.id))
            timed("what points here", workspace.graph.incoming, end.item or "Q5")
        with new_workspace(api_url, sparql_url) as workspace:
            if timed("suggestion", suggest, workspace, OWNER, person):
                outcomes["people with a suggestion"] += 1


def _kind_of(count):
    return "unknown" if count.number is None else "bounded" if count.capped else "exact"


def main():
    slice_file = data_folder() / "wikidata" / "wikidata-slice.nt.gz"
    stores = [store_with(slice_file, people) for people in SIZES]
    runs = [(defaultdict(list), Counter()) for _ in SIZES]
    with ExitStack() as servers:
        api = servers.enter_context(serving(action_api(slice_store())))
        urls = [
            servers.enter_context(oxigraph_server(one, timeout=60, copy=False)) for one in stores
        ]
        for person, drafts in questions(slice_workspace()).items():
            for url, run in zip(urls, runs, strict=True):
                measure(person, drafts, api, url, *run)
    for people, (seconds, outcomes) in zip(SIZES, runs, strict=True):
        print(f"{people:,} people: {dict(sorted(outcomes.items()))}")
        for name, times in seconds.items():
            print(
                f"  {name}, {len(times)} times: median {statistics.median(times):.3f} s, "
                f"most {max(times):.2f} s, in all {sum(times):.1f} s"
            )
    (small, _), (large, _) = runs
    for name, times in small.items():
        median, in_all = (how(large[name]) / how(times) for how in (statistics.median, sum))
        print(f"growth of {name}: median {median:.2f} times, in all {in_all:.2f} times")


if __name__ == "__main__":
    main()
