"""Python, where the project's own command runs the tests in place of Coldframe's pytest."""

import re

from corpus.checks import tampering
from corpus.languages.junit import read_junit
from corpus.languages.language import Language, Reporting
from corpus.project import layout
from corpus.scorers.shared.harness import script
from quarantine.snapshot import File, Snapshot

_HOOK = ".coldframe-reporter"
_OF_UNITTEST = r"-m unittest\b|\bmanage\.py test\b|\brun_?tests\.py\b|-m django test\b"
_INSTRUCTIONS = r"(?i)^(tox\.ini|makefile|\.github/.*|(docs/)?(contributing|readme)[^/]*)$"
_DECLARATIONS = r"^(pyproject\.toml|setup\.(py|cfg)|[^/]*requirements.*|pytest\.\w+|conftest\.py)$"
_CANARY = """import unittest


class Test(unittest.TestCase):
    def test_{0}(self):
        self.assertEqual(1, 2)


def test_{0}():
    assert 1 == 2
"""


class Python(Language):
    name = "Python"
    suffixes = (".py",)
    settings = ("**/conftest.py", *tampering.SETTINGS)

    def command(self, base: Snapshot) -> str | None:
        """For a project that never speaks of pytest, which would bring packages of its own.

        That is the unittest command that it documents, or a runner that sets Django up in code.
        """
        texts = {
            path: file.data.decode(errors="replace").replace("{toxinidir}/", "")
            for path, file in base.files.items()
            if re.search(f"{_INSTRUCTIONS}|{_DECLARATIONS}|^run_?tests\\.py$", path)
        }
        tests = (base.files[path].data for path in layout.test_code(base))
        if any("pytest" in text for text in texts.values()) or any(b"pytest" in t for t in tests):
            return None
        for path, text in texts.items():
            if path.endswith("tests.py") and "settings.configure(" in text:
                return f"python3 {path}"
        documented = re.findall(r"-m unittest(?: +[\w./*-]+)*", "\n".join(texts.values()))
        whole = (one for one in documented if re.fullmatch(r"-m unittest( -v)?|.* discover.*", one))
        return next((f"python3 {one}" for one in whole), None)

    def reporting(self, command: str, seconds: float) -> Reporting | None:
        if not re.search(_OF_UNITTEST, command):
            return None
        hook = {f"{_HOOK}/sitecustomize.py": File(script("unittest_report").encode())}
        hooked = f"export PYTHONPATH=/work/{_HOOK}:$PYTHONPATH; {command}"
        return Reporting(hooked, read_junit, "/tmp/report-*.xml", hook)

    def source_globs(self, base: Snapshot) -> list[str]:
        return layout.source_globs(base)

    def test_globs(self, base: Snapshot) -> list[str]:
        return layout.test_globs(base)

    def canary(self, base: Snapshot, name: str) -> dict[str, File]:
        return {self.new_test_file(base, name): File(_CANARY.format(name).encode())}

    def suite_files(self, snapshot: Snapshot) -> list[str]:
        return layout.suite_files(snapshot)
