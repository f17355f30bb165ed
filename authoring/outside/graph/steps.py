"""A pattern's triples as SPARQL steps, in the order in which an engine should take them. Pure."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from authoring.outside.graph import conditions
from authoring.outside.graph.branches import breadth, variables_of
from authoring.outside.graph.vocabulary import Vocabulary
from schemas.pattern import Constant, Pattern, Reach, Term, Triple, Variable
from schemas.values import DateRange, NumberRange, Text

_ONWARD = {"kind_of": ["wdt:P279*"], "somewhere_in": ["wdt:P131*", "wdt:P17?"]}
_DOWNWARD = {
    "kind_of": [["P279"] * depth for depth in range(1, 5)],
    "somewhere_in": [["P17"], ["P17", "P131"], *(["P131"] * depth for depth in range(1, 5))],
}
"""The short chains that make up most of each path, read from its far end."""
_INSTANCE_OF, _IN_SI_UNITS = "P31", "P2370"


@dataclass(frozen=True)
class Step:
    text: str
    fans_out: bool = False
    """It reads an index backwards, so one row may become millions."""
    is_optional: bool = False


@dataclass(frozen=True)
class Steps:
    lead: tuple[Step, ...]
    """From the start up to the last step that fans out on the way to the answer."""
    rest: tuple[Step, ...]
    filters: tuple[str, ...]


def steps_for(
    pattern: Pattern,
    vocabulary: Vocabulary,
    *,
    start: Triple | None = None,
    answer_is_given: bool = False,
    may_miss_some: bool = False,
) -> Steps:
    """Begin at `start`, and then always take the triple that adds the fewest rows.

    With `may_miss_some`, a path down from a named class or place goes only a few steps deep.
    """
    writer = _Writer(pattern.target, vocabulary, may_miss_some)
    if answer_is_given:
        writer.bound.add(pattern.target)
    waiting, lead = list(dict.fromkeys(pattern.triples)), 0
    while waiting:
        triple = start if start in waiting and start else min(waiting, key=writer.cost)
        waiting.remove(triple)
        is_on_the_way = pattern.target not in writer.bound
        writer.add(triple)
        if is_on_the_way:
            lead = max((n for n, step in enumerate(writer.steps, 1) if step.fans_out), default=1)
    for one, other in pattern.distinct:
        if {one, other} <= writer.bound:
            writer.filters.append(f"(!sameTerm({writer.name(one)}, {writer.name(other)}))")
    # This leaves out unknown values, whether they are blank nodes or generated addresses.
    writer.filters.append(f'(isIRI(?answer) && STRSTARTS(STR(?answer), "{vocabulary.iri("wd")}Q"))')
    return Steps(tuple(writer.steps[:lead]), tuple(writer.steps[lead:]), tuple(writer.filters))


class _Writer:
    """Collects the steps and filters of a query, one triple at a time."""

    def __init__(self, target: Variable, vocabulary: Vocabulary, may_miss_some: bool) -> None:
        self.steps: list[Step] = []
        self.filters: list[str] = []
        self.bound: set[Variable] = set()
        self._target = target
        self._full = vocabulary.dialect == "statements"
        self._takes_hints = vocabulary.engine == "blazegraph"
        self._may_miss_some = may_miss_some
        self._numbers = count(1)

    def name(self, term: Term) -> str:
        if isinstance(term, Constant):
            return f"wd:{term.item}"
        assert isinstance(term, Variable)
        return "?answer" if term == self._target else f"?node_{term.name}"

    def cost(self, triple: Triple) -> tuple[int, int]:
        """Lowest for the triple to take next: one that adds few rows, or removes many."""
        variables = variables_of(triple, qualifiers=False)
        if not variables & self.bound:
            return (0 if not variables else 3), breadth(triple)
        if (triple.subject, triple.property) == (self._target, _INSTANCE_OF):
            return 2, breadth(triple)  # The answer's kind seldom removes anything.
        return (0 if variables <= self.bound else 1), breadth(triple)

    def add(self, triple: Triple) -> None:
        forwards = self._is_known(triple.subject)
        subject = self.name(triple.subject)
        if triple.property:
            self._statement(triple, triple.property, forwards)
        elif triple.reach != "direct":
            self.steps += self._path(subject, triple.reach, self.name(triple.object), forwards)
        elif forwards:
            self.filters.append(f"(sameTerm({subject}, {self.name(triple.object)}))")
        else:
            self.steps.append(Step(f"VALUES {subject} {{ {self.name(triple.object)} }}"))
        self.bound |= variables_of(triple, qualifiers=self._full)

    def _statement(self, triple: Triple, property_id: str, forwards: bool) -> None:
        subject = self.name(triple.subject)
        holder, prefix = (self._fresh("statement"), "ps") if self._full else (subject, "wdt")
        if triple.reach != "direct" and isinstance(triple.object, Variable | Constant):
            via = self._fresh("via")
            link = Step(f"{holder} {prefix}:{property_id} {via} .", fans_out=not forwards)
            link_first = forwards or not self._is_known(triple.object)
            path = self._path(via, triple.reach, self.name(triple.object), link_first)
            value = [link, *path] if link_first else [*path, link]
        else:
            value = list(self._value(holder, prefix, property_id, triple.object, forwards))
        if not self._full:
            self.steps += value
            return
        owner = Step(f"{subject} p:{property_id} {holder} .")
        self.steps += [owner, *value] if forwards else [*value, owner]
        self.filters.append(conditions.in_force(holder))
        for qualifier, term in triple.qualifiers:
            self.steps += self._value(holder, "pq", qualifier, term, forwards=True)

    def _path(self, near: str, reach: Reach, far: str, forwards: bool) -> list[Step]:
        """Up through classes or places from `near`, or down through them from `far`."""
        if self._may_miss_some and not (forwards or self.steps) and far.startswith("wd:"):
            return [self._short_chains(near, reach, far)]
        links = _ONWARD[reach]
        stops = [near, *(self._fresh("via") for _ in links[1:]), far]
        # Left alone, Blazegraph walks down from a named end, through every place in a country.
        hint = self._hint(f'gearing "{"forward" if forwards else "reverse"}"')
        steps = [
            Step(f"{stops[n]} {link} {stops[n + 1]} .{hint}", fans_out=not forwards)
            for n, link in enumerate(links)
        ]
        return steps if forwards else steps[::-1]

    def _short_chains(self, near: str, reach: Reach, far: str) -> Step:
        """Plain joins in place of a path, which Blazegraph walks to its end whatever the LIMIT."""
        arms = [f"VALUES {near} {{ {far} }}"]
        for chain in _DOWNWARD[reach]:
            stops = [far, *(self._fresh("via") for _ in chain[1:]), near]
            links = (f"{stops[n + 1]} wdt:{link} {stops[n]} ." for n, link in enumerate(chain))
            arms.append(" ".join(links))
        return Step(" UNION ".join(f"{{ {arm} }}" for arm in arms), fans_out=True)

    def _value(
        self, holder: str, prefix: str, property_id: str, term: Term, forwards: bool
    ) -> Iterator[Step]:
        """The steps between a statement (in a truthy graph, its subject) and its value."""
        link = f"{holder} {prefix}:{property_id}"
        if isinstance(term, Variable | Constant):
            yield Step(f"{link} {self.name(term)} .", fans_out=not forwards)
        elif self._full and not isinstance(term, Text):
            node = self._fresh("full")
            to_node = Step(f"{holder} {prefix}v:{property_id} {node} .", fans_out=not forwards)
            if isinstance(term, NumberRange):
                yield from (to_node, *self._amount(node, term))
            elif forwards:
                yield from (to_node, *self._date(node, term, scans=False))
            else:
                # A graph holds each date once, however many statements use it. So the dates in a
                # span are found first, where reading the statements would grow with the graph.
                yield from (*self._date(node, term, scans=True), to_node)
        elif isinstance(term, DateRange):
            value = self._fresh("value")
            hint = "" if forwards else self._hint("rangeSafe true")
            fits = conditions.between(value, term.start, term.end)
            yield Step(f"{link} {value} .{hint} FILTER ({fits})", fans_out=not forwards)
        else:
            value = self._fresh("value")
            yield Step(f"{link} {value} .", fans_out=not forwards)
            self.filters.append(f"({conditions.equals_or_within(value, term)})")

    def _date(self, node: str, span: DateRange, *, scans: bool) -> Iterator[Step]:
        value, precision = self._fresh("value"), self._fresh("precision")
        hint = self._hint("rangeSafe true") if scans else ""
        roughly = conditions.may_lie_inside(value, span)
        yield Step(f"{node} wikibase:timeValue {value} .{hint} FILTER ({roughly})")
        exactly = conditions.lies_inside(value, precision, span)
        yield Step(f"{node} wikibase:timePrecision {precision} . FILTER ({exactly})")

    def _amount(self, node: str, span: NumberRange) -> Iterator[Step]:
        """An amount in another unit counts if the graph gives both units' sizes in one SI unit."""
        value = self._fresh("value")
        yield Step(f"{node} wikibase:quantityAmount {value} .")
        if not span.unit:
            self.filters.append(f"({conditions.equals_or_within(value, span)})")
            return
        unit, theirs, ours, si = map(self._fresh, ("unit", "size", "size", "unit"))
        yield Step(f"{node} wikibase:quantityUnit {unit} .")
        sizes = (self._size_of(unit, theirs, si), self._size_of(f"wd:{span.unit}", ours, si))
        yield Step(" ".join(sizes), is_optional=True)
        as_given = conditions.equals_or_within(value, span)
        converted = conditions.equals_or_within(f"({value} * {theirs} / {ours})", span)
        self.filters.append(f"(IF(sameTerm({unit}, wd:{span.unit}), {as_given}, {converted}))")

    def _size_of(self, unit: str, size: str, si_unit: str) -> str:
        statement, node = self._fresh("statement"), self._fresh("full")
        return (
            f"{unit} p:{_IN_SI_UNITS} {statement} . {statement} psv:{_IN_SI_UNITS} {node} . "
            f"{node} wikibase:quantityAmount {size} ; wikibase:quantityUnit {si_unit} . "
            f"FILTER {conditions.in_force(statement)}"
        )

    def _hint(self, text: str) -> str:
        """Advice to Blazegraph on the triple before. To other engines it is a triple that fails."""
        return f" hint:Prior hint:{text} ." if self._takes_hints else ""

    def _is_known(self, term: Term) -> bool:
        return isinstance(term, Constant) or term in self.bound

    def _fresh(self, role: str) -> str:
        return f"?{role}{next(self._numbers)}"
