"""Slips in reading a tree: following it for one row, or listing its rules."""

from collections.abc import Iterator
from typing import Any

from grader import AnyOrder, OneOf, Raised
from reference import id3

from .exercises import predict, tree_to_rules
from .rules import Row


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


@predict.mistake("When a value has no branch you return None. That is what `default` is for.")
def default_ignored(tree: Any, row: Row, default: str) -> Any:
    return _path(tree, row)[-1]


@predict.mistake("`default` works at the root only. Does it reach the calls further down?")
def default_lost_on_the_way(tree: Any, row: Row, default: str) -> Any:
    return _if_unseen(tree, row, default if len(_path(tree, row)) == 2 else None)


@predict.mistake("You take one step and return what is there, though it may be a whole subtree.")
def one_step_only(tree: Any, row: Row, default: str) -> Any:
    path = _path(tree, row)
    if len(path) == 1:
        return ...
    return default if path[1] is None else path[1]


@predict.mistake(
    "You return `default` although there is a branch. "
    "The outer dict holds the attribute, and the inner one its values."
)
def always_the_default(tree: Any, row: Row, default: str) -> Any:
    return default if isinstance(tree, dict) else ...


@predict.mistake("The answer of your recursive call is lost. It has to be returned too.")
def recursive_answer_lost(tree: Any, row: Row, default: str) -> Any:
    path = _path(tree, row)
    if len(path) == 1:
        return ...
    return OneOf(None, id3.predict(tree, row, default) if len(path) == 2 else default)


@predict.mistake("When a value has no branch, you choose a label from the tree. Return `default`.")
def guesses_a_label(tree: Any, row: Row, default: str) -> Any:
    return _if_unseen(tree, row, OneOf(*(label for _, label in id3.tree_to_rules(tree))))


@predict.mistake("When a value has no branch, you return the subtree that you are in.")
def returns_the_subtree(tree: Any, row: Row, default: str) -> Any:
    return _if_unseen(tree, row, _path(tree, row)[-2:][0])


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


@predict.symptom("Your code fails when the whole tree is one leaf. Then that label is the answer.")
def leaf_as_tree_not_handled(answer: Any, tree: Any, row: Row, default: str) -> bool:
    return isinstance(tree, str)


@predict.symptom("When a value has no branch, you return something else than `default`.")
def wrong_default(answer: Any, tree: Any, row: Row, default: str) -> bool:
    return _path(tree, row)[-1] is None and not isinstance(answer, Raised)


@predict.symptom("Your recursive call leaves out an argument. It needs all three.")
def argument_not_passed_on(answer: Any, tree: Any, row: Row, default: str) -> bool:
    return isinstance(answer, Raised) and "required positional argument" in answer.message


@predict.symptom("You return a part of the tree. Go on down until you reach a label.")
def stops_above_the_leaf(answer: Any, tree: Any, row: Row, default: str) -> bool:
    return isinstance(answer, dict)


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


@tree_to_rules.mistake("Each rule has only its last condition. It needs all those from the root.")
def last_condition_only(tree: Any) -> Any:
    return _changed(tree, lambda conditions, label: (dict([*conditions.items()][-1:]), label))


@tree_to_rules.mistake("Each rule has only the root's condition. It needs all those to its leaf.")
def first_condition_only(tree: Any) -> Any:
    return _changed(tree, lambda conditions, label: (dict([*conditions.items()][:1]), label))


@tree_to_rules.mistake("Your pairs have the label first. The conditions come first.")
def label_first(tree: Any) -> Any:
    return _changed(tree, lambda conditions, label: (label, conditions))


@tree_to_rules.mistake("Your conditions are a list of pairs. They should be a dict.")
def conditions_as_a_list(tree: Any) -> Any:
    return _changed(tree, lambda conditions, label: (AnyOrder(conditions.items()), label))


@tree_to_rules.mistake(
    "Your conditions map values to attributes. It should be the other way round."
)
def conditions_reversed(tree: Any) -> Any:
    return _changed(tree, lambda given, label: ({v: a for a, v in given.items()}, label))


@tree_to_rules.mistake(
    "Only one branch of a node survives. Does your loop return too soon, or overwrite its result?"
)
def first_branch_only(tree: Any) -> Any:
    rules = id3.tree_to_rules(tree)
    return OneOf(rules[:1], rules[-1:])


@tree_to_rules.mistake(
    "The rules of deeper leaves are lost. What happens to the result of your recursive call?"
)
def deeper_rules_lost(tree: Any) -> Any:
    shallow = [rule for rule in id3.tree_to_rules(tree) if len(rule[0]) == 1]
    return OneOf(AnyOrder(shallow), []) if isinstance(tree, dict) else ...


@tree_to_rules.mistake("You go one level down only, so whole subtrees stand in for labels.")
def one_level_only(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return ...
    return AnyOrder(({a: value}, below) for a in tree for value, below in tree[a].items())


@tree_to_rules.mistake("You keep one rule for each label. There is one for each leaf.")
def one_rule_for_each_label(tree: Any) -> Any:
    rules = id3.tree_to_rules(tree)
    kept = [{label: (given, label) for given, label in order} for order in (rules, rules[::-1])]
    return OneOf(*(AnyOrder(each.values()) for each in kept))


@tree_to_rules.symptom("You go wrong when the whole tree is one leaf. Its rule has no conditions.")
def leaf_as_tree_has_no_rule(answer: Any, tree: Any) -> bool:
    return isinstance(tree, str)


@tree_to_rules.symptom(
    "Your answers hold leftovers from earlier calls. A default argument or a global variable "
    "is made once, and shared by every call."
)
def leftovers_from_earlier_calls(answer: Any, tree: Any) -> bool:
    rules: Any = [[*rule] for rule in id3.tree_to_rules(tree)]
    if len(answer) > len(rules):
        return all(rule in answer for rule in rules)
    return len(answer) == len(rules) and answer[0][0].keys() > rules[0][0].keys()


@tree_to_rules.symptom(
    "Your rules are in lists within lists. The rules of a subtree join the others one by one."
)
def rules_nested(answer: Any, tree: Any) -> bool:
    return any(isinstance(item[0], list) for item in answer)
