"""Giving each piece of work on an assignment its runners."""

import ast
import contextlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.config import Course, Limits
from grader.course.reference import reference_work
from grader.course.starters.project import module_name
from grader.execution.forkserver import ForkServer
from grader.execution.load_plan import LoadPlan
from grader.execution.preload import check_installed, modules_for
from grader.execution.reference_calls import (
    ReferenceCalls,
    ReferenceSession,
    class_outlines,
    of_own_design,
)
from grader.execution.runners import Runners
from grader.files import has_content
from grader.intake.names import folded
from grader.intake.program import decode_module, encode_module
from grader.intake.project import module_essence, takes_place_of
from grader.intake.project_modules import imported_words
from grader.reachability import reachable
from grader.records.submission import Work
from grader.runner.protocol import ClassOutline, Load, Starter
from grader.syntax import definitions_in
from grader.values.address import Address
from grader.values.codec import room_for


def starter_outlines(assignment: Assignment) -> dict[str, Starter]:
    """Of the modules that hold an exercise. Another may be a script, which nothing imports."""
    outlines = {}
    for file, text in assignment.starters.items():
        paths = (path for path, _ in definitions_in(ast.parse(text).body))
        defined = [path for path in paths if "." not in path and not path.startswith("_")]
        if assignment.asked_in(file):
            outlines[module_name(file) if assignment.project else ""] = Starter(defined, text)
    return outlines


class Executor:
    """Close it when done: it keeps fork servers."""

    def __init__(
        self,
        assignment: Assignment,
        hidden: Iterable[Path],
        *,
        sandbox: bool,
        input_libraries: Iterable[str] = (),
        reference_first: bool = False,
    ) -> None:
        """A server starts at once on the libraries of the inputs, or of the reference too."""
        check_installed(assignment.course)
        self._assignment, self._hidden, self.sandbox = assignment, list(hidden), sandbox
        self._limits = assignment.course.config.limits
        self.reference = reference_work(assignment)
        self.input_libraries = list(input_libraries)  # To decode the cases, whatever the work uses.
        self.always_preloaded: list[str] = []
        self._reference_calls = ReferenceCalls(self._reference_session)
        # A provided module is loaded like a sent one. Other files are shared, and never sent.
        data = assignment.data_files
        self._modules = {name: data[name].read_bytes() for name in data if name.endswith(".py")}
        self._provided = {name: data[name] for name in data if name not in self._modules}
        # The portal cannot sort work by its libraries, so it keeps more than one server.
        self.most_servers = 1
        preload = self._preload_for(self.reference if reference_first else Work("empty.py"))
        self._servers = [self._new_server(preload)]  # The one in use comes last.

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def use_limits(self, limits: Limits) -> None:
        before, self._limits = self._limits, limits
        if limits.memory_mb != before.memory_mb:
            self.close()
            self._servers = [self._new_server()]

    @contextlib.contextmanager
    def runners(self, work: Work, output_limit: int | None = None) -> Iterator[Runners]:
        plan = self._plan(work, output_limit)
        self._choose_server(set(plan.preload))
        runners = Runners(work, plan, self._servers[-1], self._limits, self._reference_calls)
        with contextlib.closing(runners), contextlib.closing(self._reference_calls):
            yield runners

    def overruled(self, work: Work) -> list[str]:
        """Return the provided modules in use of which the student sent a copy with other code."""
        changed = [
            name
            for name, sent in work.sent_back.items()
            if name in self._modules and sent != module_essence(decode_module(self._modules[name]))
        ]
        in_use = self._modules_in_use(work) if changed else ()
        return [name for name in changed if name in in_use]

    def replaced(self, work: Work) -> list[str]:
        """Return the provided data in whose place the student's copy, with other lines, is read."""

        def differs(provided: Path, sent: bytes) -> bool:
            is_far_larger = provided.stat().st_size > 2 * len(sent)
            return is_far_larger or provided.read_bytes().splitlines() != sent.splitlines()

        if self._assignment.master or self._assignment.project:  # There the course's copy is read.
            return []
        sent = work.files
        return [n for n, file in self._provided.items() if n in sent and differs(file, sent[n])]

    def _modules_in_use(self, work: Work) -> set[str]:
        """Return those that the student's own modules, or the course's exercises, may import."""
        files = {name: code for name, code in self._files(work).items() if name.endswith(".py")}

        def imported_by(file: str) -> list[str]:
            words = imported_words(decode_module(files[file]))
            return [name for name in files if folded(module_name(name).split(".")[-1]) in words]

        loaded = self._assignment.home.modules
        roots = (name for name in files if name not in self._modules or module_name(name) in loaded)
        return reachable(roots, imported_by)

    @cached_property
    def _classes(self) -> dict[str, ClassOutline]:
        return class_outlines(self._assignment)

    @cached_property
    def _own_design(self) -> list[Address]:
        return of_own_design(self._assignment)

    @cached_property
    def _variable_bytes(self) -> dict[str, int]:
        typed = (each for each in self._assignment.exercises if isinstance(each, TypedIn))
        return {each.name: room_for(each.value) for each in typed}

    def _plan(self, work: Work, output_limit: int | None = None) -> LoadPlan:
        assignment = self._assignment
        functions = [each.name for each in assignment.exercises if isinstance(each, Exercise)]
        functions += sorted({each.function for each in assignment.scored()} - {*functions, ""})
        is_given_whole = assignment.project or assignment.master
        request = Load(
            main=work.main or "_nothing.py",  # A project needs no main file.
            cells=[(n, cell.source) for n, cell in enumerate(work.cells, 1) if cell.kind == "code"],
            is_notebook=work.is_notebook,
            files=self._files(work),
            given=[n for n in self._modules if is_given_whole or n not in work.files],
            starters={} if work is self.reference else self._starter_outlines,
            addresses=assignment.addresses,
            untouched=assignment.untouched,
            provided=list(self._provided),
            functions=functions,
            classes=self._classes,
            own_design=self._own_design,
            variables=[name for name in assignment.names() if name not in functions],
            variable_bytes=self._variable_bytes,
            # The ban is for students: a reference may well call the library that they replace.
            banned=[] if work is self.reference else assignment.settings.banned,
            statement_seconds=self._limits.cpu_seconds,
            load_seconds=self._limits.load_seconds,
            output_limit=output_limit or self._limits.output_kb * 1024,
        )
        return LoadPlan(request, self._preload_for(work))

    def _preload_for(self, work: Work) -> tuple[str, ...]:
        assignment = self._assignment
        preload = modules_for(work, assignment.course, self._needed, assignment.libraries)
        return tuple(dict.fromkeys([*self.always_preloaded, *preload]))

    @cached_property
    def _starters(self) -> dict[str, bytes]:
        return {file: encode_module(text) for file, text in self._assignment.starters.items()}

    @cached_property
    def _starter_outlines(self) -> dict[str, Starter]:
        return starter_outlines(self._assignment)

    @property
    def _needed(self) -> list[str]:
        provided = self._modules.values()
        return [*self.input_libraries, *(code.decode(errors="replace") for code in provided)]

    def _files(self, work: Work) -> dict[str, bytes]:
        if self._assignment.master:  # As in both tools, the course's copy of a file wins.
            return {n: c for n, c in work.files.items() if n not in self._provided} | self._modules
        if not self._assignment.project:
            return self._modules | self._own_files(work)
        # A module that was not sent is as it was released. No provided file can be replaced.
        given = {*self._starters, *self._modules, *self._provided}
        own = {
            name: content
            for name, content in work.files.items()
            if name in self._starters or not takes_place_of(name, given)
        }
        return self._starters | own | self._modules

    def _own_files(self, work: Work) -> dict[str, bytes]:
        """Leave out provided data that was sent back unchanged. A changed copy takes its place."""
        return {
            name: content
            for name, content in work.files.items()
            if name not in self._provided or not has_content(self._provided[name], content)
        }

    def _reference_session(self) -> ReferenceSession:
        return ReferenceSession(self._servers[-1], self._plan(self.reference), self._limits)

    def _choose_server(self, preload: set[str]) -> None:
        """A server holds just what this work asks for, so that classmates change nothing."""
        fitting = [each for each in self._servers if each.preloaded <= preload and each.is_alive()]
        if best := max(fitting, key=lambda server: len(server.preloaded), default=None):
            self._servers.remove(best)
        elif len(self._servers) >= self.most_servers:
            self._servers.pop(0).close()
        self._servers.append(best or self._new_server())

    def _new_server(self, preload: tuple[str, ...] = ()) -> ForkServer:
        course = self._assignment.course
        course = Course(course.root, replace(course.config, limits=self._limits))
        return ForkServer(
            course,
            self._hidden,
            self._provided,
            sandbox=self.sandbox,
            imported=self._assignment.libraries,
            preload=preload,
        )
