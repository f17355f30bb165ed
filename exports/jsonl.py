"""`jsonl`: Backtrail's own format, which loses nothing."""

from pathlib import Path

from pydantic_core import to_json

from authoring.releases.bundle import Bundle
from exports.rows import write_lines
from schemas.files import Provenance
from schemas.sets import Entry


def write(bundle: Bundle, path: Path) -> None:
    write_lines(path, (_line(bundle, *one) for one in bundle.entries.written()))


def _line(bundle: Bundle, entry: Entry, document: bytes) -> bytes:
    """An `ExportedQuestion`: the draft's fields and then those of its provenance."""
    edition = bundle.edition
    provenance = Provenance(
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
    )
    if bundle.answers:
        # The draft is JSON already. No text can pass for a key, since its quotes are escaped.
        draft = document[document.index(b'"draft":{') + 8 : document.index(b',"gate":{')]
    else:
        draft = to_json(entry.draft, exclude={"answer", "aliases"})
    return b"%b,%b" % (draft[:-1], to_json(provenance)[1:])
