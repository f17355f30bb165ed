"""A set's pool of candidate videos. One author claims each, and anchors or rejects it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlmodel import Session, col, select

from authoring.errors import ConflictError, InputError, NotAllowedError, NotFoundError
from authoring.outside.videos.links import read_link, read_links
from authoring.people.permissions import Action, Actor, allowed, require
from authoring.questions.access import authorise, find_set, refuse_reports
from authoring.questions.editing import Edit, change, new_question, save
from authoring.rules.text.locators import time_range
from authoring.rules.text.words import collapse_spaces
from authoring.rules.trail.anchoring import with_video
from authoring.store.files import hash_of
from authoring.store.tables import VideoRow
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.draft import Draft
from schemas.sets import OTHER_TOPIC
from schemas.trail import VideoAnchor
from schemas.video import Video

_DUPLICATE = "The same file is already in the pool."


@dataclass(frozen=True)
class PoolVideo:
    """One video of the pool, as the list shows it to one author."""

    id: str
    title: str
    topic: str
    state: str
    """One of downloading, failed, free, claimed, anchored and rejected."""
    detail: str
    """Why the video was rejected or failed, or else its length and who claimed it."""
    question_id: str | None
    mine: bool
    """Whether the author who is viewing the list has claimed this video."""


def add_links(
    workspace: Workspace, actor: Actor, set_name: str, topic: str, text: str
) -> tuple[list[str], list[str]]:
    """Add the video links in a pasted text to a set's pool.

    Returns the ids of the new videos, which are still to be downloaded, and a message for each link
    or line that was skipped.
    """
    added, skipped = [], []
    with workspace.database.transaction() as db:
        refuse_reports(find_set(db, actor, set_name, Action.WRITE))
        if not (links := read_links(text)):
            raise InputError("No address was found. Paste YouTube links, or addresses of files.")
        for link in links:
            if isinstance(link, str):
                skipped.append(link)
            elif existing := _first_matching(db, set_name, VideoRow.key == link.key):
                skipped.append(f"{link.url} is already in the pool: {_state(existing)}.")
            else:
                url = link.url_with_start
                row = VideoRow(id=new_id(), set_name=set_name, topic=topic, key=link.key, url=url)
                db.add(row)
                added.append(row.id)
    return added, skipped


def add_file(
    workspace: Workspace, actor: Actor, set_name: str, topic: str, path: Path, name: str
) -> str:
    """Move an uploaded video into a set's pool, and return its id there.

    If the pool already has the same file and it is free, that entry's id is returned instead.
    """
    authorise(workspace, actor, Action.WRITE, set_name)
    video = store_video(workspace, path, name)
    with workspace.database.transaction() as db:
        if existing := _first_matching(db, set_name, VideoRow.sha256 == video.sha256):
            if _state(existing) != "free":
                raise InputError(
                    f"It is already in the pool: {_state(existing)}. {existing.rejection}"
                )
            return existing.id
        row = VideoRow(id=new_id(), set_name=set_name, topic=topic, key=video.sha256)
        attach_video(db, row, video)
        return row.id


def store_video(workspace: Workspace, path: Path, name: str) -> Video:
    """Move a video file into the workspace's store, and return its description."""
    from authoring.reading.video.probe import probe

    with ThreadPoolExecutor(1) as executor:
        hashed = executor.submit(hash_of, path)
        details = probe(path)
    workspace.files.take(path, sha256 := hashed.result())
    if details.playable:
        workspace.files.derived(sha256, "plays").touch()
    return Video(
        sha256=sha256,
        seconds=details.seconds,
        has_sound=details.has_sound,
        name=name,
        title=details.title,
    )


def attach_video(db: Session, row: VideoRow, video: Video) -> None:
    """Record a pool entry's file, and reject the entry if the pool already has the same file."""
    if _first_matching(db, row.set_name, VideoRow.sha256 == video.sha256):
        row.rejection = _DUPLICATE
    row.sha256, row.document, row.problem = video.sha256, video.model_dump_json(), ""
    db.add(row)


def list_pool(workspace: Workspace, actor: Actor, set_name: str) -> list[PoolVideo]:
    """Return the videos in a set's pool, newest first.

    The title of a video that another author has claimed is withheld, since it leads to their
    anchor.
    """
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.WRITE)
        query = select(VideoRow).where(VideoRow.set_name == set_name)
        rows = db.exec(query.order_by(col(VideoRow.added_at).desc())).all()
    listed = []
    for row in rows:
        video = Video.model_validate_json(row.document) if row.document else None
        title = (video and (video.title or video.name)) or row.url
        is_own, is_taken = row.claimed_by == actor.name, _state(row) in ("claimed", "anchored")
        about = _length_and_sound(video) if video else ""
        if is_taken:
            about += f", by {row.claimed_by}"
        detail = row.rejection or row.problem or about
        title = "(somebody else's)" if is_taken and not is_own else title
        listed.append(
            PoolVideo(row.id, title, row.topic, _state(row), detail, row.question_id, is_own)
        )
    return listed


def claim_video(
    workspace: Workspace, actor: Actor, video_id: str, question_id: str | None = None
) -> str:
    """Claim a video for the actor, start a question from it, and return the question's id.

    A new question is made unless `question_id` names one, which keeps what its author wrote.
    """
    with open_video(workspace, actor, video_id) as (_, row):
        if _state(row) != "free":
            raise ConflictError(f"That video is {_state(row)}. Choose another.")
        row.claimed_by = actor.name
    video = Video.model_validate_json(row.document)
    anchor = VideoAnchor(video=video, start=_clip_start(row, video), end=video.seconds)

    def start(old: Draft) -> Draft:
        topic = row.topic if old.topic in ("", OTHER_TOPIC) else old.topic
        return with_video(old, anchor).but(topic=topic)

    started = None
    try:
        question_id = question_id or new_question(workspace, actor, row.set_name)
        _change_and_save(workspace, actor, question_id, start)
        started = question_id
    finally:
        with open_video(workspace, actor, video_id) as (_, claimed):
            claimed.question_id = started or claimed.question_id
            if not claimed.question_id:
                claimed.claimed_by = None
    return question_id


def reject_video(workspace: Workspace, actor: Actor, video_id: str, reason: str) -> None:
    """Mark a video as unsuitable. It stays on the pool's list, so that nobody adds it again."""
    if not reason.strip():
        raise InputError("Say why this video will not do.")
    release_video(workspace, actor, video_id, collapse_spaces(reason))


def release_video(workspace: Workspace, actor: Actor, video_id: str, rejection: str = "") -> None:
    """End the claim on a video, and reject the video too if `rejection` gives a reason.

    The video's question loses only the video. Undo or Restore claims it again, if it is free.
    """
    with open_video(workspace, actor, video_id) as (db, row):
        is_lead = allowed(db, actor, Action.LEAD, row.set_name)
        if row.claimed_by not in (None, actor.name) and not is_lead:
            raise NotAllowedError(f"{row.claimed_by} has claimed it. Only they or a lead can.")

        if not rejection and row.rejection == _DUPLICATE:
            raise InputError(f"{_DUPLICATE} Use that one.")

    def without_video(old: Draft) -> Draft:
        return old.but(anchor=None) if old.video else old

    if row.question_id:
        _change_and_save(workspace, actor, row.question_id, without_video)
    with open_video(workspace, actor, video_id) as (_, row):
        row.claimed_by, row.question_id, row.anchored, row.rejection = None, None, False, rejection


@contextmanager
def open_video(
    workspace: Workspace, actor: Actor, video_id: str, *, writes: bool = True
) -> Iterator[tuple[Session, VideoRow]]:
    """Open a transaction, check that the actor may write in the video's set, and yield its row."""
    with workspace.database.transaction(writes=writes) as db:
        if not (row := db.get(VideoRow, video_id)):
            raise NotFoundError("That video is not in the pool. Reload the page.")
        require(db, actor, Action.WRITE, row.set_name)
        yield db, row


def _change_and_save(workspace: Workspace, actor: Actor, question_id: str, edit: Edit) -> None:
    """Change a question's video for everybody, and keep the version before it in its history."""
    save(workspace, actor, question_id)
    change(workspace, actor, question_id, edit)
    save(workspace, actor, question_id)


def _length_and_sound(video: Video) -> str:
    length = time_range(0, video.seconds).partition("–")[2]
    return length if video.has_sound else f"{length}, no sound"


def _clip_start(row: VideoRow, video: Video) -> float:
    """Return the start time in the video's link, or 0 if that would leave less than a second."""
    start = read_link(row.url).start if row.url else 0
    return start if start <= video.seconds - 1 else 0


def _first_matching(db: Session, set_name: str, condition: object) -> VideoRow | None:
    """Return the earliest video in a set's pool that meets an SQL condition, if there is one."""
    query = select(VideoRow).where(VideoRow.set_name == set_name, condition)  # type: ignore[arg-type]
    return db.exec(query.order_by(col(VideoRow.added_at))).first()


def _state(row: VideoRow) -> str:
    if row.rejection:
        return "rejected"
    if not row.document:
        return "failed" if row.problem else "downloading"
    if row.anchored:
        return "anchored"
    return "claimed" if row.claimed_by else "free"
