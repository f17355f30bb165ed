import random

import pytest

from authoring.rules.text.possible_names import possible_names
from authoring.rules.tracing.ways_in import ways_in
from schemas.draft import Draft
from schemas.records import Call, Reply, Solver
from schemas.trail import Clue, Node

OLAF, ADA, SHIP = "Olaf Berg", "Ada Lind", "Morning Tern"
FERRY = Draft(
    question="An engineer who built a north mole trained a woman who later ran a ferry company. "
    "What was its first ship?",
    answer=SHIP,
    nodes=[Node(id="olaf", label=OLAF, hidden=True), Node(id="ada", label=ADA, hidden=True)],
    clues=[
        Clue(id="mole", kind="sentence", text="built a north mole", node="olaf"),
        Clue(id="trained", kind="sentence", text="trained a woman", node="olaf", to="ada"),
        Clue(id="ferry", kind="sentence", text="later ran a ferry company", node="ada"),
    ],
)
PAGE = "https://gazette.example/1"


def search(query, shows="Nothing much.", url=PAGE, **fields):
    names = {url: possible_names(shows)}
    kept = {"names": names, "has_all_names": True, "urls": (url,), **fields}
    return Call(tool="search_text", arguments={"query": query}, **kept)


def read(url, shows):
    return search("", shows, url).but(tool="read_page", arguments={"url": url})


def solved(*trace, mode="agent", model="m:m", text="", draft=FERRY, **fields):
    solver = Solver(name="m", model=model, mode=mode)
    reply = Reply(solver=solver, trace=trace, text=text, answer=draft.answer, **fields)
    return {way.node: way for way in ways_in(draft, reply)}


@pytest.mark.parametrize(
    ("mode", "model", "from_memory"),
    [
        ("closed-book", "m:m", True),
        ("agent", "m:m", True),
        ("web-search", "m:m", True),
        ("closed-book", "", True),
        ("web-search", "", None),
    ],
)
def test_with_no_call_only_a_pasted_search_is_not_from_memory(mode, model, from_memory):
    ways = solved(mode=mode, model=model, text=f"It is {ADA}'s.")
    assert {name: way.from_memory for name, way in ways.items()} == dict.fromkeys(
        (ADA, SHIP), from_memory
    )
    assert not any(way.clues for way in ways.values())


def test_each_node_is_traced_to_its_result_or_page_and_clue():
    ways = solved(
        search("harbour history"),
        search("ferry company ran north mole", f"The work of {OLAF}.", "https://a.example/"),
        search(f"{OLAF} trained"),
        read(PAGE, f"He taught {ADA}."),
        search(f"{ADA} fleet", f"Her {SHIP} sailed."),
    )
    assert [(way.node, way.how, way.call, way.url) for way in ways.values()] == [
        (OLAF, "search", 2, "https://a.example/"),
        (ADA, "page", 4, PAGE),
        (SHIP, "search", 5, PAGE),
    ]
    assert [clue.number for clue in ways[OLAF].clues] == [1, 3]
    assert "(words of clues 1 and 3) showed “Olaf Berg”" in ways[OLAF].sentence
    assert (ways[ADA].query, ways[ADA].clues[0].id) == (f"{OLAF} trained", "trained")
    assert {way.from_memory for way in ways.values()} == {False}


def test_the_clue_that_a_search_used_most_fully_comes_first():
    way = solved(search("woman ran ferry company", ADA))[ADA]
    assert [clue.id for clue in way.clues] == ["ferry", "trained"]


def test_a_name_that_is_typed_before_any_result_showed_it_is_from_memory():
    failed = search("north mole", ADA, failure="busy")
    ways = solved(failed, search("tides"), search(f"{ADA} ship", f"{ADA} had the {SHIP}."))
    assert [(way.node, way.from_memory) for way in ways.values()] == [(ADA, True), (SHIP, False)]


@pytest.mark.parametrize(("turn", "from_memory"), [(1, True), (2, False)])
def test_a_result_of_the_same_turn_had_not_been_read(turn, from_memory):
    ways = solved(search("north mole", OLAF, turn=1), search(OLAF, turn=turn))
    assert ways[OLAF].from_memory is from_memory


@pytest.mark.parametrize(
    ("earlier", "reason"),
    [
        (search("north mole", names={}, has_all_names=False), "not all that it had read"),
        (search("north mole", has_all_names=False).but(tool="web_search"), "its provider"),
        (search("north mole", "Said Mr Berg."), "part of that name"),
    ],
)
def test_memory_is_not_claimed_when_an_earlier_result_may_have_shown_it(earlier, reason):
    way = solved(earlier, search(OLAF, OLAF))[OLAF]
    assert (way.from_memory, way.query, way.clues[0].id) == (None, "north mole", "mole")
    assert reason in way.sentence


def test_a_providers_search_is_traced_by_its_addresses():
    url = "https://a.example/wiki/Ada_Lind"
    call = Call(tool="web_search", arguments={"query": "ran ferry company"}, urls=(PAGE, url))
    way = solved(call, mode="web-search")[ADA]
    assert (way.how, way.url, way.clues[0].id) == ("search", url, "ferry")


@pytest.mark.parametrize("answer", ["whale oil", "22"])
def test_an_answer_in_lower_case_or_a_number_is_not_put_down_to_memory(answer):
    assert solved(search("tides"), draft=FERRY.but(answer=answer))[answer].from_memory is None


def test_a_video_may_have_shown_it():
    assert solved(mode="closed-book", with_video=True)[SHIP].from_memory is None


def test_memory_is_claimed_only_if_no_earlier_result_had_the_name():
    chance = random.Random(19)
    for _ in range(200):
        steps = [[chance.random() < odds for odds in (0.2, 0.2, 0.7)] for _ in range(4)]
        trace = [
            search(OLAF if typed else "tides", OLAF if shown and kept else "", has_all_names=kept)
            for typed, shown, kept in steps
        ]
        typed_at = next((n for n, (typed, _, _) in enumerate(steps) if typed), len(steps))
        is_proven = all(kept and not shown for _, shown, kept in steps[:typed_at])
        assert bool(solved(*trace, text=OLAF)[OLAF].from_memory) == is_proven, steps
