"""What a program defines or imports, read off its text so that no syntax error hides it."""

import re
from collections.abc import Collection

from grader.blanks import essence, is_blank
from grader.intake.names import shown
from grader.intake.program import CodeFile
from grader.syntax import definitions_in, parse
from grader.values.placeholder import PLACEHOLDER

_PLACEHOLDER_WORDS = PLACEHOLDER.strip("*.")

_DAMAGE = {
    "\ufffd": "is not saved as UTF-8, which spoils names in it",
    "\n<<<<<<< ": "holds the markers of an unresolved Git merge",
}
# An unclosed string runs to the end, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]++|\\.?|"(?!""))*+(?:""")?'''
    r"""|'''(?:[^'\\]++|\\.?|'(?!''))*+(?:''')?"""
    r"""|"(?:[^"\\\n]++|\\.?)*+"?|'(?:[^'\\\n]++|\\.?)*+'?|#[^\n]*""",
    re.DOTALL,
)
_STATEMENT_START = re.compile(r"\n(?=[^\s)\]}])")
_DEFINED = re.compile(r"(?:async +)?(?:def|class) +(\w+)|(\w++(?: *+, *+\w++)*+)(?::[^=\n]*+)? *=")
_LONGEST_STUB = 5_000  # Characters, without comments and docstrings.
_IMPORT = re.compile(
    r"^[ \t]*+(?:import +(?P<modules>[^\n#;]+)"
    r"|from ++(?P<module>[\w.]*+) *import *+(?P<names>\([^()]*|[^\n#;]+)"
    r"|%run +(?:-\w+ +)*+[\"']?(?:[\w.]*+/)*+(?P<script>\w+))",
    re.MULTILINE,
)


def definitions(
    program: CodeFile, asked: Collection[str], starters: Collection[str]
) -> dict[str, str]:
    """Return the last definition of each asked name, without spacing.

    It is "" for a bare stub, or for starter code whose `essence` is among `starters`.
    """
    found: dict[str, str] = {}
    for cell in program.cells:
        if cell.kind != "code":
            continue
        tree = parse(cell.source) if starters else None
        untouched = {
            n for n, node in definitions_in(tree.body if tree else []) if essence(node) in starters
        }
        for statement in _STATEMENT_START.split(_STRING_OR_COMMENT.sub(_flatten, cell.source)):
            if defined := _DEFINED.match(statement):
                for name in re.findall(r"\w+", defined[1] or defined[2]):
                    if name in asked:
                        text = "".join(statement.replace("...", "").split())
                        is_left = name in untouched or _is_stub(statement)
                        found[name] = found.get(name, "") if is_left else text
    return found


def written_answers(program: CodeFile, asked: Collection[str]) -> set[str]:
    """Return the questions whose heading in a notebook has more than the placeholder below it."""
    answered = set()
    question = None
    for cell in program.cells:
        if cell.kind == "code":
            question = None
            continue
        for line in cell.source.split("\n"):
            if line.startswith("#"):
                named = [word for word in re.findall(r"\w+", line) if word in asked]
                question = named[0] if named and "answer" in line.lower() else None
            elif question and line.replace(_PLACEHOLDER_WORDS, "").strip("*. "):
                answered.add(question)
    return answered


def imports(code: str) -> dict[str, set[str]]:
    """Return the names taken from each imported module, by dotted name; "*" stands for all."""
    found: dict[str, set[str]] = {}
    for match in _IMPORT.finditer(code):
        if match["modules"]:
            for module in re.findall(r"(?:^|,) *+([\w.]+)", match["modules"]):
                found.setdefault(module, set())
        else:
            names = re.findall(r"\w+|\*", match["names"] or "*")
            found.setdefault(match["script"] or match["module"], set()).update(names)
    return found


def imported_names(code: str, *, relative: bool = True) -> set[str]:
    """Return the names that the code needs to find as a module or package of their own."""
    return {
        module.lstrip(".").partition(".")[0]
        for module in imports(code)
        if relative or module[:1] != "."
    }


def damage_in(path: str, code: str) -> list[str]:
    """Say what an editor or Git did to the code. In a string or a comment, it does no harm."""
    return [
        f"{shown(path)} {what}."
        for sign, what in _DAMAGE.items()
        if sign in f"\n{code}" and sign in _STRING_OR_COMMENT.sub("", f"\n{code}")
    ]


def _flatten(match: re.Match[str]) -> str:
    """Drop a comment, make a docstring `...`, and put any other string on one line."""
    text = match[0]
    if text[0] == "#":
        return ""
    if text[:3] not in ('"""', "'''"):
        return text
    if text.strip("\"'*. \n") == _PLACEHOLDER_WORDS:
        return "None"
    before = match.string[max(0, match.start() - 20) : match.start()].rstrip(" \tr")
    if not before:
        return ""
    return "..." if before.endswith("\n") else text.replace("\n", " ")


def _is_stub(statement: str) -> bool:
    parsed = parse(statement) if len(statement) <= _LONGEST_STUB else None
    return parsed is not None and all(map(is_blank, parsed.body))
