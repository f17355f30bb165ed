from concurrent.futures import ThreadPoolExecutor

import pytest

from authoring.checks.decisions import overrule
from authoring.errors import ConflictError, InputError, NotAllowedError
from authoring.people.permissions import OWNER, Actor
from authoring.questions import editing
from authoring.questions.views import has_seen, show
from authoring.review import solver_queue
from authoring.review.blind import (
    count_to_solve,
    current_puzzle,
    finish,
    judge_attempt,
    next_puzzle,
    record_attempt,
)
from authoring.review.solver_queue import short_of_people
from authoring.review.verification import submit
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.gate.unique import open_rivals
from authoring.store.tables import PersonRow
from authoring.team.members import add_person
from schemas.records import Attempt
from tests.builders import ANN, ANSWER, QUESTION, REWORDED, SET, SOLVERS, VERA
from tests.servers.chat import chat

SAM, SUE = SOLVERS[:2]


@pytest.fixture
def team(team):
    team.demand(attempts=5, least_effort=0)
    team.write()
    team.submit()
    return team


def start(team, person):
    return next_puzzle(team.workspace, person, SET)


def test_verification_comes_first_and_neither_author_nor_verifier_solves(team):
    team.demand(attempts=5, approvals=1)
    assert start(team, SAM) is None
    team.approve()
    assert [count_to_solve(team.workspace, person, SET) for person in (ANN, VERA, SAM)] == [0, 0, 1]


def test_a_solver_gets_the_question_one_clock_and_no_answer(team):
    puzzle = start(team, SAM)
    assert puzzle.question == QUESTION
    assert ANSWER not in repr(puzzle)
    assert (puzzle.ends_at - puzzle.started_at).total_seconds() == 600
    assert start(team, SAM) == current_puzzle(team.workspace, SAM) == puzzle
    team.do(finish, SAM, "answered", ANSWER)
    assert attempt_outcomes(team.view.case) == {SAM.name: "solve"}
    assert not team.do(has_seen, SAM)
    assert start(team, SAM) is None
    with pytest.raises(ConflictError, match="already ended"):
        team.do(finish, SAM, "gave_up")


def test_giving_up_too_early_does_not_count(team):
    team.demand(attempts=1)
    start(team, SAM)
    team.do(finish, SAM, "gave_up")
    assert "1 did not count" in team.view.gate["reviewers"].reason
    assert not team.released()


def test_a_late_answer_is_a_miss_and_an_abandoned_one_is_nothing(team, wait):
    start(team, SAM)
    start(team, SUE)
    wait(10.1)
    team.do(finish, SAM, "answered", ANSWER)
    assert current_puzzle(team.workspace, SUE) is None
    assert attempt_outcomes(team.view.case) == {SAM.name: "miss"}


def test_looking_at_the_answer_during_an_attempt_voids_it(team):
    start(team, SAM)
    team.do(show, SAM)
    team.do(finish, SAM, "gave_up")
    assert attempt_outcomes(team.view.case) == {}


def test_only_those_who_did_not_find_the_answer_may_try_a_new_wording(team):
    start(team, SAM)
    start(team, SUE)
    team.edit(question=REWORDED)
    team.do(finish, SAM, "answered", ANSWER)
    team.do(finish, SUE, "gave_up")
    assert attempt_outcomes(team.view.case) == {}
    assert start(team, SAM) is None
    assert start(team, SUE).question == REWORDED


def test_an_attempt_made_elsewhere_is_one_blind_try_by_somebody_else(team):
    team.attempts(None)
    for person in (SAM, ANN):
        with pytest.raises(NotAllowedError):
            team.do(record_attempt, OWNER, person.name, None, 8)
    for person, minutes in (("nobody", 8), (SUE.name, -1), (SUE.name, float("nan"))):
        with pytest.raises(InputError):
            team.do(record_attempt, OWNER, person, None, minutes)


def test_people_who_ask_at_once_get_no_more_places_than_there_are(team):
    team.demand(attempts=3, least_effort=0)
    team.do(record_attempt, OWNER, VERA.name, None, 8)
    with ThreadPoolExecutor(12) as pool:
        puzzles = set(pool.map(lambda person: start(team, person), SOLVERS * 2))
    assert len(puzzles - {None}) == 2
    assert [count_to_solve(team.workspace, person, SET) for person in (OWNER, VERA)] == [0, 0]


def test_a_place_is_freed_although_its_holder_never_returns(team, wait):
    team.demand(attempts=1)
    start(team, SAM)
    wait(10.5)
    assert start(team, SUE) is None  # an open page may still report that time ran out
    wait(2)
    assert count_to_solve(team.workspace, SUE, SET) == 1
    assert start(team, SUE)
    with pytest.raises(ConflictError, match="already ended"):
        team.do(finish, SAM, "answered", "Olaf")
    assert attempt_outcomes(team.view.case) == {}


def test_time_runs_out_as_a_miss_only_on_a_page_that_was_open(team, wait):
    start(team, SAM)
    start(team, SUE)
    with pytest.raises(ConflictError, match="still time"):
        team.do(finish, SAM, "timed_out")
    wait(10)
    team.do(finish, SAM, "timed_out")
    wait(60)
    team.do(finish, SUE, "timed_out")
    assert attempt_outcomes(team.view.case) == {SAM.name: "miss"}


def test_a_skip_frees_its_place_and_a_settled_question_is_not_handed_out(team):
    team.demand(attempts=1)
    start(team, VERA)
    team.do(finish, VERA, "skipped")
    assert count_to_solve(team.workspace, OWNER, SET) == 1
    team.demand(attempts=5)
    team.attempts(None, None, None, None)
    assert "0 of 4 solved it" in team.view.gate["reviewers"].reason
    assert start(team, OWNER) is None


def test_a_begun_question_is_finished_first_and_authors_take_turns(team):
    team.demand(attempts=2, least_effort=0)
    first = team.id
    second = team.write(question=REWORDED)
    team.submit()
    add_person(team.workspace, OWNER, "bo", "author")
    team.id = editing.new_question(team.workspace, Actor("bo"), SET)
    team.edit(Actor("bo"), question="Who built the pier?", answer="Olaf")
    team.do(submit, Actor("bo"))
    handed = [start(team, person).id for person in SOLVERS]
    assert handed == [first, first, team.id, team.id, second, second]


def test_counting_the_queue_loads_no_question_that_the_index_answers_for(team, monkeypatch):
    team.write(question=REWORDED)
    team.submit()
    finish(team.workspace, SAM, start(team, SAM).id, "gave_up")
    monkeypatch.setattr(solver_queue, "load_question", None)
    assert [count_to_solve(team.workspace, person, SET) for person in (SAM, SUE)] == [1, 2]


def test_confidence_and_source_are_kept_and_a_refusal_leaves_the_clock_running(team):
    start(team, SAM)
    for wrong in ({"confidence": 101}, {"other": "x" * 121}):
        with pytest.raises(InputError):
            team.do(finish, SAM, "answered", "Olaf", **wrong)
    team.do(finish, SAM, "answered", "Olaf", confidence=70, source=" https://ferries.test/ ")
    (attempt,) = team.view.case.bodies(Attempt)
    assert (attempt.confidence, attempt.source) == (70, "https://ferries.test/")


@pytest.mark.parametrize(
    ("answer", "other", "rivals"),
    [
        (ANSWER, "Olaf Berg", ["Olaf Berg"]),
        ("Olaf Berg", ANSWER, ["Olaf Berg"]),
        (ANSWER, "Quillhaven, Marit", []),
        ("Olaf Berg", "no idea", []),
    ],
)
def test_a_second_answer_opens_a_rival_but_never_the_key(team, answer, other, rivals):
    start(team, SAM)
    assert team.do(finish, SAM, "answered", answer, other=other) is None
    assert [rival.answer for rival in open_rivals(team.view.case)] == rivals
    assert team.status("unique") == ("failed" if rivals else "passed")
    assert SAM.name not in repr(open_rivals(team.view.case))
    assert not team.do(has_seen, SAM)


def test_the_judge_grades_an_attempt_and_what_it_accepts_is_no_rival(team):
    team.configure(judge={"model": "judge"})
    team.judge = chat("correct: yes")
    start(team, SAM)
    team.do(finish, SAM, "answered", "The Lighthouse Lady", other="Captain Q")
    assert (attempt_outcomes(team.view.case), team.status("unique")) == (
        {SAM.name: "ungraded"},
        "failed",
    )
    team.do(judge_attempt, SAM)
    assert (attempt_outcomes(team.view.case), team.status("unique")) == (
        {SAM.name: "solve"},
        "passed",
    )


def test_a_lead_is_told_when_too_few_unexposed_people_are_left(team):
    def short():
        return [(one.needs, one.left) for one in short_of_people(team.workspace, OWNER, SET)]

    for person in (OWNER, VERA, SOLVERS[5]):
        team.do(show, person)
    team.attempts(ANSWER)
    start(team, SUE)
    assert short() == []
    team.do(finish, SUE, "skipped")
    assert short() == [(4, 3)]
    with team.workspace.database.transaction() as db:
        db.get(PersonRow, SOLVERS[2].name).active = False
    assert short() == [(4, 2)]


def test_an_answer_that_may_be_right_bars_a_new_wording_until_it_is_graded_wrong(team):
    for person, answer in ((SAM, "Marit Quillhavn"), (SUE, "Marit Quilhaven")):
        start(team, person)
        team.do(finish, person, "answered", answer)
    team.decide(overrule, VERA, "Marit Quilhaven", correct=False)
    team.edit(question=REWORDED)
    assert (start(team, SAM), start(team, SUE).question) == (None, REWORDED)
