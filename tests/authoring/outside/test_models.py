import asyncio
import os
import re
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic_ai.messages import ModelRequest, ToolReturnPart
from pydantic_ai.tools import ToolDefinition

from authoring.errors import OutsideError, TooSlowError
from authoring.outside.models import client as models
from authoring.outside.models.replies import Completion
from authoring.settings import ModelSettings
from tests.calling import ask, converse
from tests.servers.chat import anthropic, chat, completion, google, openai
from tests.servers.web import Response, free_port

KEY = "sk-invented-for-this-test"
PAGE = "https://example.org/tay"
WIRES = {"openai": openai, "anthropic": anthropic, "google": google}


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)


def at(url, provider="openai-chat"):
    return ModelSettings(model=f"{provider}:small", base_url=f"{url}/v1")


def failure(status, message="no", **fields):
    return Response({"error": {"message": message, **fields}}, status, {"Retry-After": "0.01"})


def test_a_reply_comes_with_its_version_and_tokens_and_without_its_thoughts(serve):
    model = at(serve(chat("<think>Not the Tees.</think> The Tay")))
    assert ask(model, "Which river?") == Completion("The Tay", "scripted-1", 11, 3, reasoned=True)


def test_threads_and_running_loops_can_ask(serve):
    model = at(serve(chat(str.upper)))

    async def in_a_loop(prompt):
        return ask(model, prompt).text

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda prompt: asyncio.run(in_a_loop(prompt)), "abc")) == [*"ABC"]


@pytest.mark.parametrize("provider", ["openai", "openai-chat", "anthropic", "google", "ollama"])
def test_another_server_gets_no_vendors_key_and_is_told_not_to_store(serve, monkeypatch, provider):
    for vendor in ("OPENAI", "ANTHROPIC", "GOOGLE"):
        monkeypatch.setenv(f"{vendor}_API_KEY", KEY)
    seen = []
    url = serve(lambda request: seen.append(request) or failure(400))
    with pytest.raises(OutsideError, match="rejected the request"):
        ask(at(url, provider), "Which river?")
    assert seen
    for request in seen:
        assert KEY not in f"{request.headers} {request.params} {request.body}"
        assert not request.json().get("tools")
        if provider.startswith("openai"):
            assert request.json()["store"] is False


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (completion("The T", "length"), "cut off.*max_tokens"),
        (completion(None, "length"), "cut off"),
        (completion(" "), "empty"),
        (completion("<think>Hm.</think>"), "empty"),
        (completion(None, refusal="I cannot help."), "refused"),
        (completion("The", "content_filter"), "refused"),
        (failure(429), "limiting requests"),
        (failure(429, code="insufficient_quota", type="insufficient_quota"), "out of quota"),
        (failure(400, "context too small"), r"the request \(context too small\)"),
        (failure(401), "wants a key"),
        (failure(404), "not found"),
        (failure(500), "HTTP 500"),
        (Response("<html>Sign in</html>"), "no usable reply"),
        (Response({"choices": []}), "no usable reply"),
    ],
)
def test_anything_but_a_whole_reply_is_an_error(serve, reply, message):
    seen = []
    with pytest.raises(OutsideError, match=message):
        ask(at(serve(lambda request: seen.append(request) or reply)), "Which river?")
    assert len(seen) <= 2


def test_an_echoed_key_is_kept_out_of_the_error(serve, monkeypatch):
    monkeypatch.setenv("VLLM_API_KEY", KEY)
    url = serve(lambda request: failure(400, request.headers["Authorization"]))
    with pytest.raises(OutsideError, match=r"Bearer \[key\]") as caught:
        ask(at(url, "vllm"), "Which river?")
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_server_that_is_down_is_reported():
    with pytest.raises(OutsideError, match="could not be reached"):
        ask(at(f"http://127.0.0.1:{free_port()}"), "Which river?")


def test_a_silent_server_is_given_up_on(serve, monkeypatch):
    monkeypatch.setattr(models, "DEADLINE", 0.2)
    with pytest.raises(TooSlowError):
        ask(at(serve(lambda _: time.sleep(1) or completion("Late"))), "Which river?")


@pytest.mark.parametrize(
    ("name", "fix"),
    [
        ("openai:small", "OPENAI_API_KEY"),
        ("anthropic:small", "ANTHROPIC_API_KEY"),
        ("google:small", "GOOGLE_API_KEY"),
        ("ollama:small", "OLLAMA_BASE_URL"),
        ("opnai:small", "no model provider 'opnai'"),
        ("test", "provider:name"),
    ],
)
def test_a_model_that_is_not_set_up_names_the_fix(monkeypatch, name, fix):
    monkeypatch.setattr("pydantic_ai.models.ALLOW_MODEL_REQUESTS", False)
    with pytest.raises(OutsideError, match=fix):
        ask(ModelSettings(model=name), "Which river?")


@pytest.mark.parametrize("provider", WIRES)
def test_each_provider_answers_and_searches_only_when_told_to(serve, provider):
    seen = []
    replies = [WIRES[provider]("The Tay"), WIRES[provider]("The Tay", {"river": PAGE})]
    model = at(serve(lambda request: seen.append(request.json()) or replies.pop(0)), provider)
    model = model.but(max_tokens=100)  # too few for any reasoning
    assert ask(model, "Which river?") == Completion("The Tay", "scripted-1", 11, 3)
    found = ask(model, "Which river?", search=True)
    (call,) = found.trace
    assert (found.text, call.arguments, call.urls) == ("The Tay", {"query": "river"}, (PAGE,))
    assert ["search" in str(body.get("tools")).lower() for body in seen] == [False, True]
    if provider == "openai":
        assert [body["store"] for body in seen] == [False, False]
        assert "web_search_call.action.sources" in seen[1]["include"]


@pytest.mark.parametrize(
    ("provider", "reply", "message"),
    [
        *((name, wire("The Tay"), "never searched") for name, wire in WIRES.items()),
        ("openai", openai("The Tay", {"river": None}), "no search that worked"),
        ("anthropic", anthropic("The Tay", {"river": None}), "worked .unavailable"),
        ("anthropic", anthropic("The", stop_reason="max_tokens"), "cut off"),
        ("anthropic", anthropic("No.", stop_reason="refusal"), "refused"),
        ("anthropic", anthropic("The", stop_reason="pause_turn"), "in the middle"),
        ("google", google("The", finishReason="MAX_TOKENS"), "cut off"),
        ("google", google("The", finishReason="SAFETY"), "refused"),
        (
            "openai",
            openai("The", status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
            "cut off",
        ),
        ("openai-chat", completion("The Tay"), "no web search of its own"),
    ],
)
def test_a_search_that_proves_nothing_is_a_problem(serve, provider, reply, message):
    try:
        problem = ask(at(serve(lambda _: reply), provider), "Which river?", search=True).problem
    except OutsideError as error:
        problem = str(error)
    assert re.search(message, problem)


def test_a_paused_search_goes_on_and_keeps_its_failures_and_its_cost(serve):
    replies = [
        anthropic("Looking.", {"river": PAGE}, stop_reason="pause_turn"),
        anthropic("The Tay", {"bridge": None}),
    ]
    model = at(serve(lambda _: replies.pop(0)), "anthropic").but(input_price=2, output_price=10)
    found = ask(model, "Which river?", search=True)
    assert (found.text, found.input_tokens) == ("The Tay", 22)
    assert found.cost == pytest.approx(104e-6)
    assert [call.failure for call in found.trace] == ["", "unavailable"]


def test_a_known_model_has_a_bundled_price(serve):
    url = serve(lambda _: anthropic("The Tay", model="claude-sonnet-4-5"))
    assert ask(at(url, "anthropic"), "Which river?").cost == pytest.approx(78e-6)


def test_one_price_without_the_other_is_refused():
    with pytest.raises(ValueError, match="both"):
        ModelSettings(model="openai:small", input_price=1)


def test_a_conversation_carries_calls_of_tools_and_their_results(serve):
    use = {"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}

    def handler(request):
        last = request.json()["messages"][-1]
        if last["role"] == "tool":
            return completion(last["content"])
        assert request.json()["tools"][0]["function"]["name"] == "look"
        return completion(None, "tool_calls", tool_calls=[use])

    model, messages = at(serve(handler)), [ModelRequest.user_text_prompt("Which river?")]
    response = converse(model, messages, [ToolDefinition(name="look")])
    (call,) = response.tool_calls
    result = ModelRequest(parts=[ToolReturnPart("look", "The Tay", call.tool_call_id)])
    assert converse(model, [*messages, response, result]).text == "The Tay"


def test_threads_share_a_client_and_a_pace(serve, monkeypatch):
    made, make = [], models._provider
    monkeypatch.setattr(models, "_provider", lambda *given: made.append(given) or make(*given))
    model = at(serve(chat("The Tay"))).but(per_minute=600)
    ask(model, "Which river?")
    start = time.monotonic()
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda prompt: ask(model, prompt), "abcde"))
    assert time.monotonic() - start >= 0.4
    assert len(made) == 1
