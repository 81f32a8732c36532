"""Small convolutions, and edge and corner detectors: quirks, ties, fringes and other programs."""

import subprocess

import numpy as np
import pytest
from edge_models import MODELS
from harness import RAW, Refusal
from pictures import assert_near, flat, noise, row
from PIL import Image, ImageFilter

FAINT = (51, 51, 51, 102)
CONVOLUTIONS = [
    ("convolution_3x3", {"convolution_kernel": np.full(9, 1 / 9)}),
    ("convolution_3x3", {"convolution_kernel": np.full(9, 1 / 9), "texel_width": 0.1}),
    ("sharpen", {"sharpness": -0.2}),
    ("emboss", {}),
]
DRAWINGS = """canny_edge_detection color_local_binary_pattern directional_non_maximum_suppression
fast_corner_detection local_binary_pattern non_maximum_suppression prewitt_edge_detection
single_component_gaussian_blur sketch threshold_edge_detection threshold_sketch
thresholded_non_maximum_suppression weak_pixel_inclusion"""


def levels(device, name, *inputs, **params):
    return np.rint(255 * device.run(name, *inputs, **params)).astype(int)


def greys(values):
    """An opaque picture with the values' type."""
    white = 255 if values.dtype == np.uint8 else 1
    return np.dstack([values, values, values, np.full_like(values, white)])


def marks(device, name, image, **params):
    """The (x, y) of each pixel that is not black."""
    return [(x, y) for y, x in np.argwhere(device.run(name, image, **params)[..., 0]).tolist()]


def both_ways(device, name, *inputs, **params):
    """The intended result, and GPUImage's."""
    return [levels(device, name, *inputs, form=RAW, gpuimage=on, **params) for on in (False, True)]


@pytest.mark.parametrize("name", DRAWINGS.split())
def test_only_gpuimage_drops_alpha(reference, name):
    assert [got[0, 0, 3] for got in both_ways(reference, name, row(FAINT))] == [102, 255]


def test_only_gpuimage_sharpens_with_the_alpha_above(reference):
    column = row((9, 9, 9, 10), (9, 9, 9, 20), (9, 9, 9, 30)).transpose(1, 0, 2)
    alphas = [got[:, 0, 3].tolist() for got in both_ways(reference, "sharpen", column)]
    assert alphas == [[10, 20, 30], [10, 10, 20]]


def test_only_gpuimage_misses_outlines_that_are_not_red(reference):
    intended, upstream = both_ways(reference, "toon", row((102, 0, 0), (102, 255, 0)))
    assert intended.tolist() == row(0, 0).tolist()
    assert upstream.tolist() == row((102, 0, 0), (102, 255, 0)).tolist()


def test_only_gpuimage_exchanges_the_green_and_blue_patterns(reference):
    got = both_ways(reference, "color_local_binary_pattern", row((0, 9, 0), 0))
    assert [each[0, 0].tolist() for each in got] == [[255, 62, 255, 255], [255, 255, 62, 255]]


def test_only_gpuimage_ignores_the_smoothed_picture(reference):
    got = both_ways(reference, "color_fast_sampling_operation", row(51), row(153))
    assert [each[0, 0].tolist() for each in got] == [[179, 179, 179, 128], [128, 128, 128, 0]]


def test_only_gpuimage_lets_a_neighbor_across_the_gradient_break_a_tie(reference):
    gradients = flat(2, 2, (200, 255, 128))
    gradients[1, :, 0] = 255
    got = both_ways(reference, "directional_non_maximum_suppression", gradients)
    assert [each[0, 0, 0] for each in got] == [255, 0]


def test_only_gpuimage_shows_neighbors_in_the_packed_result(reference):
    counts = flat(3, 3, 0)
    counts[1, 1, 0], counts[0, :, 0] = 240, (1, 2, 3)
    got = both_ways(reference, "thresholded_non_maximum_suppression", counts, packed_colorspace=1)
    assert [each[1, 1].tolist() for each in got] == [[255] * 4, [240, 1, 3, 2]]


def test_flat_areas_have_no_direction(device):
    image = flat(9, 7, (201, 77, 13))
    for steps in ({}, {"texel_width": 0.037, "texel_height": 0.21}):
        got = device.run("directional_sobel_edge_detection", image, **steps)
        assert_near(got, flat(9, 7, (0, 1, 1, 2)) / 2, tolerance=1e-6)
    got = device.run("color_fast_feature_detector", image)
    assert_near(got, np.full((7, 9, 4), 0.5), tolerance=1e-4)


def test_ring_is_read_from_a_picture_of_another_size(reference):
    image, smoothed = flat(20, 4, 0), row(0, 255)
    got = reference.run("color_fast_sampling_operation", image, smoothed)
    assert_near(got[0, [0, 9, 19], 0], np.array([0.5, 0.725, 1]))


@pytest.mark.parametrize(("name", "params"), CONVOLUTIONS)
def test_hidden_color_leaves_no_fringe(device, name, params):
    image = flat(16, 12, (0, 255, 0, 0))
    image[3:8, 4:9] = (200, 100, 50, 255)
    got = levels(device, name, image, **params)
    assert np.array_equal(got[..., 3], image[..., 3])
    assert np.array_equal(got[3:8, 4:9], image[3:8, 4:9])


@pytest.mark.parametrize(("name", "params"), CONVOLUTIONS)
def test_even_translucency_does_not_weaken_a_convolution(reference, name, params):
    image = noise(9, 5)
    want = reference.run(name, image, **params)
    image[..., 3] = 3
    assert_near(reference.run(name, image, **params)[..., :3], want[..., :3], tolerance=1e-5)


@pytest.mark.parametrize("name", ["convolution_3x3", "sharpen"])
def test_defaults_are_exact_copies(device, name):
    image = noise(9, 5, translucent=True)
    assert np.array_equal(levels(device, name, image), image)


@pytest.mark.parametrize(
    "name", ["laplacian", "laplacian_unbiased", "emboss", "prewitt_edge_detection", "sketch"]
)
def test_floats_are_not_clamped(reference, name):
    image = noise(9, 5) / 255 * (3, 3, 3, 1) - (1, 1, 1, 0)
    want = MODELS[name].unbounded([image], False, {})
    assert_near(reference.run(name, image.astype(np.float32)), want, tolerance=1e-4)


def test_convolution_matches_pillow(device):
    image = noise(24, 16)
    kernel = np.array([(-2, -1, 0), (1, 9, 3), (0, 2, -4)]) / 8
    # Pillow's first row is the bottom one, and it leaves the border alone.
    want = Image.fromarray(image[..., :3]).filter(
        ImageFilter.Kernel((3, 3), kernel[::-1].ravel(), scale=1)
    )
    got = device.run("convolution_3x3", image, convolution_kernel=kernel)
    assert_near(got[1:-1, 1:-1, :3], np.asarray(want)[1:-1, 1:-1] / 255)


@pytest.mark.parametrize("operator", ["sobel", "prewitt"])
def test_gradient_matches_ffmpeg(device, operator):
    plane = noise(24, 16)[..., 0]
    command = f"ffmpeg -v error -f rawvideo -pix_fmt gray -s 24x16 -i - -vf {operator}=scale=0.25"
    done = subprocess.run(
        [*command.split(), "-f", "rawvideo", "-"],
        input=plane.tobytes(),
        capture_output=True,
        check=True,
    )
    want = np.frombuffer(done.stdout, np.uint8).reshape(plane.shape)
    got = device.run(f"{operator}_edge_detection", greys(plane), edge_strength=0.25)[..., 0]
    # FFmpeg truncates, and mirrors at the border.
    assert_near(255 * got[1:-1, 1:-1], want[1:-1, 1:-1] + 0.5, tolerance=0.501)


def test_a_gradient_on_the_threshold_reaches_it(device):
    ramp = row(*range(0, 256, 5))
    for threshold, white in ((10 / 255, 1), (10.01 / 255, 0)):
        got = device.run("threshold_edge_detection", ramp, threshold=threshold)
        assert (got[0, 1:-1, 0] == white).all()


@pytest.mark.parametrize("name", ["local_binary_pattern", "color_local_binary_pattern"])
def test_equal_neighbors_compare_equal(device, name):
    image = noise(49, 7) | np.uint8(0x3F)
    for steps in ({}, {"texel_width": 2 / 49, "texel_height": 3 / 7}):
        want = MODELS[name].straight(image / 255, **steps)
        assert_near(device.run(name, image, **steps), want, tolerance=1e-6)


@pytest.mark.parametrize("packed", [False, True])
def test_one_of_equal_peaks_stays(device, packed):
    image = flat(8, 8, 0)
    image[3:5, 3:5, 0] = 31
    name, params = "thresholded_non_maximum_suppression", {"packed_colorspace": packed}
    assert len(marks(device, name, image, threshold=31 / 255, **params)) == 1
    assert not marks(device, name, image, threshold=31.1 / 255, **params)


def test_peaks_past_white_are_told_apart(device):
    counts = np.zeros((3, 9), np.float32)
    counts[1, [1, 2, 6]] = 70000, 70001, 600
    name, image = "thresholded_non_maximum_suppression", greys(counts / 255)
    assert marks(device, name, image, threshold=600 / 255) == [(2, 1), (6, 1)]
    assert marks(device, name, image, threshold=601 / 255) == [(2, 1)]
    assert marks(device, name, counts / 255, threshold=601 / 255, packed_colorspace=1) == [(2, 1)]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_hough_votes_are_plain_counts(reference, dtype):
    plane = np.zeros((40, 32), dtype)
    plane[:, 4], plane[10:30, 24] = 1, 1
    votes = reference.run("parallel_coordinate_line_transform", greys(plane))[..., 0]

    def peaks(threshold):
        suppress = f"thresholded_non_maximum_suppression={threshold}:packed_colorspace=true"
        got = reference.run_text(f"parallel_coordinate_line_transform,{suppress}", greys(plane))
        return set(votes[got[..., 0] > 0])

    assert len(peaks(10 / 255)) > 1
    assert peaks(votes.max()) == {votes.max()}


def test_packed_counts_carry(device):
    image = flat(12, 5, 0)
    image[2, [2, 4, 8, 9], :3] = (255, 0, 0), (0, 1, 0), (254, 255, 255), (255, 255, 255)
    got = marks(device, "thresholded_non_maximum_suppression", image, packed_colorspace=True)
    assert got == [(4, 2), (9, 2)]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("turned", [False, True])
def test_canny_draws_an_even_line_on_both_sides_of_a_step(device, dtype, turned):
    """The gradients on its two sides tie, and rounding must not choose between them."""
    for dark, light in ((0, 120), (13, 101), (77, 201), (255, 130)):
        plane = np.tile(np.repeat([dark, light], 12), (5, 1))
        plane = (plane if dtype == np.uint8 else plane / 255).astype(dtype)
        got = device.run("canny_edge_detection", greys(plane.T if turned else plane))[..., 0]
        assert ((got.T if turned else got) == np.isin(np.arange(24), (11, 12))).all()


def test_canny_is_the_same_for_floats(device):
    image = noise(8, 6).repeat(5, axis=0).repeat(5, axis=1)
    want = device.run("canny_edge_detection", image)
    assert 0.1 < want[..., 0].mean() < 0.5
    assert np.array_equal(device.run("canny_edge_detection", image / np.float32(255)), want)


def test_fast_needs_twelve_in_a_row_past_the_threshold(device):
    angles = np.arange(16) * np.pi / 8
    ring = 3 + np.rint(3.1 * np.array([np.sin(angles), np.cos(angles)])).astype(int)
    for start in range(16):
        for length, change, found in ((12, 21, 1), (12, -21, 1), (11, 99, 0), (16, 20, 0)):
            plane = np.full((7, 7), 100, np.uint8)
            plane[tuple(np.roll(ring, start, axis=1)[:, :length])] = 100 + change
            got = device.run("fast_corner_detection", greys(plane), detector_variant=0)
            assert got[3, 3, 0] == found, (start, length, change)


def test_fast_keeps_one_corner_of_a_spot(device):
    image = flat(12, 12, 30)
    image[5:7, 5:7, :3] = (200, 180, 90)
    assert len(marks(device, "fast_corner_detection", image, detector_variant=0)) == 4
    assert marks(device, "fast_corner_detection", image) == [(5, 5)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("toon=quantization_levels=0", "quantization_levels"),
        ("smooth_toon=quantization_levels=-1", "quantization_levels"),
        ("canny_edge_detection=1001", "1000"),
        ("fast_corner_detection=threshold=-0.1", "threshold"),
        ("color_fast_sampling_operation", "smoothed"),
    ],
)
def test_refusal_names_its_cause(reference, text, words):
    with pytest.raises(Refusal, match=words):
        reference.run_text(text, flat(4, 4, 0))
