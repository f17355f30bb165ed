"""Finds the statement of the graph that a clue's `property` claims."""

from collections.abc import Callable, Sequence

from authoring.errors import InputError
from authoring.rules.grading.showing import find_answer
from authoring.rules.text.words import fold
from authoring.rules.trail.blur import blur_choices, custom_range
from authoring.rules.trail.links import node_for
from schemas.graph import Item, Statement
from schemas.outline import OutlineClue
from schemas.trail import Node
from schemas.values import Date, DateRange, NumberRange

_MOST_VALUES_LISTED = 8


class UnverifiedFactError(Exception):
    """The graph does not bear out a clue. The arguments are a problem's code and its message."""


def find_statement(
    entry: OutlineClue,
    about: Node,
    to: Node | None,
    statements_of: Callable[[str], list[Statement]],
) -> Statement:
    """Return the statement that a clue claims, or raise UnverifiedFactError.

    Between two items, the statement may run in either direction.
    """

    def claimed_of(node: Node) -> list[Statement]:
        found = statements_of(node.item) if node.item else []
        with_property = (one for one in found if one.property.id == entry.property)
        return sorted(with_property, key=lambda statement: not statement.preferred)

    own = claimed_of(about)
    fitting = [one for one in own if not to or _has_value(one, to)]
    if to and not fitting:
        fitting = [one for one in claimed_of(to) if _has_value(one, about)]
    if entry.between:
        fitting = [one for one in fitting if range_for(node_for(one.value), entry.between)]
    elif not to and len({statement.value for statement in fitting}) > 1:
        fitting = [one for one in fitting if is_said(node_for(one.value), entry.words)]
        if len({statement.value for statement in fitting}) != 1:
            advice = "Say which is meant: give its name or id as 'to', or a range as 'between'."
            raise UnverifiedFactError("ambiguous_value", f"{_values(about, own)} {advice}")
    if not fitting:
        raise UnverifiedFactError("not_in_graph", _why_not(entry, about, to, own))
    return fitting[0]


def range_for(node: Node, between: tuple[float, float]) -> DateRange | NumberRange | None:
    """Return `between` as a range for a node's date or number, or None if it lies outside."""
    try:
        typed = custom_range(node, str(between[0]), str(between[1]))
    except InputError:
        return None
    usual = blur_choices(node)
    if isinstance(node.value, Date):
        usual.append(node.value.within("year"))
    # A usual range reads better: "in the 1950s", and not "between 1950 and 1959".
    return next((one for one in usual if one.but(label="") == typed.but(label="")), typed)


def is_said(node: Node, words: str) -> bool:
    """Tell whether some words give a node's name, or its date or number in any spelling."""
    return bool(find_answer(words, node.names))


def _has_value(statement: Statement, node: Node) -> bool:
    """Tell whether a node is a statement's value. An item is never matched by its name."""
    value = statement.value
    if isinstance(value, Item):
        return node.item == value.id
    if node.item or node.value:
        return node.value == value
    return any(
        fold(name[start:end]) == fold(name)
        for name in node.names
        for _, start, end in find_answer(name, [value.label])
    )


def _why_not(entry: OutlineClue, about: Node, to: Node | None, own: Sequence[Statement]) -> str:
    """Say why no statement fits a clue, given those of its node that have its property."""
    advice = "Correct the clue, or leave out its property and quote a source."
    if not about.item:
        return f"“{about.label}” has no item, so {entry.property} cannot be looked up. {advice}"
    if not own:
        found = f"The graph gives no {entry.property} for “{about.label}”."
    else:
        found = _values(about, own)
    if to and not (to.item or to.value):
        lack = f"The node “{to.label}” has no item, and none is guessed from a name."
        return f"{found} {lack} Give a value's id as 'to', or leave out the property."
    if to:
        return f"{found} It does not link that to “{to.label}”. {advice}"
    if own and entry.between:
        return f"{found} That is not between {entry.between[0]} and {entry.between[1]}. {advice}"
    return f"{found} {advice}"


def _values(about: Node, statements: Sequence[Statement]) -> str:
    values = [
        f"{value.label} ({value.id})" if isinstance(value, Item) else value.label
        for value in dict.fromkeys(statement.value for statement in statements)
    ]
    more = ", and more" if len(values) > _MOST_VALUES_LISTED else ""
    listed = "; ".join(values[:_MOST_VALUES_LISTED]) + more
    return f"For “{about.label}”, the graph gives {statements[0].property.label}: {listed}."
