"""Small drafts for the tests of pure edits."""

from datetime import UTC, datetime

from authoring.rules.trail.clues import add_fact, add_sentence
from authoring.rules.trail.links import node_for
from authoring.rules.trail.stretches import words_of
from schemas.draft import Draft
from schemas.sources import Citation, Source
from schemas.trail import Clue, Link, Node, SeedAnchor
from schemas.values import Date

PAGE = Source(
    id="page",
    sha256="0" * 64,
    reading="0" * 64,
    url="https://gazette.example/",
    final_url="https://gazette.example/",
    title="Gazette",
    saved_at=datetime(2020, 1, 1, tzinfo=UTC),
    publisher="gazette.example",
    format="html",
)
DIED, FOUNDED = Date(year=1954, month=5, day=3), Date(year=1762, precision="year")
GRAPH = Draft(
    answer="Marit Quillhaven",
    answer_node="her",
    anchor=SeedAnchor(seed="Marit", node="her"),
    nodes=[
        Node(id="her", label="Marit Quillhaven", item="Q1", hidden=True),
        Node(id="day", label=DIED.label, value=DIED, blur=DIED.within("decade")),
        Node(id="college", label="Varn College", item="Q2"),
        Node(id="town", label="Skarvik", item="Q3"),
        Node(id="year", label="1762", value=FOUNDED),
    ],
    links=[
        Link(id="died", subject="her", label="date of death", object="day", property="P570"),
        Link(id="studied", subject="her", label="educated at", object="college", property="P69"),
        Link(id="lies", subject="college", label="located in", object="town", property="P131"),
        Link(id="founded", subject="town", label="inception", object="year", property="P571"),
    ],
    sources=[PAGE],
)


def cited(draft, part, quote="Some words."):
    citation = Citation(source=PAGE.id, supports=part, quote=quote)
    return draft.but(citations=dict.fromkeys((*draft.citations, citation)).keys())


def add_step(draft, words):
    return draft.but(clues=(*draft.clues, Clue(kind="step", text=words)))


def add_link(draft, start, label, thing):
    """Add a link off the graph, such as 0.1.0 stored, to an item or a name."""
    node = Node(label=thing) if isinstance(thing, str) else node_for(thing)
    known = next((old for old in draft.nodes if node.item and old.item == node.item), None)
    link = Link(subject=start, label=label, object=(known or node).id)
    return draft.but(
        nodes=draft.nodes if known else (*draft.nodes, node), links=(*draft.links, link)
    )


def prose(marked):
    """A question in which each [bracketed stretch] is a cited sentence."""
    draft = Draft(question=marked.replace("[", "").replace("]", ""), sources=[PAGE])
    for piece in marked.split("[")[1:]:
        draft = add_sentence(draft, piece.partition("]")[0], None)
        draft = cited(draft, draft.clues[-1].id)
    return draft


def facts(*links, question=""):
    draft = GRAPH
    for link in links:
        draft = add_fact(draft, link)
    return draft.but(question=question)


def said(draft):
    return [words_of(draft, clue) for clue in draft.clues]
