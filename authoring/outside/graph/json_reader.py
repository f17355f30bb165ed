"""Parses entities and claims from Wikibase's JSON documents."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from authoring.outside.graph import dates
from authoring.outside.graph.articles import parse_article
from authoring.outside.graph.entities import (
    FORMATTER_URL,
    NOT_EVIDENCE,
    ClaimValue,
    Entity,
    GraphClaim,
)
from authoring.outside.graph.vocabulary import is_item_id
from schemas.values import Number, Text

_Json = Mapping[str, Any]


def read_entity(document: _Json) -> Entity:
    """Return the names, Wikipedia articles and URL formatters in an entity's document."""

    def texts(part: str) -> dict[str, str]:
        return {language: term["value"] for language, term in _mapping(document, part).items()}

    aliases = _mapping(document, "aliases").items()
    urls = (link.get("url", "") for link in _mapping(document, "sitelinks").values())
    return Entity(
        id=document["id"],
        labels=texts("labels"),
        descriptions=texts("descriptions"),
        aliases=tuple((language, term["value"]) for language, terms in aliases for term in terms),
        articles={article.language: url for url in urls if (article := parse_article(url))},
        formatters=_formatters(document),
    )


def read_claims(document: _Json) -> list[GraphClaim]:
    """Return an entity's claims, except deprecated ones and those with no usable value."""
    return list(_claims(document))


def _claims(document: _Json) -> Iterator[GraphClaim]:
    for property_id, statement in _flattened(document, "claims"):
        if statement["rank"] != "deprecated" and (value := _value(statement["mainsnak"])):
            qualifiers = ((key, _value(snak)) for key, snak in _flattened(statement, "qualifiers"))
            yield GraphClaim(
                document["id"],
                property_id,
                value,
                preferred=statement["rank"] == "preferred",
                qualifiers=tuple((key, known) for key, known in qualifiers if known),
                references=tuple(
                    url
                    for _, url in _in_references(statement, "url")
                    if url.startswith(("http://", "https://"))
                ),
                identifiers=tuple(_in_references(statement, "external-id")),
            )


def _value(snak: _Json) -> ClaimValue | None:
    """Return the value of a snak (one property with one value), or None if we cannot use it."""
    if "datavalue" not in snak:  # an unknown value, or none
        return None
    value = snak["datavalue"]["value"]
    match snak["datavalue"]["type"]:
        case "wikibase-entityid" if value.get("entity-type") == "item":
            return str(value.get("id") or f"Q{value['numeric-id']}")
        case "time":
            return dates.from_json(value["time"], value["precision"], value["calendarmodel"])
        case "quantity":
            unit = value["unit"].rpartition("/")[2]
            return Number(amount=Decimal(value["amount"]), unit=unit if is_item_id(unit) else None)
        case "monolingualtext":
            return Text(text=value["text"])
        case "string" if snak.get("datatype") == "string":
            return Text(text=value)
    return None


def _formatters(document: _Json) -> tuple[str, ...]:
    """Return the formatter URLs of the best rank, which are those that a query service gives."""
    statements = _mapping(document, "claims").get(FORMATTER_URL, ())
    for rank in ("preferred", "normal"):
        if snaks := [
            statement["mainsnak"] for statement in statements if statement["rank"] == rank
        ]:
            return tuple(str(snak["datavalue"]["value"]) for snak in snaks if "datavalue" in snak)
    return ()


def _in_references(statement: _Json, datatype: str) -> Iterator[tuple[str, str]]:
    """Yield each property and value of this datatype in the references that are evidence."""
    for reference in statement.get("references", ()):
        if NOT_EVIDENCE.isdisjoint(_mapping(reference, "snaks")):
            for property_id, snak in _flattened(reference, "snaks"):
                if snak.get("datatype") == datatype and "datavalue" in snak:
                    yield property_id, str(snak["datavalue"]["value"])


def _mapping(document: _Json, part: str) -> _Json:
    return document.get(part) or {}  # An empty map may be written as [].


def _flattened(document: _Json, part: str) -> Iterator[tuple[str, _Json]]:
    """Yield each key and entry of a part that maps keys to lists, such as `claims`."""
    return ((key, entry) for key, entries in _mapping(document, part).items() for entry in entries)
