"""Describing the agent's tools to a model, and running the calls that it makes."""

import contextlib
import time
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tools import ToolDefinition

from authoring.errors import InputError
from authoring.rules.text.canary_marks import marks_in
from authoring.rules.text.possible_names import possible_names
from authoring.solving.agent.browsing import Browsing
from authoring.solving.agent.observations import Observation, Tool
from authoring.solving.agent.web import Web
from schemas.records import Call

_MAX_TRACED_CHARACTERS = 500
"""The most characters of an argument, result or failure that the trace keeps."""
_MAX_CHARACTERS_OF_NAMES = 12_000


def solvers_tools(web: Web, closing: contextlib.ExitStack) -> list[Tool]:
    """List a solving agent's tools. With a corpus as the engine, it only searches and reads."""
    tools: list[Tool] = [web.search_text, web.read_page]
    if not web.corpus_only:
        tab = Browsing(web, closing)
        tools += [web.search_images, tab.go_to, tab.read_browser, tab.list_controls, tab.click]
        tools += [tab.fill, tab.press_key, tab.scroll, tab.screenshot, tab.list_downloads]
        tools += [tab.read_download, web.search_videos, web.read_frames, web.read_subtitles]
    return tools


class Toolbox:
    """The tools that an agent may call."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        config = ConfigDict(coerce_numbers_to_str=True)
        self._tools: dict[str, TypeAdapter[Any]] = {
            tool.__name__: TypeAdapter(cast(Any, tool), config=config) for tool in tools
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

    def call(self, tool_call: ToolCallPart) -> tuple[Observation, Call]:
        """Run a tool call, and return what the model sees and the call's entry for the trace.

        A failure is an observation like any other, so that the model can try another way.
        """
        start, failure = time.monotonic(), ""
        arguments: dict[str, Any] = {}
        try:
            arguments = tool_call.args_as_dict()
            if tool_call.tool_name not in self._tools:
                raise InputError(f"There is no such tool. Use one of: {', '.join(self._tools)}.")
            # Validating a function's arguments calls it.
            observation: Observation = self._tools[tool_call.tool_name].validate_python(arguments)
        except ValidationError as error:
            failure = " ".join(
                f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors()
            )
        except Exception as error:  # noqa: BLE001 - no page, file or argument may end a paid run
            failure = _shortened(error) or type(error).__name__
        if failure:
            observation = Observation(f"Failed: {failure}")
        names, has_all_names = ({}, False) if failure else _names_shown(observation)
        return observation, Call(
            tool=tool_call.tool_name,
            arguments={_shortened(name): _shortened(value) for name, value in arguments.items()},
            seconds=round(time.monotonic() - start, 3),
            result="" if failure else observation.words[:_MAX_TRACED_CHARACTERS],
            urls=observation.urls,
            failure=failure,
            marks=tuple(sorted(marks_in(observation.words))),
            names=names,
            has_all_names=has_all_names,
        )


def _names_shown(observation: Observation) -> tuple[dict[str, str], bool]:
    """Return the possible names in a result by their address, and whether those are all of them.

    They are not all if the result has images, or more names than the trace keeps.
    """
    urls = observation.urls
    is_one_page = len(urls) == 1 and not observation.hits
    texts = {urls[0] if is_one_page else "": observation.text}
    for url, hit in zip(chain(urls, repeat("")), observation.hits, strict=False):
        texts[url] = f"{texts.get(url, '')}\n{hit}"
    names, room = {}, _MAX_CHARACTERS_OF_NAMES
    for url, text in texts.items():
        found = possible_names(text.encode(errors="replace").decode())
        if found and room > 0:
            names[url] = found if len(found) <= room else found[:room].rpartition(" ")[0]
        room -= len(found)
    return names, room >= 0 and not observation.images


def _shortened(value: object) -> str:
    return str(value)[:_MAX_TRACED_CHARACTERS].encode(errors="replace").decode()
