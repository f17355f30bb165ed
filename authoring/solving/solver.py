"""Asking a model a question and reading its reply. Checks and evaluation both use this solver."""

import re
import time
from dataclasses import replace

from authoring.errors import InputError, OutsideError
from authoring.outside.corpus import Corpus
from authoring.outside.models.replies import Completion, checked_completion, completion_of
from authoring.rules.text.words import collapse_spaces
from authoring.settings import ModelSettings
from authoring.solving import footage
from authoring.solving.agent import run_agent
from authoring.work.model_calls import ModelCalls
from authoring.workspace import Workspace
from schemas.records import Call, Reply, Solver
from schemas.trail import VideoAnchor

_PLACEHOLDER = "your short final answer"
_HOW_SURE = "how sure you are, from 0% to 100%"
_REFUSES = re.compile(
    r"(?:cannot|can['’]t|unable to|not able to|won['’]t) (?:help|assist|comply|do that)", re.I
)
STAND_IN = "stand-in:top-hit"
"""The name of the model in a practice workspace.

This stand-in searches the corpus for the question, and answers with the top hit's title.
"""


def prompt_for(question: str) -> str:
    """Return the question with the instruction to reply in three labelled lines."""
    return (
        f"{question}\n\nReply in exactly three lines:\n"
        "Explanation: how you reached your answer\n"
        f"Exact Answer: {_PLACEHOLDER}\n"
        f"Confidence: {_HOW_SURE}"
    )


def solve(
    calls: ModelCalls, solver: Solver, question: str, video: VideoAnchor | None = None
) -> Reply:
    """Put a question to a solver. A service's fault is returned as the reply's `problem`."""
    workspace = calls.workspace
    if video:
        transcript = footage.clip_transcript(workspace, video)
        question = (
            "The images are frames of the video, in order. "
            f"Its transcript:\n{transcript}\n\n{question}"
        )
    prompt = prompt_for(question)
    reply = Reply(solver=solver, with_video=bool(video), prompt=prompt)
    start = time.monotonic()
    try:
        model = workspace.settings.models[solver.name]
        if solver.model == STAND_IN and workspace.settings.practice:
            completion = _stand_in(workspace, question)
        else:
            images = footage.stills(workspace, video) if video else []
            if solver.mode == "agent":
                completion = run_agent(calls, model, prompt, images)
            else:
                completion = _ask(calls, model, prompt, images, search=solver.mode == "web-search")
    except (InputError, OutsideError) as error:
        return reply.but(problem=str(error), seconds=round(time.monotonic() - start, 3))
    reply = reply.but(**vars(completion))  # each field of a completion is also a field of a reply
    if completion.problem and not completion.text:
        return reply.but(seconds=round(time.monotonic() - start, 3))
    # An answer is kept even from a run with a problem: if it is right, it stands.
    parsed = read_reply(solver, completion.text)
    return reply.but(
        text=parsed.text,
        answer=parsed.answer,
        confidence=parsed.confidence,
        problem=completion.problem or parsed.problem,
        seconds=round(time.monotonic() - start, 3),
    )


def _ask(
    calls: ModelCalls, model: ModelSettings, prompt: str, images: list[bytes], *, search: bool
) -> Completion:
    """Ask the model once. A reply that was cut off or refused has no text, but keeps its cost."""
    responses = calls.responses_to(model, prompt, images, search=search)
    try:
        return checked_completion(model, responses, search=search)
    except OutsideError as error:
        return replace(completion_of(model, responses, ""), problem=str(error))


def read_reply(solver: Solver, text: str) -> Reply:
    """Parse a model's text into a reply with its answer and confidence.

    The last "Exact Answer" line counts. If there is none, the whole text is taken as the answer.
    """
    visible = re.sub(r"(?s)<think>.*?</think>", "", text).replace(_PLACEHOLDER, "")
    answers = _labelled_values("exact answer", visible)
    if not answers and len(visible) < 400 and _REFUSES.search(visible):
        return Reply(solver=solver, text=text, problem="It refused to answer.")
    if not visible.strip() or (answers and not any(answers)):
        return Reply(solver=solver, text=text, problem="Its reply left the answer empty.")
    return Reply(
        solver=solver,
        text=text,
        answer=next(filter(None, reversed(answers)), collapse_spaces(visible)),
        confidence=_confidence(visible),
    )


def _confidence(text: str) -> float | None:
    """Return the last confidence that the text states, in per cent. A bare 0.9 is read as 90%."""
    for line in reversed(_labelled_values("confidence", text.replace(_HOW_SURE, ""))):
        if found := re.search(r"(\d+(?:\.\d+)?|\.\d+) ?([%％]|per)?", line):
            is_share = "." in found[1] and float(found[1]) <= 1 and not found[2]
            return round(float(found[1]) * 100, 6) if is_share else min(float(found[1]), 100)
    return None


def _labelled_values(label: str, text: str) -> list[str]:
    """Return the text after each use of a label, on its line or the next, without emphasis."""
    value = r"(?:(?!(?:explanation|exact answer|confidence)[*_ ]*[:：]).)*"
    found = re.findall(rf"{label}[*_ ]*[:：][*_\s]*({value})", text, re.IGNORECASE)
    return [collapse_spaces(line).strip("*_ ") for line in found]


def _stand_in(workspace: Workspace, question: str) -> Completion:
    hits = Corpus(workspace.root).search(question, limit=1)
    answer = hits[0].title if hits else "I don't know"
    text = f"Explanation: I am a stand-in, and took the top search hit.\nExact Answer: {answer}"
    call = Call(tool="search", arguments={"query": question}, urls=tuple(hit.url for hit in hits))
    return Completion(text, STAND_IN, input_tokens=0, output_tokens=0, cost=0, trace=(call,))
