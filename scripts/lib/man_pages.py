"""Makes the pages of man/ from those of docs/, with lowdown."""

import re
import subprocess
from collections.abc import Mapping
from typing import NamedTuple

ORIGIN = '.\\" scripts/manual writes this file from {}.\n'
# A flag or an option must stay whole. The register holds that through the macros for code.
UNHYPHENATED = ".nr HY 0\n.nh\n.ad l\n"


class Page(NamedTuple):
    names: str
    purpose: str
    sources: list[str]
    """The first starts with a block of code, which becomes the synopsis."""


PAGES = {
    "secheap.1": Page(
        "secheap", "run and check programs under SecHeap, and read their reports", ["command"]
    ),
    "secheap-cc.1": Page("secheap-cc, secheap-c++", "clang with -fsanitize=secheap", ["compiler"]),
    "secheap.3": Page("secheap", "SecHeap's C API", ["api"]),
    "secheap.7": Page(
        "secheap", "heap hardening for C and C++: options and reports", ["options", "reports"]
    ),
}


def cells(line: str) -> list[str]:
    return [each.strip().replace(r"\|", "|") for each in re.split(r"(?<!\\)\|", line)[1:-1]]


def as_definitions(table: re.Match[str]) -> str:
    """A terminal is too narrow for tables of sentences."""
    heads, _, *rows = map(cells, table[0].splitlines())
    entries = []
    for term, *middle, last in rows:
        named = [f"{head}: {each}" for head, each in zip(heads[1:], middle, strict=False) if each]
        remarks = f" ({'; '.join(named)})" if named else ""
        entries.append(f"{term}{remarks}\n: {last}\n")
    return "\n".join(entries)


def as_reference(link: re.Match[str]) -> str:
    label, source = link[1], link[2]
    for name, page in PAGES.items():
        if source in page.sources:
            return "{} ({}({}))".format(label, *name.split("."))
    return f"{label} (docs/{source}.md)" if source and not label.endswith(".md") else label


def convert(name: str, manual: Mapping[str, str]) -> str:
    page = PAGES[name]
    first, *others = (manual[source] for source in page.sources)
    synopsis, _, rest = first.partition("\n\n")[2].partition("\n```\n")
    text = "\n".join([rest, *("#" + each for each in others)])
    text = re.sub(r"<!--.*-->\n", "", text)
    text = re.sub(rf"\]\((?:{'|'.join(page.sources)})\.md", "](", text)
    text = re.sub(r"\[([^\[\]]+)\]\((?:([\w-]+)\.md)?[^)]*\)", as_reference, text)
    text = re.sub(r"^(\|.*\n)+", as_definitions, text, flags=re.MULTILINE)
    text = re.sub(r"^## [^`\n]*$", lambda title: title[0].upper(), text, flags=re.MULTILINE)
    text = re.sub(r"^#(#+ )", r"\1", text, flags=re.MULTILINE).replace("…", "...")
    related = ", ".join("{}({})".format(*each.split(".")) for each in PAGES if each != name)
    whole = (
        f"# NAME\n\n{page.names} - {page.purpose}\n\n# SYNOPSIS\n\n{synopsis}\n```\n\n"
        f"# DESCRIPTION\n{text}\n# SEE ALSO\n\n{related}\n"
    )
    title, section = name.upper().split(".")
    facts = {"title": title, "section": section, "source": "SecHeap", "volume": "SecHeap Manual"}
    command = ["lowdown", "-s", "-Tman", "--out-no-smarty", "--parse-no-metadata"]
    command += ["--parse-no-autolink", "--parse-no-super"]
    command += (f"-M{key}={value}" for key, value in facts.items())
    roff = subprocess.check_output(command, input=whole, encoding="utf-8")
    roff = re.sub(r"^[^.\n].*", lambda line: line[0].replace("-", r"\-"), roff, flags=re.MULTILINE)
    roff = re.sub(r"[^\0-~]", lambda each: f"\\[u{ord(each[0]):04X}]", roff)
    roff = re.sub(
        r"^\.TH .*\n", lambda title: f"{title[0]}{UNHYPHENATED}", roff, flags=re.MULTILINE
    )
    return ORIGIN.format(" and ".join(f"docs/{each}.md" for each in page.sources)) + roff
