#!/usr/bin/env python3
"""Writes docs/filters/ from what `pixweld filters --json` says."""

import argparse
import json
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from filter_pictures import Entry, draw

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "docs/filters"
EXAMPLES = tomllib.loads((ROOT / "scripts/filter_examples.toml").read_text(encoding="utf-8"))
NOTICE = "<!-- Generated from the filter files by scripts/filter_reference.py. -->\n"
INTRODUCTION = """\
There are {count} filters; `pixweld filters NAME` describes one. Parameters are in positional order.
A range is where a value is useful, and only a value outside the limits is refused. A blend's first
input is the base and its second the top layer. See also [GPUImage's classes](classes.md),
[where pixweld differs from them](../gpuimage.md) and [writing filters](../writing-filters.md).

Each picture shows the inputs, and then the result of the graph under it. Temporal filters see the
photograph slide to the right. One made-up grade stands in for every colour table.
"""


def value_text(value: object) -> str:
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


def example_of(entry: Entry) -> str:
    return str(EXAMPLES.get(entry["name"], entry["name"]))


def picture_of(entry: Entry) -> Path:
    return FOLDER / f"pictures/{entry['name']}.webp"


def link_to(entry: Entry) -> str:
    return f"[`{entry['name']}`]({entry['family']}.md#{entry['name']})"


def inputs_text(entry: Entry) -> str:
    required, optional = (
        entry["input_names"][: entry["inputs"]],
        entry["input_names"][entry["inputs"] :],
    )
    if len(optional) > 4:
        optional = [f"{len(optional)} more"]
    text = f" Inputs: {', '.join(required)}." if len(required) > 1 else ""
    return text + (f" Optional inputs: {', '.join(optional)}." if optional else "")


def filter_lines(entry: Entry) -> Iterator[str]:
    yield f"## {entry['name']}\n"
    yield f"{entry['description']}{inputs_text(entry)}\n"
    yield f"![Before and after]({picture_of(entry).relative_to(FOLDER).as_posix()})\n"
    yield f"`{example_of(entry)}`\n"
    if entry["params"]:
        yield "| Parameter | Type | Default | Range | Limits | Meaning |"
        yield "|---|---|---|---|---|---|"
        yield from map(param_row, entry["params"])
        yield ""
    for result in entry["results"]:
        yield f"Result `{result['name']}` (`{result['type']}`): {result['description']}\n"


def pages_of(filters: list[Entry]) -> dict[str, list[str]]:
    index = ["# Filters\n", NOTICE, INTRODUCTION.format(count=len(filters))]
    index += ["| Family | Filters |", "|---|---|"]
    pages = {}
    for family in sorted({entry["family"] for entry in filters}):
        members = [entry for entry in filters if entry["family"] == family]
        index.append(f"| [{family}]({family}.md) | {', '.join(map(link_to, members))} |")
        lines = [line for entry in members for line in filter_lines(entry)]
        pages[f"{family}.md"] = [f"# Filters: {family}\n", NOTICE, *lines]
    rows = [
        f"| `{each['gpuimage_class']}` | {link_to(each)} |"
        for each in filters
        if each["gpuimage_class"]
    ]
    classes = ["# GPUImage's classes\n", NOTICE, "| Class | Filter |", "|---|---|", *sorted(rows)]
    return pages | {"README.md": [*index, ""], "classes.md": [*classes, ""]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pixweld", nargs="?", default=ROOT / "build/bin/pixweld", help="the binary")
    parser.add_argument("--check", action="store_true", help="only say what is out of date")
    parser.add_argument(
        "--redraw", nargs="+", default=[], metavar="NAME", help="pictures to replace"
    )
    args = parser.parse_args()

    filters = json.loads(subprocess.check_output([args.pixweld, "filters", "--json"]))
    stale = []
    for name, lines in pages_of(filters).items():
        page, text = FOLDER / name, "\n".join(lines)
        if not args.check:
            page.write_text(text, encoding="utf-8")
        elif not page.exists() or page.read_text(encoding="utf-8") != text:
            stale.append(page)
    for entry in filters:
        if args.check and not picture_of(entry).exists():
            stale.append(picture_of(entry))
        elif entry["name"] in args.redraw or not picture_of(entry).exists():
            draw(str(args.pixweld), entry, example_of(entry), picture_of(entry))
    for path in stale:
        print(f"{path} is out of date: run scripts/filter_reference.py", file=sys.stderr)
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
