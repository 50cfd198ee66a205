"""Misconceptions that the grader cannot put into words by itself, each with a hint.

A mistake returns `...` on a case where the same slip ends differently in different code.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from grader import AnyOrder, Between, OneOf, Raised
from reference import id3

from . import rules
from .exercises import (
    GOLF,
    GOLF_ATTRIBUTES,
    PLAY,
    best_threshold,
    conditional_entropy,
    discretize,
    entropy,
    golf_entropy,
    golf_gains,
    golf_root,
    grow,
    information_gain,
    naive_bayes,
    one_r,
    predict,
    tree_to_rules,
    zero_r,
)
from .rules import Labels, Row


def gini(labels: Labels) -> float:
    return 1 - sum(share**2 for share in rules.shares(labels))


def gini_gain(parts: list[Labels]) -> float:
    return rules.gain(parts, gini)


def gain_ratio(parts: list[Labels]) -> float:
    sizes = Counter(dict(enumerate(map(len, parts))))
    return rules.gain(parts) / (rules.entropy(sizes.elements()) or 1)


def mean_entropy(parts: list[Labels]) -> float:
    return fmean(map(rules.entropy, parts))


# Entropy and gain.


NATS = "You use the natural logarithm. Entropy in bits needs another base."


@entropy.mistake(NATS)
def natural_logarithm(labels: pd.Series) -> Any:
    return rules.entropy(labels) * math.log(2)


@entropy.mistake("You use each class's count where the formula has its share of the rows.")
def counts_instead_of_shares(labels: pd.Series) -> Any:
    return -sum(count * math.log2(count) for count in Counter(labels).values())


@entropy.mistake("You divide each count by the number of classes. A share is out of all the rows.")
def divides_by_the_number_of_classes(labels: pd.Series) -> Any:
    counts = Counter(labels).values()
    return -sum(count / len(counts) * math.log2(count / len(counts)) for count in counts)


@entropy.mistake("You add up the logarithms as they are. Each is weighted by its class's share.")
def logarithms_not_weighted(labels: pd.Series) -> Any:
    return -sum(map(math.log2, rules.shares(labels)))


@entropy.mistake("You add a term for every row. The sum has one term for each class.")
def one_term_for_each_row(labels: pd.Series) -> Any:
    return -sum(len(labels) * p * p * math.log2(p) for p in rules.shares(labels))


@entropy.mistake("Your formula has room for two classes only. There may be any number.")
def two_classes_only(labels: pd.Series) -> Any:
    shares = rules.shares(labels)
    if len(shares) == 1:
        return ...
    pairs = [(p, q) for i, p in enumerate(shares) for q in (1 - p, *shares[:i])]
    return OneOf(*(-p * math.log2(p) - q * math.log2(q) for p, q in pairs))


Parts = list[Labels]  # The labels on each side of a split.


def after_the_split(hint: str) -> Callable[[Callable[[Parts], list[float]]], None]:
    """Add a slip to both exercises that split. It gives each entropy that the slip may end in."""

    def add(entropies: Callable[[Parts], list[float]]) -> None:
        def wrong(data: pd.DataFrame, attribute: str, target: str) -> list[float]:
            return entropies(rules.labels_after(rules.rows_of(data), attribute, target))

        @conditional_entropy.mistake(hint)
        @wraps(entropies)
        def entropy_left(*inputs: Any) -> OneOf:
            return OneOf(*wrong(*inputs))

        @information_gain.mistake(hint)
        @wraps(entropies)
        def gain(data: pd.DataFrame, attribute: str, target: str) -> OneOf:
            before = rules.entropy(data[target])
            return OneOf(*(before - after for after in wrong(data, attribute, target)))

    return add


@after_the_split(
    "You take the plain mean of the parts' entropies. A larger part should count more."
)
def parts_not_weighted(parts: Parts) -> list[float]:
    return [mean_entropy(parts)]


@after_the_split("You add up the parts' entropies as they are. Each is weighted by its share.")
def parts_added_up(parts: Parts) -> list[float]:
    return [sum(map(rules.entropy, parts))]


@after_the_split("You weight each part by its number of rows. The weights should add up to 1.")
def weighted_by_counts(parts: Parts) -> list[float]:
    return [sum(len(part) * rules.entropy(part) for part in parts)]


@after_the_split("Only one part of the split is in your answer. The terms of all parts add up.")
def one_part_only(parts: Parts) -> list[float]:
    return [len(part) / sum(map(len, parts)) * rules.entropy(part) for part in parts]


@after_the_split("For every part you take the entropy of the whole table, not of that part's rows.")
def whole_table_in_each_part(parts: Parts) -> list[float]:
    return [rules.entropy(rules.joined(parts))]


@after_the_split(
    "Your entropy after the split is always 0. Within a part the attribute has one value: "
    "which column's entropy should you measure?"
)
def entropy_of_the_attribute(parts: Parts) -> list[float]:
    return [0.0]


@conditional_entropy.mistake("The weights of your parts are in another order than their entropies.")
def weights_in_another_order(data: pd.DataFrame, attribute: str, target: str) -> Any:
    parts = rules.split(rules.rows_of(data), attribute)
    sizes = sorted(map(len, parts.values()), reverse=True)
    entropies = {value: rules.entropy(rules.column(parts[value], target)) for value in parts}
    orders = [*parts], sorted(parts)
    return OneOf(*(np.average([entropies[v] for v in order], weights=sizes) for order in orders))


@information_gain.mistake("You start from the entropy of the attribute, not of the labels.")
def starts_from_the_attribute(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[attribute]) - id3.conditional_entropy(data, attribute, target)


@information_gain.mistake(
    "You take the entropy before the split to be 1. It depends on the labels."
)
def starts_from_one(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return 1 - id3.conditional_entropy(data, attribute, target)


@information_gain.mistake(
    "The entropy after the split goes with the roles of `attribute` and `target` swapped."
)
def conditions_on_the_target(data: pd.DataFrame, attribute: str, target: str) -> Any:
    return id3.entropy(data[target]) - id3.conditional_entropy(data, target, attribute)


@information_gain.mistake(
    "You divide the gain by an entropy. The gain itself is asked for, in bits."
)
def gain_as_a_ratio(data: pd.DataFrame, attribute: str, target: str) -> Any:
    parts = rules.labels_after(rules.rows_of(data), attribute, target)
    if rules.gain(parts) <= rules.TIE:
        return ...
    return OneOf(gain_ratio(parts), rules.gain(parts) / rules.entropy(data[target]))


# The golf table, worked by hand.


_after = {name: id3.conditional_entropy(GOLF, name, PLAY) for name in GOLF_ATTRIBUTES}
_gains = id3.PLAY_GOLF_GAINS
_in_nats = {name: gain * math.log(2) for name, gain in _gains.items()}


golf_entropy.mistake("natural_logarithm", id3.PLAY_GOLF_ENTROPY * math.log(2), NATS)
golf_entropy.mistake(
    "shares_rounded_early",
    OneOf(*(rules.entropy("y" * percent + "n" * (100 - percent)) for percent in (64, 65))),
    "You rounded the shares before taking logarithms. Round only the final result.",
)
golf_gains.mistake("natural_logarithm", _in_nats, NATS)
golf_gains.mistake(
    "entropies_after_the_split",
    _after,
    "These are the entropies that remain after each split. A gain is how much was removed.",
)
golf_root.mistake(
    "not_the_highest_gain",
    OneOf(*(name for name in _gains if name != id3.PLAY_GOLF_ROOT)),
    "The root is the attribute with the highest gain. Compare all four.",
)


# The two baselines.


@zero_r.mistake("You return how common the majority label is. Return the label itself.")
def count_instead_of_label(labels: pd.Series) -> Any:
    return OneOf(max(Counter(labels).values()), max(rules.shares(labels)))


@zero_r.mistake("You return the majority label's position among the counts. Return the label.")
def position_instead_of_label(labels: pd.Series) -> Any:
    winners = rules.majority(labels).options
    return OneOf(0, *(sorted(set(labels)).index(label) for label in winners))


@zero_r.mistake("You return a Series or list of all the commonest labels. Return just one label.")
def every_mode(labels: pd.Series) -> Any:
    return labels.mode().tolist()


def _rules(data: pd.DataFrame, attributes: list[str], target: str, **how: Any) -> OneOf:
    return rules.one_rules(rules.rows_of(data), attributes, target, **how)


def _each_rule(data: pd.DataFrame, attributes: list[str], target: str) -> dict[str, Any]:
    every: Any = _rules(data, attributes, target, merit=lambda parts: 0).options
    return {attribute: rule for option in every for attribute, rule in option.items()}


@one_r.mistake("You choose the attribute by information gain. OneR counts errors.")
def gain_instead_of_errors(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _rules(data, attributes, target, merit=rules.gain)


@one_r.mistake("You always return the first attribute's rule. Compare them all before you return.")
def first_attribute(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _rules(data, attributes[:1], target)


@one_r.mistake("You always return the last attribute's rule. Is your best error ever updated?")
def last_attribute(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _rules(data, attributes[-1:], target)


@one_r.mistake("You return the rule without its attribute. The handout shows a dict inside a dict.")
def attribute_left_out(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    best: Any = _rules(data, attributes, target).options
    return OneOf(*(rule for option in best for rule in option.values()))


@one_r.mistake("You combine each value's error rate, so rare values count too much. Count rows.")
def error_rates_combined(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def rates(parts: list[Labels]) -> list[float]:
        return [max(rules.shares(part)) - 1 for part in parts]

    merits: list[rules.Merit] = [lambda p: fmean(rates(p)), lambda p: sum(rates(p))]
    return OneOf(*(_rules(data, attributes, target, merit=merit) for merit in merits))


@one_r.mistake(
    "You take the rarest label's count for a value's errors. With three classes, or one, that "
    "is not the number of rows outside the majority."
)
def rarest_count_as_errors(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def fewest(parts: list[Labels]) -> float:
        return -sum(min(Counter(part).values()) for part in parts)

    merits: list[rules.Merit] = [fewest, lambda ps: fewest([p for p in ps if len(set(p)) > 1])]
    return OneOf(*(_rules(data, attributes, target, merit=merit) for merit in merits))


@one_r.mistake(
    "You count the rows of only one losing label as a value's errors. With three classes, "
    "every row outside the majority is one."
)
def one_losing_label_as_errors(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def rules_by(place: int) -> OneOf:
        def merit(parts: list[Labels]) -> float:
            counts = [sorted(part.count(label) for label in set(data[target])) for part in parts]
            return -sum(each[place] for each in counts if len(each) > 1)

        return _rules(data, attributes, target, merit=merit)

    return OneOf(rules_by(0), rules_by(-2))


@one_r.mistake("You name the best attribute, but return the rule of the last one that you tried.")
def rule_of_another_attribute(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    best: Any = _rules(data, attributes, target).options
    last = _each_rule(data, attributes, target)[attributes[-1]]
    return OneOf(*(dict.fromkeys(option, last) for option in best))


@one_r.mistake("Every value gets the majority label of the whole table, not of its own rows.")
def overall_majority(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    overall = rules.majority(data[target])
    return _rules(data, attributes, target, merit=lambda parts: 0, leaf=lambda labels: overall)


@one_r.mistake("Each value gets the label of its first or last row, not its majority label.")
def label_of_one_row(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    def rules_by(row: int) -> OneOf:
        def leaf(labels: Labels) -> OneOf:
            return OneOf(labels[row])

        return _rules(data, attributes, target, merit=lambda parts: 0, leaf=leaf)

    return OneOf(rules_by(0), rules_by(-1))


@one_r.mistake("All attributes write into one dict of values. Each needs a fresh one of its own.")
def rule_shared_by_attributes(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    each = _each_rule(data, attributes, target)
    shared = {value: label for name in attributes for value, label in each[name].items()}
    return OneOf(*({name: shared} for name in attributes))


# Growing a tree.


def _trees(data: pd.DataFrame, attributes: list[str], target: str, **how: Any) -> OneOf:
    return rules.trees(rules.rows_of(data), attributes, target, **how)


@grow.mistake("You split on the attribute with the lowest gain, which leaves the most entropy.")
def lowest_gain(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=lambda parts: -rules.gain(parts))


@grow.mistake(
    "Below the root you still rank attributes by their gain on the whole table. "
    "Each node has to work the gains out on its own rows."
)
def gains_of_the_whole_table(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    rows = rules.rows_of(data)
    gains = {name: rules.gain(rules.labels_after(rows, name, target)) for name in attributes}
    return _trees(data, attributes, target, fixed_merits=gains)


@grow.mistake("You take the attributes in the order of the list, not by their gain.")
def attributes_in_list_order(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    places = {name: -place for place, name in enumerate(attributes)}
    return _trees(data, attributes, target, fixed_merits=places)


@grow.mistake("You compare splits by Gini impurity. ID3 uses information gain.")
def gini_instead_of_gain(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=gini_gain)


@grow.mistake("You compare splits by gain ratio, as C4.5 does. ID3 uses plain information gain.")
def ratio_instead_of_gain(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=gain_ratio)


@grow.mistake("All parts of a split count equally in your gain. A larger part should count more.")
def gain_not_weighted(data: pd.DataFrame, attributes: list[str], target: str) -> Any:
    return _trees(data, attributes, target, merit=lambda parts: -mean_entropy(parts))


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


# Reading a tree.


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


# Numeric attributes.


Array = np.ndarray


@discretize.mistake(
    "Values past the last edge have no bin of their own. They have reached them all."
)
def no_top_bin(values: Array, edges: Array) -> Any:
    bins, top = np.digitize(values, edges).tolist(), len(edges)
    instead = [OneOf(0, top - 1, -1, None, np.nan) if bin == top else bin for bin in bins]
    return OneOf(instead, [bin for bin in bins if bin != top])


def _cuts(values: Array, labels: Array, merit: rules.Merit) -> OneOf:
    return OneOf(*rules.best_gaps(values, labels, merit))


def _best_among(values: Array, labels: Array, thresholds: list[float]) -> Any:
    """Return the best of just these thresholds, with the others that split alike."""
    distinct = np.unique(values).tolist()
    gaps = [
        Between(*gap) for gap in pairwise(distinct) if any(gap[0] <= t < gap[1] for t in thresholds)
    ]
    sides = {
        gap: [labels[values <= gap.low].tolist(), labels[values > gap.low].tolist()] for gap in gaps
    }
    gains = {gap: rules.gain(parts) for gap, parts in sides.items()}
    return OneOf(*rules.leaders(gains)) if max(gains.values(), default=0) > rules.TIE else ...


@best_threshold.mistake(
    "You return the first value of the upper side. With `value <= t`, that one falls on the lower."
)
def splits_with_less_than(values: Array, labels: Array) -> Any:
    best = rules.best_gaps(values, labels)
    has_gain = _best_among(values, labels, [best[0].low]) is not ...
    return OneOf(*(gap.high for gap in best)) if has_gain else ...


@best_threshold.mistake("You choose the cut with the lowest gain, which leaves the most entropy.")
def cut_with_the_lowest_gain(values: Array, labels: Array) -> Any:
    return _cuts(values, labels, lambda parts: -rules.gain(parts))


@best_threshold.mistake("You return the best gain. Return the threshold that has it.")
def gain_instead_of_threshold(values: Array, labels: Array) -> Any:
    low = values <= rules.best_gaps(values, labels)[0].low
    return rules.gain([labels[low].tolist(), labels[~low].tolist()])


@best_threshold.mistake("You return the position of the best cut. Return a value to cut at.")
def position_instead_of_threshold(values: Array, labels: Array) -> Any:
    lows = [gap.low for gap in rules.best_gaps(values, labels)]
    below = [np.sum(each <= low) for low in lows for each in (values, np.unique(values))]
    return OneOf(*below, *(count - 1 for count in below))


@best_threshold.mistake(
    "You sort the values but not the labels, so they no longer belong together."
)
def labels_left_unsorted(values: Array, labels: Array) -> Any:
    distinct = len(set(values)) == len(values) and len(set(labels)) > 1
    return _cuts(np.sort(values), labels, rules.gain) if distinct else ...


@best_threshold.mistake("You always end on the last cut. Is your best gain ever updated?")
def always_the_last_cut(values: Array, labels: Array) -> Any:
    return Between(*np.unique(values)[-2:])


@best_threshold.mistake("You cut in the middle of the values, without looking at the labels.")
def labels_ignored(values: Array, labels: Array) -> Any:
    return OneOf(values.mean(), np.median(values), (values.min() + values.max()) / 2)


@best_threshold.mistake("The two sides count equally in your gain. The larger should count more.")
def sides_not_weighted(values: Array, labels: Array) -> Any:
    unweighted = _cuts(values, labels, lambda parts: -mean_entropy(parts))
    return unweighted if _best_among(values, labels, values.tolist()) is not ... else ...


@best_threshold.mistake("You compare cuts by Gini impurity. Information gain is asked for.")
def cut_by_gini(values: Array, labels: Array) -> Any:
    return _cuts(values, labels, gini_gain)


@best_threshold.mistake(
    "You try the midpoints of neighbouring rows as they come. That misses cuts: the values are "
    "not sorted."
)
def midpoints_of_unsorted_values(values: Array, labels: Array) -> Any:
    if len(set(values)) < len(values):  # Some drop the repeats first.
        return ...
    return _best_among(values, labels, ((values[:-1] + values[1:]) / 2).tolist())


@best_threshold.mistake("You score cuts between equal values, which no threshold can part.")
def cuts_between_equal_values(values: Array, labels: Array) -> Any:
    def best(order: Array) -> Iterator[Any]:
        v, y = values[order].tolist(), labels[order].tolist()
        for i in rules.leaders({i: rules.gain([y[:i], y[i:]]) for i in range(1, len(v))}):
            yield v[i] if v[i - 1] == v[i] else Between(v[i - 1], v[i])

    return OneOf(*best(np.argsort(values, kind="stable")), *best(np.lexsort((labels, values))))


@best_threshold.symptom("Your threshold is the largest value, which leaves the upper side empty.")
def upper_side_empty(answer: Any, values: Array, labels: Array) -> bool:
    return bool(answer == values.max())


# Naive Bayes.


class Counts(NamedTuple):
    """What a likelihood can be made of, for one class and one of the row's values."""

    matches: int  # Rows of the class that have the value.
    members: int
    values: int
    values_in_class: int
    is_seen: bool
    rows: int
    classes: int
    attributes: int


def _smoothed(c: Counts) -> float:
    return (c.matches + 1) / (c.members + c.values)


def _product(prior: float, likelihoods: list[float]) -> float:
    return prior * math.prod(likelihoods)


def _scores(
    data: pd.DataFrame,
    attributes: list[str],
    target: str,
    row: Row,
    likelihood: Callable[[Counts], float] = _smoothed,
    combine: Callable[[float, list[float]], float] = _product,
) -> dict[str, float]:
    rows = rules.rows_of(data)
    classes = rules.split(rows, target)

    def counts(members: list[Row], name: str) -> Counts:
        own, every = rules.column(members, name), set(rules.column(rows, name))
        sizes = len(own), len(every), len(set(own))
        return Counts(
            own.count(row[name]),
            *sizes,
            row[name] in every,
            len(rows),
            len(classes),
            len(attributes),
        )

    return {
        label: combine(
            len(members) / len(rows), [likelihood(counts(members, a)) for a in attributes]
        )
        for label, members in classes.items()
    }


def _likeliest(inputs: tuple[Any, ...], **how: Any) -> Any:
    scores = _scores(*inputs, **how)
    return OneOf(*rules.leaders(scores)) if any(scores.values()) else ...


def _with_denominator(inputs: tuple[Any, ...], denominator: Callable[[Counts], int]) -> Any:
    return _likeliest(inputs, likelihood=lambda c: (c.matches + 1) / denominator(c))


@naive_bayes.mistake("Your likelihoods are not smoothed, so one count of 0 rules a class out.")
def no_smoothing(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: c.matches / c.members)


@naive_bayes.mistake("You leave out the prior, so a rare class starts level with a common one.")
def no_prior(*inputs: Any) -> Any:
    return _likeliest(inputs, combine=lambda prior, likelihoods: math.prod(likelihoods))


@naive_bayes.mistake("You smooth the prior too. Only the likelihoods are smoothed.")
def prior_smoothed(*inputs: Any) -> Any:
    rows = len(inputs[0])
    return _likeliest(inputs, combine=lambda prior, each: _product(prior * rows + 1, each))


@naive_bayes.mistake("You add 1 to each count but nothing to the class's size to make up for it.")
def denominator_not_smoothed(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members)


@naive_bayes.mistake(
    "You add to the class's size, but add nothing to the count. Both are smoothed."
)
def count_not_smoothed(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: c.matches / (c.members + c.values))


@naive_bayes.mistake("A count of 0 gets a tiny fixed probability. It is smoothed like any other.")
def tiny_number_for_zero_counts(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: _smoothed(c) if c.matches else 1e-6)


@naive_bayes.mistake("You add 2 to the class's size, as if every attribute had two values.")
def denominator_adds_two(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + 2)


@naive_bayes.mistake("You add the number of classes to the class's size, not the number of values.")
def denominator_adds_classes(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + c.classes)


@naive_bayes.mistake(
    "You count an attribute's values within one class. Count them in all of `data`."
)
def values_counted_in_the_class(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + c.values_in_class)


@naive_bayes.mistake("Your likelihoods are out of all the rows. They are out of the class's rows.")
def likelihood_out_of_all_rows(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.rows + c.values)


@naive_bayes.mistake(
    "You count an unseen value among the attribute's values. Count those in `data`."
)
def unseen_value_counted(*inputs: Any) -> Any:
    return _with_denominator(inputs, lambda c: c.members + c.values + (not c.is_seen))


@naive_bayes.mistake(
    "You skip a value that `data` lacks. It has count 0, and is smoothed as usual."
)
def unseen_value_skipped(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: _smoothed(c) if c.is_seen else 1)


@naive_bayes.mistake("You add probabilities. Independent ones multiply; only their logarithms add.")
def probabilities_added(*inputs: Any) -> Any:
    return _likeliest(inputs, combine=lambda prior, each: prior + sum(each))


@naive_bayes.mistake("Each likelihood replaces your score, so only the last attribute counts.")
def last_likelihood_only(*inputs: Any) -> Any:
    return _likeliest(inputs, combine=lambda prior, each: each[-1])


@naive_bayes.mistake("Only the 1 is divided, not the count: a division binds before a plus.")
def missing_brackets(*inputs: Any) -> Any:
    return _likeliest(inputs, likelihood=lambda c: c.matches + 1 / (c.members + c.values))


@naive_bayes.symptom("Your code fails when it looks up a value with no rows. Its count is 0.")
def missing_count_raises(
    answer: Any, data: pd.DataFrame, attributes: list[str], target: str, row: Row
) -> bool:
    is_lookup = isinstance(answer, Raised) and answer.kind == "KeyError"
    return is_lookup and any(repr(value) in answer.message for value in row.values())


# Tables.


def index_taken_for_position(answer: Any, *inputs: Any) -> bool:
    return isinstance(answer, Raised) and answer.kind == "KeyError" and answer.message.isdigit()


for on_a_table in entropy, conditional_entropy, information_gain, zero_r, one_r, grow, naive_bayes:
    on_a_table.symptom(
        "You look something up by a number that is not among its labels. On a Series or a table, "
        "square brackets and `.loc` go by label, not by position."
    )(index_taken_for_position)
