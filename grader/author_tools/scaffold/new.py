"""Starting an assignment from a solution that is one module or notebook."""

import ast
import contextlib
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.author_tools.scaffold.documented import documented_calls
from grader.author_tools.scaffold.draft import Scaffold, check_name
from grader.author_tools.scaffold.generators import cause_of
from grader.author_tools.scaffold.observed import TRIAL_SECONDS, observe
from grader.author_tools.scaffold.solution_file import SolutionFile, read_program
from grader.course.config import Course, package_of
from grader.course.loading.home import Home
from grader.course.loading.importing import instructors_code
from grader.course.starters.project import read_marked
from grader.course.starters.regions import MARKER
from grader.execution.cpu_limit import cpu_limit
from grader.files import write_files
from grader.intake.program import encode_module
from grader.reachability import reachable
from grader.sentences import first_line
from grader.syntax import Definition, free_names, modules_imported, names_in, parse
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
        write_files(Path(scratch), _data_files(_statements(program), home))
        workplace = Home(Path(scratch), has_data=True)
        with workplace.entered(), instructors_code(f"{solution} could not be run"):
            program = program if marked else program.with_named_imports()
            _draft_exercises(program, definitions, scaffold)
            scaffold.typed = [] if marked else _typed_in(program)
    scaffold.refuse_if_empty(solution)

    kept = program if marked else program.needed_for([*scaffold.exercises, *scaffold.typed])
    generators = filter(None, (parse("\n".join(each.body)) for each in scaffold.exercises.values()))
    data = _data_files([*_statements(kept), *(e for tree in generators for e in tree.body)], home)
    scaffold.data = list(data)
    write_files(folder / "data", data)
    reference.parent.mkdir(exist_ok=True)
    text = marked.text if marked else f'"""The solution to {name}."""\n\n{_unmarked(kept)}'
    reference.write_bytes(encode_module(text))
    scaffold.write([f"from reference import {name}"])
    return scaffold


def _unmarked(program: SolutionFile) -> str:
    """A notebook's markers may lose their partners when its definitions are cut out."""
    return re.sub(rf"(?im)^[ \t#]*{MARKER.pattern}.*\n", "", program.source())


def _draft_exercises(
    program: SolutionFile, definitions: dict[str, Definition], scaffold: Scaffold
) -> None:
    scope, raised = program.needed_for(definitions).run_each()
    calls = documented_calls(program.source()) | observe(program)
    for name, node in definitions.items():
        if failing := [each for each in program.needed_for([name]).statements if each in raised]:
            line, cause = first_line(ast.unparse(failing[0].node)), cause_of(raised[failing[0]])
            scaffold.left_out[name] = f"it needs `{line}`, which fails ({cause})"
        else:
            scaffold.draft(name, f"{scaffold.name}.{name}", node, scope[name], calls)
    scaffold.blank_free_forms(definitions)


def _statements(program: SolutionFile) -> list[ast.stmt]:
    return [statement.node for statement in program.statements]


def _data_files(code: list[ast.stmt], home: Path) -> dict[str, Path]:
    """Return the modules beside the solution that the code imports, and the files that any name."""
    modules = reachable(
        _modules_used(code, home), lambda path: _modules_used(_code(home / path), home)
    )
    code += (node for path in modules for node in _code(home / path))
    nodes = (node for statement in code for node in ast.walk(statement))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    names = [Path(text) for text in texts if re.fullmatch(r"(\./)?\w[\w /-]{0,100}(\.\w+)*", text)]
    folders = [Path(), *(name for name in names if (home / name).is_dir())]
    paths = {folder / name for folder in folders for name in names if name.suffix}
    paths |= set(map(Path, modules))
    return {path.as_posix(): home / path for path in sorted(paths) if (home / path).is_file()}


def _modules_used(code: list[ast.stmt], home: Path) -> Iterator[str]:
    """Yield the paths of those that lie in `home`. A package is taken whole."""
    for name in {package_of(module) for module, _ in modules_imported(*code)}:
        files = home.glob(f"{name}/**/*.py") if (home / name / "__init__.py").exists() else ()
        yield from (f.relative_to(home).as_posix() for f in (*files, *home.glob(f"{name}.py")))


def _code(module: Path) -> list[ast.stmt]:
    return tree.body if (tree := parse(module.read_bytes())) else []


def _typed_in(program: SolutionFile) -> list[str]:
    """Return the variables in capitals that hold a short result, rather than a setting."""
    definitions = program.exercises()
    code = program.needed_for(definitions).statements
    inputs = {name for statement in code for name in free_names(statement.node)}
    for _, call in program.with_examples().calls():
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
