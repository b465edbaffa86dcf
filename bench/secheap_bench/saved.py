"""Saves results as JSON, and loads them."""

import json
import os
import platform
import re
from pathlib import Path

from .ratios import compare
from .samples import MEMORY, PROCESSOR, TIME, Samples

FOLDER = Path(__file__).resolve().parents[2] / "docs/figures"


def describe_machine() -> dict[str, object]:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "processor": model[1] if model else platform.machine(),
        "cores": os.cpu_count(),
        "kernel": platform.release(),
        "libc": " ".join(platform.libc_ver()),
    }


def compact(value: object, indent: str = "") -> str:
    """JSON with each innermost object on one line, which keeps it short and its diffs legible."""
    if not isinstance(value, dict) or not any(isinstance(v, dict) for v in value.values()):
        return json.dumps(value)
    lines = (f"{indent} {json.dumps(k)}: {compact(v, indent + ' ')}" for k, v in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def save(samples: Samples, path: Path) -> None:
    ratios = {
        metric: {
            contender: {name: round(ratio.value, 3) for name, ratio in found.items()}
            for contender, found in columns.items()
        }
        for metric in (TIME, PROCESSOR, MEMORY)
        if (columns := compare(samples, metric))
    }
    results = {"machine": describe_machine(), "ratios": ratios, "samples": samples}
    path.write_text(compact(results) + "\n")


def load(path: Path) -> Samples:
    samples: Samples = json.loads(path.read_text())["samples"]
    return samples
