"""This module defines `Check`, which each check declares as `CHECK` in the module of its name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from authoring.rules.gate.case import Case
from schemas.draft import Draft
from schemas.gate import Result
from schemas.protocol import Protocol


@dataclass(frozen=True, kw_only=True)
class Check:
    """A check's rule, and how the rest of Backtrail treats that check.

    No field has a default, so that a new check cannot overlook one.
    """

    title: str
    """What screens call the check. Commands and files use the name of its module."""
    rule: Callable[[Case], Result]
    is_demanded: Callable[[Protocol], bool]
    waiver_key: Callable[[str, Draft], str]
    """This function digests what a waiver is about, given the wording's key and the draft.
    An edit that changes the digest ends the waiver."""
    calls_module: str | None
    """The module in `checks/` that gathers the check's records, if outside services supply them.
    It has `make_calls(calls, case)` and `calls_due(case)`."""
    refusal: Callable[[Case], str]
    """This function says why the set forbids a call that the check still needs, if it does."""
    grades_answers: bool
    """Whether the rule needs the judge's verdicts on the answers that solvers gave."""
    mended_under: Literal["Anchor", "Evidence", "Check"]
    """The step of the editor to which an author is sent when the check fails."""
