"""The files that the host holds for the agent."""

import pytest

from quarantine.snapshot import File, Snapshot
from sandbox.process import Result
from zencode.workspace import Refused, Workspace


def test_a_write_keeps_line_endings_and_the_executable_bit_and_has_a_size_limit():
    workspace = Workspace(Snapshot({"a": File(b"1\r\n2\r\n", True)}), ["*"], [])
    workspace.write("a", workspace.read("a") + "3\n")
    assert workspace.snapshot.files["a"] == File(b"1\r\n2\r\n3\r\n", True)
    with pytest.raises(Refused, match="too large"):
        workspace.write("b", "x" * 11_000_000)
    with pytest.raises(Refused, match="letter case"):
        workspace.write("A", "")


@pytest.mark.parametrize(
    "data",
    [b"\xef\xbb\xbfA = 1\nN = 1\n", b"A = 1\r\nB = 1\nC = 1\nN = 1\n", b"A = 1\r\nN = 1\r\n\n"],
)
def test_an_edit_changes_no_byte_that_the_agent_could_not_see(data):
    workspace = Workspace(Snapshot({"a.py": File(data)}), ["*"], [])
    workspace.write("a.py", workspace.read("a.py").replace("N = 1", "N = 2"))
    assert workspace.snapshot.files["a.py"].data == data.replace(b"N = 1", b"N = 2")


@pytest.mark.parametrize(
    ("data", "text", "reason"),
    [
        (b"S = 'caf\xe9'\n", "S = 'café'\n", "not UTF-8"),
        (b"A = 1\nB = 2\n", "A = 2\n# ... rest of the file unchanged ...\n", "would replace code"),
        (b"A = 1\nB = 2\n", "// ... existing code ...\nB = 3\n", "would replace code"),
    ],
)
def test_a_write_that_would_lose_something_goes_back_with_the_reason(data, text, reason):
    with pytest.raises(Refused, match=reason):
        Workspace(Snapshot({"a.py": File(data)}), ["*"], []).write("a.py", text)


def test_what_a_test_run_or_an_editor_leaves_is_not_kept():
    class Sandbox:
        def run(self, job):
            names = ("a.py", "a.py.bak", "run.log", "state.json", "notes.md")
            return Result(0, None, b"", b"", dict.fromkeys(names, (b"new", False)))

    workspace = Workspace(Snapshot({}), ["*"], [])
    workspace.run("sed -i.bak s/a/b/ *.py notes.md && python3 -m pytest", Sandbox(), 1)
    assert sorted(workspace.snapshot.files) == ["a.py", "notes.md"]
