"""This module reads the text of Word, PowerPoint and OpenDocument files, which are ZIPs of XML."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from authoring.reading.archives import ZipPackage
from authoring.reading.extract import Extract
from authoring.reading.plain import add_paragraphs, join_lines
from authoring.reading.trees import local_name, parse_xml
from authoring.reading.webpage import TO_SUPERSCRIPT

_BLOCK_TAGS = {"p", "h", "tr", "table-row"}
_SPACED_TAGS = {"p", "h", "br", "cr", "tab", "s", "line-break"}
# These tags hold deleted text, field codes, ruby, positions, or the second copy of a text box.
_HIDDEN_TAGS = {
    *("del", "moveFrom", "tracked-changes", "instrText", "rt", "note-citation"),
    *("posOffset", "align", "Fallback"),
}


def read_word(content: bytes, extract: Extract) -> None:
    package = _open(content, extract)
    add_paragraphs(_blocks(parse_xml(package.read("word/document.xml"))), extract)
    for name in package.zip.namelist():
        if part := re.fullmatch(r"word/(footnotes|endnotes|header|footer|comments)\d*\.xml", name):
            for text in _blocks(parse_xml(package.read(name))):
                extract.add(text, part[1])


def read_slides(content: bytes, extract: Extract) -> None:
    package = _open(content, extract)
    parts = _relationships(package, "ppt/presentation.xml")
    slides = parse_xml(package.read("ppt/presentation.xml")).iterfind("{*}sldIdLst/{*}sldId")
    for number, slide in enumerate(slides, 1):
        name = next(parts[value] for key, value in slide.items() if key.endswith("}id"))
        notes = [part for part in _relationships(package, name).values() if "notesSlide" in part]
        for part in (name, *notes):
            locator = f"slide {number}" if part == name else f"slide {number}, notes"
            for text in _blocks(parse_xml(package.read(part))):
                extract.add(text, locator)


def read_opendocument(content: bytes, extract: Extract) -> None:
    body = parse_xml(ZipPackage(content, extract).read("content.xml")).find("{*}body")
    if not (slides := body.findall("{*}presentation/{*}page")):
        add_paragraphs(_blocks(body), extract)
    for number, slide in enumerate(slides, 1):
        for text in _blocks(slide):
            extract.add(text, f"slide {number}")


def _open(content: bytes, extract: Extract) -> ZipPackage:
    """Open an Office file, and copy its title into the extract."""
    package = ZipPackage(content, extract)
    if "docProps/core.xml" in package.zip.namelist():
        extract.title = parse_xml(package.read("docProps/core.xml")).findtext("{*}title", "")
    return package


def _relationships(package: ZipPackage, part: str) -> dict[str, str]:
    """Map the id of each of a part's relationships to the path of its target in the ZIP."""
    folder, name = posixpath.split(part)
    if (listing := f"{folder}/_rels/{name}.rels") not in package.zip.namelist():
        return {}
    return {
        link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
        for link in parse_xml(package.read(listing))
        if link.get("TargetMode") != "External"
    }


def _blocks(element: Any) -> Iterator[str]:
    """Yield the text of each paragraph, heading and table row under an element."""
    for inner in element:
        if local_name(inner.tag) in _BLOCK_TAGS:
            yield join_lines(_text(inner))
        elif local_name(inner.tag) not in _HIDDEN_TAGS:
            yield from _blocks(inner)


def _text(element: Any) -> str:
    if (tag := local_name(element.tag)) in _HIDDEN_TAGS:
        return ""
    text = (element.text or "") + "".join(_text(inner) + (inner.tail or "") for inner in element)
    if tag == "r" and any("superscript" in a.values() for a in element.iter("{*}vertAlign")):
        return text.translate(TO_SUPERSCRIPT)
    return "-" if tag == "noBreakHyphen" else f" {text} " if tag in _SPACED_TAGS else text
