"""What a student starts from: a signature, a docstring, a blank."""

import ast
import inspect
import json
import sys
import textwrap
from collections.abc import Callable, Collection
from itertools import accumulate
from typing import Any

from grader.course.authoring import Exercise, TypedIn
from grader.course.config import package_of
from grader.course.questions import Choice, Choices, Matching, Number, Plot, Question, Written
from grader.errors import GraderError
from grader.syntax import definition_of, needs_only
from grader.values.literal import literal
from grader.values.placeholder import PLACEHOLDER

LINE = 88
_INDENT = "    "


def exercise_stub(exercise: Exercise | TypedIn, known: Collection[str]) -> str:
    """`known` are the names, besides the built-in ones, that the student has at this point."""
    if isinstance(exercise, TypedIn):
        return f"{comment(exercise.title)}\n{exercise.name} = None"
    if isinstance(exercise.subject, type):
        return _class(exercise.subject, exercise.title, known)
    return _function(exercise.name, exercise.reference, exercise.title, known)


def question_stub(question: Question) -> str:
    """Return the code in which a question is answered."""
    keys = ", ".join(map(_quoted, getattr(question, "options", ())))
    match question:
        case Choice():
            return f"{question.name} = None  # One of {keys}."
        case Choices():
            return f"{question.name} = None  # A list of all that apply, from {keys}."
        case Matching():
            blanks = "".join(f"{_INDENT}{_quoted(key)}: None,\n" for key in question.pairs)
            return f"{question.name} = {{  # For each, one of {keys}.\n{blanks}}}"
        case Number():
            return f"{question.name} = None  # A number."
        case Written():
            return f'{question.name} = """\n{PLACEHOLDER}\n"""'
        case Plot():
            return "# Draw your plot here, after `import matplotlib.pyplot as plt`."


def question_text(question: Question) -> str:
    """Return the prompt and the options as Markdown."""
    parts = [question.prompt.strip()]
    if isinstance(question, Choice | Choices):
        parts.append(_listed({key: option.text for key, option in question.options.items()}))
    elif isinstance(question, Matching):
        pairs = {key: pair.text for key, pair in question.pairs.items()}
        parts += [_listed(pairs), "The options:", _listed(question.options)]
    return "\n\n".join(parts)


def comment(text: str) -> str:
    lines = (
        wrapped
        for line in text.splitlines()
        for wrapped in textwrap.wrap(line, 98, subsequent_indent="  " * line.startswith("- "))
        or [""]
    )
    return "\n".join(f"# {line}".rstrip() for line in lines)


def docstring(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    return f'"""{text}\n"""' if "\n" in text or text.endswith('"') else f'"""{text}"""'


def _quoted(key: str) -> str:
    return json.dumps(key, ensure_ascii=False)


def _listed(texts: dict[str, str]) -> str:
    return "\n".join(f"- `{_quoted(key)}`: {' '.join(text.split())}" for key, text in texts.items())


def _class(reference: type, title: str, known: Collection[str]) -> str:
    own = [base for base in reference.__mro__[-2::-1] if not _is_a_librarys(base)]
    members = {name: member for base in own for name, member in vars(base).items()}
    parts = [docstring(inspect.cleandoc(reference.__doc__ or title))]
    for name, member in sorted(members.items(), key=lambda pair: pair[0] != "__init__"):
        is_wrapped = isinstance(member, staticmethod | classmethod | property)
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        is_special = name == "__init__" or (name.endswith("__") and definition_of(function))
        if inspect.isfunction(function) and (is_special or not name.startswith("_")):
            decorator = f"@{type(member).__name__}\n" * is_wrapped
            parts.append(decorator + _function(name, function, "", known))
    bases = ", ".join(library_bases(reference))
    header = f"class {reference.__name__}{f'({bases})' * bool(bases)}:"
    return f"{header}\n" + textwrap.indent("\n\n".join(parts), _INDENT)


def library_bases(reference: object) -> dict[str, str]:
    """Return the libraries' classes that it extends, such as `nn.Module`, with their imports."""
    own = [each for each in getattr(reference, "__mro__", ()) if not _is_a_librarys(each)]
    found = {}
    for base in (base for each in own for base in each.__bases__ if _is_a_librarys(base)):
        name, packages = base.__name__, accumulate(base.__module__.split("."), "{}.{}".format)
        homes = (each for each in packages if getattr(sys.modules.get(each), name, None) is base)
        if (home := next(homes, None)) == "torch.nn":
            found[f"nn.{name}"] = "from torch import nn"
        elif home:
            found[name] = f"from {home} import {name}"
    return found


def _is_a_librarys(kind: type) -> bool:
    return package_of(kind.__module__) not in {"assignments", "reference", *sys.stdlib_module_names}


def _function(name: str, function: Callable[..., Any], title: str, known: Collection[str]) -> str:
    text = inspect.cleandoc(function.__doc__ or title)
    body = [*([docstring(text)] if text else []), "raise NotImplementedError"]
    return f"{_header(name, function, known)}\n" + textwrap.indent("\n".join(body), _INDENT)


class _Verbatim(str):
    """Source that `inspect.Signature` prints as it is."""

    def __repr__(self) -> str:
        return str(self)


def _header(name: str, function: Callable[..., Any], known: Collection[str]) -> str:
    node, source = definition_of(function) or (None, "")
    annotations, defaults = _as_written(node) if node else ({}, {})

    def usable(written: ast.expr | None) -> Any:
        if written is None or not needs_only(ast.unparse(written), known):
            return inspect.Parameter.empty
        return _Verbatim(ast.get_source_segment(source, written))

    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        default = usable(defaults.get(parameter.name))
        if default is parameter.empty and parameter.default is not parameter.empty:
            default = _Verbatim(_default_value(name, parameter, known))
        annotation = usable(annotations.get(parameter.name))
        parameters.append(parameter.replace(default=default, annotation=annotation))
    inside = str(inspect.Signature(parameters))[1:-1]
    returns = usable(node.returns if node else None)
    end = ":" if returns is inspect.Parameter.empty else f" -> {returns}:"
    line = f"def {name}({inside}){end}"
    return line if len(line) <= LINE else f"def {name}(\n{_INDENT}{inside}\n){end}"


def _as_written(node: ast.FunctionDef) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the annotations and the defaults, by parameter."""
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    everyone = [*positional, *given.kwonlyargs, *filter(None, [given.vararg, given.kwarg])]
    defaults = [
        *zip(reversed(positional), reversed(given.defaults), strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    return {a.arg: a.annotation for a in everyone}, {a.arg: default for a, default in defaults}


def _default_value(name: str, parameter: inspect.Parameter, known: Collection[str]) -> str:
    source = literal(parameter.default)
    if needs_only(source, known):
        return source
    raise GraderError(
        f'The default of "{parameter.name}" in the reference\'s {name} is something that students '
        "do not have. Make it plain data, None, or an earlier exercise."
    )
