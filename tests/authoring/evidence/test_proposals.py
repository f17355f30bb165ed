import pytest

from authoring.errors import NotFoundError
from authoring.evidence.citations import cite
from authoring.evidence.claims import is_unrelated
from authoring.evidence.proposals import propose
from authoring.evidence.sources import store_source
from authoring.reading.read import read
from authoring.workspace import make_workspace
from schemas.draft import Draft
from schemas.sources import THE_ANSWER, Citation
from schemas.trail import Clue, Node
from tests.benchmarks.proposals import hits, shares, supported_claims

OBITUARY = """Harbour Gazette
Subscribe Now
His father died in 1921, when the harbour was still a row of piles and a shed for the nets.[1] \
Olaf Berg died on 3 May 1954. Lind was his apprentice from 1931. She married at 19. She married \
again at 44. She later worked for Yahoo! Japan as an adviser.
"""
FLEET = "Ship,Built,Berths\nEvening Gull,1961,90\nMorning Tern,1948,1200\n"
DIED, APPRENTICE = "Olaf Berg died on 3 May 1954.", "Lind was his apprentice from 1931."


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return make_workspace(tmp_path_factory.mktemp("proposals"))


def draft_with(workspace, words, *nodes, **fields):
    files = {"obituary.txt": OBITUARY.encode(), "fleet.csv": FLEET.encode()}
    sources = [store_source(workspace, file, read(file, name=n), "") for n, file in files.items()]
    ends = dict(zip(("node", "to"), (node.id for node in nodes), strict=False))
    clue = Clue(id="clue", kind="sentence", text=words, **ends)
    return Draft(question=words, nodes=nodes, clues=[clue], sources=sources, **fields)


@pytest.mark.parametrize(
    ("words", "nodes", "best"),
    [
        ("died in the 1950s", [], DIED),
        ("whose death came between 1950 and 1959", [], DIED),
        ("于20世纪50年代去世", [], DIED),
        ("wed in her forties", [], "She married again at 44."),
        ("培养过一名女学徒", [Node(label="艾达·林德", aliases=["Ada Lind"])], APPRENTICE),
        ("trained a woman", [Node(label="The Engineer"), Node(label="Ada Lind")], APPRENTICE),
        ("a ship of the 1940s with room for 1,200", [], "Morning Tern 1948 1200"),
    ],
)
def test_the_best_passage_comes_first_and_is_offered_until_cited(workspace, words, nodes, best):
    draft = draft_with(workspace, words, *nodes)
    first = propose(workspace, draft, "clue")[0]
    assert first.quote == best
    assert first.marks
    draft = cite(draft, workspace, first.source.id, "clue", first.quote, first.locator)
    assert draft.citations[0].quote == best
    assert best not in [found.quote for found in propose(workspace, draft, "clue")]


def test_a_heading_is_not_glued_to_the_sentence_below_it(workspace):
    (found,) = propose(workspace, draft_with(workspace, "lost his father"), "clue")
    assert found.quote.startswith("His father died")


@pytest.mark.parametrize("words", ["kept bees", "他养过蜜蜂", "was the one"])
def test_nothing_is_offered_when_nothing_is_shared(workspace, words):
    assert propose(workspace, draft_with(workspace, words), "clue") == []


@pytest.mark.parametrize(
    ("answer", "quotes"),
    [
        ("1954-05-03", [DIED]),
        ("Yahoo! Japan", ["She later worked for Yahoo! Japan as an adviser."]),
        ("Noon Tern", []),
        ("", []),
    ],
)
def test_only_passages_that_show_the_answer_are_offered_for_it(workspace, answer, quotes):
    draft = draft_with(workspace, "Which ship was built?", answer=answer)
    assert [found.quote for found in propose(workspace, draft, THE_ANSWER)] == quotes


def test_a_source_that_is_not_held_is_passed_over_and_a_lost_clue_is_named(workspace):
    draft = draft_with(workspace, "died")
    draft = draft.but(sources=[draft.sources[0].but(reading="0" * 64)])
    assert propose(workspace, draft, "clue") == []
    with pytest.raises(NotFoundError, match="no longer in the question"):
        propose(workspace, draft, "gone")


@pytest.mark.parametrize(
    ("words", "quote", "warns"),
    [
        ("kept bees", DIED, True),
        ("passed away in the 1850s", DIED, True),
        ("他养过蜜蜂", "她的船在北方沉没", True),
        ("passed away in the 1950s", DIED, False),
        ("did not reach her forties", "Ada Lind (1901–1938)", False),
        ("培养过一名女学徒", APPRENTICE, False),
        ("在 Harbour Gazette 工作过", APPRENTICE, False),
        ("trained a woman", "林德是他的学徒", False),
        ("a formé une femme", APPRENTICE, False),
        ("trained a woman", "Sie war seit 1931 bei ihm in der Lehre.", False),
        ("开过书店", "她開過書店", False),
    ],
)
def test_a_quote_is_called_unrelated_only_where_words_could_tell(words, quote, warns):
    draft = Draft(clues=[Clue(id="clue", kind="sentence", text=words)])
    assert is_unrelated(draft, Citation(source="page", supports="clue", quote=quote)) == warns


def test_a_supporting_sentence_is_proposed_for_most_real_claims(workspace, data):
    claims = supported_claims(workspace, data)
    first, in_three = shares([hits(workspace, *claim, with_subject=False) for claim in claims])
    assert first >= 0.86
    assert in_three >= 0.96
