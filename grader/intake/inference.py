"""Works out the assignment from the code, where no option or folder names it."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from grader.errors import GraderError
from grader.intake import evidence
from grader.intake.entries import Entry
from grader.intake.limits import Refused
from grader.intake.names import CODE_SUFFIXES, folded, is_personal, listed, mentions, original_stem
from grader.intake.unpack import unpack
from grader.intake.work import Names, read_programs

_ENOUGH_VOTES = 25
_SAMPLE = 25


class Assignments:
    """The assignments of a course, each loaded only when its names are needed."""

    def __init__(self, assignments: Mapping[str, Names], chosen: str | None) -> None:
        self.chosen = chosen
        self.names: dict[str, Names] = {name: cache(load) for name, load in assignments.items()}
        self._by_folded = {folded(name): name for name in assignments}

    def called(self, name: str) -> str | None:
        """Return the assignment that a file or folder is named after, as in "KNN" or "hw2-knn"."""
        if exact := self._by_folded.get(folded(name)):
            return exact
        mentioned = [assignment for assignment in self.names if mentions(name, assignment)]
        return mentioned[0] if len(mentioned) == 1 and not self.is_personal(name) else None

    def is_personal(self, name: str) -> bool:
        return is_personal(name, self.names)

    def named_by_files(self, entry: Entry) -> list[str]:
        """Return the assignments that the entry's notebooks or modules are named after."""
        stems = {original_stem(f.name) for f in entry.files if f.suffix in CODE_SUFFIXES}
        return sorted({name for stem in stems if (name := self.called(stem))})

    def fitting(self, entry: Entry) -> list[str]:
        """Return the assignments that the entry's code fits about as well as the best one."""
        try:
            programs = read_programs(unpack(entry.files))
        except Refused:
            return []
        if not programs:
            return []
        asked = {
            name: set(self.names[name]()) for name in ([self.chosen] if self.chosen else self.names)
        }
        everything = set().union(*asked.values())
        weights: dict[str, float] = {}
        for program in programs:
            for name, text in evidence.definitions(program, everything).items():
                # Stubs show which template was used, but any work outweighs them.
                weights[name] = max(weights.get(name, 0), 1 if text else 0.001)
        fit = {name: sum(weights.get(one, 0) for one in names) for name, names in asked.items()}
        return sorted(name for name in fit if 3 * fit[name] > 2 * max(fit.values()))


def infer(entries: Sequence[Entry], label: str, course: Assignments) -> list[str]:
    """Return the assignment of each entry, or raise GraderError."""
    if len(course.names) == 1:
        return [*course.names] * len(entries)
    by_file = Counter(one[0] for one in map(course.named_by_files, entries) if len(one) == 1)
    if leader := _clear_leader(by_file, len(entries)):
        return [leader] * len(entries)

    # Shuffled, so that a sample of a large class is a fair one.
    order = random.Random(0).sample(range(len(entries)), len(entries))
    fits: dict[int, list[str]] = {}
    votes: Counter[str] = Counter()
    for index in order:
        fits[index] = fit = course.fitting(entries[index])
        votes.update(fit if len(fit) == 1 else [])
        if votes.total() >= _ENOUGH_VOTES and _clear_leader(votes, votes.total()):
            break
    if not votes:
        tied = sorted({name for fit in fits.values() for name in fit})
        return [_from_label(label, tied, course)] * len(entries)

    leader = max(sorted(votes), key=votes.__getitem__)
    is_mixed = not _clear_leader(votes, votes.total())
    chosen = [leader] * len(entries)
    for index, fit in fits.items():
        if is_mixed and len(fit) == 1:
            chosen[index] = fit[0]
        elif is_mixed:
            entries[index].flags.append(f"Its assignment is unclear, so it was taken as {leader}.")
        elif fit and leader not in fit:
            entries[index].flags.append(
                f"It was graded as {leader}, like the rest of the class, but looks like {fit[0]}."
            )
    return chosen


def check_choice(entries: Sequence[Entry], path: Path, course: Assignments) -> None:
    """Keep a slip in `-a` from burying a class's real attempts under zeros."""
    sample = entries[:_SAMPLE]
    if any(map(course.fitting, sample)):
        return
    whole_course = Assignments(course.names, None)
    fits = [(entry, fit[0]) for entry in sample if (fit := whole_course.fitting(entry))]
    if len(fits) > 2 or (
        fits and path.is_dir() and course.called(path.resolve().name) == fits[0][1]
    ):
        raise GraderError(
            f"{path}: this looks like {fits[0][1]}, and defines nothing that {course.chosen} asks "
            "for. Check -a."
        )
    for entry, other in fits:
        entry.flags.append(f"It was graded as {course.chosen}, but looks like {other}.")


def _clear_leader(votes: Counter[str], total: int) -> str | None:
    return next((name for name, count in votes.items() if 4 * count >= 3 * total), None)


def _from_label(label: str, tied: list[str], course: Assignments) -> str:
    hinted = [name for name in tied or course.names if mentions(label, name)]
    if len(hinted) == 1:
        return hinted[0]
    cause = (
        f"the code fits each of {listed(tied)}"
        if tied
        else "no readable code defines a name that one of them asks for"
    )
    raise GraderError(
        f"{label}: cannot tell which assignment this is, since {cause}. "
        f"Name it with -a: {', '.join(course.names)}."
    )
