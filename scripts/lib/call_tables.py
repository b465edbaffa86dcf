"""Reads the tables of checked libc functions.

call_tables.py manual    prints docs/checked-functions.md
call_tables.py missing   fails if the installed glibc has a function that the tables overlook
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

TABLES = Path(__file__).resolve().parents[2] / "runtime/include/secheap/calls"
SUBJECTS = {
    "memory": "Memory",
    "string": "Strings and conversions",
    "format": "printf and scanf",
    "io": "Streams, files and sockets",
    "paths": "Paths and files",
    "process": "Processes and signals",
    "threads": "Threads",
    "time": "Time",
    "users": "Users, groups and logins",
    "network": "The network",
    "ipc": "Descriptors and messages between processes",
    "terminal": "Terminals and the log",
    "library": "Locales, patterns, numbers and containers",
    "system": "The environment and the host",
    "forwarded": "Checked only in dynamic programs",
    "aliases": "Other forms",
}
# glibc's public headers that declare functions. Those of a later release are skipped if absent.
HEADERS = """
aio aliases argp argz assert dirent dlfcn envz err error execinfo fcntl fmtmsg fnmatch fstab fts ftw
getopt glob grp gshadow iconv ifaddrs inttypes langinfo libgen libintl link locale malloc math
mcheck mntent monetary mqueue netdb nl_types nss obstack poll printf pthread pty pwd regex resolv
sched search semaphore setjmp sgtty shadow signal spawn stdio stdio_ext stdlib string strings syslog
termios threads time ttyent uchar ucontext ulimit unistd utime utmp utmpx wchar wctype wordexp
arpa/inet net/if netinet/ether netinet/in sys/epoll sys/eventfd sys/fanotify sys/inotify sys/ioctl
sys/ipc sys/klog sys/mman sys/mount sys/msg sys/pidfd sys/prctl sys/profil sys/ptrace sys/quota
sys/random sys/resource sys/select sys/sem sys/sendfile sys/shm sys/signalfd sys/socket sys/stat
sys/statfs sys/statvfs sys/swap sys/sysinfo sys/time sys/timeb sys/timerfd sys/times sys/timex
sys/uio sys/utsname sys/wait sys/xattr
"""
INTRODUCTION = """\
# Checked functions

<!-- Made by: python3 scripts/lib/call_tables.py manual > docs/checked-functions.md -->

SecHeap checks the buffers of these libc functions against the size that the program asked for,
and reports a buffer in a freed block. That works with the runtime alone. With the compiler flag,
calls are also held to the program's stack and global arrays.

## The rules

- A call is stopped before it touches a byte outside the block. A length of 0 always passes.
- A limit is not an access. `snprintf`, `fgets`, `getcwd`, `accept` or `getpwnam_r` with a limit
  larger than the block passes as long as the data fits.
- `read`, `fread`, `recv`, `epoll_wait` and their kin are judged by the data that arrives, and
  `memcmp` by the bytes up to the first difference. `check_counts`, which `strict` turns on, judges
  them, and the buffers of `getpwnam_r` and its kin, by their count. See
  [string-calls.md](string-calls.md).
- Memory that libc or the kernel keeps and uses later is judged by its size when it is handed over:
  the buffers of `setvbuf`, `setbuf`, `fmemopen`, `aio_read` and `vmsplice`, and the stacks of
  `sigaltstack` and `pthread_attr_setstack`.
- A structure must hold the members that the call touches when it succeeds. That is 8 bytes of a
  `sigset_t` for `sigprocmask`, and of an `fd_set` the words that the kernel looks at.
- A string that is read must end within its block, unless the call's limit comes first. That goes
  for the strings in `argv`, `envp` and entries such as a `struct passwd` too.
- Null always passes, and so does an argument that the request or the flags leave unused.
- Results and `errno` are glibc's, and the `_chk` forms keep their own checks.

## What is not checked

- System calls made directly, glibc's calls to itself, and names that no header declares.
- Requests of `ioctl`, `fcntl`, `prctl`, `syscall` and the System V `ctl` functions beyond the
  common ones.
- Lists of buffers or strings in memory that the program mapped for itself. Those of `writev`,
  `recvmsg` and their kin are judged once the call has returned.
- The text of `strptime` past its first byte, until the call has returned.
- The buffer of `strfmon` past its first byte.
- Some symbol versions from before glibc 2.4; see [linking.md](linking.md#old-symbol-versions).

Nor are these functions. A `*` stands for any characters, but not for a function that is listed
further down.

"""


def rows() -> dict[str, str]:
    """The table of each function, whether or not this glibc has it."""
    row = re.compile(r"^\s*SECHEAP_(?:(?:CALL|VARIADIC)\(\w+,\s*|FORWARDED\()(\w+),", re.MULTILINE)
    wrapped = {"popen": "forwarded"}  # Its check is in runtime/bind/fork.cpp.
    return wrapped | {
        name: table.stem
        for table in TABLES.glob("*.def")
        for name in row.findall(table.read_text())
    }


def reasons() -> list[tuple[list[str], str]]:
    lines = (TABLES / "unchecked.txt").read_text().splitlines()
    pairs = (line.split(": ", 1) for line in lines if line and not line.startswith("#"))
    return [(names.split(), reason) for names, reason in pairs]


def listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def is_variant(name: str, names: dict[str, str]) -> bool:
    """Whether the name is only another spelling of one that the manual lists."""
    plain = re.sub(r"^__(isoc\d\d_|xpg_|posix_)?|(_chk|_internal|_2)$", "", name)
    narrow = re.sub(r"(?<!tof)(?<!fromf)64(?=$|_)", "", plain)
    spellings = {plain, narrow, plain.removesuffix("_unlocked")}
    return any(each != name and each in names for each in spellings)


def abridged(names: list[str]) -> list[str]:
    """Names a large group of functions, such as pthread_attr_*, by its prefix."""
    prefixes = [re.match(r"(posix_spawn_file_actions|\w+attr|argz|envz)_|", name) for name in names]
    groups = (f"{found[0]}*" if found and found[0] else "" for found in prefixes)
    both = list(zip(names, groups, strict=True))
    sizes = Counter(group for _, group in both)
    return sorted({group if group and sizes[group] > 2 else name for name, group in both})


def manual() -> str:
    text = INTRODUCTION
    for names, reason in reasons():
        text += textwrap.fill(f"- {listed(names)}: {reason}", 100, subsequent_indent="  ") + "\n"
    tables = rows()
    summary = (
        f"The lists below stand for {len(tables)} functions, of which those that the running glibc"
        " has are checked. They leave out the `64`, `_unlocked`, `_chk`, `_internal`, `__isoc99_`,"
        " `__isoc23_` and `__` forms of a function, which are checked as it is."
    )
    text += f"\n{textwrap.fill(summary, 100)}\n"
    for table, title in SUBJECTS.items():
        names = [name for name in tables if tables[name] == table and not is_variant(name, tables)]
        text += f"\n## {title}\n\n{textwrap.fill(listed(abridged(names)), 100)}\n"
    return text


def output_of(*command: str, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def exports() -> set[str]:
    libc = output_of("gcc", "-print-file-name=libc.so.6").strip()
    return set(re.findall(r" (\w+)@@", output_of("nm", "-D", "--defined-only", libc)))


def with_pointers() -> set[str]:
    """The functions that glibc's headers declare with a pointer among their parameters."""
    source = "".join(
        f"#if __has_include(<{header}.h>)\n#include <{header}.h>\n#endif\n"
        for header in HEADERS.split()
    )
    with tempfile.NamedTemporaryFile("r") as listing:
        flags = ["-D_GNU_SOURCE", "-w", "-fsyntax-only", "-aux-info", listing.name]
        output_of("gcc", *flags, "-xc", "-", stdin=source)
        text = Path(listing.name).read_text()
    declarations = re.findall(r"extern .*?(\w+) \((?!\*)(.*)\);", text)
    pointer = re.compile(r"\*|\.\.\.|SOCKADDR_ARG|res_state|ENTRY")
    return {name for name, parameters in declarations if pointer.search(parameters)}


def missing() -> list[str]:
    exported = exports()
    fortified = {name for name in exported if re.fullmatch(r"__\w+_chk", name)}
    declared = with_pointers() & exported
    if "__memcpy_chk" not in fortified or "read" not in declared:
        return ["glibc's exports or headers were not understood"]
    excused = {name for names, _ in reasons() for name in names}
    overlooked = [
        name
        for name in sorted((fortified | declared) - rows().keys())
        if not any(fnmatchcase(name, pattern) for pattern in excused)
    ]
    return [f"{name} has neither a row nor a reason" for name in overlooked] + [
        f"{name} has both a row and a reason" for name in sorted(excused & rows().keys())
    ]


if __name__ == "__main__":
    if sys.argv[1:] == ["manual"]:
        print(manual(), end="")
    elif sys.argv[1:] == ["missing"]:
        sys.exit("\n".join(missing()) or None)
    else:
        sys.exit(__doc__)
