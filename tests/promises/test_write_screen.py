"""Every question that a release stored opens whole on Write, and opening it changes nothing."""

import json
import shutil
import sqlite3
from contextlib import ExitStack, closing
from html import unescape
from unittest.mock import patch

import pytest
from streamlit.testing.v1 import AppTest

from app.context import PageContext
from app.screens.write.state import Place
from authoring.people.permissions import OWNER
from authoring.questions.editing import discard
from authoring.rules.gate.gate import title_of
from authoring.sets.sets import list_sets
from authoring.store.tables import SQLModel
from authoring.workspace import open_workspace
from tests.promises.surface import HERE

STEPS = ("1 Anchor", "2 Evidence", "3 Invert", "4 Check")
ELEMENTS = (
    "copy._copy",
    "download._download",
    "editor._editor",
    "player._player",
    "player._uploader",
    "reader._reader",
    "table._table",
    "trail_list._list",
)
QUESTIONS = [
    pytest.param(file.parent, stored, id=f"{file.parent.name}-{name}")
    for file in sorted(HERE.glob("*/expected.json"))
    for name, stored in json.loads(file.read_bytes())["workspace"].items()
    if isinstance(stored, dict) and "working copy" in stored
]


def _page(context):
    from app.screens.write import frame
    from app.widgets.actions import finish_background_actions

    finish_background_actions()
    frame.draw(context)


class Write:
    """The Write screen without a browser. Our own elements only note what they are given."""

    def __init__(self, context, question_id):
        self.app = AppTest.from_function(_page, args=[context], default_timeout=60)
        self.app.query_params["q"] = question_id
        self.run()

    def run(self):
        self.elements = {}
        with ExitStack() as stack:
            for name in ELEMENTS:
                stack.enter_context(patch(f"app.widgets.{name}", self._note))
            self.app.run()
        assert not self.app.exception
        assert not self.app.error

    def _note(self, data, key=None, **_):
        self.elements[key] = data

    def element(self, name):
        return next(data for key, data in self.elements.items() if key.startswith(f"{name}-"))

    def click(self, label):
        next(button for button in self.app.button if button.label == label).click()
        self.run()
        self.run()  # A click in a step draws only that step.

    def set(self, key, value):
        self.app.session_state[key] = value
        self.run()

    @property
    def text(self):
        """All that is drawn, with a table's titles joined up again."""
        own = [unescape(element.proto.body) for element in self.app.get("html")]
        rows = [
            " ".join([row["lead"], "".join(row["title"]), row["detail"], str(row["cells"])])
            for key, table in self.elements.items()
            if str(key).startswith("table-")
            for row in table["rows"]
        ]
        return "\n".join([*own, *rows])


def rows_of(workspace):
    with closing(sqlite3.connect(workspace.root / "backtrail.db")) as db:
        tables = set(SQLModel.metadata.tables) - {"worker"}  # The app's worker beats meanwhile.
        return {name: db.execute(f'SELECT * FROM "{name}"').fetchall() for name in tables}


def traces_of(record):
    """Return words that the Check step must show for a stored record."""
    body = record["body"]
    match body["kind"]:
        case "reply":
            return [body["text"]]
        case "vote":
            return [record["by"], body["comment"]]
        case "attempt" | "rival":
            return [body["answer"]]
        case "waiver":
            return [body["reason"]]
    return []


@pytest.mark.parametrize(("folder", "stored"), QUESTIONS)
def test_a_stored_question_opens_whole_in_every_step(folder, stored, tmp_path):
    shutil.unpack_archive(folder / "workspace.zip", tmp_path)
    draft, shown = stored["working copy"], stored["shown"]
    with closing(sqlite3.connect(tmp_path / "backtrail.db")) as db:
        query = "SELECT document FROM record WHERE question_id = ?"
        records = [json.loads(row[0]) for row in db.execute(query, [shown["id"]])]
    workspace = open_workspace(tmp_path)
    (its_set,) = (one for one in list_sets(workspace, OWNER) if one.name == shown["set"])
    before = rows_of(workspace)

    write = Write(PageContext(workspace, OWNER, its_set), shown["id"])
    for step in STEPS:
        write.click(step)
        assert write.element("question")["text"] == draft["question"]
        assert write.element("answer")["text"] == draft["answer"]
        listed = {row["id"]: row for row in write.element("trail")["rows"] if row["number"]}
        assert {key: (row["number"], row["text"]) for key, row in listed.items()} == {
            clue["id"]: (number, clue["stretch"] or clue["text"])
            for number, clue in enumerate(draft["clues"], 1)
        }

    cited = ""
    write.click("2 Evidence")
    for clue in draft["clues"]:
        write.app.session_state[f"clue-{shown['id']}"] = clue["id"]
        write.set(f"place-{shown['id']}", Place("clue"))
        cited += write.text
    assert [one["quote"] for one in draft["citations"] if one["quote"] not in cited] == []
    write.click("4 Check")
    write.set(f"section replies-{shown['id']}", True)
    assert rows_of(workspace) == before

    discard(workspace, OWNER, shown["id"])  # The records are about the saved revision.
    write.run()
    traces = [words for record in records for words in traces_of(record)]
    assert traces
    assert [words for words in traces if words not in write.text] == []
    assert [check for check in shown["checks"] if title_of(check) not in write.text] == []
