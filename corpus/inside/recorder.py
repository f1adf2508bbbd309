"""Note the calls that tests make to a project's public names. It runs in the tests' own process.

Each process writes JSON lines to a file of its own in `FOLDER`:
["root", folder] for a folder that modules are imported from; ["function", path, line] for each
function when it is first met, which numbers them from 0; and
["step", statement, function, reached functions, exception's name, whether the project made it].
A statement keeps an object as `_7_label`, and later ones use it by that name.
"""

from __future__ import annotations

import builtins
import collections
import contextlib
import functools
import inspect
import itertools
import json
import os
import re
import sys
from threading import get_ident, main_thread
from types import CodeType, FrameType, FunctionType
from typing import Any, Callable

from corpus.inside.describe import PLAIN, attributes, is_own, public_name
from corpus.inside.literal import STAND_IN, Unwritable, write

FOLDER = "/tmp/calls"
STEPS, STEPS_A_PLACE, INNER_STEPS = 20_000, 150, 10
TRACED_CALLS = 30_000  # within one step; the rest of a long one runs at full speed
SEARCHED = 3000
LONGEST = 8000
SPECIAL = re.compile(
    r"__(init|call|len|iter|next|reversed|contains|(get|set|del)item|repr|str|bool|enter|exit"
    r"|eq|ne|[lg][te]|neg|i?(add|sub|mul|truediv|or|and|xor))__"
)

Phrase = Callable[[tuple[Any, ...], dict[str, Any]], str]
"""Writes a call, given its arguments."""


class Recorder:
    def __init__(self) -> None:
        self.pid, self.thread = os.getpid(), main_thread().ident
        self.file = os.open(f"{FOLDER}/{self.pid}", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.is_busy = False
        self.source: set[str] = set()  # the project's files, without its tests
        self.names: dict[int, tuple[str, Any]] = {}  # by id; the object is kept so that it holds
        self.recent: collections.deque[tuple[str, Any]] = collections.deque(maxlen=8)
        self.numbers: dict[CodeType, int] = {}
        self.counts: collections.Counter[Any] = collections.Counter()
        self.steps = 0

    def emit(self, *parts: Any) -> None:
        with contextlib.suppress(OSError):  # a test has closed every file
            os.write(self.file, json.dumps(parts).encode() + b"\n")

    def number(self, code: CodeType) -> int:
        if code not in self.numbers:
            self.numbers[code] = len(self.numbers)
            self.emit("function", code.co_filename.removeprefix("/work/"), code.co_firstlineno)
        return self.numbers[code]

    def known(self, value: Any) -> str | None:
        if id(value) in self.names:
            return self.names[id(value)][0]
        return self.way_to(value) if attributes(value) is not None else None

    def way_to(self, wanted: Any) -> str | None:
        """From a recent result, through items and public attributes."""
        ways, seen = list(self.recent)[::-1], set()
        for way, value in itertools.islice(ways, SEARCHED):
            if value is wanted:
                return way
            if id(value) in seen or type(value) in PLAIN:
                continue
            seen.add(id(value))
            if type(value) in (list, tuple):
                ways += [(f"{way}[{n}]", one) for n, one in enumerate(value[:100])]
            elif type(value) is dict:
                ways += [(f"{way}[{k!r}]", one) for k, one in value.items() if type(k) in PLAIN]
            elif attributes(value) is not None:
                members = (item for kind in type(value).__mro__ for item in vars(kind).items())
                slots = (name for name, one in members if inspect.ismemberdescriptor(one))
                names = (n for n in (*getattr(value, "__dict__", ()), *slots) if n[0] != "_")
                ways += [(f"{way}.{n}", inspect_safely(value, n)) for n in names]
        return None

    def keep(self, value: Any) -> str:
        label = "function" if callable(value) and inspect.isroutine(value) else None
        label = label or re.sub(r"(?<=.)(?=[A-Z][a-z])", "_", public_name(type(value))).lower()
        name = f"_{len(self.names)}_{label.rpartition('.')[2].lstrip('_')}"
        self.names[id(value)] = name, value
        self.recent.append((name, value))
        return name

    def arguments(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
        given = [write(one, self.known) for one in args]
        return ", ".join([*given, *(f"{k}={write(one, self.known)}" for k, one in kwargs.items())])

    def receiver(self, value: Any) -> str:
        """The variable for an object whose method is called, so that it has a history."""
        if (words := write(value, self.known)).isidentifier():
            return words
        if words == STAND_IN:
            raise Unwritable
        self.emit("step", f"{self.keep(value)} = {words}", None, [], "", False)
        return self.names[id(value)][0]

    def statement(self, phrase: Phrase, args: Any, kwargs: Any, place: Any, most: int) -> str:
        """Empty if the call is not to be noted."""
        self.counts[place] += 1
        if self.counts[place] > most or self.steps > STEPS or os.getpid() != self.pid:
            return ""
        was_busy, self.is_busy = self.is_busy, True
        try:
            words = phrase(args, kwargs)
        except Exception:  # Unwritable, or whatever a strange object does when it is looked at
            return ""
        finally:
            self.is_busy = was_busy
        self.steps += 1
        return words if len(words) <= LONGEST else ""

    def call(self, function: Any, phrase: Phrase, args: Any, kwargs: Any, place: Any) -> Any:
        words = self.statement(phrase, args, kwargs, place, STEPS_A_PLACE)
        own = inspect.unwrap(function).__code__ if words else function.__code__
        reached, room, raised, before = {own}, TRACED_CALLS, "", sys.gettrace()

        def trace(frame: FrameType, *_: Any) -> None:
            nonlocal room
            reached.add(frame.f_code)
            if (room := room - 1) < 0:
                sys.settrace(before)

        self.is_busy = True
        sys.settrace(trace if words else before)
        try:
            result = function(*args, **kwargs)
            sys.settrace(before)
            if words:
                result = self.followed(result)
                made = args[0] if function.__name__ == "__init__" else result
                if type(made) not in (*PLAIN, float) and id(made) not in self.names:
                    words = f"{self.keep(made)} = {words}"
            return result
        except Exception as error:
            raised = public_name(type(error))
            raise
        finally:
            sys.settrace(before)
            self.is_busy = False
            if words:
                codes = [self.number(c) for c in list(reached) if c.co_filename in self.source]
                self.emit("step", words, self.number(own), codes, raised, False)

    def inner_call(self, function: Any, phrase: Phrase, args: Any, kwargs: Any) -> None:
        if self.counts[function] > INNER_STEPS or not all(map(is_plain, (*args, *kwargs.values()))):
            return
        if words := self.statement(phrase, args, kwargs, function, INNER_STEPS):
            number = self.number(inspect.unwrap(function).__code__)
            self.emit("step", words, number, [number], "", True)

    def followed(self, result: Any) -> Any:
        """A function that the project returns, as a decorator does, is watched too."""
        if type(result) is not FunctionType or result.__code__.co_filename not in self.source:
            return result
        wrapper = self.wrap(
            result, lambda a, k: f"{self.receiver(wrapper)}({self.arguments(a, k)})"
        )
        for name, one in list(vars(wrapper).items()):
            if type(one) is FunctionType and name[0] != "_":
                method = self.method(name)
                setattr(wrapper, name, self.wrap(one, lambda a, k, m=method: m((wrapper, *a), k)))
        return wrapper

    def wrap(self, function: Any, phrase: Callable[..., str], notes_inner: bool = False) -> Any:
        if not hasattr(inspect.unwrap(function), "__code__"):
            return function

        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            if not self.is_busy and get_ident() == self.thread:
                caller = sys._getframe(1)
                if caller.f_code.co_filename not in self.source or is_script(caller):
                    place = caller.f_code, caller.f_lineno, function
                    return self.call(function, phrase, args, kwargs, place)
            if notes_inner and get_ident() == self.thread:
                self.inner_call(function, phrase, args, kwargs)
            return function(*args, **kwargs)

        @functools.wraps(function)
        async def awaiting(*args: Any, **kwargs: Any) -> Any:
            return await wrapper(*args, **kwargs)

        return awaiting if inspect.iscoroutinefunction(function) else wrapper

    def method(self, name: str) -> Phrase:
        return lambda a, k: f"{self.receiver(a[0])}.{name}({self.arguments(a[1:], k)})"

    def name_of(self, kind: type) -> str:
        """A class that a test defines for itself stands for the one that it derives from."""
        for one in kind.__mro__:
            if id(one) in self.names:
                return self.names[id(one)][0]
        raise Unwritable

    def watch_class(self, kind: type) -> None:
        if kind in self.counts or any(name.startswith("test") for name in dir(kind)):
            return
        self.counts[kind] = 1
        for name, member in list(vars(kind).items()):
            if name[0] != "_" or SPECIAL.fullmatch(name):
                with contextlib.suppress(Exception):  # a class may refuse to be changed
                    if (new := self.watched_member(kind, name, member)) is not member:
                        setattr(kind, name, new)

    def watched_member(self, kind: type, name: str, member: Any) -> Any:
        def made(a: Any, k: Any) -> str:
            return f"{self.name_of(type(a[0]))}({self.arguments(a[1:], k)})"

        def of_class(a: Any, k: Any) -> str:
            owner, rest = (a[0], a[1:]) if type(member) is classmethod else (kind, a)
            return f"{self.name_of(owner)}.{name}({self.arguments(rest, k)})"

        def read_or_set(a: Any, _: Any) -> str:
            return f"{self.receiver(a[0])}.{name}" + (
                (a[1:] and f" = {self.arguments(a[1:], {})}") or ""
            )

        if type(member) is FunctionType:
            return self.wrap(member, made if name == "__init__" else self.method(name))
        if type(member) in (classmethod, staticmethod) and type(member.__func__) is FunctionType:
            return type(member)(self.wrap(member.__func__, of_class))
        if type(member) is property and type(member.fget) is FunctionType:
            setter = member.fset and self.wrap(member.fset, read_or_set)
            return property(self.wrap(member.fget, read_or_set), setter, member.fdel)
        return member

    def watch(self, names: dict[str, Any], is_test: bool) -> None:
        """Called with a module's globals when it has been run."""
        path, module = names["__file__"], names["__name__"]
        path = os.path.abspath(path)
        if module == "__main__":
            module = getattr(names["__spec__"], "name", os.path.basename(path)[:-3])
        parts = path.removesuffix("/__init__.py").split("/")
        self.emit("root", "/".join(parts[: -len(module.split("."))]))
        if not is_test:
            self.source.add(path)
        is_public = is_test or not re.search(r"(^|\.)_(?!_main__)", module)
        for name, value in list(names.items()):
            is_named = is_public and name[0] != "_" and id(value) not in self.names
            words = f"named('{module}:{name}')"
            if isinstance(value, type) and is_own(value):
                self.watch_class(value)
            elif type(value) is FunctionType and is_own(value):
                if is_named and not is_test:
                    phrase = lambda a, k, w=words: f"{w}({self.arguments(a, k)})"  # noqa: E731
                    value = names[name] = self.wrap(value, phrase, notes_inner=True)
            elif attributes(value) is None and type(value) is not object:
                continue
            if is_named:
                self.names[id(value)] = words, value


def is_script(frame: FrameType) -> bool:
    return frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") == "__main__"


def is_plain(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(type(one) in (*PLAIN, float) for one in value[:50])
    return type(value) in (*PLAIN, float)


def inspect_safely(value: Any, name: str) -> Any:
    try:
        return object.__getattribute__(value, name)
    except AttributeError:
        return None


def build_class(body: Any, *args: Any, **kwargs: Any) -> Any:
    """A class that is defined inside a function is in no module's globals."""
    kind = BUILD_CLASS(body, *args, **kwargs)
    is_local = "<locals>" in body.__qualname__ and body.__code__.co_filename.startswith("/work/")
    if is_local and isinstance(kind, type):
        RECORDER.watch_class(kind)
    return kind


RECORDER, BUILD_CLASS = Recorder(), builtins.__build_class__
vars(builtins)["__build_class__"] = build_class
