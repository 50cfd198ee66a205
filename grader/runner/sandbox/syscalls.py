"""The system calls that a runner may make. Every other one fails with EPERM."""

import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp as seccomp

_CLONE_THREAD = 0x00010000
_LOW_32_BITS = 0xFFFFFFFF

# None of these reaches another process, or changes a file that the wall around files keeps shut.
_ALLOWED = """
    read readv pread64 preadv write writev pwrite64 pwritev sendfile lseek close close_range
    dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64 umask
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap mremap munmap mprotect msync madvise mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending sigaltstack restart_syscall pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times
    setitimer getitimer alarm getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getsockopt shutdown exit exit_group
"""

# Landlock does not guard these, and `shutil.copy` needs them to succeed: they do nothing.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat futimesat flock"

# Callers fall back on an older call, or do without.
_UNKNOWN = "clone3 openat2 copy_file_range"
_UNSUPPORTED = "listxattr llistxattr flistxattr"


def compile_filter() -> bytes:
    """Return the allow-list as BPF, which each runner can load at little cost."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, int, int]) -> None:
        masked = (seccomp.Arg(n, seccomp.MASKED_EQ, mask, bits) for n, mask, bits in conditions)
        rules.add_rule(seccomp.ALLOW, name, *masked)

    for name in _ALLOWED.split():
        allow(name)
    for names, number in (_IGNORED, 0), (_UNKNOWN, errno.ENOSYS), (_UNSUPPORTED, errno.ENOTSUP):
        for name in names.split():
            rules.add_rule(seccomp.ERRNO(number), name)

    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in ("open", 1), ("openat", 2):
        allow(name, (flags, os.O_TRUNC, 0))
        allow(name, (flags, os.O_ACCMODE, os.O_WRONLY))
        allow(name, (flags, os.O_ACCMODE, os.O_RDWR))
    # Threads, but no processes.
    allow("clone", (0, _CLONE_THREAD, _CLONE_THREAD))
    # Its own limits, which it can only lower.
    allow("prlimit64", (0, _LOW_32_BITS, 0))
    # For asyncio. A datagram socket could send to any address.
    allow("socketpair", (0, _LOW_32_BITS, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM))
    # Not F_SETOWN or F_SETLEASE, which would have the kernel signal or stall another process.
    for command in "F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL":
        allow("fcntl", (1, _LOW_32_BITS, getattr(fcntl, command)))
    for request in "TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX":
        allow("ioctl", (1, _LOW_32_BITS, getattr(termios, request)))

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
