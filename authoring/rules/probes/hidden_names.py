"""What a question hides, and how a probe avoids saying it."""

import re
from functools import lru_cache

from authoring.rules.grading.amounts import read_amount
from authoring.rules.grading.days import date_readings
from authoring.rules.grading.notation import plain
from authoring.rules.grading.showing import find_answer
from authoring.rules.text.names import Mention, find_names
from authoring.rules.text.short_names import WORD_SURNAMES, short_forms, without_note
from authoring.rules.text.words import fold
from authoring.rules.trail.articles import with_indefinite_article
from authoring.rules.trail.patterns import HUMAN
from schemas.draft import Draft
from schemas.sources import THE_ANSWER
from schemas.trail import Node
from schemas.values import Date, Number

MASK = "[name withheld]"

_THINGS = frozenset(
    """album band book bridge building church city college company film island lake magazine
    mountain museum newspaper novel opera organization painting play poem river school ship song
    town university village""".split()  # noqa: SIM905
)
_PEOPLE = re.compile(
    r"\w{3,}(?:ist|ician|grapher|maker|writer|woman)|actor|actress|architect|author|composer"
    r"|director|engineer|footballer|historian|painter|player|poet|sculptor|singer|writer"
)
_END_OF_HEAD = re.compile(r"[,;(]| (?:at|by|directed|for|from|in|of|on|that|which|who) ")


def hidden_nodes(draft: Draft) -> dict[str, Node]:
    """Return the answer and the things that the question does not name, by their ids.

    The answer's node has every accepted answer among its names. If the draft has no such node, one
    is made up, with the id `THE_ANSWER`.
    """
    hidden = {
        node.id: node
        for node in draft.trail_nodes
        if (node.hidden or node.called) and not node.value
    }
    if draft.answer_node:
        node = draft.node(draft.answer_node)
        hidden[node.id] = node.model_copy(update={"aliases": (*node.aliases, *draft.answers)})
    elif draft.answers:
        label, *aliases = draft.answers
        hidden[THE_ANSWER] = Node(id=THE_ANSWER, label=label, aliases=tuple(aliases), hidden=True)
    return hidden


def is_value(node: Node) -> bool:
    """Tell whether a node is a date or a number, which a text may hold by chance."""
    return isinstance(node.value, Date | Number) or _reads_as_value(node.label)


@lru_cache(maxsize=1024)
def _reads_as_value(label: str) -> bool:
    return bool(read_amount(plain(label)) or date_readings(plain(label)))


def loose_mentions(text: str, names: tuple[str, ...]) -> list[Mention]:
    """List in order where a text has one of these names, a short form of one, or a misspelling."""
    short = [form for name in names for form in (without_note(name), *short_forms(name))]

    def is_plain_word(mention: Mention) -> bool:
        written = text[mention.start : mention.end]
        is_exact = fold(written) == fold(mention.name)
        return written.islower() and (fold(written) in WORD_SURNAMES or not is_exact)

    found = find_answer(text, names)
    found += [one for one in find_names(text, short, misspelt=True) if not is_plain_word(one)]
    return sorted(found, key=lambda mention: mention.start)


@lru_cache(maxsize=1024)
def masked(text: str, names: tuple[str, ...]) -> str:
    """Put `MASK` in place of each of the `loose_mentions` of these names."""
    pieces, position = [], 0
    for _, start, end in loose_mentions(text, names):
        if start >= position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def kind_in_words(node: Node) -> str:
    """Return words such as "a person" or "a film" for a node, or "" if its kind is not known.

    Only one broad noun is taken from the graph's description, since the rest of that would be a
    clue that the question does not give.
    """
    if isinstance(node.value, Date | Number):
        return f"a {node.value.kind}"
    if (kind := node.kind) and kind.item != node.item:
        noun = "person" if kind.item == HUMAN else kind.label
        nouns = {"instance": noun, "kind_of": f"kind of {noun}", "somewhere_in": "place"}
        return with_indefinite_article(nouns[kind.how])
    head = fold(_END_OF_HEAD.split(node.description)[0]).rpartition(" ")[2]
    if head in _THINGS:
        return with_indefinite_article(head)
    return "a person" if _PEOPLE.fullmatch(head) else ""
