"""The steps of docs/tutorial.md. `setup.sh test` fetches their packages, so that no test has to."""

import re
import subprocess
import sys
from pathlib import Path

from tests.support.paths import ROOT

_PAGE = (ROOT / "docs/tutorial.md").read_text()
NAME, VERSION = re.search(r"pip download .* (\S+)==(\S+)", _PAGE).groups()
PACKAGES = Path(sys.prefix, "tutorial")
RELEASE = PACKAGES / f"{NAME}-{VERSION}.tar.gz"


def steps():
    """From the first numbered step on: each command, each sample of output and each button."""
    numbered = _PAGE[_PAGE.index("\n## 1.") :]
    for kind, block, button in re.findall(r"(?s)```(\w+)\n(.*?)```|Press \*\*(\w+)", numbered):
        if button:
            yield "press", button
        else:
            yield from ((kind, line) for line in block.splitlines() if line)


def main():
    if not RELEASE.exists():
        download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", PACKAGES]
        subprocess.run([*download, "pytest-cov==7.1.0"], check=True)  # the project's tests need it
        subprocess.run([*download, "--no-binary", NAME, f"{NAME}=={VERSION}"], check=True)


if __name__ == "__main__":
    main()
