"""Questions that a model wrote and hardened, made without running the co-author or its loop."""

from authoring.people.permissions import Action
from authoring.questions.access import open_question
from authoring.rules.gate.keys import text_key
from authoring.solving.solver import with_text
from schemas.draft import Draft
from schemas.records import LoopTry, Reply, Solver
from tests.builders import ANN
from tests.probed import ferry, three_lines

MEMBER = Solver(name="model", model="openai-chat:model", mode="closed-book")
"""The one member of a `Team`'s panel."""
WRITER = "openai-chat:writer"


def loop_try(answer="", *, text="", solver=MEMBER, **fields):
    return LoopTry(reply=with_text(Reply(solver=solver, **fields), text or three_lines(answer)))


def try_in_loop(team, answer="", *, wording="", **options):
    """Record a try at the question's present wording, or at another."""
    with open_question(team.workspace, ANN, team.id, Action.WRITE) as question:
        draft = Draft(question=wording) if wording else question.case.draft
        question.add(loop_try(answer, prompt=draft.question, **options), text_key(draft))


def co_written():
    """Return a draft whose first two clues, of five, a model wrote."""
    draft = ferry()
    marked = [clue.but(written_by=WRITER) for clue in draft.clues[:2]]
    return draft.but(clues=(*marked, *draft.clues[2:]), co_authors=(WRITER,))
