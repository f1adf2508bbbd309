from spans import free, merge


def test_spans_that_are_apart_stay_apart():
    assert merge([(60, 90), (0, 30)]) == [(0, 30), (60, 90)]


def test_overlapping_spans_become_one():
    assert merge([(0, 40), (30, 60)]) == [(0, 60)]


def test_touching_spans_become_one():
    assert merge([(0, 30), (30, 60)]) == [(0, 60)]


def test_a_span_inside_another_adds_nothing():
    assert merge([(0, 90), (30, 60)]) == [(0, 90)]


def test_the_gap_between_two_meetings_is_free():
    assert free([(0, 30), (60, 120)], 0, 120) == [(30, 60)]


def test_the_time_after_the_last_meeting_is_free():
    assert free([(0, 30)], 0, 120) == [(30, 120)]
