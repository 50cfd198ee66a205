"""The ways in which the grader can find itself on a machine."""

import errno
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pyseccomp as seccomp
import pytest

from grader.runner.sandbox import libc, mounts

NOBODY = 65534
PR_CAPBSET_DROP, CAP_SYS_PTRACE, CAP_SYS_ADMIN = 24, 19, 21


@dataclass
class Machine:
    steps: list
    has_landlock: bool = True
    user: int | None = None

    def may_mount(self):
        return forbid_mounts not in self.steps and may_use_namespaces()

    def prepare(self):
        """A `preexec_fn`."""
        for step in self.steps:
            step()


def may_use_namespaces():
    return subprocess.call(["unshare", "-rmp", "true"]) == 0


def add_a_network_mount():
    """Any kind that the grader does not know as local stands in for NFS."""
    mounts.enter_new_namespace()
    libc.call("mount", b"none", b"/media", b"ramfs", 0, None)


def become_ordinary_user():
    """Python may live under /root: show it there, in a private namespace."""
    mounts.enter_new_namespace()
    needed = {Path(sys.base_prefix), Path(sys.prefix), Path(__file__).parents[3]}
    handles = {path: os.open(path, os.O_PATH) for path in sorted(needed)}
    closed = {p for path in needed for p in path.parents if not p.stat().st_mode & 0o001}
    for folder in sorted(closed)[:1]:
        libc.call("mount", b"tmpfs", bytes(folder), b"tmpfs", 0, b"mode=755")
        for path, handle in handles.items():
            if path.is_relative_to(folder):
                path.mkdir(parents=True, exist_ok=True)
                mounts.bind(Path(f"/proc/self/fd/{handle}"), path)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


def forbid_mounts():
    """As Docker does by default."""
    if os.geteuid() == 0:
        for capability in CAP_SYS_ADMIN, CAP_SYS_PTRACE:
            libc.call("prctl", PR_CAPBSET_DROP, capability, 0, 0, 0)
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "unshare")
    rules.load()


@pytest.fixture(
    scope="module",
    params=[
        "as we are",
        "no mounts",
        "ordinary user",
        "ordinary user without mounts",
        "ordinary user with a network mount",
        "no landlock",
        "no landlock or mounts",
    ],
)
def machine(request, without_landlock):
    if request.param not in ("as we are", "no mounts") and os.geteuid() != 0:
        pytest.skip("only root can change its user")
    if request.param.startswith("ordinary") and subprocess.call(["unshare", "-m", "true"]):
        pytest.skip("this root may not mount")
    return {
        "as we are": Machine([]),
        "ordinary user": Machine([become_ordinary_user], user=NOBODY),
        "ordinary user without mounts": Machine([become_ordinary_user, forbid_mounts], user=NOBODY),
        "ordinary user with a network mount": Machine(
            [add_a_network_mount, become_ordinary_user], user=NOBODY
        ),
        "no mounts": Machine([forbid_mounts]),
        "no landlock": Machine([without_landlock], has_landlock=False),
        "no landlock or mounts": Machine([without_landlock, forbid_mounts], has_landlock=False),
    }[request.param]
