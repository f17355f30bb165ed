"""Each kind of paid run, ready to start. `python -m` this with a kind and a workspace runs one."""

import contextlib
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from authoring.checks import bulk
from authoring.checks.due_work import run_due
from authoring.checks.judge_calls import grade_file
from authoring.coauthor.batch_figures import latest_batch
from authoring.coauthor.batches import plan_batch
from authoring.coauthor.tasks import WritingTask
from authoring.errors import BacktrailError
from authoring.evaluation import runs
from authoring.evaluation.audit import give_verdict
from authoring.evaluation.due_work import continue_run
from authoring.evaluation.grading import results_of
from authoring.jobs import definitions
from authoring.outlines.adding import add_outline
from authoring.outside.corpus import IndexedDocument, build_corpus
from authoring.people.permissions import OWNER
from authoring.reports.criteria import propose_criteria
from authoring.reports.fact import run_fact
from authoring.reports.race_runs import run_race
from authoring.reports.topic_quotas import sort_queries
from authoring.review.grid.cells import add_contender
from authoring.rules.grid.columns import grids_of
from authoring.workspace import open_workspace
from schemas.outline import Outline
from schemas.reports import DIMENSIONS
from schemas.trail import Clue
from tests.authoring.coauthor.scripted import calling
from tests.authoring.evaluation.graded import sample
from tests.authoring.reports import judged
from tests.builders import SET
from tests.many import fill

ITEMS = 12
PAGE = "https://ferries.test/log"
LOOK_FOR_EVER = "Use the missing file."


def reply_to(prompt):
    """Give whatever the prompt asks for, so that no call is wasted."""
    if "Queries:" in prompt:
        queries = json.JSONDecoder().raw_decode(prompt.partition("Queries:\n")[2])[0]
        return json.dumps({"topics": dict.fromkeys(queries, 0)})
    if "4 to 8 criteria" in prompt:
        return json.dumps({"criteria": [{"criterion": "A", "explanation": "", "weight": 1}]})
    if "each dimension" in prompt:
        return json.dumps(dict.fromkeys(DIMENSIONS, 0.25))
    if LOOK_FOR_EVER in prompt or "No file of that name" in prompt:
        return calling("read_source", source="missing.txt")
    if "Worth" in prompt and "Statement:" not in prompt:
        return judged.judging(prompt)
    return "Exact Answer: I don't know\nverdict: supported\nattempt: yes\ncorrect: no"


def ids(workspace):
    return list(bulk.cases_of(workspace, OWNER, SET))


def run_id(workspace):
    return runs.list_runs(workspace, OWNER, SET)[-1].id


def many_questions(team):
    fill(team, ITEMS)


def one_question(team):
    fill(team, 1)
    team.demand(samples=ITEMS)


def many_clues(team):
    clues = [{"kind": "sentence", "text": f"sailed on route {n}"} for n in range(ITEMS)]
    team.write(clues=clues)


def cited_clues(team):
    """Nothing is wrong with its outline, so hardening it starts by paying for probes."""
    clues = [f"sailed on route {n}" for n in range(ITEMS)]
    text = f"Ines {', '.join(clues)}."
    build_corpus(team.workspace.root, [IndexedDocument(PAGE, "Log", text)])
    team.configure(author={"model": "model"})
    evidence = [{"source": PAGE, "quote": text}]
    outline = Outline(
        question=f"Who {', '.join(clues)}?",
        answer="Ines",
        clues=[{"words": words, "evidence": evidence} for words in clues],
        answer_evidence=evidence,
    )
    add_outline(team.workspace, OWNER, SET, outline, None)


def released(team):
    fill(team, ITEMS)
    team.demand()
    team.freeze()


def a_run(team):
    released(team)
    runs.new_run(team.workspace, OWNER, SET, "model")


def predictions(team, answer="Olaf Berg"):
    released(team)
    given = [runs.Prediction(id_, sample(answer).reply) for id_ in ids(team.workspace)]
    runs.add_predictions(team.workspace, OWNER, SET, "mine", given)


def unsolved(team):
    predictions(team, "I don't know")
    for answered in results_of(team.workspace, OWNER, run_id(team.workspace)).waiting:
        give_verdict(team.workspace, OWNER, SET, answered, correct=False)
    team.configure(panel=[{"model": "model", "mode": "agent"}])


def a_grid(team):
    team.write(clues=[Clue(kind="sentence", text="later painted lighthouses")])
    for n in range(ITEMS):
        team.do(add_contender, OWNER, grids_of(team.view.draft)[0], f"Captain {n}")
    team.configure(panel=[{"model": "model", "mode": "agent"}])


def a_co_author(team):
    team.write()
    team.configure(author={"model": "model"})


def a_batch(team):
    team.configure(author={"model": "model"})
    files = [(f"log {n}.txt", f"Ferry {n} sailed. ".encode() * 20) for n in range(ITEMS)]
    plan_batch(team.workspace, OWNER, SET, ITEMS, uploads=files)


def reports(team):
    build_corpus(team.workspace.root, [IndexedDocument(PAGE, "Log", "The ferries sailed.")])
    articles = {n: f"{judged.worth(5)} Ferry {n} [sailed]({PAGE})." for n in range(ITEMS)}
    judged.fill(team.workspace, [judged.task(n) for n in range(ITEMS)], mine=articles)


def answers(team):
    rows = ({"question": f"Who {n}?", "gold": ["Ines"], "candidate": "Olaf"} for n in range(ITEMS))
    (team.workspace.root / "answers.jsonl").write_text("\n".join(map(json.dumps, rows)))


class Kind(NamedTuple):
    prepare: Callable
    run: Callable
    is_job: bool = False


def job(prepare, definition, subject, *options):
    """The job is requested once. Running it is what a worker does, and does again after a kill."""

    def request(team):
        prepare(team)
        stored = definition.request(team.workspace, OWNER, subject(team.workspace), *options)
        (team.workspace.root / "arguments.json").write_text(json.dumps(stored))

    def work(workspace):
        stored = json.loads((workspace.root / "arguments.json").read_text())
        definition.work(workspace, OWNER, subject(workspace), *stored)

    return Kind(request, work, is_job=True)


def resume_run(workspace):
    runs.reopen_run(workspace, OWNER, run_id(workspace))
    continue_run(workspace, OWNER, run_id(workspace))


QUERIES = [f"query {n}" for n in range(20 * ITEMS)]
KINDS = {
    "check job": job(one_question, definitions.CHECK_QUESTION, lambda w: ids(w)[0]),
    "probe job": job(many_clues, definitions.PROBE_QUESTION, lambda w: ids(w)[0]),
    "proposal job": job(
        a_co_author,
        definitions.PROPOSE,
        lambda w: ids(w)[0],
        WritingTask("instruction", LOOK_FOR_EVER),
    ),
    "harden job": job(cited_clues, definitions.HARDEN_QUESTION, lambda w: ids(w)[0]),
    "set job": job(many_questions, definitions.CHECK_SET, lambda _: SET),
    "run job": job(a_run, definitions.EVALUATE, run_id),
    "given job": job(unsolved, definitions.GIVE_ANSWERS, lambda _: SET),
    "grid job": job(a_grid, definitions.FILL_GRID, lambda w: ids(w)[0]),
    "batch job": job(a_batch, definitions.DRAFT_BATCH, lambda w: latest_batch(w, OWNER, SET).id),
    "reports job": job(reports, definitions.SCORE_REPORTS, lambda _: judged.SET),
    "one question": Kind(one_question, lambda w: run_due(w, OWNER, ids(w)[0])),
    "check": Kind(many_questions, lambda w: bulk.check_many(w, OWNER, ids(w), set_name=SET)),
    "judging predictions": Kind(predictions, resume_run),
    "race": Kind(reports, lambda w: run_race(w, OWNER, judged.SET)),
    "fact": Kind(reports, lambda w: run_fact(w, OWNER, judged.SET)),
    "criteria": Kind(reports, lambda w: propose_criteria(w, OWNER, judged.SET, 1, "model")),
    "sorting": Kind(reports, lambda w: sort_queries(w, OWNER, judged.SET, QUERIES, "model")),
    "grade": Kind(answers, lambda w: grade_file(w.root, w.root / "answers.jsonl")),
}


def run_to_its_end(kind, workspace):
    """Some kinds report that they stopped at the cap by raising an error."""
    with contextlib.suppress(BacktrailError):
        KINDS[kind].run(workspace)


if __name__ == "__main__":
    run_to_its_end(sys.argv[1], open_workspace(Path(sys.argv[2])))
