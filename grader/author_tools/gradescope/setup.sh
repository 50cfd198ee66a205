#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! python3 -m pip --version >/dev/null 2>&1 || ! ldconfig -p | grep libseccomp.so >/dev/null; then
    apt-get update
    apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-pip
fi

# Ubuntu 22.04 has Python 3.10. uv fetches the version that made this bundle, where it is missing.
python3 -m pip install --quiet --target tools uv
export UV_NO_CACHE=1 UV_PYTHON_INSTALL_DIR="$PWD/tools/python"
tools/bin/uv venv --no-project --python "$(cat source/python-version)" python
# A sandbox has no GPU, and any other build of PyTorch takes gigabytes.
tools/bin/uv pip install --python python/bin/python --compile-bytecode --torch-backend cpu \
    -r source/requirements.txt

# A student's sandbox cannot write bytecode, so it is made now.
stdlib=$(python/bin/python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')
python/bin/python -m compileall -qq -x '/(test|site-packages|lib2to3)/' "$stdlib" source/lib || true
PYTHONPATH=source/lib python/bin/python -c 'import grader.author_tools.gradescope.run'

# Without Landlock or mounts, the sandbox needs a copy of the libraries. It is made once, here.
rm -rf private-root
PYTHONPATH=source/lib python/bin/python -P -m grader.author_tools.gradescope.prepare
