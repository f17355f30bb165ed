"""Says which model is a workspace's co-author."""

from authoring.errors import InputError
from authoring.settings import ModelSettings
from authoring.workspace import Workspace

STAND_IN_WRITER = "stand-in:co-author"
"""The name under which the rules that stand in for a co-author in practice sign their work."""


def is_stand_in(workspace: Workspace) -> bool:
    """Tell whether this is a practice workspace in which no real model is the co-author."""
    settings = workspace.settings
    name = settings.author.model
    return settings.practice and (not name or settings.models[name].provider == "stand-in")


def has_co_author(workspace: Workspace) -> bool:
    return bool(workspace.settings.author.model) or is_stand_in(workspace)


def co_author(workspace: Workspace) -> ModelSettings:
    """Return the co-author's model, or raise InputError if none is chosen."""
    if is_stand_in(workspace):
        return ModelSettings(model=STAND_IN_WRITER)
    if not (name := workspace.settings.author.model):
        raise InputError(
            "No model is the co-author yet. A lead can choose one in Settings, or under [author] "
            "in backtrail.toml. Until then, copy a brief into a chat product."
        )
    return workspace.settings.models[name]
