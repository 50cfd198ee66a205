# Invented student code. tests/samples.py describes the format.
# %% base
import heapq
import math
from collections import Counter, defaultdict

import numpy as np

# %% right euclidean_distance: as students write it
def euclidean_distance(a, b):
    total = 0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
    return math.sqrt(total)
# %% edit forgot_the_root: math.sqrt(total) => total
# %% edit halved_instead_of_root: math.sqrt(total) => total ** 1/2
# %% edit rounded: math.sqrt(total) => round(math.sqrt(total), 4)
# %% edit -: math.sqrt(total) => math.sqrt(total + 1e-12)
# %% edit mean_for_sum: math.sqrt(total) => math.sqrt(total / len(a))
# %% edit only_the_last_item: total += => total =
# %% edit -: total = 0 => total = 1
# %% edit without_the_last_item: range(len(a)) => range(len(a) - 1)
# %% edit without_the_first_item: range(len(a)) => range(1, len(a))
# %% edit only_the_first_two_item: range(len(a)) => range(2)
# %% edit caret_as_power: ** 2 => ^ 2
# %% edit forgot_the_squares: ** 2 => * 2
# %% edit coordinates_added: a[i] - b[i] => a[i] + b[i]
# %% edit coordinates_cut_to_integers: a[i] - b[i] => int(a[i]) - int(b[i])
# %% edit difference_of_squares: (a[i] - b[i]) ** 2 => a[i] ** 2 - b[i] ** 2
# %% edit forgot_the_squares: (a[i] - b[i]) ** 2 => abs(a[i] - b[i])
# %% edit only_the_first_item:     return =>         return
# %% right euclidean_distance: as students write it
def euclidean_distance(a, b):
    return np.sqrt(np.sum((a - b) ** 2))
# %% edit computes_manhattan_distance: np.sqrt(np.sum( => np.sum(np.sqrt(
# %% edit square_of_the_sum: ** 2)) => ) ** 2)
# %% edit wrong_kind: np.sum =>
# %% edit forgot_the_squares: (a - b) ** 2 => a - b
# %% edit -: (a - b) ** 2 => a - b ** 2
# %% edit -: (a - b) => (np.float32(a) - np.float32(b))
# %% edit -: np.sqrt(np.sum( => np.sum(math.sqrt(
# %% edit no_such_axis: ** 2)) => ** 2, axis=1))
# %% right manhattan_distance: as students write it
def manhattan_distance(a, b):
    return np.sum(np.abs(a - b))
# %% edit forgot_the_absolute_value: np.abs =>
# %% edit forgot_the_absolute_value: np.sum(np.abs( => np.abs(np.sum(
# %% edit largest_difference: np.sum => np.max
# %% edit mean_for_total: np.sum => np.mean
# %% edit absolute_coordinates: np.abs(a - b) => np.abs(a) - np.abs(b)
# %% edit coordinates_added: a - b => a + b
# %% edit truncated: return np.sum(np.abs(a - b)) => return int(np.sum(np.abs(a - b)))
# %% edit square_root: return np.sum(np.abs(a - b)) => return np.sqrt(np.sum(np.abs(a - b)))
# %% right hamming_distance: as students write it
def hamming_distance(a, b):
    return sum(p != q for p, q in zip(a, b))
# %% edit counts_matches: != => ==
# %% edit mean_for_total: zip(a, b)) => zip(a, b)) / len(a)
# %% edit adds_up_the_differences: p != q => abs(p - q)
# %% edit -: p != q => p - q != 0
# %% edit every_position_differs: p != q => p is not q
# %% edit -: p != q => p > q
# %% edit compares_as_sets: p != q => p not in b
# %% edit -: p != q => str(p).lower() != str(q).lower()
# %% edit close_taken_for_equal: p != q => p != q if isinstance(p, str) else not np.isclose(p, q)
# %% edit -: zip(a, b) => zip(sorted(a), sorted(b))
# %% edit -: zip(a, b) => zip("".join(map(str, a)), "".join(map(str, b)))
# %% edit -: p != q => str(p) != str(q)
# %% right standardize: as students write it
def standardize(X_train, X_test):
    mu = X_train.mean(axis=0)
    sd = X_train.std(axis=0)
    sd[sd == 0] = 1
    return (X_train - mu) / sd, (X_test - mu) / sd
# %% edit not_finite: sd[sd == 0] = 1 => pass
# %% edit epsilon_in_the_deviation: sd[sd == 0] = 1 => sd += 1e-8
# %% edit epsilon_in_the_deviation: sd[sd == 0] = 1 => sd[sd == 0] = 1e-9
# %% edit -: sd[sd == 0] = 1 => sd[sd < 1e-6] = 1
# %% edit small_deviations_replaced: sd[sd == 0] = 1 => sd = np.maximum(sd, 1)
# %% edit -: sd[sd == 0] = 1 => sd = sd if sd.all() else 1
# %% edit array_as_condition: sd[sd == 0] = 1 => sd = 1 if sd == 0 else sd
# %% edit -: sd[sd == 0] = 1 => mu[sd == 0] = 0; sd[sd == 0] = 1
# %% edit constant_column_zeroed: sd[sd == 0] = 1 => sd[sd == 0] = np.inf
# %% edit sample_deviation: std(axis=0) => std(axis=0, ddof=1)
# %% edit variance_for_deviation: .std( => .var(
# %% edit own_statistics_for_the_test_set: (X_test - mu) / sd => (X_test - X_test.mean(axis=0)) / X_test.std(axis=0)
# %% edit unchanged_test_set: (X_test - mu) / sd => X_test
# %% edit statistics_of_the_whole_matrix: X_train.mean(axis=0) => X_train.mean()
# %% edit statistics_of_both_sets: X_train. => np.vstack([X_train, X_test]).
# %% edit wrong_axis: axis=0 => axis=1
# %% edit swapped_results: (X_train - mu) / sd, (X_test - mu) / sd => (X_test - mu) / sd, (X_train - mu) / sd
# %% edit missing_brackets: (X_train - mu) / sd, (X_test - mu) / sd => X_train - mu / sd, X_test - mu / sd
# %% edit deviation_without_the_mean: X_train.std(axis=0) => np.sqrt((X_train ** 2).mean(axis=0))
# %% edit squares_not_averaged: X_train.std(axis=0) => np.linalg.norm(X_train - mu, axis=0)
# %% edit absolute_value: (X_train - mu) / sd, (X_test - mu) / sd => abs(X_train - mu) / sd, abs(X_test - mu) / sd
# %% right knn_classify knn_regress weighted_knn_classify: as students write it
def measure(X, x, metric):
    if metric == "manhattan":
        return np.abs(X - x).sum(axis=1)
    if metric == "hamming":
        return (X != x).sum(axis=1)
    return np.sqrt(((X - x) ** 2).sum(axis=1))

def nearest(X, x, k, metric):
    d = measure(X, x, metric)
    rows = np.argsort(d, kind="stable")[:k]
    return rows, d[rows]

def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    rows, _ = nearest(X_train, x, k, metric)
    return Counter(y_train[rows]).most_common(1)[0][0]

def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    rows, _ = nearest(X_train, x, k, metric)
    return y_train[rows].mean()

def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    rows, d = nearest(X_train, x, k, metric)
    votes = defaultdict(float)
    for label, weight in zip(y_train[rows], d == 0 if 0 in d else 1 / d):
        votes[label] += weight
    return max(votes, key=votes.get)
# %% edit farthest_neighbours: [:k] => [-k:]
# %% edit one_neighbour_too_many: [:k] => [:k + 1]
# %% edit one_neighbour_too_few: [:k] => [:k - 1]
# %% edit skips_the_nearest: [:k] => [1:k + 1]
# %% edit k_ignored: [:k] => [:3]
# %% edit every_row_is_a_neighbour: [:k] =>
# %% edit -: np.argsort(d, kind="stable")[:k] => np.argpartition(d, k)[:k]
# %% edit keeps_every_tied_row: np.argsort(d, kind="stable")[:k] => np.flatnonzero(d <= np.sort(d)[k - 1])
# %% edit same_row_found_again: np.argsort(d, kind="stable")[:k] => [list(d).index(v) for v in sorted(d)[:k]]
# %% edit one_row_for_each_distance: np.argsort(d, kind="stable")[:k] => np.unique(d, return_index=True)[1][:k]
# %% edit skips_exact_matches: np.argsort(d, kind="stable")[:k] => [i for i in np.argsort(d) if d[i] > 0][:k]
# %% edit -: argsort(d, => argsort(d.round(3),
# %% edit distances_cut_to_integers distances_cut_to_integers -: argsort(d, => argsort(d.astype(int),
# %% edit metric_ignored: measure(X, x, metric)\n => measure(X, x, "euclidean")\n
# %% edit -: measure(X, x, metric)\n => measure(np.float32(X), np.float32(x), metric)\n
# %% edit two_features_only: measure(X, x, metric)\n => measure(X[:, :2], x[:2], metric)\n
# %% edit manhattan_for_euclidean: metric="euclidean" => metric="manhattan"
# %% edit wrong_signature: metric="euclidean" => metric
# %% edit -: "hamming" => "Hamming"
# %% edit hamming_counts_matches: X != x => X == x
# %% edit signs_kept signs_kept -: np.abs(X - x) => (X - x)
# %% edit -: np.abs(X - x).sum => np.abs(X - x).max
# %% edit summed_down_the_columns: axis=1 => axis=0
# %% edit first_item: .sum(axis=1) => .sum() ;; d[rows] => np.ravel(d)[rows]
# %% edit -: d[rows] => list(d)[rows]
# %% edit index_array_of_another_type: np.argsort(d, kind="stable") => np.sort(d * 1.0)
# %% edit without_the_first_row without_the_first_row -: np.argsort(d, kind="stable")[:k] => np.argsort(d[1:])[:k] + 1
# %% edit skips_the_last_feature: measure(X, x, metric)\n => measure(X[:, :-1], x[:-1], metric)\n
# %% edit only_the_kth: [:k] => [k - 1:k]
# %% right knn_classify: as students write it
DISTANCES = {
    "euclidean": math.dist,
    "manhattan": lambda a, b: sum(abs(a - b)),
    "hamming": lambda a, b: sum(a != b),
}

def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    pairs = [(DISTANCES[metric](row, x), label) for row, label in zip(X_train, y_train)]
    labels = [label for _, label in sorted(pairs)[:k]]
    votes = Counter(labels)
    return max(votes, key=votes.get)
# %% edit largest_label: max(votes, key=votes.get) => max(votes)
# %% edit fewest_votes: max(votes, key=votes.get) => min(votes, key=votes.get)
# %% edit votes_instead_of_label: max(votes, key=votes.get) => max(votes.values())
# %% edit only_the_nearest: max(votes, key=votes.get) => labels[0]
# %% edit extra_results: max(votes, key=votes.get) => votes.most_common(1)[0]
# %% edit label_in_a_container: max(votes, key=votes.get) => votes.most_common(1)
# %% edit labels_used_as_numbers: max(votes, key=votes.get) => np.bincount(labels).argmax()
# %% edit position_instead_of_label: max(votes, key=votes.get) => np.unique(labels, return_counts=True)[1].argmax()
# %% edit text_for_number: max(votes, key=votes.get) => str(max(votes, key=votes.get))
# %% edit labels_used_as_numbers: max(votes, key=votes.get) => int(max(votes, key=votes.get))
# %% edit no_return_on_some_paths: max(votes, key=votes.get) => max(votes, key=votes.get) or None
# %% edit two_classes_only: max(votes, key=votes.get) => max(np.unique(y_train)[:2], key=labels.count)
# %% edit needs_an_absolute_majority: max(votes, key=votes.get) => next((c for c in votes if votes[c] > k / 2), None)
# %% edit needs_an_absolute_majority: max(votes, key=votes.get) => next((c for c in votes if votes[c] > k / 2), labels[0])
# %% edit label_in_a_container: max(votes, key=votes.get) => [c for c in votes if votes[c] == max(votes.values())]
# %% edit tie_goes_to_an_outsider: return max => return labels[0] if list(votes.values()).count(max(votes.values())) > 1 else max
# %% edit no_answer_to_a_tie: return max => return "tie" if list(votes.values()).count(max(votes.values())) > 1 else max
# %% edit every_row_is_a_neighbour: Counter(labels) => Counter(y_train)
# %% edit only_the_nearest: Counter(labels) => dict.fromkeys(labels, 1)
# %% edit labels_left_unsorted: sorted(pairs) => pairs
# %% edit -: sorted(pairs) => sorted(set(pairs))
# %% edit one_row_for_each_distance: sorted(pairs) => sorted(dict(pairs).items())
# %% edit sorted_by_label: sorted(pairs) => sorted(pairs, key=lambda pair: pair[1])
# %% edit farthest_neighbours: sorted(pairs) => sorted(pairs, reverse=True)
# %% edit -: "hamming": lambda a, b: sum(a != b), =>
# %% edit distances_sorted_as_text: sorted(pairs) => sorted(np.array(pairs).tolist())
# %% edit -: Counter(labels) => Counter(np.array(labels, dtype="U1" if y_train.dtype.kind == "U" else int))
# %% edit array_as_list: Counter(labels) => {c: np.array(labels).count(c) for c in labels}
# %% edit unhashable_key: Counter(labels) => Counter([np.array(labels)])
# %% right knn_classify: as students write it
def knn_classify(X_train, y_train, x, k, metric="euclidean"):
    order = {"euclidean": 2, "manhattan": 1, "hamming": 0}[metric]
    d = [np.linalg.norm(row - x, order) for row in X_train]
    labels = []
    for _ in range(k):
        i = d.index(min(d))
        labels.append(y_train[i])
        d[i] = math.inf
    return max(set(labels), key=labels.count)
# %% edit -: math.inf => 999999
# %% edit -: math.inf => 1e18
# %% edit rows_shift_after_removal: d[i] = math.inf => d.pop(i)
# %% edit only_the_nearest: d[i] = math.inf => pass
# %% right knn_regress: as students write it
def knn_regress(X_train, y_train, x, k, metric="euclidean"):
    order = {"euclidean": 2, "manhattan": 1, "hamming": 0}[metric]
    d = np.linalg.norm(X_train - x, order, axis=1)
    rows = heapq.nsmallest(k, range(len(d)), key=d.__getitem__)
    return sum(y_train[rows]) / k
# %% edit total_for_mean: / k =>
# %% edit rounded_down: / k => // k
# %% edit divides_by_n: / k => / len(y_train)
# %% edit divided_by_one_less: / k => / (k - 1)
# %% edit median_for_mean: sum(y_train[rows]) / k => np.median(y_train[rows])
# %% edit rounded: sum(y_train[rows]) / k => round(sum(y_train[rows]) / k, 4)
# %% edit repeated_labels_dropped: sum(y_train[rows]) / k => np.mean(np.unique(y_train[rows]))
# %% edit mean_is_weighted: sum(y_train[rows]) / k => np.average(y_train[rows], weights=1 / (d[rows] + 1e-9))
# %% edit computes_knn_classify: sum(y_train[rows]) / k => Counter(y_train[rows]).most_common(1)[0][0]
# %% edit mean_of_distances: y_train[rows] => d[rows]
# %% edit labels_left_unsorted: y_train[rows] => y_train[:k]
# %% right weighted_knn_classify: as students write it
def weighted_knn_classify(X_train, y_train, x, k, metric="euclidean"):
    order = {"euclidean": 2, "manhattan": 1, "hamming": 0}[metric]
    d = np.linalg.norm(X_train - x, order, axis=1)
    rows = np.argsort(d)[:k]
    exact = [y_train[i] for i in rows if d[i] == 0]
    if exact:
        return Counter(exact).most_common(1)[0][0]
    votes = defaultdict(float)
    for i in rows:
        votes[y_train[i]] += 1 / d[i]
    return max(votes, key=votes.get)
# %% edit votes_not_weighted: 1 / d[i] => 1
# %% edit weight_is_the_distance: 1 / d[i] => d[i]
# %% edit weight_is_the_distance: 1 / d[i] => math.sqrt(d[i])
# %% edit weight_falls_with_the_square: 1 / d[i] => 1 / d[i] ** 2
# %% edit weight_falls_with_the_root: 1 / d[i] => 1 / math.sqrt(d[i])
# %% edit one_added_to_distances: 1 / d[i] => 1 / (1 + d[i])
# %% edit epsilon_added_to_distances: 1 / d[i] => 1 / (d[i] + 1e-5)
# %% edit epsilon_added_to_distances: 1 / d[i] => 1 / (d[i] + 1e-10)
# %% edit epsilon_added_to_distances: 1 / d[i] => 1 / (d[i] + 1e-12)
# %% edit weights_fall_exponentially: 1 / d[i] => math.exp(-d[i])
# %% edit -: 1 / d[i] => 1 // d[i]
# %% edit weights_ignore_the_metric: 1 / d[i] => 1 / math.dist(X_train[i], x)
# %% edit weights_of_other_rows: 1 / d[i] => 1 / d[list(rows).index(i)]
# %% edit weights_overwritten: += => =
# %% edit exact_matches_do_not_vote: if exact: => if False:
# %% edit -: if exact: => if False: ;; 1 / d[i] => 1 / float(d[i])
# %% edit epsilon_added_to_distances: if exact: => if False: ;; 1 / d[i] => 1 / (d[i] + 1e-9)
# %% edit -: if exact: => if False: ;; 1 / d[i] => 1 / max(d[i], 1e-9)
# %% edit -: if exact: => if False: ;; 1 / d[i] => 1 / d[i] if d[i] else 0
# %% edit -: if exact: => if False: ;; 1 / d[i] => 1 / d[i] if d[i] else 1
# %% edit -: if exact: => if False: ;; 1 / d[i] => 1 / d[i] if d[i] else 1e6
# %% edit exact_matches_do_not_vote: Counter(exact).most_common(1)[0][0] => exact[0]
# %% edit -: Counter(exact) => Counter(y_train[rows])
# %% edit epsilon_added_to_distances: d[i] == 0 => d[i] < 1e-6
# %% edit largest_label: max(votes, key=votes.get) => max(votes)
# %% edit fewest_votes: max(votes, key=votes.get) => min(votes, key=votes.get)
# %% edit weights_averaged: key=votes.get => key=lambda c: votes[c] / list(y_train[rows]).count(c)
# %% edit distances_added_before_inverting: += 1 / d[i] => += d[i] ;; max(votes => min(votes
# %% edit weight_falls_with_the_square:     rows = np =>     d = d ** order if order else d\n    rows = np
# %% right voronoi_cells: as students write it
def voronoi_cells(X_train, points):
    cells = []
    for point in points:
        best, least = None, math.inf
        for i in range(len(X_train)):
            d = np.linalg.norm(X_train[i] - point)
            if d < least:
                best, least = i, d
        cells.append(best)
    return cells
# %% edit -: math.inf => 1e9
# %% edit -: None, math.inf => 0, 999999
# %% edit manhattan_cells: - point) => - point, 1)
# %% edit -: - point) => - point).round(2)
# %% edit only_the_first_two_column: X_train[i] - point => X_train[i, :2] - point[:2]
# %% edit least_distance_never_updated: best, least = i, d => best = i
# %% edit distances_instead_of_indices: append(best) => append(least)
# %% edit off_by_one: append(best) => append(best + 1)
# %% edit points_instead_of_indices: append(best) => append(X_train[best])
# %% edit -: range(len(X_train)) => range(1, len(X_train))
# %% edit without_the_last_row: range(len(X_train)) => range(len(X_train) - 1)
# %% edit -: if d < least => if 0 < d < least
# %% edit only_the_first_row:     return =>         return
# %% edit best_distance_carries_over: cells = [] => cells, best, least = [], None, math.inf ;; best, least = None, math.inf => pass
# %% right voronoi_cells: as students write it
def voronoi_cells(X_train, points):
    d = np.linalg.norm(points[:, None] - X_train[None], axis=2)
    return d.argmin(axis=1)
# %% edit max_for_min: argmin => argmax
# %% edit swapped_arguments: axis=1 => axis=0
# %% edit -: d.argmin(axis=1) => np.nonzero(d == d.min(axis=1, keepdims=True))[1]
# %% edit -: X_train[None] => np.unique(X_train, axis=0)[None]
# %% edit wrapped_items: d.argmin(axis=1) => d.argsort(axis=1)[:, :1]
# %% edit wrong_kind: d.argmin(axis=1) => d.argmin()
# %% edit -: points[:, None] - X_train[None], axis=2 => (points - X_train)[None], axis=2
# %% right LABEL_A LABEL_B: as students write it
LABEL_A, LABEL_B = "-", "+"
# %% edit miscounted_neighbours: "-", "+" => "+", "-"
# %% edit -: "-", "+" => -1, 1
