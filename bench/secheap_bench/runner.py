"""Races the contenders on each program, and checks that they all print the same."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from . import BenchError
from .contenders import BASELINE, Contender
from .programs import Program
from .race import Racer, one_core, race
from .samples import MEMORY, PROCESSOR, TIME, Samples, record

SECONDS_PER_RUN = 60
# Nothing else is inherited: a stray LD_PRELOAD or MALLOC_* would skew the baseline.
ENVIRONMENT = {"PATH": os.environ["PATH"], "LC_ALL": "C", "HOME": "/nonexistent"}

# The program as that contender runs it, or None if it cannot.
Prepare = Callable[[Program, Contender], Program | None]


@dataclass(frozen=True)
class Outcome:
    figures: dict[str, float]
    output_digest: bytes
    read_from_disk: bool


def require_clean(name: str, status: int, errors: bytes) -> None:
    # A library that fails to preload, or a misspelled option, shows only as a warning.
    if status != 0 or errors:
        raise BenchError(f"{name}: exit status {status}\n{errors.decode(errors='replace')}")


class Run:
    """A program under one contender, in a folder of its own. It begins stopped."""

    def __init__(
        self, cleanup: ExitStack, measure: Path, program: Program, contender: Contender, limit: int
    ) -> None:
        # In memory, so that no turn waits for a disk.
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        self.output, self.errors = (
            cleanup.enter_context((self.folder / name).open("a+b")) for name in ("output", "errors")
        )
        variables = {**program.environment, **contender.environment}
        if program.sources and contender.flags:
            variables.pop("LD_PRELOAD", None)
        settings = [f"{name}={value}" for name, value in variables.items()]
        leader = self.spawn([str(measure), "figures", str(limit), *settings, *program.command], 0)
        self.racer = Racer(f"{program.name} under {contender.name}", leader)
        cleanup.callback(self.racer.kill)
        os.waitid(os.P_PID, leader.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        if program.client:
            self.racer.client = self.spawn(program.client, leader.pid)
            self.racer.send(signal.SIGSTOP)
        elif not program.is_parallel:
            os.sched_setaffinity(leader.pid, one_core())

    def spawn(self, command: Sequence[str], group: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=self.output,
            stderr=self.errors,
            process_group=group,
        )

    def outcome(self) -> Outcome:
        leader, client = self.racer.leader, self.racer.client
        status = leader.returncode or (client.returncode if client else 0)
        self.output.seek(0)
        self.errors.seek(0)
        require_clean(self.racer.name, status, self.errors.read())
        peak_kib, busy, blocks_read = map(float, (self.folder / "figures").read_text().split())
        # A server's wall time would mostly measure its client.
        seconds = busy if client else self.racer.seconds
        figures = {TIME: seconds, PROCESSOR: busy, MEMORY: peak_kib}
        return Outcome(figures, file_digest(self.output, "sha256").digest(), blocks_read > 0)


def run_round(measure: Path, entries: Sequence[tuple[Program, Contender]]) -> Mapping[str, Outcome]:
    """One race. The entries are forms of one program, and the baseline is among them."""
    # The limit is an alarm, which also runs during the others' turns.
    limit = SECONDS_PER_RUN * len(entries)
    with ExitStack() as cleanup:
        runs = {c.name: Run(cleanup, measure, program, c, limit) for program, c in entries}
        race([run.racer for run in runs.values()])
        outcomes = {name: run.outcome() for name, run in runs.items()}
    for name, outcome in outcomes.items():
        if outcome.output_digest != outcomes[BASELINE.name].output_digest:
            raise BenchError(f"{runs[name].racer.name}: different output")
    return outcomes


def run_all(
    measure: Path,
    programs: Sequence[Program],
    contenders: Sequence[Contender],
    rounds: int,
    prepare: Prepare = lambda program, _: program,
) -> Samples:
    entries = {p.name: [(r, c) for c in contenders if (r := prepare(p, c))] for p in programs}
    samples: Samples = {c.name: {} for c in contenders}
    for number in range(rounds):
        for program, entered in entries.items():
            print(f"round {number + 1} of {rounds}: {program}", file=sys.stderr)
            outcomes = run_round(measure, entered)
            # Whoever first needed a file has paid for bringing it into the page cache.
            if number == 0 and any(outcome.read_from_disk for outcome in outcomes.values()):
                outcomes = run_round(measure, entered)
            for contender, outcome in outcomes.items():
                record(samples, contender, program, outcome.figures)
    return samples
