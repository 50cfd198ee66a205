# Right answers as students write them, each followed by edits that break it.
# An edit reads "# NAME: old => new ;; old => new". NAME is the mistake to be named, or "-" for
# none: one for each exercise in the heading, unless it is the same for all.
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

# --- entropy
def entropy(labels):
    total = 0
    for count in labels.value_counts():
        p = count / len(labels)
        total -= p * math.log2(p)
    return total
# natural_logarithm: log2 => log
# logarithm_to_base_ten: log2 => log10
# forgot_the_minus: -= => +=
# one_term_only: -= p => = -p
# logarithms_not_weighted: p * math => math
# epsilon_in_the_logarithm: log2(p) => log2(p + 1e-6)
# counts_instead_of_shares: / len(labels) =>
# divides_by_the_number_of_classes: len(labels) => labels.nunique()
# two_classes_only: labels.value_counts() => labels.value_counts().head(2)
# -: labels.value_counts() => set(labels.value_counts())
# expects_yes_and_no: labels.value_counts() => labels.value_counts()[["Yes", "No"]]
# one_term_for_each_row: labels.value_counts() => labels.map(labels.value_counts())
# index_taken_for_position: labels.value_counts() => Counter(labels[i] for i in range(len(labels))).values()
# capped_at_one: log2(p) => log(p, max(2, labels.nunique()))
# rounded: return total => return round(total, 3)
# list_used_as_a_series: labels.value_counts() => list(labels).value_counts()
# method_not_called: value_counts() => value_counts
# --- conditional_entropy information_gain
def remainder(data, attribute, target):
    total = 0
    for value, labels in parts(data[attribute], data[target]).items():
        total += len(labels) / len(data) * bits(labels)
    return total

conditional_entropy = remainder

def information_gain(data, attribute, target):
    return bits(data[target]) - remainder(data, attribute, target)
# parts_added_up: len(labels) / len(data) * =>
# parts_not_weighted: len(labels) / len(data) => 1 / data[attribute].nunique()
# weighted_by_counts: / len(data) =>
# -: / len(data) => / data.size
# one_part_only: += => =
# whole_table_in_each_part: bits(labels) => bits(data[target])
# entropy_of_the_attribute: bits(labels) => bits([value])
# last_column_as_target: data[target]).items => data.iloc[:, -1]).items ;; bits(data[target]) => bits(data.iloc[:, -1])
# golf_names_written_in: data[target]).items => data["PlayGolf"]).items
# split_on_the_target conditions_on_the_target: data[attribute], data[target] => data[target], data[attribute]
# index_taken_for_position: .items(): => .items():\n        labels = data[target].loc[data.index[data[attribute] == value]]
# names_taken_for_code: .items(): => .items():\n        labels = data.query(f"{attribute} == @value")[target]
# parameter_taken_for_a_column: data[target]).items => data["target"]).items
# parameter_taken_for_a_column: data[target]).items => data.target).items
# whole_column_in_a_condition: .items(): => .items():\n        if data[attribute] == value: pass
# -: .items(): => .items():\n        labels = data[target][data[attribute].str.startswith(value)]
# -: parts(data[attribute], => parts(data[attribute].str.lower(),
# -: data[target]).items => data[target].str.lower()).items
# --- information_gain
def information_gain(data, attribute, target):
    before = bits(data[target])
    after = sum(len(p) * bits(p) for p in parts(data[attribute], data[target]).values()) / len(data)
    return before - after
# subtraction_reversed: before - after => after - before
# returns_what_remains: before - after => after
# entropies_added: before - after => before + after
# starts_from_one: before - after => 1 - after
# gain_as_a_ratio: before - after => (before - after) / bits(data[attribute])
# starts_from_the_attribute: bits(data[target]) => bits(data[attribute])
# --- zero_r
def zero_r(labels):
    return labels.value_counts().idxmax()
# rarest_label: idxmax => idxmin
# position_instead_of_label: idxmax => argmax
# count_instead_of_label: idxmax => max
# every_mode: .value_counts().idxmax() => .mode()
# largest_label: .value_counts().idxmax() => .max()
# first_label: .value_counts().idxmax() => .iloc[0]
# tie_not_handled: .value_counts().idxmax() => .mode().item()
# -: .idxmax() => [0]
# text_for_number: labels.value_counts().idxmax() => str(labels.mode()[0])
# label_with_its_count: labels.value_counts().idxmax() => Counter(labels).most_common(1)[0]
# --- id3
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
# lowest_gain: max(attributes => min(attributes
# gains_of_the_whole_table: gain(rows, a, target)) => gain(everything, a, target))
# gains_rounded: gain(rows, a, target)) => round(gain(rows, a, target), 3))
# ratio_instead_of_gain: gain(rows, a, target)) => gain(rows, a, target) / (bits([r[a] for r in rows]) or 1))
# attributes_in_list_order: gain(rows, a, target)) => 0)
# gini_instead_of_gain: bits => gini
# parts_not_weighted: len(part) / len(rows) => 1 / len(split)
# attribute_list_shared: rest = [a for a in attributes if a != best] => attributes.remove(best); rest = attributes
# recursion_never_ends: rest = [a for a in attributes if a != best] => rest = attributes
# -: rest = [a for a in attributes if a != best] => rest = attributes[1:]
# stops_too_early: rest = [a for a in attributes if a != best] => rest = []
# splits_pure_rows: if len(set(labels)) == 1 => if False
# fails_without_attributes: if not attributes => if False
# stops_too_early: if not attributes => if len(attributes) <= 1
# stops_too_early: if not attributes => if not attributes or len(rows) < 3
# stops_at_a_small_gain: if not attributes => if not attributes or max(gain(rows, a, target) for a in attributes) < 0.01
# stops_too_early: if not attributes => if not attributes or len(attributes) < len(data.columns) - 4
# leaf_is_not_the_majority: return commonest(labels) => return labels[0]
# leaf_is_not_the_majority: return commonest(labels) => return max(labels)
# leaf_is_not_the_majority: return commonest(labels) => return None
# majority_of_the_parent: return commonest(labels) => return commonest(above or labels)
# wrong_leaf_for_an_empty_branch: return commonest(above) => return commonest(data[target])
# wrong_leaf_for_an_empty_branch: return commonest(above) => return None
# leaf_is_not_a_label: return labels[0] => return labels
# -: return labels[0] => return data[target].iloc[0]
# every_column_considered: grow(everything, attributes => grow(everything, list(data.columns.drop(target))
# -: grow(everything, attributes => grow(data.drop_duplicates().to_dict("records"), attributes
# fails_without_gain: max(attributes, => max((a for a in attributes if gain(rows, a, target) > 0), default=None,
# branches_missing: for v in values}} => for v in list(values)[:2]}}
# -: [r for r in rows if => [r for r in everything if
# node_in_another_form: return {best: {v => return {v ;; values}} => values}
# --- id3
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
# index_taken_for_position: .iloc[0] => [0]
# index_taken_for_position: .iloc[0] => [0] ;; == value] => == value].reset_index(drop=True)
# index_taken_for_position: id3(data[data[best] == value] => id3(data.loc[data.index[data[best] == value]]
# names_compared_as_substrings: if a != best => if a not in best
# names_compared_as_substrings: if a != best => if best not in a
# unnamed_column_used: [a for a in attributes if a != best] => list(data.columns.drop([best, target])) ;; == value] => == value].drop(columns=best)
# dropped_name_not_found: == value] => == value].drop(best)
# result_of_remove_used: [a for a in attributes if a != best] => list(attributes).remove(best)
# --- predict
def predict(tree, row, default):
    if not isinstance(tree, dict):
        return tree
    attribute = next(iter(tree))
    if row[attribute] not in tree[attribute]:
        return default
    return predict(tree[attribute][row[attribute]], row, default)
# unseen_value_raises: if row[attribute] not in tree[attribute] => if False
# empty_label_lost: if row[attribute] not in tree[attribute] => if not tree[attribute].get(row[attribute])
# always_the_default: if row[attribute] not in tree[attribute] => if row[attribute] not in tree
# default_ignored: return default => return None
# wrong_default: return default => return "unknown"
# guesses_a_label: return default => return predict(next(iter(tree[attribute].values())), row, default)
# default_lost_on_the_way: ]], row, default) => ]], row, None)
# argument_not_passed_on: ]], row, default) => ]], row)
# recursive_answer_lost: return predict( => predict(
# one_step_only: predict(tree[attribute][row[attribute]], row, default) => tree[attribute][row[attribute]]
# -: next(iter(tree)) => next(iter(row))
# always_the_default: return tree => return default
# keys_indexed: next(iter(tree)) => tree.keys()[0]
# --- predict
def predict(tree, row, default):
    for _ in row:
        for attribute, value in row.items():
            if isinstance(tree, dict) and attribute in tree:
                tree = tree[attribute].get(value, default)
    return default if isinstance(tree, dict) else tree
# follows_the_order_of_the_row: for _ in row => if row
# follows_the_order_of_the_row: for _ in row => if row ;; default if isinstance(tree, dict) else tree => tree
# --- tree_to_rules
def tree_to_rules(tree, path=None):
    path = path or {}
    if not isinstance(tree, dict):
        return [(path, tree)]
    rules = []
    for attribute in tree:
        for value, below in tree[attribute].items():
            rules.extend(tree_to_rules(below, {**path, attribute: value}))
    return rules
# rules_nested: extend => append
# last_condition_only: **path, =>
# label_first: (path, tree) => (tree, path)
# conditions_as_a_list: (path, tree) => (list(path.items()), tree)
# conditions_reversed: attribute: value => value: attribute
# first_branch_only:     return rules =>             return rules
# first_branch_only: rules.extend( => rules = (
# conditions_shared: rules.extend( => path[attribute] = value; rules.extend( ;; {**path, attribute: value} => path
# conditions_left_over: rules.extend( => path[attribute] = value; rules.extend( ;; {**path, attribute: value} => path ;; (path, tree) => (dict(path), tree)
# leftovers_from_earlier_calls: path=None => path=None, rules=[] ;; rules = [] => pass ;; return [(path, tree)] => rules.append((path, tree)); return rules ;; rules.extend =>
# leaf_as_tree_has_no_rule: return [(path, tree)] => return [(path, tree)] if path else []
# -: return [(path, tree)] => return [(path, tree)] if tree else []
# --- discretize
def discretize(values, edges):
    return [sum(edge <= value for edge in edges) for value in values]
# edge_in_the_lower_bin: <= => <
# counts_edges_above: <= => >=
# bins_from_one: in edges) => in edges) + 1
# bins_one_too_low: in edges) => in edges) - 1
# no_top_bin: in edges => in edges[:-1]
# bins_one_too_low: in edges => in edges[1:]
# values_reordered: in values => in sorted(values)
# -: <= value => <= int(value)
# -: <= value => <= value + 1e-6
# no_top_bin: sum(edge <= value for edge in edges) => next((i for i, e in enumerate(edges) if value < e), None)
# outer_bins_missing: [sum(edge <= value for edge in edges) for value in values] => pd.cut(values, edges, labels=False)
# arguments_swapped_in_numpy: [sum(edge <= value for edge in edges) for value in values] => np.digitize(edges, values)
# --- best_threshold
def best_threshold(values, labels):
    distinct = np.unique(values)
    best, most = None, -1
    for t in distinct[:-1]:
        low, high = labels[values <= t], labels[values > t]
        gain = bits(labels) - (len(low) * bits(low) + len(high) * bits(high)) / len(labels)
        if gain > most:
            best, most = t, gain
    return best
# no_cut_without_gain: None, -1 => None, 0
# upper_side_empty: gain > most => gain >= most ;; distinct[:-1] => distinct
# skips_the_last_cut: distinct[:-1] => distinct[:-2]
# skips_the_first_cut: distinct[:-1] => distinct[1:-1]
# midpoints_of_unsorted_values: distinct[:-1] => (values[1:] + values[:-1]) / 2
# -: distinct[:-1] => np.linspace(distinct[0], distinct[-1], 5)[:-1]
# splits_with_less_than: distinct[:-1] => distinct ;; <= t => < t ;; > t => >= t
# gini_instead_of_gain: bits => gini
# sides_not_weighted: len(low) * bits(low) + len(high) * bits(high) => bits(low) + bits(high)
# -: gain > most => round(gain, 2) > round(most, 2)
# always_the_last_cut: best, most = t, gain => best = t
# gain_instead_of_threshold: return best => return most
# threshold_rounded: return best => return round(best, 2)
# labels_ignored: return best => return np.median(values)
# labels_left_unsorted: distinct = => values = np.sort(values); distinct =
# list_used_as_a_series: bits(labels) => bits(labels.value_counts())
# -: gain > most => gain > most or not best
# -: low, high = => v, y = np.unique(values), labels[np.unique(values, return_index=True)[1]]; low, high = y[v <= t], y[v > t]; _ =
# repeated_rows_dropped: distinct = => values, labels = map(np.array, zip(*set(zip(values, labels)))); distinct =
# --- best_threshold
def best_threshold(values, labels):
    order = np.argsort(values, kind="stable")
    v, y = values[order], labels[order]
    cuts = [i for i in range(1, len(v)) if v[i - 1] < v[i]]
    i = min(cuts, key=lambda i: i * bits(y[:i]) + (len(y) - i) * bits(y[i:]))
    return (v[i - 1] + v[i]) / 2
# equal_values_mishandled:  if v[i - 1] < v[i] =>
# equal_values_mishandled:  if v[i - 1] < v[i] => ;; np.argsort(values, kind="stable") => np.lexsort((labels, values))
# equal_values_mishandled:  if v[i - 1] < v[i] => ;; np.argsort(values, kind="stable") => np.lexsort((labels, -values))[::-1]
# -: v[i - 1] < v[i] => v[i - 1] < v[i] and y[i - 1] != y[i]
# splits_with_less_than: (v[i - 1] + v[i]) / 2 => v[i]
# position_instead_of_threshold: (v[i - 1] + v[i]) / 2 => i
# -: (v[i - 1] + v[i]) / 2 => (v[i - 1] + v[i]) // 2
# lowest_gain: min(cuts => max(cuts
# --- one_r
def one_r(data, attributes, target):
    best, fewest = None, math.inf
    for attribute in attributes:
        split = parts(data[attribute], data[target])
        rule = {value: commonest(labels) for value, labels in split.items()}
        errors = sum(len(labels) - labels.count(rule[v]) for v, labels in split.items())
        if errors < fewest:
            best, fewest = {attribute: rule}, errors
    return best
# most_errors: len(labels) - labels.count(rule[v]) => labels.count(rule[v])
# error_rates_combined: len(labels) - labels.count(rule[v]) => 1 - labels.count(rule[v]) / len(labels)
# gain_instead_of_errors: len(labels) - labels.count(rule[v]) => len(labels) * bits(labels)
# rarest_count_as_errors: len(labels) - labels.count(rule[v]) => min(Counter(labels).values())
# -: len(labels) - labels.count(rule[v]) => len(set(labels)) - 1
# one_losing_label_as_errors: len(labels) - labels.count(rule[v]) => min(map(labels.count, data[target]))
# one_losing_label_as_errors: len(labels) - labels.count(rule[v]) => sorted([0, *Counter(labels).values()])[-2]
# -: errors < fewest => errors < fewest or not fewest
# -: parts(data[attribute], data[target]) => parts(*data.drop_duplicates()[[attribute, target]].T.values)
# rule_shared_by_attributes: best, fewest = None, => rule, fewest = {}, ;; rule = { => rule |= {
# label_of_one_row: commonest(labels) => labels[0]
# overall_majority: commonest(labels) => commonest(data[target])
# every_column_considered: in attributes => in data.columns.drop(target)
# last_attribute: best, fewest = {attribute: rule}, errors => best = {attribute: rule}
# rule_in_another_form: {attribute: rule} => rule
# rule_of_another_attribute: {attribute: rule} => attribute ;; return best => return {best: rule}
# first_attribute:     return =>         return
# --- naive_bayes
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
# no_smoothing: (count + 1) / (size + V) => count / size
# no_prior: size / len(data) => 1
# prior_smoothed: size / len(data) => (size + 1) / (len(data) + data[target].nunique())
# denominator_not_smoothed: size + V => size
# denominator_adds_two: size + V => size + 2
# -: size + V => size + V + 1
# likelihood_out_of_all_rows: size + V => len(data) + V
# count_not_smoothed: (count + 1) => count
# missing_brackets: (count + 1) / (size + V) => count + 1 / (size + V)
# tiny_number_for_zero_counts: (count + 1) / (size + V) => (count + 1) / (size + V) if count else 1e-6
# unseen_value_skipped: (size + V) => (size + V) if row[a] in set(data[a]) else 1
# values_counted_in_the_class: set(data[a]) => set(own)
# denominator_adds_classes: set(data[a]) => set(data[target])
# unseen_value_counted: set(data[a]) => {*data[a], row[a]}
# missing_count_raises: own.count(row[a]) => dict(Counter(own))[row[a]]
# -: own.count(row[a]) => list(data[a]).count(row[a])
# -: parts(data[target], data[a])[label] => [v for b in attributes for v in parts(data[target], data[b])[label]]
# probabilities_added: *= => +=
# last_likelihood_only: *= => =
# every_key_considered: in attributes => in row
# label_that_sorts_last: max(scores, key=scores.get) => max(scores)
# score_instead_of_label: max(scores, key=scores.get) => max(scores.values())
# least_probable: max(scores => min(scores
# small_scores_blurred: scores[label] = score => scores[label] = round(score, 4)
# -: scores = {} => scores, data = {}, data.drop_duplicates()
# --- PLAY_GOLF_ENTROPY
PLAY_GOLF_ENTROPY = 0.940
# natural_logarithm: 0.940 => 0.652
# shares_rounded_early: 0.940 => 0.934
# --- PLAY_GOLF_GAINS
PLAY_GOLF_GAINS = dict(Outlook=0.247, Temp=0.029, Humidity=0.152, Windy=0.048)
# entropies_after_the_split: 0.247 => 0.694 ;; 0.029 => 0.911 ;; 0.152 => 0.788 ;; 0.048 => 0.892
# -: 0.247 => 0.25
# --- PLAY_GOLF_ROOT
PLAY_GOLF_ROOT = "Outlook"
# not_the_highest_gain: Outlook => Temp
# -: Outlook => Sunny
