"""Reading Python that has syntax errors, so that each costs only its own top-level statement."""

# `grader release` copies this file for students, so it imports nothing else of ours.

import ast
import contextlib
import re
import tokenize
from collections.abc import Iterator

_MAX_ERRORS = 100
_MOST_BROKEN_METHODS = 10
_STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_METHOD = re.compile(r"([ \t]+)def +(\w+)")
_NEVER_IN_BRACKETS = re.compile(r"(async +)?(def|class|import|from) ")
# Quotes that follow a colon or an equals sign, or that come just before a word, open a string.
_OPENING_QUOTES = re.compile(r"""(:\s*\n\s*|\w *= *)[rf]?(\"\"\"|''')\Z""")
# Python 3.12 and later give an f-string as several tokens.
_DEPTH_CHANGE = {
    **dict.fromkeys(["LPAR", "LSQB", "LBRACE", "FSTRING_START"], 1),
    **dict.fromkeys(["RPAR", "RSQB", "RBRACE", "FSTRING_END"], -1),
}


def parsed(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "the code is nested too deeply")


def pieces(lines: list[str]) -> Iterator[tuple[int, int, list[ast.stmt] | SyntaxError]]:
    """Yield where each statement starts and ends among the lines, with its nodes or its error."""
    start = errors = 0
    while start < len(lines) and errors < _MAX_ERRORS:
        end = _end_of_statement(lines, start, is_broken=False)
        nodes = parsed("\n".join(lines[start:end]))
        if isinstance(nodes, SyntaxError):
            end = _end_of_statement(lines, start, is_broken=True)
            # Parsed in its place, since the message may quote a line number.
            nodes = parsed("\n" * start + "\n".join(lines[start:end]))
            errors += 1
            if isinstance(nodes, SyntaxError):
                nodes = _class_with_failing_methods([""] * start + lines[start:end], nodes)
        else:
            nodes = [ast.increment_lineno(node, start) for node in nodes]
        yield start, end, nodes
        start = end
    if start < len(lines):
        reason = f"more than {_MAX_ERRORS} syntax errors, so the rest was not read"
        yield start, start + 1, SyntaxError(reason)


def _class_with_failing_methods(
    lines: list[str], error: SyntaxError
) -> list[ast.stmt] | SyntaxError:
    """Have each broken method raise its error when it is called, so that the others still run."""
    first = next((line for line in lines if line and line[0] != "@"), "")
    methods = [(n, found) for n, line in enumerate(lines) if (found := _METHOD.match(line))]
    if not (first.startswith("class ") and methods):
        return error
    indent, left = methods[0][1][1], error
    names = {n: found[2] for n, found in methods if found[1] == indent}
    for _ in range(_MOST_BROKEN_METHODS):
        if (start := max((n for n in names if n < (left.lineno or 0)), default=None)) is None:
            break
        below = range(start + 1, len(lines))
        end = next(
            (n for n in below if n in names or lines[n].startswith(f"{indent}@")), len(lines)
        )
        if (line := (left.lineno or 0) - 1) >= end or not names[start]:
            break
        lines[start:end] = [""] * (end - start)
        lines[start] = f"{indent}def {names[start]}(*args, **kwargs):"
        lines[line] += f"{indent} raise SyntaxError({left.msg!r})"
        names[start] = ""
        if not isinstance(nodes := parsed("\n".join(lines)), SyntaxError):
            return nodes
        left = nodes
    return error


def _end_of_statement(lines: list[str], start: int, *, is_broken: bool) -> int:
    """Return where the next one starts: at the margin, outside every string and closed bracket."""
    in_brackets = None  # Where it starts if the open bracket is never closed.
    after_decorator = lines[start].startswith("@")
    for number, depth in _lines_outside_strings(lines, start, is_broken=is_broken):
        if number == len(lines):
            return (in_brackets or number) if depth else number
        line = lines[number]
        if number == start or not _STARTS_A_STATEMENT.match(line):
            continue
        if depth and _NEVER_IN_BRACKETS.match(line):
            return in_brackets or number
        if depth:
            in_brackets = in_brackets or number
        elif after_decorator:
            after_decorator = line.startswith("@")
        elif not lines[number - 1].endswith("\\") or is_broken:
            return number
    return len(lines)


def _lines_outside_strings(
    lines: list[str], start: int, *, is_broken: bool
) -> Iterator[tuple[int, int]]:
    """Yield each one's index with the brackets open before it, and last the end of the file."""
    depth, last = 0, start - 1
    while (first := last + 1) < len(lines):  # After an error, start again on the next line.
        # Without indentation, which the tokenizer would also check.
        rest = (f"{lines[number].lstrip()}\n" for number in range(first, len(lines)))
        with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
            for token in tokenize.generate_tokens(rest.__next__):
                number = first + token.start[0] - 1
                if last < number < len(lines):
                    yield number, depth
                    last = number
                depth = max(0, depth + _DEPTH_CHANGE.get(tokenize.tok_name[token.exact_type], 0))
                if is_broken and _was_left_open(token):
                    break
                last = max(last, first + token.end[0] - 1)
        if last < first:
            yield first, depth
            last = first
    yield len(lines), depth


def _was_left_open(token: tokenize.TokenInfo) -> bool:
    """Return whether a string of several lines ends only at the quotes that open another."""
    if token.type != tokenize.STRING or token.start[0] == token.end[0]:
        return False
    following = token.line.rstrip("\n").rpartition("\n")[2][token.end[1] :]
    return bool(_OPENING_QUOTES.search(token.string[-200:]) or re.match(r"\w", following))
