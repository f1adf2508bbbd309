"""The examples of docs/how-to/extending.md, put where a contributor would save them."""

import re
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from corpus import checks, scorers

PAGE = (Path(__file__).parents[2] / "docs/how-to/extending.md").read_text()
EXAMPLES = dict(re.findall(r"`([\w/]+\.py)`[^`]*```python\n(.*?)```", PAGE, re.S))
TARGET = re.search(r"```toml\n(.*?)```", PAGE, re.S)[1]


@contextmanager
def extended(folder: Path, files: dict[str, str] = EXAMPLES):
    """Each file is found as if it lay at its path in the source."""
    added = []
    for path, code in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(code)
        module = path.removesuffix(".py").replace("/", ".")
        package = import_module(module.rpartition(".")[0])
        package.__path__.append(str((folder / path).parent))
        added.append((package, module))
    _forget()
    try:
        yield
    finally:
        for package, module in added:
            package.__path__.pop()
            sys.modules.pop(module, None)
        _forget()


def _forget():
    scorers.all_scorers.cache_clear()
    checks._checks_in.cache_clear()
