"""Adds up lit's JSON results into one line, and fails unless tests ran and none failed.

Each failed test is named with the end of its output, since a log's reader may see only the tail.
"""

import json
import sys
from collections import Counter
from pathlib import Path

OUTCOMES = {"PASS": "passed", "XFAIL": "passed", "UNSUPPORTED": "skipped", "SKIPPED": "skipped"}
LAST_LINES = 6


def main(paths: list[str]) -> int:
    counts: Counter[str] = Counter()
    for path in map(Path, paths):
        if not path.exists():
            print(f"{path} is missing: that run ended before its tests did")
            counts["failed"] += 1
            continue
        for test in json.loads(path.read_text())["tests"]:
            if test["code"] == "EXCLUDED":
                continue
            outcome = OUTCOMES.get(test["code"], "failed")
            counts[outcome] += 1
            if outcome == "failed":
                print(f"{test['code']} in {path.parent}: {test['name']}")
                for line in test.get("output", "").strip().splitlines()[-LAST_LINES:]:
                    print(f"    {line[:160]}")
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
