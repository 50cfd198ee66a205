import math
import operator

euclidean_distance = math.dist


def manhattan_distance(a, b):
    return math.fsum(map(abs, map(operator.sub, a, b)))


def hamming_distance(a, b):
    return list(map(operator.eq, a, b)).count(False)
