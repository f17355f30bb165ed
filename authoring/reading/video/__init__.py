"""This package inspects, decodes and cuts video files. Times are in seconds from a file's start."""
