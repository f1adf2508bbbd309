"""An operator's loop. Each step is a screenshot, one reply and one action."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from operators.actions import Action, Click, ClickLabel, Key, Plain, Scroll, Type
from operators.coordinates import Point, to_pixels
from operators.endings import OperatorEnding
from operators.errors import Unreadable
from operators.prompt import Manner, step_prompt
from operators.screen import Screen

_MOST_REPEATS = 3
_MOST_UNREADABLE = 4
_SETTLE_SECONDS = 0.1


@dataclass(frozen=True)
class Budget:
    steps: int = 30
    seconds: float = 3600


@dataclass(frozen=True)
class Step:
    screenshot: bytes
    reply: str
    action: Action | None  # None if the reply could not be read
    point: Point | None
    outcome: str


class Eyes(Protocol):
    def look(self, prompt: str, screenshot: bytes) -> str:
        """The model's reply, without its thinking. Raises Unreadable if it was cut off."""


class Watcher(Protocol):
    def saw(self, step: Step) -> None: ...

    def heed(self) -> float:
        """Wait out a pause and return its seconds. Raises to stop the operator."""

    def is_finished(self) -> bool: ...


Parser = Callable[[str], Action]


@runtime_checkable
class EarlyParser(Protocol):
    def started(self) -> AbstractContextManager[Parser]:
        """A parser for one reply, which gets ready while the model thinks."""


def operate(
    screen: Screen,
    goal: str,
    *,
    eyes: Eyes,
    parse: Parser,
    watcher: Watcher,
    manner: Manner,
    budget: Budget,
) -> OperatorEnding:
    deadline = time.monotonic() + budget.seconds
    history: list[str] = []
    repeats: Counter[tuple[int, str]] = Counter()
    unreadable = 0
    fresh: bytes | None = None  # what the last action left, if the page has been at rest since
    while True:
        paused = watcher.heed()
        deadline += paused
        if paused > _SETTLE_SECONDS:
            fresh = None
        at_rest = bool(fresh) or screen.settle()
        if watcher.is_finished():
            return OperatorEnding.FINISHED
        if time.monotonic() > deadline:
            return OperatorEnding.TIME
        if not at_rest:  # waiting costs no model call
            screen.rest(_SETTLE_SECONDS)
            continue
        if len(history) >= budget.steps:
            return OperatorEnding.STEPS

        screenshot, reply, fresh = fresh or screen.look(), "", None
        try:
            with parse.started() if isinstance(parse, EarlyParser) else nullcontext(parse) as read:
                reply = eyes.look(step_prompt(goal, history, manner, screen.size), screenshot)
                action = read(reply)
        except Unreadable as why:
            step = Step(screenshot, reply, None, None, f"could not be read: {why}")
        else:
            deadline += watcher.heed()  # a pause holds back an action that is already chosen
            point, outcome = _perform(screen, action, manner)
            if not outcome:
                outcome, fresh = _effect(screen, screenshot)
            step = Step(screenshot, reply, action, point, outcome)
        watcher.saw(step)
        history.append(f"{step.action or 'Your reply'} -> {step.outcome}")

        unreadable = 0 if step.action else unreadable + 1
        if step.action:
            repeats[hash(screenshot), str(step.action)] += 1
        if step.action == Plain(action="done"):
            return OperatorEnding.DONE
        if unreadable >= _MOST_UNREADABLE:
            return OperatorEnding.UNREADABLE
        if _MOST_REPEATS in repeats.values():
            return OperatorEnding.STUCK


def _perform(screen: Screen, action: Action, manner: Manner) -> tuple[Point | None, str]:
    """Where it clicked, and why not if the action was refused."""
    point = None
    if isinstance(action, Click | Type) and action.x is not None and action.y is not None:
        point = to_pixels((action.x, action.y), manner.space, screen.size)
        if point[0] >= screen.size[0] or point[1] >= screen.size[1]:
            return None, "refused: that is outside the screen"
        screen.click(point, 2 if action.action == "double_click" else 1)
    match action:
        case ClickLabel():
            if not manner.labels:
                return None, "refused: click by coordinates"
            if not (point := screen.find(action.label)):
                return None, "refused: not exactly one thing has that label"
            screen.click(point)
        case Type():
            screen.type(
                action.text.removesuffix("\n") + "\n" if action.press_enter else action.text
            )
        case Key():
            if not screen.press(action.keys):
                return None, "refused: there is no such key"
        case Scroll():
            screen.scroll(action.direction)
        case Plain(action="wait"):
            screen.rest(1)
    return point, ""


def _effect(screen: Screen, before: bytes) -> tuple[str, bytes | None]:
    """Words that tell nothing of the page's content, and a screenshot if the page is at rest."""
    at_rest, after = screen.settle(), screen.look()
    if after == before:  # the page may only be slow to react
        screen.rest(_SETTLE_SECONDS)
        at_rest, after = screen.settle(), screen.look()
    outcome = "nothing changed" if after == before else "the screen changed"
    return outcome, after if at_rest else None
