"""Making sets, importing questions into them, and their protocols, quotas and progress."""
