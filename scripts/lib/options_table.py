"""The manual's table of options, from runtime/options/options.def."""

import csv
import re
from pathlib import Path

DEFINITIONS = Path(__file__).resolve().parents[2] / "runtime/options/options.def"
HEADER = (
    "| Option | `fast` | `default` | `strict` | Values | Meaning |\n|---|---|---|---|---|---|\n"
)


def row(macro: str, arguments: str) -> str:
    name, *fields, meaning = next(csv.reader([arguments], skipinitialspace=True, escapechar="\\"))
    if macro == "FLAG":
        defaults, values = fields, "0, 1"
    elif macro == "NUMBER":
        defaults, values = fields[:3], f"0 to {fields[3]}"
    elif macro == "CHOICE":
        words = [f"`{word}`" for word in fields[1].split("|")]
        defaults, values = ["", "", ""] if name == "profile" else words[:1] * 3, ", ".join(words)
    else:
        defaults, values = [f"`{fields[0]}`" if fields[0] else "none"] * 3, "a path"
    return "| " + " | ".join([f"`{name}`", *defaults, values, meaning]) + " |\n"


def table() -> str:
    rows = re.findall(r"^SECHEAP_(\w+)\((.*)\)$", DEFINITIONS.read_text(), re.MULTILINE)
    return HEADER + "".join(row(*each) for each in rows)
