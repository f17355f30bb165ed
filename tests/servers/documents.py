"""Wikibase's entity documents, written on demand from a store of truthy triples."""

from collections import defaultdict
from collections.abc import Mapping

from pyoxigraph import Literal, NamedNode, Store

from authoring.outside.graph.vocabulary import ABOUT, ALIAS, LABEL, WIKIDATA, XSD
from tests.servers.web import Response
from tests.servers.wikibase import wikibase

_ENTITY, _DIRECT = f"{WIKIDATA}entity/", f"{WIKIDATA}prop/direct/"
_TERMS = {LABEL: "labels", "http://schema.org/description": "descriptions"}


def action_api(store_folder):
    """A handler for the Action API of this store. Its search finds whole English labels only."""
    store = Store.read_only(str(store_folder))
    by_id = wikibase(_Documents(store))

    def handler(request):
        if request.params.get("action") != "wbsearchentities":
            return by_id(request)
        label = Literal(request.params["search"], language="en")
        found = store.quads_for_pattern(None, NamedNode(LABEL), label)
        ids = [quad.subject.value.removeprefix(_ENTITY) for quad in found]
        return Response({"search": [{"id": one} for one in ids if one.startswith("Q")]})

    return handler


class _Documents(Mapping):
    def __init__(self, store):
        self._store = store

    def __iter__(self):
        return iter(())

    def __len__(self):
        return 0

    def __getitem__(self, entity_id):
        node = NamedNode(_ENTITY + entity_id)
        if not (quads := list(self._store.quads_for_pattern(node, None, None))):
            raise KeyError(entity_id)
        terms = {"labels": {}, "descriptions": {}}
        aliases, claims = defaultdict(list), defaultdict(list)
        for _, predicate, value, _ in quads:
            if predicate.value in _TERMS:
                terms[_TERMS[predicate.value]][value.language] = _term(value)
            elif predicate.value == ALIAS:
                aliases[value.language].append(_term(value))
            elif predicate.value.startswith(_DIRECT) and (data := _datavalue(value)):
                statement = {"rank": "normal", "mainsnak": {"datavalue": data}}
                claims[predicate.value.removeprefix(_DIRECT)].append(statement)
        pages = self._store.quads_for_pattern(None, NamedNode(ABOUT), node)
        urls = [page.subject.value for page in pages]
        sitelinks = {url.split("/")[2].split(".")[0] + "wiki": {"url": url} for url in urls}
        parts = {"aliases": aliases, "claims": claims, "sitelinks": sitelinks}
        return {"id": entity_id, **terms, **parts}


def _term(literal):
    return {"language": literal.language, "value": literal.value}


def _datavalue(node):
    if not isinstance(node, Literal):
        item = {"entity-type": "item", "id": node.value.removeprefix(_ENTITY)}
        return {"type": "wikibase-entityid", "value": item} if item["id"][0] == "Q" else None
    if node.datatype.value == f"{XSD}dateTime":
        precision = 9 if "-01-01T" in node.value else 11
        time = {"time": node.value, "precision": precision, "calendarmodel": "Q1985727"}
        return {"type": "time", "value": time}
    return {"type": "quantity", "value": {"amount": node.value, "unit": "1"}}
