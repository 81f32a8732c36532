import pickle
import subprocess
from fractions import Fraction

import numpy as np
import pixweld
import pytest
from pixweld import Frame, errors


def ffmpeg(arguments, *rest):
    return subprocess.check_output(["ffmpeg", "-v", "error", *arguments.split(), *rest])


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "clip.mkv"
    sources = "-f lavfi -i testsrc=d=0.5:s=34x18:r=20 -f lavfi -i sine=d=0.5"
    ffmpeg(f"{sources} -pix_fmt yuv420p -colorspace bt709 -c:v ffv1 -c:a flac", path)
    return path


def raw_frames(path):
    return ffmpeg("-i", path, "-f", "rawvideo", "-")


def bt709_to_rgb(y, u, v):
    y, u, v = (y - 16) / 219, (u - 128) / 224, (v - 128) / 224
    return 255 * np.array([y + 1.5748 * v, y - 0.18732 * u - 0.46812 * v, y + 1.8556 * u])


def flat_planes():
    return [
        np.full(size, code, np.uint8)
        for size, code in (((4, 6), 120), ((2, 3), 100), ((2, 3), 150))
    ]


def forms_of_one_colour():
    y, u, v = flat_planes()
    pairs = np.dstack([u, v])
    yield "i420", (y, u, v)
    yield "i420", (y, pairs[..., 0], pairs[..., 1])
    yield "i420", np.concatenate([y, u, v], None).reshape(6, 6)
    yield "nv12", [y, pairs]
    yield "nv12", np.concatenate([y, pairs], None).reshape(6, 6)
    yield "nv21", np.pad(np.concatenate([y, pairs[..., ::-1]], None).reshape(6, 6), 1)[1:-1, 1:-1]
    yield "p010", (y.astype(np.uint16) << 8, pairs.astype(np.uint16) << 8)
    yield "yuyv", np.tile(np.uint8([120, 100, 120, 150]), (4, 3)).reshape(4, 6, 2)


@pytest.mark.parametrize(("format", "data"), forms_of_one_colour())
def test_yuv_in_any_form_has_the_standards_colour(format, data):
    frame = pickle.loads(pickle.dumps(Frame(data, format, matrix="bt709", time=Fraction(1, 3))))
    for made in frame.to("rgb"), Frame(data, format, **frame.tags).to("rgb"):
        assert (made.width, made.height, made.format, made.time) == (6, 4, "rgb8", Fraction(1, 3))
        np.testing.assert_allclose(np.asarray(made)[3, 5], bt709_to_rgb(120, 100, 150), atol=0.6)


def test_rgb_becomes_yuv_in_the_callers_planes(graph):
    given = np.full((4, 6, 3), bt709_to_rgb(120, 100, 150) / 255, np.float32)
    out = Frame([np.zeros_like(plane) for plane in flat_planes()], "i420", matrix="bt709")
    graph("null")(given, out=out, layout="hwc")
    for made, wanted in zip(out.data, flat_planes(), strict=True):
        np.testing.assert_array_equal(made, wanted)


@pytest.mark.parametrize(
    ("data", "format", "tags", "words"),
    [
        (flat_planes()[:2], "i420", {}, "3 planes"),
        (flat_planes()[:2], "nv12", {}, r"plane 1.*\(2, 3, 2\)"),
        (flat_planes(), "yuv420p10", {}, "uint16"),
        (np.zeros((7, 6), np.uint8), "nv12", {}, "tuple of planes"),
        (np.zeros((7, 6, 3), np.uint8), "rgba", {}, "not one rgba"),
        (flat_planes(), "i420", {"matrix": "709"}, "bt709"),
        (flat_planes(), "i420", {"colour": "red"}, "primaries"),
    ],
)
def test_a_frame_that_does_not_add_up_says_why(data, format, tags, words):
    with pytest.raises(errors.FrameError, match=words):
        Frame(data, format, **tags)


def test_video_gives_what_ffmpeg_decodes(clip):
    frames = list(pixweld.Video(clip))
    assert [frame.time for frame in frames] == [Fraction(i, 20) for i in range(10)]
    assert frames[0].tags["matrix"] == "bt709"
    assert b"".join(p.tobytes() for frame in frames for p in frame.data) == raw_frames(clip)


def test_a_filtered_video_keeps_its_sound_and_times(graph, clip, tmp_path):
    out, video = tmp_path / "out.mkv", pixweld.Video(clip)
    frames = map(graph("crop=w=32:h=16:x=2:y=0"), video)
    assert pixweld.write_video(out, frames, source=video, codec="ffv1") == 10
    assert raw_frames(out) == ffmpeg("-i", clip, "-vf", "crop=32:16:2:0", "-f", "rawvideo", "-")
    assert ffmpeg("-i", out, "-f", "s16le", "-") == ffmpeg("-i", clip, "-f", "s16le", "-")
    assert pixweld.Video(out).frame_rate == 20


def test_max_pixels_is_the_largest_frame_that_is_read(clip):
    assert next(pixweld.Video(clip, max_pixels=34 * 18)).width == 34
    with pytest.raises(errors.LimitError, match="34x18"):
        pixweld.Video(clip, max_pixels=34 * 18 - 1)


def test_arrays_become_a_video(tmp_path):
    colour = np.full((16, 16, 3), [200, 100, 50], np.uint8)
    pixweld.write_video(tmp_path / "flat.mp4", [colour] * 3, frame_rate=Fraction(30000, 1001))
    decoded = ffmpeg("-i", tmp_path / "flat.mp4", "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    np.testing.assert_allclose(
        np.frombuffer(decoded, np.uint8).reshape(3, 16, 16, 3), [colour] * 3, atol=3
    )
    assert pixweld.Video(tmp_path / "flat.mp4").frame_rate == Fraction(30000, 1001)


def test_a_failure_leaves_no_file_and_a_closed_video_ends(clip, tmp_path):
    with pixweld.Video(clip) as video:
        first = next(video)
    assert list(video) == []
    with pytest.raises(errors.Error, match="34x18"):
        pixweld.write_video(tmp_path / "out.mkv", [first, np.zeros((8, 8, 3), np.uint8)])
    with pytest.raises(errors.FrameError, match="no frames"):
        pixweld.write_video(tmp_path / "out.mkv", [])
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(OSError, match="absent.mp4"):
        pixweld.Video(tmp_path / "absent.mp4")
