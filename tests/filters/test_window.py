"""Box blurs, morphology and medians: each way of doing the work, alpha, and other programs."""

import itertools
import subprocess

import numpy as np
import pytest
from harness import RAW, Refusal
from pictures import LEVEL, assert_near, assert_no_fringe, flat, noise, row
from PIL import Image, ImageFilter
from window_models import over_rectangle

STATISTICS = {"mean": np.mean, "minimum": np.min, "maximum": np.max}
RED_FILTERS = ["dilation", "erosion", "opening", "closing"]
ALL_CHANNELS = [f"{kind}_{name}" for kind in ("rgb", "kernel") for name in RED_FILTERS]


def as_bytes(device, name, image, **params):
    return np.rint(255 * device.run(name, image, **params)).astype(int)


def data(width, height):
    return np.random.default_rng(5).normal(0, 100, (height, width, 4)).astype(np.float32)


def separably(statistic, image, width, height):
    return over_rectangle(statistic, over_rectangle(statistic, image, 1, height), width, 1)


@pytest.mark.parametrize("statistic", STATISTICS)
def test_window_of_data_on_both_sides_of_every_boundary(device, statistic):
    """Taps give way to blocks, blocks fit the picture or do not, and windows outgrow it."""
    image = data(66, 35)
    sides = [*range(1, 37), 65, 66, 67, 69, 70, 71, 130, 131, 132, 133, 1000]
    for size in zip(sides, sides[::-1], strict=True):
        params = {"statistic": list(STATISTICS).index(statistic), "size": size}
        want = separably(STATISTICS[statistic], image.astype(float), *size)
        got = device.run("window", image, form=RAW, **params)
        assert_near(got, want, size, tolerance=1e-4 if statistic == "mean" else 0)


@pytest.mark.parametrize("huge", [1e30, np.inf])
def test_huge_value_leaves_no_trace_outside_its_windows(device, huge):
    image = np.full((70, 90, 4), 0.25, np.float32)
    image[30, 40, :3] = huge
    got = device.run("kernel_box_blur", image, form=RAW, kernel_size_x=31, kernel_size_y=31)
    assert (got[15:46, 25:56, :3] > 1e26).all()
    got[15:46, 25:56] = 0.25
    assert_near(got, np.full_like(image, 0.25), tolerance=1e-6)


@pytest.mark.parametrize("side", [5, 32, 333, 100001])
def test_mean_keeps_every_16_bit_level_of_a_flat_picture(device, side):
    image = np.full((3, 700, 4), (51400, 25701, 1, 65535), np.uint16)
    sizes = {"kernel_size_x": side, "kernel_size_y": side}
    assert np.array_equal(device.run("kernel_box_blur", image, dtype=np.uint16, **sizes), image)


def test_wide_box_is_an_even_ramp(device):
    step = row(*[0] * 20000, *[255] * 20000)
    got = device.run("box_blur", step, blur_radius_in_pixels=3000)
    want = np.clip((np.arange(40000) - 16999) / 6001, 0, 1)
    assert_near(got[0, :, 0], want, tolerance=1e-4)


@pytest.mark.parametrize(
    ("name", "param"), [("kernel_closing", "kernel_size"), ("erosion", "radius")]
)
def test_new_size_compiles_nothing(with_spares, name, param):
    image = noise(60, 40)
    with_spares.run(name, image, **{param: 2})
    kernels = with_spares.kernels_made()
    for size in (1, 3, 9, 40, 1000):
        with_spares.run(name, image, **{param: size})
    assert with_spares.kernels_made() == kernels


@pytest.mark.parametrize("side", [3, 5, 7])
def test_median_network_is_right_for_all_values(device, side):
    """By the 0-1 principle: sorted rows and columns make a staircase, and this tries them all."""
    heights = np.array(list(itertools.combinations_with_replacement(range(side + 1), side)))
    random = np.random.default_rng(0)
    squares = random.permuted(heights, axis=1)[..., None] > np.arange(side)
    squares = random.permuted(squares, axis=2)
    squares = np.resize(squares, (len(squares) // 4 + 1, 4, side, side))
    image = 255 * squares.transpose(3, 0, 2, 1).reshape(side, -1, 4).astype(np.uint8)
    got = device.run("kernel_median", image, form=RAW, kernel_size=side)
    assert np.array_equal(got[side // 2, side // 2 :: side], np.median(squares, axis=(2, 3)))


@pytest.mark.parametrize("side", [5, 11])
def test_median_of_floats_is_exact(device, side):
    image = data(19, 13)
    image[..., 1] = np.exp(image[..., 1] / 6)
    image[..., 2] = 1 + np.rint(image[..., 2] / 100) * 2.0**-23
    image[4, 4:6] = [[np.inf], [-np.inf]]
    got = device.run("kernel_median", image, form=RAW, kernel_size=side)
    assert np.array_equal(got, over_rectangle(np.median, image, side, side))


def test_median_of_16_bits_is_exact(device):
    image = np.random.default_rng(1).integers(30000, 30200, (13, 19, 4), np.uint16)
    got = device.run("kernel_median", image, form=RAW, dtype=np.uint16, kernel_size=9)
    assert np.array_equal(got, over_rectangle(np.median, image, 9, 9))


def test_large_median_does_not_round_what_came_before(device):
    got = device.run_text("brightness=0.001,kernel_median=21", flat(5, 5, 100))
    assert_near(got[..., 0], np.full((5, 5), 100 / 255 + 0.001), tolerance=LEVEL / 100)


def test_large_median_of_a_mask_that_flips_on_every_row(device):
    """The longest walks through the histogram."""
    image = np.zeros((70, 3, 4), np.uint8)
    image[::2] = 255
    got = as_bytes(device, "kernel_median", image, form=RAW, kernel_size=9)
    assert np.array_equal(got, over_rectangle(np.median, image, 9, 9))


def test_largest_median(device):
    image = noise(3, 2)
    want = over_rectangle(np.median, image, 181, 181)
    assert np.array_equal(as_bytes(device, "kernel_median", image, kernel_size=181), want)


@pytest.mark.parametrize(
    "text", ["kernel_box_blur=1:1", "kernel_median=1", "kernel_dilation=1", "kernel_opening=1"]
)
def test_square_of_one_copies_even_what_is_clear(device, text):
    image = noise(9, 5, translucent=True)
    assert np.array_equal(device.run_text(text, image, dtype=np.uint8), image)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        *((name, {}) for name in [*ALL_CHANNELS, "median", "kernel_median", "kernel_box_blur"]),
        ("kernel_median", {"kernel_size": 9}),
        ("kernel_box_blur", {"kernel_size_x": 31, "kernel_size_y": 31}),
        ("rgb_dilation", {"horizontal_texel_spacing": 1.5}),
    ],
)
def test_hidden_color_leaves_no_fringe(reference, name, params):
    assert_no_fringe(reference, name, params, least_shown=20, side=10)


@pytest.mark.parametrize("hidden", [0, 255])
@pytest.mark.parametrize("name", [*RED_FILTERS, "median"])
def test_cut_out_keeps_its_shape_and_its_grey(reference, name, hidden):
    image = flat(9, 9, (hidden, hidden, hidden, 0))
    image[2:7, 2:7] = (100, 100, 100, 60)
    image[3:6, 3:6, 3] = 255
    got = as_bytes(reference, name, image)
    assert np.array_equal(got[..., 3], image[..., 3])
    assert np.array_equal(got[2:7, 2:7], image[2:7, 2:7])


@pytest.mark.parametrize("name", [*RED_FILTERS, "median"])
def test_even_translucence_changes_no_color(reference, name):
    opaque = noise(12, 9)
    faint = opaque.copy()
    faint[..., 3] = 51
    got, want = (as_bytes(reference, name, image)[..., :3] for image in (faint, opaque))
    assert np.array_equal(got, want)


@pytest.mark.parametrize("name", [*RED_FILTERS, "median"])
def test_alpha_is_kept_except_for_gpuimage(reference, name):
    faint = row((51, 51, 51, 102))
    assert np.array_equal(as_bytes(reference, name, faint, form=RAW), faint)
    assert np.array_equal(as_bytes(reference, name, faint, form=RAW, gpuimage=True), row(51))


@pytest.mark.parametrize(("name", "statistic"), [("dilation", np.max), ("erosion", np.min)])
def test_red_beyond_black_and_white_is_exact(device, name, statistic):
    image = data(12, 9)
    image[..., 3] = 1
    assert np.array_equal(
        device.run(name, image)[..., 1], separably(statistic, image, 3, 3)[..., 0]
    )


@pytest.mark.parametrize(
    "text",
    [
        *RED_FILTERS,
        "median",
        "kernel_median",
        "kernel_median=9",
        "kernel_erosion=33",
        "box_blur=16",
    ],
)
def test_one_channel_gives_what_grey_does(device, text):
    plane = noise(30, 20)[..., 0]
    opaque = np.dstack([plane, plane, plane, np.full_like(plane, 255)])
    assert_near(device.run_text(text, plane), device.run_text(text, opaque), tolerance=1e-4)


def test_even_opening_shifts_right_and_down(reference):
    image = flat(8, 8, 0)
    image[2:5, 2:5] = 255
    got = as_bytes(reference, "kernel_opening", image, kernel_size=2)
    assert np.array_equal(got, np.roll(image, (1, 1), (0, 1)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kernel_box_blur=0", "kernel_size_x"),
        ("kernel_dilation=0", "kernel_size"),
        ("kernel_median=182", "181"),
        ("to_linear,kernel_median=65", "needs an 8-bit picture, and not in linear light"),
        ("erosion=-1", "radius"),
        ("rgb_dilation=3001:2", "spacing other than 1"),
    ],
)
def test_refusal_names_its_cause(reference, text, cause):
    with pytest.raises(Refusal, match=cause):
        reference.run_text(text, noise(4, 4))


@pytest.mark.parametrize(
    ("text", "theirs"),
    [
        ("median", ImageFilter.MedianFilter(3)),
        *((f"kernel_median={side}", ImageFilter.MedianFilter(side)) for side in (5, 7, 9, 17)),
        *((f"kernel_dilation={side}", ImageFilter.MaxFilter(side)) for side in (3, 33)),
        *((f"rgb_erosion={side // 2}", ImageFilter.MinFilter(side)) for side in (11, 35)),
    ],
)
def test_agrees_with_pillow(device, text, theirs):
    image = noise(21, 70) // 2 + np.uint8(np.arange(70)[:, None, None] * 1.5)
    image[..., 3] = 255
    want = np.asarray(Image.fromarray(image).filter(theirs))
    assert np.array_equal(device.run_text(text, image, dtype=np.uint8), want)


def through_ffmpeg(graph, plane):
    height, width = plane.shape
    command = f"ffmpeg -v error -f rawvideo -pix_fmt gray -s {width}x{height} -i -".split()
    command += ["-vf", graph, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    done = subprocess.run(command, input=plane.tobytes(), capture_output=True, check=True)
    return np.frombuffer(done.stdout, np.uint8).reshape(height, width)


@pytest.mark.parametrize(
    ("text", "graph", "levels"),
    [
        ("dilation", "dilation", 0),
        ("erosion=3", "erosion,erosion,erosion", 0),
        ("opening", "erosion,dilation", 0),
        ("kernel_closing", "dilation,erosion", 0),
        ("kernel_median=11", "median=5", 0),
        ("kernel_box_blur=7:3", "avgblur=3:sizeY=1", 1),  # FFmpeg truncates.
        ("box_blur=16", "avgblur=16", 1),
    ],
)
def test_agrees_with_ffmpeg(reference, text, graph, levels):
    plane = noise(48, 36)[..., 0]
    got = reference.run_text(text, plane, dtype=np.uint8)[..., 0]
    assert np.abs(got.astype(int) - through_ffmpeg(graph, plane)).max() <= levels


def test_large_median_keeps_an_8_bit_picture_that_left_its_bounds(reference):
    text, white = "to_linear,exposure=2,to_srgb,kernel_median=9", flat(4, 4, 255)
    assert_near(
        reference.run_text(text, white)[..., 0], np.full((4, 4), 1.055 * 4 ** (1 / 2.4) - 0.055)
    )
