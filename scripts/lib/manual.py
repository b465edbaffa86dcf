"""Writes the generated parts of README.md and docs/, and then all of man/.

A part lies between `<!-- scripts/manual: NAME -->` and `<!-- end -->`. In a table,
`<!-- cost: PART CONTENDER SET -->` stands before a figure of the benchmark.
"""

import argparse
import re
import sys
from pathlib import Path

import call_tables
import man_pages
import options_table

from secheap_bench import figures

ROOT = Path(__file__).resolve().parents[2]


def generate() -> dict[Path, str]:
    parts = {"options": options_table.table(), "functions": call_tables.manual()}
    parts |= figures.tables()
    pages = {}
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = re.sub(
            r"(<!-- scripts/manual: (\w+) -->\n).*?(?=<!-- end -->)",
            lambda found: f"{found[1]}\n{parts[found[2]]}\n",
            path.read_text("utf-8"),
            flags=re.DOTALL,
        )
        pages[path] = re.sub(
            r"(<!-- cost: (\S+) (\S+) (\S+) -->)[\d.; ]*",
            lambda found: f"{found[1]}{figures.cost(*found.group(2, 3, 4))} ",
            text,
        )
    manual = {path.stem: text for path, text in pages.items()}
    for name in man_pages.PAGES:
        pages[ROOT / "man" / name] = man_pages.convert(name, manual)
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/manual", description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a file is out of date")
    check = parser.parse_args().check
    for path, text in generate().items():
        if path.read_text("utf-8") == text:
            continue
        if check:
            sys.exit(f"{path} is out of date: run scripts/manual")
        path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
