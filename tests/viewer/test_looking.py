"""Zoom, pan, the divider, alpha, the pixel's value, the histogram and the list of filters."""

import numpy as np
from driver import WHEEL_UP
from pictures import COLUMNS, HEIGHT, PHOTO, WIDTH, assert_near, brightness, quarter_means, save
from PIL import Image


def test_zoom_and_pan(view):
    viewer = view()
    fitted = viewer.box("picture")
    canvas = viewer.box("canvas")
    assert fitted[2] - fitted[0] == canvas[2] - canvas[0] - 32

    viewer.press("1")
    viewer.click("zoom_in")
    doubled = PHOTO.repeat(2, axis=0).repeat(2, axis=1)
    assert viewer.text("zoom") == "200%"
    assert_near(viewer.screenshot("picture"), doubled, 0)

    left, top, right, bottom = viewer.box("picture")
    viewer.drag((left + 50, top + 50), (left + 70, top + 20))
    assert viewer.box("picture") == [left + 20, top - 30, right + 20, bottom - 30]
    assert_near(viewer.screenshot("picture"), doubled, 0)

    pointer = (left + 20 + 61, top - 30 + 41)
    viewer.click(pointer, WHEEL_UP, times=4)
    assert viewer.text("zoom") == "400%"
    assert viewer.probed()[:2] == [30, 20], "the wheel zooms about the pointer"

    viewer.click("fit")
    assert viewer.box("picture") == fitted

    save("small.png", PHOTO[:60, :80])
    viewer.screen.drop(viewer.window, ["small.png"])
    viewer.until(lambda: viewer.text("size") == "80 × 60", "the new picture")
    assert viewer.text("zoom") == f"{(fitted[2] - fitted[0]) * 100 / 80:.0f}%", (
        "with no further event"
    )


def test_the_divider_and_the_pixel_under_the_pointer(view):
    viewer = view("color_invert")
    viewer.press("1")
    viewer.click("compare")
    viewer.drag("divider", viewer.pixel(40, 60))
    above_the_labels = viewer.picture()[:80]
    assert_near(above_the_labels[:, :38], PHOTO[:80, :38], 0)
    assert_near(above_the_labels[:, 42:], 255 - PHOTO[:80, 42:], 0)

    viewer.hover(viewer.pixel(10, 20))
    assert viewer.probed() == [10, 20, *PHOTO[20, 10], 255]
    viewer.hover(viewer.pixel(159, 0))
    assert viewer.probed() == [159, 0, *(255 - PHOTO[0, 159]), 255]
    viewer.hover(viewer.pixel(160, 0))
    assert not viewer.has("pixel")


def test_a_checkerboard_lies_under_alpha(view):
    alpha = COLUMNS * 255 // (WIDTH - 1)
    save("clear.png", np.dstack([PHOTO, alpha]))
    viewer = view(inputs=["clear.png"])
    rows, columns = np.mgrid[:HEIGHT, :WIDTH] // 10
    board = np.where((rows + columns) % 2 == 0, 102, 153)[..., None]
    assert_near(viewer.picture(), board + (PHOTO - board) * alpha[..., None] / 255, 1.5)
    viewer.hover(viewer.pixel(30, 7))
    assert viewer.probed() == [30, 7, *PHOTO[7, 30], alpha[7, 30]]


def test_a_deep_picture_keeps_its_levels_and_a_turned_one_is_upright(view):
    Image.fromarray((COLUMNS * 401).astype(np.uint16)).save("deep.png")
    viewer = view(inputs=["deep.png"])
    viewer.press("1")
    viewer.hover(viewer.pixel(101, 5))
    assert viewer.probed() == [101, 5, 40501, 40501, 40501, 65535]

    exif = Image.Exif()
    exif[0x112] = 6
    Image.fromarray(PHOTO.astype(np.uint8)).save("turned.png", exif=exif)
    viewer.drop("turned.png")
    assert_near(viewer.picture(), np.rot90(PHOTO, -1), 0)


def test_the_histogram_counts_the_result(view):
    viewer = view("color_invert")
    counts = np.array([np.bincount(255 - PHOTO[..., c].ravel(), minlength=256) for c in range(3)])
    drawn = viewer.screenshot("histogram")
    heights = (drawn != 24).any(axis=2).sum(axis=0)
    assert_near(heights, counts.max(axis=0) / counts.max() * len(drawn))
    left, top, _, _ = viewer.box("histogram")
    viewer.hover((left + 200, top + 40))
    assert viewer.text("histogram_counts") == "200:  R {}  G {}  B {}".format(*counts[:, 200])


def test_filters_are_found_and_shown_on_the_users_picture(view):
    viewer = view()

    def assert_thumbnail(name, wanted):
        viewer.until(lambda: viewer.has("thumbnail/" + name), "a thumbnail")
        shown = viewer.screenshot("thumbnail/" + name)
        assert_near(quarter_means(shown), quarter_means(wanted), 1.5)

    assert viewer.search("Color inv")[0] == "color_invert"
    assert_thumbnail("color_invert", 255 - PHOTO)
    assert viewer.search("brightness")[0] == "brightness"
    assert_thumbnail("brightness", brightness(PHOTO, 0.3))
    viewer.hover("filter/brightness")
    viewer.until(lambda: viewer.has("tip"), "the filter's description")
    assert viewer.text("tip").endswith("each channel.\nShown with brightness=0.3.")
    assert "chroma_key" in viewer.search("green screen"), "descriptions are searched"
    assert viewer.search("%s##%n") == []
    assert viewer.has("no_filters")

    viewer.press("ctrl+f", "BackSpace")
    viewer.click("family")
    viewer.click("choice/Distort")
    assert "swirl" in viewer.names("filter")
    assert "brightness" not in viewer.names("filter")
