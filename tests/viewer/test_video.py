"""Playing, pausing and seeking, and a camera."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from leases import holding_up_readers
from pictures import GAIN, assert_near, load, pixweld
from PIL import Image

FRAMES, RATE = 50, 25


def level_of(frame):
    return 20 + 4 * frame


@pytest.fixture(autouse=True)
def clip(folder_with_photo):
    """Each frame is a flat grey that tells its number."""
    frames = b"".join(bytes([level_of(i)]) * (64 * 48 * 3) for i in range(FRAMES))
    command = f"ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 64x48 -r {RATE} -i - -f lavfi "
    command += f"-i sine=d={FRAMES / RATE} -c:v libx264rgb -qp 0 -g 10 clip.mp4"
    subprocess.run(command.split(), input=frames, check=True)


def output_of(command):
    return subprocess.check_output(command.split())


def grey(viewer):
    x, y = viewer.place("picture")
    return viewer.screenshot()[y, x, 0]


def assert_playing(viewer):
    seen = set()
    viewer.until(lambda: seen.add(grey(viewer)) or len(seen) > 3, "new frames")


def test_play_pause_seek_and_step(view):
    viewer = view("color_invert", inputs=["clip.mp4"])
    assert_playing(viewer)
    viewer.click("play")
    assert viewer.text("play").startswith("Play")

    def assert_at(frame):
        assert viewer.text("time") == f"0:{frame / RATE:05.2f} / 0:02.00"
        assert grey(viewer) == 255 - level_of(frame)

    viewer.press("Home")
    assert_at(0)
    viewer.click(viewer.place("seek", 34 / FRAMES))
    assert_at(34)
    viewer.press("Right")
    assert_at(35)
    viewer.click("step_back", times=3)
    assert_at(32)
    viewer.click("step_on", times=5)
    assert_at(37)
    viewer.click(viewer.place("seek", 1))
    assert_at(49)
    viewer.press("space")
    viewer.until(lambda: grey(viewer) > 255 - level_of(40), "the video to start again")


@pytest.mark.parametrize(
    ("name", "options"),
    [("long_sound.mkv", "-c:v copy -af apad=pad_dur=1"), ("plain.y4m", "-pix_fmt yuv444p")],
)
def test_seeking_ends_on_the_last_frame_and_steps_skip_none(view, name, options):
    output_of(f"ffmpeg -v error -i clip.mp4 {options} {name}")
    viewer = view(inputs=[name])
    viewer.press("space", "Home")
    viewer.click(viewer.place("seek", 1))
    for frame in (49, 48, 47):
        assert_near(grey(viewer), level_of(frame))
        viewer.press("Left")


def test_seeks_and_steps_cross_the_gaps_of_a_rate_that_varies(view):
    kept = r"select=lt(n\,5)+eq(n\,20)+gt(n\,45)"
    output_of(f"ffmpeg -v error -i clip.mp4 -vf {kept} -vsync vfr -c:v ffv1 gaps.mkv")
    viewer = view(inputs=["gaps.mkv"])
    viewer.press("space", "Home")
    viewer.click(viewer.place("seek", 40 / FRAMES))
    assert grey(viewer) == level_of(20), "it is still being shown at that time"
    for key, frame in [("Right", 46), ("Left", 20), ("Left", 4), ("Left", 3)]:
        viewer.press(key)
        assert grey(viewer) == level_of(frame)


def test_a_video_is_exported_whole_or_as_one_frame(view):
    viewer = view("color_invert", inputs=["clip.mp4"])
    viewer.press("space", "Home")
    viewer.press("Right")
    viewer.export("frame.png")
    assert_near(load("frame.png"), np.full((48, 64, 3), 255 - level_of(1)), 0)

    viewer.export("whole.mp4")
    assert not viewer.has("warning")
    decoded = output_of("ffmpeg -v error -i whole.mp4 -f rawvideo -pix_fmt rgb24 -")
    frames = np.frombuffer(decoded, np.uint8).reshape(FRAMES, -1)
    assert_near(frames.mean(axis=1), 255 - level_of(np.arange(FRAMES)), 2)
    streams = output_of("ffprobe -v error -show_entries stream=codec_type -of csv=p=0 whole.mp4")
    assert streams.split() == [b"video", b"audio"]


def test_raw_frames_take_their_shape_from_options(view):
    output_of("ffmpeg -v error -i clip.mp4 -pix_fmt nv12 -f rawvideo clip.yuv")
    viewer = view("", "--size", "64x48", "--format", "nv12", "--rate", "12.5", inputs=["clip.yuv"])
    viewer.press("space", "Home", "Right")
    assert viewer.text("time") == "0:00.08 / 0:04.00"
    assert_near(grey(viewer), level_of(1))
    viewer.export("out.y4m")
    assert Path("out.y4m").read_bytes().startswith(b"YUV4MPEG2 W64 H48 F25:2 ")

    viewer.drop("clip.mp4")  # Which has a shape of its own.
    viewer.export("other.y4m")
    assert Path("other.y4m").read_bytes().startswith(b"YUV4MPEG2 W64 H48 F25:1 ")


def test_the_old_graph_plays_and_its_sliders_work_while_a_new_one_compiles(view):
    Path("gain.glsl").write_text(GAIN)
    viewer = view("shader=gain.glsl:gain=1", inputs=["clip.mp4"])
    with holding_up_readers("gain.glsl") as is_reader_waiting:
        viewer.waits_for_work = False
        viewer.add("color invert")
        viewer.until(lambda: is_reader_waiting() and viewer.has("compiling"), "the compile")
        assert_playing(viewer)
        viewer.click(viewer.place("node/shader", 0.5, 0.2))
        viewer.press("space", "Home")
        viewer.slide("gain", 1)
        viewer.until(lambda: grey(viewer) == 2 * level_of(0), "the slider's effect")
        assert viewer.has("compiling")
    viewer.waits_for_work = True
    viewer.settle()
    assert grey(viewer) == 255 - 2 * level_of(0)


def test_an_export_is_cancelled_and_leaves_the_old_file(view):
    Path("out.mp4").write_text("earlier work")
    viewer = view("color_invert", inputs=["clip.mp4", "photo.png"])
    viewer.drag("outlet//1", "node/color_invert")
    with holding_up_readers("photo.png") as is_reader_waiting:
        viewer.waits_for_work = False
        viewer.export("out.mp4")
        viewer.click("answer/Replace")
        viewer.until(is_reader_waiting, "the export")
        viewer.press("ctrl+q")
        assert viewer.text("dialog") == "An export is still running"
        viewer.click("cancel")
        viewer.waits_for_work = True
        viewer.click("cancel_export")
    assert viewer.text("notice") == "The export was cancelled"
    assert Path("out.mp4").read_text() == "earlier work"
    assert set(os.listdir()) == {".report.json", "photo.png", "clip.mp4", "out.mp4"}


def test_keyframes_follow_the_time_and_survive_saving(view):
    graph = "brightness=0@0s linear -0.4@2s"
    viewer = view(graph, inputs=["clip.mp4"])
    viewer.press("space", "Home")
    viewer.click(viewer.place("seek", 25 / FRAMES))
    assert grey(viewer) == level_of(25) - 51
    viewer.save("look.txt")
    assert pixweld("graph", "-g", "look.txt").stdout == pixweld("graph", "-f", graph).stdout != ""


@pytest.fixture
def with_camera():
    source = Path(__file__).parents[1] / "cli/fake_camera.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", "camera.so"], check=True)
    Path("dev").mkdir()
    Path("dev/video0").touch()
    return {"inputs": ["camera"], "environment": {"LD_PRELOAD": "./camera.so"}}


def test_a_camera_is_asked_for_mjpeg(view, with_camera):
    Image.new("RGB", (64, 32), (50, 100, 200)).save("MJPG-64x32", "JPEG", quality=100)
    viewer = view("", "--mjpeg", "--size", "64x32", **with_camera)
    assert_near(viewer.picture(), np.full((32, 64, 3), (50, 100, 200)))


def test_a_camera_is_live(view, with_camera):
    def show_camera(luma):
        Path("next").write_bytes(bytes([luma, 128]) * (32 * 16))
        Path("next").replace("YUYV-32x16")

    show_camera(16)
    viewer = view("color_invert", **with_camera)
    assert grey(viewer) == 255
    assert "Live" in viewer.text("time")
    assert not viewer.has("seek")
    show_camera(235)
    viewer.until(lambda: grey(viewer) == 0, "the camera's new picture")
    viewer.export("snap")
    assert_near(load("snap.png"), np.zeros((16, 32, 3)), 0)
