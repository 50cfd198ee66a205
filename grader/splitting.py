"""Reading Python that has syntax errors, so that each costs only its own top-level statement."""

# `grader release` copies this file for students, so it imports nothing else of ours.

import ast
import contextlib
import re
import tokenize
from collections.abc import Iterator

_MAX_ERRORS = 100
_STARTS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_TAKES_SELF = r"\w+ *\( *(?:self|cls)\b"
_METHOD = re.compile(rf"([ \t]+|(?=def +{_TAKES_SELF}))(?:async +)?def +(\w+)")
_INDENTED_METHOD = re.compile(rf"[ \t]+(@staticmethod|(async +)?def +{_TAKES_SELF})")
_IS_NO_STRAY = re.compile(rf"@|class |(async +)?def +(?!{_TAKES_SELF})")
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
        end = _with_stray_lines(lines, start, _end_of_statement(lines, start, is_broken=False))
        nodes = parsed("\n".join(lines[start:end]))
        if isinstance(nodes, SyntaxError):
            end = _with_stray_lines(lines, start, _end_of_statement(lines, start, is_broken=True))
            # Parsed in its place, since the message may quote a line number.
            nodes = parsed("\n" * start + "\n".join(lines[start:end]))
            errors += 1
            if isinstance(nodes, SyntaxError):
                nodes = with_failing_methods([""] * start + lines[start:end]) or nodes
        else:
            nodes = [ast.increment_lineno(node, start) for node in nodes]
        yield start, end, nodes
        start = end
    if start < len(lines):
        reason = f"more than {_MAX_ERRORS} syntax errors, so the rest was not read"
        yield start, start + 1, SyntaxError(reason)


def _with_stray_lines(lines: list[str], start: int, end: int) -> int:
    """Code that slipped to the margin does not end a class, if more of its methods follow."""
    ahead = end if any(line.startswith("class ") for line in lines[start:end]) else len(lines)
    while ahead < len(lines) and not _IS_NO_STRAY.match(lines[ahead]):
        piece = lines[ahead : _end_of_statement(lines, ahead, is_broken=False)]
        ahead += len(piece)
        has_method = any(map(_INDENTED_METHOD.match, piece))
        if has_method and isinstance(parsed("\n".join(piece)), SyntaxError):
            end = ahead
    return end


def with_failing_methods(lines: list[str]) -> list[ast.stmt] | None:
    """Have each broken method of a class raise its error when it is called, so the others run."""
    first = next((line for line in lines if line and line[0] != "@"), "")
    methods = {n: found for n, line in enumerate(lines) if (found := _METHOD.match(line))}
    if not (first.startswith("class ") and methods):
        return None
    indent, lines = next((each[1] for each in methods.values() if each[1]), "    "), list(lines)
    # A `def` that is out by one space, or is at the margin, is still meant as a method.
    widths = 0, *range(len(indent) - 1, len(indent) + 2)
    names = {n: found[2] for n, found in methods.items() if len(found[1]) in widths}
    for start, name in names.items():
        below = range(start + 1, len(lines))
        end = next(
            (n for n in below if n in names or lines[n].startswith(f"{indent}@")), len(lines)
        )
        if error := _error_in_members(lines, start, end, indent):
            # The class's own variables may follow the method.
            variables = [n for n in range(start, end) if re.match(rf"{indent}\w+ *[:=]", lines[n])]
            end = next((n for n in variables if not _error_in_members(lines, n, end, indent)), end)
            above = range(start, min(error.lineno or 0, end))
            line = max((n for n in above if lines[n].partition("#")[0].strip()), default=start)
            lines[start:end] = [""] * (end - start)
            lines[start] = f"{indent}def {name}(*args, **kwargs):"
            lines[line] += f"{indent} raise SyntaxError({error.msg!r})"
    nodes = parsed("\n".join(lines))
    return None if isinstance(nodes, SyntaxError) else nodes


def _error_in_members(lines: list[str], start: int, end: int, indent: str) -> SyntaxError | None:
    """Compile these lines of a class, since parsing alone lets a stray `break` through."""
    header = "class _:\n" + f"{indent}pass\n" * (start > 1) + "\n" * (start - 2)
    source = header + "\n".join(lines[start:end])
    try:
        compile(source, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error) or "the code is nested too deeply")
    if outside := ast.parse(source).body[1:]:
        where = "", outside[0].lineno, 1, ""
        return IndentationError("this line is at the margin, so it is outside the class", where)
    return None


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
