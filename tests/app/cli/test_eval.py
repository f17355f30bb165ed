import csv
import json
import random
import shutil
from pathlib import Path

import pytest

from authoring.errors import InputError
from authoring.evaluation.grading import results_of
from authoring.evidence.sources import save_upload
from authoring.people.permissions import OWNER
from authoring.releases.canaries import canary_for
from authoring.releases.releases import freeze
from authoring.rules.gate.keys import digest
from authoring.sets.importing import import_questions
from authoring.workspace import open_workspace
from exports.predictions import load_predictions
from exports.relevance import sort_by_relevance
from schemas.draft import Draft
from tests.builders import SET, Team, saying
from tests.servers.chat import chat
from tests.servers.web import Response

PAGE = "https://ferries.test/log"
KEYS, GUESSES = ["Marit", "007", "Tórshavn"], ["Olaf", "007", "Bergen"]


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


@pytest.mark.parametrize("exported_by", ["today", "0.1.0"])
def test_browsecomp_plus_runs_keep_their_calls_and_pages(team, scored, root, exported_by):
    [page] = sort_by_relevance(team.workspace, team.entries["Marit"]).saved
    docid = page.docid if exported_by == "today" else "d" + digest(page.url, page.text)[:20]
    Path("run").mkdir()
    for id_, status, answer in ((team.a, "completed", "Marit"), (team.b, "incomplete", "007")):
        said = f"Explanation: So.\nExact Answer: {answer}\nConfidence: 80%"
        row = {
            "query_id": id_,
            "tool_call_counts": {"search": 2},
            "status": status,
            "retrieved_docids": [docid, "17"],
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


def rows_of(team, **columns):
    """One row for each question, with its id and a cell from each list."""
    ids = (team.a, team.b, team.c)
    return [{"id": i} | {k: cells[n] for k, cells in columns.items()} for n, i in enumerate(ids)]


def test_a_column_that_may_be_the_key_is_not_graded_unasked(team, scored, ask):
    names = "model_response model_output completion pred_answer extracted-answer-1 zzz result"
    files = [("answer", name, GUESSES) for name in names.split()] + [
        ("final_answer", "sortie", GUESSES),
        ("output", "generation", GUESSES),
        ("answer", "model_reply", ["Olaf"] * 3),
        ("answer", "generation", [None] * 3),
        ("answer", "gpt5", ["I don't know"] * 3),
        ("answer", "gpt5", [None] * 3),
        ("answer", "is_correct", [False] * 3),
        ("answer", "correct", [False] * 3),
        ("answer", "judge_score", [0, 1, 0]),
        ("answer", "messages", [[{"content": guess}] for guess in GUESSES]),
        ("answer", "reasoning", ["Exact Answer: Olaf"] * 3),
    ]
    for key, other, cells in files:
        error = scored("p.jsonl", rows_of(team, **{key: KEYS, other: cells}), status=2)["error"]
        assert f"could be in '{other}'" in error
        assert f"Its columns are: 'id', '{key}'" in error
        assert error.endswith("add --answer COLUMN.")
    assert not ask("eval", "list", "--set", SET)["runs"]


def test_a_wrapped_key_or_a_placeholder_is_not_graded_unasked(team, scored):
    for column, cells, other, its_cells in (
        ("answer", [f"<answer>{key}</answer>" for key in KEYS], "said", GUESSES),
        ("output", [f"Answer: {key}" for key in KEYS], "predict", ["Olaf"] * 3),
        ("answer", [f"Explanation: So.\nExact Answer: {key}" for key in KEYS], "said", GUESSES),
        ("final answer", ["?"] * 3, "said", KEYS),
        ("output", [""] * 3, "answer", KEYS),
        ("result", ["correct"] * 3, "said", KEYS),
        ("result", ["correct", "wrong", "correct"], "model_response", KEYS),
        ("answer", ["Zm9v", "YmFy", "YmF6"], "model_output", KEYS),
    ):
        rows = rows_of(team, **{column: cells, other: its_cells})
        assert f"could be in '{other}'" in scored("p.jsonl", rows, status=2)["error"]


def test_a_list_of_rows_outranks_a_map_and_a_lone_map_keeps_its_name(team, scored):
    keyed, keys = (dict(zip((team.a, team.b, team.c), x, strict=True)) for x in (GUESSES, KEYS))
    for document in (
        {"references": keys, "predictions": rows_of(team, prediction=GUESSES)},
        {"answers": keys, "predictions": rows_of(team, output=GUESSES)},
        {"results": rows_of(team, answer=GUESSES), "seconds": dict.fromkeys(keys, 3.5)},
        {"answers": keys, "predictions": keyed},
    ):
        assert scored("p.json", json.dumps(document))["accuracy"] == pytest.approx(1 / 3)
    for document, column, fault in (
        ({"model": "big", "references": keyed}, "references", "columns are: 'references', 'id'"),
        ({"data": rows_of(team, answer=KEYS), "outputs": keyed}, "outputs", "or in 'outputs'"),
    ):
        assert fault in scored("p.json", json.dumps(document), status=2)["error"]
        assert scored("p.json", None, "--answer", column)["accuracy"] == pytest.approx(1 / 3)


def test_a_key_is_known_after_a_correction_and_across_a_folder(team, scored):
    team.edit(OWNER, answer="Ines Holm")
    team.freeze()
    rows = rows_of(team, answer=["MARIT", "007", "Torshavn"], said=GUESSES)
    assert "could be in 'said'" in scored("p.jsonl", rows, status=2)["error"]
    Path("run").mkdir()
    for row in rows_of(team, answer=KEYS, prediction=GUESSES):
        if row["id"] == team.c:
            del row["prediction"]
        Path(f"run/{row['id']}.json").write_text(json.dumps(row))
    assert "could be in 'prediction'" in scored("run", status=2)["error"]


def test_the_columns_can_be_named_and_are_reported(team, scored, say):
    lines = [f"{n},{i},{k},{g}" for n, (i, k, g) in enumerate(map(dict.values, guessed(team)))]
    text = "\n".join(["id,Ref,answer,Said (final)", *lines])
    assert "the ids' column" in scored("p.csv", text, status=2)["error"]
    found = scored("p.csv", None, "--id", "ref", "--answer", "Said (final)")
    assert found["accuracy"] == pytest.approx(1 / 3)
    assert found["columns"] == {"id": "Ref", "answer": "Said (final)"}
    printed = say("eval", "score", "p.csv", "--set", SET, "--id", "Ref", "--answer", "answer").out
    assert "ids from 'Ref', and the predictions from 'answer'" in printed
    assert "Accuracy 100.0%" in printed
    for options, fault in (
        (("--answer", "nothing"), "no column named 'nothing'"),
        (("--id", "Ref", "--answer", "Ref"), "the same column"),
    ):
        assert fault in scored("p.csv", None, *options, status=2)["error"]


def guessed(team):
    return rows_of(team, answer=KEYS, said=GUESSES)


def test_files_that_leave_no_doubt_need_no_option(team, scored, say):
    replies = [f"Exact Answer: {key}" for key in KEYS]
    for columns, accuracy in (
        ({"answer": GUESSES, "notes": ["Hm."] * 3, "gold": KEYS}, 1 / 3),
        ({"answer": KEYS, "prediction": GUESSES, "notes": ["Hm."] * 3}, 1 / 3),
        ({"response": replies, "answer": KEYS, "model": ["big"] * 3}, 1),
        ({"answer": GUESSES, "notes": ["Hm.", "So.", "Oh."], "gold_answer": KEYS}, 1 / 3),
        ({"response": GUESSES, "answer": KEYS}, 1 / 3),
        ({"answer": KEYS, "run": ["x1"] * 3}, 1),
        ({"answer": KEYS}, 1),
        ({"answer": KEYS, "model": ["big"] * 3, "gold": KEYS, "raw": replies}, 1),
    ):
        assert scored("p.jsonl", rows_of(team, **columns))["accuracy"] == pytest.approx(accuracy)
    assert "not a copy of it" in say("eval", "score", "p.jsonl", "--set", SET).err


def test_a_run_keeps_its_columns_and_its_warning(team, scored, ask, say):
    run_id = scored("p.jsonl", rows_of(team, answer=KEYS))["run"]
    scored("q.jsonl", rows_of(team, output=GUESSES))
    first, second = ask("eval", "list", "--set", SET)["runs"]
    assert (first["columns"], second["warning"]) == ({"id": "id", "answer": "answer"}, "")
    assert "not a copy of it" in first["warning"]
    assert "not a copy of it" in say("eval", "resume", run_id).err


def test_a_refusal_names_an_option_only_on_the_command_line(team, scored):
    for rows in (guessed(team), [{"ref": team.a, "answer": "Olaf"}]):
        assert " COLUMN." in scored("p.jsonl", rows, status=2)["error"]
        with pytest.raises(InputError, match="Choose the column") as refusal:
            load_predictions(team.workspace, OWNER, SET, Path("p.jsonl"))
        assert "--" not in str(refusal.value)


def test_predictions_may_have_a_task_id_or_be_keyed_by_id(team, scored):
    keyed, keys = (dict(zip((team.a, team.b, team.c), x, strict=True)) for x in (GUESSES, KEYS))
    for document, samples in (
        ([{"task_id": id_, "model_answer": text} for id_, text in keyed.items()], 1),
        (keyed, 1),
        ({id_: {"Answer": text, "confidence": 60} for id_, text in keyed.items()}, 1),
        ({id_: [text, text] for id_, text in keyed.items()}, 2),
        ({"model": "big", "predictions": keyed}, 1),
        ({"answer": keys, "prediction": keyed}, 1),
    ):
        found = scored("p.json", json.dumps(document, indent=1))
        assert (found["accuracy"], found["samples"]) == (pytest.approx(1 / 3), samples)
    both = {id_: {"answer": keys[id_], "said": text} for id_, text in keyed.items()}
    assert "could be in 'said'" in scored("p.json", json.dumps(both), status=2)["error"]
    twice = f'{{"{team.a}": "Marit", "{team.a}": "Olaf"}}'
    assert f"'{team.a}' twice" in scored("p.json", twice, status=2)["error"]


def test_a_cell_is_wrong_only_if_it_is_shown_to_be_an_answer(team, scored):
    expected = {
        "<think>Olaf? No.</think>\nMarit": "correct",
        "Thinking aloud.\n<answer>Marit</answer>": "correct",
        "Olaf Berg": "incorrect",
        "olaf berg": "incorrect",
        "<think>Hm.</think>\n\nOlaf Berg": "incorrect",
        "<think>Hm.</think><answer>Olaf Berg</answer>": "incorrect",
        "<think>Marit, surely.</think><answer>Olaf</answer>": "ungraded",
        "<think>It could be Olaf": "ungraded",
        "<tool_call>Search</tool_call>": "ungraded",
        "That is something this assistant will not discuss.": "ungraded",
        "Der Server ist gerade überlastet.": "ungraded",
        "<answer>N/A</answer>": "ungraded",
        "": "error",
    }
    found = scored("p.jsonl", [{"id": team.a, "answer": cell} for cell in expected])
    samples = results_of(team.workspace, OWNER, found["run"]).questions[0].samples
    assert dict(zip(expected, (one.outcome for one in samples), strict=True)) == expected
    assert (found["ungraded"], found["wrong_by_rules_alone"]) == (6, 4)


def test_a_key_that_looks_like_markup_is_still_right(team, scored):
    team.edit(OWNER, answer="Sagittarius A*")
    found = scored("p.jsonl", [{"id": team.a, "answer": "Sagittarius A*"}], "--drafts")
    assert found["accuracy"] == pytest.approx(1 / 3)


def test_the_report_says_what_is_ungraded_and_what_was_no_attempt(team, say):
    rows = rows_of(team, answer=["Olaf", "007", "Come back in a little while, we are full."])
    Path("p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    printed = say("eval", "score", "p.jsonl", "--set", SET).out
    for line in ("Accuracy 33.3%", "1 answer ungraded", "1 wrong answer graded by rules alone"):
        assert line in printed
    team.configure(judge={"model": "judge"})
    team.judge = chat(lambda p: f"attempt: {'no' if 'Come back' in p else 'yes'}\ncorrect: no")
    printed = say("eval", "score", "p.jsonl", "--set", SET).out
    assert "1 error, not counted as right. The first: It was no attempt" in printed
    assert "rules alone" not in printed


def test_a_repeated_row_is_named_and_missing_samples_are_not_repeats(team, scored, ask):
    rows = rows_of(team, answer=GUESSES)
    for repeated, count in (([*rows, rows[1]], 2), ([*rows * 4, rows[1]], 5)):
        assert f"{team.b} ({count} rows)" in scored("p.jsonl", repeated, status=2)["error"]
    assert (
        f"{team.a} (2 rows), {team.b} (2" in scored("p.jsonl", rows + rows[:2], status=2)["error"]
    )
    assert not ask("eval", "list", "--set", SET)["runs"]
    numbered = [row | {"sample": n // 3} for n, row in enumerate(rows + rows[:2])]
    assert scored("p.jsonl", numbered)["missing"] == [team.c]
    found = scored("p.jsonl", (rows * 4)[:-1])
    assert (found["samples"], found["missing"]) == (4, [team.c])


@pytest.mark.parametrize("column", ["answer", "status", "error"])
def test_half_a_character_in_a_prediction_is_refused_in_words(team, tmp_path, column):
    file = tmp_path / "p.json"
    file.write_text(json.dumps({"id": team.a, "answer": "Olaf", column: "\ud800"}))
    with pytest.raises(InputError, match="bytes that are not text"):
        load_predictions(team.workspace, OWNER, SET, file)
