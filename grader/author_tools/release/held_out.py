"""Finding held-out labels in released data, by trying its columns as a student's predictions."""

import contextlib
import io
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from grader.author_tools.release.exposure import ReleasedFile
from grader.course.assignment import Assignment
from grader.course.metrics.answer_form import Unusable
from grader.course.metrics.baseline import Baseline
from grader.values.plain import plain

Array = np.ndarray[Any, Any]
Rows = Callable[[Array], Any]  # From the inputs or their ids, the rows that stand for them.

_NARROW = 40  # Columns. In a wider table, labels are sought only this near to either edge.
_FEWEST_ROWS = 8  # Fewer could be right by chance.


class _Table(NamedTuple):
    place: str
    cells: Array  # Numbers or text, without headings.


def exposed_labels(assignment: Assignment, files: list[ReleasedFile]) -> Iterator[str]:
    if not assignment.scored():
        return
    # Arrays of one length may be the parts of one table, as in X.npy and y.npy.
    by_length: defaultdict[int, list[_Table]] = defaultdict(list)
    for file in files:
        with contextlib.suppress(Exception):  # Then it is no table.
            for cells in (each for each in _arrays(file) if each.ndim and each.size):
                by_length[len(cells)].append(_Table(file.place, cells.reshape(len(cells), -1)))
    groups = [*by_length.values(), *([each] for each in _sorted_into_folders(files))]
    for exercise in assignment.scored() if groups else ():
        baseline = Baseline(exercise)
        for tables in groups:
            for place in _full_marks_from(tables, baseline):
                yield (
                    f"{place} holds the held-out labels of {exercise.name}: a column of it earns "
                    "every point. Keep them in a file beside exercises.py."
                )


def _sorted_into_folders(files: list[ReleasedFile]) -> Iterator[_Table]:
    """In `test/LABEL/ID.png`, the paths are a table of ids and labels."""
    rows: defaultdict[str, list[list[str]]] = defaultdict(list)
    for path in (PurePosixPath(file.place) for file in files):
        rows[str(path.parent.parent)].append([path.stem, path.name, path.parent.name])
    for place, each in rows.items():
        labels = (cells := np.array(sorted(each)))[:, -1]
        # Training files that are numbered class by class match any labels that are so sorted.
        if (labels[1:] != labels[:-1]).sum() >= len(set(labels)):
            yield _Table(f"{place}/", cells)


def _arrays(file: ReleasedFile) -> Iterator[Array]:
    stream, name = io.BytesIO(file.content), file.name.lower()
    if name.endswith((".npy", ".npz")):
        loaded = np.load(stream)
        yield from [loaded] if isinstance(loaded, np.ndarray) else loaded.values()
    elif name.endswith(".json"):
        parsed = json.load(stream)
        parts = parsed.values() if isinstance(parsed, dict) else ()
        yield from map(np.asarray, [each for each in parts if isinstance(each, list)] or [parsed])
    elif name.removesuffix(".gz").endswith((".csv", ".tsv", ".txt", ".data")):
        import pandas as pd

        options: Any = {"compression": "gzip" if name.endswith(".gz") else None, "dtype": str}
        separator = "\t" if ".tsv" in name else r"\s+" if ".txt" in name else ","
        cells = pd.read_csv(stream, sep=separator, header=None, **options).to_numpy(str)
        yield from (cells, cells[1:])  # It may have a row of headings.


def _full_marks_from(tables: list[_Table], baseline: Baseline) -> Iterator[str]:
    if len(tables[0].cells) < _FEWEST_ROWS:
        return
    orders: list[Rows] = [
        lambda inputs: slice(len(inputs)),
        lambda inputs: slice(-len(inputs), None),
        *(_by_lookup(table.cells) for table in tables),
    ]
    for table in tables:
        columns = range(table.cells.shape[1])
        near_an_edge = sorted({*columns[: _NARROW // 2], *columns[-_NARROW // 2 :]})
        if any(_earns_all(table.cells[:, c], o, baseline) for c in near_an_edge for o in orders):
            yield table.place


def _by_lookup(cells: Array) -> Rows:
    """Find each input, or each id, among the rows, as after a shuffled split."""

    @cache
    def rows_by_key(start: int, width: int, kind: np.dtype[Any]) -> dict[Any, int]:
        with contextlib.suppress(ValueError):
            keys = _as_kind(cells[:, start : start + width], kind)
            return {tuple(key): row for row, key in enumerate(keys.tolist())}
        return {}

    def rows(inputs: Array) -> list[int]:
        keys = inputs.reshape(len(inputs), -1)[:, :_NARROW]
        for start in range(3):  # An id and a label may come before the features.
            known = rows_by_key(start, keys.shape[1], keys.dtype)
            with contextlib.suppress(KeyError):
                return [known[tuple(key)] for key in _as_kind(keys, keys.dtype).tolist()]
        raise LookupError

    return rows


def _as_kind(cells: Array, kind: np.dtype[Any]) -> Array:
    if kind.kind not in "biuf":
        return cells.astype(str)
    numbers = cells.astype(float)
    return numbers.astype(kind if kind.kind != "f" else np.float32)


def _earns_all(column: Array, order: Rows, baseline: Baseline) -> bool:
    exercise = baseline.exercise
    vectors = {path: each for (path, _), each in baseline.run.answers.items() if _is_vector(each)}

    def predictions(inputs: Any, like: Any) -> Array:
        given = np.asarray(plain(inputs))
        answer = _as_kind(column[order(given)], np.asarray(like).dtype)
        features = given.reshape(len(given), -1)
        are_numbers = features.dtype.kind in "biuf" and answer.dtype.kind in "biuf"
        if are_numbers and np.isclose(features, answer[:, None]).all(axis=0).any():
            raise LookupError  # Students' code is given that column anyway.
        return answer

    file = exercise.file
    with contextlib.suppress(Exception, Unusable):  # Then it is not what the metric wants.
        if file and not exercise.reference:
            figures = baseline.measure(predictions(file.ids, file.labels or [0.5]))
        else:
            parrot = _Parrot(exercise.called_as, vectors, predictions, file.ids if file else None)
            figures = baseline.measure(baseline.run_of(parrot).function)
        return figures is not None and exercise.credit(figures.private or 0.0) == 1
    return False


def _is_vector(answer: Any) -> bool:
    return isinstance(answer, list) or getattr(answer, "ndim", 0) == 1


class _Parrot:
    """Stands for a student's function or model. Where the reference predicts, it copies."""

    def __init__(
        self, path: str, like: dict[str, Any], copy: Callable[[Any, Any], Array], ids: Any
    ) -> None:
        self._path, self._like, self._copy, self._ids = path, like, copy, ids

    def __getattr__(self, name: str) -> "_Parrot":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Parrot(f"{self._path}.{name}", self._like, self._copy, self._ids)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if (path := f"{self._path}()") not in self._like:
            return _Parrot(path, self._like, self._copy, self._ids)
        *_, inputs = (each for each in (*args, *kwargs.values()) if hasattr(each, "__len__"))
        with contextlib.suppress(LookupError, TypeError):
            return self._copy(inputs, self._like[path])
        return self._copy(self._ids, self._like[path])
