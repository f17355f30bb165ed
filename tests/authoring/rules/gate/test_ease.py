"""The warnings that a question is probably easy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.rules.gate.ease import fame_warnings, source_warnings
from authoring.rules.gate.independence import PRACTICE_ENCYCLOPEDIA
from authoring.rules.trail.fame import Fame
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, WIKIMEDIA, Citation
from schemas.trail import Clue
from tests.authoring.rules.trail.drafts import GRAPH, PAGE, add_step


def source(number, **changes):
    url = f"https://gazette.example/{number}"
    fields = {"id": f"s{number}", "sha256": str(number) * 64, "url": url, "final_url": url}
    return PAGE.but(**fields | changes)


PAPER, OTHER_PAPER = source(1), source(2)
ARTICLE, OTHER_ARTICLE = source(3, publisher=WIKIMEDIA), source(4, publisher=WIKIMEDIA)
COPY, STATEMENT = source(5, repeats=[WIKIMEDIA]), source(6, format=GRAPH_STATEMENT)
PRACTICE = source(7, publisher=PRACTICE_ENCYCLOPEDIA)
UPLOADS = [source(number, url="", final_url="") for number in (8, 9)]


def citing(*sources_by_clue):
    clues = [Clue(kind="sentence", text="sailed", node="her") for _ in sources_by_clue]
    return GRAPH.but(
        question="Who sailed?",
        clues=clues,
        sources=list({one for cited in sources_by_clue for one in cited}),
        citations=[
            Citation(source=one.id, supports=clue.id, quote="She sailed.")
            for clue, cited in zip(clues, sources_by_clue, strict=True)
            for one in cited
        ],
    )


def codes(draft):
    return [warning.code for warning in source_warnings(draft)]


@pytest.mark.parametrize(
    ("cited", "expected"),
    [
        ([[ARTICLE], [OTHER_ARTICLE], [COPY], [STATEMENT], [PRACTICE]], ["only_wikipedia"]),
        ([[STATEMENT], [STATEMENT]], ["only_wikipedia"]),
        ([[ARTICLE], [ARTICLE]], ["only_wikipedia", "one_document"]),
        ([[ARTICLE], [PAPER]], []),
        ([[ARTICLE, PAPER], [OTHER_PAPER, PAPER]], ["one_document"]),
        ([[PAPER], [source(2, sha256=PAPER.sha256)]], ["one_document"]),
        ([[PAPER], [source(2, final_url=f"{PAPER.url}#life")]], ["one_document"]),
        ([[upload] for upload in UPLOADS], []),
        ([[PAPER], [PAPER], []], []),
        ([[ARTICLE], [], []], []),
        ([[ARTICLE]], []),
        ([[], []], []),
    ],
)
def test_sources_that_make_a_question_easy_are_named(cited, expected):
    assert codes(citing(*cited)) == expected


def test_a_worked_step_needs_no_document_and_the_answers_source_counts():
    draft = add_step(citing([ARTICLE], [ARTICLE]), "in her fourth year")
    assert codes(draft) == ["only_wikipedia", "one_document"]
    answer = Citation(source=PAPER.id, supports="answer", quote=draft.answer)
    draft = draft.but(sources=[ARTICLE, PAPER], citations=[*draft.citations, answer])
    assert codes(draft) == ["one_document"]


@given(st.lists(st.lists(st.sampled_from([ARTICLE, COPY, STATEMENT, PAPER]), unique=True)))
def test_a_clue_from_an_unrelated_file_ends_both_warnings_and_none_blocks(cited):
    assert not any(warning.blocking for warning in source_warnings(citing(*cited)))
    assert codes(citing(*cited, [UPLOADS[0]])) == []


@pytest.mark.parametrize(
    ("fame", "is_famous"),
    [
        (Fame(14), False),
        (Fame(15), True),
        (Fame(2, 24), False),
        (Fame(2, 25), True),
        (Fame(3, 99), False),
    ],
)
def test_statements_show_fame_only_where_sitelinks_are_few(fame, is_famous):
    assert fame.is_famous == is_famous


def test_statements_order_the_items_with_few_sitelinks():
    ordered = [Fame(0), Fame(1), Fame(2, 7), Fame(0, 24), Fame(3), Fame(40)]
    backwards = ordered[::-1]
    assert sorted(backwards, key=lambda fame: fame.rank) == ordered


def test_the_answer_and_hidden_nodes_are_warned_of_but_not_named_ones():
    draft = citing([], [])
    assert fame_warnings(draft, {"Q1": Fame(1), "Q2": Fame(90)}) == []
    nodes = [node.but(hidden=node.id == "college") for node in draft.nodes]
    [warning] = fame_warnings(draft.but(nodes=nodes), {"Q1": Fame(1, 30), "Q2": Fame(90)})
    assert not warning.blocking
    assert warning.message.startswith(
        "Marit Quillhaven (30 statements in the graph) and Varn College (in 90 encyclopedias) are"
    )


def test_a_draft_that_is_barely_begun_gets_no_warning():
    for draft in (Draft(), GRAPH, citing([ARTICLE]), citing([ARTICLE], [ARTICLE]).but(question="")):
        assert source_warnings(draft) + fame_warnings(draft, {"Q1": Fame(90)}) == []
