"""Filters that remember earlier frames, over sequences."""

import subprocess

import numpy as np
import pytest
from harness import RAW, Refusal
from model import clamp
from pictures import assert_near, flat, noise, premultiply, row, unpremultiply
from temporal_models import change, distance, motion, running_averages

TEMPORAL = ["buffer", "low_pass", "high_pass", "motion_detector"]


def clip(length, size=(13, 6), translucent=True):
    return [noise(*size, seed, translucent) for seed in range(length)]


def play(device, name, frames, **settings):
    for number, frame in enumerate(frames):
        yield device.run(name, frame, goes_on=number > 0, **settings)


def with_averages(frames, strength):
    images = [premultiply(frame / 255) for frame in frames]
    return zip(images, running_averages(images, strength), strict=True)


@pytest.mark.parametrize("delay", [1, 2, 5])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_buffer_delays_exactly(device, delay, dtype):
    frames = [frame.astype(dtype) for frame in clip(13)]
    for t, got in enumerate(play(device, "buffer", frames, buffer_size=delay, dtype=dtype)):
        assert np.array_equal(got, frames[t - delay if t >= delay else t]), t


@pytest.mark.parametrize("strength", [0, 0.5, 0.9, 1])
def test_low_pass(device, strength):
    frames = clip(8)
    results = play(device, "low_pass", frames, filter_strength=strength)
    for got, (_, average) in zip(results, with_averages(frames, strength), strict=True):
        assert_near(premultiply(got), average, tolerance=1e-5)


def test_high_pass(device):
    frames = clip(8)
    results = play(device, "high_pass", frames, filter_strength=0.7)
    for got, pair in zip(results, with_averages(frames, 0.7), strict=True):
        want = premultiply(clamp(unpremultiply(change(*pair))))
        assert_near(premultiply(got), want, tolerance=1e-4)


def test_motion_detector(device):
    frames = clip(8)
    results = play(device, "motion_detector", frames, low_pass_filter_strength=0.4)
    for got, pair in zip(results, with_averages(frames, 0.4), strict=True):
        assert np.abs(distance(*pair) - 0.2).min() > 3e-5, "a pixel lies on the threshold"
        want = motion(*pair)
        assert_near(got, want, tolerance=1e-4)
        moved = want[want[..., 3] > 0]
        centroid, intensity = device.results["motion_centroid"], device.results["motion_intensity"]
        assert_near(centroid[0], moved[:, :2].mean(axis=0), tolerance=1e-5)
        assert intensity.item() == pytest.approx(want[..., 3].mean())


def test_one_moving_pixel_is_found_and_none_has_no_centroid(device):
    frame = flat(100, 60, 0)
    device.run("motion_detector", frame)
    assert device.results["motion_centroid"].size == 0
    assert device.results["motion_intensity"].item() == 0
    frame[45, 20] = 255
    device.run("motion_detector", frame, goes_on=True)
    assert_near(device.results["motion_centroid"][0], np.array([0.205, 45.5 / 60]), tolerance=1e-5)
    assert device.results["motion_intensity"].item() == pytest.approx(1 / 6000)


def test_color_of_clear_pixels_is_no_motion_and_leaves_no_trail(device):
    frames = [row((0, 255, 0, 0)), row((255, 0, 255, 0))]
    assert not np.any(list(play(device, "motion_detector", frames)))
    *_, got = play(device, "low_pass", [*frames, row((255, 0, 0))])
    assert got.tolist() == [[[1, 0, 0, 0.5]]]


@pytest.mark.parametrize("name", TEMPORAL)
def test_new_size_starts_again(device, name):
    first, second = clip(3), clip(3, (6, 13))
    together = list(play(device, name, first + second + first))
    alone = [got for part in (first, second, first) for got in play(device, name, part)]
    assert all(map(np.array_equal, together, alone))


def test_new_strength_keeps_the_past(device):
    device.run("low_pass", row(255), filter_strength=0)
    assert device.run("low_pass", row(0), filter_strength=0.75, goes_on=True)[0, 0, 0] == 0.75


def test_each_node_has_its_own_past(device):
    frames = clip(6)
    results = [device.run_text("buffer,buffer=2", f, dtype=np.uint8, goes_on=True) for f in frames]
    assert np.array_equal(results[3:], frames[:3])


def test_only_gpuimage_stalls_short_of_a_constant(device):
    for gpuimage, level in ((False, 200), (True, 197)):
        settings = {"filter_strength": 0.85, "gpuimage": gpuimage, "dtype": np.uint8}
        *_, got = play(device, "low_pass", [row(200)] * 50, **settings)
        assert got.tolist() == row(level).tolist()


def test_only_gpuimage_starts_opaque(device):
    for gpuimage, alpha in ((False, 0), (True, 204)):
        settings = {"filter_strength": 0.8, "gpuimage": gpuimage, "dtype": np.uint8}
        assert device.run("low_pass", row((0, 0, 0, 0)), form=RAW, **settings)[0, 0, 3] == alpha


def test_low_pass_agrees_with_ffmpeg(device):
    """tmix with halving weights is the same average, once black has left its window."""
    frames = clip(16, (16, 8), translucent=False)
    weights = " ".join(str(2**i) for i in range(12))
    raw = ["-f", "rawvideo", "-pix_fmt", "rgba"]
    command = ["ffmpeg", "-v", "error", *raw, "-s", "16x8", "-i", "-"]
    command += ["-vf", f"tmix=frames=12:weights={weights}", *raw, "-"]
    made = subprocess.run(
        command, input=np.array(frames).tobytes(), capture_output=True, check=True
    )
    want = np.frombuffer(made.stdout, np.uint8).reshape(-1, 8, 16, 4)[-1]
    *_, got = play(device, "low_pass", frames)
    assert_near(255 * got, want, tolerance=1.1)  # FFmpeg truncates.


def test_buffer_of_no_frames_is_refused(reference):
    with pytest.raises(Refusal, match="buffer_size"):
        reference.run("buffer", row(0), buffer_size=0)
