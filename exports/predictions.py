"""This module loads predictions in the layouts of Backtrail, OpenDS and BrowseComp-Plus."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.evaluation.runs import Prediction, add_predictions, questions_to_predict
from authoring.people.permissions import Actor
from authoring.reading.tables import cell_text, parse_nested_cell
from authoring.releases.releases import list_releases, read_release
from authoring.review.study_results import draft_of
from authoring.rules.grading.replies import is_bare_answer
from authoring.rules.text.canary_marks import marks_in
from authoring.rules.text.words import collapse_spaces, pluralise
from authoring.solving.solver import with_text
from authoring.workspace import Workspace
from exports.incoming.folders import files_in, unzipped
from exports.incoming.tables import Row
from exports.prediction_columns import PredictionTable, id_in, prediction_tables, table_of
from exports.prediction_doubts import check_answer_column
from schemas.draft import Draft
from schemas.records import Call, Reply, Solver
from schemas.runs import Run

_FINISHED = {"", "success", "completed", "ok"}
_BLANK = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
_NO_ERROR = _BLANK | {"false", "no", "0", "[]", "{}"}
_SOLVER = Solver(name="file", model="", mode="closed-book")
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
_NOT_TEXT = "it has bytes that are not text; save the file again as UTF-8"
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNPRINTED = re.compile(r"\x1b\[[\d;]*m|\0")
_DOCID = re.compile(r"d[0-9a-f]{20}|(?<!\d)\d{18}(?!\d)")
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
    id_column: str = "",
    answer_column: str = "",
) -> LoadedPredictions:
    """Store a file, a folder or a ZIP as a run. One bad row refuses it all.

    The columns are recognised unless they are named. The predictions' must be, if it is in doubt.
    """
    _, revisions = questions_to_predict(workspace, actor, set_name, release, drafts=drafts)
    named = {"id": id_column, "answer": answer_column}
    chosen = {role: column for role, column in named.items() if column}

    @cache
    def drafts_of(id_: str) -> list[Draft]:
        id_ = id_ if id_ in revisions else id_.lower()
        with workspace.database.transaction(writes=False) as db:
            return [draft_of(db, id_, number + 1) for number in range(revisions.get(id_, 0))]

    @lru_cache(maxsize=1)
    def addresses() -> dict[str, str]:
        return {} if drafts else _addresses_by_docid(workspace, actor, set_name, release)

    def predictions(tables: Iterable[PredictionTable]) -> Iterator[Prediction]:
        """Yield predictions singly, since a reply takes far more memory than its stored form."""
        for table in tables:
            for role, names in read.items():
                names[table.columns[role]] = None
            for row, cells, where in table.rows():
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
    read: dict[str, dict[str, None]] = {"id": {}, "answer": {}}
    contents = hashlib.sha256()
    with tempfile.TemporaryDirectory() as scratch:
        files = _prediction_files(path, Path(scratch))
        tables: Callable[[], Iterable[PredictionTable]]
        tables = partial(prediction_tables, files, revisions, chosen)
        if len(files) == 1:  # A folder's files are opened again, so as not to be held all at once.
            tables = list(tables()).copy
        warning = "" if answer_column else check_answer_column(tables, drafts_of)
        for file in files:
            with file.open("rb") as stream:
                while piece := stream.read(1 << 20):
                    contents.update(piece)
        source: dict[str, Any] = {"file": path.name, "sha256": contents.hexdigest()}
        source["chosen_columns"] = chosen or None
        run, unknown = add_predictions(
            *(workspace, actor, set_name, name or path.stem, predictions(tables())),
            release=release,
            drafts=drafts,
            source=source,
            columns=lambda: {role: ", ".join(names) for role, names in read.items()},
            warning=warning,
        )
    notes = []
    if unknown:
        examples = ", ".join(repr(id_[:40]) for id_ in unknown[:5])
        notes.append(f"Left out {pluralise(len(unknown), 'id')} that no question has: {examples}.")
    if 0 < max(confidences) <= 1:
        notes.append("No confidence is above 1. They are read as per cent, from 0 to 100.")
    return LoadedPredictions(run, unknown, notes)


def prediction_columns(
    workspace: Workspace, actor: Actor, set_name: str, path: Path, *, release: int | None = None
) -> list[str]:
    """List the columns of a file of predictions, for a person to choose from."""
    _, revisions = questions_to_predict(workspace, actor, set_name, release)
    with tempfile.TemporaryDirectory() as scratch:
        tables = (table_of(file, revisions, {}) for file in _prediction_files(path, Path(scratch)))
        return next((table.columns for table in tables if table), [])


def _prediction_files(path: Path, scratch: Path) -> list[Path]:
    """List the files to read. In a folder or a ZIP, any named `predictions` are preferred."""
    if not path.exists():
        raise InputError(f"There is no file {path}. Check the path.")
    if not (path := unzipped(path, scratch)).is_dir():
        return [path]
    files = files_in(path)
    own = [file for file in files if file.stem == "predictions"]
    return own or [file for file in files if file.suffix.lower() in (".json", ".jsonl", ".csv")]


def _prediction(row: Row, cells: Row, addresses: Mapping[str, str]) -> Prediction:
    """Build a prediction from a row and its cells by role. Raises ValueError if the row is bad."""
    if not (id_ := id_in(cells)):
        raise ValueError("it has no id")
    answer, steps = cells["answer"], []
    if isinstance(answer, list) and all(_is_step(step) for step in answer):
        steps, texts = answer, [s.get("output") for s in answer if s.get("type") == "output_text"]
        answer = texts[-1] if texts else ""
    if isinstance(answer, (list, dict)):
        raise ValueError(
            "its answer is a list or an object; give each sample a row of its own, or choose "
            "another column"
        )
    text = "" if answer != answer else cell_text(answer)  # NaN
    if not (text + id_).isascii() and _SURROGATE.search(text + id_):
        raise ValueError(_NOT_TEXT)
    fields = _parse_answer(text).copy()
    for role in ("confidence", "cost", "seconds", "input_tokens", "output_tokens"):
        if role in cells and (number := _parse_number(cell_text(cells[role]), role)) is not None:
            fields[role] = round(number) if role.endswith("tokens") else number
    status, error = _short_text(cells.get("status")), _short_text(cells.get("error"))
    if _SURROGATE.search(status + error):
        raise ValueError(_NOT_TEXT)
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
    return Prediction(id_, Reply(solver=_SOLVER, **fields), marks_in(seen), hash(seen))


def _is_step(item: object) -> bool:
    """Tell whether an item of a list is one of the steps of a BrowseComp-Plus run."""
    return isinstance(item, dict) and "type" in item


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
        docid: document.url
        for entry in entries
        for document in sort_by_relevance(workspace, entry).saved
        for docid in (document.docid, document.first_docid)
    }
