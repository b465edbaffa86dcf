"""Turns samples into ratios to the baseline."""

from collections.abc import Sequence
from statistics import geometric_mean, median, quantiles
from typing import NamedTuple

from .contenders import BASELINE
from .programs import SETS, STARTUP
from .samples import Samples


class Figure(NamedTuple):
    value: float
    spread: float
    """Half the distance between the quartiles of the rounds."""


def spread(values: Sequence[float]) -> float:
    if len(values) < 2:
        return 0.0
    lower, _, upper = quantiles(values, n=4, method="inclusive")
    return (upper - lower) / 2


def pairs(samples: Samples, contender: str, program: str, metric: str) -> list[tuple[float, float]]:
    """Each of the contender's values, with the baseline's from the same race."""
    own, base = (samples[name][program][metric] for name in (contender, BASELINE.name))
    return list(zip(own, base, strict=True))


def ratios(samples: Samples, contender: str, metric: str) -> dict[str, Figure]:
    """A ratio for each program, and under the name of each set the mean of its programs.

    The median over the rounds discards disturbed races.
    """
    rounds = {
        program: [own / base for own, base in pairs(samples, contender, program, metric)]
        for program, metrics in samples[contender].items()
        if program != STARTUP and metric in metrics
    }
    result = {name: Figure(median(values), spread(values)) for name, values in rounds.items()}
    for name, members in SETS.items():
        if ran := [program for program in members if program in rounds]:
            means = [geometric_mean(r) for r in zip(*(rounds[p] for p in ran), strict=True)]
            result[name] = Figure(geometric_mean(result[p].value for p in ran), spread(means))
    return result


def compare(samples: Samples, metric: str) -> dict[str, dict[str, Figure]]:
    """The ratios of each contender that has any."""
    others = (name for name in samples if name != BASELINE.name)
    return {name: found for name in others if (found := ratios(samples, name, metric))}


def added_at_startup(samples: Samples, contender: str, metric: str) -> Figure:
    differences = [own - base for own, base in pairs(samples, contender, STARTUP, metric)]
    return Figure(median(differences), spread(differences))
