"""Times real programs under SecHeap and other allocators, as ratios to glibc."""

import argparse
import sys
from functools import partial
from pathlib import Path

from . import BenchError, builder, contenders, report
from .contenders import BASELINE, Contender
from .parts import PARTS, PROFILES, SPAWNS, SWEEPS
from .programs import WORKLOADS, Program, all_programs
from .runner import Samples, run_all

# These hardly allocate, so they say something only of the levels.
CODECS = ["png", "jpeg"]
LEVELS = ["level-writes", "level-all", *(f"without-{name}" for name in contenders.SAVINGS)]
BUILT_IN = ["secheap", "scudo", "mimalloc", "mimalloc-secure", "snmalloc-checks", "asan"]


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
    names = ",".join(
        program.name for program in all_programs(clang="") if program.name not in CODECS
    )
    default = "default: %(default)s"
    add("--programs", type=comma_list, default=names, metavar="A,B", help=default)
    add("--contenders", type=comma_list, metavar="A,B", help=f"from {','.join(BUILT_IN + LEVELS)}")
    add("--report", dest="parts", action="store_const", const=PARTS, help="run every part")
    add("--parts", type=comma_list, metavar="A,B", help=f"from {','.join(PARTS)}")
    add("--redraw", action="store_true", help="make tables and charts from the saved JSON")
    add("--out", type=Path, default=WORKLOADS.parents[1] / "docs/figures", help="for the parts")
    add("--peer", type=peer, action="append", metavar="LABEL=PATH", help="also preload this")
    add("--options", action="append", help="SECHEAP_OPTIONS; repeat it to compare several")
    add("--rounds", type=int, default=7, help=default)
    add("--json", type=Path, metavar="FILE", help="also write the ratios and every sample here")
    add("--build", type=Path, default=Path("build"), metavar="DIR", help="SecHeap's build folder")
    add("--clang", default="clang++", help="the compiler to time and to take Scudo from")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    arguments.build = arguments.build.resolve()
    return arguments


def require_known(names: list[str], known: list[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise BenchError(f"unknown: {', '.join(unknown)}; choose from {', '.join(known)}")


def choose_programs(arguments: argparse.Namespace) -> list[Program]:
    programs = all_programs(arguments.clang)
    require_known(arguments.programs, [program.name for program in programs])
    if not arguments.programs:
        raise BenchError("no program to run")
    return [program for program in programs if program.name in arguments.programs]


def choose_contenders(arguments: argparse.Namespace, names: list[str]) -> list[Contender]:
    require_known(names, [BASELINE.name, *BUILT_IN, *LEVELS])
    build, peers = arguments.build, arguments.peer or []
    chosen = [BASELINE]
    for name in names:
        if name == "secheap":
            default = PROFILES if arguments.parts else [""]
            chosen += [contenders.secheap(build, o) for o in arguments.options or default]
        elif name in LEVELS:
            chosen.append(contenders.instrumented(name))
        elif name == "asan":
            chosen.append(contenders.ASAN)
        elif name != BASELINE.name and name not in dict(peers):
            try:
                if name == "scudo":
                    chosen.append(contenders.scudo(arguments.clang))
                elif name == "mimalloc":
                    chosen.append(contenders.mimalloc())
                else:
                    chosen.append(contenders.from_source(name, build))
            except BenchError as error:
                print(f"skipping {error}", file=sys.stderr)
    chosen += [contenders.preloaded(label, path) for label, path in peers]
    if len({contender.name for contender in chosen}) < len(chosen):
        raise BenchError("two contenders have the same name")
    return chosen


def run_part(part: str, arguments: argparse.Namespace) -> Samples:
    build = arguments.build
    measure = build / "bench/secheap_measure"
    if part in SWEEPS:
        chosen = [BASELINE, *(contenders.secheap(build, o) for o in SWEEPS[part])]
    else:
        default = BUILT_IN if arguments.parts else ["secheap", "scudo"]
        chosen = choose_contenders(arguments, arguments.contenders or default)
    if part == "startup":
        trivial = Program("trivial", [str(build / "bench/secheap_trivial")])
        return run_all(measure, [trivial], [c for c in chosen if not c.needs_rebuild], SPAWNS)
    prepare = partial(builder.prepare, build)
    return run_all(measure, choose_programs(arguments), chosen, arguments.rounds, prepare)


def redraw(parts: list[str], folder: Path) -> None:
    for part in parts:
        if (path := folder / f"{part}.json").is_file():
            samples = report.load(path)
            text = report.startup_table(samples) if part == "startup" else report.as_text(samples)
            print(f"## {part}\n\n{text}\n")
            if part in ("peers", "entropy"):
                from . import charts

                charts.draw(part, samples, path.with_suffix(".svg"))
        else:
            print(f"skipping {part}: no {path}", file=sys.stderr)


def main() -> None:
    arguments = parse_arguments()
    try:
        require_known(arguments.parts or [], PARTS)
        if arguments.redraw:
            redraw(arguments.parts or PARTS, arguments.out)
        elif arguments.parts:
            arguments.out.mkdir(parents=True, exist_ok=True)
            for part in arguments.parts:
                print(f"part: {part}", file=sys.stderr)
                results = report.as_json(run_part(part, arguments))
                (arguments.out / f"{part}.json").write_text(results)
            redraw(arguments.parts, arguments.out)
        else:
            samples = run_part("peers", arguments)
            print(report.as_text(samples))
            if arguments.json:
                arguments.json.write_text(report.as_json(samples))
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
