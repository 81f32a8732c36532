"""Times the workloads of docs/performance.md beside their peers, and prints its tables."""

import argparse
import importlib.util
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import models
import numpy as np
import peers
from peers import Pixels
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT = 4032, 1960
WORKLOADS = {
    "hue": ("hsv_adjust=hue_shift=40", models.hue),
    "grade": (
        "exposure=0.2,contrast=1.1,saturation=1.2,gamma=0.9,white_balance=temperature=5600,"
        "hue=20,sepia=intensity=0.3,vignette",
        models.grade,
    ),
}
Report = dict[str, Any]


def photograph(path: Path) -> Pixels:
    """Mirrored out to the full size, since enlarging would smooth it."""
    tile = np.asarray(Image.open(path).convert("RGBA"))[:HEIGHT, :WIDTH]
    return np.pad(
        tile, ((0, HEIGHT - tile.shape[0]), (0, WIDTH - tile.shape[1]), (0, 0)), "symmetric"
    )


def figure(median: float, low: float, high: float) -> str:
    return f"{median:#.3g} ({low:#.3g}–{high:#.3g})"


def figure_of(times: list[float]) -> str:
    return figure(*np.percentile(times, [50, 10, 90]))


def reported(report: Report, key: str) -> str:
    return figure(report[key], report["spread"][key]["p10"], report["spread"][key]["p90"])


def print_table(title: str, rows: list[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print(f"| {' | '.join(row)} |", flush=True)


class Benchmark:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.rgba = photograph(args.photo)
        Image.fromarray(self.rgba).save(scratch / "in.png", compress_level=1)
        self.exact = {
            name: 255 * model(self.rgba[..., :3] / 255) for name, (_, model) in WORKLOADS.items()
        }

    def pixweld(self, *arguments: object) -> Any:
        command = [str(part) for part in (self.args.pixweld, *arguments, "--json")]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def error(self, name: str, result: Pixels, allowed: float) -> str:
        levels = float(np.abs(result[..., :3] - self.exact[name]).max())
        if not levels <= allowed:
            raise SystemExit(f"{name} is {levels:.2f} levels away from float64")
        return f"{levels:.2f}"

    def time(self, name: str, *options: object) -> Report:
        output = self.scratch / "out.png"
        files = ["-i", self.scratch / "in.png", "-o", output, "--size", f"{WIDTH}x{HEIGHT}"]
        report: Report = self.pixweld(
            "bench", "-f", WORKLOADS[name][0], *files, "--runs", self.args.runs, *options
        )
        report["error"] = self.error(name, np.asarray(Image.open(output)), 1)
        return report

    def on_gpu(self, devices: list[Report]) -> None:
        rows = [
            [
                "Workload",
                "Back end",
                "Kernel",
                "Copy",
                "Kernel ÷ copy",
                "Round trip",
                "Round trip, pageable",
                "Error",
            ]
        ]
        for name in WORKLOADS:
            for device in devices:
                report = self.time(name, "--backend", device["backend"])
                ratio = f"{report['kernel_ms'] / report['copy_ms']:.2f}"
                times = [
                    reported(report, f"{key}_ms")
                    for key in ("kernel", "copy", "round_trip", "round_trip_pageable")
                ]
                labels = [f"`{name}`", f"`{device['backend']}`"]
                rows.append([*labels, *times[:2], ratio, *times[2:], report["error"]])
        print_table(
            "\n".join(f"{d['backend']}: {d['name']} ({d['driver']})" for d in devices), rows
        )
        if importlib.util.find_spec("cupy"):
            copy = figure_of(peers.cuda_copy(self.rgba, self.args.runs))
            both_ways = figure_of(peers.cuda_round_trip(self.rgba, self.args.runs))
            print(
                f"\nCUDA's copy kernel: {copy}. Its pinned copies, both ways at once: {both_ways}."
            )

    def video_on_gpu(self, devices: list[Report]) -> None:
        """`pixweld bench` checks these outputs against `reference`."""
        rows = [["Back end", "NV12", "RGBA8", "NV12 ÷ RGBA8", "Round trip of NV12"]]
        for device in devices:
            common = [
                "-f",
                WORKLOADS["grade"][0],
                "-i",
                self.scratch / "in.png",
                "--size",
                "3840x2160",
            ]
            common += ["--runs", self.args.runs, "--backend", device["backend"]]
            nv12, rgba = (
                self.pixweld("bench", *common, "--format", name) for name in ("nv12", "rgba8")
            )
            times = [reported(report, "kernel_ms") for report in (nv12, rgba)]
            ratio = f"{nv12['kernel_ms'] / rgba['kernel_ms']:.2f}"
            rows.append([f"`{device['backend']}`", *times, ratio, reported(nv12, "round_trip_ms")])
        print_table("`grade` at 3840x2160", rows)

    def on_cpu(self, device: Report) -> None:
        rows = [
            [
                "Workload",
                "Threads",
                "pixweld",
                "memcpy",
                "Error",
                "OpenCV",
                "Its error",
                "OpenCV ÷ pixweld",
            ]
        ]
        for name in WORKLOADS:
            for threads in sorted({1, len(os.sched_getaffinity(0))}):
                report = self.time(name, "--backend", "cpu", "--threads", threads)
                key = (
                    "round_trip_pageable_ms"  # By the wall clock in ordinary memory, as OpenCV is.
                )
                row = [
                    f"`{name}`",
                    str(threads),
                    reported(report, key),
                    reported(report, "copy_ms"),
                    report["error"],
                    "",
                    "",
                    "",
                ]
                if name == "hue":
                    times, result, version = peers.opencv_hue(self.rgba, threads, self.args.runs)
                    # Half of its 2-degree step is 4.25 levels, and it rounds twice more.
                    row[-3:] = (
                        figure_of(times),
                        self.error(name, result, 7),
                        f"{np.median(times) / report[key]:.1f}",
                    )
                rows.append(row)
        print_table(f"cpu on {device['name']} ({device['driver']}), beside OpenCV {version}", rows)

    def video_on_cpu(self) -> None:
        """From file to file, with the start of each program."""
        frames, size, threads = 50, "1920x1080", len(os.sched_getaffinity(0))
        source, target = self.scratch / "in.yuv", self.scratch / "out.yuv"
        run = [str(self.args.pixweld), "run", "--backend", "cpu", "--threads", str(threads)]
        still = ["-i", str(self.scratch / "in.png"), "-f", "crop=w=1920:h=1080", "--duration", "2"]
        subprocess.run([*run, *still, "--pixel-format", "yuv420p", "-o", source], check=True)
        raw = ["-i", str(source), "--size", size, "--format", "yuv420p", "-o", str(target)]
        commands = [
            [*run, *raw, "-f", WORKLOADS["grade"][0]],
            peers.ffmpeg_grade(source, target, size, threads),
        ]
        times: list[list[float]] = [[], []]
        for _ in range(3):
            for command, taken in zip(commands, times, strict=True):
                taken.append(peers.wall_ms(command) / frames)
                made = target.read_bytes()
                if len(made) != frames * 1920 * 1080 * 3 // 2 or made == source.read_bytes():
                    raise SystemExit(f"{command[0]} did not grade every frame")
        ratio = f"{np.median(times[1]) / np.median(times[0]):.1f}"
        heading = ["Threads", "pixweld", "FFmpeg", "FFmpeg ÷ pixweld"]
        row = [str(threads), *map(figure_of, times), ratio]
        print_table(f"A grade of raw {size} video, for each of {frames} frames", [heading, row])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixweld", type=Path, default=ROOT / "build/bin/pixweld")
    parser.add_argument("--photo", type=Path, default=ROOT / "examples/coffee.jpg")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--backend", action="append", help="only this one; may be repeated")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(parser.parse_args(), Path(scratch))
        print("Times are in milliseconds: the median (10th–90th percentile). Errors are in levels.")
        wanted = benchmark.args.backend
        devices = [d for d in benchmark.pixweld("devices") if not wanted or d["backend"] in wanted]
        if gpus := [
            device for device in devices if device["kind"] == "gpu" and device["index"] == 0
        ]:
            benchmark.on_gpu(gpus)
            benchmark.video_on_gpu(gpus)
        else:
            print("\nNo real GPU is timed.")
        for device in devices:
            if device["backend"] == "cpu":
                benchmark.on_cpu(device)
                if shutil.which("ffmpeg"):
                    benchmark.video_on_cpu()


if __name__ == "__main__":
    main()
