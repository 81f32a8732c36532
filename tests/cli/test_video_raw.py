"""Raw frames and Y4M, and video to and from stills. None of it needs FFmpeg's libraries."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cli_support import BINARY, difference, files_here, flat, load, load_png, noise, save
from video_support import (
    LIBRARIES,
    assert_same_frames,
    ending,
    lavfi,
    levels_of,
    pipe,
    probe,
    run,
    started,
    write_y4m,
)

# Bytes in a 5x3 frame, whose chroma is rounded up.
FRAME_BYTES = {"i420": 27, "yv12": 27, "nv21": 27, "yuv422p": 33, "rgb8": 45}


@pytest.mark.parametrize("name", FRAME_BYTES)
def test_raw_frames_come_out_as_they_went_in(name):
    data = noise(3 * FRAME_BYTES[name]).tobytes()
    Path("in.yuv").write_bytes(data)
    run(f"-i in.yuv --size 5x3 --format {name} -f null -o out.raw")
    assert Path("out.raw").read_bytes() == data
    assert pipe(f"-i - --size 5x3 --format {name} -f '' -o -", data) == data


@pytest.mark.parametrize(
    ("options", "color"),
    [
        ("--format nv12", (204, 94, 44)),
        ("--format nv21", (60, 132, 226)),
        ("--format i420 --matrix bt709", (214, 101, 41)),
        ("--format i420 --matrix bt2020 --range full", (197, 97, 49)),
    ],
)
def test_a_raw_frame_becomes_a_still(options, color):
    Path("in.yuv").write_bytes(bytes([120, 120, 120, 120, 90, 180]))
    assert run(f"-i in.yuv --size 2x2 {options} -f '' -o out.png").stderr == ""
    assert difference(load("out.png"), flat(color, 2, 2)) <= 1


def test_ten_bits_become_a_deep_still():
    Path("in.p010").write_bytes(np.uint16([4096, 32128, 60160, 60160, 32768, 32768]).tobytes())
    run("-i in.p010 --size 2x2 -f '' -o out.png")
    assert difference(load_png("out.png")[..., 0], [[0, 32768], [65535, 65535]]) <= 7


@pytest.mark.parametrize(
    ("options", "wanted"), [("", (81, 90, 240)), ("--output-matrix bt709", (63, 102, 240))]
)
def test_a_still_becomes_raw_frames(options, wanted):
    save("red.png", flat((255, 0, 0), 2, 2))
    run(f"-i red.png -f '' {options} --duration 0.3 --rate 10 -o out.nv12")
    assert difference(list(Path("out.nv12").read_bytes()), ([wanted[0]] * 3 + [*wanted]) * 3) <= 1


def test_written_p010_has_six_zero_low_bits():
    luma = [64, 502, 940, 333]
    Path("in.yuv").write_bytes(np.uint16([*luma, 512, 512]).tobytes())
    run("-i in.yuv --size 2x2 --format yuv420p10 -f color_invert,color_invert -o out.p010")
    assert np.fromfile("out.p010", np.uint16).tolist() == [4096, 32128, 60160, 21312, 32768, 32768]
    run("-f '' -o noise.p010 -i", save("noise.png", noise(8, 8, 3)))
    assert not (np.fromfile("noise.p010", np.uint16) & 63).any()


def test_the_name_of_raw_frames_does_not_lie():
    save("red.png", flat((255, 0, 0), 2, 2))
    for output, words in {
        "out.yuv": "ask for an output format",
        "out.nv12 --output-format yuv420p": "its name says nv12",
        "out.nv12 --output-format p010": "its name says nv12",
        "out.rgb --output-format bgr8": "its name says rgb",
    }.items():
        assert words in run(f"-i red.png -f '' -o {output}", status=1).stderr
    assert files_here() == ["red.png"]
    run("-i red.png -f '' -o out.yuv --output-format yuv420p")
    assert list(Path("out.yuv").read_bytes()) == [81] * 4 + [90, 240]
    run("-i red.png -f '' -o out.rgb --output-format rgb16")
    assert np.fromfile("out.rgb", np.uint16).tolist() == [65535, 0, 0] * 4
    run("-i red.png -f '' -o out.y4m")
    assert b" C444 " in Path("out.y4m").read_bytes()


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_a_descriptor_is_written_only_if_it_is_a_pipe(name):
    write_y4m("in.y4m", [100])
    os.symlink("/dev/stdout", "link")
    line = f"-i in.y4m -f null --output-container y4m -o {name}"
    assert pipe(line, b"").startswith(b"YUV4MPEG2")
    Path("log").write_text("old")
    with open("log", "a") as log, started(line, stdout=log) as process:
        assert "use - for standard output" in ending(process, 1)
    assert Path("log").read_text() == "old"


def test_video_goes_to_a_sequence_and_back():
    write_y4m("in.y4m", [16, 126, 235])
    run("-i in.y4m -f '' -o f_%02d.png")
    assert [load(f"f_0{i}.png")[0, 0, 0] for i in range(3)] == [0, 128, 255]
    run("-i f_%02d.png --rate 30000/1001 -f '' -o out.y4m")
    assert levels_of("out.y4m") == [16, 126, 235]
    assert b" F30000:1001 " in Path("out.y4m").read_bytes()


def test_one_still_takes_the_first_frame_and_says_so():
    write_y4m("in.y4m", [16, 126, 235])
    assert "only the first frame" in run("-i in.y4m -f '' -o out.png").stderr
    assert load("out.png")[0, 0, 0] == 0
    assert run("-i in.y4m --start 0.04 -f '' -o out.png").stderr == ""
    assert load("out.png")[0, 0, 0] == 128


@pytest.mark.parametrize(
    "options",
    [
        "-pix_fmt yuv420p -color_range pc -chroma_sample_location topleft",
        "-pix_fmt yuv422p10 -color_range tv -strict -1",
        "-pix_fmt gray -color_range pc",
    ],
)
def test_y4m_keeps_its_pixels_and_tags(options):
    lavfi("testsrc2=s=18x10:r=30000/1001:d=0.1,setsar=64/45", f"{options} in.y4m")
    Path("out.y4m").write_bytes(pipe("-i - -f null -o -", Path("in.y4m").read_bytes()))
    assert_same_frames("out.y4m", "in.y4m")
    assert probe("out.y4m")["video"] == probe("in.y4m")["video"]


def test_start_duration_and_rate_choose_the_frames_that_arithmetic_says():
    random = np.random.default_rng(5)
    write_y4m("in.y4m", range(100, 140), rate=10)
    for _ in range(6):
        first, count, fps = (int(n) for n in random.integers((0, 1, 1), (20, 20, 31)))
        part = f"--start {first / 10} --duration {count / 10}"
        run(f"-i in.y4m {part} --output-rate {fps} -f '' -o o.y4m")
        ticks = range(-(-count * fps // 10))
        assert levels_of("o.y4m") == [100 + first + tick * 10 // fps for tick in ticks]


def test_times_count_from_a_start_that_lies_between_two_frames():
    write_y4m("base.y4m", [50] * 10, rate=10)
    write_y4m("top.y4m", range(100, 150), rate=50)
    run("-i base.y4m -i top.y4m --start 0.13 -f [0][1]normal_blend -o out.y4m")
    assert levels_of("out.y4m") == [100 + 5 * frame for frame in range(2, 10)]
    run("-i base.y4m --start 0.13 -f '' -o out.mkv")
    assert probe("out.mkv")["times"][:2] == [0.07, 0.17]


def test_a_sequence_counts_from_the_start_as_a_video_does():
    write_y4m("base.y4m", [50] * 10, rate=10)
    write_y4m("top.y4m", range(100, 150), rate=50)
    run("-i base.y4m -f '' -o base%d.png")
    run("-i base%d.png --rate 10 -i top.y4m --start 0.13 -f [0][1]normal_blend -o out.y4m")
    assert levels_of("out.y4m") == [100 + 5 * frame for frame in range(2, 10)]
    run("-i base%d.png --rate 10 --start 0.13 -f '' -o out.mkv")
    assert probe("out.mkv")["times"][:2] == [0.07, 0.17]


def test_an_input_that_ends_before_the_start_is_named():
    write_y4m("long.y4m", [50] * 3, rate=1)
    write_y4m("short.y4m", [50], rate=1)
    errors = run("-i long.y4m -i short.y4m -f hstack --start 2 -o out.y4m", status=1).stderr
    assert "short.y4m: there is no frame after --start" in errors


def test_the_first_input_names_the_outputs():
    os.mkdir("in")
    write_y4m("in/a.b.y4m", [100])
    run("-i in/a.b.y4m -f '[0]null[a];[0]null[b]' -o {name}-new.y4m -o {name}_%d.png")
    assert files_here() == ["a.b-new.y4m", "a.b_0.png", "in/a.b.y4m"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("-i in.y4m -o out.y4m --size 8x8", "filter scale"),
        ("-i in.y4m -o out.y4m --format nv12", "use --output-format"),
        ("-i in.y4m -o out.y4m --rate 5", "use --output-rate"),
        ("-i in.y4m -o out.y4m --mjpeg", "for cameras"),
        ("-i in.png -o out.y4m --start 1", "for videos and sequences"),
        ("-i in.png -o out.y4m --drop yes", "for videos"),
        ("-i in.png -o out.y4m --transfer pq", "no input is one"),
        ("-i in.png -o out.png --rate 5", "no input or output is one"),
        ("-i in.y4m -o out.png --codec ffv1", "no output is one"),
        ("-i in.y4m -o out.png --bitrate 5", "no output is one"),
        ("-i in.y4m -o out.png --output-option a=b", "no output is one"),
        ("-i in.y4m -o out%d.png --output-container nut", "no output is one"),
    ],
)
def test_an_option_that_nothing_can_use_is_refused(line, words):
    write_y4m("in.y4m", [100])
    save("in.png", flat((1, 2, 3)))
    errors = run(f"-f '' {line}", status=2).stderr
    assert words in errors and line.split()[4] in errors
    assert files_here() == ["in.png", "in.y4m"]


def test_inputs_are_paired_by_time_and_the_last_frame_is_held():
    write_y4m("base.y4m", [50] * 25)
    write_y4m("top.y4m", range(100, 105), rate=10)
    run("-i base.y4m -i top.y4m -f [0][1]normal_blend -o out.y4m")
    assert levels_of("out.y4m") == [100 + n for n in [0, 0, 0, 1, 1, 2, 2, 2, 3, 3] + [4] * 15]


def test_a_still_is_held_behind_a_video_or_over_it():
    write_y4m("in.y4m", [100, 110, 120])
    save("white.png", flat((255, 255, 255), 16, 16))
    run("-i white.png -i in.y4m -f [0][1]multiply_blend -o behind.y4m")
    run("-i in.y4m -i white.png -f [0][1]multiply_blend -o over.y4m")
    assert levels_of("behind.y4m") == levels_of("over.y4m") == [100, 110, 120]
    assert b" C420mpeg2 " in Path("behind.y4m").read_bytes()


def test_each_output_and_the_results_get_every_frame():
    write_y4m("in.y4m", [16, 235])
    graph = "[0]null[a];[0]color_invert[b]"
    run(f"-i in.y4m -f '{graph}' -o a.y4m -o b.y4m")
    assert (levels_of("a.y4m"), levels_of("b.y4m")) == ([16, 235], [235, 16])
    lines = run("-i in.y4m -f luminosity@mean --results -").stdout.splitlines()
    means = [next(iter(json.loads(line)["results"]["mean"].values())) for line in lines]
    assert difference(means, [0, 1]) < 0.001


@pytest.mark.parametrize(
    ("content", "options", "status", "words"),
    [
        (bytes(30), "--size 5x3 --format i420", 1, "not a whole number of 5x3"),
        (bytes(27), "--format i420", 2, "--size WxH"),
        (b"", "--size 5x3 --format i420", 1, "there is no frame"),
        (bytes(27), "--size 5x3 --format i420 --start 1", 1, "no frame after --start"),
        (b"YUV4MPEG2 W999999 H999999\n", "", 1, "pixels"),
        (b"YUV4MPEG2 W2 Hx\n", "", 1, "damaged at 'Hx'"),
        (b"YUV4MPEG2 W2 H2 C411\n", "", 1, "'411' is not supported"),
        (b"YUV4MPEG2 W2 H2\nFRAME\n123456FRAME\n123", "", 1, "stopped after 1 frame (0.04 s)"),
        (b"YUV4MPEG2 W2 H2\nFRAME\n123456EMARF\n123456", "", 1, "frame 1 does not start"),
        (b"YUV4MPEG2 W2 H2\nFRAME\n123456", "--output-format nv12", 1, "Y4M cannot hold nv12"),
        (b"YUV4MPEG2 W2 H2\nFRAME\n123456", "--output-rate 0", 2, "--output-rate: '0'"),
        (b"YUV4MPEG2 W2 H2\nFRAME\n123456", "--start nan", 2, "not a time"),
        (b"YUV4MPEG2 W2 H2\nFRAME\n123456", "--depth 16", 2, "--output-format"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(content, options, status, words):
    Path("in.yuv").write_bytes(content)
    Path("out.y4m").write_text("old")
    assert words in run(f"-i in.yuv {options} -f '' -o out.y4m", status=status).stderr
    assert files_here() == ["in.yuv", "out.y4m"]
    assert Path("out.y4m").read_text() == "old"


def test_an_option_for_video_is_refused_for_stills():
    save("in.png", flat((1, 2, 3)))
    assert (
        "--output-rate is for video"
        in run("-i in.png --output-rate 5 -f '' -o out.png", status=2).stderr
    )


def test_a_named_pipe_is_read():
    write_y4m("in.y4m", [100, 110])
    os.mkfifo("pipe")
    with started("-i pipe -f '' -o out.y4m") as process:
        Path("pipe").write_bytes(Path("in.y4m").read_bytes())
        ending(process)
    assert levels_of("out.y4m") == [100, 110]


def test_only_other_video_needs_ffmpeg():
    assert "libav" not in subprocess.check_output(["ldd", BINARY], text=True)
    shutil.copy(LIBRARIES / "libpixweld_media.so.0", ".")
    without_module = {"LD_LIBRARY_PATH": str(Path.cwd())}
    write_y4m("in.y4m", [100])
    run("-i in.y4m -f '' -o out.y4m", env=without_module)
    assert levels_of("out.y4m") == [100]
    done = run("-i in.y4m -f '' -o out.mp4", env=without_module, status=1)
    assert "out.mp4: video other than raw frames and Y4M needs FFmpeg" in done.stderr


def test_keyframes_follow_the_video_even_behind_a_still():
    write_y4m("in.y4m", [235] * 5, rate=2)
    save("white.png", flat((255, 255, 255), 16, 16))
    graph = "[0][1]multiply_blend,brightness=0@0s linear -1@2s"
    run(f"-i white.png -i in.y4m -f '{graph}' -o out.y4m")
    assert difference(levels_of("out.y4m"), np.linspace(235, 16, 5)) <= 0.5


def test_keyframes_compile_nothing_in_mid_stream():
    write_y4m("in.y4m", [235] * 3, rate=1)
    kernels = []
    for seconds in (1, 3):
        graph = "color_invert=amount=1@0s linear 0@2s"
        log = run(f"-i in.y4m --duration {seconds} -f '{graph}' -vv -o out.y4m").stderr
        kernels.append(log.count(" a kernel of "))
    assert kernels[0] == kernels[1] > 0
    assert difference(levels_of("out.y4m"), [16, 125.5, 235]) <= 0.5


def test_keyframes_can_change_the_size():
    write_y4m("in.y4m", [235] * 3, rate=1)
    run("-i in.y4m -f 'scale=4@0s linear 8@2s' -o %d.png")
    assert [load(f"{i}.png").shape[1] for i in range(3)] == [4, 6, 8]


def test_grey_keeps_its_limited_range_and_can_be_coloured():
    Path("in.y4m").write_bytes(
        b"YUV4MPEG2 W2 H2 Cmono XCOLORRANGE=LIMITED\nFRAME\n\x10\x7e\xeb\xeb"
    )
    run("-i in.y4m -f '' -o out.png")
    assert load("out.png")[..., 0].tolist() == [[0, 128], [255, 255]]
    Path("in.y4m").write_bytes(b"YUV4MPEG2 W1 H1 Cmono\nFRAME\n\xff")
    run("-i in.y4m -f false_color -o out.y4m")
    assert difference(list(Path("out.y4m").read_bytes()[-3:]), (81, 90, 240)) <= 1


def test_results_past_what_is_held_in_memory_are_whole():
    write_y4m("in.y4m", [16, 235] * 500, width=2, height=2)
    run("-i in.y4m -f histogram@h=rgb:1 --results out.jsonl")
    lines = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert Path("out.jsonl").stat().st_size > 1.5 * 2**20
    assert [line["frame"] for line in lines] == list(range(1000))
    assert [line["results"]["h"]["histogram"][0][0] for line in lines] == [4, 0] * 500
    assert files_here() == ["in.y4m", "out.jsonl"]
