"""Draws each set's geometric means of time and of peak memory, side by side."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from .contenders import BASELINE
from .programs import SETS
from .ratios import compare
from .report import label
from .samples import MEMORY, TIME, Samples

OURS, OTHERS = "#1f6fb2", "#a0a7ae"


def draw(part: str, samples: Samples, path: Path) -> None:
    sets = [name for name, members in SETS.items() if samples[BASELINE.name].keys() & members]
    figure = Figure(figsize=(9, 3.4 * len(sets)), layout="constrained")
    grid = figure.subplots(len(sets), 2, sharey="row" if part == "peers" else False, squeeze=False)
    panels = [(name, metric) for name in sets for metric in (TIME, MEMORY)]
    for axes, (chosen, metric) in zip(grid.flat, panels, strict=True):
        means = {name: r[chosen] for name, r in compare(samples, metric).items() if chosen in r}
        values = [mean.value for mean in means.values()]
        spreads = [mean.spread for mean in means.values()]
        axes.set_title(f"{chosen.capitalize()}: {metric} (glibc = 1)", fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
        if part == "peers":
            names = [label(samples, name) for name in means]
            colours = [OURS if name.startswith("secheap") else OTHERS for name in means]
            bars = axes.barh(names, values, xerr=spreads, color=colours)
            axes.bar_label(bars, fmt="%.2f", padding=3)
            axes.axvline(1, color="black", linewidth=0.6, linestyle=":")
            axes.set_ylim(len(names) - 0.4, -0.6)
            axes.margins(x=0.15)
        else:
            bits = [int(name.removesuffix("]").rpartition("=")[2]) for name in means]
            axes.errorbar(bits, values, yerr=spreads, marker="o", color=OURS)
            axes.axhline(1, color="black", linewidth=0.6, linestyle=":")
            axes.set(xlabel="entropy_bits", xticks=bits)
    # With no date and fixed ids, the same samples give the same file.
    with rc_context({"svg.hashsalt": "secheap"}):
        figure.savefig(path, metadata={"Date": None})
