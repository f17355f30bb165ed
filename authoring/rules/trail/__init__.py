"""This package reads and edits a trail and its clues. An edit returns a new draft."""
