"""This module notices where a question's words may mean something else than a clue that is counted.

No list of words can tell what a phrase means. So the rule asks for proof the other way round: the
words must give the fact's name or range, and those that lead up to it must include one of that
fact's own, and must not negate it.
"""

import re
from collections.abc import Iterable, Iterator

from authoring.rules.text.blurred import blurred_ranges
from authoring.rules.text.dates import date_spellings
from authoring.rules.text.language import is_english, takes_no_spaces
from authoring.rules.text.names import find_names
from authoring.rules.text.properties import Rule, property_rules
from authoring.rules.text.quotes import find_phrase
from authoring.rules.text.words import COMMON_WORDS, folded_words, words
from authoring.rules.trail.patterns import clue_path
from authoring.rules.trail.stated_values import gives_name, gives_some_value, gives_value
from authoring.rules.trail.stretches import Span, is_on_graph, overlap, own_span, stretch_of
from schemas.draft import Draft
from schemas.trail import Clue, Link, Node
from schemas.values import Date, Number

_BREAK = re.compile(r"[,;:()—，；]|\b(?:and|but|yet|while|although|though)\b")
_SENTENCE_END = re.compile(r"[.?!](?=\s+[A-Z]|$)|[。？！]")
_ALTERNATIVE = re.compile(r"\bor (?:(?:in|at|the) )*(?:[\dA-Z]|earlier|later|more|less)|或\s?\d")
# The "t" is what is left of "didn't".
_REVERSALS = frozenset(("not", "t", "never", "no", "nor", "without", "almost", "nearly", "failed"))
_SHIFTS_IN_TIME = frozenset(("before", "after", "until", "since"))
_LIGHT_VERBS = frozenset(("got", "went", "took"))
_EMPTY_WORDS = COMMON_WORDS | _LIGHT_VERBS | {"later", "date", "place", "s", "t"}


def words_of_other_meaning(draft: Draft, clue: Clue) -> Span | None:
    """Return the span of the question that states a counted clue in words that may not mean it.

    None means that the wording agrees with the clue, or that the question does not state the clue.
    In other languages than English, only the figures are compared.
    """
    links = [link for link in map(draft.link, clue.links) if link.property]
    if not links or not (stretch := stretch_of(draft, clue)):
        return None
    question = draft.question
    in_english = is_english(question) and not takes_no_spaces(clue.stretch[:1])
    if _lacks_what_is_counted(draft, clue, stretch, in_english=in_english):
        return stretch
    if not in_english:
        return None
    pieces, after = _pieces_around(draft, clue, stretch)
    # "Died in Paris in the 1960s" has the verb for the decade two pieces back.
    start = next((start for start, end in pieces if _has_verb(question[start:end])), pieces[0][0])
    lead = " ".join(question[first:last] for first, last in pieces if first >= start)
    first_word = next((word.start for word in words(question) if word.start >= start), start)
    span = (min(first_word, stretch[0]), stretch[1])
    if _is_reversed(draft, clue, lead):
        return span
    if not _stems(lead) or find_phrase(question, clue.text):
        return None
    own = _own_stems(links[-1], clue)
    if own.isdisjoint(_stems(f"{lead} {after}")) or _is_another_property(lead, links[-1], own):
        return span
    is_whole = all(_stems(question) & _own_stems(link, clue) for link in links[:-1])
    return None if is_whole else span


def describe_other_meaning(draft: Draft, clue: Clue, span: Span) -> str:
    """Word the warning about a span that `words_of_other_meaning` returned."""
    counted = clue.text
    if not is_on_graph(draft, clue):
        links = map(draft.link, clue.links)
        counted = "; ".join(draft.says(link) for link in links if link.property)
    return (
        f"The question says “{draft.question[slice(*span)]}”, but clue "
        f"{draft.clues.index(clue) + 1} counts “{counted}”. If they differ in meaning, the "
        "count and the citation are for another question."
    )


def _lacks_what_is_counted(draft: Draft, clue: Clue, stretch: Span, *, in_english: bool) -> bool:
    """Tell whether a clue's words leave out, widen or change a name or range that it counts by."""
    question, (start, end) = draft.question, _clause_around(draft, stretch)
    is_or = _ALTERNATIVE.search(question, stretch[0], end)
    if is_or and is_or.start() <= stretch[1] + 1 and not _ALTERNATIVE.search(clue.text):
        return True
    # What the clue starts from, or shares with another, may be given anywhere: "and died there".
    elsewhere = {
        node.id for other in draft.clues if other != clue for node in draft.nodes_of(other)
    }
    elsewhere.add(clue_path(draft, clue)[0])
    own, is_generated = question[slice(*stretch)], find_phrase(question[start:end], clue.text)
    for node in _openly_given(draft, clue):
        said = question if node.id in elsewhere else question[start:end]
        if is_generated and not (node.id in elsewhere or node.graph_names):
            continue
        if node.blur or isinstance(node.value, Date | Number):
            said = own if gives_some_value(own, node) and node.id not in elsewhere else said
            can_be_read = in_english or gives_some_value(own, node)
            if can_be_read and not gives_value(said, node, in_english=in_english):
                return True
        elif not gives_name(said, node.trusted_names) and (
            in_english or _has_other_numbers(own, node.label)
        ):
            return True
    return False


def _openly_given(draft: Draft, clue: Clue) -> Iterator[Node]:
    """Yield the nodes whose names or ranges a fact is counted by.

    For "a place in Peru", that is a node for Peru.
    """
    for link in map(draft.link, clue.links):
        told = (qualifier.node for qualifier in link.qualifiers if qualifier.told)
        for node in map(draft.node, (*_ends(link), *told) if link.property else ()):
            if node.called or node.id == draft.answer_node:
                continue
            if node.blur or not node.hidden:
                yield node
            elif node.kind and node.kind.how == "somewhere_in":
                yield Node(id=node.id, label=node.kind.label)


def _clause_around(draft: Draft, stretch: Span) -> Span:
    """Widen a stretch as far as the nearest punctuation or other clue on either side."""
    question, names = draft.question, _name_spans(draft, draft.nodes)
    cuts = _outside(names, (*_BREAK.finditer(question), *_SENTENCE_END.finditer(question)))
    cuts += filter(None, (own_span(draft, clue) for clue in draft.clues))
    cuts = [cut for cut in cuts if not overlap(cut, stretch)]
    start = max((end for _, end in cuts if end <= stretch[0]), default=0)
    return start, min((first for first, _ in cuts if first >= stretch[1]), default=len(question))


def _pieces_around(draft: Draft, clue: Clue, stretch: Span) -> tuple[list[Span], str]:
    """Cut a clue's sentence at names and punctuation, and return the words around the clue's value.

    The first result is the pieces up to the value, nearest first. The second is the text that
    follows the value, unless that leads up to another name.
    """
    question = draft.question
    names = _name_spans(draft, draft.nodes)
    own = _name_spans(draft, [draft.node(end) for end in _ends(draft.link(clue.links[-1]))])
    inside = [span for span in own if stretch[0] < span[1] and span[0] < stretch[1]]
    value_start, value_end = inside[-1] if inside else (stretch[1], stretch[1])
    stops = _outside(names, _SENTENCE_END.finditer(question))
    cuts = sorted((*names, *stops, *_outside(names, _BREAK.finditer(question))))
    pieces, end = [], value_start
    for cut in reversed([(0, 0), *(cut for cut in cuts if cut[1] <= value_start)]):
        pieces.append((cut[1], end))
        end = cut[0]
        if cut in stops:
            break
    following = next((cut for cut in cuts if cut[0] >= value_end), (len(question), 0))
    return pieces, "" if following in names else question[value_end : following[0]]


def _name_spans(draft: Draft, nodes: Iterable[Node]) -> list[Span]:
    """Return the spans in which the question gives the names or ranges of these nodes."""
    names: list[str] = []
    has_range = False
    for node in nodes:
        has_range |= bool(node.blur)
        if node.blur:
            names += [node.blur.label, node.blur.label.split(" ", 1)[-1]]
        elif not node.hidden:
            names += date_spellings(node.value) if isinstance(node.value, Date) else ()
            names += node.names
    spans = [(start, end) for _, start, end in find_names(draft.question, names)]
    for said in blurred_ranges(draft.question) if has_range else ():
        if not (said.is_rough or any(overlap((said.start, said.end), span) for span in spans)):
            spans.append((said.start, said.end))
    return sorted(spans)


def _outside(names: list[Span], matches: Iterable[re.Match[str]]) -> list[Span]:
    """Return the spans of the matches that are no part of a name."""
    return [m.span() for m in matches if not any(a <= m.start() < b for a, b in names)]


def _has_other_numbers(said: str, counted: str) -> bool:
    """Tell whether the words and a name both give years or large numbers, and share none."""
    in_words, in_fact = (set(re.findall(r"\d{3,}", t.replace(",", ""))) for t in (said, counted))
    return bool(in_words and in_fact) and in_words.isdisjoint(in_fact)


def _is_reversed(draft: Draft, clue: Clue, lead: str) -> bool:
    """Tell whether the words before a value negate the fact, or put it on one side of a date."""
    said, counted = folded_words(lead), set(folded_words(clue.text))
    is_dated = draft.node(draft.link(clue.links[-1]).object).value is not None
    last_words = set(said[-2:]) if is_dated else set()
    return bool((_REVERSALS.intersection(said) | _SHIFTS_IN_TIME & last_words) - counted)


def _is_another_property(lead: str, link: Link, own_stems: set[str]) -> bool:
    """Tell whether the words have another property's verb, and not the link's.

    So "nominated for an award" is not taken for receiving one, although it shares a word with that.
    """
    table, said = property_rules(), set(folded_words(lead))
    rule = table.get(link.property or "", Rule())
    verbs = set(folded_words(f"{rule.says} {rule.cues}")) - _EMPTY_WORDS
    cues = {cue for other in table.values() for cue in other.cues.split()}
    return bool(verbs and said.isdisjoint(verbs) and _stems(" ".join(said & cues)) - own_stems)


def _own_stems(link: Link, clue: Clue) -> set[str]:
    """Return the stems of the words by which a link's property is known."""
    rule = property_rules().get(link.property or "", Rule())
    wording = re.sub(r"\{\w*\}", "", f"{rule.says} {rule.reverse} {rule.cues}")
    # A clue's first verb may be special to its value, as in "was inducted into".
    said = folded_words(clue.text) if link.id == clue.links[0] else []
    verb = next((word for word in said if word not in _EMPTY_WORDS), "")
    return _stems(f"{wording} {link.label} {verb}")


def _has_verb(text: str) -> bool:
    """Tell whether a text has any word that could say what happened."""
    return bool(_stems(text) or _LIGHT_VERBS.intersection(folded_words(text)))


def _stems(text: str) -> set[str]:
    """Return the first four letters of each word that carries a meaning."""
    return {word[:4] for word in folded_words(text) if word not in _EMPTY_WORDS}


def _ends(link: Link) -> tuple[str, str]:
    return link.subject, link.object
