"""The public cases. Grading uses others, and more of them."""

from __future__ import annotations

import numpy as np
from . import Checks, PublicCase


def is_random_split(answer: object, n: int, test_fraction: float, *seeds: int) -> bool | str:
    """Judge the result of one call, or the list of results of a call with each of the seeds."""
    import math

    results = answer if len(seeds) > 1 and isinstance(answer, list) else [answer]
    sizes = sorted({math.floor(n * test_fraction), math.ceil(n * test_fraction)})
    by_seed: dict[int, list[list[int]]] = {}
    for call, result in enumerate(results):
        seed = seeds[call]
        if not isinstance(result, list) or [type(part) for part in result] != [list, list]:
            return "the result should be a pair of sequences, (train, test)"
        train, test = result
        if not all(type(index) in (int, float) for index in train + test):
            return "both parts should hold indices, which are whole numbers"
        if sorted(train + test) != list(range(n)):
            return f"the two parts should hold each index from 0 to {n - 1} exactly once"
        if len(test) not in sizes:
            return f"the test part has size {len(test)}, expected {' or '.join(map(str, sizes))}"
        if by_seed.setdefault(seed, result) != result:
            return f"two calls with the seed {seed} gave different results"

    # A fair split can look like anything once. So each check below runs only where a fair one
    # would fail it less than once in a trillion times.
    tests = [frozenset(test) for _, test in by_seed.values()]
    smaller = min(sizes[0], n - sizes[-1])
    ways = math.comb(n, smaller)
    if len(set(tests)) == 1 and ways ** (len(tests) - 1) > 1e12:
        return "different seeds all gave the same test part"
    if len(set(tests)) < len(tests) - 1 and ways**2 > 1e12 * len(tests) ** 4:
        return "different seeds gave the same test part too often"
    if 2 * n * (1 - smaller / n) ** len(tests) < 1e-12:
        for index in range(n):
            if len({index in test for test in tests}) == 1:
                return f"the index {index} is in the same part for all {len(tests)} seeds"
    if smaller >= 10 and n >= 4 * smaller and len(tests) >= 4:
        parts = [sorted(test if len(test) < n / 2 else train) for train, test in by_seed.values()]
        steps = [{part[i] - part[i - 1] for i in range(1, len(part))} for part in parts]
        if all(len(different) <= 2 for different in steps):
            return "the indices form a block or are evenly spaced, so they are not drawn at random"
    return True


CASES = {
    'confusion_counts': [
              PublicCase('There is only one example, or there are hundreds.', seed=788037677,
                         call='confusion_counts([False], [True], True)',
                         expected='(0, 1, 0, 0)'),
              PublicCase('Every prediction is right, or every one is wrong, or a list holds only one label.', seed=792390170,
                         call='confusion_counts([1, 0, 0], [1, 0, 0], 1)',
                         expected='(1, 0, 0, 2)'),
              PublicCase('Typical inputs', seed=674448070,
                         call='confusion_counts([0, 1, 1, 1], [1, 0, 1, 0], 1)',
                         expected='(1, 1, 2, 0)'),
              PublicCase('The labels are True and False, or numbers other than 0 and 1.', seed=1555080766,
                         call='confusion_counts([-1, -1, 1, -1], [1, -1, 1, 1], -1)',
                         expected='(1, 0, 2, 1)'),
              PublicCase('There are three or more classes.', seed=1567804425,
                         call='confusion_counts([2, 1, 0, 0], [2, 2, 1, 2], 2)',
                         expected='(1, 2, 0, 1)'),
              PublicCase('The positive label is 0, False or the empty string.', seed=1538854626,
                         call='confusion_counts([False, False, True, False], [False, True, False, True], False)',
                         expected='(1, 1, 2, 0)'),
              PublicCase('The positive label is never predicted, never true, or in neither list.', seed=3027568121,
                         call='confusion_counts([False, False, True, True], [False, False, False, False], True)',
                         expected='(0, 0, 2, 2)'),
              PublicCase('The labels are strings that look alike.', seed=1593186407,
                         call="confusion_counts(['a', 'A', 'A', 'a'], ['a', 'A', 'A', 'A'], 'A')",
                         expected='(2, 1, 0, 1)'),
              PublicCase('Typical inputs', seed=1597272656,
                         call="confusion_counts(\n    ['fraud', 'fraud', 'fraud', 'honest'],\n    ['honest', 'fraud', 'honest', 'honest'],\n    'fraud',\n)",
                         expected='(1, 0, 2, 1)'),
              PublicCase('Typical inputs', seed=2973373308,
                         call="confusion_counts(\n    ['yes', 'no', 'yes', 'yes', 'no', 'no', 'yes', 'yes', 'yes', 'yes', 'yes', 'yes'],\n    ['yes', 'no', 'no', 'yes', 'yes', 'no', 'no', 'no', 'yes', 'yes', 'yes', 'no'],\n    'yes',\n)",
                         expected='(5, 1, 4, 2)'),
    ],
    'confusion_matrix': [
              PublicCase('A label is never predicted, or is predicted but never true.', seed=1020716705,
                         call='confusion_matrix([True, False], [False, False], [False, True])',
                         expected='[[1, 0], [1, 0]]'),
              PublicCase('The labels are True and False, look-alike strings, or numbers that do not start at 0.', seed=1319026866,
                         call='confusion_matrix([1, -1, 1, 1], [1, -1, -1, 1], [-1, 1])',
                         expected='[[1, 0], [1, 2]]'),
              PublicCase('`labels` is not in sorted order.', seed=1213530713,
                         call='confusion_matrix([2, 0, 2, 2], [0, 1, 2, 1], [2, 0, 1])',
                         expected='[[1, 1, 1], [0, 0, 1], [0, 0, 0]]'),
              PublicCase('`labels` holds a label that is in neither list.', seed=1242807296,
                         call='confusion_matrix([2, 0, 0, 2], [2, 0, 0, 0], [0, 1, 2])',
                         expected='[[2, 0, 0], [0, 0, 0], [1, 0, 1]]'),
              PublicCase('Typical inputs', seed=1049647352,
                         call='confusion_matrix([2, 1, 2, 1, 1], [1, 2, 0, 2, 1], [0, 1, 2])',
                         expected='[[0, 0, 0], [0, 1, 2], [1, 1, 0]]'),
              PublicCase('Only one label occurs, perhaps hundreds of times.', seed=1331473029,
                         call='confusion_matrix([5, 5, 5, 5, 5, 5], [5, 5, 5, 5, 5, 5], [5])',
                         expected='[[6]]'),
              PublicCase('Typical inputs', seed=1234659438,
                         call="confusion_matrix(\n    ['bee', 'bee', 'bee', 'bee'],\n    ['ant', 'ant', 'bee', 'ant'],\n    ['ant', 'bee'],\n)",
                         expected='[[0, 0], [3, 1]]'),
              PublicCase('Typical inputs', seed=2811824450,
                         call="confusion_matrix(\n    ['bee', 'bee', 'cat', 'cat', 'ant', 'cat'],\n    ['ant', 'ant', 'ant', 'cat', 'cat', 'bee'],\n    ['ant', 'bee', 'cat'],\n)",
                         expected='[[0, 0, 1], [2, 0, 0], [1, 1, 1]]'),
    ],
    'accuracy': [
              PublicCase('There is only one example, or there are hundreds.', seed=3022169636,
                         call='accuracy([False], [True])',
                         expected='0.0'),
              PublicCase('Typical inputs', seed=3001640143,
                         call='accuracy([0, 1, 1, 1], [0, 0, 0, 1])',
                         expected='0.5'),
              PublicCase('The labels are True and False, or numbers other than 0 and 1.', seed=3328868407,
                         call='accuracy([1, -1, -1, 1], [-1, 1, -1, -1])',
                         expected='0.25'),
              PublicCase('There are three or more classes.', seed=3349735936,
                         call='accuracy([2, 2, 0, 0, 0], [2, 1, 1, 2, 2])',
                         expected='0.2'),
              PublicCase('The labels are strings that look alike.', seed=3291233902,
                         call="accuracy(['A', 'A', 'A', 'a'], ['a', 'A', 'a', 'A'])",
                         expected='0.25'),
              PublicCase('Every prediction is right, or every one is wrong, or a list holds only one label.', seed=3051408403,
                         call="accuracy(['no', 'no', 'yes'], ['no', 'no', 'yes'])",
                         expected='1.0'),
              PublicCase('Typical inputs', seed=3320730713,
                         call="accuracy(\n    ['fraud', 'fraud', 'honest', 'fraud'],\n    ['honest', 'honest', 'fraud', 'fraud'],\n)",
                         expected='0.25'),
              PublicCase('Typical inputs', seed=736114037,
                         call="accuracy(\n    ['no', 'no', 'no', 'no', 'no', 'yes', 'yes', 'yes', 'yes', 'no'],\n    ['no', 'yes', 'no', 'yes', 'no', 'no', 'no', 'no', 'yes', 'no'],\n)",
                         expected='0.5'),
    ],
    'precision': [
              PublicCase('There is only one example, or there are hundreds.', seed=2697030242,
                         call='precision([1], [1], 1)',
                         expected='1.0'),
              PublicCase('The positive label is never predicted, never true, or in neither list.', seed=1296817952,
                         call='precision([False], [False], True)',
                         expected='0.0'),
              PublicCase('Typical inputs', seed=1057225011,
                         call='precision([1, 1, 1, 0], [0, 0, 1, 0], 1)',
                         expected='1.0'),
              PublicCase('The labels are True and False, or numbers other than 0 and 1.', seed=1266687435,
                         call='precision([1, -1, -1, -1], [1, -1, 1, 1], -1)',
                         expected='1.0'),
              PublicCase('There are three or more classes.', seed=1245870076,
                         call='precision([0, 2, 2, 2], [1, 2, 1, 2], 2)',
                         expected='1.0'),
              PublicCase('Every prediction is right, or every one is wrong, or a list holds only one label.', seed=1326276985,
                         call='precision([True, True, True, True], [False, True, False, True], True)',
                         expected='1.0'),
              PublicCase('The positive label is 0, False or the empty string.', seed=1284093207,
                         call='precision([False, True, False, False], [False, False, True, True], False)',
                         expected='0.5'),
              PublicCase('The labels are strings that look alike.', seed=1237754770,
                         call="precision(['a', 'A', 'a', 'A'], ['a', 'A', 'A', 'A'], 'A')",
                         expected='0.6666666667'),
              PublicCase('Typical inputs', seed=1208273317,
                         call="precision(\n    ['fraud', 'honest', 'fraud', 'honest'],\n    ['fraud', 'fraud', 'honest', 'fraud'],\n    'fraud',\n)",
                         expected='0.3333333333'),
              PublicCase('Typical inputs', seed=2785716361,
                         call="precision(\n    ['no', 'yes', 'yes', 'no', 'yes', 'no', 'yes', 'yes', 'no', 'no'],\n    ['no', 'yes', 'yes', 'yes', 'yes', 'yes', 'yes', 'no', 'yes', 'no'],\n    'yes',\n)",
                         expected='0.5714285714'),
    ],
    'recall': [
              PublicCase('There is only one example, or there are hundreds.', seed=1499711208,
                         call='recall([1], [0], 1)',
                         expected='0.0'),
              PublicCase('Every prediction is right, or every one is wrong, or a list holds only one label.', seed=3064974835,
                         call='recall([1, 1, 0], [1, 1, 1], 1)',
                         expected='1.0'),
              PublicCase('Typical inputs', seed=682570901,
                         call='recall([1, 1, 0, 0], [0, 1, 1, 1], 1)',
                         expected='0.5'),
              PublicCase('The labels are True and False, or numbers other than 0 and 1.', seed=1546440813,
                         call='recall([-1, -1, -1, 1], [1, -1, -1, 1], -1)',
                         expected='0.6666666667'),
              PublicCase('There are three or more classes.', seed=1575926362,
                         call='recall([2, 2, 0, 2], [2, 1, 1, 0], 2)',
                         expected='0.3333333333'),
              PublicCase('The positive label is 0, False or the empty string.', seed=1529182385,
                         call='recall([False, False, True, False], [False, True, True, True], False)',
                         expected='0.3333333333'),
              PublicCase('The positive label is never predicted, never true, or in neither list.', seed=769663504,
                         call='recall([False, False, False, False], [False, False, True, True], True)',
                         expected='0.0'),
              PublicCase('The labels are strings that look alike.', seed=1584033332,
                         call="recall(['a', 'A', 'A', 'A'], ['a', 'A', 'a', 'a'], 'A')",
                         expected='0.3333333333'),
              PublicCase('Typical inputs', seed=1604846595,
                         call="recall(\n    ['honest', 'honest', 'fraud', 'honest'],\n    ['fraud', 'fraud', 'fraud', 'honest'],\n    'fraud',\n)",
                         expected='1.0'),
              PublicCase('Typical inputs', seed=2980472111,
                         call="recall(\n    ['yes', 'no', 'no', 'yes', 'no', 'no', 'no', 'yes', 'no', 'no'],\n    ['yes', 'yes', 'no', 'no', 'no', 'yes', 'yes', 'no', 'no', 'yes'],\n    'yes',\n)",
                         expected='0.3333333333'),
    ],
    'f1_score': [
              PublicCase('There is only one example, or there are hundreds.', seed=1595236121,
                         call='f1_score([True], [True], True)',
                         expected='1.0'),
              PublicCase('The positive label is never predicted, never true, or in neither list.', seed=2996824667,
                         call='f1_score([0], [0], 1)',
                         expected='0.0'),
              PublicCase('Every prediction is right, or every one is wrong, or a list holds only one label.', seed=3353240724,
                         call='f1_score([1, 0, 1], [1, 0, 1], 1)',
                         expected='1.0'),
              PublicCase('Typical inputs', seed=3235368008,
                         call='f1_score([0, 1, 1, 1], [0, 1, 0, 0], 1)',
                         expected='0.5'),
              PublicCase('The labels are True and False, or numbers other than 0 and 1.', seed=3025414320,
                         call='f1_score([1, -1, -1, -1], [-1, 1, 1, -1], -1)',
                         expected='0.4'),
              PublicCase('The labels are strings that look alike.', seed=3054671593,
                         call="f1_score(['a', 'A', 'A', 'a'], ['A', 'A', 'a', 'A'], 'A')",
                         expected='0.4'),
              PublicCase('There are three or more classes.', seed=1536697259,
                         call='f1_score(\n    [2, 2, 0, 1, 2, 1, 1, 0, 2, 1, 3, 1],\n    [3, 2, 1, 1, 1, 1, 1, 1, 1, 2, 1, 1],\n    1,\n)',
                         expected='0.5714285714'),
              PublicCase('The positive label is 0, False or the empty string.', seed=1565778240,
                         call='f1_score(\n    [1, 1, 1, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0],\n    [0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1],\n    0,\n)',
                         expected='0.4'),
              PublicCase('Typical inputs', seed=1507761650,
                         call="f1_score(\n    ['no', 'no', 'no', 'yes', 'no', 'yes', 'yes', 'yes', 'no', 'yes'],\n    ['yes', 'yes', 'no', 'no', 'yes', 'yes', 'no', 'yes', 'yes', 'no'],\n    'yes',\n)",
                         expected='0.3636363636'),
    ],
    'train_test_split': [
              PublicCase('Typical inputs', seed=1914126635,
                         call='train_test_split(7, 0.3, 10)',
                         rule='is_random_split(answer, 7, 0.3, 10)'),
              PublicCase('Typical inputs', seed=84963773,
                         call='train_test_split(9, 0.2, 30)',
                         rule='is_random_split(answer, 9, 0.2, 30)'),
              PublicCase('Typical inputs', seed=2618892295,
                         call='train_test_split(9, 0.25, 22)',
                         rule='is_random_split(answer, 9, 0.25, 22)'),
              PublicCase('The test size needs no rounding.', seed=1943350044,
                         call='train_test_split(4, 0.5, 95)',
                         rule='is_random_split(answer, 4, 0.5, 95)'),
              PublicCase('Most of the data, or nearly all, is for testing.', seed=1905497413,
                         call='train_test_split(6, 0.6666666666666666, 27)',
                         rule='is_random_split(answer, 6, 0.6666666666666666, 27)'),
              PublicCase('The test size is below 1 before it is rounded.', seed=1884422002,
                         call='train_test_split(2, 0.1, 4)',
                         rule='is_random_split(answer, 2, 0.1, 4)'),
              PublicCase('The same seed, which may be 0, is used again after another.', seed=1964960247,
                         setup=['result1 = train_test_split(10, 0.5, 2)', 'result2 = train_test_split(10, 0.5, 72)', 'result3 = train_test_split(10, 0.5, 2)'],
                         call='[result1, result2, result3]',
                         rule='is_random_split(answer, 10, 0.5, 2, 72, 2)'),
              PublicCase('Different seeds give different random splits.', seed=1960608704,
                         setup=['result1 = train_test_split(20, 0.25, 44)', 'result2 = train_test_split(20, 0.25, 45)', 'result3 = train_test_split(20, 0.25, 46)', 'result4 = train_test_split(20, 0.25, 47)'],
                         call='[result1, result2, result3, result4]',
                         rule='is_random_split(answer, 20, 0.25, 44, 45, 46, 47)'),
              PublicCase('Over many seeds, every index is sometimes for training and sometimes for testing.', seed=2559859893,
                         setup=['result1 = train_test_split(6, 0.5, 54028)', 'result2 = train_test_split(6, 0.5, 15914)', 'result3 = train_test_split(6, 0.5, 72693)', 'result4 = train_test_split(6, 0.5, 35209)', 'result5 = train_test_split(6, 0.5, 44452)', 'result6 = train_test_split(6, 0.5, 11271)', 'result7 = train_test_split(6, 0.5, 60698)', 'result8 = train_test_split(6, 0.5, 89814)', 'result9 = train_test_split(6, 0.5, 20799)', 'result10 = train_test_split(6, 0.5, 92294)', 'result11 = train_test_split(6, 0.5, 43356)', 'result12 = train_test_split(6, 0.5, 56709)', 'result13 = train_test_split(6, 0.5, 88701)', 'result14 = train_test_split(6, 0.5, 31482)', 'result15 = train_test_split(6, 0.5, 26724)', 'result16 = train_test_split(6, 0.5, 76881)', 'result17 = train_test_split(6, 0.5, 36858)', 'result18 = train_test_split(6, 0.5, 29006)', 'result19 = train_test_split(6, 0.5, 13689)', 'result20 = train_test_split(6, 0.5, 78519)', 'result21 = train_test_split(6, 0.5, 41236)', 'result22 = train_test_split(6, 0.5, 8663)', 'result23 = train_test_split(6, 0.5, 74631)', 'result24 = train_test_split(6, 0.5, 25282)', 'result25 = train_test_split(6, 0.5, 51992)', 'result26 = train_test_split(6, 0.5, 33535)', 'result27 = train_test_split(6, 0.5, 78614)', 'result28 = train_test_split(6, 0.5, 40796)', 'result29 = train_test_split(6, 0.5, 50896)', 'result30 = train_test_split(6, 0.5, 32765)', 'result31 = train_test_split(6, 0.5, 40112)', 'result32 = train_test_split(6, 0.5, 30078)', 'result33 = train_test_split(6, 0.5, 80495)', 'result34 = train_test_split(6, 0.5, 80736)', 'result35 = train_test_split(6, 0.5, 73139)', 'result36 = train_test_split(6, 0.5, 54686)', 'result37 = train_test_split(6, 0.5, 32608)', 'result38 = train_test_split(6, 0.5, 18311)', 'result39 = train_test_split(6, 0.5, 55422)', 'result40 = train_test_split(6, 0.5, 70679)', 'result41 = train_test_split(6, 0.5, 81305)', 'result42 = train_test_split(6, 0.5, 13661)', 'result43 = train_test_split(6, 0.5, 28125)', 'result44 = train_test_split(6, 0.5, 87756)', 'result45 = train_test_split(6, 0.5, 17168)'],
                         call='[result1, result2, result3, result4, result5, result6, result7, result8, result9, result10, result11, result12, result13, result14, result15, result16, result17, result18, result19, result20, result21, result22, result23, result24, result25, result26, result27, result28, result29, result30, result31, result32, result33, result34, result35, result36, result37, result38, result39, result40, result41, result42, result43, result44, result45]',
                         rule='is_random_split(answer, 6, 0.5, 54028, 15914, 72693, 35209, 44452, 11271, 60698, 89814, 20799, 92294, 43356, 56709, 88701, 31482, 26724, 76881, 36858, 29006, 13689, 78519, 41236, 8663, 74631, 25282, 51992, 33535, 78614, 40796, 50896, 32765, 40112, 30078, 80495, 80736, 73139, 54686, 32608, 18311, 55422, 70679, 81305, 13661, 28125, 87756, 17168)'),
    ],
    'k_fold': [
              PublicCase('Typical inputs', seed=3539237785,
                         call='k_fold(4, 2)',
                         expected='[(AnyOrder([2, 3]), [0, 1]), (AnyOrder([0, 1]), [2, 3])]'),
              PublicCase('Typical inputs', seed=1023023797,
                         call='k_fold(5, 4)',
                         expected='[(AnyOrder([2, 3, 4]), [0, 1]), (AnyOrder([0, 1, 3, 4]), [2]), (AnyOrder([0, 1, 2, 4]), [3]), (AnyOrder([0, 1, 2, 3]), [4])]'),
              PublicCase('Two or more examples are left over when n is divided by k.', seed=3513823223,
                         call='k_fold(14, 4)',
                         expected='[(AnyOrder([10, 11, 12, 13, 4, 5, 6, 7, 8, 9]), [0, 1, 2, 3]), (AnyOrder([0, 1, 10, 11, 12, 13, 2, 3, 8, 9]), [4, 5, 6, 7]), (AnyOrder([0, 1, 11, 12, 13, 2, 3, 4, 5, 6, 7]), [8, 9, 10]), (AnyOrder([0, 1, 10, 2, 3, 4, 5, 6, 7, 8, 9]), [11, 12, 13])]'),
              PublicCase('One example is left over when n is divided by k.', seed=3501376960,
                         call='k_fold(10, 3)',
                         expected='[(AnyOrder([4, 5, 6, 7, 8, 9]), [0, 1, 2, 3]), (AnyOrder([0, 1, 2, 3, 7, 8, 9]), [4, 5, 6]), (AnyOrder([0, 1, 2, 3, 4, 5, 6]), [7, 8, 9])]'),
              PublicCase('k equals n.', seed=3590181701,
                         call='k_fold(6, 6)',
                         expected='[(AnyOrder([1, 2, 3, 4, 5]), [0]), (AnyOrder([0, 2, 3, 4, 5]), [1]), (AnyOrder([0, 1, 3, 4, 5]), [2]), (AnyOrder([0, 1, 2, 4, 5]), [3]), (AnyOrder([0, 1, 2, 3, 5]), [4]), (AnyOrder([0, 1, 2, 3, 4]), [5])]'),
    ],
    'cross_validate': [
              PublicCase('k equals the number of rows.', seed=2504440572,
                         setup=['f1 = lambda X_train, y_train: lambda X_test: [int(x[0]) for x in X_test]'],
                         call='cross_validate(f1, np.array([[2], [1], [1], [2]]), np.array([2, 1, 1, 3]), 4)',
                         expected='0.75'),
              PublicCase('The folds differ in size, and one is much worse than the others.', seed=2475522071,
                         setup=['f1 = lambda X_train, y_train: lambda X_test: [int(x[0]) for x in X_test]'],
                         call='cross_validate(\n    f1,\n    np.array([[0], [2], [2], [1], [2]]),\n    np.array([0, 2, 3, 2, 2]),\n    3,\n)',
                         expected='0.6666666667'),
              PublicCase('There are two features, rows repeat, and every training row matters.', seed=2416553081,
                         setup=['f1 = lambda X_train, y_train: lambda X_test: np.full(len(X_test), sum(row[-1] for row in X_train))'],
                         call='cross_validate(\n    f1,\n    np.array([[1, 2], [2, 2], [2, 1], [1, 2]]),\n    np.array([3, 3, 6, 5]),\n    3,\n)',
                         expected='1.0'),
              PublicCase('There are three classes, or the labels are True and False.', seed=3817070685,
                         setup=['f1 = lambda X_train, y_train: lambda X_test: np.where(np.ravel(X_test) > np.mean(X_train), y_train[np.argmax(X_train)], y_train[np.argmin(X_train)])'],
                         call='cross_validate(\n    f1,\n    np.array([[9.0], [1.0], [8.0], [4.0], [3.0], [5.0]]),\n    np.array([True, False, True, False, True, False]),\n    2,\n)',
                         expected='0.3333333333'),
              PublicCase('The learner remembers its training rows, so it must not be shown a test row.', seed=2446050894,
                         setup=["f1 = lambda X_train, y_train: lambda X_test: ['old' if x[0] in np.ravel(X_train) else 'new' for x in X_test]"],
                         call="cross_validate(\n    f1,\n    np.array([[1.0], [2.0], [6.0], [5.0], [7.0]]),\n    np.array(['old', 'old', 'old', 'old', 'old']),\n    2,\n)",
                         expected='0.0'),
              PublicCase('Typical inputs', seed=2454655520,
                         setup=['f1 = lambda X_train, y_train: lambda X_test: np.where(np.ravel(X_test) > np.mean(X_train), y_train[np.argmax(X_train)], y_train[np.argmin(X_train)])'],
                         call='cross_validate(\n    f1,\n    np.array([[5.0], [2.0], [8.0], [4.0], [3.0]]),\n    np.array([0, 0, 1, 1, 0]),\n    2,\n)',
                         expected='0.5833333333'),
              PublicCase('Typical inputs', seed=3846709942,
                         setup=['f1 = lambda X_train, y_train: lambda X_test: np.where(np.ravel(X_test) > np.mean(X_train), y_train[np.argmax(X_train)], y_train[np.argmin(X_train)])'],
                         call="cross_validate(\n    f1,\n    np.array([[7.0], [1.0], [4.0], [3.0]]),\n    np.array(['yes', 'no', 'no', 'no']),\n    2,\n)",
                         expected='0.75'),
              PublicCase('Typical inputs', seed=2084664076,
                         setup=['f1 = lambda X_train, y_train: lambda X_test: np.where(np.ravel(X_test) > np.mean(X_train), y_train[np.argmax(X_train)], y_train[np.argmin(X_train)])'],
                         call='cross_validate(\n    f1,\n    np.array([[12.0], [9.0], [3.0], [13.0], [4.0], [1.0], [11.0], [7.0], [0.0], [5.0], [6.0]]),\n    np.array([1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0]),\n    3,\n)',
                         expected='0.8055555556'),
    ],
}
ANSWERS = ['LOAN_ACCURACY', 'Q_ERROR_TYPES', 'Q_SCREENING', 'Q_FLAG_EVERYTHING', 'Q_F1', 'Q_SPLIT_OR_FOLDS']
WRITTEN = ['Q_ADVISE_THE_BANK']
HOMES = {}
GIVEN = []
TIMES = {}
RULES = {}
CHECKS = Checks(CASES, ANSWERS, WRITTEN, globals(), HOMES, RULES, GIVEN)
