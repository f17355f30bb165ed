"""A co-author on loopback that follows a script, and the documents that it can write from."""

import json

from authoring.people.permissions import OWNER
from authoring.team.setup import configure
from tests.servers.chat import completion


def calling(tool, **arguments):
    """A step of a script, in which the co-author calls one tool."""
    function = {"name": tool, "arguments": json.dumps(arguments)}
    call = {"id": "call-1", "type": "function", "function": function}
    return completion(None, "tool_calls", tool_calls=[call])


class ScriptedCoAuthor:
    """Answers each request with the next step of its script. The last step repeats for ever.

    A step is a text, an outline as a dict, `calling(...)`, or a function that is given the
    conversation's first prompt and returns one of those. A hunt for a second answer begins with a
    search that is no step, if its prompt has the words in `searches_if`.
    """

    def __init__(self, *steps):
        self.steps = list(steps)
        self.searches_if = "Hunt for a second answer"
        self.requests = []
        """The text of all the messages of each request."""

    def __call__(self, request):
        texts = [_text_of(message) for message in request.json()["messages"]]
        self.requests.append("\n".join(texts))
        has_used_tool = any(message["role"] == "tool" for message in request.json()["messages"])
        if self.searches_if in texts[0] and not has_used_tool:
            return calling("search", query="ship")
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        step = step(texts[0]) if callable(step) else step
        if isinstance(step, dict):
            step = f"Here it is.\n```json\n{json.dumps(step)}\n```"
        return completion(step) if isinstance(step, str) else step


def _text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def with_co_author(workspace, serve, handler, **prices):
    """Return the workspace with a co-author named `writer`, which the handler plays."""
    models = {
        name: model.model_dump(exclude_defaults=True)
        for name, model in workspace.settings.models.items()
    }
    writer = {"model": "openai-chat:writer", "base_url": serve(handler) + "/v1", **prices}
    return configure(
        workspace, OWNER, models={**models, "writer": writer}, author={"model": "writer"}
    )
