import pytest

from authoring.errors import InputError
from authoring.evaluation.repeated_rows import refuse_repeats


def rows_by_id(*groups):
    """Each group is a number of questions, and the rows that each of them has."""
    return {f"q{n}": rows for n, rows in enumerate(r for count, r in groups for _ in range(count))}


@pytest.mark.parametrize(
    "groups",
    [
        [(6, [1, 1]), (4, [1])],
        [(9, [1, 1]), (1, [1])],
        [(2, [1, 2, 1]), (8, [1, 2])],
        [(7, [1, 2, 1, 2]), (3, [1, 2])],
        [(3, [1, 1, 1]), (6, [1, 2]), (1, [1])],
    ],
)
def test_extra_rows_that_are_copies_are_named(groups):
    with pytest.raises(InputError, match=rf"repeated: q0 \({len(groups[0][1])} rows\), q1") as told:
        refuse_repeats(rows_by_id(*groups))
    assert "q9" not in str(told.value)


@pytest.mark.parametrize(
    "groups",
    [
        [(10, [1, 1])],
        [(3, [1, 2]), (3, [1, 1]), (4, [1])],
        [(2, [1, 2, 3]), (8, [1, 2])],
        [(9, [1, 1, 1, 1]), (1, [1, 1, 1])],
    ],
)
def test_samples_are_accepted_though_some_are_missing(groups):
    refuse_repeats(rows_by_id(*groups))
