"""Runs a server under SecHeap for the length of a `with` block."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator

PATIENCE_SECONDS = 60


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.05)


def connect(path: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE_SECONDS)
    try:
        connection.connect(path)
    except OSError:
        connection.close()
        raise
    return connection


@contextlib.contextmanager
def serving(
    runtime: str, command: list[str], path: str, executable: str | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """The server must listen on the Unix socket `path`, and exit cleanly on SIGTERM.

    The loader's record of its bindings goes to `bindings.PID`.
    """
    environment = os.environ | {
        "LD_PRELOAD": runtime,
        "LD_DEBUG": "bindings",
        "LD_DEBUG_OUTPUT": "bindings",
    }
    server = subprocess.Popen(
        command, executable=executable, env=environment, start_new_session=True
    )

    def listens() -> bool:
        assert server.poll() is None, f"the server ended with status {server.returncode}"
        with contextlib.suppress(OSError), connect(path):
            return True
        return False

    try:
        wait_until(listens)
        assert_uses_secheap(server.pid, command[0])
        yield server
        server.terminate()
        assert server.wait(PATIENCE_SECONDS) == 0, server.returncode
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def assert_uses_secheap(pid: int, name: str) -> None:
    """A server that brings an allocator of its own would otherwise pass without testing ours."""
    with open(f"bindings.{pid}") as log:
        bindings = [line for line in log if "symbol `malloc'" in line]
    own = [line.split(" to ")[1] for line in bindings if f"binding file {name} " in line]
    assert own, bindings
    assert all("libsecheap" in target for target in own), own
