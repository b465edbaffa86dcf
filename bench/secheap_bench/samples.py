"""The raw figures of a benchmark."""

from collections.abc import Mapping

# In seconds, seconds and KiB.
TIME, PROCESSOR, MEMORY = "time", "processor time", "memory"
CODE = "bytes of code"

# By contender, program and metric: one value for each round.
Samples = dict[str, dict[str, dict[str, list[float]]]]


def record(samples: Samples, contender: str, program: str, figures: Mapping[str, float]) -> None:
    metrics = samples.setdefault(contender, {}).setdefault(program, {})
    for metric, value in figures.items():
        metrics.setdefault(metric, []).append(round(value) if metric == MEMORY else round(value, 6))
