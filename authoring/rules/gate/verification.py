"""The `verification` check requires enough approvals and no objection. A lead settles a split."""

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.separation import solvers_of
from authoring.rules.text.words import pluralise
from authoring.rules.trail.stretches import words_of
from schemas.draft import Draft
from schemas.gate import Result
from schemas.records import Submission, Vote

VOTES_HIDDEN = Result(status="not_run", reason="Other votes show after yours.", waits=True)
"""The result that is shown in place of the real one to a verifier who has yet to vote."""


def check(case: Case) -> Result:
    needed, votes = case.protocol.approvals, standing_votes(case)
    for person, vote in votes.items():
        if vote.approves:
            continue
        complaint = describe_vote(vote, case.draft)
        if is_split(case):
            reason = f"The verifiers disagree, so a lead must settle it. {person} {complaint}"
            return Result(status="inconclusive", reason=reason, waits=True)
        if is_submitted(case):
            reason = f"It was sent again to {person}, who had {complaint}"
            return Result(status="not_run", reason=reason, waits=True)
        return Result(status="failed", reason=f"{person} {complaint}")
    if len(votes) >= needed:
        settled = "".join(f" {name} settled a split." for name, v in votes.items() if v.settles)
        return Result(status="passed", reason=f"Approved by {', '.join(votes)}.{settled}")
    reason = f"It has {len(votes)} of {pluralise(needed, 'approval')}."
    voters = {person for person, _ in case.on_review(Vote)}
    if solvers := sorted(voters & solvers_of(case)):
        reason += f" The approval of {', '.join(solvers)} does not count, as they attempted it."
    if voters:
        return Result(status="not_run", reason=reason, waits=True)
    for person, vote in case.signed(Vote)[-1:]:
        reason += "" if vote.approves else f" {person} had {describe_vote(vote, case.draft)}"
    return case.nothing_yet(Vote, reason, waits=True)


def describe_vote(vote: Vote, draft: Draft, voted_on: Draft | None = None) -> str:
    """Describe a vote with all its comments, in words that follow the verifier's name.

    Clues are numbered as in `draft`. One that has been removed is quoted from `voted_on`, if given.
    """
    voted_on = voted_on or draft
    names = {clue.id: f"Removed clue “{words_of(voted_on, clue)}”" for clue in voted_on.clues}
    names |= {clue.id: f"Clue {number}" for number, clue in enumerate(draft.clues, 1)}
    on_clues = (
        f"{names.get(clue_id, 'A removed clue')}: {remark}"
        for clue_id, remark in vote.on_clues.items()
    )
    comments = " ".join(
        comment if comment[-1] in ".!?。！？" else f"{comment}."
        for comment in filter(None, map(str.strip, (vote.comment, *on_clues)))
    )
    action = "approved" if vote.approves else "rejected" if vote.rejects else "returned"
    return f"{action} it: {comments}" if comments else f"{action} it."


def standing_votes(case: Case) -> dict[str, Vote]:
    """Map each verifier to their latest vote on the question as it is now.

    A lead's settling vote voids the earlier votes that disagree with it. An approval by
    somebody who attempted the question is void. Their objection stands, since it lets nothing out.
    """
    votes: dict[str, Vote] = {}
    solvers = solvers_of(case)
    for person, vote in case.on_review(Vote):
        if vote.approves and person in solvers:
            votes.pop(person, None)
            continue
        if vote.settles:
            side = (vote.approves, vote.rejects)
            votes = {name: v for name, v in votes.items() if (v.approves, v.rejects) == side}
        votes[person] = vote
    return votes


def has_yet_to_vote(case: Case, person: str) -> bool:
    """Tell whether others have voted on the question as it is now, and this person has not."""
    voters = {name for name, _ in case.on_review(Vote)}
    return bool(voters) and person not in voters


def is_split(case: Case) -> bool:
    """Tell whether some of the current votes approve and some do not."""
    return len({vote.approves for vote in standing_votes(case).values()}) > 1


def is_rejected(case: Case) -> bool:
    """Tell whether the question has current votes, and all of them reject it."""
    votes = standing_votes(case).values()
    return bool(votes) and all(vote.rejects for vote in votes)


def is_submitted(case: Case) -> bool:
    """Tell whether the question was sent to review and has not been returned since."""
    votes, latest = standing_votes(case), dict(case.signed(Vote))
    for record in reversed(case.records):
        if isinstance(record.body, Submission):
            return True
        if isinstance(record.body, Vote) and not latest[record.by].approves:
            is_current = record.key in case.reviews
            if not is_current or (record.by in votes and not is_split(case)):
                return False
    return False


def is_open_to_votes(case: Case) -> bool:
    """Tell whether the question as it is now was sent to review, or has been voted on already."""
    return is_submitted(case) or bool(case.on_review(Vote))


CHECK = Check(
    title="Verified",
    rule=check,
    is_demanded=lambda protocol: protocol.approvals > 0,
    waiver_key=keys.review_key,
    calls_module=None,
    refusal=lambda case: "",
    grades_answers=False,
    mended_under="Check",
)
