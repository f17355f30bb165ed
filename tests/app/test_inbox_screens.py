"""The Inbox tab of Write, and the reading of a draft, drawn without a browser."""

from importlib import import_module

import pytest

from authoring.coauthor.batch_figures import latest_batch
from authoring.coauthor.inbox_claims import list_inbox, open_draft
from authoring.jobs.definitions import CHECK_QUESTION, DRAFT_BATCH
from authoring.jobs.jobs import JobProgress, Jobs
from authoring.people.permissions import OWNER
from authoring.questions.views import show
from authoring.team.audit import audit_log
from tests.app.test_grading_screens import click, screen_of, shown
from tests.authoring.coauthor.inboxed import BO, CY, ZEPPELIN, add_authors, waiting
from tests.authoring.coauthor.scripted import ScriptedCoAuthor, with_co_author
from tests.builders import SET, VERA, Team

INBOX, READING = "screens.write.inbox.frame", "screens.write.inbox.reading"


@pytest.fixture
def team(tmp_path, serve, monkeypatch):
    """A team whose jobs are only asked for, and noted in `queued`. Each then seems to run."""
    team = Team(tmp_path / "team", serve)
    add_authors(team.workspace)
    team.queued = []

    def enqueue(self, job, actor, subject):
        job.request(team.workspace, actor, subject)
        team.queued.append((job, subject))

    def progress(self, job, actor, subject):
        return JobProgress(running=(job, subject) in team.queued)

    monkeypatch.setattr(Jobs, "enqueue", enqueue)
    monkeypatch.setattr(Jobs, "progress", progress)
    monkeypatch.setattr("app.context.job_queue_of", Jobs)
    return team


def test_the_inbox_sends_only_topics_and_opens_the_next_free_draft_when_asked(team, monkeypatch):
    held, free = waiting(team.workspace), waiting(team.workspace)
    open_draft(team.workspace, CY, held)
    rows = []
    monkeypatch.setattr(
        import_module(f"app.{INBOX}"), "table", lambda *drawn: rows.extend(drawn[1])
    )
    screen = screen_of(team, INBOX, actor=BO).run()

    assert "Inbox (2)" in shown(screen)
    assert [(row.title, row.cells[1].text, list(row.actions)) for row in rows] == [
        ("History", "cy", []),
        ("History", "", ["Open"]),
    ]
    sent = shown(screen) + str([(row.title, row.detail, row.cells) for row in rows])
    assert not [word for word in ("zeppelin", "Heron") if word in sent]
    click(screen, "Open the next draft")
    assert screen.session_state.destination == ("write", {"draft": free})
    assert [draft.held_by for draft in list_inbox(team.workspace, BO, SET)] == ["cy", "bo"]


@pytest.mark.parametrize(
    ("button", "author", "left"),
    [("Take", "bo", 0), ("Edit", "bo", 0), ("Reject", None, 0), ("Give back", None, 1)],
)
def test_an_address_opens_nothing_and_each_decision_has_its_effect(team, button, author, left):
    team.demand(approvals=1)
    draft_id = waiting(team.workspace)
    screen = screen_of(team, READING, draft_id, actor=BO).run()
    assert ZEPPELIN.answer not in shown(screen)
    click(screen, "Open it")
    assert ZEPPELIN.answer in shown(screen)
    assert (">waiting<" in shown(screen), "co-author with" in shown(screen)) == (True, False)
    assert "bo is reading" in screen_of(team, READING, draft_id, actor=CY).run().info[0].value

    click(screen, button)

    view = show(team.workspace, OWNER, draft_id)
    assert (view.author == "bo", view.submitted) == (bool(author), button == "Take")
    assert team.queued == [(CHECK_QUESTION, draft_id)] * (button == "Take")
    assert [draft.held_by for draft in list_inbox(team.workspace, BO, SET)] == [""] * left
    query = {"q": draft_id} if button == "Edit" else {"list": "Inbox"}
    assert screen.session_state.destination == ("write", query)


def test_the_form_starts_a_batch_that_can_be_stopped_and_resumed(team, serve):
    assert "Add drafts" in shown(screen_of(team, INBOX, actor=BO).run())  # There is no co-author.
    team.workspace = with_co_author(team.workspace, serve, ScriptedCoAuthor("No."))
    screen = screen_of(team, INBOX, actor=BO).run()
    click(screen, "Draft")
    assert "what the questions are to be about" in screen.toast[0].value
    assert not team.queued

    screen.text_input[0].set_value("airships")
    screen.number_input[0].set_value(2)
    click(screen, "Draft")
    batch = latest_batch(team.workspace, BO, SET)
    assert (team.queued, batch.wanted) == ([(DRAFT_BATCH, batch.id)], 2)
    assert "bo asked for these" in shown(screen_of(team, INBOX, actor=CY).run())
    click(screen, "Stop")
    team.queued.clear()
    assert "Your last batch gave 0 of 2 drafts." in shown(screen.run())
    click(screen, "Go on")
    assert team.queued == [(DRAFT_BATCH, batch.id)]
    assert not audit_log(team.workspace, OWNER, SET, what="saw an answer")


def test_home_counts_the_inbox_for_authors_only(team):
    waiting(team.workspace)
    assert "**1** draft in the inbox" in shown(screen_of(team, "screens.home", actor=BO).run())
    assert "inbox" not in shown(screen_of(team, "screens.home", actor=VERA).run())
