"""How long sweep=1 holds up a program, by the size of its heap."""

import json
import re
import subprocess
from pathlib import Path

from .samples import Samples, record

CONTENDER = "secheap[sweep=1]"
LIVE_MIB = [100, 1024]
SECONDS_PER_RUN = 300


def run_all(program: Path, rounds: int) -> Samples:
    samples: Samples = {}
    for live in LIVE_MIB * rounds:
        done = subprocess.run(
            [program, f"--live-mib={live}"],
            env={"SECHEAP_OPTIONS": "sweep=1:stats=1:log_format=json"},
            capture_output=True,
            text=True,
            check=True,
            timeout=SECONDS_PER_RUN,
        )
        stats = json.loads(done.stderr)["stats"]
        figures = {
            "sweeps": stats["sweeps"],
            "ms paused in all": stats["paused_us"] / 1000,
            "ms in the longest pause": stats["longest_pause_us"] / 1000,
            "peak MiB": float(re.findall(r"peak: (\d+)", done.stdout)[0]),
        }
        record(samples, CONTENDER, f"{live:,} MiB live", figures)
    return samples
