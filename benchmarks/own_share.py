"""Our share of the CPU time that a right `id3` solution takes: all but the student's own code.

From the checkout: python -m benchmarks.own_share [--rounds N]

The student's code is timed twice in each round. Timed inside the runner, it drifts with the rest,
so the share is steady. Timed alone in this process, it also leaves us the blame for whatever
slows it down in a runner, but the share is then a small difference between two large numbers.
"""

import argparse
import contextlib
import gc
import time
from pathlib import Path
from typing import Any

import psutil

from benchmarks.classes import ROOT
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from grader.pipeline.workers import assignment_at
from grader.values.calls import play

# It prints the sum with the last answer, since an answer that prints is judged more slowly.
STOPWATCH = """
from time import thread_time as _clock
_watch = {{"seconds": 0.0, "calls": 0, "running": False}}

def _timed(function):
    def call(*args, **kwargs):
        if _watch["running"]:
            return function(*args, **kwargs)
        _watch["running"], start = True, _clock()
        answer = function(*args, **kwargs)
        _watch["seconds"] += _clock() - start
        _watch["running"] = False
        _watch["calls"] += function.__name__ == {names}[-1]
        if _watch["calls"] == {calls}:
            print(_watch["seconds"])
        return answer
    return call

globals().update({{name: _timed(globals()[name]) for name in {names}}})
"""


def measure(grader: Grader, solution: Path, rounds: int) -> str:
    cases = grader.judge.scored_cases()
    stopwatch = STOPWATCH.format(names=list(cases), calls=len([*cases.values()][-1]))
    source = solution.read_text() + stopwatch
    work = work_from_source(f"{grader.assignment.name}.py", source)
    code = compile(source, solution, "exec")

    def in_a_runner() -> float:
        with grader.executor.runners(work) as runners:
            trials = [each.trial for each in grader.judge.judge(runners).scores if each.trial]
        assert all(trial.passed for trial in trials), f"{solution} should be right"
        return float(trials[-1].replies[-1].printed)

    def alone() -> tuple[float, float]:
        """Return the time of the top-level code, and of the calls."""
        names: dict[str, Any] = {}
        with grader.assignment.home.entered(), contextlib.redirect_stdout(None):
            start = time.thread_time()
            exec(code, names)
            loading = time.thread_time() - start
            for name, each in cases.items():
                for case in each:
                    play(names[name], case.calls, lambda handle: None, lambda answer: None)
        return loading, names["_watch"]["seconds"]

    in_a_runner(), alone()
    gc.freeze()
    judge = inside = outside = 0.0
    others = -cpu_of_descendants()
    for _ in range(rounds):
        start = time.process_time()
        inside += in_a_runner()
        judge += time.process_time() - start
        loading, calls = alone()
        inside, outside = inside + loading, outside + loading + calls
    others += cpu_of_descendants()
    total, judge, inside, outside = (
        1000 * seconds / rounds for seconds in (judge + others, judge, inside, outside)
    )
    return (
        f"{total:.0f} ms each, {judge:.0f} of them in the judge. Ours: {total - inside:.0f} ms, "
        f"or {total - outside:.0f} ms beside the code run alone"
    )


def cpu_of_descendants() -> float:
    """A runner's time passes to its server once it has been reaped, so wait for that."""
    time.sleep(0.3)
    return sum(sum(each.cpu_times()[:4]) for each in psutil.Process().children(recursive=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    assignment = assignment_at(ROOT, "id3")
    with Grader(assignment) as shared:
        for file in sorted(assignment.folder.glob("solutions/*.py")):
            print(f"{file.stem}: {measure(shared, file, arguments.rounds)}", flush=True)
