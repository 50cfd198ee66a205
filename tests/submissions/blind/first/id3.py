# Invented student code, written by a model from the handout alone.
# %% base
import bisect
import math
import random
from collections import Counter
from fractions import Fraction
import numpy as np
import pandas as pd

PLAY_GOLF_ENTROPY = 0.940
PLAY_GOLF_GAINS = {"Outlook": 0.247, "Temp": 0.029, "Humidity": 0.152, "Windy": 0.048}
PLAY_GOLF_ROOT = "Outlook"

def entropy(labels):
    n = len(labels)
    return -sum(c / n * math.log2(c / n) for c in Counter(labels).values())

def conditional_entropy(data, attribute, target):
    return sum(len(part) / len(data) * entropy(part) for _, part in data.groupby(attribute)[target])

def information_gain(data, attribute, target):
    return entropy(data[target]) - conditional_entropy(data, attribute, target)

def zero_r(labels):
    return Counter(labels).most_common(1)[0][0]

def best_attribute(data, attributes, target):
    return max(attributes, key=lambda a: information_gain(data, a, target))

def id3(data, attributes, target):
    if data[target].nunique() == 1 or not attributes:
        return zero_r(data[target])
    best = best_attribute(data, attributes, target)
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(part, rest, target) for v, part in data.groupby(best)}}

def predict(tree, row, default=None):
    while isinstance(tree, dict):
        attribute = next(iter(tree))
        if row[attribute] not in tree[attribute]:
            return default
        tree = tree[attribute][row[attribute]]
    return tree

def tree_to_rules(tree):
    if not isinstance(tree, dict):
        return [({}, tree)]
    a = next(iter(tree))
    return [({a: v, **c}, label) for v, sub in tree[a].items() for c, label in tree_to_rules(sub)]

def discretize(values, edges):
    return [sum(1 for e in edges if e <= v) for v in values]

def entropy_after(values, labels, t):
    sides = labels[values <= t], labels[values > t]
    return sum(len(s) / len(labels) * entropy(pd.Series(s)) for s in sides if len(s))

def best_threshold(values, labels):
    return min(np.unique(values)[:-1], key=lambda t: entropy_after(values, labels, t))

def make_rule(data, attribute, target):
    return {v: zero_r(part) for v, part in data.groupby(attribute)[target]}

def one_r(data, attributes, target):
    def errors(a):
        rule = make_rule(data, a, target)
        return sum(rule[v] != label for v, label in zip(data[a], data[target]))
    best = min(attributes, key=errors)
    return {best: make_rule(data, best, target)}

def naive_bayes(data, attributes, target, row):
    scores = {}
    for label, part in data.groupby(target):
        scores[label] = math.log(len(part) / len(data))
        for a in attributes:
            scores[label] += math.log(((part[a] == row[a]).sum() + 1) / (len(part) + data[a].nunique()))
    return max(scores, key=scores.get)
# %% bug entropy: uses the natural logarithm, not base 2
def entropy(labels):
    p = labels.value_counts(normalize=True)
    return -(p * np.log(p)).sum()
# %% bug entropy: assumes two classes
def entropy(labels):
    p = (labels == labels.iloc[0]).mean()
    if p == 1:
        return 0
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)
# %% bug entropy: adds a term for each row, not for each class
def entropy(labels):
    items = list(labels)
    h = 0
    for item in items:
        p = items.count(item) / len(items)
        h -= p * math.log(p, 2)
    return h
# %% bug entropy: rounds to three decimals
def entropy(labels):
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return round(float(-np.sum(p * np.log2(p))), 3)
# %% bug conditional_entropy: does not weight the parts
def conditional_entropy(data, attribute, target):
    return np.mean([entropy(data[data[attribute] == v][target]) for v in set(data[attribute])])
# %% bug conditional_entropy: looks rows up by position in the index
def conditional_entropy(data, attribute, target):
    parts = {}
    for i in range(len(data)):
        parts.setdefault(data[attribute][i], []).append(data[target][i])
    return sum(len(p) * entropy(pd.Series(p)) for p in parts.values()) / len(data)
# %% bug conditional_entropy: pairs weights and parts that come in different orders
def conditional_entropy(data, attribute, target):
    weights = data[attribute].value_counts(normalize=True).values
    hs = [entropy(data.loc[data[attribute] == v, target]) for v in data[attribute].unique()]
    return np.dot(weights, hs)
# %% bug information_gain: starts from the entropy of the attribute
def information_gain(data, attribute, target):
    before = entropy(data[attribute])
    after = conditional_entropy(data, attribute, target)
    return before - after
# %% bug information_gain: takes the last column for the target in the first term
def information_gain(data, attribute, target):
    labels = data.iloc[:, -1]
    return entropy(labels) - conditional_entropy(data, attribute, target)
# %% bug zero_r: returns the whole Series of modes
def zero_r(labels):
    return labels.mode()
# %% bug zero_r: returns the position from argmax, not the label
def zero_r(labels):
    counts = labels.value_counts()
    return counts.argmax()
# %% bug zero_r: returns the largest label, not the most common
def zero_r(labels):
    counts = {}
    for l in labels:
        counts[l] = counts.get(l, 0) + 1
    return max(counts)
# %% bug id3: removes from one shared attribute list, so sibling branches lose attributes
def id3(data, attributes, target):
    if len(set(data[target])) == 1 or len(attributes) == 0:
        return zero_r(data[target])
    best = best_attribute(data, attributes, target)
    attributes.remove(best)
    tree = {best: {}}
    for v in data[best].unique():
        tree[best][v] = id3(data[data[best] == v], attributes, target)
    return tree
# %% bug id3: has no case for running out of attributes
def id3(data, attributes, target):
    if data[target].nunique() == 1:
        return data[target].iloc[0]
    best = attributes[np.argmax([information_gain(data, a, target) for a in attributes])]
    return {best: {v: id3(g, [a for a in attributes if a != best], target) for v, g in data.groupby(best)}}
# %% bug id3: returns the first label, not the majority, when no attribute is left
def id3(data, attributes, target):
    classes = data[target].unique()
    if len(classes) == 1 or attributes == []:
        return classes[0]
    best = best_attribute(data, attributes, target)
    return {best: {v: id3(g, list(set(attributes) - {best}), target) for v, g in data.groupby(best)}}
# %% bug id3: ranks the attributes once, on the whole table
def id3(data, attributes, target):
    order = sorted(attributes, key=lambda a: -information_gain(data, a, target))
    def grow(rows, depth):
        if depth == len(order) or rows[target].nunique() == 1:
            return zero_r(rows[target])
        return {order[depth]: {v: grow(g, depth + 1) for v, g in rows.groupby(order[depth])}}
    return grow(data, 0)
# %% bug id3: picks no attribute and crashes when every gain is 0
def id3(data, attributes, target):
    if not attributes or entropy(data[target]) == 0:
        return zero_r(data[target])
    best, best_gain = None, 0
    for a in attributes:
        g = information_gain(data, a, target)
        if g > best_gain:
            best, best_gain = a, g
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(data[data[best] == v], rest, target) for v in data[best].unique()}}
# %% bug id3: reads a pure leaf's label at index 0
def id3(data, attributes, target):
    if len(data[target].unique()) == 1:
        return data[target][0]
    if not attributes:
        return data[target].mode()[0]
    a = best_attribute(data, attributes, target)
    return {a: {v: id3(g.reset_index(drop=True), [b for b in attributes if b != a], target) for v, g in data.groupby(a)}}
# %% bug id3: uses the parent's majority when no attribute is left
def id3(data, attributes, target, parent=None):
    if data[target].nunique() == 1:
        return data[target].iloc[0]
    here = zero_r(data[target])
    if len(attributes) == 0:
        return here if parent is None else parent
    a = best_attribute(data, attributes, target)
    return {a: {v: id3(g, [b for b in attributes if b != a], target, here) for v, g in data.groupby(a)}}
# %% bug id3: stops when the best gain is small but not 0
def id3(data, attributes, target):
    gains = {a: information_gain(data, a, target) for a in attributes}
    if not gains or max(gains.values()) < 0.01:
        return zero_r(data[target])
    a = max(gains, key=gains.get)
    del gains[a]
    return {a: {v: id3(g, list(gains), target) for v, g in data.groupby(a)}}
# %% bug predict: drops the default in the recursive call
def predict(tree, row, default=None):
    if type(tree) != dict:
        return tree
    for a, branches in tree.items():
        if row[a] in branches:
            return predict(branches[row[a]], row)
    return default
# %% bug predict: crashes on a tree that is one leaf
def predict(tree, row, default=None):
    a = list(tree.keys())[0]
    result = tree[a].get(row[a], default)
    if isinstance(result, dict):
        return predict(result, row, default)
    return result
# %% bug predict: takes an empty label for a missing branch
def predict(tree, row, default=None):
    node = tree
    while isinstance(node, dict):
        (a, branches), = node.items()
        node = branches.get(row[a])
        if not node:
            return default
    return node
# %% bug tree_to_rules: collects rules in a mutable default that outlives the call
def tree_to_rules(tree, path={}, rules=[]):
    if isinstance(tree, dict):
        for a in tree:
            for v in tree[a]:
                tree_to_rules(tree[a][v], {**path, a: v}, rules)
    else:
        rules.append((path, tree))
    return rules
# %% bug tree_to_rules: never removes conditions, so they leak into later branches
def tree_to_rules(tree):
    rules, path = [], {}
    def walk(node):
        if not isinstance(node, dict):
            rules.append((path.copy(), node))
            return
        a = list(node)[0]
        for v, child in node[a].items():
            path[a] = v
            walk(child)
    walk(tree)
    return rules
# %% bug tree_to_rules: gives no rule for a tree that is one leaf
def tree_to_rules(tree):
    out = []
    if isinstance(tree, dict):
        a = next(iter(tree))
        for v, child in tree[a].items():
            if isinstance(child, dict):
                out += [({a: v} | c, l) for c, l in tree_to_rules(child)]
            else:
                out.append(({a: v}, child))
    return out
# %% bug discretize: puts a value equal to an edge in the lower bin
def discretize(values, edges):
    return np.searchsorted(edges, values)
# %% bug discretize: drops the values in the top bin
def discretize(values, edges):
    bins = []
    for v in values:
        for i, e in enumerate(edges):
            if v < e:
                bins.append(i)
                break
    return bins
# %% bug best_threshold: returns None when no split gains anything
def best_threshold(values, labels):
    best, best_gain = None, 0
    for t in sorted(set(values))[:-1]:
        gain = entropy(pd.Series(labels)) - entropy_after(values, labels, t)
        if gain > best_gain:
            best, best_gain = t, gain
    return best
# %% bug best_threshold: allows the largest value, which leaves one side empty
def best_threshold(values, labels):
    scores = [entropy_after(values, labels, t) for t in values]
    return values[np.argmin(scores)]
# %% bug best_threshold: scores splits between equal values
def best_threshold(values, labels):
    order = np.argsort(values)
    v, y = values[order], pd.Series(labels[order])
    n = len(v)
    i = min(range(1, n), key=lambda i: i * entropy(y.iloc[:i]) + (n - i) * entropy(y.iloc[i:]))
    return (v[i - 1] + v[i]) / 2
# %% bug best_threshold: takes midpoints without sorting
def best_threshold(values, labels):
    u = pd.unique(values)
    mids = (u[1:] + u[:-1]) / 2
    return min(mids, key=lambda t: entropy_after(values, labels, t))
# %% bug best_threshold: does not weight the two sides
def best_threshold(values, labels):
    s = pd.Series(labels)
    scored = [(entropy(s[values <= t]) + entropy(s[values > t]), t) for t in np.unique(values)[:-1]]
    return min(scored)[1]
# %% bug one_r: chooses by information gain, not errors
def one_r(data, attributes, target):
    a = best_attribute(data, attributes, target)
    return {a: {v: g[target].mode()[0] for v, g in data.groupby(a)}}
# %% bug one_r: adds up error rates, not error counts
def one_r(data, attributes, target):
    err = {}
    for a in attributes:
        err[a] = sum((g != zero_r(g)).mean() for _, g in data.groupby(a)[target])
    a = min(err, key=err.get)
    return {a: make_rule(data, a, target)}
# %% bug one_r: returns the last attribute's rule under the best attribute's name
def one_r(data, attributes, target):
    fewest = math.inf
    for a in attributes:
        rule = make_rule(data, a, target)
        wrong = (data[a].map(rule) != data[target]).sum()
        if wrong < fewest:
            fewest, best = wrong, a
    return {best: rule}
# %% bug naive_bayes: counts V within the class
def naive_bayes(data, attributes, target, row):
    def score(c):
        sub = data[data[target] == c]
        return len(sub) / len(data) * math.prod((list(sub[a]).count(row[a]) + 1) / (len(sub) + len(set(sub[a]))) for a in attributes)
    return max(data[target].unique(), key=score)
# %% bug naive_bayes: leaves out the prior
def naive_bayes(data, attributes, target, row):
    scores = {}
    for c, sub in data.groupby(target):
        p = 1
        for a in attributes:
            p *= (sub[a].value_counts().get(row[a], 0) + 1) / (len(sub) + data[a].nunique())
        scores[c] = p
    return max(scores, key=scores.get)
# %% bug naive_bayes: does not smooth
def naive_bayes(data, attributes, target, row):
    scores = data[target].value_counts(normalize=True).to_dict()
    for c in scores:
        for a in attributes:
            scores[c] *= (data[data[target] == c][a] == row[a]).mean()
    return max(scores, key=scores.get)
# %% bug naive_bayes: counts an unseen value in V
def naive_bayes(data, attributes, target, row):
    results = []
    for c, sub in data.groupby(target):
        p = len(sub) / len(data)
        for a in attributes:
            V = len(set(data[a]) | {row[a]})
            p *= (Counter(sub[a])[row[a]] + 1) / (len(sub) + V)
        results.append((p, c))
    return max(results)[1]
# %% right entropy: log n less the mean log count
def entropy(labels):
    c = labels.value_counts().to_numpy()
    return np.log2(c.sum()) - c @ np.log2(c) / c.sum()
# %% right conditional_entropy: joint entropy less the attribute's
def conditional_entropy(data, attribute, target):
    return entropy(pd.Series([repr(p) for p in zip(data[attribute], data[target])])) - entropy(data[attribute])
# %% right information_gain: mutual information from counts
def information_gain(data, attribute, target):
    A, T, n = Counter(data[attribute]), Counter(data[target]), len(data)
    return sum(c / n * math.log2(c * n / A[a] / T[t]) for (a, t), c in Counter(zip(data[attribute], data[target])).items())
# %% right zero_r: a random mode
def zero_r(labels):
    return random.choice(labels.mode().tolist())
# %% right id3: stops at zero gain, with random ties
def id3(data, attributes, target):
    gains = {a: information_gain(data, a, target) for a in attributes}
    if not gains or max(gains.values()) < 1e-13:
        return data[target].mode().sample(1).iloc[0]
    a = random.choice([a for a in gains if gains[a] > max(gains.values()) - 1e-12])
    return {a: {v: id3(g, [b for b in attributes if b != a], target) for v, g in data.groupby(a)}}
# %% right id3: gives absent values a majority leaf
def id3(data, attributes, target):
    def grow(rows, left):
        majority = max(rows[target].mode())
        if not left or rows[target].nunique() == 1:
            return majority
        a = min(sorted(left, reverse=True), key=lambda a: conditional_entropy(rows, a, target))
        parts = {v: rows[rows[a] == v] for v in set(data[a])}
        return {a: {v: grow(p, left - {a}) if len(p) else majority for v, p in parts.items()}}
    return grow(data, set(attributes))
# %% right id3: a queue in place of recursion, resetting the index in place
def id3(data, attributes, target):
    data.reset_index(drop=True, inplace=True)
    top = {}
    queue = [(top, 0, data, attributes)]
    for parent, key, rows, left in queue:
        if not left or len(set(rows[target])) == 1:
            parent[key] = zero_r(rows[target])
            continue
        a = best_attribute(rows, left, target)
        parent[key] = {a: {}}
        queue += [(parent[key][a], v, g, [b for b in left if b != a]) for v, g in rows.groupby(a)]
    return top[0]
# %% right id3: removes from its own argument and passes copies down
def id3(data, attributes, target):
    if not attributes or data[target].nunique() == 1:
        return zero_r(data[target])
    attributes.sort(key=lambda a: information_gain(data, a, target))
    a = attributes.pop()
    return {a: {v: id3(g.drop(columns=[a]), attributes[:], target) for v, g in data.groupby(a)}}
# %% right predict: matches the row against the rules
def predict(tree, row, default=None):
    return next((l for c, l in tree_to_rules(tree) if all(row[a] == v for a, v in c.items())), default)
# %% right predict: recursion with a caught KeyError
def predict(tree, row, default=None):
    if not hasattr(tree, "keys"):
        return tree
    [a] = tree
    try:
        return predict(tree[a][row[a]], row, default)
    except KeyError:
        return default
# %% right tree_to_rules: a stack, and a tuple of lists
def tree_to_rules(tree):
    stack, out = [({}, tree)], []
    while stack:
        c, node = stack.pop()
        if isinstance(node, dict):
            stack += [({a: v, **c}, s) for a in node for v, s in node[a].items()]
        else:
            out.append([c, node])
    return tuple(out)
# %% right discretize: bisect, in a Series
def discretize(values, edges):
    return pd.Series([bisect.bisect_right(edges, v) for v in values], dtype=int)
# %% right discretize: a broadcast comparison
def discretize(values, edges):
    return np.less_equal.outer(edges, values).sum(axis=0)
# %% right best_threshold: a random point in a random best gap
def best_threshold(values, labels):
    u = np.unique(values)
    i = min(range(len(u) - 1), key=lambda i: (entropy_after(values, labels, u[i]), random.random()))
    t = u[i] + random.random() * (u[i + 1] - u[i])
    return t if t < u[i + 1] else u[i]
# %% right best_threshold: the float just below the next value
def best_threshold(values, labels):
    def gain(v):
        df = pd.DataFrame({"side": (values < v).astype(str), "y": labels.astype(str)})
        return information_gain(df, "side", "y")
    return np.nextafter(float(max(np.unique(values)[:0:-1], key=gain)), -np.inf)
# %% right one_r: most rows right, with the rule as a Series
def one_r(data, attributes, target):
    tables = {a: pd.crosstab(data[a].to_numpy(), data[target].to_numpy()) for a in attributes}
    a = max(reversed(attributes), key=lambda a: tables[a].max(axis=1).sum())
    return {a: tables[a].idxmax(axis=1)}
# %% right one_r: shuffles its attributes in place and overwrites by rising count
def one_r(data, attributes, target):
    random.shuffle(attributes)
    options = []
    for a in attributes:
        c = Counter(zip(data[a], data[target]))
        rule = dict(sorted(c, key=c.get))
        options.append((sum(c[p] for p in rule.items()), {a: rule}))
    return max(options, key=lambda o: o[0])[1]
# %% right naive_bayes: exact fractions and random ties
def naive_bayes(data, attributes, target, row):
    def score(c):
        sub = data[data[target] == c]
        return len(sub) * math.prod(Fraction(list(sub[a]).count(row[a]) + 1, len(sub) + len(set(data[a]))) for a in attributes)
    return max(set(data[target]), key=lambda c: (score(c), random.random()))
# %% right naive_bayes: all classes at once, normalised at each step
def naive_bayes(data, attributes, target, row):
    classes, codes, n = np.unique(data[target].to_numpy(), return_inverse=True, return_counts=True)
    p = n / n.sum()
    for a in attributes:
        hits = np.bincount(codes, weights=(data[a] == row[a]).to_numpy())
        p = p * (hits + 1) / (n + data[a].nunique())
        p /= p.sum()
    return classes[p.argmax()]
