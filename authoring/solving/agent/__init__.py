"""A model with tools to search, browse and watch."""

from authoring.solving.agent.loop import run_agent

__all__ = ["run_agent"]
