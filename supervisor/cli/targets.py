"""`coldframe init`, and the commands that add, rebuild and list targets."""

from pathlib import Path

import typer
from rich.text import Text

from corpus.project.draft import InitOptions
from corpus.scorer import SurveyWarning
from corpus.target import CONFIG
from supervisor.cli.terminal import Terminal
from supervisor.errors import SupervisorError
from supervisor.store.home import Home
from supervisor.store.surveys import Result, Survey
from supervisor.store.tables.core import Registration
from supervisor.targets.built_in import kind_of
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.images import recipe_of
from supervisor.targets.init import adopt, draft_target, project_folder
from supervisor.targets.registry import add_target, find_or_add_target, list_targets, renew_packages
from supervisor.targets.relocate import move_target, remove_target
from supervisor.targets.state import TargetState, current_state
from supervisor.targets.survey import FEW_HIDDEN, survey_target, too_few_hidden

_PREVIEWED = 8
_LISTED = 10
_WIDEST = 160
_FIELDS = {"name", "folder", "example", "shipped"}


def init(home: Home, terminal: Terminal, path: Path, options: InitOptions, *, force: bool) -> None:
    folder = project_folder(path)
    if force or not (folder / CONFIG).exists():
        draft = draft_target(home, folder, options, terminal)
        for note in draft.notes:
            terminal.say(note)
        registration = adopt(home, folder, draft.text)
        terminal.say(f"\nWrote {folder / CONFIG}:\n", "bold")
        terminal.say(draft.text, "cyan")
        terminal.say("It holds nothing of this machine, so you can commit it.")
        if not options.aim:
            terminal.say("To aim at something else, run this again with --force and --kind.")
        if draft.trouble:
            raise SupervisorError(*draft.trouble)
    elif options != InitOptions():
        raise SupervisorError(
            f"{folder} has a {CONFIG} already.",
            f"Edit it, or pass --force for a new one; the old one is then kept as {CONFIG}.bak.",
        )
    else:
        terminal.say(f"Using {folder / CONFIG} as it is (--force drafts a new one).")
        registration = add_target(home, folder)
    survey = survey_target(home, registration, terminal)
    installed = recipe_of(current_state(home, registration), home.settings).packages.summary
    _report_survey(terminal, registration, survey, installed)


def _report_survey(
    terminal: Terminal, registration: Registration, survey: Survey, installed: str
) -> None:
    lines: list[str | Text] = [Text("Today's source:", "bold")]
    lines += [f"  {what:8} {words}" for what, words in survey.counts.words().items()]
    preview = [] if survey.counts.metric else survey.preview(_PREVIEWED)
    if preview:
        lines += ["", *(line for result in preview for line in _compared(result))]
        failing = survey.counts.visible.total - survey.counts.visible.passed
        if more_failing := failing - sum(not result.passed for result in preview):
            lines.append(f"  and {more_failing} more that fail")
    if installed:
        lines.append(f"\nIts image is made from {installed}.")
    lines += [_warning(finding) for finding in survey.findings if not finding.remedy]
    if survey.faults:
        lines += [*map(_warning, survey.faults), "\nThen run `coldframe init` again."]
    else:
        lines.append(f"\nIf that looks wrong, edit {CONFIG} and run `coldframe init` again.")
        when = "Next" if survey.has_work else "Once there is work for it"
        name = "." if Path(registration.folder) == Path.cwd() else registration.name
        lines.append(Text(f"Ready: {survey.ran}.\n{when}: coldframe cycle {name}", "bold"))
    value = {
        "target": registration.model_dump(include=_FIELDS),
        "score": survey.counts.model_dump(),
        "preview": [result.model_dump() for result in preview],
        "warnings": [finding.model_dump() for finding in survey.findings],
        "ready": not survey.faults,
    }
    terminal.result(value, *lines)
    if survey.faults:
        raise typer.Exit(1)


def _warning(finding: SurveyWarning) -> Text:
    more = [f"and {len(finding.cases) - _LISTED} more"] if finding.cases[_LISTED:] else []
    head, colour = ("Not ready", "red") if finding.remedy else ("Warning", "yellow")
    text = "\n  ".join([f"\n{head}: {finding.text}", *finding.cases[:_LISTED], *more])
    return Text.assemble((text, colour), f"\n{finding.remedy}" * bool(finding.remedy))


def add(home: Home, terminal: Terminal, folder: Path) -> None:
    registration = add_target(home, folder)
    state = current_state(home, registration)
    if not state.packages.is_empty:
        _build_image(home, terminal, state)
    corpus, summary = state.corpus, ""
    if state.target.score.has_cases_file:
        summary = f": {len(corpus.visible)} visible and {len(corpus.hidden)} hidden cases"
        if len(corpus.hidden) < FEW_HIDDEN:
            terminal.warn(too_few_hidden(len(corpus.hidden)))
    name = registration.name
    _report(terminal, registration, f"Added {name}{summary}.", f"Next: coldframe cycle {name}")


def rebuild(home: Home, terminal: Terminal, target: str) -> None:
    registration = find_or_add_target(home, target)
    renew_packages(home, registration)
    _build_image(home, terminal, current_state(home, registration))
    _report(terminal, registration, f"The image of {registration.name} is up to date.")


def move(home: Home, terminal: Terminal, name: str, folder: Path) -> None:
    moved = move_target(home, name, folder)
    _report(terminal, moved[0], *(f"{one.name} is now in {one.folder}." for one in moved))


def remove(home: Home, terminal: Terminal, name: str) -> None:
    kept = "Its folder and its records stay, and adding the folder again brings it back."
    _report(terminal, remove_target(home, name), f"Removed {name}. {kept}")


def show_all(home: Home, terminal: Terminal) -> None:
    targets = list_targets(home)
    width = max(len(target.name) for target in targets)
    lines = [f"{t.name:{width}}  {kind_of(t) or t.folder}" for t in targets]
    terminal.result({"targets": [t.model_dump(include=_FIELDS) for t in targets]}, *lines)


def _build_image(home: Home, terminal: Terminal, state: TargetState) -> None:
    with open_sandbox(home.settings, terminal, state=state):
        pass


def _report(terminal: Terminal, registration: Registration, *lines: str) -> None:
    terminal.result({"target": registration.model_dump(include=_FIELDS)}, *lines)


def _compared(result: Result) -> list[Text]:
    mark = ("  pass ", "green") if result.passed else ("  FAIL ", "red")
    should = "" if result.answer == "pass" else f" should {result.answer}"
    lines = [Text.assemble(mark, result.question, (should, "dim"))]
    outcome = f"but {result.outcome}" if should else result.outcome.removeprefix("failed: ")
    lines += [] if result.passed else [Text(f"       {outcome}", "dim")]
    for line in lines:
        line.truncate(_WIDEST, overflow="ellipsis")
    return lines
