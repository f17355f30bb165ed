"""Putting a graph's statement on the trail, with a saved copy that cites it."""

from authoring.evidence.publishers import publisher_of
from authoring.evidence.sources import keep
from authoring.people.permissions import Actor
from authoring.questions.editing import change
from authoring.rules.trail.links import link_for, node_for
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item, Statement
from schemas.sources import GRAPH_STATEMENT, Citation, Passage, Reading
from schemas.trail import Link, LinkQualifier
from schemas.values import Date, Number, Text


def follow(workspace: Workspace, actor: Actor, question_id: str, statement: Statement) -> Link:
    """Put a statement on the trail. A copy of it is saved, and cites its own link."""
    draft = change(workspace, actor, question_id, lambda old: with_fact(workspace, old, statement))
    return link_for(draft, statement) or draft.links[-1]


def with_fact(workspace: Workspace, draft: Draft, statement: Statement) -> Draft:
    if link_for(draft, statement):
        return draft
    nodes = list(draft.nodes)

    def place(thing: Item | Date | Number | Text) -> str:
        """An item that is on the trail already is used again, which is how cycles close."""
        for node in nodes:
            if isinstance(thing, Item) and node.item == thing.id:
                return node.id
        nodes.append(node_for(thing))
        return nodes[-1].id

    link = Link(
        subject=place(statement.subject),
        label=statement.property.label,
        object=place(statement.value),
        property=statement.property.id,
        references=statement.references,
        qualifiers=tuple(
            LinkQualifier(property=q.property.id, label=q.property.label, node=place(q.value))
            for q in statement.qualifiers
        ),
    )
    said = f"{statement.subject.label} · {link.label} · {statement.value.label}"
    settings = workspace.settings
    site = "practice.example" if settings.practice else "www.wikidata.org"
    if settings.graph.kind == "wikibase":
        site = publisher_of(settings.graph.api_url or "")
    passage = Passage(text=said, locator=statement.property.id)
    source = keep(
        workspace,
        statement.model_dump_json().encode(),
        Reading(format=GRAPH_STATEMENT, title=said, passages=(passage,)),
        f"https://{site}/entity/{statement.subject.id}#{statement.property.id}",
    )
    citation = Citation(source=source.id, supports=link.id, quote=said, locator=passage.locator)
    return draft.but(
        nodes=nodes,
        links=(*draft.links, link),
        sources=(*draft.sources, source),
        citations=(*draft.citations, citation),
    )
