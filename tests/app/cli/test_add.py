import gzip
import json
import re
import shutil
from pathlib import Path

import pytest

from authoring.people.permissions import OWNER
from authoring.questions.editing import change
from authoring.workspace import open_workspace
from tests.authoring.outlines.harbour import FLEET, LIFE, PAGES, ferry
from tests.promises.tour import jsonl

PROMISES = Path(__file__).parents[2] / "promises"


@pytest.fixture
def no_graph(ask, monkeypatch):
    monkeypatch.setenv("BACKTRAIL_SEARCH_ENGINE", "corpus")
    monkeypatch.setenv("BACKTRAIL_FETCH_ARCHIVE_URL", "off")
    ask("init")
    ask("set", "create", "s")
    pages = ({"url": url, "title": "A page", "text": text} for url, text in PAGES.items())
    ask("corpus", "load", jsonl("corpus.jsonl", *pages))


@pytest.fixture
def add(no_graph, ask):
    """Add outlines to "s" from one file, and give the questions that are printed."""
    ask("graph", "load", PROMISES / "world.ttl")

    def added(*outlines, options=(), status=0):
        file = jsonl("outlines.jsonl", *outlines)
        return ask("add", file, "--set", "s", *options, status=status)["questions"]

    return added


def test_adding_twice_or_as_a_dry_run_adds_nothing(add, ask):
    (tried,) = add(ferry(), options=["--dry-run"])
    assert (tried["id"], tried["checks"]["evidence"]["status"]) == (None, "passed")
    assert ask("list", "--set", "s")["questions"] == []
    first, second = add(ferry(), ferry())
    assert (first["outcome"], second["outcome"], second["id"]) == (
        "added",
        "unchanged",
        first["id"],
    )
    assert ask("show", first["id"])["outline"] == ferry()
    (other,) = add(ferry() | {"why_one": "It is so."}, status=1)
    assert [problem["code"] for problem in other["problems"]] == ["already_in_set"]
    ask("edit", first["id"], "--question", "Which ship was it?")
    assert add(ferry())[0]["id"] == first["id"]
    assert len(ask("list", "--set", "s")["questions"]) == 1


def test_an_outline_with_a_problem_is_stored_and_can_be_mended(add, ask, say):
    (added,) = add(ferry() | {"answer_evidence": []}, status=1)
    assert "Nothing shows the answer" in say("add", "outlines.jsonl", "--set", "s", status=1).out
    replace = ["--replace", added["id"]]
    assert add(ferry(), options=[*replace, "--dry-run"])[0]["outline"] == ferry()
    assert ask("show", added["id"])["revision"] == 1
    assert [add(ferry(), options=replace)[0]["revision"] for _ in range(2)] == [2, 2]
    assert add(ferry(), options=["--replace", "nothing"], status=2) == []
    ask("set", "create", "other")
    refused = ask("add", "outlines.jsonl", "--set", "other", *replace, status=2)
    assert "is in the set 's'" in refused["error"]


def test_a_bad_line_or_file_is_named_and_loses_no_other(add, ask):
    file = jsonl("three.jsonl", {"question": "Who?", "answer": ""}, ferry(), ferry() | {"hint": 1})
    said = ask("add", "absent.json", file, "--set", "s", status=2)
    places = [(one["file"], one["line"]) for one in said["skipped"]]
    assert places == [("absent.json", None), (file, 1), (file, 3)]
    assert len(said["questions"]) == len(ask("list", "--set", "s")["questions"]) == 1


@pytest.mark.usefixtures("no_graph")
def test_a_graph_that_cannot_be_asked_is_inconclusive(ask):
    (added,) = ask("add", jsonl("one.jsonl", ferry()), "--set", "s", status=3)["questions"]
    assert "graph_not_asked" in [problem["code"] for problem in added["problems"]]
    ask("graph", "load", PROMISES / "world.ttl")
    (mended,) = ask("add", "one.jsonl", "--set", "s", "--replace", added["id"])["questions"]
    assert mended["outline"] == ferry()


@pytest.mark.usefixtures("add")
def test_a_script_can_search_read_and_list_facts(ask):
    assert [hit["url"] for hit in ask("search", "passengers")["hits"]] == [FLEET]
    assert ask("capture", FLEET, "--text")["text"] == PAGES[FLEET]
    facts = {fact.pop("property"): fact for fact in ask("facts", "Q901")["facts"]}
    assert facts["P69"] == {"label": "educated at", "value": "Orvane College", "item": "Q904"}
    assert facts["P570"] == {"label": "date of death", "value": "2 March 1935", "item": None}
    assert "no item" in ask("facts", "Q404", status=2)["error"]
    assert "empty" in ask("search", " ", status=2)["error"]


def test_an_added_question_survives_export_and_import(add, ask):
    add(ferry())
    ask("export", "--set", "s", "--format", "jsonl", "--out", "out.jsonl", "--drafts")
    ask("set", "create", "copy")
    ask("import", "out.jsonl", "--set", "copy")
    assert ask("show", ask("list", "--set", "copy")["questions"][0]["id"])["outline"] == ferry()


def test_a_past_release_is_exported_with_the_same_questions_byte_for_byte(ask, root):
    shutil.unpack_archive(PROMISES / "0.1.0" / "workspace.zip", root)
    shutil.unpack_archive(PROMISES / "0.1.0" / "exports" / "jsonl.zip", "then")
    ask("export", "--set", "trails", "--format", "jsonl", "--release", 1, "--out", "now.jsonl")
    assert Path("now.jsonl").read_bytes() == Path("then/questions.jsonl").read_bytes()


@pytest.mark.usefixtures("add")
def test_import_keeps_an_outline_and_fetches_nothing(ask, serve, monkeypatch):
    url = serve(lambda request: pytest.fail("It was fetched."))
    monkeypatch.setenv("BACKTRAIL_FETCH_ALLOW_HOSTS", json.dumps([url.removeprefix("http://")]))
    unheld = json.loads(json.dumps(ferry()).replace(LIFE, url).replace("painter", "woman"))
    others = [
        {"question": "Who sailed?", "answer": "Ada", "clues": ["sailed"]},
        {"question": "Who rowed?", "answer": "Ada", "hints": "She had oars."},
    ]
    said = ask("import", jsonl("rows.jsonl", ferry(), unheld, *others), "--set", "s")
    told = sorted(note[-2] for note in said["notes"] if "backtrail add" in note)
    assert (said["imported"], told) == (4, ["2", "3", "4"])
    whole, partly = (ask("show", one["id"]) for one in ask("list", "--set", "s")["questions"][:2])
    assert whole["outline"] == ferry()
    assert partly["outline"]["nodes"] == ferry()["nodes"]
    assert partly["checks"]["evidence"]["reason"] == "Cite clues 2, 3."
    ask("export", "--set", "s", "--format", "jsonl", "--out", "out.jsonl", "--drafts")
    assert url in json.loads(Path("out.jsonl").read_text().splitlines()[1])["addresses"]
    assert ask("import", "rows.jsonl", "--set", "s")["imported"] == 0


@pytest.fixture
def real_outlines(data, no_graph, ask):
    """The real outlines' files, with the texts that they cite loaded into the corpus."""
    files = sorted((data / "outlines").glob("*.json"))
    cited = {url for file in files for url in re.findall(r'"(https://[^"]+)"', file.read_text())}
    rows = []
    for name in ("articles", "obscure"):
        with gzip.open(data / "wikipedia" / f"{name}.jsonl.gz", "rt") as lines:
            rows += [row for row in map(json.loads, lines) if row["url"] in cited]
    assert {row["url"] for row in rows} == cited
    ask("corpus", "load", jsonl("real.jsonl", *rows))
    return files


def with_one_detail_changed(quote):
    """Yield the quote once for each of its numbers and names, with that one changed."""
    for detail in list(re.finditer(r"\d+|\b[A-Z]\w+", quote)) or re.finditer(r"\w+$", quote):
        other = str(int(detail[0]) + 1) if detail[0].isdecimal() else "Quillhaven"
        yield quote[: detail.start()] + other + quote[detail.end() :]


def test_real_outlines_are_added_and_given_back_and_no_changed_quote_is_cited(real_outlines, ask):
    added = ask("add", *real_outlines, "--set", "s")["questions"]
    assert [question["problems"] for question in added] == [[], [], [], []]
    changed, numbers = [], []
    for file, question in zip(real_outlines, added, strict=True):
        outline = json.loads(file.read_bytes())
        assert ask("show", question["id"])["outline"] == outline
        assert question["checks"]["evidence"]["status"] == "passed"
        lists = {n: clue.get("evidence", []) for n, clue in enumerate(outline["clues"], 1)}
        for number, evidence in (lists | {None: outline["answer_evidence"]}).items():
            for one in evidence:
                quote = one["quote"]
                for one["quote"] in with_one_detail_changed(quote):
                    changed.append(json.loads(json.dumps(outline)))
                    numbers.append(number)
                one["quote"] = quote
    ask("set", "create", "changed")
    file = jsonl("changed.jsonl", *changed)
    tried = ask("add", file, "--set", "changed", "--dry-run", status=1)["questions"]
    assert len(tried) > 100
    for number, question in zip(numbers, tried, strict=True):
        first, *others = question["problems"]
        assert (first["code"], first["clue"]) == ("quote_not_found", number)
        assert "The nearest passage is" in first["message"]
        assert {problem["code"] for problem in others} <= {"answer_uncited"}
        if number:
            assert "evidence" not in question["outline"]["clues"][number - 1]
            assert question["checks"]["evidence"]["status"] == "failed"
        else:
            assert "answer_evidence" not in question["outline"]


def test_edits_that_are_in_no_revision_are_mentioned(add, ask, say, root):
    (added,) = add(ferry())
    commands = (
        ("show", added["id"]),
        ("list", "--set", "s"),
        ("add", "outlines.jsonl", "--set", "s", "--replace", added["id"]),
    )
    for is_edited in (False, True):
        for command in commands:
            fields = ask(*command)
            assert fields.get("questions", [fields])[0]["has_working_copy"] is is_edited
            assert ("Your working copy" in say(*command).out) is is_edited
        change(open_workspace(root), OWNER, added["id"], lambda draft: draft.but(why_one="So."))


def test_all_that_show_prints_can_be_added(add, ask):
    (added,) = add(ferry())
    (again,) = add(ask("show", added["id"]))
    assert (again["id"], again["outcome"]) == (added["id"], "unchanged")


@pytest.mark.usefixtures("no_graph")
def test_search_puts_a_quoted_phrase_first(ask):
    texts = {"near": "Lind met Ada there. " * 9, "exact": "It rained. " * 50 + "Ada Lind left."}
    pages = ({"url": f"https://{key}.test/", "title": key, "text": texts[key]} for key in texts)
    ask("corpus", "load", jsonl("more.jsonl", *pages))
    assert ask("search", "Ada Lind")["hits"][0]["title"] == "near"
    *with_phrase, last = (hit["title"] for hit in ask("search", '"Ada Lind"')["hits"])
    assert ("exact" in with_phrase, last) == (True, "near")
