"""How a student's failed helper differs from the reference in ways that later code may rely on.

Later code that fails with the reference's help too has a bug of its own only if all that it took
from the helper was values that the helper's exercise checks.
"""

import ast
import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial, reduce
from operator import getitem
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from grader.blanks import is_blank
from grader.course.cases.case import Case
from grader.execution.session import Session
from grader.judge.trial import Reply, Trial, read_value
from grader.records.submission import Work
from grader.runner.by_value.calls import axes_of_arguments
from grader.runner.loading.parsing import split
from grader.runner.protocol import Answer, Ask, Definition, Loaded
from grader.syntax import parse
from grader.values.codec import Malformed
from grader.values.containers import Containers
from grader.values.hand_over import ARGUMENTS, RESULTS, HandOver, hand_over
from grader.values.plain import plain

_CASES_LOOKED_AT = 3
_references: WeakKeyDictionary[Case, HandOver] = WeakKeyDictionary()


@dataclass
class HelperWays:
    is_known: bool = True  # Otherwise it has code, which never gave an answer.
    containers: dict[str, Containers] = field(default_factory=dict)  # Of its results, by method.
    has_other_containers: bool = False
    has_other_form: bool = False  # Even of the checked values, such as a transposed matrix.
    unchecked: set[str] = field(default_factory=set)  # As in `HandOver.differences`.

    @property
    def differ(self) -> bool:
        """Whether the reference's help may go better if it fits in with these ways."""
        return self.has_other_containers or bool(self.unchecked)


def helper_ways(trial: Trial | None, definition: Definition, session: Session | None) -> HelperWays:
    """`trial` is the helper's own. Without a session, the helper is not run again."""
    if trial is None:  # It is not written, so it has no ways.
        return HelperWays()
    typical = [case for case in trial.cases if case.role == "typical"] or trial.cases
    answered = [reply for reply in trial.replies if not reply.failure]
    cases = [reply.case for reply in answered if reply.case in typical][-_CASES_LOOKED_AT:]
    answers = _hand_overs(session, cases) if session and cases else []
    seen = list(filter(None, map(_ways_in, cases, answers)))
    if not seen:
        stored = _names_in(_source(definition), ast.Store).keys()
        return HelperWays(False, unchecked={*stored, *_ours(typical[0]).unchecked()} - {ARGUMENTS})
    ways = HelperWays(has_other_form=2 * sum(map(_has_other_form, answered)) > len(answered))
    for each in seen:
        ways.containers |= each.containers
        ways.has_other_containers |= each.has_other_containers
        ways.unchecked |= each.unchecked
    return ways


def is_a_batch(arguments: bytes, helper: Trial | None) -> bool:
    """Say whether an argument has more axes than in any of the helper's own cases.

    The student's helper may then work row by row, where the reference's does not. A function of
    one number is left out, since it works on an array entry by entry in both.
    """
    cases = [case for case in helper.cases if not case.is_script] if helper else []
    try:
        given = axes_of_arguments(read_value(arguments)[0])
        usual = zip(*(map(np.ndim, case.script.inputs) for case in cases), strict=False)
        return any(each > max(axes) > 0 for each, axes in zip(given, usual, strict=False))
    except Exception:  # A runner may send anything.
        return False


def only_passes_on_to(definition: Definition) -> str:
    """Return the `_d` of `def dist(a, b): return _d(a, b)`, or of `dist = model._d`."""
    match (tree := parse(_source(definition))) and tree.body:
        case [ast.Assign(value=ast.Attribute(attr=name))]:
            return name
        case [ast.FunctionDef(args=given, body=[*before, ast.Return(ast.Call() as call)])]:
            is_as_given = [*map(ast.unparse, call.args)] == [each.arg for each in given.args]
            if is_as_given and isinstance(call.func, ast.Name) and all(map(is_blank, before)):
                return call.func.id
    return ""


def names_read(name: str, exercises: Iterable[str], loaded: Loaded, work: Work) -> set[str]:
    """Return the parts of a `HandOver` that an exercise may read, in its own code or in any
    function that is not another exercise.
    """
    read = sum((_names_in(source, ast.Load) for source in work.code()), Counter[str]())
    for other in exercises:
        read -= _names_in(_source(loaded.definition(other)), ast.Load)
    return {RESULTS, ARGUMENTS, *read, *_names_in(_source(loaded.definition(name)), ast.Load)}


def _hand_overs(session: Session, cases: list[Case]) -> list[Answer]:
    ask = Ask(cases[0].exercise.name, [(each.seed, each.calls) for each in cases], hand_over=True)
    handles = {key: value for case in cases for key, value in case.handles.items()}
    seconds = cases[0].exercise.cpu_seconds or session.limits.cpu_seconds
    return session.ask([ask], seconds, handles, 0).answers


def _ways_in(case: Case, answer: Answer) -> HelperWays | None:
    ours = _ours(case)
    try:
        [encoded] = answer.values
        own = msgspec.convert(read_value(encoded)[0], HandOver)
        unchecked = own.differences(ours)
    except Exception:  # A runner may send anything.
        return None
    are_other = own.containers != ours.containers
    return HelperWays(
        containers=own.containers, has_other_containers=are_other, unchecked=unchecked
    )


def _ours(case: Case) -> HandOver:
    if case not in _references:
        exercise = case.exercise
        play = partial(case.answer_of, exercise.reference)
        try:
            _references[case] = hand_over(exercise.subject, case.calls, play, is_reference=True)
        except (Malformed, TypeError):  # What cannot be looked into counts as different.
            _references[case] = HandOver({}, {})
    return _references[case]


def _has_other_form(reply: Reply) -> bool:
    """A wrong scalar, a list of the wrong length and a forgotten `return` are no other form."""
    difference = reply.difference
    if difference is None or difference.kind == "value" or reply.value is None:
        return False
    try:
        both = reply.value, reply.case.reference_answer
        own, ours = (reduce(getitem, difference.path, each) for each in both)
        return isinstance(ours, tuple) or not _nesting(plain(own)) == _nesting(plain(ours)) < 2
    except Exception:  # An answer may be too strange to index, or to make plain.
        return True


def _nesting(data: object) -> int:
    if isinstance(data, list):
        return 1 + max(map(_nesting, data), default=0)
    return 2 * isinstance(data, dict)


def _source(definition: Definition) -> str:
    return textwrap.dedent(definition.code.source) if definition.code else ""


def _names_in(source: str, use: type[ast.expr_context]) -> Counter[str]:
    """Count the attributes and the global variables that the functions here load or store."""
    statements = [each.node for each in split(source, "") if each.node]
    found: Counter[str] = Counter()
    for function in (n for s in statements for n in ast.walk(s) if isinstance(n, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        local -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        found.update(n.id for n in names if isinstance(n.ctx, use) and n.id not in local)
        found.update(n.attr for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is use)
    return found
