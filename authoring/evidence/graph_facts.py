"""Adds a statement of the graph to a trail, with a saved copy of the statement as its source."""

from contextlib import suppress

from authoring.anchors.seed import kind_from
from authoring.errors import NotFoundError, OutsideError
from authoring.evidence.publishers import publisher_of
from authoring.evidence.sources import store_source
from authoring.people.permissions import Actor
from authoring.questions.editing import change
from authoring.rules.trail.clues import add_fact, change_node
from authoring.rules.trail.links import link_for, node_for
from authoring.rules.trail.phrases import is_worded_as_person
from authoring.rules.trail.question_text import say_clue, takes_generated_words
from authoring.rules.trail.stretches import is_on_graph
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item, Statement
from schemas.sources import GRAPH_STATEMENT, Citation, Passage, Reading, Source
from schemas.trail import Clue, Link, LinkQualifier
from schemas.values import Date, DateRange, Number, NumberRange, Text


def follow_statement(
    workspace: Workspace, actor: Actor, question_id: str, statement: Statement
) -> Link:
    """Add a statement to the trail of a question's working copy, and return its link."""
    draft = change(workspace, actor, question_id, lambda old: with_fact(workspace, old, statement))
    return link_for(draft, statement) or draft.links[-1]


def with_fact_as_clue(
    draft: Draft,
    workspace: Workspace,
    statement: Statement,
    language: str,
    blur: DateRange | NumberRange | None = None,
) -> Draft:
    """Return the draft with a statement as a clue, whose value is told as `blur` if one is given.

    An English question gets the clue's words. In any other, the author words the clue.
    """
    draft = with_fact(workspace, draft, statement)
    link = link_for(draft, statement) or draft.links[-1]
    draft = add_fact(draft, link.id)
    if blur:
        draft = change_node(draft, link.object, blur=blur)
    clue = next(clue for clue in draft.clues if link.id in clue.links)
    if not (takes_generated_words(draft, language) and is_on_graph(draft, clue)):
        return draft
    return say_clue(_with_people_known(draft, workspace, clue, language), clue.id, language)


def _with_people_known(draft: Draft, workspace: Workspace, clue: Clue, language: str) -> Draft:
    """Give the kind "person" to each hidden human of a clue who would be worded as something else.

    If the graph cannot say what an item is, its wording stays as it is.
    """
    for node in draft.nodes_of(clue):
        if node.item and node.hidden and not (node.kind or is_worded_as_person(draft, node)):
            with suppress(NotFoundError, OutsideError):
                if kind := kind_from(workspace.graph.statements(node.item, language=language)):
                    draft = change_node(draft, node.id, kind=kind)
    return draft


def statement_text(statement: Statement) -> str:
    """Return the words by which a statement is quoted."""
    return f"{statement.subject.label} · {statement.property.label} · {statement.value.label}"


def with_fact(workspace: Workspace, draft: Draft, statement: Statement) -> Draft:
    """Return the draft with a statement added as a link, unless it is there already.

    A copy of the statement is stored as a source, and is cited for the link.
    """
    if link_for(draft, statement):
        return draft
    nodes = list(draft.nodes)

    def node_id_for(thing: Item | Date | Number | Text) -> str:
        """Return the id of the node for an item or value, adding the node if necessary.

        An item that is already on the trail keeps its node, which is how a trail can form a cycle.
        """
        for node in nodes:
            if isinstance(thing, Item) and node.item == thing.id:
                return node.id
        nodes.append(node_for(thing))
        return nodes[-1].id

    link = Link(
        subject=node_id_for(statement.subject),
        label=statement.property.label,
        object=node_id_for(statement.value),
        property=statement.property.id,
        references=statement.references,
        qualifiers=tuple(
            LinkQualifier(
                property=qualifier.property.id,
                label=qualifier.property.label,
                node=node_id_for(qualifier.value),
            )
            for qualifier in statement.qualifiers
        ),
    )
    source, citation = cite_statement(workspace, statement, link.id)
    return draft.but(
        nodes=nodes,
        links=(*draft.links, link),
        sources=(*draft.sources, source),
        citations=(*draft.citations, citation),
    )


def cite_statement(
    workspace: Workspace, statement: Statement, link_id: str
) -> tuple[Source, Citation]:
    """Store a copy of a statement, and return it as a source, with its citation for a link."""
    text = statement_text(statement)
    settings = workspace.settings
    site = "practice.example" if settings.practice else "www.wikidata.org"
    if settings.graph.kind == "wikibase":
        site = publisher_of(settings.graph.api_url or "")
    passage = Passage(text=text, locator=statement.property.id)
    source = store_source(
        workspace,
        statement.model_dump_json().encode(),
        Reading(format=GRAPH_STATEMENT, title=text, passages=(passage,)),
        f"https://{site}/entity/{statement.subject.id}#{statement.property.id}",
    )
    return source, Citation(source=source.id, supports=link_id, quote=text, locator=passage.locator)
