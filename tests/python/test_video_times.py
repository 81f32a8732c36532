"""When written frames are shown, and the sound beside them, as ffprobe reads the file."""

import itertools
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from pixweld import Frame, Video, errors, write_video

NTSC = Fraction(30000, 1001)
UNEVEN = [0, 0.1, 0.2, 0.3, 0.32, 0.34, 0.36, 0.38]
GREY = np.full((16, 16, 3), 128, np.uint8)


def make(path, rate, seconds, more=""):
    sources = f"-f lavfi -i testsrc=d={seconds}:s=16x16:r={rate} -f lavfi -i sine=d={seconds}"
    arguments = f"ffmpeg -v error {sources} -pix_fmt yuv420p {more}"
    subprocess.run([*arguments.split(), path], check=True)
    return path


def probe(path, entries, *more):
    command = [
        "ffprobe",
        "-v",
        "error",
        *more,
        "-show_entries",
        entries,
        "-of",
        "default=nw=1:nk=1",
    ]
    return subprocess.check_output([*command, path], text=True).split()


def times_in(path, streams="v"):
    return sorted(map(float, probe(path, "packet=pts_time", "-select_streams", streams)))


def rate_of(path):
    return Fraction(probe(path, "stream=r_frame_rate", "-select_streams", "v")[0])


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    """10 frames a second, and then 50."""
    chosen = "-vf select=not(mod(n\\,5))+gte(n\\,15) -vsync vfr"
    path = make(tmp_path_factory.mktemp("times") / "uneven.mp4", 50, 0.4, chosen)
    assert times_in(path) == UNEVEN
    return path


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """Longer than the ten seconds for which FFmpeg holds pictures back to wait for sound."""
    return make(tmp_path_factory.mktemp("times") / "long.mkv", 2, 14, "-c:a flac")


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_frames_keep_their_times_counted_from_the_first(uneven, tmp_path, name):
    out, frames = tmp_path / name, list(Video(uneven))
    for given in Video(uneven), frames, [Frame(GREY, time=7 + time) for time in UNEVEN]:
        write_video(out, given)
        assert times_in(out) == UNEVEN
    write_video(out, [Frame(GREY, time=2, duration=0.1), GREY, Frame(GREY, time=2.13)])
    assert times_in(out) == [0, 0.1, 0.13]


def test_with_a_source_times_stay_those_of_its_sound(uneven, tmp_path):
    write_video(tmp_path / "out.mp4", list(Video(uneven))[2:], source=Video(uneven))
    assert times_in(tmp_path / "out.mp4") == UNEVEN[2:]


@pytest.mark.parametrize("rate", [10, NTSC, 100])
def test_a_frame_rate_spaces_any_frames_evenly(uneven, tmp_path, rate):
    write_video(tmp_path / "out.mp4", list(Video(uneven))[::-1], frame_rate=rate)
    assert times_in(tmp_path / "out.mp4") == [round(float(i / rate), 6) for i in range(8)]
    assert probe(tmp_path / "out.mp4", "stream=avg_frame_rate") == [
        "{}/{}".format(*rate.as_integer_ratio())
    ]


def test_a_time_that_does_not_rise_is_refused(uneven, tmp_path):
    frames = list(Video(uneven))
    for given in frames[::-1], frames * 2, [frames[0]] * 2:
        with pytest.raises(errors.FrameError, match="must rise.*frame_rate="):
            write_video(tmp_path / "out.mp4", given)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["mp4", "mkv"])
def test_a_constant_rate_stays_exact(tmp_path, kind):
    frames = list(Video(make(tmp_path / f"in.{kind}", NTSC, 1, "-an")))
    for ending in "mp4", "mkv", "avi", "y4m", "ts", "h264":
        write_video(tmp_path / f"out.{ending}", frames)
        assert rate_of(tmp_path / f"out.{ending}") == NTSC, ending


@pytest.mark.parametrize("name", ["out.avi", "out.y4m"])
def test_a_file_of_one_rate_warns_of_times_that_it_cannot_hold(tmp_path, name):
    with pytest.warns(RuntimeWarning, match="frame rate varies"):
        write_video(tmp_path / name, [Frame(GREY, time=time, duration=0.1) for time in UNEVEN])


def test_the_sound_is_kept_beside_frames_from_elsewhere(long, tmp_path):
    out = tmp_path / "out.mkv"
    for frames in Video(long), list(Video(long)), [GREY] * 28:
        write_video(out, frames, source=Video(long))
        assert times_in(out, "a") == times_in(long, "a")
        in_file_order = np.array(probe(out, "packet=pts_time"), float)
        assert (np.maximum.accumulate(in_file_order) - in_file_order).max() < 4


def test_the_sound_ends_near_the_last_frame(long, tmp_path):
    video = Video(long)
    for frames, source in (itertools.islice(video, 8), video), ([GREY] * 8, Video(long)):
        write_video(tmp_path / "out.mkv", frames, source=source)
        assert 3.9 < times_in(tmp_path / "out.mkv", "a")[-1] < 9


def test_a_source_that_cannot_give_its_sound_is_refused(long, tmp_path):
    read, closed, late = Video(long), Video(long), Video(long)
    next(read)
    closed.close()
    for source in read, closed:
        with pytest.raises(errors.ParameterError, match="open it again"):
            write_video(tmp_path / "out.mkv", [GREY], source=source)
    with pytest.raises(errors.ParameterError, match="open another"):
        write_video(tmp_path / "out.mkv", itertools.chain([GREY], late), source=late)
    assert list(tmp_path.iterdir()) == []
