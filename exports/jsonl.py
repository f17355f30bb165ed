"""`jsonl`: Backtrail's own format, which loses nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic_core import to_json

from exports.formats import AddEntry, ExportInfo
from exports.rows import open_json_lines
from schemas.files import Provenance
from schemas.sets import Entry


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write one `ExportedQuestion` on each line."""
    with open_json_lines(path) as write_line:
        yield lambda entry, document: write_line(_line(info, entry, document))


def _line(info: ExportInfo, entry: Entry, document: bytes) -> bytes:
    """An `ExportedQuestion`: the draft's fields and then those of its provenance."""
    edition = info.edition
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
        canary=info.canary,
    )
    if info.answers:
        # The draft is JSON already. No text can pass for a key, since its quotes are escaped.
        draft = document[document.index(b'"draft":{') + 8 : document.index(b',"gate":{')]
    else:
        draft = to_json(entry.draft, exclude={"answer", "aliases"})
    return b"%b,%b" % (draft[:-1], to_json(provenance)[1:])
