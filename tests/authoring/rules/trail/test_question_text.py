"""A clue's words and the question are one text."""

import pytest

from authoring.errors import InputError
from authoring.rules.gate.wording import lint
from authoring.rules.trail.clues import add_fact, add_sentence, change_node
from authoring.rules.trail.question_text import delete_clue, reword_clue, say_clue, tie_clue
from authoring.rules.trail.retyping import retype_question
from authoring.rules.trail.stretches import own_span
from tests.authoring.rules.trail.drafts import DIED, GRAPH, add_link, facts, prose, said

FERRY = "An engineer who [died in the 1950s] [trained a woman] who [ran a ferry]. What was it?"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FERRY, FERRY.replace("a woman", "a young woman")),
        (FERRY, FERRY.replace("a woman", "a young girl")),
        (FERRY, FERRY.replace("[trained", "[retrained")),
        (FERRY, FERRY.replace("ferry]", "ferryboat] for years")),
        (FERRY, FERRY.replace("ferry]", "ferry] for years")),
        (FERRY, FERRY.replace("[ran", "later [ran")),
        (FERRY, FERRY.replace("trained a woman", "taught one girl")),
        (FERRY, FERRY.replace("1950s] [trained", "1960s] [taught")),
        (FERRY, "A builder who [died in the 1960s] [trained a girl] who [owned a ferry]. Which?"),
        (
            FERRY,
            "What was it? An engineer who [died in the 1950s] [trained a woman] who [ran a ferry].",
        ),
        ("Who [sang] and [danced]?", "Who [sang] and [dances]?"),
        ('Who [won "Best Film"] twice?', 'Who [won the "Best Film"] twice?'),
        (
            "一位[在五十年代去世]的工程师[培养了一名女子]。是谁？",
            "一位[在六十年代初去世]的工程师[培养过一名女子]。是谁？",
        ),
        (
            "Кто [родился в порту] и [строил мосты]?",
            "Кто [родилась в порту] и [строил большие мосты]?",
        ),
        ("ใคร[เกิดในเมืองท่า]และ[สร้างสะพาน]", "ใคร[เกิดในเมืองใหญ่ท่า]และ[สร้างสะพาน]"),
        ("वह कौन है जो [बंदरगाह में जन्मा] था?", "वह कौन है जो [बंदरगाह में जन्मी] था?"),
        ("من [ولد في ميناء] ثم [بنى جسرا]؟", "من [ولد في قرية] ثم [بنى جسرا]؟"),
    ],
)
def test_typing_in_a_clue_changes_that_clue_and_no_other(old, new):
    before, wanted = prose(old), prose(new)
    after = retype_question(before, wanted.question)
    assert said(after) == said(wanted)
    assert after.citations == before.citations
    for was, now in zip(before.clues, after.clues, strict=True):
        assert was == now or was.text != now.text


def test_words_that_are_cut_keep_their_clue_and_are_found_again_when_pasted():
    before = prose("Who [won a prize in Oslo] and [won a prize in Bergen]?")
    cut = retype_question(before, "Who won a prize in Bergen?")
    assert cut.clues == before.clues
    assert own_span(cut, cut.clues[0]) is None
    pasted = retype_question(cut, "Who won a prize in Bergen, and won a prize in Oslo?")
    assert pasted.clues == before.clues
    assert own_span(pasted, pasted.clues[0]) == (31, 50)


def test_a_burst_of_typing_follows_words_that_are_rubbed_out_and_replaced():
    start = draft = prose(FERRY)
    for words in ("trained a", "trai", "", "t", "taught", "taught a girl"):
        draft = retype_question(draft, start.question.replace("trained a woman", words), start)
        if not words:
            assert said(draft)[1] == "trained a woman"
    assert said(draft) == ["died in the 1950s", "taught a girl", "ran a ferry"]


@pytest.mark.parametrize(
    "text",
    [
        "Name the boat of a lady whose teacher, a builder of harbours, passed away mid-century.",
        "What was the company of a pupil, taught by a man that was in the trade?",
        "一位工程师培养了一名后来经营渡轮的女子。它是什么？",
        "",
    ],
)
def test_a_whole_new_wording_is_not_mapped_to_nonsense(text):
    before = prose(FERRY)
    assert retype_question(before, text).clues == before.clues


def test_a_reordered_wording_gives_no_clue_the_words_of_another():
    after = retype_question(
        prose("Who [died in the 1950s] and [trained a woman]?"),
        "Who trained a lady and passed away in the 1950s?",
    )
    assert "trained" not in said(after)[0]
    assert "1950s" not in said(after)[1]


def test_typing_in_a_fact_ties_it_to_the_new_words_and_another_year_is_warned_of():
    draft = facts("died", question="Who died in the 1950s?")
    draft = retype_question(draft, "Who died in the 1960s?")
    assert (draft.clues[0].text, said(draft)) == ("died in the 1950s", ["died in the 1960s"])
    assert [finding.code for finding in lint(draft)] == ["clue_differs"]
    assert retype_question(draft, "Who died in the 1950s?").clues[0].stretch == ""


def test_rewording_changes_the_question_or_puts_the_words_into_it():
    draft = prose(FERRY)
    draft = reword_clue(draft, draft.clues[2].id, " owned  boats. ")
    assert draft.question.endswith("a woman who owned boats. What was it?")
    draft = add_sentence(draft, "She sang", None)
    draft = reword_clue(draft, draft.clues[3].id, "she sang in a choir")
    assert draft.question.endswith("boats. She sang in a choir. What was it?")
    with pytest.raises(InputError, match="Write what"):
        reword_clue(draft, draft.clues[0].id, " ? ")


def test_tying_takes_whole_words_of_the_question():
    draft = facts("died", question="Who passed away mid-century?")
    assert said(tie_clue(draft, draft.clues[0].id, "ssed away mid-cent")) == [
        "passed away mid-century"
    ]
    with pytest.raises(InputError, match="does not have those words"):
        tie_clue(draft, draft.clues[0].id, "was born")


@pytest.mark.parametrize(
    ("question", "words", "result"),
    [
        ("", "kept bees", "Kept bees."),
        ("He sang. Who is Dr. X?", "he kept bees", "He sang. He kept bees. Who is Dr. X?"),
        ("Name him", "He kept bees!", "Name him. He kept bees!"),
        ("他会唱歌。他是谁？", "他养过蜜蜂", "他会唱歌。他养过蜜蜂。他是谁？"),
        ("Он пел. Кто он?", "он держал пчёл", "Он пел. Он держал пчёл. Кто он?"),
        ("Who kept bees?", "kept bees", "Who kept bees?"),
    ],
)
def test_a_clue_is_said_before_the_closing_question(question, words, result):
    draft = add_sentence(prose(question), words, None)
    assert say_clue(draft, draft.clues[0].id).question == result


def test_a_generated_question_is_generated_again_until_the_author_edits_it():
    draft = facts("died", "studied")
    died, studied = (clue.id for clue in draft.clues)
    one = say_clue(draft, died)
    both = say_clue(one, studied)
    assert both.question == "Who died in the 1950s and studied at Varn College?"
    assert delete_clue(both, studied).question == one.question
    edited = retype_question(one, "Which painter died in the 1950s?")
    assert say_clue(edited, studied).question == (
        "This person studied at Varn College. Which painter died in the 1950s?"
    )


def test_no_sentence_is_generated_for_a_link_off_the_graph():
    draft = add_link(GRAPH, "college", "mascot", "a goose")
    draft = add_fact(draft, draft.links[-1].id)
    with pytest.raises(InputError, match="your own words"):
        say_clue(draft, draft.clues[0].id)
    draft = draft.but(question="Who?")
    assert not any(draft.clues[0].text in finding.message for finding in lint(draft))
    assert reword_clue(draft, draft.clues[0].id, "Her school kept a bird").question == (
        "Her school kept a bird. Who?"
    )


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("Which painter [died in the 1950s]?", "Which painter died in the 20th century?"),
        ("Who [passed away in the 1950s]?", "Who passed away in the 20th century?"),
        ("Who [passed away mid-century]?", "Who passed away mid-century?"),
        ("谁[在1950年代去世]？", "谁在1950年代去世？"),
    ],
)
def test_blurring_updates_generated_words_and_only_the_range_in_the_authors(question, result):
    marked = prose(question)
    draft = facts("died", question=marked.question)
    draft = tie_clue(draft, draft.clues[0].id, marked.clues[0].text)
    draft = change_node(draft, "day", blur=DIED.within("century"))
    assert (draft.question, draft.clues[0].text) == (result, "died in the 20th century")
    assert own_span(draft, draft.clues[0])


@pytest.mark.parametrize(
    ("words", "is_swapped"),
    [
        ("took a degree at Varn College", True),
        ("attended the famous Varn College", False),
        ("was Varn College's best pupil", False),
    ],
)
def test_hiding_swaps_a_name_in_the_authors_words_only_where_it_is_safe(words, is_swapped):
    draft = facts("studied", question=f"Who {words}?")
    draft = change_node(tie_clue(draft, draft.clues[0].id, words), "college", hidden=True)
    assert ("Varn" not in draft.question) == is_swapped
    assert draft.question == f"Who {said(draft)[0]}?"


@pytest.mark.parametrize(
    ("marked", "number", "result"),
    [
        ("Who [sang], [rowed] and [kept bees]?", 0, "Who rowed and kept bees?"),
        ("Who [sang], [rowed] and [kept bees]?", 1, "Who sang and kept bees?"),
        ("Who [sang], [rowed] and [kept bees]?", 2, "Who sang, rowed?"),
        ("Which painter, [born by the sea], [sang]?", 0, "Which painter sang?"),
        ("Which painter ([born by the sea]) [sang]?", 0, "Which painter sang?"),
        (FERRY, 2, "An engineer who died in the 1950s trained a woman. What was it?"),
        ("[He sang]. He also [rowed]. Who?", 1, "He sang. Who?"),
        ("[He sang]. He also [rowed]. Who?", 0, "He also rowed. Who?"),
        ("[他会唱歌]，[养过蜜蜂]。他是谁？", 1, "他会唱歌。他是谁？"),
        ("[他会唱歌]，[养过蜜蜂]。他是谁？", 0, "养过蜜蜂。他是谁？"),
    ],
)
def test_deleting_a_clue_takes_its_words_and_tidies_up(marked, number, result):
    draft = prose(marked)
    assert delete_clue(draft, draft.clues[number].id).question == result


def test_deleting_never_takes_words_that_another_clue_uses():
    draft = add_sentence(prose("Who [kept bees and sang in a choir]?"), "sang in a choir", None)
    outer, inner = (clue.id for clue in draft.clues)
    assert delete_clue(draft, inner).question == draft.question
    assert delete_clue(draft, outer).question == "Who sang in a choir?"


@pytest.mark.parametrize(
    ("question", "language"),
    [("哪位画家曾在这里学习？", "en"), ("Wer ist die Malerin?", "en"), ("", "zh"), ("Who?", "de")],
)
def test_generated_english_enters_no_other_language(question, language):
    draft = facts("studied", question=question)
    with pytest.raises(InputError, match="in your own words"):
        say_clue(draft, draft.clues[0].id, language)
    worded = reword_clue(draft, draft.clues[0].id, "她上过大学").but(question=question)
    assert "她上过大学" in say_clue(worded, draft.clues[0].id, language).question
