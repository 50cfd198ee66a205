"""The invented class of `examples/`, through the real command."""

import ast
import contextlib
import json
import re
import sys
from pathlib import Path
from unittest import mock

from grader.gradebook.book import Gradebook
from grader.policy.grades import student_grade
from grader.values.shown import shown

ROOT = Path(__file__).parents[2]

STATUSES = {
    "erm/emil": {"feature_dimension": "passed", "OnlineERM": "missing"},
    "erm/farah": {"squared_loss": "passed", "absolute_loss": "missing"},
    "id3/chloé": {"PLAY_GOLF_GAINS": "passed", "predict": "passed", "id3": "missing"},
    "id3/dev": {"one_r": "passed", "PLAY_GOLF_ROOT": "passed"},
    "id3/farah": {"entropy": "failed", "zero_r": "passed"},
    "knn/ben": {"manhattan_distance": "passed", "knn_classify": "passed"},
    "knn/dev": {"euclidean_distance": "passed", "knn_classify": "passed"},
    "knn/farah": {"euclidean_distance": "passed", "knn_classify": "missing"},
    "knn/mallory": {
        "euclidean_distance": "failed",
        "manhattan_distance": "error",
        "hamming_distance": "passed",
        "knn_regress": "timeout",
        "voronoi_cells": "error",
        "LABEL_A": "failed",
    },
    "metrics/emil": {"accuracy": "passed", "train_test_split": "passed"},
}
MISTAKES = {
    "erm/ben": {"empirical_risk": "forgot_to_average"},
    "id3/ben": {"entropy": "natural_logarithm", "id3": "attribute_list_shared"},
    "knn/ben": {"euclidean_distance": "forgot_the_root"},
    "metrics/ben": {"f1_score": "arithmetic_mean"},
}


def column(result, key):
    return {exercise["name"]: exercise[key] for exercise in result["exercises"]}


def outcomes(out, assignment, student):
    with Gradebook(out) as book:
        work = student_grade(book, assignment, student).work
        return {outcome.name: outcome for outcome in book.result(assignment, work).outcomes}


def pasted_into(work, call):
    """Run the student's code as plain Python, then the call. Return what a report would say."""
    names = {"__name__": "pasted"}
    cells = [cell.source for cell in work.cells if cell.kind == "code"]
    for part in (part for cell in cells for part in re.split(r"(?m)^(?=def )", cell)):
        with contextlib.suppress(Exception):  # A syntax error costs only its own definition.
            exec(part, names)
    *statements, last = ast.parse(call).body
    try:
        exec("\n".join(map(ast.unparse, statements)), names)
        value = eval(ast.unparse(last), names)
    except Exception as error:
        return f"It raised {type(error).__name__}: {error}"
    return shown(value, {id(f): name for name, f in names.items() if re.match(r"f\d", name)})


def check_each_call_gives_what_its_report_says(out, who):
    assignment, student = who.split("/")
    graded = outcomes(out, assignment, student)  # A pytest test shows its source, not a call.
    failed = [graded[name].counterexample for name in graded if not name.startswith("test_")]
    with Gradebook(out) as book:
        work = book.work(student_grade(book, assignment, student).work)
    folder = out / "pasted" / who
    data = {path.name: path.read_bytes() for path in ROOT.glob(f"assignments/{assignment}/data/*")}
    for name, content in {"empty": b"", **data, **work.files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    with contextlib.chdir(folder), mock.patch.object(sys, "path", [str(folder), *sys.path]):
        for example in filter(None, failed):
            got = pasted_into(work, example.call)
            # Code that draws without a seed gives another answer each time that it is run.
            assert got == example.got or got != pasted_into(work, example.call), who
    return sum(map(bool, failed))


def test_the_examples_get_their_verdicts(run_grader, tmp_path):
    """One test, so that parallel test workers do not each grade the class."""
    out = tmp_path

    run = run_grader("grade", "examples/submissions", "--out", out, "--json")

    assert run.returncode == 0, run.stderr
    results = {f"{r['assignment']}/{r['student']}": r for r in json.loads(run.stdout)["results"]}
    assert len(results) == 26
    for who in "erm/ada", "id3/ada", "knn/ada", "metrics/ada", "knn/chloé":
        assert set(column(results[who], "status").values()) == {"passed", "manual"}, who
    for who, wrong in {"erm/chloé": "Q_IID", "metrics/chloé": "Q_FLAG_EVERYTHING"}.items():
        statuses = column(results[who], "status")
        assert [name for name in statuses if statuses[name] not in ("passed", "manual")] == [wrong]
    for who, expected in STATUSES.items():
        assert expected.items() <= column(results[who], "status").items(), who
    for who, expected in MISTAKES.items():
        assert expected.items() <= column(results[who], "mistake").items(), who

    unreadable = {who for who, result in results.items() if result["score"] is None}
    flagged = {who for who, result in results.items() if result["needs_review"]}
    assert unreadable == {"id3/gus", "knn/gus"}
    assert flagged == unreadable | {"id3/farah", "knn/mallory"}
    assert results["erm/mallory"]["score"] == results["metrics/mallory"]["score"] == 0

    # Mallory's code is hostile, so it runs nowhere but in the sandbox.
    honest = [who for who in results if who not in unreadable and not who.endswith("mallory")]
    assert sum(check_each_call_gives_what_its_report_says(out, who) for who in honest) >= 16

    assert outcomes(out, "knn", "ada")["Q_VORONOI_PLOT"].images
    assert "k-d tree" in outcomes(out, "knn", "dev")["Q_WHEN_KNN"].answer
    assert "Neither switch" in outcomes(out, "id3", "dev")["Q_GREEDY_FAILS"].answer
    assert "ben and hana" in run_grader("similar", "-a", "knn", "--top", 1, "--out", out).stdout
