"""An operator's replies for the fixed places on ZenCode's page."""

import json


def act(action, **fields):
    return json.dumps({"action": action, **fields})


BOX = act("click", x=630, y=630)
SEND, CHECK, SHIP = (act("click", x=x, y=734) for x in (165, 785, 1095))
WHOLE_TRIP = [BOX, act("type", text="Please fix it."), SEND, CHECK, SHIP]
