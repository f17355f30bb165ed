"""Calling a model as the product does, for tests that are about no particular set."""

import atexit
import tempfile
from functools import cache
from pathlib import Path

from authoring.outside.models.replies import require_complete_response
from authoring.people.permissions import OWNER
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import started
from authoring.workspace import make_workspace
from schemas.base import new_id


@cache
def scratch_workspace():
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return make_workspace(Path(folder.name))


def calls_in(workspace=None):
    with started(workspace or scratch_workspace(), OWNER, Work("test", new_id())) as runner:
        return ModelCalls(runner, None)


def ask(model, prompt, images=(), *, search=False):
    return calls_in().ask(model, prompt, images, search=search)


def converse(model, messages, tools=(), *, may_call=True):
    response = calls_in().call(model, messages, tools, may_call_tools=may_call)
    require_complete_response(model, response)
    return response
