"""Takes a 30,000x20,000 PNG through `look` from file to file, beside libvips."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import models
import numpy as np
from figures import print_table
from workloads import ROOT, Pixels

LOOK = "exposure=0.2,saturation=1.2,unsharp_mask=blur_radius_in_pixels=4:intensity=1.5,vignette"
VIPS = [sys.executable, "-B", str(Path(__file__).with_name("large_in_vips.py"))]
MOST_BYTES = 10**9
COLUMNS = 48


def measure(command: list[str]) -> tuple[float, float, int]:
    """Seconds by the wall clock, seconds of CPU, and the peak of resident bytes."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def read_columns(path: Path, ranges: list[range], height: int) -> list[Pixels]:
    command = [*VIPS, "columns", str(path), *(f"{x.start}+{len(x)}" for x in ranges)]
    joined = np.frombuffer(subprocess.check_output(command), np.uint8).reshape(height, -1, 3)
    return np.hsplit(joined, np.cumsum([len(x) for x in ranges])[:-1])


def exact_columns(source: Path, bars: list[range], width: int, height: int) -> models.Picture:
    reach = models.LOOK_REACH
    wider = [range(max(0, x.start - reach), min(width, x.stop + reach)) for x in bars]
    results = []
    for x, read, pixels in zip(bars, wider, read_columns(source, wider, height), strict=True):
        missing = (reach - (x.start - read.start), reach - (read.stop - x.stop))
        padded = np.pad(pixels / 255, ((reach, reach), missing, (0, 0)), "edge")
        u, v = np.meshgrid((np.array(x) + 0.5) / width, (np.arange(height) + 0.5) / height)
        results.append(255 * models.look(padded, u, v))
    return np.hstack(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixweld", type=Path, default=ROOT / "build/bin/pixweld")
    parser.add_argument("--photo", type=Path, default=ROOT / "examples/coffee.jpg")
    parser.add_argument("--width", type=int, default=30000)
    parser.add_argument("--height", type=int, default=20000)
    args = parser.parse_args()
    width, height = args.width, args.height
    # Not in the temporary folder, which may be memory.
    with tempfile.TemporaryDirectory(dir=args.pixweld.resolve().parent.parent) as folder:
        source, ours, theirs = (Path(folder, f"{name}.png") for name in ("in", "ours", "theirs"))
        subprocess.run([*VIPS, "mirror", args.photo, source, str(width), str(height)], check=True)
        version = subprocess.check_output([*VIPS, "version"], text=True).strip()
        run = [str(args.pixweld), "run", "-i", str(source), "-f", LOOK, "-o", str(ours)]
        # Both come before any check, since a child's peak starts from its parent's.
        results = [
            ("pixweld", ours, 1, measure(run)),
            # It rounds to 8 bits four times, and sharpening enlarges that.
            (
                f"libvips {version}",
                theirs,
                4,
                measure([*VIPS, "look_at_file", str(source), str(theirs)]),
            ),
        ]
        # From top to bottom, so that they cross every seam between strips.
        bars = [range(x, x + COLUMNS) for x in (0, width // 3, width // 2, width - COLUMNS)]
        exact = exact_columns(source, bars, width, height)
        rows = [["Program", "Peak memory, MB", "Wall clock, s", "CPU, s", "File, MB", "Error"]]
        for name, path, allowed, (wall, cpu, peak) in results:
            error = np.abs(np.hstack(read_columns(path, bars, height)) - exact).max()
            if not error <= allowed:
                raise SystemExit(f"{name} is {error:.2f} levels away from float64")
            figures = (peak / 1e6, wall, cpu, path.stat().st_size / 1e6)
            rows.append([name, *(f"{figure:.0f}" for figure in figures), f"{error:.2f}"])
        title = f"`look` on a {width}x{height} PNG of {source.stat().st_size / 1e6:.0f} MB"
        print_table(f"{title}, on {len(os.sched_getaffinity(0))} cores", rows)
        if results[0][3][2] >= MOST_BYTES:
            raise SystemExit("pixweld took 1 GB or more")


if __name__ == "__main__":
    main()
