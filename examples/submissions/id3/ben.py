import math


def entropy(labels):
    result = 0
    for label in set(labels):
        p = list(labels).count(label) / len(labels)
        result -= p * math.log(p)
    return result


def conditional_entropy(data, attribute, target):
    result = 0
    for value in set(data[attribute]):
        part = data[data[attribute] == value]
        result += len(part) / len(data) * entropy(part[target])
    return result


def information_gain(data, attribute, target):
    before = entropy(data[target])
    after = conditional_entropy(data, attribute, target)
    return before - after


def zero_r(labels):
    return max(list(labels), key=list(labels).count)


def id3(data, attributes, target):
    if len(set(data[target])) == 1 or len(attributes) == 0:
        return zero_r(data[target])
    gains = [information_gain(data, a, target) for a in attributes]
    best = attributes[gains.index(max(gains))]
    attributes.remove(best)
    tree = {best: {}}
    for value in sorted(set(data[best])):
        tree[best][value] = id3(data[data[best] == value], attributes, target)
    return tree


def predict(tree, row, default):
    if type(tree) != dict:
        return tree
    attribute = list(tree)[0]
    return predict(tree[attribute][row[attribute]], row, default)


def discretize(values, edges):
    return [len([e for e in edges if e < v]) for v in values]


PLAY_GOLF_ENTROPY = 0.652
PLAY_GOLF_GAINS = {"Outlook": 0.171, "Temp": 0.020, "Humidity": 0.105, "Windy": 0.033}
PLAY_GOLF_ROOT = "Outlook"
Q_GREEDY = ["a", "b"]
Q_ENTROPY = {"two_even": "c", "one_class": "a", "three_even": "d", "two_uneven": "b"}
Q_MOST_GAIN = 1
Q_DISCRETIZE = "d"
Q_RULES = "a"
Q_BASELINES = "b"
Q_GREEDY_FAILS = "Each switch gains half a bit, so ID3 picks either and finds the best tree."
