"""Turning one row of an imported table into a question."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from authoring.reading.tables import cell_text, parse_nested_cell
from authoring.releases.canaries import PREFIX
from authoring.rules.grading.candidates import is_placeholder
from authoring.sets.imported_records import flatten_records
from authoring.sets.importing import IncomingQuestion
from authoring.settings import explain_validation_error
from exports.formula_escaping import unescape_formula
from exports.incoming.answer_cells import (
    AnswerCell,
    BadRowError,
    looks_like_a_list,
    read_answer_cell,
    unpack,
)
from exports.incoming.clue_cells import read_clues, with_quoted_addresses
from exports.incoming.columns import INNER_TEXT, REQUIRED_ROLES
from exports.incoming.folders import ImportContents, video_key
from exports.incoming.left_behind import has_attachment
from exports.incoming.scrambling import Unscrambler
from exports.incoming.tables import Row
from schemas.draft import Draft
from schemas.files import ExportedQuestion

_PLACEHOLDER = re.compile(r"[?？]+|[…–—-]|__+")  # longer runs of marks may be Morse code
_LONGEST_TOPIC = 80
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|\0")  # a terminal's colours, and padding
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff\u200b\x1a"
_FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!|NAME\?)")
_ADDRESS = re.compile(r"https?://.+|^www\.\S+|^[\w-]+(\.[\w-]+)*\.[a-z]{2,}/\S*")
_DRAFT_FIELDS = tuple(Draft.model_fields)
_REMARK = re.compile(r"\s[(（\[–—-].*")
_HAS_ATTACHMENT = (
    "Attachments and pictures are not imported, and a question may be unanswerable without its own"
)
_LOOKS_LIKE_A_LIST = (
    "An answer or alias looks like a list or an object, and is kept as it is written. If it is "
    "one, give it as plain text"
)
_LOOKS_LIKE_A_PLACEHOLDER = (
    "An answer or alias looks like a placeholder, such as TBD or N/A, and is kept as it is written"
)
_HAS_LONG_TOPIC = (
    f"A topic of more than {_LONGEST_TOPIC} characters is left out, and its question is imported "
    "without it"
)


@dataclass(frozen=True)
class RowLayout:
    """How to read the rows of one table: which column has each role, and what must be decoded."""

    package: ImportContents
    mapping: Mapping[str, str]
    canary: str
    """The canary that unscrambles a row that has none of its own."""
    unscramble: Unscrambler | None
    """How to unscramble the rows, or None if they are plain."""
    guarded: bool
    """Whether rows that Backtrail wrote have an apostrophe before any cell like a formula."""
    is_answer_chosen: bool
    """Whether a person named the answer's column."""

    @cached_property
    def used_columns(self) -> set[str]:
        """The columns whose cells are read."""
        endings = ("", *INNER_TEXT)
        return {column + ending for column in self.mapping.values() for ending in endings}

    def read(self, row: Row) -> tuple[IncomingQuestion | Draft | str, list[str]]:
        """Return a row's question, or the reason why it has none, and any warnings about it.

        The question is an `IncomingQuestion` if it has a video or an outline, or was exported by
        Backtrail, and otherwise a bare `Draft`.
        """
        cells = {role: row.get(_column_in(row, column)) for role, column in self.mapping.items()}
        row_canary = cell_text(cells.get("canary"))
        from_backtrail = (row_canary or self.package.canary).startswith(PREFIX)
        if self.guarded and row_canary.startswith(PREFIX):
            cells = {role: unescape_formula(cell_text(cell)) for role, cell in cells.items()}
        try:
            if from_backtrail and not isinstance(cells["answer"], list):
                answer = AnswerCell([cells["answer"]])
            else:
                answer = self._read_answer(row, cells["answer"])
            question, warnings = self._read(
                cells, answer.answers, row_canary, from_backtrail=from_backtrail
            )
        except BadRowError as error:
            return str(error), []
        if isinstance(question, Draft) and has_attachment(row, self.used_columns):
            warnings.append(_HAS_ATTACHMENT)
        if not from_backtrail:
            draft = question if isinstance(question, Draft) and not self.unscramble else None
            outline, left_behind = read_clues(row, self.used_columns, draft)
            warnings += left_behind
            if draft and outline:
                question = IncomingQuestion(with_quoted_addresses(draft, outline), outline=outline)
        return question, [*answer.warnings, *warnings]

    def _read_answer(self, row: Row, cell: object) -> AnswerCell:
        column = _column_in(row, self.mapping["answer"])
        used = {column, *self.mapping.values()}
        unused = {name: value for name, value in row.items() if name not in used}
        is_chosen = self.is_answer_chosen and column == self.mapping["answer"]
        return read_answer_cell(cell, column, unused, is_chosen=is_chosen)

    def _read(
        self, cells: Row, answers: list[object], row_canary: str, *, from_backtrail: bool
    ) -> tuple[IncomingQuestion | Draft, list[str]]:
        cells["answer"], *others = answers or [None]
        if not from_backtrail:
            cells["question"] = _unpack_question(cells["question"])
        texts = {role: _cell_text(cells.get(role), role) for role in (*REQUIRED_ROLES, "topic")}
        aliases = [
            _cell_text(alias, "aliases")
            for alias in (*others, *_split_aliases(cells.get("aliases")))
        ]
        if self.unscramble:
            aliases = self._unscramble(self.unscramble, texts, aliases, row_canary or self.canary)
        if not from_backtrail:
            texts = {role: _tidy(text) for role, text in texts.items()}
            distinct = dict.fromkeys(map(_tidy, aliases))
            aliases = [alias for alias in distinct if alias not in ("", texts["answer"])]
        for role in REQUIRED_ROLES:
            if not texts[role].strip():
                raise BadRowError(f'It has no text under "{self.mapping[role]}".')
            if not from_backtrail and _FORMULA_ERROR.fullmatch(texts[role]):
                raise BadRowError(f"Its {role} is {texts[role]}, a spreadsheet's error.")
        if not from_backtrail and _PLACEHOLDER.fullmatch(texts["answer"]):
            raise BadRowError(
                f"Its answer is {texts['answer'][:20]!r}, a placeholder such as test splits have. "
                "Import a file with the real answers."
            )
        warnings = []
        if not from_backtrail and len(texts["topic"]) > _LONGEST_TOPIC:
            texts["topic"] = ""
            warnings.append(_HAS_LONG_TOPIC)
        if not from_backtrail and any(map(looks_like_a_list, (texts["answer"], *aliases))):
            warnings.append(_LOOKS_LIKE_A_LIST)
        if any(map(is_placeholder, (texts["answer"], *aliases))):
            warnings.append(_LOOKS_LIKE_A_PLACEHOLDER)
        draft = Draft(**texts, aliases=tuple(aliases), addresses=_addresses(cells.get("addresses")))
        id_ = cell_text(cells.get("id")).strip()
        videos, key = self.package.videos, video_key(id_)
        if not (video := videos.get(key)) and videos and id_ and not from_backtrail:
            raise BadRowError(f"No video is named {id_}. Add it, and import again.")
        if not (from_backtrail or video):
            return draft, warnings
        subtitles = self.package.subtitles.get(key, "")
        kept_id = id_ if from_backtrail else ""
        return IncomingQuestion(draft, kept_id, (), video, subtitles), warnings

    def _unscramble(
        self, unscramble: Unscrambler, texts: dict[str, str], aliases: list[str], canary: str
    ) -> list[str]:
        """Unscramble `texts` in place, and return the unscrambled aliases."""
        # BrowseComp leaves its topic plain, and BrowseComp-ZH scrambles it.
        if self.mapping.get("topic") != "problem_topic":
            with contextlib.suppress(ValueError):
                texts["topic"] = unscramble(texts["topic"], canary)
        try:
            texts |= {role: unscramble(texts[role].strip(), canary) for role in REQUIRED_ROLES}
            return [unscramble(alias, canary) for alias in aliases]
        except ValueError as error:
            raise BadRowError("It cannot be unscrambled with its canary.") from error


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


def _column_in(row: Row, column: str) -> str:
    """Return a column's name, or that of the text inside it if it is an object in this row."""
    return next((column + ending for ending in ("", *INNER_TEXT) if column + ending in row), column)


def _unpack_question(cell: object) -> object:
    """Return the list of one text or one message that a cell spells, and else the cell."""
    match parse_nested_cell(cell):
        case [str() | {"content": _}] as conversation:
            return conversation
    return cell


def _cell_text(cell: object, role: str) -> str:
    """Return a cell as text. A cell that cannot be text makes its row a bad one."""
    if isinstance(cell, list) and len(cell) == 1:  # such as a conversation of one message
        cell = cell[0].get("content", cell[0]) if isinstance(cell[0], dict) else cell[0]
    if isinstance(cell, list | dict):
        raise BadRowError(f"It has a list or an object for its {role}. Give plain text.")
    if isinstance(cell, float) and cell != cell:
        return ""
    if _SURROGATE.search(text := cell_text(cell)):
        raise BadRowError("It has bytes that are not text. Save the file again as UTF-8.")
    return text


def _tidy(text: str) -> str:
    """Remove terminal colour codes and surrounding blanks, and normalise line endings."""
    text = _UNPRINTED.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip(_BLANK)


def _split_aliases(cell: object) -> list[object]:
    if isinstance(value := unpack(cell, expects_list=True), list):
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
