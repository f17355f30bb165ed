"""A lead's set-up of the whole workspace: its settings, models, graph and corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from authoring.errors import InputError, NotFoundError
from authoring.outside.corpus import build_corpus
from authoring.outside.graph.load import load_graph
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.reading.documents import read_documents
from authoring.settings import save_settings
from authoring.workspace import Workspace
from schemas.records import Thinking


def configure(workspace: Workspace, actor: Actor, **changes: Any) -> Workspace:
    """Write top-level settings, and return the reloaded workspace. Empty values remove keys."""
    authorise(workspace, actor, Action.LEAD, None)
    save_settings(workspace.root, changes)
    return workspace.reloaded()


def set_contact(workspace: Workspace, actor: Actor, contact: str) -> Workspace:
    """Set the e-mail or web address that is sent to Wikimedia with each request."""
    contact = contact.strip()
    reachable = "@" in contact.strip("@") or contact.startswith(("http://", "https://"))
    if not (reachable and contact.isascii() and contact.isprintable()):
        raise InputError("Give an e-mail address or a web address at which you can be reached.")
    return configure(workspace, actor, contact=contact)


def add_model(
    workspace: Workspace,
    actor: Actor,
    provider: str,
    name: str,
    base_url: str | None = None,
    *,
    mode: str = "closed-book",
    images: bool | None = None,
) -> Workspace:
    """Add a model to the settings and to the panel. `base_url` is for a server of your own."""
    name = name.strip()
    if not name or (base_url is not None and not base_url.startswith(("http://", "https://"))):
        raise InputError("Give the model's name and, for your own server, its whole address.")
    known = workspace.settings.model_dump(mode="json", exclude_defaults=True)
    model: dict[str, Any] = {
        "model": f"{provider}:{name}",
        **({"base_url": base_url.strip()} if base_url else {}),
    }
    model = {**known.get("models", {}).get(name, {}), **model}
    if images is not None:
        model["images"] = images
    members = dict.fromkeys([*((m.model, m.mode) for m in workspace.settings.panel), (name, mode)])
    panel = [{"model": member_model, "mode": member_mode} for member_model, member_mode in members]
    return configure(workspace, actor, models={**known.get("models", {}), name: model}, panel=panel)


def set_thinking(
    workspace: Workspace, actor: Actor, model_name: str, thinking: Thinking
) -> Workspace:
    """Choose how much a model is asked to reason. The replies that it has given stay valid."""
    authorise(workspace, actor, Action.LEAD, None)
    models = workspace.settings.model_dump(mode="json", exclude_defaults=True).get("models", {})
    if model_name not in models:
        raise NotFoundError(f"There is no model named {model_name!r}. Add it in Settings.")
    models[model_name]["thinking"] = thinking
    return configure(workspace, actor, models=models)


def remove_model(workspace: Workspace, actor: Actor, name: str) -> Workspace:
    """Remove a model from the settings, the panel and the post of judge.

    Its replies stay on record, and a correct one still counts as a solve.
    """
    known = workspace.settings.model_dump(mode="json", exclude_defaults=True)
    return configure(
        workspace,
        actor,
        models={key: model for key, model in known.get("models", {}).items() if key != name},
        panel=[member for member in known.get("panel", []) if member["model"] != name],
        judge=None if workspace.settings.judge.model == name else known.get("judge"),
    )


def use_graph(workspace: Workspace, actor: Actor, files: Sequence[Path]) -> int:
    """Load RDF files as the workspace's graph, and return the number of triples."""
    authorise(workspace, actor, Action.LEAD, None)
    triples = load_graph(workspace.root, files)
    configure(workspace, actor, graph={"kind": "embedded"})
    return triples


def add_to_corpus(workspace: Workspace, actor: Actor, paths: Sequence[Path]) -> int:
    """Add documents to the corpus, and return their number.

    The corpus becomes the search engine, unless the settings already name one.
    """
    authorise(workspace, actor, Action.LEAD, None)
    count = build_corpus(workspace.root, read_documents(paths))
    if "engine" not in workspace.settings.search.model_fields_set:
        configure(workspace, actor, search={"engine": "corpus"})
    return count
