"""Each filter against its float64 model."""

from functools import cache

import blend_models  # noqa: F401
import color_models  # noqa: F401
import numpy as np
import pytest
from harness import PREMULTIPLIED, RAW, filter_names
from model import MODELS, centers_of, neighbors, sample
from pictures import assert_looks_same, assert_near, inputs_for, noise, premultiply, range_ends

SIZE = (20, 14)
# Filters whose formulas mean the same outside the range from 0 to 1.
UNLIMITED = """brightness color_invert color_matrix contrast convert_format exposure false_color
gamma gaussian_blur grayscale haze hsb hue lookup luminance_range monochrome multiply_blend
normal_blend rgb saturation sepia sobel_edge_detection solarize subtract_blend tone_curve
vibrance vignette"""
each_model = pytest.mark.parametrize("name", sorted(MODELS))


def settings_of(name):
    return [{}, *MODELS[name].cases]


@cache
def expectations(name, translucent):
    inputs = inputs_for(name, *SIZE, translucent)
    images = [pixels / 255 for pixels in inputs]
    settings = settings_of(name) + ([] if translucent else range_ends(name))
    return [(inputs, params, MODELS[name].straight(*images, **params)) for params in settings]


def test_every_filter_has_a_model():
    assert sorted(MODELS) == sorted(filter_names())


@each_model
def test_opaque(device, name):
    for inputs, params, want in expectations(name, False):
        assert_looks_same(device.run(name, *inputs, **params), want, params)


@each_model
def test_straight_alpha(device, name):
    for inputs, params, want in expectations(name, True):
        assert_looks_same(device.run(name, *inputs, **params), want, params)


@each_model
def test_raw_alpha(reference, name):
    inputs = inputs_for(name, *SIZE, translucent=True)
    for params in settings_of(name):
        want = MODELS[name].raw(*(pixels / 255 for pixels in inputs), **params)
        assert_near(reference.run(name, *inputs, form=RAW, **params), want, params)


@pytest.mark.parametrize(
    "name", ["swirl", "crop", "gaussian_blur", "hue", "normal_blend", "multiply_blend"]
)
def test_premultiplied_alpha(reference, name):
    images = [pixels / 255 for pixels in inputs_for(name, *SIZE, translucent=True)]
    inputs = [np.rint(65535 * premultiply(image)).astype(np.uint16) for image in images]
    for params in settings_of(name):
        got = reference.run(name, *inputs, form=PREMULTIPLIED, **params)
        assert_near(got, premultiply(MODELS[name].straight(*images, **params)), params)


@pytest.mark.parametrize("name", UNLIMITED.split())
def test_formula_holds_beyond_black_and_white(reference, name):
    images = [pixels / 255 for pixels in inputs_for(name, *SIZE, translucent=False)]
    images[0] = images[0] * (3, 3, 3, 1) - (1, 1, 1, 0)
    inputs = [image.astype(np.float32) for image in images]
    params = settings_of(name)[:2][-1]
    want = MODELS[name].unbounded(images, False, params)
    assert_near(reference.run(name, *inputs, **params), want, params)


@pytest.mark.parametrize(
    "name",
    ["hsv_adjust", "white_balance", "skin_tone", "highlight_shadow", "highlight_shadow_tint"],
)
def test_defaults_keep_colors_beyond_black_and_white(device, name):
    image = (noise(*SIZE) / 255 * (6, 6, 6, 1) - (2, 2, 2, 0)).astype(np.float32)
    assert_near(device.run(name, image), image, tolerance=1e-4)


def test_poisson_blend_stretches_a_top_of_another_size(device):
    base, top = noise(*SIZE), noise(7, 5, seed=1)
    u, v = centers_of(base)

    def top_at(i, j):
        return sample(top / 255, u + i / SIZE[0], v + j / SIZE[1])

    base_at = neighbors(base / 255)
    gap = sum(base_at(*step) - top_at(*step) for step in ((-1, 0), (1, 0), (0, -1), (0, 1)))
    want = np.clip(top_at(0, 0) + gap / 4, 0, 1)
    assert_near(device.run("poisson_blend", base, top, mix=1, num_iterations=1), want)
