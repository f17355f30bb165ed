"""This module finds where a question gives away its answer, a hidden node or a blurred value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from authoring.rules.gate.advice import Span, is_yes_or_no, named_spans
from authoring.rules.grading.days import date_readings
from authoring.rules.grading.doubts import has_meaning
from authoring.rules.grading.grader import grade
from authoring.rules.grading.notation import plain
from authoring.rules.grading.showing import find_answer
from authoring.rules.text import dates
from authoring.rules.text.names import Mention, find_names, starts_sentence
from authoring.rules.text.short_names import (
    PARTICLES,
    TITLES,
    WORD_SURNAMES,
    distinctive_part,
    surname,
    without_note,
)
from authoring.rules.text.words import COMMON_WORDS, fold, words
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.trail import Node
from schemas.values import Date, DateRange, Number, number_label

_HUMAN = "Q5"
# Only people have these properties: birth, death, citizenship, school, occupation and employer.
_PERSON_PROPERTIES = {"P19", "P20", "P569", "P570", "P27", "P69", "P106", "P108"}
_ASKS_WHO = re.compile(r"\b(?:Who(?:m|se)?|[Ww]hich (?:person|man|woman))\b")
_BY_CHANCE = re.compile(r"(?i)\d\d?(?:st|nd|rd|th)?|one|two|first|second|third|[a-z-]+th|\w")
"""A small number may stand for an answer such as "5 km" or "1", but it seldom does."""


@dataclass(frozen=True)
class _Secret:
    """One thing that the question must not name, with the names that would give it away."""

    code: str
    """The code of the finding that reports a leak of this secret."""
    description: str
    labels: Sequence[str]
    aliases: Sequence[str] = ()
    person: bool | None = None
    """Whether the secret is a person. None means that this is unknown."""
    kind: str = ""


def find_leaks(draft: Draft) -> Iterator[Finding]:
    """Yield a finding for each place where the question names something that it must hide.

    A clear leak blocks the question. A match that may be part of another name is only a warning.
    """
    text = draft.question
    for secret in _secrets(draft):
        shown, hints = _shown_answers(text, secret)
        whole = _whole_names(text, secret)
        whole += _apart_from(shown, whole)
        parts = _apart_from(_short_names(text, secret), whole)
        hints = _apart_from(hints, whole + parts)
        named = named_spans(draft) if whole or parts else []
        for mention in whole + parts + hints:
            _, start, end = mention
            matched = text[start:end]
            enclosing = [span for span in named if span[0] <= start and end <= span[1]]
            exact = mention in shown or (
                mention in whole and bool(find_names(matched, [mention.name]))
            )
            is_answer = exact and secret.code == "answer_leak" and mention.name in secret.labels
            if enclosing and secret.code == "exact_value":
                continue
            if mention in hints:
                doubtful = True
            elif mention in parts:
                doubtful = bool(enclosing) or _in_another_name(text, (start, end), secret)
            else:
                is_certain = is_answer or (exact and enclosing == [(start, end)])
                doubtful = (bool(enclosing) and not is_certain) or _is_number_in_name(
                    text, (start, end)
                )
            if doubtful:
                code, message = "name_overlap", f"may hint at {secret.description}."
            else:
                verb = "gives" if secret.code == "exact_value" else "names"
                verb = verb if exact else "all but names"
                code, message = secret.code, f"{verb} {secret.description}. Reword it."
            yield Finding(
                code=code,
                message=f"“{matched}” {message}",
                blocking=not doubtful,
                about=fold(matched),
                span=(start, end),
            )


def _secrets(draft: Draft) -> Iterator[_Secret]:
    """Yield the answer, the hidden nodes and the blurred values of a draft."""
    labels = [
        answer for answer in draft.answers if has_meaning(answer) and not is_yes_or_no(answer)
    ]
    if not draft.answer_node:
        yield _Secret("answer_leak", "the answer", labels)
    for node in draft.nodes:
        person = _is_person(draft, node)
        kind = node.kind.label if node.kind else ""
        own_names = [node.label, *node.graph_names[:1], *_value_spellings(node)]
        aliases = node.names[1:]
        if node.id == draft.answer_node:
            yield _Secret("answer_leak", "the answer", labels + own_names, aliases, person, kind)
        elif isinstance(node.value, Date | Number) and (node.hidden or node.blur):
            description = f"more than “{node.blur.label}”" if node.blur else "a hidden value"
            yield _Secret("exact_value", description, own_names, person=False)
        elif node.hidden:
            description = f"the hidden {node.label}"
            yield _Secret("hidden_name", description, own_names, aliases, person, kind)


def _is_person(draft: Draft, node: Node) -> bool | None:
    """Tell whether a node is a person, or return None if the trail does not show it."""
    facts = {link.property for link in draft.links if link.subject == node.id}
    if facts & _PERSON_PROPERTIES or (node.kind and node.kind.item == _HUMAN):
        return True
    return False if node.kind or node.value else None


def _value_spellings(node: Node) -> list[str]:
    """List the ways to write a node's date or number that say more than its blur does."""
    value, blur = node.value, node.blur
    if isinstance(value, Number):
        return [number_label(value.amount) + unit for unit in ("", "m", "km", "cm", "kg", "ft")]
    if not isinstance(value, Date):
        return []
    forms = dates.date_spellings(value)
    if isinstance(blur, DateRange) and value.precision in ("day", "month"):
        year = value.within("year")
        if blur.start < year.start or blur.end > year.end:
            forms.append(value.but(precision="year").label)
    return forms


def _apart_from(mentions: list[Mention], others: list[Mention]) -> list[Mention]:
    """Keep the mentions that overlap none of the others."""
    return [
        mention
        for mention in mentions
        if not any(mention.start < other.end and other.start < mention.end for other in others)
    ]


def _shown_answers(text: str, secret: _Secret) -> tuple[list[Mention], list[Mention]]:
    """Find where the question shows the answer in any form, and where it only may."""
    found = find_answer(text, secret.labels) if secret.code == "answer_leak" else []
    shown = [mention for mention in found if _gives_answer(text, mention)]
    return shown, [mention for mention in found if mention not in shown]


def _gives_answer(text: str, mention: Mention) -> bool:
    """Tell whether a form of the answer is more than a word that a question has by chance."""
    written = text[mention.start : mention.end]
    if written == mention.name or find_names(written, [mention.name]):
        return True
    if _BY_CHANCE.fullmatch(written) or (written.islower() and mention.name.istitle()):
        return False
    if any(year and month for year, month, _ in date_readings(plain(mention.name))):
        return True  # However doubtful its spelling, such a date is not there by chance.
    # The question itself says whether "Madison" would do for "Madison, Wisconsin".
    return grade(text, [mention.name], written) == "correct"


def _whole_names(text: str, secret: _Secret) -> list[Mention]:
    """Find the secret's labels and aliases in the text, allowing for typos."""
    aliases = [name for name in secret.aliases if fold(name) != fold(secret.kind)]
    names = [form for name in (*aliases, *secret.labels) for form in (without_note(name), name)]
    # Aliases such as "Art" and "The Master" differ from ordinary words only by their capitals.
    weak = {
        name
        for name in aliases
        if name not in secret.labels and re.fullmatch(r"\w{1,3}|The \w+", name)
    }
    return [
        mention
        for mention in find_names(text, dict.fromkeys(reversed(names)), misspelt=True)
        if mention.name not in weak or _has_capitals(text, mention)
    ]


def _has_capitals(text: str, mention: Mention) -> bool:
    """Tell whether a mention's last word is capitalised as the name's is. One letter never is."""
    name, written = mention.name.split()[-1], text[mention.start : mention.end].split()[-1]
    return len(name) > 1 and (
        written.isupper() if name.isupper() else name.islower() or not written.islower()
    )


def _short_names(text: str, secret: _Secret) -> list[Mention]:
    """Find the secret's surname, or the distinctive part of its name, in the text."""
    names = list(map(without_note, secret.labels))
    of_person = secret.person or (secret.code == "answer_leak" and _ASKS_WHO.search(text))
    surnames = {surname(n, person=bool(secret.person)) for n in names if secret.person is not False}
    if of_person and secret.person is None:  # "Conrad Hall" may be a hall, unless it is a "who"
        surnames |= {
            surname(name, person=True) for name in names if re.fullmatch(r"[A-Z]\w+ \w+", name)
        }
    surnames |= {
        surname(without_note(alias), person=False) for alias in secret.aliases if secret.person
    }
    cores = {distinctive_part(name) for name in names if not secret.person}

    def is_used_as_name(mention: Mention) -> bool:
        if not text[mention.start].islower():
            return True
        # In lower case it may be a plain word, unless the author types no capitals at all.
        written = fold(text[mention.start : mention.end])
        is_plain_word = written != fold(mention.name) or written in WORD_SURNAMES
        return not is_plain_word and bool(
            text.islower() or (of_person and mention.name in surnames)
        )

    return list(filter(is_used_as_name, find_names(text, sorted(surnames | cores), misspelt=True)))


def _in_another_name(text: str, span: Span, secret: _Secret) -> bool:
    """Tell whether a capitalised neighbour makes the span another name: "the Orvane Herald".

    This is never so for a person, since "Director Boyle" and "Danny Boyle" look alike.
    """
    own = {word for name in (*secret.labels, *secret.aliases) for word in fold(name).split()}
    harmless = own | {word[0] for word in own} | TITLES | PARTICLES | {"i", "the"}
    if text.isupper() or secret.person:
        return False
    for folded, start, end in words(text):
        before, after = text[end : span[0]] in (" ", "-", ". "), text[span[1] : start] in (" ", "-")
        if before and text[end] == "." and len(folded) > 1:
            continue
        if starts_sentence(text, start) and (before or folded in COMMON_WORDS):
            continue
        if (before or after) and text[start].isupper() and folded not in harmless:
            return True
    return False


def _is_number_in_name(text: str, span: Span) -> bool:
    """Tell whether the span is a small number in a date or name: "August 3", "Apollo 11"."""
    if not re.fullmatch(r"\d{1,2}", text[span[0] : span[1]]):
        return False
    before = re.search(r"(\w+)[ -]$|(?:#|\b[Nn]o\. ?|\bnumber )$", text[: span[0]])
    after = fold(text[span[1] : span[1] + 12]).partition(" ")[0]
    if not before or after in dates.MONTHS:
        return after in dates.MONTHS
    word = before[1]
    return not word or (
        word[0].isupper()
        and (fold(word) in dates.MONTHS or not starts_sentence(text, before.start()))
    )
