"""This module checks that the answer is the kind of thing asked for: a date, a number or a name."""

import re
from collections.abc import Iterator

from authoring.rules.text.dates import MONTHS, read_day
from authoring.rules.text.quotes import sentences
from authoring.rules.text.words import fold
from schemas.draft import Draft
from schemas.gate import Finding

# A question word counts only at the start of a clause. "Who" and "when" also join clauses, so
# those two count only at the start of the sentence.
_CLAUSE_START = r"(?:^|[,;:] )(?:(?:in|on|by|during|for|at) )?"
_QUESTION_PATTERNS = {
    "a date": re.compile(
        rf"{_CLAUSE_START}(?P<ask>(?:what|which) (?:year|date|decade|century))(?!['’-])\b"
        r"|^(?P<first>when) (?:was|were|did)\b(?!.*,)|(?P<last>(?:what|which) (?:year|date))\?$"
        r"|(?P<unspaced>哪一?年|何年)",
        re.IGNORECASE,
    ),
    "a number": re.compile(
        rf"{_CLAUSE_START}(?P<ask>how (?:many|old|tall))\b|(?P<unspaced>多少)", re.IGNORECASE
    ),
    "a name": re.compile(
        r"^(?:(?:in|at|from) )?"
        r"(?P<ask>who|whom|whose|(?:which|what) (?:person|man|woman|city|town|country))\b"
        r"|(?P<unspaced>是[谁誰]|誰ですか)",
        re.IGNORECASE,
    ),
}
_NUMBER = re.compile(
    r"\d|[〇零一二两兩三四五六七八九十百千万萬]|\b(?:zero|no|none|never|once|twice|thrice|one|two"
    r"|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six"
    r"|seven|eigh|nine)ty|hundred|thousand|[mb]illion|dozen|half|both|all|single|first|second|third"
    r"|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)s?\b"
)
_ROMAN = re.compile(r"[IVXLCDM]+\.?")


def answer_kind_findings(draft: Draft) -> Iterator[Finding]:
    """Yield a finding if the question asks for a date, number or name, and no answer is one."""
    parts = sentences(draft.question)
    questions = [part for part in parts if part.endswith(("?", "？"))] or parts[-1:]
    # Of several questions, any may be the one that the answer is for.
    if len(questions) != 1 or not draft.answers or not _may_have_question_word(questions[0]):
        return
    asked = {
        kind: found
        for kind, pattern in _QUESTION_PATTERNS.items()
        if (found := pattern.search(questions[0]))
    }
    if not asked or any(_is_of_kind(kind, answer) for kind in asked for answer in draft.answers):
        return
    kind, found = next(iter(asked.items()))
    is_item = bool(draft.answer_node and draft.node(draft.answer_node).item)
    if is_item and (kind == "a name" or fold(found[0]).startswith("when")):
        return  # An item can be a band called 311, or a time such as the Bronze Age.
    start, end = (
        draft.question.rfind(questions[0]) + at for at in found.span(found.lastgroup or 0)
    )
    yield Finding(
        code="answer_kind",
        message=f"“{draft.question[start:end]}” asks for {kind}, but the answer is not one.",
        about=kind.removeprefix("a "),
        span=(start, end),
    )


def _may_have_question_word(sentence: str) -> bool:
    """Tell cheaply whether a sentence could hold a question word. "Name the ship" could not."""
    return "wh" in (lowered := sentence.lower()) or "how" in lowered or not sentence.isascii()


def _is_of_kind(kind: str, answer: str) -> bool:
    """Tell whether an answer could be of this kind, which is a key of `_QUESTION_PATTERNS`."""
    folded = fold(answer)
    if kind == "a name":
        return not (read_day(answer) or re.fullmatch(r"[\d ]+", folded))
    in_time = kind == "a date" and not set(folded.split()).isdisjoint(MONTHS)
    return in_time or bool(_NUMBER.search(folded) or _ROMAN.fullmatch(answer.strip()))
