"""Watching what a solution's own calls and doctests pass to its functions."""

import ast
import contextlib
import inspect
import math
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from grader.author_tools.scaffold.solution_file import SolutionFile
from grader.execution.cpu_limit import cpu_limit
from grader.syntax import defined_by, last_name, names_in
from grader.values.precision import copy_of

TRIAL_SECONDS = 2
_TRIAL_SECONDS_FOR_MODELS = 15  # Fitting is slow, and the first fit imports for seconds.
_TRIALS_FOR_A_FILE = 5
_CALLS_KEPT = 8
_LARGEST_ARRAY = 2_000  # In a project. A call on the real data set would make cases too large.

# The arguments of each call by parameter, under the name of a function or of `Class.method`.
Observed = dict[str, list[dict[str, Any]]]


def trial_seconds() -> float:
    fits_models = "torch" in sys.modules or "sklearn" in sys.modules
    return _TRIAL_SECONDS_FOR_MODELS if fits_models else TRIAL_SECONDS


def observe(solution: SolutionFile) -> Observed:
    """Repeat each call of the solution's definitions, and note those that it makes in turn."""
    definitions = solution.exercises().values()
    own = {n.name for d in definitions for n in (d, *d.body) if hasattr(n, "name")}
    return _observe([solution], own, lambda frame: frame.f_code.co_filename == solution.FILENAME)


def observe_project(examples: Iterable[SolutionFile], own: set[str], folder: Path) -> Observed:
    """Repeat the calls that notebooks and tests make of the modules in a folder."""

    def is_wanted(frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith(str(folder)) and all(
            math.prod(value.shape) <= _LARGEST_ARRAY
            for value in frame.f_locals.values()
            if hasattr(type(value), "ndim")
        )

    return _observe(examples, own, is_wanted)


def _observe(
    programs: Iterable[SolutionFile], own: set[str], is_wanted: Callable[[FrameType], bool]
) -> Observed:
    observed: Observed = defaultdict(list)

    def note(frame: FrameType, *_: object) -> None:
        name = frame.f_code.co_qualname
        if "<" not in name and len(observed.get(name, ())) < _CALLS_KEPT and is_wanted(frame):
            names = [name for name in inspect.getargvalues(frame).args if name != "self"]
            with contextlib.suppress(Exception):
                values = copy_of(tuple(map(frame.f_locals.get, names)), ())
                observed[name].append(dict(zip(names, values, strict=True)))

    for program in programs:
        _repeat_calls(program.with_examples(), own, note)
    return observed


def _used_by(call: ast.Call, functions: set[str]) -> Iterator[str]:
    """Yield the names that it calls or indexes, and the functions that it is given to call."""
    yield last_name(call.func.func if isinstance(call.func, ast.Call) else call.func)  # `Net(2)(x)`
    for argument in call.args:
        if isinstance(argument, ast.Subscript):  # `print(dataset[0])`
            yield last_name(argument.value)
        elif isinstance(argument, ast.Name | ast.Lambda):  # `check_gradient(loss, x)`
            yield from names_in(argument) & functions


def _repeat_calls(program: SolutionFile, own: set[str], note: Callable[..., None]) -> None:
    """Run the calls of these names, and no statement that they do not need."""
    functions = own | program.definitions().keys()
    # An object of one of its classes may be called too, as in `model(x)`.
    own = own | {
        n for s in program.statements if names_in(s.node) & own for n in defined_by(s.node)
    }
    calls: defaultdict[int, list[ast.Call]] = defaultdict(list)
    for index, call in program.calls():
        calls[index] += [] if own.isdisjoint(_used_by(call, functions)) else [call]
    used = {name for found in calls.values() for name in names_in(*found)}
    needed = {id(each) for each in program.needed_for(used).statements}
    scope: dict[str, Any] = {"__name__": __name__}
    start, tracer = time.process_time(), sys.gettrace()
    for index, statement in enumerate(program.statements):
        parts = [statement.node] if id(statement) in needed else calls[index]
        has_time = time.process_time() - start < _TRIALS_FOR_A_FILE * trial_seconds()
        for part in parts if has_time else ():
            # What cannot be repeated here is just one example fewer.
            with contextlib.suppress(Exception, SystemExit), cpu_limit(trial_seconds()):
                code = compile(ast.unparse(part), program.FILENAME, "exec", dont_inherit=True)
                sys.settrace(note if calls[index] else tracer)
                try:
                    exec(code, scope)
                finally:
                    sys.settrace(tracer)
