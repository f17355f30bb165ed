"""What a solver spent, how its samples ended, and how it used its tools."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from statistics import fmean
from typing import NamedTuple

from authoring.evaluation.results import Sample
from schemas.records import Call, Reply

EFFORTS: dict[str, Callable[[Reply], float | None]] = {
    "tokens": lambda reply: reply.input_tokens + reply.output_tokens or None,
    "cost": lambda reply: reply.cost,
    "calls": lambda reply: len(reply.trace) or (0 if reply.solver.model else None),
    "seconds": lambda reply: reply.seconds or None,
}
"""The measures of a reply's effort, by name. Each gives None if the reply does not record it."""
_TOOLS = {
    "search": "search web_search search_text search_images read_page",
    "browser": "go_to read_browser list_controls click fill press_key scroll screenshot "
    "list_downloads read_download",
    "video": "search_videos read_frames read_subtitles",
}
_KINDS = {tool: kind for kind, tools in _TOOLS.items() for tool in tools.split()}


class SampleCount(NamedTuple):
    """A number of samples, and how many of them were correct."""

    samples: int
    right: int


class ToolUse(NamedTuple):
    """How one kind of tool was used.

    A streak is an unbroken series of calls to that kind of tool within one sample.
    """

    calls: int
    failed: int
    streaks: int
    longest: int


@dataclass(frozen=True)
class Behaviour:
    """Statistics on a run's effort, on how its samples ended, and on its tool calls."""

    effort: dict[str, float | None]
    """The mean of each measure in `EFFORTS`, over the samples that record it."""
    endings: dict[str, SampleCount]
    by_calls: dict[str, SampleCount]
    """The samples, grouped by how many tool calls they made."""
    tools: dict[str, ToolUse]
    failed_calls: float | None
    failed_time: float | None
    """The share of the time in tool calls that went on calls that failed."""
    after_failure: dict[str, int]
    """How often the solver made each kind of move after a failed call."""


def behaviour(samples: Sequence[Sample]) -> Behaviour:
    """Compute the statistics on effort, endings and tool calls for a run's samples."""
    replies = [sample.reply for sample in samples]
    calls = [call for reply in replies for call in reply.trace]
    failed = [call for call in calls if call.failure]
    seconds = sum(call.seconds for call in calls)
    effort = {}
    for name, measure in EFFORTS.items():
        known = [value for value in map(measure, replies) if value is not None]
        effort[name] = fmean(known) if known else None
    after = Counter(
        _next_move(call, following)
        for reply in replies
        for call, following in zip_longest(reply.trace, reply.trace[1:])
        if call.failure
    )
    return Behaviour(
        effort=effort,
        endings=_count_by_label(
            samples, lambda s: "error" if s.outcome == "error" else s.reply.ended
        ),
        by_calls=_count_by_label(
            sorted(samples, key=lambda sample: len(sample.reply.trace)), _call_count_label
        ),
        tools=_uses(replies),
        failed_calls=len(failed) / len(calls) if calls else None,
        failed_time=sum(call.seconds for call in failed) / seconds if seconds else None,
        after_failure=dict(after.most_common()),
    )


def _kind(call: Call) -> str:
    return _KINDS.get(call.tool, "other")


def _count_by_label(
    samples: Sequence[Sample], label: Callable[[Sample], str]
) -> dict[str, SampleCount]:
    hits = defaultdict(list)
    for sample in samples:
        hits[label(sample)].append(sample.outcome == "correct")
    return {name: SampleCount(len(row), sum(row)) for name, row in hits.items()}


def _call_count_label(sample: Sample) -> str:
    """Label a sample by its number of tool calls: "0", "1", "2 to 3", "4 to 7" and so on."""
    bits = len(sample.reply.trace).bit_length()
    return str(bits) if bits < 2 else f"{2 ** (bits - 1)} to {2**bits - 1}"


def _next_move(failed: Call, following: Call | None) -> str:
    if following is None:
        return "made no more calls"
    if following.tool == failed.tool:
        same = following.arguments == failed.arguments
        return "repeated the call" if same else "changed the input"
    same = _kind(following) == _kind(failed)
    return "took another tool of that kind" if same else "took another kind of tool"


def _uses(replies: Sequence[Reply]) -> dict[str, ToolUse]:
    streaks = defaultdict(list)
    for reply in replies:
        for kind, row in groupby(reply.trace, _kind):
            streaks[kind].append([bool(call.failure) for call in row])
    return {
        kind: ToolUse(sum(map(len, rows)), sum(map(sum, rows)), len(rows), max(map(len, rows)))
        for kind, rows in sorted(streaks.items())
    }
