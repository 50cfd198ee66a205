"""Recognising a function that never looks at an argument which the answer depends on."""

import ast
import inspect
import textwrap
from itertools import permutations

from grader.course.cases.case import Case
from grader.feedback.causes.cause import Cause
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.study import Study
from grader.syntax import names_in, parse

_TRIED = 12
_INDIRECT = {"super", "locals", "vars", "eval", "exec"}  # These read a parameter without naming it.


def unused_parameter(evidence: Evidence) -> Cause | None:
    if all(reply.failure for reply in evidence.replies):  # Such as a stub, which uses none.
        return None
    study = evidence.study
    tree = parse(textwrap.dedent(evidence.source))
    function = tree.body[0] if tree and len(tree.body) == 1 else None
    if not isinstance(function, ast.FunctionDef) or function.decorator_list:
        return None
    used = names_in(function)
    own = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    reference = study.exercise.reference
    names = list(inspect.signature(reference).parameters)
    if function.name != reference.__name__ or used & _INDIRECT or len(own) != len(names):
        return None
    for position, name in enumerate(names):
        if own[position] not in used and study.once(_proof_that_it_matters, position):
            hint = (
                f"Your code never uses the argument `{name}`, but the right answer depends on it."
            )
            return Cause(f"{name}_unused", hint)
    return None


def _proof_that_it_matters(study: Study, position: int) -> list[Case]:
    """Return one case, if any, whose answer changes with this argument taken from another."""
    cases = [c for c in study.pool.cases if not c.is_script and position < len(c.script.inputs)]
    for case, other in permutations(cases[:: len(cases) // _TRIED + 1], 2):
        args = list(case.inputs())
        args[position] = other.inputs()[position]
        changed = study.changed(case, tuple(args))
        if changed and changed.difference(case.reference_answer) is not None:
            return [case]
    return []
