import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.invented_knn import hand_in, invent
from grader.records.result import Excerpt
from grader.records.submission import Cell, Work
from grader.similarity.authors import LONGEST_CODE, Author, Quirk, code_of
from grader.similarity.ranking import rank
from grader.similarity.regions import matches
from grader.similarity.tokens import passages
from grader.similarity.winnowing import fingerprints

ORIGINAL = """\
def spread(values):
    middle = sorted(values)[len(values) // 2]
    gaps = [abs(value - middle) for value in values]
    return max(gaps) - min(gaps) + middle * 0

def runs(items):
    count, previous = 0, None
    for item in items:
        count += int(item != previous and item is not None)
        previous = item
    return count
"""
DISGUISED = '''\
import math

def runs(xs: list[int]) -> int:
  """All my own work."""
  n, last = 0, None  # start
  for x in xs:
    n += int(x != last
             and x is not None)

    last = x
  return n

def spread(v):
  m = sorted(v,)[len(v)//2]
  d = [abs(e-m) for e in v]
  return max(d)-min(d)+m*0
'''


def author(student, source, **more):
    return Author(student, [Excerpt("knn.py", 1, source)], **more)


def names(pair):
    return pair.left.student, pair.right.student


@pytest.fixture(scope="module")
def others():
    rng = random.Random(0)
    return [author(f"s{n}", hand_in(invent(rng), rng)) for n in range(30)]


def test_renaming_reordering_comments_and_layout_hide_nothing(others):
    top = rank([*others, author("ada", ORIGINAL), author("bob", DISGUISED)])[0]

    assert names(top) == ("ada", "bob")
    assert top.overlap == pytest.approx(1)


def test_the_same_shape_with_variables_used_differently_is_no_match():
    one, other = "a = a * a + b * b - c * c / a", "a = b * c + d * e - f * g / h"

    assert fingerprints(passages(one))
    assert not fingerprints(passages(one)) & fingerprints(passages(other))


def test_matching_functions_are_paired_with_their_own_line_numbers():
    [pair] = rank([author("ada", ORIGINAL), author("bob", DISGUISED)])

    found = {(m.left.excerpt.first_line, m.right.excerpt.first_line): m for m in matches(pair)}

    assert found.keys() == {(1, 13), (6, 3)}
    assert found[1, 13].right.excerpt.source.startswith("def spread(v):")
    assert found[1, 13].right.marked == {14, 15, 16}


def test_the_template_is_left_out():
    assert rank([author("ada", ORIGINAL), author("bob", DISGUISED)], template=[ORIGINAL]) == []


def test_what_most_of_the_class_wrote_is_left_out(others):
    most = [author(f"m{n}", ORIGINAL) for n in range(6)]

    assert not [pair for pair in rank([*most, *others[:4]]) if pair.left in most]


def test_the_reference_is_compared_too(others):
    top = rank([*others, author(None, ORIGINAL), author("bob", DISGUISED)])[0]

    assert names(top) == ("bob", None)


def test_a_group_is_no_finding_but_an_outsider_with_its_code_is_one():
    group = [author(name, ORIGINAL, group="7") for name in ("ada", "bob", "cy", "di")]

    assert rank(group) == []
    assert [names(pair) for pair in rank([*group, author("eve", DISGUISED)])] == [("ada", "eve")]


def test_many_identical_submissions_are_one_finding(others):
    ring = [author(f"r{n:02}", ORIGINAL) for n in range(20)]

    [pair] = [pair for pair in rank([*others, *ring]) if pair.left in ring]

    assert sorted([*names(pair), *pair.alike]) == [each.student for each in ring]


def test_a_rare_wrong_answer_is_evidence_and_a_common_one_is_not():
    rare, common = Quirk("f", "x", "rare", 0.3), Quirk("g", "y", "common", 0.3)
    students = [author(f"s{n}", "", quirks=frozenset({common})) for n in range(8)]
    students += [author(name, "", quirks=frozenset({rare, common})) for name in ("ada", "bob")]

    assert [(*names(pair), pair.answers) for pair in rank(students)] == [("ada", "bob", ["rare"])]


@pytest.mark.parametrize(
    "broken", ["x = (1,", "x = 'open", "  x = 1\n y = 2", "!pip install x", "\0", "x = 1)"]
)
def test_a_syntax_error_hides_nothing_below_it(broken):
    assert fingerprints(passages(ORIGINAL)) <= fingerprints(passages(f"{broken}\n{ORIGINAL}"))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"()[]:'\"\\#\n\r\t\0 x1.é", "def ", '"""', 'f"{', "\n"])))
def test_any_text_gives_passages_within_its_lines(pieces):
    source = "".join(pieces)

    for passage in passages(source):
        assert 1 <= passage.first_line <= passage.last_line <= source.count("\n") + 1


def test_only_the_start_of_enormous_work_is_read():
    work = Work("knn.py", [Cell("code", ORIGINAL)], {"a.py": b"x\n" * 10**6, "b.py": b"y"})

    assert sum(len(piece.source) for piece in code_of(work)) == LONGEST_CODE
