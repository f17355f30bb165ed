import html

import httpx
import pytest
from playwright.sync_api import expect

from app.widgets.text import _SCRIPT_ENTRY_POINT
from authoring.anchors.pool import add_links
from authoring.evidence.sources import save_upload
from authoring.people.permissions import OWNER
from authoring.questions.editing import change, new_question, revise
from authoring.questions.views import history, show

ODD = '**b** <img src="//x.example/i"> ![i](http://x.example/j) $x$ :smile: "q" \\ שלום 😀'


@pytest.fixture
def blank(app, open_tab):
    """A tab on a new question, and a way to read the working copy."""
    url, workspace = app
    question_id = new_question(workspace, OWNER, "practice")
    tab = open_tab(f"{url}/write?q={question_id}")
    return tab, question_id, lambda: show(workspace, OWNER, question_id, working=True).draft


def test_typing_is_kept_without_leaving_the_box(blank):
    tab, _, draft = blank
    tab.field("Question").press_sequentially("Who kept a tame jackdaw?", delay=40)
    expect(tab.page.locator(".under .state")).to_have_text("Saved")
    assert draft().question == "Who kept a tame jackdaw?"
    tab.field("Question").press_sequentially(" Say!")
    tab.page.reload()
    expect(tab.field("Question")).to_have_value("Who kept a tame jackdaw? Say!")
    expect(tab.page.locator(".under .state")).to_have_text("Saved")
    assert draft().question == "Who kept a tame jackdaw? Say!"


def test_selected_words_become_a_clue(blank):
    tab, _, draft = blank
    tab.field("Question").fill("😀 Who kept a jackdaw")
    for _ in "kept a jackdaw":
        tab.field("Question").press("Shift+ArrowLeft")
    tab.click("a new clue")
    expect(tab.page.locator(".behind .clue")).to_have_text("kept a jackdaw")
    assert [clue.text for clue in draft().clues] == ["kept a jackdaw"]


def test_a_conflict_keeps_both_versions(app, blank):
    tab, question_id, draft = blank
    tab.fill("Question", "Mine?")
    revise(app[1], OWNER, question_id, lambda old: old.but(question="Theirs?"))
    tab.fill("Answer", "Yes")
    tab.sees("Your work is kept")
    assert draft().question == "Mine?"
    tab.click("Take theirs")
    expect(tab.field("Question")).to_have_value("Theirs?")


def test_markup_stays_text_on_every_screen(app, blank):
    tab, question_id, _ = blank
    page = f"<title>{html.escape(ODD)}</title><p>Olaf Berg kept tame bees, {html.escape(ODD)}</p>"
    save_upload(app[1], OWNER, question_id, "odd.html", page.encode())
    tab.click("1 Anchor")
    tab.fill("Seed fact", "Nothing Known", then="Enter")
    tab.unfold("The graph lacks it")
    tab.fill("Its name", ODD, then="Enter")
    tab.fill("Question", ODD)
    clue = f"kept tame bees {ODD}"
    tab.fill("A clue in your own words", clue, then="Enter")
    expect(tab.field("Name")).to_have_text(ODD)
    expect(tab.field("Clue 1")).to_have_text(clue)
    tab.click("cite it", tab.on_trail(clue))
    expect(tab.page.locator(".claim")).to_have_text(clue)
    expect(tab.page.locator(".proposed").first).to_contain_text(f"bees, {ODD}")
    tab.click("Cite", tab.page.locator(".st-key-step"), exact=False)
    tab.click("cited", tab.on_trail(clue))
    expect(tab.row("Citations", "Olaf Berg")).to_contain_text(f"bees, {ODD}")
    tab.click("**b** <img", tab.page.locator(".st-key-places"), exact=False)
    expect(tab.page.locator(".reader .paper")).to_contain_text(f"bees, {ODD}")
    tab.click("All sources")
    expect(tab.row("Saved sources", ODD)).to_be_visible()
    tab.fill("A clue in your own words", "Olaf Berg")
    tab.click("Add hidden name")
    tab.menu(clue, "Move to Olaf Berg")
    tab.menu(clue, f"It leads to {ODD}")
    tab.click("3 Invert")
    expect(tab.row("Nodes", ODD)).to_be_visible()
    tab.unfold("A drawing of the trail")
    expect(tab.page.locator(".stGraphVizChart svg")).to_contain_text("**b**")
    tab.click("4 Check")
    tab.picture("odd")
    tab.page.get_by_role("button", name="History").click()
    tab.click("Save a revision")
    tab.page.keyboard.press("Escape")
    for screen in ("Home", "Questions", "Release"):
        tab.go(screen)
        if screen == "Home":
            tab.unfold("Your questions")
        elif screen == "Release":
            tab.click("Show", tab.row("Held back", "Its wording leaks"))
        tab.sees(ODD)
    for screen in ("Verify", "Solve", "Delivery", "Settings"):
        tab.go(screen)
        tab.picture(screen)
    add_links(app[1], OWNER, "practice", "**bold** topic", f"{tab.url}/clip.mp4")
    tab.page.goto(f"{tab.url}/videos")
    expect(tab.page.get_by_role("radio", name="**bold** topic")).to_be_visible()
    tab.page.goto(f"{tab.url}/verify?q={question_id}")
    tab.sees(ODD)


def test_an_address_alone_does_not_show_the_answer(app, blank):
    tab, question_id, _ = blank
    revise(app[1], OWNER, question_id, lambda old: old.but(question="Who?", answer="Zebedee"))
    address = tab.page.url
    tab.act_as("solver")
    tab.received.clear()
    tab.page.goto(address)
    tab.sees("you can never attempt it blind")
    assert not tab.was_sent("Zebedee")
    tab.click("Show it to me")
    tab.sees("Zebedee")
    assert tab.was_sent("Zebedee")


def test_another_hosts_name_is_refused(app):
    reply = httpx.get(app[0], headers={"Host": "rebound.example"}, trust_env=False)
    assert reply.status_code == 400
    assert httpx.get(app[0], trust_env=False).headers["X-Backtrail"] == "1"


def test_typing_in_a_stale_tab_keeps_the_other_tabs_words(app, blank):
    tab, question_id, draft = blank
    tab.fill("Question", "Who?")
    change(app[1], OWNER, question_id, lambda old: old.but(question="Who, elsewhere?"))
    tab.fill("Question", "Who, here?")
    tab.sees("That version is under History")
    assert draft().question == "Who, here?"
    assert history(app[1], OWNER, question_id)[-1].draft.question == "Who, elsewhere?"


def test_a_removed_clue_comes_back_and_is_reworded_in_the_question(blank):
    tab, _, draft = blank
    tab.fill("Question", "Who kept bees?")
    tab.fill("A clue in your own words", "kept bees", then="Enter")
    tab.menu("kept bees", "Remove it and its words")
    assert not draft().clues
    tab.click("Undo", exact=False)
    expect(tab.field("Clue 1")).to_have_text("kept bees")
    tab.fill("Clue 1", "had hives", then="Enter")
    expect(tab.field("Question")).to_have_value("Who had hives?")
    tab.picture("reworded")
    expect(tab.page.locator(".under .state")).to_have_text("Saved")
    assert [clue.text for clue in draft().clues] == ["had hives"]


def test_a_clue_that_was_only_typed_outlives_another_page_and_a_reload(blank):
    tab, _, draft = blank
    address, clue = tab.page.url, "A clue in your own words"
    tab.field(clue).fill("kept bees")
    tab.go("Home")
    tab.page.go_back()
    expect(tab.field(clue)).to_have_value("kept bees")
    tab.page.goto(address)
    expect(tab.field(clue)).to_have_value("kept bees")
    tab.click("Add clue")
    assert [one.text for one in draft().clues] == ["kept bees"]
    expect(tab.field(clue)).to_have_value("")
    tab.page.reload()
    tab.sees("kept bees")
    expect(tab.field(clue)).to_have_value("")


def test_the_person_can_be_changed_back_while_a_clock_runs(app, open_tab):
    tab = open_tab(app[0])
    tab.act_as("solver")
    tab.go("Solve")
    tab.click("Start the clock")
    tab.sees("Your answer")
    tab.act_as("owner")
    expect(tab.page.locator(".st-key-corner button").last).to_contain_text("owner")


def test_a_tick_box_selects_its_row_and_the_head_selects_the_page(app, open_tab):
    tab = open_tab(f"{app[0]}/questions")
    boxes = tab.page.get_by_role("table", name="Questions").get_by_role("checkbox")
    boxes.nth(1).check()
    tab.sees("1 selected")
    boxes.first.check()
    tab.sees(f"{boxes.count() - 1} selected")


def test_an_element_never_goes_back_to_older_data(browser):
    page = browser.new_page()
    drawn = page.evaluate(
        """async (script) => {
          const module = await import(`data:text/javascript,${encodeURIComponent(script)}`);
          const parentElement = { drawn: [] };
          for (const since of [2, 1, 2, 3]) {
            module.default({ parentElement, data: { since, json: `${since}` } });
          }
          return parentElement.drawn;
        }""",
        f"const draw = (given) => given.parentElement.drawn.push(given.data);{_SCRIPT_ENTRY_POINT}",
    )
    page.close()
    assert drawn == [2, 2, 3]
