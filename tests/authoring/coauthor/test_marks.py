"""The mark on a clue that a model wrote: what keeps it, and what it has no effect on."""

import json

import pytest

from authoring.errors import InputError
from authoring.outlines.compiling import compile_outline
from authoring.outlines.describing import outline_of
from authoring.outlines.reading import read_outline
from authoring.questions.changes import changes
from authoring.questions.editing import change, set_question_text
from authoring.questions.undo import undo
from authoring.rules.coauthor.provenance import is_same_model, writers_of
from authoring.rules.gate import keys, unique
from authoring.rules.trail.question_text import delete_clue, reword_clue
from tests.builders import ANN, SET
from tests.hardened import WRITER, co_written
from tests.probed import ferry

MARKS = [WRITER, WRITER, "", "", ""]


def marks(draft):
    return [clue.written_by for clue in draft.clues]


def test_a_mark_is_in_no_key():
    plain, marked = ferry(), co_written()
    assert keys.review_key("", marked) == keys.review_key("", plain)
    assert unique.ruling_key(marked, "c1") == unique.ruling_key(plain, "c1")
    assert changes(plain, marked) == []


def test_a_mark_outlasts_a_persons_rewording_and_goes_only_with_its_clue(team):
    team.write(**dict(co_written()))
    draft = team.do(change, ANN, lambda draft: reword_clue(draft, "c1", "died after the war"))
    typed = draft.question.replace("north mole", "long breakwater")
    team.do(set_question_text, ANN, typed, [draft.question])
    draft = team.do(change, ANN, lambda draft: delete_clue(delete_clue(draft, "c1"), "c2"))
    assert (marks(draft), writers_of(draft)) == (["", "", ""], [WRITER])
    draft = team.do(undo, ANN)
    assert [clue.text for clue in draft.clues[:2]] == [
        "died after the war",
        "built a long breakwater",
    ]
    assert marks(draft) == MARKS


def test_an_outline_neither_sets_nor_clears_a_mark(team):
    def merged(outline):
        read = read_outline(json.dumps(outline))
        return compile_outline(team.workspace, ANN, SET, read, base, None).draft

    base = co_written()
    outline = outline_of(base).model_dump(mode="json", exclude_defaults=True)
    assert WRITER not in json.dumps(outline)
    assert merged(outline) == base
    outline["clues"][0]["words"] = "died after the war"
    outline["clues"][1]["working"] = "A mole is a breakwater."
    outline["clues"].append({"words": "harbour engineer", "about": "Olaf Berg"})
    assert (marks(draft := merged(outline)), draft.co_authors) == ([*MARKS, ""], (WRITER,))
    with pytest.raises(InputError, match="co_authors"):
        merged(outline | {"co_authors": []})
    with pytest.raises(InputError, match="written_by"):
        merged(outline | {"clues": [{"words": "kept bees", "written_by": WRITER}]})


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("openai:big-1", "openai-chat:big-1", True),
        ("openai:big-1", "openrouter:openai/big-1", True),
        ("ollama:small:8b", "Small:8B", True),
        ("openai:big-1", "openai:big-1-mini", False),
        ("ollama:small:8b", "ollama:other:8b", False),
        ("small:8b", "Chat", False),
    ],
)
def test_a_model_is_known_under_any_provider(one, other, is_same):
    assert is_same_model(one, other) == is_same_model(other, one) == is_same
