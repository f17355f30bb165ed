"""Reads entities and claims from an Oxigraph store by direct look-ups, without SPARQL."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Store

from authoring.outside.graph import dates
from authoring.outside.graph.articles import parse_article
from authoring.outside.graph.entities import (
    FORMATTER_URL,
    NOT_EVIDENCE,
    ClaimValue,
    Entity,
    GraphClaim,
)
from authoring.outside.graph.vocabulary import (
    ABOUT,
    ALIAS,
    LABEL,
    ONTOLOGY,
    XSD,
    Vocabulary,
    is_item_id,
)
from schemas.values import Number, Text

_DESCRIPTION = "http://schema.org/description"
_REDIRECT = "http://www.w3.org/2002/07/owl#sameAs"
_REFERENCE = "http://www.w3.org/ns/prov#wasDerivedFrom"
_NUMBERS = {f"{XSD}{name}" for name in ("decimal", "integer", "double")}
_TEXT_PROPERTIES = {"", f"{ONTOLOGY}String", f"{ONTOLOGY}Monolingualtext"}
_IDENTIFIER_PROPERTIES = {"", f"{ONTOLOGY}ExternalId"}
_NO_UNIT = "http://www.wikidata.org/entity/Q199"

_Node = NamedNode | BlankNode | Literal
_Facts = Mapping[str, Sequence[_Node]]
"""The triples of one subject: each predicate maps to its objects."""


class RdfReader:
    """Reads the names and the claims of single entities from an embedded graph's store."""

    def __init__(self, store: Path, vocabulary: Vocabulary) -> None:
        self._store = Store.read_only(str(store))
        self._vocabulary = vocabulary

    def entity(self, entity_id: str) -> Entity | None:
        """Return an entity's names, following a redirect, or None if no triple mentions its id."""
        node = self._node(entity_id)
        for target in self._objects(node, _REDIRECT):
            if (target_id := self._vocabulary.id_in("wd", target.value)) and is_item_id(target_id):
                entity_id, node = target_id, self._node(target_id)
        labels = dict(self._texts(node, LABEL))
        if not labels and not self._is_in_any_triple(node):
            return None
        pages = self._store.quads_for_pattern(None, NamedNode(ABOUT), node)
        formatter = self._vocabulary.iri("wdt", FORMATTER_URL)
        formatters = [] if is_item_id(entity_id) else self._objects(node, formatter)
        urls = (page.subject.value for page in pages if isinstance(page.subject, NamedNode))
        stated = (count.value for count in self._objects(node, f"{ONTOLOGY}sitelinks"))
        return Entity(
            id=entity_id,
            labels=labels,
            descriptions=dict(self._texts(node, _DESCRIPTION)),
            aliases=tuple(sorted(self._texts(node, ALIAS))),
            articles={article.language: url for url in urls if (article := parse_article(url))},
            stated_sitelinks=max(map(int, filter(str.isdecimal, stated)), default=0),
            formatters=tuple(url.value for url in formatters),
        )

    def claims(self, item_id: str) -> Iterator[GraphClaim]:
        """Yield an item's claims, except deprecated ones and those with no usable value."""
        facts = self._facts(self._node(item_id))
        if self._vocabulary.dialect == "truthy":
            for property_id, value in self._values(facts, "wdt"):
                yield GraphClaim(item_id, property_id, value)
            return
        for _, statements in self._with_prefix(facts, "p"):
            for statement in map(self._facts, statements):
                rank = _first_value(statement, f"{ONTOLOGY}rank").removeprefix(ONTOLOGY)
                if rank == "DeprecatedRank":
                    continue
                cited = list(self._in_references(statement))
                urls = tuple(node.value for _, node in cited if self._is_external_url(node.value))
                identifiers = tuple(
                    (key, node.value) for key, node in cited if self._is_identifier(key, node)
                )
                for property_id, value in self._values(statement, "ps"):
                    yield GraphClaim(
                        item_id,
                        property_id,
                        value,
                        preferred=rank == "PreferredRank",
                        qualifiers=tuple(self._values(statement, "pq")),
                        references=urls,
                        identifiers=identifiers,
                    )

    def _values(self, facts: _Facts, prefix: str) -> Iterator[tuple[str, ClaimValue]]:
        """Yield each property id and value under this prefix: `wdt`, `ps` or `pq`."""
        # Only a date's or a number's full node has its precision or unit.
        full = {} if prefix == "wdt" else dict(self._with_prefix(facts, f"{prefix}v"))
        for property_id, nodes in self._with_prefix(facts, prefix):
            if property_id in full:
                values = [self._full_value(self._facts(node)) for node in full[property_id]]
            else:
                values = [self._simple_value(property_id, node) for node in nodes]
            yield from ((property_id, value) for value in values if value is not None)

    def _full_value(self, facts: _Facts) -> ClaimValue | None:
        """Read a date with its precision, or a number with its unit, from its value node."""
        if time := _first_value(facts, f"{ONTOLOGY}timeValue"):
            precision = _first_value(facts, f"{ONTOLOGY}timePrecision")
            return dates.from_rdf(time, int(precision) if precision.isdecimal() else None)
        unit = _first_value(facts, f"{ONTOLOGY}quantityUnit")
        unit_id = None if unit == _NO_UNIT else self._vocabulary.id_in("wd", unit)
        return _number(_first_value(facts, f"{ONTOLOGY}quantityAmount"), unit_id)

    def _simple_value(self, property_id: str, node: _Node) -> ClaimValue | None:
        """Read an item id, date, number or text from one RDF term. Any other value gives None."""
        if not isinstance(node, Literal):
            entity_id = self._vocabulary.id_in("wd", node.value)
            return entity_id if entity_id and is_item_id(entity_id) else None
        datatype = node.datatype.value
        if datatype == f"{XSD}dateTime":
            return dates.from_rdf(node.value, None)
        if datatype in _NUMBERS:
            return _number(node.value, None)
        if node.language or datatype == f"{XSD}string":
            return Text(text=node.value) if self._type_of(property_id) in _TEXT_PROPERTIES else None
        return None

    def _type_of(self, property_id: str) -> str:
        types = self._objects(self._node(property_id), f"{ONTOLOGY}propertyType")
        return types[0].value if types else ""

    def _is_identifier(self, property_id: str, node: _Node) -> bool:
        is_string = isinstance(node, Literal) and node.datatype.value == f"{XSD}string"
        return is_string and self._type_of(property_id) in _IDENTIFIER_PROPERTIES

    def _in_references(self, statement: _Facts) -> Iterator[tuple[str, _Node]]:
        """Yield each property and value in the references that are evidence."""
        for reference in statement.get(_REFERENCE, ()):
            parts = dict(self._with_prefix(self._facts(reference), "pr"))
            if NOT_EVIDENCE.isdisjoint(parts):
                yield from ((key, node) for key, nodes in parts.items() for node in nodes)

    def _is_external_url(self, url: str) -> bool:
        """Return whether a reference's value is a web address outside the graph's own URIs."""
        ours = (self._vocabulary.iri("wd"), f"{self._vocabulary.base}.well-known/")
        return url.startswith(("http://", "https://")) and not url.startswith(ours)

    def _node(self, entity_id: str) -> NamedNode:
        return NamedNode(self._vocabulary.iri("wd", entity_id))

    def _is_in_any_triple(self, node: NamedNode) -> bool:
        quads = self._store.quads_for_pattern
        return any(quads(node, None, None)) or any(quads(None, None, node))

    def _objects(self, subject: NamedNode, predicate: str) -> list[_Node]:
        quads = self._store.quads_for_pattern(subject, NamedNode(predicate), None)
        return [node for quad in quads if isinstance(node := quad.object, _Node)]

    def _texts(self, subject: NamedNode, predicate: str) -> list[tuple[str, str]]:
        """Return the language and the text of each literal that the subject has for a predicate."""
        nodes = self._objects(subject, predicate)
        return [(node.language or "mul", node.value) for node in nodes if isinstance(node, Literal)]

    def _facts(self, subject: _Node) -> _Facts:
        facts = defaultdict(list)
        if not isinstance(subject, Literal):
            for quad in self._store.quads_for_pattern(subject, None, None):
                if isinstance(node := quad.object, _Node):
                    facts[quad.predicate.value].append(node)
        return facts

    def _with_prefix(self, facts: _Facts, prefix: str) -> Iterator[tuple[str, Sequence[_Node]]]:
        """Yield the property id and the objects of each predicate that has this prefix."""
        for predicate, nodes in sorted(facts.items()):
            if property_id := self._vocabulary.id_in(prefix, predicate):
                yield property_id, sorted(nodes, key=str)


def _first_value(facts: _Facts, predicate: str) -> str:
    return next((node.value for node in facts.get(predicate, ())), "")


def _number(text: str, unit: str | None) -> Number | None:
    try:
        amount = Decimal(text)
    except InvalidOperation:
        return None
    return Number(amount=amount, unit=unit) if amount.is_finite() else None
