"""Times real programs under SecHeap and other allocators, as ratios to glibc."""

import argparse
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

from . import (
    BenchError,
    builder,
    compiling,
    contenders,
    pauses,
    report,
    runner,
    saved,
    selection,
    startup,
)
from .contenders import BASELINE, Contender
from .parts import (
    BUILT_PROGRAMS,
    COMPILED_PROGRAMS,
    LEVELS,
    PARTS,
    PROFILES,
    SWEEPS,
    SWEPT_PROGRAMS,
)
from .programs import CODECS, SETS, STARTUP
from .samples import Samples


def comma_list(text: str) -> list[str]:
    return [name for name in text.split(",") if name]


def peer(text: str) -> tuple[str, Path]:
    label, _, path = text.partition("=")
    if not label or not path:
        raise argparse.ArgumentTypeError("expected LABEL=PATH")
    return label, Path(path)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument

    def add_list(flag: str, choices: list[str]) -> None:
        add(flag, type=comma_list, metavar="A,B", help=f"from {', '.join(choices)}")

    add_list("--set", list(selection.ALL_SETS))
    add_list("--programs", selection.ALL_NAMES)
    add_list("--contenders", selection.BUILT_IN + LEVELS)
    add("--peer", type=peer, action="append", metavar="LABEL=PATH", help="also preload this")
    add("--options", action="append", help="SECHEAP_OPTIONS; repeat it to compare several")
    add("--linked", action="store_true", help="give secheap its own builds, with the flag")
    add("--unpinned", action="store_true", help="let every program use all cores")
    add("--quick", action="store_true", help="for tuning: few programs, one round")
    add("--rounds", type=int, help="default: 3")
    add("--json", type=Path, metavar="FILE", help="also write the ratios and every sample here")
    add("--report", dest="parts", action="store_const", const=PARTS, help="run every part")
    add_list("--parts", PARTS)
    add("--redraw", action="store_true", help="make tables and charts from the saved JSON")
    add("--out", type=Path, default=saved.FOLDER, help="for the parts")
    add("--build", type=Path, default=Path("build"), metavar="DIR", help="SecHeap's build folder")
    add("--clang", default="clang++", help="the compiler to time and to take Scudo from")
    arguments = parser.parse_args()
    if arguments.rounds is None:
        arguments.rounds = 1 if arguments.quick else 3
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    arguments.build = arguments.build.resolve()
    return arguments


def run(arguments: argparse.Namespace, names: list[str], chosen: list[Contender]) -> Samples:
    build, rounds = arguments.build, arguments.rounds
    programs = selection.choose_programs(arguments, names)
    prepare = partial(builder.prepare, build)
    samples = runner.run_all(build / "bench/secheap_measure", programs, chosen, rounds, prepare)
    if STARTUP in names:
        startup.run_all(build / "bench/secheap_trivial", chosen, rounds, samples)
    return samples


def run_levels(arguments: argparse.Namespace) -> Samples:
    chosen = [contenders.at_level(level, options) for options in PROFILES for level in LEVELS]
    names = selection.choose_names(arguments, BUILT_PROGRAMS)
    return run(arguments, names, [BASELINE, *chosen, contenders.ASAN])


def run_compiling(arguments: argparse.Namespace) -> Samples:
    names = selection.choose_names(arguments, COMPILED_PROGRAMS)
    programs = [each for each in selection.choose_programs(arguments, names) if each.sources]
    chosen = [BASELINE, *map(contenders.at_level, LEVELS)]
    return compiling.run_all(arguments.build, programs, chosen, arguments.rounds)


def run_part(part: str, arguments: argparse.Namespace) -> Samples:
    if part == STARTUP:
        return run(arguments, [STARTUP], selection.choose_contenders(arguments))
    if part == "pauses":
        return pauses.run_all(arguments.build / "bench/secheap_sweeps", arguments.rounds)
    if part == "levels":
        return run_levels(arguments)
    if part == "compiling":
        return run_compiling(arguments)
    default = SWEPT_PROGRAMS
    if part == "backends":
        # The server needs a core of its own.
        arguments = argparse.Namespace(**vars(arguments) | {"unpinned": True})
        default = [name for name in SETS["allocation"] if name not in CODECS]
    if part in SWEEPS:
        names = selection.choose_names(arguments, default)
        swept = (contenders.secheap(arguments.build, o, arguments.linked) for o in SWEEPS[part])
        chosen = [BASELINE, *swept]
    else:
        names, chosen = selection.choose_names(arguments), selection.choose_contenders(arguments)
    if names == [STARTUP]:
        raise BenchError(f"no program to run in part {part}")
    return run(arguments, [name for name in names if name != STARTUP], chosen)


def redraw(parts: list[str], folder: Path) -> None:
    for part in parts:
        if (path := folder / f"{part}.json").is_file():
            samples = saved.load(path)
            text = report.pauses_table(samples) if part == "pauses" else report.as_text(samples)
            print(f"## {part}\n\n{text}\n")
            if part in ("peers", "entropy"):
                from . import charts

                charts.draw(part, samples, path.with_suffix(".svg"))
        else:
            print(f"skipping {part}: no {path}", file=sys.stderr)


def main() -> None:
    arguments = parse_arguments()
    # Unwinding ends the racers, which are outside this process's group.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("bench: terminated"))
    try:
        selection.require_known(arguments.parts or [], PARTS)
        if arguments.redraw:
            redraw(arguments.parts or PARTS, arguments.out)
        elif arguments.parts:
            arguments.out.mkdir(parents=True, exist_ok=True)
            for part in arguments.parts:
                print(f"part: {part}", file=sys.stderr)
                saved.save(run_part(part, arguments), arguments.out / f"{part}.json")
            redraw(arguments.parts, arguments.out)
        else:
            names = selection.choose_names(arguments)
            samples = run(arguments, names, selection.choose_contenders(arguments))
            print(report.as_text(samples))
            if arguments.json:
                saved.save(samples, arguments.json)
    except (BenchError, OSError, subprocess.SubprocessError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
