"""Builds programs with a contender's flags, and keeps what has not changed."""

import hashlib
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from . import BenchError
from .contenders import Contender
from .inputs import resolve
from .programs import Program


def cached(build: Path, command: list[str], inputs: list[Path]) -> Path:
    digest = hashlib.sha256(repr(command).encode())
    for path in inputs:
        digest.update(path.read_bytes())
    output = build / "bench/programs" / digest.hexdigest()[:16]
    if not output.exists():
        output.parent.mkdir(parents=True, exist_ok=True)
        print(" ".join(command), file=sys.stderr)
        unfinished = output.with_suffix(".part")
        if subprocess.run([*command, "-o", str(unfinished)], check=False).returncode != 0:
            raise BenchError("cannot build a program")
        unfinished.rename(output)
    return output


def compiler(build: Path, program: Program, contender: Contender) -> list[str]:
    # Without SecHeap's flag the wrapper is plain clang, so all contenders get the same compiler.
    driver = build / "bin" / ("secheap-cc" if program.sources[0].suffix == ".c" else "secheap-c++")
    return [str(driver), "-O2", "-pthread", *contender.flags]


def prepare(build: Path, program: Program, contender: Contender) -> Program | None:
    if contender.needs_rebuild and not program.sources:
        return None
    program = replace(
        program, command=resolve(build, program.command), client=resolve(build, program.client)
    )
    if not program.sources:
        return program
    command = compiler(build, program, contender)
    ours = contender.is_built_with_secheap
    plugins = [Path(command[0]), *sorted(build.glob("lib/secheap/*.so"))] if ours else []
    runtime = [build / "lib/libsecheap.a"] if ours else []
    # Linking apart means that a change to the runtime recompiles nothing.
    objects = [
        cached(build, [*command, *program.flags, "-c", str(source)], [source, *plugins])
        for source in program.sources
    ]
    executable = cached(build, [*command, *map(str, objects), "-lm"], runtime)
    return replace(program, command=[str(executable), *program.command])
