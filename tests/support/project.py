"""A small target whose hidden cases are easy to recognise, and versions of its one file."""

import io
import json
import subprocess
from pathlib import Path

import openpyxl

from quarantine.snapshot import File, Snapshot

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


def write_files(folder: Path, files: dict) -> Path:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot_of(files: dict) -> Snapshot:
    return Snapshot({path: File(text.encode()) for path, text in files.items()})


def git(folder: Path, *arguments, stdin=None) -> str:
    done = subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def make_checkout(folder: Path) -> Path:
    git(folder, "init", "-q")
    git(folder, "config", "user.name", "Test")
    git(folder, "config", "user.email", "test@example.invalid")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start")
    return folder


def workbook(rows, formats=None, **more_sheets) -> bytes:
    book = openpyxl.Workbook()
    sheets = [(book.active, rows), *((book.create_sheet(n), r) for n, r in more_sheets.items())]
    for sheet, content in sheets:
        for row in content:
            sheet.append(row)
    for cell, shown in (formats or {}).items():
        book.active[cell].number_format = shown
    book.save(data := io.BytesIO())
    return data.getvalue()
