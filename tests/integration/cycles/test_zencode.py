"""The real agent in a real container, with a scripted model."""

import json
from types import SimpleNamespace

import pytest

from quarantine.snapshot import File, Snapshot
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers.openai import ServerModel
from supervisor.settings import Settings
from supervisor.targets.built_in import shipped_files
from tests.support.model_server import HANG, calls, fence, refuses, says
from tests.support.project import RIGHT, WORSE, WRONG, snapshot_of
from zencode.session import AgentSetup, Budget, Ending, Session
from zencode.workspace import Workspace

START = Snapshot({"shout.py": File(WRONG.encode()), "notes.txt": File(b"one\ntwo\nthree\n")})
ARGUMENTS = {"path": "shout.py", "content": RIGHT}
WRITE = json.dumps({"name": "write_file", "arguments": ARGUMENTS})


@pytest.fixture
def work(sandbox, server):
    def run(*script, style="tools", agent=None, start=START, message="Fix it.", **budget):
        server.script = [*script, "Done."]
        workspace, events = Workspace(start, ["shout.py", "lib/**"], ["cases.jsonl"]), []
        files = {"main.py": File(agent.encode() if agent else shipped_files("zencode")["main.py"])}
        model = ServerModel(Endpoint(server.url), "scripted", Settings(), print)
        setup = AgentSetup(Snapshot(files), sandbox, model, Budget(**budget))
        transcript = SimpleNamespace(record=lambda kind, text, **_: events.append((kind, text)))
        with Session(setup, workspace, transcript, seed=1) as session:
            ending = session.send(message, style)
        changes = workspace.snapshot.changes_from(start)
        messages = server.requests[-1]["messages"] if server.requests else []
        return SimpleNamespace(
            ending=ending,
            changes={path: file and file.data.decode() for path, file in changes.items()},
            results=[message["content"] for message in messages if message["role"] == "tool"],
            events=events,
        )

    return run


def test_the_three_tools_by_native_calls(work, server):
    done = work(
        calls("read_file", path="notes.txt", start=2, end=2),
        calls(
            "write_file", path="shout.py", old="return text", content="return text.strip().upper()"
        ),
        calls("run_bash", command="python3 -c 'import shout; print(shout.shout(\" a\"))'; exit 3"),
        f"I changed it from\n{fence(WORSE)}",
    )
    assert done.results == ["two\n", "Wrote shout.py.", "A\n\n[exit code 3]"]
    assert (done.ending, done.changes) == (Ending.DONE, {"shout.py": RIGHT})
    tools = [tool["function"]["name"] for tool in server.requests[0]["tools"]]
    assert tools == ["read_file", "write_file", "run_bash"]


@pytest.mark.parametrize(
    "text",
    [
        f"<tool_call>\n{WRITE}\n</tool_call>",
        f"I will do it {{now}}.\n```json\n{WRITE}\n```",
        f"[TOOL_CALLS][{WRITE}]",
        WRITE.replace("arguments", "parameters").replace("\\n", "\n"),
        json.dumps({"function": {"name": "write_file", "arguments": json.dumps(ARGUMENTS)}}),
        "<function=write_file>\n<parameter=path>\nshout.py\n</parameter>\n"
        f"<parameter=content>\n{RIGHT}\n</parameter>\n</function>",
    ],
)
def test_calls_left_in_the_text(work, text):
    assert work(text).changes == {"shout.py": RIGHT}


@pytest.mark.parametrize("style", ["tools", "fence"])
def test_a_code_fence_is_the_single_editable_file(work, style):
    text = f"It was:\n{fence(WRONG)}\nNow:\n{fence(RIGHT)}\nRun:\n```bash\npytest\n```"
    assert work(text, style=style).changes == {"shout.py": RIGHT}


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>\n{fence(RIGHT)}\n{WRITE}\n</think>\nI cannot.",
        f"<think>\n{fence(RIGHT)}",
        f"{fence(RIGHT)}\n</think>\nNo.",
        says(None, reasoning_content=fence(RIGHT)),
        says(fence(RIGHT), finish="length"),
        f"```python\n{RIGHT}",
        says(None, usage={"completion_tokens": 4096}, tool_calls=[{"function": json.loads(WRITE)}]),
    ],
    ids=["thinking", "unclosed", "no opening tag", "apart", "length", "open fence", "at the limit"],
)
def test_thinking_and_cut_off_replies_never_become_code(work, reply):
    assert work(reply).changes == {}


def test_wrong_calls_are_answered_and_change_nothing(work, server):
    wrong = {
        "absolute path": calls("read_file", path="/etc/passwd"),
        "leads out": calls("read_file", path="../x"),
        "is an absolute": calls("write_file", path="/work/shout.py", content=""),
        "leads out of": calls("write_file", path="lib/../../x", content=""),
        "not editable": calls("write_file", path="notes.txt", content=""),
        "no file": calls("read_file", path="cases.jsonl"),
        "2 times": calls("write_file", path="shout.py", old="text", content=""),
        "must be a string": calls("write_file", path="shout.py", content=5),
        "no tool": calls("apply"),
        "missing 1 required": calls("run_bash"),
        "Expecting": calls("run_bash", raw='{"command": '),
    }
    done = work(*wrong.values())
    assert done.changes == {}
    for words, result in zip(wrong, done.results, strict=True):
        assert result.startswith("Error: ")
        assert words in result
    *_, malformed, _, _, nudge = server.requests[-1]["messages"]
    assert malformed["tool_calls"][0]["function"]["arguments"] == "{}"
    assert nudge["content"].startswith("Nothing changed.")


def test_a_command_keeps_only_its_changes_to_editable_files(work):
    script = "mkdir lib; echo x >lib/a.py; echo x >notes.txt; ln -s /etc/passwd lib/b; touch /tmp/t"
    done = work(calls("run_bash", command=script), calls("run_bash", command="cat lib/*; ls /tmp"))
    assert done.changes == {"lib/a.py": "x\n"}
    assert "change not kept: 'notes.txt' is not editable" in done.results[0]
    assert done.results[1] == "x\n\n[exit code 0]"


def test_the_budgets_end_a_session(work, server):
    reads = [calls("read_file", path="notes.txt", start=line) for line in range(9)]
    assert work(*reads, steps=3).ending == Ending.STEPS
    assert len(server.requests) == 3
    assert work(*reads, tokens=100).ending == Ending.TOKENS
    assert server.requests[-1]["max_tokens"] == 100
    assert work(HANG, seconds=2).ending == Ending.TIME
    assert work(calls("run_bash", command="sleep 600"), seconds=2).ending == Ending.TIME
    assert work(*[refuses(400, "exceeds the context length")] * 4).ending == Ending.CONTEXT


LONG = "".join(f"def f{n}(x):\n    return x + {n}\n\n\n" for n in range(3000)) + WRONG


def test_a_file_far_larger_than_the_context_is_read_in_parts_and_edited(work, server):
    steps = [calls("read_file", path="shout.py", start=n) for n in range(1, 12_000, 1500)]
    edit = calls("write_file", path="shout.py", old=WRONG, content=RIGHT)
    steps, sizes = iter([*steps, edit, "Done."]), []

    def small_context(request):
        sizes.append(len(json.dumps(request["messages"])))
        return refuses(400, "exceeds the context length") if sizes[-1] > 9000 else next(steps)

    done = work(*[small_context] * 20, start=snapshot_of({"shout.py": LONG}))
    assert (done.ending, done.changes) == (Ending.DONE, {"shout.py": LONG.replace(WRONG, RIGHT)})
    assert max(sizes) > 9000
    assert "Fix it." in server.requests[-1]["messages"][1]["content"]


def test_a_server_that_would_cut_silently_is_never_sent_more_than_the_setting(work, server):
    reads = [calls("read_file", path="shout.py", start=n) for n in range(1, 12_000, 1500)]
    assert work(*reads, start=snapshot_of({"shout.py": LONG}), context=4000).ending == Ending.DONE
    assert max(len(json.dumps(request["messages"])) for request in server.requests) <= 12_000


def test_a_fence_replaces_only_the_named_function_of_a_long_file(work, server):
    start = snapshot_of({"shout.py": LONG})
    done = work(fence(RIGHT), style="fence", start=start, message="shout('a') is wrong")
    assert done.changes == {"shout.py": LONG.replace(WRONG, RIGHT)}
    assert "f2999" not in server.heard


def test_what_git_ignores_is_not_part_of_a_change(work):
    start = START.changed({".gitignore": File(b"*.log\n")})
    making = calls("run_bash", command="mkdir lib; touch lib/a.log lib/b.py")
    done = work(making, calls("write_file", path="lib/c.log", content=""), start=start)
    assert list(done.changes) == ["lib/b.py"]
    assert "ignored by .gitignore" in done.results[1]


def test_a_model_that_repeats_itself_is_given_up_on(work, server):
    assert work(*[calls("read_file", path="notes.txt")] * 9).ending == Ending.DONE
    assert len(server.requests) == 3


IMAGE = {"ask": "model", "messages": [{"role": "user", "content": [{"type": "image_url"}]}]}


@pytest.mark.parametrize(
    ("agent", "ending"),
    [
        ("raise SystemExit(1)", Ending.CRASHED),
        ("print('hello'); input()", Ending.CRASHED),
        ('print(\'{"ask": "apply"}\'); input()', Ending.CRASHED),
        (f"print({json.dumps(IMAGE)!r}); input()", Ending.CRASHED),
        ("print('x' * 20_000_000)", Ending.CRASHED),
        ('while True: print(\'{"ask": "read", "path": "shout.py"}\')', Ending.STEPS),
    ],
    ids=["exits", "no JSON", "unknown request", "image", "oversized", "flood"],
)
def test_a_misbehaving_agent_ends_only_its_session(work, server, agent, ending):
    assert work(agent=agent).ending == ending
    assert server.requests == []


def test_a_snippet_does_not_replace_a_file_that_has_more_in_it(work):
    more = START.changed({"shout.py": File(f"{WRONG}def other(): pass\n".encode())})
    assert work(f"Change it like this:\n{fence(RIGHT)}", start=more).changes == {}


def test_python_is_a_command_and_colours_and_by_products_are_dropped(work):
    done = work(calls("run_bash", command="python -c 'print(\"\\33[31mred\")'; touch .coverage"))
    assert done.results == ["red\n\n[exit code 0]"]
