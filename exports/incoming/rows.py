"""Turning one row of an imported table into a question."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import ValidationError

from authoring.reading.tables import cell_text, parse_nested_cell
from authoring.releases.canaries import PREFIX
from authoring.sets.imported_records import flatten_records
from authoring.sets.importing import IncomingQuestion
from authoring.settings import explain_validation_error
from exports.browsecomp import unscramble
from exports.formula_escaping import unescape_formula
from exports.incoming.columns import LISTS_OF_ANSWERS, REQUIRED_ROLES, normalise_name
from exports.incoming.folders import ImportContents, video_key
from exports.incoming.tables import Row
from schemas.draft import Draft
from schemas.files import ExportedQuestion

_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|\0")  # a terminal's colours, and padding
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff\u200b\x1a"
_FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!|NAME\?)")
_ADDRESS = re.compile(r"https?://.+|^www\.\S+|^[\w-]+(\.[\w-]+)*\.[a-z]{2,}/\S*")
_DRAFT_FIELDS = tuple(Draft.model_fields)
_REMARK = re.compile(r"\s[(（\[–—-].*")


class _BadRowError(ValueError):
    pass


@dataclass(frozen=True)
class RowLayout:
    """How to read the rows of one table: which column has each role, and what must be decoded."""

    package: ImportContents
    mapping: Mapping[str, str]
    canary: str
    """The canary that unscrambles a row that has none of its own."""
    scrambled: bool
    guarded: bool
    """Whether rows that Backtrail wrote have an apostrophe before any cell like a formula."""

    def read(self, row: Row) -> IncomingQuestion | Draft | str:
        """Return a row's question, or the reason why it has none.

        The question is an `IncomingQuestion` if it has a video or was exported by Backtrail, and
        otherwise a bare `Draft`.
        """
        try:
            return self._read({role: row.get(column) for role, column in self.mapping.items()})
        except _BadRowError as error:
            return str(error)

    def _read(self, cells: Row) -> IncomingQuestion | Draft:
        row_canary = cell_text(cells.get("canary"))
        from_backtrail = (row_canary or self.package.canary).startswith(PREFIX)
        if self.guarded and row_canary.startswith(PREFIX):
            cells = {role: unescape_formula(cell_text(cell)) for role, cell in cells.items()}
        others: list[object] = []
        if isinstance(answers := cells["answer"], list):
            if len(answers) > 1 and normalise_name(self.mapping["answer"]) not in LISTS_OF_ANSWERS:
                raise _BadRowError(
                    'Its answer is a list. Give one, and put other spellings under "aliases".'
                )
            cells["answer"], *others = answers or [None]
        texts = {role: _cell_text(cells.get(role), role) for role in (*REQUIRED_ROLES, "topic")}
        aliases = [
            _cell_text(alias, "aliases")
            for alias in (*others, *_split_aliases(cells.get("aliases")))
        ]
        if self.scrambled:
            aliases = self._unscramble(texts, aliases, row_canary or self.canary)
        if not from_backtrail:
            texts = {role: _tidy(text) for role, text in texts.items()}
            aliases = list(filter(None, map(_tidy, aliases)))
        for role in REQUIRED_ROLES:
            if not texts[role].strip():
                raise _BadRowError(f'It has no text under "{self.mapping[role]}".')
            if not from_backtrail and _FORMULA_ERROR.fullmatch(texts[role]):
                raise _BadRowError(f"Its {role} is {texts[role]}, a spreadsheet's error.")
        draft = Draft(**texts, aliases=tuple(aliases), addresses=_addresses(cells.get("addresses")))
        id_ = cell_text(cells.get("id")).strip()
        videos, key = self.package.videos, video_key(id_)
        if not (video := videos.get(key)) and videos and id_ and not from_backtrail:
            raise _BadRowError(f"No video is named {id_}. Add it, and import again.")
        if not (from_backtrail or video):
            return draft
        return IncomingQuestion(
            draft, id_ if from_backtrail else "", (), video, self.package.subtitles.get(key, "")
        )

    def _unscramble(self, texts: dict[str, str], aliases: list[str], canary: str) -> list[str]:
        """Unscramble `texts` in place, and return the unscrambled aliases."""
        # BrowseComp leaves its topic plain, and BrowseComp-ZH scrambles it.
        if self.mapping.get("topic") != "problem_topic":
            with contextlib.suppress(ValueError):
                texts["topic"] = unscramble(texts["topic"], canary)
        try:
            texts |= {role: unscramble(texts[role].strip(), canary) for role in REQUIRED_ROLES}
            return [unscramble(alias, canary) for alias in aliases]
        except ValueError as error:
            raise _BadRowError("It cannot be unscrambled with its canary.") from error


def looks_scrambled(text: object) -> bool:
    """Tell whether a cell looks like base64, as a scrambled question does."""
    return isinstance(text, str) and len(text) >= 8 and bool(_BASE64.fullmatch(text.strip()))


def parse_exported_line(line: str) -> IncomingQuestion | str:
    """Parse a line of Backtrail's own `jsonl` into a question, or say why it is not one."""
    try:
        whole = ExportedQuestion.model_validate_json(line)
    except ValidationError as error:
        reason = explain_validation_error(error, ExportedQuestion)
        return f"It is not a whole exported question: {reason}"
    if "answer" not in whole.model_fields_set:
        return "It was exported without its answer."
    draft = Draft(**{name: getattr(whole, name) for name in _DRAFT_FIELDS})
    return IncomingQuestion(draft, whole.id, flatten_records(whole.records))


def _cell_text(cell: object, role: str) -> str:
    """Return a cell as text. A cell that cannot be text makes its row a bad one."""
    if isinstance(cell, list) and len(cell) == 1:  # such as a conversation of one message
        cell = cell[0].get("content", cell[0]) if isinstance(cell[0], dict) else cell[0]
    if isinstance(cell, list | dict):
        raise _BadRowError(f"It has a list or an object for its {role}. Give plain text.")
    if isinstance(cell, float) and cell != cell:
        return ""
    if _SURROGATE.search(text := cell_text(cell)):
        raise _BadRowError("It has bytes that are not text. Save the file again as UTF-8.")
    return text


def _tidy(text: str) -> str:
    """Remove terminal colour codes and surrounding blanks, and normalise line endings."""
    text = _UNPRINTED.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip(_BLANK)


def _split_aliases(cell: object) -> list[object]:
    if isinstance(value := parse_nested_cell(cell), list):
        return value
    return [alias for alias in re.split(r"[|;；\n]", _cell_text(cell, "aliases")) if alias]


def _addresses(cell: object) -> tuple[str, ...]:
    """Return the distinct web addresses in a cell.

    Published sets repeat addresses, run several into one entry, and add remarks.
    """
    if not cell:
        return ()
    entries = value if isinstance(value := parse_nested_cell(cell), list) else [cell]
    texts = (entry for entry in entries if isinstance(entry, str) and not _SURROGATE.search(entry))
    parts = (part for text in texts for part in re.split(r"[\s,;|]+(?=https?://)|\n", text))
    bare = (re.sub(r"""^["'<](.*)["'>]$""", r"\1", part.strip()) for part in parts)
    found = (_REMARK.sub("", match[0]).strip() for match in map(_ADDRESS.search, bare) if match)
    return tuple(
        dict.fromkeys(address if "://" in address else f"https://{address}" for address in found)
    )
