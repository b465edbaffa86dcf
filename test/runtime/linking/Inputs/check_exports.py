"""Compares the symbol table on standard input with what the runtime's public headers declare."""

import re
import sys
from pathlib import Path

# The rest of glibc's malloc interface, and the deletes that the pass has no need to rewrite.
ALSO_REQUIRED = {
    "__libc_start_main",
    "malloc_usable_size",
    "_ZdlPvRKSt9nothrow_t",
    "_ZdaPvRKSt9nothrow_t",
    "_ZdlPvSt11align_val_tRKSt9nothrow_t",
    "_ZdaPvSt11align_val_tRKSt9nothrow_t",
}
ALSO_ALLOWED = re.compile(
    r"__secheap_\w+|(__wrap_)?__sanitizer_\w+|__alloc_token_\w+"
    r"|__asan_(un)?poison_memory_region|__asan_(address|region)_is_poisoned"
    r"|__libc_(malloc|calloc|realloc|free|memalign|valloc|pvalloc)"
    r"|popen|pthread_atfork|cfree|free_sized|free_aligned_sized"
    r"|mallopt|mlockall|mallinfo2?|malloc_(trim|stats|info)"
)
DEFINED_AND_VISIBLE = re.compile(r" (?:GLOBAL|WEAK|UNIQUE) +(?:DEFAULT|PROTECTED) +\d+ +([^@\s]+)")


def required_names(include):
    tables = "".join(path.read_text() for path in include.rglob("*.def"))
    calls = re.findall(r"^SECHEAP_(?:CALL|VARIADIC)\(\w+, (\w+)", tables, re.MULTILINE)
    allocators = re.findall(r"^SECHEAP_(?:DE)?ALLOCATOR\((\w+)", tables, re.MULTILINE)
    entry_points = [f"__secheap_{name}" for name in calls + allocators]
    api = re.findall(r"\b(secheap_\w+)\(", (include / "secheap.h").read_text())
    return {*allocators, *entry_points, *api, *ALSO_REQUIRED}


def main():
    required = required_names(Path(sys.argv[1]))
    exported = set(DEFINED_AND_VISIBLE.findall(sys.stdin.read()))
    problems = [f"missing: {name}" for name in required - exported]
    problems += [f"leaked: {n}" for n in exported - required if not ALSO_ALLOWED.fullmatch(n)]
    sys.exit("\n".join(sorted(problems)) or None)


if __name__ == "__main__":
    main()
