"""Every job that a worker can run.

DBOS stores a job's name, its workflow id and its arguments, and resumes it after an upgrade. So
none of the three may change once it is released. That is why some jobs still store the time of
their request, which they do not use.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Concatenate, Generic, ParamSpec

from authoring.anchors.claims import open_entry
from authoring.anchors.video_preparation import prepare_video
from authoring.checks import bulk
from authoring.checks.due_work import resume_due, work_on
from authoring.checks.probes import probing_of, resume_probes
from authoring.coauthor import hardening
from authoring.coauthor.batch_records import find_batch, work_of_batch
from authoring.coauthor.batches import continue_batch, request_batch
from authoring.coauthor.proposals import propose, proposing_for, request_proposal
from authoring.drafting.batch_job import add_due_drafts, drafting_for, request_drafts
from authoring.evaluation.due_work import continue_run
from authoring.evaluation.runs import find_run, giving_answers_of, reopen_run
from authoring.evidence.source_rechecks import recheck, rechecking_of
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, authorise_question, find_set
from authoring.questions.editing import save
from authoring.questions.pool_claims import VIDEOS
from authoring.reports.access import scoring_of
from authoring.reports.scoring_job import request_scoring, score_reports
from authoring.review.grid import model_fill
from authoring.review.grid.cells import open_grid
from authoring.rules.gate.keys import digest
from authoring.sets.imported_sources import save_addresses_or_raise, saving_addresses_of
from authoring.store.tables import now
from authoring.work.progress import Work, request_run
from authoring.workspace import Workspace

Options = ParamSpec("Options")
StoredArguments = tuple[object, ...]


@dataclass(frozen=True)
class Queue:
    """The settings of a DBOS queue. Each poll costs a few database queries, even when idle."""

    name: str
    jobs_per_worker: int
    seconds_between_polls: float


# The queues are separate so that neither a long download nor a run of days holds up a check,
# and no check holds up the probes or the proposal that an author is waiting for.
_CHECKS = Queue("checks", jobs_per_worker=4, seconds_between_polls=0.2)
_PROBES = Queue("probes", jobs_per_worker=4, seconds_between_polls=0.2)
_VIDEOS = Queue("videos", jobs_per_worker=2, seconds_between_polls=0.5)
_RUNS = Queue("runs", jobs_per_worker=4, seconds_between_polls=0.5)


@dataclass(frozen=True, kw_only=True)
class Job(Generic[Options]):
    """A kind of background work. Its subject is the id of a question, set, run or video."""

    name: str
    """The name of the job's DBOS workflow."""
    queue: Queue
    max_recoveries: int
    """The most times that the job is resumed. A long job must survive many restarts."""
    request: Callable[Concatenate[Workspace, Actor, str, Options], StoredArguments]
    """This function checks that the actor may start the job, and does whatever cannot wait for
    the worker. It returns the arguments that `work` gets after the subject."""
    work: Callable[..., object]
    """The worker calls this function with the workspace, the actor, the subject and the stored
    arguments. It may be called twice, so it must do only what is still due."""
    subject_key: Callable[[Workspace, Actor, str], str]
    """This function checks that the actor may see the job's progress. It returns the subject as
    it appears in the workflow id."""
    tracked_as: Callable[[str], Work] | None = None
    """For a job that people watch and may stop through `Jobs`, this function is given the
    subject, and says under which name the runner stores the job's progress."""


def _question_key(workspace: Workspace, actor: Actor, question_id: str) -> str:
    authorise_question(workspace, actor, question_id, Action.READ)
    return question_id


def _set_key(workspace: Workspace, actor: Actor, set_name: str) -> str:
    authorise(workspace, actor, Action.LEAD, set_name)
    return digest(set_name)


def _run_key(workspace: Workspace, actor: Actor, run_id: str) -> str:
    with workspace.database.transaction(writes=False) as db:
        find_run(db, actor, run_id)
    return run_id


def _video_key(workspace: Workspace, actor: Actor, video_id: str) -> str:
    with open_entry(workspace, actor, VIDEOS, video_id, writes=False):
        return video_id


def _request_as_lead(workspace: Workspace, actor: Actor, set_name: str, work: Work) -> None:
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        request_run(db, work)


def _request_check(workspace: Workspace, actor: Actor, question_id: str) -> StoredArguments:
    save(workspace, actor, question_id)
    with workspace.database.transaction() as db:
        request_run(db, work_on(question_id))
    return ()


CHECK_QUESTION = Job(
    name="check",
    queue=_CHECKS,
    max_recoveries=5,
    request=_request_check,
    work=resume_due,
    subject_key=_question_key,
)
"""This job saves a question, and runs the checks that are due for it."""


def _grid_key(workspace: Workspace, actor: Actor, question_id: str) -> str:
    with open_grid(workspace, actor, question_id, writes=False):
        return question_id


FILL_GRID = Job(
    name="grid",
    queue=_CHECKS,
    max_recoveries=5,
    request=model_fill.request_fill,
    work=model_fill.fill_grid,
    subject_key=_grid_key,
    tracked_as=model_fill.filling_of,
)
"""This job has a searching model fill the empty cells of one grid of a question."""


def _request_probes(workspace: Workspace, actor: Actor, question_id: str) -> StoredArguments:
    authorise_question(workspace, actor, question_id, Action.WRITE)
    with workspace.database.transaction() as db:
        request_run(db, probing_of(question_id))
    return ()


PROBE_QUESTION = Job(
    name="probe",
    queue=_PROBES,
    max_recoveries=5,
    request=_request_probes,
    work=resume_probes,
    subject_key=_question_key,
)
"""This job asks the probes that are due for the actor's working copy of a question."""


def _proposal_key(workspace: Workspace, actor: Actor, question_id: str) -> str:
    authorise_question(workspace, actor, question_id, Action.WRITE)
    return digest("proposal", question_id, actor.name)  # A proposal is private, and so is its job.


PROPOSE = Job(
    name="propose",
    queue=_PROBES,
    max_recoveries=5,
    request=request_proposal,
    work=propose,
    subject_key=_proposal_key,
    tracked_as=proposing_for,
)
"""This job has the co-author do a `Task` on the actor's working copy, and stores its proposal."""


def _hardening_key(workspace: Workspace, actor: Actor, question_id: str) -> str:
    authorise_question(workspace, actor, question_id, Action.WRITE)
    return digest("hardening", question_id, actor.name)  # A run is private, and so is its job.


HARDEN_QUESTION = Job(
    name="harden",
    queue=_RUNS,
    max_recoveries=5,
    request=hardening.request_hardening,
    work=hardening.resume_hardening,
    subject_key=_hardening_key,
    tracked_as=hardening.hardening_work,
)
"""This job runs the hardening loop from the actor's working copy, which it leaves as it is."""


def _request_set_check(
    workspace: Workspace, actor: Actor, set_name: str, ids: Collection[str] | None = None
) -> StoredArguments:
    bulk.request_check(workspace, actor, set_name)
    return now().isoformat(), None if ids is None else list(ids)


def _check_set(
    workspace: Workspace, actor: Actor, set_name: str, since: str, among: list[str] | None
) -> None:
    bulk.check_set(workspace, actor, set_name, among)


CHECK_SET = Job(
    name="set",
    queue=_CHECKS,
    max_recoveries=100,
    request=_request_set_check,
    work=_check_set,
    subject_key=_set_key,
)
"""This job runs the checks that are due for some questions of a set, or for all."""


def _request_recheck(workspace: Workspace, actor: Actor, set_name: str) -> StoredArguments:
    _request_as_lead(workspace, actor, set_name, rechecking_of(set_name))
    return (now().isoformat(),)


def _recheck(workspace: Workspace, actor: Actor, set_name: str, since: str) -> None:
    recheck(workspace, actor, set_name, datetime.fromisoformat(since))


RECHECK_SOURCES = Job(
    name="recheck",
    queue=_CHECKS,
    max_recoveries=5,
    request=_request_recheck,
    work=_recheck,
    subject_key=_set_key,
    tracked_as=rechecking_of,
)
"""This job fetches every source of a set again."""


def _request_addresses(workspace: Workspace, actor: Actor, set_name: str) -> StoredArguments:
    _request_as_lead(workspace, actor, set_name, saving_addresses_of(set_name))
    return ()


SAVE_ADDRESSES = Job(
    name="addresses",
    queue=_CHECKS,
    max_recoveries=100,
    request=_request_addresses,
    work=save_addresses_or_raise,
    subject_key=_set_key,
    tracked_as=saving_addresses_of,
)
"""This job saves the addresses that came with a set's questions as sources."""


def _drafts_key(workspace: Workspace, actor: Actor, set_name: str) -> str:
    authorise(workspace, actor, Action.WRITE, set_name)
    return digest("drafts", set_name)  # With the set's own key, it would wait for the set's runs.


def _request_drafts(
    workspace: Workspace, actor: Actor, set_name: str, count: int = 1
) -> StoredArguments:
    request_drafts(workspace, actor, set_name, count)
    return count, now().isoformat()


def _add_drafts(workspace: Workspace, actor: Actor, set_name: str, count: int, since: str) -> None:
    add_due_drafts(workspace, actor, set_name, count, datetime.fromisoformat(since))


ADD_DRAFTS = Job(
    name="drafts",
    queue=_RUNS,
    max_recoveries=5,
    request=_request_drafts,
    work=_add_drafts,
    subject_key=_drafts_key,
    tracked_as=drafting_for,
)
"""This job adds machine drafts to a set, as the questions of whoever asked."""


def _batch_key(workspace: Workspace, actor: Actor, batch_id: str) -> str:
    with workspace.database.transaction(writes=False) as db:
        return find_batch(db, actor, batch_id).id


DRAFT_BATCH = Job(
    name="batch",
    queue=_RUNS,
    max_recoveries=100,
    request=request_batch,
    work=continue_batch,
    subject_key=_batch_key,
    tracked_as=work_of_batch,
)
"""This job starts or resumes a batch of the co-author's drafts. `plan_batch` gives its subject."""


def _request_run(
    workspace: Workspace,
    actor: Actor,
    run_id: str,
    cap: float | None = None,
    *,
    retry: bool = False,
) -> StoredArguments:
    reopen_run(workspace, actor, run_id, cap)
    return (retry,)


EVALUATE = Job(
    name="run",
    queue=_RUNS,
    max_recoveries=100,
    request=_request_run,
    work=continue_run,
    subject_key=_run_key,
)
"""This job starts or resumes a solver's run."""


def _request_giving_answers(workspace: Workspace, actor: Actor, set_name: str) -> StoredArguments:
    from authoring.evaluation.findings import request_giving_answers  # It loads NumPy: slow.

    request_giving_answers(workspace, actor, set_name)
    return ()


def _give_answers(workspace: Workspace, actor: Actor, set_name: str) -> None:
    from authoring.evaluation.findings import give_answers  # It loads NumPy, which is slow.

    give_answers(workspace, actor, set_name)


GIVE_ANSWERS = Job(
    name="given",
    queue=_RUNS,
    max_recoveries=5,
    request=_request_giving_answers,
    work=_give_answers,
    subject_key=_set_key,
    tracked_as=giving_answers_of,
)
"""This job runs the given-the-answer test for the questions that nobody solved."""


def _request_scoring(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    *,
    both_orders: bool = False,
    citations: bool = True,
) -> StoredArguments:
    request_scoring(workspace, actor, set_name)
    return now().isoformat(), both_orders, citations


def _score_reports(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    since: str,
    both_orders: bool,
    citations: bool,
) -> None:
    score_reports(workspace, actor, set_name, both_orders, citations)


SCORE_REPORTS = Job(
    name="reports",
    queue=_RUNS,
    max_recoveries=100,
    request=_request_scoring,
    work=_score_reports,
    subject_key=_set_key,
    tracked_as=scoring_of,
)
"""This job compares a set's reports with their references, and checks their citations."""


def _request_video(workspace: Workspace, actor: Actor, video_id: str) -> StoredArguments:
    with open_entry(workspace, actor, VIDEOS, video_id) as (_, row):
        row.problem = ""
    return ()


PREPARE_VIDEO = Job(
    name="video",
    queue=_VIDEOS,
    max_recoveries=5,
    request=_request_video,
    work=prepare_video,
    subject_key=_video_key,
)
"""This job downloads a video of the pool, transcribes it and makes it playable."""

JOBS: tuple[Job[...], ...] = (
    CHECK_QUESTION,
    FILL_GRID,
    PROBE_QUESTION,
    PROPOSE,
    HARDEN_QUESTION,
    CHECK_SET,
    RECHECK_SOURCES,
    SAVE_ADDRESSES,
    ADD_DRAFTS,
    DRAFT_BATCH,
    EVALUATE,
    GIVE_ANSWERS,
    SCORE_REPORTS,
    PREPARE_VIDEO,
)
