"""A set's pool of candidate videos. One author claims each, and anchors or rejects it."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sqlmodel import Session, col, select

from authoring.anchors.claims import PoolEntry, open_entry, release_entry, start_from_entry
from authoring.errors import ConflictError, InputError
from authoring.outside.videos.links import read_link, read_links
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, find_set, refuse_reports
from authoring.questions.pool_claims import VIDEOS
from authoring.rules.text.locators import time_range
from authoring.rules.trail.anchoring import with_video
from authoring.store.files import hash_of
from authoring.store.tables import VideoRow
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.trail import VideoAnchor
from schemas.video import Video

_DUPLICATE = "The same file is already in the pool."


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


def uses_videos(workspace: Workspace, actor: Actor, set_name: str) -> bool:
    """Tell whether a set's questions must start from videos, or any was ever added to its pool."""
    with workspace.database.transaction(writes=False) as db:
        if find_set(db, actor, set_name, Action.WRITE).protocol.anchor == "video":
            return True
        return (
            db.exec(select(VideoRow.id).filter_by(set_name=set_name).limit(1)).first() is not None
        )


def list_pool(workspace: Workspace, actor: Actor, set_name: str) -> list[PoolEntry]:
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
            PoolEntry(row.id, title, row.topic, _state(row), detail, row.question_id, is_own)
        )
    return listed


def claim_video(
    workspace: Workspace, actor: Actor, video_id: str, question_id: str | None = None
) -> str:
    """Claim a video for the actor, start a question from it, and return the question's id.

    A new question is made unless `question_id` names one, which keeps what its author wrote.
    """
    with open_entry(workspace, actor, VIDEOS, video_id) as (_, row):
        if _state(row) != "free":
            raise ConflictError(f"That video is {_state(row)}. Choose another.")
        row.claimed_by = actor.name
    video = Video.model_validate_json(row.document)
    anchor = VideoAnchor(video=video, start=_clip_start(row, video), end=video.seconds)

    return start_from_entry(
        workspace, actor, VIDEOS, video_id, lambda draft: with_video(draft, anchor), question_id
    )


def release_video(workspace: Workspace, actor: Actor, video_id: str) -> None:
    """Make a claimed or rejected video free again, unless it is a second copy of a file."""
    with open_entry(workspace, actor, VIDEOS, video_id, writes=False) as (_, row):
        if row.rejection == _DUPLICATE:
            raise InputError(f"{_DUPLICATE} Use that one.")
    release_entry(workspace, actor, VIDEOS, video_id)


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
