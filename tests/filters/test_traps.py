"""Faults that image libraries are known for: layouts, fringes, ties, extreme sizes and copies."""

import ctypes as c

import numpy as np
import pytest
from harness import (
    PREMULTIPLIED,
    STRAIGHT,
    ContextStats,
    Refusal,
    RunDesc,
    call,
    describe,
    frame_of,
    pointers,
)
from pictures import assert_near, assert_no_fringe, cube_table, flat, noise, row
from spatial_models import gaussian_radius
from yuv import BT601, TOP_LEFT, Yuv, convert

BLURS = ["gaussian_blur", "box_blur", "kernel_gaussian_blur"]
COVERING_MODES = """add alpha color color_dodge darken difference divide exclusion hard_light hue
lighten luminosity multiply normal overlay poisson saturation screen soft_light source_over
subtract"""
GREYS = row(*range(256))


def as_bytes(device, name, *inputs, **params):
    """Rounds the float result, which spares compiling a kernel for 8-bit output."""
    return np.rint(255 * device.run(name, *inputs, **params)).astype(int)


def blur_by(device, name, image, size):
    return device.run(name, image, **{describe(name).params[0].name: size})


def run_frames(device, text, source, target):
    run = RunDesc(input_count=1, output_count=1)
    run.inputs, run.outputs = pointers([source]), pointers([target])
    call("pxw_graph_run", device.graph(text), c.byref(run), None)


def decoded(device, frame):
    result = np.zeros((frame.height, frame.width, 4), np.float32)
    run_frames(device, "null", frame, frame_of(result, STRAIGHT))
    return result[..., :3]


def test_odd_planes_with_padded_rows_are_read_and_written(device):
    layout = [(5, 3, 8), (3, 2, 5), (3, 2, 5)]

    def frame_with(*codes):
        planes = [
            np.uint8(([code] * width + [0xEE] * (stride - width)) * height)[: width - stride].copy()
            for code, (width, height, stride) in zip(codes, layout, strict=True)
        ]
        frame = Yuv("yuv420p", BT601).frame(planes, 5, 3)
        for index, (*_, stride) in enumerate(layout):
            frame.planes[index].row_stride = stride
        return frame, planes

    source, wanted = frame_with(120, 90, 180)
    assert (np.rint(255 * decoded(device, source)) == (204, 94, 44)).all()
    target, written = frame_with(0, 0, 0)
    orange = flat(5, 3, (204, 94, 44))
    run_frames(device, "null", frame_of(orange, STRAIGHT), target)
    assert [plane.tolist() for plane in written] == [plane.tolist() for plane in wanted]


@pytest.mark.parametrize(
    ("name", "want"),
    [
        ("nv12", (204, 94, 44)),
        ("yuv420p", (204, 94, 44)),
        ("nv21", (60, 132, 226)),
        ("yv12", (60, 132, 226)),
    ],
)
def test_the_order_of_chroma(reference, name, want):
    data = np.uint8([120, 120, 120, 120, 90, 180])
    kind = Yuv(name, BT601)
    frame = kind.frame([data, data[4:], data[5:]][: len(kind.planes)], 2, 2)
    assert (np.rint(255 * decoded(reference, frame)) == want).all()


@pytest.mark.parametrize(("luma", "want"), [(4096, 0), (32128, 0.5), (60160, 1)])
def test_p010_has_its_bits_at_the_top(reference, luma, want):
    planes = [np.full(4, luma, np.uint16), np.full(2, 32768, np.uint16)]
    assert np.abs(decoded(reference, Yuv("p010").frame(planes, 2, 2)) - want).max() < 1e-4


def test_top_left_chroma_lies_on_the_upper_row(reference):
    kind = Yuv("yuv420p", siting=TOP_LEFT)
    picture = kind.flat(2, 4, 90, 0, 128) | {"U": np.array([[100], [200]])}
    got = convert(reference, "null", kind, picture, Yuv("yuv444p"))
    assert got["U"][:, 0].tolist() == [100, 150, 200, 200]


def test_a_picture_wider_than_a_texture_is_inverted_exactly(device):
    image = np.tile(
        row(*np.arange(40000) % 256), (3 if device.backend == "reference" else 64, 1, 1)
    )
    got = device.run("color_invert", image, dtype=np.uint8)
    assert np.array_equal(got, image ^ np.uint8([255, 255, 255, 0]))


def test_ten_filters_move_a_frame_once_each_way(device):
    if device.backend in ("cpu", "reference"):
        pytest.skip("it works on the host's memory")
    text = "exposure=0.2,contrast=1.1,gamma=0.9,hue=20,sepia,flip,sharpen,vignette,haze,monochrome"
    image, before, after = flat(1920, 1080, 100), ContextStats(), ContextStats()
    device.run_text(text, image, dtype=np.uint8)
    call("pxw_context_get_stats", device.context, c.byref(before))
    device.run_text(text, image, dtype=np.uint8)
    call("pxw_context_get_stats", device.context, c.byref(after))
    allocated, _, up, down, _ = np.subtract(after.buffers_and_bytes, before.buffers_and_bytes)
    assert (allocated, up, down) == (0, 8_294_400, 8_294_400)
    assert after.kernels_compiled == before.kernels_compiled


@pytest.mark.parametrize(
    ("name", "params"),
    [
        *((name, {}) for name in BLURS),
        ("gaussian_blur", {"texel_spacing_multiplier": 1.7}),
        ("unsharp_mask", {"intensity": 0.3}),
        ("swirl", {}),
        ("crop", {"crop_region": (0.03, 0.03, 0.9, 0.9)}),
    ],
)
def test_hidden_color_leaves_no_fringe(device, name, params):
    assert_no_fringe(device, name, params, least_shown=20)


@pytest.mark.parametrize("mode", COVERING_MODES.split())
def test_clear_top_changes_nothing(reference, mode):
    base, top = noise(9, 5), noise(9, 5, seed=1)
    top[..., 3] = 0
    assert np.array_equal(as_bytes(reference, f"{mode}_blend", base, top), base)


def test_alpha_is_applied_once(device):
    blue, want = row((0, 0, 255)), row((128, 128, 255))
    assert np.array_equal(as_bytes(device, "normal_blend", blue, row((255, 255, 255, 128))), want)
    got = as_bytes(device, "normal_blend", blue, row((128,) * 4), form=PREMULTIPLIED)
    assert np.array_equal(got, want)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(
    "text",
    ["null", "crop", "gaussian_blur=0", "box_blur=0", "kernel_gaussian_blur=0", "swirl=radius=0"],
)
def test_copies_are_exact_even_where_faint(device, text, dtype):
    image = np.random.default_rng(3).integers(0, np.iinfo(dtype).max, (5, 9, 4), dtype, True)
    image[:4, :, 3] = np.arange(4)[:, None]
    assert np.array_equal(device.run_text(text, image, dtype=dtype), image)


def test_a_faint_pixel_is_exact_after_a_flip(device):
    image = row((200, 100, 50, 3), (1, 2, 3, 255))
    assert np.array_equal(device.run("flip", image, flip_x=1, dtype=np.uint8), image[:, ::-1])


def test_huge_gaussian_is_smooth(device):
    got = as_bytes(
        device, "gaussian_blur", row(*[0] * 1000, *[255] * 1000), blur_radius_in_pixels=200
    )
    assert got[0, [800, 999, 1200], 0].tolist() == [40, 127, 215]
    assert (np.diff(got[0, :, 0]) >= 0).all()


def gaussian_reach(device, sigma):
    """How far from a lone bright pixel the blur is above 0."""
    impulse = np.zeros((1, 4 * sigma + 8, 4), np.float32)
    impulse[0, 0] = 1
    got = device.run(
        "gaussian_blur", impulse, blur_radius_in_pixels=sigma, vertical_texel_spacing=0
    )
    return np.flatnonzero(got[0, :, 3]).max()


def test_gaussian_radius_is_gpuimages_and_then_grows_to_three_deviations(reference):
    reaches = {sigma: gaussian_reach(reference, sigma) for sigma in range(1, 105)}
    assert all(reaches[sigma] == gaussian_radius(sigma) for sigma in range(1, 63))
    assert all(0 < reaches[sigma + 1] - reaches[sigma] <= 10 for sigma in range(62, 104))
    assert all(reaches[sigma] >= 3 * sigma for sigma in range(102, 105))


@pytest.mark.parametrize("name", BLURS)
def test_flat_stays_flat_and_a_new_radius_compiles_nothing(with_spares, name):
    blur_by(with_spares, name, flat(3, 3, 0), 2)
    kernels = with_spares.kernels_made()
    for size in ((1, 1), (1, 7), (7, 1), (17, 3)):
        image = flat(*size, (200, 100, 50))
        for radius in (0, 1, 7, 100, 1000):
            assert np.array_equal(np.rint(255 * blur_by(with_spares, name, image, radius)), image)
    assert with_spares.kernels_made() == kernels


@pytest.mark.parametrize(
    ("name", "top", "want"),
    [
        ("hue", None, (0, 128, 255)),
        ("hsv_adjust", None, (0, 128, 255)),
        ("saturation_blend", (255, 0, 0), (0, 128, 255)),
        ("divide_blend", 0, (0, 255, 255)),
        ("color_burn_blend", 0, (0, 0, 255)),
        ("color_dodge_blend", 255, (0, 255, 255)),
    ],
)
def test_black_grey_and_white(device, name, top, want):
    tops = [] if top is None else [flat(3, 1, top)]
    assert np.array_equal(as_bytes(device, name, row(0, 128, 255), *tops), row(*want))


def test_nothing_over_nothing(device):
    assert as_bytes(device, "highlight_shadow", row(0), shadows=1).tolist() == row(0).tolist()
    clear = row((10, 20, 30, 0))
    assert not device.run("normal_blend", clear, clear).any()


def test_dodge_of_layers_that_sum_to_white(device):
    got = as_bytes(device, "color_dodge_blend", row(0, 1, 2, 3), row(255, 254, 253, 252))
    assert np.array_equal(got, row(0, 100, 200, 255))


def test_a_grey_on_the_threshold_reaches_it(device):
    levels = np.arange(256)
    for level in levels:
        white = device.run("luminance_threshold", GREYS, threshold=level / 255)[0, :, 0]
        assert np.array_equal(white, levels >= level)
        solarized = as_bytes(device, "solarize", GREYS, threshold=level / 255)[0, :, 0]
        assert np.array_equal(solarized, np.where(levels > level, 255 - levels, levels))
        point = [level / 255] * 3
        stepped = device.run("levels", GREYS, min=point, max=point)[0, :, 0]
        assert np.array_equal(stepped, levels > level)


@pytest.mark.parametrize("width", [10, 49, 100])
def test_fractions_that_fall_on_pixels(device, width):
    first, second = noise(width, 2, translucent=True), noise(width, 2, seed=1)
    for x in range(1, width):
        got = as_bytes(device, "crop", first, crop_region=(1 - x / width, 0, x / width, 1))
        assert np.array_equal(got, first[:, -x:])
        got = as_bytes(device, "split_view", first, second, divider=x / width, side_by_side=True)
        assert np.array_equal(got, np.hstack([first[:, : x + 1], second[:, x + 1 :]]))


def test_inset_starts_at_a_pixel_centre_and_ends_before_one(device):
    place = {"center_x": 0.5, "center_y": 0.5, "width": 0.7, "height": 1, "transparency": 0}
    got = device.run("positioned_blend", flat(10, 1, 0), row(255), **place)
    assert np.flatnonzero(got[0, :, 0]).tolist() == list(range(1, 8))


def test_identity_table_returns_every_color(device):
    # The interpreter gets every 251st colour, which still has each level of each channel.
    stride = 251 if device.backend == "reference" else 1
    words = np.arange(0, 1 << 24, stride, dtype="<u4") | 0xFF000000
    colors = np.resize(words, (-(-len(words) // 4096), 4096, 1)).view(np.uint8)
    assert np.array_equal(device.run("lookup", colors, cube_table(), dtype=np.uint8), colors)


def test_lookup_at_no_intensity_is_exact(device):
    image = noise(64, 16, translucent=True)
    assert np.array_equal(as_bytes(device, "lookup", image, cube_table(True), intensity=0), image)


def test_soft_elegance_uses_its_tables_in_order(reference):
    dark = flat(512, 512, 40)
    inverse = cube_table() ^ np.array((255, 255, 255, 0), np.uint8)
    assert as_bytes(reference, "soft_elegance", row(100), dark, inverse)[0, 0, 0] == 215


def test_convert_format_lifts_and_restores_the_bounds(device):
    lifted = device.run_text("convert_format,brightness=1,contrast=0.25", GREYS)
    assert_near(lifted[0, :, 0], (np.arange(256) / 255 + 0.5) / 4 + 0.5, tolerance=1e-6)
    floats = np.array([[(-1, 0.15, 2, 1)]], np.float32)
    rounded = device.run_text("convert_format=rgba8,brightness=0.5", floats)
    assert_near(rounded, np.array([[(0.5, 38 / 255 + 0.5, 1, 1)]]), tolerance=1e-6)


@pytest.mark.parametrize(
    ("text", "sizes", "words"),
    [
        ("[0][1]lookup", [(4, 4), (512, 511)], "512x512"),
        ("[0][1]amatorka", [(4, 4), (64, 64)], "512x512"),
        ("[0][1]split_view", [(4, 4), (4, 5)], "one size"),
        ("[0][1]mask_overlay", [(4, 4), (5, 4)], "one size"),
        ("tone_curve=red_control_points=0.5|0|0.5|1", [(4, 4)], "two points"),
        ("tone_curve=rgb_composite_control_points=0.5|0.5", [(4, 4)], "two points"),
        ("crop=0|0|0|1", [(4, 4)], "no area"),
        ("gaussian_blur=1001", [(4, 4)], "1000"),
        ("gaussian_blur=blur_radius_as_fraction_of_image_width=300", [(4, 4)], "1000"),
        ("box_blur=blur_radius_as_fraction_of_image_height=1e30", [(4, 4)], "3000"),
        ("channel_map=red=4", [(4, 4)], "red"),
        ("amatorka", [(4, 4)], "lookup_amatorka.png"),
        ("miss_etikate", [(4, 4)], "lookup_miss_etikate.png"),
        ("[0][1]soft_elegance", [(4, 4), (512, 512)], "lookup_soft_elegance_2.png"),
    ],
)
def test_refusal_names_its_cause(reference, text, sizes, words):
    with pytest.raises(Refusal, match=words):
        reference.run_text(text, *(flat(*size, 0) for size in sizes))
