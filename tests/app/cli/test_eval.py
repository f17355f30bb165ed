import csv
import json
import random
import shutil
from pathlib import Path

import pytest

from authoring.evaluation.grading import results_of
from authoring.evidence.sources import save_upload
from authoring.people.permissions import OWNER
from authoring.releases.canaries import canary_for
from authoring.releases.releases import freeze
from authoring.sets.importing import import_questions
from authoring.workspace import open_workspace
from exports.relevance import sort_by_relevance
from schemas.draft import Draft
from tests.builders import SET, Team, saying
from tests.servers.web import Response

PAGE = "https://ferries.test/log"


@pytest.fixture
def team(root, serve):
    """A release of three questions, `a`, `b` and `c`."""
    team = Team(root, serve)
    team.write(question="Which captain painted?", answer="Marit")
    team.do(save_upload, OWNER, "log.txt", b"Marit painted.", url=PAGE)
    team.edit(OWNER)
    others = {"Which ferry sank?": "007", "Which port froze?": "Tórshavn"}
    drafts = (Draft(question=question, answer=answer) for question, answer in others.items())
    import_questions(team.workspace, OWNER, SET, enumerate(drafts))
    team.entries = {
        entry.draft.answer: entry for entry in freeze(team.workspace, OWNER, SET).entries
    }
    team.a, team.b, team.c = (team.entries[one].id for one in ("Marit", "007", "Tórshavn"))
    return team


@pytest.fixture
def scored(team, ask):
    def command(name, content=None, *options, status=0):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        if content is not None:
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return ask("eval", "score", name, "--set", SET, *options, status=status)

    return command


def test_predictions_join_by_id_and_never_by_position(team, scored, ask):
    rows = [{"id": team.c, "answer": "Tórshavn"}, {"id": team.a, "answer": "Marit"}]
    for options in ((), (), ("--drafts",)):
        found = scored("p.jsonl", [*rows, {"id": "other", "answer": "007"}], *options)
        assert found["accuracy"] == pytest.approx(2 / 3)
        assert (found["missing"], found["unknown"]) == ([team.b], ["other"])
    assert [run["release"] for run in ask("eval", "list", "--set", SET)["runs"]] == [1, None]
    assert not team.calls


def test_rows_that_share_an_id_vote(team, scored):
    rows = [("Olaf", "20%"), ("Olaf", "30,5"), ("\x1b[32mMarit\x1b[0m", "90")]
    text = "ID;Answer;Confidence (%)\r\n" + "".join(f"{team.a};{a};{c}\r\n" for a, c in rows)
    found = scored("p.csv", text.encode("utf-16"))
    assert found["votes"] == pytest.approx({"majority": 0, "weighted": 1 / 3, "best_of_n": 1 / 3})


def test_any_text_survives_either_format_in_any_order(team, scored):
    draw = random.Random(1)
    said = ["".join(draw.choices("a0,;\"'é青{-", k=draw.randint(1, 9))) for _ in range(60)]
    rows = [{"id": draw.choice([team.a, team.b, team.c]), "answer": text} for text in said]
    with Path("p.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "answer"), *(row.values() for row in rows)])
    for found in (scored("p.csv"), scored("p.jsonl", rows)):
        for tried in results_of(team.workspace, OWNER, found["run"]).questions:
            wanted = [row["answer"] for row in rows if row["id"] == tried.entry.id]
            assert [sample.reply.answer for sample in tried.samples] == wanted


def test_a_trace_with_the_canary_is_contaminated_but_a_copied_column_is_not(team, scored):
    canary = canary_for(team.workspace, OWNER, SET, 1, "Acme")
    rows = [
        {"id": team.a, "answer": "Marit", "trace": [{"page": "x" * 50_000 + canary.upper()}]},
        {"id": team.b, "answer": "007", "canary": canary},
        {"id": team.c, "answer": "Oslo"},
    ]
    found = scored("p.jsonl", rows)
    assert (found["contaminated"], found["clean_accuracy"]) == (1, 0.5)
    assert found["accuracy"] == pytest.approx(2 / 3)


def test_opends_predictions_are_not_graded_by_their_own_gold(team, scored):
    found = scored(
        "predictions.csv",
        f"id,question,gold_answer,model_answer,status\n{team.a},Q,Marit,Olaf,success\n"
        f"{team.b},Q,007,007,success\n{team.c},Q,Tórshavn,,timeout\n",
    )
    assert (found["accuracy"], found["errors"]) == (pytest.approx(1 / 3), 1)


def test_browsecomp_plus_runs_keep_their_calls_and_pages(team, scored, root):
    [page] = sort_by_relevance(team.workspace, team.entries["Marit"]).saved
    Path("run").mkdir()
    for id_, status, answer in ((team.a, "completed", "Marit"), (team.b, "incomplete", "007")):
        said = f"Explanation: So.\nExact Answer: {answer}\nConfidence: 80%"
        row = {
            "query_id": id_,
            "tool_call_counts": {"search": 2},
            "status": status,
            "retrieved_docids": [page.docid, "17"],
            "result": [{"type": "output_text", "output": said}],
        }
        Path(f"run/{id_}.json").write_text(json.dumps(row, indent=2))
    for path in ("run", shutil.make_archive("run", "zip", "run")):
        found = scored(path)
        assert (found["accuracy"], found["errors"]) == (pytest.approx(1 / 3), 1)
    reply = results_of(open_workspace(root), OWNER, found["run"]).questions[0].samples[0].reply
    assert (reply.confidence, [call.urls for call in reply.trace]) == (80, [(), (PAGE,)])


def test_a_bad_file_names_its_fault_and_stores_nothing(team, scored, ask):
    good = json.dumps({"id": team.a, "answer": "Marit"})
    for name, content, fault in [
        ("none.csv", None, "no file"),
        ("p.csv", "", "no predictions"),
        ("p.csv", "question,answer\nWho?,Marit\n", "no column named 'id'"),
        ("p.csv", "id,answer\n1,Marit\n", "None of the ids, such as '1'"),
        ("p.csv", f"id,answer,confidence\n{team.a},Marit,120\n", "Row 2 of p.csv: its confidence"),
        ("p.jsonl", f"{good}\n{good[:20]}", "Row 2 of p.jsonl: it is not valid JSON"),
        ("p.jsonl", [{"id": team.a, "answer": ["Marit", "Olaf"]}], "a row of its own"),
    ]:
        assert fault in scored(name, content, status=2)["error"]
    assert "no release 2" in scored("p.jsonl", good, "--release", 2, status=2)["error"]
    assert not ask("eval", "list", "--set", SET)["runs"]


def test_a_run_with_errors_is_inconclusive_until_they_are_retried(team, ask, say):
    run = ("eval", "run", "--set", SET, "--model")
    assert "The models are" in ask(*run, "nobody", status=2)["error"]
    assert "above 0" in ask(*run, "model", "--cap", "nan", status=2)["error"]
    team.model = lambda request: Response({}, status=403)
    found = ask(*run, "model", "--samples", 2, status=3)
    assert (found["errors"], found["accuracy"]) == (6, 0)
    team.model = saying("Marit")
    assert "Accuracy 33.3%" in say("eval", "resume", found["run"], "--retry").out


def test_a_key_an_error_or_a_hidden_copy_is_not_taken_for_a_prediction(team, scored):
    rows = [
        {"id": team.a, "answer": "Marit", "final_answer": "Olaf", "error": False},
        {"id": team.b, "answer": "007", "final_answer": "Request failed", "error": "HTTP 500"},
        {"id": team.c, "answer": "Tórshavn", "final_answer": "Tórshavn", "error": None},
    ]
    Path("run/.ipynb_checkpoints").mkdir(parents=True)
    Path("run/.ipynb_checkpoints/p.jsonl").write_text(json.dumps(rows[0]))
    Path("run/p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = scored("run")
    assert (found["accuracy"], found["errors"], found["samples"]) == (pytest.approx(1 / 3), 1, 1)
