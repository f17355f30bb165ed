"""Each way in which a question that is not shown to be hard stays out of a release."""

import pytest

from tests.builders import ANSWER, QUESTION, REWORDED, saying, showing
from tests.servers.chat import completion
from tests.servers.searxng import searxng
from tests.servers.web import Response

MISSES = [None] * 5


@pytest.fixture
def team(team):
    team.demand(searches=5, samples=1, attempts=5)
    team.write()
    return team


def held_back_by(team):
    bundle = team.freeze()
    assert not bundle.entries
    return bundle.edition.held_back[team.id]


def test_one_of_five_solving_it_is_released(team):
    team.check()
    team.attempts(ANSWER, None, "Olaf Berg", None, None)
    assert team.view.gate["reviewers"].reason == "1 of 5 solved it."
    assert team.view.stage == "ready"
    assert team.released()


def test_two_of_five_solving_it_is_not_released_even_if_a_sixth_gives_up(team):
    team.check()
    team.attempts(ANSWER, None, None, None, ANSWER.upper(), None)
    assert held_back_by(team) == {"reviewers": "failed"}


def test_a_correct_model_is_not_released_even_once_it_leaves_the_panel(team):
    team.model = saying(ANSWER)
    team.check()
    team.attempts(*MISSES)
    assert held_back_by(team) == {"models": "failed"}

    team.judge = saying("Nils Dahl")
    team.configure(panel=[{"model": "judge"}])
    team.check()
    assert "judge" in team.calls
    assert held_back_by(team) == {"models": "failed"}


def test_a_snippet_with_the_answer_is_not_released_whatever_is_found_later(team):
    team.engine = showing(f"Captain {ANSWER} retires.")
    team.check()
    team.attempts(*MISSES)
    team.engine = showing("Timetables.")
    team.edit(searches=["ferry lighthouses", "captain college"])
    team.check()
    assert held_back_by(team) == {"search": "failed"}


@pytest.mark.parametrize(
    "response",
    [
        Response({"error": {"message": "down"}}, status=503, headers={"Retry-After-Ms": 1}),
        Response({"error": {"message": "no"}}, status=403),
        completion(None, refusal="I cannot help with that."),
        completion(""),
        completion("Exact Answer: Mar", finish_reason="length"),
        completion("Exact Answer:\nConfidence: 0%"),
    ],
    ids=["down", "forbidden", "refusal", "empty", "cut off", "no answer"],
)
def test_a_model_that_is_down_refuses_or_says_nothing_is_not_released(team, response):
    team.demand(samples=1)
    team.model = lambda request: response
    team.check()
    assert held_back_by(team) == {"models": "inconclusive"}

    team.model = saying("Olaf Berg")
    team.check()
    assert team.released()


@pytest.mark.parametrize(
    "engine",
    [
        lambda request: Response("Down", status=503),
        lambda request: Response("Slow down", status=429),
        lambda request: Response("<p>Are you a robot?"),
        searxng(lambda query: []),
    ],
    ids=["down", "refuses", "challenge", "nothing"],
)
def test_a_search_that_is_down_refuses_or_finds_nothing_is_not_released(team, engine):
    team.demand(searches=2)
    team.engine = engine
    team.check()
    assert held_back_by(team) == {"search": "inconclusive"}

    team.engine = showing("Timetables.")
    team.check()
    assert team.released()


def test_an_empty_panel_is_not_released(team):
    team.demand(samples=1)
    team.configure(panel=[])
    team.check()
    assert held_back_by(team) == {"models": "not_run"}


def test_a_wording_edited_after_the_checks_is_not_released(team):
    team.check()
    team.attempts(*MISSES)
    assert team.view.stage == "ready"
    team.edit(question=REWORDED)
    assert held_back_by(team) == {"search": "stale", "models": "stale", "reviewers": "stale"}


def test_a_solved_wording_that_is_edited_and_put_back_is_not_released(team):
    team.demand(samples=1)
    team.model = saying(ANSWER)
    team.check()
    team.model = saying("Olaf Berg")
    team.edit(question=REWORDED)
    team.check()
    assert team.status("models") == "passed"

    team.edit(question=f"{QUESTION}  \n")
    team.check()
    assert team.calls == ["model", "model"]
    assert held_back_by(team) == {"models": "failed"}
