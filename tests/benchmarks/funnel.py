"""How long the funnel takes, with its near misses, each time an author adds a clue."""

import random
import statistics
import time

from authoring.evidence.graph_facts import with_fact
from authoring.people.permissions import OWNER
from authoring.rules.trail.clues import add_fact, change_node, choose_answer
from authoring.rules.trail.links import node_for
from schemas.draft import Draft
from schemas.trail import Kind
from schemas.values import Date
from tests.benchmarks._slice import SET, slice_workspace
from tests.builders import funnel

PROPERTIES = ("P570", "P69", "P166", "P106", "P19")
PEOPLE = """PREFIX wdt: <http://www.wikidata.org/prop/direct/>
SELECT DISTINCT ?who WHERE { ?who wdt:P166 ?a ; wdt:P69 ?b ; wdt:P570 ?c ; wdt:P106 ?d }"""

workspace, chance, times = slice_workspace(), random.Random(1), []
people = sorted(row["who"].rpartition("/")[2] for row in workspace.graph.select(PEOPLE))
for item in workspace.graph.items(chance.sample(people, 50)).values():
    node = node_for(item).but(kind=Kind(item="Q5", label="person"))
    draft = choose_answer(Draft(nodes=(node,)), node.id)
    facts = {fact.property.id: fact for fact in workspace.graph.statements(item.id)}
    for fact in filter(None, map(facts.get, chance.sample(PROPERTIES, len(PROPERTIES)))):
        link = (draft := with_fact(workspace, draft, fact)).links[-1]
        draft = add_fact(draft, link.id)
        if isinstance(fact.value, Date):
            draft = change_node(draft, link.object, blur=fact.value.within("decade"))
        started = time.perf_counter()
        funnel(workspace, OWNER, SET, draft)
        times.append((time.perf_counter() - started) * 1000)
slowest = statistics.quantiles(times, n=20)[-1]
print(f"{len(times)} updates: median {statistics.median(times):.0f} ms, 95th {slowest:.0f} ms")
