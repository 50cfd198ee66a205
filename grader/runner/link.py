"""A runner's end of its channel to the judge. Any thread may use it."""

import os
import threading
from collections.abc import Callable

import msgspec

from grader.runner.protocol import LENGTH, Load, Returned, ToRunner, frame

Reply = Callable[[ToRunner], msgspec.Struct]

_decode = msgspec.msgpack.Decoder(ToRunner).decode


class JudgeLink:
    """Messages have no ids: a reply always answers the latest request that is still open."""

    def __init__(self, channel: int) -> None:
        self._channel = channel
        self._read = os.fdopen(channel, "rb", closefd=False).read
        self._write = os.write  # Kept, since the student's code may replace it.
        self._turn = threading.Condition(threading.Lock())
        self._open_requests: list[ToRunner] = []

    def receive_load(self) -> Load:
        request = self._receive()
        assert isinstance(request, Load)
        return request

    def tell(self, message: msgspec.Struct) -> None:
        with self._turn:
            self._send(message)

    def exchange(self, message: msgspec.Struct, reply: Reply) -> Returned:
        """Send the message, and reply to the judge's requests until it returns a value."""
        with self._turn:
            self._send(message)
            while not isinstance(request := self._receive(), Returned):
                self._serve(request, reply)
            return request

    def _serve(self, request: ToRunner, reply: Reply) -> None:
        self._open_requests.append(request)
        self._turn.release()  # The student's code may call the judge from other threads.
        try:
            response = reply(request)
        finally:
            self._turn.acquire()
        while self._open_requests[-1] is not request:
            self._turn.wait()
        self._open_requests.pop()
        if self._open_requests:
            self._turn.notify_all()
        self._send(response)

    def _send(self, message: msgspec.Struct) -> None:
        unsent = memoryview(frame(message))
        while unsent:
            unsent = unsent[self._write(self._channel, unsent) :]

    def _receive(self) -> ToRunner:
        (length,) = LENGTH.unpack(self._read(LENGTH.size))
        message: ToRunner = _decode(self._read(length))
        return message
