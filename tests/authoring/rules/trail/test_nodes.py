"""Edits of nodes, the answer and the anchor keep the author's clues and citations."""

import pytest

from authoring.errors import InputError
from authoring.questions.changes import changes
from authoring.rules.trail.anchoring import with_seed
from authoring.rules.trail.answers import answer_from, set_answer
from authoring.rules.trail.clues import (
    add_fact,
    add_sentence,
    choose_answer,
    link_clue,
    make_sentence,
    make_step,
    move_clue,
)
from authoring.rules.trail.links import remove_link
from authoring.rules.trail.nodes import (
    add_node,
    identify_node,
    node_named,
    remove_node,
    rename_node,
)
from authoring.rules.trail.own_work import with_own_work
from authoring.rules.trail.patterns import is_counted
from authoring.rules.trail.question_text import reword_clue
from authoring.rules.trail.tree import trail_tree
from schemas.graph import Item
from tests.authoring.rules.trail.drafts import GRAPH, add_step, cited, facts, prose, said

OLAF = Item(id="Q9", label="Olaf T. Berg", aliases=("O. Berg",))


@pytest.fixture
def ferry():
    draft = prose("An engineer who [died young] [trained a woman] who [ran a ferry]. Its name?")
    draft = add_node(add_node(draft, "Olaf Berg"), "Ada Lind")
    ada = draft.nodes[1].id
    draft = move_clue(link_clue(draft, draft.clues[1].id, ada), draft.clues[2].id, ada)
    return answer_from(draft, "Morning Tern", ada)


def rows(draft):
    return [(row.depth, row.number or row.node.label) for row in trail_tree(draft)]


def labels(draft):
    return [node.label for node in draft.nodes]


def test_each_node_has_its_clues_beneath_it(ferry):
    assert rows(add_step(ferry, "a year later")) == [
        (0, "Olaf Berg"),
        (1, 1),
        (1, 2),
        (2, "Ada Lind"),
        (3, 3),
        (3, "Morning Tern"),
        (0, 4),
    ]
    assert ferry.says(ferry.links[0]) == "Ada Lind · leads to · Morning Tern"


def test_a_cycle_and_a_lone_node_are_listed_once(ferry):
    draft = add_node(link_clue(ferry, ferry.clues[2].id, ferry.nodes[0].id), "Skarvik")
    assert len(rows(draft)) == len(set(rows(draft))) == 7


def test_a_fact_of_several_hops_shows_its_hidden_nodes_and_no_value():
    assert rows(facts("died", "founded")) == [
        (0, "Marit Quillhaven"),
        (1, 1),
        (1, 2),
        (2, "Varn College"),
        (2, "Skarvik"),
    ]


@pytest.mark.parametrize("node", ["college", "town", "year", "day"])
def test_any_node_of_a_long_clue_can_be_the_answer_and_every_citation_still_counts(node):
    draft = facts("founded")
    for link in draft.clues[0].links:
        draft = cited(draft, link)
    moved = choose_answer(draft, node)
    assert set(moved.clues[0].links) == set(draft.clues[0].links)
    assert moved.clue_citations == draft.clue_citations
    assert is_counted(moved, moved.clues[0])


def test_an_answer_further_on_keeps_the_former_answers_facts_counted():
    moved = choose_answer(facts("died"), "college")
    assert [clue.links for clue in moved.clues] == [("died",), ("studied",)]
    assert all(is_counted(moved, clue) for clue in moved.clues)


def test_typed_aliases_stay_only_with_the_same_answer():
    draft = GRAPH.but(answer="Quillhaven", aliases=["The Captain"])
    assert choose_answer(draft, "her").aliases == ("Quillhaven", "The Captain")
    assert choose_answer(draft, "college").aliases == ()


def test_a_fact_needs_no_answer_and_no_chain_of_links_to_it():
    draft = add_fact(GRAPH.but(answer_node=None, answer=""), "died")
    assert (draft.clues[0].node, said(draft)) == ("her", ["died in the 1950s"])
    draft = add_node(GRAPH, "Ada Lind")
    ada = draft.nodes[-1].id
    for joined in (draft, add_sentence(draft, "met a painter", ada, "her")):
        clue = add_fact(choose_answer(joined, ada), "died").clues[-1]
        assert (clue.node, clue.links) == ("her", ("died",))


def test_a_fact_that_the_author_worded_does_not_grow():
    draft = facts("studied")
    draft = add_fact(reword_clue(draft, draft.clues[0].id, "went to college"), "lies")
    assert [(c.node, c.links) for c in draft.clues] == [
        (None, ("studied",)),
        ("college", ("lies",)),
    ]


def test_a_node_is_reused_identified_and_renamed(ferry):
    olaf = ferry.nodes[0].id
    assert add_node(ferry, " olaf  berg ") == ferry
    known = identify_node(ferry, olaf, OLAF)
    assert (known.clues, node_named(known, "Olaf Berg").item) == (ferry.clues, "Q9")
    assert add_node(known, OLAF) == known
    assert rename_node(ferry, ferry.answer_node, "Evening Tern").answer == "Evening Tern"
    with pytest.raises(InputError, match="already on the trail"):
        rename_node(ferry, olaf, "Ada Lind")
    with pytest.raises(InputError, match="Remove them first"):
        identify_node(GRAPH, "college", OLAF)
    assert node_named(add_node(ferry, "C++"), "C") is None


def test_two_nodes_of_one_item_become_one(ferry):
    draft = add_node(ferry, OLAF)
    draft = add_sentence(draft, "built a mole", draft.nodes[-1].id)
    draft = identify_node(draft, ferry.nodes[0].id, OLAF)
    assert (len(draft.nodes), draft.clues[-1].node) == (3, ferry.nodes[0].id)


def test_a_removed_node_hands_its_sentences_to_a_neighbour(ferry):
    draft = remove_node(ferry, ferry.nodes[0].id)
    assert {(clue.node, clue.to) for clue in draft.clues} == {(ferry.nodes[1].id, None)}
    assert (draft.citations, draft.anchor_node.label) == (ferry.citations, "Ada Lind")


def test_a_removed_link_leaves_sentences_and_the_authors_words():
    draft = add_sentence(facts("studied"), "has a famous choir", "college")
    draft = cited(cited(draft, draft.clues[1].id), "studied")
    assert said(after := remove_link(draft, "studied")) == ["has a famous choir"]
    assert after.clue_citations == [draft.citations[0]]
    worded = remove_link(reword_clue(draft, draft.clues[0].id, "went to college"), "studied")
    assert [(c.kind, len(worded.citations_of(c.id))) for c in worded.clues] == [("sentence", 1)] * 2


def test_typing_an_answer_piles_up_nothing_and_renames_no_node_with_clues(ferry):
    draft = ferry.but(aliases=["MV Tern"])
    for text in ("Morning", "", "A", "Ada Lind", "Ada Lind's", "Ada Lind's Pride"):
        draft = set_answer(draft, text)
        assert draft.answer == text
    assert labels(draft) == ["Olaf Berg", "Ada Lind", "Ada Lind's Pride"]
    assert (draft.answer_node, draft.aliases) == (ferry.answer_node, ("MV Tern",))
    assert draft.clues == ferry.clues


def test_another_answer_leaves_the_anchor_its_name_but_a_slip_is_mended():
    draft = with_seed(prose("Who [sang]?"), "Olaf", "Olaf Breg")
    assert labels(set_answer(draft, "Olaf Berg")) == ["Olaf Berg"]
    other = set_answer(draft, "Morning Tern")
    assert (labels(other), other.answer_node) == (["Olaf Breg"], None)


def test_an_item_is_detached_with_its_aliases_and_found_again():
    draft = facts("died").but(nodes=[GRAPH.nodes[0].but(aliases=["Mari"]), *GRAPH.nodes[1:]])
    draft = choose_answer(draft, "her")
    other = set_answer(draft, "Olaf")
    assert (other.answer_node, other.aliases, said(other)) == (None, (), said(draft))
    assert set_answer(other, draft.answer) == draft


def test_another_answer_from_a_source_replaces_the_first(ferry):
    draft = answer_from(ferry, "Evening Gull", ferry.nodes[0].id)
    assert labels(draft) == ["Olaf Berg", "Ada Lind", "Evening Gull"]
    assert [draft.says(link) for link in draft.links] == ["Olaf Berg · leads to · Evening Gull"]


def test_an_anchor_keeps_sentences_citations_and_a_typed_answer():
    before = prose("Which ship [sank twice]?").but(answer="Morning Tern", aliases=["Tern"])
    draft = with_seed(before, "Berg", "Olaf Berg")
    assert draft.clues[0].node == draft.anchor.node
    for anchored in (draft, with_seed(draft, "Ada", "Ada Lind"), with_seed(draft, "Berg", OLAF)):
        assert (anchored.answers, anchored.clue_citations) == (before.answers, [*before.citations])


def test_a_suggestion_keeps_the_authors_sentences_in_the_question(ferry):
    draft = with_own_work(facts("died", question="Who died in the 1950s?"), ferry)
    assert said(draft) == ["died in the 1950s", *said(ferry)]
    assert draft.clue_citations == ferry.clue_citations
    assert draft.question == "Died young. Trained a woman. Ran a ferry. Who died in the 1950s?"


def test_only_an_uncited_sentence_becomes_a_step(ferry):
    with pytest.raises(InputError, match="cited"):
        make_step(ferry, ferry.clues[0].id)
    draft = add_sentence(ferry, "a year later", None)
    step = make_step(draft, draft.clues[3].id)
    assert (step.clues[3].kind, make_sentence(step, step.clues[3].id)) == ("step", draft)


def test_a_verifier_is_told_where_a_clue_was_moved(ferry):
    (moved,) = changes(ferry, move_clue(ferry, ferry.clues[0].id, ferry.nodes[1].id))
    assert moved[1:] == ("A sentence about Olaf Berg", "A sentence about Ada Lind")
