"""Where code was when it was stopped, for a loop or a recursion that has no proof."""

import ast
import traceback
from collections import Counter
from collections.abc import Collection

from grader.runner.failure import StuckAt
from grader.runner.loading.parsing import nodes_at
from grader.runner.loops.exits import running_line, source_line

_DEEP = 50  # With this many calls from one line still open, the recursion is what went wrong.


def stuck_at(error: BaseException, files: Collection[str]) -> StuckAt | None:
    """Return the line whose calls had piled up, or else the outermost `while` that was running.

    Which of the inner loops was running is a matter of chance.
    """
    steps = traceback.walk_tb(error.__traceback__)
    own = [(f.f_code, n or running_line(f)) for f, n in steps if f.f_code.co_filename in files]
    for (code, line), count in Counter(own).most_common(1):
        if count >= _DEEP:
            return StuckAt(code.co_filename, line, source_line(code.co_filename, line), "call")
    for code, line in [] if isinstance(error, RecursionError) else own:
        for node in nodes_at(file := code.co_filename, line):
            if isinstance(node, ast.While) and node.lineno >= code.co_firstlineno:
                return StuckAt(file, node.lineno, source_line(file, node.lineno), "loop")
    return None
