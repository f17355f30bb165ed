"""The one way to call a model. `ModelCalls.call` is the only caller of the models' client."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from authoring.errors import BusyError, OutsideError
from authoring.outside.cache import LIFETIME, JsonCache
from authoring.outside.models import replies
from authoring.outside.models.client import send_request
from authoring.outside.models.prices import cost_of
from authoring.outside.models.replies import Completion
from authoring.outside.politeness import SharedPause, wait_turn
from authoring.rules.service_limits import Content
from authoring.settings import ModelSettings
from authoring.store.tables import now
from authoring.work.disclosure import Material, record_disclosure, require_allowed
from authoring.work.progress import clock_time
from authoring.work.runner import Runner
from authoring.work.spending import record_call
from authoring.workspace import Workspace

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelMessage, ModelResponse
    from pydantic_ai.tools import ToolDefinition

SHORT_PAUSE = 5.0
"""A pause of up to this many seconds is waited for in silence. A longer one pauses the run."""
LONGEST_PAUSE = 3600.0
"""A run stops, and does not wait, if a model asks for a pause of more seconds than this."""
_UNSTATED_PAUSE = 0.5
_MOST_SHORT_PAUSES, _MOST_LONG_PAUSES = 1, 3
"""One request is sent again after so many pauses of each length, and then counts as failed."""
_MOST_CONTINUATIONS = 5


@dataclass(frozen=True)
class ModelCalls:
    """Calls models on behalf of one run, about one set's material."""

    runner: Runner
    material: Material | None
    """None for prompts that hold nothing of any set, such as the doctor's."""
    keeps_thoughts: bool = False
    """Whether thoughts that a model writes between tags stay in its text. A solver's do."""

    @property
    def workspace(self) -> Workspace:
        return self.runner.workspace

    def showing(self, content: Content) -> "ModelCalls":
        """Return the same calls, for prompts that hold this kind of content."""
        return replace(self, material=self.material and replace(self.material, content=content))

    def call(
        self,
        model: ModelSettings,
        messages: "list[ModelMessage]",
        tools: "Sequence[ToolDefinition]" = (),
        *,
        searches: int = 0,
        may_call_tools: bool = True,
    ) -> "ModelResponse":
        """Send one request, if the set allows it, and count what the response cost.

        The response may be cut off or empty: see `replies.require_whole`. `searches` is the most
        that the provider may run. A run that must stop begins no new conversation, but it
        finishes one that has begun, because that is worth nothing without its last reply.
        """
        is_first_request = len(messages) == 1
        pause = _pause_of(self.workspace.root, model.model, model.base_url)
        short_pauses = long_pauses = 0
        while True:
            self.require_allowed(model.service)
            self._wait_for(model, pause)
            wait_turn((model.model, model.base_url), model.per_minute)
            if is_first_request:
                self.runner.checkpoint()
            self.require_allowed(model.service)  # A lead may have set a limit during the wait.
            self.record_disclosure(model.model)
            try:
                response = send_request(
                    model,
                    messages,
                    tools,
                    searches=searches,
                    may_call_tools=may_call_tools,
                    keeps_thoughts=self.keeps_thoughts,
                )
            except BusyError as error:
                seconds = _UNSTATED_PAUSE if error.retry_after is None else error.retry_after
                if seconds > SHORT_PAUSE:
                    pause.hold_for(min(seconds, LIFETIME))
                    if (long_pauses := long_pauses + 1) > _MOST_LONG_PAUSES:
                        raise
                else:
                    if (short_pauses := short_pauses + 1) > _MOST_SHORT_PAUSES:
                        raise
                    time.sleep(seconds)
            else:
                usage, dollars = response.usage, cost_of(model, response)
                self.runner.add_cost(model.model, dollars)
                if self.material:
                    set_name, kind = self.material.set_name, self.runner.work.kind
                    record_call(self.workspace, set_name, kind, model.model, dollars)
                self.runner.on_response(usage.input_tokens, usage.output_tokens, dollars)
                return response

    def ask(
        self,
        model: ModelSettings,
        prompt: str,
        images: Sequence[bytes] = (),
        *,
        search: bool = False,
    ) -> Completion:
        """Return one whole reply. A reply that is cut off, refused or empty raises OutsideError."""
        responses = self.responses_to(model, prompt, images, search=search)
        return replies.checked_completion(model, responses, search=search)

    def responses_to(
        self, model: ModelSettings, prompt: str, images: Sequence[bytes], *, search: bool
    ) -> "list[ModelResponse]":
        """Return the responses that make up one reply, whether or not the reply is whole."""
        request = replies.request_for(prompt, images)
        responses = [self.call(model, [request], searches=model.max_searches if search else 0)]
        # Anthropic suspends a long series of searches, and goes on when it is sent its response.
        while responses[-1].state == "suspended" and len(responses) <= _MOST_CONTINUATIONS:
            # Its history of searches needs the tool, so at least one more must be allowed.
            left = max(model.max_searches - replies.count_searches(responses), 1)
            responses.append(self.call(model, [request, *responses], searches=left))
        return responses

    def require_allowed(self, service: str) -> None:
        """Raise ForbiddenServiceError unless the set lets this service see the material."""
        if self.material:
            with self.workspace.database.transaction(writes=False) as db:
                require_allowed(db, self.material, service)

    def record_disclosure(self, name: str) -> None:
        if self.material:
            record_disclosure(self.workspace, self.runner.actor, self.material, name)

    def refuse_to_wait_for_models(self) -> None:
        """Raise OutsideError if a model is paused, and somebody waits for this run's result."""
        for model in self.workspace.settings.models.values():
            self._refuse_to_wait(model, _pause_of(self.workspace.root, model.model, model.base_url))

    def _refuse_to_wait(self, model: ModelSettings, pause: SharedPause) -> None:
        if not self.runner.can_pause and (seconds := pause.seconds_left()) > 0:
            until = now() + timedelta(seconds=seconds)
            raise OutsideError(f"{_pause_message(model, until)} Try again then.")

    def _wait_for(self, model: ModelSettings, pause: SharedPause) -> None:
        """Wait until the pause that the model asked for is over, and hold the whole run too."""
        while (seconds := pause.seconds_left()) > 0:
            until = now() + timedelta(seconds=seconds)
            self._refuse_to_wait(model, pause)
            if seconds > LONGEST_PAUSE:
                self.runner.give_up(f"{_pause_message(model, until)} Wait until then.")
            else:
                self.runner.pause(model.model, until)
            self.runner.checkpoint()
            time.sleep(min(pause.seconds_left(), 1))


def _pause_message(model: ModelSettings, until: datetime) -> str:
    return (
        f"The model {model.model} is limiting requests, and asked for a pause until "
        f"{clock_time(until)}."
    )


@cache
def _pause_of(root: Path, model: str, base_url: str | None) -> SharedPause:
    """Return the pause that all of a workspace's processes keep for one model."""
    return SharedPause(JsonCache(root / "cache" / "models", base_url or ""), model)
