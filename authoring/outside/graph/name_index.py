"""Finds the items of an embedded graph by name or by article, with tantivy."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import Store
from tantivy import Document, Index, Occur, Query, SchemaBuilder

from authoring.outside.graph.articles import Article, parse_article
from authoring.outside.graph.query_child import rows_of
from authoring.outside.graph.vocabulary import ABOUT, ALIAS, LABEL, Vocabulary, is_item_id
from authoring.rules.text.words import fold

_LONGEST_PREFIX = 30


def build_name_index(folder: Path, store: Store, vocabulary: Vocabulary) -> None:
    """Write to `folder` a search index of every item's names and Wikipedia articles."""

    def pairs(pattern: str) -> Iterator[tuple[str, str]]:
        """Yield the item id and the text of each match of a pattern over `?item` and `?text`."""
        for row in rows_of(store, f"SELECT ?item ?text WHERE {{ {pattern} }}"):
            if is_item_id(item_id := row["item"].removeprefix(entity)):
                yield item_id, row["text"]

    entity = vocabulary.iri("wd")
    names: dict[str, set[str]] = defaultdict(set)
    articles: dict[str, list[str]] = defaultdict(list)
    for predicate in (LABEL, ALIAS):
        for item_id, name in pairs(f"?item <{predicate}> ?text"):
            names[item_id].add(_name_key(name))
    for item_id, url in pairs(f"?text <{ABOUT}> ?item"):
        if article := parse_article(url):
            articles[item_id].append(_article_key(article))

    schema = SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    schema.add_text_field("name", tokenizer_name="raw", index_option="basic")
    schema.add_text_field("word", tokenizer_name="whitespace", index_option="basic")
    schema.add_text_field("article", tokenizer_name="raw", index_option="basic")
    schema.add_unsigned_field("fame", fast=True)
    folder.mkdir()
    writer = Index(schema.build(), str(folder)).writer(num_threads=1)
    for item_id in sorted(names.keys() | articles.keys()):
        document = Document()
        document.add_text("id", item_id)
        for name in names[item_id]:
            document.add_text("name", name)
            document.add_text("word", name)
        for key in articles[item_id]:
            document.add_text("article", key)
        # Among items with as many articles, the one with more names is usually better known.
        document.add_unsigned("fame", len(articles[item_id]) * 10_000 + len(names[item_id]))
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


class NameIndex:
    """Searches the index that `build_name_index` wrote. Better known items come first."""

    def __init__(self, folder: Path) -> None:
        index = Index.open(str(folder))
        self._schema = index.schema
        self._searcher = index.searcher()

    def find(self, text: str, limit: int) -> dict[str, str]:
        """Find up to `limit` items by name.

        Items with exactly this name come first, then those with all of its words, and then those
        that match if the last word is taken as a prefix. Each id maps to the text if that is a
        whole name of the item, and otherwise to "".
        """
        key = _name_key(text)
        *leading, last = key.split()
        before = [self._term("word", word) for word in leading]
        tiers = [[*before, self._term("word", last)]]
        if last.isalnum() and len(last) <= _LONGEST_PREFIX:
            tiers.append([*before, Query.regex_query(self._schema, "word", f"{last}.*")])
        found = dict.fromkeys(self._best_known_ids(self._term("name", key), limit), text)
        for terms in tiers:
            if len(found) < limit:
                query = Query.boolean_query([(Occur.Must, term) for term in terms])
                for item_id in self._best_known_ids(query, limit):
                    found.setdefault(item_id, "")
        return dict(list(found.items())[:limit])

    def has(self, name: str) -> bool:
        """Tell whether any item has exactly this name."""
        return self._searcher.doc_freq("name", _name_key(name)) > 0

    def subject_of(self, article: Article) -> str | None:
        """Return the id of the item that a Wikipedia article is about, or None if it has none."""
        return next(
            iter(self._best_known_ids(self._term("article", _article_key(article)), 1)), None
        )

    def _term(self, field: str, text: str) -> Query:
        return Query.term_query(self._schema, field, text, index_option="basic")

    def _best_known_ids(self, query: Query, limit: int) -> list[str]:
        hits = self._searcher.search(query, limit, count=False, order_by_field="fame").hits
        return [self._searcher.doc(address)["id"][0] for _, address in hits]


def _name_key(name: str) -> str:
    return fold(name) or name  # Some names are all punctuation.


def _article_key(article: Article) -> str:
    return f"{article.language}:{article.title}"
