"""Runs programs under contenders, interleaved, and checks that they all print the same."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import BenchError, redis
from .contenders import BASELINE, Contender
from .programs import WORKLOADS, Program

SECONDS_PER_RUN = 120


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_kib: int


# By contender, then by program: one sample a round.
Samples = dict[str, dict[str, list[Sample]]]


# The program as that contender runs it, or None if it cannot.
Prepare = Callable[[Program, Contender], Program | None]


def run_once(measure: Path, program: Program, contender: Contender) -> tuple[Sample, bytes]:
    variables = {**program.environment, **contender.environment}
    if program.sources and contender.flags:
        variables.pop("LD_PRELOAD", None)
    settings = [f"{name}={value}" for name, value in variables.items()]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        figures = folder / "figures"
        command = redis.server_command(folder) if program.is_redis else program.command
        with subprocess.Popen(
            [str(measure), str(figures), str(SECONDS_PER_RUN), *settings, *command],
            cwd=WORKLOADS,
            # Nothing else is inherited: a stray LD_PRELOAD or MALLOC_* would skew the baseline.
            env={"PATH": os.environ["PATH"], "LC_ALL": "C", "HOME": "/nonexistent"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as process:
            replies = redis.drive(folder, process) if program.is_redis else b""
            output, errors = process.communicate()
        # A library that fails to preload, or a misspelled option, shows only as a warning.
        if process.returncode != 0 or errors:
            raise BenchError(
                f"{program.name} under {contender.name}: exit status {process.returncode}\n"
                + errors.decode(errors="replace")
            )
        wall, peak_kib, busy = figures.read_text().split()
    return Sample(float(busy if program.is_redis else wall), int(peak_kib)), output + replies


def run_all(
    measure: Path,
    programs: Sequence[Program],
    contenders: Sequence[Contender],
    rounds: int,
    prepare: Prepare = lambda program, _: program,
) -> Samples:
    ready = {(p.name, c.name): r for p in programs for c in contenders if (r := prepare(p, c))}
    # These unmeasured runs also bring each program into the page cache.
    expected = {
        p.name: run_once(measure, ready[p.name, BASELINE.name], BASELINE)[1] for p in programs
    }
    samples: Samples = {c.name: {} for c in contenders}
    for number in range(rounds):
        # Rotate, so that no contender always runs first.
        first = number % len(contenders)
        for name, reference in expected.items():
            if number % (1 + rounds // 20) == 0:
                print(f"round {number + 1} of {rounds}: {name}", file=sys.stderr)
            for contender in [*contenders[first:], *contenders[:first]]:
                if program := ready.get((name, contender.name)):
                    sample, output = run_once(measure, program, contender)
                    if output != reference:
                        raise BenchError(f"{name} under {contender.name}: different output")
                    samples[contender.name].setdefault(name, []).append(sample)
    return samples
