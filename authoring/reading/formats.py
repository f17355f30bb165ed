"""This module detects a file's format from its bytes."""

import csv
import re
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from authoring.reading.encoding import unicode_encoding

if TYPE_CHECKING:  # A child process starts sooner without pydantic.
    from schemas.sources import Modality

HTML = "HTML"
PLAIN_TEXT = "plain text"


class FileFormat(NamedTuple):
    """The name of a file format, and whether it holds text, images, audio or video."""

    name: str
    modality: "Modality" = "text"


_SIGNATURES = {
    rb"\s*%PDF-": FileFormat("PDF"),
    rb"PAR1[\0-\x1f]": FileFormat("Parquet"),
    rb"\x1f\x8b": FileFormat("gzip"),
    rb"BZh[1-9]1AY&SY": FileFormat("bzip2"),
    rb"\xfd7zXZ\0": FileFormat("xz"),
    rb".{257}ustar[\0 ]": FileFormat("tar"),
    rb".{60}BOOKMOBI": FileFormat("MOBI"),
    rb"SQLite format 3\0": FileFormat("SQLite"),
    rb"\x89HDF": FileFormat("HDF5"),
    rb"CDF[\1\2\5]": FileFormat("NetCDF"),
    rb"\0\0\x27\x0a\0{20}": FileFormat("Shapefile"),
    rb"%!PS": FileFormat("PostScript"),
    rb"BM....\0\0\0\0": FileFormat("BMP", "image"),
    rb"\{\\rtf": FileFormat("RTF"),
    rb"\x89PNG": FileFormat("PNG", "image"),
    rb"\xff\xd8\xff": FileFormat("JPEG", "image"),
    rb"GIF8[79]a": FileFormat("GIF", "image"),
    rb"II\*\0|MM\0\*": FileFormat("TIFF", "image"),
    rb"RIFF....WEBP": FileFormat("WebP", "image"),
    rb"....ftypavif": FileFormat("AVIF", "image"),
    rb"....ftyp(?:hei[cx]|mif1)": FileFormat("HEIF", "image"),
    rb"RIFF....WAVE": FileFormat("WAV", "audio"),
    rb"fLaC": FileFormat("FLAC", "audio"),
    rb"OggS\0.{23}\x80theora": FileFormat("Ogg video", "video"),
    rb"RIFF....AVI ": FileFormat("AVI", "video"),
    rb"....ftypqt": FileFormat("QuickTime", "video"),
    rb"\x1a\x45\xdf\xa3.{,40}webm": FileFormat("WebM", "video"),
    rb"OggS\0": FileFormat("Ogg", "audio"),
    rb"ID3[\2-\4]|\xff[\xfb\xf3\xf2]": FileFormat("MP3", "audio"),
    rb"....ftypM4A": FileFormat("M4A", "audio"),
    rb"....ftyp": FileFormat("MP4", "video"),
    rb"\x1a\x45\xdf\xa3": FileFormat("Matroska", "video"),
}
_ZIP_MEMBERS = {
    b"word/document.xml": "Word",
    b"xl/workbook.xml": "Excel",
    b"xl/workbook.bin": "XLSB",
    b"ppt/presentation.xml": "PowerPoint",
    b"META-INF/container.xml": "EPUB",
}
_OPENDOCUMENT = {b"text": "text", b"spreadsheet": "spreadsheet", b"presentation": "slides"}
_OLD_OFFICE = {
    "EncryptedPackage": "encrypted Office",
    "WordDocument": "DOC",
    "PowerPoint Document": "PPT",
    "Workbook": "XLS",
}
_PROLOGUE = r"(?:<\?.*?>\s*|<!--.*?-->\s*)*+"
_OPENINGS = {
    _PROLOGUE
    + r"<(?:!doctype\s+html|html|head|body|meta|title|script|div|p|h1|table)[\s>]": FileFormat(
        HTML
    ),
    _PROLOGUE + r"<(?:!doctype\s+)?svg": FileFormat("SVG", "image"),
    _PROLOGUE + r"<kml[\s>]": FileFormat("KML"),
    _PROLOGUE + r"<gpx\s": FileFormat("GPX"),
    _PROLOGUE + r"<rss\s": FileFormat("RSS"),
    _PROLOGUE + r"<feed\s": FileFormat("Atom"),
    _PROLOGUE + r"<FictionBook\s": FileFormat("FB2"),
    r"<\?xml": FileFormat("XML"),
    r"(?:From|MIME-Version): .*Content-Type: multipart/related": FileFormat("MHTML"),
    r"WEBVTT": FileFormat("WebVTT"),
    r"(?:\d+\s+)?\d\d?:\d\d:\d\d[,.]\d+\s*-->": FileFormat("SRT"),
    r"\[Script Info\]": FileFormat("ASS"),
    r'\{\s*"type"\s*:\s*"Feature(?:Collection)?"': FileFormat("GeoJSON"),
    r'(?:\[\s*)?\{\s*"|\[[\s\[]*(?:"[^"\n]*"|-?[\d.]+)\s*,\s*["\d-]': FileFormat("JSON"),
}
# A text whose opening matches nothing above is identified by its media type or file extension.
_LABELS = {
    **dict.fromkeys(("text/html", "application/xhtml+xml", ".html", ".htm", ".xhtml"), HTML),
    **dict.fromkeys(("text/csv", ".csv"), "CSV"),
    **dict.fromkeys(("text/tab-separated-values", ".tsv"), "TSV"),
    **dict.fromkeys(("application/x-subrip", ".srt"), "SRT"),
    **dict.fromkeys(("application/json", ".json", ".jsonl", ".ndjson"), "JSON"),
    **dict.fromkeys(("application/xml", "text/xml", ".xml"), "XML"),
}


def detect(content: bytes, *, name: str = "", media_type: str = "") -> FileFormat:
    """Detect a file's format from its content.

    `media_type` and `name` only tell kinds of text apart.
    """
    for signature, found in _SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return found
    if content.startswith(b"PK\3\4"):
        return FileFormat(_zip_format(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        kinds = (kind for part, kind in _OLD_OFFICE.items() if part.encode("utf-16-le") in content)
        return FileFormat(next(kinds, "old Office"))
    head = content[:4096].decode(unicode_encoding(content) or "latin-1", errors="replace").lstrip()
    allowed_control_characters = len(head) / 100 + (1 if len(head) > 20 else 0)
    if len(re.findall(r"[\0-\x08\x0e-\x19]", head)) > allowed_control_characters:
        return _rare_format(content)
    for opening, found in _OPENINGS.items():
        if re.match(opening, head, re.DOTALL | re.IGNORECASE):
            return found
    label = _LABELS.get(media_type.partition(";")[0].strip().lower())
    return FileFormat(
        label or _LABELS.get(PurePosixPath(name).suffix.lower()) or _text_format(head)
    )


def zip_directory(content: bytes) -> bytes:
    """Return the raw bytes of a ZIP's central directory, which may be too large to parse."""
    end = max(content.rfind(b"PK\5\6"), 0)
    size = int.from_bytes(content[end + 12 : end + 16], "little")
    if (zip64_end := content.rfind(b"PK\6\6", max(end - 76, 0), end)) >= 0:
        end, size = zip64_end, int.from_bytes(content[zip64_end + 40 : zip64_end + 48], "little")
    return content[max(end - size, 0) : end]


def _zip_format(content: bytes) -> str:
    """Tell an Office file, an OpenDocument file or an e-book from a plain ZIP, by its members."""
    directory = zip_directory(content)
    for member, name in _ZIP_MEMBERS.items():
        if re.search(rb"PK\x01\x02.{42}" + re.escape(member), directory, re.DOTALL):
            return name
    for kind, name in _OPENDOCUMENT.items():
        if b"mimetypeapplication/vnd.oasis.opendocument." + kind in content[:100]:
            return f"OpenDocument {name}"
    return "ZIP"


def _text_format(head: str) -> str:
    """Tell TSV, CSV and XML from plain text, by a text's first lines."""
    lines = head.splitlines()[:10]
    # Prose has a space after its commas, and not the same number of them on every line.
    for delimiter, name in {"\t": "TSV", ";": "CSV", ",": "CSV"}.items():
        if len(lines) > 2 and re.search(rf"\S{delimiter}\S", lines[0]):
            rows = list(csv.reader(lines, delimiter=delimiter))
            if len(rows) > 2 and len({len(row) for row in rows[: max(len(rows) - 1, 3)]}) == 1:
                return name
    return "XML" if re.match(r"<[\w:]+\s+xmlns", head) else PLAIN_TEXT


def _rare_format(content: bytes) -> FileFormat:
    """Ask puremagic to name a binary format that has no signature in this module."""
    import puremagic

    try:
        matches = puremagic.magic_string(content)
    except (puremagic.PureError, ValueError):
        matches = []
    modalities: dict[str, Modality] = {"image": "image", "audio": "audio", "video": "video"}
    for match in matches:
        # Two bytes, or a run of zeros, match by chance.
        if match.extension and len(match.byte_match) > 2 and match.byte_match.strip(b"\0"):
            modality = modalities.get(match.mime_type.partition("/")[0], "text")
            return FileFormat(match.extension.lstrip(".").upper(), modality)
    return FileFormat("unknown")
