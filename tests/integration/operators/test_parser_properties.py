"""The shipped action parser on mangled replies. One container reads all of a test's replies."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operators.actions import validate
from operators.errors import Unreadable
from sandbox.process import Job
from supervisor.targets.built_in import shipped_files
from tests.support.fuzz import examples
from tests.support.operating import CALLS, KNOWN

FILES = shipped_files("action-parser")
REPLIES = [json.loads(line)["input"] for line in FILES["cases.jsonl"].splitlines()]
# The alarm counts the parser's own CPU time, so a slow machine does not set it off.
READER = """import json, signal, sys
from action_parser import parse_action
signal.signal(signal.SIGVTALRM, lambda *_: sys.exit("it hangs"))
for line in sys.stdin:
    signal.setitimer(signal.ITIMER_VIRTUAL, 10)
    try:
        answer = ["action", json.dumps(parse_action(json.loads(line)))]
    except ValueError:
        answer = ["refused", ""]
    except BaseException as error:
        answer = ["crashed", repr(error)[:200]]
    print(json.dumps(answer), flush=True)
"""
SCRAPS = st.text(max_size=5) | st.sampled_from(
    [*"{}[]()<>\"'\\,:=-. \n\0\ud800", "1e999", "nan", "9" * 400, "```", "<think>", "\\ud800", "²"]
)


@st.composite
def mangled(draw):
    """A known reply with parts cut, put in, or repeated as by a model that loops."""
    text = draw(st.sampled_from(REPLIES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 12))
        middle = draw(SCRAPS | st.just(text[start:end])) * draw(st.sampled_from([1, 1, 2, 2000]))
        text = text[:start] + middle + text[end:]
    return text[:40_000]


@pytest.fixture
def read(sandbox):
    files = {path: (data, False) for path, data in FILES.items()}
    with sandbox.start(Job(["python3", "-c", READER], files, 600)) as parser:

        def read_one(reply):
            parser.write(json.dumps(reply).encode() + b"\n")
            return json.loads(parser.read_line(1 << 22))

        yield read_one


def test_any_reply_gives_an_action_or_a_refusal(read):
    actions = []

    @settings(max_examples=examples(400))
    @given(mangled() | CALLS | st.text())
    def check(reply):
        kind, answer = read(reply)
        assert kind in ("action", "refused"), answer
        if kind == "action":
            assert json.loads(answer)["action"] in KNOWN
            with suppress(Unreadable):  # such as a point far off the screen
                actions.append(action := validate(answer))
                assert validate(str(action)) == action

    check()
    assert len(actions) > 20
