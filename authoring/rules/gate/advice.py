"""This module warns about a question's wording. None of its warnings blocks a release."""

import re
from collections.abc import Iterator

from authoring.rules.gate.code_aliases import code_warnings
from authoring.rules.gate.quoted_names import quoted_name_warnings
from authoring.rules.grading.candidates import is_placeholder
from authoring.rules.text.likeness import shared_runs
from authoring.rules.text.names import find_names
from authoring.rules.text.properties import changes_with_time
from authoring.rules.text.words import fold, folded_words, is_unspaced
from authoring.rules.trail.meaning import describe_other_meaning, words_of_other_meaning
from authoring.rules.trail.stretches import stretch_of, words_of
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.values import DateRange

Span = tuple[int, int]

_LONG_ANSWER, _LONG_UNSPACED_ANSWER = 8, 20
_YES_OR_NO = frozenset(("yes", "no", "true", "false", "是", "否", "不 是", "は い", "い い え"))
# This pattern expects lower-case text with a space in front, because a pattern that ignores case
# or starts with \b is several times as slow.
_RELATIVE_TIME = re.compile(
    r"\W(current(?:ly)?|now(?:adays)?|today|at present|present-day|most recent(?:ly)?|recent(?:ly)?"
    r"|latest|newest|incumbent|reigning|so far|to date|is still|are still|still (?:alive|living)"
    r"|(?<!the )(?<!his )(?<!her )(?<!its )(?:this|last|next) (?:year|month|week|season)"
    r"|years? ago|months? ago|decades? ago)\b"
)
_RELATIVE_TIME_UNSPACED = re.compile("(目前|现任|現任|现在|現在|最新|最近|今年|去年|至今)")
_AS_OF_DATE = re.compile(
    r"\bas (?:of|at)\b[^.?!]{0,25}\d{4}|截至\s*\d{4}|\d{4}年.{0,6}時点", re.IGNORECASE
)


def wording_warnings(draft: Draft) -> Iterator[Finding]:
    """Yield the warnings about a draft's wording.

    The warnings cover copied phrases and names, codes among the names, wording that will go out of
    date, answers that are easy to guess or hard to grade, and clues that are left out or changed.
    """
    yield from copied_phrase_warnings(draft)
    yield from quoted_name_warnings(draft)
    yield from code_warnings(draft)
    if (time_warnings := list(_time_warnings(draft))) and not _AS_OF_DATE.search(draft.question):
        yield from time_warnings
    limit = _LONG_UNSPACED_ANSWER if is_unspaced(draft.answer) else _LONG_ANSWER
    if is_yes_or_no(draft.answer):
        yield _warning("yes_no_answer", "Half of all guesses are right. Ask for a name or a value.")
    elif len(folded_words(draft.answer)) > limit:
        yield _warning("long_answer", "A long answer is hard to grade. Ask for a name or a value.")
    for answer in filter(is_placeholder, draft.answers):
        message = f"“{answer}” looks like a placeholder. Check that it is really the answer."
        yield _warning("placeholder_answer", message, fold(answer))
    for number, clue in enumerate(draft.clues if draft.question.strip() else (), 1):
        if clue.kind != "step" and not stretch_of(draft, clue):
            message = f"The question does not seem to say clue {number}, “{words_of(draft, clue)}”."
            yield _warning("clue_missing", f"{message} Add it, or tie it to its words.", clue.id)
        elif span := words_of_other_meaning(draft, clue):
            message = describe_other_meaning(draft, clue, span)
            yield _warning("clue_differs", message, clue.id, span)


def is_yes_or_no(answer: str) -> bool:
    return fold(answer) in _YES_OR_NO


def named_spans(draft: Draft) -> list[Span]:
    """Return the spans in which the question openly gives a named node or a blurred range."""
    qualifying = {q.node for link in draft.links for q in link.qualifiers if q.told}
    nodes = [*draft.trail_nodes, *map(draft.node, qualifying)]
    open_names = [node.blur.label.split(" ", 1)[-1] for node in nodes if node.blur]
    for node in nodes:
        if not (node.hidden or node.blur or node.id == draft.answer_node):
            open_names += node.names
    spans = [(start, end) for _, start, end in find_names(draft.question, open_names)]
    for node in nodes if is_unspaced(draft.question) else ():
        if isinstance(node.blur, DateRange) and node.blur.end[0] - node.blur.start[0] > 1:
            first, last = node.blur.start[0], node.blur.end[0] - 1
            in_chinese = rf"{first}\s*年代|{first}\D{{1,4}}{last}\s*年?"
            spans += (found.span() for found in re.finditer(in_chinese, draft.question))
    return spans


def copied_phrase_warnings(draft: Draft, source: str = "") -> list[Finding]:
    """Warn about each phrase that the question copies word for word from a source.

    `source` is the source's text after `fold`. By default the draft's quotes are used.
    """
    sources = [source] if source else [fold(citation.quote) for citation in draft.citations]
    found = []
    for start, end in shared_runs(draft.question, sources, lambda: named_spans(draft)):
        phrase = draft.question[start:end]
        message = f"“{phrase}” is word for word from a source, so a search will find it. Reword it."
        found.append(_warning("lifted_phrase", message, fold(phrase), (start, end)))
    return found


def _time_warnings(draft: Draft) -> Iterator[Finding]:
    """Warn about words such as "currently", and about undated facts that can change with time."""
    # "İ" is the only letter that grows in lower case, which would shift the offsets.
    lowered = f" {draft.question}".replace("İ", "I").lower()
    found = list(_RELATIVE_TIME.finditer(lowered))
    if not lowered.isascii():
        found += _RELATIVE_TIME_UNSPACED.finditer(lowered)
    for first, last in sorted((match.start(1) - 1, match.end(1) - 1) for match in found):
        if not any(start <= first < end for start, end in named_spans(draft)):
            phrase = draft.question[first:last]
            message = f"“{phrase}” will mean something else later. Give a date."
            yield _warning("time_wording", message, fold(phrase), (first, last))
    for link in draft.links:
        dated = any(qualifier.told for qualifier in link.qualifiers)
        clue = next((clue for clue in draft.clues if link.id in clue.links), None)
        used = clue or link.object == draft.answer_node
        if used and not dated and link.property and changes_with_time(link.property):
            message = f"“{link.label}” can change with time. Say when it held."
            span = stretch_of(draft, clue) if clue else None
            yield _warning("time_fact", message, link.id, span)


def _warning(code: str, message: str, about: str = "", span: Span | None = None) -> Finding:
    return Finding(code=code, message=message, blocking=False, about=about, span=span)
