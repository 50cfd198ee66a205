"""Reducing Python to what survives renaming, reformatting and new comments."""

import builtins
import contextlib
import keyword
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_LINE = 1000  # The tokenizer can take quadratic time on one line.
_CALLED_BUILTINS = frozenset(name for name in vars(builtins) if name.islower())
_UNREAD_STATEMENTS = frozenset({"def", "class", "import", "from", "@", "%", "!"})
_MEANINGFUL = frozenset({tokenize.NAME, tokenize.OP, tokenize.NUMBER, tokenize.STRING})


class Token(NamedTuple):
    text: str
    is_variable: bool  # Its spelling was the author's free choice.
    line: int


class Passage(NamedTuple):
    """A function, or a run of code between functions. Their order means nothing."""

    first_line: int
    last_line: int
    tokens: list[Token]


def passages(source: str) -> list[Passage]:
    """Return the code without signatures, imports or docstrings. It need not be valid Python."""
    lines = source.split("\n")
    found: list[tuple[int, list[Token]]] = []
    in_function = False
    for offset, statement in _statements(lines):
        first, line = statement[0], offset + statement[0].start[0]
        opens = first.string == "def"
        if opens or not found or (in_function and not lines[line - 1][:1].isspace()):
            found.append((line, []))
            in_function = opens
        if opens:
            statement = _after_signature(statement)
        elif first.string in _UNREAD_STATEMENTS:
            continue
        if any(token.type != tokenize.STRING for token in statement):
            found[-1][1].extend(_normalised(statement, offset))
    return [Passage(line, tokens[-1].line, tokens) for line, tokens in found if tokens]


def _statements(lines: list[str]) -> Iterator[tuple[int, list[tokenize.TokenInfo]]]:
    """Yield each logical line, with what to add to its line numbers. An error costs one of them."""
    read = 0

    def readline() -> str:
        nonlocal read
        read += 1
        # Without indentation, there is no wrong indentation to stop at.
        return lines[read - 1].strip()[:_LONGEST_LINE] + "\n" if read <= len(lines) else ""

    while (offset := read) < len(lines):
        statement: list[tokenize.TokenInfo] = []
        with contextlib.suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(readline):
                if statement and token.type == tokenize.NEWLINE:
                    yield offset, statement
                    statement = []
                if token.type in _MEANINGFUL:
                    statement.append(token)
                if token.string == "def" and token.start[0] > statement[0].start[0]:
                    read -= 1  # A bracket was left open above: start afresh from this line.
                    break
        if statement:
            yield offset, statement


def _after_signature(statement: list[tokenize.TokenInfo]) -> list[tokenize.TokenInfo]:
    brackets = 0
    for index, token in enumerate(statement):
        brackets += (token.string in ("(", "[", "{")) - (token.string in (")", "]", "}"))
        if token.string == ":" and not brackets:
            return statement[index + 1 :]
    return []


def _normalised(statement: list[tokenize.TokenInfo], offset: int) -> Iterator[Token]:
    texts = ["", "", *(token.string for token in statement), ""]
    for token, owner, before, after in zip(statement, texts, texts[1:], texts[3:], strict=False):
        text, line = token.string, offset + token.start[0]
        if token.type == tokenize.STRING:
            yield Token('""', False, line)
        elif token.type == tokenize.NAME:
            is_fixed = (
                keyword.iskeyword(text)
                or (before == "." and owner != "self")
                or (after == "(" and text in _CALLED_BUILTINS)
            )
            yield Token(text, not is_fixed, line)
        elif text != "," or after not in (")", "]", "}"):  # Formatters add trailing commas.
            yield Token(text, False, line)
