"""The messages of an agent's run, rebuilt for each request so that old observations shrink."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic_ai.messages import (
    CachePoint,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ToolReturnPart,
    UserPromptPart,
)

from authoring.outside.models.replies import user_part
from authoring.solving.agent.observations import UNTRIMMED_OBSERVATIONS, Observation, trimmed


@dataclass
class Conversation:
    """An agent's prompt, with the model's responses and the tools' results so far."""

    prompt: str
    images: Sequence[bytes]
    responses: list[ModelResponse] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    """The result of each tool call that was run, in order. Only the last calls can lack one."""
    untrimmed: int = UNTRIMMED_OBSERVATIONS
    """How many of the latest observations the model sees whole."""

    def messages(self, last_words: str = "") -> list[ModelMessage]:
        """Return the messages of the next request, with `last_words` as a closing instruction."""
        remaining = iter(trimmed(self.observations, len(self.images), self.untrimmed))
        request = ModelRequest(parts=[user_part(self.prompt, self.images)])
        last_stable_request, calls_so_far = request, 0
        messages: list[ModelMessage] = [request]
        for response in self.responses:
            returns, pictures = [], []
            for call in response.tool_calls:
                observation = next(remaining, Observation("Not run: the budget has ended."))
                returns.append(ToolReturnPart(call.tool_name, observation.words, call.tool_call_id))
                # Images go in a part of their own, as few servers take them inside a tool's result.
                if observation.images:
                    pictures.append(
                        user_part(f"These images are from {call.tool_name}.", observation.images)
                    )
            request = ModelRequest(parts=[*returns, *pictures])
            messages += [response, request]
            calls_so_far += len(returns)
            if calls_so_far <= len(self.observations) - self.untrimmed:
                last_stable_request = request
        # What follows will be trimmed in later requests, so caching it would be paid for in vain.
        last_stable_request.parts = [*last_stable_request.parts, UserPromptPart([CachePoint()])]
        if last_words:
            request.parts = [*request.parts, UserPromptPart(last_words)]
        return messages
