import io
import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pixweld
import pytest
from PIL import Image
from pixweld import errors

GAINS = np.array([0.5, 1.0, 0.25])
TINT = "rgb=red=0.5:green=1:blue=0.25"


def assert_tinted(made, given):
    """Both have their channels last, with red first."""
    np.testing.assert_allclose(made[..., :3], given[..., :3] * GAINS, atol=0.51)
    np.testing.assert_array_equal(made[..., 3:], given[..., 3:])


VIEWS = {
    "whole": lambda a: a,
    "part": lambda a: a[2:-3, 5:-1],
    "upside down": lambda a: a[::-1],
    "mirrored": lambda a: a[:, ::-1],
    "every other": lambda a: a[::2, ::3],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "without alpha": lambda a: a[..., :3],
    "channels backwards": lambda a: a[..., 2::-1],
    "stored in planes": lambda a: np.moveaxis(np.moveaxis(a, 2, 0).copy(), 0, 2),
    "by columns": np.asfortranarray,
    "one row broadcast": lambda a: np.broadcast_to(a[0], a.shape),
    "one channel broadcast": lambda a: np.broadcast_to(a[..., :1], a.shape),
    "read-only": lambda a: np.frombuffer(a.tobytes(), np.uint8).reshape(a.shape),
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_any_view_is_read_as_numpy_reads_it(graph, noise, view):
    given = view(noise(14, 22, 4))
    made = graph(TINT)(given)
    assert (type(made), made.shape, made.dtype) == (np.ndarray, given.shape, np.uint8)
    assert_tinted(made, given)


def test_random_slices_in_and_out(graph, noise):
    random, tint = np.random.default_rng(1), graph(TINT)
    for _ in range(40):
        down, across, out_down = random.choice([1, 2, -1, -2], 3)
        height, width = random.integers(1, 9, 2)
        given = noise(20, 20, 3)[::down, ::across][:height, :width]
        whole = np.full((20, 20, 4), 7, np.uint8)
        out = whole[::out_down, 1::2, :3][:height, :width]
        assert tint(given, out=out, layout="hwc") is out
        assert_tinted(out, given)
        out[...] = 7
        assert (whole == 7).all()


@pytest.mark.parametrize(("dtype", "top"), [("uint16", 65535), ("float16", 2), ("float32", 2)])
def test_samples_keep_their_type(graph, noise, dtype, top):
    given = (noise(5, 6, 3) / 255 * top).astype(dtype)
    made = graph(TINT)(given)
    assert made.dtype == dtype
    np.testing.assert_allclose(made, given * GAINS, rtol=1e-3, atol=0.51 if top > 2 else 1e-6)


def test_channels_first_and_blue_first(graph, noise):
    given, tint = noise(6, 7, 3), graph(TINT)
    assert_tinted(np.moveaxis(tint(np.moveaxis(given, 2, 0).copy()), 0, 2), given)
    assert_tinted(tint(given[..., ::-1].copy(), order="bgr")[..., ::-1], given)
    assert_tinted(tint(given, to="bgr")[..., ::-1], given)
    assert_tinted(np.moveaxis(tint(given, out=np.empty((3, 6, 7), np.uint8)), 0, 2), given)
    out = tint(given[..., ::-1].copy(), order="bgr", out=np.empty((6, 7, 3), np.uint8))
    assert_tinted(out[..., ::-1], given)


@pytest.mark.parametrize("shape", [(6, 7), (6, 7, 1), (1, 6, 7)])
def test_grey_keeps_its_shape(graph, noise, shape):
    given = noise(*shape)
    np.testing.assert_array_equal(graph("color_invert")(given), 255 - given)


def test_to_gives_grey_a_colour_and_colour_an_alpha(graph, noise):
    grey = noise(6, 7)
    assert_tinted(graph(TINT)(grey, to="rgb"), np.dstack([grey] * 3))
    faded = graph("opacity=0.2")(np.ones((6, 7, 3), np.float32), to="rgba")
    np.testing.assert_allclose(faded[2, 3], [1, 1, 1, 0.2], rtol=1e-6)


def test_a_blur_gives_straight_alpha_back(graph):
    given = np.zeros((9, 9, 4), np.uint8)
    given[:, :4] = [255, 128, 0, 255]
    made = graph("gaussian_blur=1")(given)
    assert 0 < made[4, 4, 3] < 255
    np.testing.assert_allclose(made[4, 4, :3], [255, 128, 0], atol=1)


def test_out_may_be_the_input(graph, noise):
    given = noise(6, 300, 4)
    wanted = graph("flip=flip_x=true")(given)
    assert not np.array_equal(wanted, given)
    np.testing.assert_array_equal(graph("flip=flip_x=true")(given, out=given), wanted)


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        (np.zeros((3, 9, 4), np.uint8), {}, "layout='hwc' or layout='chw'"),
        (np.zeros((2, 3, 9, 3), np.uint8), {}, "layout='nhwc' or layout='nchw'"),
        (np.zeros((8, 9, 9), np.uint8), {}, "layout='nhw'"),
        (np.zeros((9, 9, 2), np.uint8), {"layout": "hwc"}, "not 2"),
        (np.zeros((9, 9), np.uint8), {"layout": "whc"}, "not one of"),
        (np.zeros((9, 9, 3), np.uint8), {"order": "rbg"}, "not one of"),
        (np.zeros(9, np.uint8), {}, "2, 3 or 4 axes"),
        (np.zeros((0, 9), np.uint8), {}, "no pixels"),
        (np.zeros((9, 9)), {}, "float64"),
        (np.zeros((9, 9), ">u2"), {}, ">u2"),
        (np.zeros((9, 9), np.uint8), {"out": np.zeros((9, 8), np.uint8)}, "9 wide and 9 high"),
        (np.zeros((2, 2), np.uint8), {"out": np.broadcast_to(np.uint8(0), (2, 2))}, "writable"),
    ],
)
def test_what_is_no_picture_says_why(graph, given, options, words):
    with pytest.raises(errors.FrameError, match=words):
        graph("null")(given, **options)


def test_layout_settles_a_shape_that_reads_two_ways(graph, noise):
    given = noise(3, 9, 3)
    assert_tinted(graph(TINT)(given, layout="hwc"), given)
    assert_tinted(graph(TINT)(given, layout="chw").T, given.T)


def test_a_path_is_not_taken_for_a_picture(graph):
    with pytest.raises(TypeError, match="read_image"):
        graph("null")("photo.jpg")


class Foreign:
    """An array of some other library, which has DLPack and nothing else."""

    def __init__(self, array):
        self.array = array
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __array_namespace__(self):
        return self

    def from_dlpack(self, other):
        return Foreign(np.from_dlpack(other))


@pytest.mark.parametrize("view", ["part", "transposed"])
def test_dlpack_comes_back_as_its_own_kind(graph, noise, view):
    given = VIEWS[view](noise(14, 22, 4))
    assert_tinted(graph(TINT)(Foreign(given)).array, given)


@pytest.mark.parametrize(
    ("mode", "comes_as"),
    [(mode, mode) for mode in ("L", "RGB", "RGBA", "RGBa", "F", "I")]
    + [("P", "RGB"), ("1", "L"), ("LA", "RGBA"), ("CMYK", "RGB"), ("YCbCr", "RGB")],
)
def test_pillow_modes(graph, noise, mode, comes_as):
    image = Image.fromarray(noise(5, 8, 4)).convert(mode)
    image.info["dpi"] = (300, 300)
    made = graph("null")(image)
    assert (made.mode, made.size, made.info["dpi"]) == (comes_as, image.size, (300, 300))
    assert made.tobytes() == (image if mode == comes_as else image.convert(comes_as)).tobytes()


def test_a_palettes_clear_colour_stays_clear(graph):
    image = Image.new("P", (2, 2))
    image.info["transparency"] = 0
    assert graph("null")(image).getpixel((0, 0))[3] == 0


def test_files_bytes_are_decoded_upright(graph, photo, tmp_path):
    with Image.open(photo) as image:
        small = image.resize((40, 24))
    exif = Image.Exif()
    exif[0x112] = 6
    small.save(tmp_path / "turned.jpg", exif=exif, subsampling=0)
    with Image.open(tmp_path / "turned.jpg") as image:
        wanted = np.rot90(np.asarray(image), -1).astype(int)
    data = (tmp_path / "turned.jpg").read_bytes()
    np.testing.assert_allclose(graph("null")(data), wanted, atol=4)
    np.testing.assert_allclose(graph("null")(data, order="bgr")[..., ::-1], wanted, atol=4)
    np.testing.assert_allclose(
        np.asarray(pixweld.read_image(tmp_path / "turned.jpg")), wanted, atol=1
    )
    with pytest.raises(errors.FileError, match="file 1"):
        graph("null")([data, data[:-200]])


def test_max_pixels_is_the_largest_picture_that_is_read(tmp_path):
    Image.new("L", (6, 5)).save(tmp_path / "a.png")
    assert pixweld.read_image(tmp_path / "a.png", max_pixels=30).width == 6
    with pytest.raises(errors.LimitError, match=r"a\.png: 6x5 is over the limit of 29"):
        pixweld.read_image(tmp_path / "a.png", max_pixels=29)
    with pytest.raises(ValueError, match="max_pixels is 0"):
        pixweld.read_image(tmp_path / "a.png", max_pixels=0)


def test_images_are_written_and_shown(graph, noise, tmp_path):
    given = noise(6, 7, 4)
    pixweld.write_image(tmp_path / "é.png", given)
    (tmp_path / "shown.png").write_bytes(graph("null").run(given)._repr_png_())
    (tmp_path / "frame.png").write_bytes(pixweld.show(np.moveaxis(given, 2, 0))._repr_png_())
    for name in ("é.png", "shown.png", "frame.png"):
        with Image.open(tmp_path / name) as image:
            np.testing.assert_array_equal(np.asarray(image), given)
    with pytest.raises(OSError, match="absent"):
        pixweld.write_image(tmp_path / "absent/a.png", given)


def test_pillows_mode_i_is_sixteen_bit_grey(graph):
    levels = np.array([[0, 24415, 65535]] * 2, np.int32)
    np.testing.assert_array_equal(graph("color_invert")(Image.fromarray(levels)), 65535 - levels)
    with pytest.raises(errors.FrameError, match="16-bit"):
        graph("color_invert")(Image.fromarray(-levels))


def test_a_pillow_image_stays_one_where_pillow_has_the_mode(graph, noise):
    grey = noise(5, 6)
    assert np.array_equal(graph("null")(Image.fromarray(np.dstack([grey] * 3)), to="gray"), grey)
    colour = noise(5, 6, 3)
    made = graph("null")(Image.fromarray(colour), to="bgr")
    assert isinstance(made, np.ndarray) and np.array_equal(made, colour[..., ::-1])


def test_a_notebook_is_shown_the_colours_that_were_meant(graph, noise):
    bgr = noise(2, 3, 16, 3)
    for given, layout in [(bgr[0], "hwc"), (list(bgr), "hwc"), (bgr, "nhwc")]:
        png = graph("null").run(given, order="bgr", layout=layout)._repr_png_()
        np.testing.assert_array_equal(Image.open(io.BytesIO(png)), bgr[0, ..., ::-1])
    assert graph("null").run([])._repr_png_() is None


def test_another_thread_may_change_the_results_size(graph, noise):
    scale, given = graph("scale=8:8"), noise(16, 16, 3)
    with ThreadPoolExecutor() as pool:
        calls = pool.submit(lambda: {scale(given).shape[1] for _ in range(1500)})
        for width in itertools.cycle([8, 9]):
            scale.set("scale", width=width)
            if calls.done():
                break
    assert calls.result() <= {8, 9}
