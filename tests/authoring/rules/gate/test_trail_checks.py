"""The checks that read the trail, under the whole `browsecomp` protocol and on a real graph."""

import pytest

from authoring.checks.pasted_results import paste_reply
from authoring.evidence.sources import save_upload
from authoring.people.permissions import OWNER
from authoring.review.verification import record_hunt
from authoring.sets.sets import change_protocol
from authoring.team.setup import use_graph
from schemas.protocol import PRESETS
from tests.builders import ANN, ANSWER, SET, VERA

GRAPH = """
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
wd:Q1 wdt:P69 wd:Q10 ; wdt:P106 wd:Q20 .
wd:Q2 wdt:P69 wd:Q10 .
"""
CLUES = [
    {"id": "c1", "kind": "fact", "text": "studied at a college", "links": ["studied"]},
    {"id": "c2", "kind": "fact", "text": "a captain", "links": ["worked"]},
    {"id": "c3", "kind": "sentence", "text": "painted lighthouses", "node": "marit"},
]
TRAIL = {
    "anchor": {"kind": "seed", "seed": "She painted.", "node": "marit"},
    "answer_node": "marit",
    "nodes": [
        {"id": "marit", "label": ANSWER, "item": "Q1", "hidden": True},
        {"id": "college", "label": "Skarvik College", "item": "Q10"},
        {"id": "captain", "label": "captain", "item": "Q20"},
    ],
    "links": [
        {
            "id": "studied",
            "subject": "marit",
            "label": "at",
            "object": "college",
            "property": "P69",
        },
        {
            "id": "worked",
            "subject": "marit",
            "label": "as",
            "object": "captain",
            "property": "P106",
        },
    ],
    "clues": CLUES,
}
STORY = f"{ANSWER} left Skarvik College, became a captain, and painted lighthouses."


@pytest.fixture
def team(team):
    team.write(**TRAIL)
    page = team.do(save_upload, ANN, "ferries.txt", STORY.encode(), url="https://annals.test/")
    parts = ("studied", "worked", "c3")
    team.edit(citations=[{"source": page.id, "supports": part, "quote": STORY} for part in parts])
    return team


def load(team, turtle=GRAPH):
    file = team.workspace.root / "tiny.ttl"
    file.write_text(turtle)
    use_graph(team.workspace, OWNER, [file])


def test_a_question_passes_all_eight_checks(team):
    change_protocol(team.workspace, OWNER, SET, PRESETS["browsecomp"])
    load(team)
    team.check()
    assert "a model that searches" in team.view.gate["models"].reason
    team.do(paste_reply, ANN, "ChatCo", "web-search", "Exact Answer: Olaf Berg")
    team.submit()
    assert team.view.stage == "in_review"
    team.approve()
    team.attempts(None, None, None, None)

    (entry,) = team.freeze().entries
    assert [result.status for result in entry.gate.values()] == ["passed"] * 8
    assert entry.gate["unique"].reason.startswith("1 match in ")
    assert entry.gate["unique"].reason.endswith("; 2 of 3 clues counted.")
    assert (entry.not_counted, entry.verified) == (("c3",), True)


def test_a_funnel_that_leaves_two_waits_for_a_hunt_and_a_new_graph_is_counted_again(team):
    team.demand(funnel=True)
    load(team)
    team.check()
    load(team, GRAPH + "wd:Q2 wdt:P106 wd:Q20 .")
    assert team.status("unique") == "stale"
    team.check()
    assert team.view.gate["unique"].reason.startswith("2 matches")
    assert not team.released()
    team.decide(record_hunt, VERA, "The harbour's register")
    assert team.released()


def test_a_graph_that_cannot_be_asked_is_inconclusive(team):
    team.demand(funnel=True)
    team.check()
    assert team.status("unique") == "inconclusive"


@pytest.mark.parametrize(
    ("edit", "check", "reason"),
    [
        ({"question": "Is it marit quillhaven?"}, "wording", "names the answer"),
        (
            {"nodes": [node | {"hidden": True} for node in TRAIL["nodes"]]},
            "wording",
            "names the hidden captain",
        ),
        ({"anchor": None}, "anchor", "Start from a seed fact"),
        ({"citations": []}, "evidence", "Cite clues 1, 2, 3."),
    ],
)
def test_a_flaw_in_the_trail_fails_its_check(team, edit, check, reason):
    team.demand(anchor="seed", publishers=1)
    team.edit(**edit)
    assert team.status(check) == "failed"
    assert reason in team.view.gate[check].reason


def test_only_the_clues_that_lack_a_citation_are_named(team):
    team.demand(publishers=1)
    team.edit(citations=team.view.draft.citations[:1])
    assert team.view.gate["evidence"].reason == "Cite clues 2, 3."
