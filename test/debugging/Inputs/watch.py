"""Turns a damaged canary's report into gdb commands that watch the first byte after the block."""

import pathlib
import re
import sys

report = pathlib.Path(sys.argv[1]).read_text()
size, block = re.search(r"(\d+)-byte block at (0x[0-9a-f]+)", report).groups()
print("break main\nrun")
if sys.argv[2:] == ["plain"]:
    print(f"watch *(char *)({block} + {size})\ncommands\nbacktrace 1\ncontinue\nend\ncontinue")
else:
    print(f"secheap watch {block} + {size}\ncontinue\nbacktrace 1")
