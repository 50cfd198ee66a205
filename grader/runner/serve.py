"""A runner's life: load the student's code, then answer the judge's questions with it."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from grader.runner.banned import BannedWatch
from grader.runner.guard import Guard
from grader.runner.loader import Loader
from grader.runner.protocol import (
    GLOBAL,
    LENGTH,
    SUBSTITUTE,
    TIMEOUT,
    VARIABLE_BYTES,
    WATCHED_TIME_FACTOR,
    Answer,
    Answers,
    Ask,
    Exhausted,
    Failure,
    Invoke,
    Load,
    Loaded,
    Refused,
    Returned,
    Running,
    ToRunner,
    frame,
    sendable,
)
from grader.runner.remote import Remote
from grader.values.calls import play
from grader.values.codec import Handle, decode, encode, encode_answer
from grader.values.script import evaluate
from grader.values.seeding import repeatable, reseed

_decode = msgspec.msgpack.Decoder(ToRunner).decode


@repeatable()
def serve(channel: int, scratch: str) -> None:
    link = Link(channel)
    request = link.receive()
    assert isinstance(request, Load)
    try:
        runner = Runner(link, request, scratch)
    except Exception as error:  # A full disk, say. This is not the student's doing.
        link.send(Refused(f"{type(error).__name__}: {error}"))
        return
    exhausted = frame(Exhausted())  # Made while there is memory for it.
    try:
        link.send(runner.load())
    except MemoryError:
        os.write(channel, exhausted)
        return
    while True:
        link.send(runner.reply_to(link.receive()))


class Link:
    def __init__(self, channel: int) -> None:
        self._channel = channel
        self._read = os.fdopen(channel, "rb", closefd=False).read
        self._write = os.write  # Kept, since the student's code may replace it.

    def send(self, message: msgspec.Struct) -> None:
        unsent = memoryview(frame(message))
        while unsent:
            unsent = unsent[self._write(self._channel, unsent) :]

    def receive(self) -> ToRunner:
        (length,) = LENGTH.unpack(self._read(LENGTH.size))
        message: ToRunner = _decode(self._read(length))
        return message


class Runner:
    def __init__(self, link: Link, request: Load, scratch: str) -> None:
        self._link, self._request = link, request
        self._objects: dict[str, Any] = {}
        self._handles: dict[int, Handle] = {}
        self._guard = Guard(request.output_limit)
        self._watch = BannedWatch(request.banned, self._guard.student_files)
        substitutes = {
            name: self._resolve(Handle("judge", SUBSTITUTE + name, name))
            for name in request.substitutes
        }
        self._loader = Loader(
            request, scratch, self._guard, self._watch, substitutes, self._announce
        )

    def load(self) -> Loaded:
        reseed(0)
        loader = self._loader
        loader.load()
        plots: list[bytes] = []
        if self._request.plots:
            self._announce("plots")
            self._guard.start_clock(self._request.statement_seconds)
            self._guard.run(loader.figures.render, plots)
        self._announce("values")
        definitions = {
            name: loader.wanted.definition(name, partial(self._encode_variable, name))
            for name in loader.wanted.names()
            if name not in self._request.substitutes
        }
        self._guard.stop_clock()
        output = self._guard.take_output()
        return Loaded(definitions, loader.history.notes(), loader.not_again, output, plots)

    def reply_to(self, request: ToRunner) -> Answers | Returned:
        assert isinstance(request, Ask | Invoke)
        if request.seconds is not None:
            factor = WATCHED_TIME_FACTOR if self._watch.is_needed() else 1
            self._guard.start_clock(request.seconds * factor)
            self._guard.renew_output()
        return self._answer(request) if isinstance(request, Ask) else self._invoke(request)

    def call_judge(self, key: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        request = Invoke(key, arguments=self._encode((args, kwargs)))
        reply: Returned = self._guard.uninterrupted(self._await_reply, request)
        if reply.value is not None:
            return decode(reply.value, self._resolve)
        assert reply.failure
        raise reply.failure.as_exception()

    def _await_reply(self, request: Invoke) -> Returned:
        self._link.send(request)
        while not isinstance(message := self._link.receive(), Returned):
            assert isinstance(message, Invoke)
            self._link.send(self._invoke(message, nested=True))
        return message

    def _answer(self, request: Ask) -> Answers:
        subject = vars(self._loader.module).get(request.name)
        answers: list[Answer] = []
        for seed, calls in request.cases:
            reseed(seed)
            values, error = self._guard.run(
                self._watch.call, play, subject, calls, self._resolve, self._encode_answer
            )
            failure = None if error is None else self._describe(error)
            answers.append(Answer(values or [], failure, self._guard.take_output()))
            if failure and failure.kind == TIMEOUT:
                break
        return Answers(answers, self._watch.take_use())

    def _invoke(self, request: Invoke, *, nested: bool = False) -> Returned:
        def use() -> bytes:
            value = self._object(request.key)
            if request.attribute:
                value = getattr(value, request.attribute)
            if request.arguments is not None:
                args, kwargs = decode(request.arguments, self._resolve)
                value = value(*args, **kwargs)
            return self._encode(value)

        value, error = self._guard.run(use) if nested else self._guard.run(self._watch.call, use)
        failure = None if error is None else self._describe(error)
        return Returned(value, failure, "" if nested else self._watch.take_use())

    def _announce(self, place: str) -> None:
        self._link.send(Running(place))

    def _describe(self, error: BaseException) -> Failure:
        failure = self._guard.describe(error)
        return self._loader.history.explain(error, failure)

    def _encode_variable(self, name: str, value: Any) -> bytes | Failure:
        self._guard.start_clock(self._request.statement_seconds / 10)
        encoded: bytes
        encoded, error = self._guard.run(self._encode_answer, value)
        if error is None and len(encoded) > VARIABLE_BYTES + self._request.variable_bytes.get(
            name, 0
        ):
            return Failure("ValueError", "it is far larger than an answer could be")
        return encoded if error is None else self._describe(error)

    def _encode(self, value: Any) -> bytes:
        return encode(value, self._export)

    def _encode_answer(self, value: Any) -> bytes:
        return encode_answer(value, self._export)

    def _export(self, value: Any) -> Handle:
        if id(value) not in self._handles:
            key, label = str(len(self._objects)), sendable(type(value).__name__)
            self._keep(
                Handle("runner callable" if callable(value) else "runner", key, label), value
            )
        return self._handles[id(value)]

    def _object(self, key: str) -> Any:
        if key.startswith(GLOBAL):
            return getattr(self._loader.module, key.removeprefix(GLOBAL))
        return self._objects[key]

    def _resolve(self, handle: Handle) -> Any:
        if handle.owner.startswith("runner"):
            return self._object(handle.key)
        if handle.key not in self._objects:
            made: Callable[..., Any] = (
                evaluate(handle.label)
                if handle.owner == "source"
                else Remote(self.call_judge, handle.key, handle.label)
            )
            self._keep(handle, made)
        return self._objects[handle.key]

    def _keep(self, handle: Handle, value: Any) -> None:
        self._objects[handle.key] = value
        self._handles[id(value)] = handle
