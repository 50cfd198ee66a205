"""No file of a project gives a solution or a held-out label away."""

import io
import json
import re
import tarfile

import numpy as np
import pytest

from grader.author_tools.release.exposure import exposed_solutions, files_as_they_are
from grader.author_tools.release.held_out import exposed_labels
from grader.author_tools.release.template import make_template
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.starters.prompts import prompted_code
from grader.errors import GraderError
from tests.course.projects import tiny
from tests.course.projects.tiny import notebook, zipped

TWO = {path: text for path, text in tiny.FILES.items() if "/two/" in path}
UNMARKED = "def triple(x):\n    from tiny.base import FACTOR\n    return FACTOR * x\n"
PRINTED = {"output_type": "stream", "name": "stdout", "text": "0.731"}


def tarred(name, text):
    buffer, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size = len(text)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture
def with_files(make_course):
    def load(files, settings=""):
        course = make_course(TWO | {"assignments/two/assignment.yaml": f"title: T\n{settings}"})
        tiny.write(course / "reference/two", files)
        return load_assignment(find_course(course), "two")

    return load


def exposed(assignment):
    files = files_as_they_are(assignment)
    return "\n".join([*exposed_solutions(assignment, files), *exposed_labels(assignment, files)])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tiny/maths_old.py", "def triple(x):\n    return x + x + x\n", "is a copy of"),
        ("scratch.py", UNMARKED.replace("x", "number"), "is a copy of"),
        ("NOTES.md", f"```\n{UNMARKED}```", "is a copy of"),
        ("old.zip", zipped({"a.zip": zipped({"maths.py": UNMARKED})}), "is a copy of"),
        ("old.tar.gz", tarred("a.py", "# BEGIN SOLUTION\n"), "holds a solution"),
        ("maths.pdf", b"%PDF-\0", "an export of tiny/maths.py"),
        ("net.py", "def f():\n    # YOUR CODE HERE\n    return 7\n", "line 3: this code answers"),
        ("fast.cpp", "/// BEGIN YOUR CODE\nx = 7;\n/// END YOUR CODE\n", "line 2: this code"),
        (
            "half.m",
            "% BEGIN SOLUTION\n% END SOLUTION\n% YOUR CODE HERE\nx = 7\n% END YOUR CODE\n",
            "line 4: this code",
        ),
        ("a2_solution.pdf", b"%PDF-\0", "a document of answers"),
        ("Answers/week1.md", "It is 7.", "a document of answers"),
        ("otter.py", "x = 7  # SOLUTION\n", "a line marked SOLUTION"),
        ("run.ipynb", notebook(("code", "f()", [PRINTED])), "has saved outputs"),
        ("try.ipynb", notebook(("code", UNMARKED)), "is a copy of"),
        ("ask.ipynb", notebook(("markdown", "Why?\n\n**Your Answer**: So.")), "cell 1 holds a"),
        ("cut.ipynb", '{"cells": [{"cell_type": "code", "source": "x', "is cut off"),
        (
            "half.ipynb",
            notebook(
                ("code", "# BEGIN SOLUTION\nx = 1\n# END SOLUTION"),
                ("code", "%time 1\n### START CODE HERE ###\ny = 2\n### END CODE HERE ###"),
            ),
            "cell 2, line 3: this code answers",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_with_a_solution_is_named_with_the_cause(with_files, name, content, cause):
    found = exposed(with_files({name: content}))

    assert name in found
    assert cause in found


def test_a_damaged_archive_is_named(with_files):
    cut_off = tarred("a.py", " ".join(map(str, range(9000))))[:-2000]

    with pytest.raises(GraderError, match=r"old\.tar\.gz: it cannot be unpacked"):
        exposed(with_files({"old.tar.gz": cut_off}))


def test_release_refuses_it_unless_the_author_lists_it(with_files):
    files = {"demo/run.ipynb": notebook(("code", "f()", [PRINTED]))}

    with pytest.raises(GraderError, match=r"demo/run\.ipynb has saved outputs"):
        make_template(with_files(files))
    assert "demo/run.ipynb" in make_template(with_files(files, "release_as_is: [demo]")).files


def test_an_exercise_that_was_never_marked_is_refused(make_course):
    exercises = """
        from grader import exercise, typed_in
        from tiny import more

        for function in more.forgotten, more.tries_theirs:
            exercise(function, points=1)(lambda rng, size: size)
        typed_in(more, "BEST", "The best", points=1)
    """
    more = """
        from tiny.maths import triple
        BEST = 731
        def forgotten(x): return x + 1
        def tries_theirs(x): return triple(x) + 1
    """
    files = {"assignments/two/exercises.py": exercises, "reference/two/tiny/more.py": more}

    found = exposed(load_assignment(find_course(make_course(TWO | files)), "two"))

    assert re.findall(r"(\w+) is an exercise", found) == ["forgotten", "BEST"]


def test_what_only_resembles_a_solution_is_released(with_files):
    files = {
        "tiny/__init__.py": "from . import example",
        "tiny/example.py": UNMARKED,
        "other.py": UNMARKED.replace("triple", "scale"),
        "maths_stub.py": "def triple(x):\n    # YOUR CODE HERE\n    raise NotImplementedError\n",
        "stub.cpp": "// YOUR CODE HERE\n  // Use a loop.\n\n// END YOUR CODE\n",
        "answers.csv": "question,answer\n",
        "solver.md": "",
        "later.py": '"""Look for\n# YOUR CODE HERE\n"""\n# TODO: implement caching\nx = 1\n',
        "blank.ipynb": notebook(("markdown", "*Your Answer*: *Fill this in*\n\nYour Explanation:")),
    }

    assert exposed(with_files(files)) == ""


def test_backups_caches_and_outputs_are_left_behind(with_files):
    worked = json.loads(
        notebook(
            ("code", "# BEGIN SOLUTION\nk = 731\n# END SOLUTION", [PRINTED]),
            ("markdown", "<!-- BEGIN SOLUTION -->\n731\n<!-- END SOLUTION -->"),
        )
    )
    litter = ["maths.py.bak", "maths.py.orig", "#maths.py#", "__pycache__/maths.cpython-311.pyc"]
    files = dict.fromkeys(litter, "731") | {
        "a.ipynb": json.dumps(worked | {"metadata": {"widgets": "731"}}),
        "report.tex": "% BEGIN SOLUTION\n731\n% END SOLUTION\n",
    }

    released = make_template(with_files(files)).files

    assert {"a.ipynb", "report.tex"} <= released.keys()
    assert [name for name in files if b"731" in released.get(name, b"")] == []


@pytest.mark.parametrize(
    ("prompt", "end"),
    [
        ('"*** YOUR CODE HERE ***"', None),
        ("### YOUR CODE HERE (~2 lines)", "### END YOUR CODE"),
        ("# BEGIN_YOUR_CODE", "# END_YOUR_CODE"),
        ("# *****START OF YOUR CODE (DO NOT DELETE)*****", "# *****END OF YOUR CODE*****"),
        ("#" * 20 + "\n    # TODO: Add.\n    " + "#" * 20, "#" * 20),
    ],
)
def test_the_answer_to_a_prompt_is_found_whole(prompt, end):
    answer = ["    # Twice.", "    if x:", "        x += x"]
    after = [f"    {end}", "    return x"] if end else []
    lines = ["def f(x):", *f"    {prompt}".split("\n"), *answer, *after, "y = 1"]

    [found] = prompted_code("\n".join(lines))

    assert [lines[number - 1] for number in found] == answer


@pytest.mark.parametrize(("target", "found"), [("self.cache", [range(3, 4)]), ("loss", [])])
def test_setting_an_attribute_to_none_is_an_answer(target, found):
    text = f"def clear(self):\n    # YOUR CODE HERE\n    {target} = None\n    # END YOUR CODE"

    assert prompted_code(text) == found


def test_an_answer_inside_a_list_is_found():
    text = "steps = [\n    # YOUR CODE HERE\n    flip,\n    # END YOUR CODE\n    scale,\n]\nx = 1"

    assert prompted_code(text) == [range(3, 4)]
    assert prompted_code(text.replace("flip,", "")) == []


CHALLENGE = {
    "assignments/race/assignment.yaml": "title: Race",
    "reference/race/model.py": """
        def fit_predict(X, y, X_test):
            # BEGIN SOLUTION
            return (X_test[:, 0] > 0).astype(int)
            # END SOLUTION
    """,
    "assignments/race/exercises.py": """
        import model, numpy as np
        from grader import scored

        X = np.random.default_rng(0).normal(size=(60, 2)).round(3)
        y = (X.sum(1) > 0).astype(int)
        test = np.arange(60) % 2 == 1

        @scored(model.fit_predict, points=1, credit={0.5: 0.0, 0.95: 1.0})
        def accuracy(fit_predict):
            return np.mean(fit_predict(X[~test], y[~test], X[test]) == y[test])
    """,
}
X = np.random.default_rng(0).normal(size=(60, 2)).round(3)
Y = (X.sum(1) > 0).astype(int)


def as_csv(*columns):
    return "".join(f"{','.join(map(str, row))}\n" for row in zip(*columns, strict=True))


def as_npz(**arrays):
    np.savez(buffer := io.BytesIO(), **arrays)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("path", "content", "is_leak"),
    [
        ("reference/race/key.csv", "id,label\n" + as_csv(range(30), Y[1::2]), True),
        ("reference/race/all.npz", as_npz(X=X, y=Y), True),
        ("assignments/race/data/all.csv", as_csv(*X.T, Y), True),
        ("reference/race/split.npz", as_npz(X=X[::2], y=Y[::2], X_test=X[1::2]), False),
    ],
    ids=["alone", "before the split", "in data", "training labels"],
)
def test_held_out_labels_are_found_in_released_data(make_course, path, content, is_leak):
    course = tiny.write(make_course(CHALLENGE), {path: content})

    found = exposed(load_assignment(find_course(course), "race"))

    assert (f"{path} holds the held-out labels" in found) == is_leak


def test_held_out_labels_are_found_in_the_names_of_folders(make_course):
    files = {f"reference/race/test/{label}/{n:02}.png": "" for n, label in enumerate(Y[1::2])}

    found = exposed(load_assignment(find_course(make_course(CHALLENGE | files)), "race"))

    assert "race/test/ holds the held-out labels" in found


def test_release_names_a_stray_file_however_much_data_there_is(make_course, run_grader):
    files = {f"reference/two/data/{number}.csv": "" for number in range(50)}
    course = make_course(TWO | files | {"reference/two/notes.txt": ""})

    assert "data/*.csv (50 files), notes.txt" in run_grader("release", cwd=course).stdout
