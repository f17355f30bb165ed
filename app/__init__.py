"""This package holds the web app's screens and the command line. Both only call use cases."""
