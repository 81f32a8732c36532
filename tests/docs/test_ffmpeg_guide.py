"""docs/ffmpeg.md, against FFmpeg itself."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from cli_support import load, run, save
from manual import example, text_of
from samples import TEXTS, photograph, shell
from video_support import ffmpeg, levels_of, needs_ffmpeg, probe, rgb_frames, write_y4m

PAGE = text_of("docs/ffmpeg.md")


def rows_under(heading):
    table = PAGE.split(heading + "\n")[1].split("\n\n")[0].splitlines()[1:]
    cells = (re.split(r"(?<!\\)\|", line)[1:-1] for line in table)
    return [[cell.strip().replace("\\|", "|") for cell in row] for row in cells]


FILTERS = [
    (theirs.strip("`"), ours.strip("`"), bound)
    for theirs, ours, _, bound in rows_under("| FFmpeg | pixweld | Note | Within |")
]


@pytest.fixture(scope="module")
def by_ffmpeg(tmp_path_factory):
    """A folder with the inputs and each row's picture, from one start of FFmpeg."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("ffmpeg"))
        save("0.png", photograph(96, 64))
        save("1.png", photograph(96, 64)[::-1, ::-1])
        Path("film.cube").write_text(TEXTS["film.cube"])
        line = "-i 0.png -i 1.png"
        for index, (theirs, _, _) in enumerate(FILTERS):
            labelled = theirs if theirs.startswith("[") else "[0]" + theirs
            graph = f"sws_flags=bicubic+accurate_rnd+full_chroma_int;{labelled}[o{index}]"
            line += f" -filter_complex {shlex.quote(graph)} -map [o{index}] -pix_fmt rgb24"
            line += f" row{index}.png"
        ffmpeg(line)
    return folder


@pytest.mark.parametrize("index", range(len(FILTERS)), ids=[row[0] for row in FILTERS])
def test_a_filter_is_within_its_bound(by_ffmpeg, index):
    _, ours, bound = FILTERS[index]
    inputs = "-i 0.png -i 1.png" if "[1]" in ours else "-i 0.png"
    run(inputs, "-f", ours, "-o", Path("out.png").resolve(), cwd=by_ffmpeg)
    got, wanted, source = map(load, ["out.png", by_ffmpeg / f"row{index}.png", by_ffmpeg / "0.png"])
    measure, most = np.mean if bound.startswith("Mean") else np.max, int(bound.split()[-1])
    assert got.shape == wanted.shape
    assert measure(np.abs(got - wanted)) <= most
    assert source.shape != wanted.shape or measure(np.abs(source - wanted)) > 2 * most


def test_keyframes_stand_for_a_span_of_time():
    write_y4m("in.y4m", [16] * 10, rate=1)
    run("-i in.y4m -o out.y4m -f", "color_invert=" + re.search(r"`(enable=false@.*?)`", PAGE)[1])
    assert levels_of("out.y4m") == [16] * 5 + [235] * 3 + [16] * 2


def assert_same_sound(path):
    assert ffmpeg(f"-i {path} -f s16le -") == ffmpeg("-i in.mp4 -f s16le -")


@needs_ffmpeg
@pytest.mark.usefixtures("samples")
def test_the_two_commands_make_the_same_video():
    shell(example("docs/ffmpeg.md", "by-ffmpeg.mp4"))
    shell(example("docs/ffmpeg.md", "by-pixweld.mp4"))
    theirs, ours = (
        rgb_frames(f"by-{who}.mp4", 32, 24).astype(int) for who in ("ffmpeg", "pixweld")
    )
    assert np.abs(ours - theirs).mean() < 12  # Each has been through a lossy encoder.
    assert_same_sound("by-pixweld.mp4")


@pytest.mark.usefixtures("samples")
def test_pixweld_stands_in_a_pipe():
    shell(example("docs/ffmpeg.md", "piped.mp4"))
    assert probe("piped.mp4")["times"] == probe("in.mp4")["times"]
    inverse = 255 - rgb_frames("in.mp4", 64, 48).astype(int)
    assert np.abs(rgb_frames("piped.mp4", 64, 48) - inverse).mean() < 12
    assert_same_sound("piped.mp4")
