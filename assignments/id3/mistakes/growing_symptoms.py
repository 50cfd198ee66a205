"""What can be told from the places where a student's tree first goes wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from grader import Raised

from .. import rules
from ..exercises import (
    grow,
)
from ..rules import Row


@dataclass
class Node:
    """A place in a student's tree, with the rows and attributes that reach it."""

    tree: Any
    rows: list[Row]
    left: list[str]
    target: str
    parent: "Node | None" = None

    @property
    def root(self) -> "Node":
        return self.parent.root if self.parent else self

    @property
    def labels(self) -> list[str]:
        return rules.column(self.rows, self.target)

    @property
    def is_pure(self) -> bool:
        return len(set(self.labels)) == 1

    @property
    def attribute(self) -> str | None:
        """The attribute that it splits on, if it has the form of a split."""
        match [*self.tree.items()] if isinstance(self.tree, dict) else None:
            case [(str(attribute), dict())]:
                return attribute
        return None

    @cached_property
    def gains(self) -> dict[str, float]:
        return {a: rules.gain(rules.labels_after(self.rows, a, self.target)) for a in self.left}

    @property
    def should_split(self) -> bool:
        return bool(self.rows) and max(self.gains.values(), default=0) > rules.TIE

    def has_majority_of(self, node: "Node") -> bool:
        return self.tree in rules.majority(node.labels).options

    def faults(self) -> Iterator["Node"]:
        """Yield the topmost nodes that are wrong."""
        if self.parent and not self.rows:
            if not self.has_majority_of(self.parent):
                yield self
        elif self.attribute is None:
            if self.should_split or not self.has_majority_of(self):
                yield self
        elif self.is_pure or not self.left or self.attribute not in rules.leaders(self.gains):
            yield self
        else:
            parts, branches = rules.split(self.rows, self.attribute), self.tree[self.attribute]
            rest = [attribute for attribute in self.left if attribute != self.attribute]
            if parts.keys() - branches.keys():
                yield self
            for value, tree in branches.items():
                yield from Node(tree, parts.get(value, []), rest, self.target, self).faults()


def _tested_in(tree: Any) -> set[str]:
    if not isinstance(tree, dict):
        return set()
    return set(tree).union(
        *(_tested_in(below) for each in tree.values() for below in each.values())
    )


def at_every_fault(hint: str) -> Callable[[Callable[[Node], bool]], object]:
    """Add a symptom that holds wherever the student's tree first goes wrong."""

    def add(holds: Callable[[Node], bool]) -> object:
        def symptom(answer: Any, data: pd.DataFrame, attributes: list[str], target: str) -> bool:
            faults = [*Node(answer, rules.rows_of(data), attributes, target).faults()]
            return not isinstance(answer, Raised) and bool(faults) and all(map(holds, faults))

        symptom.__name__ = holds.__name__
        return grow.symptom(hint)(symptom)

    return add


@at_every_fault("You go on splitting rows that all have the same label. They make a leaf.")
def splits_pure_rows(node: Node) -> bool:
    return node.is_pure and node.attribute is not None


@at_every_fault(
    "A value with no rows leads to a wrong leaf. Leave it out, or give it the majority label of "
    "the node that it hangs from."
)
def wrong_leaf_for_an_empty_branch(node: Node) -> bool:
    return not node.rows


@at_every_fault(
    "Where the attributes run out, your leaf has the majority label of the rows above it. "
    "It should go by its own rows."
)
def majority_of_the_parent(node: Node) -> bool:
    if node.parent is None:
        return False
    return not node.left and any(map(node.has_majority_of, (node.parent, node.root)))


@at_every_fault(
    "Where rows are mixed but cannot be split further, your leaf is not their majority label."
)
def leaf_is_not_the_majority(node: Node) -> bool:
    return bool(node.rows) and not (node.should_split or node.is_pure or node.attribute)


@at_every_fault("Where the rows are pure, your leaf is not simply their label.")
def leaf_is_not_a_label(node: Node) -> bool:
    return node.attribute is None and not node.should_split and not isinstance(node.tree, str)


@at_every_fault(
    "You split on a column that is not among `attributes`. Every node, not only the root, "
    "has to keep to those that were named."
)
def unnamed_column_used(node: Node) -> bool:
    return node.attribute in node.root.rows[0] and node.attribute not in node.root.left


@at_every_fault(
    "You lose an attribute when its name contains another's, or is contained in it. "
    "Between two strings, `in` looks for a part of the text: compare whole names."
)
def names_compared_as_substrings(node: Node) -> bool:
    used = [name for name in node.root.left if name not in node.left]
    return node.should_split and all(
        any(best in name or name in best for name in used) for best in rules.leaders(node.gains)
    )


@at_every_fault(
    "An attribute that one branch has used is lost to its siblings. They seem to share one list: "
    "changing it in one call changes it for all."
)
def attribute_list_shared(node: Node) -> bool:
    if node.parent is None or not node.should_split:
        return False
    return set(rules.leaders(node.gains)) <= _tested_in(node.root.tree)


@at_every_fault("You stop when the best gain is small. Only a gain of 0 allows a leaf instead.")
def stops_at_a_small_gain(node: Node) -> bool:
    return node.should_split and node.has_majority_of(node) and max(node.gains.values()) < 0.1


@at_every_fault(
    "You make a leaf of mixed rows that a split could still separate. Check when you stop: "
    "depth and the number of rows do not matter, and the last attribute can be used too."
)
def stops_too_early(node: Node) -> bool:
    return node.should_split and isinstance(node.tree, str)


@at_every_fault("You choose an attribute whose gain is nearly the best. Do you round the gains?")
def gains_rounded(node: Node) -> bool:
    shortfall = max(node.gains.values()) - node.gains[node.attribute or ""]
    return rules.TIE < shortfall < 0.005


@at_every_fault("Some values of a split have no branch. Does your loop over them return too soon?")
def branches_missing(node: Node) -> bool:
    return node.attribute in rules.leaders(node.gains)


@at_every_fault("Your nodes have another form than the handout's: a dict inside a dict.")
def node_in_another_form(node: Node) -> bool:
    is_node = isinstance(node.tree, dict | list) and node.parent is None
    return is_node and node.attribute not in node.left


@grow.symptom(
    "Your recursion does not end. Each call needs fewer attributes than the one before it, "
    "and has to stop when none is left."
)
def recursion_never_ends(answer: Any, *_: Any) -> bool:
    return isinstance(answer, Raised) and answer.kind == "RecursionError"


def _meets(
    data: pd.DataFrame, attributes: list[str], target: str, test: Callable[[Node], bool]
) -> bool:
    """Tell whether some way of growing the tree comes to mixed rows that pass the `test`."""

    def below(node: Node) -> bool:
        if node.is_pure or test(node) or not node.left:
            return not node.is_pure and test(node)
        return any(
            below(Node(None, part, [a for a in node.left if a != best], target))
            for best in rules.leaders(node.gains)
            for part in rules.split(node.rows, best).values()
        )

    return below(Node(None, rules.rows_of(data), attributes, target))


@grow.symptom(
    "Your code fails when the rows are still mixed but no attribute is left. "
    "That happens when identical rows have different labels."
)
def fails_without_attributes(
    answer: Any, data: pd.DataFrame, names: list[str], target: str
) -> bool:
    return isinstance(answer, Raised) and _meets(data, names, target, lambda node: not node.left)


@grow.symptom(
    "Your code fails when no attribute gains anything. "
    "If your best gain starts at 0, no attribute is ever chosen."
)
def fails_without_gain(answer: Any, data: pd.DataFrame, names: list[str], target: str) -> bool:
    stalls = _meets(data, names, target, lambda node: not node.should_split)
    return isinstance(answer, Raised) and stalls
