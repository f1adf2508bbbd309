"""Tell the person's webhook when something has begun to wait for them."""

import logging

from sqlmodel import col, select

from supervisor.errors import EXPECTED, SupervisorError, explain
from supervisor.models.urls import is_local
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate
from supervisor.store.tables.goals import Goal, InboxItem


def announce(home: Home) -> None:
    """Each thing once, with no code and no case. Raises SupervisorError; the next call retries."""
    if not home.settings.webhook_url or not (lock := home.try_lock("webhook")):
        return
    url = home.settings.webhook_url.get_secret_value()
    try:
        for item in home.all(
            select(InboxItem).where(InboxItem.state == "open", ~col(InboxItem.announced))
        ):
            text = f"{home.get(Goal, item.goal).text:.200}: {item.title:.300}"
            _post(url, {"text": text, "kind": item.kind, "goal": item.goal, "page": "/inbox"})
            home.update(item, announced=True)
        waiting = select(Candidate).where(Candidate.state == "waiting", ~col(Candidate.announced))
        for one in home.all(waiting):
            text = f"A candidate for {one.target} waits for review. Its verdict is {one.verdict}."
            page = f"/candidates/{one.id}"
            _post(url, {"text": text, "kind": "candidate", "goal": None, "page": page})
            home.update(one, announced=True)
    finally:
        lock.release()


def announce_or_warn(home: Home, progress: Progress) -> None:
    try:
        announce(home)
    except EXPECTED as error:
        progress.warn(" ".join(explain(error)))


def _post(url: str, body: dict[str, str | None]) -> None:
    import httpx2  # every command that reports imports this module, and few have a webhook

    def is_discreet(record: logging.LogRecord) -> bool:
        return str(httpx2.URL(url)) not in record.getMessage()

    (log := logging.getLogger("httpx2")).addFilter(is_discreet)  # it logs each request's address
    try:
        status = httpx2.post(url, json=body, timeout=10, trust_env=not is_local(url)).status_code
        problem = None if 200 <= status < 300 else f"answered {status}"
    except httpx2.HTTPError as error:
        problem = f"does not answer ({type(error).__name__})"
    finally:
        log.removeFilter(is_discreet)
    if problem:
        raise SupervisorError(f"The webhook {problem}.", "Check COLDFRAME_WEBHOOK_URL.")
