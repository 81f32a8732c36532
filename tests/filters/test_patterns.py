"""Cells, dots, lines and flat patches: their quirks and their ties."""

import numpy as np
import pytest
from harness import RAW, Refusal
from model import neighbors
from pattern_models import coded_seeds, kuwahara, kuwahara_radius3, squared_distances_to_seeds
from pictures import assert_near, flat, noise, row
from PIL import Image

FAINT = (51, 51, 51, 102)


def as_bytes(device, name, *inputs, **params):
    return np.rint(255 * device.run(name, *inputs, **params)).astype(int)


@pytest.mark.parametrize(
    "name", ["halftone", "crosshatch", "cga_colorspace", "kuwahara", "kuwahara_radius3"]
)
def test_alpha_is_kept_except_for_gpuimage(reference, name):
    image = noise(9, 7, translucent=True)
    assert np.array_equal(as_bytes(reference, name, image)[..., 3], image[..., 3])
    assert (reference.run(name, image, form=RAW, gpuimage=True)[..., 3] == 1).all()


@pytest.mark.parametrize(
    ("name", "params"),
    [("halftone", {"fractional_width_of_a_pixel": 0.3}), ("cga_colorspace", {})],
)
def test_hidden_color_does_not_show(device, name, params):
    image = noise(320, 9)
    image[:, ::2, 3] = image[2:7, ..., 3] = 0
    shown = image[..., 3] > 0
    other = np.where(shown[..., None], image, np.uint8((0, 255, 0, 0)))
    got, want = (device.run(name, each, **params)[shown] for each in (image, other))
    assert np.array_equal(got, want)


def test_pixellate_matches_pillow(device):
    image = noise(45, 25)
    cells = Image.fromarray(image).resize((9, 5), Image.NEAREST).resize((45, 25), Image.NEAREST)
    got = as_bytes(device, "pixellate", image, fractional_width_of_a_pixel=1 / 9)
    assert np.array_equal(got, cells)


@pytest.mark.parametrize(
    ("name", "params"),
    [("crosshatch", {"line_width": 0.02}), ("halftone", {"fractional_width_of_a_pixel": 0.1})],
)
def test_white_gets_no_ink(device, name, params):
    assert (device.run(name, flat(50, 50, 255), **params) == 1).all()
    assert (device.run(name, flat(50, 50, 254), **params) == 0).any()


def test_polar_pixellate_has_an_angle_of_0_at_its_center(device):
    image = noise(101, 3)
    want = neighbors(image / 255)(0.015 * 101, 0)[1, 50]
    assert_near(device.run("polar_pixellate", image)[1, 50], want)


def test_cga_makes_middle_greys_cyan(device):
    for level, want in ((100, 0), (130, (85, 255, 255)), (165, (85, 255, 255)), (175, 255)):
        assert np.array_equal(as_bytes(device, "cga_colorspace", row(level)), row(want)), level


@pytest.mark.parametrize(
    ("formula", "params"), [(kuwahara, {}), (kuwahara, {"radius": 6}), (kuwahara_radius3, {})]
)
def test_kuwahara_gives_a_tie_to_the_earlier_quadrant(device, formula, params):
    two_tone = np.where(noise(20, 14)[..., :1] > 127, row((200, 90, 30)), row((10, 60, 250)))
    got = device.run(formula.__name__, two_tone, **params)
    assert_near(got[..., :3], formula(two_tone / 255, **params))


@pytest.mark.parametrize("radius", [3, 9, 40])
def test_kuwahara_tells_faint_textures_apart(device, radius):
    """Their variances are tiny beside the squares that they could be computed from."""
    image = flat(30, 22, (250, 5, 250))
    image[:, 15:, :3] = (230, 25, 230)
    image[..., :3] += noise(30, 22)[..., :3] % 4
    want = kuwahara(image / 255, radius)
    assert_near(device.run("kuwahara", image, radius=radius)[..., :3], want)


@pytest.mark.parametrize("name", ["kuwahara", "kuwahara_radius3"])
def test_kuwahara_steps_by_pixels_only_at_one_width_for_gpuimage(reference, name):
    for width, agrees in ((768, True), (96, False)):
        image = noise(width, 1)
        intended, upstream = (reference.run(name, image, gpuimage=mode) for mode in (False, True))
        assert np.allclose(intended, upstream, atol=1e-3) == agrees


def test_kuwahara_refuses_a_huge_radius_for_gpuimage(reference):
    with pytest.raises(Refusal, match="at most 100"):
        reference.run("kuwahara", noise(4, 4), radius=101, gpuimage=True)


def test_mosaic_gives_black_the_last_tile(reference):
    sheet = np.repeat(row(10, 20, 30, 40, 50, 60).reshape(3, 2, 4), 3, axis=0).repeat(3, axis=1)
    params = {"input_tile_size": (1 / 2, 1 / 3), "num_tiles": 4, "display_tile_size": (1, 1)}
    params |= {"color_on": False, "output_size": (1, 1)}
    for level, gpuimage, want in ((255, False, 10), (0, False, 40), (0, True, 50)):
        got = as_bytes(reference, "mosaic", sheet, row(level), gpuimage=gpuimage, **params)
        assert np.array_equal(got, row(want))


def test_mosaic_has_the_size_and_alpha_of_its_picture(reference):
    sheet, picture = noise(8, 8), flat(5, 3, FAINT)
    for gpuimage, shape, alpha in ((False, (3, 5), 102), (True, (8, 8), 255)):
        got = as_bytes(reference, "mosaic", sheet, picture, gpuimage=gpuimage, color_on=False)
        assert np.array_equal(got[..., 3], np.full(shape, alpha))


def decoded(codes):
    return codes[..., 0] + 256 * (codes[..., 2] % 8), codes[..., 1] + 256 * (codes[..., 2] // 8)


def test_jump_flood_finds_the_nearest_seed(device):
    """One graph meets each size, and has to change its number of passes."""
    for size, count in (((8, 8), 3), ((64, 64), 60), ((600, 9), 7), ((5, 300), 1), ((97, 50), 25)):
        seeds = coded_seeds(*size, count)
        got = as_bytes(device, "jfa_voronoi", seeds)
        (seed_x, seed_y), (y, x) = decoded(got), np.indices(got.shape[:2])
        assert np.array_equal(seeds[seed_y, seed_x], got), size
        nearest = squared_distances_to_seeds(seeds[..., 3] == 255).min(axis=0)
        assert np.array_equal((seed_x - x) ** 2 + (seed_y - y) ** 2, nearest), size


def test_jump_flood_crosses_more_than_the_code_can_count(device):
    seeds = flat(40000, 1, (0, 0, 0, 0))
    seeds[0, [0, 3]] = row(10, 20)
    got = as_bytes(device, "jfa_voronoi", seeds)
    assert got[0, :2, 0].tolist() == [10, 10]
    assert (got[0, 2:] == row(20)).all()


def test_jump_flood_copies_a_picture_with_no_seeds(device):
    image = noise(9, 5, translucent=True) // 2
    assert np.array_equal(as_bytes(device, "jfa_voronoi", image), image)


def test_jump_flood_checks_sizes(reference):
    seeds = coded_seeds(8, 8, 2)
    assert (reference.run("jfa_voronoi", seeds, size_in_pixels=(8, 8))[..., 3] == 1).all()
    with pytest.raises(Refusal, match="size_in_pixels must be"):
        reference.run("jfa_voronoi", seeds, size_in_pixels=(16, 16))
    with pytest.raises(Refusal, match="65536"):
        reference.run("jfa_voronoi", flat(65537, 1, 0))


def test_voronoi_cells_have_the_colors_at_their_seeds(device):
    image, seeds = noise(300, 6), coded_seeds(300, 6, 20)
    x, y = decoded(as_bytes(device, "jfa_voronoi", seeds))
    got = device.run_text("[1]jfa_voronoi[map];[0][map]voronoi_consumer", image, seeds)
    assert np.array_equal(np.rint(255 * got), image[y, x])


def test_voronoi_sites_drift_right_for_gpuimage(reference):
    columns = np.linspace((0, 0, 0, 1), (2047, 0, 0, 1), 2048, dtype=np.float32)[None]
    code = row((10, 0, 5))
    for gpuimage, want in ((False, 1290), (True, 1290 * 256 / 255 - 0.5)):
        params = {"size_in_pixels": (2048, 1), "gpuimage": gpuimage}
        got = reference.run("voronoi_consumer", columns, code, **params)
        assert got[0, 0, 0] == pytest.approx(want, abs=0.01)
