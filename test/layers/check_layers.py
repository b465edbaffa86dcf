"""Prints each #include in a runtime tree that breaks the order of its layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and those before it.
LAYERS = [
    "include", "base", "os", "options", "map", "report", "checks", "heap", "defences", "server",
    "shadow", "bind", "entry",
]  # fmt: skip
# These stand side by side on the heap.
PEERS = {"defences", "server", "shadow"}
# What others may include of heap/.
FRONT_DOOR = {"heap.h"}
SUPPLIERS_DOOR = {"pool.h", "supplier.h"}
SOURCE_SUFFIXES = {".c", ".cpp", ".def", ".h", ".inc", ".S"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def objection(source: Path, included: Path) -> str | None:
    if ".." in included.parts:
        return "includes are written from runtime/, without '..'"
    layer, other = source.parts[0], included.parts[0]
    if other in LAYERS and LAYERS.index(other) > LAYERS.index(layer):
        return f"{layer}/ may not include {other}/"
    if layer != other and {layer, other} <= PEERS:
        return f"{layer}/ may not include its peer {other}/"
    doors = FRONT_DOOR | (SUPPLIERS_DOOR if layer == "server" else set())
    if other == "heap" != layer and included.name not in doors:
        return f"heap/{included.name} is the heap's own; include heap/heap.h"
    return None


def violations(root: Path, source: Path) -> Iterator[str]:
    if source.parts[0] not in LAYERS:
        yield f"{source}: belongs to no layer"
        return
    for number, line in enumerate((root / source).read_text().splitlines(), start=1):
        if (match := INCLUDE.match(line)) and (reason := objection(source, Path(match[1]))):
            yield f"{source}:{number}: {reason}"


def main(root: Path) -> int:
    sources = sorted(p.relative_to(root) for p in root.rglob("*") if p.suffix in SOURCE_SUFFIXES)
    found = [violation for source in sources for violation in violations(root, source)]
    print(*found, f"{len(sources)} files, {len(found)} violations", sep="\n")
    return 1 if found or not sources else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
