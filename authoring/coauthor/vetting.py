"""Turns what a co-author wrote into a proposal, which holds only what its task may change."""

from collections.abc import Collection, Iterator

from pydantic import Field

from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.writing import Written
from authoring.outlines.describing import outline_of
from authoring.outlines.problems import Problem, problems_in
from authoring.rules.coauthor import choices
from authoring.rules.coauthor.changes import ProposedChange, changes_between
from authoring.rules.coauthor.edits import MAY_BE_SYNONYMS, ONLY_REWORDS, compare, harm_done
from authoring.rules.coauthor.limits import only_words, without_rewording
from authoring.rules.coauthor.taking import has_clue, with_choice
from authoring.rules.gate.leaks import find_leaks
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import words_of
from schemas.base import Model, new_id
from schemas.draft import Draft
from schemas.trail import Clue

_OF_EVIDENCE = ("uncited", "answer_uncited")


class Request(Model):
    """A task, and the working copy as it was when the author asked."""

    id: str = Field(default_factory=new_id)
    task: WritingTask
    base: Draft


class StoredChoice(Model):
    """One clue of a proposal's draft that the author can take by itself."""

    clue_id: str
    reason: str = ""
    problems: tuple[Problem, ...] = ()


class StoredProposal(Model):
    """A verified reply to a request. `draft` is None if the reply had no outline."""

    id: str = Field(default_factory=new_id)
    request: Request
    writer: str
    is_pasted: bool = False
    note: str
    cost: float | None
    draft: Draft | None
    problems: tuple[Problem, ...]
    ignored: tuple[str, ...] = ()
    choices: tuple[StoredChoice, ...] = ()


def vetted(request: Request, written: Written) -> StoredProposal:
    """Make the proposal for a reply. What its task may not change is left out, and listed."""
    proposal = StoredProposal(
        request=request,
        writer=written.writer,
        note=written.note,
        cost=written.cost,
        draft=written.draft,
        problems=tuple(written.problems),
    )
    base, kind, draft = request.base, request.task.kind, written.draft
    if not draft:
        return proposal
    if request.task.offers_choices:
        return _with_choices(proposal, choices.with_replacements_as_new(base, draft))
    if kind == "wording":
        allowed = only_words(base, draft)
        problems = [one for one in _problems_of(allowed) if one.code not in _OF_EVIDENCE]
    elif kind == "split":
        allowed, failures = without_rewording(base, draft), _failures(proposal, draft)
        problems = [*failures, *_problems_of(allowed, failures)]
    elif kind == "harden":
        problems = [*proposal.problems, *_faults_of_edit(base, draft)]
        return proposal.but(
            draft=draft.but(machine_drafted=base.machine_drafted), problems=problems
        )
    else:
        is_machine_drafted = base.machine_drafted or kind == "draft"
        return proposal.but(draft=draft.but(machine_drafted=is_machine_drafted))
    ignored = [] if allowed == draft else changes_between(allowed, draft)
    return proposal.but(draft=allowed, problems=problems, ignored=_listed(ignored))


def leaks_in(draft: Draft) -> Iterator[Problem]:
    """Yield a problem for each place where a question names its answer or a hidden node."""
    return (Problem(one.code, None, one.message) for one in find_leaks(draft) if one.blocking)


def _faults_of_edit(base: Draft, draft: Draft) -> Iterator[Problem]:
    """Yield what the hardening loop's free tests would hold against an edit."""
    if harm := harm_done(base, draft, ()):
        yield Problem("harmful_edit", None, harm)
    if not (comparison := compare(base, draft)).moves:
        yield Problem("only_rewords", None, MAY_BE_SYNONYMS if comparison.doubts else ONLY_REWORDS)


def _problems_of(draft: Draft, known: Collection[Problem] = ()) -> list[Problem]:
    return list(problems_in(draft, outline_of(draft), known))


def _failures(proposal: StoredProposal, draft: Draft) -> list[Problem]:
    """Return what could not be verified, without the problems that the draft shows by itself."""
    shown = {problem.code for problem in _problems_of(draft)} | {"words_not_in_question"}
    return [problem for problem in proposal.problems if problem.code not in shown]


def _listed(changes: list[ProposedChange]) -> list[str]:
    return [change.sentence for change in changes if change.before or change.after]


def _with_choices(proposal: StoredProposal, draft: Draft) -> StoredProposal:
    """Offer each new clue that is proven, and list why any other is not offered."""
    base, wants_hops = proposal.request.base, proposal.request.task.kind == "hops"
    failures = _failures(proposal, draft)
    problems = [problem for problem in failures if problem.clue is None]
    offered: dict[Clue, StoredChoice] = {}
    new = {n: clue for n, clue in enumerate(draft.clues, 1) if not has_clue(base, draft, clue)}
    taken, ignored = base, []
    for number, clue in new.items():
        words = words_of(draft, clue)
        own = [Problem(one.code, None, one.message) for one in failures if one.clue == number]
        if refusals := _refusals(draft, clue, own):
            problems += (
                Problem(one.code, None, f"“{words}” is not offered. {one.message}")
                for one in refusals
            )
        elif wants_hops and not choices.is_hop(draft, clue):
            ignored.append(f"“{words}” leads to no other node, so it is no hop")
        elif not has_clue(taken, draft, clue):
            taken = with_choice(taken, base, draft, clue.id)
            reason = choices.hop_reason(base, draft, clue) if wants_hops else ""
            offered[clue] = StoredChoice(clue_id=clue.id, reason=reason, problems=tuple(own))
    order = list(offered)
    if wants_hops:
        order.sort(key=lambda clue: choices.hop_rank(base, draft, clue))
    if not (offered or problems):
        message = "The reply adds nothing to choose from. Ask again, or open another source."
        problems.append(Problem("nothing_offered", None, message))
    return proposal.but(
        draft=draft,
        choices=[offered[clue] for clue in order],
        problems=problems,
        ignored=[*_listed(_besides_new_clues(base, draft)), *ignored],
    )


def _refusals(draft: Draft, clue: Clue, failures: list[Problem]) -> list[Problem]:
    """Return the reasons for which a new clue cannot be offered."""
    if not choices.is_proven(draft, clue):
        return failures or [Problem("uncited", None, "Give a quote from a source that shows it.")]
    if not all(draft.node(node_id).label.strip() for node_id in clue_path(draft, clue)):
        return [Problem("unknown_node", None, "Say which node it is about.")]
    return []


def _besides_new_clues(base: Draft, draft: Draft) -> list[ProposedChange]:
    """List the changes other than new clues, and the nodes and sources that may come with them."""
    old = {clue.id for clue in base.clues}
    kept = [clue for clue in draft.clues if clue.id in old]
    new = {clue.id for clue in draft.clues} - old
    citations = [one for one in draft.citations if one.supports not in new]
    changes = changes_between(base, draft.but(clues=kept, citations=citations))
    is_anchored = base.anchor_node is not None
    return [
        change
        for change in changes
        if change.before
        or not (change.part in ("node", "source") or (change.part == "detail" and not is_anchored))
    ]
