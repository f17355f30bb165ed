"""The grid of candidates by clues, which shows whether a question has a second answer."""
