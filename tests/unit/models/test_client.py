import os

import pytest

from sandbox.errors import Stopped
from supervisor.errors import ModelError
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers import remote
from supervisor.models.providers.openai import ServerModel
from supervisor.models.providers.thinking import split_thinking
from supervisor.models.sight import Sight
from supervisor.settings import Settings
from tests.support.model_server import HANG, Raw, refuses, says
from zencode.model import Prompt

KEY = "sk-not-a-real-key"


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(remote, "_PAUSES", (0, 0, 0))


def connect(server, warn=print, **settings):
    return ServerModel(Endpoint(server.url, KEY), "scripted", Settings(**settings), warn)


def ask(model, *texts, tools=(), should_stop=lambda: False):
    messages = [{"role": "user", "content": text} for text in texts or ["Hello"]]
    return model.reply(Prompt(messages, tools, seed=5), should_stop)


def test_tokens_are_the_servers_count_or_else_an_estimate(server):
    server.script = [says("Hi", usage={"prompt_tokens": 7, "completion_tokens": 2}), "Hi"]
    assert ask(connect(server)).tokens == 9
    assert ask(connect(server), "word " * 300).tokens > 300
    assert (server.requests[0]["seed"], server.requests[0]["messages"][0]["content"]) == (
        5,
        "Hello",
    )


def test_passing_faults_are_retried_a_bounded_number_of_times(server):
    server.script = [refuses(503, "Loading model"), refuses(429, "Slow down"), "Hi"]
    assert ask(connect(server)).text == "Hi"
    server.script, server.requests = [refuses(500, "Boom")], []
    with pytest.raises(ModelError, match="Boom"):
        ask(connect(server))
    assert len(server.requests) == 4 + 1  # the last is a greeting, to see whether any passes


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (refuses(401, f"Bad key {KEY}"), "COLDFRAME_API_KEY"),
        (refuses(404, "No such model"), "offers: scripted"),
        (Raw(200, "<html>A web page</html>"), "usually ends in /v1"),
        (Raw(200, '{"choices": []}'), "not with a chat completion"),
        (HANG, "no reply within 0.5 s. Raise COLDFRAME_MODEL_TIMEOUT"),
    ],
)
def test_lasting_faults_name_their_remedy_and_never_the_key(server, answer, words):
    server.script = [answer]
    with pytest.raises(ModelError) as raised:
        ask(connect(server, model_timeout=0.5 if answer is HANG else 60))
    assert words in f"{raised.value} {raised.value.remedy}"
    assert KEY not in str(raised.value)
    assert len(server.requests) == 1


def test_a_dead_server_is_named(server):
    server.close()
    with pytest.raises(ModelError, match=f"{server.url} does not answer"):
        ask(connect(server))


def test_a_stop_does_not_wait_for_the_server(server):
    server.script = [HANG]
    with pytest.raises(Stopped):
        ask(connect(server), should_stop=server.hanging.is_set)


def test_options_that_a_server_refuses_are_left_out_from_then_on(server):
    server.script = [
        refuses(400, "gemma does not support tools"),
        refuses(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."),
        "Hi",
    ]
    model = connect(server)
    for _ in range(2):
        ask(model, tools=[{"type": "function"}])
    assert len(server.requests) == 4
    assert not {"tools", "max_tokens"} & server.requests[-1].keys()
    assert server.requests[-1]["max_completion_tokens"] == 4096


@pytest.mark.parametrize(
    ("counts", "warned"), [((2500, 4400), False), ((2500, 2400), True), ((512, 512), True)]
)
def test_a_server_that_silently_cuts_the_prompt_is_noticed_once(server, counts, warned):
    server.script = [says("Hi", usage={"prompt_tokens": count}) for count in counts]
    warnings = []
    model = connect(server, warnings.append)
    ask(model, "word " * 2000)
    ask(model, "word " * 2000, "more " * 600)
    assert ["OLLAMA_CONTEXT_LENGTH" in warning for warning in warnings] == [True] * warned


def test_an_image_is_not_mistaken_for_a_long_text(server):
    server.looks, warnings = [says("Hi", usage={"prompt_tokens": 300})], []
    assert (
        Sight(connect(server, warnings.append), lambda: False).look("Look.", os.urandom(90_000))
        == "Hi"
    )
    assert warnings == []


@pytest.mark.parametrize(
    ("content", "answer", "thinking"),
    [
        ("<think>a\n```\nb\n```\n</think>\nc", "c", "a\n```\nb\n```"),
        ("a</think>b", "b", "a"),
        ("try ```x\n```\n</think>\nb", "b", "try ```x\n```"),
        ("Sure. <think>a", "Sure.", "a"),
        ("I'm on it. <think>it's a</think> b", "I'm on it.  b", "it's a"),
        ("[THINK]a[/THINK]b", "b", "a"),
        ("```\n<think>\n```", "```\n<think>\n```", ""),
        ('{"content": "strip <think> tags"}', '{"content": "strip <think> tags"}', ""),
    ],
)
def test_thinking_is_parted_from_the_answer(content, answer, thinking):
    assert split_thinking(content) == (answer, thinking)
