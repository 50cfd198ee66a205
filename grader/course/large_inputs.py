"""Drawing the large inputs that a `within` rule times the code on."""

from dataclasses import replace

from grader.course.authoring import CaseGroup, Exercise, Generator
from grader.course.cases import Case
from grader.course.drawing import LARGEST, Stream, _draw, _prepared


def large_cases(
    exercise: Exercise, generator: Generator, seed: int, stream: Stream, count: int
) -> list[Case]:
    name = getattr(generator, "__name__", "on")
    group = CaseGroup(name, "A large input", "edge", generator, count)
    with_group = replace(exercise, groups=[*exercise.groups, group])
    cases = _draw(with_group, group, seed, stream, [LARGEST] * count)
    return _prepared(cases, cases)
