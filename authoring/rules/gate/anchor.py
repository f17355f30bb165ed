"""The `anchor` check requires a question to start from the kind of anchor that its protocol sets.

A video must point to one item, which its page, its sound or its picture alone does not give away.
"""

import re
from urllib.parse import unquote, urlsplit

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.text.names import find_names
from authoring.rules.text.short_names import surname
from authoring.rules.text.words import fold
from schemas.gate import Finding, Result
from schemas.records import Channel, Guess, Solver
from schemas.trail import Node, VideoAnchor

_MIN_SHARE_OF_CLIP_KEPT = 0.8
_MENTIONS_VIDEO = re.compile(
    r"v[ií]d[eé]o|clip|footage|видео|视频|視頻|影片|動画|映像|영상", re.IGNORECASE
)


def check(case: Case) -> Result:
    draft, node = case.draft, case.draft.anchor_node
    if draft.video:
        return _check_video(case, draft.video)
    if node is None or case.protocol.anchor == "video":
        start = "a video" if case.protocol.anchor == "video" else "a seed fact"
        return Result(status="failed", reason=f"Start from {start}, and choose its item.")
    where = f"is {node.item}" if node.item else "is marked as not in the graph"
    return Result(status="passed", reason=f"{node.label} {where}.")


def missing_video_step(anchor: VideoAnchor) -> str:
    """Say what the author must still do to the video, or return "" if nothing is left to do."""
    if not anchor.video.has_sound:
        return "The video has no sound, so nothing can be heard in it. Use another."
    if not anchor.start < anchor.end <= anchor.video.seconds:
        return "The clip does not lie inside the video. Trim it again."
    for sense, cue in (("seen", anchor.seen), ("heard", anchor.heard)):
        if not (cue and cue.what.strip()):
            return f"Mark what is {sense} in the video, and say what it is."
        if not anchor.start <= cue.start <= cue.end <= anchor.end:
            return f"The {sense} cue lies outside the clip. Move it, or widen the clip."
    return "" if anchor.node else "Choose the one item that the two cues point to."


def guessers(case: Case) -> dict[Channel, Solver]:
    """Choose the model that tries to guess the anchor from each channel of the video.

    A channel is the page text, the transcript or the frames. Each goes to the first closed-book
    member of the panel that can read it. A channel that no member can read is left out.
    """
    members = [member for member in case.panel if member.mode == "closed-book"]
    has_page = bool(case.draft.video and case.draft.video.video.page_text)
    capable: dict[Channel, list[Solver]] = {
        "page text": members if has_page else [],
        "transcript": members,
        "frames": [member for member in members if member.sees],
    }
    return {channel: solvers[0] for channel, solvers in capable.items() if solvers}


def guess_key(anchor: VideoAnchor, node: Node) -> str:
    """Return the key under which guesses at this video's anchor are recorded."""
    return keys.digest(anchor.video.sha256, node.item)


def channel_digest(case: Case, anchor: VideoAnchor, channel: Channel) -> str:
    """Return a digest of what a model is shown when it guesses from this channel."""
    return keys.digest(anchor.video.page_text) if channel == "page text" else case.footage


def guesses_due(case: Case, anchor: VideoAnchor, node: Node) -> dict[Channel, Solver]:
    """Return the channels that still need a guess, each with the model that should make it."""
    done = {
        guess.channel
        for guess in case.bodies(Guess, [guess_key(anchor, node)])
        if not guess.problem and guess.shown == channel_digest(case, anchor, guess.channel)
    }
    return {channel: member for channel, member in guessers(case).items() if channel not in done}


def names_of(node: Node) -> list[str]:
    """Return the node's names, and its surname if its label looks like a person's name."""
    return [*node.names, *filter(None, [surname(node.label, person=False)])]


def _is_standing_solve(guess: Guess, anchor: VideoAnchor) -> bool:
    """Tell whether a guess named the anchor and still counts against the video.

    A correct guess from the sound or picture stops counting once over a fifth of its clip is cut.
    """
    start, end = guess.clip
    kept = min(end, anchor.end) - max(start, anchor.start)
    return guess.names_it and (
        guess.channel == "page text" or kept >= _MIN_SHARE_OF_CLIP_KEPT * (end - start)
    )


def _check_video(case: Case, anchor: VideoAnchor) -> Result:
    node = case.draft.anchor_node
    if (reason := missing_video_step(anchor)) or not node:
        return Result(status="failed", reason=reason)
    if not (node.item and node.hidden):
        return Result(status="failed", reason="The anchor must be an item, and stay hidden.")
    findings = case.with_dismissals(_text_findings(case, anchor, node))
    if standing := [finding for finding in findings if finding.blocks_release]:
        return Result(status="failed", reason=standing[0].message, findings=findings)
    guesses = case.bodies(Guess, [guess_key(anchor, node)])
    for guess in guesses:
        if _is_standing_solve(guess, anchor):
            reason = f"{guess.solver.label} named {node.label} from the {guess.channel} alone."
            return Result(status="failed", reason=f"{reason} Use another video.", findings=findings)
    if waiting := guesses_due(case, anchor, node):
        for guess in reversed(guesses):
            if guess.channel in waiting and guess.problem:
                reason = f"{guess.solver.label}: {guess.problem}"
                return Result(status="inconclusive", reason=reason, findings=findings)
        reason = "Run the checks, to see if picture, sound or page alone gives the anchor away."
        return Result(status="not_run", reason=reason, findings=findings)
    tried = ", ".join(dict.fromkeys(guess.channel for guess in guesses if not guess.problem))
    models = f"A model could not name it from any one of: {tried}." if tried else "No model tried."
    if tried and "frames" not in tried:
        models += " The frames were not tried, as no closed-book member takes images."
    return Result(
        status="passed", reason=f"{node.label} is {node.item}. {models}", findings=findings
    )


def _text_findings(case: Case, anchor: VideoAnchor, node: Node) -> list[Finding]:
    """Find the anchor's name in the video's page or file name, and a question with no "video"."""
    video = anchor.video
    file_name = f"{video.name} {unquote(urlsplit(video.url).path)}"
    file_name = re.sub(r"(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", file_name)
    found = [
        Finding(
            code="anchor_named",
            message=f"The video's {where} says “{text[start:end]}”, which names the anchor.",
            about=f"{where} {fold(text[start:end])}",
        )
        for where, text in (("page", video.page_text), ("file name", file_name))
        for _, start, end in find_names(text, names_of(node))
    ]
    if case.draft.question.strip() and not _MENTIONS_VIDEO.search(case.draft.question):
        message = "The question does not refer to “the video”. Say what to look for in it."
        found.append(Finding(code="video_unmentioned", message=message))
    return found


def _refusal(case: Case) -> str:
    anchor, node = case.draft.video, case.draft.anchor_node
    members = guesses_due(case, anchor, node).values() if anchor and node else ()
    reasons = (case.services.member_refusal(member, "answers") for member in members)
    return next(filter(None, reasons), "")


CHECK = Check(
    title="Anchor",
    rule=check,
    is_demanded=lambda protocol: protocol.anchor != "none",
    waiver_key=keys.review_key,
    calls_module="anchor_guesses",
    refusal=_refusal,
    grades_answers=False,
    mended_under="Anchor",
)
