#!/usr/bin/env python3
"""Checks pixweld's filters against the GPUImage catalogue and its golden images."""

import argparse
import json
import math
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

BACKENDS = ["reference", "cpu", "vulkan", "opencl", "gles", "gles30"]
MANUAL = Path(__file__).resolve().parent.parent / "docs/gpuimage.md"
# Tables that GPUImage has built in, and pixweld takes as further inputs.
TABLE_INPUTS = {"amatorka": 1, "miss_etikate": 1, "soft_elegance": 2}


def flatten(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [leaf for item in value for leaf in flatten(item)]
    return [value]


def same_value(got: Any, want: Any) -> bool:
    ours, theirs = flatten(got), flatten(want)
    return len(ours) == len(theirs) and all(
        math.isclose(a, b, rel_tol=1e-6) if {type(a), type(b)} <= {int, float} else a == b
        for a, b in zip(ours, theirs, strict=True)
    )


def differences(got: Entry, want: Entry) -> Iterator[str]:
    inputs = want["inputs"] + TABLE_INPUTS.get(want["name"], 0)
    upstream = want["upstream_class"] if want["origin"] == "gpuimage" else None
    for key, wanted in (
        ("family", want["family"]),
        ("inputs", inputs),
        ("gpuimage_class", upstream),
    ):
        if got[key] != wanted:
            yield f"{key} is {got[key]}, not {wanted}"
    names, wanted_names = ([param["name"] for param in entry["params"]] for entry in (got, want))
    if names[: len(wanted_names)] != wanted_names:  # Ours may go on.
        yield f"parameters are {names}, not {wanted_names}"
        return
    for ours, theirs in zip(got["params"], want["params"], strict=False):
        for key in ("type", "default", "values"):
            if key in theirs and not same_value(ours.get(key), theirs[key]):
                yield f"{ours['name']} has the {key} {ours.get(key)}, not {theirs[key]}"


def unlisted_differences(conformance: list[str], cases: list[Entry]) -> Iterator[str]:
    """Without the compatibility switch, only filters whose quirks the manual lists may fail."""
    quirks = MANUAL.read_text(encoding="utf-8").split("## Different in both modes")[0]
    listed = {name for row in re.findall(r"^\|([^|]*)", quirks, re.M) for name in row.split("`")}
    run = subprocess.run([*conformance, "--no-compat"], capture_output=True, text=True, check=False)
    print(f"without --compat, {run.stdout.splitlines()[-1]}")
    filter_of = {case["id"]: case["filter"] for case in cases}
    for case, fault in re.findall(r"^FAIL (\S+): (.*)", run.stdout, re.M):
        if filter_of[case] not in listed or fault.startswith("exit"):
            yield f"{case}: fails without --compat, and docs/gpuimage.md does not say why: {fault}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pixweld", help="the binary")
    parser.add_argument("shared", type=Path, help="the folder with gpuimage/ and tools/")
    args = parser.parse_args()

    listing = subprocess.check_output([args.pixweld, "filters", "--json"])
    filters = {entry["name"]: entry for entry in json.loads(listing)}
    catalog = json.loads((args.shared / "gpuimage/catalog.json").read_text())

    faults = []
    for entry in catalog:
        name = entry["name"]
        found = differences(filters[name], entry) if name in filters else ["missing"]
        faults += [f"{name}: {fault}" for fault in found]
    tool = [sys.executable, str(args.shared / "tools/conformance"), "--pixweld", args.pixweld]
    for backend in BACKENDS:
        env = os.environ | ({"MESA_GLES_VERSION_OVERRIDE": "3.0"} if backend == "gles30" else {})
        devices = json.loads(subprocess.check_output([args.pixweld, "devices", "--json"], env=env))
        device = next(each for each in devices if each["backend"] == backend)
        print(f"{backend} is on {device['name']} ({device['driver']})", flush=True)
        if subprocess.call([*tool, "--backend", backend], env=env):
            faults.append(f"conformance fails on {backend}")
    cases = json.loads((args.shared / "gpuimage/golden/cases.json").read_text())
    faults += unlisted_differences(tool, cases)

    print("\n".join(faults) or f"{len(catalog)} filters match the catalogue")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
