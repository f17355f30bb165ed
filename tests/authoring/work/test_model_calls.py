import ast
import json
from pathlib import Path

import pytest
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.tools import ToolDefinition

from authoring.rules.grading.candidates import candidate_of
from authoring.settings import ModelSettings
from authoring.solving.agent.conversation import Conversation
from authoring.solving.agent.observations import Observation
from authoring.solving.solver import solve
from tests.calling import calls_in, converse
from tests.servers.chat import anthropic, completion, google, openai

ROOT = Path(__file__).parents[3]
PAGE = "https://example.org/tay"
CLIENT = "authoring/outside/models/client.py"
SENDERS = {"openai", "anthropic", "google.genai", "litellm", "pydantic_ai.direct"}
SENDERS |= {"pydantic_ai.models", "pydantic_ai.providers", "pydantic_ai.agent", "pydantic_ai.Agent"}


def ways_to_a_model(source):
    """Yield each import that could reach a model, and each function that uses our client."""
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        for name in names:
            if name == "pydantic_ai" or any(f"{name}.".startswith(f"{one}.") for one in SENDERS):
                yield name
            elif name.startswith("authoring.outside.models.client"):
                yield name.removeprefix("authoring.outside.models.")
        if isinstance(node, ast.FunctionDef) and "id='send_request'" in ast.dump(node):
            yield f"{node.name}() sends"


def test_only_one_function_calls_a_model():
    files = (file for top in ("app", "authoring", "exports") for file in (ROOT / top).rglob("*.py"))
    found = {
        file.relative_to(ROOT).as_posix(): ways
        for file in files
        if (ways := set(ways_to_a_model(file.read_text())))
    }
    assert found.pop(CLIENT)
    assert found == {
        "authoring/work/model_calls.py": {"client.send_request", "call() sends"},
        # This agent only parses replies. Its model is a function that uses `ModelCalls.call`.
        "authoring/reports/models.py": {
            "pydantic_ai.Agent",
            "pydantic_ai.models.function.AgentInfo",
            "pydantic_ai.models.function.FunctionModel",
        },
    }


@pytest.mark.parametrize(
    "source",
    [
        "import openai",
        "import pydantic_ai",
        "from pydantic_ai import direct",
        "from google import genai",
        "from authoring.outside.models import client",
        "def f():\n    from pydantic_ai.direct import model_request",
        "def another():\n    send_request()",
    ],
)
def test_another_way_to_a_model_would_be_noticed(source):
    assert list(ways_to_a_model(source))


def at(url, name, **settings):
    return ModelSettings(model=name, base_url=f"{url}/v1", **settings)


def test_a_reply_that_was_cut_off_is_paid_for(team):
    models = team.workspace.settings.model_dump(exclude_none=True)["models"]
    team.configure(models={"model": models["model"] | {"input_price": 0, "output_price": 1e6}})
    team.model = lambda request: completion("Exact Answer: The T", "length")
    for mode in ("closed-book", "agent"):
        calls = calls_in(team.workspace)
        reply = solve(calls, team.workspace.panel[0].but(mode=mode), "Which river?")
        assert "cut off" in reply.problem
        assert (reply.cost, calls.runner.progress.spent) == (3, 3)
        assert candidate_of("Which river?", ("The Tay",), reply) is None


@pytest.mark.parametrize("version", ["scripted-1", "claude-sonnet-4-5"])
def test_search_fees_are_added_to_our_own_prices(serve, version):
    usage = {"input_tokens": 10_000, "output_tokens": 0}
    usage["server_tool_use"] = {"web_search_requests": 20, "web_fetch_requests": 0}
    url = serve(lambda _: anthropic("The Tay", {"river": PAGE}, model=version, usage=usage))
    calls = calls_in()
    reply = calls.ask(at(url, "anthropic:a", input_price=3, output_price=15), "Which?", search=True)
    assert reply.cost == calls.runner.progress.spent == pytest.approx(0.23)


def test_a_providers_searches_are_bounded_over_the_whole_try(serve):
    sent = []
    replies = [
        anthropic("Looking.", {"river": PAGE, "bridge": PAGE}, stop_reason="pause_turn"),
        anthropic("The Tay", {"mill": PAGE}),
        openai("The Tay", {"river": PAGE}),
    ]
    url = serve(lambda request: sent.append(request.json()) or replies.pop(0))
    reply = calls_in().ask(at(url, "anthropic:a", max_searches=3), "Which?", search=True)
    assert [body["tools"][0]["max_uses"] for body in sent] == [3, 1]
    assert all("cache_control" in body for body in sent)
    assert reply.ended == "call limit"
    calls_in().ask(at(url, "openai:a"), "Which?", search=True)
    assert sent[-1]["max_tool_calls"] == 50


def turn(number):
    responses = [ModelResponse([ToolCallPart("look", {}, f"c{n}")]) for n in range(number)]
    observations = [Observation(f"{n} " * 3000) for n in range(number)]
    return Conversation("Which?", (), responses, observations).messages()


def test_anthropic_is_asked_to_cache_the_part_of_an_agents_run_that_will_not_change(serve):
    sent = []
    url = serve(lambda request: sent.append(request.json()["messages"]) or anthropic("The Tay"))
    for number in range(8):
        converse(at(url, "anthropic:a"), turn(number), [ToolDefinition(name="look")])
    lengths = []
    for earlier in sent:
        (last,) = (n for n, message in enumerate(earlier) if "cache_control" in json.dumps(message))
        del earlier[last]["content"][-1]["cache_control"]
        lengths.append(last + 1)
    assert lengths == [1, 1, 1, 1, 1, 3, 5, 7]
    assert all(sent[n][:size] == sent[-1][:size] for n, size in enumerate(lengths))


@pytest.mark.parametrize(
    ("name", "wire"), [("openai-chat:a", completion), ("openai:a", openai), ("google:a", google)]
)
def test_other_servers_are_sent_no_cache_point(serve, name, wire):
    sent = []
    url = serve(lambda request: sent.append(request.body.decode()) or wire("The Tay"))
    converse(at(url, name), turn(6), [ToolDefinition(name="look")])
    assert "cache" not in sent[0]
    assert '"content":[]' not in sent[0].replace(" ", "")
