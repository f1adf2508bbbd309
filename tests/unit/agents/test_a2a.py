"""The `a2a` agent, against the official SDK's server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

import pytest
from a2a.helpers import new_data_part, new_raw_part, new_text_message, new_url_part
from a2a.types import Part
from starlette.responses import HTMLResponse, RedirectResponse, Response

from sandbox.errors import Stopped
from supervisor.agents.agent import Order
from supervisor.agents.remote.a2a import A2A
from supervisor.errors import AgentError
from supervisor.settings import Settings
from tests.support.a2a_server import A2AServer
from tests.support.json_server import JsonServer, Watcher

ORDER = Order("t1", "Compare three queues", "Say which is fastest.")
TOKEN = "a2a-test-token"
both_ways = pytest.mark.parametrize("streaming", [True, False], ids=["streaming", "polling"])


@pytest.fixture
def serve(monkeypatch):
    def start(behave, **options):
        server = stack.enter_context(closing(A2AServer(behave, **options)))
        monkeypatch.setenv("COLDFRAME_A2A_URL", server.url)
        return server

    monkeypatch.setenv("COLDFRAME_A2A_TOKEN", TOKEN)
    with ExitStack() as stack:
        yield start


def work(order=ORDER, progress=None):
    return A2A(Settings()).work(order, progress or Watcher())


def told():
    with pytest.raises(AgentError) as raised:
        work()
    return f"{raised.value} {raised.value.remedy}"


async def answers(job, context):
    await job.event_queue.enqueue_event(new_text_message(f"You said: {context.get_user_input()}"))


async def researches(job, context):
    await job.begin(context)
    await job.add_artifact([Part(text="A draft")], "essay")
    await job.add_artifact([Part(text="The sec")], "essay")
    await asyncio.sleep(0.3)
    await job.add_artifact([Part(text="ond one.")], "essay", append=True, last_chunk=True)
    await job.add_artifact([new_data_part({"best": "b"})])
    await job.complete(job.new_agent_message([Part(text="All done.")]))


async def never_ends(job, context):
    await job.begin(context)
    await job.add_artifact([Part(text="So far")])
    await asyncio.Event().wait()


@both_ways
def test_a_message_is_an_answer(serve, streaming):
    server = serve(answers, streaming=streaming)
    delivery = work()
    assert delivery.text == "You said: Compare three queues\n\nSay which is fastest."
    assert (delivery.failure, delivery.files) == ("", None)
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {TOKEN}"}


@both_ways
@pytest.mark.parametrize(
    ("binding", "version"), [("JSONRPC", "1.0"), ("HTTP+JSON", "1.0"), ("JSONRPC", "0.3")]
)
def test_a_task_delivers_its_artifacts(serve, streaming, binding, version):
    server = serve(researches, streaming=streaming, binding=binding, version=version)
    delivery = work()
    assert delivery.text == 'The second one.\n\n{"best": "b"}'
    assert (delivery.report, delivery.failure, server.cancelled) == ("All done.", "", [])
    assert (len(server.headers) == 2) == streaming


def test_a_token_is_also_found_as_json_escapes_it(serve):
    async def repeats(job, context):
        await job.begin(context)
        escaped = TOKEN.replace("-", "\\u002d")
        await job.add_artifact([new_raw_part(f'["{escaped}"]'.encode(), "application/json")])
        await job.complete()

    serve(repeats)
    assert work().text == '["[key]"]'


def test_files_are_named_and_never_fetched(serve):
    async def attaches(job, context):
        await job.begin(context)
        await job.add_artifact([new_url_part(f"{other.url}/report.pdf")])
        await job.add_artifact([new_raw_part(b"\x89PNG", "image/png", "plot.png")])
        await job.add_artifact([new_raw_part(f"key,{TOKEN}".encode(), "text/csv")])
        await job.complete()

    with closing(JsonServer()) as other:
        serve(attaches)
        parts = work().text.split("\n\n")
        assert parts == [f"{other.url}/report.pdf", "[plot.png, 4 bytes, not kept]", "key,[key]"]
        assert other.heard == []


@both_ways
@pytest.mark.parametrize(
    ("ending", "failure", "cancels"),
    [
        ("failed", "It failed. Which queues?", 0),
        ("reject", "It rejected the task. Which queues?", 0),
        ("requires_input", "It asked for more input. Which queues?", 1),
        ("requires_auth", "It asked for a sign-in. Which queues?", 1),
    ],
)
def test_other_endings_are_failures(serve, streaming, ending, failure, cancels):
    async def gives_up(job, context):
        await job.begin(context)
        await getattr(job, ending)(job.new_agent_message([Part(text="Which queues?")]))

    server = serve(gives_up, streaming=streaming)
    delivery = work()
    assert (delivery.failure, delivery.text, len(server.cancelled)) == (failure, "", cancels)


@both_ways
@pytest.mark.parametrize("begins", [True, False])
def test_a_crash_is_a_failure_of_the_work(serve, streaming, begins):
    async def crashes(job, context):
        if begins:
            await job.begin(context)
        raise RuntimeError("out of memory")

    serve(crashes, streaming=streaming)
    assert work().failure.startswith(("It crashed", "It failed"))


def test_finishing_with_nothing_is_a_failure(serve):
    async def idles(job, context):
        await job.begin(context)
        await job.complete()

    serve(idles)
    assert work().failure == "It ended without a result."


@both_ways
def test_the_task_is_cancelled_when_time_is_up_or_on_a_stop(serve, streaming):
    server = serve(never_ends, streaming=streaming)
    delivery = work(replace(ORDER, seconds=4))
    assert (delivery.failure, delivery.text) == ("It did not finish within 4 s.", "So far")
    watcher = Watcher(lambda: len(server.messages) == 2)
    with pytest.raises(Stopped):
        work(progress=watcher)
    assert (len(set(server.cancelled)), watcher.lines) == (2, [])
    assert server.messages[0].message_id == server.messages[1].message_id


def test_a_stop_waits_for_the_id_of_the_task_to_cancel(serve):
    async def starts_slowly(job, context):
        await asyncio.sleep(0.5)
        await never_ends(job, context)

    server = serve(starts_slowly)
    with pytest.raises(Stopped):
        work(progress=Watcher(lambda: bool(server.messages)))
    assert len(server.cancelled) == 1


def test_a_broken_stream_is_made_up_for_by_polling(serve):
    async def breaks(scope, receive, send):
        async def one_event(event):
            await send(event)
            if b"data:" in event.get("body", b""):
                raise OSError("the proxy hung up")

        await server._app(scope, receive, one_event)

    server = serve(researches)
    server.gate = lambda request: "event-stream" in request.headers["accept"] and breaks
    assert work().text.startswith("The second one.")
    assert len(server.messages) == 1
    assert len(server.headers) > 2


def test_losing_contact_is_a_failure_and_a_warning(serve):
    server, watcher = serve(never_ends, streaming=False), Watcher()
    server.gate = lambda request: server.messages and Response(status_code=503)
    assert work(progress=watcher).failure.startswith("Contact was lost: HTTP Error 503")
    assert "may still be working" in watcher.lines[0]


def test_a_key_goes_in_the_header_that_the_card_names(serve, monkeypatch):
    server = serve(answers)
    scheme = server.card.security_schemes["key"].api_key_security_scheme
    scheme.location, scheme.name = "header", "X-Key"
    server.gate = lambda request: (
        request.method == "POST"
        and request.headers.get("x-key") != TOKEN
        and Response(status_code=401)
    )
    monkeypatch.setenv("COLDFRAME_A2A_URL", f"{server.url}/.well-known/agent-card.json")
    assert work().text
    monkeypatch.delenv("COLDFRAME_A2A_TOKEN")
    assert "refuses us (401). Set COLDFRAME_A2A_TOKEN" in told()


def test_neither_token_nor_order_goes_to_another_server(serve):
    server = serve(answers)
    with closing(JsonServer()) as other:
        server.gate = lambda request: request.method == "POST" and RedirectResponse(other.url)
        assert "another server" in told()
        server.card.supported_interfaces[0].url = other.url
        assert f"It offers: JSONRPC 1.0 at {other.url}" in told()
        assert other.heard == []


def test_what_is_no_agent_is_explained(serve):
    assert "Set COLDFRAME_A2A_URL" in told()
    server = serve(answers)
    server.gate = lambda request: request.method == "POST" and HTMLResponse("<html>")
    assert "took no task" in told()
    for answer in (HTMLResponse("<html>"), Response(status_code=404)):
        server.gate = lambda request, answer=answer: answer
        assert "gave no agent card" in told()


@both_ways
@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
def test_a_malformed_reply_is_never_a_result(serve, streaming, binding):
    server = serve(answers, streaming=streaming, binding=binding)
    for body in (b"", b"\xff", b"null", b"[1]", b"{}", b'{"jsonrpc": "2.0", "result": 3}'):
        server.gate = lambda request, body=body: request.method == "POST" and Response(body)
        with suppress(AgentError):
            assert work().failure


def test_the_person_is_told_where_the_task_goes(serve):
    server = serve(answers)
    agent = A2A(Settings())
    agent.check()
    assert (agent.irreversible, agent.edits, server.headers) == (True, False, [])
    assert agent.action(ORDER) == f'Send the task "{ORDER.title}" to the agent at {server.url}.'


def test_it_works_where_an_event_loop_is_running(serve):
    async def caller():
        return work()

    serve(answers)
    with ThreadPoolExecutor() as thread:
        assert thread.submit(asyncio.run, caller()).result().text
