import pytest

from authoring.evaluation.behaviour import behaviour
from authoring.evaluation.trail_coverage import TrailStop, pages_found, recall, trail_stops
from schemas.records import Call
from schemas.sources import GRAPH_STATEMENT, Citation
from schemas.trail import Clue, Link, Node
from tests.authoring.evaluation.graded import KEY, results, sample, source, tried


def call(tool, text="", failure="", seconds=1, **fields):
    return Call(tool=tool, arguments={"text": text}, failure=failure, seconds=seconds, **fields)


def test_behaviour_by_hand():
    stubborn = (
        call("read_page", "a", "404", 5),
        call("read_page", "a", "404", 5),
        call("read_page", "b", "404", 5),
        call("search_text", "c", "busy"),
        call("go_to", "d"),
        call("search_text", "e", "busy"),
    )
    found = behaviour(
        [
            sample("Olaf", trace=stubborn, ended="call limit", input_tokens=90, output_tokens=10),
            sample(trace=(call("search_text"), call("mine")), input_tokens=300, cost=3, seconds=8),
            sample("", outcome="error", cost=0, seconds=2),
        ]
    )
    assert found.effort == pytest.approx({"tokens": 200, "cost": 1.5, "calls": 8 / 3, "seconds": 5})
    assert found.endings == {"call limit": (1, 0), "by choice": (1, 1), "error": (1, 0)}
    assert found.by_calls == {"0": (1, 0), "2 to 3": (1, 1), "4 to 7": (1, 0)}
    assert (found.failed_calls, found.failed_time) == pytest.approx((5 / 8, 17 / 20))
    assert found.after_failure == {
        "repeated the call": 1,
        "changed the input": 1,
        "took another tool of that kind": 1,
        "took another kind of tool": 1,
        "made no more calls": 1,
    }
    assert found.tools == {"browser": (1, 0, 1, 1), "other": (1, 0, 1, 1), "search": (6, 5, 3, 4)}


def test_what_was_not_recorded_is_unknown_and_not_zero():
    found = behaviour([sample()])
    assert found.effort == {"tokens": None, "cost": None, "calls": 0, "seconds": None}
    assert (found.failed_calls, found.failed_time) == (None, None)


def test_a_trace_is_followed_from_the_far_end_of_the_trail():
    names = {"key": KEY, "school": "Eldmoor College", "founder": "Ines Harrow", "town": "Vik"}
    nodes = [Node(id=id_, label=label) for id_, label in {**names, "spare": "Unused"}.items()]
    ends = [("key", "school"), ("school", "founder"), ("founder", "town"), ("key", "spare")]
    links = [Link(id=f"to{b}", subject=a, label="has", object=b) for a, b in ends]
    draft = tried(
        "a",
        [],
        question="Who studied at a college whose founder was born in Vik?",
        nodes=nodes,
        links=links,
        answer_node="key",
        clues=[Clue(kind="fact", text="studied", links=[link.id for link in links[:3]])],
    ).entry.draft
    trace = (
        call("search_text", "born in Vik", urls=("https://a.test/wiki/Ines_Harrow",)),
        call("read_page", "x", "404", result=KEY),
        call("search_text", "ines harrow founded", result="Quillhavenside, Eldmoor"),
    )
    stops = trail_stops(draft, sample("Olaf", trace=trace, text="Eldmoor College, I think").reply)
    assert stops == [
        TrailStop("Ines Harrow", is_answer=False, seen=1, used=3, said=False),
        TrailStop("Eldmoor College", is_answer=False, seen=None, used=None, said=True),
        TrailStop(KEY, is_answer=True, seen=None, used=None, said=False),
    ]
    assert [stop.reached for stop in stops] == [True, True, False]


def test_recall_is_over_cited_pages_and_averaged_by_question():
    pages = [source(name, f"https://www.a.test/{name}") for name in ("one", "two", "uncited")]
    pages.append(source("fact", "https://a.test/Q1", format=GRAPH_STATEMENT))
    cited = {
        "sources": pages,
        "clues": [Clue(id="clue", kind="sentence", text="x")],
        "citations": [
            Citation(source=s, supports="clue", quote="x") for s in ("one", "two", "fact")
        ],
    }
    trace = (
        call("read_page", failure="404", urls=("https://www.a.test/two",)),
        call("search_text", urls=("http://a.test/one/?utm_source=x", "https://a.test/uncited")),
    )
    first = tried("a", [sample(trace=trace)], **cited)
    second = tried("b", [sample(trace=trace)] * 2, addresses=["https://a.test/one"])
    assert pages_found(first.entry.draft, trace) == [("one", 2), ("two", None)]
    assert recall(results(first, second, [sample()])) == pytest.approx((1 / 4 + 1) / 2)
    assert recall(results(tried("a", [sample()], **cited))) is None
