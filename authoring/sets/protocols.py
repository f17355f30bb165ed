"""Finding a protocol, as a preset or in a file, and making changed copies of one."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from authoring.errors import InputError
from authoring.settings import explain_validation_error, read_toml
from schemas.protocol import PRESETS, Protocol


def find_protocol(name: str) -> Protocol:
    """Return the preset of this name, or the protocol in the TOML file at this path.

    A file lists changes to the preset that its `based_on` names, which is `browsecomp` by default.
    """
    if name in PRESETS:
        return PRESETS[name]
    if not (path := Path(name)).is_file():
        raise InputError(f"{name!r} is neither a file nor a preset: {', '.join(PRESETS)}.")
    changes = {"name": path.stem, **read_toml(path)}
    base = str(changes.pop("based_on", "browsecomp"))
    if base not in PRESETS:
        raise InputError(f"{path}: based_on must be one of {', '.join(PRESETS)}.")
    return copy_protocol(PRESETS[base], changes)


def copy_protocol(base: Protocol, changes: dict[str, Any]) -> Protocol:
    """Return a protocol with these changes.

    If it then differs from the preset whose name it has, it is renamed, since exports cite the
    name.
    """
    try:
        protocol = base.but(**changes)
    except ValidationError as error:
        raise InputError(
            f"The protocol cannot be used: {explain_validation_error(error, Protocol)}"
        ) from error
    if PRESETS.get(protocol.name, protocol) != protocol:
        return protocol.but(name=f"{protocol.name} (changed)")
    return protocol
