"""What an import tells the author: what moved, what did not, and what there is to gain."""

from collections import Counter
from collections.abc import Iterable, Iterator

from grader.course.notebooks.master import MASTER_FOLDER, CellTest, Master
from grader.judge.notebooks.notebook_judge import NotebookJudge
from grader.reports.words import counted
from grader.runner.loading.notes import worded
from grader.runner.protocol import SkippedStatement
from grader.sentences import first_few

_KINDS = {"code": "Tested", "written": "Written, for a TA", "plot": "Plots, for a TA"}
_FILES_NAMED = 8


def summary(
    name: str, judge: NotebookJudge, lacking: list[str], offered: list[str]
) -> Iterator[str]:
    master, rehearsals = judge.master, judge.rehearsals.values()
    yield from _moved(name, judge)
    beside = {test: why for each in rehearsals for test, why in each.setup.beside.items()}
    yield from _section(
        "Forgeable, since they can only run beside the student's code (in a runner of their own):",
        (f"{_named(test, master)}: {why}." for test, why in beside.items()),
    )
    failed = {test: why for each in rehearsals for test, why in each.failed.items()}
    yield from _section(
        "The master itself fails these tests. They still count, and who fails one is flagged:",
        (f"{_named(test, master)}: {why}." for test, why in failed.items()),
    )
    if len(failed) > max(1, len(master.tests) / 2):
        yield "It fails most tests. Is this the students' copy? Import the one with the solutions."
    yield from _section(
        "These tests hold no code, so each pass is flagged. Is this the students' copy?",
        (_named(test, master) for test in master.tests if test.is_empty and test.points),
    )
    skipped = [n for each in rehearsals for n in each.notes if isinstance(n, SkippedStatement)]
    left = [why for notebook in master.notebooks for why in notebook.left_behind]
    left += [
        f"{file} is listed in the master, but is not in or below its folder." for file in lacking
    ]
    if free := [q.name for q in master.questions if q.kind != "code" and not q.points]:
        left.append(f"The master gives no points to {', '.join(free)}, so a TA can only comment.")
    libraries = sorted({note.reason.library for note in skipped} - {""})
    left += [f"The master imports {each}, which is not installed here." for each in libraries]
    yield from _section("Did not move:", left) if left else ["Nothing was left behind."]
    yield from _section(
        "The master's own code raises errors. As in Jupyter, the next cell was run:",
        worded([note for note in skipped if not note.reason.library]),
    )
    yield "Next:"
    yield f"  grader grade SUBMISSIONS -a {name}   grades the notebooks that students already have."
    yield f"  grader release {name}   writes the students' copy, after each edit to the master."
    yield f"  grader verify {name}   lists the bugs that these tests miss."
    if offered:
        yield f"  assignments/{name}/exercises.py has generators for {', '.join(offered)}."
        yield "  They are switched off until you have read and uncommented them."


def _moved(name: str, judge: NotebookJudge) -> Iterator[str]:
    master = judge.master
    tool = next(notebook.tool for notebook in master.notebooks if notebook.questions)
    place = f"assignments/{name}/{MASTER_FOLDER}/"
    yield f"Copied {counted(len(master.notebooks), 'notebook')} of {tool}'s to {place}. Edit there."
    points = round(sum(question.points for question in master.questions), 6)
    yield f"Moved {counted(len(master.questions), 'question')}, worth {counted(points, 'point')}:"
    for kind, label in _KINDS.items():
        if own := [f"{q.name} ({q.points:g})" for q in master.questions if q.kind == kind]:
            yield f"  {label}: {', '.join(own)}"
    for label, files in ("Files", master.files), ("Kept from students", master.private_files):
        if names := list(files):
            yield f"  {label}: {first_few(names, _FILES_NAMED)}"
    tests = master.tests
    hidden = Counter(bool(test.visible.strip()) for test in tests if test.has_hidden_part)
    partly = f", {hidden[True]} partly hidden" * bool(hidden[True])
    judged = len(tests) - sum(len(each.setup.beside) for each in judge.rehearsals.values())
    yield f"  {counted(len(tests), 'test')}: {hidden[False]} hidden{partly}."
    yield f"  {judged} of {len(tests)} run in the judge, outside the student's process."


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return [heading, *indented] if indented else []


def _named(test: CellTest, master: Master) -> str:
    tests = [each for each in master.tests if each.question == test.question]
    return f"{test.question}, test {tests.index(test) + 1}" if len(tests) > 1 else test.question
