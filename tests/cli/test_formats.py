"""What each type of file holds comes through."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import tifffile
from cli_support import (
    copy,
    difference,
    flat,
    gradient,
    load,
    load_png,
    noise,
    run,
    save,
    save_png,
)
from PIL import Image

UPRIGHT = [
    "123/456",
    "321/654",
    "654/321",
    "456/123",
    "14/25/36",
    "41/52/63",
    "63/52/41",
    "36/25/14",
]


def blocks(rows):
    """Each digit as an 8x8 block of grey, which JPEG keeps."""
    digits = np.array([[int(digit) for digit in row] for row in rows.split("/")])
    return np.kron(40 * digits, np.ones((8, 8), int))


@pytest.mark.parametrize("extension", ["png", "jpg", "webp", "tif"])
def test_orientation_is_applied_and_not_passed_on(extension):
    for tag in range(1, 9):
        exif = Image.Exif()
        exif[274] = tag
        save(f"in{tag}.{extension}", blocks("123/456"), exif=exif, lossless=True)
    run(f"-f '' -i in%d.{extension} -o out%d.tif")
    for tag, rows in enumerate(UPRIGHT, 1):
        with tifffile.TiffFile(f"out{tag}.tif") as file:
            assert "Orientation" not in file.pages[0].tags
            got = np.atleast_3d(file.asarray())[..., 0]
        assert got.shape == blocks(rows).shape
        assert difference(got, blocks(rows)) <= 1
    with Image.open(copy(f"in6.{extension}", f"out.{extension}")) as image:
        assert image.size == (16, 24)
        assert image.getexif().get(274, 1) == 1


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_png_keeps_its_channels_and_depth(channels, dtype, interlace):
    values = noise(9, 13, channels, dtype=dtype)
    kind = {"greyscale": channels < 3, "alpha": channels % 2 == 0, "bitdepth": 8 * values.itemsize}
    save_png("in.png", values, interlace=interlace, **kind)
    assert np.array_equal(load_png(copy("in.png", "out.png")), values)


def test_depth_is_scaled_and_not_clipped():
    values = [0, 255, 4660, 32768, 65535]
    save_png("in.png", [values], greyscale=True, bitdepth=16)
    assert tifffile.imread(copy("in.png", "out.tif")).ravel().tolist() == values
    eight = [0, 1, 18, 128, 255]
    assert load_png(copy("in.png", "8.png", "--depth 8")).ravel().tolist() == eight
    assert load(copy("in.png", "8.webp", "--lossless"))[0, :, 0].tolist() == eight
    assert load_png(copy("8.png", "16.png", "--depth 16")).ravel().tolist() == [
        257 * v for v in eight
    ]


def test_png_palette_and_transparent_colours():
    save_png("palette.png", [[0, 1, 2]], palette=[(255, 0, 0, 0), (0, 255, 0, 128), (0, 0, 255)])
    assert load(copy("palette.png", "out.png")).tolist() == [
        [[255, 0, 0, 0], [0, 255, 0, 128], [0, 0, 255, 255]]
    ]
    save_png("2-bit.png", [[0, 1, 2, 3]], greyscale=True, bitdepth=2)
    assert load(copy("2-bit.png", "out.png")).tolist() == [[0, 85, 170, 255]]
    save_png("alpha.png", [[[100, 50]]], greyscale=True, alpha=True)
    assert load(copy("alpha.png", "out.webp", "--lossless")).tolist() == [[[100, 100, 100, 50]]]
    save_png("key.png", [[4660, 4661]], greyscale=True, bitdepth=16, transparent=4660)
    assert load(copy("key.png", "out.png", "--depth 8")).tolist() == [[[18, 0], [18, 255]]]


@pytest.mark.parametrize("extension", ["png", "webp", "tiff"])
def test_nearly_clear_pixels_keep_their_colour(extension):
    values = [[[200, 100, 50, 3], [10, 20, 30, 0], [1, 2, 3, 255]]]
    there = copy(save("in.png", values), f"there.{extension}", "--lossless")
    assert load(there).tolist() == values
    assert load(copy(there, "back.png")).tolist() == values


@pytest.mark.parametrize(
    "options", [{"subsampling": 0}, {"subsampling": 1}, {"subsampling": 2, "progressive": True}]
)
def test_jpeg_decodes_as_libjpeg_does(options):
    save("in.jpg", noise(37, 53, 3), **options)
    assert np.array_equal(load(copy("in.jpg", "out.png")), load("in.jpg"))


def test_lossy_webp_decodes_as_libwebp_does():
    save("in.webp", noise(37, 53, 4))
    assert np.array_equal(load(copy("in.webp", "out.png")), load("in.webp"))


@pytest.mark.parametrize("extension", ["jpg", "webp"])
def test_quality_trades_size_for_error(extension):
    source = save("in.png", gradient(64, 96))
    low = copy(source, f"low.{extension}", "--quality 10")
    high = copy(source, f"high.{extension}", "--quality 98")
    assert Path(low).stat().st_size < Path(high).stat().st_size
    assert difference(load(high), load(source)) <= 6 < difference(load(low), load(source))


def test_effort_shrinks_a_png_without_changing_it():
    source = save("in.png", np.tile(noise(8, 8, 3), (12, 12, 1)))
    fast, small = copy(source, "fast.png"), copy(source, "small.png", "--effort 9")
    assert Path(small).stat().st_size < Path(fast).stat().st_size
    assert np.array_equal(load(small), load(source))


def test_type_is_read_by_content_and_written_by_extension():
    shutil.move(save("in.png", gradient(8, 8)), "really_a_png.jpg")
    for name, kind in {"a.PNG": "PNG", "a.JpEg": "JPEG", "a.WEBP": "WEBP", "a.TIF": "TIFF"}.items():
        with Image.open(copy("really_a_png.jpg", name)) as image:
            assert (image.format, image.mode) == (kind, "RGB")


@pytest.mark.parametrize(
    "options",
    [
        {"rowsperstrip": 5, "byteorder": ">"},
        {"tile": (16, 16), "compression": "zlib"},
        {"planarconfig": "separate", "rowsperstrip": 7},
        {"planarconfig": "separate", "tile": (16, 32), "bigtiff": True},
    ],
)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float16, np.float32])
def test_tiff_layouts_and_sample_types(dtype, options):
    if np.issubdtype(dtype, np.integer):
        values = noise(21, 37, 4, dtype=dtype)
    else:
        values = (noise(21, 37, 4) / [20, 255, -90, 255]).astype(dtype)
    stored = np.moveaxis(values, 2, 0) if "planarconfig" in options else values
    tifffile.imwrite("in.tif", stored, photometric="rgb", extrasamples=["unassalpha"], **options)
    got = tifffile.imread(copy("in.tif", "out.tif"))
    assert got.dtype == dtype
    assert np.array_equal(got, values)


@pytest.mark.parametrize(
    "mode, compression",
    [("1", "group4"), ("L", "packbits"), ("LA", "tiff_lzw"), ("P", "raw"), ("RGB", "jpeg")],
)
def test_tiff_modes_and_compressions(mode, compression):
    Image.fromarray(noise(19, 29, 3)).convert(mode).save("in.tif", compression=compression)
    got = Image.open(copy("in.tif", "out.png"))
    assert np.array_equal(got.convert("RGBA"), Image.open("in.tif").convert("RGBA"))


@pytest.mark.parametrize("compression", ["tiff_lzw", "jpeg"])
def test_ycbcr_tiff(compression):
    options = {"quality": 100} if compression == "jpeg" else {}
    ycbcr = Image.fromarray(gradient(32, 48)).convert("YCbCr")
    ycbcr.save("in.tif", compression=compression, **options)
    assert difference(load(copy("in.tif", "out.png")), gradient(32, 48)) <= 5


def test_tiff_white_is_zero_doubles_and_spare_channels():
    tifffile.imwrite("white.tif", np.uint8([[0, 55, 255]]), photometric="miniswhite")
    assert load(copy("white.tif", "out.png")).tolist() == [[255, 200, 0]]
    tifffile.imwrite("double.tif", np.float64([[-1, 0.25, 7]]))
    assert tifffile.imread(copy("double.tif", "out.tif")).tolist() == [[-1, 0.25, 7]]
    assert load_png(copy("double.tif", "out.png")).ravel().tolist() == [0, 16384, 65535]
    values = noise(6, 7, 4)
    tifffile.imwrite("spare.tif", values, photometric="rgb", extrasamples=["unspecified"])
    assert np.array_equal(load(copy("spare.tif", "out.png")), values[..., :3])


def test_associated_alpha():
    values = flat((100, 50, 25, 128))
    tifffile.imwrite("in.tif", values, photometric="rgb", extrasamples=["assocalpha"])
    assert difference(load(copy("in.tif", "out.png")), (199.2, 99.6, 49.8, 128)) <= 0.5
    assert np.array_equal(load(copy("in.tif", "out.png", "--alpha raw")), values)
    for options in ("", "--alpha raw"):
        with tifffile.TiffFile(copy("in.tif", "out.tif", options)) as file:
            assert file.pages[0].extrasamples == (tifffile.EXTRASAMPLE.ASSOCALPHA,)
            assert np.array_equal(file.asarray(), values)


def test_alpha_and_colour_are_added_only_when_the_result_has_them():
    save("gray.png", noise(8, 8))
    save("opaque.png", flat((1, 2, 3, 255)))
    for source, graph, mode in [
        ("gray.png", "color_invert", "L"),
        ("gray.png", "sepia", "RGB"),
        ("gray.png", "opacity=0.5", "LA"),
        ("opaque.png", "saturation=0", "RGBA"),
    ]:
        run(f"-i {source} -f {graph} -o out.png")
        assert Image.open("out.png").mode == mode
    assert Image.open(copy("gray.png", "out.jpg")).mode == "L"


def test_jpeg_is_flattened_over_white_with_a_warning():
    save("in.png", flat((200, 0, 100, 51)))
    warning = run("-i in.png -f '' -o out.jpg --quality 100").stderr
    assert "warning: out.jpg" in warning and "white" in warning
    assert difference(load("out.jpg"), (244, 204, 224)) <= 2


@pytest.mark.parametrize("extension, most", [("webp", 16383), ("jpg", 65500)])
def test_size_limits_of_the_types(extension, most):
    assert load(copy(save("in.png", flat(9, 1, most)), f"fits.{extension}")).shape[1] == most
    save("in.png", flat(9, 1, most + 1))
    error = run(f"-i in.png -f '' -o out.{extension}", status=1).stderr
    assert f"out.{extension}" in error and str(most) in error
    assert not Path(f"out.{extension}").exists()
