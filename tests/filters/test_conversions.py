"""Dithering, transfer curves, alpha planes, tensors and YUV bytes, in their natural formats."""

import subprocess

import numpy as np
import pytest
from conversion_models import YUV_FORMATS, to_linear
from harness import (
    PLANAR,
    PREMULTIPLIED,
    SAMPLES,
    STRAIGHT,
    Refusal,
    natural,
)
from pictures import LEVEL, assert_near, flat, noise, row

RGB, BGR = 5, 6
SRGB, LINEAR, BT709, PQ, HLG = range(1, 6)
GREYS = row(*range(256))


@pytest.mark.parametrize(("method", "side", "error"), [("ordered", 8, 0.01), ("random", 64, 0.04)])
def test_dither_keeps_the_mean_between_two_levels(device, method, side, error):
    levels = np.linspace(100, 101, 9)
    ramp = np.rint(257 * levels).astype(np.uint16).repeat(side)[None].repeat(side, 0)
    got, _ = natural(device, f"dither=method={method}", ramp)
    assert got.dtype == np.uint8
    assert set(got.ravel()) == {100, 101}
    assert_near(got.reshape(side, 9, side).mean(axis=(0, 2)), levels, tolerance=error)


@pytest.mark.parametrize(("bits", "dtype"), [(8, np.uint8), (16, np.uint16)])
def test_dither_keeps_every_level_that_fits(device, bits, dtype):
    ramp = np.tile(np.arange(2**bits, dtype=dtype).reshape(-1, 1, 4), (1, 64, 1))
    ramp = ramp.reshape(-1, 8, 8, 4).swapaxes(0, 1).reshape(8, -1, 4)
    got = device.run("dither", np.tile(ramp[:1], (8, 1, 1)), dtype=dtype, bits=bits)
    assert np.array_equal(got, ramp)


def test_dither_to_few_bits_uses_only_their_levels(reference):
    assert set(natural(reference, "dither=2", GREYS)[0].ravel()) == {0, 85, 170, 255}


def test_dither_keeps_premultiplied_color_within_alpha(reference):
    picture = np.tile(np.array([3000, 3100, 3200, 3200], np.uint16), (8, 8, 1))
    got, _ = natural(reference, "dither", picture, form=PREMULTIPLIED)
    assert (got[..., :3] <= got[..., 3:]).all()
    assert set(got[..., 3].ravel()) == {12, 13}


def test_linear_light_and_back_keeps_every_level(device):
    got, frame = natural(device, "to_linear,to_srgb", GREYS, transfer=SRGB)
    assert frame.transfer == SRGB
    assert_near(got / (255 if got.dtype == np.uint8 else 1), GREYS / 255, tolerance=1e-5)


def test_blend_in_linear_light_mixes_as_light_does(device):
    text = "[0]to_linear[a];[1]to_linear[b];[a][b]dissolve_blend,to_srgb"
    assert device.run_text(text, row(0), row(255), dtype=np.uint8).tolist() == row(188).tolist()


def test_to_linear_follows_the_tag(reference):
    picture = np.array([[(-0.5, 0.5, 2, 0.3)]], np.float32)
    curved = to_linear(picture)[0, 0]
    wants = {0: curved, SRGB: curved, LINEAR: (-0.5, 0.5, 2), BT709: (-0.18946, 0.18946, 5.27803)}
    for transfer, want in wants.items():
        got, frame = natural(reference, "to_linear", picture, transfer=transfer)
        assert frame.transfer == LINEAR
        assert_near(got[0, 0], np.array([*want, 0.3]), transfer, tolerance=1e-4)


def test_to_srgb_follows_the_tag(reference):
    picture = np.full((1, 1, 4), 0.5, np.float32)
    for transfer, want in {0: 0.73536, LINEAR: 0.73536, SRGB: 0.5, BT709: 0.47251}.items():
        got, _ = natural(reference, "to_srgb", picture, transfer=transfer)
        assert_near(got[0, 0], np.array([want, want, want, 0.5]), transfer, tolerance=1e-4)


@pytest.mark.parametrize("name", ["to_linear", "to_srgb"])
@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_hdr_curves_are_refused(reference, name, transfer):
    with pytest.raises(Refusal, match="PQ and HLG"):
        natural(reference, name, GREYS, transfer=transfer)


def test_masks_are_not_converted_like_colors(reference):
    text = "[0]to_linear,split_view=divider=1[a];[a][2]alpha_combine,alpha_separate"
    got, _ = natural(reference, text, row(9), row(9), row(128)[..., 0], transfer=SRGB)
    assert got.tolist() == [[128]]
    text = "[0]to_linear[a];[a][1][2]mask_merge,convert_format"
    got, _ = natural(reference, text, row(0), row(255), row(51), transfer=SRGB)
    assert_near(got[0, 0], np.array([0.2, 0.2, 0.2, 1]))


def test_alpha_comes_apart_and_together_exactly(device):
    picture = noise(17, 5, translucent=True)
    matte, _ = natural(device, "alpha_separate", picture)
    assert matte.dtype == np.uint8
    assert np.array_equal(matte, picture[..., 3])
    assert np.array_equal(natural(device, "alpha_combine", noise(17, 5), matte)[0], picture)


def test_alpha_show_shows_one_channel(reference):
    got, _ = natural(reference, "alpha_show", np.array([[-1, 0.2, 3]], np.float32))
    assert got.tolist() == [[[0] * 4, [51] * 4, [255] * 4]]


def test_alpha_show_scales_counts(reference):
    picture = flat(256, 128, (1, 2, 1, 3))
    got, _ = natural(reference, "histogram_counts,alpha_show", picture)
    assert got[0, :4].tolist() == [[0] * 4, [128, 0, 128, 0], [0, 128, 0, 0], [0, 0, 0, 128]]
    got, _ = natural(reference, "histogram_counts,alpha_show", picture[..., 0])
    assert got[0, :3].tolist() == [[0] * 4, [128] * 4, [0] * 4]


@pytest.mark.parametrize("order", ["bgr", "rgb"])
@pytest.mark.parametrize(("fp16", "dtype"), [("false", np.float32), ("true", np.float16)])
def test_tensor_is_three_planes_in_order(device, order, fp16, dtype):
    picture = noise(7, 5, translucent=True)
    text = f"image_to_tensor=7:5:mean=1|20|300|0:scale=1|2|0.5|1:channel_order={order}:fp16={fp16}"
    got, frame = natural(device, text, picture)
    planes = ((picture[..., :3] - np.array([1, 20, 300])) * (1, 2, 0.5)).transpose(2, 0, 1)
    assert frame.format == (BGR if order == "bgr" else RGB) | PLANAR | SAMPLES[dtype.__name__]
    assert_near(got, planes[::-1] if order == "bgr" else planes, tolerance=1e-4)


def test_tensor_becomes_a_mask(device):
    values = np.array([[-1, 0, 0.2, 0.5, 1, 7]], np.float16)
    for text, tensor in (
        ("tensor_to_mask=output_size=3|2", values.astype(np.float32)),
        ("tensor_to_mask=true:3|2", values),
        ("tensor_to_mask=true:3|2", values.view(np.uint16)),
    ):
        assert natural(device, text, tensor)[0].tolist() == [[0, 0, 51], [128, 255, 255]]


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("nv12", "nv12"),
        ("i420", "yuv420p"),
        ("i422", "yuv422p"),
        ("yuyv", "yuyv422"),
        ("yvyu", "yvyu422"),
        ("uyvy", "uyvy422"),
    ],
)
def test_yuv_bytes_match_ffmpeg(reference, name, theirs):
    """Flat blocks make the chroma filter irrelevant. At this height i420's V starts in mid-row."""
    picture = noise(8, 3).repeat(2, 0).repeat(2, 1)
    scale = (
        "scale=out_range=full:out_color_matrix=bt601:flags=neighbor+accurate_rnd+full_chroma_inp"
    )
    command = f"ffmpeg -v error -f rawvideo -pix_fmt rgba -s 16x6 -i - -vf {scale}"
    command += f" -f rawvideo -pix_fmt {theirs} -"
    made = subprocess.run(command.split(), input=picture.tobytes(), capture_output=True, check=True)
    got, _ = natural(reference, f"rgba_to_yuv={name}", picture)
    want = np.frombuffer(made.stdout, np.uint8).reshape(got.shape)
    assert np.abs(got.astype(int) - want).max() <= 1
    # FFmpeg centres chroma on 128, where the formula has 127.5.
    assert_near(
        reference.run_text(f"yuv_to_rgba={name}", want), picture / 255, tolerance=2.5 * LEVEL
    )


@pytest.mark.parametrize("name", YUV_FORMATS)
def test_yuv_and_back(device, name):
    picture = noise(5, 3, translucent=name == "i420_alpha").repeat(2, 0).repeat(2, 1)
    got, frame = natural(device, f"rgba_to_yuv={name},yuv_to_rgba={name}", picture)
    assert frame.alpha == STRAIGHT
    assert np.abs(got.astype(int) - picture).max() <= 1


def test_every_grey_has_a_chroma_of_128(device):
    got, _ = natural(device, "rgba_to_yuv=i422", GREYS)
    assert got.tolist() == [list(range(256)), [128] * 256]


@pytest.mark.parametrize(
    ("text", "sizes", "words"),
    [
        ("rgba_to_yuv", [(4, 4)], "Set format"),
        ("yuv_to_rgba", [(4, 6)], "Set format"),
        ("rgba_to_yuv=yuyv", [(5, 4)], "width must be even"),
        ("rgba_to_yuv=nv12", [(4, 3)], "height must be even"),
        ("yuv_to_rgba=i420", [(4, 4)], "width and height"),
        ("yuv_to_rgba=uyvy", [(6, 4)], "width and height"),
        ("alpha_combine", [(4, 4), (4, 5)], "alpha_combine_scaled"),
        ("tensor_to_mask=output_size=5|3", [(4, 4)], "as many pixels"),
        ("image_to_tensor=0", [(4, 4)], "out_width"),
        ("dither=17", [(4, 4)], "bits"),
    ],
)
def test_refusal_names_its_cause(reference, text, sizes, words):
    with pytest.raises(Refusal, match=words):
        reference.run_text(text, *(flat(*size, 0) for size in sizes))


def test_untagged_picture_that_meets_linear_light_is_decoded_too(reference):
    text = "[0]to_linear[a];[a][1]dissolve_blend=1,to_srgb"
    assert natural(reference, text, row(0), row(128))[0].tolist() == row(128).tolist()
