"""What goes into a folder beside its data. None of it holds a question or an answer."""

from importlib.resources import files
from pathlib import Path

from authoring.releases.bundle import Bundle
from authoring.rules.text.words import counted


def summary(bundle: Bundle) -> str:
    return (
        f"{counted(len(bundle.entries), 'question')}, {'with' if bundle.answers else 'without'} "
        f"answers, as of {bundle.edition.made_at:%Y-%m-%d}."
        + ("" if bundle.edition.release else " They are drafts, and have not passed the gate.")
    )


def lost_videos(bundle: Bundle) -> str:
    """The warning of a format that has no room for videos, if it needs one."""
    count = sum(bool(entry.draft.video) for entry in bundle.entries)
    return (
        f"**This format carries no videos, and one is needed for {counted(count, 'question')}.** "
        "Ask for the `opends` format."
    ) * bool(count)


def write_card(bundle: Bundle, folder: Path, *parts: str, header: str = "") -> None:
    text = (
        header,
        f"# {bundle.edition.title.capitalize()}",
        bundle.canary,
        f"{summary(bundle)} DATASHEET.md says how they were made. Please do not publish them as "
        "plain text: a question that a search can find is spoilt.",
        *parts,
    )
    (folder / "README.md").write_bytes(("\n\n".join(filter(None, text)) + "\n").encode())


def add_script(folder: Path, name: str) -> None:
    (folder / name).write_bytes((files("exports") / "scripts" / name).read_bytes())
