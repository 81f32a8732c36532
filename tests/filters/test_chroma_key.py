"""Keying: what is removed, what is left, and the cases that the formulas leave undefined."""

import numpy as np
import pytest
from harness import PREMULTIPLIED, RAW
from pictures import assert_near, row

GREEN = (0, 255, 0)


def alphas(device, name, image, **params):
    return np.rint(255 * device.run(name, image, **params))[0, :, 3].tolist()


@pytest.mark.parametrize("name", ["chroma_key", "chroma_key_despill"])
def test_defaults_remove_green_alone(device, name):
    image = row(GREEN, (20, 230, 30), 0, 128, 255, (220, 170, 140), (0, 0, 255))
    assert alphas(device, name, image) == [0, 0, 255, 255, 255, 255, 255]


def test_keyed_premultiplied_pixel_loses_its_color(reference):
    got = reference.run("chroma_key", row(GREEN, (100, 0, 0, 102)), form=PREMULTIPLIED)
    assert_near(got, row((0, 0, 0, 0), (100, 0, 0, 102)) / 255)


def test_clear_background_leaves_no_fringe(device):
    half_keyed = {"threshold_sensitivity": -0.1, "smoothing": 0.2}
    subject, background = row(GREEN), row((255, 0, 0, 0))
    got = device.run("chroma_key_blend", subject, background, **half_keyed)
    assert_near(got, np.array([[(0, 1, 0, 0.5)]]))
    got = device.run("chroma_key_blend", subject, background, form=RAW, **half_keyed)
    assert_near(got, np.array([[(0.5, 0.5, 0, 0.5)]]))


def test_despill_takes_black_for_a_grey(device):
    image = row(0, 90, 255, GREEN)
    for luma_mask in (0, 1):
        params = {"chroma_color": (0.5, 0.5, 0.5), "luma_mask": luma_mask}
        assert alphas(device, "chroma_key_despill", image, **params) == [0, 0, 0, 255]


def test_despill_removes_the_exact_key_with_no_cutoff_or_exponent(device):
    image = row((51, 204, 102), (52, 204, 102))
    params = {"chroma_color": (0.2, 0.8, 0.4), "alpha_cutoff_min": 0, "alpha_exponent": 0}
    assert alphas(device, "chroma_key_despill", image, **params) == [0, 255]


def test_despill_keys_black_and_drops_alpha_for_compatibility(reference):
    image = row((*GREEN, 102), (90, 90, 90, 102))
    assert alphas(reference, "chroma_key_despill", image) == [0, 102]
    assert alphas(reference, "chroma_key_despill", image, gpuimage=True) == [255, 0]
