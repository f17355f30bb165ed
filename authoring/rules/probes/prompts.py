"""The words of each probe. The solver adds its request for a reply in three lines.

A reply is stored under its prompt, so a change to these words has every probe asked again.
"""

from collections.abc import Sequence

from schemas.draft import Draft

OTHERS_LABEL = "Other candidates"

_FRAGMENTS = (
    "The quoted words are cut from a longer puzzle, so they may be fragments, and their pronouns "
    "may lack an antecedent."
)
_FROM_MEMORY = (
    "Work from memory, without searching. Give your single best guess as the exact answer, even "
    "if you are unsure."
)
_OTHERS = (
    f'End your explanation with "{OTHERS_LABEL}:" and up to four other names that could fit, '
    "separated by semicolons. If the quoted words are not in English, give each name in their "
    "language, and then in English in brackets."
)


def said_of_x(words: str) -> str:
    return f"Said of X: “{words}”"


def leading_to_x(words: str, subject: str = "") -> str:
    """Return the line for words that are said of another node, and that introduce X."""
    return f"Said of {subject or 'someone or something else'}, and referring to X: “{words}”"


def with_referent(line: str, name: str) -> str:
    """Add to a line the name that its words lead to."""
    return f"{line} (this refers to {name})"


def identity_prompt(kind: str, lines: Sequence[str]) -> str:
    """Return the prompt that asks who or what some words describe."""
    return (
        f"{_about_x(kind, lines)}\n\nWho or what is X? {_FROM_MEMORY} Only if so many fit that no "
        "guess is better than another, give the exact answer: many\n"
        "If you recognise the other people or things that the words refer to, name them in your "
        f"explanation. {_OTHERS}"
    )


def link_prompt(kind: str, line: str) -> str:
    """Return the prompt that names one end of a link, and asks for the other."""
    return (
        f"{_about_x(kind, [line])}\n\nWho or what is X? {_FROM_MEMORY} Only if you have no guess, "
        f"give the exact answer: unknown\n{_OTHERS}"
    )


def closing_prompt(name: str, lines: Sequence[str], closing: str) -> str:
    """Return the prompt that names the last node before the answer, and asks for the answer."""
    return (
        f"{_about_x(name, lines)}\n\nThe puzzle ends: “{closing}”\n\nWhat is its answer? "
        f"{_FROM_MEMORY} Only if you have no guess, give the exact answer: unknown\n{_OTHERS}"
    )


def evidence_prompt(draft: Draft) -> str:
    """Return the prompt that asks a model to answer from the cited quotes alone."""
    quotes = (
        f"- {draft.source(citation.source).title}: {citation.quote}"
        for citation in draft.used_citations
    )
    return "Answer from these passages alone.\n" + "\n".join(quotes) + f"\n\n{draft.question}"


def _about_x(what: str, lines: Sequence[str]) -> str:
    what = what or "one particular person, place, work, organisation or other thing"
    return "\n".join([f"{_FRAGMENTS} X is {what}.", "", *(f"- {line}" for line in lines)]).strip()
