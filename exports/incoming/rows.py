"""From one row's cells to a question."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import ValidationError

from authoring.reading.tables import literal, shown
from authoring.releases.canaries import PREFIX
from authoring.sets.imported_records import unpacked
from authoring.sets.importing import Incoming
from authoring.settings import explain
from exports.browsecomp import unscramble
from exports.cells import unguard
from exports.incoming.columns import LISTS_OF_ANSWERS, NEEDED, plain
from exports.incoming.folders import Package, video_key
from exports.incoming.tables import Row
from schemas.draft import Draft
from schemas.files import ExportedQuestion

_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|\0")  # a terminal's colours, and padding
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff\u200b\x1a"
_FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!|NAME\?)")
_ADDRESS = re.compile(r"https?://.+|^www\.\S+|^[\w-]+(\.[\w-]+)*\.[a-z]{2,}/\S*")
_OF_DRAFTS = tuple(Draft.model_fields)
_REMARK = re.compile(r"\s[(（\[–—-].*")


class _BadRowError(ValueError):
    pass


@dataclass(frozen=True)
class Layout:
    """How to read the rows of one table."""

    package: Package
    mapping: Mapping[str, str]
    canary: str
    """For a row that has none of its own."""
    scrambled: bool
    guarded: bool
    """Where Backtrail wrote the row, a cell like a formula has a quote before it."""

    def read(self, row: Row) -> Incoming | Draft | str:
        try:
            return self._read({role: row.get(column) for role, column in self.mapping.items()})
        except _BadRowError as error:
            return str(error)

    def _read(self, cells: Row) -> Incoming | Draft:
        marked = shown(cells.get("canary"))
        own = (marked or self.package.canary).startswith(PREFIX)
        if self.guarded and marked.startswith(PREFIX):
            cells = {role: unguard(shown(cell)) for role, cell in cells.items()}
        others: list[object] = []
        if isinstance(answers := cells["answer"], list):
            if len(answers) > 1 and plain(self.mapping["answer"]) not in LISTS_OF_ANSWERS:
                raise _BadRowError(
                    'Its answer is a list. Give one, and put other spellings under "aliases".'
                )
            cells["answer"], *others = answers or [None]
        texts = {role: _text(cells.get(role), role) for role in (*NEEDED, "topic")}
        aliases = [_text(one, "aliases") for one in (*others, *_listed(cells.get("aliases")))]
        if self.scrambled:
            aliases = self._unscramble(texts, aliases, marked or self.canary)
        if not own:
            texts = {role: _tidy(text) for role, text in texts.items()}
            aliases = list(filter(None, map(_tidy, aliases)))
        for role in NEEDED:
            if not texts[role].strip():
                raise _BadRowError(f'It has no text under "{self.mapping[role]}".')
            if not own and _FORMULA_ERROR.fullmatch(texts[role]):
                raise _BadRowError(f"Its {role} is {texts[role]}, a spreadsheet's error.")
        draft = Draft(**texts, aliases=tuple(aliases), addresses=_addresses(cells.get("addresses")))
        id_ = shown(cells.get("id")).strip()
        videos, key = self.package.videos, video_key(id_)
        if not (video := videos.get(key)) and videos and id_ and not own:
            raise _BadRowError(f"No video is named {id_}. Add it, and import again.")
        if not (own or video):
            return draft
        return Incoming(draft, id_ if own else "", (), video, self.package.subtitles.get(key, ""))

    def _unscramble(self, texts: dict[str, str], aliases: list[str], canary: str) -> list[str]:
        if self.mapping.get("topic") != "problem_topic":  # BrowseComp's is plain, and ZH's is not
            with contextlib.suppress(ValueError):
                texts["topic"] = unscramble(texts["topic"], canary)
        try:
            texts |= {role: unscramble(texts[role].strip(), canary) for role in NEEDED}
            return [unscramble(alias, canary) for alias in aliases]
        except ValueError as error:
            raise _BadRowError("It cannot be unscrambled with its canary.") from error


def looks_scrambled(text: object) -> bool:
    return isinstance(text, str) and len(text) >= 8 and bool(_BASE64.fullmatch(text.strip()))


def exported(line: str) -> Incoming | str:
    """A line of Backtrail's own `jsonl`."""
    try:
        whole = ExportedQuestion.model_validate_json(line)
    except ValidationError as error:
        return f"It is not a whole exported question: {explain(error, ExportedQuestion)}"
    if "answer" not in whole.model_fields_set:
        return "It was exported without its answer."
    draft = Draft(**{name: getattr(whole, name) for name in _OF_DRAFTS})
    return Incoming(draft, whole.id, unpacked(whole.records))


def _text(cell: object, role: str) -> str:
    if isinstance(cell, list) and len(cell) == 1:  # such as a conversation of one message
        cell = cell[0].get("content", cell[0]) if isinstance(cell[0], dict) else cell[0]
    if isinstance(cell, list | dict):
        raise _BadRowError(f"It has a list or an object for its {role}. Give plain text.")
    if isinstance(cell, float) and cell != cell:
        return ""
    if _SURROGATE.search(text := shown(cell)):
        raise _BadRowError("It has bytes that are not text. Save the file again as UTF-8.")
    return text


def _tidy(text: str) -> str:
    text = _UNPRINTED.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip(_BLANK)


def _listed(cell: object) -> list[object]:
    if isinstance(value := literal(cell), list):
        return value
    return [one for one in re.split(r"[|;；\n]", _text(cell, "aliases")) if one]


def _addresses(cell: object) -> tuple[str, ...]:
    """Published sets repeat addresses, run several into one entry, and add remarks."""
    if not cell:
        return ()
    entries = value if isinstance(value := literal(cell), list) else [cell]
    texts = (one for one in entries if isinstance(one, str) and not _SURROGATE.search(one))
    parts = (one for text in texts for one in re.split(r"[\s,;|]+(?=https?://)|\n", text))
    bare = (re.sub(r"""^["'<](.*)["'>]$""", r"\1", one.strip()) for one in parts)
    found = (_REMARK.sub("", match[0]).strip() for match in map(_ADDRESS.search, bare) if match)
    return tuple(dict.fromkeys(one if "://" in one else f"https://{one}" for one in found))
