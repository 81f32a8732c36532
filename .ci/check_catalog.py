#!/usr/bin/env python3
"""Checks pixweld's filters against the GPUImage catalogue and its golden images."""

import argparse
import json
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

BACKENDS = ["reference", "cpu", "vulkan"]
# The catalogue's filters that must exist: whole families, less a few, and some others.
FAMILIES = {"blend", "color"}
EXCEPTIONS = {
    "average_luminance_threshold",
    "histogram_equalization",
    "luma_equalization",
    "rgba_to_yuv",
    "yuv_to_rgba",
}
OTHERS = {
    "box_blur",
    "crop",
    "gaussian_blur",
    "hsv_adjust",
    "kernel_gaussian_blur",
    "null",
    "sobel_edge_detection",
    "swirl",
    "unsharp_mask",
    "vignette",
}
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
    for key, wanted in (("family", want["family"]), ("inputs", inputs)):
        if got[key] != wanted:
            yield f"{key} is {got[key]}, not {wanted}"
    names, wanted_names = ([param["name"] for param in entry["params"]] for entry in (got, want))
    if names != wanted_names:
        yield f"parameters are {names}, not {wanted_names}"
        return
    for ours, theirs in zip(got["params"], want["params"], strict=True):
        for key in ("type", "default", "values"):
            if key in theirs and not same_value(ours.get(key), theirs[key]):
                yield f"{ours['name']} has the {key} {ours.get(key)}, not {theirs[key]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pixweld", help="the binary")
    parser.add_argument("shared", type=Path, help="the folder with gpuimage/ and tools/")
    args = parser.parse_args()

    listing = subprocess.check_output([args.pixweld, "filters", "--json"])
    filters = {entry["name"]: entry for entry in json.loads(listing)}
    catalog = json.loads((args.shared / "gpuimage/catalog.json").read_text())
    required = {entry["name"] for entry in catalog if entry["family"] in FAMILIES} - EXCEPTIONS
    present = [entry for entry in catalog if entry["name"] in filters]

    faults = [f"{name}: missing" for name in sorted((required | OTHERS) - filters.keys())]
    for entry in present:
        name = entry["name"]
        faults += [f"{name}: {fault}" for fault in differences(filters[name], entry)]
    for backend in BACKENDS:
        tool = [sys.executable, args.shared / "tools/conformance", "--pixweld", args.pixweld]
        names = [entry["name"] for entry in present]
        if subprocess.call([*tool, "--backend", backend, *names]):
            faults.append(f"conformance fails on {backend}")

    print("\n".join(faults) or f"{len(present)} filters match the catalogue")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
