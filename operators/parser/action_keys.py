"""Key names of any dialect, as Playwright spells them."""

from __future__ import annotations

import re

_MODIFIERS = {
    "Control": "ctrl ctl ctrlleft ctrlright controll controlr controlleft controlright",
    "Shift": "shiftleft shiftright shiftl shiftr",
    "Alt": "option opt altleft altright altl altr",
    "Meta": "cmd command win windows winleft winright super superl superr metal metaleft",
    "ControlOrMeta": "cmdorctrl mod",
}
_OTHERS = {
    "Enter": "return kpenter numpadenter",
    "Escape": "esc",
    "Tab": "",
    "Space": "spacebar",
    "Backspace": "",
    "Delete": "del",
    "Insert": "ins",
    "Home": "",
    "End": "",
    "PageUp": "pgup prior",
    "PageDown": "pgdn pgdown next",
    "ArrowUp": "up uparrow",
    "ArrowDown": "down downarrow",
    "ArrowLeft": "left leftarrow",
    "ArrowRight": "right rightarrow",
    "CapsLock": "caps",
    "NumLock": "",
    "ScrollLock": "",
    "PrintScreen": "print prtsc prtscr prntscrn",
    "Pause": "",
    "ContextMenu": "apps menu",
    **{f"F{number}": "" for number in range(1, 13)},
    "+": "plus add",
    "-": "minus subtract",
    "=": "equal equals",
    ",": "comma",
    ".": "period",
    "/": "slash",
    "\\": "backslash",
    ";": "semicolon",
    "'": "apostrophe quote",
    "`": "grave backquote",
    "[": "bracketleft",
    "]": "bracketright",
}
_NAMES = {
    spelling: name
    for name, spellings in {**_MODIFIERS, **_OTHERS}.items()
    for spelling in (name.lower(), *spellings.split())
}
_BLANKS = {" ": "Space", "\n": "Enter", "\t": "Tab"}
_PHYSICAL = re.compile(r"Key[A-Z]|(?:Digit|Numpad)\d")
_LONGEST = 100


def is_modifier(name: str) -> bool:
    return _lookup(name) in _MODIFIERS


def chord(parts: list[str]) -> str:
    """Keys held together, such as "Control+a". Raises ValueError, also for keys in sequence."""
    keys = list(dict.fromkeys(key for part in parts for key in _keys(part)))
    held = [key for key in keys if key in _MODIFIERS]
    struck = [key for key in keys if key not in _MODIFIERS]
    if not keys:
        raise ValueError("The key action names no key.")
    if len(struck) > 1:
        raise ValueError("The reply presses several keys in turn. Give one at a time.")
    # Dialects that shout CTRL+A do not mean Shift.
    return "+".join(held + [key.lower() if held and len(key) == 1 else key for key in struck])


def _keys(part: str) -> list[str]:
    if len(part) > _LONGEST:
        raise ValueError(f"{part[:20]!r}... is not a key.")
    if name := _lookup(part):
        return [name]
    if "+" in part or "," in part:  # a separator with nothing after it is itself the key
        words = re.findall(r"([^+,]+|[+,])(?:[+,]|$)", part.replace(" ", ""))
    else:
        words = re.split(r"\s+|(?<=\w\w)-(?=\S)", part.strip())
    names = [name for name in map(_lookup, words) if name]
    if len(names) < len(words):
        raise ValueError(f"{part!r} is not a key.")
    return names


def _lookup(word: str) -> str | None:
    if word in _BLANKS:
        return _BLANKS[word]
    word = word.strip()
    if len(word) == 1 or _PHYSICAL.fullmatch(word):
        return word
    return _NAMES.get(re.sub(r"^keys?\.|[\s_-]", "", word.lower()))
