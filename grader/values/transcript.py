"""Calls written as Python: some statements to run, then an expression for the answer."""

from collections.abc import Mapping, Sequence

from grader.values.calls import Argument
from grader.values.literal import literal
from grader.values.script import Script, Step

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
    script: Script,
    changes: Sequence[Sequence[Argument]],
    names: Mapping[int, str],
    passed_on: Mapping[int, Step],
) -> tuple[list[str], str]:
    """Write a script. `passed_on` has the step of each placeholder among the arguments, by `id`."""
    results = {step: f"result{number}" for number, step in enumerate(script.steps, 1)}
    names = {**names, **{key: results[step] for key, step in passed_on.items()}}
    needed = {*passed_on.values(), *(step.target for step in results)}
    in_order = dict.fromkeys(argument for changed in changes for argument in changed)
    variables = {argument: f"argument{n}" for n, argument in enumerate(in_order, 1)}
    lines, answers = [], []
    for number, step in enumerate(results):
        target = function if step.target is None else results[step.target]
        own = {key: name for (given_to, key), name in variables.items() if given_to == number}
        *statements, call = _step_source(target, step, own, names)
        result = results[step]
        lines += statements
        if changes[number]:
            lines += [call, f"{result} = {', '.join(map(variables.__getitem__, changes[number]))}"]
        else:
            lines.append(f"{result} = {call}" if step.checked or step in needed else call)
        answers += [result] * step.checked
    return lines, f"[{', '.join(answers)}]"


def _step_source(
    target: str, step: Step, variables: Mapping[int | str, str], names: Mapping[int, str]
) -> list[str]:
    """Return an assignment for each argument that goes into a variable, and then the call."""
    given: list[tuple[int | str, object]] = [*enumerate(step.args), *step.kwargs.items()]
    written = {key: literal(value, names) for key, value in given}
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
