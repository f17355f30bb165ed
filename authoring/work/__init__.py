"""Long or paid work: the one runner, and the one function that calls a model."""
