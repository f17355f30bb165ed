"""Asking for machine drafts on Write, and the warnings that a question is probably easy."""

import json
import shutil

import pytest

from app.cli.main import run
from authoring.drafting import batch_job
from authoring.errors import InputError, StoppedError
from authoring.jobs.definitions import ADD_DRAFTS
from authoring.jobs.jobs import JobProgress, Jobs
from authoring.people.permissions import OWNER
from authoring.questions.fame import ease_warnings, fame_of, look_up_fame_warnings
from authoring.questions.views import list_questions, show
from authoring.rules.trail.fame import sought_items
from authoring.workspace import open_workspace
from tests.app.test_grading_screens import click, screen_of, shown
from tests.builders import Author
from tests.servers.wikibase import document, wikibase

SET, FAMOUS = "practice", "Aurelia Stormvogel"
WIKIPEDIAS = [
    "en",
    "fr",
    "de",
    "es",
    "it",
    "nl",
    "pl",
    "pt",
    "ru",
    "sv",
    "da",
    "fi",
    "cs",
    "hu",
    "ja",
]


@pytest.fixture
def workspace(practice_root, tmp_path):
    return open_workspace(shutil.copytree(practice_root, tmp_path / "practice"))


@pytest.fixture
def famous(workspace):
    [row] = (
        row
        for row in list_questions(workspace, OWNER, SET, FAMOUS, reveal=True)
        if row.answer == FAMOUS
    )
    return show(workspace, OWNER, row.id)


def size(workspace):
    return len(list_questions(workspace, OWNER, SET))


def test_the_form_adds_drafts_and_a_job_that_is_run_twice_adds_no_more(workspace, monkeypatch):
    def run_twice(self, job, actor, subject, *options):
        stored = job.request(workspace, actor, subject, *options)
        for _ in range(2):
            job.work(workspace, actor, subject, *stored)

    monkeypatch.setattr(Jobs, "enqueue", run_twice)
    monkeypatch.setattr("app.context.job_queue_of", Jobs)
    monkeypatch.setattr(Jobs, "progress", lambda *_: JobProgress())
    author = Author(workspace)
    before = size(workspace)
    screen = screen_of(author, "screens.write.inbox.frame", set_name=SET)
    screen.session_state["drafts from"] = "The graph alone"
    screen.run()
    assert "starting points" in shown(screen)

    screen.number_input[0].set_value(1)
    click(screen, "Add drafts")

    assert "last run added 1 of 1." in shown(screen)
    assert size(workspace) == before + 1


def test_a_job_can_be_stopped_and_a_count_of_zero_is_refused(workspace):
    before = size(workspace)
    with pytest.raises(InputError, match="1 or more"):
        ADD_DRAFTS.request(workspace, OWNER, SET, 0)
    stored = ADD_DRAFTS.request(workspace, OWNER, SET, 3)
    Jobs(workspace).request_stop(ADD_DRAFTS, OWNER, SET)
    with pytest.raises(StoppedError):
        ADD_DRAFTS.work(workspace, OWNER, SET, *stored)
    progress = batch_job.progress_of_drafts(workspace, OWNER, SET)
    assert (progress.done, progress.total, size(workspace)) == (0, 3, before)


def test_the_screen_and_the_commands_warn_and_block_nothing(workspace, famous, tmp_path, capsys):
    def ask(*words):
        assert run([*words, "--workspace", str(workspace.root), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    def codes(warnings):
        return [warning["code"] for warning in warnings]

    question = ask("show", famous.id)
    (outline := tmp_path / "outline.json").write_text(json.dumps(question["outline"]))
    [added] = ask("add", str(outline), "--set", SET, "--replace", famous.id)["questions"]
    assert added["outcome"] == "unchanged"
    for warnings in (question["warnings"], added["warnings"], ask("lint", famous.id)["findings"]):
        assert codes(warnings) == ["only_wikipedia", "famous_subject"]

    draw = {"function": "draw_ease_warnings", "set_name": SET}
    screen = screen_of(Author(workspace), "widgets.ease_warnings", famous, **draw).run()
    screen.session_state["slow fame"].future.result()
    assert f"{FAMOUS} (in 15 encyclopedias) is famous" in shown(screen.run())
    assert "know by heart" in shown(screen)


def test_a_graph_that_cannot_be_asked_leaves_fame_unknown(workspace, famous):
    assert fame_of(workspace, ["Q404404"]) == {}
    shutil.rmtree(workspace.root / "graph")
    warnings = ease_warnings(workspace, OWNER, SET, famous.draft)
    assert [warning.code for warning in warnings] == ["only_wikipedia"]
    [unknown] = look_up_fame_warnings(workspace, OWNER, SET, famous.draft)
    assert unknown.code == "fame_unknown"


def test_commands_take_fame_from_the_cache_and_never_ask_a_remote_graph(
    workspace, famous, serve, monkeypatch, capsys
):
    links = {
        f"{code}wiki": {
            "site": f"{code}wiki",
            "title": "A",
            "url": f"https://{code}.wikipedia.org/wiki/A",
        }
        for code in WIKIPEDIAS
    }
    api = wikibase(
        {id_: document(id_, FAMOUS, sitelinks=links) for id_ in sought_items(famous.draft)}
    )
    requests = []

    def handler(request):
        requests.append(request)
        return api(request)

    url = serve(handler)
    for name, value in {"KIND": "wikibase", "API_URL": url, "SPARQL_URL": url}.items():
        monkeypatch.setenv(f"BACKTRAIL_GRAPH_{name}", value)

    def codes(command, field):
        run([command, famous.id, "--workspace", str(workspace.root), "--json"])
        return [one["code"] for one in json.loads(capsys.readouterr().out)[field]]

    assert codes("show", "warnings") == codes("lint", "findings") == ["only_wikipedia"]
    assert not requests
    [warning] = look_up_fame_warnings(workspace.reloaded(), OWNER, SET, famous.draft)
    assert warning.code == "famous_subject"
    requests.clear()
    expected = ["only_wikipedia", "famous_subject"]
    assert codes("show", "warnings") == codes("lint", "findings") == expected
    assert not requests
