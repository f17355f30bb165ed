"""Turns an outline into a draft and a list of its problems, and a draft into its outline."""
