"""Ask the model and run its tools, until it answers or a budget ends."""

import contextlib
import math
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from authoring.errors import ForbiddenServiceError, OutsideError, UnusableReplyError
from authoring.outside.models import replies
from authoring.outside.models.loading import load_library
from authoring.outside.search.media import media_engine
from authoring.settings import ModelSettings
from authoring.solving.agent.observations import UNTRIMMED_OBSERVATIONS, Tool
from authoring.store.tables import now
from authoring.work.model_calls import ModelCalls
from schemas.records import Call

CALLS, SECONDS = 100, 3600
FINAL_INSTRUCTION = (
    "Your budget for tools has ended. Give your best answer now, in the form asked for."
)
_RESEARCH_TOOLS = ("search_", "read_page", "go_to", "read_frames", "read_subtitles")


def run_agent(
    calls: ModelCalls,
    model: ModelSettings,
    prompt: str,
    images: Sequence[bytes] = (),
    *,
    tool_calls: int = CALLS,
    seconds: float = SECONDS,
) -> replies.Completion:
    """Let a model research a question until it answers, or has used up its calls or its seconds.

    A service's fault is not raised. It becomes the `problem`, beside the trace so far.
    """
    load_library()
    # These are slow to load.
    from authoring.solving.agent.tools import solvers_tools
    from authoring.solving.agent.web import Web

    _require_engines(calls)
    started_at, deadline = now(), time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as closing:
        tools = solvers_tools(Web(calls, model.sees, deadline, Path(scratch)), closing)
        completion = converse(
            calls, model, prompt, tools, images, tool_calls=tool_calls, deadline=deadline
        )
    problem, paused_until = completion.problem, calls.runner.progress.paused_until
    if completion.ended == "time limit" and paused_until and paused_until > started_at:
        problem = problem or "Its time ran out while the run was paused. Try again."
    try:
        _require_engines(calls)  # A limit that was set during the try refused its searches.
    except ForbiddenServiceError as error:
        problem = problem or str(error)
    return replace(completion, problem=problem or _research_problem(completion.trace))


def converse(
    calls: ModelCalls,
    model: ModelSettings,
    prompt: str,
    tools: Sequence[Tool],
    images: Sequence[bytes] = (),
    *,
    tool_calls: int,
    deadline: float = math.inf,
    untrimmed: int = UNTRIMMED_OBSERVATIONS,
    before_turn: Callable[[], object] = lambda: None,
) -> replies.Completion:
    """Let a model use these tools until it replies in words, or its calls or its time run out.

    The model's fault becomes the `problem`. `before_turn` may raise an error to end the run.
    """
    load_library()
    # These are slow to load.
    from authoring.solving.agent.conversation import Conversation
    from authoring.solving.agent.tools import Toolbox

    conversation = Conversation(prompt, images if model.sees else (), untrimmed=untrimmed)
    toolbox = Toolbox(tools)
    trace: list[Call] = []
    text = problem = ""
    is_unusable = False

    def budget() -> replies.Ending:
        if len(trace) >= tool_calls:
            return "call limit"
        return "time limit" if time.monotonic() >= deadline else "by choice"

    while True:
        before_turn()
        is_last_turn = (ended := budget()) != "by choice"
        messages = conversation.messages(FINAL_INSTRUCTION if is_last_turn else "")
        try:
            response = calls.call(
                model, messages, toolbox.definitions, may_call_tools=not is_last_turn
            )
            conversation.responses.append(response)
            if not response.tool_calls:
                text = response.text or ""  # It is kept even if it was cut off.
            replies.require_complete_response(model, response)
        except OutsideError as error:
            problem, is_unusable = str(error), isinstance(error, UnusableReplyError)
            break
        if is_last_turn or not response.tool_calls:
            text = (response.text or "").strip()
            # Some servers ignore `tool_choice`. Words beside a call are not a final answer.
            if response.tool_calls or not text:
                problem = f"The model {model.model} gave no last answer. Try again."
                is_unusable = True
            break
        for tool_call in response.tool_calls:
            if budget() == "by choice":
                observation, call = toolbox.call(tool_call)
                conversation.observations.append(observation)
                trace.append(call.but(turn=len(conversation.responses)))
    completion = replies.completion_of(model, conversation.responses, text)
    return replace(
        completion, trace=tuple(trace), ended=ended, problem=problem, is_unusable=is_unusable
    )


def _require_engines(calls: ModelCalls) -> None:
    """Raise ForbiddenServiceError unless the set allows every engine that the tools search."""
    settings = calls.workspace.settings.search
    for engine in (settings.engine, media_engine(settings)):
        calls.require_allowed(engine)


def _research_problem(trace: Sequence[Call]) -> str:
    """Explain the problem if no search or page worked in a trace, or return an empty text."""
    searches = [call for call in trace if call.tool.startswith("search_")]
    if searches and all(call.failure for call in searches):
        return f"No search worked in this run. {searches[-1].failure}"
    if any(call.tool.startswith(_RESEARCH_TOOLS) and not call.failure for call in trace):
        return ""
    why = trace[-1].failure if trace else "The model used no tool. Check that it can call tools."
    return f"No search or page worked in this run. {why}".strip()
