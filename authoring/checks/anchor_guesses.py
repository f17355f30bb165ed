"""Can a model name a video's anchor from its page, its sound or its picture alone?"""

from collections.abc import Iterator

from authoring.errors import BacktrailError
from authoring.outside.models import ask
from authoring.questions.cached_statistics import Sums
from authoring.rules.gate.anchor import guess_key, names_of, shown, unguessed, unmarked
from authoring.rules.gate.case import Case
from authoring.rules.text.names import find_names
from authoring.solving import footage
from authoring.solving.solver import prompt_for
from authoring.workspace import Workspace
from schemas.records import Guess


def calls_due(case: Case) -> Sums:
    anchor, node = case.draft.video, case.draft.anchor_node
    if not (anchor and node) or unmarked(anchor):
        return Sums()
    return Sums(("model", member.label) for member in unguessed(case, anchor, node).values())


def make_calls(workspace: Workspace, case: Case) -> Iterator[tuple[Guess, str]]:
    """Ask a model to name the anchor from each part of the video that has not been tried."""
    anchor, node = case.draft.video, case.draft.anchor_node
    if not (anchor and node) or unmarked(anchor):
        return
    kind = node.kind.label if node.kind else "person, place, work or thing"
    names = names_of(node)
    texts = {"page text": anchor.video.page_text, "transcript": footage.spoken(workspace, anchor)}
    for channel, member in unguessed(case, anchor, node).items():
        question = f"Here is the {channel} of a video. Which one {kind} is the video about?"
        guess = Guess(
            solver=member,
            channel=channel,
            clip=(anchor.start, anchor.end),
            shown=shown(case, anchor, channel),
        )
        try:
            images = footage.stills(workspace, anchor) if channel == "frames" else []
            prompt = prompt_for(f"{question}\n\n{texts.get(channel, '')}".strip())
            text = ask(workspace.settings.models[member.name], prompt, images).text
            guess = guess.but(text=text, names_it=bool(find_names(text, names)))
        except BacktrailError as error:
            guess = guess.but(problem=str(error))
        yield guess, guess_key(anchor, node)
