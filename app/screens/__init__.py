"""The list of the app's screens, and who may use each. A screen is imported on first use."""

import threading
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from app.context import PageContext
from authoring.people.permissions import Action

_importing = threading.Lock()


class Screen(NamedTuple):
    """One screen of the app: its title in the menu, and the module that draws it."""

    title: str
    module: str
    needs: Action
    """The permission that a person needs to see a link to the screen.

    Somebody without it who opens the screen's address is told whom the screen is for.
    """
    group: str | None
    """The kind of work under which the menu lists it. With None, the menu leaves it out."""

    def load(self) -> Callable[[PageContext], None]:
        """Import the screen's module, and return its `draw` function."""
        with _importing:
            draw: Callable[[PageContext], None] = import_module(f"{__name__}.{self.module}").draw
        return draw


_FOR_EVERY_SET = {
    "settings": Screen("Settings", "settings", Action.LEAD, ""),
    "new_set": Screen("New set", "new_set", Action.LEAD, None),
}
SCREENS = {
    "questions": {
        "home": Screen("Home", "home", Action.READ, "Write"),
        "write": Screen("Write", "write.frame", Action.WRITE, "Write"),
        "videos": Screen("Videos", "videos", Action.WRITE, "Write"),
        "verify": Screen("Verify", "verify.frame", Action.VERIFY, "Review"),
        "solve": Screen("Solve", "solve", Action.SOLVE, "Review"),
        "set": Screen("Delivery", "set_overview", Action.READ, "Run the set"),
        "questions": Screen("Questions", "questions", Action.READ, "Run the set"),
        "release": Screen("Release", "release", Action.LEAD, "Run the set"),
        "evaluate": Screen("Evaluate", "evaluate.frame", Action.LEAD, "Run the set"),
        **_FOR_EVERY_SET,
    },
    "reports": {
        "home": Screen("Tasks", "reports.tasks", Action.READ, "Write"),
        "evaluate": Screen("Evaluate", "reports.evaluate", Action.VERIFY, "Review"),
        "release": Screen("Release", "reports.release", Action.LEAD, "Run the set"),
        **_FOR_EVERY_SET,
    },
}
"""The screens for each kind of set, by their path in the app's address."""
