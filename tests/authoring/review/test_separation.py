"""Nobody both attempts and verifies a question."""

from dataclasses import replace

import pytest

from authoring.errors import NotAllowedError
from authoring.people.permissions import OWNER, Action
from authoring.questions.access import open_question
from authoring.questions.views import show
from authoring.releases.releases import drafts
from authoring.review.blind import finish, next_puzzle, record_attempt
from authoring.review.passes import conclude, start_pass, to_recheck
from authoring.review.studies import start_study
from authoring.review.verification import APPROVAL, record_hunt, tick, vote
from authoring.review.verifier_queue import open_review, to_verify
from authoring.rules.gate.evidence import open_doubts
from authoring.rules.gate.reviewers import attempt_outcomes
from authoring.rules.gate.unique import where_solvers_found
from authoring.sets.bulk_actions import ask_to_verify
from authoring.sets.progress import people_figures, waiting
from exports.datasheet import Datasheet
from schemas.records import Attempt, Hunt, Tick, Vote
from schemas.sources import Source
from tests.builders import ANSWER, REWORDED, SET, SOLVERS, VERA

SAM, SUE = SOLVERS[:2]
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


def test_a_solver_still_grades_the_answer_of_another(team):
    team.attempts("Olaf Berg", "Quillhaven")
    assert [to_verify(team.workspace, person, SET) for person in (SAM, SUE)] == [[team.id], []]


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
