"""This module reads web pages. It keeps all text, since evidence is often in a caption or table."""

import email
import re
from collections.abc import Mapping

from authoring.reading.encoding import charset, decode
from authoring.reading.extract import Extract
from authoring.reading.limits import TEXT
from authoring.reading.plain import join_lines
from authoring.reading.webpage_structure import PageStructure

# Superscript digits stay raised. As plain digits, 10² or a footnote mark would make another number.
TO_SUPERSCRIPT = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
# Ruby (rt, rp) is printed above the line, and would split the words that it explains.
_HIDDEN_TAGS = {"iframe", "noembed", "noframes", "rp", "rt", "script", "style", "template", "title"}
_CHUNK = 1 << 20
_SPACED_TAGS = {"br", "button", "option", "td", "text", "th"}
_BLOCK_TAGS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3"),
    *("h4", "h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "p", "pre"),
    *("section", "summary", "table", "tr", "ul"),
}


def read_saved_page(content: bytes, extract: Extract) -> None:
    """Read an MHTML file, which is a browser's single-file copy of a page and its frames."""
    for part in email.message_from_bytes(content).walk():
        if part.get_content_type() == "text/html" and isinstance(
            body := part.get_payload(decode=True), bytes
        ):
            title, extract.media_type = extract.title, part.get("Content-Type", "")
            read_webpage(body, extract)
            extract.title = title or extract.title


def read_webpage(content: bytes, extract: Extract) -> None:
    """Read HTML, with a passage for each paragraph, heading, list item, caption and table row."""
    from lxml import etree  # type: ignore[import-untyped]

    tags = re.findall(r"<(?:meta|\?xml)[^<>]*", content[:16_384].decode("latin-1"), re.IGNORECASE)
    text = decode(content, charset(extract.media_type), *map(charset, tags))
    TEXT.check(len(text))
    page = _TextCollector(extract)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    for start in range(0, len(text) + 1, _CHUNK):  # A limit's error is raised between chunks.
        parser.feed(text[start : start + _CHUNK].encode(errors="replace") or b" ")
    parser.close()
    extract.title = "".join(page.title)


class _TextCollector:
    """Collects text from the HTML parser's events. No tree is built, so nesting has no limit."""

    def __init__(self, extract: Extract) -> None:
        self.title: list[str] = []
        self._extract = extract
        self._structure = PageStructure(extract) if extract.keeps_structure else None
        self._block: list[str] = []
        self._number = 0
        self._superscript_start: int | None = None
        self._open_hidden_tags: list[str] = []
        self._has_title = False
        self._after_break = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _HIDDEN_TAGS:
            self._open_hidden_tags.append(tag)
        elif tag in _BLOCK_TAGS or (tag == "br" and self._after_break):
            self.close()
        elif tag in _SPACED_TAGS:
            self._block.append(" ")
        elif tag == "sup":
            self._superscript_start = len(self._block)
        self._after_break = tag == "br"
        if self._structure and not self._open_hidden_tags:
            self._structure.start(tag, attributes)

    def end(self, tag: str) -> None:
        self._has_title |= tag in ("title", "head")  # Later titles belong to SVG drawings.
        if tag in _BLOCK_TAGS:
            self.close()
        elif tag == "sup" and self._superscript_start is not None:
            if re.fullmatch(r"[-−\d,\s]+", text := "".join(self._block[self._superscript_start :])):
                self._block[self._superscript_start :] = [text.translate(TO_SUPERSCRIPT)]
            self._superscript_start = None
        if self._structure and not self._open_hidden_tags:
            self._structure.end(tag)
        if self._open_hidden_tags[-1:] == [tag]:
            self._open_hidden_tags.pop()

    def data(self, text: str) -> None:
        if not self._open_hidden_tags:
            self._block.append(text.replace("\xad", ""))
            self._after_break &= text.isspace()
            if self._structure:
                self._structure.data(self._block[-1])
        elif self._open_hidden_tags == ["title"] and not self._has_title:
            self.title.append(text)

    def close(self) -> None:
        """End the block. The parser also calls this at the end of the page."""
        text = join_lines("".join(self._block))
        self._block, self._superscript_start = [], None
        if self._structure:
            self._structure.end_passage()
        if text:
            self._number += 1
            self._extract.add(text, f"paragraph {self._number}")
