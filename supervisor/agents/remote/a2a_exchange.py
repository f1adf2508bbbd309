"""One order's exchange with an A2A agent: read its card, send, follow the task, cancel it."""

import asyncio
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress

import httpx2
from a2a.client import A2ACardResolver, Client, ClientConfig, ClientFactory
from a2a.types import CancelTaskRequest, GetTaskRequest, Message, Part, Role, SendMessageRequest
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH, TransportProtocol
from a2a.utils.errors import A2AError, InternalError, InvalidAgentResponseError
from google.protobuf.json_format import ParseError

from sandbox.errors import Stopped
from sandbox.process import POLL_SECONDS
from supervisor.agents.agent import Delivery, Order
from supervisor.agents.remote.a2a_answer import Answer
from supervisor.errors import AgentError
from supervisor.models import urls
from supervisor.models.redact import redact

_BINDINGS: list[str] = [TransportProtocol.JSONRPC, TransportProtocol.HTTP_JSON]
_FAULTS = (A2AError, ParseError, ValueError, httpx2.InvalidURL, TimeoutError)  # the SDK's and ours
_ANSWER_SECONDS = 30  # for what takes the agent no work
_CANCEL_SECONDS = 5
_LONGEST_POLL = 5
_MOST_MISSES = 5
_CHECK_URL = "Check that the agent runs, and COLDFRAME_A2A_URL."


class Exchange:
    def __init__(self, url: str, token: str | None, order: Order) -> None:
        self._url, self._token, self._order = url, token, order
        self._address = urls.address(url)
        self._proof = {"Authorization": f"Bearer {token}"} if token else {}
        self._answer = Answer(token)
        self._client: Client | None = None  # set just before the order is sent
        self.stop = threading.Event()
        self.left_running = False

    async def run(self) -> Delivery:
        """Raises AgentError and Stopped."""
        deadline = time.monotonic() + self._order.seconds
        async with httpx2.AsyncClient(
            timeout=httpx2.Timeout(None, connect=10),
            follow_redirects=True,
            trust_env=not urls.is_local(self._url),
            event_hooks={"request": [self._sign], "response": [self._check]},
        ) as http:
            talk = asyncio.create_task(self._talk(http))
            await _until(lambda: talk.done() or self.stop.is_set(), deadline)
            in_time = talk.done()
            await self._end(talk)
        if in_time:
            return talk.result()
        if self.stop.is_set():
            raise Stopped
        return self._answer.delivery(f"It did not finish within {self._order.seconds:g} s.")

    async def _talk(self, http: httpx2.AsyncClient) -> Delivery:
        self._client = client = await self._connect(http)
        try:
            async for event in client.send_message(self._request()):
                self._answer.take(event)
                if self._answer.is_settled:
                    break
        except _FAULTS as error:
            if not self._answer.task.id:  # with an id, a broken stream is made up for by polling
                if isinstance(error, InternalError | InvalidAgentResponseError):
                    return Delivery(failure=f"It crashed: {self._quote(error)}")
                message = f"The agent at {self._address} took no task: {self._quote(error)}"
                raise AgentError(message, "Look at the agent's log.") from None
        return await self._poll(client)

    async def _connect(self, http: httpx2.AsyncClient) -> Client:
        path = "" if self._url.endswith(".json") else AGENT_CARD_WELL_KNOWN_PATH
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                card = await A2ACardResolver(http, self._url, path).get_agent_card()
        except _FAULTS as error:
            message = f"{self._address} gave no agent card: {self._quote(error)}"
            raise AgentError(message, _CHECK_URL) from None
        ways = card.supported_interfaces
        offered = ", ".join(f"{w.protocol_binding} {w.protocol_version} at {w.url}" for w in ways)
        for index in reversed(range(len(ways))):
            if not urls.same_origin(ways[index].url, self._url):
                del ways[index]
        for scheme in card.security_schemes.values():
            key = scheme.api_key_security_scheme
            if self._token and key.location == "header" and key.name:
                self._proof[key.name] = self._token
        config = ClientConfig(
            httpx_client=http, polling=True, supported_protocol_bindings=_BINDINGS
        )
        try:
            return ClientFactory(config).create(card)
        except ValueError:
            raise AgentError(
                f"The card at {self._address} offers neither JSON-RPC nor HTTP+JSON on that "
                f"server. It offers: {self._quote(offered or 'nothing')}",
                "Make COLDFRAME_A2A_URL and the card name the same scheme, host and port.",
            ) from None

    def _request(self) -> SendMessageRequest:
        order = self._order
        text = f"{order.title}\n\n{order.text}"
        # The same id after a crash lets an agent see that it has had this message.
        same = uuid.uuid5(uuid.NAMESPACE_URL, f"coldframe:{order.id}:{order.title}")
        message = Message(message_id=str(same), role=Role.ROLE_USER, parts=[Part(text=text)])
        return SendMessageRequest(message=message)

    async def _poll(self, client: Client) -> Delivery:
        seconds, misses = 0.1, 0
        while self._answer.task.id and not self._answer.is_settled:
            await asyncio.sleep(seconds)
            seconds = min(seconds * 1.5, _LONGEST_POLL)
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    task = await client.get_task(GetTaskRequest(id=self._answer.task.id))
                self._answer.task, misses = task, 0
            except _FAULTS as error:
                if (misses := misses + 1) == _MOST_MISSES:
                    return self._answer.delivery(f"Contact was lost: {self._quote(error)}")
        return self._answer.delivery()

    async def _end(self, talk: asyncio.Task[Delivery]) -> None:
        """Cancel a task that is not over, even one that waits for input: nobody will give any."""
        answer = self._answer
        if self._client:  # the task's id may be on its way
            soon = time.monotonic() + _CANCEL_SECONDS
            await _until(lambda: talk.done() or bool(answer.task.id), soon)
        talk.cancel()
        await asyncio.gather(talk, return_exceptions=True)
        if not self._client or answer.is_over:
            return
        self.left_running = bool(answer.task.id) or talk.cancelled()
        if answer.task.id:
            with suppress(AgentError, *_FAULTS):
                async with asyncio.timeout(_CANCEL_SECONDS):
                    await self._client.cancel_task(CancelTaskRequest(id=answer.task.id))
                self.left_running = False

    async def _sign(self, request: httpx2.Request) -> None:
        """Every request passes here, a redirected one too."""
        if not urls.same_origin(str(request.url), self._url):
            raise AgentError(
                f"{self._address} points to another server, which is sent nothing: "
                f"{self._quote(request.url)}",
                "If you trust that one, set COLDFRAME_A2A_URL to it.",
            )
        request.headers.update(self._proof)

    async def _check(self, response: httpx2.Response) -> None:
        if response.status_code in (401, 403):
            raise AgentError(
                f"The agent at {self._address} refuses us ({response.status_code}).",
                "Set COLDFRAME_A2A_TOKEN to a token that it accepts.",
            )

    def _quote(self, said: object) -> str:
        text = str(said).replace(self._url, self._address).partition("\n")[0]
        return redact(text, self._token)[:300] or "no answer in time"


async def _until(condition: Callable[[], bool], deadline: float) -> None:
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
