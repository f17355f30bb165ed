import json
from pathlib import Path

import pytest

from authoring.people.permissions import OWNER, Actor
from authoring.reports.tasks import list_tasks, vote_on_task
from authoring.workspace import open_workspace
from schemas.records import Vote
from schemas.reports import DIMENSIONS

QUERY = {"id": 7, "topic": "Energy", "language": "en", "prompt": "Compare tides and waves."}
CRITERIA = {
    "id": 7,
    "prompt": QUERY["prompt"],
    "dimension_weight": dict.fromkeys(DIMENSIONS, 0.25),
    "criterions": {
        name: [{"criterion": "Costs", "explanation": "", "weight": 1.0, "rank": 2}]
        for name in DIMENSIONS
    },
}
ARTICLE = {"id": 7, "prompt": QUERY["prompt"], "article": "Tides are predictable."}


def file(name, *rows):
    Path(name).write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in rows))
    return name


def rows_in(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


@pytest.fixture
def load(ask):
    ask("init")
    return lambda *arguments, **options: ask(
        "report", "import", *arguments, "--set", "r", **options
    )


def test_the_hundred_real_tasks_import_whole_and_export_equal(data, load, ask):
    theirs = {
        "reports/drb_model_reports_raw.jsonl": "drb_model_reports_raw.jsonl",
        "criteria.jsonl": "drb_criteria.jsonl",
        "query.jsonl": "drb_query.jsonl",
    }
    files = [data / "question-sets" / name for name in theirs.values()]
    first, second = load(*files), load(*files)
    assert [(one["tasks"], one["reports"]) for one in (first, second)] == [(100, 20), (0, 0)]
    assert ask("report", "export", "--set", "r", "--out", "out", "--drafts")["exported"] == 100
    for ours, original in zip(theirs, files, strict=True):
        assert rows_in(f"out/{ours}") == sorted(rows_in(original), key=lambda row: row["id"])


def test_every_bad_row_is_listed_and_nothing_is_imported(load, ask):
    queries = file("q.jsonl", QUERY, "{oops", QUERY | {"id": "x"}, QUERY | {"prompt": "Other"})
    weights = CRITERIA["dimension_weight"] | {"insight": -1}
    criteria = file(
        "c.jsonl", CRITERIA | {"dimension_weight": weights}, CRITERIA | {"criterions": {}}
    )
    articles = file("a.jsonl", ARTICLE | {"id": 8}, {"id": 7, "prompt": "No article"})
    bad = load(queries, criteria, articles, status=2)["bad_rows"]
    expected = [
        "q.jsonl, line 2: it is not valid JSON",
        "q.jsonl, line 3: id:",
        "q.jsonl, line 4: q.jsonl, line 1 has the same id",
        "c.jsonl, line 1: dimension_weight.insight:",
        "c.jsonl, line 2: it lacks",
        "a.jsonl, line 2: its article is missing",
        "a.jsonl, line 1: there is no task 8",
    ]
    assert [row[: len(start)] for row, start in zip(bad, expected, strict=True)] == expected
    assert "no set named" in ask("list", "--set", "r", status=2)["error"]


def test_rows_are_joined_by_id_and_a_query_never_replaces_another(load):
    load(file("q.jsonl", QUERY))
    reworded = load(file("a.jsonl", ARTICLE | {"prompt": "Tides?"}), "--system", "Agent")
    assert (reworded["reports"], reworded["other_prompt"]) == (1, [7])
    other = file("q.jsonl", QUERY | {"prompt": "Compare dams."})
    assert "already has another prompt" in load(other, status=2)["error"]
    scores = file("s.jsonl", QUERY | {"overall_score": 0.5})
    assert "holds scores" in load(scores, status=2)["error"]


def test_only_approved_tasks_are_released_and_a_copy_can_be_traced(load, ask, root):
    queries = file("q.jsonl", QUERY, QUERY | {"id": 8})
    load(queries, file("c.jsonl", CRITERIA), file("a.jsonl", ARTICLE), "--reference")
    export = ("report", "export", "--set", "r", "--out", "out", "--recipient", "Lab")
    assert ask(*export, status=1)["held_back"] == [
        {"id": 7, "reasons": ["sending to review"]},
        {"id": 8, "reasons": ["a reference report", "criteria"]},
    ]
    ask("user", "add", "vera", "--role", "reviewer", "--set", "r")
    vote_on_task(open_workspace(root), Actor("vera"), "r", 7, Vote(approves=True, revision=1))
    assert [ask(*export)["release"] for _ in range(2)] == [1, 1]
    for name, original in [("query", QUERY), ("criteria", CRITERIA), ("reference", ARTICLE)]:
        (row,) = rows_in(f"out/{name}.jsonl")
        assert row == original | {"canary": row["canary"]}
    assert ask("trace", "out/query.jsonl")["copies"][0]["recipient"] == "Lab"
    ask("report", "import", *Path("out").glob("*.jsonl"), "--set", "copy")
    old, new = (list_tasks(open_workspace(root), OWNER, name)[7] for name in ("r", "copy"))
    assert (new.task, new.stage) == (old.task, "draft")


def test_each_kind_of_set_refuses_the_commands_of_the_other(ask):
    ask("init")
    ask("set", "create", "q")
    ask("set", "create", "r", "--kind", "reports")
    questions = file("one.jsonl", {"question": "Who?", "answer": "Olaf"})
    for command in [("list",), ("import", questions), ("diff", 1, 2), ("eval", "list")]:
        assert "r is a set of report tasks" in ask(*command, "--set", "r", status=2)["error"]
    for command in [("import", file("q.jsonl", QUERY)), ("export", "--out", "x")]:
        assert "q is a set of questions" in ask("report", *command, "--set", "q", status=2)["error"]


def test_the_references_are_not_a_systems_when_files_come_together(load, ask):
    reference = ARTICLE | {"article": "Waves are not."}
    files = file("q.jsonl", QUERY), file("reference.jsonl", reference), file("a.jsonl", ARTICLE)
    assert load(*files, "--system", "Ours")["reports"] == 1
    ask("report", "export", "--set", "r", "--out", "out", "--drafts")
    assert rows_in("out/reference.jsonl") == [reference]
    assert rows_in("out/reports/Ours.jsonl") == [ARTICLE]
    assert load("reference.jsonl", "--system", "Baseline")["reports"] == 1
