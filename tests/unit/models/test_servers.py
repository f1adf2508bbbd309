"""The habits of real OpenAI-compatible servers, each as a scripted one."""

import json
import time
from contextlib import closing
from dataclasses import replace
from email.utils import formatdate

import httpx2
import pytest

from supervisor.cycles.checkup import check_model
from supervisor.errors import BadSample, ModelError, Outage
from supervisor.models.choice import choose_model, choose_vision_model
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers import remote
from supervisor.models.providers.faults import Fault
from supervisor.models.providers.openai import ServerModel
from supervisor.progress import Silent
from supervisor.settings import Settings
from tests.support.model_server import ModelServer, Raw, calls, refuses, says
from zencode.errors import PromptTooLong
from zencode.model import Prompt

TOOLS = [{"type": "function", "function": {"name": "run"}}]
TASK = Prompt([{"role": "user", "content": "The task."}], TOOLS, seed=5)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(remote, "_PAUSES", (0, 0, 0))


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def connect(server, warnings):
    return lambda **settings: ServerModel(
        Endpoint(server.url), "scripted", Settings(**settings), warnings.append
    )


def ask(model, prompt=TASK):
    return model.reply(prompt, lambda: False)


def answer(status, body):
    return Raw(status, json.dumps(body))


def step(model, prompt, result="ok"):
    """The next prompt, as ZenCode and its host make it."""
    reply = ask(model, prompt)
    made = [{"id": call.id, "function": {"name": call.name}} for call in reply.calls]
    said = {"role": "assistant", "content": reply.text, "tool_calls": made}
    messages = [*prompt.messages, said, {"role": "tool", "content": result}]
    return replace(prompt, messages=messages, earlier=[*prompt.earlier, reply])


def thinks(thought, signature=None):
    call = {"id": "same", "function": {"name": "run"}, "extra_content": signature}
    return says(None, tool_calls=[call], reasoning_content=thought)


@pytest.mark.parametrize(
    "refusal",
    [
        answer(400, [{"error": {"code": 400, "message": "Unknown name seed"}}]),
        answer(422, {"message": {"detail": [{"loc": ["body", "seed"], "input": "temperature"}]}}),
        answer(400, {"error": "seed is not known"}),
        answer(400, {"error": {"message": "Provider error", "metadata": {"raw": "no seed here"}}}),
        answer(200, {"error": {"code": 400, "message": "no seed here"}}),
        Raw(400, "<h1>seed</h1>"),
    ],
)
def test_a_refusal_is_understood_in_any_shape(server, connect, refusal):
    server.script = [refusal, "Hi"]
    assert ask(connect()).text == "Hi"
    assert server.requests[0].keys() - server.requests[1].keys() == {"seed"}


@pytest.mark.parametrize(
    "failure",
    [
        answer(200, {"error": {"code": 502, "message": "The provider is down"}}),
        answer(200, {"choices": [{"message": {"content": "Hal"}, "error": {"code": 429}}]}),
        says("Hal", finish="error"),
        Raw(504, "<html>The server took too long</html>"),
        Raw(200, '{"choices": [{"mess'),
    ],
)
def test_a_passing_failure_is_retried_whatever_its_status(server, connect, failure):
    server.script = ["First", failure, "Hi"]
    model = connect()
    assert [ask(model).text for _ in range(2)] == ["First", "Hi"]


@pytest.mark.parametrize(
    ("refusal", "kind", "remedy"),
    [
        (refuses(429, "Request too large for m on tokens per min"), PromptTooLong, "Lower"),
        (answer(400, {"error": "beyond the context length"}), PromptTooLong, "context size"),
        (answer(429, {"error": {"code": "insufficient_quota"}}), ModelError, "billing"),
        (answer(400, [{"error": {"message": "API key not valid."}}]), ModelError, "API_KEY"),
        (Raw(429, "", {"Retry-After": "900"}), Outage, "rate limit"),
    ],
)
def test_what_a_quick_retry_cannot_mend_is_not_sent_again(server, connect, refusal, kind, remedy):
    server.script = [refusal]
    with pytest.raises(kind) as raised:
        ask(connect())
    assert (type(raised.value), len(server.requests)) == (kind, 1)
    assert remedy in raised.value.remedy


def test_the_wait_that_a_server_asks_for(monkeypatch):
    def asked(header="", words=""):
        return Fault(words, httpx2.Response(429, headers={"Retry-After": header})).retry_after

    monkeypatch.setattr(time, "time", lambda: 1000)
    assert [asked(one) for one in ("120", "1.5", "-3", "inf", "soon")] == [120, 1.5, 0, 0, 0]
    assert asked(formatdate(1090, usegmt=True)) == 90
    assert [asked(words=f"Try again in {one}.") for one in ("2m3.5s", "20ms")] == [123.5, 0]


@pytest.mark.parametrize(
    "bad",
    [
        refuses(500, "error parsing tool call: raw='the line is too long'"),
        answer(400, {"error": {"code": "tool_use_failed", "failed_generation": "seed"}}),
        refuses(500, "Something about this one"),
        refuses(400, "Something about this one"),
    ],
)
def test_a_bad_sample_is_drawn_again_and_at_worst_ends_its_conversation(server, connect, bad):
    server.script = [lambda request: bad if request["seed"] in (5, 7, 107, 207) else "Hi"]
    model = connect()
    ask(model, replace(TASK, seed=1))
    assert ask(model).text == "Hi"
    with pytest.raises(BadSample):
        ask(model, replace(TASK, seed=7))


def test_a_reply_that_never_comes_is_an_outage_only_while_none_does(server, connect, monkeypatch):
    def post(request):
        if is_down or "tools" in request:
            raise remote.Silence
        return says("Hello").body

    monkeypatch.setattr(model := connect(), "_post", post)
    for is_down, kind in ((True, Outage), (False, BadSample)):  # noqa: B007
        with pytest.raises(kind, match="no reply within"):
            model.try_reply(TASK, lambda: False, failures=1)


def test_thinking_goes_back_as_it_came_and_only_into_its_own_conversation(server, connect):
    signed = {"google": {"thought_signature": "c2ln"}}
    server.script = [thinks("a" * 300, signed), thinks("another's"), thinks("b" * 300), "Done."]
    model = connect()
    prompt = step(model, TASK)
    step(model, TASK)
    prompt = step(model, prompt)
    prompt.messages[1]["content"] = "[dropped to save room]"
    for is_tight, oldest in ((False, "a" * 300), (True, "a" * 200)):
        ask(model, replace(prompt, is_tight=is_tight))
        _, first, _, second, _ = server.requests[-1]["messages"]
        assert (first["reasoning_content"], second["reasoning_content"]) == (oldest, "b" * 300)
        assert first["tool_calls"][0]["extra_content"] == signed
    assert "c2ln" not in f"{prompt.messages}{prompt.earlier[0].model_dump()}"


def test_thinking_stays_behind_where_the_server_does_not_take_it(server, connect):
    server.script = [thinks("Hmm."), refuses(400, "'reasoning_content' is unsupported"), "Done."]
    model = connect()
    assert ask(model, step(model, TASK)).text == "Done."
    assert ["Hmm." in str(request) for request in server.requests] == [False, True, False]


def test_a_refused_field_that_the_agent_wrote_itself_is_not_sent_for_ever(server, connect):
    server.script = [refuses(400, "'extra_content' is unsupported")]
    said = {"role": "assistant", "content": "", "tool_calls": [{"extra_content": 1}]}
    with pytest.raises(ModelError, match="unsupported"):
        ask(connect(), replace(TASK, messages=[said]))
    assert len(server.requests) == 2


def test_thinking_is_counted_where_only_the_total_has_it(server, connect):
    usage = {"prompt_tokens": 500, "completion_tokens": 10, "total_tokens": 9000}
    server.script = [says("Hi", usage=usage)]
    reply = ask(connect())
    assert (reply.completion_tokens, reply.tokens, reply.cut_off) == (8500, 9000, False)


@pytest.mark.parametrize(
    ("settings", "limits"),
    [({}, [4096, 8192, 16384, 8192, 8192]), ({"reply_tokens": 4096}, [4096] * 4)],
)
def test_a_model_that_thinks_through_the_default_limit_gets_what_the_server_allows(
    server, connect, warnings, settings, limits
):
    def think(request):
        if request["max_tokens"] > 10_000:
            return refuses(400, "max_tokens is too large")
        return says("", finish="length", usage={"completion_tokens": request["max_tokens"]})

    server.script, model = [think], connect(**settings)
    assert all(ask(model).is_all_thinking for _ in range(4))
    assert [request["max_tokens"] for request in server.requests] == limits
    assert bool(warnings) == (not settings)


def test_tools_are_kept_if_they_can_be_and_never_dropped_in_silence(server, connect, warnings):
    server.script = [refuses(400, "Function tools need reasoning_effort 'none'"), "Hi"]
    ask(model := connect())
    assert (server.requests[-1]["tools"], server.requests[-1]["reasoning_effort"]) == (
        TOOLS,
        "none",
    )
    ask(model, replace(TASK, tools=()))
    assert "reasoning_effort" not in server.requests[-1]
    server.script = [refuses(400, "m does not support tools"), "Hi"]
    ask(connect())
    assert ["reasoning off" in warnings[0], "takes no tools" in warnings[1]] == [True, True]


def test_a_prompt_that_the_server_would_cut_is_refused_in_its_place(server, connect, warnings):
    server.script = [says("", usage={"prompt_tokens": count}) for count in (20, 2100, 1900)]
    model, prompt = connect(), TASK
    for _ in range(3):
        prompt = step(model, prompt, "word " * 2000)
    with pytest.raises(PromptTooLong):
        ask(model, prompt)
    assert (len(server.requests), len(warnings)) == (3, 1)
    ask(model, replace(prompt, messages=prompt.messages[:3]))


def test_ollama_is_asked_for_its_context_before_any_cut(server, connect, warnings):
    server.pages["/api/ps"] = {"models": [{"name": "scripted:latest", "context_length": 4096}]}
    server.script = [answer(200, json.loads(says("").body) | {"system_fingerprint": "fp_ollama"})]
    model = connect()
    with pytest.raises(PromptTooLong):
        ask(model, step(model, TASK, "word " * 2500))
    assert "only 4,096 tokens" in warnings[0]


def test_a_model_in_ollamas_cloud_is_used_only_by_name(monkeypatch):
    with closing(ModelServer()) as local:
        local.models = ["big-coder:480b-cloud", "my-coder:latest", "big-vl:cloud", "small:8b"]
        local.pages["/api/tags"] = {"models": [{"name": "my-coder:latest", "remote_host": "far"}]}
        monkeypatch.setenv("COLDFRAME_MODEL_PORTS", str(local.port))
        for settings in (Settings(), Settings(base_url=local.url)):
            assert (choice := choose_model(settings)).name == "small:8b"
            assert choose_vision_model(settings, choice).name == "small:8b"
            assert "in Ollama's cloud" in str(choose_model(settings, "big-vl:cloud"))
        local.models.pop()
        with pytest.raises(ModelError, match="all of its models on to Ollama's cloud"):
            choose_model(settings)


def test_a_routers_variant_of_a_listed_model_is_not_downloaded(model):
    model.models = ["acme/coder"]
    assert choose_model(Settings(), "acme/coder:nitro").origin == "configured"
    assert choose_model(Settings(), "acme/other:Q8_0").origin == "served"


READ = calls("read_file", path="note.txt")
WRITTEN = '<tool_call>{"name": "read_file", "arguments": {"path": "note.txt"}}</tool_call>'


@pytest.mark.parametrize(
    ("script", "ok", "words"),
    [
        ([READ, "A tangerine."], True, "A night of cycles would work."),
        ([WRITTEN, "A tangerine."], True, "wrote the call as text"),
        (["I cannot read files."], True, "called no tool"),
        ([READ, "An apple."], True, "did not use its result"),
        ([says("", finish="length")], False, "COLDFRAME_REPLY_TOKENS"),
        ([READ, ""], False, "empty reply"),
        ([READ, refuses(400, "The role tool is not known")], False, "role tool"),
    ],
)
def test_the_doctor_tries_a_call_and_its_follow_up(model, script, ok, words):
    model.script = script
    check = check_model(Settings(), Silent())
    assert (check.ok, words in f"{check.detail} {check.remedy}") == (ok, True)
