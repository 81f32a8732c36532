"""The parts of <pixweld/media.h> that the command line does not reach."""

import subprocess
from ctypes import byref, c_void_p

import numpy as np
import pytest
import tifffile
from cli_support import difference, files_here, load, load_png, noise
from media_support import (
    ABGR,
    BGR,
    ERROR_ARGUMENT,
    ERROR_FRAME,
    F16,
    LIBRARY,
    PLANAR,
    RGBA,
    U8,
    frame_of,
)
from PIL import Image, ImageOps


def write(media, path, frame):
    assert media.pxw_image_write(path.encode(), byref(frame), None) == 0, media.pxw_last_error()
    return path


def test_only_pxw_symbols_are_exported():
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY]
    symbols = subprocess.check_output(command, text=True).split()
    assert "pxw_image_read" in symbols
    assert [symbol for symbol in symbols if not symbol.startswith("pxw_")] == []


def test_channel_orders_planes_and_strides(media):
    strided = noise(9, 20, 4)[::-1, 2:15:2]
    assert np.array_equal(
        load(write(media, "a.png", frame_of(ABGR | U8, strided))), strided[..., ::-1]
    )
    planes = noise(3, 5, 7)
    frame = frame_of(BGR | U8 | PLANAR, *planes)
    assert np.array_equal(load(write(media, "b.png", frame)), np.dstack(planes[::-1]))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_frames_are_written_upright(media, orientation):
    values = noise(2, 3, 4)
    image = Image.fromarray(values)
    image.getexif()[274] = orientation
    write(media, "out.png", frame_of(RGBA | U8, values, orientation=orientation))
    assert np.array_equal(load("out.png"), ImageOps.exif_transpose(image))


def test_premultiplied_halves(media):
    values = np.float16([[[0.25, 2**-15, 3, 0.5], [0, 0, 0, 0], [-1, 0.5, np.inf, 1]]])
    frame = frame_of(RGBA | F16, values, alpha=1)
    assert np.array_equal(tifffile.imread(write(media, "out.tif", frame)), values)
    wanted = 65535 * np.array([[[0.5, 2**-14, 1, 0.5], [0, 0, 0, 0], [0, 0.5, 1, 1]]])
    assert difference(load_png(write(media, "out.png", frame)), wanted) <= 0.5


@pytest.mark.parametrize(
    "field, value, status, cause",
    [
        ("struct_size", 8, ERROR_ARGUMENT, b"struct_size"),
        ("width", 0, ERROR_FRAME, b"0x2"),
        ("width", 4, ERROR_FRAME, b"stride"),
        ("format", RGBA | U8 | PLANAR, ERROR_FRAME, b"plane 1"),
        ("orientation", 9, ERROR_FRAME, b"orientation"),
        ("memory", 1, ERROR_FRAME, b"host memory"),
    ],
)
def test_bad_frames(media, field, value, status, cause):
    values = noise(2, 3, 4)
    frame = frame_of(RGBA | U8, values)
    setattr(frame, field, value)
    assert media.pxw_image_write(b"out.png", byref(frame), None) == status
    assert media.pxw_last_error().startswith(b"out.png: ") and cause in media.pxw_last_error()
    assert files_here() == []


def test_null_pointers(media):
    assert media.pxw_image_read(None, None, byref(c_void_p())) == ERROR_ARGUMENT
    assert media.pxw_image_read(b"in.png", None, None) == ERROR_ARGUMENT
    assert media.pxw_image_write(b"out.png", None, None) == ERROR_ARGUMENT
    assert media.pxw_file_write(None, 1) == ERROR_ARGUMENT
    media.pxw_image_destroy(None)
    media.pxw_file_destroy(None)


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("file_create", [None] * 3),
        ("image_read", [None] * 2),
        ("image_decode", [None, None, None, 1, None]),
        ("image_convert", [None] * 3),
        ("image_encode", [None] * 3),
        ("image_writer_create", [None] * 3),
        ("image_writer_finish", [None]),
        ("source_open", [None]),
        ("sink_open", [None]),
    ],
)
def test_a_failure_leaves_a_null_handle(media, name, arguments):
    handle = c_void_p(1)
    assert getattr(media, f"pxw_{name}")(*arguments, byref(handle)) == ERROR_ARGUMENT
    assert handle.value is None
