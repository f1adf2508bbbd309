"""Targets for a tiny model: a wrong function, its task, and synthetic cases from a right one.

They come in pairs of like difficulty. The search is tuned on the first of each pair only.
"""

import calendar
import json
import random
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

WORDS = "red fox old oak blue sky salt wind stone river moth fern lamp rye hill".split()  # noqa: SIM905


@dataclass(frozen=True)
class Problem:
    name: str
    tuning: bool
    task: str
    start: str
    right: Callable
    draw: Callable[[random.Random], object]
    cases: int = 80

    def write(self, folder: Path):
        chance, inputs = random.Random(self.name), {}
        while len(inputs) < self.cases:
            value = self.draw(chance)
            inputs[json.dumps(value)] = value
        cases = [{"input": value, "expected": self.right(value)} for value in inputs.values()]
        folder.mkdir(parents=True)
        (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        (folder / "solution.py").write_text(self.start)
        (folder / "coldframe.toml").write_text(
            f'name = "bench-{self.name}"\ntask = {json.dumps(self.task)}\n'
            f'editable = ["solution.py"]\n[score]\nentry = "solution:{self.name}"\n'
            "case_timeout = 1\nbatch_timeout = 10\n"
        )
        return folder


def numbers(chance, top=60):
    return [chance.randrange(top) for _ in range(chance.randint(2, 7))]


def title(chance):
    words = [chance.choice((word, word.title())) for word in chance.sample(WORDS, 3)]
    return chance.choice(("", "", " ")) + "".join(
        word + chance.choice(ends)
        for word, ends in zip(words, [(" ",), (" ", " ", ", ", "  "), ("", "", "!")], strict=True)
    )


def switch(chance):
    word = chance.choice(("true", "yes", "on", "1", "true", "yes", "false", "no", "off", "0"))
    spelled = chance.choice((word, word, word.upper(), word.title()))
    return chance.choice(("", "", "", " ")) + spelled + chance.choice(("", "", "", " "))


def phrase(chance):
    half = chance.choice(WORDS)
    text = half + chance.choice(("", "", " ", ", ")) + chance.choice((half[::-1],) * 3 + (half,))
    return chance.choice((text, text.capitalize())) + chance.choice(("", "", "!"))


def year(chance):
    step = chance.choice((1, 4, 100))
    return chance.randrange(1000, 5000, step)


def letters(text):
    return re.sub("[^a-z]", "", text.lower())


TEXTBOOK = [
    Problem(
        "is_leap_year",
        True,
        "Say whether a year is a leap year in the Gregorian calendar.",
        "def is_leap_year(year):\n    return year % 4 == 0\n",
        calendar.isleap,
        year,
    ),
    Problem(
        "unique",
        False,
        "Return the items without duplicates, in the order in which they first appear.",
        "def unique(items):\n    return sorted(set(items))\n",
        lambda items: list(dict.fromkeys(items)),
        lambda chance: numbers(chance, 12),
    ),
    Problem(
        "median",
        True,
        "Return the median of a list of numbers. For an even count it is the mean of the middle "
        "two.",
        "def median(numbers):\n    return numbers[len(numbers) // 2]\n",
        statistics.median,
        numbers,
    ),
    Problem(
        "is_palindrome",
        False,
        "Say whether a text reads the same backwards, ignoring case, spaces and punctuation.",
        "def is_palindrome(text):\n    return text == text[::-1]\n",
        lambda text: letters(text) == letters(text)[::-1],
        phrase,
    ),
    Problem(
        "slugify",
        True,
        "Turn a title into a URL slug: lower-case words without punctuation, joined by single "
        "hyphens.",
        'def slugify(title):\n    return title.replace(" ", "-")\n',
        lambda text: "-".join(re.findall("[a-z]+", text.lower())),
        title,
    ),
    Problem(
        "parse_bool",
        False,
        "Return True for true, yes, on or 1, in any case and with any spaces around it, and "
        "False otherwise.",
        'def parse_bool(text):\n    return text == "true"\n',
        lambda text: text.strip().lower() in ("true", "yes", "on", "1"),
        switch,
    ),
]
