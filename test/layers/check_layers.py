"""Prints each #include in a runtime tree that breaks the order of its layers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A layer may include itself and those before it.
LAYERS = [
    "include", "base", "os", "options", "map", "report", "heap", "backend", "checks",
    "bind", "entry",
]  # fmt: skip
SOURCE_SUFFIXES = {".c", ".cpp", ".def", ".h", ".inc", ".S"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def back_end(path: Path) -> str | None:
    """The back end that a file belongs to. Files directly in backend/ are common to all."""
    return path.parts[1] if path.parts[0] == "backend" and len(path.parts) > 2 else None


def objection(source: Path, included: Path) -> str | None:
    if ".." in included.parts:
        return "includes are written from runtime/, without '..'"
    layer, other = source.parts[0], included.parts[0]
    if other in LAYERS and LAYERS.index(other) > LAYERS.index(layer):
        return f"{layer}/ may not include {other}/"
    if back_end(source) and back_end(included) not in (None, back_end(source)):
        return "back ends may not include each other"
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
