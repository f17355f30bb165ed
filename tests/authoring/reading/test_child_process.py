import itertools
import os

import pytest

from authoring.reading.child_process import ChildCrashError, call_in_child


def test_the_items_of_an_iterator_come_back_as_a_list():
    assert call_in_child(itertools.repeat, ["Tay\n東京", 2]) == ["Tay\n東京", "Tay\n東京"]
    assert call_in_child(itertools.repeat, ["Tay", 0]) == []


def test_what_the_function_prints_stays_out_of_the_reply():
    assert call_in_child(print, ["noise"]) is None


def test_a_child_that_exits_without_replying_has_crashed():
    with pytest.raises(ChildCrashError):
        call_in_child(os._exit, [0])
