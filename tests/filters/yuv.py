"""YUV frames on NumPy arrays, and float64 models of reading and writing them."""

import ctypes as c
from dataclasses import dataclass, replace

import numpy as np
from harness import STRAIGHT, Frame, RunDesc, call, frame_of, pointers

BT601, BT709, BT2020 = 1, 2, 3
FULL, LIMITED = 1, 2
LEFT, CENTER, TOP_LEFT = 1, 2, 3
RED_AND_BLUE = {BT601: (0.299, 0.114), BT709: (0.2126, 0.0722), BT2020: (0.2627, 0.0593)}
BLOCKS = {"420": (2, 2), "422": (2, 1), "444": (1, 1)}
# The samples in each plane's pixel, the block that shares chroma, and the bits.
LAYOUTS = {
    "yv12": ("Y V U", (2, 2), 8),
    "nv12": ("Y UV", (2, 2), 8),
    "nv21": ("Y VU", (2, 2), 8),
    "p010": ("Y UV", (2, 2), 10),
    "p016": ("Y UV", (2, 2), 16),
    **{order.lower(): (order, (2, 1), 8) for order in ("YUYV", "YVYU", "UYVY")},
    **{
        f"{start}{ratio}p{bits if bits > 8 else ''}": (planes, block, bits)
        for start, planes in (("yuv", "Y U V"), ("yuva", "Y U V A"))
        for ratio, block in BLOCKS.items()
        for bits in (8, 10, 12, 16)
    },
}


@dataclass
class Yuv:
    """A kind of frame. Its pictures are dictionaries of arrays of codes: Y, U, V and perhaps A."""

    name: str
    matrix: int = BT709
    range: int = LIMITED
    siting: int = LEFT
    field_order: int = 0

    def __post_init__(self):
        planes, self.block, self.bits = LAYOUTS[self.name]
        self.planes = planes.split()
        self.letters = "YUVA" if "A" in planes else "YUV"
        self.step = 64 if self.name == "p010" else 1

    def untagged(self):
        return replace(self, matrix=0, range=0, siting=0)

    def shape(self, letter, width, height):
        across, down = self.block if letter in "UV" else (1, 1)
        return -(-height // down), -(-width // across)

    def flat(self, width, height, *codes):
        return {
            letter: np.full(self.shape(letter, width, height), code)
            for letter, code in zip(self.letters, codes, strict=True)
        }

    def noise(self, width, height, seed=0):
        random = np.random.default_rng(seed)
        return {
            letter: random.integers(0, 2**self.bits, self.shape(letter, width, height))
            for letter in self.letters
        }

    def to_planes(self, picture):
        dtype = np.uint8 if self.bits == 8 else np.uint16
        if len(self.planes) > 1:
            parts = [[picture[letter] for letter in plane] for plane in self.planes]
        else:
            luma = np.pad(picture["Y"], ((0, 0), (0, picture["Y"].shape[1] % 2)), "edge")
            halves = iter([luma[:, ::2], luma[:, 1::2]])
            parts = [[next(halves) if each == "Y" else picture[each] for each in self.planes[0]]]
        return [np.ascontiguousarray(np.dstack(part) * self.step, dtype) for part in parts]

    def from_planes(self, planes, width):
        picture = {}
        for letters, plane in zip(self.planes, planes, strict=True):
            assert not (plane % self.step).any()
            for letter in set(letters):
                chosen = plane[..., [each == letter for each in letters]].astype(int) // self.step
                picture[letter] = chosen.reshape(len(plane), -1)[:, :width]
        return picture

    def frame(self, planes, width, height):
        code = c.c_uint32()
        call("pxw_format_parse", self.name.encode(), c.byref(code))
        tags = {"matrix": self.matrix, "range": self.range, "siting": self.siting}
        frame = Frame(width=width, height=height, format=code.value, **tags)
        frame.field_order = self.field_order
        for index, plane in enumerate(planes):
            frame.planes[index].data = plane.ctypes.data
        return frame

    def zero_and_span(self, letter):
        scale = 2 ** (self.bits - 8)
        if self.range == FULL or letter == "A":
            return 128 * scale if letter in "UV" else 0, 2**self.bits - 1
        return (128 * scale, 224 * scale) if letter in "UV" else (16 * scale, 219 * scale)

    def from_rgb(self):
        red, blue = RED_AND_BLUE[self.matrix]
        luma = np.array([red, 1 - red - blue, blue])
        return np.array(
            [luma, ((0, 0, 1) - luma) / (2 - 2 * blue), ((1, 0, 0) - luma) / (2 - 2 * red)]
        )

    def chroma_places(self, axis, count):
        """Where samples lie along an axis of the array, in pixels."""
        step = self.block[1 - axis]
        is_cosited = self.siting == TOP_LEFT or (self.siting == LEFT and axis == 1)
        return step * np.arange(count) + (0 if is_cosited else (step - 1) / 2)

    def decode(self, picture):
        values = {"A": np.ones(picture["Y"].shape)}
        for letter, codes in picture.items():
            zero, span = self.zero_and_span(letter)
            value = (codes - zero) / span
            for axis in (0, 1) if letter in "UV" else ():
                places = self.chroma_places(axis, value.shape[axis])
                pixels = np.arange(picture["Y"].shape[axis])
                value = np.apply_along_axis(
                    lambda line, at=pixels, known=places: np.interp(at, known, line), axis, value
                )
            values[letter] = value
        rgb = np.dstack([values[each] for each in "YUV"]) @ np.linalg.inv(self.from_rgb()).T
        return np.dstack([rgb, values["A"]]).clip(0, 1)

    def encode(self, rgba, smooths_across=True):
        """Codes that are not yet rounded. Chroma is the mean over a block around its place."""
        yuv = rgba[..., :3] @ self.from_rgb().T
        alpha = rgba[..., 3] if "A" in self.letters else np.ones(rgba.shape[:2])

        def mean(plane):
            for axis, length in enumerate(rgba.shape[:2]):
                step, pixels = self.block[1 - axis], np.arange(-1, length + 1)
                places = self.chroma_places(axis, -(-length // step))
                reach = (
                    0.5 if axis == 1 and not smooths_across and places[0] == 0 else step / 2 + 0.5
                )
                weights = (reach - np.abs(pixels - places[:, None])).clip(0, 1)
                padded = np.take(plane, pixels, axis, mode="clip")
                plane = np.moveaxis(
                    np.tensordot(weights / weights[0].sum(), padded, (1, axis)), 0, axis
                )
            return plane

        values = {"Y": yuv[..., 0], "A": rgba[..., 3]}
        for index, letter in ((1, "U"), (2, "V")):
            values[letter] = mean(yuv[..., index] * alpha) / mean(alpha)
        codes = {}
        for letter in self.letters:
            zero, span = self.zero_and_span(letter)
            codes[letter] = (zero + span * values[letter]).clip(0, 2**self.bits - 1)
        return codes


def convert(device, text, source, picture, target):
    """`source` and `target` are kinds of frame, or None for an array of RGBA floats."""
    if source:
        planes = source.to_planes(picture)
        given = source.frame(planes, *picture["Y"].shape[::-1])
    else:
        planes = np.ascontiguousarray(picture, np.float32)
        given = frame_of(planes, STRAIGHT)
    graph, inputs, natural = device.graph(text), pointers([given]), Frame()
    call("pxw_graph_describe_output", graph, inputs, 1, 0, c.byref(natural))
    size = natural.width, natural.height
    if target:
        result = target.to_planes(target.noise(*size, seed=99))
        wanted = target.frame(result, *size)
    else:
        result = np.full((*size[::-1], 4), np.nan, np.float32)
        wanted = frame_of(result, STRAIGHT)
    run = RunDesc(input_count=1, output_count=1, inputs=inputs, outputs=pointers([wanted]))
    call("pxw_graph_run", graph, c.byref(run), None)
    return target.from_planes(result, natural.width) if target else result
