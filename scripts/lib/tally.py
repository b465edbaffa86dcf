"""Adds up lit's JSON results into one line, and fails unless tests ran and none failed."""

import json
import sys
from collections import Counter
from pathlib import Path

OUTCOMES = {"PASS": "passed", "XFAIL": "passed", "UNSUPPORTED": "skipped", "SKIPPED": "skipped"}


def main(paths: list[str]) -> int:
    counts: Counter[str] = Counter()
    for path in map(Path, paths):
        if not path.exists():
            print(f"{path} is missing: that run ended before its tests did")
            counts["failed"] += 1
            continue
        tests = json.loads(path.read_text())["tests"]
        counts.update(OUTCOMES.get(t["code"], "failed") for t in tests if t["code"] != "EXCLUDED")
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
