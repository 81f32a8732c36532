"""The examples of docs/video.md."""

import subprocess
from pathlib import Path

import numpy as np
from cli_support import difference, pixweld
from manual import example
from video_support import compile_program, ffmpeg, lavfi, needs_ffmpeg, probe, rgb_frames, size_of


def run_example(command):
    line = command.removeprefix("pixweld")
    assert pixweld(line if "--backend" in line else line + " --backend cpu").stderr == ""


@needs_ffmpeg
def test_a_graded_phone_clip_keeps_its_sound():
    lavfi("testsrc2=s=64x48:r=30:d=0.2", "-f lavfi -i sine=d=0.2 a.mp4")
    ffmpeg("-i a.mp4 -c copy -metadata:s:v rotate=270 phone.mp4")
    run_example(example("docs/video.md", "graded.mp4"))
    found = probe("graded.mp4")
    assert (size_of(found), found["times"]) == ((48, 64), probe("phone.mp4")["times"])
    assert ffmpeg("-i graded.mp4 -f s16le -") == ffmpeg("-i phone.mp4 -f s16le -")
    graded = rgb_frames("graded.mp4", 48, 64)
    assert graded[:, 0, 0].mean() < rgb_frames("phone.mp4", 48, 64)[:, 0, 0].mean() / 2


@needs_ffmpeg
def test_a_green_screen_is_replaced():
    lavfi("color=0x20c030:s=192x96:d=0.12,drawbox=64:16:64:64:0xc08060:fill", "speaker.mp4")
    lavfi("color=0x3050c0:s=96x48:r=10:d=0.1", "beach.mp4")
    run_example(example("docs/video.md", "keyed.mp4"))
    frames = rgb_frames("keyed.mp4", 192, 96)
    assert len(frames) == 3
    assert difference(frames[:, 48, 96], (0xC0, 0x80, 0x60)) <= 8
    assert difference(frames[:, 48, 8], (0x30, 0x50, 0xC0)) <= 8


def test_two_fisheye_frames_become_a_panorama():
    for name, yvu in [("front.yuv", (120, 180, 90)), ("back.yuv", (80, 100, 160))]:
        Path(name).write_bytes(bytes(yvu[:1]) * 960 * 960 + bytes(yvu[1:]) * 480 * 480)
    run_example(example("docs/video.md", "panorama.yuv"))
    data = np.fromfile("panorama.yuv", np.uint8).reshape(960 * 3 // 2, 1920)
    luma, chroma = data[480], data[960 + 240]
    assert difference([luma[960], *chroma[960:962]], (120, 180, 90)) <= 1
    assert difference([luma[10], *chroma[10:12]], (80, 100, 160)) <= 1


@needs_ffmpeg
def test_the_program_copies_a_video():
    Path("copy.c").write_text(example("docs/video.md", "pxw_sink_open"))
    compile_program("copy.c", "copy")
    lavfi("testsrc2=s=64x48:d=0.2", "-f lavfi -i sine=d=0.2 in.mp4")
    subprocess.run(["./copy"], check=True)
    found = probe("out.mkv")
    assert [stream["codec_name"] for stream in found["streams"]] == ["h264", "aac"]
    assert len(found["pictures"]) == 5
