"""Translates a pattern's triples into SPARQL fragments, in the order that an engine should use."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from authoring.outside.graph import conditions
from authoring.outside.graph.branches import breadth, variables_of
from authoring.outside.graph.vocabulary import Vocabulary
from schemas.pattern import Constant, Pattern, Reach, Term, Triple, Variable
from schemas.values import DateRange, NumberRange, Text

_UPWARD_PATHS = {"kind_of": ["wdt:P279*"], "somewhere_in": ["wdt:P131*", "wdt:P17?"]}
_DOWNWARD_CHAINS = {
    "kind_of": [["P279"] * depth for depth in range(1, 5)],
    "somewhere_in": [["P17"], ["P17", "P131"], *(["P131"] * depth for depth in range(1, 5))],
}
"""For each kind of path, the short chains of properties that find most of what it finds.

Each chain is read downward, from the named class or place.
"""
_INSTANCE_OF, _IN_SI_UNITS = "P31", "P2370"


@dataclass(frozen=True)
class QueryStep:
    """One fragment of a SPARQL query's body, usually a single triple pattern."""

    text: str
    fans_out: bool = False
    """Whether the step goes from a value to its subjects, so that one row may become millions."""
    is_optional: bool = False


@dataclass(frozen=True)
class QuerySteps:
    """The body of one query: its leading steps, the remaining steps, and then its filters."""

    lead: tuple[QueryStep, ...]
    """The steps from the start up to the last one that fans out on the way to the answer."""
    rest: tuple[QueryStep, ...]
    filters: tuple[str, ...]


def steps_for(
    pattern: Pattern,
    vocabulary: Vocabulary,
    *,
    start: Triple | None = None,
    answer_is_given: bool = False,
    may_miss_some: bool = False,
) -> QuerySteps:
    """Write a pattern's steps, beginning at `start` and then always adding the fewest rows.

    With `answer_is_given`, the caller binds `?answer` before these steps. With `may_miss_some`, a
    path down from a named class or place goes only a few steps deep.
    """
    writer = _StepWriter(pattern.target, vocabulary, may_miss_some)
    if answer_is_given:
        writer.bound.add(pattern.target)
    waiting, lead_length = list(dict.fromkeys(pattern.triples)), 0
    while waiting:
        triple = start if start in waiting and start else min(waiting, key=writer.cost)
        waiting.remove(triple)
        is_on_the_way = pattern.target not in writer.bound
        writer.add(triple)
        if is_on_the_way:
            lead_length = max(
                (n for n, step in enumerate(writer.steps, 1) if step.fans_out), default=1
            )
    for first, second in pattern.distinct:
        if {first, second} <= writer.bound:
            writer.filters.append(f"(!sameTerm({writer.name(first)}, {writer.name(second)}))")
    # This leaves out unknown values, whether they are blank nodes or generated addresses.
    writer.filters.append(f'(isIRI(?answer) && STRSTARTS(STR(?answer), "{vocabulary.iri("wd")}Q"))')
    return QuerySteps(
        tuple(writer.steps[:lead_length]), tuple(writer.steps[lead_length:]), tuple(writer.filters)
    )


class _StepWriter:
    """Collects the steps and filters of a query, one triple at a time."""

    def __init__(self, target: Variable, vocabulary: Vocabulary, may_miss_some: bool) -> None:
        self.steps: list[QueryStep] = []
        self.filters: list[str] = []
        self.bound: set[Variable] = set()
        self._target = target
        self._has_statements = vocabulary.dialect == "statements"
        self._takes_hints = vocabulary.engine == "blazegraph"
        self._may_miss_some = may_miss_some
        self._numbers = count(1)

    def name(self, term: Term) -> str:
        """Return the SPARQL spelling of an item or a variable. The target is always `?answer`."""
        if isinstance(term, Constant):
            return f"wd:{term.item}"
        assert isinstance(term, Variable)
        return "?answer" if term == self._target else f"?node_{term.name}"

    def cost(self, triple: Triple) -> tuple[int, int]:
        """Return a sort key for choosing the next triple.

        The key is lowest for a triple that adds few rows, or removes many.
        """
        variables = variables_of(triple, qualifiers=False)
        if not variables & self.bound:
            return (0 if not variables else 3), breadth(triple)
        if (triple.subject, triple.property) == (self._target, _INSTANCE_OF):
            return 2, breadth(triple)  # The answer's kind seldom removes anything.
        return (0 if variables <= self.bound else 1), breadth(triple)

    def add(self, triple: Triple) -> None:
        """Write the steps and filters for one triple, and note that its variables are now bound."""
        forwards = self._is_bound(triple.subject)
        subject = self.name(triple.subject)
        if triple.property:
            self._statement(triple, triple.property, forwards)
        elif triple.reach != "direct":
            self.steps += self._path(subject, triple.reach, self.name(triple.object), forwards)
        elif forwards:
            self.filters.append(f"(sameTerm({subject}, {self.name(triple.object)}))")
        else:
            self.steps.append(QueryStep(f"VALUES {subject} {{ {self.name(triple.object)} }}"))
        self.bound |= variables_of(triple, qualifiers=self._has_statements)

    def _statement(self, triple: Triple, property_id: str, forwards: bool) -> None:
        """Write a triple that has a property, going from its subject if `forwards` is true."""
        subject = self.name(triple.subject)
        holder, prefix = (
            (self._new_variable("statement"), "ps") if self._has_statements else (subject, "wdt")
        )
        if triple.reach != "direct" and isinstance(triple.object, Variable | Constant):
            via = self._new_variable("via")
            link = QueryStep(f"{holder} {prefix}:{property_id} {via} .", fans_out=not forwards)
            link_first = forwards or not self._is_bound(triple.object)
            path = self._path(via, triple.reach, self.name(triple.object), link_first)
            value = [link, *path] if link_first else [*path, link]
        else:
            value = list(self._value(holder, prefix, property_id, triple.object, forwards))
        if not self._has_statements:
            self.steps += value
            return
        owner = QueryStep(f"{subject} p:{property_id} {holder} .")
        self.steps += [owner, *value] if forwards else [*value, owner]
        self.filters.append(conditions.in_force(holder))
        for qualifier, term in triple.qualifiers:
            self.steps += self._value(holder, "pq", qualifier, term, forwards=True)

    def _path(self, near: str, reach: Reach, far: str, forwards: bool) -> list[QueryStep]:
        """Return the steps that link `near` to a class or place `far` that contains it.

        The steps go up from `near` if `forwards` is true, and otherwise down from `far`.
        """
        if self._may_miss_some and not (forwards or self.steps) and far.startswith("wd:"):
            return [self._short_chains(near, reach, far)]
        links = _UPWARD_PATHS[reach]
        stops = [near, *(self._new_variable("via") for _ in links[1:]), far]
        # Left alone, Blazegraph walks down from a named end, through every place in a country.
        hint = self._hint(f'gearing "{"forward" if forwards else "reverse"}"')
        steps = [
            QueryStep(f"{stops[n]} {link} {stops[n + 1]} .{hint}", fans_out=not forwards)
            for n, link in enumerate(links)
        ]
        return steps if forwards else steps[::-1]

    def _short_chains(self, near: str, reach: Reach, far: str) -> QueryStep:
        """Return one step that goes a few levels down from `far`, using plain joins.

        The step replaces a property path, which Blazegraph would walk to its end whatever the
        LIMIT.
        """
        arms = [f"VALUES {near} {{ {far} }}"]
        for chain in _DOWNWARD_CHAINS[reach]:
            stops = [far, *(self._new_variable("via") for _ in chain[1:]), near]
            links = (f"{stops[n + 1]} wdt:{link} {stops[n]} ." for n, link in enumerate(chain))
            arms.append(" ".join(links))
        return QueryStep(" UNION ".join(f"{{ {arm} }}" for arm in arms), fans_out=True)

    def _value(
        self, holder: str, prefix: str, property_id: str, term: Term, forwards: bool
    ) -> Iterator[QueryStep]:
        """Yield the steps between a statement (in a truthy graph, its subject) and its value."""
        link = f"{holder} {prefix}:{property_id}"
        if isinstance(term, Variable | Constant):
            yield QueryStep(f"{link} {self.name(term)} .", fans_out=not forwards)
        elif self._has_statements and not isinstance(term, Text):
            node = self._new_variable("full")
            to_node = QueryStep(f"{holder} {prefix}v:{property_id} {node} .", fans_out=not forwards)
            if isinstance(term, NumberRange):
                yield from (to_node, *self._amount(node, term))
            elif forwards:
                yield from (to_node, *self._date(node, term, scans=False))
            else:
                # A graph holds each date once, however many statements use it. So the dates in a
                # span are found first, where reading the statements would grow with the graph.
                yield from (*self._date(node, term, scans=True), to_node)
        elif isinstance(term, DateRange):
            value = self._new_variable("value")
            hint = "" if forwards else self._hint("rangeSafe true")
            fits = conditions.between(value, term.start, term.end)
            yield QueryStep(f"{link} {value} .{hint} FILTER ({fits})", fans_out=not forwards)
        else:
            value = self._new_variable("value")
            yield QueryStep(f"{link} {value} .", fans_out=not forwards)
            self.filters.append(f"({conditions.equals_or_within(value, term)})")

    def _date(self, node: str, span: DateRange, *, scans: bool) -> Iterator[QueryStep]:
        """Yield the steps that keep a date's value node only if it lies wholly inside the span."""
        value, precision = self._new_variable("value"), self._new_variable("precision")
        hint = self._hint("rangeSafe true") if scans else ""
        roughly = conditions.may_lie_inside(value, span)
        yield QueryStep(f"{node} wikibase:timeValue {value} .{hint} FILTER ({roughly})")
        exactly = conditions.lies_inside(value, precision, span)
        yield QueryStep(f"{node} wikibase:timePrecision {precision} . FILTER ({exactly})")

    def _amount(self, node: str, span: NumberRange) -> Iterator[QueryStep]:
        """Yield the steps that read a quantity, and add the filter that it lies inside the span.

        An amount in another unit is converted, if the graph gives both units' sizes in one SI unit.
        """
        value = self._new_variable("value")
        yield QueryStep(f"{node} wikibase:quantityAmount {value} .")
        if not span.unit:
            self.filters.append(f"({conditions.equals_or_within(value, span)})")
            return
        unit, unit_size, span_unit_size, si = map(
            self._new_variable, ("unit", "size", "size", "unit")
        )
        yield QueryStep(f"{node} wikibase:quantityUnit {unit} .")
        sizes = (
            self._unit_in_si(unit, unit_size, si),
            self._unit_in_si(f"wd:{span.unit}", span_unit_size, si),
        )
        yield QueryStep(" ".join(sizes), is_optional=True)
        as_given = conditions.equals_or_within(value, span)
        converted = conditions.equals_or_within(f"({value} * {unit_size} / {span_unit_size})", span)
        self.filters.append(f"(IF(sameTerm({unit}, wd:{span.unit}), {as_given}, {converted}))")

    def _unit_in_si(self, unit: str, size: str, si_unit: str) -> str:
        """Return triple patterns that bind a unit's `size`, and the SI unit that measures it."""
        statement, node = self._new_variable("statement"), self._new_variable("full")
        return (
            f"{unit} p:{_IN_SI_UNITS} {statement} . {statement} psv:{_IN_SI_UNITS} {node} . "
            f"{node} wikibase:quantityAmount {size} ; wikibase:quantityUnit {si_unit} . "
            f"FILTER {conditions.in_force(statement)}"
        )

    def _hint(self, text: str) -> str:
        """Return a Blazegraph query hint about the preceding triple, or "" on any other engine.

        Other engines would read the hint as a triple that matches nothing.
        """
        return f" hint:Prior hint:{text} ." if self._takes_hints else ""

    def _is_bound(self, term: Term) -> bool:
        return isinstance(term, Constant) or term in self.bound

    def _new_variable(self, role: str) -> str:
        return f"?{role}{next(self._numbers)}"
