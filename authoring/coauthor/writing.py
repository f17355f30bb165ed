"""Has the co-author write an outline, and verifies its reply. No question is stored here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from authoring.coauthor import stand_in
from authoring.coauthor.briefs import brief_for
from authoring.coauthor.model import co_author, is_stand_in
from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.tools import Research
from authoring.errors import InputError
from authoring.outlines.compiling import Compiled, compile_outline
from authoring.outlines.merging import MergedOutline
from authoring.outlines.problems import Problem
from authoring.outlines.reading import looks_like_outline, read_outline
from authoring.outside.models.replies import Completion
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, find_set
from authoring.rules.coauthor.marks import with_marks
from authoring.rules.text.words import collapse_spaces
from authoring.solving.agent.loop import converse
from authoring.solving.agent.observations import Tool
from authoring.work.model_calls import ModelCalls
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sets import QuestionSet

_MOST_TOOL_CALLS = 30
_MOST_CHARACTERS_OF_NOTE = 600
_NOT_OF_CHOICES = ("words_not_in_question", "answer_uncited")
"""The problems that a list of clues to choose from is bound to have."""
_DECLINED = re.compile(r"^\W*DECLINED\W*(.*)", re.MULTILINE | re.DOTALL)
_START_OF_OUTLINE = re.compile(r"```|~~~|\{")


@dataclass(frozen=True)
class Written:
    """What came of one request to a co-author."""

    draft: Draft | None
    """None if there is no outline. The one problem is then `malformed_outline`, `no_reply` or
    `declined`."""
    problems: list[Problem]
    note: str
    """What the model says that it did, which nothing has verified."""
    writer: str
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0
    """In US dollars, or None if the price is unknown."""
    ran_out: bool = False
    """Whether it used up its calls or its time. Then `no_reply` is its own fault, and no outage."""
    is_unusable_reply: bool = False
    """Whether `no_reply` lies in what the model replied, such as a reply that was cut off."""


def write_outline(calls: ModelCalls, task: WritingTask, base: Draft) -> Written:
    """Have the co-author do a task on a draft, and merge its reply into that draft.

    Raises StoppedError before any turn once the run must stop, and ForbiddenServiceError if the set
    keeps answers from the model.
    """
    workspace, question_set = calls.workspace, _set_of(calls)
    writer = co_author(workspace).model
    brief = brief_for(workspace, question_set, task, base, has_tools=True)
    unwanted = _NOT_OF_CHOICES if task.offers_choices else ()
    research = Research(calls.showing("answers"), question_set, base, brief, unwanted)
    if is_stand_in(workspace):
        calls.runner.checkpoint()
        return _verified(stand_in.reply(workspace, task, base), research.compile, base, writer)
    completion = _converse(research, brief, research.for_writing)
    text = completion.text
    if completion.problem:
        written = Written(None, [Problem("no_reply", None, completion.problem)], "", writer)
    else:
        if not (looks_like_outline(text) or _DECLINED.search(text)):
            text = f"{text}\n{research.last_checked}"
        written = _verified(text, research.compile, base, writer)
    return replace(
        written,
        calls=turns_of(completion),
        input_tokens=completion.input_tokens,
        output_tokens=completion.output_tokens,
        cost=completion.cost,
        ran_out=completion.ended != "by choice",
        is_unusable_reply=completion.is_unusable,
    )


def check_reply(
    workspace: Workspace, actor: Actor, set_name: str, text: str, base: Draft, writer: str
) -> Written:
    """Verify a chat product's reply to a brief, just as the co-author's own is verified."""
    authorise(workspace, actor, Action.WRITE, set_name)

    def compile_text(text: str) -> Compiled:
        return compile_outline(workspace, actor, set_name, read_outline(text), base, None)

    return _verified(text, compile_text, base, writer)


def consult(calls: ModelCalls, prompt: str, draft: Draft) -> Completion:
    """Ask the co-author something about a draft, in a new conversation in which it can research."""
    research = Research(calls.showing("answers"), _set_of(calls), draft, prompt)
    return _converse(research, prompt, research.for_reading)


def turns_of(completion: Completion) -> int:
    """Count the requests that a conversation took."""
    return max((call.turn for call in completion.trace), default=0) + 1


def _set_of(calls: ModelCalls) -> QuestionSet:
    assert calls.material
    with calls.workspace.database.transaction(writes=False) as db:
        return find_set(db, calls.runner.actor, calls.material.set_name, Action.WRITE)


def _converse(research: Research, prompt: str, tools: Sequence[Tool]) -> Completion:
    # Nothing that it read is trimmed, because it must copy its quotes from there.
    return converse(
        research.calls,
        co_author(research.calls.workspace),
        prompt,
        tools,
        tool_calls=_MOST_TOOL_CALLS,
        untrimmed=_MOST_TOOL_CALLS,
        before_turn=research.calls.runner.checkpoint,
    )


def _verified(
    text: str, compile_text: Callable[[str], Compiled | MergedOutline], base: Draft, writer: str
) -> Written:
    if not looks_like_outline(text) and (declined := _DECLINED.search(text)):
        reason = _shortened(declined[1]) or "It gave no reason."
        return Written(None, [Problem("declined", None, reason)], "", writer)
    try:
        compiled = compile_text(text)
    except InputError as error:
        return Written(None, [Problem("malformed_outline", None, str(error))], "", writer)
    note = _shortened(_START_OF_OUTLINE.split(text, maxsplit=1)[0])
    return Written(with_marks(base, compiled.draft, writer), compiled.problems, note, writer)


def _shortened(text: str) -> str:
    return collapse_spaces(text.encode(errors="replace").decode())[:_MOST_CHARACTERS_OF_NOTE]
