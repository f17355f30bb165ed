"""This module draws what a proposal would change in a draft, with the quotes that prove it."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from app.widgets.text import html
from authoring.outlines.problems import Problem
from authoring.rules.coauthor.changes import ProposedChange, Quote
from authoring.rules.text.differences import aligned_pieces
from schemas.sources import GRAPH_STATEMENT

_LINE = Markup("<dt>{}</dt><dd>{}</dd>")
_LEAST_SHARE_KEPT = 0.4
"""If less of a text is kept, marks on its words are harder to read than both texts whole."""


def draw_changes(changes: Sequence[ProposedChange]) -> None:
    """Draw the wording with its deletions and insertions marked, and then each other change."""
    for change in changes:
        if change.part == "question":
            html('<div class="wording">{}</div>', marked_difference(change.before, change.after))
    lines = [(one.heading, _described(one)) for one in changes if one.part != "question"]
    if lines:
        html('<div class="draft-change">{}</div>', labelled(lines))


def draw_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        clue = f"Clue {problem.clue}: " if problem.clue else ""
        html('<div class="problem draft-problem">{}{}</div>', clue, problem.message)


def marked_in_brief(changes: Sequence[ProposedChange]) -> Markup:
    """Return the HTML of what an edit did to the clues and the answer, or else to the wording."""
    main = [change for change in changes if change.part in ("clue", "answer")]
    line = Markup('<div class="draft-change"><span class="note">{}</span> {}</div>')
    return Markup().join(
        line.format(change.heading, marked_difference(change.before, change.after))
        for change in main or changes
    )


def marked_difference(before: str, after: str) -> Markup:
    """Return the HTML of one text that shows both, with `del` and `ins` round what differs."""
    pieces = aligned_pieces(before, after)
    kept = sum(len(old) for old, new in pieces if old == new)
    if kept < _LEAST_SHARE_KEPT * min(len(before), len(after)):
        return Markup('<del>{}</del><ins class="whole">{}</ins>').format(before, after)
    marked = Markup()
    for old, new in pieces:
        marked += old if old == new else _within("del", old) + _within("ins", new)
    return marked


def _within(tag: str, text: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(tag, text) if text else Markup()


def quoted(quotes: Iterable[Quote]) -> Markup:
    """Return the HTML of quotes that were found in their sources, each with its source."""
    block = Markup('<blockquote class="cited">{}<div class="note">✓ {}</div></blockquote>')
    return Markup().join(block.format(quote.text, _origin(quote)) for quote in quotes)


def labelled(lines: Iterable[tuple[str, str]], kind: str = "") -> Markup:
    """Return the HTML of a list that has a label to the left of each text."""
    items = Markup().join(_LINE.format(*line) for line in lines)
    return Markup('<dl class="labelled {}">{}</dl>').format(kind, items)


def _described(change: ProposedChange) -> Markup:
    if change.part == "citation" and change.after:
        return quoted(change.quotes)
    text = marked_difference(change.before, change.after)
    if change.is_uncited:
        text = Markup(
            '<span class="uncited">{}</span> <span class="tag bad">uncited</span>'
        ).format(text)
    if change.about:
        text += Markup(' <span class="note">· {}</span>').format(change.about)
    return text + quoted(change.quotes) if change.after else text


def _origin(quote: Quote) -> str:
    source = quote.source
    if source.format == GRAPH_STATEMENT:
        return f"A statement of the graph · {source.publisher}"
    title = source.title or source.name or source.url
    return f"Found in {title[:80]} · {source.publisher}"
