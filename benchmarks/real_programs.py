"""Grade real students' programs with no written mistakes, and count those that get a pointer.

From the checkout: python -m benchmarks.real_programs FOLDER [QUESTION...] [--every N] [--list]

FOLDER holds `question_1` and `question_3` from `data.zip` of githubhuyang/refactory (Hu, Ahmed,
Mechtaev, Leong and Roychoudhury, ASE 2019). The programs run only in the sandbox.
"""

import argparse
import re
import resource
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from grader.records.result import Outcome

# What an instructor would write for each question.
EXERCISES = {
    "question_1": '''
@exercise(task.search, points=1)
def search(rng, size):
    """Find where x belongs in a sorted list or tuple."""
    values = sorted(rng.integers(-20, 21, size).tolist())
    return int(rng.integers(-25, 26)), values if rng.random() < 0.5 else tuple(values)


@search.edge
def present(rng, size):
    """x is in the sequence already."""
    values = sorted(rng.integers(-20, 21, size).tolist())
    return int(rng.choice(values)), values if rng.random() < 0.5 else tuple(values)


@search.edge
def empty(rng, size):
    """The sequence is empty."""
    return int(rng.integers(-100, 101)), [] if rng.random() < 0.5 else ()
''',
    "question_3": '''
@exercise(task.remove_extras, points=1, order_matters=True)
def remove_extras(rng, size):
    """Keep the first of each element."""
    return rng.integers(0, size + 2, rng.integers(0, size + 3)).tolist()
''',
}
# These are true, but do not tell a student where to look.
NOT_SPECIFIC = {None, "untouched_template"}
OPERAND = re.compile(r"(?m)^  \S.* is ")


def course_for(question: Path, root: Path, *, own_tests: bool = False) -> Grader:
    """Set the question up with a generator or, as a check on repairs, with its own tests."""
    reference = (question / "code/reference/reference.py").read_text()
    exercises = EXERCISES[question.name]
    if own_tests:
        calls = [path.read_text().strip() for path in sorted(question.glob("ans/input_*.txt"))]
        name = calls[0].partition("(")[0]
        exercises = (
            f"def arguments(*args): return args\n"
            f"CALLS = [{', '.join('arguments' + call.removeprefix(name) for call in calls)}]\n"
            f"made = exercise(task.{name}, points=1, cases=1)(lambda rng, size: CALLS[0])\n"
            f"for call in CALLS: made.example(*call)\n"
        )
    files = {
        "config.yaml": "seed: 1\nlibraries: []\n",
        "reference/task.py": f"{given_code(question)}{reference}",
        "assignments/task/assignment.yaml": "title: A task\n",
        "assignments/task/exercises.py": "from grader import exercise\n"
        f"from reference import task\n{exercises}",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return Grader(load_assignment(find_course(root), "task"))


def given_code(question: Path) -> str:
    path = question / "code/global.py"
    return f"{path.read_text()}\n" if path.exists() else ""


def cpu_seconds() -> float:
    """Return the CPU time of this process and of all that it has started."""
    live = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # Then its parent has counted it.
            live += sum(child.cpu_times()[:4])
    return time.process_time() + live + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def mechanisms(outcome: Outcome) -> list[str]:
    """Return the ways in which the feedback says something specific that was checked."""
    example = outcome.counterexample
    found = {
        "a hint": outcome.mistake not in NOT_SPECIFIC,
        "line: a repair": outcome.staff and outcome.staff.diff,
        "line: an endless loop or recursion": example and example.endless_loop,
        "line: a crash, with its operands": example and OPERAND.search(example.traceback),
    }
    return [name for name, is_found in found.items() if is_found]


def false_repairs(question: Path, failures: dict[str, Outcome]) -> list[str]:
    """Return the programs whose repaired text fails one of the data set's own tests."""
    texts = {name: each.staff.repaired for name, each in failures.items() if each.staff}
    with (
        tempfile.TemporaryDirectory() as folder,
        course_for(question, Path(folder), own_tests=True) as grader,
    ):
        names = grader.assignment.names()
        return [
            name
            for name, text in texts.items()
            if text and not grader.passes(work_from_source("task.py", text), names)
        ]


def main(question: Path, every: int, *, listing: bool) -> None:
    counts: Counter[str] = Counter()
    failures: dict[str, Outcome] = {}
    cpu, students = {}, 0
    with tempfile.TemporaryDirectory() as folder, course_for(question, Path(folder)) as grader:
        for kind in "correct", "wrong":
            paths, before = sorted(question.glob(f"code/{kind}/*.py"))[::every], cpu_seconds()
            for path in paths:
                source = given_code(question) + path.read_text()
                result = grader.grade(work_from_source("task.py", source))
                assert not result.fault, result.fault
                if result.outcomes[0].credit < 1:
                    failures[path.name] = result.outcomes[0]
                    counts[f"failures that the data set calls {kind}"] += 1
            students += len(paths)
            cpu[kind] = cpu_seconds() - before, len(paths)
    for name, outcome in failures.items():
        found = mechanisms(outcome)
        counts.update([*found, "ANY POINTER"] if found else [])
        if listing:
            print(name, ", ".join(found) or "NOTHING", outcome.hint or "", sep="\t")
            print(outcome.staff.diff if outcome.staff else "")
    print(f"{question.name}: {students} programs, of which {len(failures)} fail")
    for line, count in sorted(counts.items()):
        print(f"{count:5} {count / len(failures):4.0%}  {line}")
    print(
        f"Repairs that fail the data set's own tests: {false_repairs(question, failures) or 'none'}"
    )
    each = sum(seconds for seconds, _ in cpu.values()) / students
    wrong = cpu["wrong"][0] / cpu["wrong"][1]
    print(f"CPU: {1000 * each:.0f} ms for each student, {1000 * wrong:.0f} ms for each wrong one")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", nargs="*", default=list(EXERCISES))
    parser.add_argument("--every", type=int, default=1, help="grade only each Nth program")
    parser.add_argument("--list", action="store_true", help="print what each failure is told")
    arguments = parser.parse_args()
    for each in arguments.questions:
        main(arguments.folder / each, arguments.every, listing=arguments.list)
