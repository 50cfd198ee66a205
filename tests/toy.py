"""A small course with one exercise of each kind, and short limits, for tests of the framework."""

import json

from grader.intake.work import work_from_source

CONFIG = """
seed: 7
libraries: [numpy, pandas, matplotlib.pyplot]
optional_libraries: [scipy.spatial, sklearn.metrics]
limits: {cpu_seconds: 0.5, load_seconds: 2, memory_mb: 300, output_kb: 1, scratch_mb: 4}
"""

TOTAL = """
def total(values):
    return sum(values)
"""
MEAN = """
def mean(values):
    return total(values) / len(values)
"""
APPLY = """
def twice(f, x):
    return f(f(x))
"""
TALLY = """
class Tally:
    def __init__(self, start):
        self.count = start

    def add(self, amount):
        self.count += amount
        return self.count
"""
TYPED = """
DATA_MEAN = mean([float(line) for line in open("numbers.txt")])
"""
RIGHT = TOTAL + MEAN + APPLY + TALLY + TYPED
NAMES = ["total", "mean", "twice", "Tally", "DATA_MEAN"]

EXERCISES = '''
from grader import Script, exercise, typed_in
from reference import toy


@exercise(toy.total, points=4)
def total(rng, size):
    """Add up numbers."""
    return rng.uniform(1, 9, size + 1).round(3).tolist()


total.example([1.0, 2.0])


@total.edge()
def negative(rng, size):
    """Some numbers are negative."""
    return (-rng.uniform(1, 9, size)).round(3).tolist()


@total.mistake("Does your loop reach the end?")
def dropped_the_last(values):
    return sum(values[:-1])


@exercise(toy.mean, points=3)
def mean(rng, size):
    """Average numbers."""
    return rng.uniform(1, 9, size + 1).round(3).tolist()


@exercise(toy.twice, points=1)
def twice(rng, size):
    """Apply a function twice."""
    secret_step = int(rng.integers(1, 1000))
    return (lambda x: x + secret_step), int(rng.integers(1000))


@exercise(toy.Tally, points=1)
def tally(rng, size):
    """Keep a count."""
    script = Script()
    first, second = script.call(int(rng.integers(99))), script.call(0)
    for amount in rng.integers(1, 9, size).tolist():
        script.check(first.add(amount))
    script.check(second.add(1))
    return script


typed_in(toy, "DATA_MEAN", "The mean of numbers.txt", points=1)
'''

FILES = {
    "config.yaml": CONFIG,
    "reference/toy.py": RIGHT,
    "assignments/toy/assignment.yaml": "title: A toy\nbanned: [sklearn, scipy]\n",
    "assignments/toy/exercises.py": EXERCISES,
    "assignments/toy/data/numbers.txt": "1\n2\n5.5\n",
}


def notebook(*cells):
    """Return a notebook's work. A cell is code, or a pair of its type and its source."""
    cells = [cell if isinstance(cell, tuple) else ("code", cell) for cell in cells]
    content = [
        {"cell_type": kind, "source": source, "metadata": {}, "outputs": [], "execution_count": 1}
        for kind, source in cells
    ]
    document = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": content}
    return work_from_source("toy.ipynb", json.dumps(document))


def lost(graded):
    """Return the names of the exercises that lost points."""
    return [name for name in NAMES if graded[name].credit < 1]
