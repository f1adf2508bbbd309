"""For property tests. `FUZZ=20` in the environment makes them try 20 times as many inputs."""

import os

from hypothesis import strategies as st

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=5,
)


def examples(usual):
    return usual * int(os.environ.get("FUZZ", "1"))
