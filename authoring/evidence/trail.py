"""Growing and pruning the trail."""

from authoring.errors import InputError
from authoring.evidence.publishers import publisher_of
from authoring.evidence.sources import keep
from authoring.gate.patterns import paths_from
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.questions.editing import change
from authoring.text.words import squeeze
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item, Statement
from schemas.sources import GRAPH_STATEMENT, Citation, Passage, Reading
from schemas.trail import Link, LinkQualifier, Node
from schemas.values import Date, Number, Text


def facts_of(
    workspace: Workspace, actor: Actor, question_id: str, item: str, *, incoming: bool = False
) -> list[Statement]:
    """What the graph says of an item; or, if `incoming`, of others that point to it."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language
    ask = workspace.graph.incoming if incoming else workspace.graph.statements
    return ask(item, language=language)


def node_for(thing: Item | Date | Number | Text) -> Node:
    if isinstance(thing, Item):
        return Node(
            label=thing.label,
            description=thing.description,
            aliases=thing.aliases,
            item=thing.id,
            article=thing.article,
        )
    return Node(label=thing.label, value=thing)


def link_for(draft: Draft, statement: Statement) -> Link | None:
    """The link that stands for this statement, if it is on the trail."""
    for link in draft.links:
        subject, end = draft.node(link.subject), draft.node(link.object)
        if (subject.item, link.property) == (statement.subject.id, statement.property.id) and (
            end.item == statement.value.id
            if isinstance(statement.value, Item)
            else end.value == statement.value
        ):
            return link
    return None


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


def add_link(draft: Draft, start: str, label: str, thing: Item | str) -> Draft:
    """A link that the graph lacks, to an item or to a thing that it lacks too."""
    if not label.strip() or (isinstance(thing, str) and not thing.strip()):
        raise InputError("Say how the two are linked, and what the link leads to.")
    node = node_for(thing) if isinstance(thing, Item) else Node(label=squeeze(thing))
    known = next((old for old in draft.nodes if node.item and old.item == node.item), None)
    link = Link(subject=start, label=squeeze(label), object=(known or node).id)
    return draft.but(
        nodes=draft.nodes if known else (*draft.nodes, node), links=(*draft.links, link)
    )


def remove_link(draft: Draft, link_id: str) -> Draft:
    """Drop a link with all that hangs on it. Saved pages stay."""
    links = [link for link in draft.links if link.id != link_id]
    kept = set(paths_from((draft.anchor_node or draft.nodes[0]).id, links))
    links = [link for link in links if link.subject in kept]
    kept |= {qualifier.node for link in links for qualifier in link.qualifiers}
    kept |= {link.id for link in links}
    clues = [c for c in draft.clues if kept >= {*c.links, *filter(None, [c.node])}]
    kept |= {clue.id for clue in clues}
    citations = [citation for citation in draft.citations if citation.supports in kept]
    kept |= {citation.source for citation in citations}
    return draft.but(
        nodes=[node for node in draft.nodes if node.id in kept],
        links=links,
        answer_node=draft.answer_node if draft.answer_node in kept else None,
        clues=clues,
        sources=[s for s in draft.sources if s.id in kept or s.format != GRAPH_STATEMENT],
        citations=citations,
    )
