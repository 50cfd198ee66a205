"""Starting an assignment from a solution that is one module or notebook."""

import ast
import contextlib
import json
import re
import tempfile
from pathlib import Path

from grader.author_tools.scaffold.draft import Scaffold, check_name
from grader.author_tools.scaffold.observed import TRIAL_SECONDS, observe
from grader.author_tools.scaffold.solution_file import SolutionFile, read_program
from grader.course.config import Course
from grader.course.loading.importing import instructors_code
from grader.course.starters.project import read_marked
from grader.execution.cpu_limit import cpu_limit
from grader.files import write_files
from grader.intake.program import encode_module
from grader.syntax import free_names, names_in
from grader.values.plain import plain

_SETTING = re.compile(r".|_\w*|\w*(SEED|RANDOM_STATE|PATH|DIR|FILE|URL|DEBUG|VERBOSE)")


def new_assignment(course: Course, name: str, solution: Path) -> Scaffold:
    folder, reference = course.root / "assignments" / name, course.root / f"reference/{name}.py"
    check_name(name, [folder, reference])
    program = read_program(solution)
    definitions, scaffold = program.exercises(), Scaffold(course, name, f"reference/{name}.py")
    # With markers, the file is the starter code too, so it is kept whole.
    if marked := read_marked(solution) if solution.suffix == ".py" else None:
        definitions = {key: node for key, node in definitions.items() if key in marked.untouched()}
    home = solution.parent.resolve()
    # The solution's code runs among copies of its data, so it can harm none of it.
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch), _data_files(program, home))
        with contextlib.chdir(scratch), instructors_code(f"{solution} could not be run"):
            scope, observed = program.needed_for(definitions).run(), observe(program)
            for key, node in definitions.items():
                scaffold.draft(key, f"{name}.{key}", node, scope[key], observed)
            scaffold.typed = [] if marked else _typed_in(program)
    scaffold.refuse_if_empty(solution)

    kept = program if marked else program.needed_for([*scaffold.exercises, *scaffold.typed])
    data = _data_files(kept, home)
    scaffold.data = list(data)
    write_files(folder / "data", data)
    reference.parent.mkdir(exist_ok=True)
    text = marked.text if marked else f'"""The solution to {name}."""\n\n{kept.source()}'
    reference.write_bytes(encode_module(text))
    scaffold.write([f"from reference import {name}"])
    return scaffold


def _data_files(program: SolutionFile, home: Path) -> dict[str, Path]:
    """Return the files beside the solution that it names, perhaps apart from their folder."""
    nodes = (node for statement in program.statements for node in ast.walk(statement.node))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    names = [Path(text) for text in texts if re.fullmatch(r"(\./)?\w[\w /-]{0,100}(\.\w+)*", text)]
    folders = [Path(), *(name for name in names if (home / name).is_dir())]
    paths = {folder / name for folder in folders for name in names if name.suffix}
    return {path.as_posix(): home / path for path in sorted(paths) if (home / path).is_file()}


def _typed_in(program: SolutionFile) -> list[str]:
    """Return the variables in capitals that hold a short result, rather than a setting."""
    definitions = program.exercises()
    code = program.needed_for(definitions).statements
    inputs = {name for statement in code for name in free_names(statement.node)}
    for _, call in program.calls():
        if getattr(call.func, "id", None) in definitions:
            inputs |= names_in(call)
    found = []
    for name in program.variables():
        if name.isupper() and name not in inputs and not _SETTING.fullmatch(name):
            with contextlib.suppress(Exception), cpu_limit(TRIAL_SECONDS):
                value = plain(program.needed_for([name]).run()[name])
                if value is not None and len(json.dumps(value)) <= 300:
                    found.append(name)
    return found
