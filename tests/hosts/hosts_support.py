"""Runs programs, and gets the pixels of `pixweld run`, which hosts must equal."""

import os
import shlex
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PIXWELD_BUILD", ROOT / "build")).resolve()


def call(line, *more):
    """`line` is split as by a shell, and `more` is passed as it is. Gives what was printed."""
    done = subprocess.run(
        [*shlex.split(line), *more], capture_output=True, text=True, timeout=60, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def melt_frames(line, set_up=""):
    """The RGBA bytes that a `melt` command with no consumer renders, after some lines of shell.

    On a busy machine, MLT 7.12 hangs or writes nothing if its encoder's thread gets ahead of the
    one that starts it. So the output is a pipe, which is opened once that one has gone to sleep.
    """
    os.mkfifo("melted")
    consumer = "avformat:melted f=rawvideo an=1 vcodec=rawvideo pix_fmt=rgba mlt_image_format=rgba"
    command = ["bash", "-ec", f"{set_up}exec {line} -silent -consumer {consumer}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            deadline, state = time.monotonic() + 10, Path(f"/proc/{process.pid}/wchan")
            while "nanosleep" not in state.read_text() and time.monotonic() < deadline:
                time.sleep(0.01)
            frames = subprocess.check_output(["cat", "melted"], timeout=60)
            printed = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 0 and "pixweld:" not in printed, printed
    return frames


def noise(*shape, seed=1):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def pixweld_run(graph, size, pixel_format, *inputs, options="", backend="cpu"):
    """The bytes that it makes of raw frames, at 25 a second."""
    names = ""
    for i, frames in enumerate(inputs):
        Path(f"cli{i}.raw").write_bytes(bytes(frames))
        names += f" -i cli{i}.raw"
    call(
        f"'{BUILD}/bin/pixweld' run --backend {backend} {names} --size {size[0]}x{size[1]} "
        f"--format {pixel_format} -o cli.raw {options} -f",
        graph,
    )
    return Path("cli.raw").read_bytes()


def write_inverting_hald(path):
    blue, green, red = 255 - 85 * np.mgrid[0:4, 0:4, 0:4]
    Image.fromarray(np.uint8(np.stack([red, green, blue], -1).reshape(8, 8, 3))).save(path)
