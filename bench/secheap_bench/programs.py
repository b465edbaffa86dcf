"""The programs that are measured. Each prints a result that depends on all of its work."""

import getpass
import platform
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parents[1] / "workloads"
DUKTAPE = Path("/usr/share/duktape")
SAMPLE = WORKLOADS.parents[1] / "samples/duktape"
LIBRARIES = Path(f"/usr/lib/{platform.machine()}-linux-gnu")
# By its full path, since `python3` is often a version manager's shell script.
PYTHON = "/usr/bin/python3"

# It is chosen like a program or a set, but startup.py measures it.
STARTUP = "startup"
# These hardly allocate, so they say something only of the levels, and run only when named.
CODECS = ["png", "jpeg"]


@dataclass(frozen=True)
class Program:
    name: str
    command: Sequence[str]
    """Runs in an empty folder. A word `@NAME` stands for the path of that input of inputs.py."""
    environment: Mapping[str, str] = field(default_factory=dict)
    sources: tuple[Path, ...] = ()
    """If there are any, the program is built from them and `command` holds only its arguments."""
    flags: tuple[str, ...] = ()
    is_parallel: bool = False
    """If so, or if it has a client, it is not pinned to one core."""
    client: Sequence[str] = ()
    """The command that loads a server, and prints its replies. It always runs under glibc."""


def workload(name: str) -> str:
    return str(WORKLOADS / name)


def cxx(name: str, source: str, *arguments: str, is_parallel: bool = False) -> Program:
    sources = (WORKLOADS / source,)
    return Program(name, arguments, sources=sources, flags=("-std=c++20",), is_parallel=is_parallel)


def client(server: str) -> list[str]:
    return [PYTHON, "-IS", workload("client.py"), server, f"@{server}-requests"]


def allocation(clang: str) -> list[Program]:
    redis = ["@redis-server", "--port", "0", "--unixsocket", "socket"]
    shop = f".read '{workload('shop.sql')}'"
    return [
        Program("lua", ["lua5.4", workload("expressions.lua")]),
        Program(
            "python",
            [PYTHON, workload("documents.py")],
            {"PYTHONMALLOC": "malloc", "PYTHONHASHSEED": "0"},
        ),
        Program("perl", ["perl", workload("sessions.pl")], {"PERL_HASH_SEED": "0"}),
        Program("sqlite", ["sqlite3", "-bail", "-init", "/dev/null", ":memory:", shop]),
        Program("jq", ["jq", "--null-input", "-c", "--from-file", workload("events.jq")]),
        Program("clang", [clang, "-std=c++17", "-O1", "-S", "-o", "-", workload("routes.cpp")]),
        Program(
            "redis",
            [*redis, "--save", "", "--logfile", "/dev/null"],
            # Debian links Redis to jemalloc, so even glibc's malloc has to be preloaded.
            {"LD_PRELOAD": "libc.so.6"},
            client=client("redis"),
        ),
        cxx("containers", "containers.cpp"),
        cxx("pipeline", "pipeline.cpp", is_parallel=True),
        Program(
            "duktape",
            [workload("ledger.js")],
            sources=(SAMPLE / "main.c", DUKTAPE / "duktape.c"),
            flags=(f"-I{DUKTAPE}",),
        ),
        *(Program(codec, [codec], sources=(WORKLOADS / "images.c",)) for codec in CODECS),
    ]


def everyday(build: Path) -> list[Program]:
    libc = str(LIBRARIES / "libc.so.6")
    memcached = shutil.which("memcached") or str(build / "unpacked/usr/bin/memcached")
    return [
        Program("gcc", ["gcc", "-O0", "-S", "-o", "-", workload("images.c")]),
        Program("objdump", ["objdump", "-d", libc]),
        Program("sort", ["sort", "--parallel=1", "-k4,4", "@log"]),
        Program("grep", ["grep", "-Ehino", "(put|post) /[a-z/]*[aeiou]{2}[a-z]*", *["@log"] * 3]),
        Program("git", ["git", "--git-dir", "@repository", "log", "--patch", "--stat"]),
        Program("xz", ["xz", "-T2", "--block-size=512KiB", "--stdout", libc], is_parallel=True),
        Program(
            "asyncio",
            [PYTHON, workload("sensors.py")],
            {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
        ),
        Program("shell", ["sh", workload("configure.sh")]),
        Program(
            "memcached",
            # It refuses to run as root unless it is told which user to be.
            [memcached, "-s", "socket", "-t", "2", "--enable-shutdown", "-u", getpass.getuser()],
            client=client("memcached"),
        ),
    ]


def threads() -> list[Program]:
    return [cxx(f"replace-{w}", "replace.cpp", w, is_parallel=True) for w in ("own", "cross")]


def by_set(build: Path, clang: str) -> dict[str, list[Program]]:
    return {"allocation": allocation(clang), "everyday": everyday(build), "threads": threads()}


# The names of each set's programs. A set has its own mean.
SETS = {name: [p.name for p in programs] for name, programs in by_set(Path(), "").items()}
