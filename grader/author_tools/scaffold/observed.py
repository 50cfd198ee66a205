"""Watching what a solution's own calls and doctests pass to its functions."""

import ast
import contextlib
import inspect
import sys
from collections import defaultdict
from types import FrameType
from typing import Any

from grader.author_tools.scaffold.solution_file import SolutionFile
from grader.execution.cpu_limit import cpu_limit
from grader.syntax import defined_by, last_name, names_in
from grader.values.precision import copy_of

TRIAL_SECONDS = 2
_CALLS_KEPT = 8

# The arguments of each call by parameter, under the name of a function or of `Class.method`.
Observed = dict[str, list[dict[str, Any]]]


def observe(solution: SolutionFile) -> Observed:
    """Repeat each call of the solution's definitions, and note those that it makes in turn."""
    observed: Observed = defaultdict(list)

    def note(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if event == "call" and code.co_filename == SolutionFile.FILENAME:
            calls = observed[code.co_qualname]
            if len(calls) < _CALLS_KEPT and "<" not in code.co_qualname:
                names = [name for name in inspect.getargvalues(frame).args if name != "self"]
                values = copy_of(tuple(map(frame.f_locals.get, names)), ())
                calls.append(dict(zip(names, values, strict=True)))

    examples = solution.with_examples()
    definitions = solution.exercises().values()
    own = {n.name for d in definitions for n in (d, *d.body) if hasattr(n, "name")}
    # An object of one of its classes may be called too, as in `model(x)`.
    own |= {
        name for s in examples.statements if names_in(s.node) & own for name in defined_by(s.node)
    }
    for index, call in examples.calls():
        if last_name(call.func) in own:
            # A call that cannot be repeated here is just one example fewer.
            with contextlib.suppress(Exception), cpu_limit(TRIAL_SECONDS):
                before = SolutionFile(examples.statements[:index])
                scope = before.needed_for(names_in(call)).run()
                profiler = sys.getprofile()
                sys.setprofile(note)
                try:
                    eval(ast.unparse(call), scope)
                finally:
                    sys.setprofile(profiler)
    return observed
