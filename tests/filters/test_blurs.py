"""The blurs of blur_models.py: accuracy, quirks, traps and refusals."""

import subprocess

import numpy as np
import pytest
from blur_models import (
    blur,
    face_inputs,
    gaussian_selective_blur,
    guided_matting,
    kernel_bilateral,
    motion_blur,
    whitening_tables,
)
from harness import PREMULTIPLIED, ROOT, Refusal
from pictures import LEVEL, assert_near, assert_no_fringe, flat, noise, premultiply, row
from PIL import Image, ImageFilter

# With the half level of rounding to 8 bits, this stays within one level.
BLUR_ERROR = 0.4 * LEVEL
BLURS = [
    ("blur", {"sigma": 1.5}),
    ("blur", {"sigma": 6}),
    ("bilateral", {"distance_normalization_factor": 0.3, "texel_spacing_multiplier": 1.5}),
    ("kernel_bilateral", {"sigma_color": 500}),
    ("gaussian_blur_position", {"blur_radius": 0.3}),
    ("gaussian_selective_blur", {}),
    ("tilt_shift", {}),
    ("motion_blur", {"blur_angle": 30}),
    ("zoom_blur", {"blur_size": 8}),
    ("ios_blur", {"blur_radius_in_pixels": 1, "saturation": 1, "range_reduction_factor": 0}),
    ("beauty_face", {"skin_smoothing": 1, "sharpen": 1}),
]


def photo(width, height):
    with Image.open(ROOT / "examples/coffee.jpg") as image:
        return np.array(image.resize((width, height)).convert("RGBA"))


def blocks(width, height, side):
    """Black and white squares, with a noisy rim that clamping makes count for much."""
    y, x = np.mgrid[:height, :width]
    pixels = noise(width, height)
    pixels[1:-1, 1:-1, :3] = (255 * ((x // side + y // side) % 2))[1:-1, 1:-1, None]
    return pixels


@pytest.mark.parametrize("sigma", [0.45, 1.28, 4.99, 5, 7.49, 7.5, 21.7, 42.49, 42.5])
def test_blur_is_a_true_gaussian(device, sigma):
    image = blocks(131, 70, round(2 * sigma + 0.5))
    got = device.run("blur", image, sigma=sigma)
    assert_near(got, blur(image / 255, sigma), tolerance=BLUR_ERROR)


@pytest.mark.parametrize("sigma", [99.5, 500, 642.4, 642.5, 10000])
def test_blur_is_true_when_wider_than_the_picture(device, sigma):
    for size in ((1, 1), (2, 1), (1, 7), (17, 3), (400, 3), (3, 400)):
        image = blocks(*size, 170)
        got = device.run("blur", image, sigma=sigma)
        assert_near(got, blur(image / 255, sigma), size, BLUR_ERROR)


@pytest.mark.parametrize(("sigma", "cell"), [(5, 2), (7.5, 3), (20, 8), (62.5, 25)])
def test_blur_does_not_alias_stripes_near_its_cell_size(reference, sigma, cell):
    """A row holds stripes that would fold down to just where the Gaussian lets most through."""
    x = np.arange(round(14 * sigma))
    image = flat(len(x), 1, 0)
    for channel, cycles in enumerate((0.85, 0.9, 1.1)):
        image[0, :, channel] = 255 * (x * cycles / cell % 1 < 0.5)
    got = reference.run("blur", image, sigma=sigma)
    assert_near(got, blur(image / 255, sigma), tolerance=BLUR_ERROR / 2)


def test_blur_of_a_step_is_smooth(device):
    got = device.run("blur", row(*[0] * 1000, *[255] * 1000), sigma=200)[0, :, 0]
    levels = np.rint(255 * got)
    assert levels[[800, 999, 1200]].tolist() == [41, 127, 215]  # 40.6, since no tail is cut off.
    assert (np.diff(levels) >= 0).all()


def test_blur_is_true_at_the_end_of_a_very_long_row(device):
    if device.backend == "reference":
        pytest.skip("too slow for the interpreter")
    image = flat(999_999, 1, 0)
    image[:, -100:] = blocks(100, 3, 11)[1]
    got = device.run("blur", image, sigma=7.5)[:, -150:]
    assert_near(got, blur(image[:, -150:] / 255, 7.5), tolerance=BLUR_ERROR)


def test_blur_of_floats_is_not_clamped(device):
    image = (noise(30, 20) / 255 * (40, 40, 40, 1) - (25, 5, 5, 0)).astype(np.float32)
    assert_near(device.run("blur", image, sigma=6), blur(image, 6), tolerance=40 * BLUR_ERROR)


def test_blur_keeps_premultiplied_alpha(reference):
    image = premultiply(noise(30, 20, translucent=True) / 255).astype(np.float32)
    got = reference.run("blur", image, form=PREMULTIPLIED, sigma=6)
    assert_near(got, blur(image, 6), tolerance=BLUR_ERROR)


def test_blur_of_0_copies_exactly(device):
    image = noise(9, 5, translucent=True)
    assert np.array_equal(device.run("blur", image, sigma=0, dtype=np.uint8), image)


def test_sigma_compiles_nothing_within_a_class(with_spares):
    image = noise(9, 5)
    for sigmas in ((0.2, 0, 3.3, 4.99), (5, 11.1, 42.4), (42.5, 200, 642), (643, 10000)):
        with_spares.run("blur", image, sigma=sigmas[0])
        kernels = with_spares.kernels_made()
        for sigma in sigmas[1:]:
            with_spares.run("blur", image, sigma=sigma)
        assert with_spares.kernels_made() == kernels, sigmas


def test_blur_can_be_mixed_with_its_input(reference):
    image = noise(30, 20)
    got = reference.run_text("blur=9:amount=0.25", image)
    assert_near(got, 0.75 * image / 255 + 0.25 * blur(image / 255, 9))


def pillow_blur(image, sigma):
    return np.array(Image.fromarray(image).filter(ImageFilter.GaussianBlur(sigma)))


def ffmpeg_blur(image, sigma):
    raw = ["-f", "rawvideo", "-pix_fmt", "rgba"]
    command = ["ffmpeg", "-v", "error", *raw, "-s", f"{image.shape[1]}x{image.shape[0]}", "-i", "-"]
    command += ["-vf", f"format=gbrap,gblur=sigma={sigma}:steps=6", *raw, "-"]
    done = subprocess.run(command, input=image.tobytes(), capture_output=True, check=True)
    return np.frombuffer(done.stdout, np.uint8).reshape(image.shape)


@pytest.mark.parametrize("peer", [pillow_blur, ffmpeg_blur])
@pytest.mark.parametrize("sigma", [2.5, 9])
def test_sigma_means_what_it_does_elsewhere(reference, peer, sigma):
    """Both peers only approach a Gaussian, and each has its own way with the edges."""
    image, inside = photo(120, 90), np.s_[27:-27, 27:-27, :3]
    want = peer(image, sigma)[inside] / 255
    less, same, more = (
        np.abs(reference.run("blur", image, sigma=share * sigma)[inside] - want).mean()
        for share in (0.9, 1, 1.1)
    )
    assert same < min(less, more, LEVEL)


@pytest.mark.parametrize(("name", "params"), BLURS)
def test_hidden_color_leaves_no_fringe(device, name, params):
    assert_no_fringe(device, name, params, least_shown=25)


@pytest.mark.parametrize(("name", "params"), [*BLURS, ("blur", {"sigma": 500})])
def test_flat_stays_flat(device, name, params):
    for size in ((1, 1), (1, 7), (7, 1), (3, 3), (17, 3)):
        image = flat(*size, (200, 100, 50))
        assert np.array_equal(np.rint(255 * device.run(name, image, **params)), image), size


def test_selective_blur_keeps_a_circle_and_gpuimage_an_ellipse(reference):
    image = noise(40, 20)
    for gpuimage, aspect in ((False, 0.5), (True, 2)):
        got = reference.run("gaussian_selective_blur", image, gpuimage=gpuimage)
        assert_near(got, gaussian_selective_blur(image / 255, aspect_ratio=aspect), gpuimage)


def test_motion_blur_steps_in_pixels_and_gpuimage_by_the_shape(reference):
    image = noise(40, 20)
    for gpuimage, step in ((False, 3), (True, 1.5)):
        got = reference.run("motion_blur", image, gpuimage=gpuimage, blur_size=3, blur_angle=20)
        assert_near(got, motion_blur(image / 255, step, 20), gpuimage)


@pytest.mark.parametrize("name", ["bilateral", "motion_blur", "gaussian_blur_position"])
def test_taps_far_outside_read_the_edge(device, name):
    key = "texel_spacing_multiplier" if name == "bilateral" else "blur_size"
    image = noise(9, 5)
    assert_near(device.run(name, image, **{key: 1e30}), device.run(name, image, **{key: 100}))


def test_kernel_bilateral_keeps_edges_and_smooths_grain(device):
    image = row(50, 50, 52, 50, 50, 200, 200, 200)
    got = np.rint(255 * device.run("kernel_bilateral", image, kernel_size=9))
    assert got.tolist() == row(50, 50, 50, 50, 50, 200, 200, 200).tolist()


def test_smallest_kernel_bilaterals_have_one_tap_and_five(device):
    image = flat(3, 3, 0)
    image[1, 1, :3] = 250
    even = {"sigma_spatial": 1e4, "sigma_color": 1e6}
    assert_near(device.run("kernel_bilateral", image, kernel_size=1, **even), image / 255)
    got = np.rint(255 * device.run("kernel_bilateral", image, kernel_size=3, **even))
    assert got[..., 0].tolist() == [[0, 50, 0], [50, 50, 50], [0, 50, 0]]


@pytest.mark.parametrize("key", ["sigma_spatial", "sigma_color"])
def test_kernel_bilateral_with_no_deviation_changes_nothing(device, key):
    image = noise(9, 5)
    assert_near(device.run("kernel_bilateral", image, **{key: 0}), image / 255)


def test_widest_kernel_bilateral_is_the_mean_of_its_disc(device):
    x, y = np.mgrid[-100:101, -100:101]
    inside = x**2 + y**2 <= 100**2
    even = {"sigma_spatial": 1e6, "sigma_color": 1e6}
    got = device.run("kernel_bilateral", row(0, 255), kernel_size=201, **even)
    assert got[0, 0, 0] == pytest.approx((x[inside] > 0).mean(), abs=1e-4)


def test_kernel_bilateral_counts_one_channel_once(reference):
    image = noise(9, 5)[..., 0]
    got = reference.run("kernel_bilateral", image, sigma_color=80)
    assert_near(got[..., :1], kernel_bilateral(image[..., None] / 255, sigma_color=80))


def test_whitening_fades_in(reference):
    inputs = face_inputs(9, 5, translucent=False)
    assert_near(reference.run("beauty_face", *inputs, whiteness=1e-3), inputs[0] / 255)


@pytest.mark.parametrize(("given", "name"), list(enumerate(["gray", "origin", "skin", "light"])))
def test_missing_whitening_table_is_named(reference, given, name):
    tables = whitening_tables()[:given]
    with pytest.raises(Refusal, match=rf"lookup_{name}\.png.*gpupixel"):
        reference.run("beauty_face", flat(4, 4, 0), *tables, whiteness=0.5)


def test_whitening_tables_in_the_wrong_order_are_refused(reference):
    with pytest.raises(Refusal, match="256x1"):
        reference.run("beauty_face", flat(4, 4, 0), *whitening_tables()[::-1], whiteness=0.5)


def test_guided_matting_of_a_photo(device):
    """At the default eps, where the greyish parts make the fit nearly singular."""
    image = photo(150, 100)
    y, x = np.mgrid[:100, :150]
    image[..., 3] = 255 * (np.hypot(x - 75, y - 50) < 35)
    for box_size in (2, 10):
        got = device.run("guided_matting", image, box_size=box_size)
        assert_near(got, guided_matting(image / 255, box_size=box_size), box_size, LEVEL / 4)


def test_guided_matting_moves_the_matte_to_the_edge_in_the_picture(device):
    image = flat(128, 8, (20, 200, 30, 0))
    image[:, 61:, :3] = (220, 150, 120)
    image[:, 66:, 3] = 255  # Five pixels short of the edge.
    got = np.rint(255 * device.run("guided_matting", image))
    assert (got[..., :3] == image[..., :3]).all()
    assert (got[:, :61, 3] == 0).all()
    assert (got[:, 61:, 3] > 200).all()
    assert (got[:, 80:, 3] == 255).all()


@pytest.mark.parametrize("alpha", [180, 255])
def test_even_matte_gets_no_holes_at_detail_that_the_fit_never_saw(device, alpha):
    image = flat(96, 40, (30, 230, 60, alpha))
    image[:, 48:, :3] = (240, 200, 180)
    image[:, 1::8, :3] = (200, 0, 255)
    assert (np.rint(255 * device.run("guided_matting", image))[..., 3] == alpha).all()


def test_guided_filter_takes_a_one_channel_signal(device):
    guide, signal = photo(40, 30), noise(40, 30)[..., 0]
    want = guided_matting(np.dstack([guide[..., :3], signal]) / 255, eps=0.01)[..., 3]
    assert_near(device.run("guided_filter", guide, signal, eps=0.01)[..., 0], want)


def test_guided_filter_stretches_a_smaller_signal(reference):
    got = reference.run("guided_filter", photo(40, 30), flat(3, 2, 90)[..., 0])
    assert np.array_equal(np.rint(255 * got), flat(40, 30, 90))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("blur=-1", "sigma"),
        ("blur=10001", "10000"),
        ("kernel_bilateral=0", "kernel_size"),
        ("kernel_bilateral=sigma_color=-1", "sigma_color"),
        ("guided_matting=eps=0", "eps"),
        ("guided_matting=box_size=0", "box_size"),
        ("guided_filter", "signal"),
        ("beauty_face=radius=-1", "radius"),
    ],
)
def test_refusal_names_its_cause(reference, text, words):
    with pytest.raises(Refusal, match=words):
        reference.run_text(text, flat(4, 4, 0))
