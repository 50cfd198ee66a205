"""The system calls that a runner may make. Every other one fails with EPERM."""

import contextlib
import errno
import fcntl
import functools
import os
import stat
import tempfile
import termios

import pyseccomp as seccomp

NOTIFY = 0x7FC00000  # The action that hands a call to another process.
_OPTIMIZE, _BINARY_TREE = 8, 2  # SCMP_FLTATR_CTL_OPTIMIZE, and its level.
_CLONE_THREAD = 0x00010000
_LOW_32_BITS = 0xFFFFFFFF
_FILE_TYPE = 0o170000

# None of these reaches another process, or changes a file that the wall around files keeps shut.
_ALLOWED = """
    read readv pread64 preadv write writev pwrite64 pwritev sendfile lseek close close_range
    fsync fdatasync ftruncate umask
    stat lstat statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat
    brk mmap mremap munmap mprotect msync madvise mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending sigaltstack restart_syscall pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times
    setitimer getitimer alarm getrusage getrlimit sysinfo uname getrandom
    getuid geteuid getgid getegid getgroups
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    exit exit_group
"""

# Landlock does not guard these, and `shutil.copy` needs them to succeed: they do nothing.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat futimesat"
# A lock or an emptied cache could be noticed by another runner, and one process needs neither.
_IGNORED += " flock fadvise64"
# Every id is 0, so that none can count earlier runners or seed a generator.
_IGNORED += " getpid getppid gettid getpgrp"
_LOCKS = "F_SETLK", "F_SETLKW", "F_OFD_SETLK", "F_OFD_SETLKW"

# Callers fall back on an older call, or do without.
_UNKNOWN = "clone3 openat2 copy_file_range statx"
_UNSUPPORTED = "listxattr llistxattr flistxattr fallocate"


def compile_filter(*, hard_links: bool, channel: int, open_files: int) -> bytes:
    """Return the allow-list as BPF, which each runner can load at little cost."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    # On loading a filter, the kernel tries every call on it. A tree is quicker than a list.
    with contextlib.suppress(OSError):  # libseccomp before 2.5 has only lists.
        rules.set_attr(_OPTIMIZE, _BINARY_TREE)

    def add(action: int, name: str, *conditions: tuple[int, int, int]) -> None:
        """Each condition is an argument's position, a mask, and the bits under that mask."""
        masked = (seccomp.Arg(n, seccomp.MASKED_EQ, mask, bits) for n, mask, bits in conditions)
        rules.add_rule(action, name, *masked)

    allow = functools.partial(add, seccomp.ALLOW)
    for name in _ALLOWED.split() + (["link", "linkat"] if hard_links else []):
        allow(name)
    for names, number in (_IGNORED, 0), (_UNKNOWN, errno.ENOSYS), (_UNSUPPORTED, errno.ENOTSUP):
        for name in names.split():
            rules.add_rule(seccomp.ERRNO(number), name)

    # Landlock checks an open only if it reads or writes: O_PATH and access mode 3 do neither.
    # And before Linux 6.2, it lets a file that is opened for reading be truncated.
    access = os.O_ACCMODE | os.O_PATH
    for name, flags in ("open", 1), ("openat", 2):
        allow(name, (flags, access | os.O_TRUNC, os.O_RDONLY))
        allow(name, (flags, access, os.O_WRONLY))
        allow(name, (flags, access, os.O_RDWR))
    # The channel's inode number comes from a counter that runners move, through the watchdog's
    # looks at /proc. Any other descriptor differs from the channel in one of these bits.
    for bit in (1 << n for n in range((open_files - 1).bit_length())):
        is_another = 0, bit, ~channel & bit
        for name in "fstat", "newfstatat", "dup", "dup2", "dup3":
            allow(name, is_another)
        for command in "F_DUPFD", "F_DUPFD_CLOEXEC":
            allow("fcntl", is_another, (1, _LOW_32_BITS, getattr(fcntl, command)))
    # Threads, but no processes.
    allow("clone", (0, _CLONE_THREAD, _CLONE_THREAD))
    # Its own limits, which it can only lower.
    allow("prlimit64", (0, _LOW_32_BITS, 0))
    # Named pipes, but no devices.
    allow("mknod", (1, _FILE_TYPE, stat.S_IFIFO))
    allow("mknodat", (2, _FILE_TYPE, stat.S_IFIFO))
    # Not F_SETOWN, F_SETLEASE or O_ASYNC, which have the kernel signal or stall another process.
    for command in "F_GETFD", "F_SETFD", "F_GETFL", "F_GETLK":
        allow("fcntl", (1, _LOW_32_BITS, getattr(fcntl, command)))
    allow("fcntl", (1, _LOW_32_BITS, fcntl.F_SETFL), (2, os.O_ASYNC, 0))
    for command in _LOCKS:
        add(seccomp.ERRNO(0), "fcntl", (1, _LOW_32_BITS, getattr(fcntl, command)))
    for request in "TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX":
        allow("ioctl", (1, _LOW_32_BITS, getattr(termios, request)))
    return as_bpf(rules)


def as_bpf(rules: seccomp.SyscallFilter) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
