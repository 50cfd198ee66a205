"""A library's function is run by the runner, wherever the library was installed."""

import importlib
import sys

import pytest

from grader.execution.copies import name_in_library


@pytest.mark.parametrize(
    ("folder", "name"),
    [("site-packages", "reader:read"), ("dist-packages", "reader:read"), ("course", None)],
)
def test_only_an_installed_function_is_sent_by_name(tmp_path, monkeypatch, folder, name):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "reader.py").write_text("def read(path): ...")
    monkeypatch.syspath_prepend(tmp_path / folder)
    try:
        assert name_in_library(importlib.import_module("reader").read) == name
    finally:
        del sys.modules["reader"]
