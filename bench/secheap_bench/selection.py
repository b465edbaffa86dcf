"""Decides from the command line which programs and contenders run."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from . import BenchError, contenders
from .contenders import BASELINE, CONTROL, Contender
from .parts import LEVELS, PROFILES
from .programs import CODECS, SETS, STARTUP, Program, by_set

BUILT_IN = [
    CONTROL.name,
    "secheap",
    "scudo",
    "mimalloc",
    "mimalloc-secure",
    "snmalloc-checks",
    "asan",
]
ALL_SETS = {**SETS, STARTUP: [STARTUP]}
ALL_NAMES = [name for members in ALL_SETS.values() for name in members]
# Between them, these lean on the heap, the checks of libc calls and the start of a process.
QUICK = ["lua", "sqlite", "containers", "objdump", "shell", STARTUP]


def require_known(names: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise BenchError(f"unknown: {', '.join(unknown)}; choose from {', '.join(known)}")


def choose_names(arguments: Namespace, default: Sequence[str] = ()) -> list[str]:
    """The programs that were named, and those of the named sets."""
    sets, named = arguments.set or [], arguments.programs or []
    require_known(sets, list(ALL_SETS))
    require_known(named, ALL_NAMES)
    if arguments.set is None and arguments.programs is None:
        named = default or (QUICK if arguments.quick else [])
        sets = [] if named else list(ALL_SETS)
    wanted = {*named, *(name for s in sets for name in ALL_SETS[s] if name not in CODECS)}
    if not wanted:
        raise BenchError("no program to run")
    return [name for name in ALL_NAMES if name in wanted]


def choose_programs(arguments: Namespace, names: Sequence[str]) -> list[Program]:
    sets = by_set(arguments.build, arguments.clang).values()
    chosen = [program for programs in sets for program in programs if program.name in names]
    return [replace(p, is_parallel=True) for p in chosen] if arguments.unpinned else chosen


def find_peer(arguments: Namespace, name: str) -> list[Contender]:
    try:
        if name == "scudo":
            return [contenders.scudo(arguments.clang)]
        if name == "mimalloc":
            return [contenders.mimalloc()]
        return [contenders.from_source(name, arguments.build)]
    except BenchError as error:
        print(f"skipping {error}", file=sys.stderr)
        return []


def choose_contenders(arguments: Namespace) -> list[Contender]:
    default = BUILT_IN if arguments.parts else ["secheap"] if arguments.quick else BUILT_IN[:3]
    names, peers = arguments.contenders or default, arguments.peer or []
    require_known(names, [BASELINE.name, *BUILT_IN, *LEVELS])
    chosen = [BASELINE]
    for name in names:
        if name == "secheap":
            options = arguments.options or (PROFILES if arguments.parts else [""])
            chosen += [contenders.secheap(arguments.build, o, arguments.linked) for o in options]
        elif name in LEVELS:
            chosen += [contenders.at_level(name, o) for o in arguments.options or [""]]
        elif name == CONTROL.name:
            chosen.append(CONTROL)
        elif name == "asan":
            chosen.append(contenders.ASAN)
        elif name != BASELINE.name and name not in dict(peers):
            chosen += find_peer(arguments, name)
    chosen += [contenders.preloaded(label, path) for label, path in peers]
    if len({contender.name for contender in chosen}) < len(chosen):
        raise BenchError("two contenders have the same name")
    if arguments.quick and any(contender.is_built_with_secheap for contender in chosen):
        raise BenchError("--quick updates only the shared runtime; give --rounds 1 instead")
    return chosen
