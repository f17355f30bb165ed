"""Clients of the graph, which supplies items and facts: Wikidata, a Wikibase or a local copy."""
