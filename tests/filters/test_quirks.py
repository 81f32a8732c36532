"""Each row of docs/gpuimage.md, with and without the compatibility switch."""

import numpy as np
import pytest
from harness import RAW
from pictures import row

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
]


@pytest.mark.parametrize(("name", "pixels", "params", "intended", "upstream"), QUIRKS)
def test_quirk(reference, name, pixels, params, intended, upstream):
    for gpuimage, want in ((False, intended), (True, upstream)):
        inputs = map(row, pixels)
        got = reference.run(name, *inputs, form=RAW, gpuimage=gpuimage, dtype=np.uint8, **params)
        assert got.tolist() == row(want).tolist(), gpuimage


def test_unsharp_mask_reaches_further_for_gpuimage(reference):
    impulse = row(255, *[0] * 9)
    soft = {"blur_radius_in_pixels": 2, "intensity": 0}
    for gpuimage, reach in ((False, 4), (True, 6)):
        got = reference.run("unsharp_mask", impulse, gpuimage=gpuimage, **soft)
        assert np.flatnonzero(got[0, :, 0]).max() == reach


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
