import json

import pytest

from authoring.errors import InputError
from authoring.evidence.sources import save_sources
from authoring.outlines.pasting import start_from_finished
from authoring.people.permissions import OWNER
from authoring.questions import editing, views
from authoring.questions.undo import undo
from tests.authoring.outlines.harbour import FLEET, LIFE, ferry, quoted, written

PAGE = b"<html><title>Our fleet</title><p>First came the Morning Tern.</p>"


@pytest.fixture
def who(harbour):
    return harbour, OWNER, editing.new_question(harbour, OWNER, "s")


def paste(who, outline):
    return start_from_finished(*who, json.dumps(outline), "", "", [], [])


def test_an_outline_goes_into_the_working_copy_only(who):
    assert paste(who, ferry()) == []
    assert written(editing.read_working_copy(*who)) == ferry()
    assert views.show(*who).draft.question == ""


def test_a_finished_question_gets_clauses_and_every_source_that_can_be_saved(who):
    question, files = ferry()["question"], [("fleet.html", PAGE), ("empty.txt", b"")]
    arguments = (question, "Morning Tern", "History", [LIFE, " ", "nonsense"], files)
    problems = start_from_finished(*who, *arguments)
    draft = editing.read_working_copy(*who)
    failed = [one.message.split()[0] for one in problems if one.code == "source_not_saved"]
    assert failed == ["nonsense", "empty.txt"]
    assert written(draft)["sources"] == [LIFE, "fleet.html"]
    assert len(draft.clues) > 1
    assert all(clue.kind == "sentence" and clue.text in question for clue in draft.clues)
    assert (draft.anchor_node.label, draft.topic) == ("Morning Tern", "History")
    start_from_finished(*who, *arguments)
    assert editing.read_working_copy(*who) == draft


def test_a_pasted_outline_may_name_the_dropped_files(who):
    outline = ferry() | {"answer_evidence": quoted("fleet.html", "the Morning Tern")}
    text = f"Sure!\n```json\n{json.dumps(outline)}\n```"
    assert start_from_finished(*who, text, "", "", [], [("fleet.html", PAGE)]) == []
    assert written(editing.read_working_copy(*who)) == outline


def test_a_finished_question_needs_its_answer(who):
    with pytest.raises(InputError, match="both"):
        start_from_finished(*who, "Which ship?", " ", "", [LIFE], [])


def test_several_sources_are_saved_at_once(who):
    files = [("fleet.html", PAGE), ("again.html", PAGE), ("empty.txt", b"")]
    saved, problems = save_sources(*who, [LIFE, FLEET, LIFE], files)
    assert tuple(saved) == editing.read_working_copy(*who).sources
    assert (len(saved), len(problems)) == (3, 1)


def test_a_pasted_outline_says_what_it_removed(who):
    paste(who, ferry())
    before = editing.read_working_copy(*who)
    assert paste(who, ferry()) == []
    removed = paste(who, {"question": "Who kept bees?", "answer": "Bo"})[0].message
    for part in ("the clue “trained a woman”", "the node “Ada Lind”", "5 citations", "Undo"):
        assert part in removed
    assert undo(*who) == before


def test_a_file_that_cannot_be_read_is_kept_and_named(who):
    files = [("cut.pdf", b"%PDF-1.4\n1 0 obj\n<<"), ("fleet.html", PAGE)]
    saved, (problem,) = save_sources(*who, [], files)
    assert len(saved) == 2
    assert problem.startswith("cut.pdf was saved, but it has no text to quote. This PDF")


@pytest.mark.parametrize(
    ("own", "title"),
    [("10811.exe", "a.html"), ("Microsoft Word - b.doc", "a.html"), ("Node.js", "Node.js")],
)
def test_an_upload_whose_title_is_a_file_name_takes_its_own_name(who, own, title):
    (saved,), _ = save_sources(*who, [], [("a.html", PAGE.replace(b"Our fleet", own.encode()))])
    assert saved.title == title
