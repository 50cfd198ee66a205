"""Turning IPython's syntax into Python, line for line."""

import re

TRANSFORMER = "IPython.core.inputtransformer2"

# Errs towards yes: importing the transformer is slow, but harmless.
LOOKS_LIKE_IPYTHON = re.compile(
    r"^[ \t]*[%!?]|=[ \t]*[%!]|^[\w.]+\?+[ \t]*$|^(>>>|In \[)|\A\n*[ \t]+[^\s#]", re.MULTILINE
)
_WRAPS_PYTHON = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(?:time|timeit|capture|prun)\b.*")


def to_python(source: str) -> str:
    """Return the source with its magics and shell lines as calls on `get_ipython()`."""
    # The body of such a cell is then loaded like any other, statement by statement.
    while wrapper := _WRAPS_PYTHON.match(source):
        source = wrapper[1] + source[wrapper.end() :]
    if not LOOKS_LIKE_IPYTHON.search(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    code = source.lstrip("\n")
    try:
        transformed: str = TransformerManager().transform_cell(code)  # type: ignore[no-untyped-call]
    except Exception:  # It gives up on some broken code, which is then split as it stands.
        return source
    return "\n" * (len(source) - len(code)) + transformed
