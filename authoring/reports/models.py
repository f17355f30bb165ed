"""The models that work on reports, and asking one for a JSON object."""

import contextlib
import json
from collections.abc import Callable
from typing import Any, TypeVar

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.outside.models import ask
from authoring.settings import ModelSettings, Settings
from authoring.workspace import Workspace

T = TypeVar("T")
AT_ONCE, MOST_FAILURES = 4, 10
_TRIES = 2


class UnreadableError(OutsideError):
    pass


def model_named(workspace: Workspace, name: str) -> ModelSettings:
    if not (model := workspace.settings.models.get(name)):
        raise NotFoundError(f"There is no model named {name!r}. Add it in Settings.")
    return model


def judge_of(settings: Settings) -> ModelSettings:
    if not settings.judge.model:
        raise InputError(
            "Scoring reports needs a judge. Make a model the judge in Settings, "
            "or name one under [judge] in backtrail.toml."
        )
    return settings.models[settings.judge.model]


def judge_name(settings: Settings) -> str:
    """As `provider:name`. Empty if there is no judge."""
    return judge_of(settings).model if settings.judge.model else ""


def ask_for(model: ModelSettings, prompt: str, what: str, read: Callable[[Any], T]) -> T:
    """`read` is given the reply's last object, and raises ValueError if it will not do."""
    for _ in range(_TRIES):
        reply = ask(model, prompt).text
        with contextlib.suppress(ValueError):
            return read(last_object(reply))
    raise UnreadableError(
        f"The model {model.model} twice gave a reply that could not be read as {what}. "
        "Try again, or choose another model."
    )


def last_object(reply: str) -> object:
    text, found, start = reply.rpartition("</think>")[2], None, 0
    while (start := text.find("{", start)) >= 0:
        try:
            found, start = json.JSONDecoder(strict=False).raw_decode(text, start)
        except (ValueError, RecursionError):
            start += 1
    if found is None:
        raise ValueError("no JSON object")
    return found
