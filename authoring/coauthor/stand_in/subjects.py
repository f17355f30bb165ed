"""How the stand-in finds out whom or what a task is about."""

import re

from authoring.coauthor.stand_in.sketch import CannotError
from authoring.coauthor.stand_in.traits import MAKERS, traits_of
from authoring.coauthor.stand_in.world import WorldReader
from authoring.outside.corpus import IndexedDocument
from authoring.rules.trail.patterns import counted_node
from schemas.draft import Draft
from schemas.graph import Item

_PAGES_READ = 5
_ITEM_ID = re.compile(r"\bQ\d+\b")


def subject_of_draft(world: WorldReader, draft: Draft, page: IndexedDocument | None) -> Item:
    """Return the item that a draft is about: its answer or anchor, or else the page's person.

    If the page is about one of the draft's hidden things, that comes first.
    """
    nodes = (counted_node(draft), draft.anchor_node, *(one for one in draft.nodes if one.hidden))
    if items := [item for node in nodes if node and (item := world.item(node.item))]:
        return next((item for item in items if page and page in world.pages_on(item)), items[0])
    if draft.answer.strip():
        found = world.named(draft.answer) or world.people_in(draft.question)
        found.sort(key=lambda namesake: -_facts_said(world, namesake, draft.question))
    else:
        found = _people_on(world, page) if page else []
    if not found:
        raise CannotError(
            "I cannot tell what this question is about. Anchor it on somebody in the invented "
            "world, or give such a person as its answer."
        )
    return found[0]


def person_to_write_about(
    world: WorldReader, draft: Draft, words: str, page: IndexedDocument | None
) -> Item:
    """Return the person whom a subject names, or one to whom its item or its pages lead."""
    ids = [draft.anchor_node.item if draft.anchor_node else None, *_ITEM_ID.findall(words)]
    first_line = words.strip().partition("\n")[0]
    on_page = _people_on(world, page) if page else []
    for item in (*filter(None, map(world.item, ids)), *on_page, *world.named(first_line)):
        if person := _person_behind(world, item):
            return person
    if named := world.people_in(words):
        return named[0]
    for hit in world.corpus.with_phrases([], first_line, _PAGES_READ) if not page else ():
        if people := _people_on(world, hit):
            return people[0]
    raise CannotError(
        f"I write only about the people of the invented world, and “{first_line}” led me to none."
    )


def _facts_said(world: WorldReader, item: Item, question: str) -> int:
    return sum(trait.is_said_by(question) for trait in traits_of(world, item, item.label))


def _people_on(world: WorldReader, page: IndexedDocument) -> list[Item]:
    """List the people whom a page names. Of two namesakes, the page's own comes first."""
    people = world.people_in(f"{page.title}. {page.text}")
    return sorted(people, key=lambda one: page not in world.pages_on(one))


def _person_behind(world: WorldReader, item: Item) -> Item | None:
    """Return a person, the maker of a work, or the least known person linked to a place or body."""
    if world.is_person(item):
        return item
    if maker := next(filter(None, (world.value(item, one) for one in MAKERS)), None):
        return maker
    linked = sorted((one.subject for one in world.graph.incoming(item.id)), key=_fame)
    return next(filter(world.is_person, linked), None)


def _fame(item: Item) -> tuple[int, str]:
    return item.sitelinks, item.id
