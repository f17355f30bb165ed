"""Asking a model a question and reading its reply. Checks and evaluation both use this solver."""

import time
from dataclasses import replace

from authoring.errors import InputError, OutsideError, UnusableReplyError
from authoring.outside.corpus import Corpus
from authoring.outside.models.replies import Completion, checked_completion, completion_of
from authoring.rules.grading.replies import ANSWER_PLACEHOLDER, CONFIDENCE_PLACEHOLDER, read_reply
from authoring.settings import ModelSettings
from authoring.solving import footage
from authoring.solving.agent import run_agent
from authoring.solving.stand_in_memory import guess, name_on_page
from authoring.work.model_calls import ModelCalls
from authoring.workspace import Workspace
from schemas.records import RULES_VERSION, Call, Reply, Solver
from schemas.trail import VideoAnchor

STAND_IN = "stand-in:top-hit"
"""The name of the model in a practice workspace.

This stand-in searches the corpus for the question, and answers with the name on the top hit.
Closed-book it does not search, and names the likeliest of the well-known people that it remembers.
"""


def prompt_for(question: str) -> str:
    """Return the question with the instruction to reply in three labelled lines."""
    return (
        f"{question}\n\nReply in exactly three lines:\n"
        "Explanation: how you reached your answer\n"
        f"Exact Answer: {ANSWER_PLACEHOLDER}\n"
        f"Confidence: {CONFIDENCE_PLACEHOLDER}"
    )


def solve(
    calls: ModelCalls, solver: Solver, question: str, video: VideoAnchor | None = None
) -> Reply:
    """Put a question to a solver. A service's fault is returned as the reply's `problem`."""
    workspace, calls = calls.workspace, replace(calls, keeps_thoughts=True)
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
            completion = _stand_in(workspace, question, solver)
        else:
            images = footage.stills(workspace, video) if video else []
            if solver.mode == "agent":
                completion = run_agent(calls, model, prompt, images)
            else:
                completion = _ask(calls, model, prompt, images, search=solver.mode == "web-search")
    except (InputError, OutsideError) as error:
        reply = reply.but(problem=str(error), is_unusable=isinstance(error, UnusableReplyError))
        return reply.but(seconds=round(time.monotonic() - start, 3))
    reply = reply.but(**vars(completion))  # each field of a completion is also a field of a reply
    # An answer is kept even from a run with a problem: if it is right, it stands.
    return with_text(reply, completion.text).but(seconds=round(time.monotonic() - start, 3))


def with_text(reply: Reply, text: str) -> Reply:
    """Return the reply with this text, and the answer and confidence that it seems to give."""
    reading = read_reply(text)
    return reply.but(
        text=text, answer=reading.answer, confidence=reading.confidence, rules_version=RULES_VERSION
    )


def _ask(
    calls: ModelCalls, model: ModelSettings, prompt: str, images: list[bytes], *, search: bool
) -> Completion:
    """Ask the model once. A reply that was cut off or refused keeps its text and its cost."""
    responses = calls.responses_to(model, prompt, images, search=search)
    try:
        return checked_completion(model, responses, search=search)
    except OutsideError as error:
        return replace(
            completion_of(model, responses, responses[-1].text or ""),
            problem=str(error),
            is_unusable=isinstance(error, UnusableReplyError),
        )


def _stand_in(workspace: Workspace, question: str, solver: Solver) -> Completion:
    if solver.mode == "closed-book":
        return Completion(guess(workspace, question), STAND_IN, 0, 0, cost=0)
    corpus = Corpus(workspace.root)
    hits = corpus.search(question, limit=1)
    page = corpus.get(hits[0].url) if hits else None
    answer = name_on_page(page, question) if page else "I don't know"
    explanation = "I am a stand-in, and took the top search hit."
    text = f"Explanation: {explanation}\nExact Answer: {answer}\nConfidence: 50%"
    urls, titles = tuple(hit.url for hit in hits), "\n".join(hit.title for hit in hits)
    call = Call(tool="search", arguments={"query": question}, result=titles, urls=urls)
    return Completion(text, STAND_IN, input_tokens=0, output_tokens=0, cost=0, trace=(call,))
