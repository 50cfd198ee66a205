"""What students do in Jupyter and Colab keeps its marks, or else is flagged."""

import pytest
from msgspec.structs import replace

from tests.toy import APPLY, RIGHT, lost, notebook

USES_STEPS = RIGHT.replace(APPLY, "def twice(f, x): return f(f(x)) if len(STEPS) == 2 else x\n")


@pytest.mark.parametrize(
    "later",
    [
        "STEPS = STEPS + [3]",
        "STEPS.append(3)",
        "del STEPS",
        "%%timeit\nSTEPS = []",
        "import numpy as np\nnp.random.seed = 42",
        "del STEPS[0]",
        "for STEPS in 'ab': print(STEPS)",
        "raise SystemExit\nSTEPS.clear()",
        "def train():\n    global STEPS\n    STEPS = []\ntrain()",
    ],
)
def test_a_later_experiment_with_a_global_costs_nothing(grade_toy, later):
    graded = grade_toy(notebook("STEPS = [1, 2]", USES_STEPS, later))

    assert (lost(graded), graded["twice"].flags) == ([], [])


@pytest.mark.parametrize(
    "cells",
    [
        [USES_STEPS, "STEPS = [1, 2]", "for STEPS in 'ab': pass"],
        ["import json\njson.S = 'ab'", USES_STEPS.replace("STEPS", "json.S"), "json.S = ''"],
        [USES_STEPS.replace("len(STEPS)", "max(2, 0)"), "from numpy import *"],
    ],
    ids=["set below", "in a module", "a built-in"],
)
def test_other_later_changes_cost_nothing_either(grade_toy, cells):
    assert lost(grade_toy(notebook(*cells))) == []


@pytest.mark.parametrize(
    "cells",
    [
        ["%env S = ab", "import os\nSTEPS = os.environ['S']"],
        ["%%writefile s.py\nimport sys\nSTEPS = sys.argv[1]", "%run -i s.py ab"],
        ["STEPS = 'ab' * __IPYTHON__"],
        [
            "import threading, time\nfound = []",
            "threading.Thread(target=lambda: found.extend([sum(range(10**6))] * 2)).start()",
            "time.sleep(1)\nSTEPS = list(found)",
        ],
    ],
)
def test_setting_up_works_as_in_jupyter(grade_toy, cells):
    assert lost(grade_toy(notebook(*cells, USES_STEPS))) == []


def test_a_bug_beside_a_later_change_is_not_flagged(grade_toy):
    graded = grade_toy(notebook("STEPS = []", USES_STEPS, "STEPS.append(1)"))

    assert (lost(graded), graded["twice"].flags) == (["twice"], [])


@pytest.mark.parametrize(
    ("setting_up", "flag"),
    [
        ("import glob\nSTEPS = glob.glob('/content/drive/*.csv')", "/content/drive"),
        ("import os\nSTEPS = list(os.walk('/kaggle/input'))", "/kaggle/input"),
        ("import pathlib\nSTEPS = 'ab' * pathlib.Path('/content').is_dir()", "/content"),
        ("from google.colab import userdata\nSTEPS = userdata.get('STEPS')", "`get`"),
        ("import ipywidgets\nSTEPS = ipywidgets.Text('ab').value", "`Text`"),
        ("%%capture seen\nprint(1)\nSTEPS = seen.stdout.split()", "`%%capture`"),
        ("STEPS = input() or 'ab'", "`input`"),
    ],
)
def test_a_loss_to_what_is_only_imitated_is_flagged(grade_toy, setting_up, flag):
    graded = grade_toy(notebook(setting_up, USES_STEPS.replace("+= amount", "-= amount")))

    assert lost(graded) == ["twice", "Tally"]
    assert flag in graded["twice"].flags[0]
    assert graded["Tally"].flags == []


def test_mounting_a_drive_flags_no_ordinary_bug(grade_toy):
    mounting = "from google.colab import drive\ndrive.mount('/content/drive')\nSTEPS = []"

    assert grade_toy(notebook(mounting, USES_STEPS))["twice"].flags == []


@pytest.mark.parametrize(
    "cells",
    [
        ["shown = display('a', display_id=True)", "STEPS = [shown.update('b')] * 2"],
        ["from tqdm.notebook import tqdm", "STEPS = list(tqdm('ab', display=False))"],
        [
            *("%autoreload 2", "%%writefile u.py\nS = [1]", "import u"),
            *("%%writefile -a u.py\nS += [2]", "STEPS = u.S"),
        ],
    ],
)
def test_the_stand_ins_do_what_code_relies_on(grade_toy, cells):
    assert lost(grade_toy(notebook(*cells, USES_STEPS))) == []


@pytest.mark.parametrize(("folder", "flags"), [("../new", 0), ("/home/ada", 1)])
def test_of_files_with_one_name_the_one_in_the_named_folder_is_opened(grade_toy, folder, flags):
    work = notebook(f"STEPS = open('{folder}/steps.txt').read()", USES_STEPS)
    files = {"backup/steps.txt": b"a", "new/steps.txt": b"ab", "old/steps.txt": b"a"}
    outcome = grade_toy(replace(work, files=files))["twice"]

    assert (outcome.credit < 1, len(outcome.flags)) == (flags, flags)


def test_a_later_setting_of_a_library_costs_nothing(grade_toy):
    divides = USES_STEPS.replace("len(STEPS) == 2", "np.log(0) < 0")

    assert lost(grade_toy(notebook("import numpy as np", divides, "np.seterr(all='raise')"))) == []
