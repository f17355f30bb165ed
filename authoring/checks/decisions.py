"""What people decide about the results of checks. Each decision stays on the record."""

from authoring.errors import InputError, NotAllowedError, NotFoundError
from authoring.people.exposure import expose
from authoring.people.permissions import Action, Actor, allowed, require
from authoring.questions.access import open_question
from authoring.questions.editing import save, working_copy
from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import CHECKS, ask_gate, title_of
from authoring.rules.gate.separation import why_barred
from authoring.rules.gate.unique import open_rivals
from authoring.rules.grading.grader import normal_form, verdict_by_rules
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import CheckName
from schemas.records import RULES_VERSION, Carry, Dismissal, Grade, Retirement, Verdict, Waiver


def waive(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    check: CheckName,
    reason: str,
    *,
    seen_revision: int,
) -> None:
    """Record a lead's decision to let a question through a check that it has not cleared."""
    with open_question(workspace, actor, question_id, Action.LEAD) as question:
        question.expect(seen_revision)
        case = question.case
        result = ask_gate(case).get(check)
        if not result or result.allows_release:
            raise InputError(f"The check “{title_of(check)}” is not holding this question back.")
        if not (case.draft.question.strip() and case.draft.answer.strip()):
            raise InputError("Nothing can be waived until there is a question and an answer.")
        waiver = Waiver(check=check, status=result.status, reason=require_reason(reason))
        question.add(waiver, CHECKS[check].waiver_key(case.wording, case.draft))


def dismiss(
    workspace: Workspace, actor: Actor, question_id: str, finding: str, reason: str
) -> None:
    """Record that a search hit or a blocking finding is a coincidence.

    The dismissal takes effect once a second person has dismissed the same finding.
    """
    save_working_copy(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.READ) as question:
        if not allowed(question.db, actor, Action.WRITE, question.row):
            require(question.db, actor, Action.VERIFY, question.row)
        if refusal := why_barred(question.case, actor.name, "dismiss a finding"):
            raise NotAllowedError(refusal)
        expose(question.db, actor, question_id)
        if finding not in {f.id for r in ask_gate(question.case).values() for f in r.findings}:
            raise NotFoundError("The saved question does not have that finding. Save it first.")
        question.add(
            Dismissal(finding=finding, reason=require_reason(reason)), question.case.wording
        )


def overrule(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    candidate: str,
    reason: str = "",
    *,
    correct: bool,
    attempted: bool = True,
    final_answer: str = "",
    seen_revision: int,
) -> None:
    """Grade a solver's answer by hand, with a reason if that overturns a verdict.

    A model's reply can also be marked as not `attempted`, and the model is then asked again.
    Where the protocol has no other people, a lead may do so for their own question.
    """
    with open_question(workspace, actor, question_id, Action.GRADE) as question:
        question.expect(seen_revision)
        expose(question.db, actor, question_id)
        if candidate not in question.case.candidates:
            raise NotFoundError("No solver gave that answer to this wording.")
        if refusal := why_not_grade(
            question.case, actor.name, candidate, correct=correct and attempted
        ):
            raise NotAllowedError(refusal)
        if not (attempted or question.case.candidates[candidate].reply):
            raise InputError("Only a model's reply can be marked as no attempt.")
        if final_answer.strip() and not (correct and attempted):
            _refuse_right_answer(question.case.draft, final_answer.strip())
        grade: Grade = "correct" if correct else "incorrect"
        verdict = Verdict(
            candidate=candidate,
            grade=grade if attempted else "unsure",
            grader="person",
            attempted=attempted,
            final_answer=final_answer.strip() if attempted else "",
            rules_version=RULES_VERSION,
            reason=reason.strip()
            if question.case.grade(candidate) == "unsure"
            else require_reason(reason),
        )
        question.add(verdict, keys.verdict_key(question.case.draft, candidate))


def _refuse_right_answer(draft: Draft, final_answer: str) -> None:
    """Raise InputError if the final answer that a person found in a reply is the key."""
    if verdict_by_rules(draft.question, draft.answers, final_answer).grade == "correct":
        raise InputError(
            f"“{final_answer}” is the right answer. Mark the reply right, or correct what you "
            "gave as its final answer."
        )


def why_not_grade(case: Case, person: str, candidate: str, *, correct: bool) -> str:
    """Say why a grader may not give this verdict on an answer, or return "" if they may.

    A solver may only count another's answer against the question, by marking it right. Even that
    helps the question if the answer is an open rival, since a right answer is no rival.
    """
    if case.gave(person, candidate):
        return "That answer is your own, so somebody else must grade it."
    if not (refusal := why_barred(case, person, "give this verdict")):
        return ""
    answer = case.final_answer(candidate) if candidate in case.candidates else candidate
    is_rival = normal_form(answer) in {normal_form(rival.answer) for rival in open_rivals(case)}
    return refusal if is_rival or not correct else ""


def carry_over(
    workspace: Workspace, actor: Actor, question_id: str, reason: str, *, seen_revision: int
) -> None:
    """Make the previous wording's records count for the current wording, as after a typo fix.

    Both passing and failing records are carried over.
    """
    with open_question(workspace, actor, question_id, Action.LEAD) as question:
        question.expect(seen_revision)
        case = question.case
        recorded = {record.key for record in case.records}
        for revision in reversed(question.revisions()):
            earlier = keys.wording_key(draft := Draft.model_validate_json(revision.document))
            if earlier == case.wording:
                continue
            if earlier in case.wordings:
                break
            earlier_keys = dict.fromkeys((earlier, keys.text_key(draft)))
            if recorded & {*earlier_keys, keys.review_key(earlier, case.draft)}:
                for key in earlier_keys:
                    question.add(Carry(wording=key, reason=require_reason(reason)), case.wording)
                return
        raise InputError("No earlier wording has records to carry over.")


def retire(workspace: Workspace, actor: Actor, question_id: str, *, retired: bool = True) -> None:
    """Take a question out of every queue and later release, or bring it back."""
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        retired_by_another = any(
            last.retired and person != actor.name
            for person, last in question.case.signed(Retirement)[-1:]
        )
        if retired_by_another and not allowed(question.db, actor, Action.LEAD, question.row):
            raise NotAllowedError("Somebody else retired it. Ask a lead to bring it back.")
        question.add(Retirement(retired=retired))


def save_working_copy(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Save the actor's working copy, if there is one, because a decision is about a revision."""
    with open_question(workspace, actor, question_id, Action.READ) as question:
        unsaved = working_copy(question) is not None
    if unsaved:
        save(workspace, actor, question_id)


def require_reason(reason: str) -> str:
    """Return the reason without surrounding spaces, or raise InputError if it is blank."""
    if not reason.strip():
        raise InputError("Give a reason. It stays on the record.")
    return reason.strip()
