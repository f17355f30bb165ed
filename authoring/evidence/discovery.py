"""Helps an author to find more pages: for a link or a clue, or that mention a name.

In this module, `part` is the id of the link or sentence clue that the author is working on, or
else `THE_ANSWER`.
"""

import re

from authoring.errors import InputError
from authoring.evidence.claims import nodes_of_part
from authoring.outside.corpus import SNIPPET_LENGTH, Corpus
from authoring.outside.search.engines import FIRST_PAGE_SIZE, search
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_question
from authoring.rules.text.addresses import without_tracking
from authoring.rules.text.names import find_names
from authoring.rules.text.sentence_ends import sentence_spans
from authoring.rules.text.words import collapse_spaces, keywords
from authoring.work.disclosure import Material, require_allowed
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.sources import THE_ANSWER, FirstPage, Hit
from schemas.trail import Node

_QUOTED = re.compile(r'["“「]([^"“”「」]*\w[^"“”「」]*)["”」]')


def search_for_evidence(
    workspace: Workspace, actor: Actor, question_id: str, query: str
) -> FirstPage:
    """Run an author's own search for evidence. The search check never sees its results."""
    with workspace.database.transaction(writes=False) as db:
        set_name = find_question(db, actor, question_id, Action.WRITE).set_name
        require_allowed(db, Material(set_name, question_id), workspace.settings.search.engine)
    if not query.strip():
        raise InputError("Type what to search for.")
    return search_with_phrases(workspace, query)


def search_with_phrases(workspace: Workspace, query: str) -> FirstPage:
    """Search, with the pages that have the query's quoted phrases first.

    A web engine does that itself. The corpus takes no operators, and the search check relies on it.
    """
    page = search(workspace.settings.search, workspace.root, query)
    if (exact := hits_with_phrases(workspace, query)) is None:
        return page
    hits = {hit.url: hit for hit in exact}
    hits |= {hit.url: hit for hit in page.hits if hit.url not in hits}
    return page.but(hits=tuple(hits.values())[:FIRST_PAGE_SIZE])


def hits_with_phrases(workspace: Workspace, query: str) -> list[Hit] | None:
    """Return the corpus's pages that have the query's quoted phrases.

    The result is None if the query quotes nothing, or the corpus is not the engine.
    """
    phrases = _QUOTED.findall(query)
    if workspace.settings.search.engine != "corpus" or not phrases:
        return None
    return [
        Hit(url=found.url, title=found.title, snippet=sentence)
        for found in Corpus(workspace.root).with_phrases(phrases, query, FIRST_PAGE_SIZE)
        if (sentence := _sentence_naming(found.text, phrases[0]))
    ]


def mentions_elsewhere(
    workspace: Workspace, actor: Actor, question_id: str, name: str, draft: Draft
) -> list[Hit]:
    """Search for a name as a phrase, leaving out the draft's own sources.

    The hits that are seen to mention it come first. Where the corpus holds the page, the snippet is
    the sentence that mentions it, and a page that does not is left out.
    """
    name = collapse_spaces(name.replace('"', " "))
    hits = search_for_evidence(workspace, actor, question_id, f'"{name}"' if name else "").hits
    corpus, own = Corpus(workspace.root), set(map(page_key, draft.source_addresses))
    if workspace.settings.search.engine == "corpus":  # The draft's own may fill a first page.
        documents = corpus.with_phrases([name], name, FIRST_PAGE_SIZE + len(own))
        hits = (*(Hit(url=found.url, title=found.title) for found in documents), *hits)
    mentioning, others = [], []
    for key, hit in {page_key(hit.url): hit for hit in hits}.items():
        if key in own:
            continue
        document = corpus.get(hit.url)
        if document and (sentence := _sentence_naming(document.text, name)):
            mentioning.append(hit.but(snippet=sentence))
        elif find_names(f"{hit.title}\n{hit.snippet}", [name]):
            mentioning.append(hit)
        elif not document:
            others.append(hit)
    return [*mentioning, *others][:FIRST_PAGE_SIZE]


def page_key(url: str) -> str:
    """Return what the usual spellings of a page's address have in common."""
    return without_tracking(url).split("://")[-1].split("#")[0].removeprefix("www.").rstrip("/")


def _sentence_naming(text: str, name: str) -> str:
    """Return the first sentence that mentions a name, cut to a snippet's length, or else ""."""
    if not (mentions := find_names(text, [name])):
        return ""
    _, start, end = mentions[0]
    spans = [span for span in sentence_spans(text) if span[0] < end and start < span[1]]
    first, last = max(spans[0][0], start - SNIPPET_LENGTH), min(spans[-1][1], end + SNIPPET_LENGTH)
    before, after = "… " if first > spans[0][0] else "", " …" if last < spans[-1][1] else ""
    return before + collapse_spaces(text[first:last]) + after


def suggested_searches(draft: Draft, node: Node | None, part: str | None) -> list[str]:
    """Suggest search queries: for the link or clue `part`, for the node, and for other media."""
    queries: list[str] = []
    if part == THE_ANSWER:
        queries += draft.answers[:1]
    elif part:
        ends = " ".join(end.label for end in nodes_of_part(draft, part))
        clue_keywords = next(
            (" ".join(keywords(clue.text)[:8]) for clue in draft.clues if clue.id == part), ""
        )
        queries.append(f"{ends} {clue_keywords}".strip())
    if node:
        queries += [f"{node.label} {suffix}".strip() for suffix in ("", "archive", "pdf", "video")]
    return list(dict.fromkeys(queries))


def references_for(draft: Draft, node: Node | None, part: str | None) -> dict[str, str]:
    """Return the unsaved addresses that the graph cites, each with what it is a source for.

    The references of the link `part` come first, then those of the node's links, then Wikipedia
    articles.
    """
    links = [link for link in draft.links if node and node.id in (link.subject, link.object)]
    links = [link for link in draft.links if link.id == part] + links
    found: dict[str, str] = {}
    for link in links:
        for url in link.references:
            found.setdefault(url, draft.says(link))
    for about in (*(nodes_of_part(draft, part) if part else ()), node):
        if about and about.article:
            found.setdefault(about.article, f"The article on {about.label}")
    saved = {source.url for source in draft.sources}
    return {url: about for url, about in found.items() if url not in saved}
