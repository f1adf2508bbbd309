"""The files in a home that nothing needs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quarantine.errors import QuarantineError
from supervisor.errors import SupervisorError
from supervisor.store.home import Home
from supervisor.store.references import DIGEST, files_of, references
from supervisor.store.sharing import other_databases


@dataclass(frozen=True)
class Freed:
    count: int
    bytes: int

    @classmethod
    def of(cls, sizes: Iterable[int]) -> "Freed":
        each = list(sizes)
        return cls(len(each), sum(each))


def free_blobs(home: Home, before: float, dry_run: bool) -> Freed:
    """Raises SupervisorError, with nothing removed, if it cannot tell which are needed."""
    paths = map(home.blobs.path, home.blobs.digests())
    old = {path.name: size for path, size in _older(paths, before)}
    unneeded = sorted(old.keys() - _needed(home)) if old else []
    return Freed.of(
        old[digest] for digest in unneeded if dry_run or home.blobs.remove_if_older(digest, before)
    )


def _needed(home: Home) -> set[str]:
    """Whatever any row mentions, so that a new column or table needs no change here."""
    if others := other_databases(home):
        raise SupervisorError(
            "This home has also been used with another database, which may need them.",
            f"If that one is no longer in use, delete {others[0]}.",
        )
    found = references(home)
    if not found.needs:
        raise SupervisorError(
            "The database names none of them, so it may be the wrong one.",
            "Check COLDFRAME_DATABASE_URL.",
        )
    try:
        for snapshot in {need.digest for need in found.needs if need.kind == "snapshot"}:
            files_of(home, snapshot)
    except (QuarantineError, ValueError) as error:
        problem = "A snapshot is damaged, so its files cannot be told from the rest."
        raise SupervisorError(problem, "Run `coldframe verify`.") from error
    needed, unread = set(found.mentioned), list(found.mentioned)
    while unread:
        with suppress(FileNotFoundError), home.blobs.path(unread.pop()).open("rb") as stream:
            if stream.read(1) == b"{":  # a snapshot or a survey, which name other blobs
                more = set(DIGEST.findall(stream.read().decode("latin-1"))) - needed
                needed |= more
                unread += more
    return needed


def free_drafts(home: Home, before: float, dry_run: bool) -> Freed:
    """What a process was writing when it was killed."""
    drafts = *home.blobs.folder.glob("*/*.draft"), *home.folder.glob("journals/**/*.draft")
    return _free(drafts, before, dry_run)


def free_logs(home: Home, before: float, dry_run: bool) -> Freed:
    """The output of helper programs, such as a model server; never the log of decisions."""
    folders = home.folder / "logs", home.settings.cache / "logs"
    return _free((path for folder in folders for path in folder.glob("*.log")), before, dry_run)


def free_results(home: Home, before: float, dry_run: bool) -> Freed:
    """The visible results that a search would else recall."""
    return _free(home.settings.results.glob("*.jsonl"), before, dry_run)


def _free(paths: Iterable[Path], before: float, dry_run: bool) -> Freed:
    old = dict(_older(paths, before))
    if not dry_run:
        for path in old:
            path.unlink(missing_ok=True)
    return Freed.of(old.values())


def _older(paths: Iterable[Path], moment: float) -> Iterator[tuple[Path, int]]:
    for path in paths:
        with suppress(FileNotFoundError):
            if (info := path.stat()).st_mtime < moment:
                yield path, info.st_size
