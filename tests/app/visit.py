"""The whole app without a browser, used with the verbs of `tests.browser.driver.Tab`.

A test asks for the fixture `visit`, and calls it with a workspace. Jobs and background work end
before a click returns, so there is nothing to wait for.
"""

import io
import json
import re
import time
import zipfile
from functools import partial
from html import unescape
from uuid import uuid4

import streamlit as st
from streamlit.testing.v1 import AppTest

from app import routes
from app.screens import SCREENS
from authoring.errors import BacktrailError
from authoring.jobs.jobs import JobProgress
from authoring.rules.gate.gate import title_of

_ELEMENTS = (
    "widgets.table._table",
    "widgets.trail_list._list",
    "widgets.editor._editor",
    "widgets.reader._reader",
    "widgets.download._download",
    "widgets.copy._copy",
    "widgets.player._player",
    "widgets.player._uploader",
    "screens.reports.fact._cited",
)
_PATHS = {screen.title: path for path, screen in SCREENS["questions"].items()}


def do_without_browser_and_worker(monkeypatch):
    for path in _ELEMENTS:
        monkeypatch.setattr(f"app.{path}", partial(_stand_in, path.rpartition(".")[2]))
    monkeypatch.setattr("app.widgets.actions._WAIT_BEFORE_PROGRESS", 120)
    monkeypatch.setattr(type(st.context), "url", "http://127.0.0.1/")
    problems = {}
    jobs = property(lambda context: _JobsAtOnce(context.workspace, problems))
    monkeypatch.setattr("app.context.PageContext.jobs", jobs)


def _stand_in(kind, data, key=None, **options):
    """Draw one of our own elements as a text box that holds its data and takes its messages."""

    def receive():
        st.session_state[key] = message = json.loads(st.session_state[f"stand-in {key}"])
        for name in message:
            options[f"on_{name}_change"]()

    key = key or uuid4().hex
    held = json.dumps(data, ensure_ascii=False)
    st.text_input(kind, key=f"stand-in {key}", placeholder=held, on_change=receive)


class _JobsAtOnce:
    def __init__(self, workspace, problems):
        self.workspace, self.problems = workspace, problems

    def enqueue(self, job, actor, subject, *options, **named):
        arguments = job.request(self.workspace, actor, subject, *options, **named)
        self.problems.pop((job.name, subject), None)
        try:
            job.work(self.workspace, actor, subject, *arguments)
        except BacktrailError as error:
            self.problems[job.name, subject] = str(error)

    def progress(self, job, actor, subject):
        return JobProgress(problem=self.problems.get((job.name, subject), ""))


def _page(root):
    from app.main import draw

    draw(root)


def _plain(markdown):
    return re.sub(r"\\(.)|\*\*", lambda found: found[1] or "", markdown)


def _without_tags(markup):
    return unescape(re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]*>", "", markup))


class Row(str):
    """The words of a row of a table or of the trail, with the box and the data behind them."""

    __slots__ = ("box", "data")

    def __new__(cls, parts, box, data):
        row = super().__new__(cls, " | ".join(parts))
        row.box, row.data = box, data
        return row


class Visit:
    """One person's session. It opens on `screen`, with `query` in the address."""

    def __init__(self, workspace, screen="Home", person="owner", **query):
        self.app = AppTest.from_function(_page, args=[workspace.root], default_timeout=180)
        self.app.session_state["choices"] = {"person": person}
        self.received = bytearray()
        self.go(screen, **query)

    def run(self):
        state = self.app.session_state
        # AppTest does not keep a fold open.
        for fold in self.app.expander:
            if fold.key and fold.key in state and state[fold.key]:
                state[fold.key] = True
        self.app.run()
        assert not self.app.exception, (
            self.app.exception[0].value,
            self.app.exception[0].stack_trace,
        )
        for one in self._drawn():
            self.received += one.proto.SerializeToString()

    def until(self, text):
        """Draw the page again until it shows this, for work that a test has made slow."""
        deadline = time.monotonic() + 120
        while text not in self.text and time.monotonic() < deadline:
            time.sleep(0.5)
            self.run()
        self.sees(text)

    def go(self, screen, **query):
        self.app.session_state["destination"] = (_PATHS[screen], query)
        self.run()

    def act_as(self, person):
        self.select("Acting as", person)

    def _drawn(self):
        return [one for one in (*self.app.main, *self.app.toast) if one.proto is not None]

    def elements(self, kind):
        """Each of our own elements of this kind, as its stand-in and its data."""
        boxes = (box for box in self.app.text_input if box.label == f"_{kind}")
        return [(box, json.loads(box.placeholder)) for box in boxes]

    def _send(self, box, **message):
        box.set_value(json.dumps(message))
        self.run()

    def click_in(self, box, payload):
        """Send what one of our own elements sends for a click."""
        self._send(box, clicks=[[uuid4().hex, payload]])

    @property
    def text(self):
        lines = [_without_tags(one.value) for one in self.app.get("html")]
        for one in self._drawn():
            if one.type == "popover":
                lines.append(_plain(one.proto.popover.label))
            elif one.type != "html":
                lines.append(_plain(getattr(one, "label", "") or getattr(one.proto, "body", "")))
        return "\n".join(filter(None, (*lines, *self.rows(), *self.trail)))

    def sees(self, text):
        assert text in self.text, f"{text!r} is not in:\n{self.text}"

    def was_sent(self, text):
        """Whether a page has held this since `received` was last cleared."""
        return text.encode() in self.received

    def _first(self, found, wanted):
        first = next(iter(found), None)
        assert first is not None, f"{wanted!r} is not in:\n{self.text}"
        return first

    def widget(self, label, *kinds, exact=True):
        """The first of Streamlit's widgets of these kinds that has this label."""
        labelled = ((one, _plain(one.label)) for kind in kinds for one in self.app.get(kind))
        found = (one for one, its in labelled if (label == its if exact else label in its))
        return self._first(found, label)

    def rows(self, table=None):
        return [
            Row(
                [row["lead"], "".join(row["title"]), row["detail"]]
                + [cell["text"] for cell in row["cells"]],
                box,
                row,
            )
            for box, data in self.elements("table")
            if table in (None, data["name"])
            for row in data["rows"]
        ]

    def row(self, table, text):
        return self._first((row for row in self.rows(table) if text in row), (table, text))

    def click(self, name, row=None, exact=True):
        """Press a button of the page, or of a table: that of `row`, or else the first."""
        row = row or next((one for one in self.rows() if name in one.data["actions"]), None)
        if row is None:
            self.widget(name, "button", exact=exact).click()
            self.run()
        else:
            assert name in row.data["actions"]
            self.click_in(row.box, f"{row.data['id']} {name}")

    def tick(self, row):
        self.click_in(row.box, {row.data["id"]: True})

    def pick(self, name, label=None):
        """One of a row of choices."""
        groups = (*self.app.button_group, *self.app.radio)
        found = (one for one in groups if str(name) in one.options and label in (None, one.label))
        self._first(found, name).set_value(name)
        self.run()

    def select(self, label, option):
        box = self.widget(label, "selectbox")
        box.select_index(self._first((n for n, o in enumerate(box.options) if option in o), option))
        self.run()

    def field(self, label, exact=True):
        return self.widget(label, "text_input", "text_area", "number_input", exact=exact)

    def fill(self, label, value, then=None):
        """Type in a field. In a form, `then` names the button that sends it."""
        for box, data in self.elements("editor"):
            if data["label"] == label:
                typed = {"id": uuid4().hex, "text": value, "bases": [data["text"]], "at": 0}
                self._send(box, typed={"": typed | {"inbox": data["typing"]["inbox"]}})
                return
        self.field(label).set_value(value)
        if then:
            self.click(then)
        else:
            self.run()

    def unfold(self, title):
        self.app.session_state[self.widget(title, "expander", exact=False).key] = True
        self.run()

    def upload(self, name, content):
        """Choose a file. Call `run` next, or send the form."""
        self.app.file_uploader[-1].set_value((name, content, "application/octet-stream"))

    def download(self, label):
        found = (data for _, data in self.elements("download") if label in data["label"])
        content = routes._contents[self._first(found, label)["url"].rpartition("/")[2]].make()
        if isinstance(content, str):
            return content.encode()
        return content if isinstance(content, bytes) else content.read_bytes()

    def export(self):
        """On Release: the files of the download, by name."""
        self.click("Prepare the download")
        with zipfile.ZipFile(io.BytesIO(self.download("Download "))) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    @property
    def trail(self):
        return [
            Row([row["text"], row["detail"], *(tag["text"] for tag in row["tags"])], box, row)
            for box, data in self.elements("list")
            for row in data["rows"]
        ]

    def on_trail(self, text):
        return self._first((row for row in self.trail if text in row.data["text"]), text)

    def menu(self, text, choice):
        """Press one of the tags of a row on the trail, or a choice in its menu."""
        row = self.on_trail(text)
        assert choice in (*row.data["menu"], *(tag["text"] for tag in row.data["tags"]))
        self.click_in(row.box, [row.data["id"], choice])

    def start_from(self, seed, candidate=None):
        self.click("New question")
        self.fill("Seed fact", seed)
        self.click("Choose", self.row("Candidates", candidate or seed))

    def make_clues(self, *facts):
        for fact in facts:
            self.click("Make a clue", self.row("Facts", fact))

    def add_clue(self, words):
        self.fill("A clue in your own words", words, then="Add clue")

    def blur(self, clue, way):
        self.menu(clue, "blur")
        self.click("Use", self.row("Choices", way))

    def open_evidence(self, clue):
        self.menu(clue, self.on_trail(clue).data["tags"][-1]["text"])

    def cite_best_passage(self):
        """In the reader: select the passage that is marked as the best, and cite it."""
        ((box, data),) = self.elements("reader")
        span = next(mark["span"] for mark in data["marks"] if mark["kind"] == "best")
        offer = next(one["label"] for one in data["offers"] if "Cite for" in one["label"])
        self.click_in(box, {"offer": offer, "span": span, "typed": ""})

    def has_cited(self, clue):
        assert self.on_trail(clue).endswith("| cited")

    def has_passed(self, check, reason=""):
        assert reason in self.row("Passed checks", title_of(check))

    def send_to_review(self):
        self.click("Run checks")
        self.click("Send to review")
