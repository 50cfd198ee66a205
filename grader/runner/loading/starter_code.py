"""Putting back the given functions and classes that a student has deleted, since cases use them."""

import contextlib

from grader.reachability import reachable
from grader.runner.loading.loader import Loader
from grader.runner.loading.parsing import split
from grader.runner.protocol import Load, Starter, Supplied
from grader.values.address import Address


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


def _supply(
    names: list[str], starter: Starter, namespace: dict[str, object], loader: Loader
) -> None:
    file, lines = "the starter code", starter.text.split("\n")
    statements = split(starter.text, file)
    absent = {name for each in statements for name in each.binds} - namespace.keys()
    absent -= {*starter.defined} - {*names}

    def used_by(name: str) -> set[str]:
        return absent & {read for each in statements if name in each.binds for read in each.reads}

    needed = reachable(names, used_by)
    spans = dict.fromkeys((e.first_line, e.last_line) for e in statements if e.binds & needed)
    source = "\n".join(line for first, last in spans for line in lines[first - 1 : last])
    loader.run_source(source, file, namespace)
    for name in names:
        loader.history.note(Supplied(name))
