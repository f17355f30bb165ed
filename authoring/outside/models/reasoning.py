"""How much reasoning a request asks of a model, and whether the response shows any."""

from typing import TYPE_CHECKING

from authoring.rules.grading.replies import has_thoughts
from authoring.settings import ModelSettings
from schemas.records import Thinking

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelResponse
    from pydantic_ai.profiles import ModelProfile

# The smallest max_tokens for each level, highest first. Each holds the largest budget that
# pydantic-ai sends for the level (24,576, 10,000 and 2,048 tokens), and an answer after it.
_TOKENS_NEEDED: dict[Thinking, int] = {"high": 28_000, "medium": 12_000, "low": 4_000}
LEVEL_ASKED = "backtrail_thinking"
"""The key, in a response's metadata, of the level of reasoning that its request asked for."""


def level_to_ask(model: ModelSettings, profile: "ModelProfile") -> Thinking | None:
    """Return the model's `thinking` level, lowered until it fits in the model's max_tokens.

    None means that the request should not mention reasoning at all.
    """
    always = profile.get("thinking_always_enabled")
    if not (always or profile.get("supports_thinking")):
        return None
    if model.thinking == "off":
        return "off" if always or profile.get("thinking_enabled_by_default") else None
    room = min(model.token_limit(reasoning=True), _TOKENS_NEEDED[model.thinking])
    return next((level for level, needed in _TOKENS_NEEDED.items() if needed <= room), None)


def level_asked(response: "ModelResponse") -> Thinking | None:
    """Return the level of reasoning that the response's request asked for, if any."""
    return (response.metadata or {}).get(LEVEL_ASKED)


def shows_reasoning(response: "ModelResponse") -> bool:
    """Say whether the response holds the model's thoughts, or counts tokens spent on them."""
    if response.usage.output_reasoning_tokens or has_thoughts(response.text or ""):
        return True
    return any(
        part.part_kind == "thinking" and bool(part.content.strip() or part.signature)
        for part in response.parts
    )
