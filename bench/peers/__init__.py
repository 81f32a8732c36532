"""Other programs doing the same work.

Each module has `version()`, `time(form, runs)` and `forms(rgba, threads)`. The last yields the ways
in which it can do each workload, with buffers made beforehand, and the fastest way counts.
"""

import importlib
import os
import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from figures import Time
from PIL import Image
from workloads import FRAMES, Pixels

from .agreement import Check

# Each with the package that it needs.
ON_CPU = {"Halide": "halide", "OpenCV": "cv2", "libvips": "pyvips"}
ON_GPU = {
    "NPP": "cupy",
    "CV-CUDA": "cvcuda",
    "torch.compile": "torch",
    "torchvision": "torchvision",
}
SECONDS_FOR_A_FORM = 2


class Form(NamedTuple):
    workload: str
    name: str
    run: Callable[[int], Any]  # On that one of the rotated frames.
    result: Callable[[Any], Any]  # From what the last run gave.
    check: Check


class Timed(NamedTuple):
    form: str
    time: Time
    agreement: str


def time_on_host(form: Form, runs: int) -> tuple[list[float], Any]:
    """A slow form has fewer runs, but at least three."""
    made = form.run(0)
    times: list[float] = []
    while len(times) < runs and (len(times) < 3 or sum(times) < 1000 * SECONDS_FOR_A_FORM):
        start = time.perf_counter()
        made = form.run((len(times) + 1) % FRAMES)
        times.append(1000 * (time.perf_counter() - start))
    return times, made


def _measure(
    peer: str, rgba: Pixels, ours: dict[str, Path], threads: int, runs: int
) -> tuple[str, dict[str, Timed]]:
    os.environ["HL_NUM_THREADS"] = os.environ["VIPS_CONCURRENCY"] = str(threads)
    module = importlib.import_module("peers.with_" + re.sub("[.-]", "_", peer.lower()))
    best: dict[str, Timed] = {}
    for form in module.forms(rgba, threads):
        if form.workload not in ours:
            continue
        try:
            times, made = module.time(form, runs)
        except RuntimeError as error:
            print(f"Left out: {form.workload} in {peer}, {form.name}: {error}.", file=sys.stderr)
            continue
        agrees, words = form.check(form.result(made), np.asarray(Image.open(ours[form.workload])))
        timed = Timed(form.name, Time.of(times), words)
        verdict = "Tried" if agrees else "Left out"
        print(
            f"{verdict}: {form.workload} in {peer}, {form.name}: {timed.time}, {words}.",
            file=sys.stderr,
        )
        if agrees and (form.workload not in best or timed.time < best[form.workload].time):
            best[form.workload] = timed
    return module.version(), best


def measure(
    peer: str, rgba: Pixels, ours: dict[str, Path], threads: int, runs: int
) -> tuple[str, dict[str, Timed]]:
    """Its version and its best forms, in a new process, since some read their threads only once.

    `ours` has pixweld's picture for each workload that is wanted.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measure, peer, rgba, ours, threads, runs).result()
