"""The models that work on reports, and asking one for structured output."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.outside.models.loading import load_library
from authoring.outside.models.replies import request_for, require_complete_response
from authoring.settings import ModelSettings, Settings
from authoring.work.model_calls import ModelCalls
from authoring.workspace import Workspace

Shape = TypeVar("Shape")
MOST_FAILURES = 10
"""Scoring stops once this many calls in a row have failed."""


class UnreadableReplyError(OutsideError):
    """A model replied, but not in the form that it was asked for."""


def model_named(workspace: Workspace, name: str) -> ModelSettings:
    if not (model := workspace.settings.models.get(name)):
        raise NotFoundError(f"There is no model named {name!r}. Add it in Settings.")
    return model


def judge_of(settings: Settings) -> ModelSettings:
    """Return the judge's model settings, or raise InputError if no judge is set."""
    if not settings.judge.model:
        raise InputError(
            "Scoring reports needs a judge. Make a model the judge in Settings, "
            "or name one under [judge] in backtrail.toml."
        )
    return settings.models[settings.judge.model]


def judge_name(settings: Settings) -> str:
    """Return the judge as `provider:name`, or an empty text if there is none."""
    return judge_of(settings).model if settings.judge.model else ""


def ask_for_json(
    calls: ModelCalls,
    model: ModelSettings,
    prompt: str,
    what: str,
    shape: type[Shape],
    check: Callable[[Shape], object] = lambda found: None,
) -> Shape:
    """Ask a model for a JSON object of this shape.

    A faulty reply is sent back once to be fixed.

    `check` raises ValueError for an object that has the shape, but still will not do. `what` names
    the object in the message for the user.
    """
    load_library()
    from pydantic_ai import Agent, ModelRetry, PromptedOutput, UnexpectedModelBehavior
    from pydantic_ai.messages import ModelMessage, ModelResponse
    from pydantic_ai.models.function import AgentInfo, FunctionModel

    def respond(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        # Not every server takes a system message, so the form is described after the prompt.
        first = request_for(f"{prompt}\n\n{info.instructions}")
        later = [replace(m, instructions=None) if m.kind == "request" else m for m in messages[1:]]
        response = calls.call(model, [first, *later])
        require_complete_response(model, response)
        return response

    # The form is asked for in the prompt, because not every server has tools or JSON schemas.
    agent = Agent(FunctionModel(respond), output_type=PromptedOutput(shape), retries=1)

    @agent.output_validator
    def checked(found: Shape) -> Shape:
        try:
            check(found)
        except ValueError as error:
            raise ModelRetry(str(error)) from error
        return found

    try:
        return asyncio.run(agent.run(prompt)).output
    except UnexpectedModelBehavior as error:
        raise UnreadableReplyError(
            f"The model {model.model} twice gave a reply that could not be read as {what}. "
            "Try again, or choose another model."
        ) from error
