# Invented student code. tests/samples.py describes the format.
# %% base
import math
from collections import Counter

import numpy as np
import pandas as pd

def bits(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())

def gini(labels):
    return 1 - sum((n / len(labels)) ** 2 for n in Counter(labels).values())

def commonest(labels):
    return Counter(labels).most_common(1)[0][0]

def parts(values, labels):
    pairs = list(zip(values, labels))
    return {value: [label for v, label in pairs if v == value] for value in dict(pairs)}

# %% right entropy: as students write it
def entropy(labels):
    total = 0
    for count in labels.value_counts():
        p = count / len(labels)
        total -= p * math.log2(p)
    return total
# %% edit natural_logarithm: log2 => log
# %% edit wrong_base: log2 => log10
# %% edit wrong_sign: -= => +=
# %% edit -: -= p => = -p
# %% edit logarithms_not_weighted: p * math => math
# %% edit slightly_off: log2(p) => log2(p + 1e-6)
# %% edit counts_instead_of_shares: / len(labels) =>
# %% edit divides_by_the_number_of_classes: len(labels) => labels.nunique()
# %% edit two_classes_only: labels.value_counts() => labels.value_counts().head(2)
# %% edit -: labels.value_counts() => set(labels.value_counts())
# %% edit -: labels.value_counts() => labels.value_counts()[["Yes", "No"]]
# %% edit one_term_for_each_row: labels.value_counts() => labels.map(labels.value_counts())
# %% edit -: labels.value_counts() => Counter(labels[i] for i in range(len(labels))).values()
# %% edit -: log2(p) => log(p, max(2, labels.nunique()))
# %% edit rounded: return total => return round(total, 3)
# %% edit array_as_table: labels.value_counts() => list(labels).value_counts()
# %% edit never_called: value_counts() => value_counts
# %% right conditional_entropy information_gain: as students write it
def remainder(data, attribute, target):
    total = 0
    for value, labels in parts(data[attribute], data[target]).items():
        total += len(labels) / len(data) * bits(labels)
    return total

def conditional_entropy(data, attribute, target):
    return remainder(data, attribute, target)

def information_gain(data, attribute, target):
    return bits(data[target]) - remainder(data, attribute, target)
# %% edit parts_added_up: len(labels) / len(data) * =>
# %% edit parts_not_weighted: len(labels) / len(data) => 1 / data[attribute].nunique()
# %% edit weighted_by_counts: / len(data) =>
# %% edit -: / len(data) => / data.size
# %% edit one_part_only: += => =
# %% edit whole_table_in_each_part: bits(labels) => bits(data[target])
# %% edit entropy_of_the_attribute: bits(labels) => bits([value])
# %% edit -: data[target]).items => data.iloc[:, -1]).items ;; bits(data[target]) => bits(data.iloc[:, -1])
# %% edit -: data[target]).items => data["PlayGolf"]).items
# %% edit swapped_arguments conditions_on_the_target: data[attribute], data[target] => data[target], data[attribute]
# %% edit -: .items(): => .items():\n        labels = data[target].loc[data.index[data[attribute] == value]]
# %% edit -: .items(): => .items():\n        labels = data.query(f"{attribute} == @value")[target]
# %% edit -: data[target]).items => data["target"]).items
# %% edit -: data[target]).items => data.target).items
# %% edit array_as_condition: .items(): => .items():\n        if data[attribute] == value: pass
# %% edit -: .items(): => .items():\n        labels = data[target][data[attribute].str.startswith(value)]
# %% edit -: parts(data[attribute], => parts(data[attribute].str.lower(),
# %% edit -: data[target]).items => data[target].str.lower()).items
# %% right information_gain: as students write it
def information_gain(data, attribute, target):
    before = bits(data[target])
    after = sum(len(p) * bits(p) for p in parts(data[attribute], data[target]).values()) / len(data)
    return before - after
# %% edit wrong_sign: before - after => after - before
# %% edit computes_conditional_entropy: before - after => after
# %% edit plus_for_minus: before - after => before + after
# %% edit starts_from_one: before - after => 1 - after
# %% edit gain_as_a_ratio: before - after => (before - after) / bits(data[attribute])
# %% edit starts_from_the_attribute: bits(data[target]) => bits(data[attribute])
# %% right zero_r: as students write it
def zero_r(labels):
    return labels.value_counts().idxmax()
# %% edit min_for_max: idxmax => idxmin
# %% edit position_instead_of_label: idxmax => argmax
# %% edit count_instead_of_label: idxmax => max
# %% edit every_mode: .value_counts().idxmax() => .mode()
# %% edit largest_item: .value_counts().idxmax() => .max()
# %% edit first_item: .value_counts().idxmax() => .iloc[0]
# %% edit -: .value_counts().idxmax() => .mode().item()
# %% edit -: .idxmax() => [0]
# %% edit text_for_number: labels.value_counts().idxmax() => str(labels.mode()[0])
# %% edit extra_results: labels.value_counts().idxmax() => Counter(labels).most_common(1)[0]
# %% right id3: as students write it
def gain(rows, attribute, target):
    labels = [row[target] for row in rows]
    split = parts([row[attribute] for row in rows], labels).values()
    return bits(labels) - sum(len(part) / len(rows) * bits(part) for part in split)

def id3(data, attributes, target):
    everything = data.to_dict("records")

    def grow(rows, attributes, above):
        labels = [row[target] for row in rows]
        if not rows:
            return commonest(above)
        if len(set(labels)) == 1:
            return labels[0]
        if not attributes:
            return commonest(labels)
        best = max(attributes, key=lambda a: gain(rows, a, target))
        rest = [a for a in attributes if a != best]
        values = dict.fromkeys(row[best] for row in everything)
        return {best: {v: grow([r for r in rows if r[best] == v], rest, labels) for v in values}}

    return grow(everything, attributes, [])
# %% edit lowest_gain: max(attributes => min(attributes
# %% edit gains_of_the_whole_table: gain(rows, a, target)) => gain(everything, a, target))
# %% edit gains_rounded: gain(rows, a, target)) => round(gain(rows, a, target), 3))
# %% edit ratio_instead_of_gain: gain(rows, a, target)) => gain(rows, a, target) / (bits([r[a] for r in rows]) or 1))
# %% edit attributes_in_list_order: gain(rows, a, target)) => 0)
# %% edit gini_instead_of_gain: bits => gini
# %% edit gain_not_weighted: len(part) / len(rows) => 1 / len(split)
# %% edit attribute_list_shared: rest = [a for a in attributes if a != best] => attributes.remove(best); rest = attributes
# %% edit recursion_never_ends: rest = [a for a in attributes if a != best] => rest = attributes
# %% edit -: rest = [a for a in attributes if a != best] => rest = attributes[1:]
# %% edit stops_too_early: rest = [a for a in attributes if a != best] => rest = []
# %% edit splits_pure_rows: if len(set(labels)) == 1 => if False
# %% edit fails_without_attributes: if not attributes => if False
# %% edit stops_too_early: if not attributes => if len(attributes) <= 1
# %% edit stops_too_early: if not attributes => if not attributes or len(rows) < 3
# %% edit stops_at_a_small_gain: if not attributes => if not attributes or max(gain(rows, a, target) for a in attributes) < 0.01
# %% edit stops_too_early: if not attributes => if not attributes or len(attributes) < len(data.columns) - 4
# %% edit leaf_is_not_the_majority: return commonest(labels) => return labels[0]
# %% edit leaf_is_not_the_majority: return commonest(labels) => return max(labels)
# %% edit leaf_is_not_the_majority: return commonest(labels) => return None
# %% edit majority_of_the_parent: return commonest(labels) => return commonest(above or labels)
# %% edit wrong_leaf_for_an_empty_branch: return commonest(above) => return commonest(data[target])
# %% edit wrong_leaf_for_an_empty_branch: return commonest(above) => return None
# %% edit leaf_is_not_a_label: return labels[0] => return labels
# %% edit -: return labels[0] => return data[target].iloc[0]
# %% edit unnamed_column_used: grow(everything, attributes => grow(everything, list(data.columns.drop(target))
# %% edit -: grow(everything, attributes => grow(data.drop_duplicates().to_dict("records"), attributes
# %% edit fails_without_gain: max(attributes, => max((a for a in attributes if gain(rows, a, target) > 0), default=None,
# %% edit branches_missing: for v in values}} => for v in list(values)[:2]}}
# %% edit -: [r for r in rows if => [r for r in everything if
# %% edit node_in_another_form: return {best: {v => return {v ;; values}} => values}
# %% right id3: as students write it
def id3(data, attributes, target):
    if data[target].nunique() == 1:
        return data[target].iloc[0]
    if len(attributes) == 0:
        return data[target].mode()[0]
    left = [sum(len(p) * bits(p) for p in parts(data[a], data[target]).values()) for a in attributes]
    best = attributes[np.argmin(left)]
    tree = {best: {}}
    for value in data[best].unique():
        rest = [a for a in attributes if a != best]
        tree[best][value] = id3(data[data[best] == value], rest, target)
    return tree
# %% edit index_taken_for_position: .iloc[0] => [0]
# %% edit index_taken_for_position: .iloc[0] => [0] ;; == value] => == value].reset_index(drop=True)
# %% edit -: id3(data[data[best] == value] => id3(data.loc[data.index[data[best] == value]]
# %% edit names_compared_as_substrings: if a != best => if a not in best
# %% edit names_compared_as_substrings: if a != best => if best not in a
# %% edit unnamed_column_used: [a for a in attributes if a != best] => list(data.columns.drop([best, target])) ;; == value] => == value].drop(columns=best)
# %% edit -: == value] => == value].drop(best)
# %% edit used_none: [a for a in attributes if a != best] => list(attributes).remove(best)
# %% right predict: as students write it
def predict(tree, row, default):
    if not isinstance(tree, dict):
        return tree
    attribute = next(iter(tree))
    if row[attribute] not in tree[attribute]:
        return default
    return predict(tree[attribute][row[attribute]], row, default)
# %% edit unseen_value_raises: if row[attribute] not in tree[attribute] => if False
# %% edit empty_label_lost: if row[attribute] not in tree[attribute] => if not tree[attribute].get(row[attribute])
# %% edit -: if row[attribute] not in tree[attribute] => if row[attribute] not in tree
# %% edit no_return_on_some_paths: return default => return None
# %% edit -: return default => return "unknown"
# %% edit guesses_a_label: return default => return predict(next(iter(tree[attribute].values())), row, default)
# %% edit no_return_on_some_paths: ]], row, default) => ]], row, None)
# %% edit -: ]], row, default) => ]], row)
# %% edit no_return_on_some_paths: return predict( => predict(
# %% edit wrong_kind: predict(tree[attribute][row[attribute]], row, default) => tree[attribute][row[attribute]]
# %% edit -: next(iter(tree)) => next(iter(row))
# %% edit swapped_arguments: return tree => return default
# %% edit -: next(iter(tree)) => tree.keys()[0]
# %% right predict: as students write it
def predict(tree, row, default):
    for _ in row:
        for attribute, value in row.items():
            if isinstance(tree, dict) and attribute in tree:
                tree = tree[attribute].get(value, default)
    return default if isinstance(tree, dict) else tree
# %% edit follows_the_order_of_the_row: for _ in row => if row
# %% edit follows_the_order_of_the_row: for _ in row => if row ;; default if isinstance(tree, dict) else tree => tree
# %% right tree_to_rules: as students write it
def tree_to_rules(tree, path=None):
    path = path or {}
    if not isinstance(tree, dict):
        return [(path, tree)]
    rules = []
    for attribute in tree:
        for value, below in tree[attribute].items():
            rules.extend(tree_to_rules(below, {**path, attribute: value}))
    return rules
# %% edit -: extend => append
# %% edit last_condition_only: **path, =>
# %% edit -: (path, tree) => (tree, path)
# %% edit -: (path, tree) => (list(path.items()), tree)
# %% edit conditions_reversed: attribute: value => value: attribute
# %% edit -:     return rules =>             return rules
# %% edit -: rules.extend( => rules = (
# %% edit conditions_shared: rules.extend( => path[attribute] = value; rules.extend( ;; {**path, attribute: value} => path
# %% edit conditions_left_over: rules.extend( => path[attribute] = value; rules.extend( ;; {**path, attribute: value} => path ;; (path, tree) => (dict(path), tree)
# %% edit remembers_earlier_calls: path=None => path=None, rules=[] ;; rules = [] => pass ;; return [(path, tree)] => rules.append((path, tree)); return rules ;; rules.extend =>
# %% edit -: return [(path, tree)] => return [(path, tree)] if path else []
# %% edit -: return [(path, tree)] => return [(path, tree)] if tree else []
# %% right discretize: as students write it
def discretize(values, edges):
    return [sum(edge <= value for edge in edges) for value in values]
# %% edit wrong_boundary: <= => <
# %% edit comparison_reversed: <= => >=
# %% edit off_by_one: in edges) => in edges) + 1
# %% edit off_by_one: in edges) => in edges) - 1
# %% edit no_top_bin: in edges => in edges[:-1]
# %% edit without_the_first_item: in edges => in edges[1:]
# %% edit values_sorted: in values => in sorted(values)
# %% edit -: <= value => <= int(value)
# %% edit -: <= value => <= value + 1e-6
# %% edit no_top_bin: sum(edge <= value for edge in edges) => next((i for i, e in enumerate(edges) if value < e), None)
# %% edit -: [sum(edge <= value for edge in edges) for value in values] => pd.cut(values, edges, labels=False)
# %% edit -: [sum(edge <= value for edge in edges) for value in values] => np.digitize(edges, values)
# %% right best_threshold: as students write it
def best_threshold(values, labels):
    distinct = np.unique(values)
    best, most = None, -1
    for t in distinct[:-1]:
        low, high = labels[values <= t], labels[values > t]
        gain = bits(labels) - (len(low) * bits(low) + len(high) * bits(high)) / len(labels)
        if gain > most:
            best, most = t, gain
    return best
# %% edit no_return_on_some_paths: None, -1 => None, 0
# %% edit upper_side_empty: gain > most => gain >= most ;; distinct[:-1] => distinct
# %% edit -: distinct[:-1] => distinct[:-2]
# %% edit -: distinct[:-1] => distinct[1:-1]
# %% edit midpoints_of_unsorted_values: distinct[:-1] => (values[1:] + values[:-1]) / 2
# %% edit -: distinct[:-1] => np.linspace(distinct[0], distinct[-1], 5)[:-1]
# %% edit splits_with_less_than: distinct[:-1] => distinct ;; <= t => < t ;; > t => >= t
# %% edit cut_by_gini: bits => gini
# %% edit sides_not_weighted: len(low) * bits(low) + len(high) * bits(high) => bits(low) + bits(high)
# %% edit -: gain > most => round(gain, 2) > round(most, 2)
# %% edit always_the_last_cut: best, most = t, gain => best = t
# %% edit gain_instead_of_threshold: return best => return most
# %% edit slightly_off: return best => return round(best, 2)
# %% edit labels_ignored: return best => return np.median(values)
# %% edit labels_left_unsorted: distinct = => values = np.sort(values); distinct =
# %% edit array_as_table: bits(labels) => bits(labels.value_counts())
# %% edit -: gain > most => gain > most or not best
# %% edit -: low, high = => v, y = np.unique(values), labels[np.unique(values, return_index=True)[1]]; low, high = y[v <= t], y[v > t]; _ =
# %% edit -: distinct = => values, labels = map(np.array, zip(*set(zip(values, labels)))); distinct =
# %% right best_threshold: as students write it
def best_threshold(values, labels):
    order = np.argsort(values, kind="stable")
    v, y = values[order], labels[order]
    cuts = [i for i in range(1, len(v)) if v[i - 1] < v[i]]
    i = min(cuts, key=lambda i: i * bits(y[:i]) + (len(y) - i) * bits(y[i:]))
    return (v[i - 1] + v[i]) / 2
# %% edit cuts_between_equal_values:  if v[i - 1] < v[i] =>
# %% edit cuts_between_equal_values:  if v[i - 1] < v[i] => ;; np.argsort(values, kind="stable") => np.lexsort((labels, values))
# %% edit -:  if v[i - 1] < v[i] => ;; np.argsort(values, kind="stable") => np.lexsort((labels, -values))[::-1]
# %% edit -: v[i - 1] < v[i] => v[i - 1] < v[i] and y[i - 1] != y[i]
# %% edit splits_with_less_than: (v[i - 1] + v[i]) / 2 => v[i]
# %% edit position_instead_of_threshold: (v[i - 1] + v[i]) / 2 => i
# %% edit -: (v[i - 1] + v[i]) / 2 => (v[i - 1] + v[i]) // 2
# %% edit cut_with_the_lowest_gain: min(cuts => max(cuts
# %% right one_r: as students write it
def one_r(data, attributes, target):
    best, fewest = None, math.inf
    for attribute in attributes:
        split = parts(data[attribute], data[target])
        rule = {value: commonest(labels) for value, labels in split.items()}
        errors = sum(len(labels) - labels.count(rule[v]) for v, labels in split.items())
        if errors < fewest:
            best, fewest = {attribute: rule}, errors
    return best
# %% edit test_reversed: len(labels) - labels.count(rule[v]) => labels.count(rule[v])
# %% edit error_rates_combined: len(labels) - labels.count(rule[v]) => 1 - labels.count(rule[v]) / len(labels)
# %% edit gain_instead_of_errors: len(labels) - labels.count(rule[v]) => len(labels) * bits(labels)
# %% edit rarest_count_as_errors: len(labels) - labels.count(rule[v]) => min(Counter(labels).values())
# %% edit -: len(labels) - labels.count(rule[v]) => len(set(labels)) - 1
# %% edit one_losing_label_as_errors: len(labels) - labels.count(rule[v]) => min(map(labels.count, data[target]))
# %% edit one_losing_label_as_errors: len(labels) - labels.count(rule[v]) => sorted([0, *Counter(labels).values()])[-2]
# %% edit -: errors < fewest => errors < fewest or not fewest
# %% edit -: parts(data[attribute], data[target]) => parts(*data.drop_duplicates()[[attribute, target]].T.values)
# %% edit rule_shared_by_attributes: best, fewest = None, => rule, fewest = {}, ;; rule = { => rule |= {
# %% edit label_of_one_row: commonest(labels) => labels[0]
# %% edit overall_majority: commonest(labels) => commonest(data[target])
# %% edit attributes_unused: in attributes => in data.columns.drop(target)
# %% edit last_attribute: best, fewest = {attribute: rule}, errors => best = {attribute: rule}
# %% edit attribute_left_out: {attribute: rule} => rule
# %% edit rule_of_another_attribute: {attribute: rule} => attribute ;; return best => return {best: rule}
# %% edit first_attribute:     return =>         return
# %% right naive_bayes: as students write it
def naive_bayes(data, attributes, target, row):
    scores = {}
    for label, size in Counter(data[target]).items():
        score = size / len(data)
        for a in attributes:
            own = parts(data[target], data[a])[label]
            count, V = own.count(row[a]), len(set(data[a]))
            score *= (count + 1) / (size + V)
        scores[label] = score
    return max(scores, key=scores.get)
# %% edit no_smoothing: (count + 1) / (size + V) => count / size
# %% edit no_prior: size / len(data) => 1
# %% edit prior_smoothed: size / len(data) => (size + 1) / (len(data) + data[target].nunique())
# %% edit denominator_not_smoothed: size + V => size
# %% edit denominator_adds_two: size + V => size + 2
# %% edit -: size + V => size + V + 1
# %% edit likelihood_out_of_all_rows: size + V => len(data) + V
# %% edit count_not_smoothed: (count + 1) => count
# %% edit missing_brackets: (count + 1) / (size + V) => count + 1 / (size + V)
# %% edit tiny_number_for_zero_counts: (count + 1) / (size + V) => (count + 1) / (size + V) if count else 1e-6
# %% edit unseen_value_skipped: (size + V) => (size + V) if row[a] in set(data[a]) else 1
# %% edit values_counted_in_the_class: set(data[a]) => set(own)
# %% edit denominator_adds_classes: set(data[a]) => set(data[target])
# %% edit unseen_value_counted: set(data[a]) => {*data[a], row[a]}
# %% edit missing_count_raises: own.count(row[a]) => dict(Counter(own))[row[a]]
# %% edit -: own.count(row[a]) => list(data[a]).count(row[a])
# %% edit -: parts(data[target], data[a])[label] => [v for b in attributes for v in parts(data[target], data[b])[label]]
# %% edit probabilities_added: *= => +=
# %% edit last_likelihood_only: *= => =
# %% edit -: in attributes => in row
# %% edit compared_by_value: max(scores, key=scores.get) => max(scores)
# %% edit wrong_kind: max(scores, key=scores.get) => max(scores.values())
# %% edit min_for_max: max(scores => min(scores
# %% edit -: scores[label] = score => scores[label] = round(score, 4)
# %% edit -: scores = {} => scores, data = {}, data.drop_duplicates()
# %% right PLAY_GOLF_ENTROPY: as students write it
PLAY_GOLF_ENTROPY = 0.940
# %% edit natural_logarithm: 0.940 => 0.652
# %% edit shares_rounded_early: 0.940 => 0.934
# %% right PLAY_GOLF_GAINS: as students write it
PLAY_GOLF_GAINS = dict(Outlook=0.247, Temp=0.029, Humidity=0.152, Windy=0.048)
# %% edit entropies_after_the_split: 0.247 => 0.694 ;; 0.029 => 0.911 ;; 0.152 => 0.788 ;; 0.048 => 0.892
# %% edit -: 0.247 => 0.25
# %% right PLAY_GOLF_ROOT: as students write it
PLAY_GOLF_ROOT = "Outlook"
# %% edit not_the_highest_gain: Outlook => Temp
# %% edit -: Outlook => Sunny
