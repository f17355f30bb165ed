"""From what is seen and heard in a video to exactly one item."""

from pathlib import Path
from typing import Any, Literal

from sqlmodel import select

from authoring.anchors.resolve import named_in
from authoring.anchors.seed import anchor_node
from authoring.errors import InputError
from authoring.outside.fetch.guard import web_address
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise_question, open_question, shown_question
from authoring.questions.editing import restart
from authoring.reading.read import read
from authoring.rules.gate.anchor import names_of
from authoring.rules.text.names import find_names
from authoring.rules.trail.clues import choose_answer
from authoring.solving import footage
from authoring.store.tables import VideoRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import VideoAnchor
from schemas.video import Cue


def mark(draft: Draft, sense: Literal["seen", "heard"], **changes: Any) -> Draft:
    """Make or change a cue. Its times are kept in order, and inside the video."""
    anchor = _video(draft)
    cue = getattr(anchor, sense) or Cue(start=0, end=0, what="")
    if "start" not in changes and changes.get("end", cue.end) < cue.start:
        raise InputError("That is before the cue starts. Mark its start first.")
    start, end = _ordered(anchor, changes, cue.start, cue.end)
    cue = cue.but(**{**changes, "start": start, "end": start if sense == "seen" else end})
    return draft.but(anchor=anchor.but(**{sense: cue}))


def trim(draft: Draft, **changes: float) -> Draft:
    anchor = _video(draft)
    start, end = _ordered(anchor, changes, anchor.start, anchor.end)
    if end - start < 1:
        raise InputError("A clip lasts at least a second, and starts before it ends.")
    return draft.but(anchor=anchor.but(start=start, end=end))


def add_page(draft: Draft, url: str, text: str, licence: str) -> Draft:
    """Say what the page of an uploaded video said. Its text can only be added to."""
    anchor = _video(draft)
    video = anchor.video.but(
        url=anchor.video.url or (str(web_address(url)) if url.strip() else ""),
        description=f"{anchor.video.description}\n{text}".strip(),
        licence=licence.strip() or anchor.video.licence,
    )
    return draft.but(anchor=anchor.but(video=video))


def items_in_cues(workspace: Workspace, actor: Actor, question_id: str, draft: Draft) -> list[Item]:
    """The items that the cues name, and those that the graph links to a name in each."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language
    anchor = _video(draft)
    named = [
        [item for _, item in named_in(workspace, [cue.what], language)]
        for cue in (anchor.seen, anchor.heard)
        if cue
    ]
    pairs = [(a.id, b.id) for a in named[0][:3] for b in named[1][:3]] if len(named) == 2 else []
    ids = workspace.graph.between([(a, b) for a, b in pairs if a != b])
    shared = workspace.graph.items(ids, language=language).values()
    return list({item.id: item for some in (shared, *named) for item in some}.values())


def anchor_video_on(workspace: Workspace, actor: Actor, question_id: str, item: Item) -> None:
    """Start the trail at the item. It is the answer until the author chooses another node."""
    node = anchor_node(workspace, actor, question_id, item)

    def start(old: Draft) -> Draft:
        anchor = _video(old).but(node=node.id)
        fresh = Draft(question=old.question, topic=old.topic, sources=old.sources)
        return choose_answer(fresh.but(anchor=anchor, nodes=[node]), node.id)

    restart(workspace, actor, question_id, start)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        for row in question.db.exec(select(VideoRow).where(VideoRow.question_id == question_id)):
            row.anchored = True


def too_telling(workspace: Workspace, actor: Actor, question_id: str, draft: Draft) -> list[str]:
    """Warnings that one sense alone names the anchor. Text on the frame needs the `ocr` extra."""
    from authoring.reading.video.frames import frame

    with shown_question(workspace, actor, question_id):
        pass
    anchor, node = _video(draft), draft.anchor_node
    if not node:
        return []
    texts = {"The transcript": footage.spoken(workspace, anchor)}
    if anchor.seen:
        picture = frame(workspace.files.path(anchor.video.sha256), anchor.seen.start)
        lines = [passage.text for passage in read(picture).passages]
        texts["The seen cue's frame"] = "\n".join([*lines, anchor.seen.what])
    names = names_of(node)
    return [
        f"{where} alone names the anchor (“{text[start:end]}”), so the other sense is not needed."
        for where, text in texts.items()
        for _, start, end in find_names(text, names, misspelt=True)[:1]
    ]


def solvers_copy(workspace: Workspace, actor: Actor, question_id: str, draft: Draft) -> Path:
    authorise_question(workspace, actor, question_id, Action.WRITE)
    return footage.clip(workspace, _video(draft))


def _video(draft: Draft) -> VideoAnchor:
    if not draft.video:
        raise InputError("This question no longer starts from a video. Reload the page.")
    return draft.video


def _ordered(
    anchor: VideoAnchor, changes: dict[str, Any], start: float, end: float
) -> tuple[float, float]:
    """Where one end is moved past the other, the other goes with it."""
    start, end = (
        min(max(round(changes.get(name, now), 3), 0), anchor.video.seconds)
        for name, now in (("start", start), ("end", end))
    )
    return (start, max(start, end)) if "start" in changes else (min(start, end), end)
