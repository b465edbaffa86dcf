"""drive_nginx.py RUNTIME CONFIGURATION: fetches pages from nginx's workers, around a reload."""

import gzip
import http.client
import os
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from server import connect, serving, wait_until

SOCKET = "nginx.sock"
WORKERS = 3
PAGES = [random.Random(power).randbytes(16 << power).hex().encode() for power in range(14)]


def fetch(request: int) -> None:
    page = request % len(PAGES)
    client = http.client.HTTPConnection("localhost")
    with connect(SOCKET) as client.sock:
        client.request("GET", f"/page/{page}", headers={"Accept-Encoding": "gzip"})
        response = client.getresponse()
        assert response.status == 200, response.status
        assert gzip.decompress(response.read()) == PAGES[page]


def fetch_many() -> None:
    with ThreadPoolExecutor(8) as clients:
        list(clients.map(fetch, range(300)))


def log() -> str:
    return Path("error.log").read_text()


def main(runtime: str, configuration: str) -> None:
    Path("pages").mkdir()
    for number, page in enumerate(PAGES):
        Path(f"pages/{number}.txt").write_bytes(page)
    command = ["nginx", "-p", ".", "-e", "error.log", "-c", configuration]
    if os.geteuid() == 0:
        command += ["-g", "user root;"]  # The default user may not be able to read the pages.
    with serving(runtime, command, SOCKET) as master:
        fetch_many()
        master.send_signal(signal.SIGHUP)
        wait_until(lambda: log().count("exited with code 0") == WORKERS)
        fetch_many()
    # The master replaces a worker that dies, so only the log tells.
    assert log().count("start worker process ") == 2 * WORKERS, log()
    assert log().count("exited with code 0") == 2 * WORKERS, log()


main(*sys.argv[1:])
