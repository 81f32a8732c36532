"""overlay, mask_merge and the stacks, against Pillow, FFmpeg and the blend filters."""

import subprocess

import layout_models
import numpy as np
import pytest
from harness import PREMULTIPLIED, RAW, STRAIGHT, Refusal
from layout_models import MODES
from pictures import LEVEL, assert_near, flat, noise, premultiply, row
from PIL import Image

UNLIKE = [(5, 3), (2, 7), (1, 1), (9, 4), (4, 4)] * 3 + [(3, 8)]


def labels(count):
    return "".join(f"[{i}]" for i in range(count))


def ffmpeg(graph, folder, *pictures):
    command = ["ffmpeg", "-v", "error"]
    for i, picture in enumerate(pictures):
        Image.fromarray(picture).save(folder / f"{i}.png")
        command += ["-i", folder / f"{i}.png"]
    subprocess.run([*command, "-filter_complex", graph, folder / "out.png"], check=True)
    return np.asarray(Image.open(folder / "out.png").convert("RGBA"))


def as_premultiplied(pixels):
    return premultiply(pixels / 255).astype(np.float32)


@pytest.mark.parametrize("mode", MODES)
def test_overlay_of_opaque_layers_is_the_blend_of_that_name(reference, mode):
    base, top = noise(16, 12), noise(16, 12, 1)
    got = reference.run_text(f"overlay=mode={mode}", base, top)
    assert_near(got, reference.run(f"{mode}_blend", base, top), tolerance=1e-5)


@pytest.mark.parametrize("mode", range(len(MODES)))
def test_overlay_respects_alpha_in_every_mode_and_form(reference, mode):
    base, top = noise(16, 12, 0, True), noise(11, 9, 1, True)
    params = {"x": 2, "y": 1, "opacity": 0.7, "mode": mode}
    want = premultiply(layout_models.overlay(base / 255, top / 255, **params))
    assert_near(premultiply(reference.run("overlay", base, top, **params)), want)
    layers = map(as_premultiplied, (base, top))
    assert_near(reference.run("overlay", *layers, form=PREMULTIPLIED, **params), want)


@pytest.mark.parametrize("form", [STRAIGHT, PREMULTIPLIED, RAW])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_overlay_copies_what_it_does_not_cover(device, form, dtype):
    base, top = noise(19, 11, 0, True).astype(dtype), flat(6, 4, (9, 99, 199, 200))
    top[1:3, 2:5] = 0
    covered = layout_models.placed(top, base.shape, 15, -1)[..., 3] > 0
    got = device.run("overlay", base, top, form=form, dtype=dtype, x=15, y=-1)
    assert np.array_equal((got != base).any(axis=2), covered)
    for params in ({"opacity": 0}, {"x": 19}, {"y": -4}, {"x": -1e9, "y": 1e9, "anchor": 8}):
        got = device.run("overlay", base, top, form=form, dtype=dtype, **params)
        assert np.array_equal(got, base), params


def test_overlay_applies_alpha_once(reference):
    for form, top in ((STRAIGHT, (255, 255, 255, 128)), (PREMULTIPLIED, (128, 128, 128, 128))):
        got = reference.run("overlay", row((0, 0, 255)), row(top), form=form, dtype=np.uint8)
        assert got.tolist() == row((128, 128, 255)).tolist()


def test_overlay_measures_inwards_from_its_anchor(reference):
    text = "overlay=2:1:anchor=bottom_right"
    got = reference.run_text(text, flat(10, 8, 0), flat(3, 2, 255))
    assert np.argwhere(got[..., 0])[[0, -1]].tolist() == [[5, 5], [6, 7]]


def test_overlay_matches_pillow(reference):
    base, top = noise(20, 14, 0, True), noise(9, 12, 1, True)
    want = Image.fromarray(base.copy()).copy()
    want.alpha_composite(Image.fromarray(top), (5, 4))
    got = reference.run_text("overlay=5:4", base, top)
    assert_near(premultiply(got), premultiply(np.asarray(want) / 255))


@pytest.mark.parametrize(
    ("ours", "theirs", "sizes"),
    [
        ("overlay=-3:6", "overlay=-3:6:format=rgb", [(20, 14), (9, 12)]),
        ("hstack", "hstack", [(6, 4), (9, 4)]),
        ("vstack=inputs=3", "vstack=inputs=3", [(6, 4), (6, 1), (6, 9)]),
        ("grid=3:2", "xstack=grid=3x2", [(6, 4)] * 6),
    ],
)
def test_matches_ffmpeg(reference, tmp_path, ours, theirs, sizes):
    pictures = [noise(*size, seed, translucent=seed > 0) for seed, size in enumerate(sizes)]
    want = ffmpeg(theirs, tmp_path, *pictures)
    assert_near(reference.run_text(ours, *pictures), want / 255)


def test_mask_merge_matches_pillow(device):
    original, filtered, mask = noise(20, 14), noise(20, 14, 1), noise(20, 14, 2)[..., 0]
    want = Image.composite(*map(Image.fromarray, (filtered, original, mask)))
    assert_near(device.run("mask_merge", original, filtered, mask), np.asarray(want) / 255)


def test_mask_merge_is_exact_under_black_and_white(device):
    original, filtered = (noise(3, 1, seed, True).astype(np.float32) / 77 for seed in (0, 1))
    got = device.run("mask_merge", original, filtered, row(0, 255, (255, 255, 255, 0)))
    assert np.array_equal(got[0], [original[0, 0], filtered[0, 1], original[0, 2]])


def test_mask_merge_leaves_no_fringe(reference):
    got = reference.run("mask_merge", row((255, 0, 0)), row((0, 255, 0, 0)), row(51))
    assert_near(got, row((255, 0, 0, 204)) / 255)


def test_mask_merge_stretches_its_mask(reference):
    got = reference.run_text("[0]color_invert[f];[0][f][1]mask_merge", flat(4, 1, 0), row(0, 255))
    assert_near(got[0, :, 0], np.array([0, 0.25, 0.75, 1]))


@pytest.mark.parametrize(
    ("name", "count", "shape"),
    [("hstack", 16, (16, 1)), ("vstack", 3, (1, 3)), ("grid", 16, (4, 4)), ("grid", 5, (3, 2))],
)
def test_stacks_copy_pictures_of_unlike_sizes(device, name, count, shape):
    pictures = [noise(*size, seed, True) for seed, size in enumerate(UNLIKE[:count])]
    for align in range(3):
        got = device.run(name, *pictures, dtype=np.uint8, align=align, padding=align)
        want = layout_models.table(pictures, *shape, align, align, fill=(0, 0, 0, 255))
        assert np.array_equal(got, want), align


def test_stack_keeps_the_depth_of_its_deepest_input(reference):
    deep = np.full((1, 1, 4), 4660, np.uint16)
    got = reference.run_text("hstack", row(100), deep, dtype=np.uint16)
    assert got.tolist() == [[[25700, 25700, 25700, 65535], [4660] * 4]]


def test_fill_takes_the_alpha_form_of_the_pictures(reference):
    params = {"form": PREMULTIPLIED, "padding": 1, "fill": (1, 0.5, 0, 0.5)}
    got = reference.run("hstack", row(0), row(0), **params)
    assert_near(got[0, 1], np.array([0.5, 0.25, 0, 0.5]), tolerance=LEVEL / 100)


@pytest.mark.parametrize(
    ("text", "count", "words"),
    [
        ("hstack", 1, "input1"),
        ("vstack=inputs=3", 2, "number of inputs"),
        ("grid=2:2", 5, "columns times rows"),
        (labels(17) + "hstack", 17, "16"),
        ("overlay=opacity=2", 2, "opacity"),
    ],
)
def test_refusal_names_its_cause(reference, text, count, words):
    with pytest.raises(Refusal, match=words):
        reference.run_text(text, *[row(0)] * count)
