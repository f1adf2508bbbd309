"""Hand a task to an agent elsewhere, by the Agent2Agent protocol."""

import asyncio
from concurrent.futures import ThreadPoolExecutor, wait

from sandbox.errors import Stopped
from sandbox.process import POLL_SECONDS
from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.errors import AgentError
from supervisor.models.urls import address
from supervisor.progress import Progress


class A2A(Agent):
    name = "a2a"
    irreversible = True
    edits = False

    def check(self) -> None:
        if not self.settings.a2a_url:
            raise AgentError(
                "a2a has no agent to talk to.", "Set COLDFRAME_A2A_URL to the agent's address."
            )

    def action(self, order: Order) -> str:
        return f'Send the task "{order.title}" to the agent at {self._address}.'

    def work(self, order: Order, progress: Progress) -> Delivery:
        from supervisor.agents.remote.a2a_exchange import Exchange  # the SDK is slow to import

        self.check()
        if progress.should_stop():
            raise Stopped
        token = self.settings.a2a_token.get_secret_value() if self.settings.a2a_token else None
        exchange = Exchange(self.settings.a2a_url or "", token, order)
        progress.doing(f"Waiting for the agent at {self._address}")
        # In a thread of its own, because the caller's may be running an event loop already.
        with ThreadPoolExecutor(1) as thread:
            delivery = thread.submit(asyncio.run, exchange.run())
            try:
                while not wait([delivery], POLL_SECONDS).done and not progress.should_stop():
                    pass
            finally:
                exchange.stop.set()
        if exchange.left_running:
            progress.warn(
                f"The agent at {self._address} did not confirm that it cancelled the task, "
                "and may still be working on it."
            )
        return delivery.result()

    @property
    def _address(self) -> str:
        return address(self.settings.a2a_url or "")
