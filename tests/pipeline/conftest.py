"""A class on the toy course, graded through the command."""

import json
import subprocess
import sys

import pytest

from tests import toy


class Classroom:
    def __init__(self, root, run_grader):
        self.root, self._run_grader = root, run_grader
        (root / "class").mkdir()
        (root / "tmp").mkdir()

    def submit(self, student, source):
        (self.root / "class" / f"{student}.py").write_text(source)

    def edit(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new))

    def run(self, *args, path="class", **options):
        return self._run_grader("grade", path, "--json", *args, cwd=self.root, **options)

    def grade(self, *args, **options):
        """Return the results by student."""
        done = self.run(*args, **options)
        assert done.returncode == 0, done.stderr
        self.said = done.stderr
        return {result["student"]: result for result in json.loads(done.stdout)["results"]}

    def start(self, *args, **options):
        command = [sys.executable, "-m", "grader", "grade", "class", "--json", *args]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.root, **pipes, **options)


@pytest.fixture
def classroom(make_course, run_grader):
    return Classroom(make_course(toy.FILES), run_grader)
