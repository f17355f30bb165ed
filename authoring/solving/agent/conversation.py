"""The messages of a run, made afresh for each request so that old observations shrink."""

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
from authoring.solving.agent.observations import WHOLE, Observation, trimmed


@dataclass
class Conversation:
    prompt: str
    images: Sequence[bytes]
    responses: list[ModelResponse] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    """One for each call that was run. Only the last calls can have none."""

    def messages(self, last_words: str = "") -> list[ModelMessage]:
        """Return the messages of the next request, with `last_words` as a closing instruction."""
        seen = iter(trimmed(self.observations, len(self.images)))
        request = ModelRequest(parts=[user_part(self.prompt, self.images)])
        settled, calls_so_far = request, 0
        messages: list[ModelMessage] = [request]
        for response in self.responses:
            returns, pictures = [], []
            for call in response.tool_calls:
                one = next(seen, Observation("Not run: the budget has ended."))
                returns.append(ToolReturnPart(call.tool_name, one.words, call.tool_call_id))
                if one.images:  # few servers take them inside a tool's result
                    pictures.append(
                        user_part(f"These images are from {call.tool_name}.", one.images)
                    )
            request = ModelRequest(parts=[*returns, *pictures])
            messages += [response, request]
            calls_so_far += len(returns)
            if calls_so_far <= len(self.observations) - WHOLE:
                settled = request
        # What follows will be trimmed in later requests, so caching it would be paid for in vain.
        settled.parts = [*settled.parts, UserPromptPart([CachePoint()])]
        if last_words:
            request.parts = [*request.parts, UserPromptPart(last_words)]
        return messages
