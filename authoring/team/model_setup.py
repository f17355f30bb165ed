"""A lead's set-up of the models: the panel, the judge, the co-author and prices."""

from itertools import count
from typing import Any, get_args
from urllib.parse import urlsplit

from authoring.errors import InputError, NotFoundError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise
from authoring.settings import ModelSettings, Settings
from authoring.solving.solver import STAND_IN
from authoring.team.setup import configure
from authoring.workspace import Workspace
from schemas.protocol import Mode
from schemas.records import Thinking

Prices = tuple[float | None, float | None]
"""US dollars for a million tokens read, and for a million written. None is a price not given."""

_PROVIDERS_WITH_SEARCH = ("openai", "openai-responses", "anthropic", "google")


def modes_of_provider(provider: str) -> list[Mode]:
    """List the modes in which a provider's models can sit on the panel."""
    has_search = provider in _PROVIDERS_WITH_SEARCH
    return [mode for mode in get_args(Mode) if mode != "web-search" or has_search]


def is_real(model: ModelSettings) -> bool:
    """Say whether a model can judge or co-author, which practice's stand-in solver cannot."""
    return model.model != STAND_IN


def co_author_warnings(settings: Settings) -> list[str]:
    """Say what it costs that the co-author is also the judge, or is on the panel."""
    if not settings.author.model:
        return []
    writer, warnings = settings.models[settings.author.model].model, []
    if settings.judge_model and settings.judge_model.model == writer:
        warnings.append(
            "The co-author is also the judge, so it will say whether its own quotes support its "
            "own clues. Another judge would catch more of its mistakes."
        )
    if {settings.models[member.model].model for member in settings.panel} == {writer}:
        warnings.append(
            "The co-author is the only model on the panel. It tends to write what it does not "
            "know itself, so its misses prove little. Put another model on the panel too."
        )
    return warnings


def add_model(
    workspace: Workspace,
    actor: Actor,
    provider: str,
    name: str,
    base_url: str | None = None,
    *,
    modes: tuple[Mode, ...] = ("closed-book",),
    images: bool | None = None,
    prices: Prices = (None, None),
    is_judge: bool = False,
) -> str:
    """Add a model, put it on the panel in these modes, and return its name in the settings.

    That is `name`, with a number if another model has it in any case. No model is ever replaced.
    `base_url` is for a server of your own.
    """
    settings = _current_settings(workspace, actor)
    if not (name := name.strip().removeprefix(f"{provider}:")):
        raise InputError("Give the model's name, as its provider or server spells it.")
    address = None if base_url is None else _valid_address(base_url)
    model = f"{provider}:{name}"
    for known_name, known in settings.models.items():
        if (known.model, known.base_url and known.base_url.rstrip("/")) == (model, address):
            raise InputError(
                f"That model is already here, as {known_name}. Change its modes and prices there."
            )
    for mode in modes:
        _require_mode(provider, mode)
    numbered = (name if number == 1 else f"{name}-{number}" for number in count(1))
    taken = {known_name.casefold() for known_name in settings.models}
    name = next(one for one in numbered if one.casefold() not in taken)
    table = {"model": model, "base_url": address, "images": images, **_price_fields(prices)}
    configure(
        workspace,
        actor,
        models=_model_tables(settings) | {name: _without_unset(table)},
        panel=_panel_tables(settings) + [{"model": name, "mode": mode} for mode in modes],
        **({"judge": {"model": name}} if is_judge else {}),
    )
    return name


def set_mode(
    workspace: Workspace, actor: Actor, model_name: str, mode: Mode, *, is_on_panel: bool
) -> Workspace:
    """Put a model on the panel in one mode, or take it off. Its replies stay on record."""
    settings = _current_settings(workspace, actor)
    model = _find_model(settings, model_name)
    member, panel = {"model": model_name, "mode": mode}, _panel_tables(settings)
    if not is_on_panel:
        panel = [other for other in panel if other != member]
    elif member not in panel:
        _require_mode(model.provider, mode)
        panel.append(member)
    return configure(workspace, actor, panel=panel)


def set_judge(workspace: Workspace, actor: Actor, model_name: str | None) -> Workspace:
    """Make a model the judge or, with None, have no judge. The panel does not change."""
    settings = _current_settings(workspace, actor)
    if model_name is not None and not is_real(_find_model(settings, model_name)):
        raise InputError(f"{model_name} is a stand-in, and cannot judge. Add a real model.")
    return configure(workspace, actor, judge=model_name and {"model": model_name})


def set_co_author(workspace: Workspace, actor: Actor, model_name: str | None) -> Workspace:
    """Make a model the co-author or, with None, have none. It need not be on the panel."""
    settings = _current_settings(workspace, actor)
    if model_name is not None and not is_real(_find_model(settings, model_name)):
        raise InputError(f"{model_name} is a stand-in that only solves. Add a real model.")
    return configure(workspace, actor, author=model_name and {"model": model_name})


def set_thinking(
    workspace: Workspace, actor: Actor, model_name: str, thinking: Thinking
) -> Workspace:
    """Choose how much a model is asked to reason. The replies that it has given stay valid."""
    return _change_model(workspace, actor, model_name, {"thinking": thinking})


def set_images(workspace: Workspace, actor: Actor, model_name: str, *, images: bool) -> Workspace:
    """Say whether a model takes images. It is then another solver, whose tries are due again."""
    return _change_model(workspace, actor, model_name, {"images": images})


def set_prices(workspace: Workspace, actor: Actor, model_name: str, prices: Prices) -> Workspace:
    """Set a model's prices. With neither, its provider's listed prices apply, if they are known."""
    return _change_model(workspace, actor, model_name, _price_fields(prices))


def remove_model(workspace: Workspace, actor: Actor, model_name: str) -> Workspace:
    """Remove a model from the settings, the panel and the posts of judge and co-author.

    Its replies stay on record, and a correct one still counts as a solve.
    """
    settings = _current_settings(workspace, actor)
    return configure(
        workspace,
        actor,
        models={name: one for name, one in _model_tables(settings).items() if name != model_name},
        panel=[member for member in _panel_tables(settings) if member["model"] != model_name],
        **({"judge": None} if settings.judge.model == model_name else {}),
        **({"author": None} if settings.author.model == model_name else {}),
    )


def _current_settings(workspace: Workspace, actor: Actor) -> Settings:
    """Check permission, and read the settings again, since another lead may have changed them."""
    authorise(workspace, actor, Action.LEAD, None)
    return workspace.reloaded().settings


def _change_model(
    workspace: Workspace, actor: Actor, model_name: str, changes: dict[str, Any]
) -> Workspace:
    settings = _current_settings(workspace, actor)
    _find_model(settings, model_name)
    models = _model_tables(settings)
    models[model_name] = _without_unset(models[model_name] | changes)
    return configure(workspace, actor, models=models)


def _find_model(settings: Settings, name: str) -> ModelSettings:
    if name not in settings.models:
        raise NotFoundError(f"There is no model named {name!r}. Add it in Settings.")
    return settings.models[name]


def _model_tables(settings: Settings) -> dict[str, dict[str, Any]]:
    return {name: one.model_dump(exclude_defaults=True) for name, one in settings.models.items()}


def _panel_tables(settings: Settings) -> list[dict[str, Any]]:
    return [member.model_dump() for member in settings.panel]


def _without_unset(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def _require_mode(provider: str, mode: Mode) -> None:
    if mode not in modes_of_provider(provider):
        raise InputError(
            "This model's server has no web search of its own. Let it use Backtrail's search "
            "and browser instead."
        )


def _price_fields(prices: Prices) -> dict[str, float | None]:
    if prices.count(None) == 1:
        raise InputError("Give both prices, for input and for output, or leave both empty.")
    return {"input_price": prices[0], "output_price": prices[1]}


def _valid_address(base_url: str) -> str:
    """Return a server's address with no closing slash, or raise InputError if it is not one."""
    address = base_url.strip().rstrip("/")
    try:
        parts = urlsplit(address)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        raise InputError("Give the server's whole address, such as http://127.0.0.1:8080/v1.")
    return address
