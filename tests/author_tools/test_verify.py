"""`grader verify`, on assignments that are unsound in known ways."""

import re
import textwrap
from pathlib import Path

import pytest

from grader.author_tools.verify.findings import Check, report
from grader.author_tools.verify.run import verify_assignment
from grader.author_tools.verify.ties import check_ties
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.feedback.edits.mutants import mutants
from grader.pipeline.stages import Grader
from tests.author_tools import sample

IMPORTS = "import numpy as np\nfrom grader import *\nfrom reference import one\n"


@pytest.fixture(scope="module")
def assignment_of(make_course):
    """Load an assignment `one`. A solution called `other_py` is saved as solutions/other.py."""

    def assignment_of(reference, exercises, **solutions):
        files = {
            "reference/one.py": reference,
            "assignments/one/exercises.py": IMPORTS + textwrap.dedent(exercises),
            "assignments/one/assignment.yaml": "title: One",
        }
        for name, text in solutions.items():
            files["assignments/one/solutions/" + name.replace("_", ".")] = text
        return load_assignment(find_course(make_course(files)), "one")

    return assignment_of


def ties_in(assignment):
    with Grader(assignment) as grader:
        return [finding.text for finding in check_ties(grader)]


@pytest.fixture(scope="module")
def verify(assignment_of):
    """Return what is found in the assignment `one`, as text by check."""

    def verify(reference, exercises, seeds=1, **solutions):
        assignment = assignment_of(reference, exercises, **solutions)
        verdict = verify_assignment(assignment, seeds, sandbox=True)
        found = {"report": "\n".join(report(verdict))}
        for each in verdict.findings:
            found[each.check] = f"{found.get(each.check, '')}{each.text}\n{each.detail}\n"
        return found

    return verify


@pytest.fixture(scope="module")
def unsound(verify):
    return verify(
        """
        import numpy as np
        def first_best(labels): return max(labels, key=labels.count)
        def place_of_least(values): return np.argmin(values)
        def centred(rows, point): return rows - point
        def running(values): return np.cumsum(values)
        def is_big(x): return x > 100
        def twice(x): return x + x
        def unsteady(words): return len(words)
        """,
        """
        exercise(one.first_best, points=1)(lambda rng, size: rng.choice(3, size + 1).tolist())
        exercise(one.place_of_least, points=1)(lambda rng, size: rng.normal(size=size))
        exercise(one.centred, points=1)(lambda rng, size: (rng.random((size, 3)), rng.random(3)))
        exercise(one.running, points=1, order_matters=True)(lambda rng, size: rng.random(size))
        exercise(one.is_big, points=1)(lambda rng, size: rng.normal())
        exercise(one.unsteady, points=1)(lambda rng, size: list(set("abcdefghij"[: size + 4])))
        twice = exercise(one.twice, points=1)(lambda rng, size: rng.random())

        @twice.mistake("Mind the sign.")
        def unsigned(x): return abs(2 * x)
        @twice.mistake("You tripled it.")
        def tripled(x): return 3 * x
        @twice.mistake("You added it once too often.")
        def added_again(x): return 2 * x + x
        """,
        other_py="def twice(x): return 2 * x\ndef is_big(x): return True",
    )


# The sample has no notebook or metric.
NOT_FOR_THE_SAMPLE = {Check.SIDE_EFFECTS, Check.NOTEBOOKS, Check.BLANK_COPY, Check.METRICS}


def test_a_sound_assignment_verifies_clean(make_course, run_grader):
    solutions = {"assignments/sample/solutions/other.py": sample.OTHER_TIE_BREAKS}
    course = make_course(sample.FILES | solutions)

    run = run_grader("verify", "--strict", cwd=course)

    assert run.returncode == 0, run.stdout + run.stderr
    assert len(re.findall(r"(?m)^  ok ", run.stdout)) == len(set(Check) - NOT_FOR_THE_SAMPLE)


def test_an_unfair_tie_is_told_from_an_answer_that_follows_its_rows(unsound):
    assert re.findall(r"(\w+) accepts one answer", unsound[Check.TIES]) == ["first_best"]


def test_cases_that_a_constant_passes_are_found(unsound):
    assert re.findall(r"too much of (\w+)", unsound[Check.CONSTANTS]) == ["is_big"]


def test_cases_that_follow_the_hash_seed_are_found(unsound):
    assert re.findall(r"cases of (\w+)", unsound[Check.DETERMINISM]) == ["unsteady"]


def test_a_mistake_must_be_caught_and_get_its_own_hint(unsound):
    assert "unsigned of twice keeps full marks" in unsound[Check.MISTAKES]
    assert "added_again of twice gets the hint of tripled" in unsound[Check.MISTAKES]
    assert "mistake tripled" not in unsound[Check.MISTAKES]


def test_a_listed_solution_that_fails_is_shown_with_its_call(unsound):
    assert "other.py loses points on is_big.\nis_big(" in unsound[Check.SOLUTIONS]
    assert "twice" not in unsound[Check.SOLUTIONS]
    assert "other.py: is_big fails a public case" in unsound[Check.PUBLIC_TESTS]


def test_a_survivor_is_shown_as_a_diff(unsound):
    diff = "- def is_big(x): return x > 100\n+ def is_big(x): return x >= 100"

    assert diff in unsound[Check.MUTANTS]
    assert "Fewer than 95%" in unsound[Check.MUTANTS]


def test_endless_mutants_are_caught_and_explanations_cannot_rot(verify):
    found = verify(
        """
        def halvings(x):
            count = 0
            while x > 1:
                x /= 2
                count += 1
            return count
        """,
        "exercise(one.halvings, points=1)(lambda rng, size: rng.uniform(0, 9 * size))",
        survivors_yaml="halvings:\n  'while x >= 1:': Never exactly 1.\n  'x //= 2': Gone.",
    )

    assert "Explained, reference/one.py, line 4: Never exactly 1." in found["report"]
    assert found[Check.MUTANTS].startswith("survivors.yaml explains a mutant that halvings has no")
    assert "No case catches" not in found[Check.MUTANTS]


def test_a_reference_that_the_sandbox_stops_is_an_error_and_catches_no_mutant(verify):
    elsewhere = str(Path(__file__).parent)
    found = verify(
        f"import os\ndef size(x): return x + len(os.listdir({elsewhere!r})) * 0",
        "exercise(one.size, points=1)(lambda rng, size: size)",
    )

    assert "The reference loses points on size" in found[Check.REFERENCE]
    assert re.search(r"skipped.*The cases catch the mutants", found["report"])


def test_a_fault_on_another_seed_is_found(verify):
    found = verify(
        "def inverse(x): return 1 / x",
        """
        @exercise(one.inverse, points=1)
        def inverse(rng, size):
            return 0 if rng.bit_generator.seed_seq.entropy[0] == 2 else rng.random()
        """,
        seeds=2,
    )

    assert "ZeroDivisionError" in found[Check.COURSE]
    assert "On 1 of 2 seeds, not the course's" in found["report"]


def test_an_answer_that_only_the_references_draws_give_is_pointed_out(verify):
    reference = """
        import numpy as np
        def pick(n): return np.random.permutation(n)
        def seeded(n): return np.random.default_rng(0).permutation(n)
        def ruled(n): return np.random.permutation(n)
    """
    exercises = """
        pick, seeded, ruled = (
            exercise(each, points=1, cases=4)(lambda rng, size: size + int(rng.integers(3, 99)))
            for each in (one.pick, one.seeded, one.ruled)
        )
        ruled.accepts(lambda answer, n: sorted(answer) == list(range(n)))
    """

    found = verify(reference, exercises)[Check.TIES]

    assert re.findall(r"(\w+) draws random numbers", found) == ["pick", "seeded"]


def test_rows_that_an_index_points_to_are_no_tie_but_the_first_k_may_be(assignment_of):
    reference = """
        def by_place(rows, place): return rows[place]
        def by_word(rows, places): return rows[places["a"]]
        def first(rows, k): return rows[:k].sum()
    """
    draws = """
        def with_rows(function, other):
            exercise(function, points=1)(lambda rng, n: (rng.random((n + 2, 2)), other(rng, n)))
        with_rows(one.by_place, lambda rng, n: rng.integers(n))
        with_rows(one.by_word, lambda rng, n: {"c": 2, "a": 0, "b": 1})
        with_rows(one.first, lambda rng, n: rng.integers(n) + 1)
    """

    found = ties_in(assignment_of(reference, draws))

    assert [text.split()[0] for text in found] == ["first"]


def test_an_order_that_is_not_compared_or_not_chosen_is_pointed_out(assignment_of):
    reference = """
        def ranked(scores): return dict(sorted(scores.items(), key=lambda pair: pair[1]))
        def means(table): return table[["b", "a"]].mean()
        def first_means(table): return table[["a", "b"]].mean()
        def total(matrix): return matrix.sum()
    """
    draws = """
        import pandas as pd, scipy.sparse
        exercise(one.ranked, points=1)(lambda rng, size: dict(zip("abc", rng.random(3))))
        for each in one.means, one.first_means:
            exercise(each, points=1)(lambda r, n: pd.DataFrame(r.random((n, 3)), None, [*"abc"]))
        exercise(one.total, points=1)(lambda rng, n: scipy.sparse.csr_matrix(rng.random((n, 2))))
    """

    found = ties_in(assignment_of(reference, draws))

    assert [text.split()[0] for text in found] == ["ranked", "means"]


def test_what_is_only_printed_is_not_mutated():
    source = "def step(n):\n    if n:\n        print(n + 1, max(n, 2))\n    return n + 1\n"

    lines = {edit.line for edit, _ in mutants(source)}

    assert 4 in lines
    assert 3 not in lines


def test_an_accidental_order_is_found_in_a_method_too(assignment_of):
    reference = """
        import pandas as pd
        class Tally:
            @staticmethod
            def counts(words): return pd.Series(words).value_counts()
    """
    draw = "exercise(one.Tally.counts, points=1)(lambda rng, size: rng.integers(3, size=size))"

    found = ties_in(assignment_of(reference, draw))

    assert len(found) == 1
    assert "the one that `value_counts` leaves" in found[0]
