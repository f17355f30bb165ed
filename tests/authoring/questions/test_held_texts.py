"""A saved source may be very large, so it is never scanned while the write lock is held."""

import pytest

from authoring.checks.due_work import run_due
from authoring.checks.pasted_results import paste_page
from authoring.evidence import citations
from authoring.evidence.sources import save_upload
from authoring.people.permissions import Action
from authoring.questions import held_texts
from authoring.questions.editing import change, prepare_edit, revise, save
from authoring.questions.lists import Filter, find_questions
from authoring.review.rivals import accept_as_alias, raise_rival
from tests.builders import ANN, ANSWER, SET
from tests.servers.searxng import searxng

ADDRESS = "https://annals.test/harbour"
QUOTE = f"Her captain was {ANSWER}."
WRITES = {
    "paste": lambda team: team.do(paste_page, ANN, "Engine", "college lighthouses", ADDRESS),
    "search": lambda team: team.do(run_due, ANN),
    "record": lambda team: team.do(raise_rival, ANN, "Olaf Berg"),
    "save": lambda team: team.edit(aliases=["The Captain"]),
    "revise": lambda team: team.do(revise, ANN, lambda draft: accept_as_alias(draft, "Skipper")),
    "cite": lambda team: cite(team, "She painted."),
    "reindex": lambda team: find_questions(team.workspace, ANN, SET, Filter()),
}


def cite(team, quote):
    def edit(draft):
        return citations.cite(draft, team.workspace, draft.sources[0].id, "c1", quote)

    team.do(change, ANN, edit)
    team.do(save, ANN)


@pytest.mark.parametrize("write", WRITES)
def test_no_source_is_scanned_under_the_write_lock(team, monkeypatch, write):
    team.engine = searxng(lambda query: [(ADDRESS, "Annals", "Ships and their years.")])
    team.write(clues=[{"id": "c1", "kind": "sentence", "text": "painted"}])
    team.do(save_upload, ANN, "annals.txt", f"{QUOTE} She painted.".encode(), url=ADDRESS)
    cite(team, QUOTE)
    if write not in ("paste", "search"):
        WRITES["paste"](team)
    team.demand(searches=1, publishers=1)
    was_locked = []

    def watched(scan):
        def watch(*arguments):
            was_locked.append(team.workspace.database._write_lock.locked())
            return scan(*arguments)

        return watch

    for name in ("answers_shown", "find_cited_quote", "_read"):
        monkeypatch.setattr(held_texts, name, watched(getattr(held_texts, name)))
    for cached in (held_texts._answers_in, held_texts._has_quote):
        cached.cache_clear()
    WRITES[write](team)
    assert set(was_locked) == {False}


def test_a_prepared_edit_keeps_what_was_changed_meanwhile(team):
    team.write()
    edit = team.do(prepare_edit, ANN, Action.WRITE, lambda draft: accept_as_alias(draft, "Skipper"))
    team.edit(aliases=["The Captain"])
    assert edit(team.view.draft).aliases == ("The Captain", "Skipper")
