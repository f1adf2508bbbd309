"""What pytest must be told to run a suite that was written for unittest or Django."""

import posixpath
import re

from corpus.project import layout
from corpus.project.draft import Draft
from corpus.project.manifests import NAMES_DJANGO_SETTINGS, pytest_settings
from quarantine.snapshot import Snapshot

_STARTERS = r"^([^/]+/)?(manage|run_?tests|noxfile)\.py$|^(tox\.ini|Makefile|\.github/.*\.ya?ml)$"
_SETTINGS = (
    rb"""(?:DJANGO_SETTINGS_MODULE["']?\]?\s*[,=:]\s*|--settings[= ])["']?([A-Za-z_][\w.]*)"""
)


def for_unittest(draft: Draft, base: Snapshot) -> None:
    settings, tests = pytest_settings(base), layout.suite_files(base)
    if not re.search(r"(?m)^\[(tool[.:])?pytest", settings):
        options = []
        if not all(re.match(r"test_|.*_test\.py", posixpath.basename(path)) for path in tests):
            options += ["-o", "python_files=test*.py *_test.py"]
        if _is_for_unittest(base):  # which takes no mixin or helper for a test
            options += ["-o", "python_classes=", "-o", "python_functions="]
            draft.notes.append("The tests are written for unittest, and pytest runs them.")
        draft.score["options"] = options


def _is_for_unittest(base: Snapshot) -> bool:
    texts = [base.files[path].data for path in layout.test_code(base)]
    of_pytest = (
        rb"(?m)\bpytest\b|^(async )?def test|^class Test\w*(\(object\))?:(?s:.*?)\n +assert "
    )
    return any(b"TestCase" in text for text in texts) and not any(
        re.search(of_pytest, t) for t in texts
    )


def for_django(draft: Draft, base: Snapshot) -> None:
    """What runs the tests comes before manage.py, which may name the settings for production."""
    if re.search(NAMES_DJANGO_SETTINGS, pytest_settings(base)):
        return
    paths = (path for path in base.files if re.search(_STARTERS, path))
    for path in sorted(paths, key=lambda path: path.endswith("manage.py")):
        for module in map(bytes.decode, re.findall(_SETTINGS, base.files[path].data)):
            stem = module.replace(".", "/")
            ends = f"/{stem}.py", f"/{stem}/__init__.py"
            roots = (
                f"/{p}".removesuffix(e) for p in base.files for e in ends if f"/{p}".endswith(e)
            )
            if (root := min(roots, key=len, default=None)) is not None:
                path_to_it = {"PYTHONPATH": f"/work{root}"} if root not in ("", "/src") else {}
                draft.sandbox["packages"] = ["pytest-django"]
                draft.sandbox["env"] = {"DJANGO_SETTINGS_MODULE": module, **path_to_it}
                draft.notes.append(f"Django gets the settings that {path} names, {module}.")
                return
