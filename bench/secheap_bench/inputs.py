"""Makes the programs' inputs, the same each time, and keeps them in the build folder."""

import hashlib
import random
import shutil
import string
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from . import BenchError


def vocabulary(generator: random.Random) -> list[str]:
    letters = string.ascii_lowercase
    return ["".join(generator.choices(letters, k=generator.randint(3, 9))) for _ in range(3000)]


def log(path: Path) -> None:
    """A web server's log."""
    generator = random.Random(1)
    words = vocabulary(generator)
    methods = ["GET"] * 6 + ["POST", "PUT"]
    with path.open("w") as file:
        for number in range(400_000):
            host = generator.randrange(5000)
            route = "/".join(generator.choices(words, k=generator.randint(1, 4)))
            file.write(
                f"10.0.{host >> 8}.{host & 255} {1_700_000_000 + number // 7} "
                f"{generator.choice(methods)} /{route} 200 {generator.randrange(50_000)}\n"
            )


def history() -> Iterator[str]:
    """For git fast-import: commits that each edit a few lines of a few files."""
    generator = random.Random(1)
    words = vocabulary(generator)

    def line() -> str:
        return " ".join(generator.choices(words, k=generator.randint(2, 9))) + "\n"

    files = [[line() for _ in range(generator.randint(50, 600))] for _ in range(100)]
    for number in range(1000):
        yield f"commit refs/heads/main\ncommitter A <a@example.org> {10**9 + number} +0000\n"
        yield f"data <<END\n{line()}END\n"
        for index in generator.sample(range(len(files)), 3):
            lines = files[index]
            for _ in range(4):
                place = generator.randrange(len(lines))
                lines[place : place + 2] = [line() for _ in range(generator.randint(1, 3))]
            yield f"M 644 inline part{index % 9}/file{index}\ndata <<END\n{''.join(lines)}END\n"


def repository(path: Path) -> None:
    # The user's settings could change how it is packed.
    git = ["env", "-i", shutil.which("git") or "git", "--git-dir", str(path)]
    subprocess.run([*git, "init", "--quiet", "--bare", "--initial-branch=main"], check=True)
    subprocess.run([*git, "fast-import", "--quiet"], input="".join(history()).encode(), check=True)
    subprocess.run([*git, "repack", "-adfq", "--threads=1"], check=True)


def redis_server(path: Path) -> None:
    # redis-tools has the server under another name, and the name decides what it does.
    if not (binary := shutil.which("redis-check-rdb")):
        raise BenchError("no Redis; Debian has it in redis-tools")
    path.symlink_to(binary)


def write_batches(path: Path, commands: Callable[[int], str], count: int) -> None:
    """For workloads/client.py. Each is small enough that neither side blocks while it is sent."""
    batches = ("".join(map(commands, range(first, first + 100))) for first in range(0, count, 100))
    path.write_bytes("\0".join(batches).encode())


def redis_requests(path: Path) -> None:
    def commands(n: int) -> str:
        return (
            f"SET page:{n * 7919 % 30011} {'x' * (8 + n * 31 % 300)}\r\n"
            f"HSET user:{n % 5003} field{n % 17} {n}\r\n"
            f"ZADD rank:{n % 13} {n * 37 % 1009} player{n % 9001}\r\n"
            f"GET page:{n % 30011}\r\nDEL user:{n * 13 % 5003}\r\n"
        )

    write_batches(path, commands, 50_000)


def memcached_requests(path: Path) -> None:
    """They fit into its memory: what it evicted would depend on timing."""

    def commands(n: int) -> str:
        size = 8 + n * 31 % 600
        return (
            f"set page:{n * 7919 % 30011} 0 0 {size}\r\n{'x' * size}\r\n"
            f"get page:{n % 30011} page:{n * 17 % 30011} page:{n * 613 % 30011}\r\n"
            f"add hits:{n % 5003} 0 0 1\r\n0\r\nincr hits:{n % 5003} 1\r\n"
            f"delete page:{n * 13 % 90001}\r\n"
        )

    write_batches(path, commands, 60_000)


MAKERS = {
    "@log": log,
    "@repository": repository,
    "@redis-server": redis_server,
    "@redis-requests": redis_requests,
    "@memcached-requests": memcached_requests,
}


def provide(build: Path, word: str) -> Path:
    version = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:16]
    path = build / "bench/inputs" / version / word.removeprefix("@")
    if not path.exists():
        print(f"making {path}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        # An interrupted run must not leave half an input under the final name.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            unfinished = Path(folder, path.name)
            MAKERS[word](unfinished)
            unfinished.rename(path)
    return path


def resolve(build: Path, command: Sequence[str]) -> list[str]:
    return [str(provide(build, word)) if word in MAKERS else word for word in command]
