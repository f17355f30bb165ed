"""The one solver: ask a model a question, and read its reply."""

import re
import time
from dataclasses import replace

from authoring.errors import InputError, OutsideError
from authoring.outside.corpus import Corpus
from authoring.outside.models.replies import Completion, completion_of, whole_completion
from authoring.rules.text.words import squeeze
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
"""Practice's model. It searches the corpus for the question, and answers with the top title."""


def prompt_for(question: str) -> str:
    return (
        f"{question}\n\nReply in exactly three lines:\n"
        "Explanation: how you reached your answer\n"
        f"Exact Answer: {_PLACEHOLDER}\n"
        f"Confidence: {_HOW_SURE}"
    )


def solve(
    calls: ModelCalls, solver: Solver, question: str, video: VideoAnchor | None = None
) -> Reply:
    """Put a question to a solver. A service's fault is not raised, but becomes the `problem`."""
    workspace = calls.workspace
    if video:
        said = footage.spoken(workspace, video)
        question = (
            f"The images are frames of the video, in order. Its transcript:\n{said}\n\n{question}"
        )
    prompt = prompt_for(question)
    asked = Reply(solver=solver, with_video=bool(video), prompt=prompt)
    start = time.monotonic()
    try:
        model = workspace.settings.models[solver.name]
        if solver.model == STAND_IN and workspace.settings.practice:
            got = _stand_in(workspace, question)
        else:
            images = footage.stills(workspace, video) if video else []
            if solver.mode == "agent":
                got = run_agent(calls, model, prompt, images)
            else:
                got = _ask(calls, model, prompt, images, search=solver.mode == "web-search")
    except (InputError, OutsideError) as error:
        return asked.but(problem=str(error), seconds=round(time.monotonic() - start, 3))
    asked = asked.but(**vars(got))  # each field of a completion is also a field of a reply
    if got.problem and not got.text:
        return asked.but(seconds=round(time.monotonic() - start, 3))
    # An answer is kept even from a run with a problem: if it is right, it stands.
    read = read_reply(solver, got.text)
    return asked.but(
        text=read.text,
        answer=read.answer,
        confidence=read.confidence,
        problem=got.problem or read.problem,
        seconds=round(time.monotonic() - start, 3),
    )


def _ask(
    calls: ModelCalls, model: ModelSettings, prompt: str, images: list[bytes], *, search: bool
) -> Completion:
    """Ask once. A reply that was cut off or refused has no text, but keeps what it cost."""
    responses = calls.responses_to(model, prompt, images, search=search)
    try:
        return whole_completion(model, responses, search=search)
    except OutsideError as error:
        return replace(completion_of(model, responses, ""), problem=str(error))


def read_reply(solver: Solver, text: str) -> Reply:
    """A reply that does not keep to the three lines is graded whole. Its last answer counts."""
    said = re.sub(r"(?s)<think>.*?</think>", "", text).replace(_PLACEHOLDER, "")
    answers = _lines("exact answer", said)
    if not answers and len(said) < 400 and _REFUSES.search(said):
        return Reply(solver=solver, text=text, problem="It refused to answer.")
    if not said.strip() or (answers and not any(answers)):
        return Reply(solver=solver, text=text, problem="Its reply left the answer empty.")
    return Reply(
        solver=solver,
        text=text,
        answer=next(filter(None, reversed(answers)), squeeze(said)),
        confidence=_confidence(said),
    )


def _confidence(text: str) -> float | None:
    """The last one stated, in per cent. A bare 0.9 is a share."""
    for line in reversed(_lines("confidence", text.replace(_HOW_SURE, ""))):
        if found := re.search(r"(\d+(?:\.\d+)?|\.\d+) ?([%％]|per)?", line):
            is_share = "." in found[1] and float(found[1]) <= 1 and not found[2]
            return round(float(found[1]) * 100, 6) if is_share else min(float(found[1]), 100)
    return None


def _lines(label: str, text: str) -> list[str]:
    """What follows each such label, on its line or the next, without Markdown's emphasis."""
    value = r"(?:(?!(?:explanation|exact answer|confidence)[*_ ]*[:：]).)*"
    found = re.findall(rf"{label}[*_ ]*[:：][*_\s]*({value})", text, re.IGNORECASE)
    return [squeeze(line).strip("*_ ") for line in found]


def _stand_in(workspace: Workspace, question: str) -> Completion:
    hits = Corpus(workspace.root).search(question, limit=1)
    answer = hits[0].title if hits else "I don't know"
    text = f"Explanation: I am a stand-in, and took the top search hit.\nExact Answer: {answer}"
    call = Call(tool="search", arguments={"query": question}, urls=tuple(hit.url for hit in hits))
    return Completion(text, STAND_IN, input_tokens=0, output_tokens=0, cost=0, trace=(call,))
