from hypothesis import given, settings
from hypothesis import strategies as st

from bot.render.labels import told_apart

NAME = "20261221-refund-api-rounding-of-negative-amounts-part-0-backend-and-migrations"


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.integers(0, len(NAME) - 1), min_size=2, max_size=5))
def test_names_that_differ_in_one_letter_get_different_labels(places):
    labels = told_apart([NAME[:at] + "X" + NAME[at + 1 :] for at in places], 28).values()
    assert len(set(labels)) == len(places)
    assert max(map(len, labels)) <= 28
