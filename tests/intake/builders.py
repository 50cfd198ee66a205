"""Small submissions, as folders or as ZIPs, for a course of two assignments."""

import io
import json
import zipfile

from grader.intake.collect import collect
from grader.intake.work import read_work

NAMES = {"knn": ["distance", "classify", "LABEL", "Q_KINDS", "Q_WHY"], "id3": ["entropy", "id3"]}

DISTANCE = "def distance(a, b):\n    return abs(a - b)\n"
CLASSIFY = "def classify(x):\n    return x > 0\n"
WORKED = DISTANCE + CLASSIFY
TREE = "def entropy(labels):\n    return 1.0\n"
TEMPLATE = '''
def distance(
    a: float, b: float
) -> float:
    """Return the distance.

Never below 0.
    """
    raise NotImplementedError


def classify(x):
    # Your code here.
    raise NotImplementedError()


LABEL = None  # "+" or "-"
Q_KINDS = {  # For each, one of "a", "b".
    'spam': None,
    'digits': None,
}
Q_WHY = """
*Write your answer here.*
"""
'''
UNANSWERED = ("markdown", "### Your answer (Q_WHY)\n\n*Write your answer here.*")
ANSWERED = ("markdown", "### Your answer (Q_WHY)\n\nBecause scales differ.")
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def notebook(*cells, outputs=(), **top):
    """Return a notebook's text. A cell is code, or a pair of its type and its source."""
    pairs = [cell if isinstance(cell, tuple) else ("code", cell) for cell in cells]
    saved = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in pairs]
    saved[-1]["outputs"] = list(outputs)
    return json.dumps({"cells": saved, "metadata": {}, "nbformat": 4, **top}, indent=1)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(root, files):
    """Write `{path: content}` below a folder. A path that ends in "/" is an empty folder."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if name.endswith("/"):
            (root / name).mkdir(parents=True)
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def work_at(path):
    return read_work(path, "knn", lambda: NAMES["knn"])


def collected(path, chosen=None, recognisers=(), ignore=(), roster=()):
    loaders = {name: names.copy for name, names in NAMES.items()}
    return collect(path, loaders, chosen, recognisers, ignore, enrolled=lambda: {*roster})
