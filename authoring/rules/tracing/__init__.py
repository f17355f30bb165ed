"""How a solver got along a question's trail, read from the records. It decides no check."""
