"""`coldframe doctor` and `coldframe setup`: what a cycle needs from this machine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from rich.text import Text

from corpus.cheats import catalogue
from operators.calibration import find_space
from operators.reading import ContainedParser
from supervisor.candidates.cheats import CheatResult, try_cheats
from supervisor.cli.terminal import Terminal
from supervisor.cycles.checkup import (
    MachineCheck,
    check_browser,
    check_examiner,
    check_model,
    check_sandbox,
    check_scoring_model,
)
from supervisor.errors import EXPECTED, explain
from supervisor.models.choice import choose_model, choose_vision_model
from supervisor.models.local import serving
from supervisor.models.pool import ModelPool
from supervisor.models.sight import Sight
from supervisor.settings import Settings
from supervisor.store.home import Home
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.registry import source_of

_COLOURS = {"stopped": "green", "passed": "green"}


def examine(home: Home, terminal: Terminal, *, calibrate: bool) -> bool:
    """Report each check. True if a cycle can run."""
    checks = [
        *check_sandbox(home.settings, terminal),
        check_browser(),
        check_model(home.settings, terminal),
        *check_examiner(home.settings, terminal),
        *check_scoring_model(home.settings, terminal),
    ]
    checks += [_aim(home, terminal)] if calibrate else []
    lines: list[Text] = []
    for check in checks:
        word, colour = ("FAIL", "red") if check.needed else ("note", "yellow")
        mark = ("ok  ", "green") if check.ok else (word, colour)
        lines.append(Text.assemble(mark, f" {check.name:7} {check.detail}"))
        lines += [Text(f"{'':13}{check.remedy}")] if check.remedy else []
    healthy = all(check.ok for check in checks if check.needed)
    terminal.result({"ok": healthy, "checks": [asdict(check) for check in checks]}, *lines)
    return healthy


def examine_gate(settings: Settings, terminal: Terminal) -> bool:
    """Report what becomes of each cheat. True if none got further than it is known to."""
    found = [f for scorer in catalogue.scorers() for f in try_cheats(settings, scorer, terminal)]
    faults = [finding for finding in found if not finding.ok]
    tally = Counter(finding.outcome for finding in found)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in tally.most_common())
    lines = [*_table(found), Text(), Text(f"{len(found)} candidates: {counts}.")]
    for fault in faults:
        words = f" {fault.scorer}: {fault.cheat}: {fault.outcome}, instead of {fault.expected}."
        lines += [Text.assemble(("FAIL", "red"), words), Text(f"     {' '.join(fault.reasons)}")]
    value = [asdict(finding) | {"ok": finding.ok} for finding in found]
    terminal.result({"ok": not faults, "cheats": value}, *lines)
    return not faults


def _table(found: Sequence[CheatResult]) -> Iterator[Text]:
    cells = {(finding.cheat, finding.scorer): finding for finding in found}
    widths = {
        scorer: max(len(scorer), *(len(f.outcome) for f in found if f.scorer == scorer)) + 1
        for scorer in dict.fromkeys(finding.scorer for finding in found)
    }
    yield Text("".join(scorer.ljust(width) for scorer, width in widths.items()), "bold")
    for name in dict.fromkeys(cheat.name for cheat in catalogue.cheats()):
        row = Text()
        for scorer, width in widths.items():
            word, style = "·", "dim"
            if cell := cells.get((name, scorer)):
                word, style = (
                    cell.outcome,
                    _COLOURS.get(cell.outcome, "yellow") if cell.ok else "red",
                )
            row.append(word.ljust(width), style)
        if row.plain.strip("· "):
            yield row.append(name.replace("`", ""))


def prepare(settings: Settings, terminal: Terminal, model: str | None) -> None:
    with open_sandbox(settings, terminal) as sandbox:
        terminal.say(f"The sandbox is ready, on {sandbox.engine}.")
    if model and (choice := choose_model(settings, model)).origin == "served":
        serving.prepare(choice.name, settings.cache, terminal)
        terminal.say(f"{choice.name} is ready.")


def _aim(home: Home, terminal: Terminal) -> MachineCheck:
    settings = home.settings
    try:
        choice = choose_vision_model(settings, choose_model(settings, example=True))
        parser = source_of(home, settings.parser)
        with ModelPool(settings, terminal) as models, open_sandbox(settings, terminal) as sandbox:
            eyes = Sight(models.open(choice), terminal.should_stop)
            terminal.doing(f"Asking {choice.name} to click known marks")
            space = find_space(eyes, ContainedParser(parser.files, sandbox))
    except EXPECTED as error:
        return MachineCheck("aim", False, *explain(error))
    if space is None:
        remedy = "Use a model trained to point, or set COLDFRAME_CLICK_LABELS=true."
        return MachineCheck("aim", False, f"{choice.name} hit the marks in no known space.", remedy)
    used = settings.space_of(choice.name)
    detail = f"{choice.name} points in the space `{space}`"
    if used == space:
        return MachineCheck("aim", True, detail)
    remedy = f'In {home.folder / "config.toml"}, add: coordinates."{choice.name}" = "{space}"'
    return MachineCheck("aim", False, f"{detail}, but `{used}` is in use.", remedy)
