"""From file to file on the CPU, with the start of each program."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
from figures import Time, print_table
from PIL import Image
from workloads import GRADE

FFMPEG_GRADE = (
    "exposure=0.2,eq=contrast=1.1:saturation=1.2:gamma=1.11,colortemperature=5600,hue=h=20,"
    "colorchannelmixer=.81:.21:.04:0:.09:.87:.04:0:.07:.14:.73,vignette"
)


def wall_ms(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(part) for part in command], check=True)
    return 1000 * (time.perf_counter() - start)


def beside_ffmpeg(pixweld: Path, picture: Path, scratch: Path) -> None:
    frames, size, threads = 50, "1920x1080", len(os.sched_getaffinity(0))
    source, target = scratch / "in.yuv", scratch / "out.yuv"
    run = [pixweld, "run", "--backend", "cpu", "--threads", threads]
    still = ["-i", picture, "-f", "crop=w=1920:h=1080", "--duration", 2]
    wall_ms(*run, *still, "--output-format", "yuv420p", "-o", source)
    raw = ["-f", "rawvideo", "-pix_fmt", "yuv420p"]
    ffmpeg = ["ffmpeg", "-v", "error", "-y", "-filter_threads", threads, *raw, "-s", size]
    commands = [
        [*run, "-i", source, "--size", size, "--format", "yuv420p", "-f", GRADE, "-o", target],
        [*ffmpeg, "-i", source, "-vf", FFMPEG_GRADE, *raw, target],
    ]
    times: list[list[float]] = [[], []]
    for _ in range(3):
        for command, taken in zip(commands, times, strict=True):
            taken.append(wall_ms(*command) / frames)
            made = target.read_bytes()
            if len(made) != frames * 1920 * 1080 * 3 // 2 or made == source.read_bytes():
                raise SystemExit(f"{command[0]} did not grade every frame")
    ours, theirs = map(Time.of, times)
    print_table(
        f"A grade of raw {size} video, for each of {frames} frames",
        [
            ["Threads", "pixweld", "FFmpeg", "FFmpeg ÷ pixweld"],
            [threads, ours, theirs, f"{theirs.median / ours.median:.1f}"],
        ],
    )


def beside_vips(pixweld: Path, photo: Path, scratch: Path) -> None:
    source, ours, theirs = (scratch / f"{name}.jpg" for name in ("small", "ours", "theirs"))
    Image.open(photo).resize((640, 480)).save(source, quality=90)
    rows: list[list[object]] = [["Graph", "pixweld", "`vips`", "`vips` ÷ pixweld"]]
    for graph, operation, *arguments in (
        ("color_invert", "invert"),
        ("kernel_gaussian_blur=7:4", "gaussblur", 4),
        ("scale=320:240:lanczos", "resize", 0.5),
    ):
        times: list[list[float]] = [[], []]
        for _ in range(1 + 21):  # The first fills the caches.
            times[0].append(wall_ms(pixweld, "run", "-i", source, "-f", graph, "-o", ours))
            times[1].append(wall_ms("vips", operation, source, f"{theirs}[Q=90]", *arguments))
        first, second = (np.asarray(Image.open(path), np.int16) for path in (ours, theirs))
        if np.abs(first - second).mean() > 3:
            raise SystemExit(f"{graph} is not what vips {operation} makes")
        a, b = (Time.of(taken[1:]) for taken in times)
        rows.append([f"`{graph}`", a, b, f"{b.median / a.median:.2f}"])
    print_table("A 640×480 JPEG to a JPEG, with a warm cache", rows)
