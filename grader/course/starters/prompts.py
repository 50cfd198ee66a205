"""Answers that follow a course's own prompt, such as `YOUR CODE HERE`, in place of our markers."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from grader.blanks import is_blank
from grader.syntax import first_line_of, indent_of, lines_of, parse

_RULE = re.compile(r"[ \t]*#{10,}[ \t]*")
_COMMENT = r"""[ \t]*(#|["']+|//|/\*|%)[\s#*=/%-]*"""
_ASKS = re.compile(
    rf"{_COMMENT}(TODO\W*)?"
    r"((START|BEGIN)[ _](OF )?(YOUR[ _])?CODE|(\w+ )?YOUR CODE (GOES |STARTS )?HERE)",
    re.IGNORECASE,
)
_ENDS = re.compile(rf"{_COMMENT}(END[ _](OF )?(YOUR[ _])?CODE|YOUR CODE ENDS)", re.IGNORECASE)
# How a comment starts in the other languages that a project may hold, by the file's suffix.
OTHER_LANGUAGES = {
    **dict.fromkeys((".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".java", ".rs"), "//"),
    **dict.fromkeys((".jl", ".pyx", ".r", ".sh"), "#"),
    ".m": "%",
}
_TO_DO = re.compile(r"[ \t]*#+ *TODO\b")
_TO_IMPLEMENT = re.compile(r"[ \t]+#+ *TODO\W*implement", re.IGNORECASE)
_ANSWER_LABEL = re.compile(r"^.{0,30}?\bYour [Aa]nswer[*_]{0,2}:[*_}$]*", re.MULTILINE)
_NO_ANSWER = re.compile(
    r"(?i)fill (this )?in|(\w+ )?your answer here|^.{0,30}?\byour \w+[*_]*:|[\W_]", re.MULTILINE
)


def prompted_code(text: str, *, any_to_do: bool = False) -> list[range]:
    """Return the numbers of the lines, from 1, of each piece of code that answers a prompt.

    A `TODO` is a prompt where it is set off by a row of `#`. With `any_to_do`, so is one that
    says to implement something.
    """
    lines = ["", *text.split("\n")]
    prompts = [
        number
        for number, line in enumerate(lines)
        if _ASKS.match(line)
        or (_TO_DO.match(line) and _RULE.fullmatch(lines[number - 1]))
        or (any_to_do and _TO_IMPLEMENT.match(line))
    ]
    if not prompts or not (tree := parse(text)):
        return []
    strings = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    quoted = {number for each in strings for number in lines_of(each)[1:]}
    prompts, blocks = [each for each in prompts if each not in quoted], list(_blocks(tree))
    found: list[range] = []
    for prompt, following in pairwise([*prompts, len(lines)]):
        is_in_an_answer = found and prompt in found[-1]
        if not is_in_an_answer and (answer := _answer(lines, blocks, prompt, following)):
            found.append(answer)
    return found


def _answer(lines: list[str], blocks: list[list[ast.stmt]], prompt: int, following: int) -> range:
    """Return the lines that answer one prompt. `following` is the line of the next prompt.

    They end at a line such as `END YOUR CODE`, or at a row of `#`, or else with their block.
    """
    start, nothing = _after_instructions(lines, prompt), range(0)
    end_note = next((n for n in range(start, following) if _ENDS.match(lines[n])), 0)
    end = next(
        (n for n in range(start, end_note or following) if _RULE.fullmatch(lines[n])), end_note
    )
    simple = (each for block in blocks for each in block if not hasattr(each, "body"))
    if any(each.lineno < prompt < end < (each.end_lineno or 0) for each in simple):
        has_items = any(line.strip()[:1] not in ("", "#") for line in lines[start:end])
        return range(start, end) if has_items else nothing  # It is inside a list, say.

    later = ([each for each in block if each.lineno > prompt] for block in blocks)
    rest = min(filter(None, later), key=lambda block: block[0].lineno, default=[])
    indent = len(indent_of(lines[prompt]))
    if not rest or rest[0].lineno > following or (not end_note and rest[0].col_offset < indent):
        return nothing
    answer = [each for each in rest if first_line_of(each) < (end_note or end or len(lines))]
    if all(map(_is_unwritten, answer if end else answer[:1])):
        return nothing
    stop = lines_of(answer[-1]).stop
    while stop < (end_note or end) and not _RULE.fullmatch(
        lines[stop]
    ):  # Comments tell answers too.
        stop += 1
    return range(start, stop)


def prompted_foreign_code(text: str, comment: str) -> Iterator[range]:
    """As `prompted_code`, in a language whose comments start so. An answer needs a closing line."""
    lines, start = ["", *text.split("\n")], 0
    for number, line in enumerate(lines):
        if _ASKS.match(line):
            start = number + 1
        elif start and _ENDS.match(line):
            if any(each.strip() and comment not in each.split()[0] for each in lines[start:number]):
                yield range(start, number)
            start = 0


def prompted_prose(text: str) -> tuple[str, str] | None:
    """Return Markdown's question and its answer, if one follows a label such as "Your Answer:"."""
    label = _ANSWER_LABEL.search(text)
    if not label or not _NO_ANSWER.sub("", text[label.end() :]):
        return None
    return text[: label.end()], text[label.end() :].strip()


def _after_instructions(lines: list[str], prompt: int) -> int:
    """Comments below a prompt belong to it if a row of `#` closes them. Others may be answers."""
    for number in range(prompt + 1, len(lines)):
        if _RULE.fullmatch(lines[number]) and _TO_DO.match(lines[prompt]):
            return number + 1
        if not lines[number].lstrip().startswith("#"):
            break
    return prompt + 1


def _blocks(tree: ast.Module) -> Iterator[list[ast.stmt]]:
    """Yield each list of statements, without the strings that stand as comments."""
    for node in ast.walk(tree):
        for _, part in ast.iter_fields(node):
            if isinstance(part, list) and part and isinstance(part[0], ast.stmt):
                yield [each for each in part if not _is_text(each)]


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def _is_unwritten(node: ast.stmt) -> bool:
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    refuses = isinstance(node, ast.Raise) or (is_call and "raise" in ast.unparse(node))
    # A template has `loss = None`, but `self.cache = None` may be all of an answer.
    sets_attribute = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute)
    return refuses or (is_blank(node) and not sets_attribute)
