from pathlib import Path

WORLD = Path(__file__).parents[2] / "promises" / "world.ttl"


def test_subjects_are_listed_as_resolve_lists_them_and_bad_input_is_named(ask, say):
    ask("init")
    assert "graph load" in ask("subjects", status=3)["error"]
    ask("graph", "load", WORLD)
    found = ask("subjects", "--kind", "q39715", "--where", "p131=Q905", "--between", 1880, 1889)
    assert found["items"] == ask("resolve", "Q990")["items"]
    assert not found["is_sample"]
    printed = say("subjects", "--kind", "Q39715").out
    assert " statements " in printed
    assert " 0 sitelinks" not in printed
    assert "Nothing in the graph fits" in say("subjects", "--between", 1500, 1501).out
    for arguments, advice in [
        (["--kind", "film"], "resolve film"),
        (["--kind", "Q777"], "no item Q777"),
        (["--where", "P106"], "P106=Q36834"),
        (["--between", 1890, 1880], "earlier year first"),
        (["--count", 0], "1 to 200"),
    ]:
        assert advice in ask("subjects", *arguments, status=2)["error"]
