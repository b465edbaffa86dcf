"""Reads the tables of checked libc functions.

call_tables.py manual    prints docs/checked-functions.md
call_tables.py missing   fails if the installed glibc has a function that the tables overlook
"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

TABLES = Path(__file__).resolve().parents[2] / "runtime/include/secheap/calls"
FAMILIES = {
    "Memory": "Memory",
    "String": "Strings and conversions",
    "Format": "printf and scanf",
    "Io": "Streams, files and sockets",
    "System": "System queries",
}
INTRODUCTION = """\
# Checked functions

<!-- Made by: python3 scripts/lib/call_tables.py manual > docs/checked-functions.md -->

SecHeap checks the buffers of these libc functions against the size that the program asked for,
and reports a buffer in a freed block. That works with the runtime alone. With the compiler flag,
calls are also held to the stack and global arrays that the compiler can see.

## The rules

- A call is judged before it touches the program's bytes. A length of 0 always passes.
- A limit is not an access. `snprintf`, `fgets`, `getcwd` or `accept` with a limit larger than the
  block passes as long as the data fits.
- `read`, `fread`, `recv`, `epoll_wait` and their kin are judged by their count, because what they
  consume cannot be put back. So are the buffers of `setvbuf` and of `getpwnam_r` and its kin.
- A string that is read must end within its block, unless the call's limit comes first.
- Results and `errno` are glibc's, and the `_chk` forms keep their own checks.

## What is not checked

- Functions that are not listed here, system calls made directly, and glibc's calls to itself.
- The `struct tm` of `strftime`, signal masks, the address given to `getnameinfo`, and all but the
  family of the sender's address that `recvmsg` stores.
"""


def rows() -> dict[str, str]:
    """The family of each function, whether or not this glibc has it."""
    row = re.compile(r"^\s*SECHEAP_(?:CALL|VARIADIC)\((\w+),\s*(\w+),", re.MULTILINE)
    return {
        name: family
        for table in TABLES.glob("*.def")
        for family, name in row.findall(table.read_text())
    }


def reasons() -> list[tuple[list[str], str]]:
    lines = (TABLES / "unchecked.txt").read_text().splitlines()
    pairs = (line.split(": ", 1) for line in lines if line and not line.startswith("#"))
    return [(names.split(), reason) for names, reason in pairs]


def listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def manual() -> str:
    text = INTRODUCTION
    for names, reason in reasons():
        text += textwrap.fill(f"- {listed(names)}: {reason}", 100, subsequent_indent="  ") + "\n"
    text += "\nA function below is checked only if the glibc that SecHeap was built for has it.\n"
    for family, title in FAMILIES.items():
        names = [name for name, its_family in rows().items() if its_family == family]
        names.sort(key=lambda name: (name.lstrip("_"), name))
        text += f"\n## {title}\n\n{textwrap.fill(listed(names), 100)}\n"
    return text


def output_of(*command: str, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def exports() -> set[str]:
    libc = output_of("gcc", "-print-file-name=libc.so.6").strip()
    return set(re.findall(r" (\w+)@@", output_of("nm", "-D", "--defined-only", libc)))


def attributed() -> set[str]:
    """The functions that glibc's headers declare with an access attribute. Only GCC sees those."""
    multiarch = output_of("gcc", "-print-multiarch").strip()
    roots = [Path("/usr/include"), Path("/usr/include", multiarch)]
    source = "".join(
        f'#include "{header}"\n'
        for root in roots
        for pattern in ("*.h", "sys/*.h", "net*/*.h", "arpa/*.h")
        for header in sorted(root.glob(pattern))
        if re.search(rb"__(fortified_)?attr_access", header.read_bytes())
    )
    names = set()
    for flags in ([], ["-O2", "-D_FORTIFY_SOURCE=2"]):
        code = output_of("gcc", "-E", "-P", "-D_GNU_SOURCE", *flags, "-xc", "-", stdin=source)
        for declaration in re.split(r"[;{}]", code):
            if "__access__" in declaration:
                names.add(re.findall(r"(\w+)\s*\(", declaration)[0])
    return names


def missing() -> list[str]:
    exported = exports()
    fortified = {name for name in exported if re.fullmatch(r"__\w+_chk", name)}
    declared = attributed() & exported
    if "__memcpy_chk" not in fortified or "read" not in declared:
        return ["glibc's exports or headers were not understood"]
    excused = {name for names, _ in reasons() for name in names}
    overlooked = (fortified | declared) - rows().keys() - excused
    return [f"{name} has neither a row nor a reason" for name in sorted(overlooked)] + [
        f"{name} has both a row and a reason" for name in sorted(excused & rows().keys())
    ]


if __name__ == "__main__":
    if sys.argv[1:] == ["manual"]:
        print(manual(), end="")
    elif sys.argv[1:] == ["missing"]:
        sys.exit("\n".join(missing()) or None)
    else:
        sys.exit(__doc__)
