"""The tests' picture, and models of the filters that they use. Levels run from 0 to 255."""

import subprocess

import numpy as np
from driver import BINARY
from PIL import Image

WIDTH, HEIGHT = 160, 120
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH]
NOISE = np.random.default_rng(1).integers(0, 60, (HEIGHT, WIDTH))
PHOTO = np.dstack([40 + COLUMNS, 220 - ROWS * 3 // 2, 30 + NOISE])

GAIN = """uniform float gain = 0.5;  /// Range: 0 to 2.
vec4 apply(vec4 c) { return vec4(c.rgb * gain, c.a); }
"""


def save(path, levels):
    Image.fromarray(np.asarray(levels, np.uint8)).save(path)


def load(path):
    return np.asarray(Image.open(path)).astype(int)


def pixweld(*arguments, **options):
    return subprocess.run([BINARY, *arguments], capture_output=True, text=True, **options)


def assert_near(found, wanted, levels=1):
    assert np.shape(found) == np.shape(wanted)
    errors = np.abs(found - np.clip(wanted, 0, 255))
    worst = np.unravel_index(errors.argmax(), errors.shape)
    assert errors.max() <= levels, (
        f"at {worst}, {np.asarray(found)[worst]} is off by {errors.max()}"
    )


def brightness(picture, amount):
    return np.clip(picture + 255 * amount, 0, 255)


def contrast(picture, factor):
    return np.clip((picture - 127.5) * factor + 127.5, 0, 255)


def vignette(picture, center=(0.5, 0.5), color=(0, 0, 0)):
    distance = np.hypot((COLUMNS + 0.5) / WIDTH - center[0], (ROWS + 0.5) / HEIGHT - center[1])
    share = np.clip((distance - 0.3) / (0.75 - 0.3), 0, 1)[..., None]
    return picture + (np.array(color) * 255 - picture) * share**2 * (3 - 2 * share)


def quarter_means(picture):
    halves = np.array_split(picture, 2)
    return np.array([q.mean(axis=(0, 1)) for half in halves for q in np.array_split(half, 2, 1)])


def numbers_in(text):
    return [float(word) for word in text.split("|")]
