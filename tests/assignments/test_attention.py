"""The example assignment in PyTorch."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.pytorch import needs_torch

pytestmark = needs_torch
COURSE = Path(__file__).parents[2] / "examples" / "course"


@pytest.mark.parametrize(
    ("student", "lost"), [("ada", []), ("ben", ["scaled_dot_product"]), ("dev", ["SelfAttention"])]
)
def test_each_invented_student_loses_what_their_file_says(grade, student, lost):
    source = (COURSE / "submissions" / "attention" / student / "attention.py").read_text()

    outcomes = grade("attention", source, COURSE).result.outcomes

    assert [each.name for each in outcomes if each.credit < 1] == lost


def test_it_passes_verify(run_grader):
    done = run_grader("verify", "attention", "--seeds", 1, cwd=COURSE)

    assert done.returncode == 0, done.stdout + done.stderr


def test_the_public_tests_agree_with_grading(run_grader, tmp_path):
    course = shutil.copytree(COURSE, tmp_path / "course")
    assert run_grader("release", "attention", cwd=course).returncode == 0
    template = course / "student_template" / "attention"
    blank = (template / "attention.py").read_text()
    assert "class SelfAttention(nn.Module):" in blank
    assert "from torch import nn" in blank
    assert "register_buffer" not in blank
    shutil.copy(course / "submissions" / "attention" / "dev" / "attention.py", template)

    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=template, capture_output=True)

    assert b"SelfAttention fails a public case" in done.stdout
    assert b"1 failed, 3 passed" in done.stdout
