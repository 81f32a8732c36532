"""A cross-built command line, under its emulator. $PIXWELD_COMMAND is a CMake list."""

import json
import os
import subprocess

import numpy as np
import pytest
from PIL import Image

COMMAND = os.environ["PIXWELD_COMMAND"].split(";")
BACKEND = "reference" if "vulkan" in os.environ["PIXWELD_TEST_WITHOUT"].split() else "vulkan"
IS_WINDOWS = COMMAND[-1].endswith(".exe")
# It holds every byte, and so those that text mode would change: 10, 13 and 26.
PIXELS = (
    np.random.default_rng(7).permutation(np.arange(768) % 256).astype(np.uint8).reshape(16, 16, 3)
)
ODD_NAMES = ["größe 写真 🎞", "100%", "it's,a=b"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    folder = tmp_path / "Ordner ü 写"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")  # Wine reads its arguments in the locale's encoding.
    Image.fromarray(PIXELS).save("in.png")


def pixweld(*arguments, status=0, **more):
    done = subprocess.run(
        [*COMMAND, *arguments], capture_output=True, timeout=300, check=False, **more
    )
    assert done.returncode == status, done.stderr
    return done


def run(*arguments, graph="color_invert", **more):
    return pixweld("run", "--backend", BACKEND, "-f", graph, *arguments, **more)


def pixels_of(path):
    return np.asarray(Image.open(path).convert("RGB"))


@pytest.mark.parametrize("name", ODD_NAMES)
def test_odd_names_are_kept(name):
    os.rename("in.png", f"{name}.png")
    run("-i", f"{name}.png", "-o", f"{name} 2.png")
    assert sorted(os.listdir()) == [f"{name} 2.png", f"{name}.png"]
    assert np.array_equal(pixels_of(f"{name} 2.png"), 255 - PIXELS)


def test_a_batch_keeps_odd_names_and_knows_them_again():
    os.mkdir("写真")
    for name in ODD_NAMES:
        Image.fromarray(PIXELS).save(f"写真/{name}.png")
    line = ("batch", "写真", "-f", "color_invert", "-o", "🎞", "--backend", BACKEND)
    pixweld(*line)
    for name in ODD_NAMES:
        assert np.array_equal(pixels_of(f"🎞/{name}.png"), 255 - PIXELS)
    assert b"3 skipped" in pixweld(*line).stderr


def test_a_shader_and_its_include_have_odd_names():
    os.mkdir("фильтры")
    with open("фильтры/写真.glsl", "w", newline="\r\n") as shader:
        shader.write('#include "ü.glsl"\nvec4 apply(vec4 c) { return turn(c); }\n')
    with open("фильтры/ü.glsl", "w") as included:
        included.write("vec4 turn(vec4 c) { return c.bgra; }\n")
    run("-i", "in.png", "-o", "out.png", graph="shader=file=фильтры/写真.glsl")
    assert np.array_equal(pixels_of("out.png"), PIXELS[..., ::-1])


def test_an_error_names_the_file_in_utf8():
    assert (
        "größe 写真.png: cannot read"
        in run("-i", "größe 写真.png", "-o", "a.png", status=1).stderr.decode()
    )


@pytest.mark.parametrize("extension", ["tif", "webp"])
def test_lossless_types_go_both_ways(extension):
    Image.fromarray(PIXELS).save(f"in.{extension}", lossless=True)
    run("-i", f"in.{extension}", "-o", f"out.{extension}", "--lossless")
    assert np.array_equal(pixels_of(f"out.{extension}"), 255 - PIXELS)


def test_jpeg_goes_both_ways():
    Image.new("RGB", (16, 16), (200, 200, 200)).save("in.jpg", quality=100)
    run("-i", "in.jpg", "-o", "out.jpg", "--quality", "100")
    assert (pixels_of("out.jpg") == 55).all()


@pytest.mark.parametrize("extension", ["png", "jpg"])
def test_a_damaged_file_is_an_error_and_spoils_nothing(extension):
    Image.fromarray(PIXELS).save(f"cut.{extension}")
    os.truncate(f"cut.{extension}", 200)
    assert (
        f"cut.{extension}".encode()
        in run("-i", f"cut.{extension}", "-o", "in.png", status=1).stderr
    )
    assert np.array_equal(pixels_of("in.png"), PIXELS)


def test_the_output_may_be_the_input():
    run("-i", "in.png", "-o", "./in.png")
    assert os.listdir() == ["in.png"]
    assert np.array_equal(pixels_of("in.png"), 255 - PIXELS)


RAW = ["--size", "16x16", "--format", "rgb8"]


def test_pipes_carry_bytes_as_they_are():
    piped = run("-i", "-", *RAW, "-o", "-", input=PIXELS.tobytes() * 200)
    assert piped.stdout == (255 - PIXELS).tobytes() * 200


def test_frames_past_4_gib_are_reached():
    skipped = (5 << 30) // (4096 * 4096)
    with open("long.gray", "wb") as sparse:
        sparse.seek(skipped * 4096 * 4096)
        sparse.write(bytes([77]) * (4096 * 4096))
    run(
        "-i",
        "long.gray",
        "--size",
        "4096x4096",
        "--rate",
        "1",
        "--start",
        str(skipped),
        "-o",
        "out.gray",
        graph="crop=w=1024:h=1024",
    )
    with open("out.gray", "rb") as result:
        assert result.read() == bytes([77]) * (1024 * 1024)


@pytest.mark.skipif("qemu-arm" not in COMMAND, reason="it would fit in 64 bits")
def test_a_frame_whose_size_wraps_32_bits_is_refused():
    huge = ["--size", "16384x16384", "--format", "rgba32f"]
    assert (
        b"larger than this process can address"
        in run("-i", "-", *huge, "-o", "-", input=bytes(99), status=1).stderr
    )


def sweep_brightness(*more):
    """The sheet, and its cells but for the original."""
    line = ("sheet", "-i", "in.png", "--sweep", "brightness=-0.2,0.2", "-o", "sheet.png", "--json")
    cells = json.loads(pixweld(*line, "--backend", BACKEND, *more).stdout)
    return pixels_of("sheet.png"), cells[1:]


def test_a_sheet_has_its_pictures():
    page, cells = sweep_brightness("--cell", "16", "--no-labels")
    for cell, added in zip(cells, (-51, 51), strict=True):
        x, y, width, height = cell["picture"]
        wanted = np.clip(PIXELS.astype(int) + added, 0, 255)
        assert np.array_equal(page[y : y + height, x : x + width], wanted)


@pytest.mark.skipif(not IS_WINDOWS, reason="the Arm libraries do not include Pango")
def test_a_sheet_has_its_labels():
    page, cells = sweep_brightness()
    signed, plain = (
        page[y + height :, x : x + width, 0] > 128
        for x, y, width, height in (cell["box"] for cell in cells)
    )
    assert 0 < plain.sum() < signed.sum() < signed.size / 20


def test_devices_are_listed_as_json():
    backends = {device["backend"] for device in json.loads(pixweld("devices", "--json").stdout)}
    assert backends >= {"vulkan", "reference"}


@pytest.mark.skipif(not IS_WINDOWS, reason="elsewhere the shell expands them")
def test_wildcards_are_expanded():
    os.rename("in.png", "写真.png")
    Image.fromarray(PIXELS).save("b.png")
    run("*.png", "-o", "{name}.tif")
    assert sorted(os.listdir()) == ["b.png", "b.tif", "写真.png", "写真.tif"]
