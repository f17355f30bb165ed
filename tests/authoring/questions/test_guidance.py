import pytest

from authoring.checks.decisions import waive
from authoring.people.permissions import OWNER
from authoring.questions.guidance import is_ready_for_solvers, next_step
from tests.builders import ANSWER


@pytest.fixture
def team(team):
    team.demand(approvals=1, attempts=2)
    team.write()
    return team


def test_a_question_is_ready_for_solvers_once_only_their_attempts_are_missing(team):
    assert not is_ready_for_solvers(team.view)
    team.submit()
    assert not is_ready_for_solvers(team.view)
    team.approve()
    assert is_ready_for_solvers(team.view)


def test_a_question_that_was_never_sent_to_review_is_not_ready_for_solvers(team):
    team.demand(attempts=2)
    assert [name for name, result in team.view.gate.items() if not result.allows_release] == [
        "reviewers"
    ]
    assert not is_ready_for_solvers(team.view)


@pytest.mark.parametrize(
    ("answers", "status"),
    [((ANSWER, ANSWER), "failed"), ((None, None), "passed"), (("Quillhaven",), "inconclusive")],
)
def test_solvers_are_not_wanted_once_they_settled_it_or_an_answer_is_ungraded(
    team, answers, status
):
    team.submit()
    team.approve()
    team.attempts(*answers)
    assert team.status("reviewers") == status
    assert not is_ready_for_solvers(team.view)


def test_the_topic_is_asked_for_before_review(team):
    assert next_step(team.view).action == "topic"
    team.edit(topic="Art")
    assert next_step(team.view).action == "submit"


def test_an_author_who_begins_with_the_question_is_not_sent_back_to_the_anchor(team):
    team.demand(anchor="seed", publishers=1)
    assert next_step(team.view).text.startswith("Select each clue")
    team.edit(clues=[{"kind": "sentence", "text": "painted lighthouses"}])
    assert next_step(team.view)[:2] == ("Evidence", "Cite clue 1.")
    team.demand(anchor="seed")
    assert next_step(team.view).text.startswith("Name the main thing")


def test_a_waived_check_is_never_called_passed(team):
    team.demand(samples=1)
    team.decide(waive, OWNER, "models", "No model is at hand.")
    assert next_step(team.view).text == "Nothing. Releases include it, with Models fail it waived."
