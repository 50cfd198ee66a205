"""Putting back the given functions and classes that a student has deleted, since cases use them."""

import contextlib
from collections import defaultdict
from collections.abc import Collection

from grader.reachability import reachable
from grader.runner.loading.loader import Loader
from grader.runner.loading.parsing import split
from grader.runner.protocol import Load, Starter, Supplied
from grader.values.address import Address

_FILE = "the starter code"


def supply_deleted(request: Load, loader: Loader) -> None:
    for module, starter in request.starters.items():
        with contextlib.suppress(ImportError):  # Its exercises say so.
            namespace = vars(loader.homes.find(Address(module, "")))
            if missing := [name for name in starter.defined if name not in namespace]:
                _supply(_not_asked_for(request, module, missing), starter, namespace, loader)


def _not_asked_for(request: Load, module: str, names: list[str]) -> list[str]:
    """An exercise stays missing. Its class is needed once the reference answers for a method."""

    def tops(exercises: list[str]) -> set[str]:
        return {at.top for at in map(request.address, exercises) if at.module == module}

    asked = tops(request.functions) - tops(request.substitutes)
    return [name for name in names if name not in asked]


def statements_for(
    names: list[str], starter: Starter, present: Collection[str]
) -> list[tuple[list[str], str]]:
    """Return the statements that define these names, and what they need that is not `present`.

    Each comes with the names that it binds.
    """
    statements, lines = split(starter.text, _FILE), starter.text.split("\n")
    absent = {name for each in statements for name in each.binds} - {*present}

    def used_by(name: str) -> set[str]:
        return absent & {read for each in statements if name in each.binds for read in each.reads}

    needed, binds = reachable(names, used_by), defaultdict[tuple[int, int], list[str]](list)
    for each in statements:
        if each.binds & needed:
            binds[each.first_line, each.last_line] += sorted(each.binds)
    return [(bound, "\n".join(lines[first - 1 : last])) for (first, last), bound in binds.items()]


def _supply(
    names: list[str], starter: Starter, namespace: dict[str, object], loader: Loader
) -> None:
    statements = statements_for(names, starter, {*namespace, *({*starter.defined} - {*names})})
    loader.run_source("\n".join(source for _, source in statements), _FILE, namespace)
    for name in names:
        loader.history.note(Supplied(name))
