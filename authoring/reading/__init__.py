"""This package turns files into passages of text, each with a locator that says where it is."""
