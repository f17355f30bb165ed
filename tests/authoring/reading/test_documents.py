import pytest

from authoring.errors import InputError
from authoring.outside.corpus import IndexedDocument
from authoring.reading.documents import read_documents

ROW = '{"URL": " https://a.test/ ", "title": 1984, "text": "A novel."}\n'
NOVEL = IndexedDocument("https://a.test/", "1984", "A novel.")


def test_a_folder_gives_its_pages_texts_and_rows(tmp_path, caplog):
    (tmp_path / "inner").mkdir()
    files = {
        "a mill.html": "<title>Mill</title><p>One<p>Two",
        "inner/notes.txt": "Three",
        "rows.jsonl": ROW,
        "scan.pdf": "%PDF-1.7",
        ".hidden": "Four",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert list(read_documents([tmp_path])) == [
        IndexedDocument((tmp_path / "a mill.html").as_uri(), "Mill", "One\n\nTwo"),
        IndexedDocument((tmp_path / "inner/notes.txt").as_uri(), "notes", "Three"),
        NOVEL,
    ]
    assert "scan.pdf" in caplog.text


def test_rows_are_recognised_under_any_name(tmp_path):
    (tmp_path / "rows.txt").write_text(ROW, encoding="utf-16")
    assert list(read_documents([tmp_path / "rows.txt"])) == [NOVEL]


@pytest.mark.parametrize(
    ("row", "reason"),
    [('{"text": "a"}', "no url"), ('{"url": "a", "text": ["b"]}', "not text"), ("{", "JSON")],
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, row, reason):
    (tmp_path / "rows.jsonl").write_text(f"{ROW}\n{row}")
    with pytest.raises(InputError, match=rf"rows\.jsonl, line 3: .*{reason}"):
        list(read_documents([tmp_path / "rows.jsonl"]))


def test_a_path_without_documents_is_refused(tmp_path):
    with pytest.raises(InputError, match="no documents"):
        list(read_documents([tmp_path]))
    with pytest.raises(InputError, match="Cannot read"):
        list(read_documents([tmp_path / "missing.jsonl"]))
