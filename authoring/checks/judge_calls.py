"""Asking the judge about answers."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from authoring.checks.observed import Observed
from authoring.errors import InputError, OutsideError
from authoring.reading.jsonl import rows
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.grading.grader import by_rules
from authoring.settings import FILE_NAME, ModelSettings, load_settings
from authoring.solving.judge import judge
from authoring.workspace import Workspace
from schemas.records import Verdict


def judge_answers(workspace: Workspace, case: Case) -> Observed:
    if not (name := workspace.settings.judge.model):
        return
    draft, model = case.draft, workspace.settings.models[name]
    for candidate in case.candidates:
        if case.grade(candidate) == "unsure":
            verdict = _ask(model, draft.question, draft.answers, candidate)
            yield verdict, keys.verdict_key(draft, candidate)


def grade_file(root: Path, file: Path) -> dict[int, Verdict]:
    """Grade each line of a file. With no workspace at `root`, rules alone decide."""
    items = {}
    for number, row in rows(file):
        if isinstance(row, str):
            raise InputError(f"Line {number} of {file}: {row}")
        question, gold, candidate = (row.get(key) for key in ("question", "gold", "candidate"))
        gold = gold if isinstance(gold, list) else [gold]
        if not gold or not all(isinstance(text, str) for text in (question, candidate, *gold)):
            raise InputError(
                f'Line {number} of {file} needs text under "question" and "candidate", '
                'and a list of texts under "gold".'
            )
        items[number] = (str(question), tuple(gold), str(candidate))
    if not items:
        raise InputError(f"{file} is empty. It needs a question, gold and candidate on each line.")
    root = root.expanduser()
    settings = load_settings(root) if (root / FILE_NAME).is_file() else None

    @cache
    def decide(question: str, answers: tuple[str, ...], candidate: str) -> Verdict:
        verdict = by_rules(question, answers, candidate)
        if verdict.grade == "correct" or verdict.final or not (settings and settings.judge.model):
            return verdict
        return _ask(settings.models[settings.judge.model], question, answers, candidate)

    return {number: decide(*item) for number, item in items.items()}


def _ask(model: ModelSettings, question: str, answers: Sequence[str], candidate: str) -> Verdict:
    """Return the judge's verdict, which is `unsure`, with the reason, if it gave none."""
    verdict = Verdict(candidate=candidate, grade="unsure", grader="judge")
    try:
        return verdict.but(grade=judge(model, question, answers, candidate))
    except OutsideError as error:
        return verdict.but(reason=str(error))
