"""A question that was stored with codes among its answers."""

from authoring.people.permissions import OWNER
from schemas.trail import Node
from tests.builders import Team


def test_the_warning_about_codes_can_be_followed(tmp_path, serve, visit):
    team = Team(tmp_path / "team", serve)
    aliases = ("CA", "CAN", "Dominion of Canada")
    team.write(
        question="Which country had a railway boom ca. 1850?",
        answer="Canada",
        aliases=aliases,
        nodes=[Node(id="canada", label="Canada", aliases=aliases, hidden=True)],
        answer_node="canada",
    )
    team.edit(OWNER)
    tab = visit(team.workspace, "Write", q=team.id)
    tab.sees("look like codes: “CA”, “CAN”.")
    tab.sees("“ca” names the answer")

    tab.click("Remove the codes")

    tab.sees("+1 spelling")
    for text in ("look like codes", "names the answer", "Remove the codes"):
        assert text not in tab.text
