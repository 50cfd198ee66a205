"""Chooses the file that a student worked on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from grader.intake import scanning
from grader.intake.names import (
    copy_number,
    folded,
    folder_of,
    listed,
    mentions,
    original_stem,
    shown,
)
from grader.intake.program import CodeFile
from grader.records.submission import Cell
from grader.syntax import top_level_definitions


@dataclass
class MainFile:
    program: CodeFile
    is_worked_on: bool = True
    passed_over: list[str] = field(default_factory=list)  # Paths of other copies of the assignment.
    modules: dict[str, str] = field(default_factory=dict)  # The copy that each name should import.
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


class _Candidate:
    def __init__(
        self, program: CodeFile, asked: Collection[str], starters: Collection[str]
    ) -> None:
        self.program = program
        package, _, name = program.path.rpartition("/")
        # The name that it is imported by. A package's own code is in its `__init__.py`.
        self.stem = (
            package.rpartition("/")[2]
            if name == "__init__.py" and package
            else original_stem(program.name)
        )
        self.defined = scanning.definitions(program, asked, starters)
        self.own = {name: text for name, text in self.defined.items() if text}  # Not the stubs.
        self.written = scanning.written_answers(program, asked)
        self.imports: dict[str, set[str]] = {}  # By the last part of the module's name.
        for module, names in scanning.imports(program.code).items():
            self.imports.setdefault(module.rpartition(".")[2], set()).update(names)
            for name in names:  # It may be a module of a package.
                self.imports.setdefault(name, set())
        self.answers = dict(self.own)  # With those that it imports.
        self.is_importable = False
        self.is_package_part = False  # It lies in a folder that is imported from outside.

    def takes_from(self, other: "_Candidate") -> set[str] | None:
        """Return the names imported from the other, or None if it is not imported."""
        return self.imports.get(other.stem) if other.is_importable and other is not self else None


def choose(
    programs: Sequence[CodeFile], assignment: str, asked: Collection[str], starters: Collection[str]
) -> MainFile:
    """Return the program that answers most of what was asked. Files' times play no part."""
    candidates = [_Candidate(program, asked, starters) for program in programs]
    modules = _importable(candidates)
    _follow_imports(candidates, asked)
    _mark_package_parts(candidates)
    best, *others = sorted(candidates, key=lambda one: _rank(one, assignment), reverse=True)
    choice = MainFile(
        best.program, is_worked_on=bool(best.answers or best.written), modules=modules
    )

    if pair := _notebook_with_module(best, others):
        best, module = pair
        others = [other for other in candidates if other is not best]
        _join(choice, best, module)

    used = [best]
    for importer in used:  # The list grows as we go, until it holds all that `best` imports.
        used += [one for one in others if one not in used and importer.takes_from(one) is not None]
    used += [other for other in others if other.is_package_part]
    rivals = [other for other in others if other.defined and other not in used]
    choice.passed_over = [rival.program.path for rival in rivals]
    graded = shown(best.program.path)
    if close := [rival.program.path for rival in rivals if _competes(rival, best)]:
        choice.flags.append(
            f"{graded} was graded as the most complete or latest copy, "
            f"but there is other work in {listed(close)}."
        )
    if fixes := _unused_fixes(candidates, used, rivals):
        choice.flags.append(
            f"There are two versions of some code, and one was run: {listed(fixes)}."
        )
    if rivals:
        choice.notes.append(f"{graded} was graded, not {listed(choice.passed_over)}.")
    return choice


def _importable(candidates: Sequence[_Candidate]) -> dict[str, str]:
    """Mark the copy of each module that its name stands for. Return those that hold answers."""
    modules = sorted(
        (one for one in candidates if not one.program.is_notebook and one.stem.isidentifier()),
        key=lambda one: (
            bool(one.own),
            -one.program.age,
            one.program.name == f"{one.stem}.py",
            -one.program.path.count("/"),
            copy_number(one.program.name),
        ),
    )
    by_stem = {module.stem: module for module in modules}
    for module in by_stem.values():
        module.is_importable = True
    return {
        stem: module.program.path
        for stem, module in by_stem.items()
        if module.own and module.program.name != "__init__.py"
    }


def _follow_imports(candidates: Sequence[_Candidate], asked: Collection[str]) -> None:
    """Add to each candidate's answers those that it imports, at any remove."""
    links = [
        (importer, module, names)
        for importer in candidates
        for module in candidates
        if (names := importer.takes_from(module))
    ]
    for importer, module, _ in links:
        for name, alias in re.findall(r"\b(\w++) ++as ++(\w+)", importer.program.code):
            if alias in asked and name in top_level_definitions(module.program.code):
                importer.answers.setdefault(alias, name)
    is_growing = True
    while is_growing:
        is_growing = False
        for importer, module, names in links:
            for name in module.answers.keys() - importer.answers.keys() - importer.defined.keys():
                if names & {name, "*"}:
                    importer.answers[name] = module.answers[name]
                    is_growing = True


def _mark_package_parts(candidates: Sequence[_Candidate]) -> None:
    """Mark the modules that must stay in their package, since they may import relative to it."""
    for importer in candidates:
        home = folder_of(importer.program.path)
        names = scanning.imported_names(importer.program.code)
        packages = tuple(f"{home}{name}/" for name in names) if importer.answers else ()
        for candidate in candidates:
            candidate.is_package_part |= candidate.program.path.startswith(packages)


def _rank(candidate: _Candidate, assignment: str) -> tuple[int, ...]:
    """The highest is graded. Each part counts only among candidates that are level before it."""
    program = candidate.program
    return (
        len(candidate.answers.keys() | candidate.written),
        not candidate.is_package_part,
        -program.age,
        len(candidate.own),
        not any(mentions(program.path, word) for word in ("old", "backup", "draft", "template")),
        folded(candidate.stem) == folded(assignment),
        len(candidate.defined),
        -program.path.count("/"),
        copy_number(program.name),
        program.is_notebook,
    )


def _notebook_with_module(
    best: _Candidate, others: Sequence[_Candidate]
) -> tuple[_Candidate, _Candidate] | None:
    """Find a notebook and a module that each hold a different part of the work."""
    for other in others:
        notebook, module = (best, other) if best.program.is_notebook else (other, best)
        if not notebook.program.is_notebook or module.program.is_notebook or not module.own:
            continue
        is_imported = notebook.takes_from(module) is not None
        has_plot = is_imported and any(cell.images for cell in notebook.program.cells)
        notebook_adds = notebook.own.keys() - module.own.keys() or notebook.written or has_plot
        module_adds = is_imported or module.own.keys() - notebook.own.keys()
        agree = all(module.own.get(name, text) == text for name, text in notebook.own.items())
        if notebook_adds and module_adds and agree and module.is_importable:
            return notebook, module
    return None


def _join(choice: MainFile, notebook: _Candidate, module: _Candidate) -> None:
    """Grade the notebook, with a last cell that imports what only the module answers."""
    choice.program = notebook.program
    if missing := sorted(module.answers.keys() - notebook.answers.keys()):
        cell = Cell("code", f"from {module.stem} import {', '.join(missing)}  # Added for grading.")
        choice.program = replace(notebook.program, cells=[*notebook.program.cells, cell])
        choice.notes.append(
            f"{shown(notebook.program.path)} was graded, with {listed(missing)} "
            f"taken from {shown(module.program.path)}."
        )
        notebook.answers = module.answers | notebook.answers
        notebook.imports[module.stem] = set(missing)


def _competes(rival: _Candidate, best: _Candidate) -> bool:
    """Say whether grading the rival could be what the student meant."""
    if rival.own.keys() - best.answers.keys() or rival.written - best.written - best.own.keys():
        return True
    if rival.program.age > best.program.age:
        return False  # The student sent the graded file later, so it replaces this one.
    differs = any(best.answers[name] != text for name, text in rival.own.items())
    is_later = rival.program.age < best.program.age
    return differs and (is_later or 2 * len(rival.own) > len(best.answers))


def _unused_fixes(
    candidates: Sequence[_Candidate], used: Sequence[_Candidate], rivals: Sequence[_Candidate]
) -> list[str]:
    """Name each helper that is used, with another file that may have been sent to replace it."""
    spare = [one for one in candidates if one not in used and one not in rivals]
    return [
        f"{one.program.path} and {other.program.path}"
        for one in used
        for other in spare
        if _may_replace(other.program, one.program)
    ]


def _may_replace(other: CodeFile, used: CodeFile) -> bool:
    if other.code == used.code or other.age > used.age:
        return False
    if other.age < used.age:
        return bool(top_level_definitions(other.code) & top_level_definitions(used.code))
    # Of "utils.py" and "utils-1.py", Python imports the first, but the second came later.
    places = {(folder_of(e.path), folded(original_stem(e.name)), e.suffix) for e in (other, used)}
    return len(places) == 1 and copy_number(other.name) > copy_number(used.name)
