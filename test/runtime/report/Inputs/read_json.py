"""Reads a JSON log strictly from standard input, and prints the gist of each line."""

import json
import os
import sys
from datetime import UTC, datetime, timedelta

for line in sys.stdin.buffer.read().decode("utf-8").splitlines():
    entry = json.loads(line)
    assert entry["format"] == 1
    assert entry["pid"] > 0
    if "kind" not in entry:
        print(*(key for key in ("warning", "message", "stats") if key in entry))
        continue
    assert abs(datetime.now(UTC) - datetime.fromisoformat(entry["time"])) < timedelta(hours=1)
    assert entry["host"] == os.uname().nodename
    assert entry["executable"] == entry["stack"][0]["module"]
    assert entry["thread"] == entry["pid"]
    assert entry["version"]
    assert entry["ended"] is False
    block, frame = entry["block"], entry["stack"][0]
    assert int(entry["address"], 16) == int(block["address"], 16) + block["offset"]
    access = [entry[key] for key in ("kind", "function", "access", "size")]
    print(*access, block["state"], block.get("size"), frame["function"], ascii(frame["module"]))
