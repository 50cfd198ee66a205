"""Works out the assignment from the code, where no option or folder names it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from grader.errors import GraderError
from grader.intake import evidence
from grader.intake.entries import Entry
from grader.intake.limits import UnsafeSubmission
from grader.intake.names import CODE_SUFFIXES, is_named_after, listed, mentions, original_stem
from grader.intake.project_modules import written_in
from grader.intake.unpack import unpack
from grader.intake.work import Names, read_programs, takes_predictions
from grader.records.skeleton import Skeleton


class Assignments:
    """The assignments of a course, each loaded only when its names are needed."""

    def __init__(
        self, assignments: Mapping[str, Names], chosen: str | None, projects: Mapping[str, Skeleton]
    ) -> None:
        self.chosen = chosen
        self.projects = {name: each for name, each in projects.items() if each.is_folder}
        self._starters = {essence for each in projects.values() for essence in each.essences()}
        self.names: dict[str, Names] = {name: cache(load) for name, load in assignments.items()}

    def called(self, name: str) -> str | None:
        """Return the assignment that a file or folder is named after, as in "KNN" or "hw2-knn"."""
        fits = [assignment for assignment in self.names if is_named_after(name, assignment)]
        return max(fits, key=len, default=None)

    def mentioned(self, name: str) -> str | None:
        """Return the one assignment that is a word of the name, as in "knn-submissions"."""
        return _only([assignment for assignment in self.names if mentions(name, assignment)])

    def named_by_files(self, entry: Entry) -> str | None:
        """Return the one assignment that the entry's notebooks or modules are named after."""
        if any(self.defined(entry, name) for name in self.projects):
            return None  # A project's files are named for their own reasons.
        stems = {original_stem(f.name) for f in entry.files if f.suffix in CODE_SUFFIXES}
        return _only([*{name for stem in stems if (name := self.called(stem))}])

    def takes_tables(self, assignment: str | None) -> bool:
        """Say whether the assignment is known, and a file of predictions is work on it."""
        known = self.chosen or assignment or _only([*self.names])
        return known is not None and takes_predictions(self.names[known])

    def defined(self, entry: Entry, assignment: str | None) -> dict[str, bool]:
        """Return the asked names that the entry defines, each with whether it is answered."""
        wanted = [assignment] if assignment else list(self.names)
        found: dict[str, bool] = {}
        try:
            for name in self.projects.keys() & wanted:
                in_project = written_in(unpack(entry.files, is_project=True), self.projects[name])
                found |= {f"{name}/{key}": is_answered for key, is_answered in in_project.items()}
            wanted = [name for name in wanted if name not in self.projects]
            programs = read_programs(unpack(entry.files)) if wanted else []
        except UnsafeSubmission:
            return found
        for program in programs:
            asked = {name for each in wanted for name in self.names[each]()}
            code = "".join(cell.source for cell in program.cells)
            if not any(name in code for name in asked):
                continue  # Much quicker than reading its statements.
            for name, text in evidence.definitions(program, asked, self._starters).items():
                found[name] = found.get(name, False) or bool(text)
            found |= dict.fromkeys(evidence.written_answers(program, asked), True)
        return found

    def fitting(self, entry: Entry) -> list[str]:
        """Return the assignments with the most answers in the entry; if level, the most stubs."""
        if not (defined := self.defined(entry, None)):
            return []
        held = {
            name: {key for key in defined if key.startswith(f"{name}/")}
            if name in self.projects
            else defined.keys() & set(asked())
            for name, asked in self.names.items()
        }
        fit = {name: (sum(defined[one] for one in held[name]), len(held[name])) for name in held}
        return sorted(name for name in fit if fit[name] == max(fit.values()))


def infer(entries: Sequence[Entry], label: str, course: Assignments) -> list[str]:
    """Return the assignment of each entry, or raise GraderError."""
    if len(course.names) == 1:
        return [*course.names] * len(entries)
    fits = [
        [named] if (named := course.named_by_files(entry)) else course.fitting(entry)
        for entry in entries
    ]
    found = Counter(fit[0] for fit in fits if len(fit) == 1)
    if not found:
        tied = sorted({name for fit in fits for name in fit})
        return [_from_label(label, tied, course)] * len(entries)

    usual = max(sorted(found), key=found.__getitem__)
    # A few odd files are wrong uploads. Filed under their own assignment, they would replace
    # what those students really handed in for it.
    is_mixed = 4 * found[usual] < 3 * found.total() and not entries[0].is_delivery
    if is_mixed:
        for entry in (entry for entry, fit in zip(entries, fits, strict=True) if len(fit) != 1):
            entry.flags.append(f"Its assignment is unclear, so it was taken as {usual}.")
        return [_only(fit) or usual for fit in fits]
    for entry, fit in zip(entries, fits, strict=True):
        if fit and usual not in fit:
            entry.flags.append(
                f"It was graded as {usual}, like the rest of the class, but looks like {fit[0]}."
            )
    return [usual] * len(entries)


def check_choice(entries: Sequence[Entry], path: Path, course: Assignments) -> None:
    """Keep a slip in `-a` from burying a class's real attempts under zeros."""
    if any(course.defined(entry, course.chosen) for entry in entries):
        return
    fits = [(entry, fit[0]) for entry in entries if (fit := course.fitting(entry))]
    if len(fits) > 2 or (
        fits and path.is_dir() and course.called(path.resolve().name) == fits[0][1]
    ):
        raise GraderError(
            f"{path}: this looks like {fits[0][1]}, and defines nothing that {course.chosen} asks "
            "for. Check -a."
        )
    for entry, other in fits:
        entry.flags.append(f"It was graded as {course.chosen}, but looks like {other}.")


def _only(names: Sequence[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _from_label(label: str, tied: list[str], course: Assignments) -> str:
    if hinted := _only([name for name in tied or course.names if mentions(label, name)]):
        return hinted
    cause = (
        f"the code fits each of {listed(tied)}"
        if tied
        else "no readable code defines a name that one of them asks for"
    )
    raise GraderError(
        f"{label}: cannot tell which assignment this is, since {cause}. "
        f"Name it with -a: {', '.join(course.names)}."
    )
