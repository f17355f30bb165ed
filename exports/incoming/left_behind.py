"""Naming what a table holds that an import does not bring: columns and attachments."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from exports.incoming.tables import Row

_ATTACHMENT_COLUMN = re.compile(
    r"\b(image|img|picture|photo|figure|screenshot|audio|video|pdf|attachment|file|filename)s?\b"
    "|图片|圖片|画像|附件|添付"
)
_NOTHING = ("", "[]", "{}", "none", "null", "nan", "false", "no", "0", "n/a", "-")
_EMBEDDED = re.compile(r"data:\w+/[\w.+-]+;base64,|!\[[^\]]*\]\([^)]|<img\s")
_UNNAMED = re.compile("column [A-Z]+")


def unused_columns(
    columns: Sequence[str], used: Collection[str], sample: Sequence[Row]
) -> list[str]:
    """Return the columns that are not imported, except unnamed ones that are empty in `sample`."""
    related = {name.rpartition(".")[0] for name in columns}  # their fields are listed instead
    return [
        column
        for column in columns
        if column not in used
        and column not in related
        and not (_UNNAMED.fullmatch(column) and not any(row.get(column) for row in sample))
    ]


def has_attachment(row: Row, used: Collection[str]) -> bool:
    """Tell whether a row names a file in a column that is not imported, or embeds one anywhere."""
    for column, cell in row.items():
        if not cell:
            continue
        if isinstance(cell, bytes) or (isinstance(cell, str) and _EMBEDDED.search(cell)):
            return True
        is_about_file = column not in used and _is_attachment_column(column)
        if is_about_file and str(cell).strip().lower() not in _NOTHING:
            return True
    return False


@lru_cache(maxsize=1024)
def _is_attachment_column(column: str) -> bool:
    if column == "file_upload":  # Label Studio's name for the file that its tasks came from
        return False
    return bool(_ATTACHMENT_COLUMN.search(column.lower().replace("_", " ")))
