# Invented student code, written by a model from the handout alone.
# %% base
import bisect
import math
import random
import statistics
from collections import Counter
from fractions import Fraction
import numpy as np
import pandas as pd

PLAY_GOLF_ENTROPY = 0.940
PLAY_GOLF_GAINS = {"Outlook": 0.247, "Temp": 0.029, "Humidity": 0.152, "Windy": 0.048}
PLAY_GOLF_ROOT = "Outlook"

def bits(items):
    n = len(items)
    return -sum(c / n * math.log2(c / n) for c in Counter(items).values())

def cut_cost(values, labels, t):
    left = np.asarray(values) <= t
    labels = np.asarray(labels)
    return (left.sum() * bits(labels[left]) + (~left).sum() * bits(labels[~left])) / len(labels)

def entropy(labels):
    return bits(list(labels))

def conditional_entropy(data, attribute, target):
    return sum(len(part) / len(data) * entropy(part) for _, part in data.groupby(attribute)[target])

def information_gain(data, attribute, target):
    return entropy(data[target]) - conditional_entropy(data, attribute, target)

def zero_r(labels):
    return Counter(list(labels)).most_common(1)[0][0]

def id3(data, attributes, target):
    if data[target].nunique() == 1 or not attributes:
        return zero_r(data[target])
    best = max(attributes, key=lambda a: information_gain(data, a, target))
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(part, rest, target) for v, part in data.groupby(best)}}

def predict(tree, row, default):
    while isinstance(tree, dict):
        (a, branches), = tree.items()
        if row[a] not in branches:
            return default
        tree = branches[row[a]]
    return tree

def tree_to_rules(tree):
    if not isinstance(tree, dict):
        return [({}, tree)]
    (a, branches), = tree.items()
    return [({a: v, **c}, label) for v, sub in branches.items() for c, label in tree_to_rules(sub)]

def discretize(values, edges):
    return np.searchsorted(edges, values, side="right")

def best_threshold(values, labels):
    return min(np.unique(values)[:-1], key=lambda t: cut_cost(values, labels, t))

def one_r(data, attributes, target):
    rules = {a: {v: zero_r(p) for v, p in data.groupby(a)[target]} for a in attributes}
    best = min(attributes, key=lambda a: sum(rules[a][v] != t for v, t in zip(data[a], data[target])))
    return {best: rules[best]}

def naive_bayes(data, attributes, target, row):
    scores = {}
    for c, part in data.groupby(target):
        scores[c] = math.log(len(part) / len(data))
        for a in attributes:
            scores[c] += math.log(((part[a] == row[a]).sum() + 1) / (len(part) + data[a].nunique()))
    return max(scores, key=scores.get)
# %% bug entropy: uses the natural logarithm
def entropy(labels):
    p = labels.value_counts(normalize=True)
    return -(p * np.log(p)).sum()
# %% bug entropy: assumes two classes
def entropy(labels):
    p = (labels == labels.iloc[0]).mean()
    if p == 1:
        return 0
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)
# %% bug entropy: sums over rows rather than over distinct classes
def entropy(labels):
    items = list(labels)
    h = 0
    for c in items:
        p = items.count(c) / len(items)
        h -= p * math.log(p, 2)
    return h
# %% bug entropy: looks rows up by index label, assuming the default index
def entropy(labels):
    counts = {}
    for i in range(len(labels)):
        counts[labels[i]] = counts.get(labels[i], 0) + 1
    return sum(c / len(labels) * math.log2(len(labels) / c) for c in counts.values())
# %% bug conditional_entropy: takes the unweighted mean of the parts
def conditional_entropy(data, attribute, target):
    return data.groupby(attribute)[target].apply(entropy).mean()
# %% bug conditional_entropy: pairs weights in frequency order with parts in order of appearance
def conditional_entropy(data, attribute, target):
    weights = data[attribute].value_counts(normalize=True).values
    hs = [entropy(data[data[attribute] == v][target]) for v in data[attribute].unique()]
    return np.dot(weights, hs)
# %% bug conditional_entropy: selects parts by index label, wrong when the index repeats
def conditional_entropy(data, attribute, target):
    total = 0
    for idx in data.groupby(attribute).groups.values():
        total += len(idx) / len(data) * entropy(data.loc[idx, target])
    return total
# %% bug information_gain: takes the last column for the target in the starting entropy
def information_gain(data, attribute, target):
    before = entropy(data.iloc[:, -1])
    after = conditional_entropy(data, attribute, target)
    return before - after
# %% bug information_gain: rounds to three decimals
def information_gain(data, attribute, target):
    gain = entropy(data[target])
    for _, part in data.groupby(attribute):
        gain -= len(part) / len(data) * entropy(part[target])
    return round(gain, 3)
# %% bug zero_r: returns the position from argmax rather than the label
def zero_r(labels):
    counts = labels.value_counts()
    return counts.argmax()
# %% bug zero_r: returns the whole Series of modes
def zero_r(labels):
    most_common = pd.Series(labels).mode()
    return most_common
# %% bug id3: removes the attribute from a list that the branches share
def id3(data, attributes, target):
    if len(set(data[target])) == 1 or len(attributes) == 0:
        return zero_r(data[target])
    best = attributes[np.argmax([information_gain(data, a, target) for a in attributes])]
    attributes.remove(best)
    tree = {best: {}}
    for v in data[best].unique():
        tree[best][v] = id3(data[data[best] == v], attributes, target)
    return tree
# %% bug id3: returns the parent's majority when attributes run out, as in the blog version
def id3(data, attributes, target, parent=None):
    if len(np.unique(data[target])) <= 1:
        return np.unique(data[target])[0]
    if len(attributes) == 0:
        return parent if parent is not None else zero_r(data[target])
    best = max(attributes, key=lambda a: information_gain(data, a, target))
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(p, rest, target, zero_r(data[target])) for v, p in data.groupby(best)}}
# %% bug id3: starts the best gain at 0, so it crashes when nothing gains
def id3(data, attributes, target):
    if data[target].nunique() == 1 or attributes == []:
        return zero_r(data[target])
    best, top = None, 0
    for a in attributes:
        g = information_gain(data, a, target)
        if g > top:
            best, top = a, g
    return {best: {v: id3(data[data[best] == v], [a for a in attributes if a != best], target) for v in set(data[best])}}
# %% bug id3: ranks the attributes once at the root
def id3(data, attributes, target):
    ranked = sorted(attributes, key=lambda a: -information_gain(data, a, target))
    def grow(rows, depth):
        if rows[target].nunique() == 1 or depth == len(ranked):
            return zero_r(rows[target])
        return {ranked[depth]: {v: grow(p, depth + 1) for v, p in rows.groupby(ranked[depth])}}
    return grow(data, 0)
# %% bug id3: recurses on all remaining columns, including those not named
def id3(data, attributes, target):
    if data[target].nunique() == 1 or not attributes:
        return data[target].mode()[0]
    best = max((information_gain(data, a, target), a) for a in attributes)[1]
    branches = {}
    for v, part in data.groupby(best):
        part = part.drop(columns=best)
        branches[v] = id3(part, [c for c in part.columns if c != target], target)
    return {best: branches}
# %% bug id3: returns the first row's label when attributes run out
def id3(data, attributes, target):
    classes = data[target].unique()
    if len(classes) == 1 or not attributes:
        return classes[0]
    gains = pd.Series({a: information_gain(data, a, target) for a in attributes})
    best = gains.idxmax()
    return {best: {v: id3(p, list(gains.drop(best).index), target) for v, p in data.groupby(best)}}
# %% bug id3: set(best) subtracts the name's letters, so the attribute is never used up
def id3(data, attributes, target):
    if data[target].nunique() == 1 or not attributes:
        return zero_r(data[target])
    best = max(attributes, key=lambda a: information_gain(data, a, target))
    rest = sorted(set(attributes) - set(best))
    return {best: {v: id3(p, rest, target) for v, p in data.groupby(best)}}
# %% bug id3: "not in best" is a substring test, which drops attributes named inside the chosen one
def id3(data, attributes, target):
    if len(data[target].value_counts()) == 1 or not attributes:
        return zero_r(data[target])
    best = min(attributes, key=lambda a: conditional_entropy(data, a, target))
    node = {}
    for v, part in data.groupby(best):
        node[v] = id3(part, [a for a in attributes if a not in best], target)
    return {best: node}
# %% bug predict: crashes on a tree that is one leaf
def predict(tree, row, default):
    a = list(tree.keys())[0]
    if row[a] not in tree[a]:
        return default
    sub = tree[a][row[a]]
    return predict(sub, row, default) if type(sub) == dict else sub
# %% bug predict: does not pass the default down the recursion
def predict(tree, row, default=None):
    if not isinstance(tree, dict):
        return tree
    for a in row:
        if a in tree:
            try:
                return predict(tree[a][row[a]], row)
            except KeyError:
                return default
# %% bug predict: takes an empty-string leaf for a missing branch
def predict(tree, row, default):
    while type(tree) is dict:
        a = next(iter(tree))
        tree = tree[a].get(row[a])
        if not tree:
            return default
    return tree
# %% bug predict: walks the row's keys once, so their order matters
def predict(tree, row, default):
    for a, v in row.items():
        if isinstance(tree, dict) and a in tree:
            tree = tree[a].get(v, default)
    return default if isinstance(tree, dict) else tree
# %% bug tree_to_rules: collects in a mutable default list that survives between calls
def tree_to_rules(tree, path={}, rules=[]):
    if isinstance(tree, dict):
        for a in tree:
            for v in tree[a]:
                tree_to_rules(tree[a][v], {**path, a: v}, rules)
    else:
        rules.append((dict(path), tree))
    return rules
# %% bug tree_to_rules: never removes a condition, so it leaks into later branches
def tree_to_rules(tree):
    rules, path = [], {}
    def walk(node):
        if not isinstance(node, dict):
            rules.append((path.copy(), node))
            return
        a = list(node)[0]
        for v, sub in node[a].items():
            path[a] = v
            walk(sub)
    walk(tree)
    return rules
# %% bug tree_to_rules: keeps only one rule for each label
def tree_to_rules(tree):
    found, todo = {}, [(tree, {})]
    while todo:
        node, cond = todo.pop()
        if isinstance(node, dict):
            todo += [(s, {**cond, a: v}) for a in node for v, s in node[a].items()]
        else:
            found[node] = cond
    return [(c, label) for label, c in found.items()]
# %% bug discretize: pd.cut puts a value on an edge in the lower bin
def discretize(values, edges):
    bins = [-np.inf] + list(edges) + [np.inf]
    return pd.cut(values, bins, labels=False)
# %% bug discretize: gives no bin to values at or above the last edge
def discretize(values, edges):
    out = []
    for v in values:
        for i, e in enumerate(edges):
            if v < e:
                out.append(i)
                break
    return out
# %% bug best_threshold: starts the best gain at 0 and returns None when nothing gains
def best_threshold(values, labels):
    best, top = None, 0
    for t in sorted(set(values))[:-1]:
        gain = bits(labels) - cut_cost(values, labels, t)
        if gain > top:
            best, top = t, gain
    return best
# %% bug best_threshold: scores cuts by position, even between equal values
def best_threshold(values, labels):
    v, y = zip(*sorted(zip(values, labels)))
    n = len(v)
    i = min(range(1, n), key=lambda i: i * bits(y[:i]) + (n - i) * bits(y[i:]))
    return (v[i - 1] + v[i]) / 2
# %% bug best_threshold: sorts the values but not the labels
def best_threshold(values, labels):
    values = np.sort(values)
    u = np.unique(values)
    mids = (u[1:] + u[:-1]) / 2
    return mids[np.argmin([cut_cost(values, labels, t) for t in mids])]
# %% bug best_threshold: allows the largest value, leaving a side empty when nothing gains
def best_threshold(values, labels):
    scored = [(bits(labels) - cut_cost(values, labels, t), t) for t in set(values)]
    return max(scored)[1]
# %% bug best_threshold: takes midpoints of neighbours in the unsorted order
def best_threshold(values, labels):
    cuts = [(a + b) / 2 for a, b in zip(values, values[1:]) if a != b]
    cuts.sort(key=lambda t: cut_cost(values, labels, t))
    return cuts[0]
# %% bug one_r: chooses the attribute by gain rather than by errors
def one_r(data, attributes, target):
    a = max(attributes, key=lambda a: information_gain(data, a, target))
    return {a: pd.crosstab(data[a].values, data[target].values).idxmax(axis=1).to_dict()}
# %% bug one_r: counts only the rarest class as errors, wrong with three classes
def one_r(data, attributes, target):
    tables = {a: pd.crosstab(data[a].values, data[target].values) for a in attributes}
    a = min(tables, key=lambda a: tables[a].min(axis=1).sum())
    return {a: dict(tables[a].idxmax(axis=1))}
# %% bug one_r: returns the last attribute's rule under the best attribute's name
def one_r(data, attributes, target):
    fewest = math.inf
    for a in attributes:
        rule = {v: zero_r(p[target]) for v, p in data.groupby(a)}
        wrong = sum(rule[v] != t for v, t in zip(data[a], data[target]))
        if wrong < fewest:
            fewest, best = wrong, a
    return {best: rule}
# %% bug naive_bayes: counts V within the class
def naive_bayes(data, attributes, target, row):
    def score(c):
        sub = data[data[target] == c]
        return len(sub) / len(data) * np.prod([(list(sub[a]).count(row[a]) + 1) / (len(sub) + len(set(sub[a]))) for a in attributes])
    return max(data[target].unique(), key=score)
# %% bug naive_bayes: adds log likelihoods to a prior that is not logged
def naive_bayes(data, attributes, target, row):
    scores = data[target].value_counts(normalize=True).to_dict()
    for c, sub in data.groupby(target):
        for a in attributes:
            scores[c] += np.log((sum(sub[a] == row[a]) + 1) / (len(sub) + data[a].nunique()))
    return max(scores, key=scores.get)
# %% bug naive_bayes: smooths only the counts that are zero
def naive_bayes(data, attributes, target, row):
    out = []
    for c, sub in data.groupby(target):
        p = len(sub) / len(data)
        for a in attributes:
            n = (sub[a] == row[a]).sum()
            p *= n / len(sub) if n else 1 / (len(sub) + data[a].nunique())
        out.append((p, c))
    return max(out)[1]
# %% bug naive_bayes: its likelihood table has no entry for an unseen value
def naive_bayes(data, attributes, target, row):
    score = data[target].value_counts(normalize=True)
    for a in attributes:
        table = pd.crosstab(data[a].values, data[target].values) + 1
        score = score * (table / table.sum()).loc[row[a]]
    return score.idxmax()
# %% right entropy: log n less the mean log count, in nats converted to bits
def entropy(labels):
    c = np.array(list(Counter(labels).values()))
    return (np.log(c.sum()) - c @ np.log(c) / c.sum()) / np.log(2)
# %% right conditional_entropy: joint entropy less the attribute's entropy
def conditional_entropy(data, attribute, target):
    return bits(list(zip(data[attribute], data[target]))) - bits(list(data[attribute]))
# %% right information_gain: the mutual information formula
def information_gain(data, attribute, target):
    A, T, n = Counter(data[attribute]), Counter(data[target]), len(data)
    return sum(c / n * math.log2(c * n / (A[a] * T[t])) for (a, t), c in Counter(zip(data[attribute], data[target])).items())
# %% right zero_r: a random mode
def zero_r(labels):
    return random.choice(statistics.multimode(labels))
# %% right id3: random ties, and a coin flip between leaf and split at zero gain
def id3(data, attributes, target):
    gains = {a: information_gain(data, a, target) for a in attributes}
    if data[target].nunique() == 1 or not gains or (max(gains.values()) < 1e-12 and random.random() < 0.5):
        return random.choice(statistics.multimode(data[target]))
    best = random.choice([a for a in gains if gains[a] >= max(gains.values()) - 1e-12])
    return {best: {v: id3(p, [a for a in gains if a != best], target) for v, p in data.groupby(best)}}
# %% right id3: gives absent values a majority leaf of the node
def id3(data, attributes, target):
    def grow(rows, left):
        major = max(statistics.multimode(rows[target]))
        if rows[target].nunique() == 1 or not left:
            return major
        a = min(left[::-1], key=lambda a: conditional_entropy(rows, a, target))
        return {a: {v: grow(rows[rows[a] == v], [b for b in left if b != a]) if v in set(rows[a]) else major for v in set(data[a])}}
    return grow(data, list(attributes))
# %% right id3: a queue instead of recursion, resetting its own index in place
def id3(data, attributes, target):
    data.reset_index(drop=True, inplace=True)
    top = {}
    queue = [(top, "root", data, set(attributes))]
    for parent, key, rows, left in queue:
        gain, a = max(((information_gain(rows, a, target), a) for a in left), default=(0, None))
        if gain <= 1e-10:
            parent[key] = np.str_(zero_r(rows[target]))
        else:
            parent[key] = {a: {}}
            queue.extend((parent[key][a], v, p, left - {a}) for v, p in rows.groupby(a))
    return top["root"]
# %% right predict: finds the rule that matches
def predict(tree, row, default):
    for cond, label in tree_to_rules(tree):
        if all(row[a] == v for a, v in cond.items()):
            return label
    return default
# %% right predict: consumes the tree with popitem
def predict(tree, row, default):
    if not isinstance(tree, dict):
        return tree
    a, branches = tree.popitem()
    return predict(branches.pop(row[a], default), row, default)
# %% right tree_to_rules: a tuple of two-element lists, breadth first
def tree_to_rules(tree):
    queue = [[{}, tree]]
    for cond, node in queue:
        if isinstance(node, dict):
            queue.extend([{a: v, **cond}, s] for a in node for v, s in node[a].items())
    return tuple(p for p in queue if not isinstance(p[1], dict))
# %% right tree_to_rules: the conditions are Series
def tree_to_rules(tree):
    def walk(node, cond):
        if isinstance(node, dict):
            for a in node:
                for v in node[a]:
                    yield from walk(node[a][v], {**cond, a: v})
        else:
            yield pd.Series(cond, dtype=object), node
    return list(walk(tree, {}))
# %% right discretize: overwrites the values in place, so the bins may be floats
def discretize(values, edges):
    for i in range(len(values)):
        values[i] = bisect.bisect_right(edges, values[i])
    return values
# %% right discretize: a Series indexed by the values
def discretize(values, edges):
    return pd.Series([sum(1 for e in edges if e <= v) for v in values], index=values)
# %% right best_threshold: the last float below the next value
def best_threshold(values, labels):
    u = np.unique(values)
    i = min(reversed(range(len(u) - 1)), key=lambda i: cut_cost(values, labels, u[i]))
    return max(u[i], np.nextafter(float(u[i + 1]), -np.inf))
# %% right best_threshold: a random point in a random best gap
def best_threshold(values, labels):
    u = sorted(set(values))
    lo, hi = min(zip(u, u[1:]), key=lambda g: (cut_cost(values, labels, g[0]), random.random()))
    t = random.uniform(lo, hi)
    return t if lo <= t < hi else lo
# %% right one_r: the rule is a Series, and the last best attribute wins
def one_r(data, attributes, target):
    tables = {a: pd.crosstab(data[a].values, data[target].values) for a in reversed(attributes)}
    a = max(tables, key=lambda a: tables[a].max(axis=1).sum())
    return {a: tables[a].idxmax(axis=1)}
# %% right one_r: shuffles its own attribute list and picks random majorities
def one_r(data, attributes, target):
    random.shuffle(attributes)
    a = max(attributes, key=lambda a: sum(p.value_counts().max() for _, p in data.groupby(a)[target]))
    return {a: {v: random.choice(statistics.multimode(p)) for v, p in data.groupby(a)[target]}}
# %% right naive_bayes: exact fractions with random ties
def naive_bayes(data, attributes, target, row):
    def score(c):
        sub = data[data[target] == c]
        return len(sub) * math.prod(Fraction(list(sub[a]).count(row[a]) + 1, len(sub) + len(set(data[a]))) for a in attributes)
    return max(set(data[target]), key=lambda c: (score(c), random.random()))
# %% right naive_bayes: renormalises the posterior after each attribute
def naive_bayes(data, attributes, target, row):
    n = data[target].value_counts()
    post = n / n.sum()
    for a in attributes:
        hits = data[target][(data[a] == row[a]).values].value_counts().reindex(n.index, fill_value=0)
        post = post * (hits + 1) / (n + data[a].nunique())
        post /= post.sum()
    return post.idxmax()
# %% right zero_r: sorts its own Series in place and takes the last longest run
import itertools
def zero_r(labels):
    labels.sort_values(inplace=True, ascending=False)
    runs = [list(run) for _, run in itertools.groupby(labels)]
    return sorted(runs, key=len)[-1][0]
