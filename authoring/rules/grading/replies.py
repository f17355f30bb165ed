"""The one reader of replies: the panel's, the agent's, pasted ones and those in predictions.

It finds the answer that a reply seems to give, which is enough to hold a question back. A miss
needs more (see `candidates.py`), and so does a point in a run (see `stands_by_its_answer`).
"""

import re
from functools import lru_cache
from typing import NamedTuple

from authoring.rules.text.words import collapse_spaces, fold

ANSWER_PLACEHOLDER = "your short final answer"
CONFIDENCE_PLACEHOLDER = "how sure you are, from 0% to 100%"

_THOUGHT = "think|thinking|thought|thoughts|reasoning|scratchpad|analysis"
_CLOSED_THOUGHT = re.compile(rf"<({_THOUGHT})>(.*?)</\1>", re.IGNORECASE | re.DOTALL)
_THOUGHT_START = re.compile(rf"<(?:{_THOUGHT})>", re.IGNORECASE)
_THOUGHT_END = re.compile(rf"</(?:{_THOUGHT})>", re.IGNORECASE)
_LABEL = re.compile(r"(explanation|exact answer|confidence)[*_ ]*[:：][*_]*", re.IGNORECASE)
_LINE_OPENING = re.compile(r"[\s#>*_\-\d.)]*")
"""What Markdown may put between the start of a line and its label."""
_OTHER_LABEL = re.compile(r"^[ #>*_]*(?:final )?answer[*_ ]*[:：][*_]*", re.I | re.MULTILINE)
_ANSWER_TAG = re.compile(r"<((?:final_)?answer)>(.*?)</\1>", re.IGNORECASE | re.DOTALL)
_MARKUP = re.compile(r"</?[a-z_|][^<>\n]*>|```|\{\s*\"", re.IGNORECASE)
"""A tag, a code fence or JSON. The prompt asks for none, and a call of a tool looks like this."""
_FENCE = re.compile(r"^\s*(?:```\w*|\\\[|\\\]|\$\$)\s*$")
_BULLET = re.compile(r"^\s*(?:[-*•+]|\d{1,2}[.)])\s+")
_WRAPPER = re.compile(
    r"\\(?:boxed|text|textbf|mathrm)\{(.*)\}|\\\((.*)\\\)|\\\[(.*)\\\]|\$+([^$]*)\$+|`+([^`]*)`+"
    r"|<\w+>(.*)</\w+>"
)
_PER_CENT = re.compile(r"(\d+(?:\.\d+)?|\.\d+) ?([%％]|per)?")
_ONLY_A_CONFIDENCE = re.compile(
    r"(?:about |around |approximately |[~≈<>] ?)?[\d.]++(?: ?[-–] ?[\d.]++)? ?"
    r"(?:[%％]|per ?cent)?[.*_ ]*+",
    re.IGNORECASE,
)
_WELL_FORMED_LABELS = (
    ["explanation", "exact answer", "confidence"],
    ["exact answer", "confidence"],
    ["exact answer"],
)
"""A reply that explains and then gives no confidence may have been cut off in its answer."""

_ANSWER_MARK = re.compile(
    r"(?:(?:exact|final) |^[ #>*_]*)answer[*_ ]*[:：][*_]*|<(?:final_)?answer>", re.I | re.MULTILINE
)
_ANSWER_END = re.compile(rf"</(?:final_)?answer>|{_LABEL.pattern}", re.IGNORECASE)
_SUPPORT = "explanation|reasoning|rationale|justification|evidence|sources?|references?|citations?"
_SUPPORT_LABEL = rf"[ #>*_-]*(?:{_SUPPORT})[*_ ]*(?:[:：][*_]*|$)"
_PARAGRAPH_END = re.compile(rf"\n\s*\n|\n(?={_SUPPORT_LABEL})", re.IGNORECASE | re.MULTILINE)
_ITEM = r"(?:[-*•+]|\d{1,2}[.)]|\[\^?\d+\]:?) "
_BULLET_BEFORE_LABEL = re.compile(rf"^ *{_ITEM}[*_]*(?={_LABEL.pattern})", re.I | re.MULTILINE)
_ASIDE = re.compile(
    # A confidence, with perhaps a remark in brackets or after a dash.
    r"confidence[*_ ]*[:：][*_\s]*(?:[^\d\n]{0,16}\d[\d. –-]*(?:[%％]|per ?cent|/ ?10+)?"
    r"|(?:very )?\w+)[*_ ]*(?:\(.*\)|[-–—] .*)?"
    # Labelled support: all up to a confidence, or else one paragraph and the lists under it.
    rf"|^{_SUPPORT_LABEL}(?:(?s:.*?)(?=confidence[*_ ]*[:：])"
    rf"|\s*.*(?:\n.*\S.*|\n\s*{_ITEM}.*)*)"
    rf"|<({_SUPPORT}|confidence)>(?s:.*?)</\1>"
    # A line that cites an address, or a token such as <|im_end|>.
    rf"|^ *(?:{_ITEM}.*|\[.*\]\(|<)?https?://\S+ *$|</\w+>|<\|\w+\|>",
    re.IGNORECASE | re.MULTILINE,
)
"""What may follow an answer without putting it in doubt."""


class ReplyReading(NamedTuple):
    """What the rules can tell from a reply's text, without knowing the key."""

    answer: str
    """The answer that it seems to give. With no label or tag, this is all but its thoughts."""
    confidence: float | None
    has_one_answer: bool
    """Whether it ends its thoughts, and gives one answer on one line as asked, with no markup."""
    is_well_formed: bool
    """Whether it has one answer, and the labelled lines in their order with nothing round them."""
    searchable: str
    """The whole text, without the confidence of a well-formed reply, which is nobody's answer."""


class _Field(NamedTuple):
    """A label in a reply, with the text that follows it up to the next label."""

    label: str
    value: str
    starts_line: bool


@lru_cache(maxsize=4096)
def read_reply(text: str) -> ReplyReading:
    """Find a reply's answer and confidence, and tell whether it has the form that was asked for."""
    said, is_finished = _without_thoughts(text)
    said = said.replace(ANSWER_PLACEHOLDER, "").replace(CONFIDENCE_PLACEHOLDER, "")
    fields = _fields(said)
    answers = [field for field in fields if field.label == "exact answer"]
    confidences = [field.value.strip() for field in fields if field.label == "confidence"]
    answer = _labelled_answer(answers) if answers else _unlabelled_answer(said)
    has_one_answer = (
        is_finished
        and bool(answer)
        and len(answers) == 1
        and answers[0].starts_line
        and "\n" not in answers[0].value.strip(" \t\r\n#>*_-")
        and not _MARKUP.search(said)
    )
    is_well_formed = (
        has_one_answer
        and [field.label for field in fields] in _WELL_FORMED_LABELS
        and bool(_LINE_OPENING.fullmatch(_LABEL.split(said)[0]))
        and all(_ONLY_A_CONFIDENCE.fullmatch(value) for value in confidences)
    )
    searchable = text
    if is_well_formed and confidences:
        before, _, after = text.rpartition(confidences[0])
        searchable = before + after
    return ReplyReading(
        answer, _confidence(confidences), has_one_answer, is_well_formed, searchable
    )


@lru_cache(maxsize=4096)
def stands_by_its_answer(text: str) -> bool:
    """Tell whether a reply marks no other answer, and adds only a confidence, reasons or sources.

    Any other words after the answer could take it back or offer a second one.
    """
    said, is_finished = _without_thoughts(text)
    answer = read_reply(text).answer.casefold().rstrip(".")
    said = _BULLET_BEFORE_LABEL.sub("", said.replace(ANSWER_PLACEHOLDER, ""))
    is_last, afterword = True, ""
    for part in _ANSWER_MARK.split(said)[1:]:
        value = _ANSWER_END.split(part)[0]
        if given := _answer_in(value).casefold().rstrip("."):
            if answer not in given:
                return False
            is_last, afterword = given == answer, ""
        afterword += "\n\n".join([*_paragraphs(value)[1:], part[len(value) :]])
    return is_finished and is_last and not fold(_ASIDE.sub("", afterword.replace("\r", "")))


def is_bare_answer(text: str) -> bool:
    """Tell whether a cell of predictions is only an answer, and not a reply that must be read."""
    return read_reply(text).answer == collapse_spaces(text) and "\n" not in text.strip()


def is_blank(text: str) -> bool:
    """Tell whether a reply has only labels and a confidence, so that there is nothing to read."""
    reading = read_reply(text)
    said = re.sub(r"confidence\W*\d+ ?%", "", text, flags=re.IGNORECASE)
    return not (reading.answer or fold(_LABEL.sub("", said)))


def has_thoughts(text: str) -> bool:
    """Tell whether a reply holds a model's thoughts between tags. Empty tags do not count."""
    return any(found[2].strip() for found in _CLOSED_THOUGHT.finditer(text))


def _without_thoughts(text: str) -> tuple[str, bool]:
    """Return what a reply says outside its thoughts, and whether its last thought was ended."""
    # Some chat templates open the thought themselves, so the reply has only the closing tag.
    said = _THOUGHT_END.split(_CLOSED_THOUGHT.sub("\n", text))[-1]
    said, *unfinished = _THOUGHT_START.split(said)
    return said, not unfinished


def _fields(said: str) -> list[_Field]:
    labels = list(_LABEL.finditer(said))
    fields = []
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        value = said[label.end() : following.start() if following else None]
        last_line = value.rpartition("\n")[2]
        if following and "\n" in value and _LINE_OPENING.fullmatch(last_line):
            value = value.removesuffix(last_line)
        opening = said[said.rfind("\n", 0, label.start()) + 1 : label.start()]
        fields.append(_Field(label[1].lower(), value, bool(_LINE_OPENING.fullmatch(opening))))
    return fields


def _labelled_answer(fields: list[_Field]) -> str:
    """Return the last answer given. A label that starts a line outranks one inside a sentence."""
    ranked = sorted(fields, key=lambda field: field.starts_line)
    return next(filter(None, (_answer_in(field.value) for field in reversed(ranked))), "")


def _unlabelled_answer(said: str) -> str:
    if tagged := _ANSWER_TAG.findall(said):
        return _answer_in(tagged[-1][1])
    if len(parts := _OTHER_LABEL.split(said)) > 1:
        return _answer_in(_LABEL.split(parts[-1])[0])
    return _unwrapped(collapse_spaces(said))


def _paragraphs(value: str) -> list[str]:
    """Split a value, without its fences, at blank lines and at labels such as "Sources:"."""
    lines = [line for line in value.strip(" \t\r\n*_").splitlines() if not _FENCE.match(line)]
    return _PARAGRAPH_END.split("\n".join(lines).strip())


def _answer_in(value: str) -> str:
    """Return the first paragraph of a value on one line, without fences, bullets or emphasis."""
    paragraph = _paragraphs(value)[0].splitlines()
    if len(paragraph) > 1 and all(map(_BULLET.match, paragraph)):
        return ", ".join(_unwrapped(_BULLET.sub("", line)) for line in paragraph)
    return _unwrapped(re.sub(r"^[•>]\s+|^- (?=\D)", "", " ".join(paragraph)))


def _unwrapped(answer: str) -> str:
    """Remove the emphasis, code marks, tags and LaTeX that enclose a whole answer."""
    answer = collapse_spaces(answer).strip("*_ ")
    while found := _WRAPPER.fullmatch(answer):
        answer = found[found.lastindex or 0].strip("*_ ")
    return answer


def _confidence(values: list[str]) -> float | None:
    """Return the last confidence that is stated, in per cent. A bare 0.9 is read as 90%."""
    for value in reversed(values):
        if found := _PER_CENT.search(value.strip("*_ \n").partition("\n")[0]):
            is_share = "." in found[1] and float(found[1]) <= 1 and not found[2]
            return round(float(found[1]) * 100, 6) if is_share else min(float(found[1]), 100)
    return None
