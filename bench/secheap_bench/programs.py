"""The programs that are measured. Each prints a result that depends on all of its work."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parents[1] / "workloads"


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    """Runs in the folder of the workloads."""
    environment: Mapping[str, str] = field(default_factory=dict)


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
    ]
