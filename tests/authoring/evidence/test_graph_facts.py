"""Making a clue of one of the graph's facts."""

from authoring.anchors.resolve import resolve
from authoring.evidence.graph_facts import with_fact_as_clue
from authoring.people.permissions import OWNER
from authoring.rules.trail.nodes import add_node, identify_node
from schemas.draft import Draft


def test_a_human_is_worded_as_a_person_however_the_node_was_added(practice):
    item = resolve(practice, OWNER, "Isaude Quennerby")[0]
    facts = practice.graph.statements(item.id)
    born = next(fact for fact in facts if fact.property.id == "P569")
    school = next(fact.value for fact in facts if fact.property.id == "P69")
    start = Draft(question="Somebody sang. What was the song?")
    named = add_node(start, "Isaude")
    for draft in (add_node(start, item), identify_node(named, named.nodes[0].id, item)):
        assert "person was born" in with_fact_as_clue(draft, practice, born, "en").question
    founded = next(f for f in practice.graph.statements(school.id) if f.property.id == "P571")
    assert (
        "person" not in with_fact_as_clue(add_node(start, school), practice, founded, "en").question
    )
