"""Boyle's question on the real slice, and short ways to work on it."""

from authoring.anchors.item_facts import facts_of
from authoring.evidence.graph_facts import follow_statement
from authoring.outside.graph.builds import FOLDER
from authoring.people.permissions import OWNER
from authoring.rules.trail.clues import add_fact, change_node
from authoring.sets.sets import create_set
from authoring.team.setup import configure
from authoring.workspace import make_workspace
from schemas.protocol import Protocol
from tests.builders import Author


def boyles_question(slice_root, root):
    workspace = make_workspace(root)
    (root / FOLDER).symlink_to(slice_root / FOLDER)
    create_set(workspace, OWNER, "practice", Protocol())
    author = Author(configure(workspace, OWNER, graph={"kind": "embedded"}), "Q521400")
    told(author, author.clue("date of death"), "decade")
    for fact in author.do(facts_of, "Q521400"):
        if getattr(fact.value, "id", "") in ("Q4614", "Q277751") and fact.property.id != "P166":
            author.edit(add_fact, author.do(follow_statement, fact).id)
    return author


def told(author, link, precision):
    node = author.draft.node(link.object)
    author.edit(change_node, node.id, blur=node.value.within(precision))


def here(author):
    """The arguments of the use cases that count."""
    return author.workspace, OWNER, "practice", author.draft
