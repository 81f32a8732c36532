"""Pixel formats, as <pixweld/frame.h> numbers them."""

from functools import cache
from typing import NamedTuple

from . import _core
from ._checks import checked_text

ORDERS = {"rgba": 1, "bgra": 2, "argb": 3, "abgr": 4, "rgb": 5, "bgr": 6, "gray": 7}
RGBA, RGB, GRAY = ORDERS["rgba"], ORDERS["rgb"], ORDERS["gray"]
SAMPLES = {
    "uint8": 0x100,
    "uint16": 0x200,
    "float16": 0x300,
    "float32": 0x400,
    "int32": 0x800,
    "uint32": 0x900,
}
ORDER_MASK, SAMPLE_MASK, PLANAR = 0xFF, 0xFF00, 0x10000


class Plane(NamedTuple):
    pixel_bytes: int
    block_width: int
    block_height: int


class Format(NamedTuple):
    name: str
    channels: int
    sample_bytes: int
    is_yuv: bool
    planes: tuple[Plane, ...]
    dtype: str

    def plane_shapes(self, width: int, height: int) -> list[tuple[int, ...]]:
        """Of YUV: rows and columns, and then samples if a pixel has several."""
        shapes: list[tuple[int, ...]] = []
        for pixel_bytes, block_width, block_height in self.planes:
            size = (-(-height // block_height), -(-width // block_width))
            samples = pixel_bytes // self.sample_bytes
            shapes.append(size if samples == 1 else (*size, samples))
        return shapes


@cache
def describe(code: int) -> Format:
    name, channels, sample_bytes, is_yuv, planes = _core.format_info(code)
    dtypes = {sample: dtype for dtype, sample in SAMPLES.items()}
    dtype = dtypes.get(code & SAMPLE_MASK, "uint16")  # As for ten and twelve bits.
    return Format(name, channels, sample_bytes, is_yuv, tuple(Plane(*p) for p in planes), dtype)


@cache
def parse(name: str) -> int:
    """An order of channels alone, such as "bgr", has no sample type."""
    return ORDERS.get(name) or _core.parse_format(checked_text(name, "the format"))


@cache
def order_name(code: int) -> str | None:
    return next((name for name, order in ORDERS.items() if order == code & ORDER_MASK), None)
