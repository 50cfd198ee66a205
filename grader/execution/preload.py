"""Which of the course's libraries to import before forking a student's runner."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from importlib.util import find_spec

from grader.course.config import Course, package_of
from grader.errors import GraderError
from grader.records.submission import Work
from grader.runner.notebooks.magics import TRANSFORMER, looks_like_ipython

# Code can need a library without naming it, as `frame.plot()` does.
_ALSO_MEANS = {
    "matplotlib": ["pylab", "seaborn", ".plot(", ".plot.", ".hist(", ".boxplot("],
    "pandas": ["seaborn", "as_frame"],
    "scipy": ["sklearn"],
}
_IMPORT = re.compile(r"\b(import|import_module|__import__)\b")
_TORCH = re.compile(r"\btorch(vision)?\b")


def check_installed(course: Course) -> None:
    if missing := [name for name in course.config.libraries if not _is_installed(package_of(name))]:
        raise GraderError(
            f"{course.root / 'config.yaml'} promises students libraries that are not installed "
            f"here: {', '.join(map(package_of, missing))}. Install them, or correct the list."
        )


def modules_for(
    work: Work, course: Course, needed: Collection[str] = (), imported: Iterable[str] = ()
) -> tuple[str, ...]:
    """Return those of the listed modules, and of those `imported` by the reference, to preload.

    They depend on this work alone, so no classmate affects it.
    """
    code = work.code()
    text = "\n".join([*code, *needed])
    listed = [*course.config.libraries, *course.config.optional_libraries, *imported]
    # Its import alone is past the default memory limit, so any course may have it preloaded.
    if "torch" in needed or _imports_torch(text):
        listed.append("torch")
    packages = set(map(package_of, listed)) - {"numpy"}
    used = {each for each in packages if _is_mentioned(each, text) and _is_installed(each)}
    modules = [module for module in dict.fromkeys(listed) if package_of(module) in used]
    if "IPython" in text or any(map(looks_like_ipython, code)):
        modules += [TRANSFORMER, "IPython.display"]
    return tuple(modules)


def _imports_torch(text: str) -> bool:
    lines = (line.partition("#")[0] for line in text.splitlines() if "torch" in line)
    return any(_IMPORT.search(line) and _TORCH.search(line) for line in lines)


def _is_mentioned(package: str, text: str) -> bool:
    return any(word in text for word in (package, *_ALSO_MEANS.get(package, ())))


@cache
def _is_installed(package: str) -> bool:
    return package.isidentifier() and find_spec(package) is not None
