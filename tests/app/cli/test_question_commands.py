"""From import to export."""

import base64
import csv
import hashlib
import io
import json
from pathlib import Path

import pytest

OTHER = "Which Zürich engraver, raised on a barge, drew banknotes for three kingdoms before 1850?"
EXPORT = ("export", "--set", "s", "--format")


def statuses(question):
    return {name: check["status"] for name, check in question["checks"].items()}


def decoded(text, canary):
    data, key = base64.b64decode(text), hashlib.sha256(canary.encode()).digest()
    return bytes(byte ^ key[n % len(key)] for n, byte in enumerate(data)).decode()


@pytest.fixture
def attempts(ask):
    def record(question_id, *answers):
        for number, answer in enumerate(answers):
            ask("user", "add", f"p{number}", "--role", "reviewer")
            how = ("--answer", answer) if answer else ("--give-up",)
            shown = ask("attempt", question_id, "--by", f"p{number}", *how, "--minutes", 9)
        return shown

    return record


@pytest.fixture
def ready(add, ask, attempts):
    question_id = add(question=OTHER, answer="Jürg Näf", topic="art")
    assert ask("check", question_id)["questions"][0]["stage"] == "in_review"
    assert attempts(question_id, "jurg naf", None, None, None, None)["stage"] == "ready"
    return question_id


def test_a_question_goes_from_import_to_a_browsecomp_file(ready, add, ask):
    unchecked = add()

    result = ask(*EXPORT, "browsecomp", "--out", "new/q.csv")

    with Path("new/q.csv").open(newline="") as file:
        (row,) = csv.DictReader(file)
    assert decoded(row["problem"], row["canary"]) == OTHER
    assert decoded(row["answer"], row["canary"]) == "Jürg Näf"
    assert row["problem_topic"] == "Art"
    assert (result["exported"], result["release"]) == (1, 1)
    (held,) = result["held_back"]
    assert held["id"] == unchecked
    assert [why.split(":")[0] for why in held["reasons"]] == ["search", "models", "reviewers"]


def test_an_edit_closes_the_gate_but_leaves_the_release(ready, ask):
    ask(*EXPORT, "jsonl", "--out", "a.jsonl")

    edited = ask("edit", ready, "--question", OTHER.replace("three", "four"))

    assert (edited["revision"], statuses(edited)["models"]) == (2, "stale")
    assert edited == ask("show", ready)
    assert ask(*EXPORT, "jsonl", "--out", "b.jsonl", status=1)["exported"] == 0
    assert not Path("b.jsonl").exists()
    ask(*EXPORT, "jsonl", "--out", "c.jsonl", "--release", 1)
    assert json.loads(Path("c.jsonl").read_text())["question"] == OTHER


def test_a_wrong_export_freezes_no_release(ready, ask, root):
    for wrong in (
        ("parquet", "--out", "q"),
        ("jsonl", "--out", "."),
        ("jsonl", "--out", "one.jsonl/q"),
        ("jsonl", "--out", "q" * 300),
        ("jsonl", "--out", root / "backtrail.db"),
        ("jsonl", "--out", "q", "--drafts", "--release", 1),
    ):
        ask(*EXPORT, *wrong, status=2)
    assert "none yet" in ask(*EXPORT, "jsonl", "--out", "q", "--release", 1, status=2)["error"]


def test_drafts_are_exported_as_unchecked(add, ask):
    ask(*EXPORT, "jsonl", "--out", "d.jsonl", "--drafts", status=1)
    add()
    assert ask(*EXPORT, "jsonl", "--out", "d.jsonl", "--drafts")["release"] is None
    assert json.loads(Path("d.jsonl").read_text())["unchecked"]


def test_two_solvers_hold_a_question_back(add, ask, attempts):
    question_id = add()
    shown = attempts(question_id, "Robert Boyle", None, "Robert Boyle")
    assert statuses(shown)["reviewers"] == "failed"
    ask("check", question_id, status=1)


@pytest.mark.parametrize(
    ("script", "status", "search", "models"),
    [
        ({}, 0, "passed", "passed"),
        ({"answer": "Robert Boyle"}, 1, "passed", "failed"),
        ({"snippet": "Robert Boyle has died."}, 1, "failed", "passed"),
        ({"down": {"model"}}, 3, "passed", "inconclusive"),
        ({"down": {"search"}}, 3, "inconclusive", "passed"),
        ({"down": {"search"}, "answer": "Robert Boyle"}, 1, "inconclusive", "failed"),
    ],
)
def test_check_exits_by_its_worst_result(add, ask, outside, script, status, search, models):
    add()
    vars(outside).update(script)
    (question,) = ask("check", "--set", "s", status=status)["questions"]
    assert (statuses(question)["search"], statuses(question)["models"]) == (search, models)


def test_only_the_named_checks_run_and_decide(add, ask, outside):
    question_id = add()
    outside.answer = "Robert Boyle"
    (question,) = ask("check", question_id, "--only", "wording, search")["questions"]
    assert statuses(question)["models"] == "not_run"
    ask("check", question_id, "--only", "models", status=1)
    ask("check", question_id, "--only", "search")


def test_a_check_that_cannot_run_is_not_a_pass(add, ask, root):
    question_id = add()
    (root / "backtrail.toml").write_text("")
    (question,) = ask("check", question_id, "--only", "models", status=1)["questions"]
    assert statuses(question)["models"] == "not_run"


def test_wrong_input_is_refused_before_anything_is_sent_or_changed(add, ask, outside):
    question_id = add()
    ask("user", "add", "ann", "--role", "reviewer", "--set", "s")
    Path("empty.jsonl").touch()
    before, by_ann = ask("show", question_id), ("attempt", question_id, "--by", "ann")
    for wrong in (
        ("check",),
        ("check", question_id, "--set", "s"),
        ("check", question_id, "missing"),
        ("check", question_id, "--only", "model"),
        ("check", question_id, "--only", ""),
        ("show", "missing"),
        ("list", "--set", "missing"),
        ("edit", question_id),
        ("edit", question_id, "--answer", " "),
        ("user", "add", "bob", "--role", "king"),
        (*by_ann, "--minutes", 9),
        (*by_ann, "--minutes", 9, "--give-up", "--answer", "x"),
        (*by_ann, "--minutes", "nan", "--give-up"),
        (*by_ann, "--minutes", "ten", "--give-up"),
        ("attempt", question_id, "--by", "nobody", "--minutes", 9, "--give-up"),
        ("import", "missing.jsonl", "--set", "s"),
        ("import", "empty.jsonl", "--set", "s"),
    ):
        assert ask(*wrong, status=2)["error"]
    assert (ask("show", question_id), outside.calls) == (before, 0)


def test_import_lists_the_rows_that_it_skips(outside, ask):
    good = json.dumps({"question": OTHER, "answer": 1850})
    Path("q.jsonl").write_text(f'{good}\n{{"question": "Who?"}}\n\n{{broken\n{good}\n')

    assert ask("import", "q.jsonl", "--set", "s", "--dry-run")["imported"] == 1
    assert ask("list", "--set", "s")["questions"] == []
    first, again = (ask("import", "q.jsonl", "--set", "s") for _ in range(2))

    assert (first["imported"], [row["row"] for row in first["skipped"]]) == (1, [2, 4, 5])
    assert (again["imported"], len(again["skipped"])) == (0, 4)
    assert ask("list", "--set", "s", "--search", "zurich")["questions"][0]["answer"] == "1850"
    assert ask("list", "--set", "s", "--search", "geneva")["questions"] == []


def test_a_question_is_never_markup_or_an_escape(add, ask, say):
    text = "Who wrote [bold]this[/nope] :smile: \x1b]0;title\x07 \x9b2J \u202e?"
    question_id = add(question=text)

    for command in (("show", question_id), ("list", "--set", "s")):
        assert r"[bold]this[/nope] :smile: \x1b]0;title\x07 \x9b2J \u202e?" in say(*command).out
    assert "\x07" not in say("import", "\x07.jsonl", "--set", "s", status=2).err
    assert ask("show", question_id)["question"] == text


def test_people_are_told_what_to_do_next(add, say):
    question_id = add()
    assert f"Next: backtrail check {question_id}" in say("show", question_id).out
    assert "backtrail check --set s" in say(*EXPORT, "jsonl", "--out", "q", status=1).out
    printed = say("check", question_id)
    assert "backtrail attempt" in printed.out
    assert "1 of 1" in printed.err


def test_a_copy_is_encrypted_traced_and_compared(ready, ask, say, monkeypatch):
    assert "Excel could not" in ask(*EXPORT, "csv", "--out", "q.xlsx", status=2)["error"]
    assert "--public" in ask(*EXPORT, "csv", "--out", "q", "--split", "public", status=2)["error"]
    assert "no release 1" in ask("diff", 1, 1, "--set", "s", status=2)["error"]
    monkeypatch.setattr("sys.stdin", io.StringIO("correct horse battery\n"))
    assert (
        "age --decrypt --output q.zip q.age"
        in say(*EXPORT, "csv", "--out", "q.age", "--passphrase").out
    )
    ask("trace", "q.age", status=1)
    ask(*EXPORT, "csv", "--out", "q.csv", "--recipient", "Lab A", "--public", 100)
    assert ask("trace", "q.csv")["copies"] == [{"set": "s", "release": 2, "recipient": "Lab A"}]
    assert ask("diff", 1, 2, "--set", "s") == {
        "added": [],
        "removed": [],
        "changed": [{"id": ready, "what": "Split", "before": "", "after": "public"}],
        "errata": [],
    }
    assert "Moved 1 question" in say("diff", 1, 2, "--set", "s").out
    assert "no release 3" in ask("diff", 1, 3, "--set", "s", status=2)["error"]
