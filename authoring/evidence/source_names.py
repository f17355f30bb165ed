"""Lists the names in a saved source, as anchors or as further nodes of a trail."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from authoring.anchors.resolve import NameLookups
from authoring.errors import OutsideError
from authoring.evidence.source_sentences import sentences_of
from authoring.people.permissions import Action, Actor
from authoring.questions.access import shown_question
from authoring.rules.text.proper_names import ProperName, proper_names
from authoring.rules.text.words import collapse_spaces, is_unspaced
from authoring.workspace import Workspace
from schemas.graph import Item
from schemas.sources import Passage, Source

_CHARACTERS_READ = 300_000
_UNSPACED_CHARACTERS_READ = 10_000


@dataclass(frozen=True)
class NameFound:
    """A name in a source, with how often it is used and a sentence or row that has it."""

    name: str
    count: int
    passage: Passage
    items: list[Item]
    """The graph's items of that name, the best known first. Empty if none, or if not looked up."""


def names_in_source(
    workspace: Workspace, actor: Actor, question_id: str, source: Source, limit: int = 20
) -> list[NameFound]:
    """Return the proper names in a source: its title's subject first, and then the most used.

    Only the opening of a very long source is read. If the graph is down, the names have no items.
    """
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        language = question.set.language
    index = sentences_of(workspace, source)
    opening = index.text[:2000]
    is_chinese = sum(map(is_unspaced, opening)) > len(opening) / 4
    read = index.touching(0, _UNSPACED_CHARACTERS_READ if is_chinese else _CHARACTERS_READ)
    names = proper_names([index[position] for position in read], source.title)
    items: dict[str, list[Item]] = {}
    with suppress(OutsideError):
        _look_up(workspace, language, names, limit, items)
    kept = [one for one in names if one.is_sure or items.get(one.name)]
    return [
        NameFound(
            one.name,
            one.count,
            Passage(
                text=collapse_spaces(index[one.sentence]),
                locator=index.locator_at(index.spans[one.sentence][0]),
            ),
            items.get(one.name, []),
        )
        for one in kept
        if one.is_sure or not any(_is_part_of(one, other) for other in kept)
    ][:limit]


def _look_up(
    workspace: Workspace,
    language: str,
    names: Sequence[ProperName],
    limit: int,
    found: dict[str, list[Item]],
) -> None:
    """Put into `found` the items of the first names, leaving out kinds of thing such as "river"."""
    lookups, wanted = NameLookups(workspace, language), limit
    for one in names:
        if wanted <= 0:
            break
        if items := lookups.items(one.name):
            # A graph's English labels have capitals only if they are names.
            ids = [item.id for item in items]
            english = workspace.graph.items(ids) if language != "en" else {}
            items = [item for item in items if not english.get(item.id, item).label.islower()]
            if not (one.is_sure or is_unspaced(one.name)):  # Any word is some item's alias.
                items = [item for item in items if item.label == one.name]
            found[one.name] = items
            # One word that the graph knows only as a common noun is taken for that.
            one.is_sure &= bool(items) or " " in one.name or is_unspaced(one.name)
        if one.is_sure or items:
            wanted -= 1


def _is_part_of(one: ProperName, other: ProperName) -> bool:
    """Tell whether a name occurs only inside a longer one, as 北京 may inside 北京大学."""
    return one.name != other.name and one.name in other.name and one.count <= other.count
