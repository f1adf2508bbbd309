"""What `log`, `verify` and `cleanup` print."""

from dataclasses import asdict
from datetime import datetime
from textwrap import indent

from rich.filesize import decimal
from rich.text import Text

from supervisor.candidates.applied import notice_reverts
from supervisor.candidates.verify import Verification
from supervisor.cli.terminal import Terminal
from supervisor.store.home import Home
from supervisor.store.log import entries
from supervisor.store.tables.workers import needs_supervisor
from supervisor.targets.registry import peek_target

_MOST_AFFECTED = 5


def show_log(home: Home, terminal: Terminal, target: str | None, last: int | None) -> None:
    if target:
        peek_target(home, target)  # raises NotFound
    notice_reverts(home)
    found, lines = entries(home, target, most=last)[::-1], list[str | Text]()
    for entry in found:
        at = f"{datetime.fromtimestamp(entry.created):%Y-%m-%d %H:%M}"
        about = f"{entry.target}, candidate {entry.candidate}"
        lines.append(Text.assemble(f"{at}  ", (f"{entry.event:12}", "bold"), f" {about}"))
        lines += [f"    {entry.verdict}: {entry.headline}"] if entry.is_choice else []
        lines += [indent(entry.why, "    ")] if entry.why else []
    value = {"entries": [asdict(entry) for entry in found]}
    terminal.result(value, *lines or ["Nothing has been decided yet."])


def show_findings(terminal: Terminal, found: Verification) -> None:
    lines: list[str | Text] = []
    for damage in found.damaged:
        shown, more = damage.affects[:_MOST_AFFECTED], len(damage.affects) - _MOST_AFFECTED
        affected = ", ".join(shown) + (f" and {more} more" if more > 0 else "")
        lines.append(Text.assemble(("Damaged: ", "bold red"), f"{damage.what} {damage.problem}."))
        lines.append(f"  It affects {affected}." if shown else "  Nothing needs it; delete it.")
    counts = ", ".join(_counted(count, kind) for kind, count in found.checked.items())
    remedy = f"{len(found.damaged)} damaged; restore from a backup of the home."
    lines.append(f"Checked {counts}: {remedy if found.damaged else 'all whole.'}")
    lines += [f"The log's newest seal is {found.seal}."] if found.seal else []
    damaged = [asdict(damage) for damage in found.damaged]
    value = {"ok": not damaged, "checked": found.checked, "damaged": damaged, "seal": found.seal}
    terminal.result(value, *lines)


def clean_up(home: Home, terminal: Terminal, *, dry_run: bool) -> None:
    from supervisor.goals.define import lifecycle  # slow to import, and only this needs them
    from supervisor.runs.cleanup import free_space

    needs_supervisor(home)
    done = lifecycle.complete_goals(home)
    if not dry_run:
        for goal in done:
            lifecycle.archive(home, goal)
    cleaned = free_space(home, dry_run=dry_run)
    archived, removed, freed = (
        ("Would archive", "Would remove", "Would free")
        if dry_run
        else ("Archived", "Removed", "Freed")
    )
    lines = [f"{archived} {goal.id}: {goal.text}" for goal in done] or ["No goal is complete."]
    for kind, one in cleaned.freed.items():
        size = f" ({decimal(one.bytes)})" if one.bytes else ""
        lines += [f"{removed} {_counted(one.count, kind)}{size}."] if one.count else []
    lines += [f"Left the {kind} as they are. {why}" for kind, why in cleaned.skipped.items()]
    total = sum(one.bytes for one in cleaned.freed.values())
    value = {"archived": [goal.id for goal in done], **asdict(cleaned), "bytes": total}
    terminal.result(value | {"dry_run": dry_run}, *lines, f"{freed} {decimal(total)}.")


def _counted(count: int, plural: str) -> str:
    return f"{count:,} {plural[:-1] if count == 1 else plural}"
