"""This package invents a small world: a graph in full Wikibase RDF, and pages about its items."""

from authoring.practice.world.write import Subject, World, write_world

__all__ = ["Subject", "World", "write_world"]
