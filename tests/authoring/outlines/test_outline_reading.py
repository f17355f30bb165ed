import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.errors import InputError
from authoring.outlines.reading import looks_like_outline, outlines_in, read_outline
from schemas.outline import Outline
from tests.authoring.outlines.harbour import ferry

LINE, SPREAD = json.dumps(ferry()), json.dumps(ferry(), indent=1)


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        f"Here it is {{as asked}}:\n\n```json\n{SPREAD}\n```\nShall I harden it?",
        f'You gave {{"question": ...}}, so:\r\n```\r\n{LINE}\r\n```',
        f'With {{"a": 1}} in mind: {SPREAD} Done.',
    ],
)
def test_an_outline_is_found_in_a_reply(text):
    assert looks_like_outline(text)
    assert read_outline(text).as_written() == ferry()


def test_a_question_is_no_outline():
    assert not looks_like_outline('Which {band} sang "question": or {"a": 1}?')


def test_a_number_is_text_and_null_is_absent():
    outline = read_outline('{"question": "How many?", "answer": 1.50, "aliases": null}')
    assert (outline.answer, outline.aliases) == ("1.50", ())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"why_one"', '"whyone"', "unknown key 'whyone' in the outline. Did you mean 'why_one'"),
        ('"quote": "for', '"qoute": null, "quote": "for', "'qoute' in clue 3, evidence 2"),
        ('"answer": "Morning Tern",', "", "'answer' is missing from the outline"),
        ("[1930, 1939]", '[1930, "late"]', "In clue 1, 'between' must be two numbers"),
        ('"property": "P570",', "", "In clue 1, 'between' needs a 'property'"),
        ('"Q901"', '"901"', "In node 1, 'item' must be an item's id"),
        ('"name": "Ada Lind"', '"name": "Marit Quillhaven"', "2 nodes are named"),
        ('["A. Lind"]', '"A. Lind"', "In node 2, 'aliases' must be a list"),
        ('"clues": [', '"clues": ["died", ', "Clue 1 must be an object"),
        ('"topic"', '"answer"', "gives the key 'answer' twice"),
        ("History", r"\ud800", "not UTF-8"),
        ('"', "“", "not valid JSON.* at line 1, column 2"),
        ("}]}", "}]", "not valid JSON"),
        (LINE, LINE + LINE.replace("Tern", "Gull"), "There are 2 outlines"),
        (LINE, "Who?", "no outline"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_place(old, new, message):
    with pytest.raises(InputError, match=message):
        read_outline(LINE.replace(old, new))


@given(st.integers(0, len(LINE)), st.integers(0, 40), st.text('{}[]",:1a\\ ', max_size=4))
def test_damaged_text_gives_an_outline_or_an_input_error(start, length, inserted):
    text = LINE[:start] + inserted + LINE[start + length :]
    with contextlib.suppress(InputError):
        assert read_outline(text).question
        assert looks_like_outline(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        SPREAD,
        f"{LINE}\r\n\r\n{LINE}\r\n",
        f"[{SPREAD}]",
        f"Two:\n```\n{LINE}\n{LINE.replace('Ada', 'Eva')}\n```",
    ],
    ids=len,
)
def test_a_file_holds_one_outline_or_several(tmp_path, text, encoding):
    (file := tmp_path / "outline.json").write_text(text, encoding)
    assert {outline.answer for _, outline in outlines_in(file)} == {"Morning Tern"}


def test_a_bad_line_spoils_no_other(tmp_path):
    lines = [LINE[:50].encode(), LINE.encode(), LINE.replace("Ada", "Å").encode("cp1252"), b"[1]"]
    (file := tmp_path / "outlines.jsonl").write_bytes(b"\n".join(lines))
    assert [(n, type(one)) for n, one in outlines_in(file)] == [
        (1, str),
        (2, Outline),
        (3, str),
        (4, str),
    ]


def test_the_published_schema_is_current():
    published = json.loads((Path(__file__).parents[3] / "docs/outline.schema.json").read_bytes())
    del published["$schema"]
    assert published == Outline.model_json_schema(), "Run scripts/schema."


def test_the_keys_are_listed_once_for_several_unknown_ones():
    with pytest.raises(InputError, match=r"'id'.*'stage'") as refusal:
        read_outline(json.dumps(ferry() | {"id": "a", "stage": "draft"}))
    assert str(refusal.value).count("The keys there are") == 1
