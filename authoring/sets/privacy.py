"""Seeing and changing what a set lets each outside service see."""

from collections.abc import Mapping
from dataclasses import dataclass

from authoring.errors import InputError
from authoring.outside.search.media import media_engine
from authoring.people.events import LIMITED, log
from authoring.people.permissions import Action, Actor
from authoring.questions.access import blank_case, find_set
from authoring.rules.service_limits import refusal
from authoring.settings import SEARCH_ENGINES, VENDOR_HOSTS, ModelSettings, Settings
from authoring.store.tables import SetRow
from authoring.workspace import Workspace
from schemas.sets import QuestionSet, ServiceLimit

MAY_SEE: dict[ServiceLimit | None, str] = {
    None: "everything",
    "questions": "questions only",
    "nothing": "nothing",
}
"""The words for each limit, and for having none."""


@dataclass(frozen=True)
class ServiceUse:
    """An outside service, what the workspace uses it for, and the set's limit on it."""

    service: str
    uses: list[str]
    limit: ServiceLimit | None


def list_services(workspace: Workspace, actor: Actor, set_name: str) -> list[ServiceUse]:
    """List the services that the workspace uses, and any others that the set limits."""
    with workspace.database.transaction(writes=False) as db:
        limits = find_set(db, actor, set_name, Action.LEAD).service_limits
    uses = _uses_by_service(workspace.settings)
    return [
        ServiceUse(service, uses.get(service, []), limits.get(service))
        for service in dict.fromkeys([*uses, *limits])
    ]


def other_public_services(listed: list[ServiceUse]) -> list[ServiceUse]:
    """List the other vendors and engines, which a set can limit before anybody sets them up."""
    known = {use.service for use in listed}
    return [
        ServiceUse(name, [], None)
        for name in dict.fromkeys(_public_services())
        if name not in known
    ]


def blocked_by_limits(workspace: Workspace, question_set: QuestionSet) -> list[str]:
    """Say, for each service that the checks need and may not ask, what that holds up."""
    if question_set.kind != "questions":
        return []
    case = blank_case(workspace, question_set)
    services, protocol = case.services, case.protocol
    reasons = [
        *(
            ("The check “Models fail it” cannot pass.", services.member_refusal(member))
            for member in (case.panel if protocol.samples else ())
        ),
        (
            "Searches must be pasted.",
            services.search_refusal("questions") if protocol.searches else "",
        ),
        ("Answers wait for a person to grade them.", services.judge_refusal()),
    ]
    return [f"{effect} {reason}" for effect, reason in reasons if reason]


def co_author_blocked(workspace: Workspace, question_set: QuestionSet) -> str:
    """Say why the set's limits stop the co-author, which sees answers and trails, if they do."""
    if question_set.kind != "questions" or not (name := workspace.settings.author.model):
        return ""
    service = workspace.settings.models[name].service
    reason = refusal(question_set.service_limits, service, "answers")
    return f"The co-author cannot work on this set. {reason}" if reason else ""


def limit_services(
    workspace: Workspace, actor: Actor, set_name: str, changes: Mapping[str, ServiceLimit | None]
) -> None:
    """Set what each named service may see from now on. None lifts a limit.

    An unknown name is refused, because a mistyped one would protect nothing.
    """
    with workspace.database.transaction() as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        limits = dict(question_set.service_limits)
        known = [*_uses_by_service(workspace.settings), *limits, *_public_services()]
        for service, limit in changes.items():
            if service not in known:
                raise InputError(_unknown_service(workspace.settings, service, known))
            earlier = limits.pop(service, None)
            if limit:
                limits[service] = limit
            if limit != earlier:
                log(db, actor, LIMITED, f"{service} may see {MAY_SEE[limit]}", set_name)
        changed = question_set.but(service_limits=limits)
        db.get_one(SetRow, set_name).document = changed.model_dump_json()


def _uses_by_service(settings: Settings) -> dict[str, list[str]]:
    uses: dict[str, list[str]] = {}
    for name, model in settings.models.items():
        holders = {"the judge": settings.judge.model, "the co-author": settings.author.model}
        posts = " and ".join(post for post, holder in holders.items() if holder == name)
        role = f" ({posts})" if posts else ""
        uses.setdefault(model.service, []).append(f"the model {name}{role}")
    engine = settings.search.engine
    if not SEARCH_ENGINES[engine].is_local:
        uses.setdefault(engine, []).append("searches")
    if (other := media_engine(settings.search)) != engine:
        uses.setdefault(other, []).append("the agent's searches for images and videos")
    return uses


def _public_services() -> list[str]:
    """Name the vendors and engines, so that a set can forbid one before anybody sets it up."""
    vendors = (ModelSettings(model=f"{provider}:any").service for provider in VENDOR_HOSTS)
    return [*vendors, *(name for name, engine in SEARCH_ENGINES.items() if not engine.is_local)]


def _unknown_service(settings: Settings, name: str, known: list[str]) -> str:
    if model := settings.models.get(name):
        return f"{name!r} is a model. Name its service, which is {model.service!r}."
    return f"There is no service named {name!r}. They are: {', '.join(dict.fromkeys(known))}."
