from authoring.errors import OutsideError
from authoring.inversion.fact_ranking import ranked_facts
from tests.authoring.inversion.boyle import boyles_question


def test_facts_come_at_once_and_are_reordered_only_when_all_are_counted(slice_root, tmp_path):
    first, *between, last = boyles_question(slice_root, tmp_path).do(ranked_facts, "Q521400")
    assert all(fact.count is None for fact in first)
    for listed in between:
        assert [fact.statement for fact in listed] == [fact.statement for fact in first]
    assert (last[0].statement.value.id, last[0].count.number, last[0].use) == ("Q4614", 100, "")
    (death,) = [fact for fact in last if fact.statement.property.id == "P570"]
    assert (death.blur.label, death.use) == ("in the 2010s", "")
    assert death.count.number > 100
    assert (last[-1].use, last[-1].count) == ("says little", None)


def test_a_fact_that_fits_nothing_else_gives_it_away_and_comes_late(author):
    author.follow("place of birth")
    *_, facts = author.do(ranked_facts, author.node("Dunholm").item, incoming=True)
    assert (facts[-1].count.number, facts[-1].use) == (1, "gives it away")


def test_facts_stay_when_the_graph_fails_to_count(author, monkeypatch):
    def fail(*groups):
        raise OutsideError("The graph is down.")

    monkeypatch.setattr(type(author.workspace.graph), "answers", fail)
    first, last = author.do(ranked_facts, author.draft.nodes[0].item)
    assert len(first) == len(last)
    assert last[0].count.problem == "The graph is down."
