"""Runs the binary, and makes and reads files with other programs' code."""

import os
import shlex
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import png
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PIXWELD_BIN", ROOT / "build/bin/pixweld")).resolve()


def pixweld(line, *more, status=0, env=None, **options):
    """`line` is split as by a shell, and `more` is passed as it is."""
    done = subprocess.run(
        [BINARY, *shlex.split(line), *more],
        check=False,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
        env=os.environ | (env or {}),
        **options,
    )
    assert done.returncode == status, done.stderr
    return done


def run(line, *more, **options):
    """`pixweld run` on the back end that starts fastest."""
    return pixweld("run --backend reference " + line, *more, **options)


def copy(source, target, options=""):
    """It must print nothing."""
    done = run(f"-f '' {options}", "-i", source, "-o", target)
    assert done.stdout + done.stderr == ""
    return target


def noise(*shape, dtype=np.uint8, seed=1):
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max + 1, shape, dtype)


def gradient(height, width):
    """RGB that a lossy codec keeps well."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return np.uint8(np.dstack([40 + 150 * x, 60 + 120 * y, 200 - 60 * x - 50 * y]))


def flat(color, height=8, width=8):
    return np.full((height, width, *np.shape(color)), color, np.uint8)


def save(path, values, mode=None, **options):
    Image.fromarray(np.asarray(values, np.uint8), mode).save(path, **options)
    return path


def load(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def profile_of(path):
    with Image.open(path) as image:
        return image.info.get("icc_profile")


def save_png(path, values, **options):
    """For the kinds of PNG that Pillow cannot write."""
    values = np.asarray(values)
    height, width = values.shape[:2]
    with open(path, "wb") as file:
        png.Writer(width, height, **options).write(file, values.reshape(height, -1).tolist())
    return path


def load_png(path):
    """Height by width by channels, at the file's own depth."""
    width, height, rows, _ = png.Reader(bytes=Path(path).read_bytes()).read()
    return np.array([list(row) for row in rows]).reshape(height, width, -1)


def png_chunk(name, data):
    crc = zlib.crc32(name + data)
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", crc)


def difference(got, wanted):
    return np.abs(np.asarray(got, float) - np.asarray(wanted, float)).max()


def files_here():
    return sorted(str(path) for path in Path().rglob("*") if not path.is_dir())
