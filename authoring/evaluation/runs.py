"""Making runs, and reading how far they have got. Nothing here shows an answer."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple

from pydantic import JsonValue
from sqlalchemy import func
from sqlmodel import Session, col, select

from authoring.errors import ForbiddenServiceError, InputError, NotFoundError
from authoring.evaluation.repeated_rows import refuse_repeats
from authoring.people.permissions import Action, Actor, require
from authoring.questions.access import blank_case, find_set, refuse_reports
from authoring.review.rounds import revisions_in
from authoring.rules.text.words import collapse_spaces, pluralise
from authoring.solving.agent.loop import CALLS, SECONDS
from authoring.solving.solver import prompt_for
from authoring.store.bulk import insert_many
from authoring.store.tables import ReleaseRow, RunRow, SampleRow, now
from authoring.work.progress import Work, read_progress, request_run, request_stop
from authoring.workspace import Workspace
from schemas.protocol import Mode
from schemas.records import Reply, Solver
from schemas.runs import Run

MOST_SAMPLES = 10_000
STOPPED = "Stopped by hand."


class Prediction(NamedTuple):
    """A reply to one question, read from a file that was made outside Backtrail."""

    id: str
    reply: Reply
    marks: Iterable[str] = ()
    """The strings in the reply's whole trace that have the form of a canary."""
    row_hash: int = 0
    """A hash of its row, which tells equal replies apart by their other cells."""


@dataclass(frozen=True)
class RunProgress:
    """How many of a run's replies are in, what it has spent, and why it stopped, if it did."""

    done: int
    total: int
    spent: float | None
    """The US dollars spent so far, or None if no reply has a price."""
    stopped: str
    warning: str = ""
    pause_notice: str = ""

    @property
    def summary(self) -> str:
        spent = "" if self.spent is None else f" Spent ${self.spent:,.2f}."
        replies = pluralise(self.total, "reply", "replies")
        return f"{self.done:,} of {replies}.{spent} {self.pause_notice}".strip()


def work_on(run_id: str) -> Work:
    """Return the `Work` under which the runner tracks this evaluation run."""
    return Work("evaluation", run_id)


def list_runs(
    workspace: Workspace, actor: Actor, set_name: str, *, with_hidden: bool = False
) -> list[Run]:
    """Return the set's runs, oldest first."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return [run for run in _runs(db, set_name) if with_hidden or not run.hidden]


def find_run(db: Session, actor: Actor, run_id: str) -> tuple[RunRow, Run]:
    """Return a run's database row and its parsed document. The actor must lead its set."""
    if not (row := db.get(RunRow, run_id)):
        raise NotFoundError(f"There is no run {run_id!r}. 'backtrail eval list' shows the runs.")
    require(db, actor, Action.LEAD, row.set_name)
    return row, Run.model_validate_json(row.document)


def new_run(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    model: str,
    mode: Mode = "closed-book",
    *,
    release: int | None = None,
    samples: int = 1,
    cap: float | None = None,
    name: str = "",
) -> Run:
    """Create a run of a model over a release, without calling the model yet.

    By default the run is of the latest release, under the workspace's spending cap.
    """
    with workspace.database.transaction() as db:
        services = blank_case(workspace, find_set(db, actor, set_name, Action.LEAD)).services
        if not (known := workspace.settings.models.get(model)):
            names = ", ".join(map(repr, workspace.settings.models))
            way_out = f"The models are {names}." if names else "Add one in Settings."
            raise InputError(f"There is no model named {model!r}. {way_out}")
        if not 1 <= samples <= MOST_SAMPLES:
            raise InputError(f"Ask for 1 to {MOST_SAMPLES:,} samples of each question.")
        solver = Solver(name=model, model=known.model, mode=mode, sees=known.sees)
        if refusal := services.member_refusal(solver):
            raise ForbiddenServiceError(f"The run cannot start. {refusal}")
        release = _release_number(db, set_name, release)
        run = Run(
            name=_unused_name(db, set_name, name or solver.label),
            set=set_name,
            release=release,
            solver=solver,
            samples=samples,
            cap=_valid_cap(cap) or workspace.settings.spending_cap,
            settings=settings_of(workspace, solver),
            by=actor.name,
            started_at=now(),
            questions=len(revisions_in(db, set_name, release)),
        )
        _add_run(db, run)
    return run


def questions_to_predict(
    workspace: Workspace, actor: Actor, set_name: str, release: int | None, *, drafts: bool = False
) -> tuple[int | None, dict[str, int]]:
    """Return the release that predictions are scored on, and its questions' revisions by id."""
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(find_set(db, actor, set_name, Action.LEAD))
        if drafts and release is not None:
            raise InputError("Choose either a release or the drafts.")
        release = None if drafts else _release_number(db, set_name, release)
        return release, revisions_in(db, set_name, release)


def add_predictions(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    name: str,
    predictions: Iterable[Prediction],
    *,
    release: int | None = None,
    drafts: bool = False,
    source: dict[str, JsonValue] | None = None,
    columns: Callable[[], dict[str, str]] = dict,
    warning: str = "",
) -> tuple[Run, list[str]]:
    """Store predictions as a run, matching them to the set's questions by id.

    Return the run, and the ids that match none of its questions. Adding the same `source` under the
    same name again returns the existing run, unless that is hidden. The `columns` are asked for
    once all the predictions have been read.
    """
    release, revisions = questions_to_predict(workspace, actor, set_name, release, drafts=drafts)
    hashes: dict[str, list[int]] = defaultdict(list)
    unknown_ids: dict[str, None] = {}
    rows = []
    for id_, reply, marks, row_hash in predictions:
        if (question_id := id_.lower() if id_ not in revisions else id_) not in revisions:
            unknown_ids[id_] = None
            continue
        document = reply.model_dump_json(exclude_unset=True)
        rows.append((question_id, len(hashes[question_id]), reply.cost, " ".join(marks), document))
        hashes[question_id].append(hash((document, row_hash)))
    if not rows:
        where = f"release {release}" if release else "the drafts"
        example = f", such as {next(iter(unknown_ids))[:40]!r}," if unknown_ids else ""
        raise InputError(
            f"None of the ids{example} is that of a question in {where} of {set_name}. "
            "Keep the ids of Backtrail's export, and check the set, the release and the ids' "
            "column."
        )
    commonest_id = max(hashes, key=lambda id_: len(hashes[id_]))
    if (sample_count := len(hashes[commonest_id])) > MOST_SAMPLES:
        raise InputError(
            f"{sample_count:,} rows have the id {commonest_id}. "
            f"Give at most {MOST_SAMPLES:,} samples of each question."
        )
    refuse_repeats(hashes)
    with workspace.database.transaction() as db:
        for old in _runs(db, set_name) if source else ():
            if (
                not old.hidden
                and (old.release, old.revisions) == (release, revisions if drafts else {})
                and all(old.settings.get(key) == value for key, value in (source or {}).items())
                and re.fullmatch(rf"{re.escape(_tidy_name(name))}( #\d+)?", old.name)
            ):
                run = old.but(columns=columns(), warning=warning).with_valid_unicode()
                db.get_one(RunRow, run.id).document = run.model_dump_json()
                return run, list(unknown_ids)
        run = Run(
            name=_unused_name(db, set_name, name),
            set=set_name,
            release=release,
            solver=None,
            samples=sample_count,
            cap=workspace.settings.spending_cap,
            settings={**(source or {}), **settings_of(workspace, None)},
            by=actor.name,
            started_at=now(),
            questions=len(revisions),
            revisions=revisions if drafts else {},
            columns=columns(),
            warning=warning,
        )
        _add_run(db, run)
        fields = "run_id question_id number cost marks document"
        insert_many(db, SampleRow, fields, ((run.id, *row) for row in rows))
    return run, list(unknown_ids)


def progress_of(workspace: Workspace, actor: Actor, run_id: str) -> RunProgress:
    """Return a run's progress. Its spending includes the judge, retries and cut-off replies."""
    in_run = col(SampleRow.run_id) == run_id
    slots = select(SampleRow.question_id, SampleRow.number).where(in_run).distinct().subquery()
    with workspace.database.transaction(writes=False) as db:
        row, run = find_run(db, actor, run_id)
        done = db.exec(select(func.count()).select_from(slots)).one()
        replies_cost = db.exec(select(func.sum(SampleRow.cost)).where(in_run)).one()
        work = read_progress(db, work_on(run_id))
    # The replies in a file of predictions were paid for elsewhere, and so are outside the cap.
    spent = work.spent if run.solver else work.spent + (replies_cost or 0)
    warning = ""
    if run.solver and run.cap and done and replies_cost is None:
        warning = "No price is known for these replies, so the cap did not count them."
    return RunProgress(
        done,
        run.questions * run.samples,
        spent if spent or replies_cost is not None else None,
        row.stopped,
        warning,
        work.pause_notice,
    )


def stop_run(workspace: Workspace, actor: Actor, run_id: str) -> None:
    """Ask a run to start no more calls. The replies to calls under way are kept."""
    with workspace.database.transaction() as db:
        find_run(db, actor, run_id)[0].stopped = STOPPED
        request_stop(db, work_on(run_id))


def reopen_run(workspace: Workspace, actor: Actor, run_id: str, cap: float | None = None) -> None:
    """Let a stopped run continue. A new `cap` covers the whole run, including what it has spent."""
    with workspace.database.transaction() as db:
        row, run = find_run(db, actor, run_id)
        row.stopped, row.document = "", run.but(cap=_valid_cap(cap) or run.cap).model_dump_json()
        request_run(db, work_on(run_id), keep_count=True)


def rename_run(workspace: Workspace, actor: Actor, run_id: str, name: str) -> None:
    """Give a run another name, which no other run of its set may have."""
    with workspace.database.transaction() as db:
        row, run = find_run(db, actor, run_id)
        if not name.strip():
            raise InputError("Give the run a name.")
        name = _tidy_name(name)
        if any(other.name == name and other.id != run.id for other in _runs(db, run.set)):
            raise InputError(
                f"Another run, perhaps hidden, is named {name!r}. Choose another name."
            )
        row.document = run.but(name=name).with_valid_unicode().model_dump_json()


def hide_run(workspace: Workspace, actor: Actor, run_id: str, *, hidden: bool = True) -> None:
    """Leave a run out of the leaderboard and the findings, or show it again. Nothing is deleted."""
    with workspace.database.transaction() as db:
        row, run = find_run(db, actor, run_id)
        row.document = run.but(hidden=hidden).model_dump_json()


def usual_mode(workspace: Workspace, model: str) -> Mode:
    """Return the mode that a model has on the panel, or closed-book if it is not on it."""
    return next((member.mode for member in workspace.panel if member.name == model), "closed-book")


def settings_of(workspace: Workspace, solver: Solver | None) -> dict[str, JsonValue]:
    """Return the settings to record with a run, with any credentials cut from their URLs."""
    settings = workspace.settings
    judge = settings.models[settings.judge.model].model if settings.judge.model else None
    found: dict[str, JsonValue] = {}
    if solver:
        model = settings.models[solver.name]
        found |= model.model_dump()
        found["max_tokens"] = model.token_limit(reasoning=False)
        found["max_tokens_when_reasoning"] = model.token_limit(reasoning=True)
        found |= {"mode": solver.mode, "images": solver.sees, "prompt": prompt_for("QUESTION")}
    if solver and solver.mode == "agent":
        search = settings.search
        found |= {"search": search.engine, "search_url": search.url, "region": search.region}
        found |= {"most_calls": CALLS, "most_seconds": SECONDS}
    for name, value in found.items():
        if name.endswith("_url") and isinstance(value, str):  # an address may hold a key
            found[name] = re.sub(r"(?<=//)[^/]*@|[?#].*", "", value)
    return found | {"judge": judge, "backtrail": version("backtrail")}


def _valid_cap(cap: float | None) -> float | None:
    if cap is not None and not 0 < cap < math.inf:
        raise InputError("The spending cap must be a number of dollars above 0.")
    return cap


def _release_number(db: Session, set_name: str, number: int | None) -> int:
    latest = db.exec(select(func.max(ReleaseRow.number)).where(ReleaseRow.set_name == set_name))
    if not (last := latest.one()):
        raise NotFoundError(
            f"{set_name} has no release yet. Make one under Release, or with 'backtrail export'."
        )
    if number is not None and not 1 <= number <= last:
        raise NotFoundError(f"{set_name} has no release {number}. The latest is {last}.")
    return number or last


def _runs(db: Session, set_name: str) -> list[Run]:
    query = select(RunRow.document).where(RunRow.set_name == set_name)
    return list(map(Run.model_validate_json, db.exec(query.order_by(col(RunRow.started_at)))))


def _tidy_name(name: str) -> str:
    return collapse_spaces(name)[:80] or "Predictions"


def _unused_name(db: Session, set_name: str, wanted: str) -> str:
    wanted = _tidy_name(wanted)
    taken = {run.name for run in _runs(db, set_name)}
    names = (wanted, *(f"{wanted} #{n}" for n in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


def _add_run(db: Session, run: Run) -> None:
    document = run.with_valid_unicode().model_dump_json()
    db.add(RunRow(id=run.id, set_name=run.set, person=run.by, document=document))
    db.flush()


def giving_answers_of(set_name: str) -> Work:
    """Identify the work of a set's given-the-answer test."""
    return Work("given the answer", set_name)
