"""What goes with every format: the manifest, the datasheet, canaries, privacy and whole files."""

import csv
import errno
import hashlib
import io
import json
import multiprocessing
import os
import pty
import resource
import shlex
import shutil
import signal
import subprocess
import zipfile
from contextlib import contextmanager

import pyrage
import pytest

from authoring.checks.decisions import waive
from authoring.errors import InputError, StorageError
from authoring.evidence.citations import cite
from authoring.evidence.sources import save_page
from authoring.people.permissions import OWNER
from authoring.questions.editing import change
from authoring.releases.canaries import texts_in, trace
from authoring.releases.releases import freeze, release
from exports.encryption import Encryption
from exports.exporter import export
from exports.formats import FORMATS, ExportFormat
from schemas.trail import Clue
from tests.builders import SET, SOLVERS, Team, saying
from tests.exports.bundles import entry, ship, workspace_in
from tests.servers.web import Response

SECRET, PASSPHRASE = "Quillhaven", "correct horse battery"


@pytest.fixture
def team(tmp_path, serve):
    """Release 2 corrects one question, whose answer is in its source, topic and waiver too."""
    team = Team(tmp_path / "team", serve)
    team.configure(fetch={"allow_hosts": ["127.0.0.1"]})
    team.model = saying("Ines Holm")
    team.write(answer="Olaf Berg")
    team.freeze()
    page = f"<title>{SECRET}</title><p>Captain {SECRET} later painted lighthouses.</p>"
    site = serve(lambda request: Response(page))
    clue = Clue(kind="sentence", text="later painted lighthouses")
    team.edit(answer=SECRET, topic=f"{SECRET} studies", clues=(clue,))
    source = team.do(save_page, OWNER, f"{site}/quillhaven")
    quoted = (team.workspace, source.id, clue.id, f"{SECRET} later painted")
    team.do(change, OWNER, lambda draft: cite(draft, *quoted))
    team.edit(OWNER)
    team.demand(searches=5, samples=1, approvals=1, attempts=5)
    team.check(), team.submit(), team.approve()
    team.attempts(SECRET, None)
    team.decide(waive, OWNER, "reviewers", f"Nobody else knows {SECRET}")
    team.write(question="Who is Olaf Berg?", answer="Olaf Berg")
    team.bundle = team.freeze()
    assert (team.bundle.edition.release, len(team.bundle.entries)) == (2, 1)
    return team


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything_in(path):
    """Every name and byte, with archives and Parquet opened."""
    import pyarrow.parquet

    found = []
    for name, content in contents(path).items():
        found += [name, content.decode("latin-1")]
        if name.endswith(".parquet"):
            found.append(str(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()))
        elif name.endswith(".xlsx"):
            found.append(everything_in(io.BytesIO(content)))
    return "\n".join(found).lower()


def test_every_format_is_repeatable_hashed_traceable_and_keeps_its_secrets(team, tmp_path):
    first, again = tmp_path / "first.zip", tmp_path / "again.zip"
    for name, file_format in FORMATS.items():
        export(OWNER, team.bundle, file_format, first, recipient=name)
        later = release(team.workspace, OWNER, SET, 2)
        export(OWNER, later, file_format, again, recipient=name)
        assert first.read_bytes() == again.read_bytes(), name

        files = contents(first)
        manifest = json.loads(files.pop(next(n for n in files if n.endswith("manifest.json"))))
        assert manifest["files"] == {n: hashlib.sha256(c).hexdigest() for n, c in files.items()}
        assert [c.recipient for c in trace(team.workspace, OWNER, texts_in(first))] == [name]

        # Fault 10 of the field survey.
        assert (SECRET.lower() in everything_in(first)) != file_format.scrambled, name
        for person in ("vera", SOLVERS[0].name):
            assert person not in everything_in(first).replace("overa", "").replace("evera", "")
        export(OWNER, team.bundle, file_format, first, answers=False)
        assert SECRET.lower() not in everything_in(first), name
        assert "olaf" not in everything_in(first), name


def test_the_datasheet_and_errata_come_from_the_records(team, tmp_path):
    written = export(OWNER, team.bundle, FORMATS["jsonl"], tmp_path / "out" / "q.jsonl")
    _, sheet, errata, manifest = (path.read_text("utf-8-sig") for path in written)
    for line in (
        "The questions cite 1 source from 1 publisher",
        "(closed-book) | 1 | 0 | 0 | 20",
        "| searxng | 5 | 20",
        "Verified: 1 of 1, by 1 person",
        "1 of 2 solved it, by 2 people",
        "| reviewers | 1 |",
        "| wording | 1 |",
        "corrected since an earlier release: 1.",
    ):
        assert line in sheet
    assert f",1,Olaf Berg,{SECRET}," in errata
    (row,) = json.loads(manifest)["rows"]
    assert (row["waived"], row["corrected"]) == (["reviewers"], True)
    export(OWNER, team.bundle, FORMATS["browsecomp"], written[0])
    assert not written[2].exists()


def test_one_split_goes_out_alone(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    ids = {team.write() for _ in range(3)}
    with pytest.raises(InputError, match="no public question"):
        export(OWNER, team.freeze(), FORMATS["jsonl"], tmp_path / "q", split="public")
    bundle, found = freeze(team.workspace, OWNER, SET, 0.3), {}
    for split in ("public", "private"):
        file, *_ = export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "q", split=split)
        found[split] = {json.loads(line)["id"] for line in file.read_bytes().splitlines()}
        assert [copy.split for copy in trace(team.workspace, OWNER, texts_in(file))] == [split]
    assert (len(found["public"]), found["public"] ^ found["private"]) == (1, ids)


def test_age_opens_a_bundle_with_the_command_that_is_offered(team, tmp_path):
    if not shutil.which("age"):
        pytest.skip("needs age on PATH")
    identity = pyrage.x25519.Identity.generate()
    (tmp_path / "PRIVATE-KEY-FILE").write_text(str(identity))
    export(OWNER, team.bundle, FORMATS["csv"], tmp_path / "plain.zip")
    for name, lock in (
        ("k", Encryption(keys=(str(identity.to_public()),))),
        ("p", Encryption(PASSPHRASE)),
    ):
        (file,) = export(OWNER, team.bundle, FORMATS["csv"], tmp_path / f"{name}.age", lock=lock)
        assert b"questions" not in file.read_bytes()
        ours, theirs = pty.openpty()  # age reads a passphrase only from a terminal
        os.write(ours, f"{PASSPHRASE}\n".encode())
        command = ["setsid", "--ctty", "--wait", *shlex.split(lock.command(file.name))]
        subprocess.run(command, cwd=tmp_path, stdin=theirs, check=True, timeout=60)
        os.close(ours), os.close(theirs)
        assert contents(tmp_path / f"{name}.zip") == contents(tmp_path / "plain.zip")


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ({"passphrase": "short"}, "12 characters"),
        ({"keys": ("AGE-SECRET-KEY-1QQ",)}, "not a public key"),
        ({"passphrase": PASSPHRASE, "keys": ("age1",)}, "either"),
    ],
)
def test_a_weak_lock_is_refused(given, refusal):
    with pytest.raises(InputError, match=refusal) as raised:
        Encryption(**given)
    assert "SECRET" not in str(raised.value)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_full_disk_or_a_kill_leaves_the_old_files_and_no_part_of_the_new(team, tmp_path):
    def fill_the_disk(name, path):
        """The limit comes at the last step, when the files are moved into place."""
        writer = ExportFormat.writer

        @contextmanager
        def then_fill(*arguments):
            with writer(*arguments) as add:
                yield add
            resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

        ExportFormat.writer = then_fill
        with pytest.raises(StorageError, match="Cannot write"):
            export(OWNER, team.bundle, FORMATS[name], path)

    def die(name, path):
        def copy_half(source, target):
            target.write(source.read(50))
            target.flush()
            os.kill(os.getpid(), signal.SIGKILL)

        shutil.copyfileobj = copy_half
        export(OWNER, team.bundle, FORMATS[name], path)

    (out := tmp_path / "out").mkdir()
    (out / "old").write_text("old")
    team.workspace.database.engine.dispose()
    for fault, name, status in ((fill_the_disk, "old", 0), (die, "old", -9), (die, "new.zip", -9)):
        child = multiprocessing.get_context("fork").Process(
            target=fault, args=("jsonl", out / name)
        )
        child.start(), child.join()
        assert child.exitcode == status
        assert {file.name: file.read_text() for file in out.glob("[!.]*")} == {"old": "old"}
        assert len(list(out.glob(".*"))) == (1 if fault is die else 0)
    export(OWNER, team.bundle, FORMATS["jsonl"], out / "new.zip")
    assert sorted(file.name for file in out.iterdir()) == ["new.zip", "old"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_next_folder_clears_what_a_killed_one_left_but_not_what_is_in_use(team, tmp_path):
    def ship_folder(name):
        export(OWNER, team.bundle, FORMATS["inspect"], out / name)

    def die_in_the_copy():
        def refuse(*_):
            raise OSError(errno.EXDEV, "Another disk")

        def stop(_, target):
            target.mkdir()
            os.kill(os.getpid(), signal.SIGSTOP)

        os.rename, shutil.copytree = refuse, stop
        ship_folder("killed")

    out = tmp_path / "out"
    team.workspace.database.engine.dispose()
    (child := multiprocessing.get_context("fork").Process(target=die_in_the_copy)).start()
    try:
        os.waitpid(child.pid, os.WUNTRACED)
        ship_folder("first")
        assert len(list(out.glob(".*.part/new"))) == 1
    finally:
        child.kill(), child.join()
    ship_folder("second")
    assert sorted(path.name for path in out.iterdir()) == ["first", "second"]


def test_a_folder_replaces_only_an_earlier_export(team, tmp_path):
    for _ in range(2):
        (folder,) = export(OWNER, team.bundle, FORMATS["inspect"], tmp_path / "out")
    (folder / "mine.txt").write_text("mine")
    with pytest.raises(InputError, match="already holds something else"):
        export(OWNER, team.bundle, FORMATS["inspect"], folder)
    with pytest.raises(InputError, match="would not be encrypted"):
        export(OWNER, team.bundle, FORMATS["csv"], tmp_path / "q.age")
    assert (folder / "mine.txt").read_text() == "mine"


def test_a_release_that_is_used_again_gives_the_same_bytes(tmp_path, serve):
    team = Team(tmp_path / "team", serve)
    team.write()
    (first,) = export(OWNER, team.freeze(), FORMATS["csv"], tmp_path / "first.zip")
    team.write(answer="")
    bundle = team.freeze()
    assert (bundle.edition.release, list(bundle.edition.held_back)) == (1, [team.id])
    (again,) = export(OWNER, bundle, FORMATS["csv"], tmp_path / "again.zip")
    assert contents(first) == contents(again)


def test_a_topic_that_names_an_answer_is_hidden_in_every_row(tmp_path):
    workspace = workspace_in(tmp_path / "w")
    entries = [
        entry("q1", answer="Olaf Berg", topic=f"{SECRET} studies"),
        entry("q2", answer=SECRET, topic=f"{SECRET} studies"),
        entry("q3", answer="青岚号", topic="青嵐號研究"),
        entry("q4", answer="Blue Heron", topic="BlueHeron"),
        entry("q5", answer="Art", topic="Art"),
        entry("q6", answer="Olaf Berg", topic="Art"),
        entry("q7", answer="Ada", topic="Canada"),
    ]
    for name, answers in (("browsecomp", True), ("csv", False)):
        file = ship(workspace, entries, name, tmp_path / name, answers=answers)
        with file.open(encoding="utf-8-sig", newline="") as stream:
            topics = [row.get("topic") or row["problem_topic"] for row in csv.DictReader(stream)]
        assert topics == [*["Other"] * 5, "Art", "Canada"]
        assert SECRET not in file.with_name(f"{name}.datasheet.md").read_text("utf-8")


def test_the_questions_alone_are_traced_also_inside_an_archive(tmp_path):
    workspace = workspace_in(tmp_path / "w")
    for name in FORMATS.keys() - {"browsecomp-plus"}:  # which needs its manifest to be read
        whole = ship(workspace, [entry("q1")], name, tmp_path / "whole.zip", recipient=name)
        with zipfile.ZipFile(leak := tmp_path / "leak.zip", "w") as archive:
            for member, content in contents(whole).items():
                if not member.endswith((".md", ".json")):
                    archive.writestr(member, content)
        assert [c.recipient for c in trace(workspace, OWNER, texts_in(leak))] == [name]
