"""client.py redis|memcached REQUESTS: loads the server at ./socket, and prints a digest of replies.

The requests are made beforehand, in batches with NULs between, so that the client costs little.
"""

import socket
import sys
import time
import zlib
from pathlib import Path

# A request that ends a batch, its reply, and the request to shut down.
DIALECTS = {
    "redis": (b"PING\r\n", b"+PONG\r\n", b"SHUTDOWN NOSAVE\r\n"),
    "memcached": (b"mn\r\n", b"MN\r\n", b"shutdown\r\n"),
}
CONNECTIONS = 8


def connect() -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    while connection.connect_ex("socket") != 0:
        time.sleep(0.005)
    return connection


ping, pong, shutdown = DIALECTS[sys.argv[1]]
connections = [connect() for _ in range(CONNECTIONS)]
digest = 0
# One batch at a time, or the replies would depend on the order in which the server takes them.
for number, batch in enumerate(Path(sys.argv[2]).read_bytes().split(b"\0")):
    connection = connections[number % CONNECTIONS]
    connection.sendall(batch + ping)
    replies = bytearray()
    while not replies.endswith(pong):
        if not (received := connection.recv(1 << 16)):
            sys.exit("the server closed the connection")
        replies += received
    digest = zlib.crc32(replies, digest)
print(digest)
connections[0].sendall(shutdown)
connections[0].recv(1)
