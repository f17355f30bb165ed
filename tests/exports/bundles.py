"""Bundles made by hand, and text that loaders like to change."""

from datetime import UTC, datetime

from authoring.people.permissions import OWNER
from authoring.releases.bundle import Bundle, Entries
from authoring.sets.sets import create_set
from authoring.workspace import make_workspace
from exports.exporter import export
from exports.formats import FORMATS
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.sets import Edition, Entry, QuestionSet

ANSWERS = ["007", "NA", "None", "1987-03-02", "=1+1", '青岚号, "二世"', "two\nlines\r\nor three"]
WORDING = "Sold for $40 {net},\nthen\u2028for *what*?"
MADE_AT = datetime(2026, 3, 2, tzinfo=UTC)
SET = QuestionSet(name="pilot", protocol=PRESETS["solo"], language="no")


def workspace_in(folder):
    workspace = make_workspace(folder)
    create_set(workspace, OWNER, SET.name, SET.protocol)
    return workspace


def entry(id_, *, split=None, records=(), **fields):
    draft = Draft(**{"question": WORDING, "answer": "Quillhaven", "topic": "Art", **fields})
    return Entry(
        id=id_, revision=1, draft=draft, gate={}, not_counted=(), split=split, records=records
    )


def tricky():
    """The first has aliases, and the others have none."""
    return [
        entry(f"q{n}", question=f"{n}. {WORDING}", answer=text, aliases=[] if n else ANSWERS[1:])
        for n, text in enumerate(ANSWERS)
    ]


def bundle_of(workspace, entries):
    documents = Entries(workspace.root, (one.model_dump_json() for one in entries))
    return Bundle(workspace, Edition(set=SET, release=None, made_at=MADE_AT), documents)


def ship(workspace, entries, name, path, **options):
    return export(OWNER, bundle_of(workspace, entries), FORMATS[name], path, **options)[0]
