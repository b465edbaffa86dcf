"""Measures a process that allocates once. It is shorter than a turn, so the spawns alternate."""

import os
import random
import re
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

from . import BenchError
from .contenders import Contender
from .programs import STARTUP
from .race import one_core
from .runner import ENVIRONMENT, SECONDS_PER_RUN, require_clean
from .samples import MEMORY, PROCESSOR, TIME, Samples, record

BATCHES_PER_ROUND = 3
TIMED_SPAWNS = 100
# The pages that the kernel maps around a fault depend on the addresses, so memory varies too.
WEIGHED_SPAWNS = 20


def spawn(trivial: Path, contender: Contender) -> tuple[float, float]:
    """Wall and processor seconds. Python's share of the first is the same for every contender."""
    environment = {**ENVIRONMENT, **contender.environment}
    start = time.perf_counter()
    child = os.posix_spawn(trivial, (trivial,), environment)
    try:
        _, status, usage = os.wait4(child, 0)
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    seconds = time.perf_counter() - start
    require_clean(f"{STARTUP} under {contender.name}", os.waitstatus_to_exitcode(status), b"")
    return seconds, usage.ru_utime + usage.ru_stime


def resident_kib(trivial: Path, contender: Contender) -> int:
    """From the page tables. The kernel's record of the peak can be off by 128 KiB or more."""
    result = subprocess.run(
        [trivial, "/proc/self/smaps_rollup"],
        env={**ENVIRONMENT, **contender.environment},
        capture_output=True,
        check=False,
    )
    require_clean(f"{STARTUP} under {contender.name}", result.returncode, result.stderr)
    return int(re.findall(rb"^Rss: +(\d+)", result.stdout, re.MULTILINE)[0])


def run_batch(trivial: Path, contenders: Sequence[Contender], samples: Samples) -> None:
    kib = {
        c.name: mean(resident_kib(trivial, c) for _ in range(WEIGHED_SPAWNS)) for c in contenders
    }
    seconds: dict[str, list[tuple[float, float]]] = {c.name: [] for c in contenders}
    for _ in range(TIMED_SPAWNS):
        for contender in random.sample(contenders, len(contenders)):
            seconds[contender.name].append(spawn(trivial, contender))
    for name, times in seconds.items():
        wall, busy = map(median, zip(*times, strict=True))
        record(samples, name, STARTUP, {TIME: wall, PROCESSOR: busy, MEMORY: kib[name]})


def run_all(trivial: Path, contenders: Sequence[Contender], rounds: int, samples: Samples) -> None:
    """Adds a sample for each batch of spawns."""

    def give_up(*_: object) -> None:
        raise BenchError(f"{STARTUP}: over {SECONDS_PER_RUN} s")

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, one_core())
    signal.signal(signal.SIGALRM, give_up)
    try:
        for _ in range(rounds * BATCHES_PER_ROUND):
            signal.alarm(SECONDS_PER_RUN)
            run_batch(trivial, [c for c in contenders if not c.needs_rebuild], samples)
    finally:
        signal.alarm(0)
        os.sched_setaffinity(0, cores)
