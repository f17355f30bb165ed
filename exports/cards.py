"""The README and scripts that go into an exported folder. They hold no question or answer."""

from importlib.resources import files
from pathlib import Path

from authoring.rules.coauthor.provenance import describe_co_authoring
from authoring.rules.text.words import pluralise
from exports.datasheet import escape_markdown
from exports.formats import ExportInfo


def summary(info: ExportInfo) -> str:
    """Say how many questions an export has, whether with answers, and as of what date."""
    return (
        f"{pluralise(info.count, 'question')}, {'with' if info.answers else 'without'} "
        f"answers, as of {info.edition.made_at:%Y-%m-%d}."
        + ("" if info.edition.release else " They are drafts, and have not passed the gate.")
    )


def missing_videos_warning(count: int) -> str:
    """Warn that `count` questions need a video that the format cannot carry. Zero gives ""."""
    if not count:
        return ""
    return (
        f"**This format carries no videos, and one is needed for {pluralise(count, 'question')}.** "
        "Ask for the `opends` format."
    )


def write_card(info: ExportInfo, folder: Path, *parts: str, header: str = "") -> None:
    """Write a folder's README: `header`, a title, the canary, a summary, and then `parts`.

    Each part is a paragraph, and empty ones are left out.
    """
    text = (
        header,
        f"# {info.edition.title.capitalize()}",
        info.canary,
        f"{summary(info)} DATASHEET.md says how they were made. Please do not publish them as "
        "plain text: a question that a search can find is spoilt.",
        escape_markdown(describe_co_authoring(info.co_authoring.total)),
        *parts,
    )
    (folder / "README.md").write_bytes(("\n\n".join(filter(None, text)) + "\n").encode())


def add_script(folder: Path, name: str) -> None:
    """Copy a script from `exports/scripts` into an exported folder."""
    (folder / name).write_bytes((files("exports") / "scripts" / name).read_bytes())
