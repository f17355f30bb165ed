"""The rules that stand in for a co-author in a practice workspace.

They read only what a real co-author's tools reach, and their reply goes through the same checks.
"""

from authoring.coauthor.stand_in.replies import reply
from authoring.coauthor.stand_in.second_answers import find_second_answers

__all__ = ["find_second_answers", "reply"]
