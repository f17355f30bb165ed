"""Importing and exporting DeepResearch Bench's files of queries, criteria and articles."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from authoring.errors import InputError
from authoring.people.permissions import Actor
from authoring.reading import jsonl
from authoring.reading.encoding import encoding_of
from authoring.releases.canaries import canary_for
from authoring.reports.importing import ImportRow
from authoring.reports.releases import TaskBundle
from authoring.reports.weights import dimension_name
from authoring.rules.text.valid_names import valid_name
from authoring.rules.text.words import collapse_spaces
from authoring.sets.sets import valid_language
from authoring.store.files import hash_of
from authoring.workspace import Workspace
from exports.destination import MANIFEST, check_destination, move_into_place
from exports.encryption import Encryption
from exports.formats import ExportFormat
from schemas.reports import DIMENSIONS, Criterion, Report, Task

TASKS_FORMAT = ExportFormat(
    "deep_research", "", "Prompts, criteria and references, in DeepResearch Bench's files."
)
"""The format of an export of report tasks. `export_tasks` writes it; it has no `writer`."""
_CRITERION_KEYS = ("criterion", "explanation", "weight")
_FILE_KEYS = {"weights": "dimension_weight", "criteria": "criterions", "task": "id"}
"""The key in DeepResearch Bench's files for each of our fields that is named differently."""
Row = dict[str, Any]


def read_files(
    paths: Sequence[Path], system: str | None = None, *, reference: bool = False
) -> tuple[list[ImportRow], list[str]]:
    """Read the files, and return their valid rows and a message for each invalid row.

    A file's keys say whether it holds queries, criteria or articles. Articles are the references if
    `reference` is set. Otherwise they belong to `system`, or to a system named after their file; a
    file named `reference` holds the references, unless it is the only file and `system` is given.
    """
    if reference and system is not None:
        raise InputError("Articles are either the references or a system's. Choose one.")
    pieces: dict[object, ImportRow] = {}
    bad = []
    for path in paths:
        rows = list(_rows(path))
        kind, writer = _kind_of(path, [row for _, row in rows]), None
        if kind == "article" and not reference:
            stem = Path(path.name.removesuffix(".gz")).stem
            if stem.lower() != "reference" or (system is not None and len(paths) == 1):
                writer = valid_name(stem if system is None else system)
        for number, row in rows:
            where = f"{path.name}, line {number}"
            try:
                piece = ImportRow(where, _parse_row(kind, writer, row), _text(row, "prompt"))
                first = pieces.setdefault((kind, writer, piece.id), piece)
                if first.content != piece.content:
                    bad.append(f"{where}: {first.where} has the same id, with other contents")
            except ValidationError as error:
                first_error = error.errors()[0]
                key = ".".join(_FILE_KEYS.get(str(k), str(k)) for k in first_error["loc"])
                bad.append(f"{where}: {key}: {first_error['msg'].lower()}")
            except (ValueError, InputError) as error:
                bad.append(f"{where}: {error}")
    return list(pieces.values()), bad


def _rows(path: Path) -> Iterator[tuple[int, Row | str]]:
    """Yield each line's number, with its JSON object or the reason why it cannot be read."""
    plain = path.is_file() and path.suffix != ".gz"
    for number, line in jsonl.nonblank_lines(path, encoding_of(path) if plain else "utf-8"):
        if isinstance(problem := jsonl.parse(line), str):
            yield number, problem
            continue
        try:  # The line is parsed again, so that numbers under unknown keys stay numbers.
            row = json.loads(line, strict=False, parse_constant=lambda _: None)
            yield number, {key.strip().lower(): value for key, value in row.items()}
        except ValueError:
            yield number, "it holds a number that is too long"


def _kind_of(path: Path, rows: list[Row | str]) -> str:
    """Tell from its keys whether a file's rows are of the kind "criteria", "article" or "query"."""
    keys = {key for row in rows if isinstance(row, dict) for key in row}
    if keys & {"criterions", "dimension_weight"}:
        return "criteria"
    if "article" in keys:
        return "article"
    if "overall_score" in keys:
        raise InputError(f"{path.name} holds scores. Total them with 'backtrail report summary'.")
    if "prompt" in keys or (rows and not keys):
        return "query"
    raise InputError(
        f"{path.name} holds no queries (id, prompt), criteria (id, dimension_weight, criterions) "
        "or articles (id, article). Check the file, and the names of its keys."
    )


def _parse_row(kind: str, writer: str | None, row: Row | str) -> Task | Report:
    """Return the part of a task, or the report, that a row holds. Raises ValueError if it is bad.

    `writer` is the system that wrote an article, or None if the article is a reference.
    """
    if isinstance(row, str):
        raise ValueError(row)
    if (id_ := row.get("id")) is None or isinstance(id_, bool):
        raise ValueError("it has no id, which must be a whole number")
    if kind == "criteria":
        return _parse_criteria(id_, row)
    if not (text := _text(row, key := "article" if kind == "article" else "prompt")).strip():
        raise ValueError(f"its {key} is missing or empty")
    if kind == "article":
        return (
            Report(system=writer, task=id_, article=text)
            if writer
            else Task(id=id_, reference=text)
        )
    given = {
        key: value for key in ("topic", "language") if (value := collapse_spaces(_text(row, key)))
    }
    if "language" in given:
        given["language"] = valid_language(given["language"])
    return Task.model_validate({"id": id_, "prompt": text, **given})


def _text(row: Row | str, key: str) -> str:
    if not isinstance(value := row.get(key) if isinstance(row, dict) else None, str | None):
        raise InputError(f"its {key} is not text")
    return value or ""


def _parse_criteria(id_: object, row: Row) -> Task:
    """Return a task with only the weights and criteria of a row. Every dimension needs both."""
    lists = row.get("criterions")
    if isinstance(lists, dict):
        lists = {
            name: list(map(_move_unknown_keys_to_extra, items))
            if isinstance(items, list)
            else items
            for name, items in lists.items()
        }
    fields = {"id": id_, "weights": row.get("dimension_weight"), "criteria": lists}
    task = Task.model_validate(fields | {"machine_drafted": row.get("machine_drafted") or False})
    for name in DIMENSIONS:
        criteria = task.criteria.get(name, ())
        if name not in task.weights or not any(criterion.weight for criterion in criteria):
            raise ValueError(
                f"it lacks the weight of {dimension_name(name)}, or weighted criteria for it"
            )
        if not all(criterion.criterion.strip() for criterion in criteria):
            raise ValueError(f"a criterion of {dimension_name(name)} has no name")
    if not any(task.weights.values()):
        raise ValueError("every dimension has the weight 0")
    return task


def _move_unknown_keys_to_extra(criterion: object) -> object:
    if not isinstance(criterion, dict):
        return criterion
    extra = {key: value for key, value in criterion.items() if key not in _CRITERION_KEYS}
    return {key: criterion[key] for key in _CRITERION_KEYS if criterion.get(key) is not None} | {
        "extra": extra
    }


def export_tasks(
    workspace: Workspace,
    actor: Actor,
    bundle: TaskBundle,
    path: Path,
    recipient: str = "",
    lock: Encryption | None = None,
) -> list[str]:
    """Write tasks to a folder or an archive, whole or not at all, and return the files' names."""
    check_destination(workspace, TASKS_FORMAT, path, lock)
    edition = bundle.edition
    canary = canary_for(workspace, actor, edition.set.name, edition.release, recipient)
    # A lead's own copy of the drafts stays equal to the files that were imported.
    mark = {"canary": canary} if edition.release or recipient.strip() else {}
    with workspace.files.incoming() as scratch:
        folder, hashes = scratch / "bundle", {}
        for name, rows in _files_to_write(bundle):
            if text := "".join(json.dumps(row | mark, ensure_ascii=False) + "\n" for row in rows):
                (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(text.encode())
                hashes[name] = hash_of(file)
        manifest = {
            "format": "backtrail-manifest/reports-1",
            "set": edition.set.name,
            "release": edition.release,
            "unchecked": edition.release is None,
            "made_at": edition.made_at.isoformat(),
            "approvals": edition.set.protocol.approvals if edition.release else None,
            "canary": canary,
            "files": hashes,
        }
        (folder / MANIFEST).write_bytes(json.dumps(manifest, indent=1).encode())
        move_into_place(folder, TASKS_FORMAT, path, lock)
    return [*hashes, MANIFEST]


def _files_to_write(bundle: TaskBundle) -> Iterator[tuple[str, Iterable[Row]]]:
    """Yield the name and the rows of each file of an export."""
    tasks, keys = bundle.tasks, ("id", "topic", "language", "prompt")
    prompts = {task.id: task.prompt for task in tasks}

    def article(id_: int, text: str) -> Row:
        return {"id": id_, "prompt": prompts[id_], "article": text}

    yield "query.jsonl", [{key: getattr(task, key) for key in keys} for task in tasks]
    yield "criteria.jsonl", [_criteria_row(task) for task in tasks if any(task.criteria.values())]
    yield "reference.jsonl", [article(task.id, task.reference) for task in tasks if task.reference]
    taken = {"reference"}  # a file of that name would be imported as the references
    for system in dict.fromkeys(report.system for report in bundle.reports):
        stem = re.sub(r"[^\w.+() -]", "_", system).strip(". ")[:60]
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        own = [
            article(report.task, report.article)
            for report in bundle.reports
            if report.system == system
        ]
        yield f"reports/{stem}.jsonl", own


def _criteria_row(task: Task) -> Row:
    def flat(criterion: Criterion) -> Row:
        return {key: getattr(criterion, key) for key in _CRITERION_KEYS} | criterion.extra

    lists = {name: list(map(flat, criteria)) for name, criteria in task.criteria.items()}
    row = {"id": task.id, "prompt": task.prompt, "dimension_weight": task.weights}
    return row | {"criterions": lists} | ({"machine_drafted": True} if task.machine_drafted else {})
