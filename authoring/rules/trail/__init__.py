"""Pure edits and readings of a trail and its clues."""
