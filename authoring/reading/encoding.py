"""This module turns bytes into text, by their declared encoding or else by chardet's answer."""

import codecs
import re
from pathlib import Path

# Browsers read these labels as the larger encodings that writers really use.
_WIDER = {
    "ascii": "cp1252",
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
}
_OPENING_BYTES = 1000
_SAMPLE_BYTES = 200_000
_LONGEST_LINE = 1 << 20


def charset(declaration: str) -> str:
    """Return the encoding that a Content-Type, a meta tag or an XML declaration names, or ""."""
    found = re.search(r"""(?:charset|encoding)\s*=\s*["']?([\w.:-]+)""", declaration, re.IGNORECASE)
    return found[1] if found else ""


def decode(content: bytes, *declared: str) -> str:
    """Decode bytes by the first encoding that is declared for them, or else by the detected one.

    Unicode text outranks a declaration, because pages often keep an old label after conversion.
    """
    encoding = _detect(content)
    label = next(filter(None, declared), "")
    if label and not encoding.startswith("utf"):
        encoding = _codec_for(label)
    return content.decode(encoding or "utf-8", errors="replace")


def encoding_of(path: Path) -> str:
    """Detect the encoding of a file that declares none and may be too large to hold in memory."""
    sample = bytearray()
    with path.open("rb") as file:
        while len(sample) < _SAMPLE_BYTES and (line := file.readline(_LONGEST_LINE)):
            # Lines of ordinary ASCII say little about the encoding, so only the first are kept.
            if len(sample) < _OPENING_BYTES or not line.isascii() or b"\0" in line:
                sample += line
    return _detect(bytes(sample)) or "utf-8"


def unicode_encoding(opening: bytes) -> str | None:
    """Return the encoding of a text's opening if it is UTF-16, UTF-32 or marked as UTF-8."""
    encoding = _detect(opening)
    return encoding if encoding.startswith(("utf-16", "utf-32", "utf-8-sig")) else None


def _detect(content: bytes) -> str:
    """Return the encoding that chardet finds, or "" if it takes the bytes for binary data."""
    import chardet  # It is imported here so that a child process that reads no text starts sooner.

    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        compat_names=False,
    )
    name = found["encoding"] or ""
    return "utf-8" if name == "ascii" else _WIDER.get(name, name)


def _codec_for(label: str) -> str:
    """Return the codec for a declared label. A label that names no usable codec means UTF-8."""
    try:
        name = codecs.lookup(label).name
        b"\xff".decode(name, errors="replace")  # Codecs such as base64 and idna refuse this.
    except (LookupError, ValueError):
        return "utf-8"
    # As in browsers, a false claim to be UTF-16 or UTF-32 also means UTF-8.
    return "utf-8" if name.startswith("utf") else _WIDER.get(name, name)
