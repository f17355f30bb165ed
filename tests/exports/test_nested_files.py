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
from tests.exports.test_import_files import delimited, read, workbook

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
        """[['Eider']\n ['Eider' "Eider's Lock"]]""",
        """('Eider', "Eider's Lock")""",
        """[nan, 'Eider', None, "Eider's Lock", <NA>]""",
        """['Eider' nan None "Eider's Lock"]""",
        """[NaN, "Eider", null, "Eider's Lock"]""",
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
        "[0, 1)",
        "(1887)",
        "(R)-(+)-limonene (an oil)",
        "f(1, 2)",
        "[Fe(CN)6]4-",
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


@pytest.mark.parametrize(
    "cell",
    [
        '{"lock": "Eider"}',
        "[0, 1]",
        "[1, 1]",
        "[sic]",
        "{1, 2}",
        "(3, 4)",
        "[[1, 0], [0, 1]]",
        "[1887, 18",
        "[Eider, Teal]",
        "[b'Eider']",
        "{'Eider', 'Teal'}",
        "('Eider', 'Te",
        '("Eider")',
        'c("Eider", "Teal")',
        "array([1, 2])",
        "['Eider', 'Teal'],",
    ],
)
def test_any_other_key_that_looks_like_a_list_is_kept_with_a_warning(saved, cell):
    path = saved([("question", "answer"), (Q, cell)])
    assert read(path) == {2: (Q, cell)}
    assert "kept as it is written" in warnings_about(path)


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        ("[1887]", "1887"),
        ("[1.50]", "1.50"),
        ("[1887.]", "1887"),
        ("[1887, nan]", "1887"),
        ("array([1887])", "1887"),
        ("['Eider', nan]", "Eider"),
        ("('Eider',)", "Eider"),
        ("['nan or None']", "nan or None"),
        ('{"text": "", "value": "Eider", "unit": null, "type": "name"}', "Eider"),
    ],
)
def test_a_list_of_one_answer_is_that_answer(saved, cell, answer):
    path = saved([("question", "answer"), (Q, cell)])
    assert (read(path), warnings_about(path)) == ({2: (Q, answer)}, "")


@pytest.mark.parametrize("is_csv", [False, True])
@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        ("answers", [{"text": "Teal", "right": False}, {"text": "Eider", "right": True}], "right"),
        ("answers", [{"text": "Teal", "score": 0}], "'score'"),
        ("answers", [{"text": "Teal", "type": "foil"}, {"text": "Eider", "type": "key"}], "type"),
        ("answers", {"text": ["Teal", "Eider"], "labels": [0, 1]}, "'labels'"),
        ("answers", [{"user_id": 1, "value": "Teal", "status": "rejected"}], "'status'"),
        ("answer", {"value": 9, "unit": "m"}, "'unit'"),
        ("answer", {"text": "It was built first", "answer": "Eider"}, "not understood"),
        ("answer", [{"choices": ["Teal", "Eider"]}], "several choices"),
        ("answers", [["Eider", "Eider Lock"], ["Teal"]], "its parts"),
        ("answers", [["Eider"], ["Teal"]], "its parts"),
        ("answer_list", [{"answer": "Eider", "aliases": ["E"]}, {"answer": "Teal"}], "its parts"),
    ],
)
def test_a_structure_that_is_not_understood_whole_is_no_key(saved, column, value, reason, is_csv):
    rows = [{"question": Q, column: one} for one in (value, "Eider")]
    table = [("question", column), (Q, json.dumps(value)), (Q, "Eider")]
    said, good = read(saved(table if is_csv else rows)).values()
    assert (reason in said, "plain text" in said, good) == (True, True, (Q, "Eider"))


def test_one_field_of_an_object_is_the_answer_once_it_is_named(saved):
    path = saved([{"question": Q, "answer": {"value": 9, "unit": "m"}}])
    assert 'If "answer.value" is the whole answer, choose that column' in read(path)[1]
    assert read(path, columns={"answer": "answer.value"}) == {1: (Q, "9")}
    assert "'unit'" in read(saved([("question", "answer_value", "answer_unit"), (Q, 9, "m")]))[2]
    path = saved([{"question": Q, "answer": {"text": "Eider", "checked_by": "Ada"}}])
    assert read(path) == {1: (Q, "Eider")}
    assert "may change its meaning" in warnings_about(path)


@pytest.mark.parametrize(
    "fields",
    [
        {"answer_list": ["Eider", "Teal"]},
        {"possible_answers": ["Teal", "Eider"]},
        {"answers": ["Teal", "Eider"], "correct": 1},
        {"answers": [1887, 1902]},
    ],
)
def test_a_list_that_may_be_parts_or_choices_has_a_warning(saved, fields):
    assert "choices or the parts" in warnings_about(saved([{"question": Q, **fields}]))


@pytest.mark.parametrize(
    "names", [("question", "answer"), ("prompt", "gold"), ("q", "a")], ids="-".join
)
@pytest.mark.parametrize(
    "beside",
    [
        {"accepted_answers": "Teal"},
        {"possible_answers": ["Teal", "Eider"]},
        {"outputs": {"answer": "Teal", "aliases": ["T"], "category": ["x", "y"]}},
        {"data": {"question": "Which?", "topic": "Locks", "url": "https://a.test", "canary": "c"}},
    ],
)
def test_a_fallback_name_does_not_count_beside_a_standard_one(saved, names, beside):
    path = saved([{**beside, **dict(zip(names, (Q, "Eider"), strict=True))}])
    assert read(path) == {1: (Q, "Eider")}
    with open_import(path) as found:
        assert tuple(found.layout.mapping.values()) == names
        assert next(iter(beside)) in found.notes[0]


def test_each_role_prefers_its_standard_name(saved):
    inner = {"question": Q, "answer": "Eider", "topic": "B", "aliases": "B", "urls": "B"}
    outer = {"subject": "Locks", "alternatives": "E", "source": "https://a.test"}
    with open_import(saved([{"data": inner, **outer}])) as found:
        assert set(found.columns.values()) == {"data.question", "data.answer", *outer}


def test_the_first_choice_of_a_quiz_is_not_taken_for_its_answer(saved):
    path = saved([("question", "A", "B", "correct_answers"), (Q, "Teal", "Eider", "Eider")])
    assert read(path) == {2: (Q, "Eider")}


def test_a_sheet_with_standard_names_is_preferred(tmp_path):
    ideas = [["question", "possible_answers"], [Q, "Teal"]]
    path = workbook(tmp_path / "a.xlsx", Ideas=ideas, Final=[["question", "answer"], [Q, "Eider"]])
    assert list(read(path).values()) == [(Q, "Eider")]


def test_paragraphs_beside_a_question_do_not_become_rows(saved):
    path = saved([{"question": Q, "solution": "Eider", "paragraphs": ["One.", "Two."]}])
    assert read(path, columns={"answer": "solution"}) == {1: (Q, "Eider")}


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("['Eider', 'Eid", "cut off"),
        ("['a' 'b' ... 'z']", "cut off"),
        ("[]", "no text"),
        ("[None]", "no text"),
        ("[nan nan]", "no text"),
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


def test_two_keys_are_reported_however_the_question_is_typed(bring):
    asked = "Which painter drew the harbour's map, in C?"
    retyped = [
        "which painter  drew the harbour's map , in C ?",
        "WHICH PAINTER DREW THE HARBOUR’S MAP,IN C",
    ]
    other = asked.replace("C?", "C++?")
    said = bring([(asked, "Ada Lind"), *((one, "Olga Dahl") for one in (*retyped, other))])[1]
    assert "rows 3–4: This question repeats row 2, but with another answer: 'Olga Dahl'" in said
    assert "in the set, but with another answer" in bring([(retyped[0], "Olga Dahl")])[1]


def test_keys_that_look_like_placeholders_are_imported_and_named(saved):
    keys = ["TBD", "TODO", "N/A", "nan", "null", "Nan Holm", "0"]
    path = saved([("question", "answer"), *((f"{Q} {n}", key) for n, key in enumerate(keys))])
    assert [answer for _, answer in read(path).values()] == keys
    assert "placeholder" in warnings_about(path)
    assert warnings_about(path).endswith("Rows to check: 2, 3, 4, 5, 6.")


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


def test_a_topic_that_is_too_long_is_left_out_and_its_question_is_kept(bring, workspace):
    status, said = bring([(Q, "Eider", "Locks " * 20)])
    assert (status, "more than 80 characters is left out" in said) == (0, True)
    (entry,) = drafts(workspace, OWNER, SET).entries
    assert (entry.draft.answer, "Locks" in entry.draft.topic) == ("Eider", False)
