"""This module invents the world, and writes its graph and corpus to files."""

import json
from dataclasses import dataclass
from pathlib import Path

from authoring.practice.world.atlas import Atlas
from authoring.practice.world.cast import invent_cast
from authoring.practice.world.lives import record_lives
from authoring.practice.world.rdf import as_ntriples
from authoring.practice.world.setting import invent_setting
from authoring.practice.world.works import invent_works


@dataclass(frozen=True)
class Subject:
    """A person whom three broad clues single out: college, prize and decade of death."""

    id: str
    name: str


@dataclass(frozen=True)
class World:
    """The files of the invented world, and the people whom sample questions can be about."""

    graph_file: Path  # N-Triples
    corpus_file: Path  # JSONL of url, title and text, with blank lines between paragraphs
    subjects: tuple[Subject, ...]  # a search for their clues does not show their names
    famous: Subject  # a search for this person's clues finds their encyclopedia page first


def write_world(folder: Path) -> World:
    """Write the graph and the corpus into `folder`, with the same bytes every time."""
    atlas = Atlas()
    setting = invent_setting(atlas)
    cast = invent_cast(atlas, setting)
    record_lives(atlas, cast)
    invent_works(atlas, cast.everyone, setting.towns)

    world = World(
        graph_file=folder / "graph.nt",
        corpus_file=folder / "corpus.jsonl",
        subjects=tuple(Subject(life.person.id, life.person.label) for life in cast.subjects),
        famous=Subject(cast.famous.person.id, cast.famous.person.label),
    )
    folder.mkdir(parents=True, exist_ok=True)
    world.graph_file.write_bytes(as_ntriples([*atlas.borrowed, *atlas.items]).encode())
    lines = (json.dumps(vars(page)) + "\n" for page in atlas.pages.values())
    world.corpus_file.write_bytes("".join(lines).encode())
    return world
