"""Points that may have been lost to something of ours ask for a review."""

import sys

import pytest

from grader.records.submission import Cell, Work
from tests.runner.builders import with_files
from tests.toy import APPLY, RIGHT, lost, notebook

WITHOUT_TWICE = RIGHT.replace(APPLY, "")
POOL = "__import__('concurrent.futures').futures.ProcessPoolExecutor(1).submit(abs, 1).result()"


def twice_after(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return f"{WITHOUT_TWICE}\ndef twice(f, x):\n{body}    return f(f(x))\n"


@pytest.mark.parametrize(
    ("lines", "flag"),
    [
        (["try: import os; os.fork()", "except OSError: raise ValueError from None"], "refuses"),
        (["try: import subprocess; subprocess.run('true')", "except OSError: return 0"], "refuses"),
        (["import os", "x += os.system('true')"], "refuses"),
        (["import sqlite3", "sqlite3.connect('/no/such/place.db')"], "a database file"),
        (
            ["import socket", "try: socket.socket()", "except OSError as e: raise KeyError(e)"],
            "refuses",
        ),
        ([POOL], "Points were lost to"),
        (["try: import absent_lib", "except ImportError: raise RuntimeError"], "absent_lib"),
        (["open('weights.npy')"], "weights.npy"),
        (["try: open('weights.npy')", "except OSError: return 0"], "weights.npy"),
        (["import os", "if not os.path.exists('weights.npy'): return 0"], "weights.npy"),
        (["import glob", "if not glob.glob('corpus/*.txt'): return 0"], "corpus"),
        (["try: open('/no/such/cache', 'w')", "except OSError: return 0"], "/no/such/cache"),
        (["import os", "try: os.listdir('..')", "except OSError: return 0"], "refuses: .."),
        (
            ["import pathlib", "try: pathlib.Path('../log').write_text('')", "except: return 0"],
            "refuses: ../log",
        ),
    ],
)
def test_an_obstacle_is_flagged_however_it_is_caught_or_wrapped(grade_toy, lines, flag):
    graded = grade_toy(twice_after(*lines))

    assert lost(graded) == ["twice"]
    assert any(flag in each for each in graded["twice"].flags), graded["twice"].flags


@pytest.mark.parametrize(
    "filling",
    [
        "while True: TABLE[0] = 0",
        "def build():\n    global TABLE\n    while True: TABLE = {}\nbuild()",
        "def fill(table):\n    while True: pass\nfill(TABLE)",
    ],
)
def test_a_stopped_statement_is_flagged_only_where_it_mattered(grade_toy, filling):
    source = f"TABLE = {{}}\n{filling}\n" + twice_after("TABLE[1]").replace(
        "+= amount", "-= amount"
    )
    graded = grade_toy(source)

    assert lost(graded) == ["twice", "Tally"]
    assert "time limit (at toy.py, line" in graded["twice"].flags[0]
    assert graded["Tally"].flags == []


def test_making_a_folder_is_no_obstacle(grade_toy):
    graded = grade_toy(twice_after("import os", "os.makedirs('a/b', exist_ok=True)", "x += 1"))

    assert (lost(graded), graded["twice"].flags) == (["twice"], [])


def test_an_answer_in_a_module_that_is_not_imported_is_flagged(grade_toy):
    work = Work("toy.py", [Cell("code", WITHOUT_TWICE)], {"part2.py": APPLY.encode()})

    assert grade_toy(work)["twice"].flags[0].startswith("part2.py defines it")


@pytest.mark.parametrize("line", ["%store -r STEPS", "%aimport STEPS", "STEPS = !cat steps.txt"])
def test_a_name_that_a_skipped_magic_or_command_would_have_set_is_flagged(grade_toy, line):
    graded = grade_toy(notebook(line, twice_after("STEPS[0]").replace("+= amount", "-= amount")))

    assert lost(graded) == ["twice", "Tally"]
    assert "(at cell 1, line 1)" in graded["twice"].flags[0]
    assert graded["Tally"].flags == []


def test_a_failure_inside_a_package_is_flagged(grade_toy):
    work = with_files(
        WITHOUT_TWICE + "from src.apply import twice",
        src__apply="from .steps import once\ndef twice(f, x): return once(f, once(f, x))",
    )

    assert "src.steps (at src/apply.py, line 1)" in grade_toy(work)["twice"].flags[0]


@pytest.mark.parametrize(
    "step", ["def step(f, x): return f(x)", "step = eval('lambda f, x: f(x)')"]
)
def test_a_helper_whose_name_later_cells_reuse_counts_as_it_was_at_the_time(grade_toy, step):
    uses_step = step + "\ndef twice(f, x): return step(f, step(f, x))"
    later = "def step(f, x): return x", "def step(x): return x + 1"
    graded = grade_toy(notebook(WITHOUT_TWICE, uses_step, *later))

    assert lost(graded) == []
    assert "`step` as first written" in graded["twice"].message
    assert graded["twice"].flags == []


def test_a_reused_helper_is_named_where_the_exercise_fails_either_way(grade_toy):
    uses_step = "def step(f, x): return f(x)\ndef twice(f, x): return step(f, x)"
    graded = grade_toy(notebook(WITHOUT_TWICE, uses_step, "def step(f, x): return x"))

    assert lost(graded) == ["twice"]
    assert "`step`" in graded["twice"].flags[0]
    assert "cell 3, line 1" in graded["twice"].flags[0]
    assert "At cell 3, line 1, `step` is set again" in graded.result.notes[0]


def test_in_a_module_the_last_helper_of_a_name_counts_and_is_flagged(grade_toy):
    uses_step = "def step(f, x): return f(x)\ndef twice(f, x): return step(f, step(f, x))\n"
    graded = grade_toy(WITHOUT_TWICE + uses_step + "def step(f, x): return x")

    assert lost(graded) == ["twice"]
    assert "`step`, which it uses, is set again" in graded["twice"].flags[0]


def test_a_helper_that_a_later_cell_corrects_counts_as_in_jupyter(grade_toy):
    uses_step = "def step(f, x): return x\ndef twice(f, x): return step(f, step(f, x))"
    graded = grade_toy(notebook(WITHOUT_TWICE, uses_step, "def step(f, x): return f(x)"))

    assert lost(graded) == []
    assert graded["twice"].flags == []


def test_a_file_that_only_a_library_tried_is_not_flagged(grade_toy):
    tries = "import linecache; linecache.getline('../x', 1)"

    assert grade_toy(twice_after(tries, "return 0"))["twice"].flags == []


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="It is no error there")
def test_a_loss_to_the_syntax_of_a_newer_python_is_flagged(grade_toy):
    graded = grade_toy(twice_after("print(f'{vars()['x']}')"))

    assert "Python 3.12" in graded["twice"].flags[0]


def test_a_broken_line_that_cuts_a_function_short_is_named_as_the_cause(grade_toy):
    graded = grade_toy(f"{WITHOUT_TWICE}\ndef twice(f, x):\n    x = f(x)\n(x)]\n    return f(x)\n")

    assert "it is needed for `twice`" in graded.result.notes[0]


def test_a_plain_mistake_is_not_flagged(grade_toy):
    graded = grade_toy("import absent_lib\nwhile True: pass\n" + twice_after("1 / 0"))

    assert graded["twice"].flags == []
