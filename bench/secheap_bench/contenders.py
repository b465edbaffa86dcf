"""The allocators that are compared."""

import platform
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from . import BenchError


@dataclass(frozen=True)
class Contender:
    name: str
    environment: Mapping[str, str] = field(default_factory=dict)


BASELINE = Contender("glibc")


def preloaded(name: str, library: Path, **environment: str) -> Contender:
    if not library.is_file():
        raise BenchError(f"{name}: no library at {library}")
    return Contender(name, {"LD_PRELOAD": str(library.resolve()), **environment})


def secheap(build: Path, options: str) -> Contender:
    name = f"secheap[{options}]" if options else "secheap"
    return preloaded(name, build / "lib/libsecheap.so", SECHEAP_OPTIONS=options)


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
