"""This package fetches the addresses that users type, and keeps them out of private networks."""
