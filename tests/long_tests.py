"""The tests that take long are left out unless asked for, so that a newcomer's run stays short."""

import os

import pytest


def skip_unless_long():
    if not os.environ.get("BACKTRAIL_TEST_LONG"):
        pytest.skip("takes long: set BACKTRAIL_TEST_LONG=1")
