import pytest

from authoring.errors import ConflictError, InputError, NotAllowedError
from authoring.people.permissions import OWNER, Action, Actor
from authoring.questions.access import open_question
from authoring.review.rivals import raise_rival, rule_out
from authoring.review.verification import APPROVAL, vote
from authoring.review.verifier_queue import open_review, to_verify
from authoring.sets.bulk_actions import ask_to_verify, retire_many
from authoring.sets.progress import waiting
from authoring.team.members import add_person
from schemas.records import Assignment, Vote
from tests.builders import ANN, REWORDED, SET, SOLVERS, VERA

RETURN = Vote(approves=False, comment="Too vague.")
REJECTION = RETURN.but(rejects=True)
WIM = SOLVERS[0]


def queue(team, person):
    return to_verify(team.workspace, person, SET)


@pytest.fixture
def team(team):
    team.demand(approvals=1)
    team.write()
    team.submit()
    return team


def test_a_question_goes_to_review_only_when_it_waits_for_people(team):
    team.demand(approvals=1, samples=1)
    team.write(question=REWORDED)
    with pytest.raises(InputError, match="not ready for review"):
        team.submit()
    assert (team.view.stage, to_verify(team.workspace, VERA, SET)) == ("draft", [])


@pytest.mark.parametrize("ballot", [APPROVAL, RETURN, REJECTION])
@pytest.mark.parametrize("was_returned", [False, True])
def test_a_version_that_was_never_sent_to_review_has_no_ballot(team, ballot, was_returned):
    if was_returned:
        team.decide(vote, WIM, RETURN)
        team.edit(question=REWORDED)
    else:
        team.write(question=REWORDED)
    assert "not sent" in team.do(open_review, VERA).no_ballot
    with pytest.raises(ConflictError, match="not sent this version to review"):
        team.decide(vote, VERA, ballot)
    assert team.view.stage == "draft"
    team.submit()
    assert not team.do(open_review, VERA).no_ballot


def test_another_verifier_sees_that_an_alias_was_added_after_an_approval(team):
    team.decide(vote, VERA, RETURN)
    team.edit(question=REWORDED)
    team.submit()
    team.approve()
    team.edit(aliases=["The Captain"])
    review = team.do(open_review, WIM)
    assert review.earlier == "At revision 3, vera approved it."
    assert review.changes == [("Other answers", "", "The Captain")]


def test_a_returned_question_comes_back_when_it_is_mended(team):
    team.decide(vote, VERA, RETURN)
    assert (team.view.stage, to_verify(team.workspace, VERA, SET)) == ("needs_work", [])
    team.edit(question=REWORDED)
    team.submit()
    assert to_verify(team.workspace, VERA, SET) == [team.id]
    team.approve()
    assert team.released()


def test_a_second_vote_replaces_the_first_which_stays_in_history(team):
    team.demand(approvals=2)
    team.approve()
    team.approve()
    assert team.status("verification") == "not_run"
    team.decide(vote, VERA, REJECTION)
    assert (team.status("verification"), team.view.stage) == ("failed", "retired")
    assert list(team.do(open_review, VERA).votes.values()) == [REJECTION.but(revision=2)]
    assert [one.approves for one in team.view.case.bodies(Vote)] == [True, True, False]
    team.approve()
    assert team.view.stage != "retired"


def test_approving_takes_the_whole_checklist_and_returning_takes_a_reason(team):
    team.edit(clues=[{"id": "c1", "kind": "sentence", "text": "painted"}])
    with pytest.raises(InputError, match="wording is clear"):
        team.decide(vote, VERA, APPROVAL.but(ticked=APPROVAL.ticked[:3]))
    with pytest.raises(InputError, match="Say what is wrong"):
        team.decide(vote, VERA, Vote(approves=False, on_clues={"c1": " ", "gone": "Why?"}))
    team.decide(vote, VERA, Vote(approves=False, on_clues={"c1": "He sketched."}))
    assert team.view.gate["verification"].reason == "vera returned it: Clue 1: He sketched."


def test_a_verifier_sees_no_other_vote_before_their_own(team):
    team.demand(approvals=3)
    team.submit()
    team.approve()
    before = team.do(open_review, WIM)
    assert not before.votes
    assert "1 of 3" not in before.view.gate["verification"].reason
    team.approve(WIM)
    assert list(team.do(open_review, WIM).votes) == ["vera", WIM.name]


@pytest.mark.parametrize(
    ("last_word", "stage"), [(APPROVAL, "ready"), (RETURN, "needs_work"), (REJECTION, "retired")]
)
def test_only_a_lead_settles_a_split(team, last_word, stage):
    team.demand(approvals=2)
    team.submit()
    team.approve()
    team.decide(vote, WIM, REJECTION)
    assert (team.status("verification"), team.view.stage) == ("inconclusive", "in_review")
    assert (queue(team, OWNER), queue(team, VERA), queue(team, SOLVERS[1])) == ([team.id], [], [])
    assert len(team.do(open_review, OWNER).votes) == 2
    with pytest.raises(ConflictError, match="no split for you"):
        team.decide(vote, SOLVERS[1], APPROVAL.but(settles=True))
    team.decide(vote, OWNER, last_word.but(settles=True))
    assert (team.view.stage, queue(team, OWNER)) == (stage, [])


def test_the_verifier_sees_what_changed_since_their_vote(team):
    team.decide(vote, VERA, RETURN)
    team.edit(question=REWORDED)
    team.edit(aliases=["The Captain"])
    review = team.do(open_review, VERA)
    assert [(one.what, one.after) for one in review.changes] == [
        ("Question", REWORDED),
        ("Other answers", "The Captain"),
    ]
    assert [REWORDED[start:end] for start, end in review.changes[0].spans()[1]] == ["went to"]


def test_an_assigned_question_comes_first_and_one_being_read_last(team):
    team.submit()
    ids = [team.id]
    for number in range(2):
        ids.append(team.write(question=f"Which captain had {number} boats?"))
        team.submit()
    with open_question(team.workspace, OWNER, ids[2], Action.LEAD) as question:
        question.add(Assignment(person=VERA.name))
    open_review(team.workspace, SOLVERS[1], ids[0])
    assert queue(team, VERA) == ids[::-1]
    assert queue(team, WIM) == [ids[1], ids[0]]
    add_person(team.workspace, OWNER, "bo", "author")
    assert queue(team, Actor("bo")) == []


def test_an_approval_is_of_what_the_verifier_read(team):
    team.approve()
    team.edit(topic="Art")
    assert team.status("verification") == "passed"
    team.edit(aliases=["The Captain"])
    assert team.status("verification") == "stale"
    with pytest.raises(ConflictError):
        team.do(vote, VERA, APPROVAL, seen_revision=2)


def test_a_lead_cannot_approve_their_own_edit(team):
    team.edit(OWNER, question=REWORDED)
    team.edit(topic="Art")
    with pytest.raises(NotAllowedError, match="somebody else"):
        team.approve(OWNER)


def test_a_rival_blocks_until_it_is_ruled_out_or_accepted(team):
    team.edit(clues=[{"id": "c1", "kind": "sentence", "text": "painted"}])
    team.do(raise_rival, VERA, "Olaf Berg")
    assert team.status("unique") == "failed"
    with pytest.raises(InputError, match="Name the clue"):
        team.do(rule_out, ANN, "Olaf Berg", None, "Trust me")
    team.do(rule_out, ANN, "olaf berg", "c1", "He never painted")
    assert team.status("unique") == "passed"
    team.edit(clues=[])
    assert team.status("unique") == "failed"
    team.edit(aliases=["Olaf Berg"])
    assert team.status("unique") == "passed"


def test_a_rival_that_is_raised_again_opens_again(team):
    team.do(raise_rival, VERA, "Olaf Berg")
    team.do(rule_out, ANN, "Olaf Berg", None, "He never painted")
    team.do(raise_rival, VERA, "Olaf Berg")
    assert team.status("unique") == "failed"


@pytest.mark.parametrize("rejected_first", [False, True])
def test_a_vote_undoes_only_a_retirement_that_votes_made(team, rejected_first):
    if rejected_first:
        team.decide(vote, VERA, REJECTION)
        retire_many(team.workspace, OWNER, SET, [team.id], retired=False)
    retire_many(team.workspace, OWNER, SET, [team.id])
    team.decide(vote, VERA, REJECTION)
    team.approve()
    assert team.view.stage == "retired"


def test_a_question_is_not_kept_for_somebody_who_cannot_approve_it(team):
    team.submit()
    ask_to_verify(team.workspace, OWNER, SET, [team.id], OWNER.name)
    team.edit(OWNER, question=REWORDED)
    assert (queue(team, VERA), queue(team, OWNER)) == ([team.id], [])
    assert [wait.on for wait in waiting(team.workspace, OWNER, SET)] == ["any verifier"]


def test_a_question_sent_again_unchanged_waits_on_whoever_returned_it(team):
    team.decide(vote, VERA, RETURN)
    team.submit()
    assert (queue(team, VERA), queue(team, WIM)) == ([team.id], [])
    assert [wait.on for wait in waiting(team.workspace, OWNER, SET)] == ["vera"]


def test_a_change_that_voids_a_vote_is_shown_although_no_text_changed(team):
    college = {"id": "n1", "label": "Norhaven College"}
    clue = {"id": "c1", "kind": "sentence", "text": "painted"}
    team.edit(nodes=[college], clues=[clue])
    team.approve()
    team.edit(nodes=[college | {"hidden": True}])
    assert [one.what for one in team.do(open_review, VERA).changes] == ["Other details"]
