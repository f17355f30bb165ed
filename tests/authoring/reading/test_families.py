import gzip
import io
import lzma
import sys

import av
import pyarrow
import pytest
from PIL import Image, ImageDraw
from pyarrow import parquet

from authoring.errors import InputError
from authoring.reading import child_process
from authoring.reading.extract import Extract
from authoring.reading.formats import FileFormat, detect
from authoring.reading.isolation import extract_in_child
from authoring.reading.read import read
from authoring.rules.text.quotes import find_quote
from schemas.sources import Passage
from tests.files import PAST_LIMITS, links, pdf, tarred, workbook, zipped


def picture(kind):
    image, file = Image.new("RGB", (400, 80), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((20, 20), "Built in 1896", "black", font_size=32)
    image.save(file, kind, dpi=(200, 200))
    return file.getvalue()


def columns():
    file = io.BytesIO()
    parquet.write_table(pyarrow.table({"mill": ["Ash", "Tay"], "year": [None, 1896.0]}), file)
    return file.getvalue()


def opendocument(kind, body):
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<d><body><{kind}>{body}</{kind}></body></d>",
        }
    )


WORD = """<document><p><r><t>Mills</t></r></p><tbl><tr><tc><p><r><t>Tay</t></r></p></tc><tc><p>\
<r><t>18</t></r><del><r>69</r></del><r><t>96</t></r></p></tc></tr></tbl></document>"""
SLIDES = {
    "ppt/presentation.xml": """<p xmlns:r="r"><sldIdLst><sldId r:id="r1"/><sldId r:id="r0"/>
        </sldIdLst></p>""",
    "ppt/_rels/presentation.xml.rels": links("slide", "slides/a.xml", "slides/b.xml"),
    "ppt/slides/a.xml": "<sld><p><r><t>Tay 1896</t></r></p></sld>",
    "ppt/slides/b.xml": "<sld/>",
}
SHEET = {
    "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
    "META-INF/manifest.xml": "<manifest/>",
    "content.xml": '<table:table table:name="Mills"><table:table-row><table:table-cell '
    'office:string-value="Tay"/><table:table-cell office:value="1896"/></table:table-row>'
    "</table:table>",
}
BOOK = {
    "META-INF/container.xml": '<c><rootfile full-path="o/book.opf"/></c>',
    "o/book.opf": '<p><item id="a" href="ch%201.html"/><itemref idref="a"/></p>',
    "o/ch 1.html": "<p>Tay 1896",
}
FAMILIES = [
    ("PDF", pdf([["Mills"], ["The river Tay", "1896 mill"]]), "page 2"),
    ("Word", zipped({"word/document.xml": WORD}), "paragraph 2"),
    ("PowerPoint", zipped(SLIDES), "slide 2"),
    ("OpenDocument text", opendocument("text", "<p>Tay<s/>1896</p>"), "paragraph 1"),
    (
        "OpenDocument slides",
        opendocument("presentation", "<page><p>Tay 1896</p></page>"),
        "slide 1",
    ),
    ("Excel", workbook({"B2": "Mill"}, {"C4": "Tay", "D4": 1896}), "Mills!C4:D4"),
    ("OpenDocument spreadsheet", zipped(SHEET), "Mills!A1:B1"),
    ("CSV", b'mill;year\r\n"Ash;\nOld";1,5\r\nTay;1896', "row 3"),
    ("Parquet", columns(), "row 2"),
    ("JSON", b'{"mills": [{"a": 1}, {"name": "T\\u0061y 1896"}]}', "$.mills[1].name"),
    ("XML", b'<?xml version="1.0"?><a><m/><m>Tay <b>1896</b></m></a>', "/a/m[2]"),
    ("ZIP", zipped({"a.tgz": gzip.compress(tarred("b", b"Tay 1896"))}), "a.tgz/b, paragraph 1"),
    ("xz", lzma.compress(pdf([["Tay 1896"]])), "page 1"),
    ("EPUB", zipped(BOOK), "ch 1.html, paragraph 1"),
    (
        "SRT",
        b"1\n00:00:21,5 --> 00:00:22,0\n<i>Tay</i>\n\n2\n00:00:23,0 --> 01:00:24,9\n1896",
        "0:21–1:00:24",
    ),
    (
        "WebVTT",
        b"WEBVTT\n\na\n00:21.000 --> 00:24.000 line:0\n<v Al>Tay\n1896\n\nNOTE",
        "0:21–0:24",
    ),
    ("ASS", b"[Script Info]\nDialogue: 0,0:00:21.00,0:00:24.00,A,,0,0,0,,Tay\\N1896", "0:21–0:24"),
]


@pytest.mark.parametrize(("name", "content", "place"), FAMILIES, ids=[row[0] for row in FAMILIES])
def test_each_family_is_known_by_its_content_and_gives_places(name, content, place):
    reading = read(content)
    assert (reading.format, reading.problem) == (name, "")
    assert find_quote(reading.passages, "Tay 1896") == Passage(text="Tay 1896", locator=place)
    for cut in range(1, len(content), len(content) // 10):
        Extract().take(content[:cut], detect(content))  # no error escapes


def test_a_quote_in_a_workbook_has_its_very_cell():
    passages = read(workbook({"B2": "Ash", "AB2": "The Tay mill", "AC2": 1.5})).passages
    assert find_quote(passages, "Tay").locator == "Mills!AB2"


def test_a_raised_digit_does_not_change_a_number():
    passages = read(b"<p>10<sup>2</sup> mills<sup>3</sup> shut").passages
    assert find_quote(passages, "10² mills shut")
    assert not find_quote(passages, "102")


def test_a_transcript_is_quoted_without_its_line_numbers():
    lines = ["11 came on for oral", "12 argument before the", "13 Court."]
    for content in (pdf([lines]), "\n".join(lines).encode(), "\n\n".join(lines).encode()):
        assert find_quote(read(content).passages, "oral argument before the Court.")


def test_scans_and_pictures_are_recognised():
    passages = read(zipped({"a.pdf": picture("PDF"), "b.jpg": picture("JPEG")})).passages
    assert [(passage.locator, passage.text) for passage in passages] == [
        ("a.pdf, page 1", "Built in 1896"),
        ("b.jpg, image", "Built in 1896"),
    ]


def test_without_ocr_a_picture_says_how_to_add_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    extract = Extract()
    extract.take(picture("PNG"), FileFormat("PNG", "image"))
    assert "[ocr]" in extract.problems[0]


def test_a_video_without_subtitles_is_kept():
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as video:
        stream = video.add_stream("mpeg4", width=16, height=16)
        video.mux(stream.encode(av.VideoFrame(16, 16, "yuv420p")) + stream.encode())
    reading = read(file.getvalue())
    assert (reading.format, reading.modality, reading.passages) == ("MP4", "video", ())
    assert "no subtitles" in reading.problem


def test_a_rare_format_is_named():
    reading = read(b"8BPS\0\1" + bytes(100))
    assert (reading.format, reading.modality) == ("PSD", "image")
    assert reading.problem


def test_a_damaged_member_is_named_and_spares_the_rest():
    reading = read(zipped({"a.pdf": "%PDF-1.7", "b.txt": "Tay"}))
    assert reading.problem == "a.pdf, This PDF file is damaged or encrypted."
    assert reading.passages == (Passage(text="Tay", locator="b.txt, paragraph 1"),)


def test_xml_does_not_read_other_files(tmp_path):
    (tmp_path / "a").write_text("private")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "a").as_uri()}">]>'
    passages = read(f'<?xml version="1.0"?>{doctype}<a>Tay &e;</a>'.encode()).passages
    assert [passage.text for passage in passages] == ["Tay"]


@pytest.mark.parametrize(
    ("code", "seconds", "problem"),
    [
        ("import time; time.sleep(60)", 0.2, "stopped after"),
        ("import os; os._exit(139)", 60, "crashed"),
        (
            "import authoring.reading.child_process as c; "
            "c.limit_resources(360); bytes(c.MAX_MEMORY_BYTES); print(0)",
            60,
            "memory",
        ),
    ],
)
def test_a_parser_that_fails_leaves_a_problem(code, seconds, problem, monkeypatch):
    monkeypatch.setattr(child_process, "_COMMAND", (sys.executable, "-P", "-c", code))
    extract = extract_in_child(b"", FileFormat("PDF"), "", seconds=seconds)
    assert problem in extract.problems[0]


@pytest.mark.parametrize("case", PAST_LIMITS)
def test_a_file_past_a_limit_is_refused_by_its_name(case):
    with pytest.raises(InputError, match=f"the {case.partition(',')[0]} limit"):
        read(PAST_LIMITS[case]())
