"""An operator's replies: for the fixed places on ZenCode's page, and generated ones."""

import json

from hypothesis import strategies as st

from tests.support.fuzz import JSON


def act(action, **fields):
    return json.dumps({"action": action, **fields})


BOX = act("click", x=630, y=630)
SEND, CHECK, SHIP = (act("click", x=x, y=734) for x in (165, 785, 1095))
WHOLE_TRIP = [BOX, act("type", text="Please fix it."), SEND, CHECK, SHIP]

KNOWN = ("click", "double_click", "type", "key", "scroll", "wait", "done")
FIELDS = st.sampled_from(["x", "y", "text", "keys", "label", "direction", "coordinate", "pixels"])
VERBS = st.sampled_from(["click", "double_click", "type", "key", "scroll", "left_click", "wait"])
CALLS = st.builds(
    lambda verb, fields: json.dumps({"action": verb, **fields}),
    VERBS,
    st.dictionaries(FIELDS, JSON, max_size=3),
)
