import pytest

from authoring.rules.trail.articles import name_with_article, with_indefinite_article
from authoring.rules.trail.phrases import phrase, question_from
from schemas.draft import Draft
from schemas.trail import Clue, Kind, Link, LinkQualifier, Node
from schemas.values import Date, Text

YEAR = Date(year=1764, precision="year")
NODES = (
    Node(id="x", label="Ann Secret", item="Q1", hidden=True, kind=Kind(item="Q5", label="human")),
    Node(
        id="college", label="Secret", item="Q2", hidden=True, kind=Kind(item="Q9", label="college")
    ),
    Node(id="father", label="Bob Secret", item="Q3", hidden=True),
    Node(id="book", label="Secrets", item="Q4", hidden=True),
    Node(id="usc", label="University of Southern California", item="Q6"),
    Node(id="fellow", label="Fellow of the Royal Society", item="Q7"),
    Node(id="prize", label="Tay Prize", item="Q8"),
    Node(
        id="paris",
        label="Paris",
        item="Q90",
        kind=Kind(item="Q90", label="Paris", how="somewhere_in"),
    ),
    Node(
        id="village",
        label="Secret",
        item="Q10",
        hidden=True,
        kind=Kind(item="Q11", label="Peru", how="somewhere_in"),
    ),
    Node(id="mill", label="Secret Mill", hidden=True, called="an old mill"),
    Node(id="decade", label="1764", value=YEAR, blur=YEAR.within("decade")),
    Node(id="year", label="1764", value=YEAR),
    Node(id="when", label="1764", value=YEAR, hidden=True),
    Node(id="second", label="2", value=Text(text="2")),
)


def link(text):
    """From "subject property object", then perhaps a told "property node"."""
    subject, name, value, *detail = text.split()
    told = (
        [LinkQualifier(property=detail[0], label="", node=detail[1], told=True)] if detail else []
    )
    known = name if name.startswith("P") else None
    label = name.replace("_", " ")
    return Link(subject=subject, label=label, object=value, property=known, qualifiers=told)


def drafted(*branches, answer="x"):
    links = {text: link(text) for branch in branches for text in branch.split(", ")}
    draft = Draft(nodes=NODES, links=tuple(links.values()), answer_node=answer)
    for branch in branches:
        chain = [links[text] for text in branch.split(", ")]
        clue = Clue(kind="fact", text=phrase(draft, chain), links=[one.id for one in chain])
        draft = draft.but(clues=(*draft.clues, clue))
    return draft


@pytest.mark.parametrize(
    ("branch", "said"),
    [
        ("x P570 decade", "died in the 1760s"),
        ("x P570 when", "died at a certain time"),
        ("x P69 usc", "studied at the University of Southern California"),
        ("x P69 college, college P571 decade", "studied at a college founded in the 1760s"),
        ("x P166 fellow", "was made a Fellow of the Royal Society"),
        ("x P166 prize P585 year", "received the Tay Prize in 1764"),
        ("book P50 x P1545 second", "wrote a work as the 2nd listed"),
        ("book P50 x, book P840 paris", "wrote a work set in Paris"),
        ("x P119 paris", "was buried at Paris or a place in it"),
        ("x P19 village", "was born in a place in Peru"),
        ("x restored mill", "restored an old mill"),
        ("x patron_saint paris", "has Paris or a place in it as their patron saint"),
        (
            "x P69 college, college rival usc",
            "studied at a college that has the University of Southern California as its rival",
        ),
        (
            "x mentor father, father P69 college",
            "has as their mentor a person who studied at a college",
        ),
        ("mill rebuilt_by x", "is what an old mill is rebuilt by"),
        (
            "book P50 x, book P921 father, x P22 father",
            "wrote a work that is about the father of the person in question",
        ),
    ],
)
def test_a_branch_reads_as_a_verb_phrase(branch, said):
    assert drafted(branch).clues[0].text == said


def test_a_hidden_node_that_an_earlier_clue_told_of_is_the_same_one():
    draft = drafted("x P22 father, father P69 usc", "book P50 x, book P921 father")

    assert draft.clues[1].text == "wrote a work that is about that same man"
    assert [phrase(draft, [*map(draft.link, c.links)]) for c in draft.clues] == [
        clue.text for clue in draft.clues
    ]


def test_an_answer_may_be_a_value():
    draft = drafted("father P569 when, father P69 usc", answer="when")

    assert question_from(draft).startswith("What is the year of birth of a person who studied at")


def test_a_question_holds_every_clue_and_no_hidden_name():
    draft = drafted("x P570 decade", "x P22 father, father P69 usc", "book P50 x, book P840 paris")
    extra = (
        Clue(kind="sentence", text="lost two brothers", node="x"),
        Clue(kind="sentence", text="kept bees", node="father"),
        Clue(kind="step", text="Count from the fourth year"),
    )
    draft = draft.but(clues=(*draft.clues, *extra))

    question = question_from(draft)

    assert all(clue.text in question for clue in draft.clues)
    assert "Secret" not in question
    assert question.endswith("Who is it?")
    assert question_from(Draft()) == ""


def test_articles():
    assert [
        with_indefinite_article(noun).split()[0]
        for noun in ("university", "island", "hour", "NBA team")
    ] == [
        "a",
        "an",
        "an",
        "an",
    ]
    assert name_with_article("Harvard University") == "Harvard University"
    assert name_with_article("World War II", "conflict") == "World War II"
    assert name_with_article("Boston Celtics", "team") == "the Boston Celtics"
    assert name_with_article("Dead Poets Society", "film") == "Dead Poets Society"
