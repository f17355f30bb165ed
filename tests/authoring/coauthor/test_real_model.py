"""The small real model as the co-author. It writes nonsense, and no action may crash on that."""

from contextlib import suppress

from authoring.coauthor.batch_figures import show_batch
from authoring.coauthor.batches import continue_batch, plan_batch, request_batch
from authoring.coauthor.hardening import harden_revision
from authoring.coauthor.proposals import propose, read_proposal, request_proposal
from authoring.coauthor.tasks import WritingTask
from authoring.errors import OutsideError
from authoring.people.permissions import OWNER
from authoring.practice.samples import SET
from authoring.questions.editing import change, new_question, read_working_copy, save
from authoring.team.setup import configure
from schemas.draft import Draft
from tests.authoring.coauthor.test_stand_in import opened
from tests.servers.llama import llama_server


def test_a_real_small_model_runs_through_every_action(practice):
    question_id = new_question(practice, OWNER, SET)
    bare = Draft(question="Who studied at Orvane?", answer="Isaude Quennerby")
    draft, source_id = opened(practice, bare, bare.answer, "judges")
    draft = change(practice, OWNER, question_id, lambda _: draft)
    save(practice, OWNER, question_id)
    tasks = [
        *map(WritingTask, ("hops", "wording", "split")),
        WritingTask("instruction", "Add a clue."),
    ]
    models = {"stand-in": {"model": practice.settings.models["stand-in"].model}}
    with llama_server() as url:
        models["smol"] = {"model": "openai-chat:smol", "base_url": url, "max_tokens": 12}
        workspace = configure(practice, OWNER, models=models, author={"model": "smol"})
        for task in (*tasks, WritingTask("clues", source_id=source_id)):
            request = request_proposal(workspace, OWNER, question_id, task)
            propose(workspace, OWNER, question_id, *request)
            (problem,) = read_proposal(workspace, OWNER, question_id).problems
            assert problem.code in ("malformed_outline", "declined") or "cut off" in problem.message

        run, _ = harden_revision(workspace, OWNER, question_id, rounds=1)
        assert run.spending.output_tokens, run.reason
        assert (run.outcome != "hard", run.draft) == (True, draft)

        batch_id = plan_batch(workspace, OWNER, SET, 1, about="a hungry goat")
        request_batch(workspace, OWNER, batch_id)
        with suppress(OutsideError):  # A reply that is cut off ends a batch as an outage.
            continue_batch(workspace, OWNER, batch_id)
    batch = show_batch(workspace, OWNER, batch_id)
    assert batch.figures.cost.output_tokens, batch.notice
    assert (batch.question_ids, bool(batch.notice)) == ([], True)
    assert read_working_copy(workspace, OWNER, question_id) == draft
