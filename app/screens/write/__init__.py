"""This package draws the Write screen: the question on the left, one of four steps on the right."""
