"""Fetches the names of many entities with one SPARQL query."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection

from authoring.outside.graph.articles import parse_article
from authoring.outside.graph.entities import FORMATTER_URL, Entity
from authoring.outside.graph.languages import article_languages, name_languages
from authoring.outside.graph.vocabulary import ABOUT, ALIAS, LABEL, Rows

_DESCRIPTION = "http://schema.org/description"
_ROWS_FOR_EACH_ENTITY = 100


def query_names(
    select: Callable[[str], Rows],
    base: str,
    ids: Collection[str],
    identifier_properties: Collection[str],
    language: str,
) -> dict[str, Entity]:
    """Return the entities for which the query service has a label in the wanted languages.

    `base` is the start of the graph's concept URIs. A reply that reaches the query's limit may lack
    some names of any entity, so it is not used at all.
    """
    all_ids = sorted({*ids, *identifier_properties})
    limit = _ROWS_FOR_EACH_ENTITY * len(all_ids)
    rows = select(_query(base, all_ids, sorted(identifier_properties), language, limit))
    if len(rows) >= limit:
        return {}
    by_entity: dict[str, Rows] = defaultdict(list)
    for row in rows:
        by_entity[row["entity"].rpartition("/")[2]].append(row)
    entities = (_entity(entity_id, entity_rows) for entity_id, entity_rows in by_entity.items())
    return {entity.id: entity for entity in entities if entity.labels}


def _query(
    base: str, ids: list[str], identifier_properties: list[str], language: str, limit: int
) -> str:
    # Each branch has its own VALUES and one triple pattern, so that no engine can start by
    # reading all labels or all articles.
    def branch(entity_ids: list[str], pattern: str) -> str:
        values = " ".join(f"wd:{entity_id}" for entity_id in entity_ids)
        return f"{{ VALUES ?entity {{ {values} }} {pattern} }}"

    def is_wanted(variable: str) -> str:
        codes = name_languages(language)
        return " || ".join(f"LANG({variable}) = {json.dumps(code)}" for code in codes)

    sites = (f"https://{code}.wikipedia.org/" for code in article_languages(language))
    on_a_site = " || ".join(f"STRSTARTS(STR(?article), {json.dumps(site)})" for site in sites)
    branches = [
        branch(ids, f"?entity <{predicate}> {variable} FILTER ({is_wanted(variable)})")
        for predicate, variable in ((LABEL, "?label"), (ALIAS, "?alias"), (_DESCRIPTION, "?about"))
    ]
    branches.append(branch(ids, f"?article <{ABOUT}> ?entity FILTER ({on_a_site})"))
    if identifier_properties:
        formatter = f"?entity <{base}prop/direct/{FORMATTER_URL}> ?formatter"
        branches.append(branch(identifier_properties, formatter))
    return (
        f"PREFIX wd: <{base}entity/>\n"
        "SELECT ?entity ?label ?alias ?about ?article ?formatter "
        '(LANG(COALESCE(?label, ?alias, ?about, "")) AS ?language) '
        f"WHERE {{ {' UNION '.join(branches)} }} LIMIT {limit}"
    )


def _entity(entity_id: str, rows: Rows) -> Entity:
    def texts(variable: str) -> list[tuple[str, str]]:
        """Return the language and the text from each row that binds this variable."""
        matching = (row for row in rows if variable in row)
        return sorted((row.get("language", "").lower(), row[variable]) for row in matching)

    return Entity(
        id=entity_id,
        labels=dict(texts("label")),
        descriptions=dict(texts("about")),
        aliases=tuple(texts("alias")),
        articles={
            page.language: url for _, url in texts("article") if (page := parse_article(url))
        },
        formatters=tuple(url for _, url in texts("formatter")),
    )
