"""On both databases: a draft has one reader at a time, and is nowhere until it is taken."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from authoring.checks.bulk import cases_of
from authoring.coauthor import inbox_claims
from authoring.coauthor.inbox import start_draft
from authoring.coauthor.inbox_claims import list_inbox, open_draft, reject_draft, take_draft
from authoring.errors import ConflictError
from authoring.people.permissions import OWNER
from authoring.questions.duplicates import warnings_for
from authoring.questions.lists import Filter, find_ids
from authoring.questions.views import has_seen, list_questions, show
from authoring.sets.progress import people_figures
from authoring.store.tables import now
from authoring.team.accounts import list_members
from authoring.team.backups import back_up, restore
from authoring.workspace import open_workspace
from tests.authoring.coauthor.inboxed import BO, CY, ZEPPELIN, add_authors, take, waiting
from tests.authoring.store.test_import_in_turns import visible
from tests.builders import ANN, SET


def test_of_two_who_open_a_draft_at_once_one_gets_it_until_the_claim_lapses(team, monkeypatch):
    add_authors(team.workspace)
    draft_id, barrier = waiting(team.workspace), Barrier(2)

    def tries(actor):
        workspace = open_workspace(team.workspace.root)  # as another process would
        barrier.wait()
        try:
            open_draft(workspace, actor, draft_id)
        except ConflictError:
            return False
        return True

    with ThreadPoolExecutor() as threads:
        got_it = list(threads.map(tries, (BO, CY)))
    assert sorted(got_it) == [False, True]
    first, second = (BO, CY) if got_it[0] else (CY, BO)
    assert [draft.held_by for draft in list_inbox(team.workspace, ANN, SET)] == [first.name]
    with pytest.raises(ConflictError, match=f"{first.name} is reading"):
        reject_draft(team.workspace, second, draft_id)

    monkeypatch.setattr(inbox_claims, "now", lambda: now() + inbox_claims.CLAIM_LASTS)
    assert [draft.held_by for draft in list_inbox(team.workspace, ANN, SET)] == [""]
    take(team.workspace, second, draft_id)
    with pytest.raises(ConflictError, match=f"{second.name} has already taken"):
        take_draft(team.workspace, first, draft_id, seen_revision=2, send=True)
    assert show(team.workspace, OWNER, draft_id).author == second.name


def test_nothing_of_a_draft_appears_until_it_is_taken_but_a_backup_has_it(team, tmp_path):
    workspace, lead = team.workspace, (team.workspace, OWNER, SET)
    add_authors(workspace)
    team.demand(approvals=1)
    team.write(question=ZEPPELIN.question, answer="Another")

    def everywhere():
        return visible(workspace) | {
            "revealed": [one.id for one in list_questions(*lead, "heron", reveal=True)],
            "warned": warnings_for(workspace, ANN, team.id, team.view.draft),
            "checked in bulk": list(cases_of(*lead)),
            "figures": people_figures(*lead),
            "people": [member.name for member in list_members(*lead)],
        }

    before = everywhere()
    start_draft(workspace, ANN, SET, ZEPPELIN)
    reject_draft(workspace, BO, waiting(workspace))
    draft_id = waiting(workspace)
    open_draft(workspace, BO, draft_id)
    assert everywhere() == before
    assert not find_ids(*lead, Filter(search=draft_id))
    assert not has_seen(workspace, OWNER, draft_id)

    back_up(workspace, OWNER, tmp_path / "backup.zip")
    restore(tmp_path / "backup.zip", tmp_path / "restored")
    restored = open_workspace(tmp_path / "restored")
    assert list_inbox(restored, ANN, SET) == list_inbox(workspace, ANN, SET)
    assert find_ids(restored, OWNER, SET, Filter()) == [team.id]
    assert show(restored, OWNER, draft_id).draft.answer == ZEPPELIN.answer

    take(workspace, BO, draft_id)
    after = everywhere()
    assert {name for name in before if before[name] == after[name]} == {
        "to solve",
        "topics",
        "people",
        "figures",
    }
