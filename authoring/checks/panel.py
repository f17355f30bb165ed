"""Asking the panel."""

from authoring.checks.observed import Observed
from authoring.rules.gate import keys, models
from authoring.rules.gate.case import Case
from authoring.solving.solver import solve
from authoring.workspace import Workspace


def ask_panel(workspace: Workspace, case: Case) -> Observed:
    for member in case.panel:
        for with_video in models.tries_left(case, member):
            video = case.draft.video if with_video else None
            reply = solve(workspace, member, case.draft.question, video)
            if with_video:
                yield reply.but(footage=case.footage), case.wording
            else:
                yield reply, keys.text_key(case.draft)
            if reply.problem:
                break
