"""Reductions and histograms: their results, at awkward sizes and with alpha."""

import numpy as np
import pytest
from harness import PREMULTIPLIED, RAW, Refusal
from measure_models import (
    EVERY_PIXEL,
    LUMINANCE,
    RGB,
    counts_of,
    mean_color,
    sampled_counts,
)
from model import MODELS, luma
from pictures import LEVEL, assert_near, flat, noise, premultiply, row
from PIL import Image, ImageOps

SIZES = [(1, 1), (1, 7), (7, 1), (17, 3), (1, 5003), (5003, 1), (3, 1500), (65, 63), (263, 131)]
each_size = pytest.mark.parametrize("size", SIZES, ids=str)


@pytest.fixture
def compiled(device):
    if device.backend == "reference":
        pytest.skip("the interpreter would take minutes")
    return device


def result_of(device, name, pixels, **settings):
    device.run(name, pixels, **settings)
    (result,) = device.results.values()
    return result


def assert_close(got, want):
    np.testing.assert_allclose(np.squeeze(got), np.squeeze(want), rtol=2e-6)


def dull(width, height):
    return noise(width, height) // (3, 4, 2, 1) + np.array((60, 90, 20, 0))


@each_size
def test_sums_and_means(device, size):
    pixels = noise(*size, translucent=True)
    image = pixels / 255
    assert_close(result_of(device, "reduce_sum", pixels), image.sum(axis=(0, 1)))
    assert_close(result_of(device, "average_color", pixels), mean_color(image))
    assert_close(result_of(device, "luminosity", pixels), luma(mean_color(image)))


@each_size
def test_extremes_are_found_wherever_they_lie(device, size):
    image = np.random.default_rng(0).normal(5, 1, (size[1], size[0], 4)).astype(np.float32)
    image[0, 0, 0] = image[-1, -1, 1] = image[-1, 0, 2] = 0.25
    assert np.array_equal(result_of(device, "reduce_min", image)[0], image.min(axis=(0, 1)))
    assert np.array_equal(result_of(device, "reduce_max", -image)[0], -image.min(axis=(0, 1)))


@each_size
def test_counts(device, size):
    pixels = noise(*size, translucent=True)
    assert np.array_equal(result_of(device, "histogram_counts", pixels), counts_of(pixels))
    for kind, step in ((RGB, 16), (RGB, 7), (LUMINANCE, 1), (RGB, 1000), (RGB, 2**31 - 1)):
        got = result_of(device, "histogram", pixels, histogram_type=kind, downsampling_factor=step)
        assert np.array_equal(got, sampled_counts(pixels / 255, kind, step)), (kind, step)


def test_results_have_their_names(reference):
    names = {
        "average_color": "average_color",
        "luminosity": "luminosity",
        "reduce_sum": "sum",
        "reduce_min": "minimum",
        "reduce_max": "maximum",
        "histogram": "histogram",
        "histogram_counts": "histogram_counts",
    }
    for name, result in names.items():
        reference.run(name, row(0))
        assert list(reference.results) == [result]


def test_sum_of_white_past_what_a_float_counts(compiled):
    white = np.full((4200, 4200, 4), 255, np.uint8)
    assert compiled.run("reduce_sum", white).tolist() == [[[17_640_000] * 4]]
    assert compiled.results["sum"].tolist() == [[17_640_000] * 4]


def test_whole_sums_are_rounded_once(device):
    image = np.random.default_rng(0).integers(0, 2000, (131, 263, 4))
    got = result_of(device, "reduce_sum", image.astype(np.float32))[0]
    assert np.array_equal(got, image.sum(axis=(0, 1)).astype(np.float32))


def test_odd_count_past_what_a_float_holds(compiled):
    counts = result_of(compiled, "histogram_counts", np.full((4099, 4101), 9, np.uint8))
    assert counts[9, 0] == counts[:, 0].sum() == 4099 * 4101 > 2**24


def test_infinity_stays_in_a_sum(device):
    image = np.ones((9, 70, 4), np.float32)
    image[4, -1, :2] = np.inf, -np.inf
    assert result_of(device, "reduce_sum", image).tolist() == [[np.inf, -np.inf, 630, 630]]


@pytest.mark.parametrize("size", [(1, 1), (1, 7), (7, 1), (17, 3), (263, 131)], ids=str)
def test_flat_picture_is_its_own_mean(device, size):
    for color in ((200, 100, 50, 255), (77, 77, 77, 255), (253, 254, 251, 3)):
        pixels = flat(*size, color)
        assert_close(255 * result_of(device, "average_color", pixels), color)
        assert (device.run("average_luminance_threshold", pixels)[..., :3] == 1).all()


@pytest.mark.parametrize("name", ["average_color", "luminosity"])
def test_picture_passes_unchanged(device, name):
    pixels = noise(9, 5, translucent=True)
    assert np.array_equal(device.run(name, pixels, dtype=np.uint8), pixels)


def test_clear_pixels_count_only_with_raw_alpha(device):
    pixels = row((255, 0, 0, 255), (0, 255, 0, 0))
    assert result_of(device, "average_color", pixels).tolist() == [[1, 0, 0, 0.5]]
    assert result_of(device, "average_color", pixels, form=RAW).tolist() == [[0.5, 0.5, 0, 0.5]]
    assert result_of(device, "average_color", pixels[:, 1:]).tolist() == [[0, 0, 0, 0]]
    assert result_of(device, "histogram", pixels, **EVERY_PIXEL)[255].tolist() == [1, 0, 0]
    raw = result_of(device, "histogram", pixels, form=RAW, **EVERY_PIXEL)
    assert raw[255].tolist() == [1, 1, 0]


def test_premultiplied_picture_measures_the_same(device):
    image = noise(20, 14, translucent=True) / 255
    pixels = premultiply(image).astype(np.float32)
    assert_close(result_of(device, "average_color", pixels, form=PREMULTIPLIED), mean_color(image))
    got = result_of(device, "histogram", pixels, form=PREMULTIPLIED, **EVERY_PIXEL)
    assert np.array_equal(got, sampled_counts(image, **EVERY_PIXEL))


def test_each_grey_has_its_own_luminance_bin(device):
    got = result_of(device, "histogram", row(*range(256)), histogram_type=LUMINANCE, **EVERY_PIXEL)
    assert (got == 1).all()


def test_values_beyond_black_and_white_go_to_the_end_bins(device):
    image = np.array([[(-3, 1e30, 0.5, np.inf)]], np.float32)
    got = result_of(device, "histogram_counts", image)
    assert got.argmax(axis=0).tolist() == [0, 255, 128, 255]


def test_counts_agree_with_pillow(device):
    pixels = noise(40, 30, translucent=True)
    got = result_of(device, "histogram_counts", pixels)
    assert got.T.ravel().tolist() == Image.fromarray(pixels).histogram()


def test_equalization_agrees_with_pillow(device):
    """Pillow leaves a pixel's own bin out of its running sum. It divides by a whole number, which
    is exact if the pixels below the top level are a multiple of 255."""
    levels = np.repeat(np.arange(50, 200), np.arange(150) % 7 * 6 + 16)[: 255 * 19]
    pixels = np.append(levels, 200).astype(np.uint8).reshape(2, -1)
    want = np.asarray(ImageOps.equalize(Image.fromarray(pixels))) / 255
    own_share = np.bincount(pixels.ravel())[pixels] / pixels.size
    got = device.run("luma_equalization", pixels)[..., 0]
    assert_near(got - own_share, want, tolerance=LEVEL)


def test_one_channel_counts_make_the_table_of_luma_equalization(device):
    pixels = dull(31, 17)[..., 0].astype(np.uint8)
    counts = np.bincount(pixels.ravel(), minlength=256)
    assert device.run("histogram_counts", pixels)[0].tolist() == [[n, n, n, 1] for n in counts]
    table = device.run_text("histogram_counts,histogram_lut", pixels)[0, :, 0]
    assert_close(table, counts.cumsum() / pixels.size)
    assert_close(device.run("luma_equalization", pixels)[..., 1], table[pixels])


def test_luma_equalization_keeps_chroma(device):
    image = (dull(20, 14) / 255).astype(np.float32)
    got = device.run("luma_equalization", image)
    assert_near(got[..., :3] - luma(got), image[..., :3] - luma(image), tolerance=1e-5)


def test_result_drives_a_parameter(device):
    pixels = noise(20, 14, translucent=True)
    got = device.run_text("luminosity@mean,luminance_threshold=threshold=@mean.luminosity", pixels)
    assert_near(got, MODELS["average_luminance_threshold"].straight(pixels / 255))


def test_alpha_show_knows_counts(device):
    got = device.run_text("histogram_counts,alpha_show", flat(128, 128, 7))
    assert np.rint(255 * got[0, 7]).tolist() == [64, 64, 64, 0]


def test_gpuimage_samples_with_a_shorter_stride(device):
    for gpuimage, levels in ((False, [0, 4, 8]), (True, [0, 3, 6])):
        pixels = row(*range(14)).reshape(2, 7, 4)
        got = result_of(device, "histogram", pixels, gpuimage=gpuimage, downsampling_factor=4)
        assert np.flatnonzero(got[:, 0]).tolist() == levels


def test_only_gpuimage_saturates_counts(device):
    pixels = row(*[50] * 765, *[200] * 255)
    for gpuimage, height, level in ((False, 3, 0.75), (True, 1, 127 / 255)):
        settings = {"gpuimage": gpuimage, **EVERY_PIXEL}
        assert_close(device.run("histogram", pixels, **settings)[1, 50, 0], height)
        assert device.results["histogram"][50, 0] == 765
        got = device.run("histogram_equalization", pixels, **settings)
        assert_near(got[0, :1, 0], np.array([level * (256 * 50 / 255 - 49.5)]), tolerance=1e-4)


@pytest.mark.parametrize("gpuimage", [False, True])
def test_equalization_of_no_samples_changes_nothing(device, gpuimage):
    pixels = noise(5, 3)
    got = device.run("histogram_equalization", pixels, gpuimage=gpuimage, dtype=np.uint8)
    assert np.array_equal(got, pixels)


def test_table_of_no_counts_is_zero(device):
    assert not device.run("histogram_lut", np.zeros((1, 256, 4), np.float32)).any()


def test_refusals(reference):
    with pytest.raises(Refusal, match="256x1 of histogram_counts"):
        reference.run("histogram_lut", noise(256, 3))
    with pytest.raises(Refusal, match="downsampling_factor"):
        reference.run("histogram", noise(4, 4), downsampling_factor=0)
