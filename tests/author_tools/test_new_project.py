"""`grader new` on a solution that is a folder."""

import pytest

from grader.records.submission import Work

FUNCTION = """
def total(values: list[float]):
    def square(x):
        return x * x

    return sum(map(square, values))
"""
METHOD = """
class Squares:
    def total(self, values: list[float]):
        def square(x):
            return x * x

        return sum(map(square, values))
"""


@pytest.mark.parametrize(
    ("solution", "name"),
    [(FUNCTION, "total"), (METHOD, "Squares.total")],
    ids=["function", "method"],
)
def test_a_nested_def_is_drafted_as_part_of_what_holds_it(
    make_course, run_grader, grade, solution, name
):
    course = make_course({"mine/sums.py": solution})

    done = run_grader("new", "hw", "--from", "mine", cwd=course)

    def credit(source):
        outcomes = grade("hw", Work(files={"sums.py": source.encode()}), course).result.outcomes
        return {each.name: each.credit for each in outcomes}

    assert done.returncode == 0, done.stderr
    assert credit(solution.replace("square", "helper")) == {name: 1}
    assert credit(solution.replace("x * x", "x + x"))[name] < 1
