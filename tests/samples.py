"""Reading the invented submissions in tests/submissions/.

A file has the code that all its samples share under `# %% base`, and then any of these sections:

    # %% right EXERCISE...: description     followed by code, which comes after the base
    # %% bug EXERCISE...: description       the same
    # %% edit DESCRIPTION...: old => new    a bug in the section above, for each of its exercises

An edit may make several changes, with " ;; " between them. In `bugs/`, a bug's description is the
mistake that should be named, or "-" where no written one should be.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

SUBMISSIONS = Path(__file__).parent / "submissions"


class Sample(NamedTuple):
    assignment: str
    kind: str  # "right" or "bug".
    exercise: str
    description: str
    source: str
    edit: str = ""
    edited_lines: frozenset[int] = frozenset()

    @property
    def mistake(self):
        return None if self.kind == "right" or self.description == "-" else self.description

    def __str__(self):
        return f"{self.exercise}: {(self.edit or self.description)[:60]}"


def samples(folder: str, assignment: str) -> Iterator[Sample]:
    text = (SUBMISSIONS / folder / f"{assignment}.py").read_text()
    _, base, *sections = re.split(r"(?m)^# %% ", text)
    base = base.partition("\n")[2]
    exercises, code = [], ""
    for section in sections:
        heading, _, body = section.partition("\n")
        words, _, rest = heading.partition(": ")
        kind, *names = words.split()
        if kind == "edit":
            source = base + _edited(code, rest)
            lines = _changed_lines(base + code, source)
            for exercise, description in zip(exercises, cycle(names)):
                yield Sample(assignment, "bug", exercise, description, source, rest, lines)
        else:
            exercises, code = names, body
            yield from (Sample(assignment, kind, name, rest, base + code) for name in exercises)


def _edited(code, edit):
    for change in edit.replace("\\n", "\n").split(" ;; "):
        old, new = re.split(" => ?", change)
        assert old in code, edit
        code = code.replace(old, new)
    return code


def _changed_lines(before, after):
    """Where lines are gone, those on either side count."""
    steps = SequenceMatcher(None, before.split("\n"), after.split("\n")).get_opcodes()
    spans = [(first, end) for kind, _, _, first, end in steps if kind != "equal"]
    return frozenset(n for a, b in spans for n in (range(a + 1, b + 1) or (a, a + 1)))
