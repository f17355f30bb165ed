"""Finds the items that a typed name, sentence, item id or address may refer to."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from authoring.errors import InputError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, open_question
from authoring.rules.text.words import COMMON_WORDS, collapse_spaces, fold, is_unspaced, words
from authoring.workspace import Workspace
from schemas.graph import Item

_ITEM_ID = re.compile(r"(?:wd:|.*/(?:Item:)?)?(Q[1-9][0-9]*)(?:\.\w+)?", re.IGNORECASE)
_ADDRESS = re.compile(r"(https?://\S+)|([\w.-]+\.org/\S+)", re.IGNORECASE)
_AROUND_NAME = re.compile(r"^\W*[Tt]he |\[\w+\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]|['’]s\W*$")
"""What a selection may have caught beside a name: an article, a footnote mark or a possessive."""
_MAX_WORDS_IN_NAME = 7


def resolve(
    workspace: Workspace, actor: Actor, text: str, set_name: str | None = None
) -> list[Item]:
    """Return the items that a name, sentence, id or address may refer to, the likeliest first."""
    language = authorise(workspace, actor, Action.WRITE, set_name)
    text, graph = collapse_spaces(text), workspace.graph
    if not fold(text):
        raise InputError("Type a name, a sentence, an item id, or a Wikidata or Wikipedia address.")
    if address := _ADDRESS.fullmatch(text):
        url = address[1] or f"https://{text}"
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise InputError(f"{text} is not a whole address. Copy it again.") from error
        if "wikipedia" in parts.netloc or not _ITEM_ID.fullmatch(parts.path):
            item = graph.by_article(url, language=language)
            return [item] if item else []
        text = parts.path
    if (item_id := _ITEM_ID.fullmatch(text)) and " " not in text:
        return list(graph.items([item_id[1].upper()], language=language).values())
    whole = graph.search(text, language=language) if len(text) <= 200 else []
    if any(_is_called(item, text) for item in whole):
        return whole
    found = [*(item for _, item in named_in(workspace, [text], language)), *whole]
    return list({item.id: item for item in found}.values())[:12]


def items_called(workspace: Workspace, actor: Actor, question_id: str, name: str) -> list[Item]:
    """Return the items that have a selected or typed name, or else those with a name like it."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language
    if not fold(name):
        return []
    for spelling in dict.fromkeys((name, _AROUND_NAME.sub("", name))):
        items = workspace.graph.search(spelling, language=language, limit=5)
        if exact := [item for item in items if _is_called(item, spelling)]:
            return exact
    return items


class NameLookups:
    """Finds the items that have exactly a name, for only as many names as the graph can spare."""

    def __init__(self, workspace: Workspace, language: str) -> None:
        self._graph, self._language = workspace.graph, language
        # Each look-up is a request to a public service, unless the graph is our own copy.
        self._budget = 400 if workspace.settings.graph.kind == "embedded" else 12
        self._found: dict[str, list[Item]] = {}

    def items(self, name: str) -> list[Item]:
        """Return up to three items with this name. Past the budget, a new name has none."""
        is_due = name not in self._found and len(self._found) < self._budget
        if is_due and self._graph.may_have_name(name):
            items = self._graph.search(name, language=self._language, limit=5)
            self._found[name] = [item for item in items if _is_called(item, name)][:3]
        return self._found.get(name, [])


def named_in(workspace: Workspace, texts: Sequence[str], language: str) -> list[tuple[int, Item]]:
    """Return the items that these texts mention by name, in order of appearance.

    Each result is the index of the first text that mentions the item, and the item.
    """
    lookups = NameLookups(workspace, language)
    found: dict[str, tuple[int, Item]] = {}
    for text_index, text in enumerate(texts):
        items_by_span: dict[tuple[int, int], list[Item]] = {}
        for start, end in _possible_names(text):
            if any(
                start < other_end and other_start < end for other_start, other_end in items_by_span
            ):
                continue
            if items := lookups.items(text[start:end]):
                items_by_span[start, end] = items
        for item in (item for span in sorted(items_by_span) for item in items_by_span[span]):
            found.setdefault(item.id, (text_index, item))
    return list(found.values())


def _possible_names(sentence: str) -> list[tuple[int, int]]:
    """Return the character spans of a sentence that could be names, those with most words first.

    If the sentence has capitals after its first word, a name begins and ends with a capitalised
    word.
    """
    sentence_words = words(sentence)[:100]
    has_capitals = any(sentence[word.start].isupper() for word in sentence_words[1:])

    def is_name(position: int) -> bool:
        text = sentence[sentence_words[position].start : sentence_words[position].end]
        return text[0].isupper() or is_unspaced(text) or not has_capitals

    ends = [
        n for n, word in enumerate(sentence_words) if is_name(n) and word.folded not in COMMON_WORDS
    ]
    spans = [
        (first, last)
        for first in ends
        for last in ends
        if 0 <= last - first < _MAX_WORDS_IN_NAME
        and sentence_words[last].end - sentence_words[first].start > 1
        and all(is_name(n) or len(sentence_words[n].folded) <= 3 for n in range(first, last))
    ]
    spans.sort(key=lambda span: span[0] - span[1])
    return [(sentence_words[first].start, sentence_words[last].end) for first, last in spans]


def _is_called(item: Item, name: str) -> bool:
    return fold(name) in map(fold, item.known_as)
