"""The real `anthropic` SDK, against a loopback server that checks each request."""

import json
import re
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.errors import Stopped
from supervisor.errors import ModelError
from supervisor.models.choice import as_claude, choose_model
from supervisor.models.pool import ModelPool
from supervisor.models.providers import anthropic_turns, remote
from supervisor.models.sight import Sight
from supervisor.settings import Settings
from tests.support.claude_server import (
    KEY,
    MODEL,
    configured_claude,
    error,
    message,
    problems,
    text,
    thinks,
    thoughts_in,
    uses,
)
from tests.support.json_server import DROP, JsonServer, Watcher
from tests.support.model_server import HANG, Raw
from zencode.errors import PromptTooLong
from zencode.model import Prompt

HELLO = [{"role": "user", "content": "Hello."}]
TOOLS = [{"type": "function", "function": {"name": "run", "parameters": {"type": "object"}}}]


@pytest.fixture
def claude(monkeypatch):
    with configured_claude(monkeypatch) as server:
        yield server


@pytest.fixture
def model(claude):
    with ModelPool(Settings(), Watcher()) as pool:
        yield pool.open(choose_model(Settings()))


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(remote, "pause", lambda seconds, _: asked.append(seconds))
    return asked


def ask(messages=HELLO, tools=(), *, progress=None, settings=None, **changes):
    settings, progress = settings or Settings(**changes), progress or Watcher()
    with ModelPool(settings, progress) as pool:
        model = pool.open(choose_model(settings))
        return model.reply(Prompt(messages, tools), progress.should_stop)


def step(model, chat):
    """Ask, and add the reply and its results to the chat as ZenCode does."""
    reply = model.reply(Prompt(chat, TOOLS), lambda: False)
    calls = [
        {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
        for call in reply.calls
    ]
    chat.append({"role": "assistant", "content": reply.text, "tool_calls": calls})
    chat.extend({"role": "tool", "tool_call_id": c["id"], "content": "ok"} for c in calls)


@pytest.mark.parametrize("suffix", ["", "/", "/v1", "/v1/"])
def test_the_url_may_end_in_v1(claude, monkeypatch, suffix):
    monkeypatch.setenv("COLDFRAME_BASE_URL", claude.url + suffix)
    assert ask().text == "Done."


def test_a_reply_is_taken_apart(claude):
    blocks = thinks("Hmm."), text("I will look."), uses("run", command="ls é")
    claude.script = [message(*blocks, cache_read_input_tokens=900, cache_creation_input_tokens=5)]
    reply = ask([{"role": "system", "content": "Be brief."}, *HELLO], TOOLS, reply_tokens=64_000)
    assert (reply.text, reply.thinking, reply.cut_off) == ("I will look.", "Hmm.", False)
    assert [(call.name, call.arguments) for call in reply.calls] == [("run", '{"command": "ls é"}')]
    assert (reply.prompt_tokens, reply.completion_tokens) == (1005, 10)
    (request,) = claude.requests
    assert (request["system"], request["max_tokens"]) == ("Be brief.", 64_000)
    assert request["tools"][0]["input_schema"] == {"type": "object"}


@pytest.mark.parametrize("stop", ["max_tokens", "model_context_window_exceeded", "refusal"])
def test_an_unfinished_reply_is_cut_off(claude, stop):
    claude.script, watcher = [message(uses("run"), stop=stop)], Watcher()
    assert ask(progress=watcher).cut_off
    assert ("declined" in str(watcher.lines)) == (stop == "refusal")


def test_a_screenshot_is_sent_as_an_image(claude, model):
    claude.looks = ["A button."]
    assert Sight(model, lambda: False).look("What is it?", b"\x89PNG...") == "A button."
    assert [b["type"] for b in claude.requests[0]["messages"][0]["content"]] == ["image", "text"]


def test_thinking_goes_back_until_the_chat_before_it_is_edited(claude, model):
    claude.script = [message(thinks(str(n)), uses("run"), uses("run", n=n)) for n in range(5)]
    chat = list(HELLO)
    for _ in range(3):
        step(model, chat)
    chat[2]["content"] = "[dropped to save room]"
    step(model, chat)
    step(model, chat)
    sent = [thoughts_in(request) for request in claude.requests]
    assert sent == [[], ["0"], ["0", "1"], ["0"], ["0", "3"]]
    assert claude.refused == []


def test_thinking_and_caching_are_left_out_when_refused(claude, model):
    claude.script = [
        message(thinks("Hmm."), uses("run")),
        error(400, "invalid_request_error", "invalid `signature` in `thinking` block"),
        error(400, "invalid_request_error", "cache_control: not permitted"),
        "Done.",
    ]
    chat = list(HELLO)
    step(model, chat)
    step(model, chat)
    sent = [(thoughts_in(request), "cache_control" in request) for request in claude.requests]
    assert sent[1:] == [(["Hmm."], True), ([], True), ([], False)]


_IDS = st.sampled_from(["a", "a_1", "b", "", "no/id", None])
_ODD = st.sampled_from([None, 3, [], "{", '{"a": NaN}', r'{"a": "\ud800"}', '{"a": 1}', "x y"])
_FUNCTIONS = st.dictionaries(st.sampled_from(["name", "arguments", "parameters", "type"]), _ODD)
_MESSAGES = st.fixed_dictionaries(
    {
        "role": st.sampled_from(["system", "user", "assistant", "tool"]),
        "content": st.sampled_from(["", " \n", "Words."]),
    },
    optional={
        "tool_call_id": _IDS,
        "tool_calls": st.lists(st.fixed_dictionaries({"id": _IDS, "function": _FUNCTIONS | _ODD})),
    },
)


@given(st.lists(_MESSAGES, min_size=1), st.lists(st.fixed_dictionaries({"function": _FUNCTIONS})))
def test_whatever_an_agent_asks_becomes_a_valid_request(chat, tools):
    request = {"messages": anthropic_turns.turns_of(chat), "tools": anthropic_turns.tools_of(tools)}
    assert list(problems(request)) == []
    sent = json.dumps(
        [request, anthropic_turns.system_of(chat)], ensure_ascii=False, allow_nan=False
    )
    assert sent.encode().count(b"Words.") == sum(m["content"] == "Words." for m in chat)
    assert not any("type" in tool for tool in request["tools"])  # never one that the server runs


@pytest.mark.parametrize(
    "content",
    [
        [[text("")]],
        [[{"type": "tool_result", "tool_use_id": "a", "content": []}]],
        [[text("Hi.")], [uses("run") | {"id": "a"}], [text("Well?")]],
        [[text("Hi.")], [text("The answer is")]],
    ],
)
def test_the_server_does_refuse(content):
    roles = ["user", "assistant", "user"]
    chat = [{"role": roles[place], "content": blocks} for place, blocks in enumerate(content)]
    assert list(problems({"messages": chat}))


def test_passing_faults_are_retried_as_the_server_asks(claude, pauses):
    limited = error(429, "rate_limit_error", "Slow down.", {"retry-after": "7"})
    claude.script = [limited, error(529, "overloaded_error", "Overloaded"), DROP, "Done."]
    assert ask().text == "Done."
    assert pauses == [7, 2, 6]


@pytest.mark.parametrize(
    ("answer", "tries", "words"),
    [
        (error(529, "overloaded_error", "Overloaded"), 4, "Overloaded.*Try again later"),
        (DROP, 4, "does not answer.*Check the connection"),
        (error(400, "invalid_request_error", "Your credit balance is too low"), 1, "billing"),
        (error(400, "invalid_request_error", "max_tokens: 9 > 8"), 1, "COLDFRAME_REPLY_TOKENS"),
        (error(400, "invalid_request_error", "thinking is off"), 1, "thinking is off"),
        (Raw(200, f"<html>{KEY}"), 1, r"not with a message: '<html>\[key\]'"),
    ],
)
def test_a_lasting_fault_is_explained(claude, pauses, answer, tries, words):
    claude.script = [answer]
    with pytest.raises(ModelError) as raised:
        ask()
    assert re.search(words, f"{raised.value} {raised.value.remedy}")
    assert len(claude.requests) == tries


@pytest.mark.parametrize(
    "answer",
    [
        error(400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"),
        error(400, "invalid_request_error", "input length and `max_tokens` exceed context limit"),
        error(413, "request_too_large", "Request exceeds the maximum size"),
    ],
)
def test_a_long_prompt_can_be_shortened(claude, answer):
    claude.script = [answer]
    with pytest.raises(PromptTooLong):
        ask()


def test_a_wrong_key_or_model_is_named_and_the_key_is_not(claude, monkeypatch):
    with pytest.raises(ModelError) as raised:
        ask(model="claude-typo")
    assert f"one of: {MODEL}" in raised.value.remedy
    for key, words in [("sk-ant-wrong", r"invalid key: .*\[key\]"), ("sk-ant-é", "character")]:
        monkeypatch.setenv("ANTHROPIC_API_KEY", key)
        with pytest.raises(ModelError, match=words) as raised:
            ask()
        assert key not in str(raised.value)
        assert "ANTHROPIC_API_KEY" in f"{raised.value} {raised.value.remedy}"


def test_waiting_ends_on_a_stop_or_the_timeout(claude):
    claude.script = [HANG]
    with pytest.raises(Stopped):
        ask(progress=Watcher(claude.hanging.is_set))
    with pytest.raises(ModelError, match="no reply within"):
        ask(model_timeout=0.3)


def test_the_sdk_takes_nothing_from_the_environment(claude, monkeypatch, tmp_path):
    with closing(JsonServer()) as other:
        for name, value in {
            "ANTHROPIC_BASE_URL": other.url,
            "HTTP_PROXY": other.url,
            "ANTHROPIC_AUTH_TOKEN": "stray",
            "ANTHROPIC_CUSTOM_HEADERS": "X-Extra: stray\nAuthorization: Bearer stray",
            "ANTHROPIC_PROFILE": "stray",
            "ANTHROPIC_CONFIG_DIR": str(tmp_path),
            "ANTHROPIC_WORKSPACE_ID": "stray",
        }.items():
            monkeypatch.setenv(name, value)
        assert ask().text == "Done."
        assert "stray" not in str(claude.heard)
        claude.script = [Raw(307, "", {"Location": f"{other.url}/v1/messages"})]
        with pytest.raises(ModelError):
            ask()
        assert other.heard == []


def test_the_agent_leaves_another_servers_settings_behind(claude, server, monkeypatch):
    assert as_claude(own := Settings(model="mine")) is own
    monkeypatch.delenv("COLDFRAME_PROVIDER")
    monkeypatch.setenv("COLDFRAME_BASE_URL", server.url)
    theirs = dict.fromkeys(["api_key", "model", "vision_model", "scoring_model"], "theirs")
    settings = as_claude(Settings(claude_url=claude.url, **theirs))
    assert ask(settings=settings).text == "Done."
    assert "theirs" not in f"{claude.heard}{settings}"
    assert server.headers == []
    choice = choose_model(as_claude(Settings(claude_model="claude-opus-5-6", **theirs)))
    assert (choice.name, choice.address) == ("claude-opus-5-6", "https://api.anthropic.com/v1")


def test_the_sdks_are_imported_only_when_used():
    modules = "supervisor.models.pool, supervisor.agents.remote.a2a"
    code = f"import sys, {modules}; assert not {{'anthropic', 'a2a'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
