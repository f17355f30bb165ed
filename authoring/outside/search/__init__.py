"""This package holds the clients of the search engines, with one module for each."""
