"""This module reads the text of Word, PowerPoint and OpenDocument files, which are ZIPs of XML."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from authoring.reading.archives import ZipPackage
from authoring.reading.extract import Extract, visible_length
from authoring.reading.plain import add_paragraphs, join_lines
from authoring.reading.trees import local_name, parse_xml
from authoring.reading.webpage import TO_SUPERSCRIPT

_BLOCK_TAGS = {"p", "h", "tr", "table-row"}
_TABLE_TAGS = {"tbl", "table"}
_CELL_TAGS = {"tc", "table-cell", "covered-table-cell"}
_SPACED_TAGS = {"p", "h", "br", "cr", "tab", "s", "line-break"}
# These tags hold deleted text, field codes, ruby, positions, or the second copy of a text box.
_HIDDEN_TAGS = {
    *("del", "moveFrom", "tracked-changes", "instrText", "rt", "note-citation"),
    *("posOffset", "align", "Fallback"),
}


def read_word(content: bytes, extract: Extract) -> None:
    package = _open(content, extract)
    styles = _heading_styles(package) if extract.keeps_structure else {}
    add_paragraphs(_blocks(parse_xml(package.read("word/document.xml")), extract, styles), extract)
    for name in package.zip.namelist():
        if part := re.fullmatch(r"word/(footnotes|endnotes|header|footer|comments)\d*\.xml", name):
            for text in _blocks(parse_xml(package.read(name)), extract, {}):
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
            for text in _blocks(parse_xml(package.read(part)), extract, {}):
                extract.add(text, locator)


def read_opendocument(content: bytes, extract: Extract) -> None:
    body = parse_xml(ZipPackage(content, extract).read("content.xml")).find("{*}body")
    if not (slides := body.findall("{*}presentation/{*}page")):
        add_paragraphs(_blocks(body, extract, {}), extract)
    for number, slide in enumerate(slides, 1):
        for text in _blocks(slide, extract, {}):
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


def _heading_styles(package: ZipPackage) -> dict[str, str]:
    """Map the id of each of a Word file's heading styles to its kind, such as `h2`."""
    if "word/styles.xml" not in package.zip.namelist():
        return {}
    # A style's id is in the writer's language, but its name is always in English.
    return {
        _attribute(name.getparent(), "styleId"): f"h{found[1] or 1}"
        for name in parse_xml(package.read("word/styles.xml")).iterfind("{*}style/{*}name")
        if (found := re.fullmatch(r"heading ([1-6])|title", _attribute(name, "val").lower()))
    }


def _blocks(element: Any, extract: Extract, styles: Mapping[str, str]) -> Iterator[str]:
    """Yield the text of each paragraph, heading and table row under an element."""
    for inner in element:
        if (tag := local_name(inner.tag)) in _BLOCK_TAGS:
            text = join_lines(_text(inner))
            if text and extract.keeps_structure:
                _mark_block(inner, extract, styles)
            yield text
        elif tag in _TABLE_TAGS:
            extract.begin("table")
            yield from _blocks(inner, extract, styles)
            extract.begin("end of table")
        elif tag not in _HIDDEN_TAGS:
            yield from _blocks(inner, extract, styles)


def _mark_block(block: Any, extract: Extract, styles: Mapping[str, str]) -> None:
    """Record that a block is a heading, an item of a list, or a row with its cells."""
    tag, style = local_name(block.tag), _attribute(block.find("{*}pPr/{*}pStyle"), "val")
    if tag == "h":
        level = _attribute(block, "outline-level") or "1"
        extract.begin(f"h{level}" if re.fullmatch("[1-6]", level) else "h6")
    elif style in styles:
        extract.begin(styles[style])
    elif tag != "p":
        _mark_row(block, extract)
    elif block.find("{*}pPr/{*}numPr") is not None or block.getparent().tag.endswith("list-item"):
        extract.begin("item")


def _mark_row(row: Any, extract: Extract) -> None:
    extract.begin("row")
    before, is_first = 0, next(row.itersiblings(row.tag, preceding=True), None) is None
    is_head = is_first and not row.getparent().xpath("*[local-name()='table-header-rows']")
    for cell in row:
        if local_name(cell.tag) in _CELL_TAGS:
            extract.begin("head cell" if is_head else "cell", before)
            span = _attribute(cell.find("{*}tcPr/{*}gridSpan"), "val")
            for _ in range(1, int(span) if re.fullmatch("[0-9]{1,2}", span) else 1):
                extract.begin("wider", before)
        before += visible_length(_text(cell))


def _attribute(element: Any, name: str) -> str:
    """Return an element's attribute in any namespace, or "" if there is no such element or name."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if local_name(key) == name), "")


def _text(element: Any) -> str:
    if (tag := local_name(element.tag)) in _HIDDEN_TAGS:
        return ""
    text = (element.text or "") + "".join(_text(inner) + (inner.tail or "") for inner in element)
    if tag == "r" and any("superscript" in a.values() for a in element.iter("{*}vertAlign")):
        return text.translate(TO_SUPERSCRIPT)
    return "-" if tag == "noBreakHyphen" else f" {text} " if tag in _SPACED_TAGS else text
