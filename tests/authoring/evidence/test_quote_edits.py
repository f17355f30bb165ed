"""What an author makes of a fact or of words in a source, and what is then still to cite."""

from dataclasses import replace

import pytest

from authoring.anchors.item_facts import facts_of
from authoring.errors import InputError
from authoring.evidence.citations import cite
from authoring.evidence.graph_facts import with_fact_as_clue
from authoring.evidence.quote_edits import (
    add_own_clue,
    answer_from_quote,
    clue_from_quote,
    hop_to_name,
    node_spoken_of,
)
from authoring.evidence.selections import sentence_around
from authoring.evidence.sources import save_upload
from authoring.rules.gate.evidence import still_to_cite
from authoring.rules.gate.independence import sources_beyond_wikipedia
from authoring.rules.trail.clues import choose_answer
from authoring.rules.trail.links import remove_link
from authoring.rules.trail.nodes import add_node
from schemas.draft import Draft
from schemas.sources import THE_ANSWER, WIKIMEDIA, Passage
from tests.authoring.rules.trail.drafts import add_step

ANCHOR, COLLEGE = "Isaude Quennerby", "Orvane College"
BEES, COLD = "Quennerby kept bees.", "Dunholm was cold that year."
SKETCHED, PRONOUN = "She sketched Dunholm from a boat.", "She never married."
TEXT = f"{BEES} {COLD} {SKETCHED} {PRONOUN} Her boat was the Morning Tern."


@pytest.fixture
def source(author):
    return author.do(save_upload, "notes.txt", TEXT.encode())


def passage(text):
    return Passage(text=text, locator="paragraph 1")


def quotes(draft, part):
    return [citation.quote for citation in draft.citations_of(part)]


def test_an_own_clue_is_put_into_the_question_only_if_that_lacks_it():
    draft = add_own_clue(Draft(question="He kept bees. Who was he?"), "kept bees", None)
    assert draft.question == "He kept bees. Who was he?"
    draft = add_own_clue(draft, "he never married", None)
    assert draft.question == "He kept bees. He never married. Who was he?"
    assert [clue.text for clue in draft.clues] == ["kept bees", "he never married"]


@pytest.mark.parametrize(
    ("title", "quote", "about"),
    [("notes", BEES, ANCHOR), (ANCHOR, PRONOUN, ANCHOR), ("notes", PRONOUN, COLLEGE)],
)
def test_a_clue_made_after_following_a_fact_outlives_that_link(author, source, title, quote, about):
    link = author.follow("educated at")
    selected = (source.but(title=title), passage(quote), "had a hobby", link.object)
    draft = author.edit(clue_from_quote, author.workspace, *selected)
    assert draft.node(draft.clues[0].node).label == about
    draft = author.edit(remove_link, link.id)
    assert (draft.clues[0].text, quotes(draft, draft.clues[0].id)) == ("had a hobby", [quote])
    assert draft.question == "Had a hobby."


@pytest.mark.parametrize(
    ("words", "quote", "refusal"),
    [(" ?", BEES, "your own words"), ("had a hobby", "She kept wasps.", "not in the saved copy")],
)
def test_a_refused_clue_leaves_nothing_behind(author, source, words, quote, refusal):
    before = author.draft
    with pytest.raises(InputError, match=refusal):
        author.edit(clue_from_quote, author.workspace, source, passage(quote), words, None)
    assert author.draft == before


@pytest.mark.parametrize(("before", "sentence"), [("kept bees. ", COLD), ("sketched ", SKETCHED)])
def test_a_hop_cites_the_sentence_in_which_the_name_was_selected(author, source, before, sentence):
    anchor = author.node(ANCHOR).id
    around = sentence_around(author.workspace, source, "paragraph 1", "Dunholm", before)
    selected = (source, "Dunholm", passage(around), "drew a town", anchor)
    draft = author.edit(hop_to_name, author.workspace, *selected)
    (clue,), town = draft.clues, author.node("Dunholm")
    assert (clue.node, clue.to, town.hidden) == (anchor, town.id, True)
    assert (quotes(draft, clue.id), draft.question) == ([sentence], "Drew a town.")


def test_a_hop_without_words_only_hides_the_name_and_a_second_never_leads_to_itself(author, source):
    selected = (author.workspace, source, "Dunholm", passage(SKETCHED))
    draft = author.edit(hop_to_name, *selected, "", None)
    town = author.node("Dunholm")
    assert (town.hidden, draft.clues, draft.citations) == (True, (), ())
    draft = author.edit(hop_to_name, *selected, "drew a town", town.id)
    assert (draft.clues[0].node, draft.clues[0].to) == (author.node(ANCHOR).id, town.id)
    assert len(draft.nodes) == 2


def test_the_first_hidden_name_gets_the_clue_itself(author, source):
    selected = (author.workspace, source, "Dunholm", passage(COLD), "a cold town", None)
    draft = hop_to_name(Draft(sources=[source]), *selected)
    assert (draft.clues[0].node, draft.clues[0].to) == (draft.nodes[0].id, None)


def test_selected_words_become_the_cited_answer_and_are_linked_to_the_trail(author, source):
    sentence = "Her boat was the Morning Tern."
    selected = (source, "Morning Tern", passage(sentence), None)
    draft = author.edit(answer_from_quote, author.workspace, *selected)
    assert (draft.answer, quotes(draft, THE_ANSWER)) == ("Morning Tern", [sentence])
    (link,) = draft.links
    assert (link.subject, link.object) == (author.node(ANCHOR).id, draft.answer_node)


@pytest.mark.parametrize(
    ("title", "quote", "chosen", "expected"),
    [
        ("Ada Lind", "Berg taught her.", "Olaf Berg", "Olaf Berg"),
        ("Ada Lind", "Berg taught her.", "Skerrow", "Ada Lind"),
        ("Ada Lind and Olaf Berg", "It rained.", "Olaf Berg", "Olaf Berg"),
        ("notes", "Berg taught her.", "Skerrow", "Olaf Berg"),
        ("notes", "An iceberg passed.", "Skerrow", "Skerrow"),
        ("notes", "It rained.", None, "Ada Lind"),
    ],
)
def test_the_node_that_a_quote_speaks_of(source, title, quote, chosen, expected):
    draft = add_node(add_node(add_node(Draft(), "Ada Lind"), "Olaf Berg"), "Skerrow")
    ids = {node.label: node.id for node in draft.nodes}
    assert node_spoken_of(draft, source.but(title=title), quote, ids.get(chosen)) == ids[expected]


@pytest.mark.parametrize(("language", "is_worded"), [("en", True), ("en-GB", True), ("zh", False)])
def test_a_fact_becomes_one_cited_clue_with_words_only_in_english(author, language, is_worded):
    author.edit(choose_answer, author.node(ANCHOR).id)
    facts = author.do(facts_of, author.node(ANCHOR).item)
    fact = next(one for one in facts if one.property.label == "educated at")
    draft = author.edit(with_fact_as_clue, author.workspace, fact, language)
    (clue,) = draft.clues
    assert quotes(draft, *clue.links) == [f"{ANCHOR} · educated at · {COLLEGE}"]
    assert draft.question == (f"Who studied at {COLLEGE}?" if is_worded else "")
    assert author.edit(with_fact_as_clue, author.workspace, fact, language) == draft


def test_what_is_still_to_cite_is_listed_in_order_with_the_answer_last(author, source):
    def lacking(publishers=1):
        case = author.view.case
        return still_to_cite(replace(case, protocol=case.protocol.but(publishers=publishers)))

    author.edit(Draft.but, answer="")
    assert lacking() == []
    author.edit(add_own_clue, "had a hobby", None)
    author.edit(add_own_clue, "stayed single", None)
    first, second = (clue.id for clue in author.edit(Draft.but, answer="Morning Tern").clues)
    assert lacking() == lacking(0) == [first, second, THE_ANSWER]
    author.edit(cite, author.workspace, source.id, first, BEES)
    assert (lacking(), lacking(2)) == ([second, THE_ANSWER], [first, second, THE_ANSWER])
    author.edit(cite, author.workspace, source.id, THE_ANSWER, "the Morning Tern")
    author.edit(add_step, "count the years")
    assert lacking() == [second]


def test_only_a_cited_source_that_is_no_copy_of_wikipedia_is_beyond_it(author, source):
    def beyond(**changes):
        sources = [one.but(**changes) if one == source else one for one in author.draft.sources]
        return [one.id for one in sources_beyond_wikipedia(author.draft.but(sources=sources))]

    author.clue("educated at")
    assert beyond() == []
    for words, quote in (("had a hobby", BEES), ("stayed single", PRONOUN)):
        author.edit(clue_from_quote, author.workspace, source, passage(quote), words, None)
    assert beyond() == [source.id]
    assert beyond(publisher=WIKIMEDIA) == beyond(repeats=[WIKIMEDIA]) == []
