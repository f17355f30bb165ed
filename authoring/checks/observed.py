"""What a module that calls services for a check must provide."""

from collections.abc import Iterator
from importlib import import_module
from typing import Protocol, cast

from authoring.questions.cached_statistics import Sums
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import CHECKS
from authoring.work.model_calls import ModelCalls
from schemas.gate import CheckName
from schemas.records import Body

KeyedBodies = Iterator[tuple[Body, str]]
"""A stream of record bodies with their keys. Each is stored before the next outside call."""


class CallsModule(Protocol):
    """The interface of the module that a check names as its `calls_module`."""

    def make_calls(self, calls: ModelCalls, case: Case) -> KeyedBodies:
        """Make the calls that are due and that the set allows, and yield a record of each."""

    def calls_due(self, case: Case) -> Sums:
        """Count the calls that are due, under ("searches",), ("judge",) and ("model", label)."""


def calls_modules(names: list[CheckName]) -> Iterator[CallsModule]:
    """Yield the module of each of these checks that calls a service."""
    for name in names:
        if module := CHECKS[name].calls_module:
            yield cast(CallsModule, import_module(f"authoring.checks.{module}"))
