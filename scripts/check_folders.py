"""Fails if a file includes one that the table in docs/architecture.md does not let it use."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECKED = ("src", "apps", "bindings", "integrations", "examples", "bench")
SUFFIXES = (".h", ".hpp", ".c", ".cpp")


def read_table() -> dict[Path, set[Path]]:
    """For each folder, all that it may use. A row names only those above it."""
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    allowed: dict[Path, set[Path]] = {}
    for row in text.split("| May use |\n")[1].split("\n\n")[0].splitlines()[1:]:
        _, folders, _, uses, _ = row.split("|")
        by_name = {folder.name: reach for folder, reach in allowed.items()}
        reach = {used for name in re.findall(r"\w+", uses) for used in by_name[name]}
        for name in re.findall("`(.+?)`", folders):
            allowed[ROOT / name] = {ROOT / name, *reach}
    return allowed


def problems() -> Iterator[str]:
    allowed = read_table()

    def row_of(file: Path) -> Path | None:
        return next((folder for folder in file.parents if folder in allowed), None)

    for file in sorted(path for top in CHECKED for path in (ROOT / top).rglob("*")):
        if file.suffix not in SUFFIXES:
            continue
        if (row := row_of(file)) is None:
            yield f"{file.relative_to(ROOT)}: the table has no row for its folder"
            continue
        for name in re.findall('^#include ["<](.+)[">]', file.read_text(encoding="utf-8"), re.M):
            places = (start / name for start in (file.parent, row, ROOT / "src", ROOT / "tests"))
            found = next((place.resolve() for place in places if place.is_file()), None)
            if found is not None and row_of(found) not in allowed[row]:
                yield f"{file.relative_to(ROOT)}: it may not use {name}"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
