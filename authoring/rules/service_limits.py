"""Which outside services a set lets see its text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from schemas.records import Solver
from schemas.sets import ServiceLimit

Content = Literal["questions", "answers"]
"""What a request shows a service: only a question, or also an answer, a trail or evidence."""


def refusal(limits: Mapping[str, ServiceLimit], service: str, content: Content) -> str:
    """Say why a service may not be shown this content. The result is empty if it may."""
    if service == "ddgs" and (reason := refusal(limits, "brave", content)):
        return f"The engine ddgs may pass a search on to Brave. {reason}"
    limit = limits.get(service)
    if limit is None or limit == content:
        return ""
    if limit == "nothing":
        rule = f"This set forbids the service {service}"
    else:
        rule = f"This set lets the service {service} see questions, but no answers or trails"
    return f"{rule}, so it was not asked. A lead can change that under Settings, This set."


@dataclass(frozen=True)
class CheckServices:
    """The services that the checks would call, with a set's limits on them.

    Each method says why a call may not be made, and returns an empty text if it may.
    """

    limits: Mapping[str, ServiceLimit] = field(default_factory=dict)
    of_model: Mapping[str, str] = field(default_factory=dict)
    """The service of each model, by the model's name in the settings."""
    judge: str | None = None
    """The judge's name in the settings."""
    engine: str = ""
    media_engine: str = ""
    """The engine that an agent asks for images and videos."""

    def member_refusal(self, member: Solver, content: Content = "questions") -> str:
        """An agent also sends the search engine what it makes of the prompt."""
        services = [self.of_model.get(member.name, "")]
        if member.mode == "agent":
            services += [self.engine, self.media_engine]
        for service in services:
            if reason := refusal(self.limits, service, content):
                return f"It needs {member.label}. {reason}"
        return ""

    def judge_refusal(self) -> str:
        reason = refusal(self.limits, self.of_model.get(self.judge or "", ""), "answers")
        return f"It needs the judge. {reason}" if reason else ""

    def search_refusal(self, content: Content) -> str:
        reason = refusal(self.limits, self.engine, content)
        return f"It needs the search engine. {reason}" if reason else ""
