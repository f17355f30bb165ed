"""Typing in the question's box, with autosaves that arrive at any point."""

import json
from datetime import timedelta
from random import Random

import pytest

from authoring.questions import undo_steps
from authoring.questions.editing import change, read_working_copy, set_question_text
from authoring.questions.undo import undo
from authoring.rules.trail.replacing import replacement_in, with_replacement
from authoring.rules.trail.retyping import retype_question
from authoring.rules.trail.stretches import own_span
from tests.authoring.rules.trail.drafts import facts, prose, said
from tests.builders import ANN

PAINTER = (
    "[A painter died young]; [his letters were edited]. That writer [lost a fortune], "
    "[then married his former superior] in [a town with two harbours. One of them] froze. Who?"
)
REPLACEMENTS = [
    "an ex-office worker who founded a home for babies",
    "and later wed his old boss",
    "a man who, late in life, moved to St. Louis",
    "his letters were lost",
    'won "Best Film" (twice)',
    "sang",
]


class Box:
    """The question's box. It saves through the rules alone, or else through a team's workspace."""

    def __init__(self, draft, team=None):
        self.draft, self.team, self.ongoing = draft, team, None
        if team:
            team.write(**dict(draft))

    def save(self, text):
        if self.team:
            self.team.do(set_question_text, ANN, text, [self.draft.question])
            self.draft = self.team.do(read_working_copy, ANN)
        elif found := replacement_in(self.draft, text, self.ongoing):
            self.draft, self.ongoing = with_replacement(self.draft, text, found), found
        else:
            self.draft, self.ongoing = retype_question(self.draft, text), None

    def type_over(self, selected, typed, saves):
        """Select some words and type others, saving after these numbers of keys and at the end."""
        head, _, tail = self.draft.question.partition(selected)
        for keys in (*saves, len(typed)):
            self.save(head + typed[:keys] + tail)

    def type_after(self, words, typed):
        self.type_over(words, words + typed, range(len(words) + 1, len(words + typed), 3))


def assert_any_clue_is_replaced(draft, replacements):
    random = Random(1)
    for number, old in enumerate(said(draft)):
        for new in replacements * 4:
            box = Box(draft)
            if random.random() < 0.3:  # It is rubbed out, from its end.
                head, _, tail = draft.question.partition(old)
                for keys in sorted(random.sample(range(1, len(old)), 3), reverse=True):
                    box.save(head + old[:keys] + tail)
            saves = sorted(random.sample(range(len(new)), random.randint(0, min(6, len(new)))))
            head, _, tail = draft.question.partition(old)
            for keys in (*saves, len(new)):
                box.save(head + new[:keys] + tail)
            wanted = said(draft)
            wanted[number] = new
            assert said(box.draft) == wanted, (old, saves)
            assert box.draft.citations == draft.citations


@pytest.mark.parametrize(
    ("marked", "replacements"),
    [
        (PAINTER, REPLACEMENTS),
        ("一位[在五十年代去世]的工程师[培养了一名女子]。是谁？", ["教过两个学生", "在海边长大"]),
        ("Кто [родился в порту] и [строил мосты]?", ["рос у моря", "долго жил в горах"]),
        ("वह कौन है जो [बंदरगाह में जन्मा] था?", ["पहाड़ों में रहता"]),
    ],
)
def test_what_is_typed_over_a_clue_becomes_the_clue(marked, replacements):
    assert_any_clue_is_replaced(prose(marked), replacements)


def test_what_is_typed_over_a_real_clue_becomes_the_clue(data):
    for file in sorted((data / "outlines").glob("*.json")):
        outline = json.loads(file.read_text(encoding="utf-8"))
        marked = outline["question"]
        for clue in outline["clues"]:
            marked = marked.replace(clue["words"], f"[{clue['words']}]")
        assert_any_clue_is_replaced(prose(marked), REPLACEMENTS[:3])


@pytest.fixture(params=["at speed", "with pauses"])
def pauses(request, monkeypatch):
    if request.param == "with pauses":
        monkeypatch.setattr(undo_steps, "PAUSE_IN_TYPING", timedelta(seconds=-1))
    return request.param == "with pauses"


def test_the_timing_of_saves_does_not_matter(team, pauses):
    box = Box(prose(PAINTER), team)
    box.type_over("then married his former superior", "and later wed his old boss", [0, 5, 17])
    box.type_over("; his letters were edited", ", and an heir printed his post", [1, 4, 26])
    box.type_over("lost a fortune", "was an ex-clerk. He sang", [6, 6, 9, 17])
    box.type_over("A painter", "One old sculptor", [0, 3, 8])
    assert said(box.draft) == [
        "One old sculptor died young",
        "and an heir printed his post",
        "was an ex-clerk",
        "and later wed his old boss",
        "a town with two harbours. One of them",
    ]


def test_story_does_not_join_a_finished_clue(team, pauses):
    box = Box(prose(PAINTER), team)
    box.type_after("were edited", " with care")
    box.type_over("lost", "won", [0, 2])
    box.type_after("a fortune", " at cards")
    box.type_over("superior", "superiors", [5])
    box.type_after("superiors", " one day")
    box.type_over("died young", "drowned", [3])
    team.do(change, ANN, lambda draft: draft.but(topic="Art"))
    box.type_after("drowned", " one night")
    assert said(box.draft)[:4] == [
        "A painter drowned",
        "his letters were edited",
        "won a fortune",
        "then married his former superiors",
    ]


def test_a_comma_after_a_pause_finishes_a_clue(team, pauses):
    box = Box(prose(PAINTER), team)
    box.type_over("lost a fortune", "kept bees", [4])
    box.type_after("kept bees", ", as many did")
    assert said(box.draft)[2] == ("kept bees" if pauses else "kept bees, as many did")


def test_a_clue_that_is_rubbed_out_keeps_its_words_and_undo_restores_it(team):
    start = prose(PAINTER)
    box = Box(start, team)
    for left in ("lost a fort", "lost a", "lo", ""):
        box.save(start.question.replace("lost a fortune", left))
    assert box.draft.clues == start.clues
    assert team.do(undo, ANN).question == start.question


def test_two_clues_can_be_swapped_by_cutting_and_pasting():
    box = Box(start := prose("Who [kept bees] and [sang in a choir]?"))
    for text in (
        " and sang in a choir",
        " and ",
        " and kept bees",
        "sang in a choir and kept bees",
    ):
        box.save(f"Who {text}?")
    assert box.draft.clues == start.clues


@pytest.mark.parametrize("saves", [[], [0], [1, 4, 13], [15]])
def test_typing_over_a_generated_sentence_gives_the_fact_those_words(saves):
    box = Box(facts("studied", question="He sang. This person studied at Varn College. Who?"))
    box.type_over("This person studied at Varn College.", "He took a degree.", saves)
    assert box.draft.question[slice(*own_span(box.draft, box.draft.clues[0]))] == "He took a degree"
    assert box.draft.clues[0].text == "studied at Varn College"


def test_story_that_is_typed_again_stays_story():
    box = Box(prose(PAINTER))
    box.type_over("That writer lost a fortune", "That writer kept bees", [2, 9, 14])
    assert said(box.draft)[2] == "kept bees"


@pytest.mark.parametrize(
    ("marked", "text"),
    [("Who [kept bees]?", "Name a ship."), (PAINTER, "Which ship sank off a northern cape?")],
)
def test_a_whole_new_question_replaces_no_clue(marked, text):
    box = Box(start := prose(marked))
    box.type_over(start.question, text, [1, 8])
    assert box.draft.clues == start.clues
