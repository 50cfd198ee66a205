"""The edge groups of the exercises on labels, tables and trees.

Most sketches are among the smallest tables on which some wrong method parts from the right one,
however it breaks ties. A random table would show that on some seeds only.
"""

from typing import Any

from numpy.random import Generator

from grader import Exercise
from reference import id3

from . import draws
from .draws import Inputs, add_table_groups, cases_to_reach, tree_and_row
from .tables import (
    AWKWARD,
    LEVELS,
    NESTED,
    ORDINARY,
    UNTIDY,
    Style,
    dressed,
    in_turn,
    label_column,
    odd_index,
    random_tree,
)

ODD_LABELS: tuple[tuple[Any, ...], ...] = (
    (3, 0, -1),
    ("0", "", "none of the labels above"),
    (10**12, 10**12 + 1, 5),
    ("no answer", "?", " no answer "),
)


def _add_sketches(exercise: Exercise, name: str, title: str, *sketches: str) -> None:
    """Add a group that asks each of up to three sketches. A row to classify follows a `?`."""

    def draw(rng: Generator, size: int) -> Inputs:
        sketch, _, query = in_turn(size, *sketches).partition(" ? ")
        words = LEVELS if query or size % 2 == 0 else ORDINARY
        table = dressed(rng, size, sketch, Style(words), query=query)
        return (*table.for_learning(), table.query) if query else table.for_learning()

    draw.__name__, draw.__doc__ = name, title
    exercise.edge(cases=cases_to_reach(sketches))(draw)


def _add_series_groups(exercise: Exercise) -> None:
    @exercise.edge(cases=5)
    def any_labels(rng: Generator, size: int) -> Inputs:
        """Labels that are integers, zero, negative or the empty string."""
        counts = [2, 3 + size // 4, 2 + size // 4]  # Taken as one, the first and last would win.
        return (label_column(rng, size, counts, in_turn(size, *ODD_LABELS)),)

    @exercise.edge(cases=4)
    def any_index(rng: Generator, size: int) -> Inputs:
        """An index that is out of order, has repeats or is made of strings."""
        labels = label_column(rng, size, [2 + size // 4, 3 + size // 4])
        labels.index = odd_index(rng, size, len(labels))
        return (labels,)


def add_to_entropy(exercise: Exercise) -> None:
    @exercise.edge(cases=4)
    def extremes(rng: Generator, size: int) -> Inputs:
        """One row, one class, an even split, or a very rare class."""
        counts = [1, 1500] if size > 15 else in_turn(size, [1 + size // 2], [1, 3], [2, 2])
        return (label_column(rng, size, counts),)

    @exercise.edge(cases=4)
    def many_classes(rng: Generator, size: int) -> Inputs:
        """Three or more classes, some of them equally common."""
        counts = rng.integers(1, 2 + size // 4, size + 2).tolist()
        return (label_column(rng, size, counts, [f"class {n}" for n in range(len(counts))]),)

    _add_series_groups(exercise)


def add_to_split_measure(exercise: Exercise) -> None:
    @exercise.edge(cases=5)
    def extreme_splits(rng: Generator, size: int) -> Inputs:
        """Splits that change nothing or leave only pure parts, and tables of one row."""
        sketch = "aA" if size == 11 else in_turn(size, "aA aA aB", "aA bB cC cC", "aA aB bA bB")
        table = dressed(rng, size, sketch)
        return table.data, table.attributes[0], table.target

    @exercise.edge(cases=2)
    def many_values(rng: Generator, size: int) -> Inputs:
        """Many values and classes, with rows that repeat."""
        sketch = in_turn(size, "aA aB aC bA bA", "aA aA aB aC aD bE bE bA cB dC eA eB eB")
        table = dressed(rng, size, sketch)
        return table.data, table.attributes[0], table.target

    @exercise.edge(cases=2)
    def similar_names(rng: Generator, size: int) -> Inputs:
        """Names, values or labels that contain one another, or differ only in case."""
        table = dressed(rng, size, "aA aA aB bB cC", Style(NESTED))
        return table.data, table.attributes[0], table.target

    add_table_groups(exercise, draws.uneven_split)


def add_to_zero_r(exercise: Exercise) -> None:
    @exercise.edge(cases=4)
    def no_clear_majority(rng: Generator, size: int) -> Inputs:
        """A tie, a single row, or a commonest label that has under half of the rows."""
        counts = [4, 3, 5, 4, 2] if size > 15 else in_turn(size, [2, 1, 2], [1, 1, 2, 1], [1])
        return (label_column(rng, size, counts),)

    _add_series_groups(exercise)


def add_to_id3(exercise: Exercise) -> None:
    @exercise.edge(cases=4)
    def leaves(rng: Generator, size: int) -> Inputs:
        """The whole tree is a leaf: the rows are pure, there is one, or no attribute is given."""
        sketch = in_turn(size, "abB baB bbB", "aA aB bB bB bC", "abA")
        # A leaf's label must not be looked up at index 0, even at the root.
        table = dressed(rng, size, sketch, Style(any_index=size % 3 == 0 or size > 15))
        return table.data, in_turn(size, table.attributes, [], table.attributes), table.target

    _add_sketches(
        exercise,
        "conflicting_rows",
        "Identical rows have different labels, so that the attributes run out.",
        "aA aB aB bA bA",
        "aaA aaB aaB aaC abC abC baA baA baA bbA bbA bbC",
    )
    _add_sketches(
        exercise,
        "no_gain",
        "No attribute gains anything, as in XOR, or the best gains very little.",
        "aaA abB baB bbA",
        "aA aA aA aB aB bA bA bA bA bA bB bB bB bB",
    )
    _add_sketches(
        exercise,
        "independent_branches",
        "Each branch chooses afresh, by its own rows, among the attributes that its path has left.",
        "aaA aaA abB baB bbA",
        "abaB abcA badA bbcB",
        "aacC babB bbaB bbbA",
    )
    _add_sketches(
        exercise,
        "gain_decides",
        "Information gain chooses another attribute than other measures would.",
        "aaB abA bbB bbB",
        "abA acA adB bcC",
        "abA baB baC bbA bbC bbC",
    )
    _add_sketches(
        exercise,
        "close_gains",
        "Two gains are close, but do not tie.",
        "ccA bbB bcB ccB ccB bcC bcC bcC bcC bcC ccC ccC",
        "ccA bbB cbB ccB ccB cbC cbC cbC cbC cbC ccC ccC",
    )
    _add_sketches(
        exercise,
        "depth_and_gaps",
        "A value has no rows at some node, or the tree is five tests deep.",
        "aaC acA baA baC ccA",
        "aaaaaB " + "aaabaA " * 5 + "baaaaA " * 4 + "aaaabA " * 3 + "abaaaA " * 2 + "aabaaA",
    )

    @exercise.edge(cases=2)
    def similar_names(rng: Generator, size: int) -> Inputs:
        """Names, values or labels that contain one another, or differ only in case."""
        # The root has the shorter name in one, and the longer in the other.
        sketch = in_turn(size, "aaA aaA abB baC bbC", "aaA aaA baB abC bbC")
        return dressed(rng, size, sketch, Style(NESTED)).for_learning()

    add_table_groups(exercise, draws.clear_root)


def add_to_predict(exercise: Exercise) -> None:
    @exercise.edge(cases=6)
    def unseen_value(rng: Generator, size: int) -> Inputs:
        """The row has a value with no branch: at the root, further down, or off its path."""
        tree, row, path = tree_and_row(rng, size, 2 + size // 8)
        off_path = next(attribute for attribute in row if attribute not in path)
        row[in_turn(size, path[-1], path[0], off_path)] = "odd"
        return tree, row, ("unknown", "other", "")[size % 7 % 3]

    @exercise.edge(cases=3)
    def leaf_or_deep(rng: Generator, size: int) -> Inputs:
        """A tree that is only a leaf, or is five tests deep."""
        tree, row, _ = tree_and_row(rng, size, 0 if size < 10 else 5)
        return tree, row, "unknown"

    @exercise.edge(cases=8)
    def any_strings(rng: Generator, size: int) -> Inputs:
        """Labels and values that are empty, look like numbers or recur elsewhere."""
        if size in (4, 7):
            tree, row, path = tree_and_row(rng, size, 2, UNTIDY)
            return (tree, row, "unknown") if {row[name] for name in path} == {"?", " x"} else None
        tree, row, path = tree_and_row(rng, size, 2, AWKWARD)
        # Some sizes reach an empty label, some go by an empty value, and the rest are free.
        wanted = in_turn(size, id3.predict(tree, row, "?") == "", row[path[0]] == "", True)
        label_is_new = size % 3 == 1 or id3.predict(tree, row, "?") != ""
        return (tree, row, "unknown") if wanted and label_is_new else None


def add_to_tree_to_rules(exercise: Exercise) -> None:
    @exercise.edge(cases=4)
    def shapes(rng: Generator, size: int) -> Inputs:
        """A tree that is only a leaf, has a node with one branch, or is five tests deep."""
        if size % 3 == 0:
            return ({"Cap": {"open": random_tree(rng, 1, 1)}},)
        return (random_tree(rng, size, 0 if size < 10 else 5),)

    @exercise.edge(cases=4)
    def any_strings(rng: Generator, size: int) -> Inputs:
        """Labels and values that are empty, look like numbers or recur elsewhere."""
        if size == 4:
            tree = random_tree(rng, size, 2, UNTIDY)
            values = {value for path, _ in id3.tree_to_rules(tree) for value in path.values()}
            return (tree,) if values >= {"?", " x"} else None
        tree = random_tree(rng, size, 2, AWKWARD)
        rules = id3.tree_to_rules(tree)
        empty_label = any(label == "" for _, label in rules)
        empty_value = any("" in conditions.values() for conditions, _ in rules)
        return (tree,) if in_turn(size, empty_label, empty_value, True) else None

    @exercise.edge(cases=2)
    def repeated_subtrees(rng: Generator, size: int) -> Inputs:
        """The same subtree, or the same label, hangs from several branches."""
        subtree = random_tree(rng, size, 1)
        label = id3.tree_to_rules(subtree)[0][1]
        return ({"Cap": {"open": subtree, "shut": subtree, "torn": label}},)


def add_to_one_r(exercise: Exercise) -> None:
    _add_sketches(
        exercise,
        "errors_decide",
        "The number of errors chooses another attribute than gain or an error rate would.",
        "acA acB bcA bcC caB ccB",
        "abB baA caA caC cbA cbB cbB cbC",
        "abA abA abB bbA bbB bbB",
    )
    _add_sketches(
        exercise,
        "many_classes",
        "Three classes, and values that have only one.",
        "abC bbA cbB",
        "aaA aaB baC caB caC",
        "aaC abA abB baA bcB bcC",
    )
    _add_sketches(
        exercise,
        "every_miss_counts",
        "With three classes, every row outside a value's majority is an error.",
        "aaC abC bbA caB cbA cbC",
        "aaA aaC baA baB caB caC",
    )
    _add_sketches(
        exercise,
        "nothing_to_choose",
        "Attributes or labels tie, or there is only one row, class or attribute.",
        "aaA abB baB bbA",
        "aB bB bB",
        "abA",
    )
    add_table_groups(exercise, draws.clear_rule)


def add_to_naive_bayes(exercise: Exercise) -> None:
    _add_sketches(
        exercise,
        "smoothing",
        "Close calls, in which the prior and the smoothing must be exactly as stated.",
        "aaaC abbA acbC babA ccaB ? ccb",
        "aaaA aabB abaB bbcB ? aaa",
        "acaB accB bdcA bdcB ? bdc",
    )
    _add_sketches(
        exercise,
        "unseen_value",
        "The row has a value that the data lacks.",
        "aaaA abaA babA ccaB ccbA ? cea",
        "aacB aadB babA bbcB ? bae",
        "aaaA bbbB cccB bcbB ? aae",
    )
    _add_sketches(
        exercise,
        "uneven_classes",
        "Three classes of different sizes, and attributes with different numbers of values.",
        "aaaC abaB abbC acaB acaC adaB bcaB bcaC bdaB bdbA ? baa",
        "aabA aabC aacA aadA aadB abaC abbB babA babB babC badA bbaB bbcA bbdA ? ebe",
        "aaaA aacB abbC acaC adbC adcA addB bbcB bbdC bcbB cacA cdaB ? aab",
    )
    _add_sketches(
        exercise,
        "nothing_to_choose",
        "Labels tie, or there is only one row or class.",
        "aB aC bA ? a",
        "aB bB ? a",
        "abA ? bb",
    )

    @exercise.edge(cases=2)
    def small_scores(rng: Generator, size: int) -> Inputs:
        """Five attributes, so that every score is small, though none ties with the best."""
        sketch = "bcdebA cdebcA debcdA abcdeB ebcdeB bcdebB cdebcC debcdC ebcdeC"
        table = dressed(rng, size, sketch, query="aaaaa")
        # If rounding makes them tie, the first class or the last is taken: let both be wrong.
        data = table.data.sort_values(table.target, kind="stable", ignore_index=True)
        return data, table.attributes, table.target, table.query

    add_table_groups(exercise, draws.close_call)
