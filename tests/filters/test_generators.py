"""Generators and drawing: sizes, quirks, long lists and lists that another node finds."""

import generator_models
import numpy as np
import pytest
from harness import RAW, Refusal
from pictures import assert_near, flat, noise, row
from PIL import Image, ImageDraw

GENERATORS = ["solid_color_generator", "perlin_noise", "crosshair_generator", "line_generator"]


def drawing(marks):
    return ["".join(".#"[int(mark)] for mark in line) for line in marks]


@pytest.mark.parametrize("name", GENERATORS)
def test_size_is_the_parameter_or_else_the_input(reference, name):
    assert reference.run_text(f"{name}=output_size=5|3").shape == (3, 5, 4)
    assert reference.run_text(f"{name}=output_size=5|3", noise(7, 2)).shape == (3, 5, 4)
    assert reference.run_text(name, noise(7, 2)).shape == (2, 7, 4)
    with pytest.raises(Refusal, match="output_size"):
        reference.run_text(name)


def test_existing_alpha_is_ignored_by_gpuimage_and_without_an_input(reference):
    params = {"use_existing_alpha": True, "color": (0.2, 0.4, 0.6, 0.8), "dtype": np.uint8}
    for gpuimage, alpha in ((False, 77), (True, 204)):
        got = reference.run(
            "solid_color_generator", row((1, 2, 3, 77)), gpuimage=gpuimage, **params
        )
        assert got.tolist() == [[[51, 102, 153, alpha]]]
    assert reference.run("solid_color_generator", output_size=(1, 1), **params)[0, 0, 3] == 204


def test_overlapping_bars_overshoot_only_in_gpuimage(reference):
    params = {"background_color": (0.2, 0.2, 0.2, 1), "form": RAW}
    bars = np.array([[(1, 1, 0, 1)]], np.float32)
    for gpuimage, want in ((False, (1, 1, 0, 1)), (True, (1.8, 1.8, -0.2, 1))):
        got = reference.run("histogram_generator", bars, gpuimage=gpuimage, **params)
        assert_near(got[0, 0], np.array(want))


def test_crosses_are_a_union_where_gpuimage_erases(device):
    params = {"points": ((2.5 / 8, 0.5), (5.5 / 8, 0.7)), "crosshair_color": (0, 0.4, 0)}
    got = device.run("crosshair_generator", flat(8, 5, 0), dtype=np.uint8, **params)
    assert drawing(got[..., 3] > 0) == ["..#.....", "..#..#..", "######..", "..######", "..#..#.."]
    assert set(got[..., 1].ravel()) == {0, 102}

    params["points"] = ((2.25 / 8, 0.55), (5.25 / 8, 0.75))
    got = device.run("crosshair_generator", flat(8, 5, 0), dtype=np.uint8, gpuimage=True, **params)
    assert drawing(got[..., 3] > 0) == ["..#.....", ".....#..", "##...#..", "...#####", ".....#.."]
    assert got[3, 5].tolist() == [0, 204, 0, 255]


@pytest.mark.parametrize("width", [2, 4, 6, 10, 21])
def test_cross_is_as_wide_as_asked_and_symmetric(reference, width):
    params = {"points": (0.5, 0.5), "crosshair_width": width, "output_size": (width + 2,) * 2}
    marks = reference.run("crosshair_generator", **params)[..., 3]
    assert np.array_equal(marks, np.rot90(marks))
    assert marks.sum(axis=0).max() == width


def test_points_at_whole_pixels_mark_those_pixels(device):
    """Detectors report x / width, which rounding can leave just short of the pixel."""
    width = 1237
    points = [(x / width, 0) for x in range(0, width, 2)]
    got = device.run("draw_points", flat(width, 1, 0), points=points)
    assert np.array_equal(got[0, :, 0], np.arange(width) % 2 == 0)


def test_points_match_pillow(reference):
    picture = noise(20, 10)
    want = Image.fromarray(picture).copy()
    ImageDraw.Draw(want).rectangle((4, 1, 8, 5), "red")
    got = reference.run("draw_points", picture, dtype=np.uint8, points=(0.33, 0.37), radius=5)
    assert np.array_equal(got, want)


def test_rectangle_matches_pillow(reference):
    picture = noise(20, 10)
    want = Image.fromarray(picture).copy()
    ImageDraw.Draw(want).rectangle((2, 1, 14, 7), outline="red", width=2)
    got = reference.run("draw_rect", picture, dtype=np.uint8, rect=(0.1, 0.7, 0.1, 0.7))
    assert np.array_equal(got, want)


@pytest.mark.parametrize("name", ["draw_points", "crosshair_generator"])
def test_all_of_30000_points_are_drawn(device, name):
    y, x = np.mgrid[:150, :200]
    points = np.dstack([(x + 0.5) / 200, (y + 0.5) / 151])
    params = {"radius": 1} if name == "draw_points" else {"crosshair_width": 1}
    got = device.run(name, flat(200, 151, 0), points=points, **params)[..., :3].max(axis=2)
    assert got[:150].all()
    assert not got[150].any()


def test_all_of_30000_lines_add_up(device):
    lines = [(0, (2 * (i % 3) + 1) / 3 - 1) for i in range(30000)]
    got = device.run("line_generator", flat(5, 3, 0), lines=lines, line_color=(5e-5, 0, 0))
    assert_near(got, np.tile((0.5, 0, 0, 1), (3, 5, 1)), tolerance=2e-5)


@pytest.mark.parametrize("name", ["draw_points", "crosshair_generator", "line_generator"])
def test_entries_far_outside_do_no_harm(device, name):
    key = "lines" if name == "line_generator" else "points"
    picture = noise(9, 5)
    got = device.run(name, picture, **{key: ((-3e38, 3e38), (1e30, -3e38), (2, 1e30))})
    nearer = {key: ((-9, 99), (99, -999), (2, 99))}
    want = getattr(generator_models, name)(picture / 255, **nearer)
    assert_near(got[..., :3], want[..., :3])


@pytest.mark.parametrize("name", ["draw_points", "crosshair_generator"])
def test_corners_drive_the_points_in_the_same_frame(device, name):
    picture = flat(48, 40, 0)
    picture[10:30, 12:36, :3] = 255
    params = "radius=1" if name == "draw_points" else "crosshair_width=1:crosshair_color=1|0|0"
    text = f"[0]harris_corner_detection@found;[0]{name}=points=@found.corners:{params}[out:0]"
    got = device.run_text(text, picture)
    marks = np.argwhere(got[..., 0] > got[..., 1])
    corners = np.array([(10, 12), (10, 35), (29, 12), (29, 35)])
    assert len(marks) == 4
    assert np.abs(marks[:, None] - corners).max(axis=2).min(axis=0).max() <= 2


def test_found_lines_drive_the_generator_in_the_same_frame(device):
    picture = flat(96, 96, 0)
    picture[:, 30:, :3] = picture[70:, :, :3] = 255
    text = "[0]hough_transform_line_detector@found=line_detection_threshold=0.05;"
    got = device.run_text(text + "[0]line_generator=lines=@found.lines[out:0]", picture)
    lines = device.results["lines"]
    assert len(lines) > 0
    assert np.array_equal(got, device.run("line_generator", picture, lines=lines))
    assert got.any()
