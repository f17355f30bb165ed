"""A name that an author gives to an item of the graph proves nothing, and hides nothing."""

from dataclasses import replace

import pytest

from authoring.errors import InputError
from authoring.outlines.reading import outline_from
from authoring.people.permissions import OWNER
from authoring.questions.access import blank_case
from authoring.rules.gate.gate import ask_check
from authoring.rules.gate.wording import lint
from authoring.rules.trail.answers import set_answer
from authoring.rules.trail.nodes import identify_node, rename_node
from authoring.sets.sets import list_sets
from schemas.graph import Item
from tests.authoring.outlines.harbour import MARIT, codes, written

COLLEGE = "Orvane College"


def outline(her=MARIT, college=COLLEGE, *aliases):
    return {
        "question": f"Who studied at {college}?",
        "answer": her,
        "aliases": [MARIT],
        "nodes": [
            {"name": her, "aliases": [MARIT], "item": "Q901"},
            {"name": college, "aliases": list(aliases), "item": "Q904", "named": True},
        ],
        "clues": [
            {"words": f"studied at {college}", "about": her, "to": college, "property": "P69"}
        ],
    }


def status(workspace, draft, check):
    case = blank_case(workspace, list_sets(workspace, OWNER)[0])
    return ask_check(replace(case, draft=draft), check).status


@pytest.mark.parametrize(
    ("names", "differs"),
    [
        ((MARIT, "Harvard College"), True),
        ((MARIT, "Harvard College", COLLEGE), True),
        ((MARIT, "College"), True),
        (("Pablo Quillhaven",), True),
        (("毕加索",), True),
        (("Quillhaven", "Orvane"), False),
        (("Marit T. Quillhaven", "the orvane college"), False),
        ((MARIT, "奥凡学院", COLLEGE), False),
    ],
)
@pytest.mark.parametrize("replaces", [False, True])
def test_a_node_needs_a_name_of_its_item(merge, harbour, names, differs, replaces):
    given = outline(*names)
    compiled = merge(given, merge(outline()).draft if replaces else None)
    assert codes(compiled) == ([("item_differs", None)] if differs else [])
    assert status(harbour, compiled.draft, "evidence") == ("failed" if differs else "passed")
    assert written(compiled.draft) == outline_from(given).as_written()
    again = merge(given, compiled.draft)
    assert (again.draft, again.problems) == (compiled.draft, compiled.problems)


@pytest.mark.parametrize("name", ["Quillhaven the painter", "the painter", "Q901"])
def test_the_graphs_name_for_a_hidden_node_is_a_leak(merge, name):
    given = {"question": f"Where did {MARIT} study?", "answer": COLLEGE}
    assert ("hidden_name", None) in codes(
        merge(given | {"nodes": [{"name": name, "item": "Q901"}]})
    )


def test_an_alias_of_the_author_does_not_stand_for_the_item(merge, harbour):
    given = outline(MARIT, COLLEGE, "Harvard")
    given["nodes"][0]["aliases"] = ["Pablo Picasso"]
    given["question"], given["clues"][0]["words"] = "Who studied at Harvard?", "studied at Harvard"
    draft = merge(given).draft
    assert "clue_differs" in [finding.code for finding in lint(draft)]
    draft = set_answer(draft, "Pablo Picasso")
    assert status(harbour, draft, "unique") == "failed"
    assert status(harbour, draft, "evidence") != "passed"


def test_an_item_can_be_renamed_only_to_a_name_of_its_own(merge):
    draft = merge(outline()).draft
    her, college = (node.id for node in draft.nodes)
    for node, name in ((college, "Harvard University"), (her, "Pablo Picasso")):
        with pytest.raises(InputError, match="The graph does not know"):
            rename_node(draft, node, name)
    short = rename_node(draft, college, "Orvane")
    assert (short.question, short.node(college).trusted_names) == (
        "Who studied at Orvane?",
        (COLLEGE,),
    )
    assert rename_node(short, college, COLLEGE).question == draft.question


def test_a_name_that_was_typed_before_its_item_was_chosen_is_not_the_graphs(merge, harbour):
    draft = merge({"question": "Who painted?", "answer": "Pablo Picasso"}).draft
    draft = identify_node(draft, draft.answer_node, Item(id="Q901", label=MARIT))
    assert (draft.answer, status(harbour, draft, "unique")) == ("Pablo Picasso", "failed")
    with pytest.raises(InputError, match="The graph does not know"):
        rename_node(draft, draft.answer_node, "Pablo Picasso")
