#!/usr/bin/env python3
"""Writes docs/filters.md from what `pixweld filters --json` says."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/filters.md"
INTRODUCTION = """\
# Filters

<!-- Generated from the filter files by scripts/filter_reference.py. -->

There are {count} filters; `pixweld filters NAME` describes one. Parameters are in positional order.
A range is where a value is useful, and only a value outside the limits is refused. A blend's first
input is the base and its second the top layer. See also [GPUImage compatibility](gpuimage.md) and
[writing filters](writing-filters.md).
"""


def value_text(value: Any) -> str:
    """As in graph text, escaped for a table."""
    if isinstance(value, list):
        return "\\|".join(map(value_text, value))
    if isinstance(value, float):
        return f"{value:g}"
    return value if isinstance(value, str) else json.dumps(value)


def interval_text(ends: list[float | None] | None) -> str:
    low, high = ends or (None, None)
    if low is None:
        return "" if high is None else f"up to {high:g}"
    return f"from {low:g}" if high is None else f"{low:g} to {high:g}"


def param_row(param: Entry) -> str:
    cells = [
        f"`{param['name']}`",
        param["type"],
        f"`{value_text(param['default'])}`",
        ", ".join(param.get("values", [])) or interval_text(param.get("range")),
        "" if param["type"] in ("bool", "enum") else interval_text(param.get("limits")),
        param["description"] + (" A change may compile." if param.get("structural") else ""),
    ]
    return f"| {' | '.join(cells)} |"


def filter_lines(entry: Entry) -> Iterator[str]:
    inputs = f" Inputs: {', '.join(entry['input_names'])}." if entry["inputs"] > 1 else ""
    yield f"**`{entry['name']}`**: {entry['description']}{inputs}\n"
    if entry["params"]:
        yield "| Parameter | Type | Default | Range | Limits | Meaning |"
        yield "|---|---|---|---|---|---|"
        yield from map(param_row, entry["params"])
        yield ""


def page_lines(filters: list[Entry]) -> Iterator[str]:
    yield INTRODUCTION.format(count=len(filters))
    for family in sorted({entry["family"] for entry in filters}):
        yield f"## {family}\n"
        for entry in filters:
            if entry["family"] == family:
                yield from filter_lines(entry)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pixweld", nargs="?", default=ROOT / "build/bin/pixweld", help="the binary")
    parser.add_argument("--check", action="store_true", help="only say if the page is out of date")
    args = parser.parse_args()

    listing = subprocess.check_output([args.pixweld, "filters", "--json"])
    text = "\n".join(page_lines(json.loads(listing)))
    if not args.check:
        PAGE.write_text(text, encoding="utf-8")
    elif not PAGE.exists() or PAGE.read_text(encoding="utf-8") != text:
        print("docs/filters.md is out of date: run scripts/filter_reference.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
