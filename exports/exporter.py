"""Exporting a bundle: writing the format's files, a manifest, a datasheet and any errata."""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pydantic_core import to_json

from authoring.errors import InputError
from authoring.people.permissions import Actor
from authoring.releases.bundle import Bundle, Entries
from authoring.releases.canaries import canary_for
from authoring.releases.corrections import last_splits
from authoring.releases.differences import Erratum, errata_of
from authoring.releases.releases import list_releases
from authoring.rules.grading.showing import find_answer
from authoring.store.files import hash_of
from exports.datasheet import Datasheet
from exports.destination import MANIFEST, check_destination, is_archive, move_into_place
from exports.encryption import Encryption
from exports.formats import ExportFormat, ExportInfo
from exports.formula_escaping import escape_formula
from schemas.draft import Draft
from schemas.files import Manifest, ManifestRow
from schemas.gate import Result
from schemas.sets import OTHER_TOPIC, TOPICS, Entry, Split
from schemas.trail import VideoAnchor
from schemas.video import Video


def export(
    actor: Actor,
    bundle: Bundle,
    file_format: ExportFormat,
    path: Path,
    *,
    recipient: str = "",
    split: Split | None = None,
    answers: bool = True,
    lock: Encryption | None = None,
) -> list[Path]:
    """Write a bundle to `path` in one format, whole or not at all.

    Returns `path`, followed by any files that were written beside it. A `recipient` gets a canary
    of their own, `split` limits the export to that part, and `lock` encrypts it.
    """
    workspace, edition = bundle.workspace, bundle.edition
    check_destination(workspace, file_format, path, lock)
    if not bundle.entries:
        raise InputError(f"{edition.set.name} has no questions yet. Write or import some first.")
    if not (count := bundle.entries.count(split)):
        raise InputError(
            f"There is no {split} question in {edition.title}. Splits are chosen when a release "
            "is made: make one with a public part."
        )
    errata, left_out = [], {}
    if number := edition.release:
        # Use the stored description. When `make_release` returns an unchanged release, it lists
        # the questions that are held back today, and not those at the time.
        edition = list_releases(workspace, actor, edition.set.name)[number - 1]
        with workspace.database.transaction(writes=False) as db:
            errata = errata_of(db, edition.set.name, number)
            left_out = last_splits(db, edition.set.name, number, edition.corrected)
    corrected = {erratum.id for erratum in errata}
    hides_answers = file_format.scrambled or not answers
    hide_topic = _ids_with_revealing_topics(bundle.entries) if hides_answers else set()
    canary = canary_for(workspace, actor, edition.set.name, edition.release, recipient, split)
    datasheet = Datasheet(edition)
    info = ExportInfo(workspace, edition, count, canary, answers, datasheet.co_authoring)
    rows: list[ManifestRow] = []
    with workspace.files.incoming() as scratch:
        (folder := scratch / "bundle").mkdir()
        name = "questions" + file_format.suffix if is_archive(path, lock) else path.name
        # The entries are read once, for the datasheet, the manifest and the format together.
        with file_format.writer(info, folder / name if file_format.suffix else folder) as write:
            for batch in _selected_batches(bundle.entries, split, hide_topic):
                for entry, _ in batch:
                    datasheet.add(entry)
                outgoing = batch if answers else _without_answers(batch)
                for entry, document in outgoing:
                    rows.append(
                        _manifest_row(len(rows) + 1, entry, document, entry.id in corrected)
                    )
                for entry, document in outgoing:
                    write(entry, document)

        def beside(part: str) -> Path:
            return folder / (f"{name}.{part.lower()}" if file_format.suffix else part)

        corrected_ids = {row.id for row in rows if row.corrected}
        # The erratum of a private question that is left out must not go out with the public part.
        corrected_ids |= {
            id_ for id_ in corrected & left_out.keys() if split in (None, left_out[id_])
        }
        beside("DATASHEET.md").write_bytes(datasheet.markdown(canary, len(corrected_ids)).encode())
        if corrected_ids and answers and not file_format.scrambled:
            _write_errata(
                [erratum for erratum in errata if erratum.id in corrected_ids],
                canary,
                beside("errata.csv"),
            )
        beside(MANIFEST).write_bytes(_manifest(info, rows, folder).model_dump_json().encode())
        return move_into_place(folder, file_format, path, lock)


def _selected_batches(
    entries: Entries, split: Split | None, hide_topic: set[str]
) -> Iterator[list[tuple[Entry, bytes]]]:
    """Yield the entries of `split`, or all entries, in batches and paired with their JSON.

    An entry whose id is in `hide_topic` gets the topic "Other".
    """
    for batch in entries.batches():
        yield [
            _without_topic(document) if entry.id in hide_topic else (entry, document)
            for entry, document in batch
            if not split or entry.split == split
        ]


def _without_topic(document: bytes) -> tuple[Entry, bytes]:
    """Return a stored entry under the topic "Other", with no field that it was stored without."""
    entry = Entry.model_validate_json(document)
    entry = entry.model_copy(
        update={"draft": entry.draft.model_copy(update={"topic": OTHER_TOPIC})}
    )
    return entry, entry.model_dump_json(exclude_unset=True).encode()


def _without_answers(batch: list[tuple[Entry, bytes]]) -> list[tuple[Entry, bytes]]:
    return [_with_json(_without_answer(entry)) for entry, _ in batch]


def _with_json(entry: Entry) -> tuple[Entry, bytes]:
    # Release 0.1.0 had no such field, and the hashes in a past release's manifest must not change.
    return entry, to_json(entry, exclude={"draft": {"co_authors"}})


def _ids_with_revealing_topics(entries: Entries) -> set[str]:
    """Return the ids of the questions whose topic, which is never scrambled, names an answer.

    If that topic is a set's own and not a standard one, every question under it is included.
    """
    ids, revealing = defaultdict[str, list[str]](list), dict[str, str]()
    for entry in entries:
        ids[topic := entry.draft.topic].append(entry.id)
        if find_answer(topic, entry.draft.answers):
            revealing[entry.id] = topic
    return set(revealing).union(*(ids[topic] for topic in set(revealing.values()) - set(TOPICS)))


def _without_answer(entry: Entry) -> Entry:
    """Return an entry with only what a solver is given, and the statuses of its checks.

    The entry is built up from nothing, so that a field added later cannot carry an answer out.
    """
    draft = Draft(question=entry.draft.question, topic=entry.draft.topic)
    if anchor := entry.draft.video:
        file = anchor.video
        video = Video(sha256=file.sha256, seconds=file.seconds, has_sound=file.has_sound)
        draft = draft.but(anchor=VideoAnchor(video=video, start=anchor.start, end=anchor.end))
    return Entry(
        id=entry.id,
        revision=entry.revision,
        draft=draft,
        gate={name: Result(status=result.status, reason="") for name, result in entry.gate.items()},
        not_counted=entry.not_counted,
        tier=entry.tier,
        split=entry.split,
    )


def _manifest_row(number: int, entry: Entry, document: bytes, corrected: bool) -> ManifestRow:
    return ManifestRow(
        row=number,
        id=entry.id,
        revision=entry.revision,
        sha256=hashlib.sha256(document).hexdigest(),
        split=entry.split,
        waived=entry.waived,
        unmet=list(entry.unmet),
        clues_not_counted=len(entry.not_counted),
        verified=entry.verified,
        corrected=corrected,
    )


def _manifest(info: ExportInfo, rows: list[ManifestRow], folder: Path) -> Manifest:
    edition = info.edition
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    return Manifest(
        set=edition.set.name,
        release=edition.release,
        unchecked=edition.release is None,
        made_at=edition.made_at,
        canary=info.canary,
        answers=info.answers,
        protocol=edition.set.protocol,
        files={file.relative_to(folder).as_posix(): hash_of(file) for file in files},
        rows=rows,
        held_back={key: list(unmet) for key, unmet in edition.held_back.items()},
    )


def _write_errata(errata: list[Erratum], canary: str, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["id", "wrong_until_release", "was", "is", "canary"])
        for erratum in errata:
            was, now = (
                escape_formula(" | ".join(answers)) for answers in (erratum.before, erratum.after)
            )
            table.writerow([erratum.id, erratum.release, was, now, canary])
