"""Other programs doing the same work, each with its buffers made beforehand."""

import itertools
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

# As in `pixweld bench`: four times a 64 MiB cache.
ROTATED_BYTES = 4 * 64 * 2**20


def frames_to_rotate(frame: Pixels) -> int:
    return ROTATED_BYTES // (2 * frame.nbytes) + 1


def opencv_hue(rgba: Pixels, threads: int, runs: int) -> tuple[list[float], Pixels, str]:
    """cvtColor, LUT, cvtColor: the times, the last result and OpenCV's version."""
    import cv2

    cv2.setNumThreads(threads)
    table = np.repeat(np.arange(256, dtype=np.uint8).reshape(1, 256, 1), 3, axis=2)
    table[0, :180, 0] = (np.arange(180) + 20) % 180  # Its 8-bit hue counts in steps of 2 degrees.
    pairs = [(rgba.copy(), np.zeros_like(rgba)) for _ in range(frames_to_rotate(rgba))]
    hsv = np.zeros((*rgba.shape[:2], 3), np.uint8)
    times = []
    for run in range(len(pairs) + runs):
        source, target = pairs[run % len(pairs)]
        start = time.perf_counter()
        cv2.cvtColor(source, cv2.COLOR_RGB2HSV, hsv)
        cv2.LUT(hsv, table, hsv)
        cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB, target, 4)
        times.append(1000 * (time.perf_counter() - start))
    return times[len(pairs) :], target, str(cv2.__version__)


def cuda_round_trip(rgba: Pixels, runs: int) -> list[float]:
    """Pinned copies up and down at once: what this machine's bus allows."""
    import cupy
    import cupyx

    lanes = [
        (cupyx.zeros_like_pinned(rgba), cupyx.zeros_like_pinned(rgba), cupy.zeros_like(rgba))
        for _ in range(frames_to_rotate(rgba))
    ]
    result = cupy.asarray(rgba)
    up, down = cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)
    for source, _, _ in lanes:
        source[...] = rgba
    cupy.cuda.Device().synchronize()
    times = []
    for run in range(len(lanes) + runs):
        source, target, on_device = lanes[run % len(lanes)]
        start = time.perf_counter()
        on_device.set(source, stream=up)
        result.get(out=target, stream=down, blocking=False)
        up.synchronize()
        down.synchronize()
        times.append(1000 * (time.perf_counter() - start))
    if not np.array_equal(target, on_device.get()):
        raise SystemExit("the CUDA round trip is wrong")
    return times[len(lanes) :]


def cuda_copy(rgba: Pixels, runs: int) -> list[float]:
    """A CUDA kernel that moves 16 bytes a thread, to check that pixweld's copy is a fast one."""
    import cupy

    kernel = cupy.RawKernel(
        """extern "C" __global__ void copy(const uint4* from, uint4* to, int count) {
               int i = blockIdx.x * blockDim.x + threadIdx.x;
               if (i < count) to[i] = from[i];
           }""",
        "copy",
    )
    pairs = [(cupy.asarray(rgba), cupy.zeros_like(rgba)) for _ in range(frames_to_rotate(rgba))]
    count = rgba.nbytes // 16
    # Long enough that everything after it is queued before it ends, so no launch time is counted.
    ballast = cupy.zeros(2**30, cupy.float32)
    for _ in range(8):
        ballast += 1
    events: list[Any] = [cupy.cuda.Event() for _ in range(len(pairs) + runs + 1)]
    for run, event in enumerate(events):
        kernel(((count + 255) // 256,), (256,), (*pairs[run % len(pairs)], np.int32(count)))
        event.record()
    events[-1].synchronize()
    if not all(bool((source == target).all()) for source, target in pairs):
        raise SystemExit("the CUDA copy is wrong")
    timed = events[len(pairs) :]
    return [float(cupy.cuda.get_elapsed_time(*pair)) for pair in itertools.pairwise(timed)]


def wall_ms(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return 1000 * (time.perf_counter() - start)


def ffmpeg_grade(source: Path, target: Path, size: str, threads: int) -> list[str]:
    """The command for FFmpeg's nearest filters to `grade`, on raw 4:2:0."""
    chain = (
        "exposure=0.2,eq=contrast=1.1:saturation=1.2:gamma=1.11,colortemperature=5600,hue=h=20,"
        "colorchannelmixer=.81:.21:.04:0:.09:.87:.04:0:.07:.14:.73,vignette"
    )
    raw = ["-f", "rawvideo", "-pix_fmt", "yuv420p"]
    reading = ["-filter_threads", str(threads), *raw, "-s", size, "-i", str(source)]
    return ["ffmpeg", "-v", "error", "-y", *reading, "-vf", chain, *raw, str(target)]
