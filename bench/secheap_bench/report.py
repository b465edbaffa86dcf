"""Presents results as Markdown tables."""

from collections.abc import Mapping, Sequence
from statistics import median

from .contenders import BASELINE
from .parts import BARE
from .programs import SETS, STARTUP
from .ratios import Figure, added_at_startup, compare
from .samples import MEMORY, PROCESSOR, TIME, Samples

UNITS = {PROCESSOR: ("s", 1), TIME: ("s", 1), MEMORY: ("MiB", 1024)}


def markdown(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [[row[0].ljust(first), *map(str.rjust, row[1:], widths)] for row in rows]
    lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def cell(ratio: Figure | None) -> str:
    if not ratio:
        return "not run"
    return f"{ratio.value:.3f} ±{ratio.spread:.3f}" if ratio.spread else f"{ratio.value:.3f}"


def worst(ratios: Mapping[str, Figure], programs: Sequence[str]) -> str:
    found = [(ratios[name].value, name) for name in programs if name in ratios]
    return "{:.3f} {}".format(*max(found)) if found else "not run"


def label(samples: Samples, name: str) -> str:
    partial = samples[BASELINE.name].keys() - samples[name].keys() - {STARTUP}
    short = name.replace(f"{BARE}:", "bare + ").replace(BARE, "bare")
    return f"{short} (built programs only)" if partial else short


def table(samples: Samples, metric: str) -> str:
    if not (columns := compare(samples, metric)):
        return ""
    unit, scale = UNITS[metric]
    baseline = samples[BASELINE.name]
    rows = [[metric, BASELINE.name, *(label(samples, name) for name in columns)]]
    for name, members in SETS.items():
        ran = [program for program in members if program in baseline]
        for program in ran:
            absolute = f"{median(baseline[program][metric]) / scale:.2f} {unit}"
            rows.append([program, absolute, *(cell(c.get(program)) for c in columns.values())])
        if len(ran) > 1:
            rows.append([f"{name}: mean", "", *(cell(c.get(name)) for c in columns.values())])
            rows.append([f"{name}: worst", "", *(worst(c, ran) for c in columns.values())])
    return markdown(rows)


def startup_cell(samples: Samples, name: str, metric: str) -> str:
    if metric not in samples[name][STARTUP]:
        return "not run"
    value, spread = added_at_startup(samples, name, metric)
    if metric == MEMORY:
        return f"{value:+.0f} ±{spread:.0f}"
    return f"{value * 1000:+.3f} ±{spread * 1000:.3f}"


def startup_table(samples: Samples) -> str:
    rows = [
        [name, *(startup_cell(samples, name, metric) for metric in (TIME, MEMORY, PROCESSOR))]
        for name, programs in samples.items()
        if name != BASELINE.name and STARTUP in programs
    ]
    return markdown([["added at start-up", "ms", "KiB", "processor ms"], *rows]) if rows else ""


def pauses_table(samples: Samples) -> str:
    (heaps,) = samples.values()
    rows = [[name, *(f"{median(each):,.0f}" for each in of.values())] for name, of in heaps.items()]
    return markdown([["sweep=1", *next(iter(heaps.values()))], *rows])


def as_text(samples: Samples) -> str:
    tables = [*(table(samples, metric) for metric in UNITS), startup_table(samples)]
    return "\n\n".join(filter(None, tables))
