"""The records of one run of the hardening loop, through which it reads and stores everything."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from authoring.outside.models.prices import cost_of
from authoring.people.permissions import Action
from authoring.questions.access import open_question
from authoring.questions.advice_records import add_advice
from authoring.questions.editing import earlier_drafts
from authoring.rules.coauthor.rounds import START, Hardening, hardening_in
from authoring.rules.coauthor.weaknesses import weakness_in_solves
from authoring.rules.gate.case import Case
from authoring.rules.gate.keys import digest
from authoring.settings import ModelSettings
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.runner import Runner
from schemas.draft import Draft
from schemas.hardening import CallPaid, HardeningStep, OpinionGiven, Step
from schemas.records import Body

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelMessage, ModelResponse
    from pydantic_ai.tools import ToolDefinition

Reading = TypeVar("Reading")

TRIES_FOR_A_READABLE_REPLY = 2


class HardeningLog:
    """One run's access to its question. It records no exposure, and changes no draft."""

    def __init__(self, runner: Runner, question_id: str, run_id: str) -> None:
        self.workspace = runner.workspace
        self.round = START
        """The round towards which calls are counted."""
        self._runner, self._question_id, self._run_id = runner, question_id, run_id
        with open_question(
            self.workspace, runner.actor, question_id, Action.WRITE, writes=False
        ) as question:
            material = Material(question.set.name, question_id)
        self.calls: ModelCalls = _CountedCalls(runner, material, log=self)

    def case(self, draft: Draft) -> Case:
        """Return the question's records as they are now, with this draft for its revision."""
        with open_question(
            self.workspace, self._runner.actor, self._question_id, Action.WRITE, writes=False
        ) as question:
            return replace(question.case, draft=draft)

    def solved_drafts(self) -> list[Draft]:
        """List the question's revisions and the drafts of all its runs that have been solved."""
        with open_question(
            self.workspace, self._runner.actor, self._question_id, Action.WRITE, writes=False
        ) as question:
            drafts = {(one.question, one.answers): one for one in earlier_drafts(question)}
        cases = (replace(question.case, draft=draft) for draft in drafts.values())
        return [case.draft for case in cases if weakness_in_solves(case)]

    def run(self) -> Hardening:
        run = hardening_in(self.case(Draft()), self._run_id)
        assert run
        return run

    def record(self, *steps: Step) -> None:
        """Store some steps of the run, all or none."""
        bodies = [HardeningStep(step=step) for step in steps]
        database, actor = self.workspace.database, self._runner.actor
        add_advice(database, actor, self._question_id, self._run_id, *bodies)

    def add(self, body: Body, key: str) -> None:
        """Store a record that the gate may read, such as a solver's try."""
        actor = self._runner.actor
        with open_question(self.workspace, actor, self._question_id, Action.WRITE) as question:
            question.add(body, key)

    def announce(self, activity: str) -> None:
        """Say what the run is doing, unless it is one item of larger work, which says its own."""
        if not self._runner.can_pause:
            run = self.run()
            self._runner.report_count(f"{activity}. Rounds", len(run.rounds), run.most_rounds)

    def opinion(
        self,
        model: ModelSettings,
        prompt: str,
        ask: Callable[[], str],
        read: Callable[[str], Reading | None],
    ) -> Reading | None:
        """Return a model's reply to a prompt, as `read` finds it, or None if it gives none.

        A readable reply stands for every later run too, so that no run can ask for a better one.
        """
        key = digest(model.model, prompt)
        for body in self.case(Draft()).bodies(HardeningStep):
            if isinstance(body.step, OpinionGiven) and body.step.prompt == key:
                return read(body.step.text)
        for _ in range(TRIES_FOR_A_READABLE_REPLY):
            if (reading := read(text := ask())) is not None:
                self.record(OpinionGiven(prompt=key, text=text))
                return reading
        return None


@dataclass(frozen=True, kw_only=True)
class _CountedCalls(ModelCalls):
    """Calls that are each recorded under the round that they were made for."""

    log: HardeningLog

    def call(
        self,
        model: ModelSettings,
        messages: "list[ModelMessage]",
        tools: "Sequence[ToolDefinition]" = (),
        *,
        searches: int = 0,
        may_call_tools: bool = True,
    ) -> "ModelResponse":
        response = super().call(
            model, messages, tools, searches=searches, may_call_tools=may_call_tools
        )
        paid = CallPaid(
            round=self.log.round,
            input_tokens=response.usage.input_tokens,
            output_tokens=response.usage.output_tokens,
            cost=cost_of(model, response),
        )
        self.log.record(paid)
        return response
