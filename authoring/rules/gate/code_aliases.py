"""This module finds codes, such as "CA" for Canada, among the names that the checks look for.

New questions get no codes from the graph. Stored ones keep theirs until an author removes them.
"""

from collections.abc import Iterator

from authoring.rules.text.codes import codes_among
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.trail import Node

_MAX_LISTED = 12


def codes_in(draft: Draft) -> list[str]:
    """Return the codes among the accepted answers and the aliases of hidden nodes."""
    of_nodes = [code for node in draft.nodes for code in _codes_of_node(draft, node)]
    return list(dict.fromkeys(_codes_of_answer(draft) + of_nodes))


def without_codes(draft: Draft) -> Draft:
    """Return the draft without the codes that `codes_in` lists."""

    def kept(aliases: tuple[str, ...], codes: list[str]) -> list[str]:
        return [alias for alias in aliases if alias not in codes]

    return draft.but(
        aliases=kept(draft.aliases, _codes_of_answer(draft)),
        nodes=[
            node.but(aliases=kept(node.aliases, _codes_of_node(draft, node)))
            for node in draft.nodes
        ],
    )


def code_warnings(draft: Draft) -> Iterator[Finding]:
    """Yield one warning that lists the draft's codes, if it has any."""
    if not (codes := codes_in(draft)):
        return
    listed = ", ".join(f"“{code}”" for code in codes[:_MAX_LISTED])
    if len(codes) > _MAX_LISTED:
        listed += f" and {len(codes) - _MAX_LISTED} more"
    message = (
        f"Some names of the answer or of a hidden node look like codes: {listed}. A code matches "
        "unrelated text, which can give a false leak, search hit or solve. Unless they are real "
        "names, press “Remove the codes” on the Write screen."
    )
    yield Finding(code="code_alias", message=message, blocking=False)


def _codes_of_answer(draft: Draft) -> list[str]:
    # The node's aliases are read too, because they show what a short name stands for.
    of_node = draft.node(draft.answer_node).aliases if draft.answer_node else ()
    codes = codes_among((*draft.aliases, *of_node), [draft.answer])
    return [alias for alias in draft.aliases if alias in codes]


def _codes_of_node(draft: Draft, node: Node) -> list[str]:
    is_secret = node.hidden or node.id == draft.answer_node
    return codes_among(node.aliases, [node.label]) if is_secret else []
