"""Otter, nbgrader, check50 and pytest, each set up to make the same 170 checks on `knn`.

Ten exercises earn a point each; a function must pass the worked example and 20 tie-free cases.
Each peer gets its own environment, through `uv`. Only its grading and feedback are timed.
"""

import csv
import json
import math
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import indent
from xml.etree import ElementTree

# The student. `own` is renamed for each one, so that no two share the text of any function.

SIGNATURE = '(X_train, y_train, x, k, metric="euclidean")'
SOLUTION = {
    "euclidean_distance": """def euclidean_distance(a, b):
    own = np.asarray(a) - np.asarray(b)
    return np.sqrt(np.sum(own ** 2))""",
    "manhattan_distance": """def manhattan_distance(a, b):
    own = np.asarray(a) - np.asarray(b)
    return np.sum(np.abs(own))""",
    "hamming_distance": """def hamming_distance(a, b):
    own = np.asarray(a) != np.asarray(b)
    return int(np.sum(own))""",
    "standardize": """def standardize(X_train, X_test):
    mean = X_train.mean(axis=0)
    own = np.where(np.ptp(X_train, axis=0) == 0, 1.0, X_train.std(axis=0))
    return (X_train - mean) / own, (X_test - mean) / own""",
    "knn_classify": f"""def neighbours(X_train, x, k, metric):
    distance = dict(euclidean=euclidean_distance, manhattan=manhattan_distance,
                    hamming=hamming_distance)[metric]
    own = np.array([distance(row, x) for row in X_train], dtype=float)
    order = np.argsort(own, kind="stable")[:k]
    return order, own[order]


def knn_classify{SIGNATURE}:
    own, _ = neighbours(X_train, x, k, metric)
    labels, counts = np.unique(y_train[own], return_counts=True)
    return labels[np.argmax(counts)]""",
    "knn_regress": f"""def knn_regress{SIGNATURE}:
    own, _ = neighbours(X_train, x, k, metric)
    return np.mean(y_train[own])""",
    "weighted_knn_classify": f"""def weighted_knn_classify{SIGNATURE}:
    own, distances = neighbours(X_train, x, k, metric)
    weights = distances == 0 if (distances == 0).any() else 1 / distances
    votes = dict()
    for label, weight in zip(y_train[own], weights):
        votes[label] = votes.get(label, 0.0) + weight
    return max(votes, key=votes.get)""",
    "voronoi_cells": """def voronoi_cells(X_train, points):
    return [int(np.argmin(((X_train - own) ** 2).sum(axis=1))) for own in points]""",
    "LABEL_A": 'LABEL_A = "-"',
    "LABEL_B": 'LABEL_B = "+"',
}
FULL_MARKS = len(SOLUTION)


def write_submissions(folder, n, form):
    """Write `s001/knn.ipynb` ('notebook') or `knn.py` ('module') onwards; return the files."""
    name = {"notebook": "knn.ipynb", "module": "knn.py"}[form]
    paths = []
    for i in range(1, n + 1):
        sources = [
            "import numpy as np",
            *(s.replace("own", f"value{i}") for s in SOLUTION.values()),
        ]
        text = notebook(map(cell, sources)) if form == "notebook" else "\n\n\n".join(sources) + "\n"
        paths.append(write(Path(folder, f"s{i:03}", name), text))
    return paths


def cell(source, kind="code", **metadata):
    code = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": metadata, "source": source, **code}


def notebook(cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [{**c, "id": f"cell-{i}"} for i, c in enumerate(cells)]
    head = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    return json.dumps({**head, "cells": cells}, indent=1)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


# The instructor. The reference is plain Python and shares nothing with the student's code.

DISTANCE = {
    "euclidean": math.dist,
    "manhattan": lambda a, b: sum(abs(p - q) for p, q in zip(a, b, strict=False)),
    "hamming": lambda a, b: sum(p != q for p, q in zip(a, b, strict=False)),
}


def draw_case(name, rng):
    """Return (arguments, expected value), or None where the draw has a tie."""
    n, d, k, metric = (
        rng.randint(8, 30),
        rng.randint(2, 5),
        rng.randint(1, 7),
        rng.choice([*DISTANCE]),
    )

    def rows(count, coarse=False):
        pick = (
            (lambda: float(rng.randint(0, 2))) if coarse else (lambda: round(rng.uniform(-5, 5), 3))
        )
        return [[pick() for _ in range(d)] for _ in range(count)]

    if name.endswith("_distance"):
        pair = [rng.choices("abc", k=d) for _ in "ab"] if name == "hamming_distance" else rows(2)
        return pair, DISTANCE[name.removesuffix("_distance")](*pair)
    if name == "standardize":
        train, test = [[*row, 2.0] for row in rows(n)], [[*row, 3.0] for row in rows(4)]
        scales = [
            (statistics.fmean(c), statistics.pstdev(c) or 1) for c in zip(*train, strict=False)
        ]
        return [train, test], [
            [(v - m) / s for v, (m, s) in zip(r, scales, strict=False)] for r in train + test
        ]
    if name == "voronoi_cells":
        train, points = rows(n), rows(10)
        ranks = [sorted((math.dist(p, row), i) for i, row in enumerate(train)) for p in points]
        tied = any(r[1][0] - r[0][0] < 1e-6 for r in ranks)
        return None if tied else ([train, points], [r[0][1] for r in ranks])
    x, *train = rows(n + 1, coarse=metric == "hamming")
    y = [rng.uniform(0, 9) if name == "knn_regress" else rng.choice("abc") for _ in train]
    ranked = sorted((DISTANCE[metric](row, x), label) for row, label in zip(train, y, strict=False))
    if ranked[k][0] - ranked[k - 1][0] < 1e-6:
        return None
    if name == "knn_regress":
        return [train, y, x, k, metric], statistics.fmean(label for _, label in ranked[:k])
    votes = Counter({None: 0})
    for distance, label in ranked[:k]:
        weight = distance == 0 if ranked[0][0] == 0 else 1 / distance
        votes[label] += weight if name.startswith("weighted") else 1
    (winner, most), (_, second) = votes.most_common(2)
    return None if most - second < 1e-6 else ([train, y, x, k, metric], winner)


CLOSE = "np.testing.assert_allclose({}, {}, rtol=1e-6, atol=1e-9)"
EQUAL = "assert {} == {}"
WORKED = {  # how to compare, the worked example's arguments, its answer
    "euclidean_distance": (CLOSE, "A, np.array([2.0, 2.0])", "2 ** 0.5"),
    "manhattan_distance": (CLOSE, "A, np.array([2.0, 2.0])", "2"),
    "hamming_distance": (EQUAL, "A, B", "1"),
    "standardize": (
        CLOSE.replace("{}", "np.vstack({})", 1),
        "X, X[:2]",
        "(np.vstack([X, X[:2]]) - [9 / 8, 1]) / np.sqrt([71 / 64, 3 / 4])",
    ),
    "knn_classify": (EQUAL, "X, Y, A, 3", '"-"'),
    "knn_regress": (CLOSE, "X, np.arange(8.0), A, 3", "11 / 3"),
    "weighted_knn_classify": (EQUAL, "X, Y, B, 3", '"+"'),
    "voronoi_cells": (
        EQUAL.format("list({})", "{}"),
        "X, np.array([[0.1, 0.1], [2.9, 1.2]])",
        "[0, 7]",
    ),
}
IMPORTS = "import numpy as np\nfrom cases import A, B, X, Y, hidden"
CASES_MODULE = """import functools, json, pathlib
import numpy as np

X = np.array([[0, 0], [1, 0], [2, 0], [2, 2], [0, 1], [0, 2], [1, 2], [3, 1]], dtype=float)
Y, A, B = np.array(list("++++----")), np.array([1.0, 1.0]), np.array([2.0, 1.0])
STORED = pathlib.Path(__file__).with_name("hidden.json")
load = functools.cache(lambda: json.loads(STORED.read_text()))


def hidden(name):
    for args, want in load()[name]:
        yield [np.array(a) if isinstance(a, list) else a for a in args], want
"""


def write_cases(folder):
    rng, cases = random.Random(0), {name: [] for name in WORKED}
    for name, kept in cases.items():
        while len(kept) < 20:
            kept += filter(None, [draw_case(name, rng)])
    write(folder / "hidden.json", json.dumps(cases))
    write(folder / "cases.py", CASES_MODULE)


def checks(name, prefix=""):
    """Return the source of an exercise's visible check, if it has one, and of its hidden one."""
    if name not in WORKED:
        return "", EQUAL.format(prefix + name, SOLUTION[name][-3:])
    compare, args, want = WORKED[name]
    loop = f'for args, want in hidden("{name}"):\n    ' + compare.format(
        f"{prefix}{name}(*args)", "want"
    )
    return compare.format(f"{prefix}{name}({args})", want), loop


def body(*parts):
    return indent("\n".join(filter(None, parts)), "    ")


def marked_solution(name):
    if name not in WORKED:
        return SOLUTION[name] + "  # SOLUTION"
    return f"### BEGIN SOLUTION\n{SOLUTION[name]}\n### END SOLUTION"


# The peers. Each authors and collects (untimed), grades (timed), then reads back its own scores.


class Peer:
    form = "module"

    def __init__(self, venv, root, jobs):
        self.root, self.jobs = root, jobs
        self.env = {
            **os.environ,
            "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "OPENBLAS_NUM_THREADS": "1",  # Idle BLAS threads would be billed to the peer.
            "PYTHONDONTWRITEBYTECODE": "",
            "CHECK50_WORKERS": "1",  # Two students at once beat two checks at once.
            **dict.fromkeys(
                ["TMPDIR", "IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "CHECK50_PATH"],
                str(root / "scratch"),
            ),
        }
        (root / "scratch").mkdir(parents=True, exist_ok=True)

    def run(self, *command, cwd=None):
        done = subprocess.run(
            [*map(str, command)],
            cwd=cwd or self.root,
            env=self.env,
            text=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if done.returncode:
            sys.exit(
                f"{command[0]} failed in {cwd or self.root}:\n{(done.stdout + done.stderr)[-3000:]}"
            )
        return done.stdout

    def collect(self, paths):
        pass

    def grade(self, paths):
        """One process for each student, unless the peer has a `worker` that can stay loaded."""
        with ThreadPoolExecutor(self.jobs) as pool:
            if hasattr(self, "worker"):
                shares = filter(None, (paths[i :: self.jobs] for i in range(self.jobs)))
                list(pool.map(lambda share: self.run("python", "-c", self.worker, *share), shares))
            else:
                list(pool.map(lambda path: self.run(*self.command(), cwd=path.parent), paths))


class Otter(Peer):
    form, requires = "notebook", ["otter-grader==7.0.0", "ipykernel"]
    worker = """import os, sys
from otter.run import main
for path in sys.argv[1:]:
    main(path, autograder="autograder.zip", output_dir=os.path.dirname(path), no_logo=True)
"""

    def author(self):
        write_cases(self.root)
        config = (
            "# ASSIGNMENT CONFIG\ngenerate: {show_hidden: true}\nexport_cell: false\n"
            "files: [cases.py]\nautograder_files: [hidden.json]\ntests: {ok_format: false}"
        )
        cells = [cell(config, "raw"), cell(IMPORTS)]
        for name in SOLUTION:
            cells += [
                cell(f"# BEGIN QUESTION\nname: {name}", "raw"),
                cell("# BEGIN SOLUTION", "raw"),
                cell(marked_solution(name).replace("###", "#")),
                cell("# END SOLUTION", "raw"),
                cell("# BEGIN TESTS", "raw"),
            ]
            for points, check in enumerate(checks(name)):
                settings = f"points: {points}\nhidden: {bool(points)}"
                head = f'""" # BEGIN TEST CONFIG\n{settings}\n""" # END TEST CONFIG'
                test = f"def test_{points}({name}):\n{body(IMPORTS, check)}\n"
                test += f"test_{points}({name})  # IGNORE"
                cells += [cell(f"{head}\n{test}")] if check else []
            cells += [cell("# END TESTS", "raw"), cell("# END QUESTION", "raw")]
        write(self.root / "knn.ipynb", notebook(cells))
        self.run("otter", "assign", "knn.ipynb", "dist", "--no-pdfs")
        shutil.copy(next(self.root.glob("dist/autograder/*.zip")), self.root / "autograder.zip")

    def scores(self, paths):
        results = (json.loads(path.with_name("results.json").read_text()) for path in paths)
        return [sum(test.get("score", 0) for test in result["tests"]) for result in results]


class Nbgrader(Peer):
    form, requires = "notebook", ["nbgrader==0.9.6"]
    worker = """import pathlib, sys
from nbgrader.converters import Autograde, GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config
config = Config({"Execute": {"shutdown_kernel": "immediate"}})  # A graceful one can stall.
course = CourseDirectory(assignment_id="knn", course_id="ml")
for step in Autograde, GenerateFeedback:
    converter = step(coursedir=course, config=config)
    for path in sys.argv[1:]:
        course.student_id = pathlib.Path(path).parent.name
        converter.start()
    course.ignore = [*course.ignore, "hidden.json"]
"""

    def author(self):
        def marked(source, grade_id, solution, **points):
            return cell(
                source,
                nbgrader=dict(
                    schema_version=3,
                    grade_id=grade_id,
                    solution=solution,
                    grade=not solution,
                    locked=not solution,
                    task=False,
                    **points,
                ),
            )

        write_cases(self.root / "source/knn")
        cells = [cell("import numpy as np")]
        for name in SOLUTION:
            visible, loop = checks(name)
            test = f"{IMPORTS}\n{visible}\n### BEGIN HIDDEN TESTS\n{loop}\n### END HIDDEN TESTS"
            cells += [
                marked(f"### BEGIN SOLUTION\n{SOLUTION[name]}\n### END SOLUTION", name, True),
                marked(test, f"test_{name}", False, points=1),
            ]
        write(self.root / "source/knn/knn.ipynb", notebook(cells))
        write(self.root / "nbgrader_config.py", 'c.CourseDirectory.course_id = "ml"\n')
        self.run("nbgrader", "generate_assignment", "knn", "--CourseDirectory.ignore=hidden.json")

    def collect(self, paths):
        """Type each student's cells into the released notebook, whose cell ids nbgrader needs."""
        for path in paths:
            answers = iter(json.loads(path.read_text())["cells"])
            released = json.loads((self.root / "release/knn/knn.ipynb").read_text())
            for slot in released["cells"]:
                if not slot["metadata"].get("nbgrader", {}).get("grade"):
                    slot["source"] = next(answers)["source"]
            write(
                self.root / "submitted" / path.parent.name / "knn/knn.ipynb", json.dumps(released)
            )

    def scores(self, paths):
        self.run("nbgrader", "export")
        rows = csv.DictReader((self.root / "grades.csv").read_text().splitlines())
        score = {
            row["student_id"]: float(row["score"])
            for row in rows
            if (self.root / "feedback" / row["student_id"] / "knn/knn.html").exists()
        }
        return [score.get(path.parent.name) for path in paths]


class Check50(Peer):
    requires = ("check50==3.5.0",)

    def author(self):
        write_cases(self.root / "checks")
        write(
            self.root / "checks/.cs50.yml",
            'check50:\n  files:\n    - !exclude "*"\n    - !require knn.py\n',
        )
        # check50 treats any exception but its own Failure as a crash of the check.
        parts = [
            "import sys, check50, check50.py\nsys.path.append(str(check50.internal.check_dir))",
            IMPORTS,
            '@check50.check()\ndef imports():\n    """knn.py imports"""\n'
            '    check50.py.import_("knn.py")',
        ]
        for name in SOLUTION:
            parts.append(
                f'@check50.check(imports)\ndef {name}():\n    """{name} is correct"""\n'
                f'    knn = check50.py.import_("knn.py")\n    try:\n'
                f"{body(body(*checks(name, 'knn.')))}\n"
                "    except AssertionError as error:\n"
                '        raise check50.Failure(str(error) or "wrong answer")'
            )
        write(self.root / "checks/__init__.py", "\n\n\n".join(parts) + "\n")

    def command(self):  # --dev implies --offline: no upload, no download and no version check.
        return [
            "check50",
            "--dev",
            self.root / "checks",
            "--log-level",
            "warning",
            "-o",
            "json",
            "html",
            "--output-file",
            "results.json",
        ]

    def scores(self, paths):
        results = (
            json.loads(path.with_name("results.json").read_text())["results"] for path in paths
        )
        return [
            sum(c["passed"] is True for c in result if c["name"] in SOLUTION) for result in results
        ]


class Pytest(Peer):
    requires = ("pytest==9.2.0",)

    def author(self):
        write_cases(self.root / "tests")
        write(self.root / "tests/pytest.ini", "[pytest]\n")
        tests = [f"def test_{name}():\n{body(*checks(name, 'knn.'))}" for name in SOLUTION]
        write(
            self.root / "tests/test_knn.py",
            "\n\n\n".join([f"import knn\n{IMPORTS}", *tests]) + "\n",
        )

    def command(self):
        return [
            "python",
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            "--junitxml=results.xml",
            self.root / "tests/test_knn.py",
        ]

    def scores(self, paths):
        results = (ElementTree.parse(path.with_name("results.xml")) for path in paths)
        return [sum(len(case) == 0 for case in result.iter("testcase")) for result in results]


PEERS = {"otter": Otter, "nbgrader": Nbgrader, "check50": Check50, "pytest": Pytest}


def install(venv, requires):
    stamp, wanted = venv / "installed.txt", [*requires, "numpy"]
    if not stamp.exists() or stamp.read_text().split() != wanted:
        shutil.rmtree(venv, ignore_errors=True)
        subprocess.run(["uv", "venv", "-q", "--no-project", "-p", sys.executable, venv], check=True)
        subprocess.run(
            ["uv", "pip", "install", "-q", "--compile-bytecode", "-p", venv, *wanted], check=True
        )
        stamp.write_text(" ".join(wanted))


def clocks():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), children.ru_utime + children.ru_stime


def pytest_seconds(tests, paths, root):
    """Return the CPU time of a process of our own pytest for each student, after a warm-up."""
    peer = Peer(Path(sys.prefix), root, jobs=2)
    peer.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # As if nothing else were installed.
    copy = shutil.copytree(tests.parent, root / tests.stem)
    write(copy / "pytest.ini", "[pytest]\nmarkers = points\n")
    peer.command = lambda: [*Pytest.command(peer)[:-1], copy / tests.name]
    peer.grade(paths[:1])
    _, before = clocks()
    peer.grade(paths[1:])  # It stops the benchmark if a test fails.
    return (clocks()[1] - before) / len(paths[1:])


def measure(name, students, work, jobs=2):
    """Return the result line as a dict. Replaces `work/run-NAME` and keeps `work/venv-NAME`."""
    kind, work = PEERS[name], Path(work).resolve()
    venv, root = work / f"venv-{name}", work / f"run-{name}"
    install(venv, kind.requires)
    shutil.rmtree(root, ignore_errors=True)
    peer = kind(venv, root, jobs)
    peer.author()
    *paths, warm_up = write_submissions(root / "students", students + 1, peer.form)
    peer.collect([*paths, warm_up])
    peer.grade([warm_up])
    before = clocks()
    peer.grade(paths)
    wall, cpu = (round(end - start, 3) for start, end in zip(before, clocks(), strict=False))
    if (scores := peer.scores(paths)) != [FULL_MARKS] * students:
        sys.exit(f"{name}: every score should be {FULL_MARKS}, got {scores}")
    version = kind.requires[0].partition("==")[2]
    return {"peer": name, "version": version, "students": students, "wall_s": wall, "cpu_s": cpu}
