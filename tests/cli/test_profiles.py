"""ICC profiles and CMYK."""

import io
from pathlib import Path

import numpy as np
import pytest
import tifffile
from cli_support import copy, difference, flat, load, load_png, noise, profile_of, run, save
from icc_profiles import BLACK_ONLY_PRESS, DISPLAY_P3, LINEAR_GRAY, SRGB_GRAY
from PIL import Image, ImageCms

EXTENSIONS = ["png", "jpg", "webp", "tif"]
SHOW_SECOND_INPUT = "-f [0][1]normal_blend"


@pytest.mark.parametrize("source", EXTENSIONS)
def test_profile_and_numbers_are_kept(source):
    # Long enough to need several JPEG markers, and of a length that libpng would refuse.
    profile = DISPLAY_P3 + noise(140_001).tobytes()
    save(f"in.{source}", flat((200, 100, 50)), icc_profile=profile, lossless=True)
    for target in EXTENSIONS:
        written = copy(f"in.{source}", f"out.{target}", "--quality 100")
        assert profile_of(written) == profile
        assert difference(load(written), (200, 100, 50)) <= 2


@pytest.mark.parametrize("extension", ["png", "jpg", "tif"])
def test_gray_keeps_its_gray_profile(extension):
    written = copy(save("in.png", flat(100), icc_profile=LINEAR_GRAY), f"out.{extension}")
    assert Image.open(written).mode == "L"
    assert profile_of(written) == LINEAR_GRAY


def test_gray_profile_never_ends_up_on_rgb():
    save("srgb.png", flat(100), icc_profile=SRGB_GRAY)
    run("-i srgb.png -f sepia -o out.png")
    assert profile_of("out.png") is None

    save("linear.png", flat(55), icc_profile=LINEAR_GRAY)
    profile = profile_of(copy("linear.png", "out.webp", "--lossless"))
    assert profile[16:20] == b"RGB "
    shown = ImageCms.profileToProfile(
        Image.open("out.webp"), io.BytesIO(profile), ImageCms.createProfile("sRGB")
    )
    assert difference(shown, 128) <= 1


@pytest.mark.parametrize("profile", [LINEAR_GRAY, BLACK_ONLY_PRESS], ids=["gray", "cmyk"])
def test_profile_that_does_not_suit_its_file_is_dropped(profile):
    assert (
        profile_of(copy(save("in.jpg", flat((9, 99, 199)), icc_profile=profile), "o.png")) is None
    )


def test_further_inputs_are_converted_to_the_first_profile():
    save("plain.png", flat((1, 2, 3)))
    save("p3.png", flat((200, 100, 50)), icc_profile=DISPLAY_P3)
    run(f"-i plain.png -i p3.png {SHOW_SECOND_INPUT} -o out.png")
    assert difference(load("out.png"), (215, 93, 31)) <= 1
    assert profile_of("out.png") is None

    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    save("srgb.png", flat((215, 93, 31)), icc_profile=srgb)
    run(f"-i p3.png -i srgb.png {SHOW_SECOND_INPUT} -o out.png")
    assert difference(load("out.png"), (200, 100, 50)) <= 1
    assert profile_of("out.png") == DISPLAY_P3

    save("linear.png", flat((55, 255)), icc_profile=LINEAR_GRAY)
    run(f"-i plain.png -i linear.png {SHOW_SECOND_INPUT} -o out.png")
    assert difference(load("out.png"), 128) <= 1


@pytest.mark.parametrize("dtype, white", [(np.uint16, 65535), (np.float16, 1), (np.float32, 1)])
def test_deep_further_inputs_are_converted_with_their_alpha(dtype, white):
    values = (flat((200, 100, 50, 128)) / 255 * white).astype(dtype)
    tag = (34675, 7, len(DISPLAY_P3), DISPLAY_P3)
    tifffile.imwrite("p3.tif", values, photometric="rgb", extrasamples=[2], extratags=[tag])
    save("clear.png", flat((0, 0, 0, 0)))
    run(f"-i clear.png -i p3.tif {SHOW_SECOND_INPUT} -o out.png --depth 8")
    assert difference(load("out.png"), (215, 93, 31, 128)) <= 1


def test_untagged_colour_counts_as_srgb():
    save("plain.png", flat((215, 93, 31)))
    save("p3.png", flat((1, 2, 3)), icc_profile=DISPLAY_P3)
    run(f"-i p3.png -i plain.png {SHOW_SECOND_INPUT} -o out.png")
    assert difference(load("out.png"), (200, 100, 50)) <= 1


@pytest.mark.parametrize("name", ["lookup", "amatorka"])
def test_tables_are_not_converted(name):
    y, x = np.mgrid[:512, :512]
    identity = np.round(np.dstack([x % 64, y % 64, y // 64 * 8 + x // 64]) * 255 / 63)
    for own, tables in [(DISPLAY_P3, None), (None, DISPLAY_P3)]:
        save("in.png", flat((200, 100, 50)), icc_profile=own)
        save("table.png", identity, icc_profile=tables)
        run(f"-i in.png -i table.png -f {name} -o out.png")
        assert difference(load("out.png"), (200, 100, 50)) == 0


def test_untagged_gray_and_raw_inputs_are_not_converted():
    save("plain.png", flat(77))
    save("linear.png", flat(1), icc_profile=LINEAR_GRAY)
    save("p3.png", flat((200, 100, 50)), icc_profile=DISPLAY_P3)
    run(f"-i linear.png -i plain.png {SHOW_SECOND_INPUT} -o out.png")
    assert difference(load("out.png"), 77) == 0
    run(f"-i plain.png -i p3.png {SHOW_SECOND_INPUT} --alpha raw -o out.png")
    assert difference(load("out.png"), (200, 100, 50)) == 0


@pytest.mark.parametrize("name, options", [("in.jpg", {"quality": 100}), ("in.tif", {})])
def test_cmyk(name, options):
    save(name, flat((0, 255, 255, 55)), "CMYK", **options)
    assert difference(load(copy(name, "out.png")), (200, 0, 0)) <= 2

    save(name, flat((0, 255, 255, 55)), "CMYK", icc_profile=BLACK_ONLY_PRESS, **options)
    luminance = ((100 * 200 / 255 + 16) / 116) ** 3
    assert (
        difference(load(copy(name, "out.png")), 255 * (1.055 * luminance ** (1 / 2.4) - 0.055)) <= 2
    )
    assert profile_of("out.png") is None


def test_ycck_jpeg():
    # Pillow writes no YCCK: store its four numbers as CMYK, and change the Adobe marker's flag.
    ycc = Image.new("RGB", (1, 1), (0, 255, 255)).convert("YCbCr").getpixel((0, 0))
    save("in.jpg", 255 - flat((*ycc, 255 - 55)), "CMYK", quality=100)
    data = bytearray(Path("in.jpg").read_bytes())
    data[data.index(b"Adobe") + 11] = 2
    Path("in.jpg").write_bytes(data)
    assert difference(load(copy("in.jpg", "out.png")), (200, 0, 0)) <= 2


def test_16_bit_cmyk_tiff_with_alpha():
    values = np.tile(np.uint16([0, 65535, 32768, 13107, 1234]), (4, 4, 1))
    tifffile.imwrite(
        "in.tif",
        values,
        photometric="separated",
        planarconfig="contig",
        extrasamples=["unassalpha"],
    )
    assert difference(load_png(copy("in.tif", "out.png")), (52428, 0, 26214, 1234)) <= 1


def test_damaged_profile_that_is_needed_is_an_error():
    save("in.tif", flat((0, 0, 0, 0)), "CMYK", icc_profile=BLACK_ONLY_PRESS[:200])
    error = run("-i in.tif -f null -o out.png", status=1).stderr
    assert "in.tif" in error and "ICC profile" in error
