"""Timing clicks inside Chromium, and an empty Streamlit page to compare them with."""

import contextlib
import json
import re
import sys
import time
from urllib.parse import quote

from playwright.sync_api import expect

from app.context import cookie_name
from tests.browser.driver import running

EMPTY = """
import sys
import streamlit as st
from app.server import OPTIONS

def page():
    st.button("Click")

st.App(page).run(config={**OPTIONS, "server.address": "127.0.0.1", "server.port": int(sys.argv[2])})
"""
_WATCH = """
const seen = window.seen = {click: 0, frame: 0, change: 0};
addEventListener('pointerdown', () => { seen.click = performance.now(); }, true);
const changes = new MutationObserver(() => { seen.change = performance.now(); });
const all = {subtree: true, childList: true, attributes: true, characterData: true};
changes.observe(document, all);
const attach = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (how) {
  const root = attach.call(this, how);
  changes.observe(root, all);
  return root;
};
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener('message', () => { seen.frame = performance.now(); });
  }
};
"""
# The server has answered, no work shows as under way, and the page has been still for a moment.
_SETTLED = """isPatient => {
  const state = document.querySelector('[data-testid=stApp]')?.dataset.testScriptState;
  const last = Math.max(seen.frame, seen.change);
  return seen.frame > seen.click && state === 'notRunning'
    && !(isPatient && document.querySelector('.working'))
    && !document.querySelector('[data-testid=stSkeleton]')
    && performance.now() - last > 150 && last - seen.click;
}"""
_NEXT = """before => {
  const question = document.querySelector('.question')?.textContent;
  return question && question !== before && performance.now() - seen.click;
}"""


def cookie_for(root, person):
    return cookie_name(root), quote(json.dumps({"person": person}))


@contextlib.contextmanager
def tab(browser, url, cookie=None):
    with browser.new_context(viewport={"width": 1440, "height": 1000}) as context:
        if cookie:
            context.add_cookies([{"name": cookie[0], "value": cookie[1], "url": url}])
        context.add_init_script(_WATCH)
        page = context.new_page()
        page.set_default_timeout(60_000)
        yield page


def drawn(page):
    """Like `settled`, but a notice of work in the background may still be on the page."""
    return settled(page, is_patient=False)


def settled(page, *, is_patient=True):
    """Seconds from the last click to the last change on the page."""
    took = page.wait_for_function(_SETTLED, arg=is_patient, polling=20).json_value() / 1000
    assert not page.get_by_test_id("stException").count(), "the screen failed"
    return took


def visit(page, url):
    page.goto(url)
    page.get_by_test_id("stMain").get_by_role("button").first.wait_for()
    page.wait_for_load_state("networkidle")
    settled(page)


def click(page, target):
    target.click()
    return settled(page)


def submit_to_next(page):
    """Seconds to the first frame with the next question."""
    before = page.locator(".question").first.text_content()
    page.get_by_role("button", name="Submit and start the next").click()
    took = page.wait_for_function(_NEXT, arg=before).json_value() / 1000
    settled(page)
    return took


def load(page, url, text):
    started = time.perf_counter()
    page.goto(url)
    page.get_by_text(text).first.wait_for()
    return time.perf_counter() - started


def on_empty_page(browser, folder, times):
    (script := folder / "empty.py").write_text(EMPTY)
    with running(sys.executable, script) as url, tab(browser, url) as page:
        visit(page, url)
        button = page.get_by_role("button", name="Click")
        expect(button).to_be_visible()
        return [click(page, button) for _ in range(times + 1)][1:]


def on_screen(page, name, rounds, address=None):
    """The link to the screen, and then each of its steps, parts or ticks, by what it says."""
    link = page.get_by_role("link", name=name, exact=True)
    times = []
    for _ in range(rounds):
        elsewhere = "Questions" if name == "Home" else "Home"
        click(page, page.get_by_role("link", name=elsewhere, exact=True))
        times.append((click(page, link), "the link"))
    if address:
        visit(page, address)
    main = page.get_by_test_id("stMain")
    parts = main.locator(
        "[role=radio], [role=tab], .st-key-steps button, .st-key-checklist button, "
        "[data-testid=stPagination] button"
    ).locator("visible=true")
    count = min(parts.count(), 9)
    for number in [*range(1, count), 0] * (count > 1):
        part = parts.nth(number)
        is_open = "true" in map(
            part.get_attribute, ("aria-checked", "aria-selected", "aria-current")
        )
        is_open |= name == "Write" and part.get_attribute("kind") == "primary"
        if part.is_enabled() and not is_open and part.get_attribute("aria-current") != "page":
            label = " ".join(re.sub(r"\w*_\w*", "", part.inner_text()).split())[:24]  # no icons
            times.append((click(page, part), label or "next page"))
    return times + (_while_writing(page, rounds) if name == "Write" else [])


def _while_writing(page, rounds):
    """The clicks of writing a practice question. A source is saved first, and that is not timed."""

    def button(name):
        return page.get_by_role("button", name=name).locator("visible=true").first

    for name in ("2 Evidence", "Search", "Read"):
        click(page, button(name))
    clue = page.get_by_role("list", name="Trail").locator(".clue")
    targets = {
        "selecting a clue": clue.first.locator(".marker"),
        "a clue's evidence": clue.last.locator("button.tag").last,
        "opening a source": page.locator('[class*="st-key-place-source-"] button').first,
        "Facts": page.locator('[class*="st-key-place-facts"] button').first,
        "Make a clue": button("Make a clue"),
        "Undo": button("Undo"),
    }
    return [(click(page, target), label) for label, target in [*targets.items()] * rounds]
