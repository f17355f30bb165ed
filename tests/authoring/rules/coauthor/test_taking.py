"""Random edits by an author and by a co-author: taking a proposal never undoes the author's."""

import contextlib
from random import Random

from pydantic import ValidationError

from authoring.errors import ConflictError, InputError
from authoring.rules.coauthor.changes import changes_between
from authoring.rules.coauthor.limits import only_words, without_rewording
from authoring.rules.coauthor.taking import with_choice, with_proposal
from authoring.rules.trail.clues import add_sentence, remove_clue
from authoring.rules.trail.nodes import add_node
from authoring.rules.trail.question_text import reword_clue
from authoring.rules.trail.tree import trail_tree
from schemas.draft import Draft
from tests.authoring.questions.edit_walk import random_edit
from tests.authoring.rules.trail.drafts import facts

TEXTS = ("question", "answer", "aliases", "why_one", "topic")
PARTS = ("nodes", "links", "clues", "sources", "citations")


def edited(random, draft, edits):
    for _ in range(edits):
        with contextlib.suppress(InputError, KeyError, ValidationError):
            draft = random_edit(random, draft)[2](draft)
    return draft


def three_drafts(seed):
    random = Random(seed)
    base = edited(random, random.choice([Draft(), facts("died", question="Who died?")]), 10)
    return edited(random, base, random.randint(1, 4)), base, edited(random, base, 4)


DRAFTS = 200


def test_what_the_author_did_since_asking_is_never_overwritten():
    taken = 0
    for seed in range(DRAFTS):
        now, base, proposed = three_drafts(seed)
        try:
            result = with_proposal(now, base, proposed)
        except ConflictError:
            continue
        taken += now != base != proposed
        for name in TEXTS:
            mine, former = getattr(now, name), getattr(base, name)
            assert mine == former or getattr(result, name) == mine, (seed, name)
        for name in PARTS:
            mine, former, merged = (set(getattr(one, name)) for one in (now, base, result))
            assert mine - former <= merged, (seed, name)
            assert name == "sources" or not (former - mine) & merged, (seed, name)
        assert bool(changes_between(now, result)) == (now != result), seed
        assert sum(bool(row.clue) for row in trail_tree(result)) == len(result.clues), seed
    assert DRAFTS / 4 < taken < DRAFTS


def test_a_choice_only_adds_and_each_task_keeps_to_its_limits():
    taken = 0
    for seed in range(DRAFTS):
        now, base, proposed = three_drafts(seed)
        for clue_id in {one.id for one in proposed.clues} - {one.id for one in base.clues}:
            with contextlib.suppress(ConflictError):
                result = with_choice(now, base, proposed, clue_id)
                assert all(getattr(result, name) == getattr(now, name) for name in TEXTS), seed
                assert result.clues[: len(now.clues)] == now.clues, seed
                assert set(now.citations) <= set(result.citations), seed
                assert sum(bool(row.clue) for row in trail_tree(result)) == len(result.clues)
                taken += 1
        worded, split = only_words(base, proposed), without_rewording(base, proposed)
        assert worded.but(question=base.question, clues=base.clues) == base, seed
        assert [one.needs_citing for one in worded.clues] == [c.needs_citing for c in base.clues]
        assert (split.question, split.answers) == (base.question, base.answers), seed
    assert taken > DRAFTS / 4


def test_changes_are_told_in_an_annotators_words():
    old = add_node(Draft(question="Who kept bees and sang?", answer="Ada"), "Olaf Berg")
    for words in ("kept bees", "sang"):
        old = add_sentence(old, words, old.nodes[0].id)
    new = add_node(reword_clue(old, old.clues[0].id, "kept animals"), "Per Holm")
    new = add_sentence(remove_clue(new, old.clues[1].id), "hired", *(n.id for n in new.nodes))
    changes = changes_between(old, new)
    assert [change.sentence for change in changes] == [
        "Wording changed: “Who kept bees and sang?” → “Who kept animals and sang?”",
        "Clue 1 reworded: “kept bees” → “kept animals”",
        "Clue 2 added: “hired”",
        "Clue 2 removed: “sang”",
        "Node added: “Per Holm (hidden)”",
    ]
    assert (changes[0].spans(), changes[2].about) == (
        ([(9, 13)], [(9, 16)]),
        "Olaf Berg → Per Holm",
    )
    assert changes_between(new, new) == []
