"""Talking to one runner, which may say anything or nothing."""

import signal
from collections.abc import Callable

import msgspec

from grader.course.config import Limits
from grader.execution.faults import Fault, RunnerLost
from grader.execution.forkserver import CannotIsolate, ForkServer
from grader.execution.watchdog import POLL_SECONDS, Watchdog
from grader.runner.failure import CRASH, UNSENDABLE, Failure
from grader.runner.protocol import LENGTH, FromRunner, Invoke, Returned, SetupFailed, frame

_CHUNK = 2**16  # Each read allocates this much, and more would take a new mapping each time.
_MAX_NESTING = 30
_decode = msgspec.msgpack.Decoder(FromRunner).decode


def broken_protocol() -> RunnerLost:
    return RunnerLost(Failure(CRASH, "it interfered with the grader's channel"))


class Connection:
    """Any method may raise `RunnerLost`, after which the connection is good only for closing."""

    def __init__(
        self,
        server: ForkServer,
        preload: tuple[str, ...],
        limits: Limits,
        serve: Callable[[Invoke], Returned],
    ) -> None:
        self._server, self._serve = server, serve
        self.runner, self._socket = server.spawn(preload)
        self._socket.settimeout(POLL_SECONDS)
        self._buffer = bytearray()
        self._nesting = 0
        self._retired = False
        self.watchdog = Watchdog(self.runner, limits)
        try:
            greeting = self.receive(2**16)
        except RunnerLost:
            self.close()
            raise Fault("a runner died before it was given any code") from None
        if isinstance(greeting, SetupFailed):
            self.close()
            raise CannotIsolate(greeting.reason)

    def send(self, message: msgspec.Struct) -> None:
        unsent = memoryview(frame(message))
        while unsent:
            try:
                unsent = unsent[self._socket.send(unsent) :]
            except TimeoutError:
                self.watchdog.check(waited=True)
            except ConnectionError:
                raise self._ended() from None

    def receive(self, limit: int) -> FromRunner:
        """Return the next message of at most `limit` bytes, serving calls until it comes."""
        while isinstance(message := self._next_message(limit), Invoke):
            self._nesting += 1
            try:
                if self._nesting > _MAX_NESTING:
                    raise RunnerLost(Failure("RecursionError", "calls were nested too deeply"))
                self.send(self._serve(message))
            finally:
                self._nesting -= 1
        return message

    def close(self) -> None:
        self._socket.close()
        if not self._retired:
            self._retired = True
            self._server.retire(self.runner.pid)

    def _next_message(self, limit: int) -> FromRunner:
        self._fill(LENGTH.size)
        (length,) = LENGTH.unpack_from(self._buffer)
        if length > limit:
            raise RunnerLost(Failure(UNSENDABLE, "it is far larger than a right answer"))
        end = LENGTH.size + length
        self._fill(end)
        try:
            with memoryview(self._buffer) as received:
                message: FromRunner = _decode(received[LENGTH.size : end])
        except (ValueError, RecursionError):
            raise broken_protocol() from None
        del self._buffer[:end]
        self.watchdog.check()
        return message

    def _fill(self, size: int) -> None:
        while len(self._buffer) < size:
            try:
                chunk = self._socket.recv(_CHUNK)
            except TimeoutError:
                self.watchdog.check(waited=True)
                continue
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise self._ended()
            self._buffer += chunk
            self.watchdog.check()

    def _ended(self) -> Fault | RunnerLost:
        self._retired = True
        exit_code = self._server.post_mortem(self.runner.pid)
        # A confined runner can send no signal, not even to itself.
        if exit_code in (-signal.SIGKILL, -signal.SIGTERM) and self.runner.isolation != "none":
            return Fault("a runner was killed from outside, perhaps for lack of memory")
        return RunnerLost(Failure(CRASH, "it ended the Python process"))
