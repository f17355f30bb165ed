import pytest
from sqlmodel import select

from authoring.checks.pasted_results import paste_reply
from authoring.errors import ConflictError, InputError, NotAllowedError
from authoring.people.permissions import OWNER
from authoring.questions.editing import change, discard, read_working_copy, save
from authoring.questions.views import has_seen, history, list_questions, show
from authoring.store.tables import RecordRow, RevisionRow
from tests.builders import ANN, ANSWER, QUESTION, REWORDED, SET


def reword(draft):
    return draft.but(question=REWORDED)


def test_a_working_copy_is_private_until_it_is_saved(team):
    team.write()
    team.do(change, ANN, reword)
    assert team.do(show, ANN, working=True).draft.question == REWORDED
    assert team.do(show, OWNER, working=True).draft.question == QUESTION
    assert list_questions(team.workspace, ANN, SET)[0].question == REWORDED
    assert list_questions(team.workspace, OWNER, SET)[0].question == QUESTION
    team.do(save, ANN)
    team.edit(question=REWORDED)
    assert [r.draft.question for r in team.do(history, ANN)] == ["", QUESTION, REWORDED]


def test_reading_a_working_copy_records_the_exposure_and_then_waits_for_no_writer(team):
    team.write()
    team.do(change, ANN, reword)
    assert not team.do(has_seen, OWNER)
    assert team.do(read_working_copy, OWNER).question == QUESTION
    assert team.do(has_seen, OWNER)
    with team.workspace.database.transaction() as db:
        db.connection()
        assert team.do(read_working_copy, ANN).question == REWORDED


def test_a_working_copy_that_somebody_else_has_saved_too_is_no_conflict(team):
    team.write()
    team.do(change, ANN, reword)
    team.edit(OWNER, question=REWORDED)
    team.do(save, ANN)
    assert not team.do(show, ANN, working=True).unsaved


def test_on_a_conflict_the_working_copy_stays(team):
    team.write()
    team.do(change, ANN, reword)
    team.edit(OWNER, topic="Art")
    with pytest.raises(ConflictError, match="owner saved this question"):
        team.do(save, ANN)
    mine = team.do(show, ANN, working=True)
    assert (mine.conflict, mine.draft.question) == (True, REWORDED)
    team.do(save, ANN, overwrite=True)
    assert team.view.draft.question == REWORDED


def test_an_edit_that_breaks_the_trail_is_refused(team):
    team.write()
    with pytest.raises(InputError, match="refers to 'gone'"):
        team.edit(answer_node="gone")
    assert not team.do(show, ANN, working=True).unsaved


@pytest.mark.parametrize("table", [RecordRow, RevisionRow])
def test_history_is_append_only(team, table):
    team.write()
    team.submit()
    for harm in (lambda db, row: db.delete(row), lambda db, row: setattr(row, "document", "{}")):
        refused = pytest.raises(TypeError, match="append-only")
        with refused, team.workspace.database.transaction() as db:
            harm(db, db.exec(select(table)).first())


@pytest.mark.parametrize("alias", ["The Painting Captain", "Captain Quillhaven"])
def test_removing_an_alias_that_made_a_solve_takes_a_lead(team, alias):
    team.demand(samples=1)
    team.write(aliases=[alias])
    team.do(paste_reply, ANN, "ChatCo", "closed-book", f"Exact Answer: {alias}")
    with pytest.raises(NotAllowedError, match="ask a lead"):
        team.edit(aliases=[])
    team.edit(question=REWORDED, aliases=[])
    with pytest.raises(NotAllowedError, match="ask a lead"):
        team.edit(question=QUESTION)
    team.do(discard, ANN)
    team.edit(OWNER, question=QUESTION)
    assert team.status("models") != "failed"


def test_a_new_alias_regrades_old_replies_without_asking_again(team):
    team.demand(samples=1)
    team.configure(panel=[])
    team.write()
    team.do(paste_reply, ANN, "ChatCo", "closed-book", "Exact Answer: Olaf Berg")
    team.do(change, ANN, lambda draft: draft.but(aliases=[f"Captain {ANSWER}"]))
    assert team.do(show, ANN, working=True).gate["models"].status == "passed"
    team.edit(aliases=["Olaf Berg"])
    assert team.status("models") == "failed"
