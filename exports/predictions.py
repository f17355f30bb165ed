"""This module loads predictions in the layouts of Backtrail, OpenDS and BrowseComp-Plus."""

import hashlib
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.evaluation.runs import Prediction, add_predictions
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.reading.tables import cell_text, parse_nested_cell
from authoring.releases.releases import list_releases, read_release
from authoring.rules.grading.replies import is_bare_answer
from authoring.rules.text.canary_marks import marks_in
from authoring.rules.text.words import collapse_spaces, pluralise
from authoring.solving.solver import with_text
from authoring.workspace import Workspace
from exports.incoming.columns import normalise_name
from exports.incoming.folders import files_in, unzipped
from exports.incoming.tables import Row, Table, TableShape, flatten, tables_in
from schemas.records import Call, Reply, Solver
from schemas.runs import Run

# The likeliest name comes first, because beside a prediction `answer` holds the answer key.
_NAMES = {
    "id": "id queryid questionid qid",
    "answer": """modelanswer prediction predictedanswer pred exactanswer finalanswer response
        output answer result""",
    "confidence": "confidence",
    "status": "status",
    "error": "error",
    "cost": "cost",
    "seconds": "seconds",
    "input_tokens": "inputtokens usageinputtokens",
    "output_tokens": "outputtokens usageoutputtokens",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_FINISHED = {"", "success", "completed", "ok"}
_BLANK = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
_NO_ERROR = _BLANK | {"false", "no", "0", "[]", "{}"}
_SOLVER = Solver(name="file", model="", mode="closed-book")
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|\0")
_DOCID = re.compile(r"d[0-9a-f]{20}")
_MAX_CALLS = 1000


@dataclass(frozen=True)
class LoadedPredictions:
    """The run that a file of predictions was stored as, with notes for the person who loaded it."""

    run: Run
    unknown: list[str]
    """These ids belong to none of the questions."""
    notes: list[str]


def load_predictions(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    path: Path,
    name: str = "",
    *,
    release: int | None = None,
    drafts: bool = False,
) -> LoadedPredictions:
    """Store a file, a folder or a ZIP as a run. One bad row refuses it all."""
    authorise(workspace, actor, Action.LEAD, set_name)

    @lru_cache(maxsize=1)
    def addresses() -> dict[str, str]:
        return {} if drafts else _addresses_by_docid(workspace, actor, set_name, release)

    def predictions(files: list[Path]) -> Iterator[Prediction]:
        """Yield predictions singly, since a reply takes far more memory than its stored form."""
        for row, cells, where in chain.from_iterable(map(_rows, files)):
            try:
                known = addresses() if row.get("retrieved_docids") else {}
                prediction = _prediction(row, cells, known)
            except ValueError as error:
                raise InputError(f"{where}: {error}. Mend it, and try again.") from error
            confidences.add(prediction.reply.confidence or 0)
            yield prediction
        if not confidences:
            raise InputError(
                f"{path.name} holds no predictions. Each row needs an id and an answer."
            )

    confidences: set[float] = set()
    contents = hashlib.sha256()
    with tempfile.TemporaryDirectory() as scratch:
        files = _prediction_files(path, Path(scratch))
        for file in files:
            with file.open("rb") as stream:
                while piece := stream.read(1 << 20):
                    contents.update(piece)
        source: dict[str, Any] = {"file": path.name, "sha256": contents.hexdigest()}
        where_to: dict[str, Any] = {"release": release, "drafts": drafts, "source": source}
        run, unknown = add_predictions(
            workspace, actor, set_name, name or path.stem, predictions(files), **where_to
        )
    notes = []
    if unknown:
        examples = ", ".join(repr(id_[:40]) for id_ in unknown[:5])
        notes.append(f"Left out {pluralise(len(unknown), 'id')} that no question has: {examples}.")
    if 0 < max(confidences) <= 1:
        notes.append("No confidence is above 1. They are read as per cent, from 0 to 100.")
    return LoadedPredictions(run, unknown, notes)


def _prediction_files(path: Path, scratch: Path) -> list[Path]:
    """List the files to read. In a folder or a ZIP, any named `predictions` are preferred."""
    if not path.exists():
        raise InputError(f"There is no file {path}. Check the path.")
    if not (path := unzipped(path, scratch)).is_dir():
        return [path]
    files = files_in(path)
    own = [file for file in files if file.stem == "predictions"]
    return own or [file for file in files if file.suffix.lower() in (".json", ".jsonl", ".csv")]


def _rows(file: Path) -> Iterator[tuple[Row, Row, str]]:
    """Yield each row of a file, with its cells by role and its place for use in messages."""
    for table in _tables(file):
        found = {
            role: [
                column
                for wanted in names.split()
                for column in table.columns
                if normalise_name(column) == wanted
            ]
            for role, names in _NAMES.items()
        }
        if lacking := [role for role in ("id", "answer") if not found[role]]:
            raise InputError(
                f"{file.name} has no column named {lacking[0]!r}. Predictions need an id and an "
                f"answer. Its columns are: {', '.join(repr(c[:40]) for c in table.columns[:20])}."
            )
        columns = {role: names[0] for role, names in found.items() if names}
        for number, row in table.rows():
            where = f"Row {number} of {file.name}"
            if isinstance(row, str):
                raise InputError(f"{where}: {row}. Mend it, and try again.")
            yield row, {role: row.get(column) for role, column in columns.items()}, where


def _tables(file: Path) -> list[Table]:
    """Return the one table of predictions in a file, or none if the file is empty."""
    shape = TableShape(is_header=_is_header, prepare_row=_prepare_row)
    tables = [table for table in tables_in(file, shape=shape) if table.columns]
    if tables and tables[0].kind == "own":
        raise InputError(f"{file.name} is an export of questions. Give a file of predictions.")
    with_ids = [
        t for t in tables if set(map(normalise_name, t.columns)) & set(_NAMES["id"].split())
    ]
    if len(with_ids) > 1:
        raise InputError(f"{file.name} has predictions on several sheets. Save each on its own.")
    return with_ids or tables[:1]


def _is_header(names: list[str]) -> bool:
    """Tell whether some column names include an id and an answer."""
    roles = {_ROLES.get(normalise_name(name)) for name in names}
    return "id" in roles and "answer" in roles


def _prepare_row(row: Row) -> Row:
    """Flatten a row, and lift the fields of its `usage` to the top.

    An object in a column that has a role is also kept whole, so that it is reported and not lost.
    """
    objects = {name: cell for name, cell in row.items() if isinstance(cell, dict)}
    with_role = {name: cell for name, cell in objects.items() if normalise_name(name) in _ROLES}
    usage: Row = objects.get("usage", {})
    return usage | flatten(row) | with_role


def _prediction(row: Row, cells: Row, addresses: Mapping[str, str]) -> Prediction:
    """Build a prediction from a row and its cells by role. Raises ValueError if the row is bad."""
    if not (id_ := cell_text(cells["id"]).strip(" \t\r\n\xa0\ufeff\u200b")):
        raise ValueError("it has no id")
    answer, steps = cells["answer"], []
    if isinstance(answer, list) and all(isinstance(step, dict) for step in answer):
        steps, texts = answer, [s.get("output") for s in answer if s.get("type") == "output_text"]
        answer = texts[-1] if texts else ""
    if isinstance(answer, (list, dict)):
        raise ValueError("its answer is a list or an object; give each sample a row of its own")
    text = "" if answer != answer else cell_text(answer)  # NaN
    if not (text + id_).isascii() and _SURROGATE.search(text + id_):
        raise ValueError("it has bytes that are not text; save the file again as UTF-8")
    fields = _parse_answer(text).copy()
    for role in ("confidence", "cost", "seconds", "input_tokens", "output_tokens"):
        if role in cells and (number := _parse_number(cell_text(cells[role]), role)) is not None:
            fields[role] = round(number) if role.endswith("tokens") else number
    status, error = _short_text(cells.get("status")), _short_text(cells.get("error"))
    if status.lower() not in _FINISHED:
        fields |= {"answer": "", "problem": f"It did not finish: {status} {error}".strip()}
    elif error.lower() not in _NO_ERROR:
        fields["problem"] = error
    elif not (fields["answer"] or text.strip()):
        fields["problem"] = "Its answer is empty."
    seen = text
    if steps or row.keys() - {"id", "answer", "confidence"}:
        fields["trace"] = _trace(row, steps, addresses)
        # A harness may copy the canary column from the questions, which its agent never saw.
        seen = " ".join(str(cell) for name, cell in row.items() if "canary" not in name.lower())
    return Prediction(id_, Reply(solver=_SOLVER, **fields), marks_in(seen))


@lru_cache(maxsize=1024)
def _parse_answer(text: str) -> dict[str, Any]:
    """Find the answer in a reply. Results are cached, since samples often repeat each other."""
    if is_bare_answer(text := _UNPRINTED.sub("", text)):
        return {"answer": collapse_spaces(text)}
    return with_text(Reply(solver=_SOLVER), text).model_dump(
        include={"text", "answer", "confidence"}
    )


def _short_text(cell: object) -> str:
    return "" if cell is None else collapse_spaces(cell_text(cell))[:300]


@lru_cache(maxsize=1024)
def _parse_number(cell: str, role: str) -> float | None:
    """Read a number of 0 or more from a cell, or None if it is blank.

    Raises ValueError otherwise.
    """
    text = cell.strip().strip("%％$").strip()
    if text.lower() in _BLANK:
        return None
    if role.endswith("tokens"):
        text = re.sub(r"[, ](?=\d{3}\b)", "", text)
    maximum = 100 if role == "confidence" else 1e15
    if not _NUMBER.fullmatch(text) or (number := float(text.replace(",", "."))) > maximum:
        wanted = "from 0 to 100" if role == "confidence" else "of 0 or more"
        raise ValueError(f"its {role} is {text[:40]!r}, and should be a number {wanted}")
    return number


def _trace(row: Row, steps: list[Row], addresses: Mapping[str, str]) -> tuple[Call, ...]:
    """Build the tool calls from BrowseComp-Plus's steps or, if it kept none, from its counts."""

    def pages(text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(addresses[d] for d in _DOCID.findall(text) if d in addresses))

    calls = []
    for step in (step for step in steps if step.get("type") == "tool_call"):
        given, result = parse_nested_cell(step.get("arguments")), cell_text(step.get("output"))
        named = given if isinstance(given, dict) else {"arguments": given}
        call = Call(
            tool=cell_text(step.get("tool_name")) or "tool",
            arguments={str(name): cell_text(value)[:300] for name, value in named.items()},
            result=result[:2000],
            urls=pages(result),
        )
        calls.append(call.with_valid_unicode())
    if not calls:
        counts = {
            k.partition(".")[2]: v for k, v in row.items() if k.startswith("tool_call_counts.")
        }
        for tool, count in counts.items():
            calls += [Call(tool=tool)] * min(
                int(_parse_number(cell_text(count), "count") or 0), _MAX_CALLS
            )
    placed = {url for call in calls for url in call.urls}
    if rest := [url for url in pages(str(row.get("retrieved_docids"))) if url not in placed]:
        last = calls.pop() if calls else Call(tool="search")
        calls.append(last.but(urls=(*last.urls, *rest)))
    return tuple(calls)


def _addresses_by_docid(
    workspace: Workspace, actor: Actor, set_name: str, release: int | None
) -> dict[str, str]:
    """Map the id that the `browsecomp-plus` export gave each saved source to its address."""
    from exports.relevance import sort_by_relevance

    number = release or len(list_releases(workspace, actor, set_name))
    if not number:
        return {}
    with workspace.database.transaction(writes=False) as db:
        entries = read_release(workspace, db, set_name, number).entries
    return {
        document.docid: document.url
        for entry in entries
        for document in sort_by_relevance(workspace, entry).saved
    }
