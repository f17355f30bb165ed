"""Reading files as people really save them."""

import csv
import gzip
import io
import json
import zipfile
from datetime import date

import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from authoring.errors import InputError
from exports.browsecomp import scramble
from exports.incoming.import_reader import ImportChoices, open_import
from exports.incoming.skipped import group_skipped_rows

ROWS = [
    ("Which ship,\nor boat?", "007"),
    ('Who said "no"; twice?', "NA"),
    ("What was left?", "None"),
    ("When?", "1987-03-02"),
    ("What sum?", "'=1+1"),
]


def read(path, **choices):
    with open_import(path, ImportChoices(**choices)) as found:
        drafts = {n: getattr(one, "draft", one) for n, one in found.questions()}
    return {n: d if isinstance(d, str) else (d.question, *d.answers) for n, d in drafts.items()}


def delimited(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "d/m/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number + 2, 1, row)
    return path


@pytest.fixture
def saved(tmp_path):
    def save(content, name="questions.csv"):
        (path := tmp_path / name).write_bytes(getattr(content, "encode", lambda: content)())
        return path

    return save


CLEAN = delimited([("question", "answer"), *ROWS])
OBJECTS = [{"Problem": question, "Gold Answer": answer} for question, answer in ROWS]
LINES = "\n".join(map(json.dumps, OBJECTS))
FORMS = {
    "utf-16": CLEAN.encode("utf-16"),
    "semicolons": delimited([("Prompt ", "TRUE_ANSWER"), *ROWS], delimiter=";"),
    "tabs": delimited([("Input", "Target"), *ROWS], delimiter="\t"),
    "declared": "sep=|\r\n" + delimited([("問題", "答え"), *ROWS], delimiter="|"),
    "title": "Questions, March\n\n,\n" + CLEAN.replace("NA\r\n", "NA\r\n,\r\n\r\n") + "\x1a",
    "returns": CLEAN.replace("\r\n", "\r").replace("\n", "\r\n"),
    "padded": CLEAN.replace("007", " \x1b[32m007\x1b[0m\0"),
    "lines": "\ufeff" + LINES,
    "gzip": gzip.compress(LINES.encode()),
    "array": json.dumps(OBJECTS, indent=1),
    "wrapped": json.dumps({"version": 1, "data": OBJECTS}, indent=1).encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_text(saved, form):
    assert list(read(saved(FORMS[form], "named.txt")).values()) == ROWS


@pytest.mark.parametrize(
    ("encoding", "header", "row"),
    [
        ("utf-8-sig", ("question", "answer"), ("哪艘船?", '青岚号, "二世"')),
        ("gbk", ("问题", "答案"), ("哪艘船?", '青岚号, "二世"')),
        ("gbk", ("question", "answer"), ("Where?", "北京")),
        ("cp932", ("質問", "正解"), ("この船の名前は何ですか", "表ソ")),
        ("cp1252", ("question", "answer"), ("Who’s “first” in Tórshavn?", "Müller")),
        ("cp1252", ("question", "answer"), ("Where?", "Conceição")),
    ],
)
def test_an_encoding_is_told_from_a_single_row(saved, encoding, header, row):
    assert read(saved(delimited([header, row]).encode(encoding))) == {2: row}


def test_an_encoding_can_be_corrected(saved):
    file = saved("question,answer\nWhere?,Łódź".encode("cp1250"))
    assert read(file, encoding="cp1250") == {2: ("Where?", "Łódź")}
    assert "not text" in read(file, encoding="utf-8")[2]


def test_a_file_too_short_to_tell_is_read_with_the_encoding_option(saved):
    file = saved(delimited([("question", "answer"), ("Where?", "東京")]).encode("cp932"))
    assert read(file, encoding="cp932") == {2: ("Where?", "東京")}


def test_a_bad_row_is_named_and_spoils_no_other(saved):
    text = 'question,answer\n"Open,A\nB?,b\n"C?" ,c\nD, or E?,d\nF?,\n"G?",g\n'
    found = read(saved(text))
    assert [found[n] for n in (3, 4, 7)] == [("B?", "b"), ("C?", "c"), ("G?", "g")]
    assert "stray quote" in found[2]
    assert "more cells" in found[5]
    assert found[6] == 'It has no text under "answer".'
    assert read(saved('question\tanswer\n"Emma" is by?\tAusten')) == {
        2: ('"Emma" is by?', "Austen")
    }


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ('{"Question": " Q? ", "answer": 1.50, "aliases": "x", "id": 7}', ("Q?", "1.50", "x")),
        ('{"question": "Q?", "answer": ["A"], "aliases": null}', ("Q?", "A")),
        ('{"input": [{"role": "user", "content": "Q?"}], "target": ["A", "B"]}', ("Q?", "A", "B")),
        ('{"question": "Q?", "answer": ["A", "B"]}', ("Q?", "A", "B")),
        ('{"question": "Q?", "answer": [{"name": "A"}]}', "a list or an object"),
        ('{"question": "Q?", "answer": "A", "aliases": [{}]}', "aliases"),
        ('{"question": "Q?", "answer": "#N/A"}', "a spreadsheet's error"),
    ],
)
def test_a_line_gives_a_question_or_a_reason(saved, line, outcome):
    found = read(saved(line, "in.jsonl"))[1]
    assert outcome in found if isinstance(outcome, str) else found == outcome


def test_workbooks_and_parquet(tmp_path):
    rows = [["Our set"], ["Question", "Answer"], *ROWS, ["Year?", 1987], ["Day?", date(1987, 3, 2)]]
    found = read(workbook(tmp_path / "a.xlsx", Notes=[["Read", "me"]], Empty=[], Set=rows))
    assert found == dict(enumerate([*ROWS, ("Year?", "1987"), ("Day?", "1987-03-02")], 5))
    two = workbook(tmp_path / "b.xlsx", Old=rows[:3], New=rows)
    with pytest.raises(InputError, match="could be in 'Old' or 'New'"):
        read(two)
    assert read(two, sheet="New") == found
    parquet.write_table(pa.Table.from_pylist(OBJECTS), tmp_path / "c")
    assert list(read(tmp_path / "c").values()) == ROWS


@pytest.mark.parametrize(
    "top",
    [
        [["Owner:", "Ann", "March"], ["#", "Riddle", "Solution", "Area", "Seen"]],
        [["", "Riddle", "Solution"]],
    ],
    ids=["wide title", "unnamed row numbers"],
)
def test_a_header_of_unknown_names_is_found(tmp_path, top):
    rows = [[n, *row, "Ships", "Yes"][: len(top[-1])] for n, row in enumerate(ROWS)]
    path = workbook(tmp_path / "a.xlsx", Notes=[["Read me"]], Set=top + rows)
    columns = {"question": "Riddle", "answer": "Solution"}
    assert list(read(path, columns=columns).values()) == ROWS
    assert list(read(path, columns=columns, sheet="set").values()) == ROWS


def test_a_number_cell_is_pointed_out_however_far_down(tmp_path):
    rows = [["Question", "Answer"], *[("Q?", "A")] * 500, ["Share?", 0.5]]
    with open_import(workbook(tmp_path / "a.xlsx", Set=rows)) as found:
        assert found.notes[0].endswith("Rows to check: 504.")


def test_addresses_are_told_from_the_words_around_them(saved):
    cell = "Smith et al. 2019\nsee http://a.test/x_(y) (table 2), http://b.test\n'c.test/page'"
    with open_import(
        saved(delimited([("question", "answer", "source"), ("Q?", "A", cell)]))
    ) as found:
        ((_, draft),) = found.preview()
    assert draft.addresses == ("http://a.test/x_(y)", "http://b.test", "https://c.test/page")


def test_neighbouring_rows_with_one_reason_are_named_together():
    assert group_skipped_rows({2: "a", 3: "a", 4: "a", 5: "b", 7: "b"}) == [
        ("rows 2–4", "a"),
        ("row 5", "b"),
        ("row 7", "b"),
    ]


def test_browsecomp_and_browsecomp_zh_are_unscrambled(saved, tmp_path):
    text = "problem,answer,problem_topic,canary\n"
    text += f"{scramble('Which port?', 'demo-canary')},0JYgfRRRaemh,Art,demo-canary\nAAAA,!,Art,x"
    assert read(saved(text)) == {
        2: ("Which port?", "Tórshavn"),
        3: "It cannot be unscrambled with its canary.",
    }
    hidden = [scramble(one, "c") for one in ("历史", "哪艘船?", "青岚号")]
    rows = [["Topic", "Question", "Answer", "canary"], [*hidden, "c"], hidden]
    with open_import(workbook(tmp_path / "zh.xlsx", Sheet1=rows)) as found:
        drafts = [(d.topic, d.question, d.answer) for _, d in found.questions()]
    assert drafts == [("历史", "哪艘船?", "青岚号")] * 2


def zipped(**members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name if "." in name else f"{name}.csv", text)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("question,answer,gold answer\nQ,a,b", "could be in 'answer' or 'gold answer'"),
        ("Who?,Ada\nWhere?,Rome", "No column is named as the question"),
        (
            f"problem,answer\n{scramble('Which port, and when?', 'c')},AAAA",
            "no column is named can",
        ),
        (b"age-encryption.org/v1\n-> scrypt", "age --decrypt"),
        (b"PAR1 and no more", "damaged Parquet"),
        (b"PK\3\4 and no more", "cannot be read as a workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
        ('[{"question": "Q"', "not valid JSON"),
        (zipped(a=CLEAN, b=CLEAN), "could be in 'a.csv' or 'b.csv'"),
        (zipped(**{"manifest.json": '{"format": "backtrail-backup"}'}), "backtrail restore"),
        (" \n", "is empty"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_what_is_ambiguous_or_unreadable_names_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(content))


def test_a_zip_that_claims_an_unknown_version_is_refused_in_words(saved):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("questions.csv", "question,answer\nWhere?,Here")
    content = bytearray(packed.getvalue())
    content[content.index(b"PK\1\2") + 6] = 131
    with pytest.raises(InputError):
        read(saved(bytes(content)))
