"""Writing a notebook that has not been run, as Jupyter would save it."""

import json
from typing import Any

JsonCell = dict[str, Any]


def json_cell(kind: str, source: str, **metadata: object) -> JsonCell:
    cell = {"cell_type": kind, "metadata": metadata, "source": source.splitlines(keepends=True)}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def notebook_file(cells: list[JsonCell], metadata: dict[str, Any]) -> bytes:
    document = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False).encode() + b"\n"
