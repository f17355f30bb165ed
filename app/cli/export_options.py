"""The options that both export commands share, for naming a recipient and for encrypting."""

import getpass
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option

from authoring.errors import InputError

if TYPE_CHECKING:
    from exports.encryption import Encryption

Recipient = Annotated[str, Option(metavar="NAME", help="Give this copy its own canary.")]
Passphrase = Annotated[
    bool, Option("--passphrase", help="Encrypt; it is asked for, or read from standard input.")
]
Keys = Annotated[
    list[str] | None, Option(metavar="PUBLIC-KEY", help="Encrypt for this age or SSH key.")
]


def lock_for(passphrase: bool, keys: list[str] | None) -> "Encryption | None":
    """Return the encryption that the options ask for, or None. A passphrase is read here."""
    from exports.encryption import Encryption

    if not (passphrase or keys):
        return None
    return Encryption(_read_passphrase() if passphrase else "", tuple(keys or ()))


def _read_passphrase() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    if (first := getpass.getpass("Passphrase: ")) != getpass.getpass("Again: "):
        raise InputError("The two passphrases differ. Nothing was written; try again.")
    return first
