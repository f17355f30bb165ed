"""`jsonl`: Backtrail's own format, which loses nothing."""

from pathlib import Path

from authoring.releases.bundle import Bundle
from exports.rows import write_lines
from schemas.files import ExportedQuestion


def write(bundle: Bundle, path: Path) -> None:
    edition = bundle.edition
    lines = (
        ExportedQuestion(
            **vars(entry.draft),
            id=entry.id,
            revision=entry.revision,
            set=edition.set.name,
            language=edition.set.language,
            release=edition.release,
            unchecked=edition.release is None,
            tier=entry.tier,
            split=entry.split,
            protocol=edition.set.protocol,
            checks=entry.gate,
            records=entry.records,
            waived=entry.waived,
            not_counted=entry.not_counted,
            verified=entry.verified,
            canary=bundle.canary,
        ).model_dump_json(exclude=None if bundle.answers else {"answer", "aliases"})
        for entry in bundle.entries
    )
    write_lines(path, lines)
