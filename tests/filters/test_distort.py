"""Lens-like warps: their quirks, their fringes and the landmarks of `face_reshape`."""

import numpy as np
import pytest
from distort_models import face, face_reshape, isotropic, points_of, sample_at
from harness import RAW, Refusal
from pictures import assert_near, assert_no_fringe, flat, noise

FACE = {"thin_face": 0.2, "big_eye": 0.5, "face_landmark": face()}


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("bulge_distortion", {"radius": 0.5}),
        ("pinch_distortion", {}),
        ("stretch_distortion", {}),
        ("sphere_refraction", {"radius": 0.4}),
        ("face_reshape", FACE),
        ("pixellate", {"fractional_width_of_a_pixel": 0.125}),
        ("pixellate_position", {"fractional_width_of_a_pixel": 0.125}),
        ("polar_pixellate", {}),
        ("kuwahara", {}),
        ("kuwahara", {"radius": 6}),
    ],
)
def test_hidden_color_leaves_no_fringe(device, name, params):
    assert_no_fringe(device, name, params, least_shown=15)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("bulge_distortion", {"scale": 0}),
        ("bulge_distortion", {"radius": 0}),
        ("pinch_distortion", {"scale": 0}),
        ("face_reshape", {"thin_face": 0.05, "big_eye": 0.1}),
        ("face_reshape", {"face_landmark": face()}),
        ("face_reshape", FACE | {"face_landmark": np.full((106, 2), 0.5)}),
        ("pixellate", {"fractional_width_of_a_pixel": 0}),
    ],
)
def test_neutral_settings_copy(device, name, params):
    image = noise(21, 13, translucent=True)
    assert np.array_equal(np.rint(255 * device.run(name, image, **params)), image)


def test_pinch_has_no_seam_at_its_radius(reference):
    ramp = np.linspace((0, 0, 0, 1), 1, 200, dtype=np.float32)[None]
    for gpuimage, has_seam in ((False, False), (True, True)):
        got = reference.run("pinch_distortion", ramp, radius=0.25, gpuimage=gpuimage)
        assert (np.abs(np.diff(got[0, :, 0])).max() > 2 / 200) == has_seam


def test_pinch_has_a_fixed_falloff_and_a_displaced_circle_for_gpuimage(reference):
    image, center = noise(24, 12), 0.4 + 0.3j
    d = np.abs(isotropic(image) - center)
    factor = np.where(d < 0.3, 1 + 0.5 * (1 - 2 * d), 1)
    want = sample_at(image / 255, center + (points_of(image) - center) * factor)
    got = reference.run("pinch_distortion", image, center=(0.4, 0.3), radius=0.3, gpuimage=True)
    assert_near(got, want)


@pytest.mark.parametrize("name", ["sphere_refraction", "glass_sphere"])
def test_all_round_a_ball_is_clear_black(device, name):
    image = flat(20, 14, 200)
    inside = np.abs(isotropic(image) - (0.5 + 0.5j)) <= 0.25
    got = device.run(name, image)
    assert (got[~inside] == 0).all()
    assert (got[inside, 3] == 1).all()


def test_glass_sphere_keeps_alpha(reference):
    for gpuimage, alpha in ((False, 102), (True, 255)):
        image = flat(1, 1, (51, 51, 51, 102))
        got = reference.run("glass_sphere", image, form=RAW, gpuimage=gpuimage, dtype=np.uint8)
        assert got[0, 0, 3] == alpha


def test_face_reshape_skips_landmarks_that_coincide(device):
    image, marks = noise(20, 14), face()
    marks[[3, 72]] = marks[[44, 74]]
    params = FACE | {"face_landmark": marks}
    assert_near(device.run("face_reshape", image, **params), face_reshape(image / 255, **params))


def test_face_reshape_refuses_other_layouts_and_shrinking_eyes(reference):
    with pytest.raises(Refusal, match="106 points"):
        reference.run("face_reshape", noise(4, 4), face_landmark=face()[:68])
    with pytest.raises(Refusal, match="big_eye"):
        reference.run("face_reshape", noise(4, 4), big_eye=-0.1)
