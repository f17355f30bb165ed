"""This module gathers the candidates that are a grid's rows, each with where it came from."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from authoring.rules.gate.case import Case
from authoring.rules.gate.unique import answer_item, is_an_answer
from authoring.rules.grading.grader import normal_form
from authoring.rules.grid.columns import Grid
from authoring.rules.probes.results import named_by_probes
from schemas.grid import Contender, GridCell, GridEntry
from schemas.records import Attempt, Rival

_name_key = lru_cache(maxsize=1024)(normal_form)


def is_same(one: Contender, other: Contender) -> bool:
    """Tell whether two candidates are one. Two items of the graph may share a name."""
    if one.item and other.item:
        return one.item == other.item
    return _name_key(one.name) == _name_key(other.name)


def is_intended(grid: Grid, name: str) -> bool:
    """Tell whether a name is one of those of the node itself."""
    return _name_key(name) in map(_name_key, grid.names)


def gather_contenders(
    case: Case, grid: Grid, from_graph: Mapping[Contender, str]
) -> dict[Contender, str]:
    """Return each candidate once, with the first reason for it. Those of the graph come last."""
    gathered: dict[Contender, str] = {}
    noted = [
        (cell.contender, "looked at before")
        for cell in case.bodies(GridCell)
        if cell.node == grid.node
    ]
    for contender, origin in (*_put_forward(case, grid), *from_graph.items(), *noted):
        is_other = is_an_answer(contender.name) and not is_intended(grid, contender.name)
        if (contender.item or is_other) and not _first_same(contender, gathered):
            gathered[_first_same(contender, from_graph) or contender] = origin
    return gathered


def _first_same(contender: Contender, others: Iterable[Contender]) -> Contender | None:
    return next((other for other in others if is_same(contender, other)), None)


def _put_forward(case: Case, grid: Grid) -> Iterator[tuple[Contender, str]]:
    """Yield the candidates that people and models have named for a node."""
    for person, entry in case.signed(GridEntry):
        if entry.node == grid.node and not entry.model:
            yield entry.contender, f"added by {person}"
    for origin, names in _names_by_origin(case, grid).items():
        yield from ((Contender(name=name), origin) for name in names)


def _names_by_origin(case: Case, grid: Grid) -> dict[str, list[str]]:
    """List the names that other records give for a node, under the words that say which."""
    names: dict[str, list[str]] = {}
    if grid.is_of_answer:
        names["a model's wrong answer"] = [
            case.final_answer(candidate.text)
            for reply in case.replies
            if case.outcome(reply) in ("missed", "unread")
            and (candidate := case.candidate_of(reply))
        ]
        names["a solver's wrong answer"] = [
            answer
            for attempt in case.on_wording(Attempt)
            for answer in (attempt.answer, attempt.other)
            if answer and case.grade(answer) != "correct"
        ]
        names["put forward"] = [rival.answer for rival in raised_rivals(case)]
    names["named by a probe"] = named_by_probes(case).get(grid.node, [])
    return names


def raised_rivals(case: Case) -> list[Rival]:
    """List the rivals that were raised against the present answer, even those ruled out since."""
    item = answer_item(case.draft)
    return case.bodies(Rival, ("", item) if item else None)
