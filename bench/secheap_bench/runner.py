"""Runs programs under contenders, interleaved, and checks that they all print the same."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import BenchError
from .contenders import BASELINE, Contender
from .programs import WORKLOADS, Program

SECONDS_PER_RUN = 120


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_kib: int


# By contender, then by program: one sample a round.
Samples = dict[str, dict[str, list[Sample]]]


def run_once(measure: Path, program: Program, contender: Contender) -> tuple[Sample, bytes]:
    variables = {**program.environment, **contender.environment}
    settings = [f"{name}={value}" for name, value in variables.items()]
    with tempfile.NamedTemporaryFile("r") as figures:
        process = subprocess.run(
            [str(measure), figures.name, str(SECONDS_PER_RUN), *settings, *program.command],
            cwd=WORKLOADS,
            # Nothing else is inherited: a stray LD_PRELOAD or MALLOC_* would skew the baseline.
            env={"PATH": os.environ["PATH"], "LC_ALL": "C", "HOME": "/nonexistent"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        # A library that fails to preload, or a misspelled option, shows only as a warning.
        if process.returncode != 0 or process.stderr:
            raise BenchError(
                f"{program.name} under {contender.name}: exit status {process.returncode}\n"
                + process.stderr.decode(errors="replace")
            )
        seconds, peak_kib = figures.read().split()
    return Sample(float(seconds), int(peak_kib)), process.stdout


def run_all(
    measure: Path, programs: Sequence[Program], contenders: Sequence[Contender], rounds: int
) -> Samples:
    # These unmeasured runs also bring each program into the page cache.
    expected = {p.name: run_once(measure, p, BASELINE)[1] for p in programs}
    samples: Samples = {c.name: {p.name: [] for p in programs} for c in contenders}
    for number in range(rounds):
        print(f"round {number + 1} of {rounds}", file=sys.stderr)
        # Rotate, so that no contender always runs first.
        first = number % len(contenders)
        for program in programs:
            for contender in [*contenders[first:], *contenders[:first]]:
                sample, output = run_once(measure, program, contender)
                if output != expected[program.name]:
                    raise BenchError(f"{program.name} under {contender.name}: different output")
                samples[contender.name][program.name].append(sample)
    return samples
