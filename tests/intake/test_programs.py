"""Notebooks and modules, as they are really saved."""

import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake.limits import MAX_CELLS, MAX_OUTPUT_CHARACTERS, MB
from grader.intake.work import work_from_source
from grader.records.submission import Cell
from tests.intake.builders import DISTANCE, PNG, WORKED, notebook, work_at, write

LINES = DISTANCE.splitlines(True)
CELL = {"cell_type": "code", "source": LINES}
OLD_CELL = {"cell_type": "code", "input": LINES, "language": "python", "outputs": []}


@pytest.fixture
def read_file(tmp_path):
    return lambda name, content: work_at(write(tmp_path, {name: content}) / name)


@pytest.mark.parametrize(
    "document",
    [
        {"cells": [CELL]},
        {"cells": [{**CELL, "id": "a"}, {**CELL, "id": "a"}], "nbformat": 4, "nbformat_minor": 5},
        {"cells": [CELL], "metadata": {"kernelspec": {"name": "ir", "language": "R"}}},
        {"cells": [{**CELL, "metadata": None, "outputs": None}], "nbformat": "4"},
        {"cells": [{"source": DISTANCE, "outputs": []}], "nbformat": 9},
        {"cells": [{**CELL, "outputs": [{"data": {"application/json": float("nan")}}]}]},
        {"cells": [{**CELL, "outputs": [{"text": "half an emoji: \ud83d"}]}]},
        {"cells": [{**CELL, "source": DISTANCE.replace("\n", "\r\n")}]},
        {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [OLD_CELL]}]},
        {"worksheets": [{"cells": [{"cell_type": "code", "input": DISTANCE}]}]},
        {"nbformat": 2, "worksheets": [{"cells": [{**OLD_CELL, "input": DISTANCE.split("\n")}]}]},
        {"nbformat": 1, "cells": [{"cell_type": "code", "code": DISTANCE}]},
    ],
)
def test_old_and_irregular_notebooks_give_their_code(read_file, document):
    work = read_file("hw.ipynb", json.dumps(document))

    assert work.cells[0].kind == "code"
    assert work.cells[0].source == DISTANCE
    assert not work.flags


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_that_windows_saved_again_is_the_same_work(read_file, encoding):
    text = notebook(WORKED, ("markdown", "Größe"))

    resaved = read_file("hw.ipynb", text.replace("\n", "\r\n").encode(encoding))

    assert resaved == read_file("hw.ipynb", text)


def test_headings_and_plots_of_an_old_notebook_are_kept(read_file):
    plot = {"output_type": "display_data", "png": base64.b64encode(PNG).decode()}
    cells = [{"cell_type": "heading", "level": 2, "source": ["Hi"]}, OLD_CELL | {"outputs": [plot]}]

    work = read_file("hw.ipynb", json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}))

    assert work.cells == [Cell("markdown", "## Hi"), Cell("code", DISTANCE, images=[PNG])]


def test_saved_text_errors_and_images_are_kept(read_file):
    outputs = [
        {"output_type": "stream", "text": ["one\n", "two\n"]},
        {"data": {"image/png": base64.b64encode(PNG).decode(), "text/plain": "<Figure>"}},
        {"data": {"image/png": base64.b64encode(b"<svg onload=x>").decode(), "text/plain": "3"}},
        {"ename": "KeyError", "evalue": "'k'"},
        {"text": "x" * 9_000},
    ]

    (cell,) = read_file("hw.ipynb", notebook(WORKED, outputs=outputs)).cells

    assert cell.output.startswith("one\ntwo\n3\nKeyError: 'k'\nxxx")
    assert len(cell.output) == MAX_OUTPUT_CHARACTERS
    assert cell.images == [PNG]


def test_fifty_megabytes_of_saved_output_cost_nothing(read_file):
    log = {"output_type": "stream", "text": ["[0.1, 0.2, 0.3], " * 60 + "\n"] * 51_000}
    text = notebook(WORKED, "train()", outputs=[log])
    assert len(text) > 50 * MB

    work = read_file("hw.ipynb", text)

    assert [cell.source for cell in work.cells] == [WORKED, "train()"]
    assert not work.flags


@pytest.mark.parametrize(
    ("name", "content", "main"),
    [
        ("hw.py", notebook(WORKED), "hw.ipynb"),
        ("hw.json", notebook(WORKED), "hw.ipynb"),
        ("hw.ipynb.txt", notebook(WORKED), "hw.ipynb"),
        ("hw", notebook(WORKED), "hw.ipynb"),
        ("hw.ipynb", WORKED, "hw.py"),
        ("hw.py.txt", WORKED, "hw.py"),
    ],
)
def test_a_misnamed_file_is_graded_by_its_content(read_file, name, content, main):
    work = read_file(name, content)

    assert (work.main, work.cells[0].source) == (main, WORKED)
    assert name in work.notes[0]


@pytest.mark.parametrize(
    ("content", "source"),
    [
        (b"\xef\xbb\xbfx = 1\r\ny = 2\r\n", "x = 1\ny = 2\n"),
        (b"# coding: latin-1\nx = '\xe9'\n", "# coding: latin-1\nx = 'é'\n"),
        (b"# caf\xe9\r\nx = '\xc3\xa9'\r\n", "# caf\ufffd\nx = 'é'\n"),
        (b"# coding: nonsense\nx = 1\n", "# coding: nonsense\nx = 1\n"),
        (b"# coding: hex\nx = 1\n", "# coding: hex\nx = 1\n"),
        (b"", ""),
    ],
)
def test_a_module_is_read_as_python_reads_it_and_a_stray_byte_is_forgiven(
    read_file, content, source
):
    assert read_file("hw.py", content).cells == [Cell("code", source)]


def test_an_unresolved_merge_in_a_module_is_flagged(read_file):
    merge = "<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> main\n"

    assert "Git merge" in read_file("hw.py", merge).flags[0]
    assert not read_file("hw.py", f'notes = """\n{merge}"""').flags


def test_another_encoding_is_flagged_only_where_it_spoils_a_name(read_file):
    assert "UTF-8" in read_file("hw.py", "größe = 1".encode("cp1252")).flags[0]
    assert not read_file("hw.py", "print('Größe')  # Größe".encode("cp1252")).flags


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hw.ipynb", notebook(WORKED)[:-30], "cut off"),
        ("hw.ipynb", notebook(WORKED)[:90], "cut off"),
        ("hw.ipynb", "", "is empty"),
        ("hw.ipynb", notebook(WORKED).replace(' "meta', '<<<<<<< HEAD\n "meta'), "Git merge"),
        ("hw.ipynb", notebook(WORKED).replace('"source":', '"source"'), "damaged at line 5"),
        ("hw.ipynb", '{"rows": [1, 2]}', "not laid out as a notebook"),
        ("hw.ipynb", '{"cells": ' + "[" * 100_000, "not laid out as a notebook"),
        ("hw.ipynb", "\n\n<!DOCTYPE html><html>", "web page"),
        ("hw.ipynb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("hw.ipynb", notebook(*["1"] * (MAX_CELLS + 1)), "5,000 cells"),
        ("hw.ipynb", notebook("#" * 5 * MB), "4 MB"),
        ("hw.py", "#" * 5 * MB, "4 MB"),
        ("hw.py", b"%PDF-1.7\n", "PDF"),
        ("hw.py", WORKED.encode("utf-16"), "UTF-16"),
        ("hw.py", bytes(100), "binary"),
        ("hw.pdf", b"%PDF-1.7\n", "PDF"),
        ("hw.rar", b"Rar!", "no ZIP"),
        ("hw.png", PNG, "no notebook or Python module"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_says_why(read_file, name, content, cause):
    work = read_file(name, content)

    assert cause in work.unreadable
    assert name in work.unreadable
    assert not work.cells


def test_source_text_gives_the_same_work_as_its_file(read_file):
    for name, text in ("hw.py", WORKED + "# é\n"), ("hw.ipynb", notebook(WORKED)):
        assert work_from_source(name, text) == read_file(name, text)


KEYS = st.sampled_from("cells worksheets cell_type source input outputs data text nbformat".split())  # noqa: SIM905
JSON = st.recursive(
    st.none() | st.integers(0, 4) | st.sampled_from(["code", "heading", "x = 1\n", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.dictionaries(KEYS, JSON, max_size=4), max_size=2), st.booleans())
def test_any_json_is_either_read_or_explained(cells, is_old):
    document = {"worksheets": [{"cells": cells}]} if is_old else {"cells": cells}

    work = work_from_source("hw.ipynb", json.dumps(document))

    assert work.unreadable or len(work.cells) == len(cells)
