"""This module reads plain text, with one passage for each paragraph."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator

from authoring.reading.encoding import charset, decode
from authoring.reading.extract import Extract, visible_length
from authoring.reading.limits import TEXT

_WIDE = "\u3001-\u30ff\u3400-\u9fff\uff00-\uffef"
# Chinese and Japanese have no spaces, so a wrapped line goes on without one.
_WRAP = re.compile(rf"(?<=[{_WIDE}])[ \t]*\n\s*(?=[{_WIDE}])")
_NUMBERED = re.compile(r"\n(?=[ \t]*\d{1,2}\s)")
_LONGEST_WRAPPED_LINE = 200
_SHORTEST_WRAPPED_LINE = 50  # bytes, so that a Chinese character counts for more than a letter
_SENTENCE_END = re.compile(r"[.!?。！？][\"”’)]?(?:\[\d+\])*\s*$")


def read_plain(content: bytes, extract: Extract) -> None:
    """Split plain text into paragraphs, at blank lines and after lines too long to be wrapped."""

    def paragraphs() -> Iterator[str]:
        for block in _blocks(decode_text(content, extract)):
            if extract.keeps_structure:
                _mark_line_breaks(block, extract)
            yield join_prose_lines(block)

    add_paragraphs(paragraphs(), extract)


def _mark_line_breaks(block: str, extract: Extract) -> None:
    """Record the line ends that the writer meant, as after a heading or in a list."""
    before = 0
    for line, following in itertools.pairwise(block.strip().split("\n")):
        before += visible_length(line)
        is_short = len(line.encode(errors="replace")) < _SHORTEST_WRAPPED_LINE
        if is_short or len(following) > _LONGEST_WRAPPED_LINE:
            extract.begin("text" if _SENTENCE_END.search(line) else "line", before)


def decode_text(content: bytes, extract: Extract) -> str:
    """Decode a text file, normalise its line ends, and remove colour codes and stray marks."""
    text = decode(content, charset(extract.media_type))
    TEXT.check(len(text))
    text = re.sub(r"\x1b\[[\d;]*m", "", text).replace("\0", "").replace("\ufeff", "")
    return re.sub(r"\r+\n|[\r\f\x85\u2028\u2029]", "\n", text).rstrip("\x1a")


def add_paragraphs(texts: Iterable[str], extract: Extract) -> None:
    """Add each text that is not empty as a passage, numbered as a paragraph from 1."""
    for number, text in enumerate(filter(None, texts), 1):
        extract.add(text, f"paragraph {number}")


def join_lines(block: str) -> str:
    """Join wrapped lines into one line, with single spaces."""
    return " ".join(_WRAP.sub("", block).split())


def join_prose_lines(block: str) -> str:
    """Join wrapped lines, but keep numbered lines apart, so a line number is not read as a word."""
    lines = _NUMBERED.split(block)
    return "\n".join(map(join_lines, lines)).strip() if len(lines) > 2 else join_lines(block)


def _blocks(text: str) -> Iterator[str]:
    block: list[str] = []
    for line in io.StringIO(text):
        block.append(line)
        if line.isspace() or len(line) > _LONGEST_WRAPPED_LINE + 1:
            yield "".join(block)
            block = []
    yield "".join(block)
