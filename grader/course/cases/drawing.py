"""Drawing an exercise's cases from its generators."""

import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, Literal

import numpy as np

from grader.course.authoring import CaseGroup, Exercise, Generator, Role
from grader.course.cases.case import Case
from grader.course.cases.in_place import answer_with_changed_arguments
from grader.course.cases.same_weights import with_same_weights
from grader.course.cases.source import source_of
from grader.course.cases.tolerance import tiny_size_in
from grader.course.loading.importing import instructors_code
from grader.errors import GraderError
from grader.values.instances import Constructions, noting_constructions
from grader.values.plain import plain
from grader.values.script import Script

LARGEST = 20
POOL_SIZES = (*[1] * 5, *[2] * 5, *[3] * 4, 4, 4, 5, 5, 6, 8, 10, 13, 16, 20)
FURTHER_SIZES = (20, 2, 19, 1, 3, 12, 4, 2, 7, 17, 5, 1, 3, 9, 15, 6) * 3
PUBLIC_SIZES = (2, 3, 4)
_LARGER_PUBLIC_SIZES = (7, 10, 14)
WORKED_EXAMPLE = "The worked example"
LARGE_INPUT = "A large input"
_ATTEMPTS = 500
_CONFIRMING_CASES = 200  # For all the groups together.
_FURTHER_CASES = 72  # For all the groups together, unless that leaves one too few.
_FEWEST_FURTHER = 8

Stream = Literal["scored", "pool", "further", "confirming", "public"]


def scored_cases(exercise: Exercise, seed: int) -> list[Case]:
    """Return the cases that earn points, group by group: the same for the whole class."""
    cases = [
        _case(exercise, f"example/{number}", WORKED_EXAMPLE, "example", args)
        for number, args in enumerate(exercise.examples)
    ]
    for group in exercise.groups:
        cases += _draw(exercise, group, seed, "scored", _scored_sizes(group))
    return _prepared(cases, cases)


def draws_alike_again(scored: list[Case], seed: int) -> bool:
    """Say whether each group starts as it did. If not, a generator has a state of its own."""
    exercise, inputs = scored[0].exercise, {case.key: case.inputs_key for case in scored}
    return all(
        case.inputs_key == inputs[case.key]
        for group in exercise.groups
        for case in _draw(exercise, group, seed, "scored", _scored_sizes(group)[:2])
    )


def _scored_sizes(group: CaseGroup) -> list[int]:
    """Small sizes come more often, since most boundary cases are small."""
    sizes = [round(LARGEST ** (n / group.cases)) for n in range(1, group.cases + 1)]
    return [1, *sizes[1:]] if sizes[1:] else sizes


def unscored_cases(
    exercise: Exercise, seed: int, stream: Literal["pool", "public"], scored: list[Case]
) -> list[Case]:
    """Return cases that may be shown, smallest first. None gives a scored one away."""
    taken = _secret_inputs(scored) if stream == "pool" else {case.inputs_key for case in scored}
    cases = []
    for group in exercise.groups:
        sizes = POOL_SIZES if stream == "pool" else PUBLIC_SIZES
        # An author asks for few cases where they are slow, so draw few here too.
        drawn = _draw(exercise, group, seed, stream, list(sizes[: 3 * group.cases]), taken)
        if not drawn and stream == "public":  # So few inputs are small that all of them are scored.
            drawn = _draw(exercise, group, seed, stream, [*_LARGER_PUBLIC_SIZES], taken)
        taken |= {case.inputs_key for case in drawn}
        cases += drawn
    return sorted(_prepared(cases, scored), key=lambda case: case.size)


def further_cases(
    exercise: Exercise, seed: int, scored: list[Case], pool: list[Case]
) -> list[Case]:
    """Return unscored cases of every size that are not in the pool, smallest first."""
    taken = _secret_inputs([*scored, *pool])
    share = max(_FEWEST_FURTHER, _FURTHER_CASES // len(exercise.groups))
    cases = []
    for group in exercise.groups:
        sizes = list(FURTHER_SIZES[: min(share, 3 * group.cases)])
        with suppress(GraderError):  # Only feedback needs these, so they must not cost a score.
            cases += _prepared(_draw(exercise, group, seed, "further", sizes, taken), scored)
    return sorted(cases, key=lambda case: case.size)


def changed_case(case: Case, args: tuple[Any, ...]) -> Case:
    """Return a case of one call with other arguments, and the same seed."""
    key = case.key.removeprefix(f"{case.exercise.name}/")
    changed = _case(case.exercise, key, case.group, case.role, args, case.constructions)
    changed.answer_with(0, case.calls[0].changes)
    changed.tiny_size = case.tiny_size
    return changed


def _secret_inputs(cases: list[Case]) -> set[bytes]:
    keys = {case.inputs_key for case in cases}
    # Where one call is the whole exercise, its answer is the solution.
    return keys if len(keys) == 1 else {case.inputs_key for case in cases if not _is_bare(case)}


def _is_bare(case: Case) -> bool:
    """Say whether the call is one that anybody would try, such as on the empty list or on 0.

    There is no other call like it to show in its place, and it holds no secret.
    """
    if case.is_script or case.size > 1000:
        return False
    args = [plain(each) for each in case.script.inputs]
    # An object of the course's may have an `__eq__` that cannot take anything else.
    if not all(isinstance(each, list | dict | str | int | float | None) for each in args):
        return False
    others = [each for each in args if each not in ([], {}, "")]
    allowed = range(-9, 10) if len(others) < len(args) else (0,)
    return all(each is None or each in allowed for each in others)


def confirming_cases(exercise: Exercise, seed: int, scored: list[Case]) -> list[Case]:
    """Return many more cases, which are neither scored nor shown, to check a repair on."""
    cases = []
    for group in exercise.groups:
        count = min(_CONFIRMING_CASES // len(exercise.groups), 12 * group.cases)
        sizes = [POOL_SIZES[-1 - 7 * number % len(POOL_SIZES)] for number in range(count)]
        cases += _draw(exercise, group, seed, "confirming", sizes)
    return sorted(_prepared(cases, scored), key=lambda case: case.size)


def large_cases(
    exercise: Exercise, generator: Generator, seed: int, stream: Stream, count: int
) -> list[Case]:
    """Return inputs for a `within` rule to time the code on."""
    group = CaseGroup(getattr(generator, "__name__", "on"), LARGE_INPUT, "edge", generator, count)
    cases = _draw(exercise, group, seed, stream, [LARGEST] * count)
    return _prepared(cases, cases)


def _draw(
    exercise: Exercise,
    group: CaseGroup,
    seed: int,
    stream: Stream,
    sizes: list[int],
    taken: Container[bytes] = (),
) -> list[Case]:
    # Each group has its own stream, so that editing one changes the cases of no other.
    key_of_stream = [seed, *f"{exercise.name}/{group.name}/{stream}".encode()]
    rng, torch_seeds = map(np.random.default_rng, [key_of_stream, [*key_of_stream, 1]])
    cases: list[Case] = []
    for number, size in enumerate(sizes):
        if torch := sys.modules.get("torch"):  # It cannot draw from `rng`.
            torch.default_generator.manual_seed(int(torch_seeds.integers(2**32)))
        with (
            instructors_code(f"The generator {group.name} of {exercise.name} raised"),
            exercise.home.entered(),
            _noting(exercise) as constructions,
        ):
            draws = (group.generator(rng, size) for _ in range(_ATTEMPTS))
            drawn = next((draw for draw in draws if draw is not None), None)
            if drawn is None:
                raise ValueError(f"it returned None {_ATTEMPTS} times in a row at size {size}")
        position = exercise.groups.index(group) if group in exercise.groups else group.name
        key = f"{stream}/{position}/{number}"
        case = _case(exercise, key, group.title, group.role, drawn, constructions)
        is_repeat = case.has_no_arguments and any(each.has_no_arguments for each in cases)
        if case.inputs_key not in taken and not is_repeat:
            cases.append(case)
    return cases


def _case(
    exercise: Exercise,
    key: str,
    group: str,
    role: Role,
    drawn: Any,
    constructions: Constructions | None = None,
) -> Case:
    args = drawn if type(drawn) is tuple else (drawn,)
    is_script = len(args) == 1 and isinstance(args[0], Script)
    if not is_script and exercise.is_property:  # It is read, and only a script can do that.
        reading = Script(*args)
        reading.check(getattr(reading.variable(*args), str(exercise.address.method)))
        args, is_script = (reading,), True
    script = args[0] if is_script else Script(*args)
    if not is_script:
        script.check(script.call(*args))
    if method := exercise.address.method:
        _aim_at_method(script, exercise.subject, method, is_script=is_script)
    case = Case(exercise, f"{exercise.name}/{key}", group, role, script, is_script)
    case.constructions = exercise.home.constructions | (constructions or {})
    with (
        instructors_code(f"A case for {case.description()} cannot be used"),
        exercise.home.entered(),
    ):
        if not any(call.checked for call in case.calls):
            raise ValueError("its Script checks nothing")
    return with_same_weights(case)


def _aim_at_method(script: Script, owner: type, method: str, *, is_script: bool) -> None:
    """In a script, `call` makes an object of the class, unless it is given one as `self`."""
    for step in (step for step in script.steps if step.calls_the_exercise):
        if not is_script or (step.args and isinstance(step.args[0], owner)):
            step.method = method


@contextmanager
def _noting(exercise: Exercise) -> Iterator[Constructions]:
    noted: Constructions = {}
    is_wanted = exercise.takes_instances
    with noting_constructions(noted, exercise.home.owns) if is_wanted else nullcontext():
        yield noted


def _prepared(cases: list[Case], scored: list[Case]) -> list[Case]:
    """Work out now what the cases expect, so that a fault in the course stops grading early."""
    answer_with_changed_arguments(cases, scored)
    tiny_size = scored[0].tiny_size if scored and cases is not scored else tiny_size_in(scored)
    for case in cases:
        case.tiny_size = tiny_size
        _check_the_rule(case)
    is_method = scored and scored[0].exercise.address.method
    if is_method and all(case.reference_answer is None for case in scored):
        raise GraderError(
            f"{scored[0].exercise.name} returns nothing, so any code would pass. Draw a Script "
            "that calls it, and then checks an attribute or another method."
        )
    return cases


def _check_the_rule(case: Case) -> None:
    answer = case.reference_answer
    has_rule = case.exercise.pattern or case.exercise.rule
    if has_rule and (difference := case.difference(answer)):
        statements, expression = source_of(case)
        raise GraderError(
            f"The rule for {case.description()} rejects the reference's own answer: "
            f"{difference}.\n" + "\n".join([*statements, expression])[:2000]
        )
