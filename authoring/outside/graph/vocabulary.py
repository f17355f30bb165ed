"""The URIs with which a graph writes its entities and statements in RDF, and their detection."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Dialect = Literal["truthy", "statements"]
"""A truthy graph has only each item's best values. The other has full statements, with ranks."""
Engine = Literal["blazegraph", "oxigraph", "other"]
Rows = list[dict[str, str]]
"""The result of a SELECT query. Each row maps a variable's name to its value as text."""

WIKIDATA = "http://www.wikidata.org/"
ONTOLOGY = "http://wikiba.se/ontology#"
XSD = "http://www.w3.org/2001/XMLSchema#"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
ALIAS = "http://www.w3.org/2004/02/skos/core#altLabel"
ABOUT = "http://schema.org/about"
HINTS = "http://www.bigdata.com/queryHints#"
IN_WRITTEN_ORDER = 'hint:Query hint:optimizer "None" .'

_PATHS = {
    "wd": "entity/",
    "wdt": "prop/direct/",
    "p": "prop/",
    "ps": "prop/statement/",
    "psv": "prop/statement/value/",
    "pq": "prop/qualifier/",
    "pqv": "prop/qualifier/value/",
    "pr": "prop/reference/",
}
_ID = re.compile(r"[QP][1-9][0-9]*")
_CLAIM = re.compile(r'(https?://[^\s<>"\\]+/)prop/(?:direct/)?P[0-9]+')


def is_item_id(text: str) -> bool:
    return text.startswith("Q") and _ID.fullmatch(text) is not None


@dataclass(frozen=True)
class Vocabulary:
    """What must be known about a graph to write SPARQL for it: its URIs, dialect and engine."""

    base: str
    """The start of every concept URI, up to `entity/`."""
    dialect: Dialect
    engine: Engine = "other"

    def iri(self, prefix: str, name: str = "") -> str:
        """Return the full IRI of a prefixed name, such as `wd:Q5`."""
        return f"{self.base}{_PATHS[prefix]}{name}"

    def id_in(self, prefix: str, iri: str) -> str | None:
        """Return the item or property id in an IRI that has this prefix, or None for any other."""
        name = iri.removeprefix(self.base + _PATHS[prefix])
        return name if _ID.fullmatch(name) else None

    def declare(self, query: str) -> str:
        """Return the query with a PREFIX line for each prefix in it, as some engines require."""
        known = {prefix: self.iri(prefix) for prefix in _PATHS}
        known |= {"wikibase": ONTOLOGY, "xsd": XSD, "hint": HINTS}
        used = set(re.findall(r"\b([a-z]+):", query))
        lines = [f"PREFIX {prefix}: <{iri}>" for prefix, iri in known.items() if prefix in used]
        return "\n".join([*lines, query])


def base_of(predicate: str) -> str | None:
    """Return the base URI in a claim's predicate (`wdt:` or `p:`), or None for any other."""
    match = _CLAIM.fullmatch(predicate)
    return match[1] if match else None


def probe_base(select: Callable[[str], Rows]) -> str | None:
    """Query a graph for its base URI. Returns None if the graph describes no property."""
    rows = select(f"SELECT ?claim WHERE {{ ?property <{ONTOLOGY}directClaim> ?claim }} LIMIT 1")
    return base_of(rows[0].get("claim", "")) if rows else None


def probe_dialect(select: Callable[[str], Rows]) -> Dialect:
    """Query a graph to learn whether it has full statements or only truthy facts."""
    rows = select(f"SELECT ?rank WHERE {{ ?statement <{ONTOLOGY}rank> ?rank }} LIMIT 1")
    return "statements" if rows else "truthy"
