"""This module reads EPUB books, whose chapters are web pages."""

import posixpath
from urllib.parse import unquote

from authoring.reading.archives import ZipPackage
from authoring.reading.extract import Extract, UnreadableFileError
from authoring.reading.formats import HTML, FileFormat
from authoring.reading.trees import parse_xml


def read_epub(content: bytes, extract: Extract) -> None:
    package = ZipPackage(content, extract)
    path = parse_xml(package.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    book = parse_xml(package.read(path))
    extract.title = book.findtext(".//{*}title", "")
    files = {item.get("id"): unquote(item.get("href")) for item in book.iter("{*}item")}
    locked = set()
    if "META-INF/encryption.xml" in package.zip.namelist():
        locks = parse_xml(package.read("META-INF/encryption.xml"))
        locked = {unquote(lock.get("URI")) for lock in locks.iter("{*}CipherReference")}
    for chapter in book.iter("{*}itemref"):
        file = files[chapter.get("idref")]
        name = posixpath.normpath(posixpath.join(posixpath.dirname(path), file))
        if name in locked:
            raise UnreadableFileError("This e-book is encrypted.")
        extract.take_member(file, package.read(name), FileFormat(HTML))
