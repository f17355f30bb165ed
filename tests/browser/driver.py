"""Running the app, and using it as a person does."""

import contextlib
import io
import os
import re
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import httpx
from playwright.sync_api import expect

from authoring.people.permissions import OWNER
from authoring.rules.gate.gate import title_of
from authoring.team.accounts import invite
from tests.servers.web import free_port

BACKTRAIL = Path(sys.executable).with_name("backtrail")
PASSWORD = "correct horse battery"
# Chromium otherwise emulates a graphics card, and loads its address bar anew for every window.
# This list of features replaces Playwright's, so it repeats those that keep Chromium quiet.
FRUGAL = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "WebUIReloadButton,SpareRendererForSitePerProcess,AimEnabled,HttpsUpgrades,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch",
]
# If a button moves under the pointer, Playwright stops that press at the window and tries again.
# Only a press that reaches the document is counted.
_COUNT_CLICKS = (
    "window.clicks = 0; document.addEventListener('pointerdown', () => window.clicks++, true)"
)
_IS_IDLE = "document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'"
_ENDS_OF_WORDS = """(holder, words) => {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  const places = [];
  while (walker.nextNode()) {
    for (let n = 0; n < walker.currentNode.length; n++) places.push([walker.currentNode, n]);
  }
  const start = holder.textContent.indexOf(words);
  return [start, start + words.length - 1].map((at, isLast) => {
    const [node, offset] = places[at], range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + 1);
    const box = range.getBoundingClientRect();
    return [isLast ? box.right - 1 : box.left + 1, (box.top + box.bottom) / 2];
  });
}"""


@contextlib.contextmanager
def running(*command, cwd=None, env=None):
    """Start a command that serves the app, and yield its address."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([*command, "--port", str(port)], cwd=cwd, env=env) as server:
        try:
            while True:
                assert server.poll() is None, "the app did not start"
                with contextlib.suppress(httpx.TransportError):
                    if httpx.get(f"{url}/_stcore/health", trust_env=False).is_success:
                        break
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


def app_on(root):
    return running(BACKTRAIL, "serve", "--workspace", root)


def link_for(workspace, url, name):
    """Invite somebody who has a role. The first must be a lead of every set, such as the owner."""
    return url + invite(workspace, OWNER, name)


class Tab:
    def __init__(self, page, url, name):
        self.page, self.name = page, name
        self.url = "/".join(url.split("/")[:3])
        self.foreign_requests, self.actions = [], 0
        page.set_default_timeout(120_000)
        page.on("request", self._note)
        self.received = bytearray()
        page.on("websocket", lambda socket: socket.on("framereceived", self.received.extend))
        page.add_init_script(_COUNT_CLICKS)
        page.goto(url)

    def _note(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.foreign_requests.append(request.url)

    def settle(self):
        """Wait until the server has answered what was last done."""
        self.actions += 1
        for _ in range(2):
            self.page.wait_for_timeout(100)
            self.page.wait_for_function(f"() => {_IS_IDLE}", polling=20)
        assert self.page.get_by_test_id("stException").count() == 0

    def click(self, name, within=None, exact=True):
        (within or self.page).get_by_role("button", name=name, exact=exact).first.click()
        self.settle()

    def pick(self, name, within=None):
        """One of a row of choices."""
        (within or self.page).get_by_role("radio", name=name, exact=True).click()
        self.settle()

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.scroll_into_view_if_needed()
        self.page.wait_for_timeout(150)  # the list closes on a scroll, whose event comes late
        box.click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def fill(self, label, text, then="Tab"):
        self.field(label).fill(text)
        self.field(label).press(then)
        self.settle()

    def row(self, table, text):
        rows = self.page.get_by_role("table", name=table, exact=True).locator("tbody tr")
        return rows.filter(has_text=text).first

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def was_sent(self, text):
        """Whether the server has sent this since `received` was last cleared."""
        return text.encode() in self.received

    def go(self, screen):
        self.page.get_by_role("link", name=screen, exact=True).click()
        self.settle()

    def join(self):
        """On the page of an invitation: `open_tab(link_for(workspace, url, name)).join()`."""
        for label in ("Choose a password", "Type it again"):
            self.page.get_by_label(label).fill(PASSWORD)
        self.page.get_by_role("button", name="Join").click()
        expect(self.page.get_by_role("heading").first).to_be_visible()
        self.settle()
        return self

    def sign_in(self, name, password=PASSWORD):
        self.page.get_by_label("Name", exact=True).fill(name)
        self.page.get_by_label("Password").fill(password)
        self.page.get_by_role("button", name="Sign in").click()

    def open_picker(self):
        self.page.locator(".st-key-corner button").last.click()

    def act_as(self, person):
        self.open_picker()
        self.select("Acting as", person)

    def on_trail(self, text):
        """The row of a node or a clue on Write."""
        rows = self.page.get_by_role("list", name="Trail").get_by_role("listitem")
        return rows.filter(has=self.page.locator(".words", has_text=text)).first

    def menu(self, row, choice):
        self.on_trail(row).get_by_role("button", name="More").click()
        self.click(choice, self.on_trail(row).locator(".menu"))

    def make_clues(self, *facts):
        """Under Facts, once the counts have arrived: until then the rows may move."""
        expect(self.row("Facts", facts[0])).to_be_visible()
        expect(self.page.get_by_text("Counting its facts")).to_have_count(0)
        for fact in facts:
            self.click("Make a clue", self.row("Facts", fact))

    def open_evidence(self, clue):
        self.on_trail(clue).locator("button.tag").last.click()
        self.settle()

    def accept(self, passage):
        """Cite the first proposed passage, which must have these words."""
        expect(self.page.locator(".proposed").first).to_contain_text(passage)
        self.page.locator('[class*="st-key-cite-"] button').locator("visible=true").first.click()
        self.settle()

    def has_cited(self, clue):
        expect(self.on_trail(clue).locator("button.tag").last).to_have_text("cited")

    def has_passed(self, check, reason=""):
        """Wait until a check is among those that passed, and unfold them to read its reason."""
        fold = self.page.locator(".st-key-passed details")
        expect(fold.locator("summary")).to_contain_text(title_of(check))
        if reason:
            if fold.get_attribute("open") is None:
                self.unfold("Passed:")
            expect(self.row("Passed checks", reason)).to_contain_text(title_of(check))

    def send_to_review(self):
        self.click("Run checks")
        self.click("Send to review")

    def upload_from(self, address, file):
        """Fill in the form for a file that came from somewhere. "Save the file" then sends it."""
        self.click("All sources")
        self.unfold("Upload a file, and say where it came from")
        self.page.get_by_test_id("stForm").locator("input[type=file]").set_input_files(file)
        self.fill("The address that it came from, if any", address)

    def blur(self, clue, way):
        self.click("blur", self.on_trail(clue))
        self.click("Use", self.row("Choices", way))

    def unfold(self, title):
        summary = self.page.locator("summary").filter(has_text=title).first
        summary.click()
        self.settle()
        # While a fold is still opening, what is in it moves, and a scroll closes any open list.
        summary.evaluate(
            "one => Promise.allSettled(one.parentElement.getAnimations().map(a => a.finished))"
        )

    def select_in_source(self, words):
        """Drag the mouse over these words in the reader."""
        holder = self.page.locator(".reader .paper").get_by_text(words).first
        holder.scroll_into_view_if_needed()
        (left, top), (right, bottom) = holder.evaluate(_ENDS_OF_WORDS, words)
        self.page.mouse.move(left, top)
        self.page.mouse.down()
        self.page.mouse.move(right, bottom, steps=2)
        self.page.mouse.up()

    def use_selection(self, words, offer, typed=None):
        self.select_in_source(words)
        self.page.get_by_role("toolbar").get_by_role("button", name=re.compile(f"^{offer}")).click()
        if typed is not None:
            self.page.keyboard.insert_text(typed)
            self.page.keyboard.press("Enter")
        self.settle()

    @property
    def clicks(self):
        """How often a mouse button was pressed since the page was loaded."""
        return self.page.evaluate("window.clicks")

    def download(self, button):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=button).first.click()
        return started.value.path().read_bytes()

    def export(self):
        """On Release: the files of the download, by name."""
        self.click("Prepare the download")
        with zipfile.ZipFile(io.BytesIO(self.download(re.compile("Download ")))) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def picture(self, moment):
        """Keep a screenshot, if BACKTRAIL_TEST_PICTURES names a folder for them."""
        if folder := os.environ.get("BACKTRAIL_TEST_PICTURES"):
            self.page.wait_for_timeout(500)
            self.page.screenshot(path=Path(folder) / f"{self.name[5:25]}-{moment}.png")
