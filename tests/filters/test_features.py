"""Lists of corners and lines: what they hold, their order and room, and drawing them."""

import numpy as np
import pytest
from cases import STORAGE_STEP
from edge_models import SQUARE
from feature_models import corner_response, harris, line_peaks, noble, shi_tomasi, votes_of
from harness import ROOT
from model import MODELS, neighbors
from pictures import flat
from PIL import Image

BY_GRADIENT = {
    "harris_corner_detection": harris,
    "noble_corner_detection": noble,
    "shi_tomasi_feature_detection": shi_tomasi,
}
CORNER_DETECTORS = [*BY_GRADIENT, "fast_corner_detection"]
TRANSFORM = "parallel_coordinate_line_transform"
HOUGH = "hough_transform_line_detector"
ROOM = 262144
VERTICAL = 100000


def picture(is_white):
    return np.where(is_white[..., None], 255, flat(*is_white.shape[::-1], 0)).astype(np.uint8)


def photo(width, height):
    with Image.open(ROOT / "examples/coffee.jpg") as file:
        return np.array(file.resize((width, height)).convert("RGBA"))


def white_pixels(image):
    """Each (x, y), in row-major order."""
    return np.argwhere(image[..., 0] > 0)[:, ::-1]


def listed_pixels(device, image):
    pixels = device.results["corners"] * image.shape[1::-1]
    np.testing.assert_allclose(pixels, np.rint(pixels), rtol=5e-7)
    return np.rint(pixels).astype(int)


def corners(device, name, image, **params):
    device.run(name, image, **params)
    return listed_pixels(device, image)


def assert_paired(found, known, reach):
    """Each point of either list has just one of the other within reach."""
    is_near = np.abs(found[:, None] - np.array(known)[None]).max(axis=2) <= reach
    assert (is_near.sum(axis=0) == 1).all()
    assert (is_near.sum(axis=1) == 1).all()


def dots(width, height, share):
    """FAST finds each white pixel, since they lie on a grid that its ring never meets twice."""
    y, x = np.mgrid[:height, :width]
    return (x % 4 == 1) & (y % 4 == 1) & (np.random.default_rng(0).random(x.shape) < share)


@pytest.mark.parametrize("size", [(15, 9), (16, 40), (257, 35), (3, 2100), (9001, 7), (520, 70)])
@pytest.mark.parametrize("share", [0, 0.01, 1])
def test_list_holds_every_mark_in_order(device, size, share):
    image = picture(dots(*size, share))
    found = corners(device, "fast_corner_detection", image)
    np.testing.assert_array_equal(found, white_pixels(image))


@pytest.mark.parametrize("size", [(1, 1), (33, 5), (512, 512), (601, 450)])
def test_list_is_cut_off_cleanly(device, size):
    image = flat(*size, 255)
    found = corners(device, "harris_corner_detection", image, threshold=0)
    np.testing.assert_array_equal(found, white_pixels(image)[:ROOM])


def test_list_keeps_nothing_of_the_last_frame(device):
    for share in (1, 0.1, 0):
        image = picture(dots(300, 40, share))
        found = corners(device, "fast_corner_detection", image, goes_on=True)
        np.testing.assert_array_equal(found, white_pixels(image))


@pytest.mark.parametrize("name", BY_GRADIENT)
def test_corners_of_a_photo_are_the_models(device, name):
    image = photo(180, 120)
    response = corner_response(image / 255, BY_GRADIENT[name])
    at = neighbors(response)
    rivals = [np.full_like(response, 0.002), *(at(*step) for step in SQUARE if step != (0, 0))]
    lead = (response - np.max(rivals, axis=0))[1:-1, 1:-1, 0]
    # The tensor is stored twice in 16 bits, so a lead this small may go either way.
    is_clear_cut = np.abs(lead) > 4 * STORAGE_STEP
    assert (is_clear_cut & (lead > 0)).sum() > 15
    got = device.run(name, image, sensitivity=1, threshold=0.002)
    np.testing.assert_array_equal(got[1:-1, 1:-1, 0][is_clear_cut], lead[is_clear_cut] > 0)
    np.testing.assert_array_equal(listed_pixels(device, image), white_pixels(got))


def test_fast_corners_of_a_photo_are_the_models(device):
    image = photo(120, 80)
    want = white_pixels(MODELS["fast_corner_detection"].straight(image / 255))
    assert len(want) > 15
    np.testing.assert_array_equal(corners(device, "fast_corner_detection", image), want)


@pytest.mark.parametrize("name", BY_GRADIENT)
@pytest.mark.parametrize("gpuimage", [False, True])
def test_finds_all_600_corners_of_150_squares(device, name, gpuimage):
    y, x = np.mgrid[:240, :360] % 24
    image = picture((x >= 5) & (x < 19) & (y >= 5) & (y < 19))
    known = [(i, j) for j in range(240) for i in range(360) if {i % 24, j % 24} <= {5, 18}]
    assert len(known) == 600
    assert_paired(corners(device, name, image, gpuimage=gpuimage), known, reach=1)


@pytest.mark.parametrize("name", CORNER_DETECTORS)
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_flat_areas_and_straight_edges_have_no_corners(device, name, dtype):
    for is_white in (np.zeros((20, 30), bool), np.mgrid[:20, :30][1] > 12):
        image = picture(is_white) if dtype == np.uint8 else picture(is_white) / dtype(255)
        assert not device.run(name, image)[..., :3].any()
        assert device.results["corners"].shape == (0, 2)


@pytest.mark.parametrize("name", CORNER_DETECTORS)
def test_a_cut_out_has_the_corners_that_it_has_over_black(reference, name):
    over_black = photo(60, 40)
    is_clear = dots(60, 40, 0.2) | (np.mgrid[:40, :60][1] > 45)
    over_black[is_clear, :3] = 0
    cut_out = np.where(is_clear[..., None], np.uint8([255, 0, 255, 0]), over_black)
    want = corners(reference, name, over_black)
    assert len(want) > 0
    np.testing.assert_array_equal(corners(reference, name, cut_out), want)


@pytest.mark.parametrize("name", BY_GRADIENT)
def test_only_gpuimage_makes_corners_opaque(reference, name):
    faint = flat(3, 3, (51, 51, 51, 102))
    got = [reference.run(name, faint, gpuimage=on, dtype=np.uint8) for on in (False, True)]
    assert [each[1, 1, 3] for each in got] == [102, 255]


@pytest.mark.parametrize("name", BY_GRADIENT)
def test_only_gpuimage_moves_a_corner_whose_measure_saturates(reference, name):
    y, x = np.mgrid[:30, :30]
    image = picture((x >= 15) & (y >= 15))
    usual = corners(reference, name, image).tolist()
    assert corners(reference, name, image, sensitivity=100).tolist() == usual
    assert usual[0] not in corners(reference, name, image, sensitivity=100, gpuimage=True).tolist()


@pytest.mark.parametrize("name", CORNER_DETECTORS)
def test_corners_drive_crosshairs(device, name):
    graph = f"[0]{name}@c=threshold=0.05;[0]crosshair_generator=points=@c.corners"
    for image in (photo(120, 80), flat(120, 80, 0), photo(90, 70)):
        got = device.run_text(graph, image)
        want = np.zeros((image.shape[0] + 4, image.shape[1] + 4), bool)
        for x, y in listed_pixels(device, image):
            want[y + 2, x : x + 5] = want[y : y + 5, x + 2] = True
        assert want.any() == image[..., :3].any()
        np.testing.assert_array_equal(got[..., 3] > 0, want[2:-2, 2:-2])


def votes(device, is_white, **params):
    return np.rint(255 * device.run(TRANSFORM, picture(is_white), **params)[..., 0])


@pytest.mark.parametrize("size", [(64, 48), (31, 57), (300, 10), (5, 90)])
def test_votes_are_exact(device, size):
    is_white = np.random.default_rng(0).random(size[::-1]) < 0.1
    is_even = np.arange(is_white.size).reshape(is_white.shape) % 2 == 0
    np.testing.assert_array_equal(votes(device, is_white), votes_of(is_white & is_even))


def test_only_gpuimage_saturates_and_runs_out_of_voters(device):
    is_white = np.ones((6, 400), bool)
    voters = is_white & (np.arange(400) % 2 == 0)
    np.testing.assert_array_equal(votes(device, is_white), votes_of(voters))
    voters[3:] = False
    assert votes_of(voters).max() > 255
    want = np.minimum(votes_of(voters), 255)
    np.testing.assert_array_equal(votes(device, is_white, gpuimage=True), want)


def test_packed_suppression_reads_votes_as_plain_counts(reference):
    image = picture(np.mgrid[:48, :64][1] == 20)
    most = reference.run(TRANSFORM, image)[..., 0].max()
    graph = TRANSFORM + ",thresholded_non_maximum_suppression={}:true"
    assert reference.run_text(graph.format(0.9 * most), image)[..., 0].any()
    assert not reference.run_text(graph.format(1.1 * most), image)[..., 0].any()


def distance_from(angle, offset, width, height):
    """Signed, in pixels, from a line whose normal has that angle in degrees."""
    y, x = np.mgrid[:height, :width] + 0.5
    across, down = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return (x - width / 2) * across + (y - height / 2) * down - offset


def shaded(amount):
    """Black to a grey so dark that Canny's gradient does not saturate, and its edges are thin."""
    image = flat(*amount.shape[::-1], 255)
    image[..., :3] = np.rint(100 * np.clip(amount, 0, 1))[..., None]
    return image


def lines(device, image, **params):
    device.run(HOUGH, image, **params)
    return device.results["lines"]


def test_lines_of_a_photo_are_the_models(device):
    image = photo(120, 80)
    peaks = line_peaks(image / 255, line_detection_threshold=0.045)
    pixels = white_pixels(peaks)
    u, v = (2 * pixels / (120, 80) - 1).T
    is_vertical = np.abs(pixels[:, 0] - 60) < 3
    assert 0 < is_vertical.sum() < len(pixels)
    u = np.where(is_vertical, 1, u)
    want = np.transpose([np.where(is_vertical, VERTICAL, np.sign(u) - 1 / u), v / u])
    got = device.run(HOUGH, image, line_detection_threshold=0.045)
    np.testing.assert_array_equal(white_pixels(got), pixels)
    np.testing.assert_allclose(device.results["lines"], want, rtol=1e-5, atol=1e-5)


def test_lists_more_lines_than_gpuimage_has_room_for(device):
    image = photo(300, 200)
    shown = device.run(HOUGH, image, line_detection_threshold=0.01)
    assert len(device.results["lines"]) == len(white_pixels(shown)) > 1024


@pytest.mark.parametrize("angle", [0, 12, 35, 60, 80, 90, 100, 135, 165])
def test_drawn_lines_lie_on_the_pictures_own(device, angle):
    sides = [distance_from(angle, offset, 160, 120) for offset in (-17.3, 22.3)]
    band = shaded(np.minimum(sides[0], -sides[1]) + 0.5)
    graph = f"[0]{HOUGH}@h;[0]line_generator=lines=@h.lines"
    is_drawn = device.run_text(graph, band)[..., 3] > 0
    # At a line's ends, a row of the accumulator is worth 1.3 pixels and a column 2. Voters count
    # from their top left corners, which adds 0.7.
    is_near = np.abs(sides) < 4
    assert not (is_drawn & ~is_near.any(axis=0)).any()
    assert all((is_drawn & side).sum() >= 100 for side in is_near)


def test_only_gpuimage_misses_vertical_lines_in_odd_columns(reference):
    for column, gpuimage_finds in ((40, True), (41, False)):
        image = shaded(np.mgrid[:120, :100][1] - column + 0.5)
        np.testing.assert_allclose(
            lines(reference, image), [(VERTICAL, column / 50 - 1)], atol=0.02
        )
        assert bool(len(lines(reference, image, gpuimage=True))) == gpuimage_finds


def test_only_gpuimage_ignores_edge_threshold(reference):
    step = np.clip(distance_from(70, 5, 160, 120) + 0.5, 0, 1)
    for contrast, edge_threshold, usual in ((0.12, 0.03, False), (0.75, 1, True)):
        image = shaded(contrast * step)
        found = [
            len(lines(reference, image, gpuimage=on, edge_threshold=threshold)) > 0
            for on in (False, True)
            for threshold in (0, edge_threshold)
        ]
        assert found == [usual, not usual, usual, usual]


def test_a_cut_out_has_the_lines_that_it_has_over_black(reference):
    over_black = picture(distance_from(70, 5, 160, 120) > 0)
    cut_out = np.where(over_black[..., :1] > 0, over_black, np.uint8([255, 255, 255, 0]))
    want = lines(reference, over_black)
    assert len(want) > 0
    np.testing.assert_array_equal(lines(reference, cut_out), want)
