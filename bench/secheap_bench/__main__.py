"""Times real programs under SecHeap and other allocators, as ratios to glibc."""

import argparse
import sys
from pathlib import Path

from . import BenchError, contenders, report
from .contenders import BASELINE, Contender
from .programs import Program, all_programs
from .runner import run_all

BUILT_IN = ["secheap", "scudo"]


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
    names = ",".join(program.name for program in all_programs(clang=""))
    default = "default: %(default)s"
    add("--programs", type=comma_list, default=names, metavar="A,B", help=default)
    add("--contenders", type=comma_list, default=",".join(BUILT_IN), metavar="A,B", help=default)
    add("--peer", type=peer, action="append", metavar="LABEL=PATH", help="also preload this")
    add("--options", action="append", help="SECHEAP_OPTIONS; repeat it to compare several")
    add("--rounds", type=int, default=7, help=default)
    add("--json", type=Path, metavar="FILE", help="also write the ratios and every sample here")
    add("--build", type=Path, default=Path("build"), metavar="DIR", help="SecHeap's build folder")
    add("--clang", default="clang++", help="the compiler to time and to take Scudo from")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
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


def choose_contenders(arguments: argparse.Namespace) -> list[Contender]:
    require_known(arguments.contenders, [BASELINE.name, *BUILT_IN])
    chosen = [BASELINE]
    if "secheap" in arguments.contenders:
        chosen += [contenders.secheap(arguments.build, o) for o in arguments.options or [""]]
    if "scudo" in arguments.contenders:
        chosen.append(contenders.scudo(arguments.clang))
    chosen += [contenders.preloaded(label, path) for label, path in arguments.peer or []]
    if len({contender.name for contender in chosen}) < len(chosen):
        raise BenchError("two contenders have the same name")
    return chosen


def main() -> None:
    arguments = parse_arguments()
    measure = arguments.build.resolve() / "bench/secheap_measure"
    try:
        programs = choose_programs(arguments)
        samples = run_all(measure, programs, choose_contenders(arguments), arguments.rounds)
        print(report.as_text(samples))
        if arguments.json:
            arguments.json.write_text(report.as_json(samples))
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
