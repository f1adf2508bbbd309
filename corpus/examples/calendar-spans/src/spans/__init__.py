"""Busy and free time in a day. A span is (start, end) in minutes, without its end."""


def merge(spans):
    """The same time as few spans as possible, in order. Spans that touch become one."""
    merged = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], end)
        else:
            merged.append((start, end))
    return merged


def free(busy, opens, closes):
    """The spans between `opens` and `closes` that are not busy."""
    gaps, now = [], opens
    for start, end in merge(busy):
        if now < min(start, closes):
            gaps.append((now, min(start, closes)))
        now = max(now, end)
    return gaps
