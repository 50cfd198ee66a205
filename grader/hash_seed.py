"""The environment in which a set of strings has the same order in every process.

The judge and the runners all need it, or a course that loops over a set would draw other cases, or
expect other answers, on each run. Python reads it only as it starts.
"""

FIXED_HASH_SEED = {"PYTHONHASHSEED": "0"}
