"""Sending a question to review, and verifying it."""

from authoring.checks.decisions import require_reason, save_working_copy
from authoring.errors import ConflictError, InputError, NotAllowedError
from authoring.people.effort import record_effort
from authoring.people.exposure import expose, is_exposed
from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import OpenQuestion, open_question
from authoring.questions.editing import save
from authoring.questions.views import QuestionView
from authoring.rules.gate.case import Case
from authoring.rules.gate.evidence import open_doubts
from authoring.rules.gate.gate import ask_check, ask_gate, is_retired, title_of
from authoring.rules.gate.keys import review_key, wording_key
from authoring.rules.gate.separation import solvers_of, why_barred
from authoring.rules.gate.verification import is_open_to_votes, is_rejected, is_split
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Hunt, Point, Retirement, Submission, Tick, Vote

CHECKLIST: dict[Point, str] = {
    "evidence": "The evidence supports each link",
    "unique": "No other answer fits",
    "stable": "The answer is short, and will not change",
    "clear": "The wording is clear",
}
APPROVAL = Vote(approves=True, ticked=tuple(CHECKLIST))
_NOT_SENT = "Its author has not sent this version to review, so there is nothing to vote on yet."


def submit(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Save a question and send it to review.

    This is refused while any check is unmet that the author could clear without other people.
    """
    save(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        for name, result in ask_gate(question.case).items():
            # Verification may have failed, since resubmitting is how an author answers a verifier.
            if not (result.allows_release or result.waits or name == "verification"):
                # A reason may quote the answer.
                seen = is_exposed(question.db, actor, question_id)
                reason = result.reason if seen else f"See its check “{title_of(name)}”."
                raise InputError(f"It is not ready for review. {reason}")
        question.add(Submission())


def vote(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    ballot: Vote,
    *,
    seen_revision: int,
) -> None:
    """Approve, return or reject the revision that the verifier read. Rejection retires it.

    An approval is refused while the question still needs a hunt for a second answer.
    """
    with open_question(workspace, actor, question_id, Action.VERIFY) as question:
        question.expect(seen_revision)
        refuse_solver(question)
        if not is_open_to_votes(question.case):
            raise ConflictError(_NOT_SENT)
        if ballot.approves and ask_check(question.case, "unique").waits:
            raise InputError(
                "Hunt for a second answer first. Say where you looked, and press “I found none”."
            )
        on_clues = {
            clue.id: remark
            for clue in question.case.draft.clues
            if (remark := ballot.on_clues.get(clue.id, "").strip())
        }
        if ballot.approves and (
            missing := [point for point in CHECKLIST if point not in ballot.ticked]
        ):
            raise InputError(
                f"To approve, tick “{CHECKLIST[missing[0]]}”. If it is not so, return it."
            )
        if not (ballot.approves or ballot.comment.strip() or on_clues):
            raise InputError("Say what is wrong, in the comment or under a clue.")
        if ballot.approves and last_writer(question) == actor.name:
            raise NotAllowedError("You made this revision, so somebody else must approve it.")
        if ballot.settles and not may_settle(question):
            raise ConflictError("There is no split for you to settle any more. Read it again.")
        expose(question.db, actor, question_id)
        record_effort(question.db, actor, question_id, "verifying")
        was_rejected = is_rejected(question.case)
        final_ballot = ballot.but(
            comment=ballot.comment.strip(),
            on_clues=on_clues,
            rejects=ballot.rejects and not ballot.approves,
            revision=seen_revision,
        )
        question.add(final_ballot, question.case.review)
        if is_rejected(question.case) != was_rejected and _votes_decide_retirement(question.case):
            question.add(Retirement(retired=not was_rejected), question.case.review)


def refuse_solver(question: OpenQuestion) -> None:
    """Raise NotAllowedError if the actor has attempted the question, in any wording."""
    if refusal := why_barred(question.case, question.actor.name, "verify it"):
        raise NotAllowedError(refusal)


def why_no_ballot(case: Case, person: str) -> str:
    """Say why a verifier cannot vote on a question, or return "" if they can."""
    if refusal := why_barred(case, person, "verify it"):
        return refusal
    if not case.protocol.approvals:
        return "This set's protocol asks for no approval."
    return "" if is_open_to_votes(case) else _NOT_SENT


def _votes_decide_retirement(case: Case) -> bool:
    """Return whether a vote may retire the question or bring it back.

    It may not once a lead, the author or a pass has retired the question.
    """
    keys = [record.key for record in case.records if isinstance(record.body, Retirement)]
    return not is_retired(case) or keys[-1] in case.reviews


def may_settle(question: OpenQuestion) -> bool:
    """Return whether the verifiers disagree, and the actor is a lead who may decide the matter."""
    db, actor, row = question.db, question.actor, question.row
    if actor.name in solvers_of(question.case):
        return False
    return is_split(question.case) and all(
        allowed(db, actor, action, row) for action in (Action.LEAD, Action.VERIFY)
    )


def is_hunt_due(view: QuestionView) -> bool:
    """Return whether a hunt for a second answer is needed, and this person may make it."""
    return view.gate["unique"].waits and Action.VOUCH in view.may


def record_hunt(
    workspace: Workspace, actor: Actor, question_id: str, where: str, *, seen_revision: int
) -> None:
    """Record that the actor searched for a second answer and found none, and where they looked.

    If the protocol requires no verifiers, the author may do this.
    """
    with open_question(workspace, actor, question_id, Action.VOUCH) as question:
        question.expect(seen_revision)
        refuse_solver(question)
        expose(question.db, actor, question_id)
        question.add(Hunt(where=require_reason(where)), question.case.review)


def tick(workspace: Workspace, actor: Actor, question_id: str, doubt: str) -> None:
    """Accept a claim about a source that only a person can check. `doubt` is the claim's key.

    The claim is a description, a correction, or that the source needs no second one beside it.
    """
    save_working_copy(workspace, actor, question_id)
    with open_question(workspace, actor, question_id, Action.VOUCH) as question:
        refuse_solver(question)
        expose(question.db, actor, question_id)
        if question.set.protocol.approvals and last_writer(question) == actor.name:
            raise NotAllowedError("You made this revision, so somebody else must tick its claims.")
        if doubt not in open_doubts(question.case):
            raise InputError("That claim has changed, or is already ticked. Read it again.")
        question.add(Tick(), doubt)


def last_writer(question: OpenQuestion) -> str:
    """Return who last changed the parts of a question that a verifier votes on."""
    writer = ""
    for revision in reversed(question.revisions()):
        draft = Draft.model_validate_json(revision.document)
        if review_key(wording_key(draft), draft) != question.case.review:
            break
        writer = revision.person
    return writer
