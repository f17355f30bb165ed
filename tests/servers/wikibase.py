"""A Wikibase's Action API, over entity documents."""

import json

from tests.servers.web import Response

_PARTS = {"labels", "descriptions", "aliases", "claims", "sitelinks"}
_PREDICATES = {
    "labels": "rdfs:label",
    "aliases": "skos:altLabel",
    "descriptions": "schema:description",
}
_FILTERS = {
    "labels": "languages",
    "descriptions": "languages",
    "aliases": "languages",
    "sitelinks": "sitefilter",
}


def document(entity_id, label, language="en", **parts):
    """The least that an entity's document holds."""
    return {"id": entity_id, "labels": {language: {"language": language, "value": label}}, **parts}


def names_in_turtle(documents):
    """Return these documents' names and sitelinks as the triples that a query service holds."""
    lines = []
    for entity in documents:
        subject = f"wd:{entity['id']}"
        for part, predicate in _PREDICATES.items():
            for language, terms in (entity.get(part) or {}).items():
                if language == "zh-classical":  # which is no valid language tag in RDF
                    continue
                for term in terms if part == "aliases" else [terms]:
                    text = json.dumps(term["value"], ensure_ascii=False)
                    lines.append(f"{subject} {predicate} {text}@{language} .\n")
        links = (entity.get("sitelinks") or {}).values()
        lines += [f"<{link['url']}> schema:about {subject} .\n" for link in links if "url" in link]
    return "".join(lines)


def wikibase(documents, *, most_bytes=12_582_912):
    """A handler that serves `documents`, keyed by the id under which each is asked for.

    As MediaWiki does, it leaves out the entities that would take a reply past `most_bytes`.
    """

    def search(params):
        text = params["search"].casefold()
        hits = [
            {"id": key, "match": {"text": min(names, key=len)}}
            for key, entity in documents.items()
            if key.startswith("Q")
            and (names := [name for name in _names(entity) if name.casefold().startswith(text)])
        ]
        return {"search": hits[: int(params.get("limit", 7))], "success": 1}

    def get_entities(params):
        if "titles" in params:
            ids = [
                key
                for key, entity in documents.items()
                if (entity.get("sitelinks") or {}).get(params["sites"], {}).get("title")
                == params["titles"]
            ] or ["-1"]
        elif len(ids := params["ids"].split("|")) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        reply, room = {"entities": {}, "success": 1}, most_bytes
        for key in ids:
            entity = _parts_asked_for(documents.get(key, {"id": key, "missing": ""}), params)
            if (size := len(json.dumps(entity))) <= room:
                reply["entities"][key] = entity
                room -= size
            else:
                reply["warnings"] = {"result": {"*": "This result was truncated."}}
        return reply

    def handler(request):
        if request.params.get("format") != "json":
            return Response("<html>MediaWiki API help</html>")
        actions = {"wbsearchentities": search, "wbgetentities": get_entities}
        return Response(actions[request.params["action"]](request.params))

    return handler


def _parts_asked_for(entity, params):
    unwanted = _PARTS - {part.partition("/")[0] for part in params["props"].split("|")}
    parts = {name: part for name, part in entity.items() if name not in unwanted}
    for name, parameter in _FILTERS.items():
        if parts.get(name) and parameter in params:
            wanted = params[parameter].split("|")
            parts[name] = {key: value for key, value in parts[name].items() if key in wanted}
    return parts


def _names(entity):
    yield from (term["value"] for term in (entity.get("labels") or {}).values())
    for terms in (entity.get("aliases") or {}).values():
        yield from (term["value"] for term in terms)
