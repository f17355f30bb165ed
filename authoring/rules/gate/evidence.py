"""`evidence`: every clue is cited, by enough independent publishers and with enough variety."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from authoring.rules.gate import keys
from authoring.rules.gate.case import Case
from authoring.rules.gate.declaration import Check
from authoring.rules.gate.independence import voices
from authoring.rules.text.words import counted
from schemas.draft import Draft
from schemas.gate import Result
from schemas.records import Support, Tick
from schemas.sources import GRAPH_STATEMENT, Citation, Source
from schemas.trail import Clue


@dataclass(frozen=True)
class Doubt:
    """Something that rests on the author's word, and counts once a verifier ticks it."""

    key: str
    text: str
    part: str = ""
    """The link or clue that it bears on, if only one."""


def check(case: Case) -> Result:
    if not any(clue.needs_citing for clue in case.draft.clues):
        return Result(status="failed", reason="Add a clue: a fact or a sentence.")
    if lacking := _lacking(case, ()):
        return Result(status="failed", reason=lacking)
    for citation in unjudged(case)[:1]:
        if asked := support_of(case, citation):
            return Result(status="inconclusive", reason=f"{asked.problem} Run the checks again.")
        return Result(status="not_run", reason="Run the checks, to have the judge read the quotes.")
    if (unticked := open_doubts(case)) and _lacking(case, unticked):
        reason = f"A verifier must tick {counted(len(unticked), 'claim')} about its sources."
        return Result(status="not_run", reason=reason, waits=True)
    publishers = counted(voices(case.draft, _kept_sources(case, unticked)), "publisher")
    return Result(status="passed", reason=f"Every clue is cited, from {publishers} in all.")


def publishers_of(case: Case, part: str, unticked: Collection[str] = ()) -> int:
    """Of a link or a sentence. A sole primary source stands for as many as are needed."""
    draft, citations = case.draft, _counting(case, (part,), unticked)
    for one in citations:
        if one.sole and _key("sole", draft, one) not in unticked:
            return max(case.protocol.publishers, 1)
    if len(citations) < 2:
        return len(citations)
    return voices(draft, [draft.source(one.source) for one in citations])


def least_cited(case: Case, clue: Clue) -> tuple[int, str]:
    """The fewest publishers behind any part of a clue, and that part."""
    return min(
        ((publishers_of(case, part), part) for part in clue.needs_citing), key=lambda p: p[0]
    )


def diversity(case: Case, unticked: Collection[str] = ()) -> dict[str, list[str]]:
    """What the sources of the kept clues add up to, the anchor video aside."""
    clip = case.draft.video.video.sha256 if case.draft.video else ""
    sources = [source for source in _kept_sources(case, unticked) if source.sha256 != clip]
    kinds = [
        source.correction
        if source.correction and _correction_key(source) not in unticked
        else source
        for source in sources
    ]
    return {
        "publishers": sorted({source.publisher for source in sources}),
        "modalities": sorted({kind.modality for kind in kinds}),
        "formats": sorted({source.format for source in sources}),
        "kinds of access": sorted({kind.access for kind in kinds}),
    }


def doubts(case: Case) -> list[Doubt]:
    return list({doubt.key: doubt for doubt in _doubts(case)}.values())


def open_doubts(case: Case) -> set[str]:
    return {doubt.key for doubt in doubts(case) if not case.bodies(Tick, [doubt.key])}


def support_key(draft: Draft, citation: Citation) -> str:
    return _key("support", draft, citation)


def support_of(case: Case, citation: Citation) -> Support | None:
    """The judge's latest word on a citation."""
    said = case.bodies(Support) and case.bodies(Support, [support_key(case.draft, citation)])
    return said[-1] if said else None


def unjudged(case: Case) -> list[Citation]:
    """The quotes on which a judge that is set has yet to give a verdict."""
    return [
        citation
        for citation in (case.draft.kept_citations if case.judge else ())
        if not citation.described
        and case.draft.source(citation.source).format != GRAPH_STATEMENT
        and (not (support := support_of(case, citation)) or support.problem)
    ]


def _lacking(case: Case, unticked: Collection[str]) -> str:
    needed, variety = case.protocol.publishers, case.protocol.variety
    if numbers := {
        str(number): None
        for number, clue in enumerate(case.draft.clues, 1)
        for part in clue.needs_citing
        if publishers_of(case, part, unticked) < needed
    }:
        by = f" from {needed} independent publishers" * (needed > 1)
        return f"Cite clue{'s' * (len(numbers) > 1)} {', '.join(numbers)}{by}."
    spread = list(diversity(case, unticked).items())[1:] if variety > 1 else []
    narrow = [f"{variety} {name}" for name, values in spread if variety > len(values)]
    return f"Cite more varied sources: at least {', '.join(narrow)}." if narrow else ""


def _doubts(case: Case) -> Iterator[Doubt]:
    draft, judged = case.draft, bool(case.bodies(Support))
    for citation in draft.kept_citations:
        source, part = draft.source(citation.source), citation.supports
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
            yield Doubt(_key("sole", draft, citation), text, part)
        if said := source.correction:
            text = f"{source.title} is {said.modality}, reached by {said.access}. {source.steps}"
            yield Doubt(_correction_key(source), text.strip())


def _counting(case: Case, parts: Iterable[str], unticked: Collection[str]) -> list[Citation]:
    draft = case.draft
    if not unticked:
        return draft.citations_of(*parts)
    return [
        one
        for one in draft.citations_of(*parts)
        if support_key(draft, one) not in unticked
        and _origin_key(draft.source(one.source)) not in unticked
    ]


def _origin_key(source: Source) -> str:
    return keys.digest("origin", source.sha256, source.final_url, source.via)


def _kept_sources(case: Case, unticked: Collection[str]) -> list[Source]:
    parts = [part for clue in case.draft.clues for part in clue.needs_citing]
    return [case.draft.source(one.source) for one in _counting(case, parts, unticked)]


def _key(about: str, draft: Draft, citation: Citation) -> str:
    claim, saved = draft.claim(citation.supports), draft.source(citation.source).sha256
    return keys.digest(about, claim, saved, citation.quote)


def _correction_key(source: Source) -> str:
    return keys.digest(source.sha256, source.correction)


CHECK = Check(
    rule=check,
    is_demanded=lambda protocol: protocol.publishers > 0,
    waiver_key=keys.review_key,
    calls_module="quote_support",
    refusal=lambda case: case.services.judge_refusal() if unjudged(case) else "",
    grades_answers=False,
    mended_under="Evidence",
)
