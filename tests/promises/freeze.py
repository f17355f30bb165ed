"""Write this version's folder, or with --added, record new names. scripts/promises runs it."""

import contextlib
import io
import json
import os
import shutil
import sqlite3
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from authoring.anchors.pool import add_file, claim_video
from authoring.anchors.subject_pool import add_subjects
from authoring.anchors.subjects import find_subjects
from authoring.checks.decisions import waive
from authoring.coauthor.by_hand import copy_brief, paste_proposal
from authoring.coauthor.tasks import WritingTask
from authoring.people.logins import join
from authoring.people.permissions import OWNER, Actor
from authoring.questions import editing, views
from authoring.reports.human_ratings import next_to_rate, rate
from authoring.review import blind, passes, rivals, studies
from authoring.rules.trail.subject_filters import SubjectFilter
from authoring.sets.quotas import set_quotas
from authoring.store.database import SQLITE_FILE
from authoring.store.tables import SQLModel
from authoring.team.accounts import invite
from authoring.workspace import open_workspace
from exports.formats import FORMATS
from schemas.reports import DIMENSIONS
from tests.promises.reading import PASSWORD, imported, read_back
from tests.promises.surface import ADDED, HERE, promised, surface
from tests.promises.tour import VERA, WORKSPACE, command, services, tour
from tests.servers.web import serving
from tests.videos import make_video

NOT_WORK = {"share", "password_guess", "worker", "unfinished_import", "earlier_pass"}
"""The tables that may be empty, as nothing that people made is in them."""


def main():
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        with serving(services) as url:
            lines = surface(tour(url))
        if sys.argv[1:] == ["--added"]:
            _write_lines(ADDED, {*ADDED.read_text().splitlines(), *(lines - promised())})
            return
        (made := Path(scratch, "made")).mkdir()
        _work_in_the_app()
        _freeze(made)
        _write_lines(made / "surface.txt", lines)
        for file in made.rglob("*.*"):
            _refuse_traces(file.name, file.read_bytes(), scratch)
        shutil.rmtree(folder := HERE / version("backtrail"), ignore_errors=True)
        shutil.copytree(made, folder)
        ADDED.write_text("")


def _work_in_the_app():
    """What no command does."""
    workspace, sue = open_workspace(Path(WORKSPACE)), Actor("sue")
    here = (workspace, OWNER)
    studies.start_study(*here, "pilot", 2, 120, 1)
    puzzle = blind.next_puzzle(workspace, sue, "pilot")
    blind.finish(workspace, sue, puzzle.id, "answered", "Tórshavn")
    passes.start_pass(*here, "pilot", 2)
    set_quotas(*here, "trails", {"Art": 3})
    lights = find_subjects(*here, SubjectFilter(kind="Q39715"), 1, "trails")
    add_subjects(*here, "trails", "Art", lights.subjects)
    rating = next_to_rate(workspace, sue, "deep").next
    rate(workspace, sue, "deep", rating.key, dict.fromkeys(DIMENSIONS, 7))

    video = add_file(*here, "trails", "Art", make_video(Path("harbour.mp4"), 1), "harbour.mp4")
    who = (*here, claim_video(*here, video))
    editing.revise(*who, lambda draft: draft.but(question="Which town is this?", answer="Skerrow"))
    rivals.raise_rival(workspace, VERA, who[-1], "Orvane")
    waive(*who, "evidence", "Seen in person.", seen_revision=views.show(*who).revision)
    editing.change(*who, lambda draft: draft.but(question="Which town, in words not yet saved"))
    copy_brief(*who, WritingTask("wording"))
    paste_proposal(*who, "A chat", '{"question": "Which port is this?", "answer": "Skerrow"}')
    for name in ("owner", "vera"):
        join(workspace.database, invite(*here, name).rpartition("/")[2], PASSWORD)
    workspace.database.engine.dispose()


def _freeze(made):
    (exports := made / "exports").mkdir()
    for name in FORMATS:
        command("export", "--set", "trails", "--format", name, "--out", exports / f"{name}.zip")
    command("report", "export", "--set", "deep", "--out", exports / "deep-research.zip")
    for log in Path(WORKSPACE).glob("graph/*/store/LOG*"):
        log.unlink()  # RocksDB's diary, which names folders and is never read
    command("backup", made / "backup.zip")
    # Held open, so that the files stay as they are while they are copied.
    with contextlib.closing(sqlite3.connect(Path(WORKSPACE, SQLITE_FILE))) as database:
        tables = SQLModel.metadata.tables.keys() - NOT_WORK
        if empty := [t for t in tables if not database.execute(f'SELECT 1 FROM "{t}"').fetchone()]:
            sys.exit(f"Nothing fills {', '.join(empty)}. Use them in {Path(__file__).name}.")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.make_archive(str(made / "workspace"), "zip", WORKSPACE)
    expected = {"workspace": read_back()}
    _require_work_of_co_author(expected["workspace"])
    expected["exports"] = {file.stem: imported(file, file.stem) for file in exports.iterdir()}
    text = json.dumps(expected, indent=1, ensure_ascii=False, sort_keys=True)
    (made / "expected.json").write_text(text + "\n", encoding="utf-8")


def _require_work_of_co_author(found):
    """A table may have rows and still lack the state that an upgrade could lose."""
    questions = [one for one in found.values() if isinstance(one, dict) and "shown" in one]
    held = {
        "waiting draft": found["inbox"].values(),
        "hardening run": found["hardenings"].values(),
        "proposal": [one["proposed"] for one in questions],
        "step to undo": [one["undone"] for one in questions],
    }
    if missing := [name for name, each in held.items() if not any(each)]:
        sys.exit(f"The workspace has no {', no '.join(missing)}, so nothing was written.")


def _refuse_traces(name, content, scratch):
    """No folder of this machine, and no host but the one that scripts/promises makes up."""
    if content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                _refuse_traces(f"{name}/{member}", archive.read(member), scratch)
        return
    for folder in (scratch, HERE.parents[1], sys.prefix, f"{Path.home()}/"):
        if os.fsencode(folder) in content:
            sys.exit(f"{name} holds the path {folder}, so nothing was written.")
    if content.count(b"host.identity") != content.count(b"host.identityinvented"):
        sys.exit(f"{name} holds this machine's name, so nothing was written.")


def _write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in sorted(lines)))


if __name__ == "__main__":
    main()
