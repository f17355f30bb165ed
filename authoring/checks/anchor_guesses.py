"""The calls of the `anchor` check: can a model name the anchor from one part of the video?"""

from collections.abc import Iterator

from authoring.errors import InputError, OutsideError
from authoring.questions.cached_statistics import Sums
from authoring.rules.gate.anchor import (
    channel_digest,
    guess_key,
    guesses_due,
    missing_video_step,
    names_of,
)
from authoring.rules.gate.case import Case
from authoring.rules.text.names import find_names
from authoring.solving import footage
from authoring.solving.solver import prompt_for
from authoring.work.model_calls import ModelCalls
from schemas.records import Channel, Guess, Solver
from schemas.trail import Node, VideoAnchor


def calls_due(case: Case) -> Sums:
    """Count the guesses that are still to be asked for, by model."""
    anchor, node = case.draft.video, case.draft.anchor_node
    if not (anchor and node) or missing_video_step(anchor):
        return Sums()
    return Sums(("model", member.label) for member in _guesses_due(case, anchor, node).values())


def make_calls(calls: ModelCalls, case: Case) -> Iterator[tuple[Guess, str]]:
    """Ask a model to name the anchor from each part of the video that has not been tried."""
    anchor, node = case.draft.video, case.draft.anchor_node
    if not (anchor and node) or missing_video_step(anchor):
        return
    workspace = calls.workspace
    kind = node.kind.label if node.kind else "person, place, work or thing"
    names = names_of(node)
    texts = {
        "page text": anchor.video.page_text,
        "transcript": footage.clip_transcript(workspace, anchor),
    }
    for channel, member in _guesses_due(case, anchor, node).items():
        question = f"Here is the {channel} of a video. Which one {kind} is the video about?"
        guess = Guess(
            solver=member,
            channel=channel,
            clip=(anchor.start, anchor.end),
            shown=channel_digest(case, anchor, channel),
        )
        try:
            images = footage.stills(workspace, anchor) if channel == "frames" else []
            prompt = prompt_for(f"{question}\n\n{texts.get(channel, '')}".strip())
            text = calls.ask(workspace.settings.models[member.name], prompt, images).text
            guess = guess.but(text=text, names_it=bool(find_names(text, names)))
        except (InputError, OutsideError) as error:
            guess = guess.but(problem=str(error))
        yield guess, guess_key(anchor, node)


def _guesses_due(case: Case, anchor: VideoAnchor, node: Node) -> dict[Channel, Solver]:
    """Map each untried part of the video to its model, if the set lets that model see it."""
    return {
        channel: member
        for channel, member in guesses_due(case, anchor, node).items()
        if not case.services.member_refusal(member, "answers")
    }
