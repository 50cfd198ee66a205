"""Which of a student's files is graded, with what beside it."""

import base64

import pytest

from grader.intake.limits import MB
from grader.intake.work import read_work
from tests.intake.builders import (
    ANSWERED,
    CLASSIFY,
    DISTANCE,
    PNG,
    TEMPLATE,
    UNANSWERED,
    WORKED,
    notebook,
    zipped,
)

BLANK = notebook(TEMPLATE, UNANSWERED)
RELEASED = {
    "knn.py": TEMPLATE,
    "knn.ipynb": BLANK,
    "handout.md": "Answer Q_WHY.",
    "test_knn.py": "import knn",
    "knn_checks/__init__.py": "",
    "knn_checks/compare.py": WORKED,
    "points.csv": "1,2\n",
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("knn.py", DISTANCE + TEMPLATE),
        ("knn.ipynb", notebook(TEMPLATE, DISTANCE, UNANSWERED)),
        ("knn.ipynb", notebook(TEMPLATE, ANSWERED)),
        ("knn.py", TEMPLATE.replace("'spam': None", "'spam': 'a'")),
        ("knn.py", TEMPLATE.replace("*Write your answer here.*", "Scales differ.")),
        ("knn.py", "def distance(a, b)\n    return (a -\n"),
        ("hw1 (2).ipynb", notebook("%matplotlib inline", WORKED)),
        ("宿題.py", WORKED),
    ],
    ids=range(8),
)
def test_the_file_that_was_worked_on_is_graded_among_the_released_ones(read, name, content):
    work = read({**RELEASED, name: content})

    assert work.main == name
    assert list(work.files) == ["points.csv"]
    assert not work.flags


def test_an_untouched_template_is_graded_without_a_flag(read):
    work = read(RELEASED)

    assert (work.main, work.flags, work.unreadable) == ("knn.ipynb", [], None)


@pytest.mark.parametrize("line", ["from knn import *", "import knn", "%run knn.py"])
def test_a_notebook_that_only_tries_out_the_module_is_passed_over(read, line):
    work = read({"knn.py": WORKED, "knn.ipynb": notebook(line, "print(1)")})

    assert (work.main, work.flags) == ("knn.py", [])


def test_a_module_that_only_imports_the_notebook_is_passed_over(read):
    work = read({"knn.py": "import import_ipynb\nfrom hw import *", "hw.ipynb": notebook(WORKED)})

    assert (work.main, work.flags) == ("hw.ipynb", [])


def test_an_answer_that_is_imported_under_its_name_counts_for_the_importer(read):
    main = "from parts import distance, vote as classify"
    work = read({"main.py": main, "parts.py": WORKED.replace("classify", "vote")})

    assert work.main == "main.py"


def test_the_module_that_gathers_the_others_is_graded(read):
    work = read({"main.py": "from parts import *\nLABEL = '+'", "parts.py": WORKED})

    assert (work.main, list(work.files), work.flags) == ("main.py", ["parts.py"], [])


@pytest.mark.parametrize(
    "rest",
    [
        notebook("import knn", "LABEL = '+'"),
        notebook(TEMPLATE, ANSWERED),
        notebook("import knn", outputs=[{"data": {"image/png": base64.b64encode(PNG).decode()}}]),
    ],
    ids=["typed", "written", "plot"],
)
def test_work_that_is_split_over_notebook_and_module_all_counts(read, rest):
    work = read({"knn.py": TEMPLATE, "knn (1).py": WORKED, "knn.ipynb": rest})

    assert work.main == "knn.ipynb"
    assert work.cells[-1].source.startswith("from knn import classify, distance")
    assert (work.files, work.flags) == ({"knn.py": WORKED.encode()}, [])


def test_two_different_copies_are_graded_by_the_later_and_flagged(read):
    work = read({"hw.py": WORKED, "hw (2).py": WORKED.replace("abs", "")})

    assert work.main == "hw (2).py"
    assert "hw.py" in work.flags[0]


def test_the_more_complete_copy_wins_whatever_its_name(read):
    work = read({"knn.py": DISTANCE, "final.py": WORKED})

    assert (work.main, work.flags) == ("final.py", [])
    assert work.notes == ["final.py was graded, not knn.py."]


def test_an_export_of_the_same_code_is_no_ambiguity(read):
    exported = f"# In[1]:\n\n{DISTANCE}\n\n# In[2]:\n{CLASSIFY}"

    work = read({"knn.py": exported, "knn.ipynb": notebook(DISTANCE, CLASSIFY)})

    assert (work.main, work.flags) == ("knn.ipynb", [])


@pytest.mark.parametrize("broken", [{"knn.ipynb": notebook(WORKED)[:-30]}, {"knn.pdf": "%PDF-"}])
def test_the_template_beside_unreadable_work_is_not_an_earned_zero(read, broken):
    assert next(iter(broken)) in read({"knn.py": TEMPLATE, **broken}).unreadable


def test_work_beside_a_broken_file_is_graded_and_flagged(read):
    work = read({"knn.py": WORKED, "knn.ipynb": notebook(WORKED)[:-30], "report.pdf": "%PDF-"})

    assert (work.main, work.files) == ("knn.py", {"report.pdf": b"%PDF-"})
    assert work.flags == ["knn.ipynb is cut off: the file ends before the notebook does."]


@pytest.mark.parametrize("name", ["utils-1.py", "utils (1).py", "Copy of utils.py", "lib/utils.py"])
def test_an_imported_module_is_found_after_a_rename_or_a_move(read, name):
    work = read({"knn-1.py": "import os, utils as u\n" + WORKED, name: "K = 3"})

    assert work.files["utils.py"] == b"K = 3"
    assert work.notes == [f"{name} was used as utils.py."]


def test_a_helper_notebook_that_the_code_runs_comes_along_as_a_module(read):
    files = {"utils.ipynb": notebook("K = 3", "N = 4"), "scratch.ipynb": notebook("1")}

    work = read({"knn.ipynb": notebook("%run ./utils.ipynb", WORKED), **files})

    assert work.files == {"utils.py": b"K = 3\nN = 4"}


def test_a_rename_is_undone_only_where_the_code_needs_it(read):
    helpers = {"utils.py": "K = 1", "utils-1.py": "K = 2", "plots-1.py": "K = 3"}

    work = read({"knn.py": "import utils\n" + WORKED, **helpers})

    assert work.files == {name: text.encode() for name, text in helpers.items()}


def test_packages_answers_and_data_come_along_from_any_folder(read):
    data = zipped({"big.csv": "1"})
    files = {"src/tools/__init__.py": "", "src/tools/a.py": "", "Q_WHY.md": "So.", "hw/d.zip": data}

    work = read({"hw/knn.py": "from tools import a\n" + WORKED, **files})

    assert {"tools/__init__.py", "tools/a.py", "Q_WHY.md"} < work.files.keys()
    assert work.files["d.zip"] == data


def test_a_sibling_with_a_stray_byte_can_still_be_imported(read):
    work = read({"knn.py": WORKED, "utils.py": b"# coding: ascii\r\n# caf\xe9\r\nK = 3\r\n"})

    assert work.files["utils.py"].decode() == "# coding: utf-8\n# caf\ufffd\nK = 3\n"


def test_data_past_the_limit_is_left_out_with_a_note(read):
    work = read({"knn.py": WORKED, "a.npy": bytes(21 * MB), "b.csv": "1", "Q_WHY.txt": "So."})

    assert list(work.files) == ["Q_WHY.txt", "b.csv"]
    assert "a.npy" in work.notes[0]
    assert not work.flags


def test_litter_and_wrappers_change_nothing(read):
    files = {"knn.py": WORKED, "utils.py": "K = 3"}
    litter = [
        *("__MACOSX/hw/._knn.py", "hw/.DS_Store", "hw/.ipynb_checkpoints/knn-checkpoint.py"),
        *("hw/__pycache__/knn.pyc", "hw/.git/hooks/a.py", "hw/knn.py~", "hw/Thumbs.db"),
        *("hw/env/pyvenv.cfg", "hw/env/bin/activate_this.py", "hw/env/lib/numpy/knn.py"),
        *("hw/pyvenv.cfg", "hw/Scripts/pip.py", "hw/conda/conda-meta/history", "hw/conda/ssl/a"),
        *("hw/libs/numpy/__init__.py", "hw/libs/numpy-2.0.dist-info/RECORD"),
    ]
    wrapped = {f"hw/{name}": text for name, text in files.items()}

    assert read(wrapped | dict.fromkeys(litter, WORKED + "LABEL = 1")) == read(files)
    assert read({"a/b.zip": zipped({"c.ZIP": zipped(wrapped)})}) == read(files)


@pytest.mark.parametrize("files", [{}, {"hw/": ""}, {".DS_Store": "x"}])
def test_an_empty_submission_is_unreadable(read, files):
    assert read(files).unreadable == "The submission is empty."


def test_the_assignment_is_not_loaded_where_there_is_nothing_to_choose(pack):
    work = read_work(
        pack({"hw.py": WORKED, "points.csv": "1", "Q_WHY.txt": "So."}), "knn", pytest.fail
    )

    assert work.main == "hw.py"


DOCUMENTS = {"answers.pdf": b"%PDF-", "notes.docx": b"PK", "plot.png": PNG}


@pytest.mark.parametrize("code", [{"knn.py": WORKED}, {"knn.py": TEMPLATE}, {}], ids=range(3))
def test_documents_are_kept_for_a_ta_even_where_there_is_nothing_to_grade(read, code):
    assert read(code | DOCUMENTS).files == DOCUMENTS


def test_a_document_never_pushes_out_data_and_is_flagged_if_left_out(read):
    work = read({"knn.py": WORKED, "a.npy": bytes(15 * MB), "answers.pdf": bytes(10 * MB)})

    assert list(work.files) == ["a.npy"]
    assert "answers.pdf" in work.flags[0]


@pytest.mark.parametrize(
    ("main", "init"),
    [
        ("from src.deep.dist import *", ""),
        ("from src import classify, distance", "from .deep import *"),
    ],
)
@pytest.mark.parametrize("line", ["from ..norms import size", "from src.norms import size"])
def test_a_package_comes_along_whole_and_stays_in_place(read, main, init, line):
    package = {
        "src/__init__.py": init,
        "src/norms.py": "size = abs\n" + DISTANCE,
        "src/deep/__init__.py": "from .dist import *",
        "src/deep/dist.py": f"{line}\n{WORKED}",
    }

    work = read({"knn.py": main, **package})

    assert (work.main, work.notes, work.flags) == ("knn.py", [], [])
    assert work.files == {path: text.encode() for path, text in package.items()}


def test_a_main_file_inside_a_package_can_import_from_it(read):
    work = read({"src/knn.py": "from src.norms import size\n" + WORKED, "src/norms.py": "size = 1"})

    assert work.files["src/norms.py"] == b"size = 1"


def test_a_sibling_keeps_its_text_under_another_coding_line(read):
    work = read({"knn.py": WORKED, "utils.py": "# coding: cp1252\nK = '€'".encode("cp1252")})

    assert work.files["utils.py"].decode() == "# coding: utf-8\nK = '€'"


def test_a_module_named_handout_is_not_taken_for_the_released_handout(read):
    work = read({"handout.py": WORKED, "handout.md": "# kNN", "data.csv": "1,2"})

    assert (work.main, list(work.files)) == ("handout.py", ["data.csv"])
