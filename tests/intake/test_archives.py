"""Archives and folders that are damaged, oversized or hostile."""

import io
import os
import stat
import struct
import tempfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake import limits
from grader.intake.limits import MB
from tests.intake.builders import WORKED, notebook, work_at, write, zipped

quick = settings(derandomize=True, deadline=None, max_examples=150)


def read_zip(content):
    with tempfile.TemporaryDirectory() as folder:
        work = work_at(write(Path(folder), {"ada.zip": content}) / "ada.zip")
        assert [path.name for path in Path(folder).iterdir()] == ["ada.zip"]
    return work


def with_index_field(archive, offset, layout, value):
    """Overwrite a field in the index entry of the archive's last member."""
    changed = bytearray(archive)
    struct.pack_into(layout, changed, archive.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize(
    "name", ["../x.py", "a/../../x", "/tmp/x.py", "..\\x.py", "C:\\x.py", ".."]
)
def test_a_path_that_climbs_out_is_refused(name):
    assert "climbs out" in read_zip(zipped({"knn.py": WORKED, name: ""})).unreadable


def test_a_link_in_a_zip_is_never_followed():
    alone = read_zip(zipped({link("knn.py"): "../../reference/knn.py"}))
    beside = read_zip(zipped({"knn.py": WORKED, link("data.csv"): "../bob/data.csv"}))

    assert "knn.py is a link" in alone.unreadable
    assert (beside.main, beside.files) == ("knn.py", {})
    assert "data.csv is a link" in beside.flags[0]


def test_links_and_fifos_in_a_folder_are_never_opened(tmp_path):
    write(tmp_path, {"bob/utils.py": "SECRET = 1", "ada/knn.py": WORKED})
    (tmp_path / "ada/utils.py").symlink_to(tmp_path / "bob/utils.py")
    (tmp_path / "ada/bob").symlink_to(tmp_path / "bob")
    os.mkfifo(tmp_path / "ada/pipe.py")

    work = work_at(tmp_path / "ada")

    assert (work.main, work.files) == ("knn.py", {})
    assert all(part in work.flags[0] for part in ("bob is a link", "utils.py is a link", "pipe.py"))


def test_zips_nest_only_to_the_limit():
    archive = zipped({"knn.py": WORKED})
    for _ in range(limits.MAX_ZIP_DEPTH - 1):
        archive = zipped({"inner.zip": archive})

    assert read_zip(archive).main == "knn.py"
    assert "limit of 4 deep" in read_zip(zipped({"inner.zip": archive})).unreadable


def test_folders_nest_only_to_the_limit(read):
    work = read({"knn.py": WORKED, "a/" * 40 + "x.py": ""})

    assert "more than 32 folders deep" in work.flags[0]


def test_too_many_files_are_refused_but_an_environment_does_not_count():
    names = [f"{number}.txt" for number in range(limits.MAX_FILES)]
    environment = {f"env/lib/{name}": "" for name in names} | {"env/pyvenv.cfg": ""}
    environment[link("env/bin/python")] = "/usr/bin/python3"

    crowded = read_zip(zipped({"knn.py": WORKED, **dict.fromkeys(names, "")}, zipfile.ZIP_STORED))
    bundled = read_zip(zipped({"knn.py": WORKED, **environment}, zipfile.ZIP_STORED))

    assert "10,000 files" in crowded.unreadable
    assert bundled == read_zip(zipped({"knn.py": WORKED}))


def test_a_huge_index_is_refused_before_it_is_parsed():
    archive = zipped({"a": ""})
    start, end = archive.index(b"PK\1\2"), archive.index(b"PK\5\6")
    index = archive[start:end] * (limits.MAX_ZIP_INDEX_ENTRIES + 1)
    record = bytearray(archive[end:])
    struct.pack_into("<I", record, 12, len(index))

    assert "100,000 entries" in read_zip(archive[:start] + index + record).unreadable


def test_sizes_add_up_over_nested_zips():
    part = with_index_field(zipped({"knn.py": WORKED, "zeros": ""}), 24, "<I", 100 * MB)

    assert read_zip(part).main == "knn.py"
    assert "256 MB" in read_zip(zipped({f"{n}.zip": part for n in range(3)})).unreadable


def test_a_member_that_lies_about_its_size_is_never_inflated():
    bomb = with_index_field(zipped({"knn.py": bytes(64 * MB)}), 24, "<I", 100)

    tracemalloc.start()
    work = read_zip(bomb)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert "damaged" in work.unreadable
    assert peak < 2 * MB


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"knn.py": WORKED})[:-30], "ada.zip is cut off"),
        (with_index_field(zipped({"knn.py": WORKED}), 8, "<H", 1), "password"),
        (zipped({"knn.py": WORKED}, zipfile.ZIP_BZIP2), "method"),
        (zipped({"knn.py": WORKED}, zipfile.ZIP_STORED).replace(b"abs", b"sum"), "damaged"),
    ],
    ids=["cut off", "encrypted", "bzip2", "checksum"],
)
def test_a_zip_that_does_not_open_says_why(archive, cause):
    assert cause in read_zip(archive).unreadable


def test_names_from_windows_and_macos_are_understood():
    decomposed = "U\u0308bung"
    archive = zipped({f".\\hw\\{'X' * len(decomposed.encode())}.py": WORKED, "hw/a/b.csv": "1"})

    work = read_zip(archive.replace(b"X" * len(decomposed.encode()), decomposed.encode()))

    assert (work.main, list(work.files)) == ("Übung.py", ["a/b.csv"])


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_of_two_members_with_one_name_the_later_is_graded_and_flagged():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("knn.py", "")
        archive.writestr("knn.py", WORKED)

    work = read_zip(buffer.getvalue())

    assert work.cells[0].source == WORKED
    assert "Two files are named knn.py" in work.flags[0]


PARTS = st.sampled_from(
    ["a", "a.py", "knn.py", "utils", "utils-1.py", "b.txt", "é", "", ".", "\n", "C:", "x" * 300]
)
PATHS = st.lists(PARTS, min_size=1, max_size=4).map("/".join).filter(bool)
CONTENTS = st.sampled_from(["import utils, a\n" + WORKED, notebook("import a"), "K = 1", ""])


@quick
@given(st.dictionaries(PATHS, CONTENTS, max_size=8))
def test_whatever_the_names_the_work_can_be_written_into_one_folder(files):
    work = read_zip(zipped(files))

    with tempfile.TemporaryDirectory() as folder:
        wanted = {**work.files, work.main: b""} if work.main else {}
        root = write(Path(folder), wanted)
        written = {str(path.relative_to(root)) for path in root.rglob("*") if path.is_file()}
    assert written == wanted.keys()
    assert work.main not in work.files
    assert bool(work.main) != bool(work.unreadable)


SAFE_PATHS = st.tuples(
    st.sampled_from(["", "src/", "old/"]),
    st.sampled_from(["knn.py", "knn (1).py", "hw.ipynb", "utils.py", "utils-1.py", "b.txt"]),
).map("".join)


@settings(quick, max_examples=60)
@given(st.dictionaries(SAFE_PATHS, CONTENTS, max_size=6), st.randoms())
def test_equal_content_gives_equal_work_in_any_order_or_container(files, random):
    shuffled = {f"wrapper/{name}": files[name] for name in random.sample(list(files), len(files))}

    with tempfile.TemporaryDirectory() as folder:
        assert read_zip(zipped(shuffled)) == work_at(write(Path(folder), files))


SOUND = zipped({"hw/knn.py": WORKED, "hw/é.csv": "1", "hw/more.zip": zipped({"utils.py": "K = 1"})})


@settings(quick, max_examples=400)
@given(st.lists(st.tuples(st.integers(0, len(SOUND) - 1), st.binary(max_size=4)), max_size=4))
def test_damage_anywhere_never_raises_or_changes_the_code(edits):
    damaged = bytearray(SOUND)
    for position, replacement in edits:
        damaged[position : position + (len(replacement) or 1)] = replacement

    work = read_zip(bytes(damaged))

    assert work.unreadable or work.cells[0].source in (WORKED, "K = 1", "")
