"""The rules that keep the source easy to find one's way in."""

import re
from collections import Counter
from pathlib import Path

from corpus.scorers import all_scorers

ROOT = Path(__file__).parents[2]
PACKAGES = ("corpus", "operators", "quarantine", "sandbox", "supervisor", "zencode")
FILES = [
    path.relative_to(ROOT)
    for package in PACKAGES
    for path in (ROOT / package).rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
]


def test_no_folder_has_more_than_16_files():
    sizes = Counter(path.parent for path in FILES)
    assert len(sizes) > 30
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}


def test_only_the_scorers_test_a_kind():
    classes = "|".join(one.__name__ for one in all_scorers())
    test = re.compile(
        r"(score|config|scorer)\.(kind|metric) *(==|!=|in |not in )"
        r"|match [\w.]*(score|config|scorer)\.kind"
        rf"|isinstance\([^()]*\b({classes})\b"
    )
    assert test.search('if target.score.kind == "tests":')
    others = (p for p in FILES if p.suffix in (".py", ".html") and p.parts[1] != "scorers")
    assert [path for path in others if test.search((ROOT / path).read_text())] == []
