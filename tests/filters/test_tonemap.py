"""`tonemap` on tagged pictures."""

import ctypes as c
import subprocess

import numpy as np
import pytest
from harness import Hdr, Refusal, natural
from pictures import LEVEL, assert_near, noise
from video_models import BT709, BT2020, DISPLAY_P3, hlg_nits, pq_nits, pq_signal, sdr_of

SRGB, LINEAR, SDR, PQ, HLG = range(1, 6)
PRIMARIES = {0: BT2020, 1: BT709, 2: DISPLAY_P3, 3: BT2020}


def picture(colors):
    """One row of 16 bits, from greys or RGB."""
    rgb = np.broadcast_to(np.reshape(colors, (1, len(colors), -1)), (1, len(colors), 3))
    return np.rint(65535 * np.dstack([rgb, np.ones((1, len(colors)))])).astype(np.uint16)


def mapped(device, pixels, text="tonemap", **tags):
    return natural(device, text, pixels, **tags)[0][..., :3] / 65535


def nits_shown(device, signals, transfer, source_peak, target_peak):
    text = f"tonemap={source_peak}:{target_peak}"
    return target_peak * mapped(device, picture(signals), text, transfer=transfer)[0] ** 2.4


@pytest.mark.parametrize("transfer", [PQ, HLG])
@pytest.mark.parametrize("primaries", PRIMARIES)
def test_agrees_with_float64(device, transfer, primaries):
    colors = np.random.default_rng(primaries).uniform(-0.1, 1.1, (300, 3)).clip(0, 1)
    pixels = np.hstack([picture(colors), picture(np.linspace(0, 1, 100))])
    signal, gamut = pixels[..., :3] / 65535, PRIMARIES[primaries]
    for peaks in ((1000, 203), (4000, 100), (10000, 50), (400, 400), (100, 203), (204, 203)):
        nits = pq_nits(signal) if transfer == PQ else hlg_nits(signal, peaks[0], gamut)
        text = "tonemap={}:{}".format(*peaks)
        got = mapped(device, pixels, text, transfer=transfer, primaries=primaries)
        assert_near(got, sdr_of(nits, *peaks, gamut), peaks, LEVEL / 2)


def test_reference_levels_of_bt2408(device):
    """A grey card and diffuse white, whose signals are given to the nearest per cent."""
    for transfer, signals in ((PQ, (0.38, 0.58)), (HLG, (0.38, 0.75))):
        assert nits_shown(device, signals, transfer, 1000, 1000)[:, 1] == pytest.approx(
            (26, 203), rel=0.015
        )
    for peak, white in ((400, 101), (600, 138), (800, 172), (1500, 276), (2000, 343)):
        assert nits_shown(device, [0.75], HLG, peak, peak)[0, 1] == pytest.approx(white, abs=0.6)


def test_bt709_colors_come_back_from_the_matrix_of_bt2087(device):
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    light = 0.05 + 0.9 * np.vstack([np.eye(3), 1 - np.eye(3)])
    got = nits_shown(device, pq_signal(100 * light @ np.transpose(to_bt2020)), PQ, 100, 100)
    assert_near(got, 100 * light, tolerance=0.05)


def test_curve_is_straight_below_its_knee_and_rises_to_white(device):
    nits = np.geomspace(0.1, 1000, 200)
    got = nits_shown(device, pq_signal(nits), PQ, 1000, 100)[:, 1]
    # The knee is at 1.5 * 0.5081 - 0.5 * 0.7518 of PQ, which is 27.9 nits.
    assert got[nits < 27.9] == pytest.approx(nits[nits < 27.9], rel=1e-3)
    assert (got[nits > 35] < 0.995 * nits[nits > 35]).all()
    assert (np.diff(got[nits < 700]) > 0).all()
    assert got[-1] == pytest.approx(100, rel=1e-3)


def test_agrees_with_zscale_below_the_knee(device):
    colors = pq_signal(np.random.default_rng(1).uniform(30, 60, (64, 3)))
    pixels = np.vstack([picture(colors)] * 2)
    raw = ["-f", "rawvideo", "-pix_fmt", "rgba64le"]
    convert = "zscale=tin=smpte2084:pin=bt2020:t=bt709:p=bt709:npl=203:agamma=0,format=gbrp16le"
    command = ["ffmpeg", "-v", "error", *raw, "-s", "64x2", "-i", "-", "-vf", convert, *raw, "-"]
    made = subprocess.run(command, input=pixels.tobytes(), capture_output=True, check=True)
    want = np.frombuffer(made.stdout, np.uint16).reshape(pixels.shape)[..., :3] / 65535
    assert_near(mapped(device, pixels, transfer=PQ), want, tolerance=LEVEL / 2)


@pytest.mark.parametrize(
    ("text", "metadata", "peak"),
    [
        ("tonemap", {}, 1000),
        ("tonemap", {"max_nits": 4000}, 4000),
        ("tonemap", {"max_nits": 4000, "max_content_nits": 600}, 600),
        ("tonemap", {"max_nits": np.inf, "max_content_nits": np.nan}, 10000),
        ("contrast,tonemap", {"max_nits": 4000}, 4000),
        ("tonemap=2000", {"max_nits": 4000}, 2000),
    ],
)
def test_source_peak_comes_from_the_metadata(device, text, metadata, peak):
    pixels, hdr = picture(np.linspace(0, 1, 50)), Hdr(**metadata)
    got = mapped(device, pixels, text, transfer=PQ, hdr=c.addressof(hdr))
    assert_near(got, sdr_of(pq_nits(pixels[..., :3] / 65535), peak), tolerance=LEVEL / 2)


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_result_is_tagged_sdr(reference, transfer):
    pixels, hdr = noise(5, 3, translucent=True), Hdr(max_nits=1000)
    tags = {"transfer": transfer, "primaries": 3, "hdr": c.addressof(hdr)}
    got, frame = natural(reference, "tonemap,null", pixels, **tags)
    assert (frame.transfer, frame.primaries, frame.hdr) == (SDR, 1, None)
    assert np.array_equal(got[..., 3], pixels[..., 3])

    got, frame = natural(reference, "tonemap=enable=false", pixels, **tags)
    assert (frame.transfer, frame.primaries, frame.hdr) == tuple(tags.values())
    assert np.array_equal(got, pixels)
    with pytest.raises(Refusal, match="formats differ"):
        natural(reference, "tonemap=amount=0.5", pixels, **tags)


@pytest.mark.parametrize("transfer", [0, SRGB, LINEAR, SDR])
def test_sdr_passes_unchanged(device, transfer):
    pixels = noise(9, 4, translucent=True)
    got, frame = natural(device, "tonemap", pixels, transfer=transfer, primaries=2)
    assert np.array_equal(got, pixels)
    assert (frame.transfer, frame.primaries) == (transfer, 2)
