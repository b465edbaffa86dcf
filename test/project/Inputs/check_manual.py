"""Usage: check_manual.py PREFIX SOURCE_DIR"""

import re
import subprocess
import sys
from pathlib import Path

prefix, source = map(Path, sys.argv[1:])


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not done.stderr, done.stderr
    return done.stdout


def expect(page, names):
    assert names, f"found no names to look for in {page}"
    path = prefix / f"share/man/man{page[-1]}" / page
    text = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", path)
    for name in names:
        assert re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text), f"{page} lacks {name}"


def found_in(path, pattern):
    return re.findall(pattern, (source / path).read_text(), re.MULTILINE)


expect("secheap.7", found_in("runtime/options/options.def", r"^SECHEAP_\w+\((\w+),"))

functions = found_in("runtime/include/secheap.h", r"[ *](\w*secheap_\w+)\(")
expect("secheap.3", functions)
for function in set(functions) - {"__secheap_default_options"}:
    expect(f"{function}.3", [function])

command = prefix / "bin/secheap"
if command.exists():
    listed = output_of(command, "--help").lower().split("subcommands:")[1].split("\n\n")[0]
    subcommands = re.findall(r"^  (\w+) ", listed, re.MULTILINE)
    expect("secheap.1", [f"secheap {name}" for name in subcommands])
    for words in [[], *([name] for name in subcommands)]:
        usage = output_of(command, *words, "--help")
        flags = " ".join(re.findall(r"^ +(-[\w-]+(?:, *-[\w-]+)*)", usage, re.MULTILINE))
        expect("secheap.1", re.findall(r"-[\w-]+", flags))

if (prefix / "bin/secheap-cc").exists():
    flags = found_in("tools/wrapper/Request.cpp", r'"(-[a-z-]+[a-z])=?"')
    # clang's older names for the same flags.
    flags = [flag for flag in flags if not flag.endswith(("libasan", "blacklist"))]
    expect("secheap-cc.1", flags)
    expect("secheap-c++.1", flags)
