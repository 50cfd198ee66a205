"""The `id3` reference against SciPy and scikit-learn; its patterns against brute force."""

import contextlib
import math
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from assignments.id3 import rules
from grader.values.compare import compare

# The reference reads its data from the working directory, as a submission does.
with contextlib.chdir(Path(__file__).parents[2] / "assignments/id3/data"):
    from reference import id3

    GOLF = pd.read_csv("play_golf.csv")

quick = settings(derandomize=True, database=None, deadline=None, max_examples=50)
ATTRIBUTES = ["p", "q"]


def tables(p="abc", q="abc", labels="XYZ", most=10):
    row = st.tuples(*map(st.sampled_from, (p, q, labels)))
    return st.lists(row, min_size=1, max_size=most).map(
        lambda rows: pd.DataFrame(rows, columns=[*ATTRIBUTES, "y"])
    )


def test_play_golf_has_the_published_figures():
    gains = {"Outlook": 0.2467, "Temp": 0.0292, "Humidity": 0.1518, "Windy": 0.0481}

    assert pytest.approx(0.9403, abs=5e-5) == id3.PLAY_GOLF_ENTROPY
    assert id3.conditional_entropy(GOLF, "Outlook", "PlayGolf") == pytest.approx(0.6935, abs=5e-5)
    assert pytest.approx(gains, abs=5e-5) == id3.PLAY_GOLF_GAINS
    assert id3.PLAY_GOLF_ROOT == "Outlook"


def test_play_golf_has_the_published_tree():
    assert id3.id3(GOLF, list(GOLF.columns[:-1]), "PlayGolf") == {
        "Outlook": {
            "Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}},
            "Overcast": "Yes",
            "Rainy": {"Windy": {"Weak": "Yes", "Strong": "No"}},
        }
    }


@quick
@given(tables())
def test_entropy_and_gain_agree_with_scipy_and_scikit_learn(data):
    before = stats.entropy(data["y"].value_counts(), base=2)
    gain = mutual_info_score(data["p"], data["y"]) / math.log(2)

    assert id3.entropy(data["y"]) == pytest.approx(before)
    assert id3.information_gain(data, "p", "y") == pytest.approx(gain, abs=1e-9)
    assert id3.conditional_entropy(data, "p", "y") == pytest.approx(before - gain, abs=1e-9)


@quick
@given(tables())
def test_a_tree_and_its_rules_fit_the_rows_as_well_as_scikit_learns(data):
    features = pd.get_dummies(data[ATTRIBUTES])
    theirs = DecisionTreeClassifier(criterion="entropy").fit(features, data["y"])
    tree, rows = id3.id3(data, ATTRIBUTES, "y"), data.to_dict("records")

    predicted = [id3.predict(tree, row, "?") for row in rows]

    assert np.mean(predicted == data["y"]) == theirs.score(features, data["y"])
    for row, label in zip(rows, predicted, strict=True):
        assert [then for when, then in id3.tree_to_rules(tree) if when.items() <= row.items()] == [
            label
        ]


@quick
@given(st.lists(st.integers(-5, 5)), st.sets(st.integers(-5, 5), min_size=1).map(sorted))
def test_discretize_agrees_with_numpy(values, edges):
    assert id3.discretize(values, edges) == np.digitize(values, edges).tolist()


@quick
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2)), max_size=8))
def test_the_accepted_thresholds_are_those_that_gain_as_much_as_scikit_learns(pairs):
    values, labels = np.array([(1, 0), (4, 1), *pairs]).T
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(values[:, None], labels)
    most = mutual_info_score(stump.apply(values[:, None]), labels)
    gaps = rules.best_gaps(values, labels)

    for t in [id3.best_threshold(values, labels), *np.arange(-0.5, 6, 0.5)]:
        low = values <= t
        is_best = 0 < low.sum() < len(low) and mutual_info_score(low, labels) > most - 1e-9
        assert any(gap.low <= t < gap.high for gap in gaps) == is_best
    assert any(gap.low == id3.best_threshold(values, labels) for gap in gaps)


@quick
@given(tables())
def test_naive_bayes_agrees_with_scikit_learn(data):
    codes = np.column_stack([pd.factorize(data[name])[0] for name in ATTRIBUTES])
    model = CategoricalNB(alpha=1).fit(codes, data["y"])
    theirs = dict(
        zip(model.classes_, np.exp(model.predict_joint_log_proba(codes[-1:])[0]), strict=True)
    )
    row = data.iloc[-1].to_dict()

    assert rules.bayes_scores(rules.rows_of(data), ATTRIBUTES, "y", row) == pytest.approx(theirs)
    assert theirs[id3.naive_bayes(data, ATTRIBUTES, "y", row)] == pytest.approx(
        max(theirs.values())
    )


@quick
@given(tables(p="ab"))
def test_the_accepted_one_r_rules_are_those_with_the_fewest_errors(data):
    rows = data.to_dict("records")
    every = [
        (name, dict(zip(data[name].unique(), labels, strict=True)))
        for name in ATTRIBUTES
        for labels in product("XYZ", repeat=data[name].nunique())
    ]
    errors = [sum(rule[row[name]] != row["y"] for row in rows) for name, rule in every]
    pattern = rules.one_rules(rows, ATTRIBUTES, "y")

    accepted = [compare({name: rule}, pattern) is None for name, rule in every]

    assert accepted == [count == min(errors) for count in errors]
    assert compare(id3.one_r(data, ATTRIBUTES, "y"), pattern) is None


def every_tree(attributes):
    """Yield all trees over values a, b and labels X, Y, with any branches left out."""
    yield from "XY"
    for name in attributes:
        below = [None, *every_tree([other for other in attributes if other != name])]
        for pair in product(below, repeat=2):
            yield {name: {v: tree for v, tree in zip("ab", pair, strict=True) if tree}}


def right_trees(data, left, whole):
    """The handout's definition of ID3, as a sieve for every tree."""
    majority = set(data["y"].mode())
    if data["y"].nunique() == 1 or not left:
        return [*majority]
    gains = {name: mutual_info_score(data[name], data["y"]) for name in left}
    allowed = {}
    for name in (name for name in left if gains[name] > max(gains.values()) - 1e-9):
        rest = [other for other in left if other != name]
        allowed[name] = {value: [None] for value in "ab"}
        allowed[name] |= {value: [None, *majority] for value in whole[name]}
        allowed[name] |= {v: right_trees(part, rest, whole) for v, part in data.groupby(name)}

    def is_right(tree):
        if isinstance(tree, str):
            return tree in majority and max(gains.values()) < 1e-9
        [(name, branches)] = tree.items()
        return name in allowed and all(branches.get(v) in allowed[name][v] for v in "ab")

    return [*filter(is_right, every_tree(left))]


@quick
@given(tables(p="ab", q="ab", labels="XY", most=6))
def test_the_accepted_trees_are_those_that_the_handout_allows(data):
    pattern = rules.trees(rules.rows_of(data), ATTRIBUTES, "y")

    accepted = [tree for tree in every_tree(ATTRIBUTES) if compare(tree, pattern) is None]

    assert accepted == right_trees(data, ATTRIBUTES, data)
    assert id3.id3(data, ATTRIBUTES, "y") in accepted
