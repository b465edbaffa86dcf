"""What the flag adds to the time to compile, and to the size of the code."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import builder, runner
from .contenders import Contender
from .programs import Program
from .samples import CODE, Samples, record


def code_bytes(path: Path) -> int:
    sections = subprocess.check_output(["size", "-A", path], text=True).splitlines()
    return sum(int(line.split()[1]) for line in sections if line.startswith(".text"))


def run_all(
    build: Path, programs: Sequence[Program], contenders: Sequence[Contender], rounds: int
) -> Samples:
    """Races the compilers on the last source of each program."""
    with tempfile.TemporaryDirectory() as folder:

        def object_of(program: Program, contender: Contender) -> Path:
            return Path(folder, f"{program.name}-{contender.name}.o")

        def compilation(program: Program, contender: Contender) -> Program:
            command = builder.compiler(build, program, contender)
            files = [str(program.sources[-1]), "-o", str(object_of(program, contender))]
            return Program(program.name, [*command, *program.flags, "-c", *files])

        measure = build / "bench/secheap_measure"
        samples = runner.run_all(measure, programs, contenders, rounds, compilation)
        for program in programs:
            for contender in contenders:
                size = code_bytes(object_of(program, contender))
                record(samples, contender.name, program.name, {CODE: size})
    return samples
