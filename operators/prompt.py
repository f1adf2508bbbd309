"""All that the model is told beside the screenshot: its goal and its own earlier actions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from operators.coordinates import Size, Space, extent

Dialect = Literal["json", "pyautogui", "ui-tars"]

# X and Y stand in for numbers, because small models repeat an example's coordinates.
_FORMS: dict[Dialect, str] = {
    "json": """{"action": "click", "x": X, "y": Y}
{"action": "double_click", "x": X, "y": Y}
{"action": "type", "text": "..."}
{"action": "key", "keys": "Control+a"}
{"action": "scroll", "direction": "down"}
{"action": "wait"}
{"action": "done"}""",
    "pyautogui": """pyautogui.click(x=X, y=Y)
pyautogui.doubleClick(x=X, y=Y)
pyautogui.write('...')
pyautogui.hotkey('ctrl', 'a')
pyautogui.scroll(-5)
WAIT
DONE""",
    "ui-tars": """Action: click(start_box='(X,Y)')
Action: left_double(start_box='(X,Y)')
Action: type(content='...')
Action: hotkey(key='ctrl a')
Action: scroll(direction='down')
Action: wait()
Action: finished()""",
}
_BY_LABEL = '{"action": "click", "label": "the text on the button"}\n'
_STEPS_RECALLED = 15


@dataclass(frozen=True)
class Manner:
    """How one model points and speaks."""

    space: Space = "pixels"
    dialect: Dialect = "json"
    labels: bool = False  # for a model that cannot point


def step_prompt(goal: str, history: Sequence[str], manner: Manner, size: Size) -> str:
    width, height = extent(manner.space, size)
    steps = [f"{number}. {line}" for number, line in enumerate(history, 1)][-_STEPS_RECALLED:]
    return "\n\n".join(
        [
            f"You operate the web page in the screenshot, one action at a time.\nGoal: {goal}",
            "Your actions so far:\n" + ("\n".join(steps) or "none"),
            f"X runs from 0 at the left to {width:g} at the right, and Y from 0 at the top to "
            f"{height:g} at the bottom. Typing and scrolling go where you last clicked.",
            "Say in one sentence what you see, then give exactly one of these actions:\n"
            f"{_BY_LABEL if manner.labels else ''}{_FORMS[manner.dialect]}",
        ]
    )
