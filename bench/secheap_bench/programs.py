"""The programs that are measured. Each prints a result that depends on all of its work."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parents[1] / "workloads"
DUKTAPE = Path("/usr/share/duktape")
SAMPLE = WORKLOADS.parents[1] / "samples/duktape"

# These do nothing but allocate, so they stay out of the mean.
SYNTHETIC = ("replace-own", "replace-cross")


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    """Runs in the folder of the workloads."""
    environment: Mapping[str, str] = field(default_factory=dict)
    sources: tuple[Path, ...] = ()
    """If there are any, the program is built from them and `command` holds only its arguments."""
    flags: tuple[str, ...] = ()
    is_redis: bool = False


def cxx(name: str, source: str, *arguments: str) -> Program:
    return Program(name, list(arguments), sources=(WORKLOADS / source,), flags=("-std=c++20",))


def all_programs(clang: str) -> list[Program]:
    return [
        Program("lua", ["lua5.4", "expressions.lua"]),
        Program(
            "python",
            # By its full path, since `python3` is often a version manager's shell script.
            ["/usr/bin/python3", "documents.py"],
            {"PYTHONMALLOC": "malloc", "PYTHONHASHSEED": "0"},
        ),
        Program("perl", ["perl", "sessions.pl"], {"PERL_HASH_SEED": "0"}),
        Program("sqlite", ["sqlite3", "-bail", "-init", "/dev/null", ":memory:", ".read shop.sql"]),
        Program("jq", ["jq", "--null-input", "--compact-output", "--from-file", "events.jq"]),
        Program("clang", [clang, "-std=c++17", "-O1", "-S", "-o", "-", "routes.cpp"]),
        # Debian links Redis to jemalloc, so even glibc's malloc has to be preloaded.
        Program("redis", [], {"LD_PRELOAD": "libc.so.6"}, is_redis=True),
        cxx("containers", "containers.cpp"),
        cxx("pipeline", "pipeline.cpp"),
        Program(
            "duktape",
            ["ledger.js"],
            sources=(SAMPLE / "main.c", DUKTAPE / "duktape.c"),
            flags=(f"-I{DUKTAPE}",),
        ),
        Program("png", ["png"], sources=(WORKLOADS / "images.c",)),
        Program("jpeg", ["jpeg"], sources=(WORKLOADS / "images.c",)),
        cxx("replace-own", "replace.cpp", "own"),
        cxx("replace-cross", "replace.cpp", "cross"),
    ]
