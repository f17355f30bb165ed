"""Writing and approving report tasks. A vote counts while the task is as the voter saw it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from sqlmodel import Session, col, select

from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from authoring.people.permissions import Action, Actor, allowed
from authoring.reading.encoding import decode
from authoring.reading.formats import PLAIN_TEXT
from authoring.reading.read import read
from authoring.reports.access import add_note, add_revision, notes_in, report_set, tasks_in
from authoring.reports.weights import criteria_problems
from authoring.rules.gate.keys import digest
from authoring.sets.quotas import TopicProgress
from authoring.sets.sets import valid_language
from authoring.store.tables import TaskRow
from authoring.workspace import Workspace
from schemas.base import Model
from schemas.records import Submission, Vote
from schemas.reports import Task
from schemas.sets import QuestionSet

_VOTE, _SUBMISSION, RETIRED = "task vote", "task submission", "task retired"


class _Retired(Model):
    retired: bool


@dataclass(frozen=True)
class TaskState:
    """A task's latest revision, with who wrote it and how far its review has got."""

    task: Task
    revision: int
    writers: tuple[str, ...]
    """Everybody who made a revision. The first is its author."""
    votes: dict[str, Vote]
    """Each reviewer's latest vote on the task as it is now."""
    earlier: dict[str, Vote]
    """The latest vote of each reviewer who voted only before the task was last edited."""
    submitted: bool
    retired: bool
    needed: int
    """The number of approvals that the set's protocol demands."""

    @property
    def lacking(self) -> list[str]:
        """The parts that the task still needs before it can be reviewed."""
        parts = {"a prompt": self.task.prompt, "a reference report": self.task.reference}
        empty = [name for name, text in parts.items() if not text.strip()]
        return empty + criteria_problems(self.task)

    @property
    def stage(self) -> str:
        """The task's stage: draft, in_review, needs_work, ready or retired."""
        if self.retired:
            return "retired"
        if not all(vote.approves for vote in self.votes.values()):
            return "needs_work"
        if self.lacking or not (self.submitted or self.votes):
            return "draft"
        return "ready" if len(self.votes) >= self.needed else "in_review"

    @property
    def needs(self) -> list[str]:
        """The things that keep the task out of a release.

        The list is empty if it is ready or retired.
        """
        if self.stage in ("ready", "retired"):
            return []
        steps = {"draft": "sending to review", "needs_work": "a change", "in_review": "approval"}
        return self.lacking or [steps[self.stage]]

    def waits_for(self, person: str) -> bool:
        """Say whether the task is in review and this person can still vote on it."""
        return self.stage == "in_review" and person not in (*self.writers, *self.votes)


def states_in(db: Session, task_set: QuestionSet) -> dict[int, TaskState]:
    """Return the state of each of the set's tasks, by task id."""
    name = task_set.name
    people = defaultdict(list)
    query = select(TaskRow.id, TaskRow.person).where(TaskRow.set_name == name)
    for id_, person in db.exec(query.order_by(col(TaskRow.revision))):
        people[id_].append(person)
    votes, submissions = (
        notes_in(db, name, _VOTE, Vote),
        notes_in(db, name, _SUBMISSION, Submission),
    )
    ballots: dict[str, list[tuple[str, Vote]]] = defaultdict(list)
    for key, cast in votes.items():
        ballots[key.partition(" ")[0]] += cast
    retired = notes_in(db, name, RETIRED, _Retired)
    states = {}
    for id_, task in tasks_in(db, name).items():
        key, writers = _task_key(task), tuple(dict.fromkeys(people[id_]))
        current = {person: vote for person, vote in votes.get(key, ()) if person not in writers}
        past = sorted(ballots[str(id_)], key=lambda pair: pair[1].revision)
        states[id_] = TaskState(
            task=task,
            revision=len(people[id_]),
            writers=writers,
            votes=current,
            earlier={person: vote for person, vote in past if person not in current},
            submitted=key in submissions,
            retired=str(id_) in retired and retired[str(id_)][-1][1].retired,
            needed=task_set.protocol.approvals,
        )
    return states


def list_tasks(workspace: Workspace, actor: Actor, set_name: str) -> dict[int, TaskState]:
    with workspace.database.transaction(writes=False) as db:
        return states_in(db, report_set(db, actor, set_name, Action.READ))


def topic_progress(task_set: QuestionSet, states: Collection[TaskState]) -> list[TopicProgress]:
    """Return each topic's progress towards its quota, with the largest shortfall first."""
    written = Counter(dict.fromkeys(task_set.quotas, 0))
    written.update(state.task.topic for state in states if not state.retired)
    ready = Counter(state.task.topic for state in states if state.stage == "ready")
    topics = [TopicProgress(t, task_set.quotas.get(t, 0), n, ready[t]) for t, n in written.items()]
    return sorted(topics, key=lambda topic: (-topic.short, -topic.written))


def new_task(workspace: Workspace, actor: Actor, set_name: str, topic: str) -> int:
    """Create an empty task in this topic, and return its id, which is the lowest unused one."""
    with workspace.database.transaction() as db:
        language = report_set(db, actor, set_name, Action.WRITE).language
        taken = set(db.exec(select(TaskRow.id).where(TaskRow.set_name == set_name)))
        id_ = min(set(range(1, len(taken) + 2)) - taken)
        add_revision(db, actor, set_name, Task(id=id_, topic=topic, language=language))
    return id_


def own_task(db: Session, actor: Actor, set_name: str, task_id: int) -> TaskState:
    """Return the state of a task that the actor may change, as its author or as a lead."""
    states = states_in(db, report_set(db, actor, set_name, Action.WRITE))
    return _require_author_or_lead(db, actor, set_name, _find(states, task_id))


def change_task(
    workspace: Workspace, actor: Actor, set_name: str, task_id: int, edit: Callable[[Task], Task]
) -> None:
    """Apply `edit` to a task, and store the result as a new revision if anything changed.

    The edit is made to the latest revision, so it keeps what others changed elsewhere in the task.
    """
    with workspace.database.transaction() as db:
        old = own_task(db, actor, set_name, task_id).task
        new = edit(old)
        if (new := new.but(id=task_id, language=valid_language(new.language))) != old:
            add_revision(db, actor, set_name, new)


def reference_from(name: str, content: bytes) -> str:
    """Extract a report's text from an uploaded file.

    Markdown and plain text are kept as written.
    """
    reading = read(content, name=name)
    if reading.problem:
        raise InputError(f"{name} cannot be read whole. {reading.problem} Paste its text instead.")
    if reading.format == PLAIN_TEXT or name.lower().endswith((".md", ".markdown")):
        return decode(content).replace("\r\n", "\n")
    return "\n\n".join(passage.text for passage in reading.passages)


def submit_tasks(
    workspace: Workspace, actor: Actor, set_name: str, task_ids: Collection[int]
) -> None:
    """Send tasks to review. Each must be complete, and changed since any return."""
    with workspace.database.transaction() as db:
        states = states_in(db, report_set(db, actor, set_name, Action.WRITE))
        for id_ in task_ids:
            state = _require_complete(
                _require_author_or_lead(db, actor, set_name, _find(states, id_))
            )
            if state.stage == "needs_work":
                raise InputError(f"Task {id_} was returned. Change it, and then send it again.")
            add_note(db, actor, set_name, _SUBMISSION, _task_key(state.task), Submission())


def vote_on_task(
    workspace: Workspace, actor: Actor, set_name: str, task_id: int, task_vote: Vote
) -> None:
    """Record a reviewer's vote, unless the task has changed since the revision that they read."""
    with workspace.database.transaction() as db:
        state = _find(states_in(db, report_set(db, actor, set_name, Action.VERIFY)), task_id)
        if actor.name in state.writers:
            raise NotAllowedError(
                f"{actor.name} may not review this task: they wrote or changed it, "
                "so somebody else must."
            )
        if task_vote.revision != state.revision:
            raise ConflictError("The task changed while you were reading. Read it again first.")
        if not (task_vote.approves or task_vote.comment.strip()):
            raise InputError("Say what the author should change.")
        add_note(db, actor, set_name, _VOTE, _task_key(_require_complete(state).task), task_vote)


def retire_task(
    workspace: Workspace, actor: Actor, set_name: str, task_id: int, *, retired: bool = True
) -> None:
    """Retire a task or bring it back. A retired task fills no quota and is in no new release."""
    with workspace.database.transaction() as db:
        own_task(db, actor, set_name, task_id)
        add_note(db, actor, set_name, RETIRED, str(task_id), _Retired(retired=retired))


def _task_key(task: Task) -> str:
    return f"{task.id} {digest(task)}"


def _find(states: dict[int, TaskState], task_id: int) -> TaskState:
    if task_id not in states:
        raise NotFoundError(f"This set has no task {task_id}. Choose one from the list.")
    return states[task_id]


def _require_author_or_lead(
    db: Session, actor: Actor, set_name: str, state: TaskState
) -> TaskState:
    if state.writers[0] != actor.name and not allowed(db, actor, Action.LEAD, set_name):
        raise NotAllowedError(
            f"{actor.name} may not change this task: it is {state.writers[0]}'s, "
            "and only they or a lead can."
        )
    return state


def _require_complete(state: TaskState) -> TaskState:
    if state.retired:
        raise InputError(f"Task {state.task.id} is retired. Bring it back first.")
    if state.lacking:
        raise InputError(f"Task {state.task.id} still needs {', '.join(state.lacking)}.")
    return state
