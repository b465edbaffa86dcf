"""Turns samples into ratios to the baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median, quantiles

from .contenders import BASELINE
from .programs import SYNTHETIC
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
    if real := [name for name in by_program if name not in SYNTHETIC]:
        means = [geometric_mean(r) for r in zip(*(by_program[n] for n in real), strict=True)]
        result[MEAN] = Ratio(geometric_mean(result[name].value for name in real), spread(means))
    return result
