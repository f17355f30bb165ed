"""Encrypting an export with the age file encryption tool."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import pyrage  # type: ignore[import-untyped]

from authoring.errors import InputError

_MIN_PASSPHRASE_LENGTH = 12
_MAX_PASSPHRASE_FILE_BYTES = 1 << 30


@dataclass(frozen=True)
class Encryption:
    """How to encrypt an export: with a passphrase, or for the holders of some public keys."""

    passphrase: str = field(default="", repr=False)
    keys: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.passphrase and self.keys:
            raise InputError("Give either a passphrase or public keys: age does not mix them.")
        if not self._recipients() and len(self.passphrase) < _MIN_PASSPHRASE_LENGTH:
            raise InputError(
                "Give a public key, or a passphrase of "
                f"{_MIN_PASSPHRASE_LENGTH} characters or more."
            )

    def encrypt(self, file: Path, stream: BinaryIO) -> None:
        """Write the encrypted contents of `file` to `stream`."""
        if self.keys:
            with file.open("rb") as plain:
                try:
                    pyrage.encrypt_io(plain, stream, self._recipients())
                except pyrage.EncryptError as error:
                    raise OSError(0, str(error)) from error
        elif file.stat().st_size > _MAX_PASSPHRASE_FILE_BYTES:  # pyrage does this in memory
            raise InputError("A bundle over 1 GB cannot take a passphrase. Give a public key.")
        else:
            stream.write(pyrage.passphrase.encrypt(file.read_bytes(), self.passphrase))

    def command(self, name: str) -> str:
        """Return the shell command that decrypts the file of this name."""
        identity = ["--identity", "PRIVATE-KEY-FILE"] if self.keys else []
        stem = name.removesuffix(".age").removesuffix(".zip")
        opened = f"{stem}-opened.zip" if name.endswith(".zip") else f"{stem}.zip"
        return shlex.join(["age", "--decrypt", *identity, "--output", opened, name])

    def _recipients(self) -> list[Any]:
        try:
            return [
                (pyrage.ssh if key.startswith("ssh-") else pyrage.x25519).Recipient.from_str(key)
                for key in map(str.strip, self.keys)
            ]
        except pyrage.RecipientError:
            # The text may be a private key, so the message does not repeat it.
            raise InputError(
                "That is not a public key. One starts with age1, ssh-ed25519 or ssh-rsa; "
                "'age-keygen' makes one."
            ) from None
