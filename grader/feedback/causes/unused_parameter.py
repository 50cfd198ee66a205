"""Recognising a function that never looks at an argument which the answer depends on."""

import ast
import inspect
import textwrap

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
        if own[position] not in used and _matters(study, position):
            hint = (
                f"Your code never uses the argument `{name}`, but the right answer depends on it."
            )
            return Cause(f"{name}_unused", hint)
    return None


def _matters(study: Study, position: int) -> bool:
    """Say whether some right answer turns wrong when this argument comes from another case."""
    if (key := (_matters, position)) not in study.memo:
        cases = [c for c in study.pool.cases if not c.is_script and position < len(c.script.inputs)]
        cases = cases[:: len(cases) // _TRIED + 1]
        swaps = ((case, other) for case in cases for other in cases if other is not case)
        study.memo[key] = any(_changes_the_answer(study, a, b, position) for a, b in swaps)
    return bool(study.memo[key])


def _changes_the_answer(study: Study, case: Case, other: Case, position: int) -> bool:
    args = list(case.inputs())
    args[position] = other.inputs()[position]
    changed = study.changed(case, tuple(args))
    return changed is not None and changed.difference(case.reference_answer) is not None
