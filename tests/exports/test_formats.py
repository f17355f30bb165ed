import base64
import csv
import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import get_args

import jsonschema
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from authoring.errors import InputError, StorageError
from authoring.evidence.sources import store_source
from authoring.people.permissions import OWNER
from authoring.reading.video.probe import probe
from authoring.releases.bundle import BATCH_SIZE
from authoring.releases.releases import drafts
from authoring.solving import footage
from authoring.workspace import open_workspace
from exports import browsecomp
from exports.exporter import export
from exports.formats import FORMATS
from exports.formula_escaping import escape_formula, unescape_formula
from schemas.files import ExportedQuestion
from schemas.gate import CheckName, Status
from schemas.protocol import PRESETS, Protocol
from schemas.records import Record, ResultsPage, Sighting
from schemas.sources import Citation, FirstPage, Hit, Passage, Reading
from schemas.trail import Clue, VideoAnchor
from schemas.video import Cue, Video
from tests.exports.bundles import ANSWERS, MADE_AT, entry, ship, tricky, workspace_in
from tests.videos import make_video

DOCS = Path(__file__).parents[2] / "docs"
COLUMNS = ["id", "question", "answer", "aliases", "topic", "tier", "split", "canary"]
PIECES = ["_x000D_", "_x0041", "x005F_", "<r>", "</r>", "&amp;", *"_\r\n\t\0\x1b '\"=+-@,青😀"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1).map("".join)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return workspace_in(tmp_path_factory.mktemp("formats"))


def table_in(path, encoding="utf-8"):
    with path.open(encoding=encoding, newline="") as stream:
        return list(csv.DictReader(stream))


def lines_in(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def sheet_in(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def upstream_plain(text, canary):
    key = hashlib.sha256(canary.encode()).digest()
    return bytes(b ^ key[n % 32] for n, b in enumerate(base64.b64decode(text))).decode()


def test_the_published_scrambling():
    assert browsecomp.scramble("Tórshavn", "demo-canary") == "0JYgfRRRaemh"


@given(st.text(max_size=80), st.text())
def test_scrambling_is_undone_as_upstream_does_it(text, canary):
    hidden = browsecomp.scramble(text, canary)
    assert upstream_plain(hidden, canary) == browsecomp.unscramble(hidden, canary) == text


def test_browsecomp(workspace, tmp_path):
    rows = table_in(ship(workspace, tricky(), "browsecomp", tmp_path / "q.csv"))
    assert list(rows[0]) == ["problem", "answer", "problem_topic", "canary"]
    assert [
        (
            upstream_plain(row["problem"], row["canary"]),
            upstream_plain(row["answer"], row["canary"]),
        )
        for row in rows
    ] == [(one.draft.question, one.draft.answer) for one in tricky()]


def test_the_published_schema_is_current_and_exports_fit_it(practice_root, tmp_path):
    schema = json.loads((DOCS / "question.schema.json").read_bytes())
    current = {"$schema": schema["$schema"], **ExportedQuestion.model_json_schema()}
    assert schema == current, "Run scripts/schema."
    validator = jsonschema.Draft202012Validator(schema)
    bundle = drafts(
        open_workspace(shutil.copytree(practice_root, tmp_path / "w")), OWNER, "practice"
    )
    for answers in (False, True):
        export(OWNER, bundle, FORMATS["jsonl"], tmp_path / "q.jsonl", answers=answers)
        for line in (lines := lines_in(tmp_path / "q.jsonl")):
            validator.validate(line)
            assert ("answer" in line, "aliases" in line) == (answers, answers)
    assert any(line["records"] and line["citations"] for line in lines)
    assert not validator.is_valid({**lines[0], "answer": 7})


def test_jsonl_keeps_text_that_looks_like_its_keys_or_a_line_break(workspace, tmp_path):
    odd = '"draft":{},"gate":{\\","gate":{\x85\u2028\u2029'
    sent = [entry(f"q{n}", question=f"{odd}{n}", searches=[odd]) for n in range(BATCH_SIZE + 1)]
    lines = ship(workspace, sent, "jsonl", tmp_path / "q.jsonl").read_text("utf-8").splitlines()
    for line, one in zip(lines, sent, strict=True):
        whole = ExportedQuestion.model_validate_json(line)
        assert json.loads(line) == whole.model_dump(mode="json")
        assert dict(one.draft).items() <= dict(whole).items()


def test_csv_is_readable_and_has_no_formula(workspace, tmp_path):
    file = ship(workspace, tricky(), "csv", tmp_path / "q.csv")
    assert file.read_bytes().startswith(b"\xef\xbb\xbf" + ",".join(COLUMNS).encode())
    rows = table_in(file, "utf-8-sig")
    assert [row["answer"] for row in rows] == [a.replace("=", "'=") for a in ANSWERS]
    assert json.loads(rows[0]["aliases"]) == ANSWERS[1:]
    assert "青岚号" in rows[0]["aliases"]


@given(TEXTS)
def test_a_guarded_cell_is_no_formula_and_comes_back(text):
    assert not escape_formula(text).lstrip().startswith(tuple("=+-@"))
    assert unescape_formula(escape_formula(text)) == text


@given(st.lists(TEXTS, min_size=1, max_size=8))
@example([*ANSWERS, "_x0041_x0042_", "_x0041\r", "<r>a</r>", "{=1}", "https://a.test", " a ", "\n"])
def test_xlsx_gives_every_text_back_as_a_string(workspace, texts):
    file = workspace.root / "q.xlsx"
    entries = [entry(f"q{n}", question=text, answer=text) for n, text in enumerate(texts)]
    ship(workspace, entries, "xlsx", file)
    head, *rows = sheet_in(file)
    assert (head, [row[1:3] for row in rows]) == (COLUMNS, [[text, text] for text in texts])
    with zipfile.ZipFile(file) as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")
        assert book.read("docProps/core.xml").count(b"2026-03-02T00:00:00Z") == 2


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 16_384], ids=["letters", "pairs"])
def test_xlsx_refuses_what_a_cell_cannot_hold(workspace, tmp_path, text):
    file = ship(workspace, [entry("fits", question=text[1:])], "xlsx", tmp_path / "q.xlsx")
    with pytest.raises(InputError, match="Question long has more in its question"):
        ship(workspace, [entry("long", question=text)], "xlsx", file)
    assert sheet_in(file)[1][1] == text[1:]


def test_tables_without_answers_have_no_column_for_them(workspace, tmp_path):
    def bare(name):
        return ship(workspace, tricky(), name, tmp_path / name, answers=False)

    left = [name for name in COLUMNS if name not in ("answer", "aliases")]
    assert list(table_in(bare("csv"), "utf-8-sig")[0]) == sheet_in(bare("xlsx"))[0] == left
    assert list(table_in(bare("browsecomp"))[0]) == ["problem", "problem_topic", "canary"]
    assert list(table_in(bare("opends") / "questions.csv")[0]) == ["id", "question", "canary"]
    assert "answer" not in lines_in(bare("browsecomp-plus") / "queries.jsonl")[0]


def test_opends_has_the_solvers_clip_and_its_subtitles(workspace, tmp_path):
    sha256 = workspace.files.put(make_video(tmp_path / "v.mp4", title="Quillhaven").read_bytes())
    said = [(0, 0.5, "Cut off"), (0.5, 1.5, "The ferry\nleaves"), (2, 3, "at noon")]
    footage.write_transcript(workspace, sha256, [Cue(start=a, end=b, what=c) for a, b, c in said])
    video = Video(sha256=sha256, seconds=3, has_sound=True, name="Quillhaven.mp4")
    anchor = VideoAnchor(video=video, start=1, end=2.5, heard=Cue(start=1, end=2, what="A note"))
    entries = [entry("film", anchor=anchor), *tricky()]

    folder = ship(workspace, entries, "opends", tmp_path / "out")
    assert [row["answer"] for row in table_in(folder / "questions.csv")] == ["Quillhaven", *ANSWERS]
    (clip,) = (folder / "videos").iterdir()
    assert (clip.name, probe(clip).seconds) == ("film.mp4", pytest.approx(1.5, abs=0.2))
    assert b"Quillhaven" not in clip.read_bytes()
    assert pq.read_table(folder / "subtitles.parquet").to_pylist() == [
        {"id": "film", "subtitle": "[0.000s-0.500s] The ferry leaves\n[1.000s-1.500s] at noon"}
    ]
    assert "no video for 7 questions" in (folder / "README.md").read_text()

    for name in ("huggingface", "inspect", "browsecomp-plus"):
        card = ship(workspace, entries, name, tmp_path / name) / "README.md"
        assert "one is needed for 1 question." in card.read_text()
    workspace.files.path(sha256).unlink()
    with pytest.raises(InputError, match="video of question film is missing"):
        ship(workspace, entries, "opends", folder)


def test_browsecomp_plus(workspace, tmp_path):
    def source(page, text):
        reading = Reading(format="HTML", passages=[Passage(text=text, locator="")])
        return store_source(workspace, text.encode(), reading, f"https://a.test/{page}")

    def search(*hits, **fields):
        hits = [Hit(url=url and f"https://{url}", snippet=text) for url, text in hits]
        body = ResultsPage(query="ferry", page=FirstPage(engine="e", hits=hits), **fields)
        return Record(key="", by="", at=MADE_AT, body=body)

    gold, step = source("quillhaven", "It was QUILLHAVEN."), source("step", "A ferry sank.")
    spare, clue = source("spare", "Never cited."), Clue(kind="sentence", text="sank")
    inside = Sighting(what="answer", name="Quillhaven", place="the text of https://b.test/deep")
    first = entry(
        "q1",
        clues=[clue],
        sources=[gold, step, spare],
        citations=[Citation(source=s.id, supports=clue.id, quote="") for s in (gold, step)],
        records=[
            search(("b.test/fares", "Fares"), ("b.test/later", "Harmless"), ("", "Pasted")),
            search(("b.test/fares", "Fares again"), ("b.test/later/", "The Quill is here")),
            search(("www.a.test/step/?utm_source=x", "A ferry"), ("b.test/Quillhaven", "A port")),
            search(("b.test/deep", "Harmless"), seen=[inside]),
        ],
        aliases=["The Quill"],
    )
    entries = [first, entry("q2", answer="A ferry", sources=[step]), *tricky()]
    folder = ship(workspace, entries, "browsecomp-plus", tmp_path / "out")
    for file in filter(Path.is_file, folder.rglob("*")):
        assert b"quill" not in file.read_bytes().lower()
    assert "no evidence: 7; no gold: 7; no negative: 8" in (folder / "README.md").read_text()
    row = lines_in(folder / "queries.jsonl")[0]
    canary = json.loads((folder / "manifest.json").read_bytes())["canary"]
    assert " ".join(row) == "query_id query answer evidence_docs gold_docs negative_docs"
    assert upstream_plain(row["gold_docs"][0]["url"], canary) == gold.url

    subprocess.run([sys.executable, "-IS", folder / "unscramble.py"], check=True, timeout=60)
    one, two = queries = lines_in(folder / "plain" / "queries.jsonl")
    others = lines_in(folder / "plain" / "queries_without_evidence.jsonl")
    corpus = lines_in(folder / "plain" / "corpus.jsonl")
    texts = {document["docid"]: document["text"] for document in corpus}
    assert [document["docid"] for document in corpus] == sorted(texts)
    assert sorted(texts.values()) == [
        "A ferry sank.",
        "Fares",
        "It was QUILLHAVEN.",
        "Never cited.",
    ]
    for query, kind, expected in (
        (one, "evidence", ["It was QUILLHAVEN.", "A ferry sank."]),
        (one, "gold", ["It was QUILLHAVEN."]),
        (one, "negative", ["Fares"]),
        (two, "gold", ["A ferry sank."]),
    ):
        assert [texts[document["docid"]] for document in query[f"{kind}_docs"]] == expected
    assert [query["answer"] for query in others] == ANSWERS
    topics = (folder / "plain" / "queries.tsv").read_text("utf-8").splitlines()
    assert [line.split("\t") for line in topics] == [
        [query["query_id"], " ".join(query["query"].split())] for query in queries
    ]

    workspace.files.path(spare.reading).unlink()
    with pytest.raises(StorageError, match="Question q1 lacks a source"):
        ship(workspace, entries, "browsecomp-plus", tmp_path / "again")


def test_browsecomp_plus_files_suit_the_way_that_its_harness_reads_them(workspace, tmp_path):
    reading = Reading(format="HTML", passages=[Passage(text="It was Quillhaven.", locator="")])
    source = store_source(workspace, b"It was Quillhaven.", reading, "https://a.test/")
    questions = ['"Unclosed, who said it?', '"Ahoy" is whose word?', 'Who said "ahoy"?']
    entries = [entry(f"q{n}", question=text, sources=[source]) for n, text in enumerate(questions)]
    for answers, expected in ((True, questions), (False, [*questions, "Who else?"])):
        every = [*entries, entry("bare", question="Who else?")]
        folder = ship(workspace, every, "browsecomp-plus", tmp_path / f"{answers}", answers=answers)
        subprocess.run([sys.executable, "-IS", folder / "unscramble.py"], check=True, timeout=60)
        with (folder / "plain" / "queries.tsv").open(encoding="utf-8", newline="") as topics:
            assert [text for _, text in csv.reader(topics, delimiter="\t")] == expected
    folder = tmp_path / "True"
    qrels = (folder / "topics-qrels" / "qrel_evidence.txt").read_text().splitlines()
    evidence = {id_: docid for id_, _, docid, _ in map(str.split, qrels)}
    queries = lines_in(folder / "plain" / "queries.jsonl")
    assert [query["query_id"] for query in queries] == list(evidence) == ["q0", "q1", "q2"]
    (document,) = lines_in(folder / "plain" / "corpus.jsonl")
    assert evidence["q0"] == document["docid"] == str(int(document["docid"]))
    assert int(document["docid"]) < 2**63


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("releases.md", [*FORMATS, *ExportedQuestion.model_fields]),
        (
            "protocols.md",
            [*PRESETS, *Protocol.model_fields, *get_args(CheckName), *get_args(Status)],
        ),
    ],
)
def test_the_manual_names_everything(page, names):
    text = (DOCS / page).read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []
