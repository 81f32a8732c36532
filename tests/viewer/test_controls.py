"""The controls that the registry gives."""

from pathlib import Path

import numpy as np
import pytest
from driver import RIGHT
from pictures import (
    COLUMNS,
    HEIGHT,
    PHOTO,
    ROWS,
    WIDTH,
    assert_near,
    brightness,
    numbers_in,
    save,
    vignette,
)

EVERY_KIND = """uniform bool swap = false;
uniform int channel = 0;  /// Values: red, green, blue.
uniform int steps = 0;  /// Range: 0 to 10.
uniform mat2 mixer = mat2(1.0);
vec4 apply(vec4 c) {
    c.rg = mixer * c.rg;
    c[channel] += float(steps) / 255.0;
    return swap ? c.bgra : c;
}
"""


def test_a_drag_compiles_nothing_and_is_one_step_of_undo(view):
    viewer = view("brightness")
    kernels = viewer.report["kernels"]
    viewer.slide("brightness", 0.2, 0.9, 0.75)
    viewer.slide("amount", 0.5)
    assert_near(viewer.picture(), (PHOTO + brightness(PHOTO, 0.5)) / 2)
    assert viewer.report["kernels"] == kernels
    viewer.press("ctrl+z")
    assert_near(viewer.picture(), brightness(PHOTO, 0.5))
    viewer.press("ctrl+z")
    assert_near(viewer.picture(), PHOTO)


def test_a_value_is_typed_and_a_bad_one_keeps_the_picture(view):
    viewer = view("brightness")
    viewer.set("brightness", "-0.125")
    assert_near(viewer.picture(), brightness(PHOTO, -0.125))
    viewer.set("brightness", 'a"b%s')
    assert 'a"b%s' in viewer.text("error")
    assert_near(viewer.picture(), brightness(PHOTO, -0.125))
    viewer.click("reset/brightness")
    assert not viewer.has("error")
    assert_near(viewer.picture(), PHOTO)

    viewer.click("value/brightness")
    viewer.screen.type("0.7")
    viewer.press("Escape")
    assert viewer.text("value/brightness") == "0"
    viewer.click("value/brightness")
    viewer.screen.type("0.1")
    viewer.click("search")
    assert_near(viewer.picture(), brightness(PHOTO, 0.1))


def test_switches_choices_whole_numbers_and_matrices(view):
    Path("kinds.glsl").write_text(EVERY_KIND)
    viewer = view("shader=kinds.glsl")
    viewer.click("choose/channel")
    viewer.click("choice/blue")
    viewer.slide("steps", 0.72)
    viewer.click("number/mixer/3", times=2)
    viewer.enter("0.5")
    viewer.click("switch/swap")
    assert viewer.text("value/steps") == "7"
    assert_near(viewer.picture(), (PHOTO * [1, 0.5, 1] + [0, 0, 7])[..., ::-1])


def test_a_point_is_dragged_and_a_colour_is_chosen(view):
    viewer = view("vignette")
    viewer.press("1")
    viewer.drag("handle/vignette_center/0", viewer.pixel(40, 90))
    assert viewer.text("value/vignette_center") == "0.25|0.75"

    viewer.click("color/vignette_color")
    viewer.click(viewer.place("color_picker", 0.6, 0.1))
    viewer.press("Escape")
    color = numbers_in(viewer.text("color/vignette_color"))
    assert color[0] > 0.7 > 0.4 > color[1] == color[2]
    clear_of_the_handle = np.hypot(COLUMNS - 40, ROWS - 90) > 12
    wanted = vignette(PHOTO, (0.25, 0.75), color)
    assert_near(viewer.picture()[clear_of_the_handle], wanted[clear_of_the_handle])


def test_a_point_in_widths_lies_where_its_filter_acts(view):
    viewer = view("pixellate_position=radius=0.15")
    viewer.press("1")
    viewer.drag("handle/center/0", viewer.pixel(60, 30))
    viewer.until(lambda: viewer.has("tip"), "the handle's tip, which must then go")
    changed = np.argwhere((viewer.picture() != PHOTO).any(axis=2))
    assert np.ptp(changed, axis=0).min() > 40
    assert (changed.min(axis=0) + changed.max(axis=0)) / 2 == pytest.approx([29.5, 59.5], abs=1)


def test_points_are_added_to_a_list_and_removed(view):
    viewer = view("draw_points")
    viewer.press("1")
    viewer.click("add_point/points")
    viewer.drag("handle/points/0", viewer.pixel(WIDTH // 4, HEIGHT // 4))
    viewer.click("add_point/points")
    assert viewer.text("value/points") == "0.25|0.25|0.5|0.5"
    viewer.click("handle/points/0", RIGHT)
    assert viewer.text("value/points") == "0.5|0.5"


def test_a_key_colour_is_picked_from_the_nodes_input(view):
    stripes = np.array([(20, 60, 230), (0, 255, 0), (230, 40, 30)])[COLUMNS * 3 // WIDTH]
    save("stripes.png", 255 - stripes)
    viewer = view("color_invert,chroma_key=0.2", inputs=["stripes.png"])

    def opaque_stripes():
        return (viewer.picture() == stripes).all(axis=(0, 2))[[20, 80, 140]].tolist()

    assert opaque_stripes() == [True, False, True]
    viewer.click("pick/color_to_replace")
    assert opaque_stripes() == [True, True, True]
    viewer.click(viewer.pixel(20, 50))
    assert_near(
        np.array(numbers_in(viewer.text("color/color_to_replace"))) * 255, stripes[0, 0], 0.01
    )
    assert opaque_stripes() == [False, True, True]


def natural_spline(points, x):
    """As a line plus a sum of cubed distances, which is not how the viewer or the filter works."""
    xs, ys = np.reshape(points, (-1, 2)).T
    line = np.stack([np.ones_like(xs), xs])
    system = np.block([[np.abs(xs[:, None] - xs) ** 3, line.T], [line, np.zeros((2, 2))]])
    *weights, offset, slope = np.linalg.solve(system, [*ys, 0, 0])
    return np.abs(x[..., None] - xs) ** 3 @ weights + offset + slope * x


def test_a_curve_is_edited(view):
    viewer = view("tone_curve")
    viewer.click("curve_tab/green_control_points")
    viewer.drag(viewer.place("curve", 0.25, 0.75), viewer.place("curve", 0.25, 0.875))
    viewer.drag(viewer.place("curve"), viewer.place("curve", 0.625, 0.25))
    points = numbers_in(viewer.text("curve"))
    assert points == pytest.approx([0, 0, 0.25, 0.125, 0.625, 0.75, 1, 1], abs=0.005)
    wanted = PHOTO.astype(float)
    wanted[..., 1] = 255 * natural_spline(points, PHOTO[..., 1] / 255)
    assert_near(viewer.picture(), wanted)

    drawn = viewer.screenshot("curve")
    for share in (0.125, 0.45, 0.8):
        column = drawn[:, round(share * drawn.shape[1])]
        height = 1 - np.argmax(column[:, 1] - column[:, 0]) / len(column)
        assert height == pytest.approx(natural_spline(points, np.array(share)), abs=0.015)

    viewer.click(viewer.place("curve", 0.25, 0.875), RIGHT)
    assert numbers_in(viewer.text("curve")) == points[:2] + points[4:]
    viewer.click("reset_curve")
    assert_near(viewer.picture(), PHOTO)
