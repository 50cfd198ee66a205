"""Mistakes in reading a tree, for a prediction or for its rules.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

from collections.abc import Iterator
from typing import Any

from grader import AnyOrder, OneOf
from reference import id3

from ..exercises import (
    predict,
    tree_to_rules,
)
from ..rules import Row


def _path(tree: Any, row: Row) -> list[Any]:
    """Return the subtrees that the row passes, then its label, or None if it has no branch."""
    if not isinstance(tree, dict):
        return [tree]
    [(attribute, branches)] = tree.items()
    return [tree, *_path(branches.get(row[attribute]), row)]


def _if_unseen(tree: Any, row: Row, instead: Any) -> Any:
    label = _path(tree, row)[-1]
    return instead if label is None else label


@predict.mistake("Your code fails when a value has no branch. That is what `default` is for.")
def unseen_value_raises(tree: Any, row: Row, default: str) -> Any:
    if (label := _path(tree, row)[-1]) is None:
        raise KeyError("odd")
    return label


@predict.mistake("When a value has no branch, you choose a label from the tree. Return `default`.")
def guesses_a_label(tree: Any, row: Row, default: str) -> Any:
    return _if_unseen(tree, row, OneOf(*(label for _, label in id3.tree_to_rules(tree))))


@predict.mistake(
    "You take an empty label for a missing branch. Python counts it as false, but it is a label."
)
def empty_label_lost(tree: Any, row: Row, default: str) -> Any:
    return id3.predict(tree, row, default) or default


@predict.mistake(
    "You go through the row's attributes once, in the row's order. "
    "It is the tree that says which one to look at next."
)
def follows_the_order_of_the_row(tree: Any, row: Row, default: str) -> Any:
    for attribute, value in row.items():
        if isinstance(tree, dict) and attribute in tree:
            tree = tree[attribute].get(value, default)
    return OneOf(default, None, tree) if isinstance(tree, dict) else tree


def _visits(tree: Any) -> Iterator[tuple[str, str] | str]:
    """Yield each condition and each label, in the order in which a recursion meets them."""
    if not isinstance(tree, dict):
        yield tree
        return
    [(attribute, branches)] = tree.items()
    for value, subtree in branches.items():
        yield attribute, value
        yield from _visits(subtree)


def _changed(tree: Any, change: Any) -> Any:
    """Return the rules, each as `change(conditions, label)`. A lone leaf is left open."""
    rules = id3.tree_to_rules(tree)
    return AnyOrder(change(*rule) for rule in rules) if isinstance(tree, dict) else ...


@tree_to_rules.mistake(
    "All your rules share one dict of conditions, so a later change alters the earlier rules too."
)
def conditions_shared(tree: Any) -> Any:
    final = dict(visit for visit in _visits(tree) if isinstance(visit, tuple))
    return _changed(tree, lambda conditions, label: (OneOf(final, {}), label))


@tree_to_rules.mistake("Each rule has only its last condition. It needs all those from the root.")
def last_condition_only(tree: Any) -> Any:
    return _changed(tree, lambda conditions, label: (dict([*conditions.items()][-1:]), label))


@tree_to_rules.mistake("Your conditions map values to attributes. It should be the other way.")
def conditions_reversed(tree: Any) -> Any:
    return _changed(tree, lambda conditions, label: ({v: a for a, v in conditions.items()}, label))


@tree_to_rules.mistake(
    "Conditions from one branch are still there in the rules of the next. "
    "A rule has only those on the way to its own leaf."
)
def conditions_left_over(tree: Any) -> Any:
    conditions: dict[str, str] = {}
    rules = []
    for visit in _visits(tree):
        if isinstance(visit, tuple):
            conditions.update([visit])
        else:
            rules.append((dict(conditions), visit))
    return AnyOrder(rules)
