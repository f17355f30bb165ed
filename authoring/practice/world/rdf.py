"""This module writes the invented items as N-Triples, in Wikibase's RDF model."""

import hashlib
import json
import uuid
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from authoring.practice.world.items import InventedItem, InventedStatement, Quantity, Time, Value
from authoring.practice.world.vocabulary import GREGORIAN_CALENDAR, NO_UNIT, PROPERTIES

Triple = tuple[str, str, str]

_WD = "http://www.wikidata.org/"
_WIKIBASE = "http://wikiba.se/ontology#"
_SCHEMA = "http://schema.org/"
_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
_ALIAS = "<http://www.w3.org/2004/02/skos/core#altLabel>"
_DERIVED_FROM = "<http://www.w3.org/ns/prov#wasDerivedFrom>"
_PREDICATES = {
    "directClaim": "prop/direct/",
    "claim": "prop/",
    "statementProperty": "prop/statement/",
    "statementValue": "prop/statement/value/",
    "qualifier": "prop/qualifier/",
    "qualifierValue": "prop/qualifier/value/",
    "reference": "prop/reference/",
    "referenceValue": "prop/reference/value/",
}


def as_ntriples(items: Iterable[InventedItem]) -> str:
    """Return the world's properties and these items as N-Triples, with each triple once."""
    # Equal values and equal references share a node, so their triples come up repeatedly.
    triples = dict.fromkeys([*_properties(), *(triple for item in items for triple in _item(item))])
    return "".join(f"{subject} {predicate} {value} .\n" for subject, predicate, value in triples)


def _properties() -> Iterator[Triple]:
    for property_id, (label, kind) in PROPERTIES.items():
        node = _entity(property_id)
        yield node, _TYPE, f"<{_WIKIBASE}Property>"
        yield node, _LABEL, f"{_quoted(label)}@en"
        yield node, f"<{_WIKIBASE}propertyType>", f"<{_WIKIBASE}{kind}>"
        for role in _PREDICATES:
            yield node, f"<{_WIKIBASE}{role}>", _predicate(role, property_id)


def _item(item: InventedItem) -> Iterator[Triple]:
    node = _entity(item.id)
    yield node, _TYPE, f"<{_WIKIBASE}Item>"
    yield node, _LABEL, f"{_quoted(item.label)}@{item.language}"
    yield node, f"<{_SCHEMA}description>", f"{_quoted(item.description)}@en"
    for alias in item.aliases:
        yield node, _ALIAS, f"{_quoted(alias)}@{item.language}"
    yield node, f"<{_WIKIBASE}sitelinks>", _typed(len(item.sitelinks), "integer")
    for language, url in item.sitelinks.items():
        yield f"<{url}>", _TYPE, f"<{_SCHEMA}Article>"
        yield f"<{url}>", f"<{_SCHEMA}about>", node
        yield f"<{url}>", f"<{_SCHEMA}inLanguage>", _quoted(language)
        yield f"<{url}>", f"<{_SCHEMA}isPartOf>", f"<https://{urlsplit(url).netloc}/>"
        yield f"<{url}>", f"<{_SCHEMA}name>", f"{_quoted(item.label)}@{language}"
    preferred = {each.property for each in item.statements if each.rank == "Preferred"}
    for number, statement in enumerate(item.statements):
        best_rank = "Preferred" if statement.property in preferred else "Normal"
        yield from _statement(item, number, statement, best=statement.rank == best_rank)


def _statement(
    item: InventedItem, number: int, statement: InventedStatement, *, best: bool
) -> Iterator[Triple]:
    """Yield a statement's triples. One of the `best` rank also gets a direct (truthy) triple."""
    guid = uuid.UUID(_digest(f"{item.id} {number}")[:32], version=4)
    node, property_id = _entity(f"statement/{item.id}-{guid}"), statement.property
    yield _entity(item.id), _predicate("claim", property_id), node
    yield node, _TYPE, f"<{_WIKIBASE}Statement>"
    yield node, f"<{_WIKIBASE}rank>", f"<{_WIKIBASE}{statement.rank}Rank>"
    if best:
        yield node, _TYPE, f"<{_WIKIBASE}BestRank>"
        yield _entity(item.id), _predicate("directClaim", property_id), _simple(statement.value)
    yield node, _predicate("statementProperty", property_id), _simple(statement.value)
    yield from _value_node(node, _predicate("statementValue", property_id), statement.value)
    for qualifier, value in statement.qualifiers.items():
        yield node, _predicate("qualifier", qualifier), _simple(value)
        yield from _value_node(node, _predicate("qualifierValue", qualifier), value)
    for url in statement.references:
        reference = f"<{_WD}reference/{_digest(url)[:40]}>"
        yield node, _DERIVED_FROM, reference
        yield reference, _TYPE, f"<{_WIKIBASE}Reference>"
        yield reference, _predicate("reference", "P854"), f"<{url}>"


def _value_node(owner: str, predicate: str, value: Value) -> Iterator[Triple]:
    """Yield the triples of a full value node, which adds a time's precision or an amount's unit."""
    if isinstance(value, Time):
        kind = "TimeValue"
        parts = {
            "timeValue": _simple(value),
            "timePrecision": _typed(11 if value.day else 9, "integer"),
            "timeTimezone": _typed(0, "integer"),
            "timeCalendarModel": _entity(GREGORIAN_CALENDAR),
        }
    elif isinstance(value, Quantity):
        kind = "QuantityValue"
        unit = value.unit.id if value.unit else NO_UNIT
        parts = {"quantityAmount": _simple(value), "quantityUnit": _entity(unit)}
    else:
        return
    node = f"<{_WD}value/{_digest(' '.join(parts.values()))[:32]}>"
    yield owner, predicate, node
    yield node, _TYPE, f"<{_WIKIBASE}{kind}>"
    for name, part in parts.items():
        yield node, f"<{_WIKIBASE}{name}>", part


def _simple(value: Value) -> str:
    """Write a value as a single RDF term."""
    match value:
        case InventedItem():
            return _entity(value.id)
        case Time(year, month, day):
            return _typed(f"{year}-{month or 1:02}-{day or 1:02}T00:00:00Z", "dateTime")
        case Quantity(amount):
            return _typed(f"{amount:+}", "decimal")
        case str():
            return _quoted(value)


def _entity(name: str) -> str:
    return f"<{_WD}entity/{name}>"


def _predicate(role: str, property_id: str) -> str:
    return f"<{_WD}{_PREDICATES[role]}{property_id}>"


def _typed(value: object, datatype: str) -> str:
    return f'"{value}"^^<http://www.w3.org/2001/XMLSchema#{datatype}>'


def _quoted(text: str) -> str:
    # Every escape that JSON writes is also one of N-Triples.
    return json.dumps(text, ensure_ascii=False)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
