"""The probes on Write, drawn without a browser."""

from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from app.screens.write import probes
from app.screens.write.screen import WriteScreen
from authoring.checks.probes import paste_probe_reply, run_probes
from authoring.jobs.jobs import JobProgress
from authoring.questions.editing import change
from authoring.questions.guidance import next_step
from authoring.questions.views import history, show
from authoring.questions.wordings import wordings_of
from tests.app.test_grading_screens import click, shown
from tests.builders import ANN, Team, saying
from tests.probed import WORDS, cited, ferry, knowing, three_lines


@pytest.fixture
def team(tmp_path, serve, monkeypatch):
    team = Team(tmp_path / "team", serve)
    team.model = knowing([])
    team.demand(approvals=1)
    cited(team, ferry())

    def enqueue(job, actor, subject):
        job.work(team.workspace, actor, subject, *job.request(team.workspace, actor, subject))

    monkeypatch.setattr(PageContext, "jobs", SimpleNamespace(enqueue=enqueue))
    monkeypatch.setattr(probes, "copyable_text", lambda text: None)  # It needs a browser.
    return team


def write_screen(team):
    view = team.do(show, ANN, working=True)
    context = PageContext(team.workspace, ANN, view.set)
    return WriteScreen(context, view, JobProgress(), JobProgress())


def _page(make_screen):
    from app.screens.write import next_task, probes

    screen = make_screen()
    next_task.draw(screen)
    probes.draw_section(screen)


def page_of(team):
    return AppTest.from_function(
        _page, args=(lambda: write_screen(team),), default_timeout=60
    ).run()


def findings(team, *parts):
    screen = write_screen(team)
    return [
        [tag.text for tag in probes.tags_beside(screen, part) + probes.findings_for(screen, part)]
        for part in parts
    ]


def test_one_button_shows_its_cost_and_next_then_names_the_giveaway(team):
    page = page_of(team)
    click(page, "Probe (10 calls)")
    assert "A model names Ada Lind from clue 4 alone." in shown(page)
    assert "Send to review" in shown(page)
    assert "Probe (" not in shown(page)
    click(page, "Broaden clue 4")
    assert page.session_state[f"clue-{team.id}"] == "c4"
    assert "Ada Lind from clue 4" in wordings_of(team.view, team.do(history, ANN))[0].probed


def test_a_clue_that_holds_a_hidden_name_is_not_called_broad(team):
    edited = ferry(("was called Olaf Berg", *WORDS[1:]))
    team.do(change, ANN, lambda draft: draft.but(question=edited.question, clues=edited.clues))
    team.do(run_probes, ANN)
    (tag,) = probes.tags_beside(write_screen(team), "c1")
    assert (tag.text, tag.tone) == ("holds a hidden name", "warn")


def test_results_sit_beside_their_clues_and_an_edit_clears_only_its_own(team):
    assert findings(team, "c1") == [[]]
    team.do(run_probes, ANN)
    edited = ferry(("died after a war", *WORDS[1:]))
    team.do(change, ANN, lambda draft: draft.but(question=edited.question, clues=edited.clues))
    assert findings(team, "c1", "c2", "c3", "c4", "olaf") == [
        ["not asked"],
        ["broad"],
        ["broad", "it must look this up"],
        ["gives it away"],
        ["all its clues: not asked"],
    ]


def test_without_a_model_the_form_takes_a_reply_and_moves_to_the_next_probe(team):
    team.configure(panel=[])
    page = page_of(team)
    assert "Probe by hand" in shown(page)
    for answer in ("many", "Olaf Berg"):
        page.text_input[0].set_value("Chatty")
        page.text_area[0].set_value(three_lines(answer))
        click(page, "Record")
    assert findings(team, "c1", "c2", "c3")[:2] == [["broad"], ["gives it away"]]


@pytest.mark.parametrize(
    ("guess", "advice"), [("many", "no probe found a giveaway"), ("Ada Lind", "A model names")]
)
def test_next_stops_asking_for_probes_once_they_have_results(team, guess, advice):
    team.demand(samples=1)
    team.model = saying(team.view.draft.answer)
    team.check()
    assert "Probe it" in next_step(team.view).text
    for result in write_screen(team).probes:
        if result.is_due:
            honest = {"evidence": team.view.draft.answer, "link": "unknown"}
            answer = honest.get(result.probe.kind, guess)
            team.do(paste_probe_reply, ANN, result.probe.prompt, "Chatty", three_lines(answer))
    assert advice in next_step(team.view).text
