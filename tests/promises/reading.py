"""What a frozen workspace holds, as its users would see it."""

import json
import zipfile
from pathlib import Path

from authoring.anchors.subject_pool import list_subjects
from authoring.coauthor.batch_figures import figures_of_set
from authoring.coauthor.hardening import hardening_of
from authoring.coauthor.inbox_claims import list_inbox, open_draft, opened_draft
from authoring.coauthor.proposals import read_proposal
from authoring.errors import InputError
from authoring.evaluation.runs import progress_of
from authoring.evidence.sources import saved_copy
from authoring.people.logins import sign_in
from authoring.people.permissions import OWNER
from authoring.questions import views
from authoring.questions.undo import undo
from authoring.review.passes import pass_reports
from authoring.review.studies import study_reports
from authoring.sets.sets import list_sets
from authoring.team.audit import audit_log
from authoring.workspace import open_workspace
from tests.promises.tour import PAGE, QUOTE, WORKSPACE, command

PASSWORD = "an invented password"
_WORDING = {"reason", "reasons", "message", "notes", "problem", "remark"}
"""Sentences for people, which a release may reword."""
_WORDING_OF_SOLVES = {"headline", "sentence"}


def read_back():
    """Read the workspace in this folder. New names may be added, but none removed."""
    workspace = open_workspace(Path(WORKSPACE))
    here = (workspace, OWNER)
    question_sets = [one.name for one in list_sets(*here) if one.kind != "reports"]
    found = {
        "audit": sorted([f"{one.at} {one.person}" for one in audit_log(*here, "pilot")]),
        "signs in": bool(sign_in(workspace.database, "vera", PASSWORD)),
        "sets": {one.name: one.model_dump(mode="json") for one in list_sets(*here)},
        "studies": [one.minutes() for one in study_reports(*here, "pilot")],
        "subjects": [[one.title, one.topic, one.state] for one in list_subjects(*here, "trails")],
        "batches": figures_of_set(*here, "trails").fell,
        "inbox": {name: inbox_of(here, name) for name in question_sets},
        "hardenings": {name: hardenings_of(here, name) for name in question_sets},
        "passes": len(pass_reports(*here, "pilot")),
        "graph": command("resolve", "Quillhaven"),
        "corpus": command("capture", PAGE, "--quote", QUOTE),
        "releases": command("diff", 1, 2, "--set", "pilot"),
        "runs": (runs := command("eval", "list", "--set", "pilot")),
        "spent": [progress_of(*here, run["id"]).spent for run in runs["runs"]],
        "scores": [command("eval", "resume", run["id"]) for run in runs["runs"]],
        "race": command("report", "race", "--set", "deep", "--both-orders"),
        "fact": command("report", "fact", "--set", "deep"),
        "tasks": tasks_of("deep", "--release", 1),
    }
    for name in ("trails", "pilot"):
        found[f"release of {name}"] = questions_of(name, "--release", 1)
        found[f"drafts of {name}"] = questions_of(name, "--drafts")
        for listed in command("list", "--set", name)["questions"]:
            who = (*here, listed["id"])
            draft = views.show(*who, working=True).draft
            found[listed["id"]] = {
                "shown": command("show", listed["id"]),
                "revisions": len(views.history(*who)),
                "working copy": draft.model_dump(mode="json"),
                "proposed": (one := read_proposal(*who)) and [it.after for it in one.changes],
                "saved bytes": [len(saved_copy(*who, source)) for source in draft.sources],
                "video bytes": draft.video and len(workspace.files.get(draft.video.video.sha256)),
                "undone": undone(who),
            }
    workspace.database.engine.dispose()
    return _without_wording(found)


def inbox_of(here, name):
    """The question and answer of each draft that waits in a set's inbox."""
    drafts = {}
    for waiting in list_inbox(*here, name):
        open_draft(*here, waiting.id)
        draft = opened_draft(*here, waiting.id).draft
        drafts[waiting.id] = [draft.question, draft.answer]
    return drafts


def hardenings_of(here, name):
    """The latest hardening run of each of a set's questions that has one."""
    runs = {one.id: hardening_of(*here, one.id) for one in views.list_questions(*here, name)}
    return {
        question_id: {
            "outcome": run.outcome,
            "start": run.start.question,
            "rounds": [one.status for one in run.rounds],
            "calls": run.spending.calls,
        }
        for question_id, run in runs.items()
        if run
    }


def undone(who):
    """The wording that Undo leads back to, if there is a step to undo."""
    try:
        return undo(*who).question
    except InputError:
        return None


def imported(path, name):
    """Import an export into a new set of the workspace in this folder, and read that."""
    if name == "deep-research":
        with zipfile.ZipFile(path) as archive:
            archive.extractall(name)
        command("report", "import", *sorted(Path(name).rglob("*.jsonl")), "--set", name)
        return tasks_of(name, "--drafts")
    command("set", "create", name)
    assert command("import", path, "--set", name)["skipped"] == []
    rows = command("list", "--set", name)["questions"]
    return {row["question"]: row["answer"] for row in rows}


def questions_of(name, *which):
    command("export", "--set", name, "--format", "jsonl", "--out", "out.jsonl", *which)
    rows = map(json.loads, Path("out.jsonl").read_bytes().splitlines())
    return {row["id"]: row | {"canary": row["canary"] if row["release"] else ""} for row in rows}


def tasks_of(name, *which):
    command("report", "export", "--set", name, "--out", "out", *which)
    return {
        file.name: list(map(json.loads, file.read_bytes().splitlines()))
        for file in Path("out").rglob("*.jsonl")
    }


def lost(was, now, path=""):
    """Where `now` lacks or contradicts `was`. It may have more keys."""
    if isinstance(was, dict) and isinstance(now, dict):
        for key, one in was.items():
            yield from lost(one, now[key], f"{path}/{key}") if key in now else [f"{path}/{key}"]
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        for place, pair in enumerate(zip(was, now, strict=True)):
            yield from lost(*pair, f"{path}/{place}")
    elif was != now:
        yield f"{path}: {was!r} became {now!r}"


def _without_wording(value):
    if isinstance(value, dict):
        # A person's own reason, as for a waiver, is part of a record that has a `kind`.
        dropped = _WORDING_OF_SOLVES if "kind" in value else _WORDING | _WORDING_OF_SOLVES
        return {key: _without_wording(one) for key, one in value.items() if key not in dropped}
    return list(map(_without_wording, value)) if isinstance(value, list) else value
