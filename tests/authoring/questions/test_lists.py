from typing import get_args

import pytest

from authoring.people.permissions import OWNER
from authoring.questions.editing import change, new_question
from authoring.questions.lists import (
    ATTEMPTED,
    WITHHELD,
    Filter,
    count_questions,
    find_ids,
    find_questions,
)
from authoring.questions.views import show
from authoring.review.blind import finish, next_puzzle
from schemas.gate import CheckName, Stage
from tests.builders import ANN, ANSWER, QUESTION, SET, SOLVERS, VERA

SAM = SOLVERS[0]


def row(team, person):
    return find_questions(team.workspace, person, SET, Filter(ids=(team.id,))).questions[0]


def test_a_draft_is_held_back_by_what_its_working_copy_lacks(team):
    team.demand(samples=1)
    team.id = new_question(team.workspace, ANN, SET)
    team.do(change, ANN, lambda draft: draft.but(question=QUESTION, answer=ANSWER))
    assert row(team, ANN).unmet == {"models": "not_run"}
    assert row(team, OWNER).unmet["wording"] == "failed"
    team.check()
    team.demand(samples=1, approvals=1)
    team.do(change, ANN, lambda draft: draft.but(question=f"Is it {ANSWER}?"))
    assert row(team, ANN).unmet["wording"] == "failed"


@pytest.mark.parametrize("is_entered_by_a_lead", [False, True])
@pytest.mark.parametrize(
    ("answer", "stage"), [(ANSWER, "needs_work"), ("Olaf", "ready"), ("Quillhaven", "in_review")]
)
def test_no_row_filter_or_count_tells_a_solver_the_verdict(
    team, answer, stage, is_entered_by_a_lead
):
    team.demand(attempts=1, least_effort=0)
    team.write()
    team.submit()
    if is_entered_by_a_lead:
        team.attempts(answer)
    else:
        next_puzzle(team.workspace, SAM, SET)
        team.do(finish, SAM, "answered", answer)
    scope = (team.workspace, SAM, SET)
    assert (row(team, SAM).stage, row(team, SAM).unmet) == (ATTEMPTED, {})
    assert count_questions(*scope) == {(ATTEMPTED, "Other", "ann"): 1}
    filters = [Filter(stages=(one,)) for one in get_args(Stage)]
    filters += [Filter(unmet=one) for one in get_args(CheckName)]
    filters += [Filter(search=team.id, stages=(stage,))]
    assert not any(find_ids(*scope, only) or find_questions(*scope, only).total for only in filters)
    assert row(team, VERA).stage == row(team, OWNER).stage == stage
    team.do(show, SAM)
    assert find_ids(*scope, Filter(stages=(stage,))) == [team.id]


def test_a_text_that_shows_an_alias_is_neither_listed_nor_searched(team):
    team.write(question="Which painter was known as Stormy Mo?", aliases=["Stormy Mo"])
    assert row(team, OWNER).question == WITHHELD
    assert not find_ids(team.workspace, OWNER, SET, Filter(search="stormy"))
