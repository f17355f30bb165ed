"""Language models, asked through pydantic-ai."""

import asyncio
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from authoring.errors import CutOffError, OutsideError, TooSlowError
from authoring.outside.model_searches import searches_in
from authoring.outside.politeness import wait_turn
from authoring.outside.reasoning import level_to_ask, shows_reasoning
from authoring.settings import ModelSettings
from schemas.records import Call, Thinking

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelMessage, ModelResponse, UserPromptPart
    from pydantic_ai.models import Model
    from pydantic_ai.providers import Provider
    from pydantic_ai.tools import ToolDefinition

os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = os.environ["PYDANTIC_AI_NO_BANNER"] = "1"

DEADLINE = 600.0
"""Seconds for one reply, retries included. A reasoning model can think for minutes."""

# The vendors whose key stays at home when `base_url` names another server.
_HOMES = {
    "openai": "api.openai.com",
    "openai-chat": "api.openai.com",
    "openai-responses": "api.openai.com",
    "anthropic": "api.anthropic.com",
    "google": "generativelanguage.googleapis.com",
}
_PAUSES = 5
_ASKED = "backtrail_thinking"
"""The key, in a response's metadata, of the level of reasoning that its request asked for."""
_CREDENTIALS = ("_KEY", "_TOKEN", "_SECRET", "_URL")

_lock = threading.Lock()


Ending = Literal["by choice", "call limit", "time limit"]


@dataclass(frozen=True)
class Completion:
    text: str
    model_version: str
    input_tokens: int
    output_tokens: int
    cost: float | None = None
    trace: tuple[Call, ...] = ()
    problem: str = ""
    """Why a wrong answer in it proves nothing. A right one still stands."""
    ended: Ending = "by choice"
    thinking: Thinking | None = None
    """The level of reasoning that every one of its requests asked for, if there is one."""
    reasoned: bool = False
    """Whether any of its responses showed reasoning."""


class _RejectedError(OutsideError):
    """The server would not take the request as it was written, so nothing was paid for."""


def ask(
    model: ModelSettings, prompt: str, images: Sequence[bytes] = (), *, search: bool = False
) -> Completion:
    """One whole reply. Anything less raises OutsideError, so it never counts as a wrong answer."""
    from pydantic_ai.messages import ModelRequest

    request = ModelRequest(parts=[user_part(prompt, images)])
    responses = [_request(model, [request], (), search=search)]
    # Anthropic pauses a long run of searches, and goes on when it is sent its own response.
    while responses[-1].state == "suspended" and len(responses) <= _PAUSES:
        responses.append(_request(model, [request, *responses], (), search=search))
    last, trace = _whole(model, responses[-1]), searches_in(responses)
    problem = ""
    if search and not any("query" in call.arguments and not call.failure for call in trace):
        failures = ", ".join(sorted({call.failure for call in trace} - {""}))
        problem = f"had no search that worked ({failures})" if failures else "never searched"
        problem = f"The model {model.model} {problem}. Try again."
    return replace(completion_of(model, responses, last.text or ""), trace=trace, problem=problem)


def user_part(text: str, images: Sequence[bytes]) -> "UserPromptPart":
    from pydantic_ai.messages import BinaryContent, UserPromptPart

    pictures = [BinaryContent(image, media_type="image/jpeg") for image in images]
    return UserPromptPart([*pictures, text] if pictures else text)


def completion_of(
    model: ModelSettings, responses: "Sequence[ModelResponse]", text: str
) -> Completion:
    """The text, with what these responses used together."""
    costs = [_cost(model, response) for response in responses]
    levels = {_level_asked(response) for response in responses}
    return Completion(
        text=text.strip(),
        model_version=(responses[-1].model_name or model.model) if responses else "",
        input_tokens=sum(response.usage.input_tokens for response in responses),
        output_tokens=sum(response.usage.output_tokens for response in responses),
        cost=None if not costs or None in costs else sum(filter(None, costs)),
        thinking=levels.pop() if len(levels) == 1 else None,
        reasoned=any(map(shows_reasoning, responses)),
    )


def converse(
    model: ModelSettings,
    messages: "list[ModelMessage]",
    tools: "Sequence[ToolDefinition]" = (),
    *,
    may_call: bool = True,
) -> "ModelResponse":
    """One request. The response holds text, or calls of the tools; else it is an OutsideError.

    Without `may_call`, the model is told to call no tool. The tools are still sent, because
    Anthropic may refuse a history of calls that comes without their definitions.
    """
    return _whole(model, _request(model, messages, tools, search=False, may_call=may_call))


def _level_asked(response: "ModelResponse") -> Thinking | None:
    return (response.metadata or {}).get(_ASKED)


def _cost(model: ModelSettings, response: "ModelResponse") -> float | None:
    """US dollars, or None if the price or the number of tokens is unknown."""
    usage = response.usage
    if usage.unmeasured_requests:
        return None
    if model.input_price is not None and model.output_price is not None:
        spent = usage.input_tokens * model.input_price + usage.output_tokens * model.output_price
        return spent / 1_000_000
    try:
        return float(response.cost().total_price)
    except (LookupError, ValueError):
        return None


def _request(
    model: ModelSettings,
    messages: "list[ModelMessage]",
    tools: "Sequence[ToolDefinition]",
    *,
    search: bool,
    may_call: bool = True,
) -> "ModelResponse":
    """Ask with reasoning if the model has it, and again without if the server rejects that."""
    from pydantic_ai.models import ModelRequestParameters
    from pydantic_ai.native_tools import WebSearchTool

    keys = tuple(os.environ.get(name) for name in os.environ if name.endswith(_CREDENTIALS))
    with _lock:
        loop, client = _loop(), _client(model, keys)
    if search and WebSearchTool not in client.profile.get("supported_native_tools", ()):
        raise OutsideError(
            f"The model {model.model} has no web search of its own. "
            "Use a model of openai, anthropic or google, or another mode."
        )
    parameters = ModelRequestParameters(
        function_tools=list(tools), native_tools=[WebSearchTool()] if search else []
    )

    def send(level: Thinking | None) -> "ModelResponse":
        from pydantic_ai.direct import model_request

        wait_turn((model.model, model.base_url), model.per_minute)
        request = model_request(
            client,
            messages,
            model_settings=_options(model, level, search=search, may_call=may_call),
            model_request_parameters=parameters,
            instrument=False,
        )
        future = asyncio.run_coroutine_threadsafe(request, loop)
        try:
            response = future.result()
        except Exception as error:  # noqa: BLE001 - an odd reply can raise anything inside an SDK
            # The cause is dropped: a provider may echo the key, and tracebacks end up in logs.
            raise _explain(model, error) from None
        finally:
            future.cancel()  # if the caller was interrupted
        return replace(response, metadata={**(response.metadata or {}), _ASKED: level})

    level = level_to_ask(model, client.profile)
    try:
        return send(level)
    except _RejectedError as error:
        if level is None or not _may_be_about_reasoning(model, error):
            raise
    return send(None)


def _options(model: ModelSettings, level: Thinking | None, *, search: bool, may_call: bool) -> Any:
    """The settings of one request, as pydantic-ai takes them."""
    options: dict[str, object] = {
        "max_tokens": model.token_limit(reasoning=level not in (None, "off")),
        "max_retries": 1,
        "timeout": DEADLINE,
        "request_timeout": DEADLINE,
        "openai_store": False,
        "openai_include_web_search_sources": search,
    }
    if level:
        options["thinking"] = False if level == "off" else level
    if not may_call:
        options["tool_choice"] = "none"
    return options


def _may_be_about_reasoning(model: ModelSettings, error: _RejectedError) -> bool:
    """Whether a rejected request is worth sending again without reasoning.

    A vendor names the parameter that it objects to. Another server may say anything, and may also
    have too small a context for the longer reply.
    """
    is_vendor = not model.base_url and model.model.partition(":")[0] in _HOMES
    said = str(error).replace(model.model, "")
    return not is_vendor or bool(re.search("reasoning|thinking", said, re.IGNORECASE))


def _whole(model: ModelSettings, response: "ModelResponse") -> "ModelResponse":
    subject = f"The model {model.model}"
    if response.finish_reason == "length":
        reasoning = _level_asked(response) not in (None, "off")
        limit = model.token_limit(reasoning=reasoning)
        way_out = "Raise its max_tokens" + (", or lower its thinking" if reasoning else "")
        raise CutOffError(f"{subject} was cut off at {limit:,} tokens. {way_out}.")
    if response.finish_reason == "content_filter":
        problem = "refused to answer. Reword the question, or use another model."
    elif response.finish_reason == "error" or response.state != "complete":
        problem = "stopped in the middle of its reply. Try again."
    elif not (response.text or "").strip() and not response.tool_calls:
        problem = "gave an empty reply. Try again."
    else:
        return response
    raise OutsideError(f"{subject} {problem}")


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One loop for every caller, because a client's connections belong to a single loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="models", daemon=True).start()
    return loop


@cache
def _client(model: ModelSettings, _keys: tuple[str | None, ...]) -> "Model":
    """Kept until a key changes: making a client costs far more than a call does."""
    from pydantic_ai.exceptions import UserError
    from pydantic_ai.models import infer_model

    provider, _, name = model.model.partition(":")
    if not name:
        raise OutsideError(
            f"The model {model.model!r} must be written as provider:name, such as openai:NAME."
        )
    try:
        return infer_model(model.model, lambda _: _provider(provider, model.base_url))
    except (UserError, ImportError, ValueError) as error:
        variable = re.search(r"\b[A-Z][A-Z_]+_(?:KEY|URL|TOKEN)\b", str(error))
        fix = f"Set the environment variable {variable[0]}." if variable else _safe(error)
        raise OutsideError(f"The model {model.model} is not set up. {fix}") from None


def _provider(name: str, base_url: str | None) -> "Provider[Any]":
    from pydantic_ai.providers import infer_provider_class

    try:
        make: Any = infer_provider_class(name)
    except ValueError:
        raise OutsideError(
            f"There is no model provider {name!r}. Use openai, anthropic or google, or "
            "openai-chat with a base_url for any compatible server."
        ) from None
    options = {"base_url": base_url} if base_url else {}
    address = urlsplit(base_url or "")
    if (
        base_url
        and name in _HOMES
        and (address.scheme, address.hostname) != ("https", _HOMES[name])
    ):
        options["api_key"] = "no-key"
        if name.startswith("openai"):
            from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

            return OpenAICompatibleProvider("compatible", base_url=base_url)
    try:
        provider: Provider[Any] = make(**options)
    except TypeError:
        raise OutsideError(f"The provider {name} takes no base_url. Remove it.") from None
    return provider


def _explain(model: ModelSettings, error: Exception) -> OutsideError:
    from pydantic_ai import exceptions as errors

    subject = f"The model {model.model}"
    match error:
        case errors.ModelRequestTimeout():
            return TooSlowError(f"{subject} gave no reply in {DEADLINE:g} seconds. Try again.")
        case errors.ModelConnectionError():
            problem = "could not be reached. Check the network, its server and its base_url."
        case errors.ModelAuthenticationError() if model.base_url:
            problem = (
                "wants a key. A vendor's key is never sent to another server: "
                "write the model as vllm:NAME, and set VLLM_API_KEY."
            )
        case errors.ModelAuthenticationError():
            problem = "did not accept the key. Check the provider's API key."
        case errors.ModelQuotaExceededError():
            problem = "is out of quota. Add credit with its provider."
        case errors.ModelRateLimitError():
            problem = "is limiting requests. Try again later."
        case errors.ModelNotFoundError():
            problem = "was not found. Check its name, and any base_url (most end in /v1)."
        case errors.ModelRequestRejectedError():
            return _RejectedError(
                f"{subject} rejected the request ({_safe(error)}). Check its settings."
            )
        case errors.ModelHTTPError():
            problem = f"answered with HTTP {error.status_code}. Try again later."
        case _:
            problem = f"gave no usable reply ({_safe(error)}). Check its settings, or try again."
    return OutsideError(f"{subject} {problem}")


def _safe(error: Exception) -> str:
    """An error's own words on one short line, without any key of the environment."""
    said = getattr(error, "body", None)
    while isinstance(said, dict):  # providers nest their message in different ways
        said = said.get("error") or said.get("message") or said.get("detail")
    text = said if said and isinstance(said, str) else str(error)
    for name, value in dict(os.environ).items():
        if name.endswith(("_KEY", "_TOKEN", "_SECRET")) and len(secret := value.strip()) >= 6:
            text = text.replace(secret, "[key]")
    return " ".join(text.split())[:300]
