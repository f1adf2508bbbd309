"""What the agent may ask of the host. Its lines are untrusted input."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

LONGEST_LINE = 8 * 1024 * 1024


class _Strict(BaseModel, extra="forbid", strict=True):
    pass


class ChatMessage(_Strict):
    role: Literal["system", "user", "assistant", "tool"]
    content: str  # text only: an image's address would make the model's server fetch it
    tool_calls: list[dict[str, Any]] | None = None
    tool_call_id: str | None = None


class Tool(_Strict):
    type: Literal["function"]  # never a tool that a hosted server runs itself
    function: dict[str, Any]


class AskMessage(_Strict):
    """The turn is over; the answer is the next message to work on."""

    ask: Literal["message"]


class AskModel(_Strict):
    ask: Literal["model"]
    messages: list[ChatMessage] = Field(min_length=1)
    tools: list[Tool] = []


class AskRead(_Strict):
    ask: Literal["read"]
    path: Any


class AskWrite(_Strict):
    ask: Literal["write"]
    path: Any
    text: Any


class AskRun(_Strict):
    ask: Literal["run"]
    command: Any


# The tools' arguments come from a model. A wrong type there is refused, not a broken protocol.
Ask = Annotated[AskMessage | AskModel | AskRead | AskWrite | AskRun, Field(discriminator="ask")]
ASK: TypeAdapter[Ask] = TypeAdapter(Ask)
