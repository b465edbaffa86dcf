"""drive_redis.py RUNTIME: loads Redis, saves in the background, and restarts from the dump."""

import subprocess
import sys

from server import serving, wait_until

SOCKET = "redis.sock"
SERVER = ["redis-server", "--port", "0", "--unixsocket", SOCKET, "--save", ""]
SERVER += ["--enable-debug-command", "yes", "--lazyfree-lazy-user-flush", "yes"]
# Redis is one program that acts by its name. This name comes in a package that has no service.
EXECUTABLE = "redis-check-rdb"
BENCHMARK = ["redis-benchmark", "-s", SOCKET, "-q", "-n", "10000", "-r", "5000", "-P", "16"]
BENCHMARK += ["-t", "set,get,incr,lpush,rpop,sadd,hset,spop,zadd,mset"]


def ask(*words: str) -> str:
    return subprocess.check_output(["redis-cli", "-s", SOCKET, *words], text=True).strip()


def save() -> None:
    assert ask("bgsave") == "Background saving started"


def await_save() -> None:
    wait_until(lambda: "rdb_bgsave_in_progress:0" in ask("info", "persistence"))
    assert "rdb_last_bgsave_status:ok" in ask("info", "persistence")


def main(runtime: str) -> None:
    with serving(runtime, SERVER, SOCKET, EXECUTABLE):
        subprocess.run([*BENCHMARK, "-d", "24"], check=True)
        with subprocess.Popen([*BENCHMARK, "-d", "900"]) as benchmark:
            save()
            await_save()
        assert benchmark.returncode == 0
        save()
        await_save()
        assert int(ask("dbsize")) > 5000
        digest = ask("debug", "digest")
        assert ask("flushall") == "OK"  # A background thread frees it all.
    with serving(runtime, SERVER, SOCKET, EXECUTABLE):
        wait_until(lambda: ask("ping") == "PONG")
        assert ask("debug", "digest") == digest


main(sys.argv[1])
