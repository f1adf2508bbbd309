"""Whatever bytes a container sends, the host stays whole."""

import json
import os
import socket
import struct
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sandbox.channel import Channel, Closed
from sandbox.errors import EngineFault
from sandbox.limits import MIB, Limits
from sandbox.process import Job, Process, Result
from tests.support.fuzz import JSON, examples
from tests.support.project import WRONG, snapshot_of
from zencode.model import Reply
from zencode.session import AgentSetup, Budget, Ending, Session
from zencode.workspace import Workspace

LIMITS = Limits(output=500, disk=500)
EXIT = (b"x", b'{"code": 0, "fits": true}')
KINDS = st.sampled_from([bytes([kind]) for kind in b"oefdxp\0j"])
PAYLOADS = st.binary(max_size=300) | JSON.map(lambda value: json.dumps(value).encode())
FRAMES = st.lists(st.tuples(KINDS, PAYLOADS) | st.just(EXIT), max_size=12)
PATHS = st.sampled_from(["shout.py", "lib", "lib/a", "lib/A/b", "./lib/.gitignore", "../x", "/x"])
ARGUMENTS = PATHS | st.text().map("lib/{}".format) | JSON


def framed(frames):
    return b"".join(struct.pack(">cI", kind, len(payload)) + payload for kind, payload in frames)


@contextmanager
def hearing(data, piece=1 << 16):
    """A channel on a real socket, to which an engine has relayed `data` in pieces."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 17)
        pieces = [data[at : at + piece] for at in range(0, len(data), piece)]
        theirs.sendall(b"".join(struct.pack(">BxxxI", 1, len(part)) + part for part in pieces))
        theirs.shutdown(socket.SHUT_WR)
        yield Channel(SimpleNamespace(_sock=ours, _response=ours), LIMITS.disk + MIB)


@contextmanager
def process_hearing(data, limits=LIMITS):
    with hearing(data) as channel:
        container = SimpleNamespace(channel=channel, ran_out_of_memory=lambda: False)
        spares = SimpleNamespace(take=lambda *_, **__: container, give_back=lambda _: None)
        rest = {"limits": limits, "run": "", "should_stop": lambda: False, "spares": spares}
        with Process(None, "", Job(["true"]), **rest) as process:
            yield process


@settings(max_examples=examples(100))
@given(FRAMES, st.integers(1, 400))
def test_frames_come_whole_however_the_engine_cuts_them(frames, piece):
    heard = []
    with hearing(framed(frames), piece) as channel, pytest.raises(Closed):  # noqa: PT012
        while True:
            heard.append(channel.receive(1))
    assert list(filter(None, heard)) == frames


@settings(max_examples=examples(200))
@given(FRAMES)
def test_any_frames_give_a_result_within_the_caps(frames):
    with process_hearing(framed([*frames, EXIT])) as process:
        result = process.finish()
    assert (result.code, result.cap) in [(0, None), (None, "output"), (None, "protocol")]
    assert len(result.stdout + result.stderr) <= LIMITS.output
    assert not (result.cap and result.changes)
    assert len(result.tail(50)) < 80


@settings(max_examples=examples(200))
@given(FRAMES, st.binary(max_size=40))
def test_a_stream_that_breaks_off_is_never_a_success(frames, noise):
    with process_hearing(framed(frame for frame in frames if frame != EXIT) + noise) as process:
        try:
            cap = process.finish().cap
        except EngineFault:
            cap = "fault"
    assert cap in ("fault", "output", "protocol")


@pytest.mark.parametrize(
    "data",
    [
        *(framed([(b"x", text)]) for text in (b"", b"{}", b"[]", b'{"code": "0", "fits": true}')),
        framed([(b"?", EXIT[1])]),
        struct.pack(">cI", b"o", 2**32 - 1),
    ],
)
def test_a_malformed_or_oversized_frame_ends_that_command_only(data):
    with process_hearing(data) as process:
        assert process.finish().ending == "stopped for a garbled report from its container"


MESSAGES = st.fixed_dictionaries(
    {"role": st.sampled_from(["user", "tool", "god"]), "content": st.text() | JSON}
)
REQUESTS = st.one_of(
    st.fixed_dictionaries({"ask": st.just("read"), "path": ARGUMENTS}),
    st.fixed_dictionaries({"ask": st.just("write"), "path": ARGUMENTS, "text": ARGUMENTS}),
    st.fixed_dictionaries({"ask": st.just("run"), "command": ARGUMENTS}),
    st.fixed_dictionaries({"ask": st.just("model"), "messages": st.lists(MESSAGES, max_size=2)}),
)
LINES = st.lists(REQUESTS.map(lambda request: json.dumps(request).encode()), max_size=8)
LAST_LINE = PAYLOADS | st.just(b'{"ask": "message"}')
CHANGES = st.dictionaries(
    PATHS | st.binary().map(lambda name: os.fsdecode(b"lib/" + name)),
    st.none() | st.tuples(st.binary(), st.booleans()),
    max_size=4,
)


@settings(max_examples=examples(150))
@given(LINES, LAST_LINE, CHANGES)
@example([], b"[" * 50_000, {})
@example([], b'{"ask": "write", "path": "lib/a", "text": "\\ud800"}', {})
@example([], b'{"ask": "read", "path": ' + b"9" * 5000 + b"}", {})
def test_any_lines_of_an_agent_end_its_session_and_touch_only_editable_files(lines, last, changes):
    said = b"\n".join([b'{"ask": "message"}', *lines, last, b""])
    start = snapshot_of({"shout.py": WRONG, "notes.txt": ""})
    workspace = Workspace(start, ["shout.py", "lib/**"], [])
    with process_hearing(framed([(b"o", said), EXIT]), Limits()) as process:
        sandbox = SimpleNamespace(
            start=lambda _: process, run=lambda _: Result(0, None, last, b"", changes)
        )
        model = SimpleNamespace(reply=lambda *_: Reply(text="Hm."))
        transcript = SimpleNamespace(record=lambda *_, **__: None)
        setup = AgentSetup(start, sandbox, model, Budget(steps=3))
        with closing(Session(setup, workspace, transcript, seed=1)) as session:
            assert session.send("Go.") in (Ending.DONE, Ending.CRASHED, Ending.STEPS)
    assert len(session.replies) <= 3
    for path in workspace.snapshot.changes_from(start):
        assert path == "shout.py" or (path.startswith("lib/") and ".." not in path.split("/"))
        assert path.encode()
