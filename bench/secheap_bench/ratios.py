"""Turns samples into ratios to the baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median, quantiles

from .contenders import BASELINE
from .runner import Sample, Samples

MEAN = "geometric mean"

Metric = Callable[[Sample], float]


@dataclass(frozen=True)
class Ratio:
    value: float
    spread: float
    """Half the distance between the quartiles of the rounds."""


def spread(values: Sequence[float]) -> float:
    if len(values) < 2:
        return 0.0
    lower, _, upper = quantiles(values, n=4, method="inclusive")
    return (upper - lower) / 2


def ratios(samples: Samples, contender: str, metric: Metric) -> dict[str, Ratio]:
    """One ratio for each program, and their MEAN.

    A run is compared with the baseline's run of the same round, which cancels slow drift in the
    machine's speed. The median over the rounds then discards disturbed runs.
    """
    by_program = {
        program: [
            metric(run) / metric(base)
            for run, base in zip(runs, samples[BASELINE.name][program], strict=True)
        ]
        for program, runs in samples[contender].items()
    }
    result = {name: Ratio(median(rounds), spread(rounds)) for name, rounds in by_program.items()}
    round_means = [geometric_mean(round_) for round_ in zip(*by_program.values(), strict=True)]
    result[MEAN] = Ratio(geometric_mean(r.value for r in result.values()), spread(round_means))
    return result
