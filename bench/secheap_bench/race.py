"""Lets processes take short turns, so that all of them meet the same drift in the machine's speed.

A shared machine's speed can change by a factor of two within seconds, and runs that follow each
other then differ by 20%.
"""

import os
import random
import select
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

from . import BenchError

TURN_SECONDS = 0.01
MEMORY_CAP_MIB = 2048
# Finding a racer's descendants takes milliseconds, which is too long for every turn.
TURNS_PER_MEMORY_CHECK = 25


@dataclass
class Racer:
    name: str
    leader: subprocess.Popen[bytes]
    """Leads a process group, all of which is stopped and continued together."""
    client: subprocess.Popen[bytes] | None = None
    """A member of that group."""
    seconds: float = 0
    """Wall time, over its own turns."""

    def send(self, number: signal.Signals) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.leader.pid, number)

    def unfinished(self) -> list[subprocess.Popen[bytes]]:
        processes = [self.leader, self.client] if self.client else [self.leader]
        # A server whose client has failed would wait for ever, and so would the reverse.
        if any(process.poll() for process in processes):
            return []
        return [process for process in processes if process.returncode is None]

    def take_turn(self, awaited: subprocess.Popen[bytes]) -> None:
        ended = os.pidfd_open(awaited.pid)
        start = time.perf_counter()
        self.send(signal.SIGCONT)
        select.select([ended], [], [], TURN_SECONDS)
        self.send(signal.SIGSTOP)
        self.seconds += time.perf_counter() - start
        os.close(ended)

    def check_memory(self) -> None:
        """No rlimit can do this, since allocators reserve far more than they touch."""
        with suppress(psutil.NoSuchProcess):
            processes = psutil.Process(self.leader.pid).children(recursive=True)
            if sum(process.memory_info().rss for process in processes) > MEMORY_CAP_MIB << 20:
                raise BenchError(f"{self.name}: over {MEMORY_CAP_MIB} MiB")

    def kill(self) -> None:
        self.send(signal.SIGKILL)
        self.leader.wait()
        if self.client:
            self.client.wait()


def one_core() -> set[int]:
    """The last that is allowed, since the first tends to get the interrupts."""
    return {max(os.sched_getaffinity(0))}


def race(racers: Sequence[Racer]) -> None:
    """Runs stopped racers to their end, one at a time."""
    laps = 0
    while running := [(racer, left[0]) for racer in racers if (left := racer.unfinished())]:
        laps += 1
        # In a fixed order, each would always inherit the caches of the same rival, and could fall
        # into step with a periodic disturbance.
        random.shuffle(running)
        for racer, awaited in running:
            racer.take_turn(awaited)
            if laps % TURNS_PER_MEMORY_CHECK == 0:
                racer.check_memory()
