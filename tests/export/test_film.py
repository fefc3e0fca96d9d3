import pytest

from explorer.export.frames import steps_shown


@pytest.mark.parametrize("last", [0, 5, 72, 73, 3190, 10**9])
def test_early_steps_come_one_by_one(last):
    steps = steps_shown(last)
    assert steps == sorted(set(steps))
    assert steps[:9] == list(range(min(last, 8) + 1))
    assert (steps[-1], len(steps) <= 73) == (last, True)
