"""This package reads the addresses of videos, and downloads the videos to disk."""
