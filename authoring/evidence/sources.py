"""Saving and reading sources."""

import re
from pathlib import Path

from authoring.errors import InputError
from authoring.evidence.copies import credits_wikipedia, share_passages
from authoring.evidence.obtain import Obtained, ask_archive, obtain
from authoring.evidence.pages import refusal
from authoring.evidence.publishers import clean, publisher_of
from authoring.outside.corpus import Corpus
from authoring.outside.fetch.guard import web_address
from authoring.outside.videos.download import download
from authoring.outside.videos.links import Link, read_link, read_links
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise, authorise_question, shown_question
from authoring.questions.editing import change
from authoring.reading.limits import SIZE
from authoring.reading.read import read
from authoring.rules.text.words import squeeze
from authoring.store.tables import now
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.draft import Draft
from schemas.sources import GRAPH_STATEMENT, Access, Apart, Correction, Modality, Reading, Source

OWN_FILES = "own files"


def save_page(
    workspace: Workspace, actor: Actor, question_id: str, url: str, *, render: bool = False
) -> Source:
    """Keep a copy of what is at an address: from the corpus if it is there, else from the web."""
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
    """Keep a file, a screenshot or a saved page, with where and how the author got it."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    if steps.strip() and not url.strip():
        raise InputError("Give the address at which those steps start.")
    source = _from_file(workspace, name, content, url).but(steps=squeeze(steps))
    source = _corrected(source, source.modality, access or source.access)
    return _add(workspace, actor, question_id, source)


def capture(workspace: Workspace, actor: Actor, where: str) -> tuple[Source, Reading]:
    """Save and read an address or a file, for no question in particular."""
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
        source = _from_file(workspace, Path(where).name, content, "")
    return source, stored_reading(workspace, source)


def archive_publicly(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> str:
    """Ask the Wayback Machine for a copy, which anybody can then see. Gives its address."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    return ask_archive(workspace.settings, source.final_url)


def keep(workspace: Workspace, content: bytes, reading: Reading, url: str) -> Source:
    """Store the bytes, and the text too, so that a better reader never moves an old citation."""
    return Source(
        id=new_id(),
        sha256=workspace.files.put(content),
        reading=workspace.files.put(reading.model_dump_json().encode()),
        url=url,
        final_url=url,
        # A document's own title is often only the name of the file that it was made from.
        title=url
        if url and re.fullmatch(r"(\S+\.(?:exe|docx?|tmp|indd|dvi))?", reading.title)
        else reading.title,
        saved_at=now(),
        publisher=publisher_of(url) if url.startswith("http") else OWN_FILES,
        modality=reading.modality,
        format=reading.format,
    )


def from_corpus(workspace: Workspace, url: str) -> Obtained | None:
    if not (document := Corpus(workspace.root).get(url)):
        return None
    content = document.text.encode()
    reading = read(content, media_type="text/plain; charset=utf-8").but(title=document.title)
    return Obtained(content, url, reading, "corpus", "plain page")


def read_source(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> Reading:
    _show(workspace, actor, question_id)
    return stored_reading(workspace, source)


def saved_copy(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> bytes:
    """The original bytes. They are only ever offered as a download, never as a live page."""
    _show(workspace, actor, question_id)
    return workspace.files.get(source.sha256)


def saved_file(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> Path:
    """For a player to stream."""
    _show(workspace, actor, question_id)
    return workspace.files.path(source.sha256)


def stored_reading(workspace: Workspace, source: Source) -> Reading:
    return Reading.model_validate_json(workspace.files.get(source.reading))


def correct(draft: Draft, source_id: str, modality: Modality, access: Access) -> Draft:
    changed = _corrected(draft.source(source_id), modality, access)
    return draft.but(sources=[changed if s.id == source_id else s for s in draft.sources])


def tell_apart(draft: Draft, actor: Actor, one: str, other: str, reason: str) -> Draft:
    """Overrule a merge. The verifier sees who did, and why."""
    if not reason.strip():
        raise InputError("Say why the two are independent.")
    ruling = Apart(sources=(one, other), by=actor.name, reason=squeeze(reason))
    return draft.but(apart=(*draft.apart, ruling))


def merge_again(draft: Draft, ruling: Apart) -> Draft:
    return draft.but(apart=[other for other in draft.apart if other != ruling])


def drop_source(draft: Draft, source_id: str) -> Draft:
    return draft.but(
        sources=[source for source in draft.sources if source.id != source_id],
        citations=[citation for citation in draft.citations if citation.source != source_id],
        apart=[ruling for ruling in draft.apart if source_id not in ruling.sources],
    )


def _corrected(source: Source, modality: Modality, access: Access) -> Source:
    same = (modality, access) == (source.modality, source.access)
    return source.but(correction=None if same else Correction(modality=modality, access=access))


def from_address(workspace: Workspace, url: str, *, render: bool = False) -> Source:
    url = url.strip()
    if any(isinstance(link, Link) and link.on_youtube for link in read_links(url)):
        return _from_youtube(workspace, url)
    got = from_corpus(workspace, url) or obtain(workspace.settings, url, render=render)
    source = keep(workspace, got.content, got.reading, clean(got.final_url))
    if got.via == "archive":  # which may be the team's own, with an address that names no origin
        source = source.but(publisher=publisher_of(url))
    return source.but(url=url, via=got.via, access=got.access)


def _from_youtube(workspace: Workspace, url: str) -> Source:
    """The video itself, not its page. Its channel is its publisher."""
    link = read_link(url)
    with workspace.files.incoming() as folder:
        got = download(link.url, folder, allow_hosts=workspace.settings.fetch.allow_hosts)
        SIZE.check(got.path.stat().st_size)
        content = got.path.read_bytes()
    reading = read(content, speech="" if got.subtitles else workspace.settings.speech.model)
    if got.subtitles:
        reading = reading.but(passages=read(got.subtitles).passages, problem="")
    source = keep(workspace, content, reading.but(title=got.title), link.url)
    publisher = f"{source.publisher}/{got.channel}".rstrip("/")
    return source.but(url=url, publisher=publisher, access="media playback")


def _from_file(workspace: Workspace, name: str, content: bytes, url: str) -> Source:
    if not content:
        raise InputError(f"{name} is empty. Save it again, and choose the new file.")
    url = str(web_address(url)) if url.strip() else ""
    reading = read(content, name=name, speech=workspace.settings.speech.model)
    is_page = reading.format in ("HTML", "MHTML")
    if is_page and (refused := refusal(reading.but(format="HTML"), url)):
        raise refused
    access = "media playback" if reading.modality in ("audio", "video") else "download"
    source = keep(workspace, content, reading.but(title=reading.title or name), url)
    return source.but(via="upload", access="plain page" if is_page else access)


def _add(workspace: Workspace, actor: Actor, question_id: str, source: Source) -> Source:
    """Put a source on the question once, noting whose words it repeats."""

    def is_copy(other: Source) -> bool:
        return (other.sha256, other.final_url) == (source.sha256, source.final_url)

    reading = stored_reading(workspace, source)
    echoes = {
        other.id: other.publisher
        for other in change(workspace, actor, question_id, lambda draft: draft).sources
        if other.format != GRAPH_STATEMENT
        and other.publisher != source.publisher
        and share_passages(reading, stored_reading(workspace, other))
    }
    credited = [publisher_of("https://wikipedia.org")] if credits_wikipedia(reading) else []
    new = source.but(repeats=sorted({*echoes.values(), *credited} - {source.publisher}))

    def add(draft: Draft) -> Draft:
        if any(map(is_copy, draft.sources)):
            told = (
                {"steps": new.steps, "correction": new.correction}
                if new.steps or new.correction
                else {}
            )
            return draft.but(sources=[s.but(**told) if is_copy(s) else s for s in draft.sources])
        old = [
            one.but(repeats=sorted({*one.repeats, new.publisher})) if one.id in echoes else one
            for one in draft.sources
        ]
        return draft.but(sources=(*old, new))

    return next(filter(is_copy, change(workspace, actor, question_id, add).sources))


def _show(workspace: Workspace, actor: Actor, question_id: str) -> None:
    with shown_question(workspace, actor, question_id):
        pass
