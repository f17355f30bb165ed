from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.errors import InputError
from authoring.inversion.choices import choice_updates
from authoring.inversion.problems import (
    funnel_problems,
    offer_clue,
    only_confirms,
    take_offered_clue,
)
from authoring.people.permissions import OWNER
from authoring.rules.trail.blur import blur_choices, custom_range
from authoring.rules.trail.clues import change_clue, change_node, choose_answer
from authoring.sets.sets import create_set
from authoring.team.setup import configure, use_graph
from authoring.workspace import make_workspace
from schemas.protocol import Protocol
from schemas.trail import Node
from schemas.values import Date, Number
from tests.authoring.inversion.boyle import boyles_question, here, told
from tests.authoring.outside.graph.parts import turtle
from tests.builders import Author


def workspace_on(root, text):
    workspace = make_workspace(root)
    (root / "small.ttl").write_text(turtle(text))
    use_graph(workspace, OWNER, [root / "small.ttl"])
    create_set(workspace, OWNER, "practice", Protocol())
    return configure(workspace, OWNER, graph={"kind": "embedded"})


def choices(*arguments):
    return list(choice_updates(*arguments))[-1]


def codes(author):
    return [finding.code for finding in funnel_problems(*here(author), author.funnel)]


@pytest.fixture
def boyle(slice_root, tmp_path):
    return boyles_question(slice_root, tmp_path)


def test_boyles_near_misses_stay_when_a_second_date_is_added(boyle):
    funnel, death = boyle.funnel, boyle.draft.clues[0].id
    assert [(s.alone.number, s.so_far.number) for s in funnel.steps.values()] == [
        (682, 682),
        (100, 3),
        (48, 1),
    ]
    undated = {item for item, lacks in funnel.near.lacks.items() if lacks == (death,)}
    assert len(undated) == 4
    told(boyle, boyle.clue("date of birth"), "decade")
    after, birth = boyle.funnel, boyle.draft.clues[3].id
    assert {item for item, lacks in after.near.lacks.items() if lacks == (death, birth)} == undated
    assert only_confirms(after, birth)
    assert set(funnel.near.lacks) - set(after.near.lacks), "those born in other decades are gone"


def test_the_offered_clue_is_broad_and_removes_what_it_promises(boyle):
    before = boyle.funnel
    best = offer_clue(*here(boyle), before)
    assert best.alone.number >= 20
    boyle.do(take_offered_clue, best)
    assert len(set(before.near.lacks) - set(boyle.funnel.near.lacks)) == best.contradicts > 0


def test_what_is_wrong_is_named(author):
    death = author.clue("date of death")
    assert codes(author) == ["gives_away"]
    told(author, death, "year")
    author.clue("place of birth")
    author.clue("instance of")
    assert codes(author) == ["pair"]
    author.edit(change_node, death.object, blur=Date(year=1999).within("year"))
    assert "does not fit clue 1" in funnel_problems(*here(author), author.funnel)[0].message


FAMILY = """
wd:Q1 rdfs:label "Ann"@en ; wdt:P22 wd:Q2 ; wdt:P69 wd:Q7, wd:Q8 ;
    wdt:P19 wd:Q20 ; wdt:P166 wd:Q30 .
wd:Q3 rdfs:label "Bea"@en ; wdt:P22 wd:Q4 ; wdt:P69 wd:Q7 ; wdt:P19 wd:Q21 ; wdt:P166 wd:Q30 .
wd:Q9 rdfs:label "Cy"@en ; wdt:P69 wd:Q7 ; wdt:P19 wd:Q22 ; wdt:P166 wd:Q30 .
wd:Q11 rdfs:label "Life"@en ; wdt:P50 wd:Q1 ; wdt:P921 wd:Q2 .
wd:Q12 wdt:P50 wd:Q3 ; wdt:P921 wd:Q2 .
wd:Q2 rdfs:label "Dad"@en . wd:Q20 rdfs:label "Town"@en ; wdt:P131 wd:Q23 . wd:Q21 wdt:P131 wd:Q20 .
wd:Q22 wdt:P131 wd:Q24 ; wdt:P571 "1500-01-01T00:00:00Z"^^xsd:dateTime .
wd:Q13 wdt:P50 wd:Q1 . wd:Q7 wdt:P131 wd:Q20 .
wd:Q23 rdfs:label "Shire"@en .
wd:Q7 rdfs:label "Hall"@en ; wdt:P571 "1764-01-01T00:00:00Z"^^xsd:dateTime .
"""


@pytest.fixture
def ann(tmp_path):
    return Author(workspace_on(tmp_path, text=FAMILY), "Ann")


def test_a_cycle_counts_as_a_cycle(ann):
    ann.edit(change_node, ann.clue("P22").object, hidden=True)
    ann.follow("P50", incoming=True)
    ann.clue("P921", "Life")
    assert [(s.alone.number, s.so_far.number) for s in ann.funnel.steps.values()] == [
        (2, 2),
        (2, 1),
    ]


def test_a_place_inside_the_named_one_is_no_contradiction_and_can_be_counted(ann):
    town = ann.clue("P19").object
    ann.clue("P69")
    ann.clue("P166")
    assert set(ann.funnel.near.lacks) == {"Q3"}
    ways = {choice.label: choice for choice in choices(*here(ann), town)}
    assert {label: choice.alone.number for label, choice in ways.items()} == {
        "named": 1,
        "named, or anything within it": 2,
        "somewhere in Shire": 2,
        "hidden": 3,
    }
    ann.edit(change_node, town, **ways["somewhere in Shire"].changes)
    assert ann.funnel.others == ("Q3",)
    assert ann.funnel.near.lacks == {}, "Cy was born in another shire"


def test_a_path_warns_of_several_values_and_of_a_hop_that_can_be_skipped(ann):
    hall = ann.clue("P69").object
    ann.edit(choose_answer, hall)
    assert codes(ann) == ["several_values"]
    ann.clue("P571", "Hall")
    assert "skippable" in codes(ann)


def test_a_second_way_to_a_named_node_leaves_the_first_clue_alone(ann):
    ann.clue("P19")
    ann.follow("P69")
    ann.clue("P131", "Hall")
    assert [len(clue.links) for clue in ann.draft.clues] == [1, 2]
    assert not ann.node("Town").hidden


def test_a_fact_about_a_hidden_node_is_counted_through_the_clue_that_leads_there(ann):
    hall = ann.clue("P69").object
    ann.edit(change_node, hall, hidden=True)
    ann.edit(change_clue, ann.draft.clues[0].id, stretch="went to college")
    ann.clue("P571", "Hall")
    assert (ann.draft.clues[1].node, len(ann.draft.clues[1].links)) == (hall, 1)
    assert [step.alone.number for step in ann.funnel.steps.values()] == [3, 3]
    assert not any(ann.funnel.failures.values())


def test_an_incoming_last_hop_can_have_several_values(ann):
    ann.edit(choose_answer, ann.clue("P50", incoming=True).subject)
    assert "several_values" in codes(ann)


def test_a_named_item_with_a_value_for_answer_counts_once(ann):
    hall = ann.follow("P69").object
    ann.edit(choose_answer, ann.clue("P571", "Hall").object)
    ann.edit(change_node, hall, hidden=False)
    assert (ann.funnel.tally.count.number, ann.funnel.tally.fits) == (1, True)


def test_a_value_is_counted_through_its_item(ann):
    ann.clue("P69")
    founded = ann.clue("P571", "Hall")
    ann.edit(choose_answer, founded.object)
    assert (ann.draft.answer, ann.funnel.tally.fits) == ("1764", True)


def test_a_told_qualifier_narrows_by_what_its_choice_said(author):
    year = author.clue("award received").qualifiers[0].node
    ways = {choice.label: choice for choice in choices(*here(author), year)}
    assert ways["not told"].current
    assert ways["exact"].alone.number < ways["in the 1910s"].alone.number < 79
    author.edit(change_node, year, **ways["in the 1910s"].changes)
    assert author.funnel.tally.count == ways["in the 1910s"].left


@given(st.decimals(-(10**9), 10**9, places=2).filter(bool))
def test_every_range_holds_its_number(amount):
    ranges = blur_choices(Node(label="", value=Number(amount=amount)))
    assert ranges
    assert all(one.low <= amount <= one.high and one.low < one.high for one in ranges)


def test_an_own_range_must_hold_all_that_is_known():
    node = Node(label="1760s", value=Date(year=1764, precision="decade"))
    assert custom_range(node, "1780", "1750").label == "between 1750 and 1780"
    for ends in (("1763", "1765"), ("soon", "1765"), ("nan", "inf")):
        with pytest.raises(InputError):
            custom_range(node, *ends)
    assert custom_range(Node(label="", value=Number(amount=Decimal(5))), "1", "1,000").high == 1000
