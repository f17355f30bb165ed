"""The pages on commands, settings and writing, from the code. scripts/reference runs it."""

import json
import re

from authoring.coauthor.briefs import prompt_text
from authoring.settings import Settings
from tests.promises.surface import HERE, choices_of, commands, keys, promised

DOCS = HERE.parents[1] / "docs"
MARK = "<!-- scripts/reference writes the rest of this page from the code. -->\n"
_NAMED = r"\b(checks|systems|topics|counts|columns|settings|unmet)\.[^.]+"
"""Objects whose keys depend on the data."""


def pages():
    """Each page's path, with the text that it should have."""
    ends = {
        DOCS / "commands.md": _commands(),
        DOCS / "settings.md": _settings(),
        DOCS / "coding-agents.md": _rules_of_writing(),
    }
    return {
        path: path.read_text().partition(MARK)[0] + MARK + "".join(f"{line}\n" for line in end)
        for path, end in ends.items()
    }


def _rules_of_writing():
    """The numbered rules that the co-author is given."""
    return ["", *re.findall(r"^\d+\. .*", prompt_text("craft"), re.MULTILINE)]


def _commands():
    known = sorted(promised())
    for name, command in commands().items():
        own = [one for one in command.params if one.name not in ("workspace", "as_json")]
        usage = " ".join(["backtrail", name, *(_spelt(one) for one in own if one.required)])
        yield from ("", f"### {name}", "", f"`{usage}`: {' '.join(command.help.split())}")
        if own:
            yield from ("", "| takes | meaning |", "|---|---|")
        for one in own:
            default = f" Default: `{one.default}`." if one.default else ""
            spelt = _spelt(one).replace("|", r"\|")
            yield f"| `{spelt}` | {one.help or ''}{default} |"
        groups, start = {}, f"json {name}: "
        for line in known:
            if line.startswith(start) and " is " not in line:
                path = re.sub(_NAMED, r"\1.NAME", line.removeprefix(start))
                parent, _, field = path.rpartition(".")
                if field not in ("NAME", "error") and "settings." not in path:
                    groups.setdefault(parent, {})[f"`{field}`"] = None
        if said := [f"In `{k}`: " * bool(k) + ", ".join(v) + "." for k, v in groups.items()]:
            yield from ("", f"JSON: {' '.join(said)}")


def _spelt(one):
    choices = "/".join(choices_of(one.type_descriptor))
    value = choices or one.metavar or one.opts[0].lstrip("-").upper()
    if one.param_type_name == "argument":
        return value + "..." * (one.nargs == -1 and not value.endswith(("...", "…")))
    return one.opts[0] if one.is_flag else f"{one.opts[0]} {value}"


def _settings():
    yield from ("", "| key | default | meaning |", "|---|---|---|")
    for key, field in keys(Settings):
        unset = field.is_required() or field.default in (None, "", ())
        default = "required" * field.is_required() if unset else f"`{json.dumps(field.default)}`"
        choices = ", ".join(f"`{one}`" for one in choices_of(field))
        meaning = field.description + f" One of {choices}." * bool(choices)
        yield f"| `{key}` | {default} | {meaning} |"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
