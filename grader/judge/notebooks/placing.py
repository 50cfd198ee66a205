"""Finding the master's cells in a student's copy, whatever was done to it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from grader.course.notebooks.master import Master, MasterCell, MasterNotebook
from grader.intake.names import name_of, original_stem
from grader.records.notebook_marks import CHECKER_LABEL, IGNORED_TAG
from grader.records.submission import Cell, Work

_NOT_WORDING = re.compile(r"(?s)<!--.{0,500}?-->|_Points:_ *[\d.]+|\s+")
_CHECK = re.compile(r"""(?m)^[^#\n]{0,80}\.check\(\s*["'](?:[\w./]*/)?([^"'\n]+?)(?:\.py)?["']""")
_ALIKE = 0.7  # The share of its words that a reworded prompt keeps.
_MOST_COMPARED = 30


@dataclass(frozen=True)
class CodeStep:
    number: int  # Of the cell, as the student counts.
    source: str


@lru_cache(maxsize=4096)
def wording(source: str) -> str:
    """Return the text without what the tools add to a cell as they release it."""
    return _NOT_WORDING.sub("", source)


class StudentCopy:
    def __init__(self, master: MasterNotebook, file: str, cells: list[Cell]) -> None:
        self.master, self.file, self.cells = master, file, cells
        self._labelled = self._by_label()
        # For the index of each of the master's cells that was found, that of the student's.
        self.places = self._by_text() | self._labelled
        self._add_reworded()

    @cached_property
    def steps(self) -> list[CodeStep | MasterCell]:
        """The student's code in order, with each of the master's test cells at its place."""
        after: defaultdict[int, list[MasterCell]] = defaultdict(list)
        replaced: dict[int, str] = {}
        for index, cell in enumerate(self.master.cells):
            if cell.role == "tests":
                after[self._place_of_test(index)].append(cell)
            if cell.role == "locked" and cell.kind == "code" and index in self._labelled:
                replaced[self.places[index]] = cell.source
            # Otter's test cells only ask for a check, so a student's code in them is run.
            if cell.role == "tests" and cell.source and index in self.places:
                replaced[self.places[index]] = ""
        tests = {wording(c.starter or "") for c in self.master.cells if c.role == "tests"}
        steps: list[CodeStep | MasterCell] = [*after[-1]]
        for at, own in enumerate(self.cells):
            is_left_out = IGNORED_TAG in own.tags or own.label == CHECKER_LABEL
            is_code = own.kind == "code" or own.label in self._code_labels
            source = own.source if is_code and not is_left_out else ""
            source = replaced.get(at, "" if wording(source) in tests else source)
            if source.strip():
                steps.append(CodeStep(at + 1, source))
            steps += after[at]
        return steps

    def around(self, first: int, last: int) -> range:
        """Return the student's cells between the neighbours of these cells of the master's."""
        before = (self.places[i] for i in range(first - 1, -1, -1) if i in self.places)
        start = next(before, -1) + 1
        later = (self.places.get(i, -1) for i in range(last + 1, len(self.master.cells)))
        return range(start, next((at for at in later if at >= start), len(self.cells)))

    def place(self, number: int) -> str:
        is_one_of_several = self.cells[number - 1].notebook
        return f"{self.file}, cell {number}" if is_one_of_several else f"cell {number}"

    def is_given(self, cell: Cell) -> bool:
        """Say whether the cell is just as some cell was released."""
        return wording(cell.source) in self._released

    def rank(self) -> tuple[bool, bool, int]:
        """Of several copies, one that was worked on comes first, and then the one named right."""
        return self.is_worked_on, self.is_named_right, len(self.places)

    @property
    def is_worked_on(self) -> bool:
        blanks = (c.starter for c in self.master.cells if c.role == "answer" and c.starter)
        own = {wording(cell.source) for cell in self.cells}
        return bool(self.places) and not own.issuperset(map(wording, blanks))

    @property
    def is_named_right(self) -> bool:
        return original_stem(name_of(self.file)) == original_stem(self.master.file)

    @cached_property
    def _released(self) -> set[str]:
        return {"", *(wording(cell.starter or "") for cell in self.master.cells)}

    @cached_property
    def _code_labels(self) -> set[str]:
        """nbgrader runs such a cell even if a slip of the keys has made it Markdown."""
        return {cell.label for cell in self.master.cells if cell.kind == "code" and cell.label}

    def _place_of_test(self, index: int) -> int:
        """Return the student's cell that it follows. That is never above its own answer."""
        place = self.places.get(index, self.around(index, index).stop - 1)
        answers = (c for c in reversed(self.master.cells[:index]) if c.role == "answer")
        label = next((cell.label for cell in answers), "")
        copies = (at for at, cell in enumerate(self.cells) if label and cell.label == label)
        return max(place, next(copies, -1))

    def _by_label(self) -> dict[int, int]:
        """Of several copies of a cell the last counts, as in both tools."""
        found = {cell.label: at for at, cell in enumerate(self.cells) if cell.label}
        if self.master.tool == "Otter":
            for at, cell in enumerate(self.cells):
                names = _CHECK.findall(cell.source) if cell.kind == "code" else []
                found |= dict.fromkeys(names, at)
        return {i: found[c.label] for i, c in enumerate(self.master.cells) if c.label in found}

    def _by_text(self) -> dict[int, int]:
        """Blanks all look alike, so they place nothing."""
        given = {
            index: text
            for index, cell in enumerate(self.master.cells)
            if cell.role != "answer" and (text := wording(cell.starter or ""))
        }
        texts = set(given.values())
        own = {at: text for at, c in enumerate(self.cells) if (text := wording(c.source)) in texts}
        matcher = SequenceMatcher(None, list(given.values()), list(own.values()))
        indices, places = list(given), list(own)
        blocks = matcher.get_matching_blocks()
        return {indices[a + n]: places[b + n] for a, b, size in blocks for n in range(size)}

    def _add_reworded(self) -> None:
        for index, cell in enumerate(self.master.cells):
            words = set((cell.starter or "").split())
            if index in self.places or cell.kind != "markdown" or cell.role == "answer":
                continue
            for at in self.around(index, index)[:_MOST_COMPARED] if len(words) > 4 else ():
                own = self.cells[at]
                is_alike = len(words.intersection(own.source.split())) >= _ALIKE * len(words)
                if is_alike and own.kind == "markdown" and not (own.label or self.is_given(own)):
                    self.places[index] = at
                    break


def copies_in(work: Work, master: Master) -> dict[MasterNotebook, list[StudentCopy]]:
    """Return the student's copies of each notebook, the one to grade first."""
    return copies_among(work.cells, master.notebooks, work.main)


def copies_among(
    sent: list[Cell], notebooks: list[MasterNotebook], main: str = ""
) -> dict[MasterNotebook, list[StudentCopy]]:
    by_file: defaultdict[str, list[Cell]] = defaultdict(list)
    for cell in sent:
        by_file[cell.notebook or main].append(cell)
    found: dict[MasterNotebook, list[StudentCopy]] = {each: [] for each in notebooks}
    for file, cells in by_file.items():
        readings = (StudentCopy(notebook, file, cells) for notebook in notebooks)
        best = max(
            readings,
            key=lambda each: (each.is_named_right, len(each.places), bool(each.master.questions)),
        )
        found[best.master].append(best)
    return {key: sorted(each, key=StudentCopy.rank, reverse=True) for key, each in found.items()}
