import pytest

from authoring.people.permissions import OWNER, Actor
from authoring.questions.comments import recent_comments
from authoring.questions.views import show
from authoring.review.passes import conclude, pass_reports, start_pass
from authoring.review.verification import APPROVAL, vote
from authoring.review.verifier_queue import open_review
from authoring.sets.bulk_actions import hand_over
from authoring.team.members import add_person
from schemas.records import Vote
from tests.builders import ANN, SET, SOLVERS, VERA

PAINTED = {"id": "c1", "kind": "sentence", "text": "painted"}
STUDIED = {"id": "c2", "kind": "sentence", "text": "studied"}


@pytest.fixture
def team(team):
    team.demand(approvals=2)
    team.write(clues=[PAINTED, STUDIED])
    team.submit()
    return team


def read_by(team, person):
    return [f"{one.by} {one.text}" for one in team.do(show, person).comments]


def on_home(team, person=ANN, limit=5):
    return [f"{one.by} {one.text}" for one in recent_comments(team.workspace, person, SET, limit)]


def test_a_comment_outlasts_its_clue_for_author_and_verifier(team):
    team.decide(vote, VERA, Vote(approves=False, on_clues={"c1": "She drew", "c2": "Where?"}))
    team.edit(clues=[STUDIED])
    said = "vera returned it: Removed clue “painted”: She drew. Clue 1: Where?"
    assert read_by(team, ANN) == on_home(team) == [said]
    assert "A removed clue: She drew." in team.view.gate["verification"].reason
    assert team.do(open_review, VERA).earlier == f"At revision 2, {said}"


def test_a_comment_with_an_approval_reaches_author_and_lead_but_no_other_verifier(team):
    team.decide(vote, VERA, APPROVAL.but(comment="Thin sources", on_clues={"c2": "Vague"}))
    said = ["vera approved it: Thin sources. Clue 2: Vague."]
    assert read_by(team, ANN) == read_by(team, OWNER) == on_home(team) == said
    assert read_by(team, SOLVERS[0]) == on_home(team, SOLVERS[0]) == []
    assert not team.do(open_review, OWNER).view.comments


def test_a_note_with_keep_reaches_author_and_lead(team):
    team.approve()
    team.decide(conclude, VERA, start_pass(team.workspace, OWNER, SET), "The page has moved")
    said = ["vera kept it in a pass: The page has moved"]
    assert read_by(team, ANN) == read_by(team, OWNER) == on_home(team) == said
    (report,) = pass_reports(team.workspace, OWNER, SET)
    assert ([one.comment for one in report.notes], report.faults) == (["The page has moved"], [])


def test_home_tells_of_a_rejection_first_and_nothing_to_an_author_who_is_still_blind(team):
    team.decide(vote, VERA, APPROVAL.but(comment="Fine"))
    team.decide(vote, VERA, Vote(approves=False, rejects=True, comment="Two fit"))
    assert on_home(team, limit=1) == ["vera rejected it: Two fit."]
    add_person(team.workspace, OWNER, "bo", "author")
    hand_over(team.workspace, OWNER, SET, [team.id], "bo")
    assert on_home(team, Actor("bo")) == []
