"""Reading the clues of an imported row that is in outline form, and naming any others."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from authoring.errors import InputError
from authoring.outlines.reading import outline_from
from authoring.reading.tables import parse_nested_cell
from exports.incoming.tables import Row
from schemas.draft import Draft
from schemas.outline import Outline

_LISTS = ("nodes", "clues", "answer_evidence")
_TEXTS = ("answer_of", "why_one")
_CLUE_COLUMN = re.compile(
    r"\b(clue|hint|trail|hop|node|quote|supporting fact|decomposition|reasoning (step|chain|path))"
    r"s?\d*\b|线索|線索|手がかり|ヒント"
)
_HOW_TO_BRING = "To bring them in, write outlines and use 'backtrail add'"


def outline_columns(sample: Iterable[Row]) -> set[str]:
    """Return the columns that are read as parts of an outline, if some row is in that form."""
    for row in sample:
        for name in _LISTS:
            match parse_nested_cell(row.get(name)):
                case [{"name": _} | {"words": _} | {"source": _}, *_]:
                    return {*_LISTS, *_TEXTS}
    return set()


def read_clues(
    row: Row, used: Collection[str], draft: Draft | None
) -> tuple[Outline | None, list[str]]:
    """Return a row's outline if it has one, and a warning about any clues that are left behind.

    `draft` has the row's question and answer. It is None for a row that cannot take an outline.
    """
    filled = [name for name in row if _is_clue_column(name) and name not in used and row[name]]
    if not filled:
        return None, []
    outline, warnings = None, []
    if draft and set(_LISTS) & set(filled):
        filled = [name for name in filled if name not in _LISTS]
        try:
            outline = _outline(row, draft)
        except InputError as error:
            reason = f"Clues that are not in outline form are not imported. {error}"
            warnings.append(f"{reason} {_HOW_TO_BRING}")
    if filled:
        names = ", ".join(repr(name[:40]) for name in filled[:5])
        warnings.append(f"The clues under {names} are not imported. {_HOW_TO_BRING}")
    return outline, warnings


def with_quoted_addresses(draft: Draft, outline: Outline) -> Draft:
    """Return the draft with the addresses of an outline's evidence among its listed ones."""
    evidence = [*(one for clue in outline.clues for one in clue.evidence), *outline.answer_evidence]
    addresses = (one.source.strip() for one in evidence if "://" in one.source)
    return draft.but(addresses=tuple(dict.fromkeys((*draft.addresses, *addresses))))


def _outline(row: Row, draft: Draft) -> Outline:
    parts = {name: parse_nested_cell(row[name]) for name in _LISTS if row.get(name)}
    parts |= {name: row[name] for name in _TEXTS if row.get(name)}
    given = draft.model_dump(include={"question", "answer", "aliases"})
    return outline_from({**given, **parts, "sources": draft.addresses})


@lru_cache(maxsize=1024)
def _is_clue_column(column: str) -> bool:
    return column in _LISTS or bool(_CLUE_COLUMN.search(column.lower().replace("_", " ")))
