import pytest

from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError, OutsideError
from authoring.people.permissions import OWNER
from authoring.questions.views import has_seen
from authoring.review import studies, study_grading
from authoring.review.blind import (
    count_to_solve,
    current_puzzle,
    finish,
    next_puzzle,
    record_attempt,
)
from authoring.review.rounds import close_round
from authoring.review.solver_queue import short_of_people
from authoring.review.study_results import solve_counts, tiers
from authoring.sets.bulk_actions import retire_many
from authoring.team.members import add_person
from tests.builders import ANN, ANSWER, QUESTION, REWORDED, SET, SOLVERS, VERA
from tests.servers.chat import chat

SAM, SUE = SOLVERS[:2]


@pytest.fixture
def team(team):
    team.write()
    team.freeze()
    return team


def begin(team, minutes=120, attempts=2):
    return studies.start_study(team.workspace, OWNER, SET, 1, minutes, attempts)


def start(team, person):
    return next_puzzle(team.workspace, person, SET)


def attempt(team, *answers):
    for person, answer in zip(SOLVERS, answers, strict=False):
        start(team, person)
        team.do(finish, person, "answered", answer)


def found(team, release=None):
    with team.workspace.database.transaction(writes=False) as db:
        return tiers(db, SET, release).get(team.id), solve_counts(db, SET, release).get(team.id)


def report(team):
    return studies.study_reports(team.workspace, OWNER, SET)[0]


@pytest.mark.parametrize(("solved", "tier"), [(0, "high"), (1, "medium"), (2, "low")])
def test_a_tier_comes_from_a_complete_study(team, solved, tier):
    begin(team, attempts=5)
    attempt(team, *[ANSWER] * solved, *["Olaf"] * (4 - solved))
    assert found(team) == (None, None)
    start(team, VERA)
    assert start(team, SOLVERS[5]) is None
    team.do(finish, VERA, "answered", "Nils")
    assert found(team) == (tier, (solved, 5))
    assert count_to_solve(team.workspace, SOLVERS[5], SET) == 0


def test_a_study_uses_the_released_revision_and_its_tier_stays_with_that_wording(team):
    begin(team, attempts=1)
    team.edit(question=REWORDED, answer="Olaf")
    puzzle = start(team, SAM)
    assert (puzzle.question, (puzzle.ends_at - puzzle.started_at).seconds) == (QUESTION, 7200)
    attempt(team, ANSWER)
    assert (found(team), found(team, 1)) == ((None, None), ("low", (1, 1)))


def test_study_and_gate_share_neither_attempts_nor_people(team):
    team.demand(attempts=5)
    team.submit()
    team.do(record_attempt, OWNER, VERA.name, None, 8)
    team.edit(question=REWORDED)
    team.demand()
    study = begin(team, attempts=3)
    assert [start(team, person) for person in (ANN, OWNER, VERA)] == [None] * 3
    team.edit(question=QUESTION)
    attempt(team, ANSWER, "Olaf")
    close_round(team.workspace, OWNER, study)
    assert start(team, SOLVERS[2]) is None
    team.demand(attempts=5)
    assert team.view.gate["reviewers"].reason.startswith("0 of 1 solved it.")
    assert (report(team).count(), start(team, SUE)) == (2, None)


def test_the_report_tells_the_endings_apart(team, wait):
    begin(team, attempts=4)
    for person in SOLVERS[:4]:
        start(team, person)
    team.do(finish, SAM, "gave_up")  # too soon, so the place goes to Vera
    start(team, VERA)
    for minutes, person, *ending in (
        (30, SUE, "answered", ANSWER),
        (30, VERA, "answered", "Olaf"),
        (30, SOLVERS[2], "gave_up"),
        (31, SOLVERS[3], "answered", ANSWER),
    ):
        wait(minutes)
        team.do(finish, person, *ending)
    assert [(how, int(time)) for how, time in report(team).questions[team.id].attempts] == [
        ("solved", 30),
        ("wrong", 60),
        ("gave up", 90),
        ("out of time", 121),
    ]
    assert ANSWER not in repr(report(team))


def test_without_a_limit_a_place_is_held_for_a_week(team, wait):
    begin(team, None, 1)
    assert start(team, SAM).ends_at is None
    wait(6 * 24 * 60)
    assert current_puzzle(team.workspace, SAM)
    assert not start(team, SUE)
    wait(2 * 24 * 60)
    assert start(team, SUE)


def test_an_answer_stays_ungraded_through_an_outage_until_the_judge_answers(team):
    team.configure(judge={"model": "judge"})
    study = begin(team, attempts=1)
    attempt(team, "Olaf")
    team.judge = chat("Hard to say.")
    with pytest.raises(OutsideError):
        studies.judge_study(team.workspace, OWNER, study)
    assert (report(team).count("ungraded"), found(team)) == (1, (None, None))
    team.judge = chat("correct: no")
    studies.judge_study(team.workspace, OWNER, study)
    assert found(team) == ("high", (0, 1))


def test_neither_author_nor_solver_grades_and_whoever_does_is_exposed(team):
    add_person(team.workspace, OWNER, ANN.name, "lead")
    study = begin(team, attempts=1)
    attempt(team, "Marit Quillhavn")
    for person in (ANN, SAM):
        assert study_grading.next_to_grade(team.workspace, person, SET) is None
        with pytest.raises(NotAllowedError):
            team.do(study_grading.grade_answer, person, study, "Marit Quillhavn", correct=True)
    assert study_grading.count_to_grade(team.workspace, VERA, SET) == 1
    assert not team.do(has_seen, VERA)
    shown = study_grading.next_to_grade(team.workspace, VERA, SET)
    assert team.do(has_seen, VERA)
    team.do(study_grading.grade_answer, VERA, study, shown.candidate, correct=True)
    assert found(team) == ("low", (1, 1))


def test_a_study_that_cannot_be_run_or_filled_says_so(team):
    for minutes, attempts in ((0, 1), (float("nan"), 1), (10, 0)):
        with pytest.raises(InputError):
            begin(team, minutes, attempts)
    with pytest.raises(NotFoundError, match="no release 2"):
        studies.start_study(team.workspace, OWNER, SET, 2, None, 1)
    begin(team, attempts=8)
    (short,) = short_of_people(team.workspace, OWNER, SET)
    assert (short.release, short.needs, short.left) == (1, 8, 7)


def verdicts(team, person):
    return [
        (one.answer.candidate, one.is_correct, one.by, one.reason, one.overturned, one.may_change)
        for one in study_grading.study_verdicts(team.workspace, person, SET)
    ]


def test_a_second_grader_is_told_of_the_first_and_overturns_only_with_a_reason(team):
    study, typo, wim = begin(team), "Marit Quillhavn", SOLVERS[5]
    attempt(team, "Olaf", typo)
    for person in (VERA, wim):
        assert study_grading.next_to_grade(team.workspace, person, SET).candidate == typo
    team.do(study_grading.grade_answer, VERA, study, typo, correct=True)
    with pytest.raises(ConflictError, match="already marked right, by vera"):
        team.do(study_grading.grade_answer, wim, study, typo, " ", correct=False)
    with pytest.raises(ConflictError, match="already marked wrong, by the rules"):
        team.do(study_grading.grade_answer, wim, study, "Olaf", correct=True)
    assert found(team) == ("low", (1, 2))
    team.do(study_grading.grade_answer, wim, study, typo, "Her cousin", correct=False)
    assert found(team) == ("high", (0, 2))
    assert verdicts(team, VERA) == [
        (typo, False, wim.name, "Her cousin", ("vera",), True),
        ("Olaf", False, "the rules", "", (), True),
    ]


def test_verdicts_are_listed_only_for_those_who_have_seen_the_key(team):
    study = begin(team)
    attempt(team, ANSWER)
    add_person(team.workspace, OWNER, SAM.name, "lead")
    assert verdicts(team, SAM) == verdicts(team, VERA) == []
    study_grading.reveal_study(team.workspace, SAM, study)
    assert team.do(has_seen, SAM)
    assert verdicts(team, SAM) == [(ANSWER, True, "the rules", "", (), False)]


def test_the_key_as_a_second_answer_is_a_solve(team):
    begin(team, attempts=1)
    start(team, SAM)
    team.do(finish, SAM, "answered", "Olaf Berg", other=ANSWER)
    assert (found(team), report(team).count("solved")) == (("low", (1, 1)), 1)


def test_a_question_that_is_retired_before_it_has_a_tier_is_left_out(team):
    def figures():
        to_grade = study_grading.count_to_grade(team.workspace, VERA, SET)
        return report(team).size, report(team).retired, report(team).count(), to_grade

    study = begin(team, attempts=3)
    attempt(team, ANSWER, "Marit Quillhavn")
    retire_many(team.workspace, OWNER, SET, [team.id])
    assert (figures(), start(team, VERA)) == ((0, 1, 0, 0), None)
    retire_many(team.workspace, OWNER, SET, [team.id], retired=False)
    close_round(team.workspace, OWNER, study)
    retire_many(team.workspace, OWNER, SET, [team.id])
    assert figures() == (1, 0, 2, 1)
