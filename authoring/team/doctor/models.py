"""The doctor's test of a model, with its real settings and in each way that it is used."""

from collections.abc import Callable
from functools import partial

from authoring.errors import CutOffError, OutsideError
from authoring.outside.models.replies import Completion
from authoring.people.permissions import OWNER
from authoring.rules.grading.candidates import Candidate
from authoring.rules.grading.grader import grade
from authoring.rules.grading.replies import read_reply
from authoring.rules.text.quotes import find_phrase
from authoring.settings import ModelSettings
from authoring.solving.agent import run_agent
from authoring.solving.agent.loop import converse
from authoring.solving.agent.observations import Observation
from authoring.solving.judge import ask_judge
from authoring.solving.solver import STAND_IN, prompt_for
from authoring.team.doctor.search import example_query
from authoring.team.doctor.steps import StepLog, StepOutcome
from authoring.team.model_setup import co_author_warnings
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import Workspace
from schemas.records import Reply, Solver

SLOW_SECONDS = 60.0

_EASY = {
    "In which year did the Berlin Wall fall?": ("1989",),
    "What is the capital of the country whose largest city is Sydney?": ("Canberra",),
    "In which year was the author of Pride and Prejudice born?": ("1775",),
}
_SOURCE_TEXT = "The tide mill at Orvane ground its last sack of barley in 1931."
_SHORT_ANSWERS = {"The River Thames.": "correct", "The Seine.": "incorrect"}
_WHOLE_REPLIES = {
    "At first I thought of the Severn, but it is the Thames.": "correct",
    "I tried to remember, but I do not know.": "incorrect",
    "The server is busy. Please try again later.": "unsure",
}
"""The grade that each reply should get. One that is no attempt is `unsure`."""


def try_model(workspace: Workspace, name: str, log: StepLog) -> None:
    """Run one step for each of the model's modes on the panel, and one for each of its posts."""
    model = workspace.settings.models[name]
    uses: list[str] = [member.mode for member in workspace.panel if member.name == name]
    if name == workspace.settings.judge.model:
        uses.append("judge")
    if name == workspace.settings.author.model:
        uses.append("co-author")
    tests: dict[str, Callable[[ModelCalls, ModelSettings], StepOutcome]] = {
        "closed-book": _ask_easy_questions,
        "web-search": _ask_to_search,
        "agent": _run_agent_briefly,
        "judge": _judge_examples,
        "co-author": _copy_from_a_tool,
    }
    is_stand_in = model.model == STAND_IN and workspace.settings.practice

    def test(use: str) -> StepOutcome:
        with started(workspace, OWNER, Work("test of a model", name)) as runner:
            return tests[use](ModelCalls(runner, None), model)

    for use in uses or ["closed-book"]:
        log.run(use, _describe_stand_in if is_stand_in else partial(test, use), SLOW_SECONDS)


def _describe_stand_in() -> StepOutcome:
    return StepOutcome("It is a stand-in that answers from the corpus, not a real model.")


def _ask_easy_questions(calls: ModelCalls, model: ModelSettings) -> StepOutcome:
    completions, cut_off, right = [], [], 0
    for question, answers in _EASY.items():
        try:
            completions.append(calls.ask(model, prompt_for(question)))
        except CutOffError as error:
            cut_off.append(error)
            continue
        answer = read_reply(completions[-1].text).answer
        right += grade(question, answers, answer) == "correct"
    if not completions:
        raise cut_off[0]
    warnings = []
    if cut_off:
        warnings.append(f"It did not finish {len(cut_off)} of them. {cut_off[0]}")
    if right < len(_EASY) - 1:
        warnings.append("It may be too weak for its misses to prove that a question is hard.")
    best = max(completions, key=lambda completion: completion.reasoned)
    action = f"replied, and got {right} of {len(_EASY)} easy questions right"
    return _outcome(model, best, action, *warnings)


def _ask_to_search(calls: ModelCalls, model: ModelSettings) -> StepOutcome:
    question = "Search the web before you answer. At which university did Robert F. Boyle study?"
    completion = calls.ask(model, prompt_for(question), search=True)
    return _outcome(model, completion, "searched and replied")


def _run_agent_briefly(calls: ModelCalls, model: ModelSettings) -> StepOutcome:
    """Run the agent with one tool call allowed, so that its final, tool-less turn is tested too."""
    query = example_query(calls.workspace)
    question = f"Call search_text for “{query}”. What is the first title?"
    completion = run_agent(calls, model, prompt_for(question), tool_calls=1)
    return _outcome(model, completion, "used a tool and replied")


def _copy_from_a_tool(calls: ModelCalls, model: ModelSettings) -> StepOutcome:
    """Have the model read through a tool and quote what it read, as a co-author must."""

    def read_source(source: str) -> Observation:
        """Read a source, given its name."""
        return Observation(_SOURCE_TEXT)

    prompt = "Call read_source for “mill.txt”. Then reply with its one sentence, copied exactly."
    completion = converse(calls, model, prompt, [read_source], tool_calls=1)
    if not (completion.problem or any(not call.failure for call in completion.trace)):
        raise OutsideError(
            f"{model.model} did not call the tool that it was told to, and a co-author reads "
            "through tools. Choose another model, or turn on tool calling on its server."
        )
    warnings = co_author_warnings(calls.workspace.settings)
    if not find_phrase(completion.text, _SOURCE_TEXT):
        warnings.insert(0, "It did not copy a sentence exactly, so many of its quotes may fail.")
    return _outcome(model, completion, "read a source through a tool, and replied", *warnings)


def _judge_examples(calls: ModelCalls, model: ModelSettings) -> StepOutcome:
    """Try both of the judge's prompts: the one for a short answer, and that for a whole reply."""
    judge = partial(ask_judge, calls, model, "Which river flows through London?", ("Thames",))
    misjudged = [
        answer
        for answer, right in _SHORT_ANSWERS.items()
        if judge(Candidate(answer)).grade != right
    ]
    try:
        misjudged += [
            reply
            for reply, right in _WHOLE_REPLIES.items()
            if judge(Candidate(reply, reply, is_whole_reply=True)).grade != right
        ]
    except OutsideError as error:
        raise OutsideError(
            "It graded short answers, but did not say of a whole reply whether that was an "
            f"attempt and was right. Such replies would stay unread. {error}"
        ) from error
    return StepOutcome(
        f"It gave verdicts that could be read on {len(_SHORT_ANSWERS)} short answers and "
        f"{len(_WHOLE_REPLIES)} whole replies.",
        f"It misjudged “{misjudged[0]}” Make a stronger model the judge." if misjudged else "",
    )


def _outcome(
    model: ModelSettings, completion: Completion, action: str, *warnings: str
) -> StepOutcome:
    """Say what the model did and with how much reasoning. A reply with a problem fails the step."""
    if completion.problem:
        raise OutsideError(completion.problem)
    reply = Reply(solver=_solver(model), **vars(completion))
    message = f"{reply.model_version} {action} ({reply.reasoning_label})."
    if model.thinking != "off" and reply.thinking != model.thinking:
        if reply.thinking:
            warnings += (f"Raise its max_tokens to leave room for {model.thinking} reasoning.",)
        elif not reply.reasoned:
            warnings += (
                "It did not reason: the model is not known to have reasoning, its server rejected "
                "the request for it, or its max_tokens is too small. If that is as you expect, "
                'choose Off for its reasoning in Settings (thinking = "off").',
            )
    return StepOutcome(message, " ".join(warnings))


def _solver(model: ModelSettings) -> Solver:
    return Solver(name=model.model, model=model.model, mode="closed-book")
