import pytest

from grader.errors import GraderError
from grader.tables import MAX_BYTES, read_table

CLEAN = 'ID,Name,Note\n007,"Müller, Zoë","said ""hi""\ntwice"\n8,José Núñez,\n'
CELLS = [["007", "Müller, Zoë", 'said "hi"\ntwice'], ["8", "José Núñez", ""]]
SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "semicolons": CLEAN.replace(",", ";").replace("; ", ", ").encode(),
    "tabs": CLEAN.replace(",", "\t").replace("\t ", ", ").encode(),
    "padded": CLEAN.replace(',"', ', "').replace("8,", " 8 , ").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "class.csv").write_bytes(content)
        return read_table(tmp_path / "class.csv", ["id", "name"])

    return read


@pytest.mark.parametrize("how", SAVED)
def test_a_table_reads_the_same_and_comes_back_byte_for_byte(read, how):
    table = read(SAVED[how])

    assert [row.cells for row in table.rows] == CELLS
    assert table.write([(row, {}) for row in (table.header, *table.rows)], [0, 1, 2]) == SAVED[how]


@pytest.mark.parametrize("top", ["sep=,\n", "Class list; spring; 2026; all\n\n", "Name,,\n,,\n"])
def test_rows_above_the_header_and_empty_rows_are_skipped(read, top):
    table = read(f"{top}{CLEAN},,\n\n".encode())

    assert table.column("missing", "NAME ") == 1
    assert [row.cells for row in table.rows] == CELLS


def test_a_changed_cell_is_quoted_like_the_rest_of_the_file(read):
    table = read(b'"ID","Name"\r\n"1","Ada"\r\n')

    assert table.write([(table.rows[0], {1: "Bo"})], [0, 1]) == b'"1","Bo"\r\n'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04", "workbook"),
        (b'ID,Name\n1,"Ada\n2,Bo\n', "line 2: a quotation mark is never closed"),
        (b"x" * (MAX_BYTES + 1), "limit"),
    ],
    ids=["empty", "workbook", "open quote", "huge"],
)
def test_an_unusable_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(GraderError, match=cause):
        read(content)
