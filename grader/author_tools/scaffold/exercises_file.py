"""The text of a new `exercises.py`."""

import builtins
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from grader.author_tools.release.stubs import docstring
from grader.values.scope import preamble

_ALIASES = {"np": "numpy", "pd": "pandas"}
_NEEDED = {"exercise", "typed_in", "Script", *_ALIASES, *vars(builtins)}


@dataclass(frozen=True)
class DraftExercise:
    name: str  # It may hold that of its class, or of its module.
    subject: str  # Such as `layers.Net.loss`.
    title: str
    body: list[str]  # Of its generator.
    problem: str = ""  # Why the generator cannot be used yet.

    def source(self, points: int) -> str:
        hides_a_name = self.name in _NEEDED or self.subject.startswith(f"{self.name}.")
        generator = self.name.replace(".", "_") + ("_cases" if hides_a_name else "")
        lines = [f"@exercise({self.subject}, points={points})", f"def {generator}(rng, size):"]
        code = "\n".join(lines + [f"    {line}" for line in (docstring(self.title), *self.body)])
        if not self.problem:
            return code
        note = textwrap.fill(f"To do: complete this and uncomment it. For now, {self.problem}.", 96)
        return commented_out(f"{note}\n{code}")


def imports_for(drafts: Iterable[DraftExercise], *api: str) -> str:
    """Return the imports that the generators need, with these further names of `grader`'s."""
    code = "\n".join(line for draft in drafts for line in draft.body)
    words = set(re.findall(r"\w+", code))
    libraries = [f"import {name} as {alias}" for alias, name in _ALIASES.items() if alias in words]
    names = sorted({"exercise", *api, *words & {"Script"}})
    groups = "\n".join([*libraries, *preamble(code)]), f"from grader import {', '.join(names)}"
    return "\n\n".join(filter(None, groups))


def commented_out(code: str) -> str:
    return textwrap.indent(code, "# ")
