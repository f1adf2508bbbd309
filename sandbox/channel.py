"""Frames to and from `inside/boot.py`, over an engine's attach stream."""

import select
import socket
import struct
from contextlib import suppress
from typing import Any

_FRAME = struct.Struct(">cI")
_ENGINE_FRAME = struct.Struct(">BxxxI")
_STDOUT = 1


class Closed(Exception):
    """The engine's stream ended, or broke."""


class Garbled(Exception):
    """The container sent something that is not a frame."""


class Channel:
    """Never blocks on a write, so a large input cannot deadlock with a large output."""

    def __init__(self, attached: Any, largest_frame: int) -> None:
        self._attached = attached
        self._socket: socket.socket = getattr(attached, "_sock", attached)
        self._socket.setblocking(False)
        self._largest_frame = largest_frame
        self._outbox = bytearray()
        self._raw = bytearray()
        self._inbox = bytearray()
        self.complaint = b""  # what process 1 itself wrote to stderr

    @property
    def unsent(self) -> int:
        return len(self._outbox)

    def send(self, kind: bytes, payload: bytes = b"") -> None:
        self._outbox += _FRAME.pack(kind, len(payload))
        self._outbox += payload

    def receive(self, wait: float) -> tuple[bytes, bytes] | None:
        """The next frame, or None if there is none yet after at most `wait` seconds."""
        if frame := self._next_frame():
            return frame
        writers = [self._socket] if self._outbox else []
        try:
            readable, writable, _ = select.select([self._socket], writers, [], wait)
            if readable:
                self._read()
            elif writable:
                del self._outbox[: self._socket.send(self._outbox[: 1 << 18])]
        except BlockingIOError:
            pass
        except (OSError, ValueError, Garbled) as error:  # ValueError: another thread closed it
            raise Closed from error
        return self._next_frame()

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._attached._response.close()
        self._socket.close()

    def _read(self) -> None:
        data = self._socket.recv(1 << 20)
        if not data:
            raise Closed
        self._raw += data
        while part := _take(self._raw, _ENGINE_FRAME, self._largest_frame):
            if part[0] == _STDOUT:
                self._inbox += part[1]
            else:
                self.complaint = (self.complaint + part[1])[-1000:]

    def _next_frame(self) -> tuple[bytes, bytes] | None:
        return _take(self._inbox, _FRAME, self._largest_frame)


def _take(buffer: bytearray, header: struct.Struct, largest: int) -> tuple[Any, bytes] | None:
    if len(buffer) < header.size:
        return None
    kind, length = header.unpack_from(buffer)
    if length > largest:
        raise Garbled
    end = header.size + length
    if len(buffer) < end:
        return None
    payload = bytes(buffer[header.size : end])
    del buffer[:end]
    return kind, payload
