"""Naming our cookies."""

import hashlib
from pathlib import Path


def cookie_name(out: Path, purpose: str) -> str:
    """Browsers share cookies between ports, so each gradebook has names of its own."""
    return f"grader-{purpose}-{hashlib.sha256(bytes(out)).hexdigest()[:8]}"
