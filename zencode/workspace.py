"""The files that the agent works on. They live in the host's memory, never on its disk."""

import codecs
import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Sequence

from quarantine.paths import clashes, is_private, matches, path_fault, write_fault
from quarantine.snapshot import File, Snapshot
from sandbox.process import Job
from sandbox.sandbox import Sandbox

_MOST_CHANGED_BYTES = 10 * 1024 * 1024
_MOST_CHANGED_FILES = 500
_LONGEST_COMMAND = 100_000
_LONGEST_OUTPUT = 6000
_LEFT_OVER = (".bak", ".orig", ".rej", ".swp", ".tmp", ".log", "~")
SOURCE = (".py", ".go", ".rs", ".js", ".mjs", ".ts", ".tsx")
_RUNS_TESTS = re.compile(r"\b(pytest|unittest|tox|vitest|jest|(npm|go|cargo|make) test)\b")
# A comment that stands for code which the model left out.
_GAP = re.compile(
    r"(?im)^[ \t]*(?:#|//|/\*|--|<!--)[ .…(\[]*(?:"
    r"(?:the )?(?:rest|remainder) of (?:the )?(?:file|code|module|class|functions?)\b"
    r"|(?:existing|other|remaining|previous) (?:code|functions|methods)\b"
    r".*(?:\.\.\.|…|unchanged|here)"
    r"|unchanged\W*$).*"
)


class Refused(Exception):
    """A tool was used wrongly. The agent is told why, and goes on."""


class Workspace:
    def __init__(
        self, start: Snapshot, editable: Sequence[str], withheld: Sequence[str], command: str = ""
    ) -> None:
        self.editable = editable
        self.command = command  # that runs the project's tests or its benchmark
        self.snapshot = start
        self._start = start
        self._withheld = withheld

    @property
    def only_file(self) -> str | None:
        """The single editable file, if there is exactly one and it is text."""
        paths = [path for path in self.snapshot.files if matches(path, self.editable)]
        if len(paths) != 1:
            return None
        try:
            self.read(paths[0])
        except Refused:
            return None
        return paths[0]

    def read(self, path: object) -> str:
        name = _relative(path)
        if name not in self.snapshot.files:
            raise Refused(f"there is no file {name!r}")
        try:
            return self.snapshot.files[name].data.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise Refused(f"{name!r} is not UTF-8 text; use run_bash") from None

    def write(self, path: object, text: object) -> None:
        """A file keeps what `read` does not show: its executable bit, BOM and line endings."""
        name = _relative(path)
        if not isinstance(text, str):
            raise Refused("the content must be a string")
        old = self.snapshot.files.get(name, File(b""))
        before = self.read(name) if old.data else ""
        if before and (gap := next((m for m in _GAP.findall(text) if m not in before), None)):
            raise Refused(
                f"{gap.strip()!r} would replace code that stands there now; write the whole file, "
                "or only a part of it with `old`"
            )
        self._change(name, File(_in_the_form_of(old.data, text), old.executable))

    def run(self, command: object, sandbox: Sandbox, seconds: float) -> str:
        """Run the command in a container of its own, and keep what it did to editable files."""
        if not isinstance(command, str) or "\0" in command or len(command) > _LONGEST_COMMAND:
            raise Refused(f"the command must be a string of at most {_LONGEST_COMMAND} characters")
        job = Job(["bash", "-c", command], self.snapshot.files, seconds, read_back=True)
        result = sandbox.run(job)
        notes = [result.ending]
        changes = [item for item in result.changes.items() if not self._is_garbage(item[0])]
        if _RUNS_TESTS.search(command) or (self.command and self.command in command):
            traces = [path for path, _ in changes if not _is_meant(path, command)]
            notes += [f"not kept, as the run's doing: {', '.join(traces[:5])}"] * bool(traces)
            changes = [item for item in changes if item[0] not in traces]
        for path, file in changes[:_MOST_CHANGED_FILES]:
            try:
                self._change(path, File(*file) if file else None)
            except Refused as why:
                notes.append(f"change not kept: {why}")
        if len(changes) > _MOST_CHANGED_FILES:
            notes.insert(1, f"only the first {_MOST_CHANGED_FILES} changed files were considered")
        return f"{result.tail(_LONGEST_OUTPUT)}\n[{'; '.join(notes[:6])}]".lstrip()

    def _is_garbage(self, path: str) -> bool:
        is_new = path not in self._start.files and not path_fault(path)
        return is_private(path) or (
            is_new and (self._start.ignores(path) or path.endswith(_LEFT_OVER))
        )

    def _change(self, path: str, file: File | None) -> None:
        if fault := write_fault(path, self.editable, self._withheld):
            raise Refused(f"{path!r} {fault}")
        if file and path not in self.snapshot.files:
            if path not in self._start.files and self._start.ignores(path):
                raise Refused(f"{path!r} is ignored by .gitignore")
            if found := clashes([path], {**self._start.files, **self.snapshot.files}):
                raise Refused(found[0])
        changed = self.snapshot.changed({path: file})
        changes = changed.changes_from(self._start)
        size = sum(len(new.data) for new in changes.values() if new)
        if size > _MOST_CHANGED_BYTES or len(changes) > _MOST_CHANGED_FILES:
            raise Refused(f"{path!r} would make the change too large")
        self.snapshot = changed


def _relative(path: object) -> str:
    if not isinstance(path, str):
        raise Refused("the path must be a string")
    path = path.removeprefix("./")
    if fault := path_fault(path):
        raise Refused(f"{path!r} {fault}; give a path relative to the project's folder")
    return path


def _is_meant(path: str, command: str) -> bool:
    """Beside a run of the tests, a command may edit source, and the files that it names."""
    return path.endswith(SOURCE) or posixpath.basename(path) in command


def _in_the_form_of(old: bytes, text: str) -> bytes:
    """A line that was there keeps its ending. A new one gets that of most lines."""
    mark = codecs.BOM_UTF8 * old.startswith(codecs.BOM_UTF8)
    if b"\r\n" not in old:
        return mark + text.removeprefix("\ufeff" * bool(mark)).encode()
    usual = b"\r\n" if old.count(b"\r\n") > old.count(b"\n") / 2 else b"\n"
    endings: dict[bytes, deque[bytes]] = defaultdict(deque)
    for line, ending in re.findall(rb"(.*?)(\r?\n)", old.removeprefix(mark)):
        endings[line].append(ending)
    *lines, last = text.removeprefix("\ufeff").encode().replace(b"\r\n", b"\n").split(b"\n")
    ended = (line + (endings[line].popleft() if endings[line] else usual) for line in lines)
    return mark + b"".join(ended) + last
