"""Language models, through pydantic-ai. Call them only through `work/model_calls.py`."""
