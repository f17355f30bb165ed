"""What the datasheet says of the rules, and what a release made under the old rules exports."""

import json
import shutil
import zipfile
from pathlib import Path

from authoring.people.permissions import OWNER
from authoring.releases.releases import list_releases, release
from authoring.rules.gate.keys import digest
from authoring.workspace import open_workspace
from exports.exporter import export
from exports.formats import FORMATS
from tests.builders import Team, saying

FROZEN = Path(__file__).parents[1] / "promises" / "0.1.0"
BESIDE = ("datasheet.md", "manifest.json")


def files_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_misses_that_nobody_read_are_said_to_be_graded_by_rules_alone(tmp_path, serve):
    def datasheet():
        team.check()
        return export(OWNER, team.freeze(), FORMATS["csv"], tmp_path / "q")[1].read_text()

    team = Team(tmp_path / "team", serve)
    team.model = saying("Olaf Berg")
    team.demand(samples=1)
    team.write()
    sheet = datasheet()
    assert "graded by rules alone, which no judge or person read: 1." in sheet
    assert "old rules" not in sheet
    team.configure(judge={"model": "judge"})
    team.edit(topic="Art")
    assert "rules alone" not in datasheet()


def test_an_old_release_exports_as_it_did_but_for_the_label(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKTRAIL_GRAPH_KIND", "embedded")
    shutil.unpack_archive(FROZEN / "workspace.zip", tmp_path / "old")
    workspace = open_workspace(tmp_path / "old")
    number = len(list_releases(workspace, OWNER, "trails"))
    bundle = release(workspace, OWNER, "trails", number)
    for name in ("jsonl", "csv", "browsecomp"):
        export(OWNER, bundle, FORMATS[name], tmp_path / "now.zip")
        then, now = files_in(FROZEN / "exports" / f"{name}.zip"), files_in(tmp_path / "now.zip")
        sheet, manifest = (f"questions{FORMATS[name].suffix}.{end}" for end in BESIDE)
        paragraphs = now.pop(sheet).decode().split("\n\n")
        assert "checked under the old rules" in paragraphs.pop(3)
        lines = zip(
            "\n\n".join(paragraphs).splitlines(), then.pop(sheet).decode().splitlines(), strict=True
        )
        # The table of models has gained a last column, for the reasoning that was asked for.
        assert [new for new, old in lines if not new.startswith(old)] == []
        assert json.loads(now.pop(manifest))["rows"] == json.loads(then.pop(manifest))["rows"]
        assert now == then


def test_the_digest_of_a_release_is_made_as_it_always_was(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    team.write(topic="Art")
    edition = team.freeze().edition
    contents = digest(edition.set.protocol, {team.id: (team.view.revision, "Art", "")}, {})
    assert edition.digest == digest(contents, None, [])
