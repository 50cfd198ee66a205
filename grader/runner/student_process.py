"""A runner's life: load the student's code, then answer the judge's questions with it."""

import os
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from grader.runner.banned import BannedWatch
from grader.runner.by_value.calls import BY_VALUE, CallsByValue
from grader.runner.edited_code import EditedCode
from grader.runner.failure import TIMEOUT, UNSENDABLE, Failure
from grader.runner.guard import Guard
from grader.runner.handles import Handles
from grader.runner.link import JudgeLink
from grader.runner.loading.imports import is_students
from grader.runner.loading.loader import Loader
from grader.runner.loading.starter_code import supply_deleted
from grader.runner.observed_call import LookedUp, ObservedCall
from grader.runner.obstacles import OBSTACLES
from grader.runner.operations import TENSORS
from grader.runner.protocol import (
    CALLER,
    GLOBAL,
    PLOTS,
    SUBSTITUTE,
    VARIABLE_BYTES,
    Answer,
    Answers,
    Ask,
    EditRuns,
    Effects,
    Exhausted,
    Invoke,
    Load,
    Loaded,
    ObjectClass,
    Returned,
    Running,
    RunOn,
    SetupFailed,
    ToRunner,
    TryEdits,
    frame,
)
from grader.runner.rule_observer import Observer
from grader.runner.substitutes import JudgeFunction, Substitutes
from grader.values.address import Address
from grader.values.calls import Call, play
from grader.values.codec import Handle, Resolve
from grader.values.hand_over import hand_over
from grader.values.in_place import changed_parts, overwrite
from grader.values.instances import Unmade, building
from grader.values.pytorch.draw_order import in_order
from grader.values.pytorch.gradients import answer_remote, call_remote
from grader.values.seeding import repeatable, reseed


@repeatable()
def serve(channel: int, scratch: str) -> None:
    link = JudgeLink(channel)
    request = link.receive_load()
    try:
        runner = Runner(link, request, scratch)
    except Exception as error:  # A full disk, say. This is not the student's doing.
        link.tell(SetupFailed(f"{type(error).__name__}: {error}"))
        return
    exhausted = frame(Exhausted())  # Made while there is memory for it.
    try:
        loaded = runner.load()
    except MemoryError:
        os.write(channel, exhausted)
        return
    link.exchange(loaded, runner.reply_to)  # It lasts until the judge ends this process.


def _play_for_hand_over(
    subject: Any, calls: list[Call], resolve: Resolve, keep: Callable[[Any], Any]
) -> list[Any]:
    played = partial(play, subject, calls, resolve)
    return [keep(hand_over(subject, calls, played, is_reference=False))]


def _library_exception(described: ObjectClass) -> type[Exception] | None:
    """Return the nearest class that is known here and is not built in, such as `LinAlgError`."""
    lineage = ((module, name) for module, name in described.lineage if module != "builtins")
    known = (getattr(sys.modules.get(module), name, None) for module, name in lineage)
    return next((k for k in known if isinstance(k, type) and issubclass(k, Exception)), None)


class Runner:
    def __init__(self, link: JudgeLink, request: Load, scratch: str) -> None:
        self._link, self._request, self._scratch = link, request, scratch
        self._handles = Handles(self._find_global, self.call_judge)
        self._guard = Guard(request.output_limit, with_operands=request.operands)
        self._looked_up = LookedUp()
        self._obstacles = OBSTACLES
        self._watch = BannedWatch(request.banned, lambda f: is_students(f.f_globals, scratch))
        functions = dict(
            self._substitute(name, method)
            for name in request.substitutes
            for method in (request.classes[name].methods if name in request.classes else [""])
        )
        substitutes = Substitutes(functions, request, self._guard.student_files)
        self._loader = Loader(
            request, scratch, self._guard, self._watch, self._obstacles, substitutes, self._announce
        )
        self._observer = Observer(self._guard, self._find_global, self.call_judge)

    def load(self) -> Loaded:
        reseed(0)
        loader = self._loader
        loader.load()
        if self._request.starters:
            self._guard.start_clock(self._request.statement_seconds)
            supply_deleted(self._request, loader)
        plots = self._drawn_plots() if self._request.plots else []
        self._announce("values")
        definitions = {
            name: loader.homes.describe(name, partial(self._encode_variable, name))
            for name in loader.homes.names
            if name not in self._request.substitutes
        }
        self._guard.stop_clock()
        self._watch.take_use()
        self._obstacles.take()
        output = self._guard.take_output()
        return Loaded(definitions, loader.history.notes(), loader.timed_out, output, plots)

    def reply_to(self, request: ToRunner) -> Answers | EditRuns | Returned | Loaded | Exhausted:
        if isinstance(request, RunOn):
            return self._run_on(request)
        if isinstance(request, TryEdits):
            return self._edited_code.run(request)
        assert isinstance(request, Ask | Invoke)
        if request.seconds is not None:
            self._guard.start_clock(request.seconds)
            self._guard.renew_output()
        return self._answer(request) if isinstance(request, Ask) else self._invoke(request)

    def _run_on(self, request: RunOn) -> Loaded | Exhausted:
        loader = self._loader
        loader.figures.forget()
        try:
            loader.run_on(request)
        except MemoryError:
            return Exhausted()
        plots = self._drawn_plots() if request.plots else []
        self._guard.stop_clock()
        output = self._guard.take_output()
        return Loaded({}, loader.history.notes(), loader.timed_out, output, plots)

    def _drawn_plots(self) -> list[bytes]:
        self._announce(PLOTS)
        self._guard.start_clock(self._request.seconds_for(PLOTS))
        self._guard.run(self._loader.figures.render, plots := list[bytes]())
        return plots

    def call_judge(self, key: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return call_remote(partial(self._call_judge, key), args, kwargs)

    def _call_judge(self, key: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        request = Invoke(key, arguments=self._handles.encode((args, kwargs)))
        reply: Returned = self._guard.uninterrupted(self._link.exchange, request, self._call_back)
        effects, given = reply.effects or Effects(), [*args, *kwargs.values()]
        for own, content in changed_parts(
            given, effects.changed, self._handles.resolve, exact=True
        ):
            overwrite(own, content)
        if reply.value is not None:
            return self._handles.decode(reply.value)
        assert reply.failure
        kind = effects.raised and _library_exception(effects.raised)
        raise reply.failure.as_instance_of(kind) if kind else reply.failure.as_exception()

    def _substitute(self, name: str, method: str) -> tuple[Address, JudgeFunction]:
        """Stand in for a function, or for one method of a class."""

        def call(key: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            return self._by_value.call(name, method, args, kwargs)

        address = self._request.address(name)
        if method:
            address = Address(address.module, f"{address.path}.{method}")
        made = JudgeFunction(call, SUBSTITUTE + name, address.method or address.path)
        if not method:
            self._handles.keep(Handle("judge", SUBSTITUTE + name, name), made)
        return address, made

    @cached_property
    def _by_value(self) -> CallsByValue:
        return CallsByValue(self._request, self._loader.homes, self._scratch, self._call_judge)

    def _call_back(self, request: ToRunner) -> Returned:
        assert isinstance(request, Invoke)
        return self._invoke(request, nested=True)

    def _answer(self, request: Ask) -> Answers:
        homes, address = self._loader.homes, self._request.address(request.name)
        subject, _ = self._guard.run(homes.find, address.subject)
        answers: list[Answer] = []
        for seed, calls in request.cases:
            if not (request.seeds_once and answers):
                reseed(seed)
            play = self._observer.player(request, seed)
            if request.order:
                play = in_order(request.order)(play)
            if request.hand_over:
                play = _play_for_hand_over
            values, error = self._guard.run(
                play,
                subject,
                calls,
                building(self._handles.resolve, homes.find),
                self._handles.encode_answer,
            )
            failure = None if error is None else self._describe(error)
            answers.append(Answer(values or [], failure, self._guard.take_output()))
            if failure and failure.kind == TIMEOUT:
                break
        self._observer.report()
        return Answers(answers, self._watch.take_use(), self._obstacles.take())

    @cached_property
    def _edited_code(self) -> EditedCode:
        def answers(name: str, calls: list[Call]) -> list[bytes]:
            find = self._loader.homes.find
            subject = find(self._request.address(name).subject)
            return play(
                subject, calls, building(self._handles.resolve, find), self._handles.encode_answer
            )

        return EditedCode(self._guard, answers)

    def _invoke(self, request: Invoke, *, nested: bool = False) -> Returned:
        shares = request.tensors is not None
        call = ObservedCall(self._handles.export_for_test, shares) if request.for_test else None

        def use() -> bytes:
            if request.tensors:
                TENSORS.take_in(request.tensors)
            value: Any = None if request.key == CALLER else self._handles.find(request.key)
            if call and request.key.startswith(GLOBAL):
                module, _, name = request.key.removeprefix(GLOBAL).rpartition(":")
                home = self._loader.homes.find(Address(module, ""))
                self._looked_up.note(request.key, home, name, value)
            if request.attribute:
                value = getattr(value, request.attribute)
            if request.arguments is not None:
                args, kwargs = self._handles.decode(request.arguments)
                if BY_VALUE in kwargs:
                    value = self._by_value.answerer(request, kwargs.pop(BY_VALUE))
                if not request.tracks_gradients and (torch := sys.modules.get("torch")):
                    value = torch.no_grad()(partial(value))
                value = (call.run if call else answer_remote)(value, args, kwargs)
            return call.encode(value) if call else self._handles.encode(value)

        value, error = self._guard.run(use)
        effects = call.effects(error, self._guard.take_output()) if call else None
        if effects:
            effects.has_rebound = self._looked_up.take_rebound()
            effects.tensors = self._guard.run(TENSORS.news)[0] if shares else None
        failure = None if error is None else self._describe(error)
        if nested:  # What it met is reported with the request that it is part of.
            return Returned(value, failure, effects=effects)
        return Returned(value, failure, self._watch.take_use(), self._obstacles.take(), effects)

    def _announce(self, place: str) -> None:
        self._link.tell(Running(place))

    def _describe(self, error: BaseException) -> Failure:
        if isinstance(error, Unmade) and error.__cause__:
            error = error.__cause__
        failure = self._guard.describe(error)
        return self._loader.history.explain(error, failure)

    def _encode_variable(self, name: str, value: Any) -> bytes | Failure:
        self._guard.start_clock(self._request.statement_seconds / 10)
        encoded: bytes
        encoded, error = self._guard.run(self._handles.encode_answer, value)
        room = VARIABLE_BYTES + self._request.variable_bytes.get(name, 0)
        if error is None and len(encoded) > room:
            return Failure(UNSENDABLE, "it is far larger than an answer could be")
        return encoded if error is None else self._describe(error)

    def _find_global(self, name: str) -> Any:
        return self._loader.homes.find(self._request.address(name))
