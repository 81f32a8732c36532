"""What programs and stored files can depend on, as facts. Run this to pin the new ones."""

import dataclasses
import inspect
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import c_interface
from c_interface import ROOT

HERE = Path(__file__).resolve().parent
BINARY = Path(os.environ.get("PIXWELD_BIN", ROOT / "build/bin/pixweld")).resolve()
PHOTO = ROOT / "examples/coffee.jpg"


def pixweld(*arguments, **options):
    return subprocess.check_output([BINARY, *arguments], encoding="utf-8", **options)


def options_of(command):
    for line in pixweld(command, "--help").splitlines():
        if found := re.match(r"  (-\S+)(?: (?!Needs|Excludes)(\S+))?", line):
            for name in found[1].split(","):
                yield f"{command} {name} {'takes a value' if found[2] else 'is a flag'}"
                if found[2] and "|" in found[2]:
                    yield from (f"{command} {name} takes {word}" for word in found[2].split("|"))


def command_line():
    listed = pixweld("--help").split("Subcommands:\n")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\w+)", listed, re.MULTILINE):
        if command != "view":
            yield from options_of(command)


def keys_of(value, path):
    for element in value if isinstance(value, list) else [value]:
        for key, inner in element.items() if isinstance(element, dict) else ():
            yield f"{path}.{key}"
            yield from keys_of(inner, f"{path}.{key}")


def json_keys():
    on_cpu = ["--backend", "reference"]
    small = ["--size", "8x8", "--json", *on_cpu]
    calls = [
        ["devices", "--json"],
        ["filters", "--json"],
        ["explain", "-f", "blur", *small],
        ["bench", "-f", "sepia", "--runs", "1", *small],
        ["graph", "-f", "brightness=0@0s ease 1@1s", "--json"],
        ["run", "-i", PHOTO, "-f", "average_color", "--results", "-", *on_cpu],
        ["batch", PHOTO, "-f", "sepia", "-o", "out", "--report", "-", *on_cpu],
        ["sheet", "-i", PHOTO, "--sweep", "sepia.intensity=0,1", "-o", "a.png", "--json", *on_cpu],
    ]
    with tempfile.TemporaryDirectory() as folder:
        damaged = os.path.join(os.fsencode(folder), b"\xff.png")
        Path(os.fsdecode(damaged)).touch()
        call = [BINARY, "batch", damaged, "-f", "sepia", "-o", "failed", "--report", "-", *on_cpu]
        report = subprocess.run(call, cwd=folder, capture_output=True, check=False).stdout
        yield from keys_of(json.loads(report), "batch")
        for call in calls:
            yield from keys_of(json.loads(pixweld(*call, cwd=folder)), call[0])


def filters():
    """Graph text gives values by their place, and a saved graph leaves the defaults out."""
    entries = json.loads(pixweld("filters", "--json"))
    for template in sorted((ROOT / "filters/templates").iterdir()):
        entries += json.loads(pixweld("filters", template.stem, "--json"))
    for entry in entries:
        name = entry["name"]
        yield f"{name} needs {entry['inputs']} and makes {entry['outputs']}"
        for result in entry["results"]:
            yield f"{name} finds {result['name']}: {result['type']}"
        for place, param in enumerate(entry["params"]):
            key = f"{name}.{param['name']}"
            default = json.dumps(param["default"], separators=(",", ":"))
            default = re.sub(r"(,[^,]+)\1{20,}", r"\1,...", default)
            yield f"{key}: {param['type']} at {place} = {default}"
            yield from (f"{key} {i} is {word}" for i, word in enumerate(param.get("values", [])))


def signature_of(name, function):
    yield name
    if dataclasses.is_dataclass(function):  # Users read these, and do not make them.
        fields = (field.name for field in dataclasses.fields(function))
        yield from (f"{name}.{field}" for field in fields if not field.startswith("_"))
        return
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    for place, p in enumerate(parameters):
        where = f"at {place}" if p.kind == p.POSITIONAL_OR_KEYWORD else p.kind.description
        yield f"{name}({p.name}) {where}" + ("" if p.default is p.empty else f" = {p.default!r}")


def python():
    import pixweld

    for name, error in inspect.getmembers(pixweld.errors, inspect.isclass):
        yield from (f"errors.{name} is a {base.__name__}" for base in error.__mro__[1:-2])
    for name in pixweld.__all__:
        thing = getattr(pixweld, name)
        yield from signature_of(name, thing)
        for member, value in vars(thing).items() if inspect.isclass(thing) else ():
            if member == "__call__" or not member.startswith("_"):
                yield from signature_of(f"{name}.{member}", value)


SURFACES = {
    "c": c_interface.facts,
    "command-line": command_line,
    "viewer": lambda: options_of("view"),
    "json-keys": json_keys,
    "filters": filters,
    "python": python,
}


def pinned(surface):
    return (HERE / "pinned" / f"{surface}.txt").read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    for surface, facts in SURFACES.items():
        with open(HERE / "pinned" / f"{surface}.txt", "a", encoding="utf-8") as file:
            known = set(pinned(surface))
            file.writelines(f"{fact}\n" for fact in dict.fromkeys(facts()) if fact not in known)
