"""Starting a course from the bundled one."""

import re
import secrets
import shutil
from pathlib import Path

import grader
from grader.author_tools.release.folder import write
from grader.author_tools.release.template import make_template
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.errors import GraderError

_PARTS = "assignments", "reference", "examples"
_GITIGNORE = """\
# Students' work and grades do not belong in a repository.
/results/
/example-results/
/submissions/
/.replaced/
__pycache__/
"""
_README = """\
# A course for `grader`

    grader grade examples/submissions --out example-results    # try it on an invented class
    grader new NAME --from solution.py                         # add an assignment
    grader verify                                              # is every assignment sound?
    grader release                                             # update student_template/

Give students `student_template/<assignment>/` and nothing else. Keep this folder private:
`reference/` holds the solutions, and the seed in `config.yaml` decides the hidden cases.

**The solutions to the bundled assignments are public**, since they ship with `grader`. This
course has its own hidden cases, but a student can find code that passes them. Change the
exercises before they count for much.
"""


def bundled_course() -> Path:
    """Return the course that a wheel carries or, in a checkout, the repository."""
    package = Path(grader.__file__).parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def init_course(folder: Path) -> list[str]:
    """Copy the bundled course into `folder`. Return the files that were there, and were kept."""
    claimed = "config.yaml", "student_template", *_PARTS
    if taken := [name for name in claimed if (folder / name).exists()]:
        raise GraderError(
            f"{folder} already holds {', '.join(taken)}, and nothing was changed. "
            "Name a new folder."
        )
    source = bundled_course()
    for part in _PARTS:
        ignore = shutil.ignore_patterns("__pycache__")
        # An installed package may be read-only, so modes are not copied.
        shutil.copytree(source / part, folder / part, ignore=ignore, copy_function=shutil.copyfile)
    config = (source / "config.yaml").read_text()
    seed = f"seed: {secrets.randbits(63)}"
    (folder / "config.yaml").write_text(re.sub(r"(?m)^seed: \d+", seed, config))

    kept = []
    for name, text in {".gitignore": _GITIGNORE, "README.md": _README}.items():
        if (folder / name).exists():
            kept.append(name)
        else:
            (folder / name).write_text(text)

    # No public case may equal a hidden one, so the template depends on the seed.
    course = find_course(folder)
    for name in course.assignment_names():
        write(make_template(load_assignment(course, name)), course.root / ".replaced")
    return kept
