"""What students are told in a course that has no written mistakes."""

import numpy as np
import pandas as pd
import pytest

from grader.values.shown import shown

REFERENCE = """
import math
from collections import Counter

import numpy as np

def search(x, seq):
    return sum(item < x for item in seq)

def entropy(labels):
    shares = [count / len(labels) for count in Counter(labels).values()]
    return -sum(share * math.log2(share) for share in shares)

def top_mean(values, k, offset=0):
    return float(np.mean(np.sort(values)[-k:])) + offset

def total(values):
    return sum(values)

def factorial(n):
    product = 1
    while n > 0:
        product, n = product * n, n - 1
    return product

def root(parents, node):
    while parents[node] != node:
        node = parents[node]
    return node

def peak(values):
    return max(values)

def shifted(values, by):
    return np.asarray(values) / 100 + by

def penalty(w):
    return float(w @ w), 2 * w

def older(table):
    return table[table["age"] > 40]
"""
EXERCISES = """
import numpy as np
import pandas as pd

from grader import exercise
from reference import bare

@exercise(bare.search, points=1)
def search(rng, size):
    return int(rng.integers(-9, 10)), sorted(rng.integers(-9, 10, size).tolist())

@search.edge
def present(rng, size):
    values = sorted(rng.integers(-99, 99, size).tolist())
    return int(rng.choice(values)), values

@exercise(bare.entropy, points=1)
def entropy(rng, size):
    return rng.choice(list("abcd")[: rng.integers(2, 5)], size + 3).tolist()

@exercise(bare.top_mean, points=1)
def top_mean(rng, size):
    args = rng.uniform(1, 9, size + 3).round(2), int(rng.integers(1, size + 4))
    return (*args, int(rng.integers(1, 9))) if rng.random() < 0.5 else args

@exercise(bare.total, points=1)
def total(rng, size):
    return rng.uniform(10, 90, size).round(2).tolist()

@total.edge
def empty(rng, size):
    return []

@exercise(bare.factorial, points=1, cases=4)
def factorial(rng, size):
    return size + 3

@exercise(bare.root, points=1, order_matters=True)
def root(rng, size):
    order = rng.permutation(size + 4).tolist()
    parents = {node: order[rng.integers(max(i, 1))] for i, node in enumerate(order)}
    return [parents[node] for node in sorted(parents)], int(rng.integers(size + 4))

@exercise(bare.peak, points=1)
def peak(rng, size):
    return rng.uniform(1, 9, 60).round(2).tolist()

@exercise(bare.shifted, points=1, order_matters=True)
def shifted(rng, size):
    return rng.uniform(1, 9, size).round(2), round(rng.uniform(0.1, 0.9), 2)

@shifted.edge
def extreme(rng, size):
    return rng.uniform(1e6, 9e6, size).round(2), rng.uniform(1, 9) * 1e-4

@exercise(bare.penalty, points=1, order_matters=True)
def penalty(rng, size):
    return rng.normal(size=size + 1).round(2)

@exercise(bare.older, points=1)
def older(rng, size):
    return pd.DataFrame({"age": [20, 50, *rng.integers(18, 80, size)]})
"""


@pytest.fixture(scope="module")
def told(grade, make_course):
    """Return the outcome of one exercise, given its body."""
    course = make_course(
        {
            "config.yaml": "seed: 1\nlibraries: [numpy, pandas]\nlimits: {memory_mb: 500}\n",
            "reference/bare.py": REFERENCE,
            "assignments/bare/assignment.yaml": "title: No mistakes\n",
            "assignments/bare/exercises.py": EXERCISES,
        }
    )

    def told(signature, body):
        source = f"import math, numpy\ndef {signature}:\n    {body}\n"
        return grade("bare", source, course)[signature.partition("(")[0]]

    return told


def pasted(call, namespace):
    *statements, expression = call.split("\n")
    exec("\n".join(statements), namespace)
    return eval(expression, namespace)


TWO_LABELS = "p = labels.count(labels[0]) / len(labels)\n    "
TWO_LABELS += "return -sum(q * math.log2(q) for q in (p, 1 - p) if q)"
TOP_MEAN = "top_mean(values, k, offset=0)"


@pytest.mark.parametrize(
    ("signature", "body", "words"),
    [
        ("search(x, seq)", "return sum(i <= x for i in seq)", "`x` equals an item of `seq`"),
        ("entropy(labels)", TWO_LABELS, "`labels` has three or more distinct values"),
        ("total(values)", "return values[0] + sum(values[1:])", "`values` is empty"),
        (TOP_MEAN, "return numpy.sort(values)[-k:].mean() - offset", "`offset` is not its default"),
    ],
)
def test_the_condition_under_which_code_fails_is_named(told, signature, body, words):
    assert f"every input that we tried where {words}, and on no other" in told(signature, body).hint


def test_of_two_facts_that_are_always_drawn_together_the_one_that_matters_is_named(told):
    large = told("shifted(values, by)", "return values / 100 + by + (values.max() > 1000)")
    tiny = told("shifted(values, by)", "return values / 100 + by + (by < 0.01)")

    assert "`values` holds a large number" in large.hint and "`by`" not in large.hint
    assert "`by` is tiny" in tiny.hint and "`values`" not in tiny.hint


def test_a_stub_that_returns_zeros_is_given_no_cause_that_zeros_would_fit(told):
    assert (
        told("shifted(values, by)", "return numpy.zeros(len(values))").mistake == "constant_answer"
    )


@pytest.mark.parametrize(
    ("signature", "body", "mistake"),
    [
        ("older(table)", "return table[table['table'] > 40]", "parameter_taken_for_a_name"),
        ("older(table)", "return table[table.Age > 40]", "fixed_name"),
        ("shifted(values, by)", "return values / 100 + by[0]", "number_as_sequence"),
    ],
)
def test_an_exception_that_gives_its_cause_away_gets_a_hint(told, signature, body, mistake):
    assert told(signature, body).mistake == mistake


@pytest.mark.parametrize("modulus", [2, 3, 5, 7])
def test_code_that_fails_by_no_rule_of_ours_is_given_no_condition(told, modulus):
    body = f"return sum(i < x for i in seq) + (hash((x, *seq)) % {modulus} == 0) * (x + 200)"

    outcome = told("search(x, seq)", body)

    assert outcome.credit < 1
    assert outcome.hint is None


@pytest.mark.parametrize(
    ("signature", "body", "mistake"),
    [
        ("total(values)", "return sum(values[1:])", "without_the_first_item"),
        (TOP_MEAN, "return numpy.sort(values)[-k - 1 :].mean() + offset", "k_one_more"),
        (TOP_MEAN, "return numpy.sort(values)[-k:].mean()", "offset_ignored"),
        (TOP_MEAN, "return numpy.sort(values)[-k:].sum() + offset", "sum_for_mean"),
        ("search(x, seq)", "return len(seq) // 2", "x_unused"),
        (
            "entropy(labels)",
            "return -sum(math.log(labels.count(c) / len(labels)) for c in labels) / len(labels)",
            "wrong_base",
        ),
    ],
)
def test_what_the_code_computes_instead_is_named(told, signature, body, mistake):
    outcome = told(signature, body)

    assert outcome.mistake == mistake
    assert "log2" not in outcome.hint and "np." not in outcome.hint


def test_a_variant_that_fits_only_most_answers_is_not_named(told):
    outcome = told("total(values)", "return sum(values[1:]) + (len(values) > 12)")

    assert outcome.credit < 1
    assert outcome.mistake != "without_the_first_item"


def test_a_table_with_a_reset_index_is_told_about_its_labels(told):
    outcome = told("older(table)", "return table[table['age'] > 40].reset_index(drop=True)")

    assert outcome.mistake == "wrong_labels"


def test_a_factor_is_written_with_the_digits_that_tell_it_from_one(told):
    assert "1.000003 times" in told("total(values)", "return sum(values) * 1.000003").hint


def test_a_factor_is_found_in_all_the_results_or_in_one(told):
    assert "always 0.5 times the right ones" in told("penalty(w)", "return w @ w / 2, w").hint
    assert "second result is always 0.5 times" in told("penalty(w)", "return w @ w, w").hint


def test_a_stub_that_raises_is_not_told_of_an_unused_argument(told):
    assert told("penalty(w)", "raise Exception('Not implemented!')").hint is None


def test_the_empty_list_is_shown_although_it_is_scored_too(told):
    outcome = told("total(values)", "return sum(values) if values else None")

    assert outcome.counterexample.call == "total([])"


def test_a_failure_on_large_inputs_alone_gets_an_example(told):
    outcome = told("factorial(n)", "return int(numpy.prod(numpy.arange(1, n + 1)))")

    assert outcome.counterexample.call == "factorial(22)"
    assert "rounded" not in (outcome.hint or "")


def test_a_large_counterexample_is_shrunk_and_still_fails(told):
    example = told("peak(values)", "return sorted(values)[-2]").counterexample
    values = pasted(example.call, {"peak": list})

    assert len(values) <= 6
    assert (example.got, example.expected) == (repr(sorted(values)[-2]), repr(max(values)))


def test_the_heading_agrees_with_the_call_that_is_shown(told):
    outcome = told("total(values)", "return [0] * 10**12 if len(values) > 5 else values + 1")

    assert "TypeError" in outcome.counterexample.got
    assert not outcome.message.startswith("It ran out of memory")


@pytest.mark.parametrize(
    ("signature", "answer"), [(TOP_MEAN, "values[:k]"), ("older(table)", "table.head(1)")]
)
def test_a_call_brings_the_imports_that_it_needs(told, signature, answer):
    example, theirs = told(signature, f"return {answer}").counterexample, {}
    exec(f"def {signature}: return {answer}", theirs)

    got = pasted(example.call, theirs)

    assert isinstance(got, np.ndarray | pd.DataFrame)
    assert shown(got) == example.got


def test_an_exception_in_a_helper_gets_a_hint(told):
    body = "return len(values) * share(values)\ndef share(v): return sum(v) / len(v)"

    assert "`values` is empty" in told("total(values)", body).hint


def test_a_reference_that_loops_on_a_changed_input_does_not_hang_the_judge(told):
    """In the opposite order, a list of parents has cycles."""
    assert told("root(parents, node)", "return parents[node]").counterexample
