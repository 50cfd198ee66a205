"""Settings are read as people type them, or refused with the place and the fix."""

import pytest

from grader.course.config import Config
from grader.errors import GraderError
from grader.yamlfile import read_yaml


def read(tmp_path, text):
    (tmp_path / "config.yaml").write_bytes(text.encode())
    return read_yaml(tmp_path / "config.yaml", Config)


def test_letter_case_line_ends_and_inline_lists_make_no_difference(tmp_path):
    clean = read(tmp_path, "seed: 7\nlibraries: [numpy, pandas]\nlimits: {cpu_seconds: 2}\n")
    typed = "\ufeffSeed: '007'\r\n\r\nLibraries: numpy, pandas\r\nlimits:\r\n  CPU-seconds: 2.0\r\n"

    assert read(tmp_path, typed) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "seed: 1\nlimits:\n  cpu_second: 5",
            'line 3: unknown key "cpu_second". Did you mean "cpu_s',
        ),
        ("libraries: []", 'the key "seed" is missing'),
        ("", "seed"),
        ("seed: 1\nseed: 2", 'line 2: the key "seed" is given twice'),
        ("seed: 1\nlimits: {memory_mb: 1 GB}", '"memory_mb" should be a whole number'),
        ("seed: 1\nlimits: {cpu_seconds: -1}", "limits.cpu_seconds"),
        ("seed: 1\nlimits: 5", '"limits" should hold "key: value" lines'),
        ("seed: 1\nlimits:\n\tcpu_seconds: 5", "line 3: not valid YAML"),
        ("seed: " + "[" * 50 + "]" * 50, "nested deeper"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_the_file_the_key_and_the_fix(tmp_path, text, message):
    with pytest.raises(GraderError, match=r"config\.yaml") as error:
        read(tmp_path, text)

    assert message in str(error.value)
