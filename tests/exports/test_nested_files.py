"""Importing what annotation tools, data frames and published sets write, through the command."""

import base64
import itertools
import json

import pyarrow as pa
import pytest
from pyarrow import parquet

from app.cli.main import run
from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.releases.releases import drafts
from exports.incoming.import_reader import open_import
from tests.builders import SET
from tests.exports.bundles import workspace_in
from tests.exports.test_import_files import delimited, read

Q = "Which lock opened first?"


@pytest.fixture
def saved(tmp_path):
    """Save a list of tuples as CSV, and anything else as JSON."""

    def save(rows, encoding="utf-8"):
        is_csv = isinstance(rows, list) and isinstance(rows[0], tuple)
        path = tmp_path / ("in.csv" if is_csv else "in.json")
        path.write_bytes((delimited(rows) if is_csv else json.dumps(rows)).encode(encoding))
        return path

    return save


def warnings_about(path):
    with open_import(path) as found:
        list(found.questions())
        return " ".join(found.warnings)


@pytest.mark.parametrize("column", ["answer", "golden_answers"])
@pytest.mark.parametrize(
    "cell",
    [
        """["Eider", "Eider's Lock"]""",
        """['Eider', "Eider's Lock"]""",
        """['Eider' "Eider's Lock"]""",
        """['Eider'\n "Eider's Lock" 'Eider']""",
        """[['Eider']\n ["Eider's Lock"]]""",
        """[np.str_('Eider'), np.str_("Eider's Lock")]""",
        """array(['Eider', "Eider's Lock"], dtype='<U12')""",
        """{"text": ["Eider", "Eider's Lock"]}""",
        """{'text': array(['Eider', "Eider's Lock"],\n dtype=object), 'start': array([3, 9])}""",
        """[{'text': 'Eider', 'start': 3}\n {'text': "Eider's Lock", 'start': 9}]""",
        """{"value": "Eider", "aliases": ["Eider's Lock"]}""",
    ],
)
def test_a_list_in_a_cell_is_an_answer_with_aliases(saved, column, cell):
    path = saved([("question", column), (Q, cell)])
    assert read(path) == {2: (Q, "Eider", "Eider's Lock")}
    assert ("Rows to check: 2." in warnings_about(path)) == (column == "answer")


def test_aliases_are_not_glued_together_and_their_text_is_untouched(saved):
    cell = """['a, dtype=b)' 'array(c)' '] [' "d' 'e"]"""
    path = saved([("question", "answer", "aliases"), (Q, "A", cell)])
    assert read(path) == {2: (Q, "A", "a, dtype=b)", "array(c)", "] [", "d' 'e")}


@pytest.mark.parametrize(
    "answer",
    [
        "[0, 1]",
        "[1887]",
        "[sic]",
        "[Fe(CN)6]4-",
        "{1, 2}",
        "[a] or [b]",
        "['Tis] true",
        "∞",
        "&",
        "-.-",
    ],
)
def test_an_answer_that_merely_has_brackets_or_is_a_symbol_survives(saved, answer):
    path = saved([("question", "answer"), (Q, answer)])
    assert (read(path), warnings_about(path)) == ({2: (Q, answer)}, "")


def test_json_that_holds_no_known_field_is_kept_with_a_warning(saved):
    path = saved([("question", "answer"), (Q, '{"lock": "Eider"}')])
    assert read(path) == {2: (Q, '{"lock": "Eider"}')}
    assert "kept as it is written" in warnings_about(path)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("['Eider', 'Eid", "cut off"),
        ("['a' 'b' ... 'z']", "cut off"),
        ("[]", "no text"),
        ("?", "'?', a placeholder"),
        ("['???']", "a placeholder"),
        ("—", "a placeholder"),
    ],
)
def test_a_cell_with_no_whole_answer_is_skipped_by_name(saved, cell, reason):
    assert reason in read(saved([("question", "answer"), (Q, cell)]))[2]


def annotation(*texts, **more):
    results = [{"from_name": "answer", "value": {"text": list(texts)}}]
    return {"result": [*results, {"from_name": "sure", "value": {"rating": 5}}], **more}


def response(text, status="submitted"):
    return {"user_id": text, "value": text, "status": status}


NESTED = {
    "Label Studio": lambda other: {
        "data": {"question": Q},
        "annotations": [
            annotation("Skipped", was_cancelled=True),
            annotation("Eider"),
            annotation(other),
        ],
        "predictions": [annotation("A guess")],
    },
    "Argilla": lambda other: {
        "fields": {"question": Q},
        "suggestions": {"answer": {"value": "A guess"}},
        "responses": {"answer": [response("No", "discarded"), response("Eider"), response(other)]},
    },
    "Argilla, flattened": lambda other: {
        "question": Q,
        "answer.suggestion": "A guess",
        "answer.responses": ["Eider", other],
    },
    "Argilla 1": lambda other: {
        "fields": {"question": Q},
        "responses": [{"values": {"answer": {"value": text}}} for text in ("Eider", other)],
    },
}


@pytest.mark.parametrize("tool", NESTED)
def test_annotators_answers_are_read_and_a_disagreement_is_reported(saved, tool):
    path = saved([NESTED[tool]("eider"), NESTED[tool]("Teal")])
    assert read(path) == {1: (Q, "Eider"), 2: (Q, "Eider")}
    assert warnings_about(path).endswith("only the first is used. Rows to check: 2.")


SQUAD = {"question": Q, "answers": [{"text": text} for text in ("Eider", "Eider", "E")]}


@pytest.mark.parametrize(
    "document",
    [
        {"version": 1, "data": [{"paragraphs": [{"context": "C", "qas": [SQUAD, SQUAD]}]}]},
        [{"context": "C", "qas": [{"question": Q, "answers": ["Eider", "E"]}]}] * 2,
        [{"question": Q, "answers": {"text": ["Eider", "E"], "answer_start": [1, 1]}}] * 2,
        [{"Question": Q, "Answer": {"Value": "Eider", "Aliases": ["Eider", "E"]}}] * 2,
        [{"question": {"text": Q}, "annotations": {"short_answers": [{"text": ["Eider", "E"]}]}}]
        * 2,
        [{"question": Q, "answer": cell} for cell in (["Eider", "E"], {"text": ["Eider", "E"]})],
    ],
    ids=["SQuAD", "MRQA", "SQuAD on the Hub", "TriviaQA", "NQ on the Hub", "mixed"],
)
def test_published_layouts_give_one_row_for_each_question(saved, document):
    assert read(saved(document)) == dict.fromkeys((1, 2), (Q, "Eider", "E"))


def xbench_rows(key, canary):
    def scramble(text):
        pairs = zip(text.encode(), itertools.cycle(key.encode()))
        return base64.b64encode(bytes(a ^ b for a, b in pairs)).decode()

    return [("prompt", "answer", "canary"), (scramble(Q), scramble("鸭闸"), canary)]


def test_xbench_is_unscrambled_and_a_wrong_canary_is_refused(saved):
    assert read(saved(xbench_rows("a canary 1", "a canary 1"))) == {2: (Q, "鸭闸")}
    with pytest.raises(InputError, match="neither as BrowseComp's nor as xbench's"):
        read(saved(xbench_rows("a canary 1", "ANOTHER ONE")))


def test_attachments_and_unused_columns_are_named(saved, tmp_path):
    extras = [{"file_name": ""}, {"file_name": "a.pdf"}, {"scan": "data:image/png;base64,AA"}]
    path = saved([{"question": Q, "answer": "A", "clues": ["B"], **extra} for extra in extras])
    assert warnings_about(path).endswith("without its own. Rows to check: 2, 3.")
    with open_import(path) as found:
        assert found.notes == ("Columns that are not imported: 'clues', 'file_name', 'scan'.",)
    rows = [{"question": Q, "answer": "A", "shown": one} for one in (None, {"bytes": b"PNG"})]
    parquet.write_table(pa.Table.from_pylist(rows), tmp_path / "in.parquet")
    assert warnings_about(tmp_path / "in.parquet").endswith("Rows to check: 2.")


def test_polish_in_cp1250_is_told_from_a_single_row(saved):
    row = ("Która śluza była pierwsza?", "Śluza przy młynie")
    assert read(saved([("question", "answer"), row], "cp1250")) == {2: row}


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(tmp_path / "workspace")


@pytest.fixture
def bring(workspace, saved, capsys):
    """Run the command on some rows of CSV, and give its status and all that it printed."""

    def command(rows, *options):
        file = saved([("question", "answer", "topic"), *rows])
        where = ["--set", SET, "--workspace", str(workspace.root)]
        return run(["import", str(file), *where, *options]), "".join(capsys.readouterr())

    return command


def test_two_keys_for_one_question_are_reported(bring):
    status, said = bring([(Q, "Eider"), (Q, "EIDER"), (Q, "Teal")])
    assert (status, "row 3: This question repeats row 2.\n" in said) == (0, True)
    assert "row 4: This question repeats row 2, but with another answer: 'Teal'" in said
    status, said = bring([(Q, "Teal")])
    assert (status, "in the set, but with another answer" in said) == (2, True)


def test_an_import_that_adds_nothing_says_so(bring):
    for options in ([], ["--dry-run"]):
        status, said = bring([(Q, "?")], *options)
        assert (status, "Nothing was imported" in said) == (2, True)
    bring([(Q, "Eider")])
    status, said = bring([(Q, "Eider")])
    assert (status, "Nothing is new" in said, "Imported" in said) == (0, True, False)


def test_an_import_keeps_to_the_limits_on_topics(bring, workspace):
    rows = [(f"Which lock is {n}?", "Eider", f"Topic {n}") for n in range(201)]
    for options in ([], ["--dry-run"]):
        status, said = bring(rows, *options)
        assert (status, "a set can have 200" in said) == (2, True)
    assert not list(drafts(workspace, OWNER, SET).entries)
    assert "Imported 201" in bring(rows, "--topic", "")[1]
    assert "more than 80 characters" in bring([(Q, "Eider", "Locks " * 20)])[1]
