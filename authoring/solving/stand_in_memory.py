"""How the stand-in model of a practice workspace answers probes, and questions without searching.

It "remembers" the invented encyclopedia's articles on people, and nothing else. Only the well known
have one. It is given nothing that a prompt does not hold.
"""

import re
from collections import Counter

from authoring.outside.corpus import Corpus, IndexedDocument
from authoring.rules.probes.planning import PlannedProbe
from authoring.rules.probes.prompts import OTHERS_LABEL
from authoring.rules.text.quotes import sentences
from authoring.rules.text.words import fold, keywords
from authoring.workspace import Workspace

_IN_EVERY_ARTICLE_ON_A_PERSON = "was a Velorian"
_MOST_RECALLED = 4
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*")


def recall(workspace: Workspace, probe: PlannedProbe) -> str:
    """Return the stand-in's reply to a probe, in the solver's three lines."""
    corpus = Corpus(workspace.root)
    if probe.kind == "evidence":
        explanation, answer = "I picked a name from the passages.", _name_in(probe.prompt)
    elif probe.given:
        explanation, answer = _recall_life(corpus, probe.given.label, probe.words), "unknown"
        explanation += f" {OTHERS_LABEL}: none"
    else:
        answer, *others = _recall_people(corpus, probe.words) or ["many"]
        explanation = f"I remember only the well known. {OTHERS_LABEL}: {'; '.join(others)}"
    return _three_lines(explanation, answer)


def guess(workspace: Workspace, question: str) -> str:
    """Return the stand-in's closed-book reply to a question, in the solver's three lines."""
    likeliest = _articles(Corpus(workspace.root), question, 1)
    answer = likeliest[0].title if likeliest else "I don't know"
    return _three_lines("I did not search, and remember only the well known.", answer)


def name_on_page(page: IndexedDocument, question: str) -> str:
    """Return a page's title if that is a name, or else its first full name not in the question.

    A headline or a book's title is no answer, and without a judge a person would have to grade it.
    """
    if _NAME.fullmatch(page.title) and not page.title.startswith("The "):
        return page.title
    names = (n for n in _NAME.findall(f"{page.title}.\n{page.text}") if not n.startswith("The "))
    last_in_title = [page.title, *_NAME.findall(page.title)][-1]
    return next((name for name in names if " " in name and name not in question), last_in_title)


def _three_lines(explanation: str, answer: str) -> str:
    return f"Explanation: I am a stand-in. {explanation}\nExact Answer: {answer}\nConfidence: 50%"


def _articles(corpus: Corpus, query: str, limit: int) -> list[IndexedDocument]:
    return corpus.with_phrases([_IN_EVERY_ARTICLE_ON_A_PERSON], query, limit)


def _share_found(words: str, text: str) -> float:
    """Return the share of the keywords among these words that a text has."""
    wanted = set(fold(" ".join(keywords(words))).split())
    return len(wanted & set(fold(text).split())) / max(len(wanted), 1)


def _recall_people(corpus: Corpus, clues: tuple[str, ...]) -> list[str]:
    """List the people whose articles have most of the words of every clue, the likeliest first."""
    return [
        article.title
        for article in _articles(corpus, " ".join(clues), _MOST_RECALLED)
        if all(_share_found(words, article.text) > 0.5 for words in clues)
    ]


def _recall_life(corpus: Corpus, name: str, clues: tuple[str, ...]) -> str:
    """Return the sentences of a person's article that share a word with the clues."""
    lives = (one.text for one in _articles(corpus, name, _MOST_RECALLED) if one.title == name)
    related = (one for one in sentences(next(lives, "")) if _share_found(" ".join(clues), one))
    return " ".join(" ".join(related).split()) or "I remember nothing of that."


def _name_in(prompt: str) -> str:
    """Pick a name that only the quotes have: the commonest for a "who", or else the last."""
    passages, _, question = prompt.rpartition("\n\n")
    quotes = (line.partition(": ")[2] for line in passages.splitlines())
    names = [found[0] for found in _NAME.finditer("\n".join(quotes)) if found[0] not in question]
    if not names:
        return "unknown"
    is_of_person = re.search(r"\bWho\b|\bperson (?!in the video)", question)
    return Counter(names).most_common(1)[0][0] if is_of_person else names[-1]
