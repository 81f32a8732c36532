"""The inputs and settings that each filter is tried with, and how its result is judged."""

import importlib
from pathlib import Path

import numpy as np
from harness import describe
from model import MODELS
from pictures import LEVEL, assert_near, cube_table, noise, premultiply

STORAGE_STEP = 1 / 65535
MOST_ON_THRESHOLDS = 0.1

for path in sorted(Path(__file__).parent.glob("*_models.py")):
    if not path.stem.startswith("test_"):
        importlib.import_module(path.stem)


def inputs_for(name, width, height, translucent):
    if MODELS[name].inputs:
        return MODELS[name].inputs(width, height, translucent)
    return [
        cube_table(graded=True)
        if port.startswith("table")
        else noise(width, height, i, translucent)
        for i, port in enumerate(describe(name).inputs)
    ]


def settings_of(name):
    """The defaults, and then the model's own cases."""
    return [MODELS[name].base | case for case in ({}, *MODELS[name].cases)]


def range_ends(name):
    """Settings with one parameter at an end of its range."""
    ends = [
        {param.name: tuple(end) if len(end) > 1 else end[0]}
        for param in describe(name).params
        for end in param.ends
    ]
    return [MODELS[name].base | end for end in ends if end not in MODELS[name].refuses]


def steady_pixels(name, inputs, params, raw=False):
    """Where the model's result holds when its inputs are nudged by a step of storage."""
    model = MODELS[name]
    if not model.steps:
        return None
    run = model.raw if raw else model.straight
    images = [pixels / np.iinfo(pixels.dtype).max for pixels in inputs]
    want = run(*images, **params)
    steady = np.ones(want.shape[:2], bool)
    random = np.random.default_rng(0)
    for _ in range(6):
        nudges = [random.uniform(-2, 2, image.shape) * (1, 1, 1, 0) for image in images]
        for step in (STORAGE_STEP, -STORAGE_STEP):
            nudged = [image + step * nudge for image, nudge in zip(images, nudges, strict=True)]
            steady &= np.abs(run(*nudged, **params) - want).max(axis=2) < LEVEL / 2
    return steady


def assert_agrees(name, got, want, note, steady=None, raw=False):
    assert got.shape == want.shape, note
    assert np.isfinite(got).all(), note
    if MODELS[name].is_data:
        np.testing.assert_allclose(
            got, want, rtol=MODELS[name].precision, atol=1e-4, err_msg=str(note)
        )
        return
    if not raw:
        got, want = premultiply(got), premultiply(want)
    if steady is not None:
        got, want = got[steady], want[steady]
    assert_near(got, want, note)
