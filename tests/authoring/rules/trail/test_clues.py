import pytest

from authoring.anchors.item_facts import facts_of
from authoring.checks.due_work import run_due
from authoring.errors import InputError
from authoring.inversion.problems import ClueOffer, take_offered_clue
from authoring.people.permissions import OWNER
from authoring.questions.editing import save
from authoring.questions.undo import undo
from authoring.review.rivals import raise_rival
from authoring.rules.trail.blur import blur_choices
from authoring.rules.trail.clues import add_fact, add_sentence, change_node, choose_answer
from authoring.rules.trail.patterns import is_counted, uncounted_clues
from authoring.sets.sets import change_protocol
from schemas.draft import Draft
from schemas.protocol import PRESETS
from schemas.trail import Node
from schemas.values import Date
from tests.authoring.rules.trail.drafts import add_link, add_step


def test_three_broad_clues_leave_one_and_only_facts_are_counted(author):
    author.clue("educated at")
    author.edit(add_sentence, "kept bees", None)
    author.clue("award received")
    death = author.clue("date of death")
    died = author.draft.node(death.object)
    author.edit(change_node, died.id, blur=died.value.within("decade"))
    author.edit(add_step, "a year later")
    funnel = author.funnel
    assert all(step.alone.number >= 20 for step in funnel.steps.values())
    assert [step.so_far.number > 1 for step in funnel.steps.values()] == [True, True, False]
    assert (funnel.tally.count.number, funnel.tally.fits) == (1, True)


def test_a_clue_through_a_node_hides_it_and_naming_it_blocks(author):
    author.follow("educated at")
    author.clue("inception", "Orvane College")
    assert "Orvane" not in author.draft.clues[0].text
    author.edit(Draft.but, question="Who went to orvane college?")
    assert [f.code for f in author.view.gate["wording"].findings if f.blocks_release] == [
        "hidden_name"
    ]


def test_the_answer_can_move_along_the_trail_and_stays_hidden(author):
    link = author.clue("educated at")
    assert author.edit(choose_answer, link.object).answer == "Orvane College"
    with pytest.raises(InputError, match="always hidden"):
        author.edit(change_node, link.object, hidden=False)


def test_a_date_is_never_blurred_finer_than_it_is_known():
    node = Node(label="1760s", value=Date(year=1764, precision="decade"))
    assert [blur.label for blur in blur_choices(node)] == ["in the 18th century"]


def test_an_answer_that_is_not_where_the_trail_leads_fails(author):
    author.edit(Draft.but, answer="Mirabeth Oxlowe")
    assert "trail leads to Isaude Quennerby" in author.view.gate["unique"].reason
    author.edit(Draft.but, answer="Quennerby")
    assert author.view.gate["unique"].status != "failed"


def test_with_no_verifier_a_counted_clue_must_be_in_the_question(author):
    change_protocol(author.workspace, OWNER, "practice", PRESETS["solo"])
    author.clue("date of death")
    author.edit(Draft.but, question="Who died long ago?")
    author.do(save)
    author.do(run_due, ["unique"])
    assert "not found in the question" in author.view.gate["unique"].reason
    author.edit(Draft.but, question="Who died on 17 September 1935?")
    assert author.view.gate["unique"].status == "passed"


def test_a_clue_that_leaves_the_graph_is_only_partly_counted(author):
    college = author.follow("educated at").object
    mascot = author.edit(add_link, college, "mascot", "a goose").links[-1]
    draft = author.edit(add_fact, mascot.id)
    assert is_counted(draft, draft.clues[0])
    assert draft.clues[0].id in uncounted_clues(draft)


def test_a_former_answer_is_named_again_if_nothing_describes_it(author):
    link = author.clue("educated at")
    author.edit(choose_answer, link.object)
    assert "Orvane College" in author.edit(choose_answer, link.subject).clues[0].text


def test_a_rival_stays_with_the_answer_that_it_was_raised_against(author):
    link = author.clue("educated at")
    author.do(raise_rival, "Olaf Berg")
    author.edit(choose_answer, link.object)
    assert "Olaf" not in author.view.gate["unique"].reason
    author.edit(choose_answer, link.subject)
    assert "Olaf" in author.view.gate["unique"].reason


@pytest.mark.parametrize(("question", "is_said"), [("Who sang?", True), ("谁会唱歌？", False)])
def test_an_offered_clue_is_worded_only_in_english_and_is_one_step(author, question, is_said):
    before = author.edit(Draft.but, question=question)
    facts = author.do(facts_of, before.nodes[0].item)
    died = next(fact for fact in facts if fact.property.id == "P570")
    author.do(take_offered_clue, ClueOffer(died, died.value.within("decade"), None, 0))
    assert author.draft.clues[0].text == "died in the 1930s"
    assert ("died in the 1930s" in author.draft.question) == is_said
    assert author.do(undo) == before
