"""Nothing that is typed or stored is lost, whatever the browser and the connection do."""

import contextlib
import re

import pytest
from playwright.sync_api import expect

from authoring.evidence.quote_edits import add_own_clue
from authoring.people.permissions import OWNER
from authoring.questions.editing import change, new_question
from authoring.questions.views import history, show
from authoring.rules.trail.nodes import add_node
from tests.servers.relay import Relay

QUESTION = "He kept bees. Who was he?"
# Lets a test hold back what the page sends, and then send it all at once, as a slow link does.
SLOW_LINK = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    window.held ? window.held.push(() => send.call(this, message)) : send.call(this, message);
  };
}"""


class Written:
    """A question with one clue, which has not been opened yet."""

    def __init__(self, url, workspace):
        self.who = (workspace, OWNER, new_question(workspace, OWNER, "practice"))
        self.address = f"{url}/write?q={self.who[2]}"
        self.change(lambda draft: add_own_clue(draft.but(question=QUESTION), "kept bees", None))

    def change(self, edit):
        change(*self.who, edit)

    @property
    def draft(self):
        return show(*self.who, working=True).draft


@pytest.fixture
def written(app):
    return Written(*app)


def blank_tab(app, open_tab):
    """A tab that has loaded nothing of the app yet."""
    tab = open_tab("about:blank")
    tab.url = app[0]
    return tab


@pytest.fixture
def tab(app, open_tab, written):
    tab = blank_tab(app, open_tab)
    tab.page.add_init_script(SLOW_LINK)
    tab.page.goto(written.address)
    expect(tab.field("Clue 1")).to_have_text("kept bees")
    tab.settle()
    return tab


def append(tab, label, text):
    tab.field(label).focus()
    tab.page.keyboard.press("Control+End")
    tab.page.keyboard.insert_text(text)


@contextlib.contextmanager
def held_back(tab, *, is_lost=False):
    tab.page.evaluate("window.held = []")
    yield
    if not is_lost:
        tab.page.evaluate("window.held.splice(0).forEach((send) => send()); window.held = null")


def is_saved(tab):
    tab.page.wait_for_function("!Object.keys(localStorage).some((key) => /-\\w{10}-/.test(key))")
    expect(tab.page.locator(".under .state")).to_have_text("Saved")


def test_a_field_whose_script_comes_late_never_writes(app, written, open_tab):
    def has_mounted(test_id):
        return tab.page.get_by_test_id(test_id).count() > 0

    stored = {"answer": "Ada", "aliases": ("A. Lind",), "topic": "History"}
    written.change(lambda draft: draft.but(**stored))
    written.change(lambda draft: draft.but(clues=[draft.clues[0].but(working="Hives mean bees")]))
    before, late = written.draft, []
    tab = blank_tab(app, open_tab)
    tab.page.route(
        re.compile(r"/(TextInput|Selectbox|Multiselect)\."), lambda one: late.append(one)
    )
    tab.page.goto(written.address, wait_until="commit")
    tab.click("cite it", tab.on_trail("kept bees"))
    tab.sees("Evidence for clue 1")
    tab.click("+1 spelling", exact=False)
    tab.click("History", exact=False)
    assert len(late) >= 3
    assert not any(map(has_mounted, ("stTextInput", "stSelectbox", "stMultiSelect")))
    for script in late:
        script.continue_()
    expect(tab.field("Working, if the verifier would need it")).to_have_value("Hives mean bees")
    tab.page.keyboard.press("Escape")
    tab.click("+1 spelling", exact=False)
    tab.sees("A. Lind")
    tab.page.keyboard.press("Escape")
    tab.click("4 Check")
    assert written.draft == before


def test_typing_that_never_reached_the_server_outlives_a_reload(tab, written):
    with held_back(tab, is_lost=True):
        append(tab, "Answer", "Zebedee")
        append(tab, "Clue 1", " and geese")
        append(tab, "Question", " Say!")
    tab.page.reload()
    expect(tab.field("Question")).to_have_value("He kept bees and geese. Who was he? Say!")
    is_saved(tab)
    draft = written.draft
    assert (draft.answer, draft.clues[0].text) == ("Zebedee", "kept bees and geese")
    assert draft.question == "He kept bees and geese. Who was he? Say!"
    assert len(history(*written.who)) == 1


@pytest.mark.parametrize("label", ["Question", "Clue 1"])
def test_typing_is_saved_when_the_browsers_arrow_leaves_the_screen(tab, written, label):
    tab.go("Home")
    tab.page.go_back()
    expect(tab.field("Clue 1")).to_be_visible()
    tab.settle()
    with held_back(tab):
        append(tab, label, " Really")
        tab.page.go_forward()
        tab.page.wait_for_timeout(100)
    expect(tab.field("Question")).to_have_count(0)
    tab.settle()
    assert tab.page.url.rstrip("/") == tab.url
    tab.sees("New question")
    assert "Really" in written.draft.question
    tab.page.go_back()
    expect(tab.field("Question")).to_have_value(written.draft.question)


def test_undo_straight_after_typing_takes_back_that_typing_for_good(tab, written):
    before = written.draft
    tab.page.clock.install()
    for label in ("Question", "Answer", "Clue 1"):
        with held_back(tab):
            append(tab, label, " oops")
            tab.page.get_by_role("button", name="Undo").click()
            tab.page.wait_for_timeout(100)
        is_saved(tab)
        tab.page.clock.fast_forward(5000)  # past the time at which a text is sent again
        tab.settle()
        expect(tab.field("Question")).to_have_value(QUESTION)
        expect(tab.field("Answer")).to_have_value("")
        expect(tab.field("Clue 1")).to_have_text("kept bees")
        assert written.draft == before
    tab.click("Redo", exact=False)
    expect(tab.field("Clue 1")).to_have_text("kept bees oops")


def test_a_clue_and_the_question_are_typed_in_before_either_is_saved(tab, written):
    with held_back(tab):
        append(tab, "Clue 1", " and geese")
        append(tab, "Question", " Say")
        tab.page.wait_for_timeout(500)  # longer than the pause after which typing is sent
    expect(tab.field("Question")).to_have_value("He kept bees and geese. Who was he? Say")
    tab.page.keyboard.type(" it!")
    is_saved(tab)
    assert written.draft.question == "He kept bees and geese. Who was he? Say it!"
    assert len(history(*written.who)) == 1


def test_a_refused_name_goes_back_and_opening_changes_no_line_end(tab, written):
    written.change(lambda draft: add_node(add_node(draft, "Ada"), "Olaf"))
    written.change(lambda draft: draft.but(question=QUESTION.replace(" Who", "\r\nWho")))
    before = written.draft
    tab.page.reload()
    tab.field("Question").focus()
    name = tab.on_trail("Olaf").get_by_role("textbox").element_handle()
    name.fill("Ada")
    name.press("Enter")
    tab.sees("is already on the trail")
    expect(tab.on_trail("Olaf")).to_be_visible()
    is_saved(tab)
    assert written.draft == before


def test_typing_goes_on_through_a_lost_connection_and_saves_itself(app, open_tab):
    url, workspace = app
    question_id = new_question(workspace, OWNER, "practice")
    with contextlib.closing(Relay(url)) as line:
        tab = open_tab(f"{line.url}/write?q={question_id}")
        tab.field("Question").press_sequentially("Who kept")
        line.cut()
        tab.page.keyboard.type(" a tame")
        tab.sees("Not saved yet")
        tab.page.keyboard.type(" jackdaw?")
        tab.page.wait_for_timeout(500)  # so that these words, too, are sent and lost
        line.mend()
        tab.page.get_by_text("Saved", exact=True).wait_for()
    saved = show(workspace, OWNER, question_id, working=True).draft
    assert saved.question == "Who kept a tame jackdaw?"
