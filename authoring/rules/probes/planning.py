"""Which probes a draft has, and what each one asks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from authoring.rules.grading.showing import find_answer
from authoring.rules.probes import prompts
from authoring.rules.probes.hidden_names import MASK, hidden_nodes, is_value, kind_in_words, masked
from authoring.rules.service_limits import Content
from authoring.rules.text.sentence_ends import sentence_spans
from authoring.rules.text.words import collapse_spaces, fold, keywords
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stretches import PAUSES, own_span, sayable_words, stretch_of
from schemas.draft import Draft
from schemas.sources import THE_ANSWER
from schemas.trail import Clue, Node

ProbeKind = Literal["clue", "node", "link", "evidence"]

_CALLS_FOR_A_CLUE, _CALLS_ALWAYS_ALLOWED = 3, 15


@dataclass(frozen=True)
class PlannedProbe:
    """One small question for a model, or the reason why it cannot be asked."""

    kind: ProbeKind
    part: str
    """The id of the clue or node beside which its result belongs."""
    numbers: tuple[int, ...] = ()
    """The numbers, from 1, of the clues whose words it holds."""
    words: tuple[str, ...] = ()
    """The words of the question that it quotes."""
    asked: Node | None = None
    """The node that it asks for. A clue that is about no node asks for none in particular."""
    given: Node | None = None
    """The end of a link that it names."""
    prompt: str = ""
    skipped: str = ""
    """Why it has no prompt."""
    quotes_trail: bool = False
    """Whether it holds a clue's words that are not in the question, and so are still private."""

    @property
    def seeks_giveaway(self) -> bool:
        """Whether it is given no hidden name, so that any in its reply was given away."""
        return self.kind in ("clue", "node")

    @property
    def content(self) -> Content:
        """What the probe shows a service."""
        return "questions" if self.seeks_giveaway and not self.quotes_trail else "answers"

    @property
    def is_masked(self) -> bool:
        """Whether a hidden name had to be taken out of the words."""
        return MASK in self.prompt


class _Told(NamedTuple):
    """A clue as the probes see it."""

    clue: Clue
    number: int
    words: str
    in_context: str
    """Its words, with those beside them in their sentence that belong to no clue."""
    about: str | None
    leads_to: tuple[str, ...]
    is_private: bool
    """Whether its words come from the trail, because the question does not have them."""


def plan_probes(draft: Draft) -> list[PlannedProbe]:
    """List a draft's probes: its clues', its hidden nodes', its links' and that of its evidence.

    Probes that have the same prompt share one call, as a node with only one clue does with that.
    """
    if not (draft.answers and draft.clues):
        return []
    planner = _Planner(draft)
    probes = [*planner.clues(), *planner.nodes(), *planner.links(), planner.evidence()]
    return _within_budget(probes, max(_CALLS_FOR_A_CLUE * len(draft.clues), _CALLS_ALWAYS_ALLOWED))


def _within_budget(probes: list[PlannedProbe], most_calls: int) -> list[PlannedProbe]:
    """Skip the nodes with the fewest words, while there are too many calls. Few trails have."""
    of_clues = {probe.prompt for probe in probes if probe.kind == "clue"}
    excess = len({probe.prompt for probe in probes if probe.prompt}) - most_calls
    spare = [probe for probe in probes if probe.kind == "node" and probe.prompt not in of_clues]
    spare.sort(key=lambda probe: (len(probe.words), len("".join(probe.words))))
    dropped = spare[: max(excess, 0)]
    reason = "Little is said of it, and its clues are asked one by one."
    return [replace(one, prompt="", skipped=reason) if one in dropped else one for one in probes]


class _Planner:
    """Writes the probes of one draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._hidden = hidden_nodes(draft)
        self._answer = self._hidden[draft.answer_node or THE_ANSWER]
        self._told = list(_told_clues(draft))
        self._closing_words = _closing_words(draft.question)

    def clues(self) -> Iterator[PlannedProbe]:
        for told in self._told:
            blank = PlannedProbe(
                "clue", told.clue.id, (told.number,), (told.words,), quotes_trail=told.is_private
            )
            if not fold(told.words):
                yield replace(blank, skipped="It has no words in the question yet.")
            elif not self._public_name(told.about):
                asked = self._hidden.get(told.about or "")
                yield self._identity(blank, asked, [self._said_of_x(told, told.words)])
            elif far := self._far_end(told):
                link = self._link(told, self._draft.node(told.about or ""), far)
                yield replace(link, kind="clue", quotes_trail=told.is_private)
            else:
                yield replace(blank, skipped="It is about something that the question names.")

    def nodes(self) -> Iterator[PlannedProbe]:
        for node in self._hidden.values():
            if describing := self._describing(node.id):
                numbers = tuple(told.number for told, _ in describing)
                words = tuple(told.in_context for told, _ in describing)
                is_private = any(told.is_private for told, _ in describing)
                blank = PlannedProbe("node", node.id, numbers, words, quotes_trail=is_private)
                yield self._identity(blank, node, [line for _, line in describing])

    def links(self) -> Iterator[PlannedProbe]:
        draft = self._draft
        for told in self._told:
            if not (told.about and fold(told.words) and (far := self._far_end(told))):
                continue
            near = self._hidden.get(told.about) or draft.node(told.about)
            # A fact is worded from the answer's side, though the trail runs from the anchor.
            is_from_answer = told.clue.kind == "fact" and near.id == self._answer.id
            if is_from_answer and draft.anchor_node and draft.anchor_node.id != near.id:
                yield self._link(told, far, near)
            elif not is_value(near):
                yield self._link(told, near, far)
        if last := self._node_before_answer():
            yield self._closing(last)

    def evidence(self) -> PlannedProbe:
        blank = PlannedProbe("evidence", self._answer.id, asked=self._answer)
        draft = self._draft
        if not draft.question.strip():
            return replace(blank, skipped="The question has no words yet.")
        if not draft.used_citations:
            return replace(blank, skipped="Nothing is cited yet.")
        return replace(blank, prompt=prompts.evidence_prompt(draft))

    def _identity(self, blank: PlannedProbe, asked: Node | None, lines: list[str]) -> PlannedProbe:
        lines = [self._mask(line, asked) for line in lines]
        prompt = prompts.identity_prompt(self._kind(asked), lines)
        words = tuple(self._mask(words, asked) for words in blank.words)
        return replace(blank, words=words, asked=asked, prompt=prompt)

    def _link(self, told: _Told, given: Node, asked: Node) -> PlannedProbe:
        words = self._mask(told.words, asked)
        blank = PlannedProbe("link", told.clue.id, (told.number,), (words,), asked, given)
        if not (name := self._introduce(given, asked)):
            return _skipped_for_sharing_a_name(blank, given)
        if given.id == told.about:
            line = prompts.leading_to_x(words, name)
        else:
            line = prompts.with_referent(prompts.said_of_x(words), name)
        return replace(blank, prompt=prompts.link_prompt(self._kind(asked), line))

    def _closing(self, given: Node) -> PlannedProbe:
        """Return the probe of the last link, which the question's closing words ask for."""
        asked = self._answer
        closing = self._mask(self._closing_words, asked)
        blank = PlannedProbe("link", asked.id, words=(closing,), asked=asked, given=given)
        if not closing:
            return replace(blank, skipped="The question has no words yet.")
        if not (name := self._introduce(given, asked)):
            return _skipped_for_sharing_a_name(blank, given)
        lines = [
            self._mask(line, asked)
            for told, line in self._describing(given.id)
            if told.words not in closing
        ]
        return replace(blank, prompt=prompts.closing_prompt(name, lines, closing))

    def _describing(self, node_id: str) -> list[tuple[_Told, str]]:
        """List the clues that are about a node or lead to it, each with its line of a prompt."""
        found = []
        for told in self._told:
            # A step such as "comes last alphabetically" picks the answer, and describes nothing.
            is_picking = told.clue.kind == "step" and told.words in self._closing_words
            if is_picking or not fold(told.words):
                continue
            if told.about == node_id:
                found.append((told, self._said_of_x(told, told.in_context)))
            elif node_id in told.leads_to:
                subject = self._public_name(told.about)
                found.append((told, prompts.leading_to_x(told.in_context, subject)))
        return found

    def _said_of_x(self, told: _Told, words: str) -> str:
        """Return a clue's line, with the name that it leads to if the question has that apart."""
        line = prompts.said_of_x(words)
        for end in told.leads_to[-1:]:
            name = self._public_name(end)
            if name and not find_answer(words, self._draft.node(end).names):
                return prompts.with_referent(line, name)
        return line

    def _public_name(self, node_id: str | None) -> str:
        """Return the name by which the question gives a node, or "" if it gives none."""
        if not node_id or node_id in self._hidden or (node := self._draft.node(node_id)).value:
            return ""
        question = self._draft.question
        return next((question[a:b] for _, a, b in find_answer(question, node.names)), "")

    def _far_end(self, told: _Told) -> Node | None:
        return next((self._hidden[end] for end in told.leads_to if end in self._hidden), None)

    def _node_before_answer(self) -> Node | None:
        """Return the node that the closing question asks about, if no clue gives the answer."""
        draft, answer = self._draft, self._answer.id
        in_clues = {link for clue in draft.clues for link in clue.links}
        for link in draft.links:
            if link.id not in in_clues and link.object == answer:
                return draft.node(link.subject)
        if self._describing(answer):
            return None
        ends = [end for told in self._told for end in (told.about, *told.leads_to)]
        return next(
            (self._hidden[end] for end in reversed(ends) if end and end in self._hidden), None
        )

    def _introduce(self, given: Node, asked: Node) -> str:
        """Return the words that name one end of a link, or "" if they would name the other too."""
        name = self._public_name(given.id) or given.label
        if masked(name, asked.names) != name:
            return ""
        others = (node for node in self._hidden.values() if node.id != given.id)
        about = given.description if given.id in self._hidden else ""
        is_safe = about and all(masked(about, node.names) == about for node in others)
        return f"{name} ({about})" if is_safe else name

    def _kind(self, node: Node | None) -> str:
        kind = kind_in_words(node) if node else ""
        return kind if self._mask(kind, node) == kind else ""

    def _mask(self, text: str, asked: Node | None) -> str:
        """Mask every hidden name. A date or a number is masked only where it may be asked for."""
        nodes = (n for n in self._hidden.values() if asked in (None, n) or not is_value(n))
        return masked(text, tuple(name for node in nodes for name in node.names))


def _skipped_for_sharing_a_name(blank: PlannedProbe, given: Node) -> PlannedProbe:
    return replace(blank, skipped=f"Naming {given.label} would give part of the name asked for.")


def _closing_words(question: str) -> str:
    """Return the last sentence that has a question mark, or else the last sentence."""
    sentences = [collapse_spaces(question[slice(*span)]) for span in sentence_spans(question)]
    asking = [sentence for sentence in sentences if sentence.endswith(("?", "？", "؟"))]
    return "".join((asking or sentences)[-1:])


def _told_clues(draft: Draft) -> Iterator[_Told]:
    spans = {clue.id: span for clue in draft.clues if (span := stretch_of(draft, clue))}
    for number, clue in enumerate(draft.clues, 1):
        own = own_span(draft, clue)
        words = collapse_spaces(draft.question[slice(*own)] if own else sayable_words(draft, clue))
        around = _in_context(draft.question, own, list(spans.values())) if own else ""
        # Words such as "and he" add nothing, and would only cost another call.
        says_more = set(keywords(around)) - set(keywords(words))
        about, *leads_to = clue_path(draft, clue) or [""]
        in_context = around if says_more else words
        yield _Told(clue, number, words, in_context, about or None, tuple(leads_to), not own)


def _in_context(question: str, span: tuple[int, int], taken: list[tuple[int, int]]) -> str:
    """Widen a clue's span over the words before it that no clue has, such as "An engineer who".

    The last clue of a sentence also gets the words after it.
    """
    start, end = span
    sentences = list(sentence_spans(question))
    opening = max((first for first, _ in sentences if first <= start), default=start)
    close = min((last for _, last in sentences if last >= end), default=end)
    first = max([opening, *(min(last, start) for other, last in taken if other < start)])
    is_last = not any(other < close and last > end for other, last in taken)
    return collapse_spaces(question[first : close if is_last else end]).strip(f" {PAUSES}")
