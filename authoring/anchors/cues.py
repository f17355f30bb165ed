"""Edits a video anchor's cues and clip, and finds the item to which the cues point."""

from pathlib import Path
from typing import Any, Literal

from authoring.anchors.resolve import named_in
from authoring.anchors.seed import kind_of
from authoring.errors import InputError
from authoring.outside.fetch.guard import web_address
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise_question, open_question, shown_question
from authoring.questions.editing import change
from authoring.reading.read import read
from authoring.rules.gate.anchor import names_of
from authoring.rules.text.names import find_names
from authoring.rules.trail.anchoring import with_video_item
from authoring.solving import footage
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.graph import Item
from schemas.trail import VideoAnchor
from schemas.video import Cue


def mark_cue(draft: Draft, sense: Literal["seen", "heard"], **changes: Any) -> Draft:
    """Return the draft with its seen or heard cue added or changed.

    The cue's times are kept in order and inside the video. A seen cue is a single moment.
    """
    anchor = _video_anchor(draft)
    cue = getattr(anchor, sense) or Cue(start=0, end=0, what="")
    if "start" not in changes and changes.get("end", cue.end) < cue.start:
        raise InputError("That is before the cue starts. Mark its start first.")
    start, end = _changed_times(anchor, changes, cue.start, cue.end)
    cue = cue.but(**{**changes, "start": start, "end": start if sense == "seen" else end})
    return draft.but(anchor=anchor.but(**{sense: cue}))


def trim_clip(draft: Draft, **changes: float) -> Draft:
    """Return the draft with a new `start` or `end` for the clip that solvers are shown."""
    anchor = _video_anchor(draft)
    start, end = _changed_times(anchor, changes, anchor.start, anchor.end)
    if end - start < 1:
        raise InputError("A clip lasts at least a second, and starts before it ends.")
    return draft.but(anchor=anchor.but(start=start, end=end))


def add_video_page(draft: Draft, url: str, text: str, licence: str) -> Draft:
    """Return the draft with the address, text and licence of an uploaded video's web page.

    The text is appended to what is there, and an address that is already set stays.
    """
    anchor = _video_anchor(draft)
    video = anchor.video.but(
        url=anchor.video.url or (str(web_address(url)) if url.strip() else ""),
        description=f"{anchor.video.description}\n{text}".strip(),
        licence=licence.strip() or anchor.video.licence,
    )
    return draft.but(anchor=anchor.but(video=video))


def items_in_cues(workspace: Workspace, actor: Actor, question_id: str, draft: Draft) -> list[Item]:
    """Return possible anchors: items that link to something named in each cue, then those named."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        language = question.set.language
    anchor = _video_anchor(draft)
    named = [
        [item for _, item in named_in(workspace, [cue.what], language)]
        for cue in (anchor.seen, anchor.heard)
        if cue
    ]
    pairs = (
        [(seen.id, heard.id) for seen in named[0][:3] for heard in named[1][:3]]
        if len(named) == 2
        else []
    )
    ids = workspace.graph.between([(seen, heard) for seen, heard in pairs if seen != heard])
    shared = workspace.graph.items(ids, language=language).values()
    return list({item.id: item for items in (shared, *named) for item in items}.values())


def anchor_video_on(workspace: Workspace, actor: Actor, question_id: str, item: Item) -> None:
    """Say which item a question's video shows. It is the answer, unless the author chose one."""
    kind = kind_of(workspace, actor, question_id, item)

    def choose(draft: Draft) -> Draft:
        _video_anchor(draft)
        return with_video_item(draft, item, kind)

    change(workspace, actor, question_id, choose)


def single_sense_warnings(
    workspace: Workspace, actor: Actor, question_id: str, draft: Draft
) -> list[str]:
    """Return a warning for the transcript or the seen cue's frame, if it alone names the anchor.

    Text on the frame is read only if the `ocr` extra is installed.
    """
    from authoring.reading.video.frames import frame

    with shown_question(workspace, actor, question_id):
        pass
    anchor, node = _video_anchor(draft), draft.anchor_node
    if not node:
        return []
    texts = {"The transcript": footage.clip_transcript(workspace, anchor)}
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


def clip_for_solvers(workspace: Workspace, actor: Actor, question_id: str, draft: Draft) -> Path:
    """Return the path of the clip exactly as solvers are given it."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    return footage.clip(workspace, _video_anchor(draft))


def _video_anchor(draft: Draft) -> VideoAnchor:
    if not draft.video:
        raise InputError("This question no longer starts from a video. Reload the page.")
    return draft.video


def _changed_times(
    anchor: VideoAnchor, changes: dict[str, Any], start: float, end: float
) -> tuple[float, float]:
    """Apply changes to a start and an end, and return both, kept inside the video.

    If one is moved past the other, the other moves with it.
    """
    start, end = (
        min(max(round(changes.get(name, current), 3), 0), anchor.video.seconds)
        for name, current in (("start", start), ("end", end))
    )
    return (start, max(start, end)) if "start" in changes else (min(start, end), end)
