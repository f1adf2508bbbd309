"""What a named call means: each dialect's verbs and fields, as one of the contract's actions."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from action_keys import chord, is_modifier
from action_syntax import POSITIONAL, Bare, Fields, read_group, snake_case

Action = dict[str, Any]


class Call(NamedTuple):
    name: str
    fields: Fields

    @property
    def verb(self) -> str:
        return verb_of(self.name)

    @property
    def is_pyautogui(self) -> bool:
        return self.name.startswith("pyautogui.")

    @property
    def positional(self) -> list[Any]:
        values = self.fields.get(POSITIONAL)
        return values if isinstance(values, list) else []

    def get(self, names: str) -> Any:
        """The first of these fields that has a value."""
        values = (self.fields.get(name) for name in names.split())
        return next((value for value in values if value is not None), None)

    def word(self, names: str) -> str:
        value = self.get(names)
        return str(value).strip().lower() if isinstance(value, (str, bool)) else ""


_PLACE = (
    "coordinate coordinates coord coords point point_2d start_box start_point start_coordinate "
    "from_coord box box_2d bbox bbox_2d bounding_box position pos location"
)
_TEXT = "text content value message input_text string input"
_OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d\d?)?")
_DECORATION = re.compile(
    r"""<[^<>]{1,20}>|\b[xy][12]?["']?\s?[:=]|px|[][(){},;%"']"""
    r"|[\uff08\uff09\uff0c\uff3b\uff3d\u3010\u3011]"  # the same punctuation in Chinese text
)

MOVES = frozenset({"move", "move_to", "mouse_move", "move_mouse"})
# Real actions that the contract lacks. Knowing them keeps a reply from being half performed.
_UNSUPPORTED = (
    "right_click right_single middle_click triple_click long_press hover hover_at drag drag_to "
    "left_drag left_click_drag drag_and_drop mouse_drag_and_drop left_mouse_down left_mouse_up "
    "mouse_down mouse_up key_down key_up hold_key release zoom goto navigate open_url visit_url "
    "web_search open_app go_back go_forward history_back navigate_back navigate_home press_back "
    "press_home refresh call_user"
)


def verb_of(name: str) -> str:
    """`pyautogui.doubleClick` gives `double_click`, as does OpenAI's class `ActionDoubleClick`."""
    return snake_case(re.sub(r"^Action(?=[A-Z])", "", name.rpartition(".")[2]))


def is_verb(name: str) -> bool:
    verb = verb_of(name)
    return verb in _MEANINGS or verb in MOVES or verb in _UNSUPPORTED.split()


def action_of(call: Call) -> Action:
    """Raises ValueError if the contract has no such action, or the call lacks what it needs."""
    if call.verb not in _MEANINGS:
        raise ValueError(f"{call.name[:40]!r} is not an action that can be performed.")
    return _MEANINGS[call.verb](call)


def point_of(call: Call) -> Action:
    """The "x" and "y" that a call points at; empty if it gives neither a point nor a box."""
    # pyautogui's third and fourth arguments are a count and a delay, not a second corner.
    unnamed = call.positional[: 2 if call.is_pyautogui else 4]
    for written in (
        [call.get("x"), call.get("y")],
        [call.get(corner) for corner in ("x1", "y1", "x2", "y2")],
        call.get(_PLACE),
        [call.get("x"), *unnamed, call.get("y")],
        call.get("element target"),
    ):
        numbers = _numbers(written)
        if len(numbers) == 2:
            return {"x": numbers[0], "y": numbers[1]}
        if len(numbers) == 4:
            return _centre(numbers)
    return {}


def _centre(box: list[float]) -> Action:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    if max(box) <= 1 and any(side % 1 for side in box):  # fractions would all round down to 0
        return {"x": round(x, 6), "y": round(y, 6)}
    return {"x": math.floor(x), "y": math.floor(y)}


def _numbers(value: Any) -> list[float]:
    """The numbers in a value, or none at all if it holds anything else."""
    if isinstance(value, dict):
        value = [value.get(name) for name in ("x", "y", "x1", "y1", "x2", "y2")]
    if isinstance(value, list):
        parts = [_numbers(part) for part in value if part is not None]
        return [number for part in parts for number in part] if all(parts) else []
    words = _DECORATION.sub(" ", value).split() if isinstance(value, str) else []
    if not all(len(word) < 30 and _NUMBER.fullmatch(word) for word in words):
        return []
    return [int(word) if word.lstrip("+-").isdigit() else float(word) for word in words]


def _amount(value: Any) -> float:
    return next(iter(_numbers(value)), 0)


def _quoted(call: Call) -> str | None:
    """The first unnamed string. An unquoted word is a variable, whose value is unknown."""
    strings = (value for value in call.positional if isinstance(value, str))
    return next((value for value in strings if not isinstance(value, Bare)), None)


def _click(call: Call) -> Action:
    buttons = [call.word("button"), *call.positional]
    if any(button in buttons for button in ("right", "middle", "wheel", "back", "forward")):
        raise ValueError("Only the left mouse button can be clicked.")
    count = _amount(call.get("clicks click_count num_clicks count"))
    if call.is_pyautogui:
        count = count or _amount(call.positional[2:3])
    if count > 2:
        raise ValueError("Only single and double clicks can be performed.")
    double = count == 2 or call.word("click_type") == "double" or _is_double(call.verb)
    if point := point_of(call):
        if is_modifier(call.word("text key")):
            raise ValueError("A key cannot be held during a click.")
        return {"action": "double_click" if double else "click", **point}
    label = call.get("label text target") or _quoted(call)
    if isinstance(label, str) and label.strip() and not (double or call.get(f"x y {_PLACE}")):
        return {"action": "click", "label": str(label)}
    raise ValueError("The click has no coordinates.")


def _is_double(verb: str) -> bool:
    return "double" in verb or "dbl" in verb


def _type(call: Call) -> Action:
    if call.is_pyautogui and any(isinstance(value, list) for value in call.positional):
        return _key(call)  # given a list, it presses keys
    text = call.get(_TEXT)
    text = _quoted(call) if text is None else text
    if not isinstance(text, str):
        raise ValueError("The type action has no text.")
    place = point_of(Call(call.name, {**call.fields, POSITIONAL: []}))
    enter = {"press_enter": True} if call.word("press_enter") == "true" else {}
    return {"action": "type", "text": str(text), **place, **enter}


def _key(call: Call) -> Action:
    keys = call.get("keys key hotkey key_comb combination text content value button")
    parts = [*_strings(call.get("modifiers")), *_strings(keys or call.positional)]
    return {"action": "key", "keys": chord(parts)}


def _strings(value: Any) -> list[str]:
    if isinstance(value, str) and re.match(r"\s*\[.+]", value, re.DOTALL):
        value = read_group(value, value.index("["))[0]
    if isinstance(value, list):
        return [string for part in value for string in _strings(part)]
    return [str(value)] if isinstance(value, str) else []


def _scroll(call: Call) -> Action:
    direction = _named_direction(call) or _signed_direction(call)
    return {"action": "scroll", "direction": direction}


def _named_direction(call: Call) -> str | None:
    words = [call.word("direction scroll_direction dir value"), call.verb.rpartition("_")[2]]
    words += [value.lower() for value in call.positional if isinstance(value, str)]
    return next((word for word in words if word in _OPPOSITE), None)


def _signed_direction(call: Call) -> str:
    """An offset (OpenAI, Molmo) is positive downward; a wheel turn (Qwen, pyautogui) upward."""
    right = _amount(call.get("scroll_x delta_x dx"))
    down = _amount(call.get("scroll_y delta_y dy"))
    if len(call.positional) == 2 and not call.is_pyautogui:
        right, down = map(_amount, call.positional)
    elif not (right or down):
        turn = _amount(call.get("pixels clicks amount scroll_amount") or call.positional[:1])
        right, down = (turn, 0) if call.verb == "hscroll" else (0, -turn)
    return _heading(right, down)


def _heading(right: float, down: float) -> str:
    if abs(right) > abs(down):
        return "right" if right > 0 else "left"
    if not down:
        raise ValueError("The scroll has no direction.")
    return "down" if down > 0 else "up"


def _swipe(call: Call) -> Action:
    """A finger that moves up scrolls down."""
    finger = _named_direction(call)
    path = _numbers([call.get(f"start {_PLACE}"), call.get("coordinate2 to_coord end end_box")])
    if not finger and len(path) == 4:
        finger = _heading(path[2] - path[0], path[3] - path[1])
    if not finger:
        raise ValueError("The swipe has no direction.")
    return {"action": "scroll", "direction": _OPPOSITE[finger]}


def _done(call: Call) -> Action:
    outcome = f"{call.verb} {call.word('status goal_status')}"
    gave_up = "fail" in outcome or "infeasible" in outcome
    return {"action": "done", "status": "failure"} if gave_up else {"action": "done"}


_VERBS: dict[str, Callable[[Call], Action]] = {
    "click left_click left_single single_click click_at click_element click_absolute click_on "
    "click_text mouse_click tap": _click,
    "double_click doubleclick dblclick left_double left_double_click double_click_at "
    "double_click_element mouse_dblclick double_tap": _click,
    "type write typewrite type_text input input_text enter_text fill keyboard_type type_text_at "
    "gemini_type_text_at write_element write_element_abs": _type,
    "key keys press hotkey keypress key_press press_key press_keys key_combination keyboard_press "
    "shortcut system_button": _key,
    "keyboard_enter press_enter enter": lambda _: {"action": "key", "keys": "Enter"},
    "scroll vscroll hscroll wheel scroll_at scroll_document scroll_page scroll_up scroll_down "
    "scroll_left scroll_right": _scroll,
    "swipe": _swipe,
    # Every step brings a screenshot, so asking for one is waiting.
    "wait sleep noop wait_5_seconds screenshot take_screenshot open_web_browser "
    "pause_and_memorize_fact": lambda _: {"action": "wait"},
    "done finish finished terminate stop complete status answer final_answer send_msg_to_user "
    "fail report_infeasible": _done,
}
_MEANINGS = {verb: meaning for verbs, meaning in _VERBS.items() for verb in verbs.split()}
