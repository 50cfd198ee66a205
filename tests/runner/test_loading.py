"""Right code keeps its marks, whatever stands around it."""

import time

import pytest

from tests.runner.builders import with_files
from tests.toy import APPLY, FILES, MEAN, RIGHT, TALLY, TOTAL, TYPED, lost, notebook

SWALLOWS_INTERRUPTS = """
while True:
    try:
        while True: pass
    except BaseException: pass
"""


@pytest.mark.parametrize(
    ("trouble", "note"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("name = input('Who? ')", "input()"),
        ("import sys\nsys.exit(1)", "tried to exit"),
        ("exit()", "tried to exit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("while True: pass", "time limit"),
        ("import time\nwhile True: time.sleep(1)", "time limit"),
        (SWALLOWS_INTERRUPTS, "time limit"),
        ("import os\nos._exit(0)", "ended the Python process"),
        ("import ctypes\nctypes.string_at(0)", "ended the Python process"),
        ("big = bytearray(10**9)", "out of memory"),
        ("runs = []\nfor _ in range(90_000): runs.append([0.0] * 1000)", "Skipped"),
        ("x = " + "+".join(["1"] * 1100) + "+ nothing", "Skipped"),
        ("import no_such_library, math\nmath.pi", "no_such_library"),
        ("print 'two'", "SyntaxError"),
        ("def broken(:\n    return 1", "SyntaxError"),
        ("def broken():\n    return (1,\n", "SyntaxError"),
        ('def broken():\n    """never closed\n    return 1', "SyntaxError"),
        ("@cache\ndef broken():\n  x = 1\n    return x", "IndentationError"),
        ('"""My work\nC:\\Users\\ada\nit\'s (here\n"""', "SyntaxError"),
        ('def broken(:\n    """Like\ndef total(values): return 0\n"""', "SyntaxError"),
        ("rows = [\n1 2,\ntotal = 0\n]", "SyntaxError"),
        ("rows = [1,\nprint('it)", "SyntaxError"),
        ("return 5", "SyntaxError"),
        ("pip install numpy", "SyntaxError"),
        ("!pip install numpy", "was not run"),
    ],
)
def test_trouble_at_top_level_costs_nothing_before_or_after_it(grade_toy, trouble, note):
    graded = grade_toy(f"{TOTAL}\n{trouble}\n{MEAN}{APPLY}{TALLY}{TYPED}")

    assert lost(graded) == []
    assert any(note in line for line in graded.result.notes), graded.result.notes


def test_many_endless_experiments_cost_no_definition(grade_toy):
    graded = grade_toy(TOTAL + "while True: pass\n" * 40 + MEAN + APPLY + TALLY + TYPED)

    assert lost(graded) == []


def test_many_crashes_cost_no_definition(grade_toy):
    source = "ZERO = float(0)\n" + RIGHT.replace("sum(values)", "sum(values, ZERO)")

    assert lost(grade_toy("import os\n" + "os._exit(0)\n" * 30 + source)) == []


def test_a_syntax_error_costs_only_its_function_and_names_its_line(grade_toy):
    graded = grade_toy(RIGHT.replace("f(f(x))", "f(f(x)"))

    assert lost(graded) == ["twice"]
    assert "toy.py, line 9" in graded["twice"].message
    assert "SyntaxError" in graded["twice"].message
    assert "def twice" in graded["twice"].code.source


def test_a_docstring_that_is_left_open_costs_only_its_function(grade_toy):
    source = RIGHT.replace("):\n    return", '):\n    """Doc."""\n    return')

    assert lost(grade_toy('def broken():\n    """Open\n    pass\n' + source)) == []


def test_a_broken_helper_is_named_as_the_cause(grade_toy):
    source = RIGHT.replace("f(f(x))", "again(f, x)") + "def again(f, x)\n    return f(f(x))\n"

    assert "`again` was lost with" in grade_toy(source)["twice"].counterexample.difference


def test_a_near_miss_is_pointed_out(grade_toy):
    assert "`Twice`" in grade_toy(RIGHT.replace("def twice", "def Twice"))["twice"].message


def test_a_name_that_is_no_function_is_pointed_out(grade_toy):
    assert "it is a `module`" in grade_toy("import math as twice")["twice"].message


def test_code_left_in_markdown_is_pointed_out(grade_toy):
    graded = grade_toy(notebook(TOTAL, ("markdown", APPLY)))

    assert "cell 2, which is Markdown" in graded["twice"].message


def test_a_name_defined_twice_says_which_was_graded(grade_toy):
    graded = grade_toy(notebook("def twice(f, x):\n    return 0", RIGHT))

    assert lost(graded) == []
    assert graded.result.notes == [
        "`twice` is also set at cell 1, line 1; the one at cell 2, line 8 was graded."
    ]


def test_a_right_function_that_a_later_cell_replaces_is_flagged(grade_toy):
    graded = grade_toy(notebook(RIGHT, "def twice(f, x):\n    return f(x)"))

    assert lost(graded) == ["twice"]
    assert graded["twice"].flags == [
        "Points were lost, but an earlier cell has another version of `twice` (at cell 1, line 8)."
    ]


@pytest.mark.parametrize(
    "later",
    [
        "total = total([1, 2])",
        "del total",
        "sum = 0\nfor len in [1, 2]:\n    sum += len",
        "DATA_MEAN = None",
        'def total(values):\n    """Add."""\n    raise NotImplementedError',
        "from sklearn.metrics import r2_score as total",
        "try:\n    from sklearn.metrics import r2_score as mean\nexcept ImportError: pass",
        "from scipy.spatial import distance as sum",
    ],
)
def test_a_name_that_is_reused_by_accident_keeps_its_definition(grade_toy, later):
    assert lost(grade_toy(notebook(RIGHT, later))) == []


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n!pip install x\n%load_ext autoreload\ntotal?" + RIGHT],
        ["%%time" + RIGHT],
        [
            "%env ON=1",
            "import os",
            RIGHT.replace("sum(values)", "os.environ['ON'] and sum(values)"),
        ],
        ["# a comment\n%%capture out\n1 / 0" + RIGHT],
        [TOTAL + MEAN + APPLY + TALLY, "%time DATA_MEAN = mean([1, 2, 5.5])"],
        [TOTAL + MEAN + APPLY + TALLY, "DATA_MEAN = %time mean([1, 2, 5.5])"],
        ["%%bash\nexit 1", "files = !ls", RIGHT],
        ["%%writefile helper.py" + RIGHT, "from helper import *"],
        ["%%writefile helper.py" + RIGHT, "%run helper.py"],
        ["%%writefile src/core.py" + RIGHT, "from src.core import *"],
        ["%%writefile toy.py" + RIGHT, "!python -m pytest"],
        ["ADD = {'all': total}", RIGHT.replace("return total", "return ADD['all']")],
        [TYPED, TOTAL + MEAN + APPLY + TALLY],
        ["from tqdm.notebook import tqdm", RIGHT.replace("sum(values)", "sum(tqdm(values))")],
        [RIGHT.replace("return sum", "display(values)\n    return sum")],
        ["from IPython.display import display, HTML\ndisplay(HTML('<b>'))", RIGHT],
        [RIGHT, "import asyncio\nDATA_MEAN = 0\nDATA_MEAN = await asyncio.sleep(0, 17 / 6)"],
        [
            "from google.colab import drive, files\ndrive.mount('/content/drive')",
            "import google.colab.drive\nuploaded = files.upload()",
            RIGHT.replace('open("numbers.txt")', 'uploaded["numbers.txt"].split()'),
        ],
        [RIGHT.replace(TYPED, ""), "if __name__ == '__main__':\n    DATA_MEAN = 2.833"],
        ["  def total(values):\n      return sum(values)", MEAN, APPLY, TALLY, TYPED],
        [RIGHT.replace("(values):", "(values: NotImported) -> pd.Series:")],
    ],
)
def test_what_works_in_jupyter_works_here(grade_toy, cells):
    assert lost(grade_toy(notebook(*cells))) == []


@pytest.mark.parametrize(
    "code",
    [
        "def hook(x): return 0\ndef twice(f, x): return hook(x) if hook else f(f(x))\nhook = None",
        "def step(f, x): return 0\ndef twice(f, x): return step(f, f(x))\nstep = 0\n"
        "def set_up():\n    global step\n    step = lambda f, x: f(x)\nset_up()",
        "import runpy\nopen('h.py', 'w').write('def g(f, x): return f(f(x))')\n"
        "twice = runpy.run_path('h.py')['g']",
    ],
)
def test_what_works_under_plain_import_works_here(grade_toy, code):
    assert lost(grade_toy(RIGHT.replace(APPLY, "") + code)) == []


def test_a_shell_line_is_never_run(grade_toy):
    graded = grade_toy(notebook("!touch ran", "import os\nprint(os.listdir())"))

    assert "ran" not in graded.result.load_output


def test_a_modules_main_block_does_not_run(grade_toy):
    graded = grade_toy(RIGHT + "if __name__ == '__main__':\n    DATA_MEAN = 0\n")

    assert lost(graded) == []


def test_sibling_modules_and_packages_import_despite_their_own_trouble(grade_toy):
    work = with_files(
        "from helpers import total\nfrom pkg.more import twice\n" + MEAN + TALLY + TYPED,
        helpers="input()\nwhile True: pass\n" + TOTAL,
        pkg__more="def broken(:\n    pass\n" + APPLY,
    )

    assert lost(grade_toy(work)) == []


def test_a_sibling_named_like_a_library_breaks_neither(grade_toy):
    work = with_files(
        "import numpy as np, random\nfrom statistics import total\n"
        "print(np.random.default_rng(0).integers(1), random.randint(4, 4))\n"
        + (MEAN + APPLY + TALLY + TYPED),
        statistics=TOTAL,
        random="raise SystemExit",
        inspect="raise SystemExit",
    )
    graded = grade_toy(work)

    assert lost(graded) == []
    assert graded.result.load_output == "0 4\n"


@pytest.mark.parametrize(
    "reading",
    [
        r'open(r"C:\Users\invented\Desktop\numbers.txt")',
        'open("/content/drive/MyDrive/ml/Numbers.TXT")',
        'pathlib.Path("../data/numbers.txt").read_text().split()',
        'np.loadtxt("/home/invented/numbers.txt")',
        'pd.read_csv("~/Downloads/numbers.txt", header=None)[0]',
    ],
)
def test_a_path_from_the_students_machine_finds_the_data(grade_toy, reading):
    imports = "import pathlib, numpy as np, pandas as pd\n"

    assert lost(grade_toy(imports + RIGHT.replace('open("numbers.txt")', reading))) == []


def test_points_lost_to_a_missing_library_are_flagged(grade_toy):
    graded = grade_toy("import absent_lib as al\n" + RIGHT.replace("f(f(x))", "al.twice(f, x)"))

    assert lost(graded) == ["twice"]
    assert "absent_lib" in graded["twice"].flags[0]
    assert graded.result.missing_libraries == ["absent_lib"]


def test_a_missing_library_that_costs_nothing_is_not_flagged(grade_toy):
    graded = grade_toy("import absent_lib\n" + RIGHT)

    assert graded.result.missing_libraries == []
    assert not any(outcome.flags for outcome in graded.result.outcomes)


def test_a_slow_statement_runs_in_every_runner(grade, make_course):
    slow = "def build():\n    global STEP\n    end = time.thread_time() + 0.7\n"
    slow += "    while time.thread_time() < end: pass\n    STEP = [0]\nbuild()\n"
    crash = "def total(values):\n    os._exit(1)\n"
    source = "import os, time\n" + slow + crash + APPLY.replace("f(x)", "f(x + STEP[0])")

    assert (
        grade("toy", source, make_course(FILES | {"config.yaml": "seed: 1"}))["twice"].credit == 1
    )


@pytest.mark.parametrize(
    ("blank", "replaced"),
    [
        (
            "import functools\n@functools.singledispatch\ndef total(values):\n"
            "    raise NotImplementedError\n@total.register\ndef _(v: list): return sum(v)",
            TOTAL,
        ),
        ("@(lambda blank: sum)\ndef total(values): ...", TOTAL),
        ("def total(values): pass\ntotal.__code__ = (lambda v: sum(v)).__code__", TOTAL),
        (
            TALLY.replace("Tally", "Parts") + "class Tally:\n    def add(self, amount): ...\n"
            "Tally.__init__, Tally.add = Parts.__init__, Parts.add",
            TALLY,
        ),
        (TALLY.replace("Tally", "Base") + "class Tally(Base): pass", TALLY),
    ],
)
def test_a_blank_that_other_code_fills_in_is_graded(grade_toy, blank, replaced):
    assert lost(grade_toy(RIGHT.replace(replaced, f"\n{blank}\n"))) == []


def test_the_cells_that_colabs_export_comments_out_are_run(grade_toy):
    def commented(cell):
        lines = "".join(f"# {line}\n" for line in cell.split("\n"))
        return f"\n# Commented out IPython magic to ensure Python compatibility.\n{lines}\n"

    source = commented("%%time" + TOTAL + MEAN) + commented("%%writefile helper.py" + APPLY)
    source += commented("%%bash\nexit 1") + "!pip install x\nfrom helper import twice" + TALLY
    source += commented("%matplotlib inline\n%time " + TYPED.strip()) + "# DATA_MEAN = 0\n"

    assert lost(grade_toy(source)) == []


def test_a_continued_line_that_colab_took_for_a_magic_is_run(grade_toy):
    heading = "# Commented out IPython magic to ensure Python compatibility.\n"
    twice = "def twice(f, x):\n    print('%d'\n#           % (x))\n    return f(f(x))\n"

    assert lost(grade_toy(RIGHT.replace(APPLY, "\n") + heading + twice)) == []


def test_the_graded_file_may_import_relatively(grade_toy):
    work = with_files("from .helpers import total" + MEAN + APPLY + TALLY + TYPED, helpers=TOTAL)

    assert lost(grade_toy(work)) == []


def test_threads_do_not_use_up_the_memory_allowance(grade_toy):
    pool = "from concurrent.futures import ThreadPoolExecutor\n"
    body = "with ThreadPoolExecutor(8) as pool:\n        return sum(pool.map(float, values))"

    assert lost(grade_toy(pool + RIGHT.replace("return sum(values)", body))) == []


def test_entropy_and_seeds_from_the_clock_are_the_same_on_every_run(grade_toy):
    draws = """
import os, random, secrets, time, uuid, numpy as np
from datetime import datetime
from time import time_ns
print(random.Random(datetime.now().timestamp()).random())
started = time.time(); random.seed(time.time())
SEED = int(time.time() * 1000) % 2**32
print(random.random(), SEED, np.random.default_rng(time_ns()).random(), os.getpid(), os.urandom(4),
      secrets.token_hex(4), random.SystemRandom().random(), uuid.uuid4(), uuid.uuid4(), started)
"""
    first, second = (grade_toy(draws + RIGHT).result.load_output.split() for _ in range(2))

    assert first[:-1] == second[:-1]
    assert len(set(first)) == len(first)
    assert float(second[-1]) == pytest.approx(time.time(), abs=3600)


def test_sleeping_takes_no_time_but_moves_the_students_clock(grade_toy):
    waits = """
import time
started, deadline = time.perf_counter(), time.time() + 600
while time.time() < deadline: time.sleep(100)
print(round(time.perf_counter() - started, -2))
"""
    assert grade_toy(waits + RIGHT).result.load_output == "600.0\n"


@pytest.mark.parametrize(("text", "flags"), [("open('a').read()", 1), ("LATIN.decode()", 0)])
def test_points_lost_to_a_file_in_another_encoding_are_flagged(grade_toy, text, flags):
    before = "LATIN = 'café'.encode('cp1252')\nwith open('a', 'wb') as file: file.write(LATIN)\n"
    source = before + RIGHT.replace("return sum(values)", f"return sum(values) + 0 * len({text})")

    assert sum("not utf-8" in each for each in grade_toy(source)["total"].flags) == flags
