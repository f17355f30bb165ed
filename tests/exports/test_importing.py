"""Importing into a set: real sets, our own exports, history, videos and sources."""

import itertools
import json
import shutil
import time

import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyarrow import parquet
from sqlmodel import select

from app.cli.main import run
from authoring.errors import StorageError
from authoring.evidence.sources import saved_copy
from authoring.jobs.definitions import SAVE_ADDRESSES
from authoring.jobs.jobs import Jobs
from authoring.people.permissions import OWNER, Action
from authoring.questions import editing, views
from authoring.questions.access import open_each
from authoring.releases.releases import drafts
from authoring.sets import progress
from authoring.sets.imported_records import accept_history, flatten_records, unaccepted_records
from authoring.sets.imported_sources import drafts_with_unsaved_addresses, save_addresses
from authoring.sets.importing import import_questions
from authoring.sets.sets import create_set, list_sets
from authoring.solving import footage
from authoring.store import bulk
from authoring.store.tables import LikenessRow, PersonRow, QuestionRow
from authoring.team.audit import audit_log
from authoring.workspace import make_workspace, open_workspace
from exports.exporter import export
from exports.formats import FORMATS
from exports.incoming.import_reader import open_import
from schemas.draft import Draft
from schemas.protocol import PRESETS
from tests.builders import SET, Team
from tests.exports.bundles import ANSWERS, entry, ship, workspace_in
from tests.servers.web import Response
from tests.videos import make_video


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(tmp_path / "workspace")


@pytest.fixture(scope="module")
def sender(tmp_path_factory):
    return workspace_in(tmp_path_factory.mktemp("sender"))


def bring(workspace, path, set_name=SET):
    with open_import(path) as found:
        return import_questions(workspace, OWNER, set_name, found.questions())


def held(workspace, set_name=SET):
    return list(drafts(workspace, OWNER, set_name).entries)


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("frames_test_set.csv", 824, ("Jane Ballou", "", 5)),
        ("simple_qa_first500.csv", 500, ("Michio Sugeno", "Science and technology", 3)),
        ("mintaka_dev_sample.json", 500, ("Breaking Dawn", "books", 0)),
    ],
)
def test_published_sets_import_whole_with_no_options(data, workspace, capsys, name, count, first):
    file = data / "question-sets" / name
    command = ["import", str(file), "--set", SET, "--workspace", str(workspace.root), "--json"]
    for imported in (count, 0):
        assert run(command) == 0
        said = json.loads(capsys.readouterr().out)
        assert (said["imported"], len(said["skipped"])) == (imported, count - imported)
    with open_import(file) as found:
        _, draft = found.preview()[0]
    assert (draft.answer, draft.topic, len(draft.addresses)) == first


TEXT = st.builds(
    str.__add__,
    st.sampled_from(["", "", "=", "+", "-", "@", "'", "'=", " ", '"', "\r", "[", "{", "_x000D_"]),
    st.text(max_size=12),
).filter(str.strip)
_places = itertools.count()


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=8, deadline=None, derandomize=True)
@given(pairs=st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=12), zipped=st.booleans())
@example(pairs=[(text, text) for text in [*ANSWERS, "-40", "+1", "@a", "'=1", " a\n"]], zipped=True)
@example(pairs=[("question", "answer"), ("AAAABBBB", "['a']")], zipped=False)
def test_every_format_gives_back_the_question_and_the_answer(sender, name, pairs, zipped):
    entries = [entry(f"q{n}", question=q, answer=a, aliases=[q]) for n, (q, a) in enumerate(pairs)]
    suffix = ".zip" if zipped else FORMATS[name].suffix
    path = ship(sender, entries, name, sender.root / "out" / f"{next(_places)}{suffix}")
    with open_import(path) as found:
        back = [one.draft for _, one in found.questions()]
    assert [(draft.question, draft.answer) for draft in back] == pairs
    if name in ("jsonl", "csv", "xlsx", "huggingface", "inspect"):
        assert [set(draft.answers) for draft in back] == list(map(set, pairs))
    if name == "jsonl":
        assert [d.model_dump() for d in back] == [one.draft.model_dump() for one in entries]


def test_whole_trails_come_back_with_their_ids_and_history(practice_root, workspace, tmp_path):
    practice = open_workspace(shutil.copytree(practice_root, tmp_path / "practice"))
    bundle = drafts(practice, OWNER, list_sets(practice, OWNER)[0].name)
    file = export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "out.jsonl")[0]
    sent, result = list(bundle.entries), bring(workspace, file)
    assert (result.count, result.skipped) == (len(sent), {})
    back = held(workspace)
    assert [(one.id, one.draft) for one in back] == [(one.id, one.draft) for one in sent]
    for before, after in zip(sent, back, strict=True):
        assert flatten_records(after.records)[:-2] == flatten_records(before.records)
    assert bring(workspace, file).count == 0

    cited = next(one for one in back if one.draft.sources)
    assert result.lacking_files
    with pytest.raises(StorageError, match="save the source again"):
        saved_copy(workspace, OWNER, cited.id, cited.draft.sources[0])

    create_set(workspace, OWNER, "other", PRESETS["solo"])
    assert [bring(workspace, file, "other").count for _ in range(2)] == [len(sent), 0]
    assert not {one.id for one in held(workspace, "other")} & {one.id for one in sent}


def test_history_counts_only_once_a_lead_accepts_it(serve, tmp_path):
    there, here = (Team(tmp_path / name, serve) for name in ("there", "here"))
    for team in (there, here):
        team.demand(approvals=1, attempts=1)
    here.id = there.write()
    there.submit()
    there.approve()
    there.attempts("Somebody else")
    file = export(OWNER, there.freeze(), FORMATS["jsonl"], tmp_path / "out.jsonl")[0]
    lead = (here.workspace, OWNER, SET)
    assert bring(here.workspace, file).with_history == 1

    def statuses():
        gate = here.do(views.show, OWNER).gate
        return {gate[name].status for name in ("verification", "reviewers")}

    assert statuses() == {"not_run"}
    assert "person-" not in repr(audit_log(*lead))
    assert "person-" not in repr(progress.people_figures(*lead))
    assert unaccepted_records(*lead)[here.id]["vote"] == 1
    assert [accept_history(*lead) for _ in range(2)] == [1, 0]
    assert (statuses(), unaccepted_records(*lead), len(here.freeze().entries)) == (
        {"passed"},
        {},
        1,
    )
    assert "accepted imported records" in repr(audit_log(*lead))
    assert progress.people_figures(*lead)
    with here.workspace.database.transaction(writes=False) as db:
        assert not any(name.startswith("person-") for name in db.exec(select(PersonRow.name)))


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_bulk_insert_is_whole_or_absent_and_matches_the_index(
    database, request, tmp_path, monkeypatch
):
    if database == "postgresql":
        url = request.getfixturevalue("postgres").new_url()
        monkeypatch.setenv("BACKTRAIL_DATABASE_URL", url)
    workspace = make_workspace(tmp_path)
    create_set(workspace, OWNER, SET, PRESETS["solo"])
    texts = ["Who is Ada?", "Which\0\t\\ 青岚号 sailed?", "What sank?"]
    rows = list(enumerate(Draft(question=text, answer="Ada", topic="Ships") for text in texts))

    def index():
        with workspace.database.transaction(writes=False) as db:
            tables = (QuestionRow, LikenessRow)
            return [
                sorted(str(sorted(dict(row).items())) for row in db.exec(select(t))) for t in tables
            ]

    def interrupted(db, table, *rest, insert=bulk.insert_many):
        insert(db, table, *rest)
        if table is LikenessRow:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(bulk, "insert_many", interrupted)
        with pytest.raises(KeyboardInterrupt):
            import_questions(workspace, OWNER, SET, rows)
    assert (index(), list_sets(workspace, OWNER)[0].topics[-1]) == ([[], []], "Other")

    def overtaken():
        yield from rows
        assert import_questions(workspace, OWNER, SET, rows[:1]).count == 1

    assert import_questions(workspace, OWNER, SET, overtaken()).count == 2
    before, entries = index(), held(workspace)
    assert sorted(one.draft.question for one in entries) == sorted(texts)
    for question in open_each(workspace, OWNER, SET, [one.id for one in entries], Action.LEAD):
        question.changed = question.revised = True
    assert (index(), len(before[1])) == (before, 3 * 16)

    editing.revise(workspace, OWNER, entries[0].id, lambda draft: draft.but(question="Reworded?"))
    assert import_questions(workspace, OWNER, SET, rows).count == 0
    workspace.database.engine.dispose()


def test_an_opends_folder_brings_its_videos(workspace, tmp_path):
    (videos := tmp_path / "opends" / "videos").mkdir(parents=True)
    for number in (1, 2):
        make_video(videos / f"00{number}.mp4", number)
    (videos / "003.mp4").write_text("not a video")
    rows = "".join(f"{n},Who built this?,Eiffel\n" for n in range(1, 5))
    (videos.parent / "set.csv").write_text(f"id,question,answer\n{rows}")
    said = pa.table({"id": [1], "subtitle": ["[0.100s-0.900s] Look up."]})
    parquet.write_table(said, videos.parent / "subtitles.parquet")
    result = bring(workspace, videos.parent)
    assert (result.count, len(result.videos), list(result.skipped)) == (2, 2, [4, 5])
    first, second = (one.draft.video for one in held(workspace))
    assert (round(first.end), round(second.end)) == (1, 2)
    assert workspace.files.get(first.video.sha256) == (videos / "001.mp4").read_bytes()
    assert [(c.start, c.what) for c in footage.transcript(workspace, first.video.sha256)] == [
        (0.1, "Look up.")
    ]
    assert bring(workspace, videos.parent).count == 0


def test_a_job_saves_the_addresses_and_names_those_that_failed(serve, tmp_path):
    page = "<title>Ferries</title><p>" + "The ferry sailed north every morning. " * 20
    team, is_down = Team(tmp_path, serve), True
    site = serve(lambda asked: Response(page, 404 if is_down and "b" in asked.path[:2] else 200))
    team.configure(fetch={"allow_hosts": ["127.0.0.1"], "archive_url": ""})
    lead, jobs = (team.workspace, OWNER, SET), Jobs(team.workspace)
    draft = Draft(question="Which ferry?", answer="Tern", addresses=[f"{site}/a", f"{site}/b"])
    import_questions(*lead, [(1, draft)])
    saved = save_addresses(*lead)
    assert (saved.count, list(saved.failed)) == (1, [f"{site}/b"])
    is_down = False
    try:
        jobs.enqueue(SAVE_ADDRESSES, OWNER, SET)
        while (state := jobs.progress(SAVE_ADDRESSES, OWNER, SET)).running:
            time.sleep(0.05)
    finally:
        jobs.stop()
    assert (state.problem, drafts_with_unsaved_addresses(*lead)) == ("", {})
    assert tuple(one.url for one in held(team.workspace)[0].draft.sources) == draft.addresses
