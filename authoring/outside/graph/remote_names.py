"""Fetches from a remote graph only the names that are needed, in few requests."""

import contextlib
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from authoring.errors import OutsideError
from authoring.outside.graph.articles import site_id
from authoring.outside.graph.entities import Entity
from authoring.outside.graph.json_reader import read_entity
from authoring.outside.graph.languages import article_languages, name_languages

if TYPE_CHECKING:
    from authoring.outside.graph.action_api import ActionApi

_NAMES = "labels|descriptions|aliases|sitelinks/urls"


def fetch_items(api: "ActionApi", ids: Collection[str], language: str) -> dict[str, Entity]:
    """Fetch items with all of their sitelinks, whose number shows how well known they are."""
    found = api.entities(ids, {"props": _NAMES} | _only_names_in(language), read_entity)
    return found | api.entities(_unlabelled(found), {"props": _NAMES}, read_entity)


def fetch_names(
    api: "ActionApi",
    ask_query_service: Callable[[], dict[str, Entity]],
    ids: Collection[str],
    identifier_properties: Collection[str],
    language: str,
) -> dict[str, Entity]:
    """Fetch the names of the entities in some statements, usually in at most two requests.

    The first goes to the query service if the ids are too many for one request to the API. The
    second asks the API, in all languages, for whatever still has no label: a scholarly or new item,
    which the query service lacks, or an item with labels only in other languages. If the query
    service fails or lacks many of the ids, the API names them all, a batch at a time.
    """
    sites = {"sitefilter": "|".join(map(site_id, article_languages(language)))}
    found: dict[str, Entity] = {}
    if len(ids) > api.BATCH_SIZE:
        with contextlib.suppress(OutsideError):
            found = ask_query_service()
    lacking = [entity_id for entity_id in ids if entity_id not in found]
    properties = [entity_id for entity_id in identifier_properties if entity_id not in found]
    if not found or len(lacking) > api.BATCH_SIZE:
        wanted = {"props": _NAMES} | sites | _only_names_in(language)
        found |= api.entities(lacking, wanted, read_entity)
        lacking = _unlabelled(found)
    # The pattern of an identifier's address is one of its property's claims.
    props = f"{_NAMES}|claims" if properties else _NAMES
    return found | api.entities([*lacking, *properties], {"props": props} | sites, read_entity)


def _only_names_in(language: str) -> dict[str, str]:
    """Return the API parameter that limits names to this language and its fallbacks."""
    return {"languages": "|".join(name_languages(language))}


def _unlabelled(entities: dict[str, Entity]) -> list[str]:
    return [entity_id for entity_id, entity in entities.items() if not entity.labels]
