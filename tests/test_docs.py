"""The manual is short, its links lead somewhere, its examples run, and its reference is current."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from xlsxwriter import Workbook

from app.cli.main import run
from authoring.settings import Settings
from tests.promises.reference import DOCS, pages
from tests.promises.tour import connect, services, toured

README = DOCS.parent / "README.md"
PAGES = sorted(DOCS.glob("*.md"))
MOST_PAGES, MOST_WORDS = 22, 24_000


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = filter(None, (one.attrs.get("href") or one.attrs.get("src") for one in inline))
    for target in targets:
        if not target.startswith("https://"):
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    found = tokens(page)
    titles = [found[n + 1].content for n, one in enumerate(found) if one.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def examples(page, language):
    found = tokens(page)
    return [
        one.content
        for n, one in enumerate(found)
        if one.info == language and not found[n - 1].content.startswith("<!-- not run: ")
    ]


def test_links_resolve():
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in (README, *PAGES)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - {path for path, _ in links(README)} == set()


def test_the_manual_is_short():
    """Words are counted as `wc -w` counts them, with the README and the generated pages."""
    manual = [README, *DOCS.rglob("*.md")]
    assert len(manual) <= MOST_PAGES
    assert sum(len(page.read_text().split()) for page in manual) <= MOST_WORDS


def test_the_code_names_only_pages_that_exist():
    root = DOCS.parent
    folders = ("app", "authoring", "deploy", "exports", "schemas", "scripts", "tests")
    files = [file for folder in folders for file in (root / folder).rglob("*") if file.is_file()]
    missing = [
        f"{file.relative_to(root)}: {page}"
        for file in files
        if file.suffix in ("", ".py", ".toml", ".yaml")
        for page in re.findall(r"(?<![\w/])docs/([\w.-]+\.md)", file.read_text(errors="ignore"))
        if not (DOCS / page).exists()
    ]
    assert missing == []


def test_the_reference_is_current():
    for path, text in pages().items():
        assert path.read_text() == text, "Run scripts/reference."


def test_examples_of_python_and_settings():
    for page in PAGES:
        for code in examples(page, "python"):
            exec(code, {})
        for text in examples(page, "toml"):
            values = tomllib.loads(text)
            if values.keys() & Settings.model_fields.keys():
                Settings(**values)


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p, "sh")], ids=lambda p: p.stem)
def test_shell_examples(page, built_once, tmp_path, monkeypatch, serve, capsys):
    folder, printed = toured(built_once)
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "here"))
    connect(serve(services))
    write_files(page)
    said = dict(reversed(printed))
    known = {"ID": said["show"]["id"], "RUN": said["eval run"]["run"], "ITEM": "Q901"}
    for line in "".join(examples(page, "sh")).splitlines():
        if words := shlex.split(line, comments=True):
            assert words[0] == "backtrail", f"Put <!-- not run: WHY --> above: {line}"
            status = run([known.get(word, word) for word in words[1:]])
            assert status == line.endswith("# exits with 1"), (line, capsys.readouterr())


def write_files(page):
    """Those that the examples read, beside the tour's own. A page's own start with their name."""
    Path("questions.csv").write_text("question,answer\nWhich ferry sank twice?,Petrel\n")
    with Workbook("questions.xlsx") as book:
        for name, heading in (("Final", "Riddle"), ("First", "question")):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, [heading, "answer"])
            sheet.write_row(1, 0, ["Which ferry sank twice?", "Petrel"])
    for text in examples(page, "toml"):
        if name := re.match(r"# (\w+\.toml)\n", text):
            Path(name[1]).write_text(text)
    if page.name == "outlines.md":
        Path("outline.json").write_text(*examples(page, "json"))
