"""Keeping an assignment's scored cases, and what they expect, in the user's cache between runs.

The cases are pickled. They hold only what the course's own code made, and nothing of a student's.
All of an assignment's cases are kept or none, since one generator may affect the next.
"""

import contextlib
import io
import pickle
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from grader.cache import LARGEST_ENTRY, recall, remember
from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.drawing import draws_alike_again
from grader.course.course_files import record_of_other_reads
from grader.course.fingerprint import digest, fingerprints, installation
from grader.course.loading.reads import is_unchanged
from grader.course.loading.usage import Usage, measuring
from grader.values.script import Function

Cases = Mapping[str, list[Case]]  # By exercise.


class KeptCases:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._exercises = {e.name: e for e in assignment.exercises if isinstance(e, Exercise)}
        self._key = f"cases-{digest(assignment.folder)}"  # Each version replaces the last.
        self._reads = ""  # The record of the files that no fingerprint covers.
        self._megabytes = 0.0
        self._recalled: Cases = {}

    def recall(self) -> Cases:
        """Return the cases that drawing would give, or none."""
        with contextlib.suppress(Exception):  # Whatever is wrong with them, they are drawn afresh.
            self._recall()
        return self._recalled

    @contextlib.contextmanager
    def drawing(self) -> Iterator[Usage]:
        """Note what drawing reads and uses. Recalled cases count as using what they first did."""
        with self._assignment.reads.noting(), measuring(self._assignment.home.owns) as usage:
            yield usage
        if not self._recalled:
            self._reads = record_of_other_reads(self._assignment)
            self._megabytes = usage.megabytes
        usage.megabytes = self._megabytes

    def can_keep(self, cases: Cases) -> bool:
        every = [case for each in cases.values() for case in each]
        if self._recalled or not 0 < sum(case.size for case in every) < LARGEST_ENTRY / 2:
            return False
        return all(map(_holds_only_data, every))

    def keep(self, cases: Cases) -> None:
        """Call this in a process that grades no more, since it runs the generators again."""
        with contextlib.suppress(Exception):  # Much that an author may use cannot be pickled.
            content = io.BytesIO()
            pickle.dump((self._version(), self._reads, self._megabytes), content)
            states = {name: [case.state() for case in each] for name, each in cases.items()}
            _Pickler(content, self._assignment).dump(states)
            seed = self._assignment.course.config.seed
            if all(draws_alike_again(each, seed) for each in cases.values()):
                remember(self._key, content.getvalue())

    def _version(self) -> str:
        # The titles of groups are wording, so the fingerprint of feedback counts too.
        return digest(fingerprints(self._assignment), installation())

    def _recall(self) -> None:
        content = io.BytesIO(recall(self._key) or b"")
        version, reads, megabytes = pickle.load(content)
        if version != self._version() or not is_unchanged(reads, self._assignment.course.root):
            return
        states: dict[str, list[dict[str, Any]]] = _Unpickler(content, self._assignment).load()
        cases = {
            name: [Case.from_state(self._exercises[name], state) for state in each]
            for name, each in states.items()
        }
        # A rule may rely on something that its generator left behind.
        ruled = {
            (name, case.group): case
            for name, each in cases.items()
            for case in each
            if case.exercise.rule
        }
        if not any(case.difference(case.reference_answer) for case in ruled.values()):
            self._recalled, self._megabytes = cases, megabytes
            self._assignment.reads.adopt(reads)


def _holds_only_data(case: Case) -> bool:
    """An object, or a callable that is no `Function`, may have a state that pickle misses."""
    are_sources = all(isinstance(each, Function) for each in case.handles.values())
    return are_sources and not case.instances.names()


class _Constant:
    """In a pickle, a call of this stands for one of the assignment's constants."""


class _Pickler(pickle.Pickler):
    """An author's rule may ask whether an input `is` a constant, so those are only referred to."""

    def __init__(self, file: io.BytesIO, assignment: Assignment) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._home = assignment.home
        self._constants = {id(each): (n, repr(each)) for n, each in enumerate(assignment.constants)}

    def reducer_override(self, value: Any) -> Any:
        # Unlike `persistent_id`, this is not called for each number and string.
        if name := self._constants.get(id(value)):
            return _Constant, (name,)
        if isinstance(value, type | FunctionType):
            module = str(value.__module__)
            # Pickle would find it by its name, which may mean another assignment's.
            if module.partition(".")[0] in ("assignments", "reference") or self._home.owns(module):
                raise pickle.PicklingError(f"{value} is the course's own")
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, assignment: Assignment) -> None:
        super().__init__(file)
        self._constants = {(n, repr(each)): each for n, each in enumerate(assignment.constants)}

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._constants.__getitem__ if found is _Constant else found
