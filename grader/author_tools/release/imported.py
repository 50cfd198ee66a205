"""The notebooks of a master as students get them, without solutions or hidden tests."""

import ast
import json
import re
from collections.abc import Iterator

from grader.author_tools.release import submit_cell
from grader.author_tools.release.ipynb import JsonCell, json_cell, notebook_file
from grader.blanks import essence, is_blank
from grader.course.assignment import Assignment
from grader.course.notebooks.master import CellTest, Master, MasterCell, MasterNotebook
from grader.course.notebooks.names import statements_in
from grader.course.notebooks.reading import is_named_in
from grader.records.notebook_marks import CHECKER_LABEL, LABEL_KEY
from grader.syntax import definitions_in

# A notebook of Otter's checks its answers with `grader.check`. This needs no package.
_CHECKER = """\
# Run this cell first. It lets `grader.check` run the visible tests.
class grader:
    def check(name, *tests):
        import ast, contextlib, io, re

        def words(text):
            return re.sub(r"np\\.(?:(True|False)_|\\w+\\d\\(([^()]*)\\))", r"\\1\\2", text).split()

        failures = 0
        for source, expected in tests:
            scope, shown, tree = dict(globals()), io.StringIO(), ast.parse(source)
            last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
            try:
                with contextlib.redirect_stdout(shown):
                    exec(compile(tree, name, "exec"), scope)
                    value = last and eval(ast.unparse(last), scope)
                    if value is not None and not source.endswith(";"):
                        print(repr(value))
                if expected is None or words(shown.getvalue()) == words(expected):
                    continue
                problem = f"Expected: {expected}\\nGot: {shown.getvalue()}"
            except Exception as error:
                problem = f"{type(error).__name__}: {error}"
            failures += 1
            print(f"This test fails:\\n{source}\\n{problem}\\n")
        print(f"{name}: {len(tests) - failures} of {len(tests)} visible tests pass.")"""
_KEPT_METADATA = "kernelspec", "language_info"
_KEPT_IN_CELLS = "nbgrader", "slideshow", "tags"


def released_notebooks(assignment: Assignment, master: Master) -> dict[str, bytes]:
    """On the portal, each of them can submit them all."""
    files = {}
    for notebook in master.notebooks:
        others = [each.file for each in master.notebooks if each is not notebook]
        submit = submit_cell.cells(assignment, notebook.file, others)
        files[notebook.file] = released_notebook(notebook, *submit)
    return files


def solving_modules(master: Master, modules: dict[str, str]) -> Iterator[str]:
    """Describe each module beside the master, given with its text, that may hold a solution."""
    cells = [cell for notebook in master.notebooks for cell in notebook.cells]
    given = [*(cell.starter or "" for cell in cells), *(test.visible for test in master.tests)]
    answers = [cell for cell in cells if cell.role == "answer" and cell.kind == "code"]
    to_write = {
        path for each in answers for path, _ in _written(each.source) - _written(each.starter or "")
    }
    to_write.discard("main")
    for file, text in modules.items():
        seen = "\n".join([*given, *(each for name, each in modules.items() if name != file)])
        top = re.escape(re.split(r"[/.]", file)[0])
        is_told = re.search(rf"(import|from) +{top}\b|\b{top}\.\w|`{top}`", seen)
        if not is_told and any(is_named_in(file, cell.source) for cell in answers):
            yield f"{master.folder / file} is used only by the solutions."
        elif solved := sorted(path for path, _ in _written(text) if path in to_write):
            yield f"{master.folder / file} defines {solved[0]}, which students are to write."


def _written(source: str) -> set[tuple[str, str]]:
    """Return the path and the essence of each function and method that is not blank."""
    return {
        (path, essence(node))
        for path, node in definitions_in(statements_in(source))
        if isinstance(node, ast.FunctionDef) and not is_blank(node)
    }


def released_notebook(notebook: MasterNotebook, *last_cells: JsonCell) -> bytes:
    cells = [cell for cell in notebook.cells if cell.starter is not None]
    if notebook.tool == "Otter":
        cells.insert(0, MasterCell("code", "locked", "", _CHECKER, CHECKER_LABEL))
    metadata = {k: v for k, v in notebook.metadata.items() if k in _KEPT_METADATA}
    return notebook_file([*(_cell(cell, notebook) for cell in cells), *last_cells], metadata)


def _cell(cell: MasterCell, notebook: MasterNotebook) -> JsonCell:
    source = _check(cell) if cell.tests and notebook.tool == "Otter" else cell.starter or ""
    metadata = {k: v for k, v in cell.saved.get("metadata", {}).items() if k in _KEPT_IN_CELLS}
    if cell.label:
        metadata |= {LABEL_KEY: cell.label, "deletable": False}
    if cell.role in ("locked", "tests"):
        metadata["editable"] = False
    made = json_cell(cell.kind, source, **metadata)
    # A picture that only the solution shows stays behind with it.
    attachments = cell.saved.get("attachments", {}).items()
    if pictures := {name: each for name, each in attachments if f"attachment:{name}" in source}:
        made["attachments"] = pictures
    return made


def _check(cell: MasterCell) -> str:
    visible = [test for test in cell.tests if statements_in(test.visible)]
    arguments = [json.dumps(cell.label), *map(_as_argument, visible)]
    if not visible:
        return f"grader.check({arguments[0]})  # Its tests are all hidden."
    return "grader.check(\n" + "".join(f"    {each},\n" for each in arguments) + ")"


def _as_argument(test: CellTest) -> str:
    source = test.visible.strip()
    literal = f'r"""\n{source}"""' if "\n" in source else repr(source)
    try:
        is_faithful = ast.literal_eval(literal).strip() == source
    except (SyntaxError, ValueError):
        is_faithful = False
    return f"({literal if is_faithful else repr(source)}, {test.output and test.output.strip()!r})"
