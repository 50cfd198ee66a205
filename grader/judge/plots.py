"""Collecting the plots that a TA marks."""

import re

from grader.course.assignment import Assignment
from grader.course.fingerprint import digest
from grader.judge.additions import added_files, added_lines, not_found, own_group
from grader.records.result import Outcome
from grader.records.submission import Work
from grader.runner.failure import NO_TIME_LEFT, TIMEOUT
from grader.runner.notebooks.figures import MAX_FIGURES
from grader.runner.protocol import Loaded

_IMAGE_STARTS = b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"
_MAY_DRAW = re.compile(r"(?i)plot|plt|seaborn|sns\.|altair|bokeh|\.hist|imshow|display|!\[|<img")


def collect_plots(name: str, assignment: Assignment, work: Work, loaded: Loaded) -> Outcome:
    """Prefer what the code draws now, unless a part of it was skipped: the saved plot is whole."""
    files = added_files(assignment, work)
    attached = _images([*files.values()])
    in_cells = _images([image for cell in work.placed_cells().values() for image in cell.images])
    drawn, saved = _images(loaded.plots), [*in_cells, *attached]
    was_cut = bool(loaded.skipped)
    uses_saved = not drawn or (was_cut and len(saved) >= len(drawn))
    images = saved if uses_saved else [*drawn, *attached]
    if not images:
        drawing = (line for line in added_lines(assignment, work) if _MAY_DRAW.search(line.text))
        return not_found(name, "plot", work, [*files, *(line.place for line in drawing)])

    total = len(images) if uses_saved else len(loaded.plots) + len(attached)
    images = images[-MAX_FIGURES:]
    message = ""
    if len(images) < total:
        message = (
            f"Only {len(images)} of {total} plots are shown. The last {MAX_FIGURES} are kept, "
            "if they can be drawn within the time limit."
        )
    # Equal pictures are the same answer only where they are all that there is to see.
    is_whole = not message and len(attached) == len(files) and (uses_saved or not was_cut)
    was_stopped = any(skip.reason.kind in (TIMEOUT, NO_TIME_LEFT) for skip in loaded.skipped)
    flags = ["Top-level code hit the time limit, so a plot may be incomplete."]
    return Outcome(
        name,
        "manual",
        message=message,
        images=images,
        behaviour=digest(*images) if is_whole else own_group(work),
        flags=flags if was_stopped and not uses_saved else [],
    )


def _images(files: list[bytes]) -> list[bytes]:
    return [content for content in files if content.startswith(_IMAGE_STARTS)]
