"""Telling a real edit from a rewording, and reading a model's opinion of a draft."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.coauthor.edits import Rewording, compare, harm_done
from authoring.rules.coauthor.opinions import read_hunt, read_real_changes
from authoring.rules.grading.grader import grade
from schemas.draft import Draft
from schemas.sources import Citation, Source
from schemas.trail import Clue, Link, Node

SOURCE = Source.model_construct(id="page")
BORN = ("was born in Orvane in 1901", "She came into the world at Orvane on 3 May 1901")
WROTE = ("was a composer", "Her songs were sung everywhere")
SAILED = ("sailed for twelve years", "Twelve seasons at sea followed")
BEES = ("kept bees", "Hives stood behind the house")


def draft(*clues, story="", is_town_hidden=False, **changes):
    """A question that says these clues, each given as its words and its quote."""
    return Draft.model_construct(
        **{
            "question": f"Who {', '.join(words for words, _ in clues)} {story}?",
            "answer": "Marit Quillhaven",
            "nodes": (
                Node(id="her", label="Marit Quillhaven", hidden=True),
                Node(id="town", label="Orvane", hidden=is_town_hidden),
                Node(id="pupil", label="Ada Lind", hidden=True),
            ),
            "clues": tuple(
                Clue(id=f"c{n}", kind="sentence", text=words, node="her")
                for n, (words, _) in enumerate(clues)
            ),
            "sources": (SOURCE,),
            "citations": tuple(
                Citation.model_construct(source="page", supports=f"c{n}", quote=quote)
                for n, (_, quote) in enumerate(clues)
            ),
            **changes,
        }
    )


OLD = draft(BORN, WROTE, SAILED)


def born(words, **changes):
    return draft((words, BORN[1]), WROTE, SAILED, **changes)


@pytest.mark.parametrize(
    ("new", "verbs"),
    [
        (born("was born in Orvane in the 1900s"), ["broadens"]),
        (born("was born in 1901"), ["broadens"]),
        (born("was born in a port in 1901", is_town_hidden=True), ["hides"]),
        (draft(BORN, WROTE, ("sailed for between 10 and 20 years", SAILED[1])), ["broadens"]),
        (draft(BORN, SAILED), ["removes"]),
        (draft(BORN, WROTE, SAILED, BEES), ["adds"]),
        (draft(BORN, BEES, SAILED), ["removes", "adds"]),
        (draft(BORN, WROTE, SAILED, story="and taught whom", answer="Ada Lind"), ["moves"]),
    ],
)
def test_a_real_edit_is_proven(new, verbs):
    assert [move.split()[0] for move in compare(OLD, new).moves] == verbs


@pytest.mark.parametrize(
    "new",
    [
        draft(BORN, ("was a tunesmith", WROTE[1]), SAILED),
        draft(BORN, ("was a tunesmith", "A well-known composer lived here"), SAILED),
        draft(BORN, WROTE, ("sailed for 12 years", SAILED[1])),
        draft(BORN, WROTE, ("voyaged during 12 summers", "From 1920 to 1932 aboard")),
        draft(BORN, SAILED, story="and was a tunesmith"),
        draft(BORN, WROTE, story="and sailed for twelve"),
        draft(BORN, WROTE, SAILED, ("was a tunesmith", WROTE[1])),
        born("was born in the county capital in 1901"),
        born("was born in 1901", story="in the county capital"),
        born("was born in Orvane in the 1900s", story="in 1901"),
    ],
)
def test_synonyms_and_smuggled_clues_prove_nothing_and_need_a_judgement(new):
    comparison = compare(OLD, new)
    assert (comparison.moves, bool(comparison.doubts)) == ((), True)


@pytest.mark.parametrize("words", ["between 1950 and 1959", "between 1950 and 1960", "in 1953"])
def test_a_range_that_is_barely_wider_or_is_narrower_proves_nothing(words):
    old, new = (born(f"was born {when}") for when in ("in the 1950s", words))
    assert not compare(old, new).moves


@given(st.permutations([BORN, WROTE, SAILED]), st.sampled_from(["", "!!", "long ago, they say"]))
def test_order_punctuation_and_story_are_only_rewording(clues, story):
    comparison = compare(OLD, draft(*clues, story=story))
    assert (comparison.moves, comparison.doubts) == ((), ())


def test_marking_or_unmarking_a_clue_is_no_edit():
    unmarked = draft(BORN, WROTE, story=SAILED[0])
    for comparison in (compare(OLD, unmarked), compare(unmarked, OLD)):
        assert (comparison.moves, comparison.doubts) == ((), ())


@pytest.mark.parametrize(
    ("old", "new", "harm"),
    [
        (OLD, draft(BORN, answer="Rubber Duck"), "changes the answer"),
        (OLD, draft(BORN, answer="Duck", aliases=("Marit Quillhaven",)), "changes the answer"),
        (OLD, draft(BORN, aliases=("Bo Dahl",)), "accepts “Bo Dahl”"),
        (OLD, draft(BORN, answer="Ada Lind", aliases=("Bo Dahl",)), "accepts “Bo Dahl”"),
        (OLD, draft(BORN, answer="Duck", aliases=("Ada Lind",)), "accepts “Ada Lind”"),
        (draft(BORN, WROTE, aliases=("Mrs Q",)), draft(BORN), "drops an accepted spelling"),
        (OLD, draft(BORN, aliases=("Olaf Berg",)), "accepts a second answer"),
        (OLD, draft(BORN, story="and taught Ada Lind"), "names Ada Lind"),
    ],
)
def test_tampering_with_the_answer_or_a_hidden_name_is_harm(old, new, harm):
    assert harm in harm_done(old, new, ["Olaf Berg"])
    assert not harm_done(old, old, ["Olaf Berg"])


def test_another_spelling_of_the_answer_is_no_harm():
    assert not harm_done(OLD, draft(BORN, aliases=("Marit Quillhavén",)), ())
    assert not harm_done(OLD, draft(BORN, answer="Ada Lind", aliases=("ADA LIND",)), ())


CLEAN = {
    "candidates": [{"number": 1, "why": "He never sailed.", "fits": False}],
    "other_answers": [{"answer": "marit quillhaven"}],
    "unsupported_clues": [],
    "fair": True,
    "natural": True,
}


def test_a_hunt_proves_nothing_unless_it_answers_everything():
    assert read_hunt(f"Done. {json.dumps(CLEAN)}", OLD, ["Olaf"]) == ({}, ())
    assert read_hunt(json.dumps(CLEAN), OLD, ["Olaf", "Nils"]) is None
    assert read_hunt(json.dumps(CLEAN | {"fair": "maybe"}), OLD, ["Olaf"]) is None
    for missing in CLEAN:
        partial = {key: value for key, value in CLEAN.items() if key != missing}
        assert read_hunt(json.dumps(partial), OLD, ["Olaf"]) is None


@given(st.text(st.sampled_from('{}[]":, 1truefalschangs'), max_size=60))
def test_noise_is_no_opinion(text):
    assert read_hunt(text, OLD, []) is None
    assert read_real_changes(text, [Rewording("a", "b")]) is None


def asking(question, answer, quote):
    """A question about Marit Quillhaven, whose answer has this quote."""
    whole = draft(BORN)
    shown = Citation.model_construct(source="page", supports="answer", quote=quote)
    return draft(
        BORN,
        question=f"She {BORN[0]}. {question}",
        answer=answer,
        answer_node="asked",
        nodes=(*whole.nodes, Node(id="asked", label=answer, hidden=True)),
        links=(Link(subject="her", label="", object="asked"),),
        citations=(*whole.citations, shown),
    )


def test_the_answer_may_move_to_another_fact_that_the_grader_cannot_tell_from_it():
    old = asking("Over which bridge did she walk?", "Tern Lane Bridge", "over Tern Lane Bridge")
    moved = asking("On what road was her house?", "Moor Lane", "her house on Moor Lane")
    assert grade(moved.question, old.answers, moved.answer) == "unsure"
    assert not harm_done(old, moved, [])
    same_thing_asked = asking("Over which bridge did she go?", "Tern Way", "by Tern Way")
    same_quote = asking("On what road was her house?", "Moor Lane", "Tern Lane Bridge, Moor Lane")
    assert all(harm_done(old, new, []) for new in (same_thing_asked, same_quote))
