"""Which of several modules with one name the graded file gets."""

import pytest

from tests.intake.builders import WORKED, notebook

COPIES = {"lib/utils.py": "K = 1", "old/utils.py": "K = 2"}


@pytest.mark.parametrize(
    ("line", "beside", "content"),
    [
        ("sys.path.append('/content/drive/hw/old')", {}, b"K = 2"),
        ("sys.path.append('old')", {"utils.py": "K = 3"}, b"K = 3"),
        ("sys.path.insert(0, 'old')", {"utils.py": "K = 3"}, b"K = 2"),
        ("%cd old", {"utils.py": "K = 3"}, b"K = 2"),
        ("sys.path.insert(0, '/home/old/hw')", {"utils.py": "K = 3"}, b"K = 3"),
    ],
)
def test_the_folder_that_the_code_points_at_counts_as_in_python(read, line, beside, content):
    work = read({"knn.ipynb": notebook(line, "import utils", WORKED), **COPIES, **beside})

    assert (work.files["utils.py"], work.flags) == (content, [])


def test_a_guess_between_folders_is_flagged(read):
    work = read({"knn.py": "import utils\n" + WORKED, **COPIES})

    assert work.flags == ["lib/utils.py was used as utils.py, but there is also old/utils.py."]


def test_a_module_that_moves_into_a_folder_imports_as_before(read):
    work = read(
        {"knn.py": "os.chdir('old')\nimport utils\n" + WORKED, "utils.py": "K = 3", **COPIES}
    )

    assert work.files["utils.py"] == b"K = 3"
