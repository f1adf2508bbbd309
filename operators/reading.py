"""Read a reply with a version of the action parser, which runs only in a container."""

from dataclasses import dataclass
from pathlib import Path

from operators.actions import Action, validate
from operators.errors import Unreadable
from sandbox.process import Files, Job
from sandbox.sandbox import Sandbox

_READ_REPLY = Path(__file__).parent / "inside" / "read_reply.py"
_SECONDS = 15


@dataclass(frozen=True)
class ContainedParser:
    files: Files
    sandbox: Sandbox

    def __call__(self, reply: str) -> Action:
        """Raises Unreadable."""
        job = Job(["python3", "-c", _READ_REPLY.read_text()], self.files, _SECONDS)
        result = self.sandbox.run(job, reply.encode())
        if result.code != 0:
            raise Unreadable(result.tail(200).strip() or f"the parser ended with {result.ending}")
        return validate(result.stdout)
