"""The interface of a language. By itself it stands for one that Coldframe does not know."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String, is_token_subtype

from corpus.scorers.shared.suite import Outcome
from quarantine.paths import matches
from quarantine.snapshot import File, Snapshot

Results = Iterable[tuple[str, Outcome]]
"""By id: `file::name` for a test, and `file` for one that did not load or did not finish."""

_OF_TESTS = re.compile(r"(^|/)(tests?|specs?|testdata|fixtures|__(tests|snapshots|mocks)__)/")
_NO_SOURCE = re.compile(
    r"^(\.|(docs?|examples?|scripts?|tools|build|dist|target|coverage|vendor|bench[^/]*)/)"
)
_MARKED = re.compile(
    r"(?P<before>[Tt]est[_-]?)[^.]+(?P<end>\..+)|.+?(?P<after>([._-](test|spec)|Tests?)\..+)"
)


class Unreadable(Exception):
    """A report, with what is wrong with it."""


@dataclass(frozen=True)
class Reporting:
    """A command that tells each test's result, and how to read that."""

    command: str
    read: Callable[[bytes, Snapshot], Results]
    report: str = ""  # a path or glob; without one, what the command prints is read
    files: Mapping[str, File] = field(default_factory=dict)  # that the command needs


class Language:
    name: ClassVar = "the project's language"
    manifest: ClassVar = ""  # at the top of a project
    programs: ClassVar = ""  # a pattern of their names
    suffixes: ClassVar[tuple[str, ...]] = ()
    manifests: ClassVar[tuple[str, ...]] = ()  # globs of the files that decide the dependencies
    settings: ClassVar[tuple[str, ...]] = ()  # globs of the runner's settings and of build scripts
    test_file: ClassVar = r"(^|/)([Tt]est[_A-Z-][^/]*|[^/]*([._-](test|spec)|Tests?)\.\w+)$"
    test_start: ClassVar = ""  # a pattern of where a test begins
    inline_start: ClassVar = ""  # and of where test code begins in a source file
    where_tests_go: ClassVar = ""  # advice for the agent, as a sentence
    needs: ClassVar[Mapping[str, int]] = {}  # keys of [sandbox]

    def toolchain(self, base: Snapshot) -> list[str]:
        """Packages of conda-forge."""
        return []

    def command(self, base: Snapshot) -> str | None:
        """That runs its tests, if Coldframe can read the results."""
        return None

    def reporting(self, command: str, seconds: float) -> Reporting | None:
        """If it knows the runner. `seconds` is the limit for one test."""
        return None

    def canary(self, base: Snapshot, name: str) -> dict[str, File]:
        """A further file of tests, which fails. Its path and its test have `name` in theirs."""
        return {}

    def has_tests(self, base: Snapshot) -> bool:
        return bool(self.suite_files(base))

    def suite_files(self, snapshot: Snapshot) -> list[str]:
        own = (path for path in snapshot.files if not path.startswith(("vendor/", ".")))
        return [path for path in own if re.search(self.test_file, path)]

    def test_files(self, snapshot: Snapshot) -> list[str]:
        """With their helpers and data."""
        others = (path for path in snapshot.files if _OF_TESTS.search(path))
        return list(dict.fromkeys([*self.suite_files(snapshot), *others]))

    def source_globs(self, base: Snapshot) -> list[str]:
        others = {*self.test_files(base)}
        code = self.suffixes or {posixpath.splitext(path)[1] for path in self.suite_files(base)}
        paths = (p for p in base.files if p.endswith(tuple(code)) and p not in others)
        own = (p for p in paths if not (_NO_SOURCE.search(p) or matches(p, self.settings)))
        return list({f"{p.partition('/')[0]}/**" if "/" in p else p: 0 for p in own})

    def test_globs(self, base: Snapshot) -> list[str]:
        def around(path: str) -> str:
            folder = _OF_TESTS.search(path)
            return f"{path[: folder.end()]}**" if folder else _sibling(path, "*")

        return list(dict.fromkeys(map(around, self.suite_files(base))))

    def new_test_file(self, base: Snapshot, stem: str) -> str:
        """Where most of the tests lie, and named as they are, so that the runner finds it."""
        siblings = Counter(_sibling(path, stem) for path in self.suite_files(base))
        return siblings.most_common(1)[0][0] if siblings else f"tests/test_{stem}"

    def blocks(self, start: str, path: str, file: File) -> Iterator[str]:
        """The text from each match of `start` to the line on which its brackets are closed."""
        text = file.data.decode(errors="replace").replace("\r\n", "\n")
        if not (start and re.search(start, text)):
            return
        code, end = _without_words(path, text), 0
        for found in re.finditer(start, code):
            if found.start() >= end:
                end = _end_of_block(code, found.start())
                yield text[found.start() : end]

    def inline_tests(self, path: str, file: File) -> list[str]:
        """The test code in a source file, without its spacing."""
        return ["".join(block.split()) for block in self.blocks(self.inline_start, path, file)]

    def examples(self, file: File) -> set[str]:
        """Those in its documentation that are run as tests."""
        return set()


def _sibling(path: str, stem: str) -> str:
    folder, name = posixpath.split(path)
    if marked := _MARKED.fullmatch(name):
        name = f"{marked['before'] or ''}{stem}{marked['end'] or marked['after']}"
    else:
        name = f"{stem}{'' if _OF_TESTS.search(path) else '.test'}{posixpath.splitext(name)[1]}"
    return posixpath.join(folder, name)


def _without_words(path: str, text: str) -> str:
    """Of the same length, with blanks for its comments and strings."""
    lexer = get_lexer_for_filename(re.sub(r"\.[cm]([jt]s)$", r".\1", path))
    pieces = []
    for _, kind, piece in lexer.get_tokens_unprocessed(text):
        is_words = is_token_subtype(kind, Comment) or is_token_subtype(kind, String)
        is_code = kind is Comment.Preproc or not is_words  # Rust's attributes
        pieces.append(piece if is_code else re.sub(r".", " ", piece))
    return "".join(pieces)


def _end_of_block(code: str, start: int) -> int:
    depth = 0
    for sign in re.compile(r"[(\[{]|[)\]}](?:;? *$)?|; *$", re.MULTILINE).finditer(code, start):
        depth += (sign[0] in "([{") - (sign[0][0] in ")]}")
        is_last = code[sign.end() : sign.end() + 1] in ("", "\n")
        if depth < 0 or (not depth and is_last and sign[0].strip() != "]"):
            return sign.end()
    return len(code)
