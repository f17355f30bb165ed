from authoring.checks.decisions import dismiss
from authoring.people.permissions import OWNER
from authoring.questions.editing import change
from authoring.questions.lists import WITHHELD
from authoring.questions.views import has_seen, list_questions
from authoring.releases.releases import release
from authoring.review.verifier_queue import to_verify
from tests.builders import ANN, ANSWER, QUESTION, SET, SOLVERS, VERA


def test_a_list_shows_no_question_early_and_no_answer_in_a_wording(team):
    def read_by(person):
        return list_questions(team.workspace, person, SET)[0].question

    team.demand(attempts=5)
    team.write()
    assert (read_by(SOLVERS[0]), read_by(OWNER)) == (WITHHELD, QUESTION)
    team.edit(question=f"Is it {ANSWER}?")
    assert read_by(OWNER) == WITHHELD


def test_a_release_records_what_it_held_back_without_exposing_it(team):
    team.write()
    held = team.write(question=f"Is it {ANSWER}?")
    team.freeze()
    assert release(team.workspace, OWNER, SET, 1).edition.held_back == {held: {"wording": "failed"}}
    assert not has_seen(team.workspace, OWNER, held)


def test_a_dismissal_on_an_unsaved_draft_reaches_a_verifier(team):
    team.write()
    team.do(change, ANN, lambda draft: draft.but(question=f"Is it {ANSWER}?"))
    team.do(dismiss, ANN, f"answer_leak:{ANSWER.lower()}", "Another of that name")
    assert to_verify(team.workspace, VERA, SET) == [team.id]
