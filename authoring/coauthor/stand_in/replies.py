"""The stand-in's reply to each task, written as a real co-author would write it."""

import json
from collections.abc import Callable

from authoring.coauthor.stand_in import edits, instructions, splitting, subjects
from authoring.coauthor.stand_in.choosing import Desk, draft_question
from authoring.coauthor.stand_in.sketch import CannotError, Sketch
from authoring.coauthor.stand_in.world import WorldReader
from authoring.coauthor.tasks import TaskKind, WritingTask
from authoring.workspace import Workspace
from schemas.draft import Draft

_LABEL = "I am a stand-in that follows rules, not a model."
_WORK: dict[TaskKind, tuple[Callable[[Desk, str], Sketch], str]] = {
    "clues": (lambda desk, _: edits.propose_clues(desk), "I took these clues from the open page."),
    "hops": (lambda desk, _: edits.propose_hops(desk), "I put other publishers first."),
    "wording": (lambda desk, _: desk.sketch.worded(), "I told the clues in the order of a life."),
    "split": (lambda desk, _: splitting.split(desk), "I looked for each clause's evidence."),
    "instruction": (instructions.follow, "I did as you typed."),
    "draft": (lambda desk, _: draft_question(desk), "I chose broad facts that fit one person."),
    "harden": (edits.harden, "I made one edit against what gave way."),
}
"""How each task is done, given its details, and what the reply's note says of that."""


def reply(workspace: Workspace, task: WritingTask, base: Draft) -> str:
    """Do a task from the invented world, and return a note and an outline, or else decline."""
    work, note = _WORK[task.kind]
    try:
        sketch = work(_desk_for(WorldReader(workspace), task, base), task.details)
    except CannotError as error:
        return f"DECLINED: {_LABEL} {error}"
    outline = sketch.outline
    if task.offers_choices:
        outline = outline.but(question=base.question, answer=base.answer, aliases=base.aliases)
    return f"{_LABEL} {note}\n```json\n{json.dumps(outline.as_written())}\n```"


def _desk_for(world: WorldReader, task: WritingTask, base: Draft) -> Desk:
    page = world.page(base.source(task.source_id).url) if task.source_id else None
    if task.kind == "draft":
        page = page or next(filter(None, (world.page(one.url) for one in base.sources)), None)
        subject = subjects.person_to_write_about(world, base, task.details, page)
    else:
        subject = subjects.subject_of_draft(world, base, page if task.kind == "clues" else None)
    return Desk(world, base, subject, page)
