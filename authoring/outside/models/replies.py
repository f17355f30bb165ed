"""Building a request to a model, and reading its responses. Nothing here calls a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from authoring.errors import CutOffError, OutsideError, UnusableReplyError
from authoring.outside.models.loading import load_library
from authoring.outside.models.prices import cost_of
from authoring.outside.models.reasoning import level_asked, shows_reasoning
from authoring.outside.models.searches import searches_in
from authoring.settings import ModelSettings
from schemas.records import Call, Thinking

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelRequest, ModelResponse, UserPromptPart

Ending = Literal["by choice", "call limit", "time limit"]
_OTHER_WORDS_FOR_FINISHED = ("", "eos", "eos_token", "end_turn", "stop_sequence")
"""Compatible servers end a whole reply with these, which pydantic-ai does not know."""


@dataclass(frozen=True)
class Completion:
    """A model's reply, with the tokens and cost of all its responses. `Reply` has every field."""

    text: str
    model_version: str
    input_tokens: int
    output_tokens: int
    cost: float | None = None
    trace: tuple[Call, ...] = ()
    problem: str = ""
    """What went wrong, if anything. A wrong answer then proves nothing, but a right one stands."""
    is_unusable: bool = False
    """Whether the problem lies in what the model replied, and is no outage."""
    ended: Ending = "by choice"
    thinking: Thinking | None = None
    """The level of reasoning that every one of the requests asked for, if there is one."""
    reasoned: bool = False
    """Whether any of the responses showed reasoning."""


def user_part(text: str, images: Sequence[bytes]) -> "UserPromptPart":
    """Build the user's part of a request from a text and any JPEG images."""
    from pydantic_ai.messages import BinaryContent, UserPromptPart

    pictures = [BinaryContent(image, media_type="image/jpeg") for image in images]
    return UserPromptPart([*pictures, text] if pictures else text)


def request_for(prompt: str, images: Sequence[bytes] = ()) -> "ModelRequest":
    """Build a request that holds one prompt from the user, with any JPEG images."""
    load_library()
    from pydantic_ai.messages import ModelRequest

    return ModelRequest(parts=[user_part(prompt, images)])


def count_searches(responses: "Sequence[ModelResponse]") -> int:
    """Count the web searches that the provider ran for these responses."""
    return len(searches_in(responses))


def checked_completion(
    model: ModelSettings, responses: "Sequence[ModelResponse]", *, search: bool
) -> Completion:
    """Join the responses into one reply, or raise OutsideError if the last is incomplete.

    With `search`, a reply in which no search worked has that as its `problem`.
    """
    require_complete_response(model, responses[-1])
    trace = searches_in(responses)
    completion = replace(completion_of(model, responses, responses[-1].text or ""), trace=trace)
    if search and not any("query" in call.arguments and not call.failure for call in trace):
        failures = ", ".join(sorted({call.failure for call in trace} - {""}))
        problem = f"had no search that worked ({failures})" if failures else "never searched"
        return replace(completion, problem=f"The model {model.model} {problem}. Try again.")
    if len(trace) >= model.max_searches:
        return replace(completion, ended="call limit")
    return completion


def completion_of(
    model: ModelSettings, responses: "Sequence[ModelResponse]", text: str
) -> Completion:
    """Return a reply with this text, and with the total tokens and cost of the responses."""
    costs = [cost_of(model, response) for response in responses]
    levels = {level_asked(response) for response in responses}
    return Completion(
        text=text.strip(),
        model_version=(responses[-1].model_name or model.model) if responses else "",
        input_tokens=sum(response.usage.input_tokens for response in responses),
        output_tokens=sum(response.usage.output_tokens for response in responses),
        cost=None if not costs or None in costs else sum(filter(None, costs)),
        thinking=levels.pop() if len(levels) == 1 else None,
        reasoned=any(map(shows_reasoning, responses)),
    )


def require_complete_response(model: ModelSettings, response: "ModelResponse") -> None:
    """Raise OutsideError unless the response is finished, and holds text or calls of tools."""
    subject = f"The model {model.model}"
    stated_reason = str((response.provider_details or {}).get("finish_reason", ""))
    if response.finish_reason == "length":
        reasoning = level_asked(response) not in (None, "off")
        limit = model.token_limit(reasoning=reasoning)
        way_out = "Raise its max_tokens" + (", or lower its thinking" if reasoning else "")
        raise CutOffError(f"{subject} was cut off at {limit:,} tokens. {way_out}.")
    if response.finish_reason == "content_filter":
        raise UnusableReplyError(
            f"{subject} refused to answer. Reword the question, or use another model."
        )
    if response.finish_reason == "error" or response.state != "complete":
        problem = "stopped in the middle of its reply. Try again."
    elif response.finish_reason is None and stated_reason not in _OTHER_WORDS_FOR_FINISHED:
        problem = f"ended its reply with “{stated_reason[:40]}”, so it may not be whole. Try again."
    elif not (response.text or "").strip() and not response.tool_calls:
        problem = "gave an empty reply. Try again."
    else:
        return
    raise OutsideError(f"{subject} {problem}")
