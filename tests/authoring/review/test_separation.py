"""Nobody both attempts and verifies a question."""

from dataclasses import replace

import pytest

from authoring.checks.decisions import dismiss, overrule
from authoring.checks.pasted_results import paste_page
from authoring.errors import InputError, NotAllowedError
from authoring.people.permissions import OWNER, Action
from authoring.questions.access import open_question
from authoring.questions.views import show
from authoring.releases.releases import drafts
from authoring.review.blind import finish, next_puzzle, record_attempt
from authoring.review.passes import conclude, pass_reports, start_pass, to_recheck
from authoring.review.rivals import raise_rival, rule_out
from authoring.review.studies import start_study
from authoring.review.study_grading import count_to_grade, grade_answer, study_verdicts
from authoring.review.verification import APPROVAL, record_hunt, tick, vote
from authoring.review.verifier_queue import open_review, to_verify
from authoring.rules.gate.evidence import open_doubts
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.gate.unique import open_rivals, where_solvers_found
from authoring.sets.bulk_actions import ask_to_verify
from authoring.sets.progress import people_figures, waiting
from exports.datasheet import Datasheet
from schemas.records import RULES_VERSION, Attempt, Hunt, PassVerdict, Tick, Vote
from schemas.sources import Source
from tests.builders import ANN, ANSWER, REWORDED, SET, SOLVERS, VERA, saying

SAM, SUE = SOLVERS[:2]
WHO_INSTEAD = "Only a reviewer or lead who has not attempted it can"
PAINTING = Source(
    id="s1",
    sha256="0" * 64,
    reading="0" * 64,
    url="",
    final_url="",
    title="A painting",
    saved_at="2026-03-02T00:00:00Z",
    publisher="gallery",
    format="png",
)


@pytest.fixture
def team(team):
    team.demand(approvals=1, attempts=5, least_effort=0)
    team.write()
    team.submit()
    team.approve()
    return team


def attempt(team, outcome="answered", answer="", **more):
    assert next_puzzle(team.workspace, SAM, SET)
    team.do(finish, SAM, outcome, answer, **more)


def in_a_study(team):
    team.demand(approvals=1)
    team.freeze()
    start_study(team.workspace, OWNER, SET, 1, None, 1)
    attempt(team, answer="The Captain")


def store(team, person, body, key):
    """Store a record as the first release did, with no question asked."""
    with open_question(team.workspace, person, team.id, Action.READ) as question:
        question.add(body, key)


@pytest.mark.parametrize(
    ("take_part", "edit"),
    [
        (lambda team: attempt(team, answer="The Captain"), {"aliases": ["The Captain"]}),
        (lambda team: attempt(team, "gave_up"), {"question": REWORDED}),
        (lambda team: team.attempts("Olaf Berg"), {"question": REWORDED}),
        (in_a_study, {"aliases": ["The Captain"]}),
    ],
    ids=["alias", "gave up", "entered by a lead", "study"],
)
def test_a_solver_is_neither_offered_nor_allowed_to_verify(team, take_part, edit):
    take_part(team)
    team.edit(**edit)
    pass_id = start_pass(team.workspace, OWNER, SET)
    for queue in (to_verify, to_recheck):
        assert [len(queue(team.workspace, person, SET)) for person in (SAM, VERA)] == [0, 1]
    assert ask_to_verify(team.workspace, OWNER, SET, [team.id], SAM.name).left == {
        "attempted by solver1": 1
    }
    for refused in (
        lambda: team.decide(vote, SAM, APPROVAL),
        lambda: team.decide(vote, SAM, Vote(approves=False, rejects=True, comment="Bad")),
        lambda: team.decide(record_hunt, SAM, "The register"),
        lambda: team.do(tick, SAM, "a claim"),
        lambda: team.decide(conclude, SAM, pass_id, ""),
    ):
        with pytest.raises(NotAllowedError, match="You attempted this question"):
            refused()
    review = team.do(open_review, SAM)
    assert "You attempted" in review.no_ballot
    assert Action.VOUCH not in review.view.may


def test_somebody_who_skipped_a_question_may_verify_it(team):
    attempt(team, "skipped")
    team.edit(question=REWORDED)
    assert to_verify(team.workspace, SAM, SET) == [team.id]
    team.approve(SAM)
    assert team.status("verification") == "passed"


def test_a_question_is_not_kept_for_a_verifier_who_went_on_to_attempt_it(team):
    ask_to_verify(team.workspace, OWNER, SET, [team.id], SAM.name)
    attempt(team, "gave_up")
    team.edit(question=REWORDED)
    assert to_verify(team.workspace, SUE, SET) == [team.id]
    assert [wait.on for wait in waiting(team.workspace, OWNER, SET)] == ["any verifier"]


def test_a_solver_is_not_sent_to_grade_and_may_only_mark_an_answer_right(team):
    team.attempts("Olaf Berg", "Quillhaven")
    queues = [to_verify(team.workspace, person, SET) for person in (SAM, SUE, VERA)]
    assert queues == [[], [], [team.id]]
    with pytest.raises(NotAllowedError, match=WHO_INSTEAD):
        team.decide(overrule, SAM, "Quillhaven", correct=False)
    team.decide(overrule, SAM, "Quillhaven", correct=True)
    assert team.view.gate["reviewers"].reason.startswith("1 of 2 solved it.")


def test_a_solver_cannot_overturn_the_solves_of_others(team):
    team.attempts("Olaf Berg", ANSWER, ANSWER, None, None)
    with pytest.raises(NotAllowedError, match=WHO_INSTEAD):
        team.decide(overrule, SAM, ANSWER, "No", correct=False)
    assert team.status("reviewers") == "failed"


@pytest.mark.parametrize("correct", [False, True])
def test_a_solver_cannot_call_a_models_solve_no_attempt(team, correct):
    team.attempts(None)
    team.demand(approvals=1, samples=1)
    team.model = saying(ANSWER)
    team.check()
    (candidate,) = team.view.case.candidates
    with pytest.raises(NotAllowedError, match=WHO_INSTEAD):
        team.decide(overrule, SAM, candidate, "No", correct=correct, attempted=False)
    assert team.status("models") == "failed"


def test_a_solver_can_raise_a_rival_but_in_no_way_close_one(team):
    team.attempts(None, "Olaf Berg")
    team.do(raise_rival, SAM, "Nils Aune")
    team.do(record_attempt, OWNER, SOLVERS[2].name, "Olaf Berg", 8)
    for refused in (
        lambda: team.do(rule_out, SAM, "Nils Aune", None, "He never painted"),
        lambda: team.decide(overrule, SAM, "Olaf Berg", "The same person", correct=True),
    ):
        with pytest.raises(NotAllowedError, match=WHO_INSTEAD):
            refused()
    assert len(open_rivals(team.view.case)) == 2
    for answer in ("Nils Aune", "Olaf Berg"):
        team.do(rule_out, VERA, answer, None, "He never painted")
    assert team.status("unique") == "passed"


def test_a_solver_is_neither_sent_nor_allowed_to_dismiss_a_hit(team):
    team.attempts(None)
    team.demand(approvals=1, searches=1)
    team.do(paste_page, ANN, "Engine", "ferry captain", f"Captains: {ANSWER}.")
    (hit,) = team.view.gate["search"].findings
    team.do(dismiss, ANN, hit.id, "A namesake")
    assert [to_verify(team.workspace, person, SET) for person in (SAM, VERA)] == [[], [team.id]]
    with pytest.raises(NotAllowedError, match=WHO_INSTEAD):
        team.do(dismiss, SAM, hit.id, "Agreed")
    assert team.status("search") == "failed"


def test_a_solver_cannot_mark_an_answer_wrong_in_a_study_either(team):
    in_a_study(team)
    team.do(show, SAM)
    start_study(team.workspace, OWNER, SET, 1, None, 1)
    study = next_puzzle(team.workspace, SUE, SET).study
    team.do(finish, SUE, "answered", "Quillhaven")
    assert count_to_grade(team.workspace, SAM, SET) == 0 < count_to_grade(team.workspace, VERA, SET)
    with pytest.raises(NotAllowedError, match=WHO_INSTEAD):
        team.do(grade_answer, SAM, study, "Quillhaven", correct=False)
    team.do(grade_answer, VERA, study, "Quillhaven", correct=True)
    assert {one.may_change for one in study_verdicts(team.workspace, SAM, SET)} == {False}


def test_a_solvers_stored_pass_verdict_counts_only_if_it_found_a_fault(team):
    team.attempts(None)
    passes = {one: start_pass(team.workspace, OWNER, SET) for one in ("sound", "repaired")}
    for outcome, pass_id in passes.items():
        store(team, SAM, PassVerdict(outcome=outcome), pass_id)

    def counts():
        reports = {one.id: one.counts for one in pass_reports(team.workspace, OWNER, SET)}
        return [reports[pass_id] for pass_id in passes.values()]

    assert counts() == [{}, {"repaired": 1}]
    assert to_recheck(team.workspace, VERA, SET) == [(passes["sound"], team.id)]
    team.decide(conclude, VERA, passes["sound"], "")
    assert counts() == [{"sound": 1}, {"repaired": 1}]


@pytest.mark.parametrize(
    ("rules_version", "verifiers", "attempts"), [(RULES_VERSION, "1 person", 5), (1, "2 people", 6)]
)
def test_the_datasheet_counts_no_void_work_unless_a_past_release_did(
    team, rules_version, verifiers, attempts
):
    late = Attempt(person=VERA.name, outcome="gave_up", seconds=500)
    store(team, OWNER, late, team.view.case.wording)
    team.attempts(*[None] * 5)
    store(team, SAM, APPROVAL, team.view.case.review)
    team.demand(approvals=1, attempts=6, least_effort=0)
    bundle = team.freeze()
    sheet = Datasheet(bundle.edition.but(rules_version=rules_version))
    sheet.add(next(iter(bundle.entries)))
    text = sheet.markdown("", 0)
    assert f"Verified: 1 of 1, by {verifiers}. Blind attempts at the gate: 0 of {attempts} " in text


def test_a_stored_approval_by_a_solver_is_void_but_their_objection_stands(team):
    team.attempts("The Captain", None, None, None, None)
    team.edit(aliases=["The Captain"])
    store(team, SAM, APPROVAL, team.view.case.review)
    assert "solver1 does not count" in team.view.gate["verification"].reason
    assert (team.released(), to_verify(team.workspace, VERA, SET)) == (False, [team.id])
    team.approve()
    assert (team.view.gate["verification"].reason, team.released()) == ("Approved by vera.", True)
    store(team, SAM, Vote(approves=False, comment="Two fit."), team.view.case.review)
    assert team.status("verification") == "inconclusive"


def test_a_stored_hunt_or_tick_by_a_solver_is_void(team):
    team.attempts(None)
    team.demand(approvals=1, funnel=True)
    team.edit(
        clues=[{"id": "c1", "kind": "sentence", "text": "painted"}],
        sources=[PAINTING],
        citations=[{"source": "s1", "supports": "c1", "quote": "A lighthouse", "described": True}],
    )
    (doubt,) = open_doubts(team.view.case)
    for person, status, doubts in ((SAM, "not_run", {doubt}), (VERA, "passed", set())):
        store(team, person, Hunt(where="The register"), team.view.case.review)
        store(team, person, Tick(), doubt)
        assert (team.status("unique"), open_doubts(team.view.case)) == (status, doubts)


def test_an_attempt_by_a_verifier_is_refused_and_a_stored_one_is_no_miss(team):
    with pytest.raises(NotAllowedError, match="already knows"):
        team.do(record_attempt, OWNER, VERA.name, None, 8)
    team.demand(approvals=1, attempts=1)
    store(
        team, OWNER, Attempt(person="vera", outcome="gave_up", seconds=500), team.view.case.wording
    )
    assert (team.status("verification"), team.status("reviewers")) == ("passed", "not_run")


def test_every_figure_counts_the_key_as_a_second_answer_as_a_solve(team):
    attempt(team, answer="Olaf Berg", other=ANSWER, source="https://ferries.test/berg")
    case = team.do(show, VERA).case
    assert where_solvers_found(case, "olaf berg") == ["https://ferries.test/berg"]
    assert where_solvers_found(case, "Nils") == []
    assert team.view.gate["reviewers"].reason.startswith("1 of 1 solved it.")
    assert people_figures(team.workspace, OWNER, SET).by_author["ann"]["solve"] == 1
    bundle = drafts(team.workspace, OWNER, SET)
    sheet = Datasheet(bundle.edition)
    sheet.add(next(iter(bundle.entries)))
    assert "1 of 1 solved it" in sheet.markdown("", 0)
    # A past release is described as it was graded then.
    assert attempt_outcomes(replace(case, rules_version=1)) == {SAM.name: "miss"}


def test_an_approval_needs_the_hunt_first(team):
    team.demand(approvals=1, funnel=True)
    team.submit()
    with pytest.raises(InputError, match="Hunt for a second answer first"):
        team.approve()
    team.decide(record_hunt, VERA, "The register")
    team.approve()
    assert team.status("verification") == "passed"
