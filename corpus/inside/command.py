"""Run a test command, and print the reports that it wrote. What it prints goes to standard error.

Reads the reports' path or glob, a line break, and the command from stdin.
"""

import glob
import os
import subprocess
import sys

from corpus.inside.worker import enter_project


def main() -> None:
    pattern, _, command = sys.stdin.read().partition("\n")
    enter_project()

    def reports() -> "list[str]":
        return sorted(filter(os.path.isfile, glob.glob(pattern, recursive=True)))

    for stale in reports():
        os.remove(stale)
    code = subprocess.call(["sh", "-c", command], stdin=subprocess.DEVNULL, stdout=2)
    for path in reports():
        with open(path, "rb") as file:
            sys.stdout.buffer.write(b"\0\0\0\0next report\0" + file.read())
    sys.exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    main()
