"""A bad file is an error that names it, and never a crash."""

import random
import struct
import zlib
from pathlib import Path

import pytest
import tifffile
from cli_support import copy, files_here, gradient, load, noise, png_chunk, run, save, save_png
from icc_profiles import DISPLAY_P3
from PIL import Image

PICTURE = gradient(24, 40) + noise(24, 40, 3) // 8
EXIF = Image.Exif()
EXIF[274] = 6
TAGS = {"icc_profile": DISPLAY_P3, "exif": EXIF}
SAMPLES = {
    "tagged.png": lambda path: save(path, PICTURE, **TAGS),
    "interlaced.png": lambda path: save_png(path, PICTURE, greyscale=False, interlace=True),
    "baseline.jpg": lambda path: save(path, PICTURE, exif=EXIF),
    "progressive.jpg": lambda path: save(path, PICTURE, progressive=True),
    "cmyk.jpg": lambda path: save(path, noise(24, 40, 4), "CMYK"),
    "lossy.webp": lambda path: save(path, noise(24, 40, 4), **TAGS),
    "lossless.webp": lambda path: save(path, PICTURE, lossless=True),
    "plain.tif": lambda path: save(path, PICTURE[:4, :5]),
    "lzw.tif": lambda path: save(path, PICTURE, compression="tiff_lzw", icc_profile=DISPLAY_P3),
    "jpeg.tif": lambda path: save(path, PICTURE, compression="jpeg"),
    "palette.tif": lambda path: Image.fromarray(PICTURE).quantize(9).save(path),
    "tiled.tif": lambda path: tifffile.imwrite(path, PICTURE, tile=(16, 16), compression="zlib"),
}


def sample_bytes(name):
    SAMPLES[name](name)
    copy(name, "whole.png")
    return Path(name).read_bytes()


def run_batch(contents):
    """The errors by file name. Every file must give either an output or one error."""
    Path("out").mkdir()
    for name, data in contents.items():
        Path(name).write_bytes(data)
    done = run("-f '' --max-pixels 100000 -o out/{name}.png", *contents, status=1)
    *lines, summary = done.stderr.splitlines()
    # Damage to a TIFF's last link looks like a further page.
    lines = [line for line in lines if not line.endswith("only its first page or frame is read")]
    assert all(line.startswith("pixweld: error: ") for line in lines), done.stderr
    errors = dict(line.split(": ", 3)[2:] for line in lines)
    assert sorted([*errors, *(path.stem for path in Path("out").iterdir())]) == sorted(contents)
    assert f"of {len(contents)} files" in summary
    return errors


@pytest.mark.parametrize("name", SAMPLES)
def test_every_truncation_is_an_error(name):
    data = sample_bytes(name)
    lengths = {*range(40), *range(0, len(data), 13), *range(len(data) - 20, len(data))}
    contents = {f"cut{length}": data[:length] for length in sorted(lengths)}
    errors = run_batch(contents)
    assert errors.keys() == contents.keys()
    assert errors.pop("cut0") == "the file is empty"
    assert {cut: error for cut, error in errors.items() if "truncated" not in error} == {}


@pytest.mark.parametrize("name", SAMPLES)
def test_corruption_never_crashes(name):
    data = sample_bytes(name)
    dice = random.Random(name)
    contents = {}
    for case in range(200):
        broken = bytearray(data)
        for _ in range(dice.randint(1, 4)):
            near_an_end = dice.randrange(-200, 200) % len(data)
            place = dice.choice([near_an_end, dice.randrange(len(data))])
            broken[place] = dice.choice([0, 1, 127, 255, dice.randrange(256)])
        contents[f"case{case}"] = broken
    errors = run_batch(contents)
    if name.endswith(".png"):  # The only type with checksums throughout.
        assert errors.keys() == {case for case, broken in contents.items() if broken != data}


def test_jpeg_with_a_hole_in_its_scan_is_an_error():
    data = sample_bytes("baseline.jpg")
    Path("hole.jpg").write_bytes(data[:-150] + data[-2:])
    assert "hole.jpg: damaged JPEG" in run("-i hole.jpg -f '' -o out.png", status=1).stderr


def test_jpeg_with_padding_or_a_trailer_opens():
    data = sample_bytes("baseline.jpg")
    Path("padded.jpg").write_bytes(data[:-2] + bytes(100) + data[-2:] + b"a camera's own data")
    assert (load(copy("padded.jpg", "out.png")) == load("whole.png")).all()


def test_jpeg_with_endless_scans_is_refused():
    data = sample_bytes("progressive.jpg")
    start = data.index(b"\xff\xda")
    scan = bytearray(data[start : data.index(b"\xff\xc4", start)])
    scan[1 + scan[3]] = 0  # With no bits left for later, it may come again.
    Path("in.jpg").write_bytes(data[:start] + scan * 600 + b"\xff\xd9")
    assert "500 scans" in run("-i in.jpg -f '' -o out.png", status=1).stderr


def write_huge(extension):
    """A small file whose header claims 60000x60000."""
    path = Path(f"huge.{extension}")
    data = bytearray(Path(save(path, PICTURE)).read_bytes())
    if extension == "png":
        header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 60000, 60000, 8, 2, 0, 0, 0))
        data[8:] = header + png_chunk(b"IDAT", zlib.compress(bytes(99))) + png_chunk(b"IEND", b"")
    elif extension == "jpg":
        struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 60000, 60000)
    path.write_bytes(data)
    if extension == "tif":
        with tifffile.TiffFile(path, mode="r+b") as file:
            for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
                file.pages[0].tags[tag].overwrite(60000)
    return path


@pytest.mark.parametrize("extension", ["png", "jpg", "tif"])
def test_huge_header_is_refused(extension):
    error = run(f"-i {write_huge(extension)} -f '' -o out.png", status=1).stderr
    assert "60000x60000" in error and str(2**31) in error
    assert "--max-pixels" not in error  # No frame is larger, so it could not help.


@pytest.mark.parametrize("extension", ["png", "jpg", "webp", "tif"])
def test_max_pixels_is_the_exact_limit(extension):
    copy(save(f"in.{extension}", PICTURE), "out.png", "--max-pixels 960")
    assert "959" in run(f"-i in.{extension} -f '' -o out.png --max-pixels 959", status=1).stderr


def test_files_that_are_no_images():
    Path("text.png").write_text("This is not a picture.")
    Path("folder.png").mkdir()
    frames = [Image.fromarray(noise(8, 8, 3, seed=seed)) for seed in (1, 2)]
    frames[0].save("moving.webp", save_all=True, append_images=frames[1:])
    tifffile.imwrite("signed.tif", noise(8, 8).astype("int16"))
    before = files_here()
    for name, cause in {
        "missing.png": "No such file",
        "text.png": "not a PNG, JPEG, WebP or TIFF",
        "folder.png": "directory",
        "moving.webp": "animated",
        "signed.tif": "signed",
    }.items():
        error = run(f"-i {name} -f '' -o out.png", status=1).stderr
        assert error.startswith(f"pixweld: error: {name}: ") and cause in error
    assert files_here() == before
