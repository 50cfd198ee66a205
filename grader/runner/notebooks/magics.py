"""Turning IPython's syntax into Python, line for line."""

import re

TRANSFORMER = "IPython.core.inputtransformer2"

# Each branch starts with a plain character, which makes the search many times faster.
_MAGIC = re.compile(r"\n(?:[ \t]*+[%!?]|[\w.]++\?+[ \t]*$|>>>|In \[)|=[ \t]*[%!]", re.MULTILINE)
_INDENTED = re.compile(r"\n*[ \t]+[^\s#]")
_WRAPS_PYTHON = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(?:time|capture|prun)\b.*")
_CAPTURED_AS = re.compile(r"%%capture.* ([^\W\d]\w*) *\Z")

_COLAB_HEADING = "# Commented out IPython magic to ensure Python compatibility.\n"
# It ends at an empty line. Where code follows at once, the student has uncommented it by hand.
_COLAB_CELL = re.compile(r"\A# %%.*\n(?:#.*(?:\n|\Z))*(?=\n|\Z)")
_COLAB_TIMED_LINE = re.compile(r"^# ([ \t]*)%time +", re.MULTILINE)
# It takes a continued line that starts with the operator `%` for a magic.
_COLAB_CONTINUED_LINE = re.compile(r"^# ([ \t]+%[ (])", re.MULTILINE)


def looks_like_ipython(source: str) -> bool:
    """Err towards yes: importing the transformer is slow, but harmless."""
    return bool(_INDENTED.match(source) or _MAGIC.search(f"\n{source}"))


def restore_colab_cells(source: str) -> str:
    """Bring back the Python that Colab's export to `.py` comments out along with a magic."""
    start, *cells = source.split(_COLAB_HEADING)
    return _COLAB_HEADING.join([start, *map(_restore_cell, cells)])


def _restore_cell(text: str) -> str:
    """`text` runs from one cell with a magic up to the next such cell."""
    text = _COLAB_TIMED_LINE.sub(r"\1", text)
    text = _COLAB_CONTINUED_LINE.sub(r"\1", text)
    return _COLAB_CELL.sub(lambda cell: _uncommented(cell[0]), text)


def _uncommented(cell: str) -> str:
    source = re.sub(r"(?m)^# ?", "", cell)
    if _WRAPS_PYTHON.match(source):
        return _without_wrappers(source)
    first_line, _, body = source.partition("\n")
    name, _, options = first_line.removeprefix("%%").partition(" ")
    call = f"get_ipython().run_cell_magic({name!r}, {options!r}, {body!r})"
    return call + "\n" * cell.count("\n")


def _without_wrappers(source: str) -> str:
    """Drop a `%%time` or the like, so that the cell's body is loaded statement by statement."""
    while wrapper := _WRAPS_PYTHON.match(source):
        name = _CAPTURED_AS.search(wrapper[0])
        stand_in = f"{name[1]} = get_ipython().capture" if name else ""
        source = wrapper[1] + stand_in + source[wrapper.end() :]
    return source


def to_python(source: str) -> str:
    """Return the source with its magics and shell lines as calls on `get_ipython()`."""
    source = _without_wrappers(source)
    if not looks_like_ipython(source):
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    code = source.lstrip("\n")
    try:
        transformed: str = TransformerManager().transform_cell(code)  # type: ignore[no-untyped-call]
    except Exception:  # It gives up on some broken code, which is then split as it stands.
        return source
    return "\n" * (len(source) - len(code)) + transformed
