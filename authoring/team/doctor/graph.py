"""The doctor's test of the graph: find an item, list its facts, and count clues made from them."""

import re
from collections import Counter
from collections.abc import Sequence

from authoring.errors import OutsideError
from authoring.outside.graph.asks import GraphAsk
from authoring.outside.graph.base import Graph
from authoring.outside.graph.connect import open_graph
from authoring.rules.text.words import pluralise
from authoring.team.doctor.steps import StepLog, StepOutcome
from authoring.workspace import Workspace
from schemas.graph import Item, Statement
from schemas.pattern import Constant, Pattern, Triple, Variable
from schemas.values import Date, DateRange, Number, NumberRange, Text

EXAMPLE = Item(id="Q521400", label="Robert F. Boyle")
SLOW_SECONDS = 5.0

_KIND = "P31"
_FIRST_CHOICES = ("P570", "P69", "P1411")  # the example's date of death, college and nomination
_ANSWER = Variable(name="answer")
_ITEM_ADDRESS = re.compile(r'https?://[^\s<>"{}|^`\\]+/entity/(Q[1-9][0-9]*)')
_SOME_SUBJECTS = (
    "SELECT ?item WHERE { ?item ?claim ?value . "
    'FILTER (REGEX(STR(?claim), "/prop/(direct/)?P[0-9]+$") && CONTAINS(STR(?item), "/entity/Q")) '
    "} LIMIT 200"
)


def reach(workspace: Workspace, log: StepLog) -> bool:
    """Run the step that checks that the graph answers at all, and return whether it does."""

    def check() -> StepOutcome:
        graph = workspace.graph
        graph.check()
        holds = "full statements" if graph.dialect == "statements" else "only best-ranked values"
        return StepOutcome(f"The graph answers, and holds {holds}.")

    return log.run("reach", check, SLOW_SECONDS)


class GraphTest:
    """The steps that an author takes on the graph, each using what the earlier ones found."""

    def __init__(self, workspace: Workspace, scratch: Workspace) -> None:
        self._workspace = workspace
        # Replies go to the scratch folder, so that no cached one hides a fault.
        self._graph = open_graph(workspace.settings, workspace.root, replies=scratch.root)
        self._item, self._language = EXAMPLE, "en"
        self._facts: list[Statement] = []

    def run(self, log: StepLog) -> None:
        """Run the steps in order. A failure skips the rest, unless it is of the broad count."""
        failed = "" if reach(self._workspace, log) else "reach"
        for name, work in (
            ("resolve", self._resolve),
            ("facts", self._list_facts),
            ("broad count", self._count_broad_clue),
            ("total", self._count_all_clues),
        ):
            if failed:
                log.skip(name, failed)
            elif not log.run(name, work, SLOW_SECONDS) and name != "broad count":
                failed = name

    def _resolve(self) -> StepOutcome:
        graph = self._graph
        is_wikidata = self._workspace.settings.graph.kind == "wikidata"
        found = graph.search(EXAMPLE.label)
        if not (is_wikidata or any(item.id == EXAMPLE.id for item in found)):
            self._item, self._language = _example_from(graph)
            found = graph.search(self._item.label, language=self._language)
            # In a large graph, namesakes can fill the whole list of results.
            namesakes = [item for item in found if item.label == self._item.label]
            if namesakes and all(item.id != self._item.id for item in namesakes):
                self._item = namesakes[0]
        label, item_id = self._item.label, self._item.id
        if all(item.id != item_id for item in found):
            raise OutsideError(
                f"A search for “{label}” in {graph.name} did not find {item_id}. Check `api_url` "
                "in the settings, and that the graph's search index has been built."
            )
        return StepOutcome(f"Found {label} ({item_id}) by name.")

    def _list_facts(self) -> StepOutcome:
        self._facts = self._graph.statements(self._item.id, language=self._language)
        if not self._facts:
            raise OutsideError(
                f"The graph gave no facts about {self._item.label}. Check that it holds "
                "statements about items, dates, numbers or texts."
            )
        return StepOutcome(
            f"Listed {pluralise(len(self._facts), 'fact')} about {self._item.label}."
        )

    def _count_broad_clue(self) -> StepOutcome:
        return self._count(_broad_facts(self._facts))

    def _count_all_clues(self) -> StepOutcome:
        broad = _broad_facts(self._facts)
        others = [f for f in _one_for_each_property(self._facts) if isinstance(f.value, Item)]
        return self._count([*broad, *[fact for fact in others if fact not in broad][:2]])

    def _count(self, facts: Sequence[Statement]) -> StepOutcome:
        """Count the items that share these facts, and check that the example is one of them."""
        pattern = Pattern(target=_ANSWER, triples=tuple(map(_triple, facts)))
        words = "; ".join(f"{fact.property.label}: {_blurred(fact).label}" for fact in facts)
        everything, example = GraphAsk(pattern), GraphAsk(pattern, among=(self._item.id,))
        found = self._graph.ask_all([everything, example])
        count = found[everything].count
        for result in (count, found[example].count):
            if result.number is None:
                raise OutsideError(
                    f"The count of “{words}” is unknown. {result.problem} Authors will see such "
                    "counts as unknown too, though the checks need only the total. Run this test "
                    "again later.",
                )
        if not count.number or self._item.id not in found[example].ids:
            raise OutsideError(
                f"The count of “{words}” leaves out {self._item.label}, which has these facts. "
                "Check that `sparql_url` and `api_url` belong to the same graph, and that its "
                "query service is up to date."
            )
        return StepOutcome(
            f"Items that fit “{words}”: {count.label}, including {self._item.label}."
        )


def _example_from(graph: Graph) -> tuple[Item, str]:
    """Pick an item of this graph that has facts and a name. Return it and the name's language."""
    subjects = Counter(row.get("item", "") for row in graph.select(_SOME_SUBJECTS))
    ids = {iri: found[1] for iri in subjects if (found := _ITEM_ADDRESS.fullmatch(iri))}
    listed = " ".join(f"<{iri}>" for iri in ids)
    names = graph.select(
        f"SELECT ?item ?name (LANG(?name) AS ?language) WHERE {{ VALUES ?item {{ {listed} }} "
        "?item <http://www.w3.org/2000/01/rdf-schema#label> ?name } LIMIT 1000"
    )
    if not names:
        raise OutsideError(
            f"No item with both a name and a fact was found in {graph.name}. Load some, or check "
            "that its query service has been filled."
        )
    best = max(names, key=lambda row: (row.get("language") == "en", subjects[row["item"]]))
    return Item(id=ids[best["item"]], label=best["name"]), best.get("language") or "en"


def _one_for_each_property(facts: Sequence[Statement]) -> list[Statement]:
    """Pick one fact for each property, a preferred one if any, with `_FIRST_CHOICES` first."""
    chosen: dict[str, Statement] = {}
    for fact in sorted(facts, key=lambda f: (f.property.id not in _FIRST_CHOICES, not f.preferred)):
        chosen.setdefault(fact.property.id, fact)
    return list(chosen.values())


def _broad_facts(facts: Sequence[Statement]) -> list[Statement]:
    """Pick the item's kind and one of its dates, which cost most to count, or else any one fact."""
    facts = _one_for_each_property(facts)
    kinds = [fact for fact in facts if fact.property.id == _KIND]
    dates = [fact for fact in facts if isinstance(fact.value, Date) and fact not in kinds]
    return kinds + dates[:1] or facts[:1]


def _blurred(fact: Statement) -> Item | DateRange | NumberRange | Text:
    """Return a fact's value as a clue would give it. A date is widened to at least its decade."""
    value = fact.value
    if isinstance(value, Date):
        is_vague = value.precision in ("century", "millennium")
        return value.within(value.precision if is_vague else "decade")
    if isinstance(value, Number):
        return NumberRange(low=value.amount, high=value.amount, unit=value.unit, label=value.label)
    return value


def _triple(fact: Statement) -> Triple:
    value = _blurred(fact)
    term = Constant(item=value.id) if isinstance(value, Item) else value
    return Triple(subject=_ANSWER, property=fact.property.id, object=term)
