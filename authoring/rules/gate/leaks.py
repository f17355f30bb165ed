"""Words of the question that give away its answer, a hidden node or a blurred value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from authoring.rules.gate.advice import Span, is_yes_or_no, named_spans
from authoring.rules.text import dates
from authoring.rules.text.names import Mention, find_names, starts_sentence
from authoring.rules.text.short_names import (
    PARTICLES,
    TITLES,
    WORD_SURNAMES,
    bare,
    distinctive,
    surname,
)
from authoring.rules.text.words import COMMON, fold, words
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.trail import Node
from schemas.values import Date, DateRange, Number, number_label

_HUMAN = "Q5"
# Birth, death, citizenship, school, occupation and employer.
_OF_PEOPLE = {"P19", "P20", "P569", "P570", "P27", "P69", "P106", "P108"}
_ASKS_WHO = re.compile(r"\b(?:Who(?:m|se)?|[Ww]hich (?:person|man|woman))\b")


@dataclass(frozen=True)
class _Secret:
    code: str
    what: str
    labels: Sequence[str]
    aliases: Sequence[str] = ()
    person: bool | None = None
    kind: str = ""


def leaks(draft: Draft) -> Iterator[Finding]:
    text = draft.question
    for secret in _secrets(draft):
        whole = _whole_names(text, secret)
        parts = [
            part
            for part in _short_names(text, secret)
            if not any(part.start < other.end and other.start < part.end for other in whole)
        ]
        named = named_spans(draft) if whole or parts else []
        for mention in whole + parts:
            _, start, end = mention
            said = text[start:end]
            around = [span for span in named if span[0] <= start and end <= span[1]]
            exact = mention in whole and bool(find_names(said, [mention.name]))
            is_answer = exact and secret.code == "answer_leak" and mention.name in secret.labels
            if around and secret.code == "exact_value":
                continue
            if mention in parts:
                doubtful = bool(around) or _in_another_name(text, (start, end), secret)
            else:
                meant = is_answer or (exact and around == [(start, end)])
                doubtful = (bool(around) and not meant) or _is_a_label(text, (start, end))
            if doubtful:
                code, message = "name_overlap", f"may hint at {secret.what}."
            else:
                verb = "gives" if secret.code == "exact_value" else "names"
                verb = verb if exact else "all but names"
                code, message = secret.code, f"{verb} {secret.what}. Reword it."
            yield Finding(
                code=code,
                message=f"“{said}” {message}",
                blocking=not doubtful,
                about=fold(said),
                span=(start, end),
            )


def _secrets(draft: Draft) -> Iterator[_Secret]:
    labels = [answer for answer in draft.answers if not is_yes_or_no(answer)]
    labels += [form for day in map(dates.read_day, labels) if day for form in dates.spellings(day)]
    if not draft.answer_node:
        yield _Secret("answer_leak", "the answer", labels)
    for node in draft.nodes:
        person = _is_person(draft, node)
        kind = node.kind.label if node.kind else ""
        own = [node.label, *_values(node)]
        if node.id == draft.answer_node:
            yield _Secret("answer_leak", "the answer", labels + own, node.aliases, person, kind)
        elif isinstance(node.value, Date | Number) and (node.hidden or node.blur):
            what = f"more than “{node.blur.label}”" if node.blur else "a hidden value"
            yield _Secret("exact_value", what, own, person=False)
        elif node.hidden:
            what = f"the hidden {node.label}"
            yield _Secret("hidden_name", what, own, node.aliases, person, kind)


def _is_person(draft: Draft, node: Node) -> bool | None:
    """None where the trail does not say."""
    facts = {link.property for link in draft.links if link.subject == node.id}
    if facts & _OF_PEOPLE or (node.kind and node.kind.item == _HUMAN):
        return True
    return False if node.kind or node.value else None


def _values(node: Node) -> list[str]:
    value, blur = node.value, node.blur
    if isinstance(value, Number):
        return [number_label(value.amount) + unit for unit in ("", "m", "km", "cm", "kg", "ft")]
    if not isinstance(value, Date):
        return []
    forms = dates.spellings(value)
    if isinstance(blur, DateRange) and value.precision in ("day", "month"):
        year = value.within("year")
        if blur.start < year.start or blur.end > year.end:
            forms.append(value.but(precision="year").label)
    return forms


def _whole_names(text: str, secret: _Secret) -> list[Mention]:
    aliases = [name for name in secret.aliases if fold(name) != fold(secret.kind)]
    names = [form for name in (*aliases, *secret.labels) for form in (bare(name), name)]
    # A graph's aliases include the likes of "Art" and "The Master", told only by their capitals.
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
    name, said = mention.name.split()[-1], text[mention.start : mention.end].split()[-1]
    return len(name) > 1 and (
        said.isupper() if name.isupper() else name.islower() or not said.islower()
    )


def _short_names(text: str, secret: _Secret) -> list[Mention]:
    names = list(map(bare, secret.labels))
    of_person = secret.person or (secret.code == "answer_leak" and _ASKS_WHO.search(text))
    last = {surname(n, person=bool(secret.person)) for n in names if secret.person is not False}
    if of_person and secret.person is None:  # "Conrad Hall" may be a hall, unless it is a "who"
        last |= {
            surname(name, person=True) for name in names if re.fullmatch(r"[A-Z]\w+ \w+", name)
        }
    last |= {surname(bare(alias), person=False) for alias in secret.aliases if secret.person}
    cores = {distinctive(name) for name in names if not secret.person}

    def counts(mention: Mention) -> bool:
        if not text[mention.start].islower():
            return True
        # In lower case it may be a plain word, unless the author types no capitals at all.
        said = fold(text[mention.start : mention.end])
        plain = said != fold(mention.name) or said in WORD_SURNAMES
        return not plain and bool(text.islower() or (of_person and mention.name in last))

    return list(filter(counts, find_names(text, sorted(last | cores), misspelt=True)))


def _in_another_name(text: str, span: Span, secret: _Secret) -> bool:
    """Whether a capitalised neighbour makes it another name: "the Orvane Herald".

    For a person it never does, since "Director Boyle" and "Danny Boyle" look alike.
    """
    own = {word for name in (*secret.labels, *secret.aliases) for word in fold(name).split()}
    harmless = own | {word[0] for word in own} | TITLES | PARTICLES | {"i", "the"}
    if text.isupper() or secret.person:
        return False
    for folded, start, end in words(text):
        before, after = text[end : span[0]] in (" ", "-", ". "), text[span[1] : start] in (" ", "-")
        if before and text[end] == "." and len(folded) > 1:
            continue
        if starts_sentence(text, start) and (before or folded in COMMON):
            continue
        if (before or after) and text[start].isupper() and folded not in harmless:
            return True
    return False


def _is_a_label(text: str, span: Span) -> bool:
    """Whether it is a small number that counts nothing: "August 3", "Apollo 11", "No. 1"."""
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
