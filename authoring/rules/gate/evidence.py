"""The `evidence` check requires real quotes for the answer and every clue, from enough sources."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from authoring.rules.gate import answer_evidence, keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.independence import count_publishers, independent_publishers
from authoring.rules.gate.quotes import standing_of
from authoring.rules.gate.separation import by_verifiers
from authoring.rules.text.words import collapse_spaces, pluralise
from authoring.rules.trail.item_names import misnamings
from schemas.draft import Draft
from schemas.gate import Result
from schemas.records import Support, Tick
from schemas.sources import GRAPH_STATEMENT, THE_ANSWER, Citation, Source
from schemas.trail import Clue

CITE_THE_ANSWER = "Cite the answer, or add a worked step that shows how it is worked out."


@dataclass(frozen=True)
class Doubt:
    """A claim about a source that rests on the author's word until a verifier confirms it."""

    key: str
    text: str
    part: str = ""
    """The id of the link, clue or answer that the claim is about, or "" for a whole source."""


def check(case: Case) -> Result:
    if not any(clue.needs_citing for clue in case.draft.clues):
        return Result(status="failed", reason="Add a clue: a fact or a sentence.")
    if lacking := " ".join(misnamings(case.draft)) or _false_quote(case) or _shortfall(case, ()):
        return Result(status="failed", reason=lacking)
    if waiting := unjudged_citations(case):
        if failed_try := support_of(case, waiting[0]):
            return Result(
                status="inconclusive", reason=f"{failed_try.problem} Run the checks again."
            )
        return Result(status="not_run", reason="Run the checks, to have the judge read the quotes.")
    unticked = open_doubts(case)
    unheld = unticked and unticked & {_quote_key(case.draft, one) for one in relied_on(case.draft)}
    if unheld or (unticked and _shortfall(case, unticked)):
        reason = f"A verifier must tick {pluralise(len(unticked), 'claim')} about its sources."
        if unheld:
            reason += f" This workspace lacks the source of {pluralise(len(unheld), 'quote')}."
        if unheld_statements(case):
            reason += " Running the checks looks for statements in the graph."
        return Result(status="not_run", reason=reason, waits=True)
    publishers = pluralise(
        count_publishers(case.draft, _counted_sources(case, unticked)), "publisher"
    )
    return Result(status="passed", reason=f"Every clue is cited, from {publishers} in all.")


def relied_on(draft: Draft) -> list[Citation]:
    """List the citations of the clues and the answer, and any others that show the answer."""
    used = draft.used_citations
    if len(used) == len(draft.citations):
        return used
    showing = answer_evidence.citations_showing_answer(draft)
    return list(
        dict.fromkeys((*used, *(showing or answer_evidence.citations_showing_alias(draft))))
    )


def unheld_statements(case: Case) -> list[Citation]:
    """List the cited statements of the graph that nothing in this workspace has verified."""
    return [
        citation
        for citation in relied_on(case.draft)
        if case.draft.source(citation.source).format == GRAPH_STATEMENT
        and standing_of(case, citation) == "source not held"
    ]


def has_evidence_for_answer(case: Case, unticked: Collection[str] = ()) -> bool:
    """Tell whether a citation or a cue shows the answer, or a worked step leads to it.

    Whatever rests on a doubt whose key is in `unticked` is left out.
    """
    draft = case.draft
    if answer_evidence.is_worked_out(draft):
        return True
    if any(
        not citation.described or support_key(draft, citation) not in unticked
        for citation in answer_evidence.citations_showing_answer(draft)
    ):
        return True
    return any(doubt.key not in unticked for doubt in _answer_doubts(draft))


def count_part_publishers(case: Case, part: str, unticked: Collection[str] = ()) -> int:
    """Count the independent publishers that are cited for one link or sentence clue.

    A sole primary source counts as all the publishers that the protocol needs. `unticked` holds the
    keys of unconfirmed doubts, and whatever rests on those doubts is not counted.
    """
    draft, citations = case.draft, _counted_citations(case, (part,), unticked)
    for citation in citations:
        if citation.sole and _citation_key("sole", draft, citation) not in unticked:
            return max(case.protocol.publishers, 1)
    if len(citations) < 2:
        return len(citations)
    return count_publishers(draft, [draft.source(citation.source) for citation in citations])


def least_cited_part(case: Case, clue: Clue) -> tuple[int, str]:
    """Return the publisher count and the id of the clue's part that has the fewest publishers."""
    return min(
        ((count_part_publishers(case, part), part) for part in clue.needs_citing),
        key=lambda p: p[0],
    )


def still_to_cite(case: Case) -> list[str]:
    """List the ids of the clues that are not cited enough, then `THE_ANSWER` if it is not."""
    needed = case.protocol.publishers or 1
    clues = [clue for clue in case.draft.clues if clue.needs_citing]
    lacking = [clue.id for clue in clues if least_cited_part(case, clue)[0] < needed]
    is_answer_lacking = case.draft.answer.strip() and not has_evidence_for_answer(case)
    return [*lacking, THE_ANSWER] if is_answer_lacking else lacking


def source_variety(case: Case, unticked: Collection[str] = ()) -> dict[str, list[str]]:
    """List the independent publishers, modalities, formats and kinds of access of the clues.

    The anchor video is left out, and so is whatever rests on a doubt whose key is in `unticked`.
    """
    clip = case.draft.video.video.sha256 if case.draft.video else ""
    sources = [source for source in _counted_sources(case, unticked) if source.sha256 != clip]
    kinds = [
        source.correction
        if source.correction and _correction_key(source) not in unticked
        else source
        for source in sources
    ]
    return {
        "publishers": independent_publishers(case.draft, sources),
        "modalities": sorted({kind.modality for kind in kinds}),
        "formats": sorted({source.format for source in sources}),
        "kinds of access": sorted({kind.access for kind in kinds}),
    }


def doubts(case: Case) -> list[Doubt]:
    """List the claims about the draft's sources that a verifier is asked to confirm, once each."""
    return list({doubt.key: doubt for doubt in _doubts(case)}.values())


def open_doubts(case: Case) -> set[str]:
    """Return the keys of the doubts that no verifier has confirmed yet."""
    return {doubt.key for doubt in doubts(case) if not by_verifiers(case, Tick, [doubt.key])}


def support_key(draft: Draft, citation: Citation) -> str:
    """Return the key for records on whether this citation supports its claim."""
    key, working = _citation_key("support", draft, citation), working_for(draft, citation)
    return keys.digest(key, working) if working else key


def working_for(draft: Draft, citation: Citation) -> str:
    """Return the author's reasoning from a quote to the clues that it is cited for, or ""."""
    workings = (clue.working for clue in draft.clues if citation.supports in clue.needs_citing)
    return collapse_spaces(" ".join(workings))


def support_of(case: Case, citation: Citation) -> Support | None:
    """Return the judge's latest verdict on whether a citation supports its claim, if any."""
    verdicts = case.bodies(Support) and case.bodies(Support, [support_key(case.draft, citation)])
    return verdicts[-1] if verdicts else None


def unjudged_citations(case: Case) -> list[Citation]:
    """List the quotes that still need the judge's verdict. With no judge set, there are none."""
    return [
        citation
        for citation in (case.draft.clue_citations if case.judge else ())
        if not citation.described
        and case.draft.source(citation.source).format != GRAPH_STATEMENT
        and (not (support := support_of(case, citation)) or support.problem)
    ]


def _false_quote(case: Case) -> str:
    """Describe the first quote that its source does not have, or return "" if there is none."""
    draft = case.draft
    for citation in draft.citations:
        if standing_of(case, citation) == "not in its source":
            quote = f"{citation.quote[:80]}…" if len(citation.quote) > 80 else citation.quote
            title, claim = draft.source(citation.source).title, draft.claim(citation.supports)
            return (
                f"The saved copy of “{title}” does not bear out “{quote}”, which is cited for "
                f"“{claim}”. Undo that citation, and cite the source's own words."
            )
    return ""


def _shortfall(case: Case, unticked: Collection[str]) -> str:
    """Say which citations or what variety the draft still lacks, or return "" if it has enough."""
    needed, variety = case.protocol.publishers, case.protocol.variety
    if numbers := {
        str(number): None
        for number, clue in enumerate(case.draft.clues, 1)
        for part in clue.needs_citing
        if count_part_publishers(case, part, unticked) < needed
    }:
        by = f" from {needed} independent publishers" if needed > 1 else ""
        noun = "clues" if len(numbers) > 1 else "clue"
        return f"Cite {noun} {', '.join(numbers)}{by}."
    if not has_evidence_for_answer(case, unticked):
        return CITE_THE_ANSWER
    spread = list(source_variety(case, unticked).items())[1:] if variety > 1 else []
    narrow = [f"{variety} {name}" for name, values in spread if variety > len(values)]
    return f"Cite more varied sources: at least {', '.join(narrow)}." if narrow else ""


def _doubts(case: Case) -> Iterator[Doubt]:
    draft, judged = case.draft, bool(case.bodies(Support))
    for citation in relied_on(draft):
        source, part = draft.source(citation.source), citation.supports
        if standing_of(case, citation) == "source not held":
            where = source.final_url or source.title
            text = f"No copy is held here, but {where} really says: {citation.quote}"
            yield Doubt(_quote_key(draft, citation), text, part)
        if citation.described:
            yield Doubt(
                support_key(draft, citation), f"{source.title} shows: {citation.quote}", part
            )
        elif judged and (support := support_of(case, citation)) and support.verdict != "supported":
            text = f"The quote from {source.title} supports it, although the judge does not say so."
            yield Doubt(support_key(draft, citation), text, part)
        if source.via == "upload" and case.protocol.publishers > 1:
            text = (
                f"{source.title} really comes from {source.final_url or 'a publisher of its own'}."
            )
            yield Doubt(_origin_key(source), text)
        if citation.sole:
            text = f"{source.title} is a sole primary source: {citation.sole}"
            yield Doubt(_citation_key("sole", draft, citation), text, part)
        if correction := source.correction:
            text = (
                f"{source.title} is {correction.modality}, reached by {correction.access}. "
                f"{source.steps}"
            )
            yield Doubt(_correction_key(source), text.strip())
    yield from _answer_doubts(draft)


def _answer_doubts(draft: Draft) -> Iterator[Doubt]:
    """Yield what a verifier can confirm when only an alias or a video's cue shows the answer."""
    if answer_evidence.is_worked_out(draft) or answer_evidence.citations_showing_answer(draft):
        return
    for citation, alias in answer_evidence.citations_showing_alias(draft).items():
        title = draft.source(citation.source).title
        text = f"“{alias}” means the answer, {draft.answer}, where {title} has: {citation.quote}"
        yield Doubt(keys.digest("alias", draft.answer, alias, citation.quote), text, THE_ANSWER)
    for cue in answer_evidence.cues_showing_answer(draft):
        clip = draft.video and draft.video.video.sha256
        text = f"The video gives the answer at {cue.start:g} s: {cue.what}"
        yield Doubt(keys.digest("cue", draft.answer, clip, cue), text, THE_ANSWER)


def _counted_citations(
    case: Case, parts: Iterable[str], unticked: Collection[str]
) -> list[Citation]:
    """Return the citations of these parts, except those that rest on an unconfirmed doubt."""
    draft = case.draft
    if not unticked:
        return draft.citations_of(*parts)
    return [
        citation
        for citation in draft.citations_of(*parts)
        if support_key(draft, citation) not in unticked
        and _origin_key(draft.source(citation.source)) not in unticked
    ]


def _quote_key(draft: Draft, citation: Citation) -> str:
    return keys.digest(_citation_key("quote", draft, citation), draft.source(citation.source).url)


def _origin_key(source: Source) -> str:
    return keys.digest("origin", source.sha256, source.final_url, source.via)


def _counted_sources(case: Case, unticked: Collection[str]) -> list[Source]:
    """Return the source of each citation that counts for one of the draft's clues."""
    parts = [part for clue in case.draft.clues for part in clue.needs_citing]
    return [
        case.draft.source(citation.source) for citation in _counted_citations(case, parts, unticked)
    ]


def _citation_key(about: str, draft: Draft, citation: Citation) -> str:
    claim, saved = draft.claim(citation.supports), draft.source(citation.source).sha256
    return keys.digest(about, claim, saved, citation.quote)


def _correction_key(source: Source) -> str:
    return keys.digest(source.sha256, source.correction)


CHECK = Check(
    title="Evidence",
    rule=check,
    is_demanded=lambda protocol: protocol.publishers > 0,
    waiver_key=keys.review_key,
    calls_module="quote_support",
    refusal=lambda case: case.services.judge_refusal() if unjudged_citations(case) else "",
    grades_answers=False,
    mended_under="Evidence",
)
