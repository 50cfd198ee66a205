"""Work for the toy course that comes in several files."""

from msgspec.structs import replace

from grader.intake.work import work_from_source


def with_files(source, **files):
    """`pkg__more="..."` is the module `pkg/more.py`, and `pkg__init` is its `__init__.py`."""
    paths = {name: name.replace("__", "/").replace("/init", "/__init__") for name in files}
    modules = {f"{paths[name]}.py": text.encode() for name, text in files.items()}
    return replace(work_from_source("toy.py", source), files=modules)
