"""The few C library calls that Python's own library lacks."""

import contextlib
import ctypes
import functools
import os
import signal

AT_FDCWD = -100
_PR_SET_PDEATHSIG = 1
_PR_SET_DUMPABLE = 4
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_PR_SET_PTRACER, _ANY_PROCESS = 0x59616D61, -1
_SECCOMP_MODE_FILTER = 2
_SECCOMP_SET_MODE_FILTER = 1
_NEW_LISTENER = 1 << 3
_WAIT_KILLABLE = 1 << 5
_CAPABILITY_VERSION_3 = 0x20080522
_BPF_INSTRUCTION_BYTES = 8

_libc = ctypes.CDLL(None, use_errno=True)
# They are looked up once, and not in each runner.
_FUNCTIONS = {
    name: _libc[name]
    for name in ("capset", "mount", "prctl", "setns", "syscall", "umount2", "unshare")
}
_CAPABILITY_HEADER = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
_NO_CAPABILITIES = (ctypes.c_uint32 * 6)()


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def call(function: str, *args: object) -> int:
    """Call a function that returns -1 on failure, and raise in that case."""
    words = [ctypes.c_ulong(arg) if isinstance(arg, int) else arg for arg in args]
    result: int = _FUNCTIONS[function](*words)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result


def syscall(name: str, *args: object) -> int:
    """Make a system call that the C library may have no function for."""
    return call("syscall", _number_of(name), *args)


@functools.cache
def _number_of(name: str) -> int:
    import pyseccomp as seccomp  # Slow to import, and a worker needs only `die_with_parent`.

    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))


def stay_inspectable() -> None:
    """Let the watchdog see this process's open files, which a change of user would hide."""
    call("prctl", _PR_SET_DUMPABLE, 1, 0, 0, 0)


def open_memory_to_helpers() -> None:
    """Under Yama, as on Ubuntu, only an ancestor could otherwise write to it."""
    with contextlib.suppress(OSError):  # There is no Yama.
        call("prctl", _PR_SET_PTRACER, _ANY_PROCESS, 0, 0, 0)


def die_with_parent(parent: int) -> None:
    call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def drop_privileges() -> None:
    """Give up every capability, and every way to gain one."""
    call("capset", _CAPABILITY_HEADER, _NO_CAPABILITIES)
    forbid_new_privileges()


def forbid_new_privileges() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def load_seccomp(instructions: bytes) -> None:
    call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _program(instructions), 0, 0)


def load_seccomp_with_listener(instructions: bytes) -> int:
    """Return the descriptor on which another process answers the calls that the filter picks."""
    program = _program(instructions)
    try:
        return syscall("seccomp", _SECCOMP_SET_MODE_FILTER, _NEW_LISTENER | _WAIT_KILLABLE, program)
    except OSError:  # Before Linux 5.19, a signal can interrupt a call that is being answered.
        return syscall("seccomp", _SECCOMP_SET_MODE_FILTER, _NEW_LISTENER, program)


def _program(instructions: bytes) -> object:
    return ctypes.byref(_FilterProgram(len(instructions) // _BPF_INSTRUCTION_BYTES, instructions))
