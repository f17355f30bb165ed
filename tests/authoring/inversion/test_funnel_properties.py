"""The funnel on random small graphs, against plain sets."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring.people.permissions import OWNER
from authoring.rules.trail.clues import add_fact
from authoring.rules.trail.patterns import pattern
from authoring.sets.sets import create_set
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.trail import Link, Node
from tests.authoring.outside.graph.test_counts import InMemory, Said, written
from tests.builders import funnel

ITEMS = [f"Q{n}" for n in range(1, 7)]
items, properties = st.sampled_from(ITEMS), st.sampled_from(["P69", "P166"])
worlds = st.lists(
    st.builds(Said, items, properties, items, st.sampled_from([0, 0, 0, 1])),
    min_size=15,
    max_size=45,
)
# A branch is one or two hops, each a property and whether it points outward, and a named end.
branches = st.tuples(st.lists(st.tuples(properties, st.booleans()), min_size=1, max_size=2), items)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    (root := tmp_path_factory.mktemp("funnel")).joinpath("backtrail.toml").write_text(
        'graph.kind = "embedded"'
    )
    workspace = make_workspace(root)
    create_set(workspace, OWNER, "s", Protocol())
    return workspace


def drafted(clues, label="x"):
    draft = Draft(nodes=[Node(id="a", label=label, item="Q1", hidden=True)], answer_node="a")
    for c, (hops, end) in enumerate(clues):
        here = "a"
        for h, (property_id, outward) in enumerate(hops):
            node = Node(id=f"n{c}h{h}", label=label, aliases=[label], item=end)
            subject, value = (here, node.id) if outward else (node.id, here)
            link = Link(subject=subject, label=label, object=value, property=property_id)
            draft, here = draft.but(nodes=(*draft.nodes, node), links=(*draft.links, link)), node.id
        draft = add_fact(draft, link.id)
    return draft


def fitting(world, clues):
    def step(item, property_id, outward):
        pairs = [
            (s.subject, s.value) for s in world if s.property == property_id and not s.deprecated
        ]
        return {pair[outward] for pair in pairs if pair[not outward] == item}

    def fits(item, clues, taken):
        """Hidden siblings, which hang from the answer in the same way, must differ."""
        if not clues:
            return True
        (hops, end), *rest = clues
        if len(hops) == 1:
            return end in step(item, *hops[0]) and fits(item, rest, taken)
        return any(
            end in step(middle, *hops[1]) and fits(item, rest, {*taken, (hops[0], middle)})
            for middle in step(item, *hops[0])
            if (hops[0], middle) not in taken
        )

    return {item for item in ITEMS if fits(item, clues, set())}


@pytest.mark.parametrize("dialect", ["truthy", "statements"])
@settings(max_examples=50)
@given(worlds, st.lists(branches, min_size=2, max_size=4), st.booleans())
def test_the_funnel_equals_brute_force_and_never_rises(workspace, dialect, world, clues, local):
    workspace = replace(workspace)
    vars(workspace)["graph"] = InMemory("\n".join(written(world, dialect)), dialect, local)
    found = funnel(workspace, OWNER, "s", drafted(clues))
    steps = list(found.steps.values())
    for n, step in enumerate(steps):
        assert step.alone.number == len(fitting(world, [clues[n]]))
        assert step.so_far.number == len(fitting(world, clues[: n + 1]))
        assert step.without.number == len(fitting(world, clues[:n] + clues[n + 1 :]))
    left = [step.so_far.number for step in steps]
    assert left == sorted(left, reverse=True)
    assert len(left) == len(clues)
    assert found.tally.fits == ("Q1" in fitting(world, clues))
    pairs = [fitting(world, [a, b]) for n, a in enumerate(clues) for b in clues[:n]]
    assert set(found.near.lacks) == set().union(*pairs) - fitting(world, clues) - {"Q1"}


@given(st.lists(branches, min_size=1, max_size=3), st.text())
def test_no_label_reaches_a_query(clues, label):
    odd, plain = drafted(clues, label + '"} . ?x'), drafted(clues)
    assert pattern(odd, odd.clues) == pattern(plain, plain.clues)
