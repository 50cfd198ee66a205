"""A case written as Python, which a student can paste or a public test can run."""

import inspect
from typing import Any

from grader.course.cases.case import Case
from grader.values.address import imports_for
from grader.values.compare import compare
from grader.values.plain import is_sequence, snapshot
from grader.values.scope import preamble
from grader.values.script import Step
from grader.values.transcript import call_source, script_source


def source_of(
    case: Case, instead: dict[int, str] | None = None, *, only: int | None = None
) -> tuple[list[str], str]:
    """Return the case as Python: the statements to run, then an expression for the answer.

    `instead` has the source to write for some of the inputs, by their `id`. A script stops at
    the check whose index is `only`, and has just that result for its answer.
    """
    changes = [call.changes for call in case.calls]  # Encoding the calls finds the handles.
    names = case.names() | (instead or {})
    lines = [f"{names[id(f)]} = {f.source}" for f in case.handles.values() if id(f) in names]
    imports = imports_for([case.exercise.address, *case.instances.addresses()])
    lines = [*imports, *lines, *case.instances.statements(names)]
    name = case.exercise.address.subject.path
    if case.is_script:
        passed_on = {id(each): each._step for each in case.placeholders}
        steps = case.script.steps
        checked = [step for step in steps if step.checked]
        if only is not None:
            steps, checked = steps[: steps.index(checked[only]) + 1], [checked[only]]
        copied = _changed_later(case) if only is None else ()
        statements, results = script_source(name, steps, checked, changes, names, passed_on, copied)
        answer = f"[{', '.join(results)}]" if only is None else results[0]
    else:
        variables = {key: _parameter_name(case, key) for _, key in changes[0]}
        statements, answer = call_source(name, case.script.steps[0], variables, names)
    seeding = [f"torch.manual_seed({case.seed})"] * case.draws_from_torch
    lines = [*seeding, *lines, *statements]
    return [*preamble("\n".join([*lines, answer])), *lines], answer


def _changed_later(case: Case) -> list[Step]:
    """Return the checked steps whose array, list or dict a later step changes in place."""
    kept = []

    def keep(value: Any) -> None:
        is_mutable = isinstance(value, list | dict | set) or is_sequence(value)
        kept.append((value, snapshot(value)) if is_mutable else (None, None))

    with case.running_the_reference():
        case.answer_of(case.exercise.reference, keep)
    checked = (step for step in case.script.steps if step.checked)
    return [step for step, pair in zip(checked, kept, strict=True) if compare(*pair)]


def _parameter_name(case: Case, position: int | str) -> str:
    parameters = inspect.signature(case.exercise.reference).parameters.values()
    usable = [p.name for p in parameters if p.kind < p.VAR_POSITIONAL]
    name = dict(enumerate(usable)).get(int(position), "")
    is_free = name not in ("", "np", "pd", case.exercise.address.top, *case.names().values())
    return name if is_free else f"argument{int(position) + 1}"
