"""The real tools load our files. They run apart, since their pins conflict with ours."""

import json
import os
import subprocess

import pytest

from authoring.evidence.sources import store_source
from authoring.solving.solver import prompt_for
from schemas.sources import Passage, Reading
from tests.exports.bundles import ANSWERS, entry, ship, tricky, workspace_in
from tests.servers.chat import chat
from tests.servers.llama import CACHE

TOOLS = CACHE / "consumers"
pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(
        not (TOOLS / "installed.txt").exists(),
        reason="needs the consumers: run scripts/test-consumers",
    ),
]

LOAD_THE_HUB_FOLDERS = """
import json, sys
import datasets, mlcroissant

def text(value):
    return value.decode() if isinstance(value, bytes) else [text(one) for one in value]

found = []
for folder in sys.argv[1:]:
    splits = {name: list(rows) for name, rows in datasets.load_dataset(folder).items()}
    croissant = mlcroissant.Dataset(f"{folder}/croissant.json")
    croissant.metadata.issues.errors and sys.exit(croissant.metadata.issues.report())
    records = {
        part.id: [
            {key.split("/")[1]: text(value) for key, value in record.items()}
            for record in croissant.records(part.id)
        ]
        for part in croissant.metadata.record_sets
    }
    found.append([splits, records])
print(json.dumps(found))
"""


@pytest.fixture
def workspace(tmp_path):
    return workspace_in(tmp_path / "workspace")


@pytest.fixture
def run(tmp_path):
    def run(tool, *arguments, **variables):
        offline = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
        done = subprocess.run(
            [TOOLS / "bin" / tool, *arguments],
            cwd=tmp_path,
            env=offline | variables,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_datasets_and_mlcroissant_give_back_the_same_text(workspace, tmp_path, run):
    split = [one.but(split="public" if n == 3 else "private") for n, one in enumerate(tricky())]
    folders = [
        ship(workspace, tricky(), "huggingface", tmp_path / "whole"),
        ship(workspace, split, "huggingface", tmp_path / "split"),
        ship(workspace, tricky(), "huggingface", tmp_path / "bare", answers=False),
    ]
    found = json.loads(run("python", "-c", LOAD_THE_HUB_FOLDERS, *folders))
    assert [by_croissant for _, by_croissant in found] == [by_datasets for by_datasets, _ in found]
    whole, parts, bare = (by_datasets for by_datasets, _ in found)
    assert [(r["id"], r["question"], r["answer"], *r["aliases"]) for r in whole["test"]] == [
        (one.id, one.draft.question, *one.draft.answers) for one in tricky()
    ]
    assert {name: [row["answer"] for row in rows] for name, rows in parts.items()} == {
        "public": ["1987-03-02"],
        "private": [*ANSWERS[:3], *ANSWERS[4:]],
    }
    for row, full in zip(bare["test"], whole["test"], strict=True):
        assert row == {key: full[key] for key in full.keys() - {"answer", "aliases"}}


def test_inspect_runs_the_task(workspace, tmp_path, serve, run):
    replies = ["none", "NA", "Wrong", "2 March 1987", "Mumble", ANSWERS[5], "Wrong"]
    verdicts = {"Wrong": "correct: no", "2 March": "**Correct:**\u200b Yes", "Mumble": "Hmm."}
    prompts = []

    def model(prompt):
        if "[accepted answers]" in prompt:
            return next(said for word, said in verdicts.items() if f"Answer: {word}" in prompt)
        prompts.append(prompt)
        return f"Explanation: I looked.\nExact Answer: {replies[int(prompt[0])]}\nConfidence: 9%"

    ship(workspace, tricky(), "inspect", tmp_path / "whole")
    ship(workspace, tricky(), "inspect", tmp_path / "bare", answers=False)
    run(
        *("inspect", "eval", "whole/task.py", "bare/task.py", "--model", "openai-api/local/m"),
        *("--log-format", "json", "--display", "none", "--max-retries", "0"),
        LOCAL_BASE_URL=serve(chat(model)) + "/v1",
        LOCAL_API_KEY="none",
    )
    logs = [json.loads(file.read_bytes()) for file in (tmp_path / "logs").glob("*.json")]
    bare, whole = sorted(logs, key=lambda log: log["eval"]["task_file"])
    assert (bare["status"], whole["status"]) == ("success", "success")
    assert sorted(prompts) == sorted(prompt_for(one.draft.question) for one in tricky() * 2)
    assert [(s["id"], s["input"], *s["target"]) for s in whole["samples"]] == [
        (one.id, one.draft.question, *one.draft.answers) for one in tricky()
    ]
    assert {sample["metadata"]["topic"] for sample in whole["samples"]} == {"Art"}
    scores = [sample["scores"]["exact_answer"]["value"] for sample in whole["samples"]]
    assert [score if score in ("C", "I") else "?" for score in scores] == list("CCIC?CI")
    assert whole["results"]["scores"][0]["metrics"]["accuracy"]["value"] == pytest.approx(4 / 6)
    assert [(s["target"], s.get("scores") or None) for s in bare["samples"]] == [("", None)] * 7


def test_ir_measures_scores_a_run_against_the_qrels(workspace, tmp_path, run):
    def source(text):
        reading = Reading(format="HTML", passages=[Passage(text=text, locator="")])
        return store_source(workspace, text.encode(), reading, "")

    entries = [entry("q1", sources=[source("It was Quillhaven."), source("A ferry sank.")])]
    folder = ship(workspace, entries, "browsecomp-plus", tmp_path / "out")
    run("python", folder / "unscramble.py")
    corpus = map(json.loads, (folder / "plain" / "corpus.jsonl").read_bytes().splitlines())
    (found,) = (document["docid"] for document in corpus if "Quillhaven" in document["text"])
    (tmp_path / "run.txt").write_text(f"q1 Q0 {found} 1 1.0 test\n")
    for name, recall in (("golds", "1.0000"), ("evidence", "0.5000")):
        qrels = folder / "topics-qrels" / f"qrel_{name}.txt"
        assert run("ir_measures", qrels, "run.txt", "R@5").split() == ["R@5", recall]
