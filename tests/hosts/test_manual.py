"""The examples of docs/hosts.md. Where one would open a window, its frames go to a file."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from gst_support import Player
from hosts_support import BUILD, call, melt_frames
from manual import example

SET_UP = f"unset GST_PLUGIN_PATH FREI0R_PATH\n{example('docs/hosts.md', 'export ')}\n"


@pytest.fixture(autouse=True)
def files(own_folder):
    Path("build").symlink_to(BUILD)
    Path("look.txt").write_text("contrast")
    for name, level in [("in", 0x60), ("a", 0x20), ("b", 0xE0)]:
        source = f"color=0x{level:x}{level:x}{level:x}:s=32x16:d=2.2"
        call(f"ffmpeg -v error -f lavfi -i {source} {name}.mp4")


def run_with_plug_ins(command):
    assert "pixweld:" not in call("bash -ec", SET_UP + command)


def melted_levels(command):
    return np.frombuffer(melt_frames(command, SET_UP), np.uint8).reshape(-1, 16, 32, 4)[:, 8, 16, 0]


def middle_levels(path):
    command = ["ffmpeg", "-v", "error", "-i", path, "-vf", "crop=2:2", "-pix_fmt", "gray"]
    return np.frombuffer(subprocess.check_output([*command, "-f", "rawvideo", "-"]), np.uint8)[::4]


def contrast(level, factor):
    return pytest.approx(127.5 + (level - 127.5) * factor, abs=3)


def test_gstreamer_runs_a_graph():
    command = example("docs/hosts.md", "gst-launch").replace("testsrc", "testsrc num-buffers=1")
    run_with_plug_ins(
        command.replace("autovideosink", "video/x-raw,format=RGB ! filesink location=f")
    )
    picture = np.fromfile("f", np.uint8).reshape(240, 320, 3)
    assert picture[0, 0].max() < 50 < picture[120, 160].max()


def test_gstreamers_graph_is_changed_while_it_plays():
    with Player("null") as player:
        assert player.level(100) == 100
        exec(example("docs/hosts.md", "element.emit"), {"element": player.filter})
        assert [player.level(100) for _ in range(12)][-1] == 89


def test_ffmpeg_takes_a_graph():
    run_with_plug_ins(example("docs/hosts.md", "filter_params"))
    assert middle_levels("out.mp4")[0] == contrast(0x60, 1.2)


def test_ffmpeg_takes_a_file_and_a_control():
    run_with_plug_ins(example("docs/hosts.md", "0|0|0|look.txt"))
    assert middle_levels("out.mp4")[0] == contrast(0x60, 1.5)


def test_mlt_animates_a_control():
    levels = melted_levels(example("docs/hosts.md", "-attach"))
    assert levels[[0, 50]].tolist() == [contrast(0x60, 1), contrast(0x60, 2)]


def test_mlt_makes_a_transition():
    levels = melted_levels(example("docs/hosts.md", "-transition"))
    assert levels[[0, 25, 50]].tolist() == pytest.approx([0x20, 0x80, 0xE0], abs=3)
