"""A chat model as an operator's eyes."""

import base64
from collections.abc import Callable

from operators.errors import Unreadable
from zencode.errors import BadReply
from zencode.model import Model, Prompt, Reply


class Sight:
    def __init__(self, model: Model, should_stop: Callable[[], bool], seed: int = 0) -> None:
        self._model, self._should_stop, self._seed = model, should_stop, seed
        self.replies: dict[int, Reply] = {}  # by the seed of the request

    @property
    def tokens(self) -> int:
        return sum(reply.tokens for reply in self.replies.values())

    def look(self, prompt: str, screenshot: bytes) -> str:
        url = f"data:image/png;base64,{base64.b64encode(screenshot).decode()}"
        parts = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": prompt}]
        seed = (self._seed * 1000 + len(self.replies)) % 2**31
        asked = Prompt([{"role": "user", "content": parts}], seed=seed)
        try:
            self.replies[seed] = reply = self._model.reply(asked, self._should_stop)
        except BadReply as error:
            self.replies[seed] = Reply(text="")
            raise Unreadable(f"the server failed on it. {error}") from error
        if reply.cut_off:
            raise Unreadable("it was cut off")
        # A server may have taken the model's own tool-call syntax out of the text.
        calls = [
            f'{{"name": "{call.name}", "arguments": {call.arguments}}}' for call in reply.calls
        ]
        return "\n".join([reply.text, *(f"<tool_call>{call}</tool_call>" for call in calls)])
