"""A full disk: a tmpfs in a mount namespace of our own, with the workspace and temporary files.

Each action runs with nothing to spare, and then with more and more, so that it runs out at a
different place each time. It must finish, or refuse in words and leave things as they were.
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from authoring.errors import BacktrailError
from authoring.evidence.sources import save_upload
from authoring.outside.corpus import Corpus
from authoring.people.permissions import OWNER
from authoring.questions import editing, views
from authoring.releases import releases
from authoring.sets.importing import import_questions
from authoring.store.backup.archive import Reader
from authoring.team import backups
from authoring.team.setup import add_to_corpus, configure, use_graph
from authoring.workspace import open_workspace
from exports import exporter, formats
from exports.incoming.import_reader import open_import
from tests.benchmarks._findings import Row
from tests.benchmarks._kills import unsound
from tests.builders import SET, Team

SPARE = [0, *(4096 * 3**n for n in range(10))]


def fill(disk, spare):
    with (disk / "ballast").open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - spare)


def contents(folder):
    return sorted(str(one.relative_to(folder)) for one in folder.rglob("*"))


def squeeze(row, workspace, act, state):
    """`state` gives what a refusal must leave alone, and a success must change."""
    disk = workspace.root.parent
    for spare in SPARE:
        with workspace.database.engine.connect() as db:  # or the log's old pages would be room
            db.connection.driver_connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        before, error = state(), None
        fill(disk, spare)
        try:
            act()
        except Exception as raised:  # noqa: BLE001
            error = raised
        (disk / "ballast").unlink()
        row.trials += 1
        row.failures += unsound(workspace)
        if error is None:
            row.expect(spare, "it needed no room, so the trial shows nothing")
            row.expect(state() != before, "it claimed success, and did nothing")
            return
        said = isinstance(error, BacktrailError) and any(w in str(error) for w in ("space", "disk"))
        row.expect(said, f"{error!r}")
        row.expect(state() == before, f"it was refused, and left a change: {error!r}")
    row.failures.append("it never succeeded")


def trials(root):
    disk = root / "disk"
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=True)
    team = Team(disk / "workspace", lambda _: "http://127.0.0.1:9")
    workspace = team.workspace
    team.write()
    (out := disk / "out").mkdir()
    (disk / "tmp").mkdir()
    os.environ["TMPDIR"] = tempfile.tempdir = str(disk / "tmp")
    here = (workspace, OWNER, SET)
    one = (workspace, OWNER, editing.new_question(*here))
    rows = ({"question": f"Who sailed ferry {n}?", "answer": f"Captain {n}"} for n in range(20))
    (root / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (root / "pages.jsonl").write_text('{"url": "http://a.test/", "title": "A", "text": "Ferries"}')
    item, name = (
        "<http://www.wikidata.org/entity/Q1>",
        "<http://www.w3.org/2000/01/rdf-schema#label>",
    )
    fact = f"{item} <http://www.wikidata.org/prop/direct/P31> {item} .\n"
    (root / "graph.nt").write_text(f'{item} {name} "Ferry"@en .\n{fact}')

    def draft(*, working):
        return lambda: views.show(*one, working=working).draft

    def take_in():
        with open_import(root / "in.jsonl") as found:
            import_questions(*here, found.questions())

    def export(name):
        exporter.export(OWNER, releases.drafts(*here), formats.find_format(name), out / name)

    def back_up():
        backups.back_up(workspace, OWNER, out / "backup.zip")
        with (out / "backup.zip").open("rb") as stream:
            Reader(out, stream).verify()

    def restore():
        backups.restore(out / "backup.zip", out / "restored")

    def settings():
        return open_workspace(workspace.root).settings

    def found():
        return Corpus(workspace.root).get("http://a.test/")

    written = partial(contents, out)
    for fault, actions in {
        "typing, saving and uploading": [
            (
                lambda: editing.set_question_text(*one, "Who sailed? " * 20, [""]),
                draft(working=True),
            ),
            (lambda: editing.save(*one), draft(working=False)),
            (lambda: save_upload(*one, "a.txt", b"Ferries sail. " * 2000), draft(working=True)),
        ],
        "import": [(take_in, lambda: len(releases.drafts(*here).entries))],
        "release": [(lambda: releases.freeze(*here), lambda: releases.list_releases(*here))],
        "export, in each format": [(partial(export, name), written) for name in formats.FORMATS],
        "backup and restore": [(back_up, written), (restore, written)],
        "settings, corpus and graph": [
            (lambda: configure(workspace, OWNER, contact="lead@example.org"), settings),
            (lambda: add_to_corpus(workspace, OWNER, [root / "pages.jsonl"]), found),
            (
                lambda: use_graph(workspace, OWNER, [root / "graph.nt"]),
                lambda: workspace.graph_identity,
            ),
        ],
    }.items():
        row = Row(f"full disk: {fault}")
        for act, state in actions:
            squeeze(row, workspace, act, state)
        row.seen = f"{row.trials - len(actions)} ran out of room"
        yield row


def run(root):
    (root / "disk").mkdir()
    subprocess.run(["unshare", "-rm", sys.executable, "-m", __name__, root], check=True)
    return pickle.loads((root / "rows").read_bytes())


if __name__ == "__main__":
    Path(sys.argv[1], "rows").write_bytes(pickle.dumps(list(trials(Path(sys.argv[1])))))
