"""Sending one request to a model's server. Only `work/model_calls.py` may import this."""

import asyncio
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from authoring.errors import BusyError, OutsideError, TooSlowError
from authoring.outside.models.reasoning import LEVEL_ASKED, level_to_ask
from authoring.settings import VENDOR_HOSTS, ModelSettings
from schemas.records import Thinking

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelMessage, ModelResponse
    from pydantic_ai.models import Model
    from pydantic_ai.providers import Provider
    from pydantic_ai.tools import ToolDefinition

os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = os.environ["PYDANTIC_AI_NO_BANNER"] = "1"

DEADLINE = 600.0
"""The seconds allowed for one response. A reasoning model can think for minutes."""

_CREDENTIALS = ("_KEY", "_TOKEN", "_SECRET", "_URL")

_lock = threading.Lock()


class _RejectedError(OutsideError):
    """The server rejected the request as it was written, so nothing was paid for."""


def send_request(
    model: ModelSettings,
    messages: "list[ModelMessage]",
    tools: "Sequence[ToolDefinition]",
    *,
    searches: int,
    may_call_tools: bool,
    keeps_thoughts: bool,
) -> "ModelResponse":
    """Send one request, with reasoning if the model has it, and again without if that is rejected.

    `searches` is the most searches that the provider may run, and 0 turns its search off. Without
    `may_call_tools`, the model is told to call no tool. The tools are still sent, because Anthropic
    may refuse a history of calls that comes without their definitions.
    """
    from pydantic_ai.models import ModelRequestParameters
    from pydantic_ai.native_tools import WebSearchTool

    keys = tuple(os.environ.get(name) for name in os.environ if name.endswith(_CREDENTIALS))
    with _lock:
        loop, client = _loop(), _client(model, keys, keeps_thoughts=keeps_thoughts)
    if searches and WebSearchTool not in client.profile.get("supported_native_tools", ()):
        raise OutsideError(
            f"The model {model.model} has no web search of its own. "
            "Use a model of openai, anthropic or google, or another mode."
        )
    # Anthropic takes the bound as part of the tool, and OpenAI as a setting of the request.
    provider = model.provider
    search_tool = WebSearchTool(max_uses=searches if provider == "anthropic" else None)
    parameters = ModelRequestParameters(
        function_tools=list(tools), native_tools=[search_tool] if searches else []
    )
    options: dict[str, object] = {}
    if searches and provider.startswith("openai"):
        options["extra_body"] = {"max_tool_calls": searches}
    if not may_call_tools:
        options["tool_choice"] = "none"
    # Anthropic caches only when asked, at a price that pays only if more turns follow. OpenAI and
    # Google cache by themselves, and other servers would be sent a cache point as an empty message.
    if provider != "anthropic":
        messages = _without_cache_points(messages)
    elif searches:
        options["cache"] = True

    def send(level: Thinking | None) -> "ModelResponse":
        from pydantic_ai.direct import model_request

        request = model_request(
            client,
            messages,
            model_settings=_settings(model, level, options, search=bool(searches)),
            model_request_parameters=parameters,
            instrument=False,
        )
        future = asyncio.run_coroutine_threadsafe(request, loop)
        try:
            response = future.result()
        except Exception as error:  # noqa: BLE001 - an odd reply can raise anything inside an SDK
            # The cause is dropped: a provider may echo the key, and tracebacks end up in logs.
            raise _translate_error(model, error) from None
        finally:
            future.cancel()  # if the caller was interrupted
        return replace(response, metadata={**(response.metadata or {}), LEVEL_ASKED: level})

    level = level_to_ask(model, client.profile)
    try:
        return send(level)
    except _RejectedError as error:
        if level is None or not _may_be_about_reasoning(model, error):
            raise
    return send(None)


def _without_cache_points(messages: "list[ModelMessage]") -> "list[ModelMessage]":
    from pydantic_ai.messages import CachePoint

    def is_cache_point(part: object) -> bool:
        return getattr(part, "content", None) == [CachePoint()]

    return [
        replace(message, parts=[part for part in message.parts if not is_cache_point(part)])
        if message.kind == "request"
        else message
        for message in messages
    ]


def _settings(
    model: ModelSettings, level: Thinking | None, options: dict[str, object], *, search: bool
) -> Any:
    """Return the settings of one request, as pydantic-ai takes them."""
    settings = {
        "max_tokens": model.token_limit(reasoning=level not in (None, "off")),
        "max_retries": 0,  # The caller retries, so that it can pause a whole run.
        "timeout": DEADLINE,
        "request_timeout": DEADLINE,
        "openai_store": False,
        "openai_include_web_search_sources": search,
        **options,
    }
    if level:
        settings["thinking"] = False if level == "off" else level
    return settings


def _may_be_about_reasoning(model: ModelSettings, error: _RejectedError) -> bool:
    """Say whether a rejected request is worth sending again without reasoning.

    A vendor names the parameter that it objects to. Another server may say anything, and may also
    have too small a context for the longer reply.
    """
    is_vendor = not model.base_url and model.provider in VENDOR_HOSTS
    message = str(error).replace(model.model, "")
    return not is_vendor or bool(re.search("reasoning|thinking", message, re.IGNORECASE))


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """Return the event loop that all callers share, as a client's connections belong to one."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="models", daemon=True).start()
    return loop


@cache
def _client(
    model: ModelSettings, _keys: tuple[str | None, ...], *, keeps_thoughts: bool
) -> "Model":
    """Return the model's client. It is slow to make, so it is kept until a key changes."""
    from pydantic_ai.exceptions import UserError
    from pydantic_ai.models import infer_model

    provider, _, name = model.model.partition(":")
    if not name:
        raise OutsideError(
            f"The model {model.model!r} must be written as provider:name, such as openai:NAME."
        )

    def make_provider(_: str) -> "Provider[Any]":
        made = _provider(provider, model.base_url)
        return _without_thinking_tags(made) if keeps_thoughts else made

    try:
        return infer_model(model.model, make_provider)
    except (UserError, ImportError, ValueError) as error:
        variable = re.search(r"\b[A-Z][A-Z_]+_(?:KEY|URL|TOKEN)\b", str(error))
        fix = (
            f"Set the environment variable {variable[0]}." if variable else _redacted_message(error)
        )
        raise OutsideError(f"The model {model.model} is not set up. {fix}") from None


def _without_thinking_tags(provider: Any) -> "Provider[Any]":
    """Have a provider's models pass on their text as it was written.

    pydantic-ai otherwise takes out what is between thinking tags, and drops a tag that is never
    closed. A draft in an unfinished thought would then look like a final answer.
    """
    profile_of = provider.model_profile
    no_tags = {"thinking_tags": ("<\0>", "</\0>")}
    provider.model_profile = lambda name: {**(profile_of(name) or {}), **no_tags}
    return cast("Provider[Any]", provider)


def _provider(name: str, base_url: str | None) -> "Provider[Any]":
    """Build the pydantic-ai provider with this name, for its own server or for `base_url`."""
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
        and name in VENDOR_HOSTS
        and (address.scheme, address.hostname) != ("https", VENDOR_HOSTS[name])
    ):  # A vendor's key is sent to that vendor alone.
        options["api_key"] = "no-key"
        if name.startswith("openai"):
            from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

            return OpenAICompatibleProvider("compatible", base_url=base_url)
    try:
        provider: Provider[Any] = make(**options)
    except TypeError:
        raise OutsideError(f"The provider {name} takes no base_url. Remove it.") from None
    return provider


def _translate_error(model: ModelSettings, error: Exception) -> OutsideError:
    """Turn a provider's error into one of ours, which names the cause and the way out."""
    from pydantic_ai import exceptions as errors

    subject = f"The model {model.model}"
    match error:
        case errors.ModelRequestTimeout():
            return TooSlowError(f"{subject} gave no reply in {DEADLINE:g} seconds. Try again.")
        case errors.ModelConnectionError():
            return BusyError(
                f"{subject} could not be reached. Check the network, its server and its base_url."
            )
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
            return BusyError(f"{subject} is limiting requests. Try again later.", error.retry_after)
        case errors.ModelNotFoundError():
            problem = "was not found. Check its name, and any base_url (most end in /v1)."
        case errors.ModelRequestRejectedError():
            return _RejectedError(
                f"{subject} rejected the request ({_redacted_message(error)}). Check its settings."
            )
        case errors.ModelHTTPError():
            problem = f"answered with HTTP {error.status_code}. Try again later."
            return BusyError(f"{subject} {problem}", error.retry_after)
        case _:
            detail = _redacted_message(error)
            problem = f"gave no usable reply ({detail}). Check its settings, or try again."
    return OutsideError(f"{subject} {problem}")


def _redacted_message(error: Exception) -> str:
    """Return an error's message on one short line, with the environment's API keys masked."""
    body = getattr(error, "body", None)
    while isinstance(body, dict):  # providers nest their message in different ways
        body = body.get("error") or body.get("message") or body.get("detail")
    text = body if body and isinstance(body, str) else str(error)
    for name, value in dict(os.environ).items():
        if name.endswith(("_KEY", "_TOKEN", "_SECRET")) and len(secret := value.strip()) >= 6:
            text = text.replace(secret, "[key]")
    return " ".join(text.split())[:300]
