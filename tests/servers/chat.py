"""Models in the providers' wire formats. A base_url is the server's address plus "/v1"."""

from tests.servers.web import Response


def completion(text, finish_reason="stop", **message):
    """The reply that carries this text."""
    message = {"role": "assistant", "content": text, **message}
    return Response(
        {
            "id": "reply-1",
            "object": "chat.completion",
            "created": 1_800_000_000,
            "model": "scripted-1",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 11, "completion_tokens": 3, "total_tokens": 14},
        }
    )


def chat(reply):
    """A handler that answers with `reply`, or with `reply(prompt)`: a text or a response."""

    def handler(request):
        if request.path != "/v1/chat/completions":
            return Response({"error": {"message": "no such path"}}, status=404)
        prompt = request.json()["messages"][-1]["content"]
        said = reply(prompt) if callable(reply) else reply
        return said if isinstance(said, Response) else completion(said)

    return handler


# Below, `searches` maps each query to the address that it found, or to None if it failed.


def openai(text, searches=None, model="scripted-1", **fields):
    """A reply of the Responses API."""
    output = [
        {
            "type": "web_search_call",
            "id": query,
            "status": "completed" if url else "failed",
            "action": {
                "type": "search",
                "query": query,
                "sources": [{"type": "url", "url": url}] if url else [],
            },
        }
        for query, url in (searches or {}).items()
    ]
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output.append({"type": "message", "id": "m", "role": "assistant", "content": content})
    usage = {"input_tokens": 11, "output_tokens": 3, "total_tokens": 14}
    head = {"id": "reply-1", "object": "response", "created_at": 1_800_000_000, "model": model}
    return Response({**head, "status": "completed", "output": output, "usage": usage, **fields})


def anthropic(text, searches=None, model="scripted-1", **fields):
    """A reply of the Messages API."""
    content = []
    for query, url in (searches or {}).items():
        hit = {"type": "web_search_result", "url": url, "title": "A page", "encrypted_content": "x"}
        error = {"type": "web_search_tool_result_error", "error_code": "unavailable"}
        found = [hit] if url else error
        content += [
            {
                "type": "server_tool_use",
                "id": query,
                "name": "web_search",
                "input": {"query": query},
            },
            {"type": "web_search_tool_result", "tool_use_id": query, "content": found},
        ]
    content.append({"type": "text", "text": text})
    usage = {"input_tokens": 11, "output_tokens": 3}
    head = {"id": "reply-1", "type": "message", "role": "assistant", "model": model}
    return Response(
        {**head, "stop_reason": "end_turn", "content": content, "usage": usage, **fields}
    )


def google(text, searches=None, model="scripted-1", **fields):
    """A reply of the Gemini API, which has no way to report a failed search."""
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
    if searches:
        candidate["groundingMetadata"] = {
            "webSearchQueries": list(searches),
            "groundingChunks": [{"web": {"uri": url}} for url in searches.values() if url],
        }
    usage = {"promptTokenCount": 11, "candidatesTokenCount": 3, "totalTokenCount": 14}
    return Response(
        {"candidates": [candidate | fields], "modelVersion": model, "usageMetadata": usage}
    )
