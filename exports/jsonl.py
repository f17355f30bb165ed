"""The `jsonl` export format, which is Backtrail's own and loses nothing."""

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
    """Return an entry as the JSON of an `ExportedQuestion`: its draft, and then its provenance."""
    edition = info.edition
    provenance = Provenance(
        format="backtrail/1",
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
        # The draft is cut out of the entry's JSON, which is faster than serialising it again.
        # No text can be mistaken for these keys, since the quotes in a text are escaped.
        draft = document[document.index(b'"draft":{') + 8 : document.index(b',"gate":{')]
    else:
        draft = to_json(entry.draft, exclude={"answer", "aliases", "co_authors"})
    # A release's records go out as they were frozen, without the fields that were added since.
    as_frozen = info.answers and edition.release is not None
    rest = provenance.model_dump_json(exclude_unset=as_frozen).encode()
    return b"%b,%b" % (draft[:-1], rest[1:])
