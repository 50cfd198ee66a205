"""The invented class of `examples/`, through the real command."""

import json

from grader.gradebook.book import Gradebook
from grader.policy.grades import student_grade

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

    assert outcomes(out, "knn", "ada")["Q_VORONOI_PLOT"].images
    assert "k-d tree" in outcomes(out, "knn", "dev")["Q_WHEN_KNN"].answer
    assert "Neither switch" in outcomes(out, "id3", "dev")["Q_GREEDY_FAILS"].answer
    assert "ben and hana" in run_grader("similar", "-a", "knn", "--top", 1, "--out", out).stdout
