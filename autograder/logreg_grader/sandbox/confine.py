"""Locking a process in, for good, with Landlock, seccomp, resource limits and no capabilities."""

import ctypes
import errno
import os
import signal
import stat
import struct
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

import psutil

from logreg_grader.files import MB
from logreg_grader.sandbox.limits import Limits
from logreg_grader.sandbox.threads import MOST_ALIVE, ROOM_FOR_THREAD, cap_threads

# Landlock's system calls have the same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_EVERY_RIGHT = (1 << 13) - 1
_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_CAPABILITY_VERSION_3 = 0x20080522
_CLONE_THREAD = 0x10000

# Computing, threads, clocks, and files, which Landlock polices. No sockets, processes, signals to
# anyone, or changes of a file's owner or mode.
_ALLOWED_CALLS = """
    access brk chdir clock_getres clock_gettime clock_nanosleep close dup dup2 dup3 exit exit_group
    faccessat faccessat2 fchdir fdatasync fstat fsync ftruncate futex getcwd getdents64 getegid
    geteuid getgid getpid getppid getrandom getrusage gettid gettimeofday getuid lseek lstat madvise
    mbind mkdir mkdirat mmap mprotect mremap munmap nanosleep newfstatat poll ppoll pread64 pselect6
    pwrite64 read readlink readlinkat readv rename renameat renameat2 restart_syscall rmdir rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield select set_robust_list
    sigaltstack stat statx sysinfo time times umask uname unlink unlinkat write writev
"""


def obstacle() -> str | None:
    """Why this system cannot confine, if it cannot."""
    if sys.platform != "linux":
        return "that needs Linux"
    if _libc().syscall(_CREATE_RULESET, None, 0, 1) < 1:
        return "its kernel offers no Landlock, which needs Linux 5.13 or newer"
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "the library libseccomp is not installed"
    return None


def die_with(parent: int) -> None:
    _checked(_libc().prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))
    if os.getppid() != parent:
        os._exit(1)


def confine(readable: Iterable[str], listable: Iterable[str], limits: Limits) -> None:
    """From here on this process can write only under its current folder."""
    import resource

    memory = psutil.Process().memory_info().vms + limits.memory_mb * MB
    ceiling = memory + MOST_ALIVE * ROOM_FOR_THREAD

    def make_room(extra: int) -> None:
        resource.setrlimit(resource.RLIMIT_AS, (memory + extra, ceiling))

    make_room(0)
    cap_threads(make_room)
    for which, most in [
        (resource.RLIMIT_FSIZE, limits.disk_mb * MB),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(which, (most, most))
    _checked(_libc().prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    reading = _READ_FILE | _READ_DIR
    writing = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE
    _landlock(
        [
            *((path, reading) for path in readable),
            *((path, _READ_DIR) for path in listable),
            (os.devnull, _READ_FILE | _WRITE_FILE),
            (".", reading | writing),
        ]
    )
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0))
    _checked(_libc().capset(header, bytes(24)))
    system_call_filter().load()


@cache
def system_call_filter() -> Any:
    import fcntl

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        # A negative number stands for a call that this architecture does not have.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED_CALLS.split():
        allow(name)
    # Early Landlock lets a read-only open with O_TRUNC empty a file.
    for name, flags in [("open", 1), ("openat", 2)]:
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    # These two errors make the C library and Python fall back on calls that are allowed.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    return rules


def _landlock(grants: Iterable[tuple[str, int]]) -> None:
    ruleset = _checked(_libc().syscall(_CREATE_RULESET, struct.pack("Q", _EVERY_RIGHT), 8, 0))
    for path, rights in grants:
        place = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(place).st_mode):
            rights &= _READ_FILE | _WRITE_FILE
        _checked(_libc().syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, place), 0))
        os.close(place)
    _checked(_libc().syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
