"""Options, messages, exit statuses and the shapes of JSON."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from cli_support import (
    ROOT,
    difference,
    files_here,
    flat,
    gradient,
    load,
    noise,
    pixweld,
    run,
    save,
)
from PIL import Image

NO_DRIVER = {
    "vulkan": {"VK_ICD_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"},
    "cuda": {"CUDA_VISIBLE_DEVICES": ""},
    "opencl": {"OCL_ICD_VENDORS": "/nonexistent"},
    "gles": {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"},
    "gles30": {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"},
}


def ask(line, **options):
    return json.loads(pixweld(f"{line} --json", **options).stdout)


def test_version_and_help():
    assert re.fullmatch(r"pixweld \d+\.\d+\.\d+\n", pixweld("--version").stdout)
    for command in ("run", "filters", "devices", "explain", "bench", "graph"):
        assert command in pixweld("--help").stdout
        assert f"pixweld {command} [OPTIONS]" in pixweld(f"{command} --help").stdout


@pytest.mark.parametrize(
    "line, cause",
    [
        ("", "a command is needed"),
        ("rnu", "did you mean 'run'"),
        ("run -i in.png -f null -o out.png --bakend cpu", "did you mean '--backend'"),
        ("devices all", "unexpected argument 'all'"),
        ("run -i in.png -o out.png", "-f TEXT or -g FILE"),
        ("run -i in.png -f null -g graph.txt -o out.png", "-f TEXT or -g FILE"),
        ("run -i in.png -f null -f sepia -o out.png", "commas"),
        ("run -i in.png -f null -o", "--output"),
        ("run -i in.png -f null", "-o FILE"),
        ("run -f null -o out.png", "input 0 was not given"),
        ("run -i in.png -i in.png -f null -o out.png", "was given 2"),
        ("run -i in.png -f [0][1]add_blend -o out.png", "node 'add_blend'"),
        ("run -i in.png -f null -o a.png -o b.png", "has 1 output, but 2"),
        ("run -i in.png -f null -o out.bmp", "out.bmp: the extension"),
        ("run -i in.png -f null -o out.jpg --lossless", "JPEG cannot be"),
        ("run -i in.png -f null -o out.jpg --depth 16", "JPEG holds"),
        ("run -i in.png -f null -o out.jpg --quality 101", "1 to 100"),
        ("run -i in.png -f null -o out.png --threads -1", "--threads"),
        ("run -i in.png -f null -o out.png --alpha straight", "auto|raw"),
        ("run -i in.png -f null -o out.png --set contrast=2", "NODE.KEY=VALUE"),
        ("explain -f null", "--size"),
        ("explain -f null --size 0x8", "zero"),
        ("explain -f null --size 8x8x8", "WIDTHxHEIGHT"),
        ("explain -f null --size 99999999999x8", "WIDTHxHEIGHT"),
        ("explain -f null --size 8x8 --size 9x9", "takes 1 input"),
        ("explain -f null --size 8x8 --format rgbx", "rgbx"),
        ("explain -f null --size 8x8 --json --dot", "excludes"),
        ("bench -f null --size 8x8 --runs 0", "--runs"),
    ],
)
def test_wrong_usage(line, cause):
    save("in.png", flat(100))
    done = pixweld(line, status=2)
    assert cause in done.stderr and done.stdout == ""
    assert files_here() == ["in.png"]


@pytest.mark.parametrize(
    "line, causes",
    [
        ("-f contrsat", ["contrsat", "did you mean 'contrast'"]),
        ("-f contrast=contrst=2", ["contrst", "did you mean 'contrast'"]),
        ("-f contrast@c --set d.contrast=2", ["--set", "'d'"]),
        ("-f contrast@c --set c.contrast=nan", ["--set", "contrast"]),
        ("-f null --backend vulcan", ["vulcan", "vulkan"]),
        ("-g missing.txt", ["missing.txt", "No such file"]),
        ("-g bad.txt", ["bad.txt", "sepai"]),
        ("-g in.png", ["in.png", "not graph text"]),
    ],
)
def test_failures_name_their_cause(line, causes):
    save("in.png", flat(100))
    Path("bad.txt").write_text("null,sepai\n")
    error = pixweld(f"run -i in.png -o out.png {line}", status=1).stderr
    assert all(cause in error for cause in causes), error


@pytest.mark.parametrize("form", ["", "--json"])
def test_printed_graph_loads_and_set_overrides_it(form):
    save("in.png", flat(100))
    Path("graph").write_text(pixweld(f"graph -f brightness@b --set b.brightness=0.2 {form}").stdout)
    assert Path("graph").read_text().startswith("{") == bool(form)
    run("-i in.png -g graph -o out.png")
    assert difference(load("out.png"), 151) == 0
    run("-i in.png -g graph --set b.brightness=-0.2 -o out.png")
    assert difference(load("out.png"), 49) == 0


def test_empty_graph_copies():
    save("in.png", flat((200, 100, 50, 3)))
    run("-i in.png -f '' -o out.png")
    assert difference(load("out.png"), (200, 100, 50, 3)) == 0


def test_disabled_branch_writes_nothing_and_says_so():
    save("in.png", flat(100))
    graph = "[0]sepia=enable_branch=false[a];[0]color_invert[b]"
    assert "a.png was not written" in run(f"-i in.png -f '{graph}' -o a.png -o b.png").stderr
    assert files_here() == ["b.png", "in.png"]
    assert difference(load("b.png"), 155) == 0


def test_raw_alpha_lets_a_clear_pixel_bleed():
    save("in.png", [[[255, 0, 0, 255], [0, 255, 0, 0]]])
    run("-i in.png -f gaussian_blur -o out.png")
    assert load("out.png")[..., 1].max() == 0
    run("-i in.png -f gaussian_blur -o out.png --alpha raw")
    assert load("out.png")[..., 1].min() > 0


def test_timings_and_results_without_an_image():
    save("in.png", flat(100))
    report = run("-i in.png -f sepia -o out.png --timings").stderr
    assert all(word in report for word in ("decode", "upload", "passes", "readback", "encode"))
    assert run("-i in.png -f sepia --results -").stdout == '{"frame": 0, "results": {}}\n'


def test_filters():
    filters = {entry["name"]: entry for entry in ask("filters")}

    def param(name, key):
        return next(p for p in filters[name]["params"] if p["name"] == key)

    assert filters["add_blend"]["inputs"] == 2 and filters["add_blend"]["params"] == []
    assert param("contrast", "contrast").items() >= {"type": "float", "range": [0, 4]}.items()
    assert param("vignette", "vignette_start")["default"] == 0.3
    assert param("vignette", "vignette_center")["default"] == [0.5, 0.5]
    assert param("color_matrix", "color_matrix")["default"] == np.eye(4).tolist()
    assert param("tone_curve", "red_control_points")["default"] == [[0, 0], [0.5, 0.5], [1, 1]]
    assert param("skin_tone", "upper_skin_tone_color")["default"] == "green"
    assert param("skin_tone", "upper_skin_tone_color")["values"] == ["green", "orange"]
    assert param("hsv_adjust", "set_hue")["default"] is None
    assert type(param("kernel_gaussian_blur", "blur_radius")["default"]) is int

    assert ask("filters vignette") == [filters["vignette"]]
    assert "vignette_start=0.3 " in pixweld("filters vignette").stdout
    assert set(filters) <= set(pixweld("filters").stdout.split())
    assert "did you mean 'vignette'" in pixweld("filters vignete", status=1).stderr


def test_devices():
    devices = ask("devices")
    assert {*NO_DRIVER, "cpu", "reference"} - {"cuda"} <= {device["backend"] for device in devices}
    text = pixweld("devices").stdout
    for device in devices:
        assert all(device[key] and device[key] in text for key in ("name", "driver")), device
        assert device["limits"] in text and (device["limits"] or device["kind"] == "cpu"), device


@pytest.mark.parametrize("backend", NO_DRIVER)
def test_without_a_driver(backend):
    env = NO_DRIVER[backend]
    assert backend not in {device["backend"] for device in ask("devices", env=env)}
    assert re.search(rf"{backend} +missing: \w", pixweld("devices", env=env).stdout)
    save("in.png", flat(100))
    line = "run -i in.png -f color_invert -o out.png"
    assert "driver" in pixweld(f"{line} --backend {backend}", status=1, env=env).stderr
    assert files_here() == ["in.png"]
    pixweld(line, env=env)
    assert difference(load("out.png"), 155) == 0


def test_explain():
    line = "explain -f contrast=1.2,sepia,vignette --size 640x480 --backend vulkan"
    assert len(ask(line)["passes"]) == 1
    assert len(ask(f"{line} --no-fusion")["passes"]) == 3
    assert "sepia" in pixweld(line).stdout
    assert pixweld(f"{line} --dot").stdout.startswith("digraph")
    assert "void main" in pixweld(f"{line} --source").stdout


def test_explain_takes_shapes_from_options_or_files():
    text = pixweld("explain -f [0][1]add_blend --size 64x48 --size 33x17 --format bgr16").stdout
    assert "64x48" in text and f"input 1 (bgr16, {33 * 17 * 6} bytes)" in text
    save("in.png", noise(17, 33))
    text = pixweld("explain -f sepia -i in.png").stdout
    assert "33x17" in text and "gray8" in text


@pytest.mark.parametrize("backend", ["cpu", "vulkan"])
def test_bench(backend, tmp_path):
    line = f"bench -f sepia --size 200x100 --runs 5 --backend {backend}"
    cache = {"PIXWELD_CACHE_DIR": str(tmp_path / "cache")}
    report = ask(line, env=cache)
    assert report["device"] in {device["name"] for device in ask("devices")}
    assert report["bytes"] == 2 * 200 * 100 * 4 and report["runs"] == 5
    assert report["compile_ms"] > 0 and report["reference"]["max_levels"] <= 1
    for key in ("kernel_ms", "round_trip_ms", "round_trip_pageable_ms", "copy_ms"):
        assert 0 < report["spread"][key]["p10"] <= report[key] <= report["spread"][key]["p90"]
    assert (report["copy_kernel_ms"] is None) == (backend == "cpu")
    assert report["copy_ms"] == min(report["copy_api_ms"], report["copy_kernel_ms"] or np.inf)
    assert not report["compile_cached"] and not report["exceeds_cache"]
    assert "ms, from the cache" in pixweld(line, env=cache).stdout


def test_bench_times_every_filter_and_names_those_it_cannot():
    reports = ask("bench --every-filter --family color --size 2x2 --runs 1 --backend cpu")
    names = {path.stem for path in (ROOT / "filters/color").iterdir()}
    assert {report["filter"] for report in reports} == names
    timed = [report for report in reports if "refusal" not in report]
    ratios = [report["kernel_to_copy"] for report in timed]
    assert ratios == sorted(ratios, reverse=True) and len(timed) > 30
    assert all(report["round_trip_ms"] is None for report in timed)
    assert "512x512" in next(r["refusal"] for r in reports if r["filter"] == "lookup")
    assert "takes no -f" in pixweld("bench --every-filter -f null --size 2x2", status=2).stderr


def test_bench_rotates_through_four_caches():
    report = ask("bench -f [0][1]add_blend --size 640x480 --format rgba16 --runs 1 --backend cpu")
    assert report["bytes"] == 3 * 640 * 480 * 8
    assert report["exceeds_cache"] and report["rotated_frames"] * report["bytes"] > 4 * 64 * 2**20


@pytest.mark.parametrize("pixel_format", ["rgba8", "bgr8_planar"])
def test_bench_tiles_its_input_and_saves_the_result(pixel_format):
    save("in.png", noise(30, 50, 3))
    line = "bench -f color_invert -i in.png --size 120x20 --runs 1 --backend cpu -o out.png"
    pixweld(f"{line} --format {pixel_format}")
    assert np.array_equal(load("out.png"), 255 - np.tile(load("in.png"), (1, 3, 1))[:20, :120])


def test_bench_content_is_seeded_and_like_a_photograph():
    for name in ("a.png", "b.png"):
        pixweld(f"bench -f null --size 200x100 --runs 1 --backend cpu -o {name}")
    picture = load("a.png")
    assert np.array_equal(picture, load("b.png"))
    assert 0.5 < np.abs(np.diff(picture, axis=1)).mean() < picture.std(axis=(0, 1)).min() / 3


def shift_hue(rgb, degrees):
    """In float64, through HSV."""
    red, green, blue = np.moveaxis(rgb.astype(float), -1, 0)
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    safe = np.where(chroma > 0, chroma, 1)
    hue = np.select(
        [value == red, value == green],
        [(green - blue) / safe, 2 + (blue - red) / safe],
        4 + (red - green) / safe,
    )
    places = ((n + hue + degrees / 60) % 6 for n in (5, 3, 1))
    return np.dstack([value - chroma * np.clip(np.minimum(k, 4 - k), 0, 1) for k in places])


def test_hue_of_a_large_photograph_is_within_one_level_of_float64():
    colours = np.kron(noise(49, 126, 3) // 2, np.ones((40, 32, 1), np.uint8))
    save("photo.jpg", colours + gradient(1960, 4032) // 2)
    # The model is slow, so it gets each colour once.
    codes = np.asarray(Image.open("photo.jpg").convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
    places = np.zeros(2**24, np.int32)
    places[codes] = 1
    present = np.flatnonzero(places).astype("<u4")
    places[present] = np.arange(len(present))
    wanted = shift_hue(present.view(np.uint8).reshape(1, -1, 4)[..., :3], 40)[0]
    wanted = wanted.astype(np.float32).take(places[codes], axis=0)
    for backend in ("vulkan", "cpu"):
        pixweld(f"run -i photo.jpg -f hsv_adjust=hue_shift=40 -o out.png --backend {backend}")
        got = np.asarray(Image.open("out.png"))
        assert got.shape == (1960, 4032, 3)
        assert np.abs(got - wanted).max() <= 1, backend
