"""Warnings about a question that was written from prose, in any language."""

import pytest

from authoring.rules.gate.wording import lint
from authoring.rules.trail.clues import add_sentence
from authoring.rules.trail.question_text import tie_clue
from schemas.trail import Node
from tests.authoring.rules.trail.drafts import cited, facts, prose

QUOTE = (
    "Later, in March 1931, the Norwegian engineer joined the Railway Clearing House in Hoxton. "
    "Engineers there called him King of the TV after World War II."
)


def names(marked, quote=QUOTE, **changes):
    draft = prose(marked).but(citations=[], **changes)
    found = [f for f in lint(cited(draft, draft.clues[0].id, quote)) if f.code == "quoted_name"]
    assert not any(finding.blocking for finding in found)
    return [draft.question[slice(*finding.span)] for finding in found]


def test_a_name_from_a_quote_is_marked():
    assert names("Who [joined the Railway Clearing House]?") == ["Railway Clearing House"]
    assert names("Hoxton's clerk [built moles]. Who?") == ["Hoxton"]
    assert names("谁[在Hoxton工作]？") == ["Hoxton"]
    assert names("谁[写了《海港记》]？", "他的《海港记》出版了。") == ["《海港记》"]


def test_months_nationalities_first_words_and_chosen_names_are_not():
    assert not names("Later, which Norwegian [was on TV in March]? Engineers knew the King.")
    assert not names("Who [worked after World War II]?")
    assert not names("Who [worked in Hoxton]?", nodes=[Node(label="Hoxton")])
    assert not names("Wer [baute eine Brücke]?", "Er baute eine Brücke und wurde im Ort bekannt.")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("哪位画家在20世纪50年代去世，曾在铁路机构任职？", "在20世纪50年代去世"),
        ("哪位画家在1950年代去世，曾在铁路机构任职？", "在1950年代去世"),
        ("哪位画家在1950年至1959年间去世，曾在铁路机构任职？", "在1950年至1959年间去世"),
        ("Welche Malerin starb in den Fünfzigern und war bei der Bahn?", "starb in den Fünfzigern"),
    ],
)
def test_a_question_in_another_language_gets_no_false_warning(question, words):
    draft = facts("died", question=question)
    day = draft.node("day")  # A death in the decade's first year is the hardest case.
    early = day.but(label="3 May 1950", value=day.value.but(year=1950))
    draft = draft.but(nodes=[early if node == day else node for node in draft.nodes])
    draft = tie_clue(draft, draft.clues[0].id, words)
    draft = add_sentence(draft, question.partition(words)[2][1:-1], "her")
    assert lint(cited(draft, draft.clues[1].id, QUOTE)) == []
