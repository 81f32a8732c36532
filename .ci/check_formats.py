#!/usr/bin/python3
"""Checks pixweld's readers against libvips on a folder of public test files.

The folder holds png/, jpeg/, exif/ and icc/. Needs NumPy, Pillow and the `vips` program.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels: TypeAlias = NDArray[np.int64]
VIPS_UCHAR, VIPS_USHORT, VIPS_CMYK = 0, 2, 15


class Mismatch(Exception):
    pass


def call(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode != 0:
        raise Mismatch(f"{Path(command[0]).name}: exit {done.returncode}: {done.stderr.strip()}")


def copy(binary: Path, source: Path, target: Path) -> Path:
    call(binary, "run", "-i", source, "-f", "null", "-o", target, "--backend", "cpu")
    return target


def vips(operation: str, path: Path, scratch: Path, *options: str) -> tuple[Pixels, bool]:
    """The pixels that a libvips operation gives, and whether they are CMYK."""
    result = scratch / "result.v"
    call("vips", operation, path, result, *options)
    # Its own file type is a 64-byte header and then the samples.
    _, width, height, bands, _, sample, _, space = np.fromfile(result, np.int32, 8).tolist()
    dtype = {VIPS_UCHAR: "u1", VIPS_USHORT: "u2"}[sample]
    values = np.fromfile(result, dtype, width * height * bands, offset=64)
    return values.reshape(height, width, bands).astype(np.int64), space == VIPS_CMYK


def to_srgb(path: Path, scratch: Path) -> Pixels:
    return vips("icc_transform", path, scratch, "srgb", "--embedded", "--intent=perceptual")[0]


def profile_of(path: Path) -> bytes | None:
    with Image.open(path) as image:
        profile: bytes | None = image.info.get("icc_profile")
    return profile


def compare(got: Pixels, wanted: Pixels | NDArray[np.float64], tolerance: float = 0) -> None:
    if got.shape != wanted.shape:
        raise Mismatch(f"the shape is {got.shape}, not {wanted.shape}")
    if (worst := np.abs(got - wanted).max()) > tolerance:
        raise Mismatch(f"off by up to {worst}")


def check_image(binary: Path, path: Path, scratch: Path) -> None:
    """Exactly libvips's pixels, upright, with the same profile. CMYK becomes sRGB."""
    written = copy(binary, path, scratch / "out.png")
    got, _ = vips("copy", written, scratch)
    wanted, is_cmyk = vips("autorot", path, scratch)
    profile = profile_of(path)
    if not is_cmyk:
        compare(got, wanted)
    elif profile is None:
        compare(got, (255 - wanted[..., :3]) * (255 - wanted[..., 3:]) / np.float64(255), 0.5)
    else:
        compare(got, to_srgb(path, scratch), 1)
        profile = None
    if profile_of(written) != profile:
        raise Mismatch("the ICC profile is not the one expected")
    with Image.open(written) as image:
        if image.getexif().get(0x0112, 1) != 1:
            raise Mismatch("the output has an orientation")


def check_profile(binary: Path, path: Path, scratch: Path) -> None:
    """It comes through each type of file byte for byte, and converts as in libvips."""
    profile = path.read_bytes()
    is_gray = profile[16:20] == b"GRAY"
    values = np.random.default_rng(1).integers(0, 256, (32, 32) if is_gray else (32, 32, 3))
    tagged = source = scratch / "tagged.png"
    Image.fromarray(values.astype(np.uint8)).save(tagged, icc_profile=profile)
    for extension in ["jpg", "tif", "png"] if is_gray else ["jpg", "tif", "webp", "png"]:
        source = copy(binary, source, scratch / f"out.{extension}")
        if profile_of(source) != profile:
            raise Mismatch(f"changed in a .{extension}")

    base, over = scratch / "base.png", scratch / "over.png"
    Image.new("RGB", (32, 32)).save(base)
    call(binary, "run", "-i", base, "-i", tagged, "-f", "[0][1]normal_blend", "-o", over)
    compare(vips("copy", over, scratch)[0], to_srgb(tagged, scratch), 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("formats", type=Path)
    arguments = parser.parse_args()

    paths: list[Path] = []
    for pattern in ("png/*.png", "jpeg/*.jpg", "exif/*.jpg", "icc/*.icc"):
        found = sorted(arguments.formats.glob(pattern))
        if not found:
            parser.error(f"{arguments.formats} has no {pattern}")
        paths += found

    def fault(path: Path) -> str | None:
        check = check_profile if path.suffix == ".icc" else check_image
        with tempfile.TemporaryDirectory() as scratch:
            try:
                check(arguments.binary.resolve(), path, Path(scratch))
            except (Mismatch, OSError, subprocess.TimeoutExpired) as error:
                return f"FAIL {path}: {error}"
        return None

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = [line for line in pool.map(fault, paths) if line is not None]
    print(*faults, f"{len(paths) - len(faults)} passed, {len(faults)} failed", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
