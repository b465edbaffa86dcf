"""Reads the tables of checked libc functions.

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
    text = ""
    for names, reason in reasons():
        text += textwrap.fill(f"- {listed(names)}: {reason}", 100, subsequent_indent="  ") + "\n"
    tables = rows()
    summary = (
        f"The lists below stand for {len(tables)} functions, of which those that the running glibc"
        " has are checked. They leave out the `64`, `_unlocked`, `_chk`, `_internal`, `__isoc99_`,"
        " `__isoc23_` and `__` forms of a function, which are checked as it is."
    )
    text += f"\n## The functions\n\n{textwrap.fill(summary, 100)}\n"
    for table, title in SUBJECTS.items():
        names = [name for name in tables if tables[name] == table and not is_variant(name, tables)]
        text += f"\n### {title}\n\n{textwrap.fill(listed(abridged(names)), 100)}\n"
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
    if sys.argv[1:] == ["missing"]:
        sys.exit("\n".join(missing()) or None)
    else:
        sys.exit(__doc__)
