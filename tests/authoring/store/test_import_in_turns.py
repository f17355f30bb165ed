"""An import lets others write between its transactions, and is still all or nothing."""

import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from sqlmodel import SQLModel, func, select, update

from authoring.errors import ConflictError, InputError, NotFoundError
from authoring.people.permissions import OWNER
from authoring.questions import editing, views
from authoring.questions.duplicates import duplicates_in
from authoring.questions.lists import Filter, count_questions, find_ids
from authoring.releases.releases import drafts
from authoring.review.blind import count_to_solve
from authoring.review.verifier_queue import to_verify
from authoring.sets import importing, progress
from authoring.sets.bulk_actions import retire_many
from authoring.sets.importing import IncomingQuestion, import_questions
from authoring.sets.quotas import set_quotas
from authoring.sets.sets import list_sets
from authoring.sets.staged_import import clear_dead_imports
from authoring.store import database as store
from authoring.store.hidden_questions import including_hidden
from authoring.store.tables import UnfinishedImportRow
from authoring.team.audit import audit_log
from authoring.team.backups import back_up, restore
from authoring.workspace import open_workspace
from schemas.draft import Draft
from tests.builders import ANN, SET, SOLVERS, VERA

IDS = [f"imported0{number}" for number in range(4)]
ROWS = [
    (number, IncomingQuestion(Draft(question="Which zeppelin?", answer=id_, topic="Air"), id_))
    for number, id_ in enumerate(IDS, 1)
]


@pytest.fixture
def between_turns(monkeypatch):
    """Make each turn as short as can be. `between_turns(act)` has `act` called between them."""
    monkeypatch.setattr(store, "_TURN_SECONDS", 0)
    monkeypatch.setattr(importing, "_BATCH_SIZE", 2)
    monkeypatch.setattr(importing, "_INDEX_ROWS_AT_A_TIME", 3)
    return lambda act: monkeypatch.setattr(store.Database, "_give_way", lambda _: act())


def visible(workspace):
    """Return what people can see, count, export or be handed."""
    lead = (workspace, OWNER, SET)
    return {
        "listed": find_ids(*lead, Filter()),
        "found": find_ids(*lead, Filter(search="zeppelin")),
        "counted": count_questions(*lead),
        "exported": [entry.id for entry in drafts(*lead).entries],
        "to verify": to_verify(workspace, VERA, SET),
        "to solve": count_to_solve(workspace, SOLVERS[0], SET),
        "held": progress.why_held(*lead),
        "waiting": len(progress.waiting(*lead)),
        "duplicates": duplicates_in(*lead),
        "logged": {event.question_id for event in audit_log(*lead)} - {""},
        "topics": list_sets(workspace, OWNER)[0].topics,
    }


def row_counts(workspace):
    with workspace.database.transaction(writes=False) as db:
        return {
            name: db.scalar(including_hidden(select(func.count()).select_from(table)))
            for name, table in SQLModel.metadata.tables.items()
        }


@pytest.mark.parametrize("demand", ["approvals", "attempts"])
def test_others_edit_between_turns_and_see_nothing_until_the_end(team, between_turns, demand):
    team.demand(**{demand: 1})
    team.write()
    other, stored = open_workspace(team.workspace.root), []
    before = visible(other)

    def edit_and_look():
        if (count := row_counts(other)["question"] - 1) in stored:
            return
        stored.append(count)
        for workspace in (other, team.workspace):
            answer = f"Ada {team.view.revision}"
            editing.revise(workspace, ANN, team.id, lambda old, new=answer: old.but(answer=new))
            assert team.view.draft.answer == answer
        assert visible(other) == before
        with pytest.raises(NotFoundError):
            views.show(other, OWNER, IDS[0])

    between_turns(edit_and_look)
    assert import_questions(team.workspace, OWNER, SET, ROWS).count == 4
    assert stored == [2, 4]
    after = visible(other)
    assert sorted(after["found"]) == IDS
    unchanged = {name for name in before if before[name] == after[name]}
    assert unchanged == {"to solve" if demand == "approvals" else "to verify"}


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("cleared_by", ["a worker", "the next import"])
def test_a_killed_import_shows_nothing_and_is_cleared_later(team, between_turns, cleared_by):
    workspace = team.workspace
    before, counts = visible(workspace), row_counts(workspace)

    def die_among_the_words():
        if row_counts(workspace)["word"]:
            os.kill(os.getpid(), signal.SIGKILL)

    between_turns(die_among_the_words)
    workspace.database.engine.dispose()  # connections must not cross a fork
    fork = multiprocessing.get_context("fork")
    process = fork.Process(target=import_questions, args=(workspace, OWNER, SET, ROWS))
    process.start()
    process.join()
    between_turns(lambda: None)
    assert (process.exitcode, row_counts(workspace)["question"]) == (-signal.SIGKILL, 4)
    assert visible(workspace) == before
    if cleared_by == "a worker":
        clear_dead_imports(workspace)
        assert row_counts(workspace) == counts
    assert import_questions(workspace, OWNER, SET, ROWS).count == 4
    assert (sorted(visible(workspace)["found"]), row_counts(workspace)["question"]) == (IDS, 4)


def test_a_refusal_at_the_last_step_removes_all_that_was_stored(team, between_turns):
    workspace, counts = team.workspace, row_counts(team.workspace)
    room = 200 - len(visible(workspace)["topics"])
    between_turns(lambda: set_quotas(workspace, OWNER, SET, {f"T{n}": 1 for n in range(room)}))
    with pytest.raises(InputError, match="201 topics"):
        import_questions(workspace, OWNER, SET, ROWS)
    assert row_counts(workspace) == counts


def test_a_running_import_is_not_cleared_and_one_taken_for_dead_stops(team, between_turns):
    workspace = team.workspace

    def abandon():
        with workspace.database.transaction() as db:
            db.exec(update(UnfinishedImportRow).values(abandoned=True))

    between_turns(abandon)
    with pytest.raises(ConflictError, match="nothing was imported"):
        import_questions(workspace, OWNER, SET, ROWS)
    between_turns(lambda: clear_dead_imports(workspace))
    assert import_questions(workspace, OWNER, SET, ROWS).count == 4
    assert sorted(visible(workspace)["found"]) == IDS


def test_two_imports_of_one_file_at_once_add_it_once(team, between_turns):
    both_have_read = Barrier(2, timeout=60)

    def rows():
        yield from ((n, Draft(question=f"Which ferry is {n}?", answer="Tern")) for n in range(5))
        both_have_read.wait()

    workspaces = [team.workspace, open_workspace(team.workspace.root)]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda one: import_questions(one, OWNER, SET, rows()), workspaces))
    assert sorted((one.count, one.already_in_set) for one in results) == [(0, 5), (5, 0)]
    assert row_counts(team.workspace)["question"] == 5


def test_a_backup_taken_meanwhile_restores_without_the_import(team, between_turns, tmp_path):
    team.write()
    before, file = visible(team.workspace), tmp_path / "backup.zip"
    between_turns(lambda: file.exists() or back_up(team.workspace, OWNER, file))
    import_questions(team.workspace, OWNER, SET, ROWS)
    restore(file, tmp_path / "restored")
    restored = open_workspace(tmp_path / "restored")
    assert visible(restored) == before
    assert import_questions(restored, OWNER, SET, ROWS).count == 4
    assert sorted(visible(restored)["found"]) == IDS


def test_a_bulk_action_lets_others_write_between_its_questions(team, between_turns):
    import_questions(team.workspace, OWNER, SET, ROWS)
    written = []
    between_turns(lambda: written.append(editing.new_question(team.workspace, ANN, SET)))
    assert retire_many(team.workspace, OWNER, SET, IDS).ids == IDS
    assert len(written) == 3
