"""The refusals of docs/limits.md that no test of their own part meets."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.applications import Starlette

from app import routes
from authoring.anchors.cues import trim_clip
from authoring.errors import InputError, OutsideError, StorageError
from authoring.evaluation import runs
from authoring.outside.search import brave, paid, searxng
from authoring.people.permissions import OWNER
from authoring.reading import images
from authoring.reading.extract import Extract, UnreadableFileError
from authoring.reports import criteria
from authoring.review.studies import start_study
from authoring.rules.text.valid_names import valid_name
from authoring.sets.quotas import set_quotas
from authoring.settings import SearchSettings
from authoring.store import database
from authoring.team.setup import configure
from exports import encryption, xlsx
from exports.incoming.import_reader import open_import
from exports.predictions import load_predictions
from exports.queries import read_queries
from schemas.draft import Draft
from schemas.trail import VideoAnchor
from schemas.video import Video
from tests.builders import SET, Team
from tests.exports.bundles import entry, ship, workspace_in


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    team = Team(tmp_path_factory.mktemp("limits"), lambda _: "http://127.0.0.1:9")
    team.write()
    return team


@pytest.mark.parametrize(
    ("use_case", "words"),
    [
        (lambda *here: set_quotas(*here, {"Art": 1_000_001}), "0 to 1,000,000"),
        (lambda *here: set_quotas(*here, {f"t{n}": 1 for n in range(201)}), "200 topics"),
        (lambda *here: runs.new_run(*here, "model", samples=10_001), "1 to 10,000"),
        (lambda *here: start_study(*here, 1, 7 * 24 * 60 + 1, 1), "up to a week"),
        (lambda *_: valid_name("x" * 81), "80 characters"),
        (lambda workspace, *_: configure(workspace, OWNER, concurrency=257), "256"),
    ],
)
def test_one_too_many(team, use_case, words):
    with pytest.raises(InputError, match=words):
        use_case(team.workspace, OWNER, SET)


def test_samples_in_a_file(team, tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "MOST_SAMPLES", 2)
    (file := tmp_path / "p.csv").write_text("id,answer\n" + f"{team.id},Marit\n" * 3)
    with pytest.raises(InputError, match="at most 2 samples"):
        load_predictions(team.workspace, OWNER, SET, file, drafts=True)


def test_queries(tmp_path):
    (file := tmp_path / "q.csv").write_text("query,count\nferries,200001\n")
    with pytest.raises(InputError, match="over 200,000 queries"):
        read_queries(file)


def test_files_in_a_folder(tmp_path):
    for n in range(51):
        (tmp_path / f"{n}.csv").write_text("question,answer\nWho?,Marit\n")
    with pytest.raises(InputError, match="51 files"), open_import(tmp_path):
        pass


def test_rows_of_a_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "_MAX_ROWS", 1)
    workspace = workspace_in(tmp_path / "workspace")
    with pytest.raises(InputError, match="Choose csv"):
        ship(workspace, [entry("a"), entry("b")], "xlsx", tmp_path / "q.xlsx")


def test_a_bundle_under_a_passphrase(tmp_path):
    with (tmp_path / "bundle").open("wb") as stream:
        stream.truncate(2**30 + 1)
        with pytest.raises(InputError, match="over 1 GB"):
            encryption.Encryption("twelve letters", ()).encrypt(tmp_path / "bundle", stream)


def test_pictures_in_a_file():
    extract = Extract()
    extract.pictures = 10
    with pytest.raises(UnreadableFileError, match="first 10 pictures"):
        images.recognise(pytest.fail, extract)


def test_an_uploaded_video(team, monkeypatch):
    monkeypatch.setattr(routes, "MAX_UPLOAD_BYTES", 10)
    monkeypatch.setitem(routes._uploads, "token", (team.workspace.files, pytest.fail))

    async def put():
        transport = httpx.ASGITransport(Starlette(routes=routes.ROUTES))
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.put("http://127.0.0.1/upload/token", content=bytes(11))

    with ThreadPoolExecutor() as thread:  # Playwright may be running a loop in this one
        reply = thread.submit(asyncio.run, put()).result()
    assert (reply.status_code, reply.json()["error"]) == (413, "It is over 4 GB. Trim it first.")
    assert not list(team.workspace.files.folder.glob(".incoming-*"))


def test_the_wait_for_another_writer(team, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_TIMEOUT_SECONDS", 0)
    with team.workspace.database.transaction(), pytest.raises(StorageError, match="is busy"):
        team.edit(answer="Olaf")


def test_the_shortest_clip():
    video = Video.model_construct(seconds=60)
    draft = Draft.model_construct(anchor=VideoAnchor.model_construct(video=video, end=60))
    with pytest.raises(InputError, match="at least a second"):
        trim_clip(draft, start=1, end=1.5)


def test_proposed_criteria():
    found = [{"criterion": f"c{n}", "explanation": "", "weight": 1} for n in range(21)]
    assert len(criteria._read_criteria(criteria._ProposedCriteria(criteria=found[:20]))) == 20
    with pytest.raises(ValueError, match="too many"):
        criteria._read_criteria(criteria._ProposedCriteria(criteria=found))


def test_the_wait_for_a_search_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("BRAVE_API_KEY", "made-up")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        for module, search in ((searxng, searxng.first_page), (paid, brave.first_page)):
            monkeypatch.setattr(module, "TIMEOUT", 0.05)
            with pytest.raises(OutsideError) as raised:
                search(SearchSettings(url=url, region="us-en"), tmp_path, "ferries")
            assert isinstance(raised.value.__context__, httpx.TimeoutException)
