import random

import pytest
from spans import free, merge


def minutes(spans):
    return {minute for start, end in spans for minute in range(start, end)}


@pytest.mark.parametrize("seed", range(20))
def test_busy_and_free_time_make_up_the_day(seed):
    chance = random.Random(seed)
    starts = [chance.randrange(0, 480, 30) for _ in range(seed % 6)]
    busy = [(start, start + chance.randrange(30, 180, 30)) for start in starts]
    merged = merge(busy)
    assert minutes(merged) == minutes(busy)
    assert not {end for _, end in merged} & {start for start, _ in merged}
    assert minutes(free(busy, 60, 420)) == set(range(60, 420)) - minutes(busy)
