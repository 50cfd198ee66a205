"""What a course's code names outside the course: files, and environment variables.

Python announces neither a look at these, as by `exists`, nor a file that compiled code opens.
"""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path, PurePath

from grader.course.loading.home import Home
from grader.course.loading.importing import own_modules
from grader.files import GRADEBOOK_FILE

# A quoted path, even inside a query, up to any placeholder in it.
_QUOTED = re.compile(r"""["']([\w./~][\w./~ =-]{0,250})(?=["'{%*])""")
_VARIABLE = re.compile(r"""(?:environ(?:\.get)?|getenv)[\[(]\s*["'](\w+)["']""")
_LONGEST_PATH = 250
_MOST_FILES = 10_000  # In one folder.


def named_outside(root: Path, folder: Path, home: Home) -> Iterator[str]:
    """Yield each `$VARIABLE`, and the paths that strings and globals give, alone or joined up."""
    modules = list(map(vars, own_modules(home)))
    # The tests have not been imported.
    files = {*folder.glob("*.py"), *(Path(m["__file__"]) for m in modules if m.get("__file__"))}
    code = "\n".join(os.fsdecode(file.read_bytes()) for file in files)
    variables = _VARIABLE.findall(code) if "environ" in code or "getenv" in code else []
    yield from (f"${name}" for name in variables)
    texts = {*_QUOTED.findall(code), *(os.environ.get(name, "") for name in variables)}
    texts |= {str(v) for each in modules for v in each.values() if isinstance(v, str | PurePath)}
    texts = {os.path.expanduser(each) for each in texts if _may_be_path(each)}  # noqa: PTH111
    leading_out = [each for each in texts if each.startswith(("/", ".."))]
    named = set(map(Path, _joined([root, folder, home.workplace], leading_out)))
    # Code may also start from `__file__`. A word that happens to name a folder there is no path.
    beside = _existing(root.parents[:2], texts)
    beside |= _existing(filter(os.path.isdir, named | beside), texts)
    shared = *root.parents, Path.home(), Path(tempfile.gettempdir())
    for path in named | set(filter(Path.is_file, beside)):
        if not path.is_relative_to(root) and path not in shared:
            yield from islice(_without_results(str(path), root), _MOST_FILES)


def _without_results(path: str, root: Path) -> Iterator[str]:
    """Yield the path and all that is in it, apart from what each run of the grader rewrites."""
    if not os.path.isdir(path):  # noqa: PTH112
        yield path
    for folder, folders, files in os.walk(path):
        if GRADEBOOK_FILE in files:
            folders[:] = [each for each in folders if not (root / "assignments" / each).is_dir()]
            files[:] = [each for each in files if not each.startswith(GRADEBOOK_FILE)]
        else:
            yield folder
        yield from _joined([Path(folder)], files)


def _may_be_path(text: str) -> bool:
    return bool(text.strip("/.")) and text.isprintable() and len(text) < _LONGEST_PATH


def _joined(folders: Iterable[Path], texts: Iterable[str]) -> Iterator[str]:
    """`Path` is several times slower at this."""
    pairs = product(map(str, folders), texts)
    return (os.path.normpath(os.path.join(*pair)) for pair in pairs)  # noqa: PTH118


def _existing(folders: Iterable[Path], texts: Iterable[str]) -> set[Path]:
    return {Path(each) for each in _joined(folders, texts) if os.access(each, os.F_OK)}
