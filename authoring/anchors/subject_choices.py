"""The kinds, occupations and countries by which an author can look for a subject."""

from typing import Literal

from authoring.errors import NotFoundError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.rules.trail.patterns import INSTANCE_OF
from authoring.rules.trail.subject_filters import CITIZENSHIP, COUNTRY, OCCUPATION, ORIGIN
from authoring.workspace import Workspace
from schemas.graph import Item

Facet = Literal["kind", "occupation", "country"]

_MAX_CHOICES = 40
_PROPERTIES: dict[Facet, tuple[str, ...]] = {
    "kind": (INSTANCE_OF, "P279"),  # A broad kind may have only subclasses.
    "occupation": (OCCUPATION,),
    "country": (CITIZENSHIP, COUNTRY, ORIGIN),
}
_COMMON_IN_WIKIDATA: dict[Facet, str] = {
    # human, film, literary work, album, painting, television series, video game, business,
    # university, museum, newspaper, village, church building, bridge, lighthouse, ship
    "kind": "Q5 Q11424 Q7725634 Q482994 Q3305213 Q5398426 Q7889 Q4830453 Q3918 Q33506 Q11032 "
    "Q532 Q16970 Q12280 Q39715 Q11446",
    # politician, writer, actor, painter, journalist, composer, singer, poet, film director,
    # architect, historian, physician, engineer, lawyer, photographer, sculptor, mathematician,
    # physicist, chemist, botanist, footballer, explorer
    "occupation": "Q82955 Q36180 Q33999 Q1028181 Q1930187 Q36834 Q177220 Q49757 Q2526255 Q42973 "
    "Q201788 Q39631 Q81096 Q40348 Q33231 Q1281618 Q170790 Q169470 Q593644 Q2374149 Q937857 "
    "Q11900058",
    # United States, France, Germany, United Kingdom, Japan, Italy, Spain, Canada, Brazil, India,
    # China, Russia, Poland, Sweden, Norway, Australia, Mexico, Argentina, Turkey, South Korea,
    # Indonesia, Egypt, Nigeria, South Africa
    "country": "Q30 Q142 Q183 Q145 Q17 Q38 Q29 Q16 Q155 Q668 Q148 Q159 Q36 Q34 Q20 Q408 Q96 Q414 "
    "Q43 Q884 Q252 Q79 Q1033 Q258",
}
"""What to offer, if the graph has it, where the graph is too large to count its own values."""


def common_choices(workspace: Workspace, actor: Actor, set_name: str) -> dict[Facet, list[Item]]:
    """Return the graph's common kinds, occupations and countries, the commonest first."""
    language, graph = authorise(workspace, actor, Action.WRITE, set_name), workspace.graph
    survey, ids = graph.survey(), dict[Facet, list[str]]()
    for facet, properties in _PROPERTIES.items():
        likely = _COMMON_IN_WIKIDATA[facet].split()
        found = (survey.common_values(link, likely, _MAX_CHOICES) for link in properties)
        ids[facet] = next(filter(None, found), [])
    items = graph.items([item for found in ids.values() for item in found], language=language)
    return {
        facet: [items[item] for item in found if item in items and _is_worth_offering(items[item])]
        for facet, found in ids.items()
    }


def choice_called(
    workspace: Workspace, actor: Actor, set_name: str, facet: Facet, name: str
) -> Item:
    """Return the likeliest item of this name that the graph uses as a kind, occupation or country.

    So "composer" finds the occupation, and not a film of that title.
    """
    language, graph = authorise(workspace, actor, Action.WRITE, set_name), workspace.graph
    for spelling in dict.fromkeys((name, name.strip().removesuffix("s"))):
        items = {item.id: item for item in graph.search(spelling, language=language)}
        if used := graph.survey().values_in_use(_PROPERTIES[facet], list(items)):
            return items[used[0]]
    raise NotFoundError(f"No {facet} in {graph.name} is called “{name}”. Try another word for it.")


def _is_worth_offering(item: Item) -> bool:
    """Return whether an item has a name, and is not one of Wikimedia's own kinds of page."""
    return item.label != item.id and not item.label.startswith("Wikimedia")
