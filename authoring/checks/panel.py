"""The calls of the `models` check, which put the question to the panel."""

from authoring.checks.observed import KeyedBodies
from authoring.questions.cached_statistics import Sums
from authoring.rules.gate import keys, models
from authoring.rules.gate.case import Case
from authoring.solving.solver import solve
from authoring.work.model_calls import ModelCalls
from schemas.records import Solver


def calls_due(case: Case) -> Sums:
    """Count the tries that each allowed member of the panel has left."""
    due = Sums()
    for member in _allowed_members(case):
        due["model", member.label] += len(models.tries_left(case, member))
    return due


def make_calls(calls: ModelCalls, case: Case) -> KeyedBodies:
    """Put the question to each allowed panel member, once for each try that it has left."""
    for member in _allowed_members(case):
        for with_video in models.tries_left(case, member):
            video = case.draft.video if with_video else None
            reply = solve(calls.showing("questions"), member, case.draft.question, video)
            if with_video:
                yield reply.but(footage=case.footage), case.wording
            else:
                yield reply, keys.text_key(case.draft)
            if reply.problem:
                break


def _allowed_members(case: Case) -> list[Solver]:
    return [member for member in case.panel if not case.services.member_refusal(member)]
