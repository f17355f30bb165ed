import pytest

from authoring.checks.decisions import carry_over, dismiss, overrule, retire, waive
from authoring.checks.pasted_results import paste_page, paste_reply
from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from authoring.people.permissions import OWNER
from authoring.questions.views import show
from authoring.review.verifier_queue import to_verify
from tests.builders import ANN, ANSWER, QUESTION, REWORDED, SET, SOLVERS, VERA


def reply(team, answer):
    team.do(paste_reply, ANN, "ChatCo", "closed-book", f"Exact Answer: {answer}")


@pytest.fixture
def team(team):
    team.demand(samples=1)
    team.configure(panel=[])
    team.write()
    return team


def test_a_waiver_needs_a_reason_and_holds_for_one_wording(team):
    reply(team, ANSWER)
    with pytest.raises(InputError, match="Give a reason"):
        team.decide(waive, OWNER, "models", " ")
    with pytest.raises(ConflictError, match="from revision 1 to 2"):
        team.do(waive, OWNER, "models", "A lucky guess", seen_revision=1)
    team.decide(waive, OWNER, "models", "A lucky guess")
    assert [entry.waived for entry in team.freeze().entries] == [["models"]]
    team.edit(question=REWORDED)
    assert team.status("models") == "stale"


def test_waiving_a_check_that_could_not_run_excuses_no_later_failure(team):
    team.decide(waive, OWNER, "models", "We have no model")
    assert team.status("models") == "waived"
    reply(team, ANSWER)
    assert not team.released()


def test_dismissing_a_hit_takes_two_people_and_covers_only_that_hit(team):
    team.demand(searches=1)
    team.do(paste_page, ANN, "Engine", "ferry captain", f"Phone book: {ANSWER}, dentist")
    (hit,) = team.view.gate["search"].findings
    for _ in range(2):
        team.do(dismiss, ANN, hit.id, "A namesake")
    assert team.status("search") == "failed"
    assert to_verify(team.workspace, VERA, SET) == [team.id]
    team.do(dismiss, VERA, hit.id, "Agreed")
    assert team.status("search") == "passed"
    team.do(paste_page, ANN, "Engine", "lighthouse painter", f"Captain {ANSWER} paints")
    assert not team.released()


def test_records_good_and_bad_are_carried_over_a_typo(team):
    team.demand(samples=1, approvals=1, attempts=1)
    reply(team, "Olaf Berg")
    team.submit()
    team.approve()
    team.attempts(ANSWER)
    team.edit(question=QUESTION.replace(",", ""))
    team.decide(carry_over, OWNER, "A comma")
    statuses = [team.status(name) for name in ("models", "verification", "reviewers")]
    assert statuses == ["passed", "passed", "failed"]


def test_carrying_over_twice_reaches_no_older_wording(team):
    for question in (QUESTION, REWORDED):
        team.edit(question=question)
        reply(team, "Olaf Berg")
    team.edit(question=REWORDED.replace(",", ""))
    team.decide(carry_over, OWNER, "A comma")
    with pytest.raises(InputError, match="carry over"):
        team.decide(carry_over, OWNER, "A comma")


def test_a_person_grades_what_the_rules_cannot(team):
    reply(team, f"Either {ANSWER} or Olaf Berg")
    (candidate,) = team.view.case.ungraded
    assert team.status("models") == "inconclusive"
    with pytest.raises(NotFoundError):
        team.decide(overrule, OWNER, "Never said", correct=False)
    team.decide(overrule, OWNER, candidate, correct=False)
    assert team.status("models") == "passed"
    with pytest.raises(InputError, match="Give a reason"):
        team.decide(overrule, OWNER, candidate, correct=True)
    team.decide(overrule, OWNER, candidate, "It names her first", correct=True)
    assert team.status("models") == "failed"
    assert team.view.case.verdict(candidate).reason == "It names her first"


def test_a_retired_question_leaves_releases_until_it_is_brought_back(team):
    reply(team, "Olaf Berg")
    team.do(retire, ANN)
    assert (team.view.stage, team.released()) == ("retired", False)
    team.do(retire, ANN, retired=False)
    assert team.released()


def test_nobody_grades_their_own_answer(team):
    team.demand(attempts=1)
    team.write(), team.submit(), team.attempts("Quillhaven")
    waiting = [to_verify(team.workspace, person, SET) for person in (SOLVERS[0], VERA)]
    assert waiting == [[], [team.id]]
    with pytest.raises(NotAllowedError, match="your own"):
        team.decide(overrule, SOLVERS[0], "Quillhaven", correct=False)


def test_an_author_undoes_only_their_own_retirement(team):
    team.write()
    team.do(retire, ANN), team.do(retire, ANN, retired=False), team.do(retire, OWNER)
    for retired in (True, False):
        with pytest.raises(NotAllowedError, match="Ask a lead"):
            team.do(retire, ANN, retired=retired)


def test_no_screen_shows_a_verifier_the_others_votes_before_their_own(team):
    team.demand(approvals=3)
    team.write(), team.submit(), team.approve()
    assert "after yours" in team.do(show, SOLVERS[0]).gate["verification"].reason
    team.approve(SOLVERS[0])
    assert "2 of 3" in team.do(show, SOLVERS[0]).gate["verification"].reason


def test_a_reviewer_who_is_offered_an_answer_to_grade_may_grade_it(team):
    reply(team, f"Either {ANSWER} or Olaf Berg")
    (candidate,) = team.view.case.ungraded
    team.demand(samples=1, approvals=0, attempts=0)
    team.submit()
    assert to_verify(team.workspace, VERA, SET) == [team.id]
    with pytest.raises(NotAllowedError):
        team.decide(overrule, ANN, candidate, correct=False)
    team.decide(overrule, VERA, candidate, correct=False)
    assert team.view.stage == "ready"
