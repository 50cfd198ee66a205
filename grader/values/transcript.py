"""Calls written as Python: some statements to run, then an expression for the answer."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from itertools import pairwise

from grader.values.calls import Argument
from grader.values.literal import literal
from grader.values.script import SUBJECT, Step, placeholders_in

_LINE = 80


def call_source(
    function: str, step: Step, changed: Mapping[int | str, str], names: Mapping[int, str]
) -> tuple[list[str], str]:
    """Write one call. `changed` names the arguments that are its answer, if any are."""
    *statements, call = _step_source(function, step, changed, names)
    if not changed:
        return statements, call
    return [*statements, call], f"{', '.join(changed.values())}  # after the call"


def script_source(
    function: str,
    steps: list[Step],
    checked: Container[Step],
    changes: Sequence[Sequence[Argument]],
    names: Mapping[int, str],
    passed_on: Mapping[int, Step],
    changed_later: Container[Step] = (),
) -> tuple[list[str], list[str]]:
    """Write a script's steps, and name the `checked` results.

    `passed_on` has the step of each placeholder among the arguments, by `id`. The results that
    are `changed_later` are copied, since the answer has them as they were.
    """
    results = {step: f"result{number}" for number, step in enumerate(steps, 1)}
    chained = _chained(steps)
    names = {**names, **{key: results[step] for key, step in passed_on.items() if step in results}}
    needed = {used for step in steps for used in _used_by(step)}
    in_order = dict.fromkeys(argument for changed in changes for argument in changed)
    variables = {argument: f"argument{n}" for n, argument in enumerate(in_order, 1)}
    lines, answers = [], []
    for number, step in enumerate(results):
        if step.operation == SUBJECT:
            results[step] = function
            names.update({key: function for key, source in passed_on.items() if source is step})
            continue
        if step.checked and step not in checked and step not in needed and _is_a_read(step):
            continue
        target = function if step.target is None else results[step.target]
        own = {key: name for (given_to, key), name in variables.items() if given_to == number}
        *statements, call = _step_source(target, step, own, names)
        result = results[step]
        lines += statements
        if step in chained:
            results[step] = call
            names.update({key: call for key, source in passed_on.items() if source is step})
            continue
        if changes[number] and (step in checked or step in needed):
            lines += [call, f"{result} = {', '.join(map(variables.__getitem__, changes[number]))}"]
        else:
            lines.append(f"{result} = {call}" if step in checked or step in needed else call)
        if step in changed_later:
            lines += [
                *["import copy"] * ("import copy" not in lines),
                f"copy{number + 1} = copy.deepcopy({result})",
            ]
            result = f"copy{number + 1}"
        answers += [result] * (step in checked)
    return lines, answers


def _chained(steps: list[Step]) -> set[Step]:
    """Return the reads that only the next step uses, and that can be written as part of it."""
    users = Counter(used for step in steps for used in _used_by(step))
    return {
        step
        for step, following in pairwise(steps)
        if _is_a_read(step) and not step.checked
        if users[step] == 1 and step in _used_by(following)
    }


def _is_a_read(step: Step) -> bool:
    operation = step.operation or ""
    return operation.startswith(("{}.", "{}[")) and "(" not in operation


def _used_by(step: Step) -> list[Step | None]:
    return [step.target, *(each._step for each in placeholders_in([step.args, step.kwargs]))]


def _step_source(
    target: str, step: Step, variables: Mapping[int | str, str], names: Mapping[int, str]
) -> list[str]:
    """Return an assignment for each argument that goes into a variable, and then the call."""
    given: list[tuple[int | str, object]] = [*enumerate(step.args), *step.kwargs.items()]
    written = {key: literal(value, names, exact=True) for key, value in given}
    if step.operation:
        operands = (
            f"({each})" if each[0] == "-" and "**" in step.operation else each
            for each in written.values()
        )
        return [step.operation.format(*operands)]
    arguments = [
        f"{key}=" * isinstance(key, str) + variables.get(key, source)
        for key, source in written.items()
    ]
    function = f"{target}.{step.method}" if step.method else target
    call = f"{function}({', '.join(arguments)})"
    if len(call) > _LINE:
        call = "\n".join([f"{function}(", *(f"    {argument}," for argument in arguments), ")"])
    return [*(f"{name} = {written[key]}" for key, name in variables.items()), call]
