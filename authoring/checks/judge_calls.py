"""Having the judge grade a question's answers, or the answers in a file."""

from functools import cache
from pathlib import Path

from authoring.checks.observed import KeyedBodies
from authoring.errors import InputError
from authoring.people.permissions import OWNER
from authoring.reading.jsonl import rows
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.grading.candidates import Candidate
from authoring.rules.grading.grader import verdict_by_rules
from authoring.rules.grading.precedence import needs_judge
from authoring.settings import FILE_NAME, load_settings
from authoring.solving.judge import grade_answer
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import open_workspace
from schemas.records import Verdict

_Item = tuple[str, tuple[str, ...], str]
"""One thing to grade: a question, its accepted answers and the candidate answer."""


def judge_answers(calls: ModelCalls, case: Case) -> KeyedBodies:
    """Ask the judge about each answer that waits for a verdict, if the set allows that."""
    if not case.judge or case.services.judge_refusal():
        return
    draft = case.draft
    for candidate in case.ungraded:
        verdict = grade_answer(calls, draft.question, draft.answers, case.candidates[candidate])
        yield verdict, keys.verdict_key(draft, candidate)


def grade_file(root: Path, file: Path) -> dict[int, Verdict]:
    """Grade each line of a JSONL file, and return the verdicts by line number.

    If `root` is not a workspace with a judge, the rules alone decide.
    """
    items = _read_items(file)
    root = root.expanduser()
    if not ((root / FILE_NAME).is_file() and load_settings(root).judge.model):
        grade_by_rules = cache(verdict_by_rules)
        return {number: grade_by_rules(*item) for number, item in items.items()}
    verdicts: dict[_Item, Verdict] = {}
    work = Work("grading", keys.digest(str(file.resolve())))  # A backup must not name a folder.
    with started(open_workspace(root), OWNER, work) as runner:

        def grade(item: _Item) -> None:
            question, answers, given = item
            verdicts[item] = grade_answer(
                ModelCalls(runner, None), question, answers, Candidate(given)
            )

        progress = runner.work_through("Grading", dict.fromkeys(items.values()), grade)
    reason = progress.stop_notice("Grade the remaining lines in another run.")
    return {
        number: verdicts.get(item) or _without_judge(item, reason) for number, item in items.items()
    }


def _without_judge(item: _Item, reason: str) -> Verdict:
    """Grade an item that a stopped run did not reach, as far as the rules can."""
    verdict = verdict_by_rules(*item)
    if needs_judge(verdict.grade, is_final=verdict.final):
        return verdict.but(grade="unsure", reason=reason)
    return verdict


def _read_items(file: Path) -> dict[int, _Item]:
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
    return items
