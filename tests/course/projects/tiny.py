"""A small project, with a second assignment that has the same package name."""

import io
import json
import re
import textwrap
import zipfile

PROJECT = {
    "tiny/__init__.py": "from .maths import double\n",
    "tiny/maths.py": """
        def double(x):
            # BEGIN SOLUTION
            return 2 * x
            # END SOLUTION


        def size(x):
            ### BEGIN SOLUTION
            return abs(x) + 1
            ### END SOLUTION
    """,
    "tiny/text.py": """
        # BEGIN SOLUTION
        def _secret_helper(text):
            return len(text)
        # END SOLUTION


        def size(text):
            total = 0
            # BEGIN SOLUTION
            total = _secret_helper(text)
            # END SOLUTION
            return total


        # BEGIN SOLUTION
        LONGEST = 731
        # END SOLUTION
    """,
    "tiny/base.py": """
        from collections import namedtuple
        from pathlib import Path

        Point = namedtuple("Point", "x y")


        class Base:
            def bonus(self):
                return int(Path(__file__).with_name("bonus.txt").read_text())


        class Graph:
            def __init__(self, weights, cost=lambda weight: weight):
                self.weights, self.cost, self.loop = weights, cost, self

            def edges(self):
                return [self.cost(weight) for weight in self.loop.weights]


        def same(a, b):
            return a == b
    """,
    "tiny/bonus.txt": "3",
    "tiny/model.py": """
        from tiny import double
        from tiny.base import Base


        class Counter(Base):
            def __init__(self, start):
                self.total = start

            def add(self, x):
                # BEGIN SOLUTION
                self.total += double(x)
                return self.total
                # END SOLUTION

            def add_all(self, xs):
                # BEGIN SOLUTION
                for x in xs:
                    self.add(x)
                return self.total + self.bonus()
                # END SOLUTION

            def given(self):
                return "given"


        def weigh(graph, point):
            from tiny.base import Point  # Imported only when it is called.

            # BEGIN SOLUTION
            return sum(graph.edges()) * Point(*point).x + point.y
            # END SOLUTION


        def running(xs):
            # BEGIN SOLUTION
            for number in range(len(xs)):
                yield sum(xs[: number + 1])
            # END SOLUTION
    """,
}
PROJECT = {path: textwrap.dedent(text).lstrip() for path, text in PROJECT.items()}

EXERCISES = """
    from grader import Script, exercise, typed_in
    from tiny import base, maths, model, text

    def numbers(rng, size):
        return rng.integers(1, 999, size + 1).tolist()

    exercise(maths.double, points=1)(lambda rng, size: numbers(rng, 0)[0])
    exercise(maths.size, points=1)(lambda rng, size: int(rng.integers(-999, 999)))
    exercise(text.size, points=1)(lambda rng, size: "".join(map(str, numbers(rng, size))))
    typed_in(text, "LONGEST", "The longest", points=1)

    @exercise(model.Counter.add, points=1)
    def add(rng, size):
        script = Script()
        counter = script.call(size)
        for x in numbers(rng, 1):
            script.check(counter.add(x))
        return script

    @add.mistake("Double it first.")
    def not_doubled(self, x):
        self.total += x
        return self.total

    @exercise(model.Counter.add_all, points=1)
    def add_all(rng, size):
        return model.Counter(size), numbers(rng, size)

    @exercise(model.weigh, points=1)
    def weigh(rng, size):
        graph = base.Graph([1])
        graph.weights = numbers(rng, size)
        return graph, base.Point(*numbers(rng, 1))

    @exercise(model.running, points=1)
    def running(rng, size):
        script = Script()
        sums = script.call(numbers(rng, size + 1))
        script.check(next(sums))
        script.check(script.apply(len, script.apply(list, sums)))
        return script
"""

TESTS = """
    import pytest
    import tiny.maths
    from tiny import base
    from tiny.model import running

    @pytest.mark.points(1)
    def test_double():
        assert base.same(tiny.double(4), 8) and tiny.maths.size(-1) == 2

    @pytest.mark.points(1)
    def test_running():
        assert list(running([1, 2])) == [1, 3]
"""

ONE_FILE = """
    class Shape:
        def describe(self):
            return f"area {self.area()}"


    class Square(Shape):
        def __init__(self, side):
            self.side = side

        def area(self):
            # BEGIN SOLUTION
            return self.side * self.side
            # END SOLUTION

        def volume(self):
            result = None
            # BEGIN SOLUTION
            result = self.area() * self.side
            # END SOLUTION
            return result
"""

FILES = {
    **{f"reference/one/{path}": text for path, text in PROJECT.items()},
    "assignments/one/assignment.yaml": "title: One",
    "assignments/one/exercises.py": EXERCISES,
    "assignments/one/test_one.py": TESTS,
    "assignments/one/questions.yaml": """
        - {name: Q_TWO, kind: number, title: Two, points: 1, prompt: What is 1 + 1?, answer: 2,
           why: Count them.}
    """,
    "reference/two/tiny/__init__.py": "",
    "reference/two/tiny/base.py": "FACTOR = 3\n",
    "reference/two/tiny/maths.py": """
        def triple(x):
            from tiny.base import FACTOR

            # BEGIN SOLUTION
            return FACTOR * x
            # END SOLUTION
    """,
    "assignments/two/assignment.yaml": "title: Two",
    "assignments/two/exercises.py": """
        from grader import exercise
        from tiny import maths

        exercise(maths.triple, points=1)(lambda rng, size: int(rng.integers(999)))
    """,
    "reference/shapes.py": ONE_FILE,
    "assignments/shapes/assignment.yaml": "title: Shapes",
    "assignments/shapes/exercises.py": """
        from grader import exercise
        from reference.shapes import Square

        for method in Square.area, Square.volume:
            exercise(method, points=1)(lambda rng, size: Square(int(rng.integers(2, 999))))
    """,
}

SOLVED = {path: re.sub(r".*(BEGIN|END) SOLUTION\n", "", text) for path, text in PROJECT.items()}
SOLVED["answers.py"] = "Q_TWO = 2\n"
EDITED = ["tiny/maths.py", "tiny/model.py", "tiny/text.py"]


def changed(path, old, new, files=SOLVED):
    assert old in files[path]
    return files | {path: files[path].replace(old, new)}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def notebook(*cells):
    """Each cell is a kind, a source and perhaps outputs."""
    keys = "cell_type", "source", "outputs"
    return json.dumps({"cells": [dict(zip(keys, cell, strict=False)) for cell in cells]})


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
