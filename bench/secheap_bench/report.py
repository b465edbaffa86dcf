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
from .parts import BARE
from .programs import SYNTHETIC
from .ratios import MEAN, Metric, Ratio, ratios
from .runner import Sample, Samples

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
    names = [n for n in baseline if n not in SYNTHETIC]
    names += [MEAN, *(n for n in baseline if n in SYNTHETIC)]
    rows = [[n, baseline.get(n, ""), *(cell(c.get(n)) for c in columns.values())] for n in names]
    return markdown([[title, BASELINE.name, *(label(samples, name) for name in columns)], *rows])


def cell(ratio: Ratio | None) -> str:
    return f"{ratio.value:.2f} ±{ratio.spread:.2f}" if ratio else "not run"


def label(samples: Samples, name: str) -> str:
    partial = len(samples[name]) < len(samples[BASELINE.name])
    short = name.replace(f"{BARE}:", "bare + ").replace(BARE, "bare")
    return f"{short} (built programs only)" if partial else short


def startup_table(samples: Samples) -> str:
    rows = [["start-up over glibc", "ms", "KiB"]]
    for name in (name for name in samples if name != BASELINE.name):
        pairs = list(zip(samples[name]["trivial"], samples[BASELINE.name]["trivial"], strict=True))
        seconds = median(run.seconds - base.seconds for run, base in pairs)
        kib = median(run.peak_kib - base.peak_kib for run, base in pairs)
        rows.append([name, f"{seconds * 1000:+.2f}", f"{kib:+.0f}"])
    return markdown(rows)


def load(path: Path) -> Samples:
    return {
        name: {program: [Sample(**run) for run in runs] for program, runs in programs.items()}
        for name, programs in json.loads(path.read_text())["samples"].items()
    }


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
