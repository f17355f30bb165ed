"""Saving uploads as temporary files, for the readers that need a path."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from streamlit.typing import UploadedFile

from authoring.errors import InputError


@contextmanager
def as_temporary_files(uploads: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Write uploads to temporary files under their own names, and yield the paths.

    The files are deleted when the block ends. The temporary folder is removed from the message of
    any `InputError`, so that it names the file as the user knows it.
    """
    with tempfile.TemporaryDirectory() as scratch:
        paths = []
        for number, upload in enumerate(uploads):
            (folder := Path(scratch, str(number))).mkdir()
            paths.append(
                folder / (re.sub(r"[^\w.+() -]", "_", upload.name[-60:]).lstrip(".") or "_")
            )
            paths[-1].write_bytes(upload.getvalue())
        try:
            yield paths
        except InputError as error:
            error.args = (re.sub(re.escape(scratch) + r"[/\\]\d+[/\\]", "", str(error)),)
            raise
