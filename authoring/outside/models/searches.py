"""The web searches that a provider ran for a model, read from its response."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from schemas.records import Call

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelResponse


def searches_in(responses: "Sequence[ModelResponse]") -> tuple[Call, ...]:
    """List the searches, with their results or failures.

    A failed search comes inside a successful response, in each provider's own shape.
    """
    parts = [part for response in responses for part in response.parts]
    results = {
        part.tool_call_id: part.content for part in parts if part.part_kind == "builtin-tool-return"
    }
    calls = []
    for part in parts:
        if part.part_kind != "builtin-tool-call" or part.tool_name != "web_search":
            continue
        request, result = (
            part.args_as_dict(),
            results.get(part.tool_call_id, {"status": "no result"}),
        )
        queries = request.get("queries") or [request.get("query")]
        arguments = {
            "query": " | ".join(str(query) for query in queries if query),
            "url": str(request.get("url") or ""),  # OpenAI's search also opens pages
        }
        calls.append(
            Call(
                tool="web_search",
                arguments={name: value for name, value in arguments.items() if value},
                result="\n".join(_values(result, "title"))[:1000],
                urls=tuple(dict.fromkeys(_values([request, result], "url", "uri"))),
                failure=_failure(result),
            )
        )
    return tuple(calls)


def _failure(result: object) -> str:
    if not isinstance(result, dict):
        return ""
    problem = result.get("error_code") or result.get("error") or result.get("status")
    return "" if problem in (None, "completed") else str(problem)


def _values(tree: object, *names: str) -> Iterator[str]:
    """Yield every string that is stored under one of these keys, anywhere in nested JSON."""
    if isinstance(tree, list):
        for branch in tree:
            yield from _values(branch, *names)
    elif isinstance(tree, dict):
        yield from (tree[name] for name in names if isinstance(tree.get(name), str))
        yield from _values(list(tree.values()), *names)
