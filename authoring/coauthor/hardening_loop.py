"""The hardening loop. This commit holds only its interface."""

from authoring.rules.coauthor.rounds import Hardening
from authoring.rules.gate.case import Case
from authoring.work.runner import Runner
from authoring.workspace import Workspace
from schemas.draft import Draft


def refuse_unless_ready(workspace: Workspace, case: Case, start: Draft) -> None:
    """Raise an error, before anything is paid for, if the loop could not succeed."""


def run_loop(runner: Runner, question_id: str, run_id: str) -> Hardening:
    raise NotImplementedError
