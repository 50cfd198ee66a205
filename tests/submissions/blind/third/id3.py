# Invented student code, written by a model from the handout alone.
# %% base
import math
import random
from collections import Counter, defaultdict
import numpy as np
import pandas as pd
PLAY_GOLF_ENTROPY = 0.940
PLAY_GOLF_GAINS = {"Outlook": 0.247, "Temp": 0.029, "Humidity": 0.152, "Windy": 0.048}
PLAY_GOLF_ROOT = "Outlook"
def entropy(labels):
    n = len(labels)
    return -sum(c / n * math.log2(c / n) for c in Counter(labels).values())
def conditional_entropy(data, attribute, target):
    return sum(len(g) / len(data) * entropy(g) for _, g in data.groupby(attribute)[target])
def information_gain(data, attribute, target):
    return entropy(data[target]) - conditional_entropy(data, attribute, target)
def zero_r(labels):
    return Counter(labels).most_common(1)[0][0]
def id3(data, attributes, target):
    if data[target].nunique() == 1 or not attributes:
        return zero_r(data[target])
    best = max(attributes, key=lambda a: information_gain(data, a, target))
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(g, rest, target) for v, g in data.groupby(best)}}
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
    return [({a: v, **c}, l) for v, sub in branches.items() for c, l in tree_to_rules(sub)]
def discretize(values, edges):
    return [sum(1 for e in edges if e <= v) for v in values]
def remainder(values, labels, t):
    left = np.asarray(values) <= t
    return sum(m.mean() * entropy(pd.Series(np.asarray(labels)[m])) for m in (left, ~left) if m.any())
def best_threshold(values, labels):
    return min(np.unique(values)[:-1], key=lambda t: remainder(values, labels, t))
def make_rule(data, a, target):
    return {v: zero_r(g) for v, g in data.groupby(a)[target]}
def one_r(data, attributes, target):
    def wrong(a):
        rule = make_rule(data, a, target)
        return sum(rule[v] != l for v, l in zip(data[a], data[target]))
    best = min(attributes, key=wrong)
    return {best: make_rule(data, best, target)}
def naive_bayes(data, attributes, target, row):
    scores = {}
    for c, g in data.groupby(target):
        scores[c] = math.log(len(g) / len(data)) + sum(
            math.log(((g[a] == row[a]).sum() + 1) / (len(g) + data[a].nunique())) for a in attributes)
    return max(scores, key=scores.get)
# %% bug entropy: natural logarithm
def entropy(labels):
    p = labels.value_counts(normalize=True)
    return -(p * np.log(p)).sum()
# %% bug entropy: assumes two classes
def entropy(labels):
    p = (labels == labels.iloc[0]).mean()
    if p == 1:
        return 0
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)
# %% bug entropy: sums over rows rather than classes
def entropy(labels):
    items, h = list(labels), 0
    for l in items:
        p = items.count(l) / len(items)
        h -= p * math.log(p, 2)
    return h
# %% bug entropy: looks rows up by index label as if by position
def entropy(labels):
    c = defaultdict(int)
    for i in range(len(labels)):
        c[labels[i]] += 1
    return sum(v / len(labels) * math.log2(len(labels) / v) for v in c.values())
# %% bug conditional_entropy: the parts are not weighted
def conditional_entropy(data, attribute, target):
    return data.groupby(attribute)[target].apply(entropy).mean()
# %% bug conditional_entropy: weights and parts are in different orders
def conditional_entropy(data, attribute, target):
    w = data[attribute].value_counts(normalize=True).values
    h = [entropy(data[data[attribute] == v][target]) for v in data[attribute].unique()]
    return np.dot(w, h)
# %% bug conditional_entropy: selects by index, wrong when it repeats
def conditional_entropy(data, attribute, target):
    h = 0
    for v in set(data[attribute]):
        idx = data.index[data[attribute] == v]
        h += len(idx) / len(data) * entropy(data.loc[idx, target])
    return h
# %% bug information_gain: starts from the attribute's entropy
def information_gain(data, attribute, target):
    before = entropy(data[attribute])
    after = conditional_entropy(data, attribute, target)
    return before - after
# %% bug information_gain: takes the last column for the target
def information_gain(data, attribute, target):
    y = data.iloc[:, -1]
    gain = entropy(y)
    for v in data[attribute].unique():
        m = (data[attribute] == v).to_numpy()
        gain -= m.mean() * entropy(y[m])
    return gain
# %% bug zero_r: returns the count rather than the label
def zero_r(labels):
    counts = labels.value_counts()
    return counts.max()
# %% bug zero_r: returns the largest label
def zero_r(labels):
    counts = {}
    for l in labels:
        counts[l] = counts.get(l, 0) + 1
    return max(counts)
# %% bug zero_r: turns integer labels into strings
def zero_r(labels):
    return str(labels.mode().iloc[0])
# %% bug id3: removes from the shared attribute list, starving other branches
def id3(data, attributes, target):
    if len(set(data[target])) == 1 or len(attributes) == 0:
        return zero_r(data[target])
    gains = [information_gain(data, a, target) for a in attributes]
    best = attributes.pop(int(np.argmax(gains)))
    tree = {best: {}}
    for v in data[best].unique():
        tree[best][v] = id3(data[data[best] == v], attributes, target)
    return tree
# %% bug id3: no case for running out of attributes
def id3(data, attributes, target):
    if data[target].nunique() == 1:
        return data[target].iloc[0]
    best = sorted((information_gain(data, a, target), a) for a in attributes)[-1][1]
    return {best: {v: id3(g, list(set(attributes) - {best}), target) for v, g in data.groupby(best)}}
# %% bug id3: with no attributes left it takes the first label, not the majority
def id3(data, attributes, target):
    classes = data[target].unique()
    if len(classes) == 1 or attributes == []:
        return classes[0]
    best = min(attributes, key=lambda a: conditional_entropy(data, a, target))
    return {best: {v: id3(g, [a for a in attributes if a != best], target) for v, g in data.groupby(best)}}
# %% bug id3: with no attributes left it takes the parent's majority
def id3(data, attributes, target, parent=None):
    if len(np.unique(data[target])) == 1:
        return data[target].iloc[0]
    here = zero_r(data[target])
    if not attributes:
        return here if parent is None else parent
    best = attributes[np.argmax([information_gain(data, a, target) for a in attributes])]
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(g, rest, target, here) for v, g in data.groupby(best)}}
# %% bug id3: ranks the attributes once, on all the rows
def id3(data, attributes, target):
    order = sorted(attributes, key=lambda a: -information_gain(data, a, target))
    def grow(rows, i):
        if i == len(order) or rows[target].nunique() == 1:
            return zero_r(rows[target])
        return {order[i]: {v: grow(g, i + 1) for v, g in rows.groupby(order[i])}}
    return grow(data, 0)
# %% bug id3: crashes when every gain is 0
def id3(data, attributes, target):
    if entropy(data[target]) == 0 or not attributes:
        return data[target].mode()[0]
    best, top = None, 0
    for a in attributes:
        g = information_gain(data, a, target)
        if g > top:
            best, top = a, g
    rest = [a for a in attributes if a != best]
    return {best: {v: id3(data[data[best] == v], rest, target) for v in set(data[best])}}
# %% bug id3: subtrees use all the remaining columns, named or not
def id3(data, attributes, target):
    if data[target].nunique() == 1 or not attributes:
        return zero_r(data[target])
    best = pd.Series({a: information_gain(data, a, target) for a in attributes}).idxmax()
    out = {}
    for v, g in data.groupby(best):
        g = g.drop(columns=best)
        out[v] = id3(g, [c for c in g.columns if c != target], target)
    return {best: out}
# %% bug predict: the recursive call's result is not returned
def predict(tree, row, default):
    if type(tree) != dict:
        return tree
    a = list(tree)[0]
    if row[a] not in tree[a]:
        return default
    sub = tree[a][row[a]]
    if type(sub) != dict:
        return sub
    predict(sub, row, default)
# %% bug predict: crashes on a tree that is one leaf
def predict(tree, row, default):
    a = next(iter(tree.keys()))
    sub = tree[a].get(row[a], default)
    return predict(sub, row, default) if isinstance(sub, dict) else sub
# %% bug predict: an empty label is taken for a missing branch
def predict(tree, row, default):
    while isinstance(tree, dict):
        a = next(iter(tree))
        tree = tree[a].get(row[a])
        if not tree:
            return default
    return tree
# %% bug predict: default is not passed down
def predict(tree, row, default=None):
    if not isinstance(tree, dict):
        return tree
    for a, branches in tree.items():
        if row[a] in branches:
            return predict(branches[row[a]], row)
    return default
# %% bug tree_to_rules: one conditions dict is shared, so deeper conditions leak to siblings
def tree_to_rules(tree):
    rules = []
    def walk(node, path):
        if not isinstance(node, dict):
            rules.append((dict(path), node))
            return
        for a in node:
            for v in node[a]:
                path[a] = v
                walk(node[a][v], path)
    walk(tree, {})
    return rules
# %% bug tree_to_rules: a mutable default keeps the rules of earlier calls
def tree_to_rules(tree, path={}, rules=[]):
    if isinstance(tree, dict):
        a = list(tree)[0]
        for v, sub in tree[a].items():
            tree_to_rules(sub, {**path, a: v}, rules)
    else:
        rules.append((dict(path), tree))
    return rules
# %% bug tree_to_rules: crashes on a tree that is one leaf
def tree_to_rules(tree):
    rules = []
    for a, branches in tree.items():
        for v, sub in branches.items():
            if isinstance(sub, dict):
                rules += [({**c, a: v}, l) for c, l in tree_to_rules(sub)]
            else:
                rules.append(({a: v}, sub))
    return rules
# %% bug discretize: a value on an edge goes in the lower bin
def discretize(values, edges):
    return pd.cut(values, [-np.inf, *edges, np.inf], labels=False)
# %% bug discretize: drops values at or beyond the last edge
def discretize(values, edges):
    bins = []
    for v in values:
        for i, e in enumerate(edges):
            if v < e:
                bins.append(i)
                break
    return bins
# %% bug best_threshold: returns None when no split gains
def best_threshold(values, labels):
    u, best, top = sorted(set(values)), None, 0
    for a, b in zip(u, u[1:]):
        gain = entropy(pd.Series(labels)) - remainder(values, labels, (a + b) / 2)
        if gain > top:
            best, top = (a + b) / 2, gain
    return best
# %% bug best_threshold: sorts the values but not the labels
def best_threshold(values, labels):
    values = np.sort(values)
    cuts = np.unique(values)[:-1]
    return cuts[np.argmin([remainder(values, labels, t) for t in cuts])]
# %% bug best_threshold: scores cuts between equal values
def best_threshold(values, labels):
    pairs = sorted(zip(values, labels))
    y, n = pd.Series([l for _, l in pairs]), len(pairs)
    i = min(range(1, n), key=lambda i: i * entropy(y.iloc[:i]) + (n - i) * entropy(y.iloc[i:]))
    return (pairs[i - 1][0] + pairs[i][0]) / 2
# %% bug best_threshold: the largest value is a candidate, leaving a side empty
def best_threshold(values, labels):
    h = entropy(pd.Series(labels))
    return max((h - remainder(values, labels, t), t) for t in set(values))[1]
# %% bug best_threshold: the two sides are not weighted
def best_threshold(values, labels):
    scores = {}
    for t in np.unique(values)[:-1]:
        scores[t] = entropy(pd.Series(labels[values <= t])) + entropy(pd.Series(labels[values > t]))
    return min(scores, key=scores.get)
# %% bug one_r: chooses by gain rather than errors
def one_r(data, attributes, target):
    gains = {a: information_gain(data, a, target) for a in attributes}
    a = max(gains, key=gains.get)
    return {a: data.groupby(a)[target].agg(zero_r).to_dict()}
# %% bug one_r: adds error rates rather than counts
def one_r(data, attributes, target):
    errors = []
    for a in attributes:
        errors.append(sum((g != zero_r(g)).mean() for _, g in data.groupby(a)[target]))
    a = attributes[np.argmin(errors)]
    return {a: make_rule(data, a, target)}
# %% bug one_r: counts the rarest class as the errors
def one_r(data, attributes, target):
    tables = {a: pd.crosstab(data[a].to_numpy(), data[target].to_numpy()) for a in attributes}
    a = min(tables, key=lambda a: tables[a].min(axis=1).sum())
    return {a: tables[a].idxmax(axis=1).to_dict()}
# %% bug naive_bayes: V is counted within the class
def naive_bayes(data, attributes, target, row):
    scores = {}
    for c in data[target].unique():
        sub = data[data[target] == c]
        scores[c] = len(sub) / len(data)
        for a in attributes:
            counts = Counter(sub[a])
            scores[c] *= (counts[row[a]] + 1) / (len(sub) + len(counts))
    return max(scores, key=scores.get)
# %% bug naive_bayes: leaves out the prior
def naive_bayes(data, attributes, target, row):
    return max((np.prod([((g[a] == row[a]).sum() + 1) / (len(g) + data[a].nunique()) for a in attributes]), c)
               for c, g in data.groupby(target))[1]
# %% bug naive_bayes: crashes on a value that a class lacks
def naive_bayes(data, attributes, target, row):
    scores = data[target].value_counts(normalize=True).to_dict()
    for c, g in data.groupby(target):
        for a in attributes:
            scores[c] *= (g[a].value_counts()[row[a]] + 1) / (len(g) + data[a].nunique())
    return max(scores, key=scores.get)
# %% bug naive_bayes: V is the number of classes
def naive_bayes(data, attributes, target, row):
    classes, best, top = Counter(data[target]), None, -1
    for c, n in classes.items():
        s = n / len(data)
        for a in attributes:
            s *= (list(zip(data[a], data[target])).count((row[a], c)) + 1) / (n + len(classes))
        if s > top:
            best, top = c, s
    return best
# %% right entropy: log n minus the mean log count
def entropy(labels):
    c = np.array(list(Counter(labels).values()))
    return (np.log(c.sum()) - (c * np.log(c)).sum() / c.sum()) / np.log(2)
# %% right entropy: mean surprise per row
def entropy(labels):
    items = list(labels)
    return np.mean([-math.log(items.count(l) / len(items), 2) for l in items])
# %% right conditional_entropy: chain rule
def conditional_entropy(data, attribute, target):
    return entropy(pd.Series([repr(p) for p in zip(data[attribute], data[target])])) - entropy(data[attribute])
# %% right information_gain: mutual information
def information_gain(data, attribute, target):
    n, A, T = len(data), Counter(data[attribute]), Counter(data[target])
    return sum(c / n * math.log2(c * n / (A[a] * T[t])) for (a, t), c in Counter(zip(data[attribute], data[target])).items())
# %% right zero_r: random mode
def zero_r(labels):
    return random.choice(labels.mode().tolist())
# %% right id3: random ties, and a leaf at zero gain
def id3(data, attributes, target):
    gains = {a: information_gain(data, a, target) for a in attributes}
    if not gains or max(gains.values()) < 1e-12:
        return random.choice(data[target].mode().tolist())
    best = random.choice([a for a in gains if gains[a] > max(gains.values()) - 1e-12])
    return {best: {v: id3(g, [a for a in gains if a != best], target) for v, g in data.groupby(best)}}
# %% right id3: majority leaves for values with no rows
def id3(data, attributes, target):
    def grow(rows, left):
        if not left or rows[target].nunique() == 1:
            return zero_r(rows[target])
        a = max(reversed(left), key=lambda a: information_gain(rows, a, target))
        out = dict.fromkeys(data[a], zero_r(rows[target]))
        for v, g in rows.groupby(a):
            out[v] = grow(g, [b for b in left if b != a])
        return {a: out}
    return grow(data, attributes)
# %% right id3: a queue rather than recursion, and resets the index in place
def id3(data, attributes, target):
    data.reset_index(drop=True, inplace=True)
    top = {}
    queue = [(top, 0, data, set(attributes))]
    for parent, key, rows, left in queue:
        if not left or rows[target].nunique() == 1:
            parent[key] = rows[target].mode().iloc[-1]
            continue
        a = min(sorted(left), key=lambda a: conditional_entropy(rows, a, target))
        parent[key] = {a: {}}
        queue += [(parent[key][a], v, g, left - {a}) for v, g in rows.groupby(a)]
    return top[0]
# %% right predict: matches the rules
def predict(tree, row, default):
    return next((l for c, l in tree_to_rules(tree) if c.items() <= row.items()), default)
# %% right predict: consumes the tree and the row
def predict(tree, row, default):
    if not isinstance(tree, dict):
        return tree
    a, branches = tree.popitem()
    return predict(branches.get(row.pop(a), default), row, default)
# %% right tree_to_rules: a stack, giving a tuple of lists
def tree_to_rules(tree):
    stack, out = [({}, tree)], []
    while stack:
        c, node = stack.pop()
        if isinstance(node, dict):
            stack += [({**c, a: v}, s) for a in node for v, s in node[a].items()]
        else:
            out.append([c, node])
    return tuple(out)
# %% right discretize: a Series indexed by the values
def discretize(values, edges):
    return pd.Series(np.digitize(values, edges), index=values)
# %% right best_threshold: a random best midpoint
def best_threshold(values, labels):
    u = np.unique(values)
    i = min(range(len(u) - 1), key=lambda i: (remainder(values, labels, u[i]), random.random()))
    mid = u[i] / 2 + u[i + 1] / 2
    return mid if u[i] <= mid < u[i + 1] else u[i]
# %% right best_threshold: the float just below the next value
def best_threshold(values, labels):
    cuts = [np.nextafter(float(v), -np.inf) for v in np.unique(values)[:0:-1]]
    return min(cuts, key=lambda t: remainder(values, labels, t))
# %% right best_threshold: one sweep with running counts
def best_threshold(values, labels):
    pairs, L, R, out = sorted(zip(values, labels)), Counter(), Counter(labels), []
    def cost(c):
        return sum(v * math.log(sum(c.values()) / v) for v in c.values() if v)
    for (v, l), (w, _) in zip(pairs, pairs[1:]):
        L[l] += 1
        R[l] -= 1
        if v != w:
            out.append((cost(L) + cost(R), v))
    return min(out)[1]
# %% right one_r: crosstab, with the rule as a Series
def one_r(data, attributes, target):
    tables = {a: pd.crosstab(data[a].to_numpy(), data[target].to_numpy()) for a in attributes}
    a = max(reversed(attributes), key=lambda a: tables[a].max(axis=1).sum())
    return {a: tables[a].idxmax(axis=1)}
# %% right one_r: shuffles attributes in place, with random ties throughout
def one_r(data, attributes, target):
    random.shuffle(attributes)
    a = max(attributes, key=lambda a: sum(g.value_counts().max() for _, g in data.groupby(a)[target]))
    return {a: {v: random.choice(g.mode().tolist()) for v, g in data.groupby(a)[target]}}
# %% right naive_bayes: exact fractions and random ties
def naive_bayes(data, attributes, target, row):
    from fractions import Fraction
    s = {c: len(g) * math.prod(Fraction(list(g[a]).count(row[a]) + 1, len(g) + len(set(data[a]))) for a in attributes)
         for c, g in data.groupby(target)}
    return random.choice([c for c in s if s[c] == max(s.values())])
# %% right naive_bayes: posterior renormalised after each attribute
def naive_bayes(data, attributes, target, row):
    classes, n = map(np.array, zip(*Counter(data[target]).items()))
    p = n / n.sum()
    for a in attributes:
        c = Counter(zip(data[target], data[a]))
        p = p * np.array([c[k, row[a]] + 1 for k in classes]) / (n + data[a].nunique())
        p /= p.sum()
    return classes[p.argmax()]
# %% right zero_r: longest run after sorting, largest label on ties
def zero_r(labels):
    from itertools import groupby
    return max((len(list(g)), l) for l, g in groupby(sorted(labels)))[1]
