"""The public tests agree with grading, on rules and on plain pytest tests."""

import json
import textwrap

import pytest

from grader.author_tools.release.folder import stale_files, write
from grader.author_tools.release.template import make_template
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.work import read_work
from tests import toy
from tests.author_tools.student import run_cells, run_pytest
from tests.rules.course import FILES, LENGTH, RIGHT, SHARES, SQUARES, SUMS

SUITE = '''
"""The hidden tests try SECRET values."""
import pytest
import toy
from helpers import pair, secret_pair
from reference import toy as oracle
from toy import mean, total

pytestmark = pytest.mark.points(1)
values = "SECRET"  # A SECRET comment.
SMALL = [[1, 2]]
SMALL.append([3, 4])
BOTH = [[1, 1], "SECRET"]
ONE, OTHER = 1, "SECRET"
NAMED = {"shown": {"values": [ONE], "more": OTHER}, "kept back": values}
NAMED["later"] = "SECRET"
TAGGED = [([1], True), ("SECRET", False)]


@pytest.mark.public
@pytest.mark.parametrize("values", SMALL)
def test_total(values, doubled):
    assert total(values + doubled) == sum(values) + 10


SMALL = ["SECRET"]


def test_hidden(secret, table):
    assert NAMED and TAGGED and SMALL and table
    assert values == BOTH[1] == secret == secret_pair()


class TestObjects:
    def setup_method(self):
        self.start = 5
        self.hidden = "SECRET"

    def made(self):
        return toy.Tally(self.start)

    def other(self):
        return "SECRET"

    @pytest.mark.public
    def test_add(self):
        assert self.made().add(1) == 6

    def test_more(self):
        assert self.other() and self.hidden


@pytest.mark.public
def test_patching_and_printing(monkeypatch, capsys):
    monkeypatch.setattr(toy, "total", lambda values: print("asked") or 8)
    assert mean([1, 1]) == 4
    assert capsys.readouterr().out == "asked\\n"


@pytest.mark.public
def test_with_the_reference():
    assert total([1]) == oracle.total([1])


@pytest.mark.public
def test_part(table):
    assert total(BOTH[0]) == total(NAMED["shown"]["values"]) + table[:1][0]


@pytest.mark.public
@pytest.mark.parametrize("values", [values for values, is_shown in TAGGED if is_shown])
def test_filtered(values):
    assert total(values) == 1


@pytest.mark.public
def test_reads_a_file(request):
    assert (request.path.parent / "assignment.yaml").read_text()
'''
CONFTEST = """
import pytest
from helpers import pair

@pytest.fixture
def doubled(base):
    return [2 * each for each in base]

@pytest.fixture
def base():
    return pair()

@pytest.fixture
def table():
    return [1, "SECRET"]

@pytest.fixture
def secret():
    return "SECRET"
"""
HELPERS = "def pair():\n    return [2, 3]\ndef secret_pair():\n    return 'SECRET'\n"
MESS = """
name = input("Who are you? ")
print(undefined_experiment)
def unfinished(:
    pass
raise SystemExit
while True:
    pass
"""


def released(course, name):
    assignment = load_assignment(find_course(course), name)
    template = make_template(assignment)
    write(template, course)
    return assignment, template


@pytest.fixture(scope="module")
def suite(make_course):
    files = {"test_toy.py": SUITE, "conftest.py": CONFTEST, "helpers.py": HELPERS}
    course = make_course(toy.FILES | {f"assignments/toy/{n}": text for n, text in files.items()})
    return course, *released(course, "toy")


def test_nothing_of_a_hidden_test_or_of_the_reference_is_released(suite):
    _, _, template = suite

    assert [path for path, content in template.files.items() if b"SECRET" in content] == []
    assert {"test_toy_more.py", "conftest.py", "helpers.py"} <= template.files.keys()
    assert "from reference import" in template.withheld["test_with_the_reference"]
    assert "a part of TAGGED" in template.withheld["test_filtered"]
    assert "FileNotFoundError" in template.withheld["test_reads_a_file"]
    assert len(template.withheld) == 3


def test_public_tests_agree_with_grading_on_a_messy_file(suite, grade):
    course, assignment, template = suite
    code = MESS + toy.RIGHT.replace("+= amount", "-= amount")
    (template.folder / "toy.py").write_text(code)

    ran = run_pytest(template.folder)
    graded = grade("toy", read_work(template.folder, "toy", assignment.names), course)

    failed = [line.split()[1] for line in ran.stdout.splitlines() if line.startswith("FAILED")]
    assert failed == [
        "test_toy.py::test_public_cases[Tally]",
        "test_toy_more.py::TestObjects::test_add",
    ]
    assert "7 passed, 1 skipped" in ran.stdout
    assert ran.stdout.count("This statement was skipped") == 5
    lost = [each.name for each in graded.result.outcomes if each.credit < 1]
    assert lost == ["Tally", "TestObjects.test_add"]


def test_the_notebook_alone_runs_the_public_tests_on_its_latest_code(suite, tmp_path):
    cells = json.loads(suite[2].files["toy.ipynb"])["cells"]
    set_up = next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    wrong = toy.RIGHT.replace("+= amount", "-= amount")
    steps = [set_up, wrong, "public_check('Tally')", toy.RIGHT, "print('NOW')", "public_check()"]

    run = run_cells(tmp_path, steps)

    before, _, after = run.stdout.partition("NOW")
    assert "TestObjects::test_add fails" in before, run.stderr
    assert "test_part" not in before
    for test in "TestObjects::test_add", "test_total", "test_patching_and_printing":
        assert f"{test} passes" in after


@pytest.fixture(scope="module")
def ruled(make_course):
    return released(make_course(FILES), "ruled")


def test_the_handout_states_the_rules_and_a_second_release_changes_nothing(ruled):
    assignment, template = ruled

    handout = template.files["handout.md"].decode()
    assert "`shares`: It must call `row_sums`. This rule is worth 25% of its points." in handout
    assert "Only grading checks" not in handout
    assert stale_files(make_template(assignment)) == []


def test_right_code_passes_the_public_rules(ruled):
    _, template = ruled
    (template.folder / "ruled.py").write_text(RIGHT)

    ran = run_pytest(template.folder)

    assert ran.returncode == 0, ran.stdout


def test_the_public_tests_name_the_line_that_breaks_each_rule(ruled):
    _, template = ruled
    broken = """
        from helper import slow as row_sums
        def shares(X):
            X /= X.sum(axis=1, keepdims=True)
            return X
        def length(v, size=np.linalg.norm):
            return size(v)
        def squares(v):
            sums = np.zeros(len(v))
            for i in range(len(v)):
                sums[i] = sums[i - 1] + np.square(v[i])
            return sums
        Model.predict = lambda self, scale: [scale * m for m in self.means]
    """
    rest = RIGHT.replace(SUMS + SHARES + LENGTH + SQUARES, "")
    (template.folder / "ruled.py").write_text(rest + textwrap.dedent(broken))
    (template.folder / "helper.py").write_text("def slow(X):\n    return [sum(r) for r in X]\n")

    printed = run_pytest(template.folder).stdout

    assert "5 failed" in printed
    assert "runs a loop at helper.py, line 2" in printed
    for line in "X /= X.sum(axis=1, keepdims=True)", "return size(v)", "for i in range(len(v)):":
        assert f"`{line}`" in printed
    assert "never calls `row_sums`" in printed
    assert "Model.predict breaks a rule" in printed
