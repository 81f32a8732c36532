"""Timing on a CUDA device, and the copies that pixweld is measured against."""

import itertools
import time
from collections.abc import Callable
from typing import Any

import cupy
import cupyx
import numpy as np
from figures import Time
from workloads import FRAMES, Pixels

from . import Form


def time_on_device(run: Callable[[int], Any], runs: int) -> tuple[list[float], Any]:
    """By events on the default stream."""
    for i in range(FRAMES):
        run(i)
    # Long enough that everything after it is queued before it ends, so no launch time is counted.
    ballast = cupy.zeros(2**30, cupy.float32)
    for _ in range(8):
        ballast += 1
    events = [cupy.cuda.Event() for _ in range(runs + 1)]
    for i, event in enumerate(events):
        made = run(i % FRAMES)
        event.record()
    events[-1].synchronize()
    return [float(cupy.cuda.get_elapsed_time(*pair)) for pair in itertools.pairwise(events)], made


def time_form(form: Form, runs: int) -> tuple[list[float], Any]:
    return time_on_device(form.run, runs)


def copy_kernel(rgba: Pixels, runs: int) -> Time:
    """One that moves 16 bytes a thread, to check that pixweld's copy is a fast one."""
    kernel = cupy.RawKernel(
        """extern "C" __global__ void copy(const uint4* from, uint4* to, int count) {
               int i = blockIdx.x * blockDim.x + threadIdx.x;
               if (i < count) to[i] = from[i];
           }""",
        "copy",
    )
    pairs = [(cupy.asarray(rgba), cupy.zeros_like(rgba)) for _ in range(FRAMES)]
    count = rgba.nbytes // 16
    times, _ = time_on_device(
        lambda i: kernel(((count + 255) // 256,), (256,), (*pairs[i], np.int32(count))), runs
    )
    if not all(bool((source == target).all()) for source, target in pairs):
        raise SystemExit("the CUDA copy is wrong")
    return Time.of(times)


def round_trip(rgba: Pixels, runs: int, pinned: bool) -> Time:
    """Pinned copies go up and down at once, which is what the bus allows; the others in turn."""
    on_host = cupyx.zeros_like_pinned if pinned else np.ones_like
    lanes = [(on_host(rgba), on_host(rgba), cupy.zeros_like(rgba)) for _ in range(FRAMES)]
    result = cupy.asarray(rgba)
    up, down = cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)
    for source, _, _ in lanes:
        source[...] = rgba
    cupy.cuda.Device().synchronize()
    times = []
    for run in range(FRAMES + runs):
        source, target, on_device = lanes[run % FRAMES]
        start = time.perf_counter()
        on_device.set(source, stream=up)
        result.get(out=target, stream=down if pinned else up, blocking=False)
        up.synchronize()
        down.synchronize()
        times.append(1000 * (time.perf_counter() - start))
    if not np.array_equal(target, on_device.get()):
        raise SystemExit("the CUDA round trip is wrong")
    return Time.of(times[FRAMES:])
