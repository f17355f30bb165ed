"""The pages on commands, settings and writing, from the code. scripts/reference runs it."""

import json
import re

from authoring.coauthor.briefs import prompt_text
from authoring.settings import Settings
from tests.promises.surface import HERE, choices_of, commands, keys, promised

DOCS = HERE.parents[1] / "docs"
MARK = "<!-- scripts/reference writes the rest of this page from the code. -->\n"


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
    """A line for each command. Its options are only named, since `--help` explains them."""
    known = sorted(promised())
    yield ""
    for name, command in commands().items():
        own = [one for one in command.params if one.name not in ("workspace", "as_json")]
        usage = [_spelt(one) for one in own if one.required or one.param_type_name == "argument"]
        options = [one.opts[0] for one in own if _spelt(one) not in usage]
        start = f"json {name}: "
        paths = [line.removeprefix(start) for line in known if line.startswith(start)]
        fields = [path for path in paths if path.isidentifier() and path != "error"]
        summary = " ".join(command.help.split())
        lists = _listed("Options", options) + _listed("JSON", fields)
        yield f"- **`{' '.join([name, *usage])}`**: {summary}{lists}"


def _listed(title, names):
    return f" {title}: {', '.join(f'`{name}`' for name in names)}." if names else ""


def _spelt(one):
    choices = "/".join(choices_of(one.type_descriptor))
    value = choices or one.metavar or one.opts[0].lstrip("-").upper()
    if one.param_type_name == "argument":
        return value + "..." * (one.nargs == -1 and not value.endswith(("...", "…")))
    return one.opts[0] if one.is_flag else f"{one.opts[0]} {value}"


def _settings():
    yield ""
    for key, field in keys(Settings):
        if field.is_required():
            default = " (required)"
        else:
            default = "" if field.default in (None, "", ()) else f" (`{json.dumps(field.default)}`)"
        yield f"- `{key}`{default}: {field.description}{_listed('Choices', choices_of(field))}"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
