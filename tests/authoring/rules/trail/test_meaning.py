"""A question whose words depart from the fact that is counted gets a warning."""

import pytest

from authoring.rules.gate.wording import lint
from authoring.rules.trail.clues import add_fact, change_clue
from schemas.draft import Draft
from schemas.trail import Link, Node
from schemas.values import Date

BORN, FOUNDED = Date(year=1964), Date(year=1762)
NODES = [
    Node(id="her", label="Marit Quillhaven", item="Q1", hidden=True),
    Node(id="day", label="1964", value=BORN, blur=BORN.within("decade")),
    Node(id="medal", label="Tern and Skua Medal", item="Q2"),
    Node(id="town", label="St. Skarvik", item="Q3"),
    Node(id="college", label="Varn College", item="Q4"),
    Node(id="year", label="1762", value=FOUNDED, blur=FOUNDED.within("decade")),
]
LINKS = [
    Link(id="born", subject="her", label="date of birth", object="day", property="P569"),
    Link(id="won", subject="her", label="award received", object="medal", property="P166"),
    Link(id="died", subject="her", label="place of death", object="town", property="P20"),
    Link(id="studied", subject="her", label="educated at", object="college", property="P69"),
    Link(id="founded", subject="college", label="inception", object="year", property="P571"),
]


def warned(question, stretch=""):
    """Return the last link of each clue that is warned about. `stretch` is tied to the medal."""
    draft = Draft(question=question, answer="Marit", answer_node="her", nodes=NODES, links=LINKS)
    for link in LINKS:
        draft = add_fact(draft, link.id)
    draft = change_clue(draft, draft.clues[1].id, stretch=stretch)
    findings = [finding for finding in lint(draft) if finding.code == "clue_differs"]
    assert not any(finding.blocking for finding in findings)
    return [draft.clue(finding.about).links[-1] for finding in findings]


@pytest.mark.parametrize(
    ("question", "links"),
    [
        ("Who died in the 1960s?", ["born"]),
        ("Who retired in the 1960s and won the Tern and Skua Medal?", ["born"]),
        ("Who got married in the 1960s, having been born by the sea?", ["born"]),
        ("Who died in the 1960s near her birthplace?", ["born"]),
        ("Who was born before the 1960s?", ["born"]),
        ("Who was not born in the 1960s?", ["born"]),
        ("Who died in St. Skarvik in the 1960s?", ["born"]),
        ("Who died in the 1960s and was born in St. Skarvik?", ["born", "died"]),
        ("Who was only nominated for the Tern and Skua Medal?", ["won"]),
        ("Who was born in the 1960s and judged the Tern and Skua Medal?", ["won"]),
        ("Who never received the Tern and Skua Medal?", ["won"]),
        ("Who didn't win, or almost won the Tern and Skua Medal?", ["won"]),
        ("Who studied at a college that closed in the 1760s?", ["founded"]),
        ("Who taught at a college founded in the 1760s?", ["founded"]),
    ],
)
def test_other_meanings_are_flagged(question, links):
    assert warned(question) == links


@pytest.mark.parametrize(
    "question",
    [
        "Who was born in the 1960s, received the Tern and Skua Medal and died in St. Skarvik?",
        "Which painter, born in the 1960s, won the Tern and Skua Medal?",
        "She never married. She was born in the 1960s, and later got the Tern and Skua Medal.",
        "Who never married but was awarded the Tern and Skua Medal?",
        "Whose birth in the 1960s preceded a death in St. Skarvik?",
        "Who attended a college established in the 1760s?",
    ],
)
def test_the_same_meaning_is_not(question):
    assert warned(question) == []


@pytest.mark.parametrize(
    "tied", ["turned down a seabird prize", "was nominated for an award", "won a seabird prize"]
)
def test_words_tied_to_a_clue_that_lack_its_name_are_flagged(tied):
    assert warned(f"Who {tied}?", tied) == ["won"]
