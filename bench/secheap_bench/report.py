"""Presents results as Markdown tables and as JSON."""

import json
import os
import platform
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median

from .contenders import BASELINE
from .ratios import MEAN, Metric, Ratio, ratios
from .runner import Samples

METRICS: dict[str, tuple[str, Metric]] = {
    "time": ("s", lambda sample: sample.seconds),
    "memory": ("MiB", lambda sample: sample.peak_kib / 1024),
}


def compare(samples: Samples, metric: Metric) -> dict[str, dict[str, Ratio]]:
    return {name: ratios(samples, name, metric) for name in samples if name != BASELINE.name}


def markdown(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [[row[0].ljust(first), *map(str.rjust, row[1:], widths)] for row in rows]
    lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def table(samples: Samples, title: str) -> str:
    unit, metric = METRICS[title]
    columns = compare(samples, metric)
    baseline = {
        program: f"{median(map(metric, runs)):.2f} {unit}"
        for program, runs in samples[BASELINE.name].items()
    }
    rows = [
        [name, absolute, *(f"{c[name].value:.2f} ±{c[name].spread:.2f}" for c in columns.values())]
        for name, absolute in (baseline | {MEAN: ""}).items()
    ]
    return markdown([[title, BASELINE.name, *columns], *rows])


def as_text(samples: Samples) -> str:
    return "\n\n".join(table(samples, title) for title in METRICS)


def describe_machine() -> dict[str, object]:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "processor": model[1] if model else platform.machine(),
        "cores": os.cpu_count(),
        "kernel": platform.release(),
        "libc": " ".join(platform.libc_ver()),
    }


def as_json(samples: Samples) -> str:
    results = {
        "machine": describe_machine(),
        "ratios": {title: compare(samples, metric) for title, (_, metric) in METRICS.items()},
        "samples": samples,
    }
    return json.dumps(results, default=asdict, indent=1) + "\n"
