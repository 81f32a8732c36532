"""Profiles, wide primaries and HDR are converted for the screen, and for nothing else."""

import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pictures import COLUMNS, PHOTO, assert_near, load, quarter_means
from PIL import Image, ImageCms

PROFILES = runpy.run_path(Path(__file__).parents[1] / "cli/icc_profiles.py")
P3_TO_SRGB = np.array(
    [[1.22494, -0.22494, 0], [-0.04206, 1.04206, 0], [-0.01964, -0.07864, 1.09827]]
)
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


def encoded(light):
    light = np.clip(light, 0, 1)
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def from_p3(picture):
    return encoded(PROFILES["srgb_to_linear"](picture / 255) @ P3_TO_SRGB.T)


def save_with(profile, path, levels):
    Image.fromarray(np.asarray(levels, np.uint8)).save(path, icc_profile=profile)


@pytest.mark.parametrize("backend", ["cpu", "vulkan"])
def test_a_wide_picture_is_shown_in_srgb_and_exported_as_it_is(view, backend):
    save_with(PROFILES["DISPLAY_P3"], "wide.png", PHOTO)
    viewer = view("color_invert", inputs=["wide.png"], backend=backend)
    assert_near(viewer.picture(), from_p3(255 - PHOTO), 2)
    assert viewer.text("colors") == "Shown in sRGB"
    viewer.hover(viewer.pixel(10, 20))
    assert viewer.probed() == [10, 20, *(255 - PHOTO[20, 10]), 255]
    viewer.press("c")
    assert_near(viewer.picture()[:80, :70], from_p3(PHOTO)[:80, :70], 2)

    viewer.search("color invert")
    viewer.until(lambda: viewer.has("thumbnail/color_invert"), "a thumbnail")
    shown = viewer.screenshot("thumbnail/color_invert")
    assert_near(quarter_means(shown), quarter_means(from_p3(255 - PHOTO)), 1.5)

    viewer.export("out.png")
    assert_near(load("out.png"), 255 - PHOTO, 0)
    assert Image.open("out.png").info["icc_profile"] == PROFILES["DISPLAY_P3"]


def test_a_grey_profile_is_applied_and_one_of_srgb_or_a_damaged_one_is_not(view):
    save_with(PROFILES["LINEAR_GRAY"], "linear.png", COLUMNS)
    viewer = view(inputs=["linear.png"])
    assert_near(viewer.picture(), encoded(np.dstack([COLUMNS] * 3) / 255))

    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for name, profile in [("srgb.jpg", srgb), ("cut.jpg", PROFILES["DISPLAY_P3"][:140])]:
        save_with(profile, name, PHOTO)
        viewer.drop(name)
        assert_near(viewer.picture(), load(name), 0)
        assert not viewer.has("colors")


def write_flat_video(name, signal, transfer):
    """In BT.2020's primaries, with a signal from 0 to 1."""
    pixels = np.tile(np.rint(65535 * signal).astype("<u2"), 64 * 48 * 2).tobytes()
    command = "ffmpeg -v error -f rawvideo -pix_fmt rgb48le -s 64x48 -i - -c:v ffv1 "
    command += "-vf scale=out_color_matrix=bt2020 -pix_fmt yuv444p10le -colorspace bt2020nc "
    command += f"-color_primaries bt2020 -color_trc {transfer} {name}"
    subprocess.run(command.split(), input=pixels, check=True)


def test_hdr_and_wide_video_are_shown_as_sdr(view):
    """The colour is dim enough to be kept: 203 nits become white, and SDR has a power of 2.4."""
    wanted = np.array([150, 100, 60])
    light = np.linalg.solve(BT2020_TO_BT709, (wanted / 255) ** 2.4)
    power = (203 * light / 10000) ** (2610 / 16384)
    pq = ((107 / 128 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    shown = 203 * light / 1000
    scene = shown / (shown @ [0.2627, 0.6780, 0.0593]) ** (0.2 / 1.2)
    assert scene.max() < 1 / 12, "HLG is a square root up to here"
    viewer = view()
    for transfer, signal, note in [
        ("bt709", light ** (1 / 2.4), "Shown in sRGB"),
        ("arib-std-b67", np.sqrt(3 * scene), "HDR, shown tone-mapped"),
        ("smpte2084", pq, "HDR, shown tone-mapped"),
    ]:
        write_flat_video(f"{transfer}.mkv", signal, transfer)
        viewer.drop(f"{transfer}.mkv")
        assert_near(viewer.picture()[24, 32], wanted)
        assert viewer.text("colors") == note

    viewer.export("frame.png")
    assert "add the filter tonemap" in viewer.text("warning")
    assert_near(load("frame.png")[24, 32], 255 * pq)
    viewer.add("tonemap")
    assert_near(viewer.picture()[24, 32], wanted)
    assert not viewer.has("colors")
