"""This module words clues and whole questions in English. It never names a hidden node."""

import re
from collections.abc import Sequence
from itertools import cycle

from authoring.rules.text.properties import Rule, Rules, property_rules
from authoring.rules.trail.articles import name_with_article, with_indefinite_article
from authoring.rules.trail.patterns import HUMAN, clue_path
from authoring.rules.trail.stretches import sayable_words
from schemas.draft import Draft
from schemas.trail import Clue, Link, LinkQualifier, Node
from schemas.values import Date, Number, ordinal

_PEOPLE = {"person", "man", "woman"}
_PASSIVE = re.compile(r"(?:was|is) (?=(?:\w+ed|born|set|written|made(?! an? )|won|in) )")
_IS_VERB = re.compile(r"(?:is|was|has|had|were|wrote|won|made|built|led|\w+ed)\b(?!.* by$)")
_ENDS_OPEN = re.compile(r".*\b(?:of|by|in|at|to|for|from|with|on|after)$")
_FOUNDED = re.compile(
    r"place|area|city|town|village|municipality|settlement|county|seat|capital|commune|institut"
    r"|universit|college|school|academy|society|organi[sz]ation|company|business|enterprise"
    r"|team|club|band|group|label|party|airline|museum|publisher|studio|bank|agency"
)
# Some things that a graph lists as awards are not "received".
_HONOURS = {
    r"(?:Honorary |Foreign |Grand )?(?:Fellow|Knight|Dame|Commander|Officer|Member|Companion"
    r"|Chevalier|Commandeur|Officier|Hero|People's Artist)\b(?! Cross|'s)": "was made {a}",
    r".* Hall of Fame$": "was inducted into {}",
    r".* (?:Registry|Register|List)$": "was added to {}",
}


def phrase(
    draft: Draft, links: Sequence[Link], table: Rules | None = None, *, about: str | None = None
) -> str:
    """Word a branch of links as a verb phrase, without what is hidden.

    The phrase is said of the node `about`, or else of the answer.
    """
    if not links:
        return ""
    about = about or draft.answer_node
    start = about if about and about in _ends(links[0]) else links[0].subject
    is_of_answer = about == draft.answer_node
    mentioned = {start} if is_of_answer or not draft.answer_node else {start, draft.answer_node}
    for clue in draft.clues:
        if clue.links and clue.links == tuple(link.id for link in links[: len(clue.links)]):
            break
        if not is_of_answer or clue.node in (None, about):  # The answer's facts are said first.
            mentioned |= {end for link in clue.links for end in _ends(draft.link(link))}
    return _Phraser(draft, table or property_rules(), mentioned).verb_phrase(
        draft.node(start), links
    )


def question_from(draft: Draft, table: Rules | None = None) -> str:
    """Write a question that holds each clue's words, or "" if no clue has any."""
    phraser = _Phraser(draft, table or property_rules(), set())
    noun = phraser.noun(draft.node(draft.answer_node)) if draft.answer_node else "thing"
    worded = (clue.but(text=sayable_words(draft, clue)) for clue in draft.clues)
    clues = [clue for clue in worded if clue.text.strip()]

    def is_of_answer(clue: Clue) -> bool:
        is_phrase = clue.kind == "sentence" and clue.text[0].islower() and clue.text[-1] not in ".!"
        return (clue.kind == "fact" or is_phrase) and clue.node in (None, draft.answer_node)

    # A phrase that ends in a clause of its own would swallow the next, so it ends a sentence.
    nested = [clue.text for clue in clues if is_of_answer(clue) and len(clue.links) > 1]
    first = [clue.text for clue in clues if is_of_answer(clue) and len(clue.links) <= 1]
    first += nested[:1]
    subjects = cycle(("This person", "The same person") if noun in _PEOPLE else ("It",))
    rest = [f"{next(subjects)} {text}." for text in nested[1:]]
    mentioned = {node for clue in clues if is_of_answer(clue) for node in clue_path(draft, clue)}
    for clue in clues:
        if not is_of_answer(clue):
            text = clue.text.strip()
            if clue.node and clue.node != draft.answer_node and text[0].islower():
                about = phraser.noun_phrase(draft.node(clue.node), again=clue.node in mentioned)
                text = f"{about[0].upper()}{about[1:]} {text}"
            mentioned.update(clue_path(draft, clue))
            rest.append(text if re.search(r"[.!?。][\"”’)]?$", text) else f"{text}.")
    asked = "Who" if noun == "person" else "What" if noun == "thing" else f"Which {noun}"
    if draft.video and draft.video.node == draft.answer_node:
        first.insert(0, "is the subject of the video")
    if not rest:
        if len(first) == 1 and re.match(rf"is the (?:\w+ )?{re.escape(noun)} ", first[0]):
            asked = "What"
        return f"{asked} {_join_with_and(first)}?" if first else ""
    subject = with_indefinite_article(noun)
    opening = [f"{subject[0].upper()}{subject[1:]} {_join_with_and(first)}."] if first else []
    closing = [] if rest[-1].endswith("?") else [f"{asked} is it?"]
    return re.sub(r"(?<=\w)\.\.(?= )", ".", " ".join([*opening, *rest, *closing]))


def sentence_from(draft: Draft, clue: Clue, *, again: bool) -> str:
    """Give a fact's generated words a subject. `again` means that it was mentioned before."""
    node = draft.node(clue_path(draft, clue)[0])
    subject = noun_phrase(draft, node)
    if again and node.hidden and not node.called:
        subject = f"this {_Phraser(draft, property_rules(), set()).noun(node)}"
    return f"{subject} {clue.text}"


def noun_phrase(draft: Draft, node: Node) -> str:
    """Return how a question first gives a node: by its name, its range or a vague description."""
    return _Phraser(draft, property_rules(), set()).noun_phrase(node)


def is_worded_as_person(draft: Draft, node: Node) -> bool:
    """Tell whether a node's kind or links already have it called a person, a man or a woman."""
    return _Phraser(draft, property_rules(), set()).noun(node) in _PEOPLE


class _Phraser:
    """Words the nodes and links of one draft.

    `mentioned` holds the ids of the nodes that were already mentioned, which are referred back to.
    """

    def __init__(self, draft: Draft, table: Rules, mentioned: set[str]) -> None:
        self._draft, self._table, self._mentioned = draft, table, mentioned

    def verb_phrase(self, here: Node, links: Sequence[Link]) -> str:
        """Word a chain of links as a verb phrase about the node `here`."""
        link, *rest = links
        forward = link.subject == here.id or link.object != here.id
        far = self._draft.node(link.object if forward else link.subject)
        rule = self._rule(link.property)
        template = (rule.says if forward else rule.reverse) or _template_from_label(
            link, forward=forward, is_person=self.noun(here) in _PEOPLE, goes_on=bool(rest)
        )
        subject_role, object_role = rule.ends
        role = object_role if forward else subject_role
        is_named = not (far.hidden or far.called or far.blur)
        again = far.id in self._mentioned and far.hidden and not far.blur
        self._mentioned.add(far.id)

        if link.property == "P166" and forward and is_named:
            template = next((t for p, t in _HONOURS.items() if re.match(p, far.label)), template)
        if "{a}" in template and is_named and not far.kind:
            wording = with_indefinite_article(far.label)
        else:
            wording = self.noun_phrase(far, role, again=again, bare=rule.bare and forward)
        if is_named and far.kind and far.kind.item == far.item:
            wording = self._widened(wording, far, template)
        if isinstance(far.value, Date) and not far.called:
            if link.property == "P571" and not _FOUNDED.search(self.noun(here)):
                template = "dates from {}"
            if not rule.says or template == "dates from {}":
                wording = re.sub(r"^(?:in|on) ", "", wording)
        details = ", ".join(self._qualifier_phrase(q) for q in link.qualifiers if q.told)
        if details:
            wording += f" ({details})" if rest or not wording[-1].isalnum() else f" {details}"
        if rest:
            wording = self._with_clause(
                wording, far, role, rest, aside=is_named or again or far.called
            )
        template = template.replace("{unit}", self.noun(here))
        return template.replace("{a}", "{}").replace("{}", wording.replace("\u200e", ""))

    def noun_phrase(
        self, node: Node, role: str = "", *, again: bool = False, bare: bool = False
    ) -> str:
        """Return the noun phrase for a node: its name, its blurred range, or a vague description.

        `again` means that the node was mentioned before, and `bare` that its name takes no article.
        """
        if node.called:
            return node.called
        if node.blur:
            return node.blur.label
        if not node.hidden:
            if isinstance(date := node.value, Date):
                return date.within(date.precision).label
            return node.label if bare or node.value else name_with_article(node.label, role)
        noun = self.noun(node, role)
        if again:
            is_answer = node.id == self._draft.answer_node
            return f"the {noun} in question" if is_answer else f"that same {noun}"
        return (
            "at a certain time" if isinstance(node.value, Date) else with_indefinite_article(noun)
        )

    def noun(self, node: Node, role: str = "") -> str:
        """Return the noun for a node's kind, as the author chose it or else as its links imply."""
        if isinstance(node.value, Date):
            return "date" if node.value.precision == "day" else node.value.precision
        if node.value:
            return "number" if isinstance(node.value, Number) else "text"
        if (kind := node.kind) and kind.item != node.item:
            if kind.how == "somewhere_in":
                return f"place in {name_with_article(kind.label)}"
            label = "person" if kind.item == HUMAN else kind.label
            return f"kind of {label}" if kind.how == "kind_of" else label
        roles = []
        for link in self._draft.links:
            if node.id in _ends(link):
                subject_role, object_role = self._rule(link.property).ends
                roles.append(object_role if link.object == node.id else subject_role)
        roles.append(role)
        return next((role for role in roles if role not in ("", "thing")), "thing")

    def _with_clause(
        self, wording: str, node: Node, role: str, links: Sequence[Link], *, aside: object
    ) -> str:
        """Extend a node's noun phrase with a clause that words its further links.

        With `aside`, the node is already identified, so the clause follows a comma.
        """
        clause, noun = self.verb_phrase(node, links), self.noun(node, role)
        is_person = noun in _PEOPLE or role in _PEOPLE
        if aside:
            return f"{wording}, {'who' if is_person else 'which'} {clause}"
        if (
            clause.startswith("is the ")
            and wording == with_indefinite_article(noun)
            and not node.kind
        ):
            return clause.removeprefix("is ")  # not "a place that is the birthplace of"
        if (passive := _PASSIVE.match(clause)) and " in " not in noun:
            return f"{wording} {clause[passive.end() :]}"
        return f"{wording} {'who' if is_person else 'that'} {clause}"

    def _widened(self, wording: str, node: Node, template: str) -> str:
        """Word a named node that also stands for the places inside it, or for its subclasses."""
        if node.kind and node.kind.how == "somewhere_in":  # "born in Paris" covers its districts
            return wording if template.endswith(" in {}") else f"{wording} or a place in it"
        return f"some kind of {node.label}"

    def _qualifier_phrase(self, qualifier: LinkQualifier) -> str:
        """Word one qualifier of a link."""
        node = self._draft.node(qualifier.node)
        template, wording = self._rule(qualifier.property).qualifies, self.noun_phrase(node)
        if "{nth}" in template:
            if wording.isdecimal():
                return template.replace("{nth}", ordinal(int(wording)))
        elif template:
            return template.replace("{}", wording)
        return f"with {wording} as the {qualifier.label}"

    def _rule(self, property_id: str | None) -> Rule:
        return self._table.get(property_id or "", Rule())


def _template_from_label(link: Link, *, forward: bool, is_person: bool, goes_on: bool) -> str:
    """Make a template from the link's own label, which may be a verb, a passive or a noun.

    `is_person` is said of the phrase's subject. `goes_on` means that a clause follows the far node,
    which must therefore come last.
    """
    label = link.label
    if _IS_VERB.match(label) and not label.startswith(("located", "named", "based")):
        return f"{label} {{}}" if forward else f"is what {{}} {label}"
    if _ENDS_OPEN.match(label):
        return f"is {label} {{}}" if forward else f"is what {{}} is {label}"
    if not forward:
        return f"is the {label} of {{}}"
    role = f"as {'their' if is_person else 'its'} {label}"
    return f"has {role} {{}}" if goes_on else f"has {{}} {role}"


def _ends(link: Link) -> tuple[str, str]:
    return link.subject, link.object


def _join_with_and(texts: Sequence[str]) -> str:
    """Join phrases into an English list, with commas and "and"."""
    return " and ".join(texts) if len(texts) < 3 else f"{', '.join(texts[:-1])}, and {texts[-1]}"
