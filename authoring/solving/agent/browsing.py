"""The tools that drive Chromium. A tool's docstring is what the model is told."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from authoring.errors import InputError
from authoring.outside.fetch.browser import DownloadedFile, Tab, guarded_browser
from authoring.outside.fetch.guard import web_address
from authoring.reading.read import read
from authoring.solving.agent.observations import OLD_CHARACTERS, Observation, lines_of, text_window
from authoring.solving.agent.web import NO_IMAGES_MESSAGE, Web

if TYPE_CHECKING:
    from playwright.sync_api import Locator

_TIMEOUT = 20_000  # milliseconds
_CONTROLS = """body => {
    body.querySelectorAll("[data-agent-n]").forEach(old => old.removeAttribute("data-agent-n"));
    const all = body.querySelectorAll(`a[href], button, input, select, textarea, summary, video,
        iframe, [onclick], [contenteditable], [role=button], [role=link], [role=tab]`);
    return [...all].filter(one => one.getClientRects().length).map((one, n) => {
        one.setAttribute("data-agent-n", n + 1);
        const label = one.labels?.[0]?.innerText || one.ariaLabel || one.placeholder || one.name;
        const text = one.options ? [...one.options].map(option => option.label).join(" | ")
            : (one.innerText || String(one.value ?? "") || one.title).slice(0, 100);
        const address = one.href || one.currentSrc || one.src;
        return [`[${n + 1}]`, one.localName, one.getAttribute("type"), label, text,
            one.checked && "(checked)", /^http/.test(address) && address]
            .filter(Boolean).join(" ").replace(/\\s+/g, " ");
    }).join("\\n");
}"""


@dataclass
class Browsing:
    """The agent's browser tools, which share one tab that opens when it is first needed."""

    web: Web
    closing: contextlib.ExitStack
    downloads: list[DownloadedFile] = field(default_factory=list)

    def go_to(self, url: str) -> Observation:
        """Open an address in the browser. A file is downloaded."""
        address = str(web_address(url))
        return self._perform(lambda: self._tab.open(address))

    def read_browser(self, start: int = 0) -> Observation:
        """Read the browser's page, from character `start`."""
        return self._page_observation(text_window(self._body().inner_text(), start))

    def list_controls(self, start: int = 0) -> Observation:
        """Number the page's links, buttons and fields. `start` skips characters of a long list."""
        return self._page_observation(text_window(self._body().evaluate(_CONTROLS), start))

    def click(self, control: int) -> Observation:
        """Click a control, by its number from list_controls."""
        return self._perform(self._control(control).click)

    def fill(self, control: int, text: str) -> Observation:
        """Type into a field, or choose an option of a select, by its number from list_controls."""
        found = self._control(control)
        if found.evaluate("one => one.localName") == "select":
            return self._perform(lambda: found.select_option(text))
        return self._perform(lambda: found.fill(text))

    def press_key(self, key: str) -> Observation:
        """Press a key, such as Enter, Escape or ArrowDown."""
        body = self._body()
        focused = body.locator(":focus")
        return self._perform(lambda: (focused.first if focused.count() else body).press(key))

    def scroll(self, pixels: int = 600) -> Observation:
        """Scroll down, or up if negative."""
        body = self._body()
        return self._perform(lambda: body.evaluate("(_, pixels) => scrollBy(0, pixels)", pixels))

    def screenshot(self) -> Observation:
        """See the visible part of the browser's page."""
        if not self.web.sees:
            raise InputError(NO_IMAGES_MESSAGE)
        page = self._body().page
        return Observation(page.url, images=(page.screenshot(type="jpeg"),), urls=(page.url,))

    def list_downloads(self) -> Observation:
        """Number the files that the browser has downloaded."""
        return Observation(self._download_list(0))

    def read_download(
        self, number: int, pattern: str = "", first_line: int = 1, last_line: int = 0
    ) -> Observation:
        """Read a download, even a ZIP: whole, by lines, or lines with a pattern like `cat|dog`."""
        if not 1 <= number <= len(self.downloads):
            raise InputError(f"There is no download {number}. Use list_downloads.")
        file = self.downloads[number - 1]
        reading = read(file.content, name=file.name, media_type=file.media_type)
        if reading.modality == "image" and self.web.sees:
            return self.web.shown(file)
        # The pattern is matched as plain words, since a regular expression can run for ever.
        lines, wanted = lines_of(reading), pattern.casefold().split("|")
        chosen = (
            f"{n}: {line}"
            for n, line in enumerate(lines, 1)
            if first_line <= n <= (last_line or n) and any(w in line.casefold() for w in wanted)
        )
        heading = f"{file.name} has {len(lines)} lines."
        return Observation(text_window("\n".join([heading, *chosen])), urls=(file.url,))

    @cached_property
    def _tab(self) -> Tab:
        settings = self.web.workspace.settings
        browser = guarded_browser(
            settings.fetch.allow_hosts,
            contact=settings.contact,
            pictures=True,
            downloads=self.downloads,
            deadline=self.web.deadline,
        )
        tab = self.closing.enter_context(browser)
        tab.page.set_default_timeout(_TIMEOUT)
        return tab

    def _body(self) -> "Locator":
        if "_tab" not in vars(self) or not self._tab.page.url.startswith("http"):
            raise InputError("No page is open. Use go_to first.")
        self._tab.renew()
        return self._tab.page.locator("body").first

    def _control(self, number: int) -> "Locator":
        body, selector = self._body(), f'[data-agent-n="{number}"]'
        # Unlike `count`, this gives up on a page whose script never ends.
        if not body.evaluate("(body, selector) => !!body.querySelector(selector)", selector):
            raise InputError(f"This page has no control {number}. Use list_controls.")
        return body.locator(selector).first

    def _perform(self, act: Callable[[], object]) -> Observation:
        """Perform an action, and return the files that it downloaded or else the page's text."""
        before = len(self.downloads)
        act()
        # This waits for the page to settle, and raises an error if a request was refused.
        self._tab.saved()
        if new := self.downloads[before:]:
            urls = tuple(file.url for file in new)
            return Observation(f"Downloaded:\n{self._download_list(before)}", urls=urls)
        text = self._body().inner_text()
        more = "\n[Use read_browser for the rest.]" if len(text) > OLD_CHARACTERS else ""
        return self._page_observation(text[:OLD_CHARACTERS] + more)

    def _page_observation(self, text: str) -> Observation:
        return Observation(f"{self._tab.page.url}\n{text}", urls=(self._tab.page.url,))

    def _download_list(self, first: int) -> str:
        files = list(enumerate(self.downloads, 1))[first:]
        return "\n".join(f"[{n}] {file.name}, {len(file.content):,} bytes" for n, file in files)
