"""Writes a typed method for each filter of the registry: write_filters.py PIXWELD OUTPUT."""

import json
import keyword
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

HEADING = '''"""Generated from the filter registry."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from ._steps import Numbers, Steps

if TYPE_CHECKING:
    from typing_extensions import Self


class Filters(Steps):'''


def identifier(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def frozen(value: Any) -> Any:
    return tuple(frozen(item) for item in value) if isinstance(value, list) else value


def annotation(param: Entry) -> str:
    """A string may be keyframes or another node's result."""
    unset = " | None" if param["default"] is None else ""
    if param["type"] == "enum":
        return f"Literal[{', '.join(map(repr, param['values']))}]{unset}"
    kind = param["type"] if param["type"] in ("float", "int", "bool") else "Numbers"
    return f"{kind} | str{unset}"


def docstring(entry: Entry) -> str:
    lines = textwrap.wrap(entry["description"], 90)
    if entry["params"]:
        lines += ["", "Args:"]
    for param in entry["params"]:
        text = f"{identifier(param['name'])}: {param['description']}"
        if param.get("range") and param["type"] not in ("bool", "enum"):
            text += " Usually {:g} to {:g}.".format(*param["range"])
        lines += textwrap.wrap(text, 90, initial_indent="    ", subsequent_indent="        ")
    text = "\n".join(lines).replace("\\", "\\\\").replace('"', '\\"')
    return textwrap.indent(f'"""{text}\n"""', " " * 8)


def method(entry: Entry) -> str:
    taken = {param["name"] for param in entry["params"]}
    others = [
        identifier(name) + ("_picture" if name in taken else "")
        for name in entry["input_names"][1:]
    ]
    required = max(entry["inputs"] - 1, 0)
    inputs = [f"{name}: Steps" for name in others[:required]]
    optional = [f"{name}: Steps | None = None" for name in others[required:]]
    params = [
        (param["name"], identifier(param["name"]), annotation(param), frozen(param["default"]))
        for param in entry["params"]
    ]
    common = [
        ("enable", "enable", "bool | str", True),
        ("enable_branch", "enable_branch", "bool | str", True),
        ("amount", "amount", "float | str", 1),
    ]

    def declared(group: list[tuple[str, str, str, Any]]) -> list[str]:
        return [f"{name}: {kind} = {default!r}" for _, name, kind, default in group]

    arguments = ["self", *inputs, *declared(params), "*", *optional, *declared(common)]
    values = "".join(f"({key!r}, {name}, {usual!r}), " for key, name, _, usual in params + common)
    sources = ["self", *others] if entry["input_names"] else []
    return (
        f"    def {identifier(entry['name'])}({', '.join(arguments)}, name: str = '') -> Self:\n"
        f"{docstring(entry)}\n"
        f"        return self._then({entry['name']!r}, name, [{', '.join(sources)}], [{values}])\n"
    )


if __name__ == "__main__":
    registry = json.loads(subprocess.check_output([sys.argv[1], "filters", "--json"]))
    Path(sys.argv[2]).write_text("\n".join([HEADING, *map(method, registry)]), encoding="utf-8")
