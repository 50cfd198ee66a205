"""Building the sandbox's root while Gradescope builds the image, so that no run has to."""

from pathlib import Path

from grader.course.config import find_course
from grader.execution.forkserver import build_private_root

if __name__ == "__main__":
    build_private_root(find_course(Path("source/course")), [Path("source")], Path("private-root"))
