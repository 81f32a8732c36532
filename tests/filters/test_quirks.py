"""Each row of docs/gpuimage.md, with and without the compatibility switch."""

import numpy as np
import pytest
from harness import RAW
from model import centers_of, clamp, luma, neighbors
from pictures import LEVEL, assert_near, noise, row

CLEAR = (0, 0, 0, 0)
FAINT = (51, 51, 51, 102)

# Filter, one pixel for each input, parameters, the intended result, GPUImage's result.
QUIRKS = [
    ("source_over_blend", [0, (255, 0, 0, 102)], {}, (102, 0, 0, 255), (102, 0, 0, 194)),
    ("overlay_blend", [FAINT, CLEAR], {}, FAINT, 51),
    ("hard_light_blend", [FAINT, CLEAR], {}, FAINT, 51),
    ("darken_blend", [FAINT, CLEAR], {}, FAINT, 51),
    ("color_dodge_blend", [FAINT, CLEAR], {}, FAINT, 51),
    ("hue_blend", [(150, 50, 50), (0, 200, 200)], {}, (10, 110, 110), 80),
    ("saturation_blend", [(100, 0, 200), (100, 0, 0)], {}, (76, 26, 126), (41, 41, 141)),
    ("mask", [(200, 100, 50), 102], {}, (200, 100, 50, 102), (80, 40, 20, 41)),
    ("white_balance", [100], {"tint": 100}, (108, 91, 123), (113, 85, 123)),
    ("skin_tone", [FAINT], {}, FAINT, 51),
    ("haze", [FAINT], {}, (0, 0, 0, 102), (0, 0, 0, 64)),
    ("solarize", [200], {}, 55, 200),
    ("solarize", [50], {}, 50, 205),
    ("adaptive_threshold", [FAINT], {}, (255, 255, 255, 102), 255),
    ("sobel_edge_detection", [FAINT], {}, (0, 0, 0, 102), 0),
    ("color_burn_blend", [(255, 255, 254), (0, 1, 0)], {}, (255, 255, 0), (0, 255, 0)),
    ("color_burn_blend", [255, (9, 9, 9, 0)], {}, 255, (255, 255, 255, 0)),
    ("gamma", [(0, 1, 200)], {"gamma": 0}, 255, (0, 255, 255)),
    ("levels", [200], {"min": (0.6, 0.6, 0.9), "max": (0.4, 0.7, 0.4)}, (255, 255, 0), (0, 255, 0)),
    ("directional_sobel_edge_detection", [90], {}, (0, 128, 128), 0),
    ("color_fast_sampling_operation", [90, 90], {}, (128,) * 4, (128, 128, 128, 0)),
]


@pytest.mark.parametrize(("name", "pixels", "params", "intended", "upstream"), QUIRKS)
def test_quirk(reference, name, pixels, params, intended, upstream):
    for gpuimage, want in ((False, intended), (True, upstream)):
        inputs = map(row, pixels)
        got = reference.run(name, *inputs, form=RAW, gpuimage=gpuimage, dtype=np.uint8, **params)
        assert got.tolist() == row(want).tolist(), gpuimage


def stored(image):
    return np.floor(255 * clamp(image) + 0.5) / 255


def stored_blur(image, deviation, radius):
    """GPUImage's Gaussian: down and then across, with each pass rounded."""
    offsets = np.arange(-radius, radius + 1)
    weights = np.exp(-0.5 * (offsets / deviation) ** 2)
    for across, down in ((0, 1), (1, 0)):
        taps = [neighbors(image)(i * across, i * down) for i in offsets]
        image = stored(np.average(taps, axis=0, weights=weights))
    return image


@pytest.mark.parametrize(
    ("name", "all_soft", "upstream_radius"),
    [
        ("gaussian_blur", {}, 4),
        ("unsharp_mask", {"intensity": 0}, 6),
        ("tilt_shift", {"top_focus_level": 2, "bottom_focus_level": 2}, 6),
        ("gaussian_selective_blur", {"exclude_circle_radius": 0}, 6),
        ("ios_blur", {"saturation": 1, "downsampling": 1, "range_reduction_factor": 0}, 6),
    ],
)
def test_a_deviation_of_two_that_is_no_default_reaches_further_for_gpuimage(
    reference, name, all_soft, upstream_radius
):
    edge = row(*[255] * 6, *[0] * 9)
    for gpuimage, radius in ((False, 4), (True, upstream_radius)):
        got = reference.run(name, edge, gpuimage=gpuimage, blur_radius_in_pixels=2, **all_soft)
        assert_near(got, stored_blur(edge / 255, 2, radius), gpuimage, tolerance=0.51 * LEVEL)


def test_gpuimage_rounds_each_pass_of_a_gaussian(reference):
    image = noise(16, 12)
    got = reference.run("gaussian_blur", image, gpuimage=True)
    assert_near(got, stored_blur(image / 255, 2, 4), tolerance=1e-5)


def test_the_radius_of_a_wide_gaussian_shrinks_for_gpuimage(reference):
    edge = row(*[255] * 40, *[0] * 60)
    got = reference.run("gaussian_blur", edge, gpuimage=True, blur_radius_in_pixels=100)
    assert_near(got, stored_blur(edge / 255, 100, 20), tolerance=1e-5)


def test_canny_is_its_stored_stages_for_gpuimage(reference):
    def run(name, image, **params):
        return reference.run(name, image, gpuimage=True, dtype=np.uint8, **params)

    image = run("grayscale", noise(48, 36))
    thresholds = {"upper_threshold": 0.1, "lower_threshold": 0.02}
    soft = np.rint(255 * stored_blur(image / 255, 2, 4)).astype(np.uint8)
    gradient = run("directional_sobel_edge_detection", soft)
    ridges = run("directional_non_maximum_suppression", gradient, **thresholds)
    want = run("weak_pixel_inclusion", ridges)
    assert want[..., 0].any()
    np.testing.assert_array_equal(run("canny_edge_detection", image, **thresholds), want)


def test_gpuimage_rounds_luminance_before_reading_between_pixels(device):
    image, step = noise(16, 12), {"texel_width": 0.04, "texel_height": 0.11}
    at = neighbors(stored(luma(image / 255)), **step)
    across = sum(at(1, i) - at(-1, i) for i in (-1, 0, 1))
    down = sum(at(i, 1) - at(i, -1) for i in (-1, 0, 1))
    got = device.run("prewitt_edge_detection", image, gpuimage=True, **step)
    assert_near(got[..., :1], clamp(np.hypot(across, down)), tolerance=0.1 * LEVEL)


@pytest.mark.parametrize("prefix", ["", "rgb_"])
@pytest.mark.parametrize("operation", ["dilation", "erosion", "opening", "closing"])
def test_only_gpuimage_caps_the_radius_of_morphology(reference, prefix, operation):
    ramps = np.dstack([*centers_of(noise(30, 20))] * 2).astype(np.float32)
    for gpuimage in (False, True):
        four, six = (
            reference.run(prefix + operation, ramps, gpuimage=gpuimage, radius=r) for r in (4, 6)
        )
        assert np.array_equal(four, six) == gpuimage


def gpuimage_line(first, last):
    """GPUImage's table for a curve of two points."""
    (x0, y0), (x1, y1) = 255 * np.array([first, last])
    entries, lag = np.arange(256), int(x0 >= 1)
    x = entries - lag
    y = np.where(x == int(x1), y1 - x1 % 1, np.clip(y0 + (x - x0) * (y1 - y0) / (x1 - x0), 0, 255))
    return np.select([x < int(x0), x > int(x1)], [0, 255], np.clip(y + lag + 1e-9, 0, 255) // 1)


@pytest.mark.parametrize(
    "line", [((0, 0), (1, 1)), ((0.1, 0.15), (0.9, 0.85)), ((0.2, 0), (0.8, 1)), ((0, 1), (0.7, 0))]
)
def test_tone_curve_has_whole_tables_for_gpuimage(device, line):
    first = ((0, 0.1), (1, 0.83))
    curves = {"red_control_points": first, "rgb_composite_control_points": line}
    got = device.run("tone_curve", row(*range(256)), gpuimage=True, **curves)[0]
    table, entries = gpuimage_line(*line), np.arange(256)
    for channel, levels in enumerate([table[gpuimage_line(*first).astype(int)], table]):
        want = np.interp(256 * entries / 255 - 0.5, entries, levels) / 255
        assert_near(got[:, channel], want, channel, tolerance=0.1 * LEVEL)


def test_tone_curve_is_level_beyond_its_points(reference):
    curve = {"rgb_composite_control_points": ((0.2, 0.2), (0.8, 0.8))}
    got = reference.run("tone_curve", row(10, 100, 240), dtype=np.uint8, **curve)
    assert got.tolist() == row(51, 100, 204).tolist()


def test_default_tone_curve_keeps_every_16_bit_level(device):
    ramp = np.arange(65536, dtype=np.uint16).reshape(256, 256, 1).repeat(4, axis=2)
    assert np.array_equal(device.run("tone_curve", ramp, dtype=np.uint16), ramp)


def test_haze_that_would_hide_everything_keeps_only_white(device):
    got = device.run("haze", row(0, 128, 254, 255), distance=1)
    assert np.rint(255 * got).tolist() == row(0, 0, 0, 255).tolist()
