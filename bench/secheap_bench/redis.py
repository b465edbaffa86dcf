"""Starts a private Redis on a Unix socket, and puts it under pipelined load."""

import shutil
import socket
import subprocess
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from . import BenchError

SOCKET = "socket"


def server_command(folder: Path) -> list[str]:
    # redis-tools has the server under another name, and the name decides what it does.
    if not (binary := shutil.which("redis-check-rdb")):
        raise BenchError("no Redis; Debian has it in redis-tools")
    server = folder / "redis-server"
    server.symlink_to(binary)
    listen = ["--port", "0", "--unixsocket", str(folder / SOCKET)]
    return [str(server), *listen, "--dir", str(folder), "--save", "", "--logfile", "/dev/null"]


@cache
def batches() -> list[bytes]:
    """Each is small enough that neither side blocks while it is sent."""

    def commands(n: int) -> str:
        return (
            f"SET page:{n * 7919 % 30011} {'x' * (8 + n * 31 % 300)}\r\n"
            f"HSET user:{n % 5003} field{n % 17} {n}\r\n"
            f"ZADD rank:{n % 13} {n * 37 % 1009} player{n % 9001}\r\n"
            f"GET page:{n % 30011}\r\nDEL user:{n * 13 % 5003}\r\n"
        )

    return [
        ("".join(map(commands, range(first, first + 100))) + "PING\r\n").encode()
        for first in range(0, 40_000, 100)
    ]


def drive(folder: Path, server: subprocess.Popen[bytes]) -> bytes:
    """Returns every reply. If the server dies, its exit status says why."""
    replies = bytearray()
    with socket.socket(socket.AF_UNIX) as client, suppress(ConnectionError):
        while client.connect_ex(str(folder / SOCKET)) != 0:
            if server.poll() is not None:
                return b""
            time.sleep(0.005)
        for batch in batches():
            client.sendall(batch)
            while received := client.recv(1 << 16):
                replies += received
                if replies.endswith(b"+PONG\r\n"):
                    break
        client.sendall(b"SHUTDOWN NOSAVE\r\n")
        client.recv(1)
    return bytes(replies)
