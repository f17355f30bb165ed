"""The rules that grade an answer against the key, without a judge."""
