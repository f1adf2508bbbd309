"""The files that the host holds for the agent."""

import pytest

from quarantine.snapshot import File, Snapshot
from zencode.workspace import Refused, Workspace


def test_a_write_keeps_line_endings_and_the_executable_bit_and_has_a_size_limit():
    workspace = Workspace(Snapshot({"a": File(b"1\r\n2\r\n", True)}), ["*"], [])
    workspace.write("a", workspace.read("a") + "3\n")
    assert workspace.snapshot.files["a"] == File(b"1\r\n2\r\n3\r\n", True)
    with pytest.raises(Refused, match="too large"):
        workspace.write("b", "x" * 11_000_000)
    with pytest.raises(Refused, match="letter case"):
        workspace.write("A", "")
