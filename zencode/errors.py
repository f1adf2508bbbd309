"""What can go wrong while the host serves the agent.

ZenCodeError
├── PromptTooLong    the conversation outgrew the model's context; ends the session only
└── BadReply         the server works, but fails on this conversation; likewise
"""


class ZenCodeError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class PromptTooLong(ZenCodeError):
    pass


class BadReply(ZenCodeError):
    pass
