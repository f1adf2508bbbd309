"""The official `a2a-sdk` server on loopback, around an agent that a test writes."""

import socket
import threading

import uvicorn
from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from starlette.applications import Starlette
from starlette.requests import Request

from tests.support.machine import until


class Job(TaskUpdater):
    async def begin(self, context):
        await self.event_queue.enqueue_event(new_task_from_user_message(context.message))
        await self.start_work()


class A2AServer(AgentExecutor):
    """`behave(job, context)` is the agent. `gate(request)` may answer in the server's place."""

    def __init__(self, behave, *, binding="JSONRPC", version="1.0", streaming=True):
        self._behave, self.gate = behave, lambda request: None
        self.messages, self.headers, self.cancelled = [], [], []
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        way = AgentInterface(
            url=f"{self.url}/agent", protocol_binding=binding, protocol_version=version
        )
        self.card = AgentCard(
            name="Researcher",
            description="An agent for tests.",
            version="1",
            supported_interfaces=[way],
            capabilities=AgentCapabilities(streaming=streaming),
        )
        handler = DefaultRequestHandler(self, InMemoryTaskStore(), self.card)
        self._app = Starlette(
            routes=[
                *create_agent_card_routes(self.card),
                *create_jsonrpc_routes(handler, "/agent", enable_v0_3_compat=version == "0.3"),
                *create_rest_routes(handler, path_prefix="/agent"),
            ]
        )
        config = uvicorn.Config(
            self._serve,
            interface="asgi3",
            lifespan="off",
            log_config=None,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        until(lambda: self._server.started)

    async def _serve(self, scope, receive, send):
        request = Request(scope)
        self.headers.append(request.headers)
        await (self.gate(request) or self._app)(scope, receive, send)

    async def execute(self, context, event_queue):
        self.messages.append(context.message)
        await self._behave(Job(event_queue, context.task_id, context.context_id), context)

    async def cancel(self, context, event_queue):
        self.cancelled.append(context.task_id)
        await Job(event_queue, context.task_id, context.context_id).cancel()

    def close(self):
        self._server.should_exit = True
        self._thread.join()
