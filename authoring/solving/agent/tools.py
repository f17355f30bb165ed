"""The tools as a model is offered them, and one traced call."""

import contextlib
import time
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from authoring.errors import InputError
from authoring.rules.text.canary_marks import marks_in
from authoring.solving.agent.browsing import Browsing
from authoring.solving.agent.observations import Observation
from authoring.solving.agent.web import Web
from schemas.records import Call

_TRACED = 500


class Toolbox:
    def __init__(self, web: Web, closing: contextlib.ExitStack) -> None:
        tools: list[Any] = [web.search_text, web.read_page]
        if not web.corpus_only:
            tab = Browsing(web, closing)
            tools += [web.search_images, tab.go_to, tab.read_browser, tab.list_controls, tab.click]
            tools += [tab.fill, tab.press_key, tab.scroll, tab.screenshot, tab.list_downloads]
            tools += [tab.read_download, web.search_videos, web.read_frames, web.read_subtitles]
        config = ConfigDict(coerce_numbers_to_str=True)
        self._tools: dict[str, TypeAdapter[Any]] = {
            tool.__name__: TypeAdapter(tool, config=config) for tool in tools
        }
        self.definitions = [
            ToolDefinition(
                name=tool.__name__,
                description=tool.__doc__,
                parameters_json_schema=self._tools[tool.__name__].json_schema(),
                strict=False,
            )
            for tool in tools
        ]

    def call(self, asked: ToolCallPart) -> tuple[Observation, Call]:
        """A failure is an observation like any other, so that the model can try another way."""
        start, failure = time.monotonic(), ""
        arguments: dict[str, Any] = {}
        try:
            arguments = asked.args_as_dict()
            if asked.tool_name not in self._tools:
                raise InputError(f"There is no such tool. Use one of: {', '.join(self._tools)}.")
            # Validating a function's arguments calls it.
            seen: Observation = self._tools[asked.tool_name].validate_python(arguments)
        except ValidationError as error:
            failure = " ".join(
                f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors()
            )
        except Exception as error:  # noqa: BLE001 - no page, file or argument may end a paid run
            failure = _brief(error) or type(error).__name__
        if failure:
            seen = Observation(f"Failed: {failure}")
        return seen, Call(
            tool=asked.tool_name,
            arguments={_brief(name): _brief(value) for name, value in arguments.items()},
            seconds=round(time.monotonic() - start, 3),
            result="" if failure else seen.words[:_TRACED],
            urls=seen.urls,
            failure=failure,
            marks=tuple(sorted(marks_in(seen.words))),
        )


def _brief(value: object) -> str:
    return str(value)[:_TRACED].encode(errors="replace").decode()
