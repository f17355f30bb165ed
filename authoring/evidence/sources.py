"""Saves pages and files as sources of a question, and reads the saved copies."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from authoring.errors import BacktrailError, InputError, StorageError
from authoring.evidence.copied_text import credits_wikipedia, share_passages
from authoring.evidence.obtain import Obtained, ask_archive, obtain
from authoring.evidence.pages import refusal
from authoring.evidence.publishers import publisher_of
from authoring.outside.corpus import Corpus
from authoring.outside.fetch.guard import web_address
from authoring.outside.videos.download import download
from authoring.outside.videos.links import VideoLink, read_link, read_links
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, authorise_question, shown_question
from authoring.questions.editing import change
from authoring.questions.held_texts import HeldTexts, read_document
from authoring.reading.limits import SIZE
from authoring.reading.read import read
from authoring.rules.text.addresses import without_tracking
from authoring.rules.text.words import collapse_spaces
from authoring.store.tables import now
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, Access, Apart, Correction, Modality, Reading, Source

OWN_FILES = "own files"
_SAVED_AT_ONCE = 4
_NO_TITLE = re.compile(
    r"(?i)(?:\S+\.(?:exe|docx?|tmp|indd|dvi|pdf|rtf|odt|wpd|qx[dp]|tex|e?ps|xlsx?|pptx?)"
    r"|Microsoft (?:Word|PowerPoint) - .+|untitled)?"
)
"""A document's own title is often only the name of the file that it was made from."""


def save_page(
    workspace: Workspace, actor: Actor, question_id: str, url: str, *, render: bool = False
) -> Source:
    """Save the page at an address as a question's source, from the corpus or else from the web."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    return _add(workspace, actor, question_id, from_address(workspace, url, render=render))


def save_upload(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    name: str,
    content: bytes,
    *,
    url: str = "",
    steps: str = "",
    access: Access | None = None,
) -> Source:
    """Save an uploaded file, screenshot or page as a question's source.

    `url` is where the author got it, and `steps` is what they did there to reach it.
    """
    authorise_question(workspace, actor, question_id, Action.WRITE)
    if steps.strip() and not url.strip():
        raise InputError("Give the address at which those steps start.")
    source = from_file(workspace, name, content, url).but(steps=collapse_spaces(steps))
    source = _corrected(source, source.modality, access or source.access)
    return _add(workspace, actor, question_id, source)


def save_sources(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    addresses: Sequence[str],
    files: Sequence[tuple[str, bytes]],
) -> tuple[list[Source], list[str]]:
    """Save several addresses and uploaded files as a question's sources, in one change.

    Returns the sources that were saved, and a message for each that was not saved or not read.
    """
    authorise_question(workspace, actor, question_id, Action.WRITE)
    sources, problems = store_several(workspace, addresses, files)

    def add_all(draft: Draft) -> Draft:
        for source in sources:
            draft = with_source(workspace, draft, source)
        return draft

    draft = change(workspace, actor, question_id, add_all)
    return list(dict.fromkeys(copy_in(draft, source) for source in sources)), problems


def store_several(
    workspace: Workspace, addresses: Sequence[str], files: Sequence[tuple[str, bytes]]
) -> tuple[list[Source], list[str]]:
    """Store pages and files, and return them as sources, with a message for each that failed.

    One that cannot be wholly read is kept, and has a message too.
    """
    urls = dict.fromkeys(filter(None, map(str.strip, addresses)))
    outcomes = store_side_by_side(
        [(url, partial(from_address, workspace, url)) for url in urls]
        + [(name, partial(from_file, workspace, name, content, "")) for name, content in files]
    )
    sources = [outcome for outcome in outcomes if isinstance(outcome, Source)]
    problems = [outcome for outcome in outcomes if isinstance(outcome, str)]
    for source in sources:
        if (reading := stored_reading(workspace, source)).problem:
            lack = "not all of it was read" if reading.passages else "it has no text to quote"
            problems.append(f"{source.name or source.url} was saved, but {lack}. {reading.problem}")
    return sources, problems


def store_side_by_side(tasks: Sequence[tuple[str, Callable[[], Source]]]) -> list[Source | str]:
    """Run named tasks that each store a source. A task that fails gives a message in its place."""

    def attempt(task: tuple[str, Callable[[], Source]]) -> Source | str:
        name, store = task
        try:
            return store()
        except StorageError:
            raise
        except BacktrailError as error:
            return f"{name} was not saved. {error}"

    with ThreadPoolExecutor(_SAVED_AT_ONCE) as pool:
        return list(pool.map(attempt, tasks))


def capture(workspace: Workspace, actor: Actor, where: str) -> tuple[Source, Reading]:
    """Save and read the page or file at `where`, without adding it to any question."""
    authorise(workspace, actor, Action.LEAD, None)
    if "://" in where:
        source = from_address(workspace, where)
    else:
        try:
            with Path(where).open("rb") as file:
                content = file.read(SIZE.most + 1)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot read {where}: {getattr(error, 'strerror', error)}. Give a file, or an "
                "address that starts with https://."
            ) from error
        source = from_file(workspace, Path(where).name, content, "")
    return source, stored_reading(workspace, source)


def archive_publicly(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> str:
    """Have the Wayback Machine make a public copy of a source, and return the copy's address."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    return ask_archive(workspace.settings, source.final_url)


def store_source(workspace: Workspace, content: bytes, reading: Reading, url: str) -> Source:
    """Store a file's bytes and its extracted text, and return a new source that refers to both.

    The text is stored too, so that a later improvement in reading files never moves a citation.
    """
    return Source(
        id=new_id(),
        sha256=workspace.files.put(content),
        reading=workspace.files.put(reading.model_dump_json().encode()),
        url=url,
        final_url=url,
        title=url if url and _NO_TITLE.fullmatch(reading.title) else reading.title,
        saved_at=now(),
        publisher=publisher_of(url) if url.startswith("http") else OWN_FILES,
        modality=reading.modality,
        format=reading.format,
    )


def from_corpus(workspace: Workspace, url: str) -> Obtained | None:
    """Return the corpus's document with this address, or None if the corpus has none."""
    if not (document := Corpus(workspace.root).get(url)):
        return None
    return Obtained(document.text.encode(), url, read_document(document), "corpus", "plain page")


def saved_copy(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> bytes:
    """Return a source's original bytes. Offer them only as a download, never as a live page."""
    _record_exposure(workspace, actor, question_id)
    return workspace.files.get(source.sha256)


def saved_file(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> Path:
    """Return the path of a source's original file, from which a media player can stream."""
    _record_exposure(workspace, actor, question_id)
    return workspace.files.path(source.sha256)


def stored_reading(workspace: Workspace, source: Source) -> Reading:
    """Return the text that was extracted from a source when it was saved."""
    return Reading.model_validate_json(workspace.files.get(source.reading))


def correct_source(draft: Draft, source_id: str, modality: Modality, access: Access) -> Draft:
    """Return the draft with the author's correction of a source's modality and kind of access."""
    changed = _corrected(draft.source(source_id), modality, access)
    return draft.but(
        sources=[changed if source.id == source_id else source for source in draft.sources]
    )


def rule_independent(draft: Draft, actor: Actor, one: str, other: str, reason: str) -> Draft:
    """Return the draft with a ruling that two sources, which the rules merged, are independent.

    The verifier sees who made the ruling, and why.
    """
    if not reason.strip():
        raise InputError("Say why the two are independent.")
    ruling = Apart(sources=(one, other), by=actor.name, reason=collapse_spaces(reason))
    return draft.but(apart=(*draft.apart, ruling))


def withdraw_ruling(draft: Draft, ruling: Apart) -> Draft:
    """Return the draft without a ruling that two of its sources are independent."""
    return draft.but(apart=[other for other in draft.apart if other != ruling])


def drop_source(draft: Draft, source_id: str) -> Draft:
    """Return the draft without a source, its citations, or any rulings about it."""
    return draft.but(
        sources=[source for source in draft.sources if source.id != source_id],
        citations=[citation for citation in draft.citations if citation.source != source_id],
        apart=[ruling for ruling in draft.apart if source_id not in ruling.sources],
    )


def _corrected(source: Source, modality: Modality, access: Access) -> Source:
    same = (modality, access) == (source.modality, source.access)
    return source.but(correction=None if same else Correction(modality=modality, access=access))


def from_address(workspace: Workspace, url: str, *, render: bool = False) -> Source:
    """Get and store the page or YouTube video at an address, and return it as a source."""
    url = url.strip()
    if any(isinstance(link, VideoLink) and link.on_youtube for link in read_links(url)):
        return _from_youtube(workspace, url)
    obtained = from_corpus(workspace, url) or obtain(workspace.settings, url, render=render)
    return store_obtained(workspace, url, obtained)


def store_obtained(workspace: Workspace, url: str, obtained: Obtained) -> Source:
    """Store what was found at an address, and return it as a source."""
    source = store_source(
        workspace, obtained.content, obtained.reading, without_tracking(obtained.final_url)
    )
    if (
        obtained.via == "archive"
    ):  # which may be the team's own, with an address that names no origin
        source = source.but(publisher=publisher_of(url))
    return source.but(url=url, via=obtained.via, access=obtained.access)


def _from_youtube(workspace: Workspace, url: str) -> Source:
    """Save a YouTube video itself, and not its web page. Its channel counts as its publisher."""
    link = read_link(url)
    with workspace.files.incoming() as folder:
        obtained = download(link.url, folder, allow_hosts=workspace.settings.fetch.allow_hosts)
        SIZE.check(obtained.path.stat().st_size)
        content = obtained.path.read_bytes()
    reading = read(content, speech="" if obtained.subtitles else workspace.settings.speech.model)
    if obtained.subtitles:
        reading = reading.but(passages=read(obtained.subtitles).passages, problem="")
    source = store_source(workspace, content, reading.but(title=obtained.title), link.url)
    publisher = f"{source.publisher}/{obtained.channel}".rstrip("/")
    return source.but(url=url, publisher=publisher, access="media playback")


def from_file(workspace: Workspace, name: str, content: bytes, url: str) -> Source:
    """Read and store an uploaded file, and return it as a source. `url` is where it came from."""
    if not content:
        raise InputError(f"{name} is empty. Save it again, and choose the new file.")
    url = str(web_address(url)) if url.strip() else ""
    reading = read(content, name=name, speech=workspace.settings.speech.model)
    is_page = reading.format in ("HTML", "MHTML")
    if is_page and (refused := refusal(reading.but(format="HTML"), url)):
        raise refused
    access = "media playback" if reading.modality in ("audio", "video") else "download"
    title = name if _NO_TITLE.fullmatch(reading.title) else reading.title
    source = store_source(workspace, content, reading.but(title=title), url)
    return source.but(
        name=name, title=title, via="upload", access="plain page" if is_page else access
    )


def with_source(workspace: Workspace, draft: Draft, source: Source) -> Draft:
    """Return the draft with a source added, noting which other publishers' words it repeats.

    If the draft already has the same copy, that one stays, with any new steps or correction.
    """
    if copy := next((saved for saved in draft.sources if _is_copy(saved, source)), None):
        if not (source.steps or source.correction):
            return draft
        updated = copy.but(steps=source.steps, correction=source.correction)
        return draft.but(sources=[updated if saved == copy else saved for saved in draft.sources])
    reading, held = stored_reading(workspace, source), HeldTexts(workspace.root, workspace.files)
    echoes = {
        other.id: other.publisher
        for other in draft.sources
        if other.format != GRAPH_STATEMENT
        and other.publisher != source.publisher
        and (other_reading := held.reading(other))
        and share_passages(reading, other_reading)
    }
    credited = [publisher_of("https://wikipedia.org")] if credits_wikipedia(reading) else []
    new = source.but(repeats=sorted({*echoes.values(), *credited} - {source.publisher}))
    old = [
        saved.but(repeats=sorted({*saved.repeats, new.publisher})) if saved.id in echoes else saved
        for saved in draft.sources
    ]
    return draft.but(sources=(*old, new))


def copy_in(draft: Draft, source: Source) -> Source:
    """Return the draft's own copy of a source that was given to `with_source`."""
    return next(saved for saved in draft.sources if _is_copy(saved, source))


def _is_copy(one: Source, other: Source) -> bool:
    return (one.sha256, one.final_url) == (other.sha256, other.final_url)


def _add(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> Source:
    """Add a source to a question's working copy, and return the question's copy of it."""
    draft = change(workspace, actor, question_id, lambda old: with_source(workspace, old, source))
    return copy_in(draft, source)


def _record_exposure(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Check that the actor may see the question's trail, and record the exposure."""
    with shown_question(workspace, actor, question_id):
        pass
