"""DeepResearch Bench's files, in and out: queries, criteria and articles."""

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
from authoring.reports.importing import Piece
from authoring.reports.releases import TaskBundle
from authoring.reports.weights import named
from authoring.rules.text.valid_names import valid_name
from authoring.rules.text.words import squeeze
from authoring.sets.sets import valid_language
from authoring.store.files import hash_of
from authoring.workspace import Workspace
from exports.encryption import Lock
from exports.formats import Format
from exports.placing import MANIFEST, check_place, place
from schemas.reports import DIMENSIONS, Criterion, Report, Task

FOLDER = Format(
    "deep_research", "", "Prompts, criteria and references, in DeepResearch Bench's files."
)
_KNOWN = ("criterion", "explanation", "weight")
_THEIR_NAMES = {"weights": "dimension_weight", "criteria": "criterions", "task": "id"}
Row = dict[str, Any]


def read_files(
    paths: Sequence[Path], system: str | None = None, *, reference: bool = False
) -> tuple[list[Piece], list[str]]:
    """The good rows, and what is wrong with each other. A file's keys say what it holds.

    Articles are the references, or those of `system`, or else of a system named as their file is.
    """
    if reference and system is not None:
        raise InputError("Articles are either the references or a system's. Choose one.")
    pieces: dict[object, Piece] = {}
    bad = []
    for path in paths:
        rows = list(_rows(path))
        kind, writer = _kind_of(path, [row for _, row in rows]), None
        if kind == "article" and not reference:
            stem = Path(path.name.removesuffix(".gz")).stem
            if system is not None or stem.lower() != "reference":
                writer = valid_name(stem if system is None else system)
        for number, row in rows:
            where = f"{path.name}, line {number}"
            try:
                piece = Piece(where, _content(kind, writer, row), _text(row, "prompt"))
                first = pieces.setdefault((kind, writer, piece.id), piece)
                if first.content != piece.content:
                    bad.append(f"{where}: {first.where} has the same id, with other contents")
            except ValidationError as error:
                first_error = error.errors()[0]
                key = ".".join(_THEIR_NAMES.get(str(k), str(k)) for k in first_error["loc"])
                bad.append(f"{where}: {key}: {first_error['msg'].lower()}")
            except (ValueError, InputError) as error:
                bad.append(f"{where}: {error}")
    return list(pieces.values()), bad


def _rows(path: Path) -> Iterator[tuple[int, Row | str]]:
    plain = path.is_file() and path.suffix != ".gz"
    for number, line in jsonl.filled_lines(path, encoding_of(path) if plain else "utf-8"):
        if isinstance(problem := jsonl.parse(line), str):
            yield number, problem
            continue
        try:  # again, so that the numbers under stray keys stay numbers
            row = json.loads(line, strict=False, parse_constant=lambda _: None)
            yield number, {key.strip().lower(): value for key, value in row.items()}
        except ValueError:
            yield number, "it holds a number that is too long"


def _kind_of(path: Path, rows: list[Row | str]) -> str:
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


def _content(kind: str, writer: str | None, row: Row | str) -> Task | Report:
    if isinstance(row, str):
        raise ValueError(row)
    if (id_ := row.get("id")) is None or isinstance(id_, bool):
        raise ValueError("it has no id, which must be a whole number")
    if kind == "criteria":
        return _criteria(id_, row)
    if not (text := _text(row, key := "article" if kind == "article" else "prompt")).strip():
        raise ValueError(f"its {key} is missing or empty")
    if kind == "article":
        return (
            Report(system=writer, task=id_, article=text)
            if writer
            else Task(id=id_, reference=text)
        )
    given = {key: value for key in ("topic", "language") if (value := squeeze(_text(row, key)))}
    if "language" in given:
        given["language"] = valid_language(given["language"])
    return Task.model_validate({"id": id_, "prompt": text, **given})


def _text(row: Row | str, key: str) -> str:
    if not isinstance(value := row.get(key) if isinstance(row, dict) else None, str | None):
        raise InputError(f"its {key} is not text")
    return value or ""


def _criteria(id_: object, row: Row) -> Task:
    lists = row.get("criterions")
    if isinstance(lists, dict):
        lists = {
            name: list(map(_with_strays_apart, some)) if isinstance(some, list) else some
            for name, some in lists.items()
        }
    fields = {"id": id_, "weights": row.get("dimension_weight"), "criteria": lists}
    task = Task.model_validate(fields | {"machine_drafted": row.get("machine_drafted") or False})
    for name in DIMENSIONS:
        criteria = task.criteria.get(name, ())
        if name not in task.weights or not any(one.weight for one in criteria):
            raise ValueError(f"it lacks the weight of {named(name)}, or weighted criteria for it")
        if not all(one.criterion.strip() for one in criteria):
            raise ValueError(f"a criterion of {named(name)} has no name")
    if not any(task.weights.values()):
        raise ValueError("every dimension has the weight 0")
    return task


def _with_strays_apart(one: object) -> object:
    if not isinstance(one, dict):
        return one
    extra = {key: value for key, value in one.items() if key not in _KNOWN}
    return {key: one[key] for key in _KNOWN if one.get(key) is not None} | {"extra": extra}


def export_tasks(
    workspace: Workspace,
    actor: Actor,
    bundle: TaskBundle,
    path: Path,
    recipient: str = "",
    lock: Lock | None = None,
) -> list[str]:
    """Write a folder or an archive, whole or not at all. Gives the names of the files in it."""
    check_place(workspace, FOLDER, path, lock)
    edition = bundle.edition
    canary = canary_for(workspace, actor, edition.set.name, edition.release, recipient)
    # A lead's own copy of the drafts stays equal to the files that were imported.
    mark = {"canary": canary} if edition.release or recipient.strip() else {}
    with workspace.files.incoming() as scratch:
        folder, hashes = scratch / "bundle", {}
        for name, rows in _files(bundle):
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
        place(folder, FOLDER, path, lock)
    return [*hashes, MANIFEST]


def _files(bundle: TaskBundle) -> Iterator[tuple[str, Iterable[Row]]]:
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
        own = [article(one.task, one.article) for one in bundle.reports if one.system == system]
        yield f"reports/{stem}.jsonl", own


def _criteria_row(task: Task) -> Row:
    def flat(one: Criterion) -> Row:
        return {key: getattr(one, key) for key in _KNOWN} | one.extra

    lists = {name: list(map(flat, some)) for name, some in task.criteria.items()}
    row = {"id": task.id, "prompt": task.prompt, "dimension_weight": task.weights}
    return row | {"criterions": lists} | ({"machine_drafted": True} if task.machine_drafted else {})
