"""Reading questions from the files that people import."""
