"""Small masters in each tool's format, and students' copies of them."""

import copy
import json
import textwrap


def cell(kind, source, printed=None, **metadata):
    made = {"cell_type": kind, "source": textwrap.dedent(source).strip(), "metadata": metadata}
    outputs = [{"output_type": "execute_result", "data": {"text/plain": printed}}]
    return made | ({"outputs": outputs if printed else []} if kind == "code" else {})


def marked(kind, grade_id, source, points=None, **marks):
    graded = {} if points is None else {"grade": True, "points": points}
    return cell(kind, source, nbgrader={"grade_id": grade_id, **graded, **marks})


def question(settings, prompt, solution, *tests):
    return [
        cell("raw", f"# BEGIN QUESTION\n{settings}"),
        cell("markdown", prompt),
        *(cell("raw", "# BEGIN SOLUTION"), solution, cell("raw", "# END SOLUTION")),
        *([cell("raw", "# BEGIN TESTS"), *tests, cell("raw", "# END TESTS")] if tests else []),
        cell("raw", "# END QUESTION"),
    ]


def notebook(cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def answered(released, *answers):
    """Return the released cells with the blanks filled in, in order. None leaves one as it is."""
    cells = copy.deepcopy(json.loads(released)["cells"])
    blanks = "YOUR CODE HERE", "YOUR ANSWER HERE", "...", "Type your answer"
    waiting = [each for each in cells if any(b in "".join(each["source"]) for b in blanks)]
    for each, answer in zip(waiting, answers, strict=True):
        each["source"] = each["source"] if answer is None else answer
    return cells


FUNCTIONS = [
    cell("markdown", "# Cubes\n\nWrite `cubes`. ![A cube](cube.png)"),
    marked("code", "given", "LIMIT = 4\ndef check(a, b):\n    assert a == b", locked=True),
    marked(
        "code",
        "cubes",
        """
        def cubes(n):
            ### BEGIN SOLUTION
            if n < 1:
                raise ValueError(n)
            return [k**3 for k in range(1, n + 1)]
            ### END SOLUTION
        """,
        solution=True,
    ),
    marked(
        "code",
        "values",
        """
        from nose.tools import assert_equal
        assert_equal(cubes(2), [1, 8])
        ### BEGIN HIDDEN TESTS
        check(cubes(31)[-1], 29791)
        ### END HIDDEN TESTS
        """,
        points=2,
    ),
    cell("markdown", "Now add them up, with `cubes`."),
    marked("code", "total", "def total(n):\n    return sum(cubes(n))", solution=True),
    marked("code", "sum", "assert_equal(total(LIMIT), 100)", points=1),
    marked(
        "code",
        "reuses",
        """
        kept = cubes
        del cubes
        try:
            total(1)
        except NameError:
            pass
        else:
            raise AssertionError("total does not use cubes")
        finally:
            cubes = kept
        """,
        points=1,
    ),
    marked("code", "partial", "(total(1) == 1) + (total(2) == 9)", points=2),
    marked("code", "auto", "### AUTOTEST total(3)\n### HASHED AUTOTEST total(5)", points=1),
    marked(
        "code",
        "source",
        "### BEGIN HIDDEN TESTS\nimport inspect\nassert 'sum' in inspect.getsource(total), 'SECRET'"
        "\n### END HIDDEN TESTS",
        points=1,
    ),
]
ESSAY = [
    cell("markdown", "Why is the sum of the first cubes always a square?"),
    marked("markdown", "why", "It is the square of a triangle.", points=3, solution=True),
]
CUBES = "def cubes(n):\n    return [k * k * k for k in range(1, n + 1)]"
TOTAL = "def total(n):\n    return sum(cubes(n))"

RAIN = [
    cell("raw", "# ASSIGNMENT CONFIG\nfiles: [rain.csv]\ngenerate: {seed: 7}"),
    cell("code", "import numpy as np\nimport pandas as pd"),
    *question(
        "name: load\npoints: [1, 3]",
        "Load the table, without its gaps.",
        cell("code", 'rain = pd.read_csv("rain.csv").dropna()  # SOLUTION'),
        cell("code", "len(rain) == 3", "True"),
        cell("code", "# HIDDEN\nnp.isclose(rain['mm'].sum(), 61.25)", "True"),
    ),
    *question(
        "name: mean",
        "Find the mean.",
        cell("code", "result = rain['mm'].sum() / len(rain)  # SOLUTION"),
        cell("code", "assert 20 < result < 21"),
    ),
    *question(
        "name: draw\npoints: 2",
        "Draw a day. The name is used again.",
        cell(
            "code",
            "size = 1000  # SOLUTION NO PROMPT\nresult = np.random.randint(size)  # SOLUTION",
        ),
        cell("code", '""" # BEGIN TEST CONFIG\nhidden: true\n""" # END TEST CONFIG\nresult', "175"),
    ),
    *question(
        "name: why\nmanual: true\npoints: 2",
        "Why are there gaps?",
        cell("markdown", "The gauge froze."),
    ),
]
RAIN_CSV = "day,mm\n1,10.25\n2,\n3,20\n4,31\n"
RAIN_ANSWERS = (
    'rain = pd.read_csv("rain.csv").dropna()',
    "result = rain.mm.sum() / len(rain)",
    "result = np.random.randint(1000)",
    "It was broken.",
)
