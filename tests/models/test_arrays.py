import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from situs.models.arrays import Groups, totals


@given(st.lists(st.integers(1, 9), min_size=1, max_size=12), st.sampled_from([np.add, np.maximum]))
def test_groups_reduce_as_reduceat_does(sizes, function):
    random, starts = np.random.default_rng(0), totals(np.array(sizes))[:-1]
    table, rows = random.integers(-9, 9, (5, 3)), random.integers(0, 5, sum(sizes))
    groups, expected = Groups(starts, len(rows)), function.reduceat(table[rows], starts).tolist()
    assert groups.reduce(function, table, rows).tolist() == groups.reduce(function, table[rows]).tolist() == expected
