"""Find a model's coordinate space by asking it to click marks whose places are known."""

from operators.actions import Click
from operators.coordinates import Point, Space, infer
from operators.errors import Unreadable
from operators.loop import Eyes, Parser
from operators.screen import open_screen

MARKS: tuple[Point, ...] = ((1090, 640), (240, 560), (930, 170))
_RADIUS = 45
_ASK = 'Click the middle of the red circle. Reply with {"action": "click", "x": X, "y": Y}.'


def find_space(eyes: Eyes, parse: Parser) -> Space | None:
    """None if the model's clicks fit no known space."""
    clicks = []
    with open_screen(None) as screen:
        for x, y in MARKS:
            circle = f'<circle cx="{x}" cy="{y}" r="{_RADIUS}" fill="red"/>'
            screen.page.set_content(
                f'<body style="margin:0"><svg width="100vw" height="99vh">{circle}</svg>'
            )
            try:
                action = parse(eyes.look(_ASK, screen.look()))
            except Unreadable:
                return None
            if not isinstance(action, Click):
                return None
            clicks.append(((action.x, action.y), (x, y)))
        return infer(clicks, screen.size, within=_RADIUS)
