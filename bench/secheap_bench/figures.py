"""The tables of the manual, from the saved results."""

import json
from collections.abc import Mapping, Sequence
from statistics import median

from . import saved
from .parts import BARE, LEVELS, PARTS
from .programs import SETS, STARTUP
from .ratios import added_at_startup, ratios
from .report import markdown, pauses_table
from .samples import CODE, MEMORY, PROCESSOR, TIME, Samples
from .saved import FOLDER

PEERS = {
    "glibc-again": "glibc again, as the control",
    "secheap[profile=fast]": "SecHeap, `fast`",
    "secheap": "SecHeap, `default`",
    "secheap[profile=strict]": "SecHeap, `strict`",
    "mimalloc": "mimalloc, not hardened",
    "mimalloc-secure": "mimalloc secure",
    "snmalloc-checks": "snmalloc with checks",
    "hardened-light": "hardened_malloc, light",
    "scudo": "Scudo",
    "asan": "ASan, on the built programs",
}


def load(part: str) -> Samples:
    return saved.load(FOLDER / f"{part}.json")


def table(heads: Sequence[str], rows: Mapping[str, Sequence[str]]) -> str:
    return markdown([heads, *([name, *cells] for name, cells in rows.items())]) + "\n"


def cell(
    samples: Samples, contender: str, name: str, metrics: Sequence[str] = (TIME, MEMORY)
) -> str:
    """For a program, or the mean of a set."""
    found = [ratios(samples, contender, metric).get(name) for metric in metrics]
    return "; ".join(f"{each.value:.{2 if each.value < 10 else 1}f}" for each in found if each)


def cost(part: str, contender: str, name: str) -> str:
    return cell(load(part), contender, name)


def machine() -> str:
    """Each part's, unless they are all the same."""
    parts: dict[str, list[str]] = {}
    for part in PARTS:
        used = json.loads((FOLDER / f"{part}.json").read_text())["machine"]
        words = "{cores} shared virtual cores ({processor}) with {libc}".format(**used)
        parts.setdefault(words, []).append(f"`{part}`")
    if len(parts) == 1:
        return f"They were measured on {next(iter(parts))}.\n"
    return "".join(f"- {', '.join(names)}: on {words}\n" for words, names in parts.items())


def peers() -> str:
    samples, startup = load("peers"), load(STARTUP)

    def added(name: str) -> str:
        if STARTUP not in startup.get(name, {}):
            return ""
        seconds, kib = (added_at_startup(startup, name, each).value for each in (TIME, MEMORY))
        return f"{round(seconds * 1000, 2) + 0:.2f} ms; {kib:,.0f} KiB"

    rows = {
        PEERS.get(name, name): [*(cell(samples, name, each) for each in SETS), added(name)]
        for name in [*(name for name in PEERS if name in samples), *list(samples)[1:]]
    }
    heads = ["", "Allocation-heavy", "Everyday tools", "Two threads", "Added at start-up"]
    times = ratios(samples, "secheap", TIME)
    programs = [name for name in SETS["allocation"] + SETS["everyday"] if name in times]
    slowest = sorted(programs, key=lambda name: -times[name].value)[:3]
    listed = ", ".join(f"`{name}` ({times[name].value:.2f})" for name in slowest)
    return f"{table(heads, rows)}\nThe slowest programs under `default` are {listed}.\n"


def by_options(part: str, head: str) -> str:
    samples = load(part)
    rows = {}
    for name in list(samples)[1:]:
        options = name.removeprefix("secheap").strip("[]").removeprefix(BARE).lstrip(":")
        label = "None but sizes and canaries" if BARE in name else "The default"
        rows[f"`{options}`" if options else label] = [cell(samples, name, "allocation")]
    return table([head, "Time; memory"], rows)


def level_label(name: str) -> str:
    level, _, options = name.removeprefix("level-").rstrip("]").partition("[")
    return "ASan" if name == "asan" else f"`{level}`, `{options}`" if options else f"`{level}`"


def levels() -> str:
    samples = load("levels")
    programs = list(samples["glibc"])
    rows = {
        level_label(name): [cell(samples, name, each) for each in ["allocation", *programs]]
        for name in list(samples)[1:]
    }
    return table(["", "Mean", *(f"`{name}`" for name in programs)], rows)


def compiling() -> str:
    samples = load("compiling")
    programs = list(samples["glibc"])

    def code(name: str, program: str) -> float:
        own, plain = (median(samples[each][program][CODE]) for each in (name, "glibc"))
        return own / plain

    rows = {
        level_label(name): [
            f"{cell(samples, name, each, [PROCESSOR])}; {code(name, each):.2f}" for each in programs
        ]
        for name in LEVELS
    }
    return table(["", *(f"`{name}`" for name in programs)], rows)


def tables() -> dict[str, str]:
    return {
        "machine": machine(),
        "peers": peers(),
        "defences": by_options("defences", "Each defence alone, on `lua` and `python`"),
        "backends": by_options("backends", "The allocation-heavy programs"),
        "pauses": pauses_table(load("pauses")) + "\n",
        "levels": levels(),
        "compiling": compiling(),
    }
