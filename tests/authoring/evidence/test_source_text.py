"""Laying a saved source out, locating quotes in it, and selecting its words."""

import gzip
import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.errors import InputError
from authoring.evidence.source_text import SourceText, open_source_text
from authoring.evidence.sources import store_source
from authoring.people.permissions import OWNER
from authoring.questions.editing import new_question
from authoring.questions.held_texts import HeldTexts
from authoring.reading.read import read
from authoring.rules.gate.quotes import find_cited_quote
from schemas.sources import Passage, Reading
from tests.builders import SET
from tests.exports.bundles import workspace_in
from tests.files import pdf, workbook, zipped

PROSE = " ".join(["The mill stood by the river, and was sold twice before the war began."] * 4)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return workspace_in(tmp_path_factory.mktemp("reader"))


@pytest.fixture(scope="module")
def opened(workspace):
    def text_of(content, reading=None, name=""):
        reading = reading or read(content, name=name)
        source = store_source(workspace, content, reading, "")
        return SourceText(HeldTexts(workspace.root, workspace.files), source, reading)

    return text_of


def document_of(text):
    return json.loads(gzip.decompress(text.document()))


def blocks_of(text):
    """Each block's kind and its label, words or cells."""
    blocks, shown = document_of(text)["blocks"], []
    ends = [*(block[0] for block in blocks[1:]), len(text.text)]
    for (start, kind, label, cells), end in zip(blocks, ends, strict=False):
        edges = [*(cell[0] for cell in cells), end]
        words = [text.text[a:b].strip() for a, b in pairwise(edges)]
        shown.append((kind, *filter(None, [label, words or text.text[start:end].strip()])))
    return shown


def assert_all_is_shown(text):
    """Blocks are in order, each row is in a table, and no words lie outside what is drawn."""
    blocks = blocks_of(text)
    drawn = []
    for before, (kind, *parts), raw in zip(
        [("",), *blocks], blocks, document_of(text)["blocks"], strict=False
    ):
        if kind in ("row", "header"):
            assert before[0] in ("table", "sheet", "row", "header")
        if kind not in ("break", "table", "sheet"):
            drawn += ["".join(part) for part in parts[bool(raw[2]) :]]
    assert "".join("".join(drawn).split()) == "".join(text.text.split())


def test_a_web_page_keeps_its_headings_lists_and_tables(opened):
    page = """<html><nav><h2>Menu</h2></nav><h1>Mills</h1><p>One\ufeff<br>two<ul><li>Ash</ul>
    <table><caption>Built</caption><tr><th>Year<th>Mill<th>River
    <tr><td rowspan=2>1896<td>Ash<td><ul><li>Tay<li>Earn</ul><tr><td><td>Dee
    <tr><td colspan=3>Both burnt</table>After<script><td>no</script>"""
    assert blocks_of(opened(page.encode())) == [
        ("menu", "Menu"),
        ("h1", "Mills"),
        ("text", "One"),
        ("line", "two"),
        ("item", "Ash"),
        ("caption", "Built"),
        ("table",),
        ("header", ["Year", "Mill", "River"]),
        ("row", ["1896", "Ash", "Tay\nEarn"]),
        ("row", ["", "", "Dee"]),
        ("row", ["Both burnt"]),
        ("text", "After"),
    ]


def test_a_table_that_only_arranges_a_page_is_shown_as_prose(opened):
    page = f"<html><table><tr><td>Home<td><h1>Mills</h1><p>{PROSE}<tr><td>a<td>b</table>"
    assert [kind for kind, _ in blocks_of(opened(page.encode()))] == ["text", "h1", "text", "text"]


def test_a_word_file_has_headings_in_any_language_and_tables(opened):
    def row(*cells):
        return "<tr>" + "".join(f"<tc><p><t>{cell}</t></p></tc>" for cell in cells) + "</tr>"

    body = f'<p><pPr><pStyle val="Titre2"/></pPr><t>Mills</t></p><tbl>{row("Mill", "Year")}'
    files = {
        "word/document.xml": f"<document>{body}{row('Ash Mill', 1896)}</tbl></document>",
        "word/styles.xml": '<s><style styleId="Titre2"><name val="heading 2"/></style></s>',
    }
    assert blocks_of(opened(zipped(files))) == [
        ("h2", "Mills"),
        ("table",),
        ("header", ["Mill", "Year"]),
        ("row", ["Ash Mill", "1896"]),
    ]


def test_plain_text_has_its_headings_guessed_but_not_in_a_list(opened):
    lines = ["Rivers\nTay\nEarn", PROSE, "", "History", "", "Early years", "Main article: Wool"]
    text = opened("\n".join([*lines, PROSE, "", "=== Sale ===", "It was sold."]).encode())
    assert [(kind, words) for kind, words in blocks_of(text) if kind.startswith("h")] == [
        ("h2", "History"),
        ("h3", "Early years"),
        ("h3", "=== Sale ==="),
    ]
    names = [name for *_, name in document_of(text)["contents"]]
    assert names == ["History", "Early years", "Sale"]


def test_a_reading_that_its_file_no_longer_gives_is_shown_from_its_passages(opened):
    passages = [Passage(text=text, locator="paragraph 1") for text in ("History", PROSE)]
    text = opened(b"<li>Other<li>words", Reading(format="HTML", passages=passages))
    assert blocks_of(text) == [("h2", "History"), ("text", PROSE)]


def test_pages_sheets_and_times_come_from_the_locators(opened):
    assert blocks_of(opened(pdf([["One."], [], ["Three."]]))) == [
        ("break", "Page 1"),
        ("text", "One."),
        ("break", "Page 3"),
        ("text", "Three."),
    ]
    book = workbook({"A1": "Census"}, {"A2": "Mill", "B2": "Year"}, {"A4": "Ash", "B4": 1896})
    assert blocks_of(opened(book)) == [
        ("break", "Mills"),
        ("sheet",),
        ("row", "1", "Census"),
        ("header", "2", "Mill\tYear"),
        ("row", "4", "Ash\t1896"),
    ]
    files = {"a.srt": "1\n00:00:21,5 --> 00:00:22,0\nTay", "b.json": '{"mill": "Ash"}'}
    assert blocks_of(opened(zipped(files))) == [
        ("break", "a.srt"),
        ("cue", "0:21", "Tay"),
        ("break", "b.json"),
        ("field", "$.mill", "mill: Ash"),
    ]


_TAGS = "table tr td th caption h1 h3 p li pre nav br sup script td\tcolspan=2 td\trowspan=2"
_PIECES = [f"<{close}{tag}>" for tag in _TAGS.split(" ") for close in ("", "/")]


@given(st.lists(st.sampled_from([*_PIECES, *["<tr><td>a<td>", "Tay ", "12", "e\u0301\n"] * 5])))
def test_no_markup_loses_or_reorders_a_word(opened, pieces):
    assert_all_is_shown(opened(f"<html><table><tr><td>x<td>y{''.join(pieces)}".encode()))


def test_a_huge_paragraph_is_cut_into_blocks(opened):
    text = opened(f"<html><p>{PROSE * 100}".encode())
    assert max(len(words) for _, words in blocks_of(text)) <= 6000
    assert_all_is_shown(text)


def test_real_files_are_shown_whole(opened, data):
    for name in ("wikipedia-time-loop-films.html", "aozora-sjis.html", "vim-tutor-gb2312.txt"):
        assert_all_is_shown(opened((data / "pages" / name).read_bytes()))


def test_a_repeated_value_is_cited_and_marked_in_its_own_cell(opened):
    rows = ["Ash\t138\t138"] * 3
    passages = [Passage(text=row, locator=f"Mills!A{n}:C{n}") for n, row in enumerate(rows, 1)]
    text = opened(b"x", Reading(format="Excel", passages=passages))
    start = text.text.index("138\n", 12)
    cell = text.quote_between(start, start + 3)
    assert cell == Passage(text="138", locator="Mills!C2")
    assert find_cited_quote(passages, cell.text, cell.locator) == cell
    assert text.span_of(cell.text, cell.locator) == (start, start + 3)
    assert text.quote_between(12, 23) == Passage(text="Ash 138 138", locator="Mills!A2:C2")


def test_a_quote_across_passages_is_marked_where_it_was_cited(opened):
    text = opened(b"<html><p>Go on<p>my son<p>Go on<p>my son<p>Taylor, by the Tay")
    assert text.span_of("on my", "paragraph 3") == (16, 21)
    assert text.span_of("tay", "paragraph 5") == (len(text.text) - 3, len(text.text))
    assert text.span_of("by the Dee", "paragraph 5") is None
    assert (text.offset_of("paragraph 2"), text.offset_of("top left")) == (6, None)


_WORDS = ["can't", "non-profit", "268", "000", "-5", "1.5%", "mill.[3]", "[12]", "“Tay”,", "inter-"]
_WORDS += ["磨坊三百", "🙂", "Ærø", "ﬁne", "(a)"]


@given(st.lists(st.lists(st.sampled_from(_WORDS), min_size=1, max_size=5), min_size=1), st.data())
def test_whatever_is_selected_can_be_cited(opened, paragraphs, data):
    text = opened(("<html>" + "".join(f"<p>a {' '.join(one)} z" for one in paragraphs)).encode())
    offsets = st.integers(0, len(text.text))
    start, end = sorted((data.draw(offsets), data.draw(offsets)))
    if any(map(str.isalpha, text.text[start:end])):
        quote = text.quote_between(start, end)
        assert quote.text in " ".join(text.text.split())
        assert find_cited_quote(text.reading.passages, quote.text, quote.locator)


def test_a_selection_without_words_or_of_too_many_is_refused(opened):
    text = opened(f"<html><p>Mills — {PROSE * 50}".encode())
    with pytest.raises(InputError, match="whole words"):
        text.quote_between(5, 8)
    with pytest.raises(InputError, match="fewer words"):
        text.quote_between(0, len(text.text))


def test_a_source_opens_once_its_copy_arrives(workspace):
    question_id, reading = new_question(workspace, OWNER, SET), read(b"It came late.")
    source = store_source(workspace, b"It came late.", reading, "")
    workspace.files.path(source.reading).unlink()
    assert open_source_text(workspace, OWNER, question_id, source) is None
    store_source(workspace, b"It came late.", reading, "")
    assert open_source_text(workspace, OWNER, question_id, source).text == "It came late."


def test_a_column_of_line_numbers_is_one_block(opened):
    passage = Passage(text="Filed\n1\n2\n3\n4\n5\nIt was argued in\n2009", locator="page 1")
    text = opened(b"transcript", Reading(format="PDF", passages=(passage,)))
    assert blocks_of(text)[1:] == [
        ("text", "Filed"),
        ("numbers", "1\n2\n3\n4\n5"),
        ("text", "It was argued in\n2009"),
    ]
