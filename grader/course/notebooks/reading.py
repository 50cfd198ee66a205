"""Reading the notebooks and files in an assignment's `master/` folder."""

import re
from collections import Counter
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import unquote

from grader.course.notebooks import nbgrader, otter
from grader.course.notebooks.master import Master, MasterNotebook
from grader.course.notebooks.otter_blocks import has_questions
from grader.course.notebooks.saved import SavedNotebook, read_saved
from grader.errors import GraderError
from grader.files import LITTER, files_in


def is_master(notebook: SavedNotebook) -> bool:
    return nbgrader.recognises(notebook) or has_questions(notebook)


def read_notebook(path: Path) -> MasterNotebook:
    """One with no question in it is handed out beside the others, less any solutions."""
    saved = read_saved(path)
    language = str((saved.metadata.get("kernelspec") or {}).get("language", "python"))
    if not language.lower().startswith("python"):
        raise GraderError(f"{path}: it is written in {language}. Only Python can be graded.")
    return otter.read(saved) if has_questions(saved) else nbgrader.read(saved)


def read_master(folder: Path) -> Master:
    notebooks = [read_notebook(path) for path in sorted(folder.glob("[!.]*.ipynb"))]
    if not any(notebook.questions for notebook in notebooks):
        raise GraderError(f"{folder}: no notebook here has a question for nbgrader or Otter.")
    files = files_beside(folder)
    solved = {name: files.pop(name) for name in list(files) if _is_students(name, notebooks)}
    private = {name: path for name, path in files.items() if not _is_public(name, notebooks)}
    settings = {each.settings_file for each in notebooks}
    private |= {name: path for name, path in files.items() if path in settings}
    public = {name: path for name, path in files.items() if name not in private}
    return Master(folder, _with_distinct_names(notebooks), public, private, solved)


def files_beside(folder: Path) -> dict[str, Path]:
    """Return the files that may go with a folder's notebooks, by POSIX path."""
    files = files_in(folder, LITTER).items()
    return {name: path for name, path in files if path.suffix != ".ipynb"}


def matches(file: str, patterns: list[str]) -> bool:
    """A pattern may name a folder."""
    tidy = (Path(pattern).as_posix() for pattern in patterns)
    return any(fnmatch(file, each) or file.startswith(f"{each}/") for each in tidy)


def is_named_in(file: str, text: str) -> bool:
    """Say whether the text holds the file's path, or imports it."""
    module = re.escape(re.split(r"[/.]", file)[0])
    if file.endswith(".py") and re.search(rf"(?m)^\s*(import|from) +{module}\b", text):
        return True
    return bool(re.search(rf"""["'(<= ](\./)?{re.escape(file)}["')> \n]""", unquote(text) + "\n"))


def _is_students(file: str, notebooks: list[MasterNotebook]) -> bool:
    """Running the master may have left the file there, with a solution in it."""
    name = rf"(\./)?{re.escape(file)}"
    for notebook in notebooks:
        code = "\n".join(cell.source for cell in notebook.code())
        is_listed = notebook.public_files is None or matches(file, notebook.public_files)
        is_saved = re.search(
            rf"""(to_|save|dump|write)\w*\([^()]*["']{name}["']|{name}["'], *["']w""", code
        )
        if matches(file, notebook.students_files) or (is_saved and not is_listed):
            return True
        if re.search(rf"(?m)^%%(write)?file +{name}\s", code):
            return True
    return False


def _is_public(file: str, notebooks: list[MasterNotebook]) -> bool:
    if any(matches(file, notebook.private_files) for notebook in notebooks):
        return False
    return any(
        notebook.public_files is None
        or matches(file, notebook.public_files)
        or is_named_in(file, "\n".join(cell.starter or "" for cell in notebook.cells))
        for notebook in notebooks
        if notebook.questions
    )


def _with_distinct_names(notebooks: list[MasterNotebook]) -> list[MasterNotebook]:
    """A name that two notebooks use gets its notebook's in front."""
    for notebook in notebooks:
        names = Counter(question.name for question in notebook.questions)
        if repeated := [name for name, count in names.items() if count > 1]:
            raise GraderError(f'{notebook.file}: two questions are named "{repeated[0]}".')
    uses = Counter(question.name for notebook in notebooks for question in notebook.questions)
    return [_prefixed(each, {name for name in uses if uses[name] > 1}) for each in notebooks]


def _prefixed(notebook: MasterNotebook, shared: set[str]) -> MasterNotebook:
    stem = re.sub(r"\W+", "_", notebook.file.removesuffix(".ipynb"))

    def renamed(name: str) -> str:
        return f"{stem}.{name}" if name in shared else name

    cells = [
        replace(
            cell,
            question=renamed(cell.question),
            tests=[replace(test, question=renamed(test.question)) for test in cell.tests],
        )
        for cell in notebook.cells
    ]
    questions = [replace(each, name=renamed(each.name)) for each in notebook.questions]
    return replace(notebook, cells=cells, questions=questions)
