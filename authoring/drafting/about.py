"""Turns what drafts should be about, a topic or a few words, into searches and into items."""

from authoring.outside.graph.batch_work import batch_work
from authoring.rules.text.words import fold
from authoring.workspace import Workspace
from schemas.graph import Statement
from schemas.sets import OTHER_TOPIC, QuestionSet

_PHRASES_OF_TOPICS = {
    "Film and TV": ("film director", "actor", "film", "television series"),
    "Science and technology": ("engineer", "botanist", "chemist", "inventor", "astronomer"),
    "Art": ("painter", "sculptor", "novelist", "poet", "architect"),
    "History": ("military officer", "shipwreck", "battle", "historian"),
    "Sports": ("association football player", "cricketer", "athlete", "sports club"),
    "Music": ("composer", "singer", "musical group", "album"),
    "Video games": ("video game", "video game developer"),
    "Geography": ("village", "lighthouse", "river", "island"),
    "Politics": ("politician", "diplomat", "mayor"),
    OTHER_TOPIC: ("business", "school", "newspaper"),
}
"""A topic's own name finds only famous, general pages. These find particular people and things."""
_MOST_NAMESAKES = _MOST_SUBCLASSES = 3
_MOST_NEIGHBOURS = 300


def topic_named(question_set: QuestionSet, text: str) -> str:
    """Return the set's topic that a text names, or "" if it names none."""
    return next((topic for topic in question_set.topics if fold(topic) == fold(text)), "")


def phrases_for(question_set: QuestionSet, text: str) -> tuple[str, ...]:
    """Return what to search for: the kinds of subject that a usual topic has, or else the text."""
    return _PHRASES_OF_TOPICS.get(topic_named(question_set, text), (text.strip(),))


def items_about(workspace: Workspace, phrase: str, language: str) -> list[str]:
    """Return the ids of the items that have a name, and of those whose facts lead to them.

    So "painters" gives those whose occupation that is, and a town gives those who were born there.
    The address of a Wikipedia article gives its item alone.
    """
    graph = workspace.graph
    with batch_work():
        if "://" in phrase:
            item = graph.by_article(phrase)
            return [item.id] if item else []
        for name in _singular_forms(phrase):
            found = graph.search(name, language=language)
            if named := [one.id for one in found if fold(name) in map(fold, one.known_as)]:
                return _with_neighbours(workspace, named[:_MOST_NAMESAKES])
    return []


def _with_neighbours(workspace: Workspace, ids: list[str]) -> list[str]:
    """Add the items whose facts lead to these, or to their first few subclasses."""

    def leading_to(item_ids: list[str]) -> list[Statement]:
        graph = workspace.graph
        return [one for id_ in item_ids for one in graph.incoming(id_, limit=_MOST_NEIGHBOURS)]

    near = leading_to(ids)
    subclasses = [one.subject.id for one in near if one.property.id == "P279"]
    far = leading_to(subclasses[:_MOST_SUBCLASSES])
    return list(dict.fromkeys((*ids, *(one.subject.id for one in (*near, *far)))))


def _singular_forms(phrase: str) -> list[str]:
    """Return a phrase as it is, and then as it would be if it were an English plural."""
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    forms = (phrase.removesuffix(old) + new for old, new in endings if phrase.endswith(old))
    return [form for form in (phrase, *forms) if fold(form)]
