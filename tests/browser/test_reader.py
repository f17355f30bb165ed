"""The reader: selecting, acting, finding, and opening a citation on Verify."""

import shutil
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from authoring.evidence.citations import cite, cite_by_description
from authoring.evidence.sources import save_upload
from authoring.questions.editing import change
from schemas.trail import Clue, Node
from tests.authoring.evidence.sites import picture
from tests.browser.driver import FRUGAL, app_on, running
from tests.builders import ANN, Team
from tests.servers.web import serving

FILLER = "<p>The weather was mild that spring, and subscriptions are now due.</p>" * 400
PAGE = f"""<html><title>Gazette</title><h1>Harbour news 🙂</h1>
<p>Olaf Bérg built the north mole.</p><p>Lind was his apprentice &lt;img src=x&gt; from 1931.</p>
<table><tr><th>Ship<th>Year<tr><td>Morning Tern<td>1934</table>{FILLER}
<h2>Deaths</h2><p>Olaf   Berg died at home.</p>""".encode()


def drag(page, first, last):
    """Drag from inside one element's first word to inside another's last word."""
    start, end = page.get_by_text(first).bounding_box(), page.get_by_text(last).bounding_box()
    page.mouse.move(start["x"] + 14, start["y"] + 8)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 16, end["y"] + 8, steps=3)
    page.mouse.up()


@pytest.fixture(scope="module")
def reader_url(tmp_path_factory):
    root = tmp_path_factory.mktemp("reader")
    with ExitStack() as stack:
        team = Team(root, lambda handler: stack.enter_context(serving(handler)))
        team.write()
        team.do(save_upload, ANN, "gazette.html", PAGE)
        team.edit()
        with running(sys.executable, "-m", "tests.browser.reader_page", root, team.id) as url:
            yield url


def test_words_are_selected_acted_on_and_found(reader_url, open_tab):
    tab = open_tab(reader_url)
    page, keys, errors = tab.page, tab.page.keyboard, []
    page.on("pageerror", lambda error: errors.append(error))
    tab.sees("<img src=x>")
    assert page.locator(".reader img").count() == 0

    drag(page, "north mole", "apprentice")
    expect(page.get_by_role("toolbar").get_by_role("button")).to_have_count(2)
    keys.press("n")
    keys.type("made a m")  # "m" is the page's own shortcut
    assert page.get_by_text("has moved").count() == 0
    page.get_by_role("button", name="Move it").evaluate("button => button.click()")
    tab.sees("has moved")
    expect(tab.field("Your own words")).to_be_focused()
    keys.type("ole\n")
    words = "Olaf Bérg built the north mole. Lind was his apprentice <img src=x> from 1931"
    tab.sees(f"clue | {words} | paragraph 2 | made a mole")
    expect(page.locator('mark.cited[data-label="1"]')).to_contain_text("Olaf Bérg")

    page.get_by_role("cell", name="Morning Tern").click()
    page.get_by_role("button", name="Hidden name").click()
    tab.sees("name | Morning Tern | paragraph 5 |")
    page.locator(".handle").last.click()
    page.get_by_role("button", name="Cite for 3").click()
    tab.sees("cite | Morning Tern 1934 | paragraph 5 |")

    tab.field("Find in the source").fill("OLAF  berg")
    tab.sees("1/2")
    keys.press("Enter")
    expect(page.get_by_text("died at home")).to_be_in_viewport()
    keys.press("Escape")
    keys.press("Shift+ArrowRight")
    keys.press("c")
    tab.sees("cite | Olaf Berg died | paragraph 407 |")
    expect(page.get_by_text("at home")).to_be_in_viewport()
    assert page.get_by_text("subscriptions").count() < 300
    assert page.get_by_test_id("stText").last.inner_text().count("\n") == 3
    assert errors == []


def test_a_verifier_opens_a_citation_and_loses_nothing(tmp_path, serve, open_tab):
    team = Team(tmp_path, serve)
    team.demand(approvals=1)
    olaf, ada = Node(label="Olaf Berg"), Node(label="Ada Lind")
    first = Clue(kind="sentence", text="studied at a northern college", node=olaf.id, to=ada.id)
    second = Clue(kind="sentence", text="painted lighthouses", node=olaf.id, working="In 1950.")
    team.write(nodes=(olaf, ada), clues=(first, second))
    source = team.do(save_upload, ANN, "gazette.html", PAGE)
    for clue, quote in ((first, "Lind was his apprentice"), (second, "died at home")):
        team.do(change, ANN, lambda d, c=clue, q=quote: cite(d, team.workspace, source.id, c.id, q))
    room = team.do(save_upload, ANN, "room.png", picture())
    team.do(change, ANN, lambda d: cite_by_description(d, room.id, first.id, "A portrait", ""))
    team.edit()
    team.submit()
    with app_on(tmp_path) as url:
        tab = open_tab(f"{url}/verify?q={team.id}")
        page = tab.page
        tab.click("Start verifying")
        tab.sees("Olaf Berg · studied at a northern college · Ada Lind")
        tab.sees("In 1950.")
        page.wait_for_function("document.querySelector('img[src*=\"/file/\"]')?.naturalWidth")
        assert b"Lind was his apprentice" in tab.download("Saved copy")
        page.locator(".st-key-checklist button").first.click()
        tab.settle()
        tab.field("Comment on clue 1").fill("Which college?")
        tab.picture("verify")
        page.get_by_role("button", name="Open at the quote").last.click()
        expect(page.locator("mark.visited")).to_have_text("died at home")
        expect(page.locator("mark.visited")).to_be_in_viewport()
        tab.picture("opened")
        tab.click("Previous cited quote")
        expect(page.locator('mark.visited[data-label="1"]')).to_be_in_viewport()
        # The ballot's shortcuts must not act from behind the reader: "2" would tick a point.
        tab.field("Find in the source").press("2")
        page.get_by_role("dialog").get_by_text("Gazette", exact=True).click()
        page.keyboard.press("3")
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        tab.settle()
        expect(tab.field("Comment on clue 1")).to_have_value("Which college?")
        ticks = page.locator(".st-key-checklist").get_by_text("check_box", exact=True)
        expect(ticks).to_have_count(1)
        page.get_by_role("button", name="Open at the quote").last.click()
        expect(page.locator('mark.visited[data-label="2"]')).to_be_in_viewport()


def test_prose_does_not_scroll_sideways(reader_url, browser):
    # The shared browser hides its scrollbars, which then take no width.
    options = {"executable_path": shutil.which("chromium") or shutil.which("chromium-browser")}
    options |= {"args": FRUGAL, "ignore_default_args": ["--hide-scrollbars"]}
    with browser.browser_type.launch(**options) as own:
        page = own.new_page()
        page.goto(reader_url)
        expect(page.get_by_text("north mole")).to_be_visible()
        outer, inner, content = page.locator(".scroller").evaluate(
            "box => [box.offsetWidth, box.clientWidth, box.scrollWidth]"
        )
        assert outer > inner == content
