"""The allocators that are compared."""

import platform
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import BenchError
from .programs import LIBRARIES


@dataclass(frozen=True)
class Contender:
    name: str
    environment: Mapping[str, str] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    """For the programs that are built. With any, those are not preloaded."""
    needs_rebuild: bool = False

    @property
    def is_built_with_secheap(self) -> bool:
        return "-fsanitize=secheap" in self.flags


BASELINE = Contender("glibc")
# Its distance from 1 is the error of the method.
CONTROL = Contender("glibc-again")
ASAN = Contender(
    "asan", {"ASAN_OPTIONS": "detect_leaks=0"}, ("-fsanitize=address",), needs_rebuild=True
)


def preloaded(name: str, library: Path, **environment: str) -> Contender:
    if not library.is_file():
        raise BenchError(f"{name}: no library at {library}")
    return Contender(name, {"LD_PRELOAD": str(library.resolve()), **environment})


def secheap(build: Path, options: str, linked: bool) -> Contender:
    """Unless it is linked, it runs the very same executables as the peers."""
    name = f"secheap[{options}]" if options else "secheap"
    runtime = preloaded(name, build / "lib/libsecheap.so", SECHEAP_OPTIONS=options)
    return replace(runtime, flags=("-fsanitize=secheap",)) if linked else runtime


def at_level(level: str, options: str = "") -> Contender:
    """`level` is a name such as level-all."""
    flags = ("-fsanitize=secheap", f"-fsanitize-secheap-level={level.removeprefix('level-')}")
    name = f"{level}[{options}]" if options else level
    return Contender(name, {"SECHEAP_OPTIONS": options}, flags, needs_rebuild=True)


def mimalloc() -> Contender:
    return preloaded("mimalloc", LIBRARIES / "libmimalloc.so.2")


def from_source(name: str, build: Path) -> Contender:
    library = build / f"bench/peers/{name}.so"
    if not library.is_file():
        script = Path(__file__).resolve().parents[1] / "build-peer"
        subprocess.run([str(script), name, str(library)], stdout=sys.stderr, check=False)
    return preloaded(name, library)


def scudo(clang: str) -> Contender:
    """The Scudo that comes with that clang's runtime libraries, in either of their layouts."""
    try:
        resources = subprocess.check_output([clang, "-print-resource-dir"], text=True).strip()
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchError(f"cannot ask {clang} for Scudo: {error}") from error
    for library in Path(resources).glob("lib/*/libclang_rt.scudo_standalone*.so"):
        if platform.machine() in library.name + library.parent.name:
            return preloaded("scudo", library)
    raise BenchError(f"no Scudo under {resources}; Debian has it in libclang-rt-N-dev")
