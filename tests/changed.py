"""Run the tests that a change touches: `python -m tests.changed BASE [pytest's options]`."""

import subprocess
import sys
from pathlib import Path

import pytest
import typer

from supervisor.cli.main import app
from tests.support.reach import Reach

ROOT = Path(__file__).parent.parent
_WORTH_SHARING = 20  # tests; each further process takes seconds to start


def changed_since(base, root=ROOT):
    """Committed or not, since this branch left `base`."""
    start = _git(root, "merge-base", base, "HEAD")[0].strip()
    new = _git(root, "ls-files", "-z", "--others", "--exclude-standard")
    return sorted({*_git(root, "diff", "-z", "--name-only", "--no-renames", start), *new})


def reach_of_the_checkout():
    packages = [marker.parent for marker in ROOT.glob("*/__init__.py")]
    files = sorted(file for package in packages for file in package.rglob("*.py"))
    modules = (file for file in files if file.with_name("__init__.py").exists())
    sources = {str(file.relative_to(ROOT)): file.read_text() for file in modules}
    commands = typer.main.get_command(app).commands
    return Reach(sources, {name: list(_functions(one)) for name, one in commands.items()})


def main(base, *options):
    reach, chosen = reach_of_the_checkout(), set()
    for path in changed_since(base):
        chosen.update(tests := reach.tests_of(path))
        files = sorted({Path(test.partition("::")[0]).stem for test in tests})
        where = ", ".join(files) if len(files) <= 6 else f"{len(files)} files"
        print(f"{path}: " + (f"{len(tests)} in {where}" if tests else "no test"))
    print(f"The change since {base} touches {len(chosen)} of {len(reach.tests)} tests.", flush=True)
    if not chosen:
        return 0
    shared = ["-n", "auto"] if len(chosen) > _WORTH_SHARING else []
    tests = [test for test in reach.tests if test in chosen]
    argv = [sys.executable, "-m", "pytest", *shared, "-m", "not live", *options, *tests]
    code = subprocess.call(argv, cwd=ROOT)
    return 0 if code == pytest.ExitCode.NO_TESTS_COLLECTED else code


def _functions(command):
    if function := command.callback:
        yield f"{function.__module__.replace('.', '/')}.py::{function.__name__}"
    for inner in getattr(command, "commands", {}).values():
        yield from _functions(inner)


def _git(root, *arguments):
    done = subprocess.run(["git", *arguments], cwd=root, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit("Git cannot tell what has changed. Name a commit: make test-changed BASE=HEAD~1")
    return list(filter(None, done.stdout.split("\0")))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
