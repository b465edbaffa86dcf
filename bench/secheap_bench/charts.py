"""Draws the geometric means of time and of peak memory, side by side."""

from pathlib import Path

from matplotlib.figure import Figure

from .ratios import MEAN
from .report import METRICS, compare, label
from .runner import Samples

OURS, OTHERS = "#1f6fb2", "#a0a7ae"


def draw(part: str, samples: Samples, path: Path) -> None:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    panels = figure.subplots(1, 2, sharey=part == "peers")
    for axes, (title, (_, metric)) in zip(panels, METRICS.items(), strict=True):
        means = {name: r[MEAN] for name, r in compare(samples, metric).items() if MEAN in r}
        values = [mean.value for mean in means.values()]
        spreads = [mean.spread for mean in means.values()]
        axes.set_title(f"{title.capitalize()} (glibc = 1, lower is better)", fontsize=11)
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
    figure.savefig(path, metadata={"Date": None})
