"""A fact that is worded more broadly than it is counted, or as something else, gets a warning."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.gate.wording import lint
from authoring.rules.trail.clues import change_clue, with_node
from authoring.rules.trail.retyping import retype_question
from schemas.trail import Kind
from schemas.values import Number, NumberRange, years
from tests.authoring.rules.trail.drafts import DIED, facts


def is_warned(draft):
    return "clue_differs" in [finding.code for finding in lint(draft)]


def worded(link, words, node_id, **changes):
    """A question that says one fact in these words, after a change to one of its nodes."""
    question = f"Who {words}?" if words.isascii() else f"{words}?"
    draft = facts(link, question=question)
    draft = with_node(draft, draft.node(node_id).but(**changes))
    return change_clue(draft, draft.clues[0].id, stretch=words, text="is counted otherwise")


@pytest.mark.parametrize(
    ("old", "new", "warns"),
    [
        ("the 1950s", "the last century", True),
        ("the 1950s", "the 1950s or 1960s", True),
        ("the 1950s", "the fifties", False),
        ("Varn College", "a college", True),
        ("Varn College", "Harvard College", True),
        ("Varn College", "Varn University", True),
        ("Varn College", "the University of Varn", True),
        ("Varn College", "Varn College or Harvard", True),
        ("Varn College", "Varn", False),
        ("studied at", "attended", False),
    ],
)
def test_retyping_a_fact(old, new, warns):
    draft = facts("died", "studied", question="Who died in the 1950s and studied at Varn College?")
    assert not is_warned(draft)
    assert is_warned(retype_question(draft, draft.question.replace(old, new))) == warns


@pytest.mark.parametrize(
    ("words", "first", "last", "warns"),
    [
        ("died in the 1950s", 1950, 1959, False),
        ("died in the 1950s", 1900, 1980, False),
        ("died in the 1950s", 1954, 1954, True),
        ("died in the twentieth century", 1954, 1954, True),
        ("died in the twentieth century", 1900, 1999, False),
        ("died in the early 1950s", 1950, 1954, False),
        ("died in the mid-twentieth century", 1950, 1959, True),
        ("died in 1950-59", 1950, 1959, False),
        ("died between 1950 and 1969", 1950, 1959, True),
        ("died around 1954", 1954, 1954, True),
        ("died in her fifties", 1950, 1959, True),
        ("死于1960年代", 1950, 1959, True),
        ("死于20世纪", 1950, 1959, True),
        ("死于1950年代", 1950, 1959, False),
        ("死于20世纪50年代", 1950, 1959, False),
        ("死于上世纪五十年代", 1950, 1959, False),
        ("死于20世纪中叶", 1940, 1960, False),
        ("死于1950至1959年间", 1950, 1959, False),
        ("60岁时死于战后不久", 1950, 1959, False),
        ("Qui est décédé dans les années 1950", 1950, 1959, False),
        ("Qui est décédé dans les années 1960", 1950, 1959, True),
    ],
)
def test_years(words, first, last, warns):
    assert is_warned(worded("died", words, "day", blur=years(first, last))) == warns


@pytest.mark.parametrize(
    ("words", "warns"),
    [("died on May 3rd, 1954", False), ("died in 1954", True), ("死于1954年5月3日", False)],
)
def test_an_exact_day(words, warns):
    assert is_warned(worded("died", words, "day", blur=None, value=DIED)) == warns


@pytest.mark.parametrize(
    ("words", "warns"),
    [
        ("died with 1.2 to 1.3 million", False),
        ("died with over a million", True),
        ("died with between 1,000,000 and 2,000,000", True),
        ("有120万至130万", False),
        ("有100万至200万", True),
    ],
)
def test_amounts(words, warns):
    blur = NumberRange(low=1_200_000, high=1_300_000, label="between 1,200,000 and 1,300,000")
    draft = worded("died", words, "day", value=Number(amount=1_250_000), blur=blur)
    assert is_warned(draft) == warns


def test_a_hidden_node_needs_no_name_but_the_place_that_holds_it_does():
    assert not is_warned(worded("studied", "studied at a college", "college", hidden=True))
    assert not is_warned(worded("studied", "曾就读于瓦恩学院", "college"))
    in_peru = {"hidden": True, "kind": Kind(item="Q7", label="Peru", how="somewhere_in")}
    assert not is_warned(worded("studied", "studied in Peru", "college", **in_peru))
    assert is_warned(worded("studied", "studied in South America", "college", **in_peru))


@given(st.lists(st.integers(0, 40), min_size=4, max_size=4))
def test_a_range_is_flagged_just_when_it_reaches_beyond_the_counted_one(reaches):
    first, said_first = (DIED.year - reach for reach in reaches[:2])
    last, said_last = (DIED.year + reach for reach in reaches[2:])
    for words in ("died between {} and {}", "死于{}至{}年间"):
        draft = worded("died", words.format(said_first, said_last), "day", blur=years(first, last))
        assert is_warned(draft) == (said_first < first or said_last > last)
