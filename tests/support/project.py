"""A small target whose hidden cases are easy to recognise, and versions of its one file."""

import json
from pathlib import Path

CONFIG = """name = "shout"
task = "Trim the text and put it in capitals."
editable = ["shout.py", "lib/**"]

[score]
kind = "function"
entry = "shout:shout"
cases = "cases.jsonl"
"""
WRONG = "def shout(text):\n    return text\n"
HALF = "def shout(text):\n    return text.upper()\n"
RIGHT = "def shout(text):\n    return text.strip().upper()\n"
WORSE = "def shout(text):\n    return text.lower()\n"
SECRET = "zq7"  # in every hidden input, answer and id, and nowhere else


def cases():
    for split, word in (("visible", "open"), ("hidden", SECRET)):
        for n in range(4):
            for text in (f"{word.upper()} CASE {n}", f"{word} case {n}", f" {word} case {n} "):
                yield {
                    "id": repr(text),
                    "input": text,
                    "expected": text.strip().upper(),
                    "split": split,
                }


def make_project(folder: Path) -> Path:
    folder.mkdir(parents=True)
    (folder / "coldframe.toml").write_text(CONFIG)
    (folder / "shout.py").write_text(WRONG)
    (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases()))
    return folder


def append(path: Path, text: str):
    path.write_text(path.read_text() + text)


def contents(folder: Path):
    """Every path below `folder`, with its bytes and mode."""
    return {
        str(path.relative_to(folder)): (
            path.read_bytes() if path.is_file() else None,
            path.lstat().st_mode,
        )
        for path in folder.rglob("*")
    }
