#!/usr/bin/python3
"""Checks `lut` against OpenColorIO's results for its test files, and on GPUImage's own tables."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

BACKENDS = ("reference", "cpu", "vulkan", "opencl", "gles", "gles30")
TOLERANCE = 1e-5


def mapped(binary: Path, backend: str, graph: str, folder: Path, colors: bytes) -> bytes:
    """The graph runs in `folder`, so that it names its table with no escapes."""
    command = [str(binary), "run", "--backend", backend, "-i", "-", "-f", graph, "-o", "-"]
    command += ["--input-container", "raw", "--output-container", "raw", "--format", "rgb32f"]
    command += ["--output-format", "rgb32f", "--size", f"{len(colors) // 12}x1"]
    return subprocess.run(
        command, input=colors, stdout=subprocess.PIPE, cwd=folder, timeout=120, check=True
    ).stdout


def holds(name: str, got: bytes, wanted: NDArray[np.float32]) -> bool:
    error = float(np.abs(np.frombuffer(got, np.float32) - wanted.ravel()).max())
    print(f"{'ok  ' if error <= TOLERANCE else 'FAIL'} {name}: within {error:.1e}")
    return error <= TOLERANCE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda text: Path(text).resolve())
    parser.add_argument("shared", type=Path)
    arguments = parser.parse_args()
    passed = []

    folder = arguments.shared / "formats/lut"
    for name, probes in json.loads((folder / "expected.json").read_text())["luts"].items():
        given, wanted = (np.array([p[key] for p in probes], np.float32) for key in ("in", "out"))
        for backend in BACKENDS:
            got = mapped(arguments.binary, backend, f"lut={name}", folder, given.tobytes())
            passed.append(holds(f"{name} on {backend}", got, wanted))

    folder = arguments.shared / "gpuimage/golden/inputs"
    colors = np.random.default_rng(1).random((64, 3), np.float32).tobytes()
    for path in sorted(folder.glob("lookup_*.png")):
        found, said = (
            mapped(arguments.binary, "reference", f"lut={path.name}{more}", folder, colors)
            for more in ("", ":format=gpuimage")
        )
        passed.append(holds(f"the layout of {path.name}", found, np.frombuffer(said, np.float32)))
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
