"""Parsing a report's citations: numbered references, footnotes and links.

A list of references is known by its heading or its `[1]` labels. Under another heading, such as
Notes, each line with an address counts as a statement. An address is cut at a space in it.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.text.addresses import host_of
from authoring.rules.text.words import collapse_spaces, fold

_URL = (
    r"https?://(?:[^\s<>\"`|()\[\]（）【】，。；、！？「」“”]"
    r"|\([^\s()]*\)|（[^\s（）]*）|\[(?![\d^])[^\s\[\]]*\])++"
)
_ADDRESS = re.compile(_URL, re.IGNORECASE)
_NUMBERS = r"\d{1,3}(?: ?[,，、;–-] ?\d{1,3})*"
_MARK = re.compile(
    r"!\[[^\]\n]{0,300}\]\([^)\n]{0,2000}\)"  # a picture, which cites nothing
    r"|\[(?P<words>(?:[^\[\]\n]|\[[^\[\]\n]*\]){0,300})\]"
    rf"\(<?(?P<link>{_URL})>?(?: \"[^\"\n]*\")?\)"
    r"|\[\^(?P<note>[^\]\s]{1,40})\]"
    rf"|(?:<sup>\[?|\\?\[{{1,2}}|[【［])(?P<numbers>{_NUMBERS})(?:†[^\]】\n]{{0,60}})?"
    r"(?:\]?</sup>|\\?\]{1,2}|[】］])"
    r"|\[(?P<text>[^\[\]\n]{1,300})\]\[(?P<name>[^\W\d][^\[\]\n]{0,40})\]"
    rf"|<?(?P<bare>{_URL})>?",
    re.IGNORECASE,
)
_CODE = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]+`|\$\$[^$]+\$\$")
_HEADING = re.compile(
    r"[#*_\s]*(?:[\d一二三四五六七八九十]+[.、] ?)?(?:(?:key|main|selected) |主要)?"
    r"(?:(?P<sure>references|reference list|bibliography|works cited|citations|footnotes"
    r"|参考(?:文献|资料|来源|链接)|參考(?:文獻|資料)|引用(?:的著作|文献|来源))"
    r"|sources(?: cited| consulted| used)?|(?:资料|信息|数据)?来源)"
    r"(?: (?:and|&) (?:references|sources|citations|notes|further reading))?[*_:：\s]*",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"\s*(?:[-*_]{3,}|\|.*|.{1,120}[:：]\**)\s*")
_LABELLED = re.compile(
    r"\s*(?:[-*] )?(?:\*\*)?(?:\\?[\[【［]\^?(?P<label>\d{1,3})\\?[\]】］](?!\()"
    r"|\[\^?(?P<name>[^\]]{1,40})\]:)"
)
_ITEM = re.compile(r"\s*(?:(?:\| *\[?)?(?P<label>\d{1,3})(?:\\?[.)、]|\]? *\|)|[-*] )")
_SOURCE = r"(?:sources?|see|via|(?:资料|数据)?来源|参见)[:：]? ?"
_OPENING = re.compile(rf"[(（](?:{_SOURCE})?$", re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?:[。！？]|(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|No|vs|al))(?<!\b(?:e\.g|i\.e|Inc|Mrs|Fig))"
    r"[.!?](?=[\"”’)*]*(?:\s|$)))[\"”’)）*]*"
)
_WIDEST_RANGE = 30


class Target(NamedTuple):
    """The source that a citation points to: its label in the report, and its address."""

    label: str
    url: str
    """The source's address, which is empty if the report gives none for this label."""


@dataclass(frozen=True)
class CitationMark:
    """One citation mark in a report's text, such as `[1][2]`, with the statement it supports."""

    start: int
    end: int
    targets: tuple[Target, ...]
    words: str = ""
    """The words that the mark adds to its sentence, which are the text of a link."""
    statement: str = ""


@dataclass(frozen=True)
class Parsed:
    """A report split into its body, its citation marks and its lists of references."""

    body: str
    """The report without its lists of references. The marks' offsets are into this text."""
    marks: tuple[CitationMark, ...]
    listed: tuple[str, ...]
    """The addresses in the lists of references, cited or not."""
    lists: str
    """The text of the lists of references."""


_Entries = dict[str, list[tuple[int, str]]]
"""The reference lists' entries by label, each as its offset in the body and its address."""


def strip_citations(article: str) -> str:
    """Return the report without citation marks, addresses or reference lists. Link texts stay."""
    parsed = parse(article)
    return _remove_marks(parsed.body, parsed.marks)[0].strip()


@lru_cache(maxsize=1024)
def parse(article: str) -> Parsed:
    """Find a report's lists of references, its citation marks and the statement of each mark."""
    body, lists, entries = _split_off_references(article.replace("\r\n", "\n"))
    marks = [
        _with_brackets(body, mark) for mark in _merge_adjacent(body, _find_marks(body, entries))
    ]
    text, places = _remove_marks(body, marks)
    stated = (
        replace(mark, statement=_statement(text, places, n, bool(mark.words)))
        for n, mark in enumerate(marks)
    )
    listed = (url for found in entries.values() for _, url in found if url)
    return Parsed(body, tuple(stated), tuple(dict.fromkeys(listed)), lists)


def _address_in(line: str) -> str:
    found = _ADDRESS.search(line)
    return found[0].rstrip(".,;:!?*'") if found else ""


def _hide_code(text: str) -> str:
    """Blank out code and formulas, keeping offsets, so that nothing in them reads as a citation."""
    return _CODE.sub(lambda found: re.sub(r".", "\0", found[0]), text)


def _split_off_references(article: str) -> tuple[str, str, _Entries]:
    """Split a report into its body, the text of its reference lists, and their entries."""
    body_lines: list[str] = []
    list_lines: list[str] = []
    entries: _Entries = {}
    size, heading, label, top = 0, None, None, 0
    for line, masked in zip(article.split("\n"), _hide_code(article).split("\n"), strict=True):
        url, labelled = _address_in(masked), _LABELLED.match(masked)
        item = labelled or (_ITEM.match(masked) if heading else None)
        if not line.strip() and label is not None:
            continue
        continues = label is not None and (line[0].isspace() or bool(_ADDRESS.match(line)))
        if found := _HEADING.fullmatch(masked):
            heading, label, top = found, None, len(body_lines)
        elif (
            (labelled and (url or heading or masked.lstrip().startswith("[^")))
            or (heading and heading["sure"] and (item or url))
            or (url and (item or continues or (heading and _ADDRESS.match(line))))
        ):
            while (
                heading
                and body_lines
                and (len(body_lines) > top or _is_heading_or_blank(body_lines[-1]))
            ):
                size -= len(body_lines.pop()) + 1
            if item or label is None or entries[label][-1][1]:
                label = ((item and item.lastgroup and item[item.lastgroup]) or "").casefold()
                entries.setdefault(label, []).append((size, url))
            else:  # the address stands on a line of its own, under its title
                entries[label][-1] = (size, url)
            list_lines.append(line)
            top = len(body_lines)
            continue
        elif heading and not url and _belongs_under(heading[0], line, label is not None):
            label = None
        elif line.strip():
            if label is not None:
                body_lines.append("")
                size += 1
            heading, label = None, None
        body_lines.append(line)
        size += len(line) + 1
    return "\n".join(body_lines), "\n".join(list_lines), entries


def _is_heading_or_blank(line: str) -> bool:
    return not line.strip() or bool(_HEADING.fullmatch(line))


def _belongs_under(heading: str, line: str, after_entry: bool) -> bool:
    """Say whether a line that is no entry still belongs under a heading of references.

    A subheading does. So does a rule, a table's header or an introduction before the first entry.
    """
    outer, inner = (len(text) - len(text.lstrip("#")) for text in (heading, line))
    return 0 < outer < inner if inner else not after_entry and bool(_LEAD_IN.fullmatch(line))


def _find_marks(body: str, entries: _Entries) -> Iterator[CitationMark]:
    def target(label: str, at: int) -> Target:
        """Look up a label in the next list of references after `at`, or else in the last.

        Numbering may start again in each chapter.
        """
        known = [entry for entry in entries.get(label.casefold(), ()) if entry[1]] or [(0, "")]
        return Target(label, next((url for place, url in known if place > at), known[-1][1]))

    for found in _MARK.finditer(_hide_code(body)):
        start, end = found.span()
        if url := found["link"]:
            words = body[slice(*found.span("words"))]
            if re.fullmatch(r"[\W\d]{0,5}", words) and len(fold(words)) < 4:
                yield CitationMark(start, end, (Target(fold(words) or host_of(url), url),))
            else:
                words = "" if _ADDRESS.match(words) else words
                yield CitationMark(start, end, (Target(host_of(url), url),), words)
        elif found["bare"]:
            url = _address_in(found["bare"])
            end = end if found[0].endswith(">") else found.start("bare") + len(url)
            yield CitationMark(start, end, (Target(host_of(url), url),))
        elif found["note"]:
            yield CitationMark(start, end, (target(found["note"], start),))
        elif found["name"] and found["name"].casefold() in entries:
            yield CitationMark(start, end, (target(found["name"], start),), found["text"])
        elif found["numbers"] and (numbers := _numbers(found["numbers"])):
            labels = [str(number) for number in numbers]
            if len(labels) == 1 or any(label in entries for label in labels):
                yield CitationMark(start, end, tuple(target(label, start) for label in labels))


def _numbers(text: str) -> list[int]:
    """Expand a mark's text, such as "1, 3-5", into reference numbers.

    The list is empty for what looks like an interval, such as [0, 1] or [10-90].
    """
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", text):
        low, high = int(first), int(last or first)
        if not 0 < low <= high <= low + _WIDEST_RANGE:
            return []
        numbers += range(low, high + 1)
    return numbers


def _merge_adjacent(body: str, marks: Iterator[CitationMark]) -> list[CitationMark]:
    """Merge marks that stand side by side, because they cite the same statement."""
    runs: list[CitationMark] = []
    for mark in marks:
        if runs and re.fullmatch(r" ?[,;，、；]? ?", gap := body[runs[-1].end : mark.start]):
            last = runs.pop()
            words = last.words + (gap if last.words and mark.words else "") + mark.words
            targets = tuple(dict.fromkeys(last.targets + mark.targets))
            runs.append(CitationMark(last.start, mark.end, targets, words))
        else:
            runs.append(mark)
    return runs


def _with_brackets(body: str, mark: CitationMark) -> CitationMark:
    """Keep a link out of its sentence if it is in brackets or follows a paragraph's last stop.

    A bracketed mark is widened to cover its brackets.
    """
    before, after = body[max(0, mark.start - 12) : mark.start], body[mark.end : mark.end + 1]
    if (opening := _OPENING.search(before)) and after in (")", "）"):
        return CitationMark(mark.start - len(opening[0]), mark.end + 1, mark.targets)
    if after in ("", "\n") and re.search(r"(?<!\d)[.!?。！？] ?$", before):
        return replace(mark, words="")
    return mark


def _remove_marks(body: str, marks: Sequence[CitationMark]) -> tuple[str, list[int]]:
    """Return the text without its marks, and the offset in that text at which each mark ended."""
    pieces, places, size, done = [], [], 0, 0
    for mark in marks:
        before = body[done : mark.start]
        glued = re.match(r"[A-Za-z0-9]", body[mark.end : mark.end + 1])
        pieces.append(before + mark.words if mark.words or glued else before.rstrip(" "))
        size, done = size + len(pieces[-1]), mark.end
        places.append(size)
    return "".join(pieces) + body[done:], places


def _statement(text: str, places: list[int], n: int, is_in_sentence: bool) -> str:
    """Return the statement that mark number `n` cites, which is normally its sentence.

    A mark after a paragraph's last full stop cites everything back to the previous mark.
    """
    at = places[n]
    first = text.rfind("\n", 0, at) + 1
    last = found if (found := text.find("\n", at)) >= 0 else len(text)
    # A mark on a line of its own cites the paragraph above it.
    if not _says_something(text[first:last]):
        return _strip_markdown(text[max(0, first - 4000) : first].rstrip().rpartition("\n")[2])
    first, last = max(first, at - 4000), min(last, at + 4000)
    stops = [first, *(stop.end() for stop in _SENTENCE_END.finditer(text, first, last)), last]
    index = max(1, bisect_left(stops, at))
    start, end = stops[index - 1], stops[index]
    if not is_in_sentence and at == end and not text[at:last].strip():
        cited = places[n - 1] if n else 0
        start = min(start, stops[bisect_left(stops, cited)])
    return _strip_markdown(text[start:end])


def _says_something(line: str) -> bool:
    """Say whether a line holds any words besides a label such as "Source:"."""
    return bool(fold(re.sub(rf"(?i)^\W*{_SOURCE}\W*$", "", line)))


def _strip_markdown(markdown: str) -> str:
    return collapse_spaces(re.sub(r"^\s*(?:[-*+>|]|#+|\d+[.)])\s+|\*\*", "", markdown))
