"""What each provider is really sent about reasoning, and what is recorded of it."""

import pytest
from pydantic_ai.messages import ModelRequest
from pydantic_ai.tools import ToolDefinition

from authoring.errors import CutOffError, OutsideError
from authoring.outside.models.replies import completion_of
from authoring.people.permissions import OWNER
from authoring.rules.grading.candidates import Candidate
from authoring.settings import ModelSettings
from authoring.solving.judge import ask_judge
from authoring.team.model_setup import set_thinking
from exports.exporter import export
from exports.formats import FORMATS
from schemas.records import Reply, Solver
from tests.calling import ask, calls_in, converse
from tests.servers.chat import anthropic, completion, google, openai
from tests.servers.web import Response

# Old models stay in these tests, because they take a budget of tokens rather than a level.
pytestmark = pytest.mark.filterwarnings("ignore:Model .* is deprecated")

WIRES = {"openai": openai, "anthropic": anthropic, "google": google}
BUDGET = {"type": "enabled", "display": "summarized"}


@pytest.fixture
def sent():
    """The body of each request, in order."""
    return []


@pytest.fixture
def model_at(serve, sent):
    """`model_at(name, *replies)` is a model on loopback. After those replies it answers plainly."""

    def made(name, *replies, **settings):
        waiting, wire = list(replies), WIRES.get(name.partition(":")[0], completion)

        def handler(request):
            sent.append(request.json())
            return waiting.pop(0) if waiting else wire("correct: yes")

        return ModelSettings(model=name, base_url=f"{serve(handler)}/v1", **settings)

    return made


def reasoning_in(body):
    """The part of any provider's request that is about reasoning, and its limit of tokens."""
    body = body.get("generationConfig", body)
    names = ("reasoning", "reasoning_effort", "thinking", "output_config", "thinkingConfig")
    limits = ("max_tokens", "max_output_tokens", "max_completion_tokens", "maxOutputTokens")
    (limit,) = (body[name] for name in limits if name in body)
    return [body[name] for name in names if name in body], limit


def rejection(message, status=400):
    return Response({"error": {"message": message}}, status)


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("openai:gpt-5.2", [{"effort": "high"}]),
        ("openai-chat:gpt-5.2", ["high"]),
        ("anthropic:claude-sonnet-4-5", [BUDGET | {"budget_tokens": 16_384}]),
        (
            "anthropic:claude-opus-4-7",
            [{"type": "adaptive", "display": "summarized"}, {"effort": "high"}],
        ),
        ("google:gemini-2.5-flash", [{"include_thoughts": True, "thinking_budget": 24_576}]),
        ("google:gemini-3-pro-preview", [{"include_thoughts": True, "thinking_level": "HIGH"}]),
    ],
)
def test_solvers_and_judges_are_asked_to_reason_and_given_room(model_at, sent, name, asked):
    assert ask(model_at(name), "Which river?").thinking == "high"
    verdict = ask_judge(calls_in(), model_at(name), "Which river?", ["Tay"], Candidate("the Tay"))
    assert verdict.grade == "correct"
    assert list(map(reasoning_in, sent)) == [(asked, 32_000)] * 2


@pytest.mark.parametrize(
    "name", ["openai:gpt-4.1", "openai-chat:smol", "ollama:llama3", "google:gemini-2.0-flash"]
)
def test_a_model_without_reasoning_is_neither_asked_for_it_nor_recorded_so(model_at, sent, name):
    got = ask(model_at(name), "Which river?")
    assert (got.thinking, got.reasoned) == (None, False)
    assert list(map(reasoning_in, sent)) == [([], 16_000)]


@pytest.mark.parametrize(
    ("name", "asked", "level"),
    [("openai-chat:gpt-5.6", ["none"], "off"), ("anthropic:claude-sonnet-4-5", [], None)],
)
def test_off_is_sent_only_to_a_model_that_would_otherwise_reason(
    model_at, sent, name, asked, level
):
    assert ask(model_at(name, thinking="off"), "Which river?").thinking == level
    assert reasoning_in(sent[0]) == (asked, 16_000)


@pytest.mark.parametrize("name", ["anthropic:unknown", "google:gemini-2.5-flash"])
@pytest.mark.parametrize(
    ("limit", "level"), [(28_000, "high"), (12_000, "medium"), (4_000, "low"), (3_999, None)]
)
def test_a_small_max_tokens_lowers_the_level_and_leaves_room(model_at, sent, name, limit, level):
    assert ask(model_at(name, max_tokens=limit), "Which river?").thinking == level
    asked, sent_limit = reasoning_in(sent[0])
    assert (sent_limit, bool(asked)) == (limit, bool(level))
    assert all((one.get("budget_tokens") or one["thinking_budget"]) < limit - 1500 for one in asked)


@pytest.mark.parametrize("status", [400, 422])
def test_an_own_server_that_rejects_reasoning_is_asked_without_it(model_at, sent, status):
    model = model_at("vllm:Qwen/Qwen3-8B", rejection("Extra inputs", status))
    assert ask(model, "Which river?").thinking is None
    assert list(map(reasoning_in, sent)) == [(["high"], 32_000), ([], 16_000)]


def test_a_vendor_is_asked_again_only_if_it_objects_to_the_reasoning(model_at, sent, monkeypatch):
    replies = rejection("This prompt was flagged"), rejection("It does not support thinking")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model_at("anthropic:any", *replies).base_url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "invented-key")
    model = ModelSettings(model="anthropic:old-thinking")
    with pytest.raises(OutsideError, match="flagged"):
        ask(model, "Which river?")
    assert ask(model, "Which river?").thinking is None
    assert ["thinking" in body for body in sent] == [True, True, False]


def test_reasoning_that_uses_up_the_tokens_names_both_ways_out(model_at):
    model = model_at("openai-chat:gpt-5.2", completion(None, "length"))
    with pytest.raises(CutOffError, match=r"32,000 tokens.*max_tokens, or lower its thinking"):
        ask(model, "Which river?")


def test_a_run_counts_as_reasoning_only_if_every_turn_asked_for_it(model_at):
    model = model_at("openai-chat:gpt-5.2", completion("One"), rejection("no"))
    turns = [converse(model, [ModelRequest.user_text_prompt("Go on")]) for _ in range(2)]
    assert [completion_of(model, turns[:n], "").thinking for n in (1, 2)] == ["high", None]


def test_reasoning_is_seen_in_each_providers_reply(model_at):
    counted, thought, flagged = openai("Tay"), anthropic("Tay"), google("Tay")
    counted.body["usage"]["output_tokens_details"] = {"reasoning_tokens": 2}
    thought.body["content"].insert(0, {"type": "thinking", "thinking": "Hm.", "signature": "s"})
    flagged.body["candidates"][0]["content"]["parts"].insert(0, {"text": "Hm.", "thought": True})
    for name, reply in zip(WIRES, (counted, thought, flagged), strict=True):
        model = model_at(f"{name}:any", reply)
        first, second = ask(model, "Which river?"), ask(model, "Which river?")
        assert (first.text, first.reasoned, second.reasoned) == ("Tay", True, False)


@pytest.mark.parametrize(
    ("provider", "field", "forbidden"),
    [
        ("openai", "tool_choice", "none"),
        ("openai-chat", "tool_choice", "none"),
        ("anthropic", "tool_choice", {"type": "none"}),
        ("google", "toolConfig", {"functionCallingConfig": {"mode": "NONE"}}),
    ],
)
def test_a_last_turn_sends_the_tools_and_forbids_them(model_at, sent, provider, field, forbidden):
    messages, tools = [ModelRequest.user_text_prompt("Answer now")], [ToolDefinition(name="look")]
    converse(model_at(f"{provider}:any"), messages, tools, may_call=False)
    assert (len(sent[0]["tools"]), sent[0][field]) == (1, forbidden)


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({}, "reasoning not asked for"),
        ({"reasoned": True}, "reasoning not asked for, but some seen"),
        ({"thinking": "off"}, "reasoning turned off"),
        ({"thinking": "low"}, "low reasoning asked for, but none seen"),
        ({"problem": "It could not be reached."}, "reasoning unknown"),
        ({"solver": Solver(name="ChatCo", model="", mode="agent")}, "reasoning unknown"),
    ],
)
def test_a_reply_claims_no_more_reasoning_than_is_known(fields, label):
    reply = Reply(solver=Solver(name="big", model="openai:big", mode="closed-book"))
    assert reply.but(**fields).reasoning_label == label


def test_more_reasoning_repeats_no_reply_and_the_datasheet_tells_them_apart(
    team, model_at, sent, tmp_path
):
    replies = completion("Exact Answer: Olaf"), completion("<think>Hm.</think>Exact Answer: Olaf")
    model = model_at("openai-chat:gpt-5.2", *replies, thinking="off")
    team.configure(models={"model": model.model_dump(exclude_none=True)})
    team.demand(samples=1)
    team.write()
    team.check()
    team.workspace = set_thinking(team.workspace, OWNER, "model", "high")
    team.check()
    assert (len(sent), team.status("models")) == (1, "passed")
    team.write(question="Which keeper of a lighthouse wrote a book on ferries?")
    team.check()
    _, sheet, *_ = export(OWNER, team.freeze(), FORMATS["jsonl"], tmp_path / "q.jsonl")
    rows = [line for line in sheet.read_text().splitlines() if "(closed-book) | 1 |" in line]
    assert [row.split(" | ")[-1] for row in rows] == [
        "high reasoning |",
        "reasoning not asked for |",
    ]
