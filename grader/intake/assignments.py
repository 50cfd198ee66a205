"""The assignments of a course, and how a name or a piece of work points to one of them."""

from collections.abc import Mapping, Sequence
from functools import cache

from grader.intake import scanning
from grader.intake.entries import Entry
from grader.intake.limits import UnsafeSubmission
from grader.intake.names import CODE_SUFFIXES, is_named_after, mentions, original_stem
from grader.intake.project_modules import written_in
from grader.intake.unpack import unpack
from grader.intake.work import Names, read_programs, takes_predictions
from grader.records.skeleton import Skeleton


class Assignments:
    """Each is loaded only when its names are needed."""

    def __init__(
        self,
        assignments: Mapping[str, Names],
        chosen: str | None,
        skeletons: Mapping[str, Skeleton],
    ) -> None:
        self.chosen, self.skeletons = chosen, skeletons
        self.projects = {name: each for name, each in skeletons.items() if each.is_folder}
        self._starters = {essence for each in skeletons.values() for essence in each.essences()}
        self.names: dict[str, Names] = {name: cache(load) for name, load in assignments.items()}

    def called(self, name: str) -> str | None:
        """Return the assignment that a file or folder is named after, as in "KNN" or "hw2-knn"."""
        fits = [assignment for assignment in self.names if is_named_after(name, assignment)]
        return max(fits, key=len, default=None)

    def mentioned(self, name: str) -> str | None:
        """Return the one assignment that is a word of the name, as in "knn-submissions"."""
        return only_one([assignment for assignment in self.names if mentions(name, assignment)])

    def named_by_files(self, entry: Entry) -> str | None:
        """Return the one assignment that the entry's notebooks or modules are named after."""
        if any(self.defined(entry, name) for name in self.projects):
            return None  # A project's files are named for their own reasons.
        stems = {original_stem(f.name) for f in entry.files if f.suffix in CODE_SUFFIXES}
        return only_one([*{name for stem in stems if (name := self.called(stem))}])

    def takes_tables(self, assignment: str | None) -> bool:
        """Say whether the assignment is known, and a file of predictions is work on it."""
        known = self.chosen or assignment or only_one([*self.names])
        return known is not None and takes_predictions(self.names[known])

    def defined(self, entry: Entry, assignment: str | None) -> dict[str, bool]:
        """Return the asked names that the entry defines, each with whether it is answered.

        Without an `assignment`, those of every assignment count. A project's start with its name.
        """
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
        asked = {name for each in wanted for name in self.names[each]()} if programs else set()
        for program in programs:
            code = "".join(cell.source for cell in program.cells)
            if not any(name in code for name in asked):
                continue  # Much quicker than reading its statements.
            for name, text in scanning.definitions(program, asked, self._starters).items():
                found[name] = found.get(name, False) or bool(text)
            found |= dict.fromkeys(scanning.written_answers(program, asked), True)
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


def only_one(names: Sequence[str]) -> str | None:
    return names[0] if len(names) == 1 else None
