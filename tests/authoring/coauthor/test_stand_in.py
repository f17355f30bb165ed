"""The stand-in co-author of a practice workspace, through the same checks as a real one."""

import shutil

import pytest

from authoring.checks.due_work import run_due
from authoring.coauthor.stand_in import find_second_answers
from authoring.coauthor.tasks import WritingTask
from authoring.coauthor.writing import write_outline
from authoring.evidence.sources import with_source
from authoring.outlines.describing import outline_of
from authoring.outlines.sources import store_from_corpus
from authoring.outside.corpus import Corpus, IndexedDocument, build_corpus
from authoring.people.permissions import OWNER
from authoring.practice.samples import SEEDS, SET
from authoring.questions.editing import change, new_question, save
from authoring.questions.views import show
from authoring.rules.text.addresses import host_of
from authoring.solving.solver import STAND_IN, solve
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import open_workspace
from schemas.draft import Draft
from schemas.records import Solver
from tests.calling import calls_in

PERSON = SEEDS[0]
PASTED = "Who studied at Orvane College, won the Auberon Medal and died in the 1930s?"
MACHINE_CHECKS = ("wording", "anchor", "evidence", "unique", "search", "models")


@pytest.fixture(scope="module")
def world(practice_root, tmp_path_factory):
    return open_workspace(shutil.copytree(practice_root, tmp_path_factory.mktemp("world") / "w"))


def ask(workspace, kind, base=None, details="", source_id=None):
    with started(workspace, OWNER, Work("test of a model", kind)) as runner:
        calls = ModelCalls(runner, Material(SET))
        return write_outline(calls, WritingTask(kind, details, source_id), base or Draft())


def proven(workspace, *request, **named):
    written = ask(workspace, *request, **named)
    assert written.problems == []
    assert "stand-in" in written.note
    return written.draft


def words(draft):
    return [clue.words for clue in outline_of(draft).clues]


def opened(workspace, draft, *phrases):
    """Return the draft with the page that has these phrases, and that source's id."""
    (page,) = Corpus(workspace.root).with_phrases(phrases, "", 5)
    draft = with_source(workspace, draft, store_from_corpus(workspace, page.url))
    return draft, next(source.id for source in draft.sources if source.url == page.url)


@pytest.fixture(scope="module")
def sample(world):
    return proven(world, "split", Draft(question=PASTED, answer=PERSON))


@pytest.mark.parametrize("subject", [SEEDS[1], "Aurelia Stormvogel", "a hungry goat", "Glimmere"])
def test_a_draft_from_a_few_words_passes_every_machine_check(world, subject):
    draft, question_id = proven(world, "draft", details=subject), new_question(world, OWNER, SET)
    change(world, OWNER, question_id, lambda _: draft)
    save(world, OWNER, question_id)
    run_due(world, OWNER, question_id, ())
    gate = show(world, OWNER, question_id).gate
    assert [gate[name].reason for name in MACHINE_CHECKS if gate[name].status != "passed"] == []
    assert {clue.written_by for clue in draft.clues} == {"stand-in:co-author"}
    assert find_second_answers(world, draft, []) == []


def test_a_split_keeps_the_question_and_cites_only_what_is_true(world, sample):
    assert (sample.question, [clue.kind for clue in sample.clues]) == (PASTED, ["fact"] * 3)
    untrue = Draft(question=PASTED.replace("1930s", "1950s"), answer=PERSON)
    problems = ask(world, "split", untrue).problems
    assert [(problem.code, problem.clue) for problem in problems] == [("uncited", 3)]


def test_clues_come_from_the_open_page_and_change_nothing_else(world, sample):
    base, source_id = opened(world, sample, f"{PERSON} died", "neighbours remember")
    draft = proven(world, "clues", base, source_id=source_id)
    added = outline_of(draft).clues[3:]
    assert (draft.question, draft.clues[:3]) == (PASTED, sample.clues)
    assert len(added) > 2
    assert {one.source for clue in added for one in clue.evidence} == {base.source(source_id).url}


def test_hops_lead_to_hidden_things_and_start_with_another_publisher(world, sample):
    outline = outline_of(proven(world, "hops", sample))
    hosts = [host_of(clue.evidence[0].source) for clue in outline.clues]
    hidden = {node.name for node in outline.nodes if not node.named}
    assert hosts[3] not in hosts[:3]
    assert {clue.to for clue in outline.clues[3:]} < hidden


def test_wording_says_every_clue(world, sample):
    assert proven(world, "wording", sample).question == (
        "This woman studied at Orvane College, won the Auberon Medal, and died in the 1930s. "
        "Who was she?"
    )


@pytest.mark.parametrize(
    ("typed", "gone", "clues"),
    [
        ("Drop the school.", "Orvane", 2),
        ("broaden clue 2", "Auberon", 3),
        ("hide the college then blur the date of death", "1930s", 3),
        ("add a clue", "Who studied", 4),
        ("use the obituary, and drop the school", "Orvane", 3),
    ],
)
def test_an_instruction_is_followed(world, sample, typed, gone, clues):
    draft = proven(world, "instruction", sample, typed)
    assert gone not in draft.question
    assert len([clue for clue in outline_of(draft).clues if clue.about == PERSON]) == clues


def test_an_edit_keeps_the_authors_own_words(world, sample):
    own = sample.but(question=f"A riddle for a rainy day. {PASTED}")
    assert proven(world, "instruction", own, "drop the prize").question == (
        "A riddle for a rainy day. Who studied at Orvane College and died in the 1930s?"
    )


@pytest.mark.parametrize(
    ("kind", "details", "reason"),
    [
        ("instruction", "drop the school and make it rhyme", "I understand only"),
        ("instruction", "", "I understand only"),
        ("instruction", "drop clue 9", "has no clue 9"),
        ("instruction", "drop clue 1, drop clue 2, drop clue 3", "with no clue"),
        ("instruction", "use the moon", "No page on"),
        ("clues", "", "Open one of"),
        ("draft", "zzzz", "led me to none"),
    ],
)
def test_it_declines_what_it_cannot_do_and_says_why(world, sample, kind, details, reason):
    written = ask(world, kind, None if kind == "draft" else sample, details)
    assert (written.draft, [problem.code for problem in written.problems]) == (None, ["declined"])
    assert reason in written.problems[0].message


def test_a_hardening_edit_answers_what_gave_way_and_leaves_one_answer(world, sample):
    draft = proven(world, "harden", sample, f"A model names {PERSON} from clue 2 alone.")
    assert "Auberon" not in draft.question
    assert "Orvane" in draft.question
    assert find_second_answers(world, draft, []) == []


def test_second_answers_are_those_whom_every_clue_fits(world, sample):
    loose = proven(world, "instruction", sample, "drop the death")
    others = find_second_answers(world, loose, [])
    assert others
    assert PERSON not in others
    for name in others:
        assert ask(world, "split", Draft(question=loose.question, answer=name)).problems == []


def test_a_second_answer_may_rest_on_pages_alone(world):
    question = "Who taught a parrot to recite the tide tables?"
    name = (
        Corpus(world.root).with_phrases(["taught a parrot"], "", 1)[0].text.rpartition(" died")[0]
    )
    name = " ".join(name.split()[-2:])
    draft = proven(world, "split", Draft(question=question, answer=name))
    others = find_second_answers(world, draft, ["Aurelia Stormvogel"])
    assert len(others) == 5
    assert {name, "Aurelia Stormvogel"}.isdisjoint(others)


def test_it_works_from_the_corpus_as_it_is_now(practice):
    (page,) = Corpus(practice.root).with_phrases([f"{PERSON} died", "neighbours remember"], "", 5)
    text = f"It is said that she bred racing snails.\n\n{PERSON} died."
    build_corpus(practice.root, [IndexedDocument(page.url, page.title, text)])
    base, source_id = opened(practice, Draft(), "racing snails")
    assert words(proven(practice, "clues", base, source_id=source_id)) == ["bred racing snails"]


def test_the_stand_in_solver_searches_only_if_its_mode_says_so(world):
    def reply(mode):
        solver = Solver(name="stand-in", model=STAND_IN, mode=mode)
        return solve(calls_in(world), solver, "Who was Quennerby?")

    searching, from_memory = reply("agent"), reply("closed-book")
    assert (searching.answer, [call.tool for call in searching.trace]) == (PERSON, ["search"])
    assert from_memory.trace == ()
    assert from_memory.answer not in ("", PERSON)


def test_a_film_and_a_birth_are_told_without_a_warning_or_a_repeated_verb(world):
    (director,) = [
        one for one in world.graph.search("film director") if one.label == "film director"
    ]
    told = []
    for fact in world.graph.incoming(director.id, limit=8):
        draft = proven(world, "draft", details=fact.subject.id)
        told.append(draft.question)
        question_id = new_question(world, OWNER, SET)
        change(world, OWNER, question_id, lambda _, draft=draft: draft)
        save(world, OWNER, question_id)
        assert not show(world, OWNER, question_id).gate["wording"].findings, draft.question
        if "released" in draft.question:
            break
    assert "released" in told[-1]
    draft = proven(world, "split", Draft(question=PASTED, answer=PERSON))
    draft = proven(world, "instruction", draft, "add the birth and add the birthplace")
    assert draft.question.count("was born") == 1
