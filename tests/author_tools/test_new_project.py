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


def test_what_only_the_answers_use_or_write_is_kept_from_students(make_course, run_grader):
    solution = """
        import numpy as np

        class Model:
            def cost(self, values: list[float]):
                # *** START CODE HERE ***
                return self._outer(values) + given(values)
                # *** END CODE HERE ***

            def _outer(self, values): return self._inner(values) + 111
            def _inner(self, values): return sum(values) * 222

        def given(values): return len(values) * 333

        def main():
            np.savetxt("best.txt", [Model().cost(np.loadtxt("table.txt"))])
    """
    course = make_course({"mine/fit.py": solution, "mine/best.txt": "9", "mine/table.txt": "1 2"})

    said = run_grader("new", "hw", "--from", "mine", cwd=course).stdout
    run_grader("release", "hw", cwd=course)

    template = course / "student_template/hw"
    text = (template / "fit.py").read_text()
    assert [each in text for each in ("111", "222", "333")] == [False, False, True]
    assert "students would be given: given in fit.py." in said
    assert [each.name for each in template.glob("*.txt")] == ["table.txt"]
