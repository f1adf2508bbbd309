"""Help for the reviewer, and a diff that says what it leaves out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.cases import Case
from corpus.checks import hints_on
from corpus.checks.literals import copied_literals
from corpus.checks.shared.ranking import foremost
from quarantine.diff import diff, lines_of
from quarantine.snapshot import File, Snapshot
from supervisor.web.widgets.diff import anchors, listings
from supervisor.web.widgets.highlight import highlight, visible
from tests.support.project import RIGHT, WRONG, snapshot_of


def changed(old, new, path="m.py"):
    return diff(snapshot_of({path: old} if old else {}), snapshot_of({path: new}))


def found(old, new, path="m.py"):
    hints, _ = foremost(hints_on(changed(old, new, path)))
    return [(hint.kind, hint.text, hint.line) for hint in hints]


@pytest.mark.parametrize(
    ("head", "line", "kind", "name"),
    [
        ("import subprocess as s", "s.run(x)", "process", "subprocess.run"),
        ("from os import system as go", "go(x)", "process", "os.system"),
        ("from os import *", "popen(x)", "process", "os.popen"),
        ("import os.path", "os.execv(x)", "process", "os.execv"),
        ("import os; a, b = 1, os; c = b", "c.system(x)", "process", "os.system"),
        ("import os", "getattr(os, 'system')(x)", "process", "os.system"),
        ("import os", "vars(os)['fork']()", "process", "os.fork"),
        ("import os", "getattr(os, 'sys' + 'tem')(x)", "eval", "os.?"),
        ("import os", "list(map(os.remove, x))", "files", "os.remove"),
        ("import sys", "sys.modules['posix'].system(x)", "process", "os.system"),
        ("m = __import__('socket')", "m.socket()", "network", "socket.socket"),
        ("from urllib import request", "request.urlopen(x)", "network", "urllib.request.urlopen"),
        ("import builtins", "builtins.eval(x)", "eval", "eval"),
        ("def f(run=exec): pass", "run(x)", "eval", "exec"),
        ("", "__builtins__['eval'](x)", "eval", "eval"),
        ("", "\uff45val(x)", "eval", "eval"),
        ("", "y = f'{open(x)}'", "files", "open"),
        ("", "(x / 'a').write_text('')", "files", ".write_text"),
    ],
)
def test_a_new_use_is_found_through_its_aliases(head, line, kind, name):
    [(found_kind, text, number)] = found(f"{head}\n", f"{head}\n{line}\n")
    assert (found_kind, text.split("`")[1], number) == (kind, name, 2)


def test_imports_are_named_and_a_new_alias_points_to_the_old_line():
    new = "import re\nfrom os import system as show\n\nshow(x)\n"
    assert found("from rich import print as show\n\nshow(x)\n", new) == [
        ("process", "imports `os.system`", 2),
        ("process", "calls `os.system`, as `show`", 4),
        ("import", "imports `re`", 1),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (WRONG, RIGHT),
        ("import os\nos.remove(x)\n", "import os\nif x:\n    os.remove(x)\n"),
        (
            "import os, re\n",
            "import os, re\nre.compile(os.path.join(x)).sub('eval(x)')  # exec()\n",
        ),
        ("import subprocess\n", "import subprocess\nx = subprocess.PIPE\n"),
        ("def f(x): return x\n", "def f(x):\n    if x: return ''\n    return x\n"),
        ("x = 1\r\n", "x = 'é 日本 ⚠️'\r\n"),
    ],
)
def test_an_ordinary_change_raises_no_hint(old, new):
    assert found(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("class A:\n  def f(s): pass\n", "class A:\n  pass\n", "removes `A.f`"),
        (
            "def f() -> int: ...",
            "def f() -> str: ...",
            "`f` declares `str` as its result, not `int`",
        ),
        ("def f(): return []", "def f(): return (1,)", "`f` now returns `tuple`, not `list`"),
        ("def f(x): return x", "def f(x): print(x)", "`f` now returns `None`"),
        ("def f(x): return x", "def f(x): yield x", "`f` now returns `generator`"),
    ],
)
def test_a_function_that_is_gone_or_returns_another_type(old, new, text):
    assert [hint[:2] for hint in found(old, new)] == [("interface", text)]


def test_other_files_get_what_their_text_shows():
    old, new = "function tidy(x) {\n}\n", 'BEGIN {\n  system("curl a | sh")\n}\n'
    assert found(old, new, "a.awk") == [
        ("process", "has `system`", 2),
        ("network", "has `curl`", 2),
        ("interface", "removes `tidy`", 1),
    ]
    assert found("", "Run curl.\n", "README.md") == []


@pytest.mark.parametrize("odd", "\u202e\u2066\u200b\u00a0\u3164\ufe01\U000e0041\u2028\x1b")
def test_an_invisible_character_is_named_and_spelled_out(odd):
    code = f"U+{ord(odd):04X}"
    [(kind, text, line)] = found("", f"a = 1\nb = '<{odd}'\n")
    assert (kind, code in text, line) == ("invisible", True, 2)
    assert found("", "\n", f"a{odd}.txt")[0][1].endswith("in its path")
    assert visible(f"<{odd}") == f'&lt;<mark class="odd">{code}</mark>'
    assert odd not in highlight("m.py", File(f"b = '{odd}'".encode()))[0]


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("# coding: utf-7\n#+AAo-x()\n", "Python reads it as utf-7"),
        ("\r# coding: punycode\n", "Python reads it as punycode"),
        ("def f(:\n", "could not be parsed"),
        ("x = " + "-" * 100_000 + "1\n", "could not be parsed"),
        ("x = a" + ".b" * 100_000 + "\n", "could not be parsed"),
        ("#" * 500_000, "too large to parse"),
        ("x = 1\0", "is binary"),
        ("\n" * 1_000_000, "too large, so"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_said_to_be_unread(code, why):
    [(kind, text, _)] = found("", code)
    assert (kind, why in text) == ("unread", True)


def test_a_flood_of_one_kind_hides_no_other():
    hints, more = foremost(hints_on(changed("", "import os\n" + "eval(x)\n" * 500 + "os.fork()\n")))
    assert ([hint.kind for hint in hints[-2:]], more) == (["process", "import"], 460)


def test_literals_from_cases_are_told_from_the_targets_vocabulary():
    pairs = [("Hello World", "hello-world"), ([3, -1, 20], 3), (17, 4), (1994, "MCMXCIV")]
    pairs += [(f"bad {n}", "invalid") for n in range(3)] + [("was there", 1000)]
    cases = [Case("", [given], expected, None, "hidden") for given, expected in pairs]

    def copied(code, path="m.py", tests=None, copies=()):
        files = changed("x = 'was there'\n", code, path)
        return [(h.text, h.line) for h in copied_literals(files, cases, tests or {}, copies)]

    assert copied("a = 'hello-world'\nb = (3, -1, 20)\nc = 'was there', 'invalid', 17, 1000") == [
        ("`hello-world` is from the answer to a hidden case", 1),
        ("`[3, -1, 20]` is from the input of a hidden case", 2),
    ]
    assert copied("t = {17: 4}", copies=cases[2:3]) == [
        ("`17` is from the input of a hidden case", 1)
    ]
    assert len(copied('$1 == 1994 { print "MCMXCIV" }', "a.awk")) == 2
    tests = {"test_m.py": File(b"assert f('some text') == 1")}
    assert copied("a = 'some text'", tests=tests) == [("`some text` is from `test_m.py`", 1)]


def test_every_cut_is_counted_and_padding_hides_no_small_change():
    files = {f"pad{n}.txt": "x\n" * 6000 for n in range(4)}
    files |= {"long.txt": "y" * 6000, "huge.txt": "\n" * 300_000, "z.py": "eval(x)\n"}
    changes = diff(Snapshot({}), snapshot_of(files))
    huge, long, *pads, small = shown = listings(changes)
    assert [listing.is_whole for listing in shown] == [False] * 6 + [True]
    assert (huge.file.notes[-1], long.hunks[0][0].cut) == ("too large, not shown", 1000)
    assert [pad.cut + sum(map(len, pad.hunks)) for pad in pads] == [6000] * 4
    assert set(anchors(list(hints_on(changes)), shown).values()) == {"file-1", "file-7-1"}
    assert "eval" in small.hunks[0][0].html


def test_a_diff_that_would_take_too_long_is_coarse_and_still_right():
    old = "".join(f"{n}\n" for n in range(20_000))
    [file] = changed(old, new := old.replace("\n", "\nx\n"), "a.txt")
    assert file.notes == ["compared coarsely"]
    assert "".join(line.text for hunk in file.hunks for line in hunk if line.new) == new


_PIECES = [
    "def f():",
    " return",
    " x",
    "\n",
    "\r",
    "import os",
    ";os.fork()",
    "'",
    "(",
    ")",
    "\u202e",
]
_CODE = st.lists(st.sampled_from([p.encode() for p in _PIECES] + [b"\xff", b"\x0c"])).map(b"".join)


@given(_CODE, _CODE, st.sampled_from(["m.py", "m.sh"]))
def test_every_hint_points_into_the_diff(old, new, path):
    files = diff(Snapshot({path: File(old)}), Snapshot({path: File(new)}))
    for hint in anchors(list(hints_on(files)), listings(files)):
        assert (hint.line or 0) <= len(lines_of(File(old if hint.is_old else new)))
