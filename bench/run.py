"""Times the workloads of docs/performance.md beside their peers, and writes tables and charts."""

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
import whole_programs
from comparison import Comparison
from figures import Time, print_table, ratio
from PIL import Image
from workloads import BLUR_OF_LOOK, ROOT, VIDEO_IN_RGBA, WORKLOADS, Workload, photograph

Report = dict[str, Any]
Rows = list[list[object]]
PARTS = ("workloads", "trips", "programs", "filters")
MODELS = {"hue": models.hue, "grade": models.grade}


def time_of(report: Report, key: str) -> Time:
    return Time(report[key], report["spread"][key]["p10"], report["spread"][key]["p90"])


class Benchmark:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args = args
        self.scratch = scratch
        self.names: list[str] = args.workload or list(WORKLOADS)
        self.rgba = photograph(args.photo)
        self.picture = scratch / "in.png"
        Image.fromarray(self.rgba).save(self.picture, compress_level=1)
        self.exact = {
            name: 255 * model(self.rgba[..., :3] / 255)
            for name, model in MODELS.items()
            if name in self.names
        }

    def pixweld(self, *arguments: object) -> Any:
        command = [str(part) for part in (self.args.pixweld, *arguments, "--json")]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def time(self, work: Workload, *options: object) -> Report:
        """`pixweld bench` checks the pixels against `reference`."""
        frames = ["-i", self.picture, "--size", work.size, "--format", work.format]
        return dict(
            self.pixweld(
                "bench",
                "-f",
                work.graph,
                *frames,
                "--runs",
                self.args.runs,
                "--alpha",
                self.args.alpha,
                *options,
            )
        )

    def output_of(self, name: str) -> Path:
        return self.scratch / f"{name}.tif"

    def time_and_keep(self, name: str, *options: object) -> Report:
        if WORKLOADS[name].format != "rgba8":
            return self.time(WORKLOADS[name], *options)
        report = self.time(WORKLOADS[name], *options, "-o", self.output_of(name))
        if name in self.exact:
            made = np.asarray(Image.open(self.output_of(name)))[..., :3]
            if not (levels := np.abs(made - self.exact[name]).max()) < 0.6:
                raise SystemExit(f"{name} is {levels:.2f} levels away from float64")
        return report

    def time_peers(self, comparison: Comparison, ours: dict[str, Time], threads: int) -> None:
        if pictures := {name: path for name in ours if (path := self.output_of(name)).exists()}:
            for peer in comparison.peers:
                version, best = peers.measure(peer, self.rgba, pictures, threads, self.args.runs)
                for name, timed in best.items():
                    comparison.add(name, ours[name], peer, version, timed)

    def on_gpu(self, devices: list[Report]) -> None:
        backends = [device["backend"] for device in devices]
        rows: Rows = [["Workload", *(f"`{b}`" for b in backends), "÷ copy", "Unfused ÷ fused"]]
        times: dict[str, list[Time]] = {}
        for name in self.names:
            reports = [self.time_and_keep(name, "--backend", b, "--kernel-only") for b in backends]
            times[name] = [time_of(report, "kernel_ms") for report in reports]
            unfused = self.time(
                WORKLOADS[name], "--backend", backends[0], "--kernel-only", "--no-fusion"
            )
            copies = ", ".join(f"{report['kernel_to_copy']:.2f}" for report in reports)
            rows.append(
                [
                    f"`{name}`",
                    *times[name],
                    copies,
                    ratio(time_of(unfused, "kernel_ms"), times[name][0]),
                ]
            )
        for name, words, other in (
            ("look", "its blur", BLUR_OF_LOOK),
            ("video", "RGBA8", VIDEO_IN_RGBA),
        ):
            if name in times:
                bases = [
                    time_of(self.time(other, "--backend", b, "--kernel-only"), "kernel_ms")
                    for b in backends
                ]
                rows.append([f"`{name}` ÷ {words}", *map(ratio, times[name], bases), "", ""])
        print_table(
            "\n".join(f"{d['backend']}: {d['name']} ({d['driver']})" for d in devices), rows
        )
        if "cuda" in backends:
            ours = {name: taken[backends.index("cuda")] for name, taken in times.items()}
            comparison = Comparison(peers.ON_GPU)
            self.time_peers(comparison, ours, 1)
            comparison.show(f"cuda on {devices[0]['name']}", self.args.out / "gpu.svg")

    def trips_on_gpu(self, devices: list[Report]) -> None:
        rows: Rows = [
            [
                "Workload",
                "Back end",
                "Round trip",
                "In ordinary memory",
                "First frame, cold",
                "From the cache",
            ]
        ]
        for name in ("hue", "grade", "video"):
            for device in devices:
                work, options = WORKLOADS[name], ("--backend", device["backend"])
                cold = (
                    self.time(work, *options, "--kernel-only", "--no-cache")
                    if name == "grade"
                    else None
                )
                report = self.time(work, *options)
                trips = [time_of(report, f"round_trip{memory}_ms") for memory in ("", "_pageable")]
                starts = [f"{r['compile_ms']:.0f}" if cold and r else "" for r in (cold, report)]
                rows.append([f"`{name}`", f"`{device['backend']}`", *trips, *starts])
        if importlib.util.find_spec("cupy"):
            from peers import on_cuda

            trips = [
                on_cuda.round_trip(self.rgba, self.args.runs, pinned) for pinned in (True, False)
            ]
            rows.append(["Copies alone", "CUDA's own", *trips, "", ""])
            print(
                f"\nA copy kernel written in CUDA: {on_cuda.copy_kernel(self.rgba, self.args.runs)}"
            )
        print_table("From host memory to host memory", rows)

    def on_cpu(self, device: Report) -> None:
        counts = self.args.threads or sorted({1, len(os.sched_getaffinity(0))})
        rows: Rows = [
            [
                "Workload",
                *(f"Threads: {n}" for n in counts),
                "Gain",
                "÷ `memcpy`",
                "Unfused ÷ fused",
            ]
        ]
        times: dict[int, dict[str, Time]] = {n: {} for n in counts}
        comparisons = {n: Comparison(peers.ON_CPU) for n in counts}
        for name in self.names:
            for n in counts:
                options = ("--backend", "cpu", "--threads", n)
                report = self.time_and_keep(name, *options)
                # In ordinary memory, as the peers are, and close to them in time.
                times[n][name] = time_of(report, "round_trip_pageable_ms")
                self.time_peers(comparisons[n], {name: times[n][name]}, n)
            unfused = self.time(WORKLOADS[name], *options, "--kernel-only", "--no-fusion")
            taken = [times[n][name] for n in counts]
            slower = ratio(time_of(unfused, "kernel_ms"), time_of(report, "kernel_ms"))
            rows.append(
                [
                    f"`{name}`",
                    *taken,
                    ratio(taken[0], taken[-1]),
                    ratio(taken[-1], time_of(report, "copy_ms")),
                    slower,
                ]
            )
        print_table(f"cpu on {device['name']} ({device['driver']})", rows)
        for n, comparison in comparisons.items():
            comparison.show(f"cpu, threads: {n}", self.args.out / f"cpu-{n}.svg")

    def scaling_on_cpu(self) -> None:
        rows: Rows = [["Workload", "2016×1960", "Ten times the pixels", "Ratio"]]
        for name in ("grade", "look"):
            small, large = (
                time_of(
                    self.time(
                        WORKLOADS[name]._replace(size=size), "--backend", "cpu", "--kernel-only"
                    ),
                    "kernel_ms",
                )
                for size in ("2016x1960", "8064x4900")
            )
            rows.append([f"`{name}`", small, large, ratio(large, small)])
        print_table("Larger pictures on cpu", rows)

    def every_filter(self, device: Report) -> None:
        options = ["-i", self.picture, "--size", WORKLOADS["hue"].size, "--runs", 5]
        reports = self.pixweld("bench", "--every-filter", *options, "--backend", device["backend"])
        rows: Rows = [["Filter", "Kernel", "÷ copy", "Passes"]]
        rows += [
            [
                f"`{r['filter']}`",
                time_of(r, "kernel_ms"),
                f"{r['kernel_to_copy']:.2f}",
                len(r["pass_ms"]),
            ]
            if "refusal" not in r
            else [f"`{r['filter']}`", r["refusal"], "", ""]
            for r in reports
        ]
        print_table(f"Every filter on {device['backend']}: {device['name']}", rows)

    def run(self) -> None:
        parts, wanted = self.args.part or PARTS[:-1], self.args.backend
        devices = [d for d in self.pixweld("devices") if not wanted or d["backend"] in wanted]
        gpus = [device for device in devices if device["kind"] == "gpu" and device["index"] == 0]
        cpus = [device for device in devices if device["backend"] == "cpu"]
        if not gpus:
            print("\nNo real GPU is timed.")
        if gpus and "workloads" in parts:
            self.on_gpu(gpus)
        if gpus and "trips" in parts:
            self.trips_on_gpu(gpus)
        if cpus and "workloads" in parts:
            self.on_cpu(cpus[0])
        if cpus and "programs" in parts:
            self.scaling_on_cpu()
            for program, compare, picture in (
                ("ffmpeg", whole_programs.beside_ffmpeg, self.picture),
                ("vips", whole_programs.beside_vips, self.args.photo),
            ):
                if shutil.which(program):
                    compare(self.args.pixweld, picture, self.scratch)
                else:
                    print(f"\n{program} is not timed, since it is not installed.")
        for device in gpus + cpus if "filters" in parts else []:
            self.every_filter(device)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixweld", type=Path, default=ROOT / "build/bin/pixweld")
    parser.add_argument("--photo", type=Path, default=ROOT / "examples/coffee.jpg")
    parser.add_argument("--out", type=Path, default=ROOT / "build", help="a folder for the charts")
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument(
        "--alpha", choices=("auto", "raw"), default="auto", help="raw: as the peers"
    )
    parser.add_argument("--backend", nargs="+", help="only these")
    parser.add_argument("--workload", nargs="+", choices=WORKLOADS, help="only these")
    parser.add_argument("--threads", nargs="+", type=int, help="default: 1, and all cores")
    parser.add_argument("--part", nargs="+", choices=PARTS, help="default: all but filters")
    print("Times are in milliseconds: the median (10th–90th percentile).")
    with tempfile.TemporaryDirectory() as scratch:
        Benchmark(parser.parse_args(), Path(scratch)).run()


if __name__ == "__main__":
    main()
