"""roll_out_nginx.py RUNTIME COMMAND: takes nginx and ./ngx_greeting.so from log to enforcement."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
from pathlib import Path

from server import connect, serving

SOCKET = "nginx.sock"
CONFIGURATION = """
load_module ngx_greeting.so;
daemon off;
user nobody nogroup;
worker_processes 2;
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path temp;
  fastcgi_temp_path temp;
  proxy_temp_path temp;
  scgi_temp_path temp;
  uwsgi_temp_path temp;
  server {
    listen unix:nginx.sock;
    location / { greeting; }
  }
}
"""
runtime, secheap = sys.argv[1:]


def survives(path, excess):
    client = http.client.HTTPConnection("localhost")
    with connect(SOCKET) as client.sock:
        client.request("GET", f"/{path}?{'x' * excess}")
        try:
            return client.getresponse().status in (204, 404)
        except ConnectionError:
            return False


@contextlib.contextmanager
def nginx(options):
    os.environ["SECHEAP_OPTIONS"] = f"log_format=json:symbolize=0:{options}"
    with serving(runtime, ["nginx", "-p", ".", "-e", "error.log", "-c", "nginx.conf"], SOCKET):
        yield


def triage(*arguments):
    done = subprocess.run(
        [secheap, "report", "--json", "--fail-on-findings", *arguments],
        stdout=subprocess.PIPE,
        check=False,
    )
    places = json.loads(done.stdout)["places"]
    assert done.returncode == (1 if places else 0), done
    return {each["stack"][1]["function"]: (each["count"], each["past"]) for each in places}


Path("nginx.conf").write_text(CONFIGURATION)

with nginx("on_error=log:log_path=trial.log"):
    assert survives("name", 0)
    assert survives("motto", 0)
    assert triage("trial.log") == {}
    assert all(survives("name", excess) for excess in (1, 2, 1, 1, 1))
    assert all(survives("motto", 1) for _ in range(3))
found = triage("--suppressions", "both.txt", "trial.log")
assert found == {"copy_name": (5, 2), "copy_motto": (3, 1)}, found

# By its remark. The line itself has no name if the workers may not read the module's file.
lines = Path("both.txt").read_text().splitlines(keepends=True)
(remark,) = (index for index, line in enumerate(lines) if line.startswith("# copy_name "))
Path("known.txt").write_text(lines[remark + 1])

with nginx("suppressions=known.txt:log_path=enforced.log"):
    assert all(survives("name", excess) for excess in (0, 1, 2))
    assert triage("enforced.log") == {}
    assert not survives("motto", 1)
    assert not survives("name", 3)
    assert survives("name", 2)
found = triage("enforced.log")
assert found == {"copy_name": (1, 3), "copy_motto": (1, 1)}, found
