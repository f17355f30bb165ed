import json
import re

from authoring.reading.read import read
from authoring.rules.text.quotes import find_quote

PLACES = {
    "federal-register-737max.pdf": ("PDF", "page 1"),
    "scotus-transcript.pdf": ("PDF", "page 1"),
    "nics-table.pdf": ("PDF", "page 1"),
    "autogen-abstract.docx": ("Word", r"paragraph \d+"),
    "nebraska-1033.xlsx": ("Excel", r"NE data![A-Z]\d+"),
    "education-recipients.csv": ("CSV", "row [13]"),
    "countries.parquet": ("Parquet", "row 2"),
    "wikipedia-zh-extracts.zip": ("ZIP", r"extracts/Q3918\.txt, paragraph 1"),
    "elephants-dream.en.vtt": ("WebVTT", "0:21–0:24"),
    "elephants-dream.ja.vtt": ("WebVTT", r"0:22–0:2\d"),
    "sintel.en.srt": ("SRT", r"2:28–2:3\d"),
    "scanned-page.png": ("PNG", "image"),
    "nasa-webb.mp4": ("MP4", "0:00–0:08"),
}


def changed(quote):
    """The quote with each number changed in turn, and each name or Chinese word."""
    for found in re.finditer(r"\d+", quote):
        yield f"{quote[: found.start()]}{int(found[0]) + 7919}{quote[found.end() :]}"
    for found in re.finditer(r"[A-Z]\w+|[\u4e00-\u9fff]{2,}", quote):
        yield f"{quote[: found.end() - 1]}q{quote[found.end() :]}"


def test_every_quote_is_found_in_its_place_and_no_changed_one(data):
    for line in (data / "pages" / "index.jsonl").read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        reading = read((data / "pages" / entry["file"]).read_bytes())
        if entry["file"] == "jfk.flac":
            assert (reading.format, reading.modality, reading.passages) == ("FLAC", "audio", ())
            assert "speech" in reading.problem
            continue
        formats, place = PLACES.get(entry["file"], ("HTML|plain text", r"paragraph \d+"))
        assert re.fullmatch(formats, reading.format), entry["file"]
        for quote in entry["quotes"]:
            found = find_quote(reading.passages, quote)
            assert found, (quote, reading.problem)
            assert re.fullmatch(place, found.locator), quote
            assert find_quote(reading.passages, found.text) == found
            for other in changed(quote):
                assert not find_quote(reading.passages, other), other
