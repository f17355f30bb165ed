"""What releases, exports and scores say of the models that wrote or hardened their questions."""

import json
import shutil

import pytest

from app.cli.main import run
from authoring.coauthor.by_hand import copy_brief, paste_proposal
from authoring.coauthor.proposals import read_proposal
from authoring.coauthor.tasks import WritingTask
from authoring.evaluation import tables
from authoring.evaluation.standings import standing
from authoring.people.permissions import OWNER
from authoring.questions.views import show
from authoring.releases.releases import drafts, release
from authoring.sets.imported_records import accept_history
from authoring.workspace import open_workspace
from exports.exporter import export
from exports.formats import FORMATS
from schemas.protocol import PRESETS
from schemas.records import Call
from tests.authoring.evaluation.graded import results, sample, tried
from tests.builders import ANN, SET, Team
from tests.exports.bundles import entry, ship, workspace_in
from tests.exports.test_datasheet import FROZEN, files_in
from tests.exports.test_importing import bring, held
from tests.hardened import WRITER, begin_hardening, co_written, try_in_loop

EARLIER = "Which skipper kept an apiary?"
SAID = (
    "Written wholly or partly by openai-chat:writer (1 question). Hardened against "
    "openai-chat:model (1 question). Hardening tried 2 wordings of 1 question."
)


@pytest.fixture
def team(tmp_path, serve):
    """A set with a question by a person alone, and one that a model wrote and hardened."""
    team = Team(tmp_path / "team", serve)
    team.write()
    team.write(**dict(co_written()))
    page = Call(tool="read", names={"https://ferries.test/": "Copied Name"}, has_all_names=True)
    try_in_loop(team, "Zanzibar Queen", wording=EARLIER, trace=(page,))
    try_in_loop(team, "Evening Gull")
    try_in_loop(team, "Noon Petrel")
    try_in_loop(team, "Noon Petrel", wording="Which skipper? (with a clip)", with_video=True)
    return team


def text_of(team, name, path, **options):
    export(OWNER, team.freeze(), FORMATS[name], path, **options)
    return {file: content.decode(errors="replace") for file, content in files_in(path).items()}


@pytest.mark.parametrize("options", [{"name": "inspect", "answers": False}, {"name": "opends"}])
def test_the_datasheet_and_the_card_name_the_models(team, tmp_path, options):
    files = text_of(team, path=tmp_path / "out.zip", **options)
    assert SAID in files["DATASHEET.md"]
    assert SAID in files["README.md"]
    assert "No model was tried." in files["DATASHEET.md"]


def test_the_loops_wordings_and_answers_go_out_only_with_the_records(team, tmp_path):
    whole = text_of(team, "jsonl", tmp_path / "whole.zip")["questions.jsonl"]
    assert EARLIER in whole
    assert "Copied Name" not in whole
    for name, answers in (("jsonl", False), ("browsecomp", True), ("browsecomp-plus", True)):
        text = "".join(text_of(team, name, tmp_path / f"{name}.zip", answers=answers).values())
        assert SAID in text
        assert [word for word in (EARLIER, "Zanzibar", "Evening Gull") if word in text] == []


def test_no_release_or_export_holds_a_round_or_a_proposal(team, tmp_path):
    begin_hardening(team, co_written().but(answer="Secret Round"))
    reply = json.dumps({"question": "Which secret proposal?", "answer": "Morning Tern"})
    team.do(copy_brief, ANN, WritingTask("wording"))
    team.do(paste_proposal, ANN, "Chat", reply)
    assert team.do(read_proposal, ANN)
    for bundle in (team.freeze(), drafts(team.workspace, OWNER, SET)):
        text = export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "q.jsonl")[0].read_text()
        assert ("Evening Gull" in text, "secret" in text.lower()) == (True, False)


def test_a_past_release_says_what_it_said(team, tmp_path):
    team.freeze()
    try_in_loop(team, "Dusk Skua", wording="Which boat was hers?")
    team.edit(co_authors=(WRITER, "Chat"))
    assert team.freeze().edition.co_authoring.wordings_tried == 3
    first = release(team.workspace, OWNER, SET, 1)
    assert SAID in export(OWNER, first, FORMATS["csv"], tmp_path / "q")[1].read_text()


def test_an_old_release_without_answers_gains_no_field(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKTRAIL_GRAPH_KIND", "embedded")
    shutil.unpack_archive(FROZEN / "workspace.zip", tmp_path / "old")
    bundle = release(open_workspace(tmp_path / "old"), OWNER, "trails", 1)
    export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "now.zip", answers=False)
    then, now = (
        json.loads(files_in(path)["questions.jsonl"].splitlines()[0])
        for path in (FROZEN / "exports" / "jsonl.zip", tmp_path / "now.zip")
    )
    assert now.keys() == then.keys() - {"answer", "aliases"}


def test_marks_and_tries_outlast_an_export_and_an_import(team, tmp_path):
    def datasheet():
        ship(other, held(other), "csv", tmp_path / "again.zip")
        return files_in(tmp_path / "again.zip")["questions.csv.datasheet.md"].decode()

    path = export(OWNER, team.freeze(), FORMATS["jsonl"], tmp_path / "q.jsonl")[0]
    bring(other := workspace_in(tmp_path / "other"), path)
    assert show(other, OWNER, team.id).draft == co_written().but(topic="Other")
    assert SAID in datasheet()
    accept_history(other, OWNER, SET)
    assert SAID in datasheet()
    assert len(show(other, OWNER, team.id).case.loop_replies) == 2


def test_only_the_exported_part_is_described_and_a_name_stays_text(tmp_path):
    entries = [entry("a", split="public"), entry("b", split="private", co_authors=["<b>Chat</b>"])]
    workspace = workspace_in(tmp_path / "workspace")
    public, private = (
        files_in(ship(workspace, entries, "inspect", tmp_path / f"{split}.zip", split=split))
        for split in ("public", "private")
    )
    assert b"co-authors" not in public["DATASHEET.md"]
    for file in ("DATASHEET.md", "README.md"):
        assert rb"\<b\>Chat\</b\> (1 question)" in private[file]


def test_the_commands_name_the_models_and_flag_their_scores(team, tmp_path, capsys):
    def say(*arguments):
        assert run([*arguments, "--set", SET, "--workspace", str(team.workspace.root)]) == 0
        return capsys.readouterr().out

    assert SAID in say("export", "--format", "csv", "--out", str(tmp_path / "q.csv"))
    said = say("eval", "run", "--model", "model")
    assert "1 question was hardened against this model, so its score is biased low." in said
    assert SAID in said
    fields = json.loads(say("eval", "run", "--model", "judge", "--json"))
    assert (fields["wrote"], fields["hardened_against"]) == (0, 0)
    assert fields["co_authoring"] == {
        "written_by": {WRITER: 1},
        "hardened_against": {"openai-chat:model": 1},
        "hardened": 1,
        "wordings_tried": 2,
    }


def test_the_leaderboards_tables_flag_a_model_that_wrote_questions():
    run_results = results(tried("a", [sample()], co_authors=["openai:model", "Chat"]), [sample()])
    standings = [standing(run_results, PRESETS["solo"])]
    (row,) = tables.leaderboard(standings)
    assert (row["wrote"], row["hardened_against"]) == (1, 0)
    assert [row["model"] for row in tables.co_authoring(standings)] == ["Chat", "openai:model"]
    assert "helped to write 1 question" in standings[0].involvement.warning
