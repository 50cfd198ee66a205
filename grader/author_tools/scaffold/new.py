"""Writing the files of a new assignment."""

import ast
import contextlib
import json
import keyword
import re
import shutil
import sys
import tempfile
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.author_tools.release.stubs import docstring
from grader.author_tools.scaffold.generators import NoGenerator, find_generator, returns_something
from grader.author_tools.scaffold.observed import TRIAL_SECONDS, Observed, observe
from grader.author_tools.scaffold.solution_file import SolutionFile, free_names, read_program
from grader.course.config import Course
from grader.course.loading.importing import instructors_code
from grader.course.starters.project import read_marked
from grader.errors import GraderError
from grader.execution.cpu_limit import cpu_limit
from grader.intake.program import encode_module
from grader.syntax import Definition, names_in
from grader.values.plain import plain

POINTS = 10
_SETTING = re.compile(r".|_\w*|\w*(SEED|RANDOM_STATE|PATH|DIR|FILE|URL|DEBUG|VERBOSE)")


@dataclass
class Scaffold:
    """What `new_assignment` made of a solution."""

    reference: str  # From the course folder.
    exercises: dict[str, str] = field(default_factory=dict)  # Titles, by name.
    typed: list[str] = field(default_factory=list)
    blanks: dict[str, str] = field(default_factory=dict)  # Why an exercise has no generator yet.
    left_out: dict[str, str] = field(default_factory=dict)  # Reasons, by name.
    data: list[str] = field(default_factory=list)
    marked: list[str] = field(default_factory=list)  # The files that were given markers.
    marked_whole: bool = False  # They had no prompts, so every function was marked.
    unmarked: list[str] = field(default_factory=list)  # Code that may be an answer all the same.
    questions: list[str] = field(default_factory=list)


def new_assignment(course: Course, name: str, solution: Path) -> Scaffold:
    folder, reference = course.root / "assignments" / name, course.root / f"reference/{name}.py"
    check_name(name, [folder, reference])
    program = read_program(solution)
    definitions, scaffold = program.exercises(), Scaffold(f"reference/{name}.py")
    # With markers, the file is the starter code too, so it is kept whole.
    if marked := read_marked(solution) if solution.suffix == ".py" else None:
        definitions = {key: node for key, node in definitions.items() if key in marked.untouched()}
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        # The solution's code runs among copies of its data, so it can harm none of it.
        for path in _data_files(program, solution.parent):
            _copy(solution.parent / path, Path(scratch, path))
        solution = solution.resolve()
        stack.enter_context(contextlib.chdir(scratch))
        stack.enter_context(instructors_code(f"{solution} could not be run"))
        scope, observed = program.needed_for(definitions).run(), observe(program)
        blocks = [
            exercise_block(key, name, node, scope[key], observed, course.config.seed, scaffold)
            for key, node in definitions.items()
        ]
        scaffold.typed = [] if marked else _typed_in(program)
    if not scaffold.exercises and not scaffold.typed:
        reasons = "".join(f"\n  {key}: {why}" for key, why in scaffold.left_out.items())
        raise GraderError(
            f"{solution}: no exercise could be made of it. It needs a function or class that "
            f"returns a result.{reasons}"
        )

    kept = program if marked else program.needed_for([*scaffold.exercises, *scaffold.typed])
    scaffold.data = _data_files(kept, solution.parent)
    for path in scaffold.data:
        _copy(solution.parent / path, folder / "data" / path)
    reference.parent.mkdir(exist_ok=True)
    text = marked.text if marked else f'"""The solution to {name}."""\n\n{kept.source()}'
    reference.write_bytes(encode_module(text))
    typed = (f'typed_in({name}, "{n}", "Work out {n}.", points={POINTS})' for n in scaffold.typed)
    exercises = exercises_module([f"from reference import {name}"], [*blocks, "\n".join(typed)])
    write_assignment(folder, exercises, scaffold)
    return scaffold


def write_assignment(folder: Path, exercises: str, scaffold: Scaffold) -> None:
    title = folder.name.replace("_", " ").capitalize()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "exercises.py").write_text(exercises, "utf-8")
    (folder / "handout.md").write_text(_handout(title, scaffold), "utf-8")
    # Last, since this file is what makes the folder an assignment.
    (folder / "assignment.yaml").write_text(
        f"title: {json.dumps(title, ensure_ascii=False)}\n", "utf-8"
    )


def check_name(name: str, paths: list[Path]) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise GraderError(f'Students could not import "{name}". Try a name like hw_1.')
    if name in {"matplotlib", "numpy", "pandas", "pytest", *sys.stdlib_module_names}:
        raise GraderError(f'"{name}" would hide the Python library of that name. Try hw_{name}.')
    for path in paths:
        if path.exists():
            raise GraderError(f"{path} exists already, and nothing was changed. Try another name.")


def _data_files(program: SolutionFile, home: Path) -> list[str]:
    """Return the files beside the solution that it names, perhaps apart from their folder."""
    nodes = (node for statement in program.statements for node in ast.walk(statement.node))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    names = [Path(text) for text in texts if re.fullmatch(r"(\./)?\w[\w /-]{0,100}(\.\w+)*", text)]
    folders = [Path(), *(name for name in names if (home / name).is_dir())]
    paths = {folder / name for folder in folders for name in names if name.suffix}
    return sorted(path.as_posix() for path in paths if (home / path).is_file())


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def exercise_block(
    name: str,
    module: str,
    node: Definition,
    reference: Any,
    observed: Observed,
    seed: int,
    scaffold: Scaffold,
) -> str:
    """Return the code of one exercise. Its `name` may hold that of its class, or its module."""
    path = name.removeprefix(f"{module}.") if name != module else name
    summary = (ast.get_docstring(node) or f"Write {name}.").split("\n\n")[0]
    title = " ".join(summary.split())
    shadows = name in (module, "exercise", "typed_in", "np", "pd", "Script")
    head = [
        f"@exercise({module}.{path}, points={POINTS})",
        f"def {name.replace('.', '_')}{'_cases' * shadows}(rng, size):",
        f"    {docstring(title)}",
    ]
    try:
        body = find_generator(reference, node, observed, seed)
    except NoGenerator as reason:
        if not returns_something(node):
            scaffold.left_out[name] = "it returns nothing to compare"
            return ""
        scaffold.exercises[name], scaffold.blanks[name] = title, str(reason)
        note = textwrap.wrap(f"To do: complete this and uncomment it. For now, {reason}.", 96)
        lines = [*note, *head, *(f"    {line}" for line in reason.body)]
        return "\n".join(f"# {line}" for line in lines)
    scaffold.exercises[name] = title
    return "\n".join([*head, *(f"    {line}" for line in body)])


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


def exercises_module(imports: list[str], blocks: list[str]) -> str:
    code = "\n\n\n".join(filter(None, blocks))
    # The imports also serve the exercises that are commented out.
    used = {*re.findall(r"\w+", code)}
    aliases = {"np": "numpy", "pd": "pandas"}
    libraries = "".join(f"import {lib} as {a}\n" for a, lib in aliases.items() if a in used)
    libraries += "import torch\n" * ("torch." in code)
    api = [each for each in ("Script", "typed_in") if each in used]
    head = [
        '"""How to draw inputs for each exercise. `size` runs from 1 to 20."""\n',
        *filter(None, [libraries]),
        f"from grader import {', '.join(sorted([*api, 'exercise']))}",
        *imports,
    ]
    return "\n".join(head) + f"\n\n\n{code}\n"


def _handout(title: str, scaffold: Scaffold) -> str:
    texts = scaffold.exercises | {name: f"Work out `{name}`." for name in scaffold.typed}
    sections = (f"### `{name}`\n\n{text}\n" for name, text in texts.items())
    return "\n".join([f"# {title}\n", *sections])
