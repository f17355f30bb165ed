"""The co-author's pane on Write, drawn without a browser."""

import json
import random
import re
from contextlib import ExitStack
from html import unescape
from unittest.mock import patch

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from app.widgets import actions
from app.widgets.draft_changes import marked_difference
from app.widgets.evidence import publishers_in_brief
from authoring.errors import BacktrailError
from authoring.jobs.jobs import JobProgress, Jobs
from authoring.people.permissions import OWNER
from authoring.questions.editing import change
from authoring.questions.views import show
from authoring.sets.privacy import limit_services
from tests.app.test_grading_screens import shown
from tests.builders import ANN, SET
from tests.cowritten import (
    BEES,
    FARM,
    FERRIES,
    INVENTED,
    NO_SECOND_ANSWER,
    hire,
    outline,
    solved_question,
)
from tests.promises.test_write_screen import ELEMENTS


class _Queue:
    """Stands for the workers. It runs each job at once, unless it is told to hold them."""

    def __init__(self, team):
        self.team, self.holds, self.held, self.problems, self.asked_about = team, False, {}, {}, []

    def enqueue(self, job, actor, subject, *options):
        arguments = job.request(self.team.workspace, actor, subject, *options)
        self.held[job] = (actor, subject, *arguments)
        if not self.holds:
            self.work()

    def work(self):
        while self.held:
            job, arguments = self.held.popitem()
            try:
                job.work(self.team.workspace, *arguments)
            except BacktrailError as error:
                self.problems[job] = str(error)

    def progress(self, job, actor, subject):
        self.asked_about.append(job.name)
        return JobProgress(running=job in self.held, problem=self.problems.get(job, ""))

    def request_stop(self, *arguments):
        Jobs(self.team.workspace).request_stop(*arguments)


def _page(context):
    from app.screens.write import frame
    from app.widgets.actions import draw_messages, finish_background_actions

    finish_background_actions()
    frame.draw(context)
    draw_messages()


class _Write:
    """The whole Write screen, as Ann uses it."""

    def __init__(self, team):
        self.team = team
        context = PageContext(team.workspace, ANN, team.view.set)
        self.app = AppTest.from_function(_page, args=[context], default_timeout=60)
        self.app.query_params["q"] = team.id
        self.app.run()

    @property
    def text(self):
        return unescape(shown(self.app))

    @property
    def draft(self):
        return self.team.do(show, ANN, working=True).draft

    def buttons(self, label):
        return [button for button in self.app.button if button.label == label]

    def click(self, label, index=0):
        self.buttons(label)[index].click().run()
        assert not self.app.exception

    def type(self, label, text):
        boxes = (*self.app.text_input, *self.app.text_area)
        next(box for box in boxes if box.label == label).set_value(text)


@pytest.fixture
def team(tmp_path, serve, monkeypatch):
    team = solved_question(tmp_path / "team", serve)
    team.queue, team.copied = _Queue(team), []
    monkeypatch.setattr(PageContext, "jobs", team.queue)
    monkeypatch.setattr(actions, "_WAIT_BEFORE_PROGRESS", 60)
    with ExitStack() as stack:
        for name in ELEMENTS:  # Our own elements need a browser.
            stack.enter_context(patch(f"app.widgets.{name}"))
        stack.enter_context(patch("app.widgets.copy._copy", lambda data: team.copied.append(data)))
        yield team


def test_proposed_clues_are_taken_and_left_singly_and_keep_their_keys(team, serve):
    hire(team, serve, outline(offered=[FARM, INVENTED, BEES]))
    page = _Write(team)
    page.click("2 Evidence")
    page.click("obituary\\.txt")
    assert set(team.queue.asked_about) <= {"check", "probe", "grid"}
    page.click("Propose clues")
    assert "Found in obituary.txt" in page.text
    assert "“sang in a choir” is not offered" in page.text
    assert [button.proto.shortcut for button in page.buttons("Take")] == ["1", "2"]
    page.click("Leave")
    assert [button.proto.shortcut for button in page.buttons("Take")] == ["2"]
    page.click("Take")
    assert [clue.text for clue in page.draft.clues[3:]] == [BEES[0]]
    assert not page.buttons("Take")


def test_a_typed_request_can_be_stopped_and_its_change_is_shown_as_text(team, serve):
    script = hire(team, serve, f"<img src=x> Done. {json.dumps(outline(FARM))}")
    page, team.queue.holds = _Write(team), True
    page.click("Co-author")
    page.type("Tell the co-author what to do", "drop the ferries")
    page.click("Send")
    assert "“drop the ferries”" in page.text
    page.click("Stop")
    team.queue.work()
    page.app.run()
    assert "Stopped." in page.text
    assert not script.requests

    team.queue.holds, team.queue.problems = False, {}
    page.type("Tell the co-author what to do", "drop the ferries")
    page.click("Send")
    assert "&lt;img src=x&gt;" in shown(page.app)
    assert "<del>later ran a ferry company</del><ins>was born on a farm</ins>" in page.text
    assert FERRIES[0] in page.draft.question
    page.click("Take")
    assert page.draft.question == outline(FARM)["question"]


def test_hardening_shows_its_rounds_and_replaces_later_typing_only_when_told_to(team, serve):
    script = hire(team, serve, outline(INVENTED), outline(FARM), NO_SECOND_ANSWER)
    page = _Write(team)
    start = page.draft
    page.click("Harden")
    assert re.findall(r'Round \d</b> <span class="tag \w+">(\w+)', page.text) == ["refused", "kept"]
    assert "It held against every test" in page.text
    assert "2 of 5 rounds" in page.text

    # In a new session, Harden shows the result that was paid for.
    page, paid = _Write(team), len(script.requests)
    page.click("Harden")
    assert len(script.requests) == paid
    page.click("Restore")
    assert INVENTED[0] in page.draft.question
    page.click("Restore the start")
    assert page.draft == start

    team.do(change, ANN, lambda draft: draft.but(question="My own words?"))
    page.click("Take")  # It was drawn before the typing arrived.
    assert page.draft.question == "My own words?"
    assert not page.buttons("Take")
    page.click("Replace my changes")
    assert page.draft.question == outline(FARM)["question"]


def test_without_a_co_author_a_brief_goes_out_and_the_problems_go_back(team):
    page = _Write(team)
    assert not page.buttons("Harden") + page.buttons("Word it")
    page.click("Co-author")
    page.type("What should it do?", "drop the ferries")
    page.click("Copy a brief")
    assert "drop the ferries" in team.copied[-1]["text"]
    assert team.copied[-1]["atOnce"]

    page.type("Its whole reply", json.dumps(outline(INVENTED)))
    page.click("Check the reply")
    assert "Name the chat product" in page.app.toast[0].value
    assert not team.copied[-1]["atOnce"]
    page.type("Its whole reply", page.app.text_area[0].value)
    page.type("Chat product", "Chatty")
    page.click("Check the reply")
    assert "By Chatty (by hand)" in page.text
    assert page.app.session_state["is_refusal_over"]
    team.copied.clear()
    page.click("Copy the problems")
    assert INVENTED[1] in team.copied[0]["text"]
    page.click("Leave")
    assert FERRIES[0] in page.draft.question


def test_work_is_announced_in_every_session_until_its_result_is_left(team, serve):
    hire(team, serve, outline(FARM), NO_SECOND_ANSWER, outline(INVENTED))
    team.queue.holds = True
    _Write(team).click("Harden")
    assert "Hardening is under way" in _Write(team).text
    team.queue.work()
    page = _Write(team)
    assert "its result is waiting" in page.text
    page.click("Show")
    page.click("Leave")
    page.click("Word it")
    page = _Write(team)
    assert ("is at work" in page.text, "its result is waiting" in page.text) == (True, False)
    team.queue.work()
    assert "proposal is waiting" in _Write(team).text


def test_an_empty_question_is_told_to_wait_for_its_proposal_and_then_to_read_it(team, serve):
    hire(team, serve, outline(FARM))
    team.edit(question="", clues=(), citations=())
    page, team.queue.holds = _Write(team), True
    page.click("Co-author")
    page.type("Tell the co-author what to do", "ferries")
    page.click("Send")
    assert "Wait for the co-author's proposal" in _Write(team).text
    team.queue.work()
    assert "then take it or leave it" in _Write(team).text


def test_a_result_that_is_not_hard_can_only_be_restored(team, serve):
    hire(team, serve, outline(FARM), "Looks fine.")
    page = _Write(team)
    page.click("Harden")
    assert "This draft was not tested for a second answer." in page.text
    assert (len(page.buttons("Take")), len(page.buttons("Restore"))) == (0, 1)


def test_a_brief_warns_of_limits_and_an_uncited_clue_is_marked_and_taken_as_such(team):
    limit_services(team.workspace, OWNER, SET, {"openai": "questions"})
    page = _Write(team)
    page.click("Co-author")
    assert "This set keeps its answers from openai" in page.text
    page.click("Copy a brief")
    assert "Type what the co-author should do." in page.text
    page.type("What should it do?", "drop the ferries")
    page.click("Copy a brief")
    page.type("Its whole reply", json.dumps(outline(INVENTED)))
    page.type("Chat product", "Chatty")
    page.click("Check the reply")
    assert '<span class="tag bad">uncited</span>' in page.text
    page.click("Take")
    assert "1 uncited clue" in page.app.toast[0].value


def test_publishers_that_are_not_named_are_counted():
    assert publishers_in_brief(list("abcde")) == "5 publishers (a, b, c and 2 more)"
    assert publishers_in_brief(list("abc")) == "3 publishers (a, b, c)"


def test_the_stand_in_is_labelled(team):
    team.configure(practice=True)
    page = _Write(team)
    page.click("Co-author")
    assert "Stand-in</span> Simple rules play the co-author" in page.text


def test_a_marked_difference_holds_both_texts_whole_and_no_markup_of_theirs():
    chance = random.Random(20)
    pieces = ["a ", "the ", "ferry ", "<del>", "&amp;", "паром ", "渡船", ", ", "\n", "1950s"]
    for _ in range(300):
        before = chance.choices(pieces, k=chance.randrange(12))
        after = [chance.choice([piece] * 5 + ["", chance.choice(pieces)]) for piece in before]
        marked = marked_difference("".join(before), "".join(after))
        for text, other in ((before, "ins"), (after, "del")):
            rest = re.sub(rf"<{other}[^>]*>[^<]*</{other}>", "", str(marked))
            assert unescape(re.sub(r"<[^>]*>", "", rest)) == "".join(text)
