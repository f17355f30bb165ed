"""This package draws the co-author on Write: its pane, and the buttons elsewhere that open it."""
