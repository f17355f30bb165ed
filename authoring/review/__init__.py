"""Review of a question by other people, who verify it and try to solve it blind."""
