"""NVIDIA Performance Primitives, from the CUDA toolkit."""

import ctypes
from collections.abc import Callable, Iterator
from ctypes import c_float, c_int, c_short, c_size_t, c_void_p
from typing import Any

import cupy
import numpy as np
from cuda.pathfinder import load_nvidia_dynamic_lib
from workloads import FRAMES, HEIGHT, WIDTH, Pixels, gaussian

from . import Form, agreement, on_cuda

time = on_cuda.time_form
LIBRARIES = [
    ctypes.CDLL(load_nvidia_dynamic_lib(name).abs_path)
    for name in ("nppc", "nppif", "nppim", "nppig", "nppicc")
]
REPLICATE, SOBEL, NORM_L2, MASK_3X3, MASK_5X5 = 2, 0, 2, 200, 201
LANCZOS = 16


def struct(*types: Any) -> Any:
    fields = [(f"field{i}", kind) for i, kind in enumerate(types)]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


Pair, Rect = struct(c_int, c_int), struct(*[c_int] * 4)
StreamContext = struct(c_void_p, *[c_int] * 4, c_size_t, *[c_int] * 4)
SIZE = Pair(WIDTH, HEIGHT)
GPU = cupy.cuda.runtime.getDeviceProperties(0)
LIMITS = "multiProcessorCount maxThreadsPerMultiProcessor maxThreadsPerBlock sharedMemPerBlock"
CONTEXT = StreamContext(None, 0, *map(GPU.get, LIMITS.split()), GPU["major"], GPU["minor"], 0, 0)


def version() -> str:
    numbers = LIBRARIES[0].nppGetLibVersion
    numbers.restype = ctypes.POINTER(c_int)
    return ".".join(map(str, numbers()[:2]))


def call(name: str, *arguments: Any) -> None:
    """A picture stands for its address and its step, and a row for its address."""
    flat: list[Any] = []
    for argument in arguments:
        if isinstance(argument, cupy.ndarray):
            flat += [c_void_p(argument.data.ptr), *argument.strides[: argument.ndim > 1]]
        else:
            flat.append(argument)
    function = next(getattr(lib, f"nppi{name}") for lib in LIBRARIES if hasattr(lib, f"nppi{name}"))
    if status := function(*flat, *[CONTEXT] * name.endswith("_Ctx")):
        raise RuntimeError(f"nppi{name} gave {status}")


def bordered(name: str, source: Any, target: Any, *arguments: Any, buffer: Any = None) -> None:
    last = [REPLICATE] if buffer is None else [REPLICATE, buffer]
    call(f"{name}_Ctx", source, SIZE, Pair(0, 0), target, SIZE, *arguments, *last)


def buffer_for(name: str, *arguments: Any) -> Any:
    size = c_int()
    call(name, SIZE, *arguments, ctypes.byref(size))
    return cupy.zeros(max(size.value, 1), np.uint8)


def forms(rgba: Pixels, threads: int) -> Iterator[Form]:
    def rotated(source: Any, target: Any) -> list[tuple[Any, Any]]:
        return [(cupy.asarray(source), cupy.asarray(target)) for _ in range(FRAMES)]

    colour = rotated(rgba, np.zeros_like(rgba))
    between = cupy.zeros_like(rgba)

    def form(
        workload: str,
        name: str,
        work: Callable[[Any, Any], Any],
        check: agreement.Check,
        pairs: list[tuple[Any, Any]] = colour,
    ) -> Form:
        def run(i: int) -> Any:
            work(*pairs[i])
            return pairs[i][1]

        for _, target in pairs:
            target.fill(0)
        return Form(workload, name, run, cupy.asnumpy, check)

    def whole(name: str, *arguments: Any) -> Callable[[Any, Any], Any]:
        return lambda source, target: bordered(f"Filter{name}", source, target, *arguments)

    def in_turn(first: Any, second: Any) -> Callable[[Any, Any], Any]:
        return lambda source, target: (first(source, between), second(between, target))

    levels = np.arange(256, dtype=np.uint8)
    tables = cupy.asarray([levels + np.uint8(round(256 * 40 / 360)), levels, levels])
    addresses = (c_void_p * 3)(*(table.data.ptr for table in tables))

    def hue(source: Any, target: Any) -> None:
        call("RGBToHSV_8u_AC4R_Ctx", source, target, SIZE)
        call("LUTPalette_8u_AC4R_Ctx", target, between, SIZE, addresses, 8)
        call("HSVToRGB_8u_AC4R_Ctx", between, target, SIZE)

    yield form("hue", "RGBToHSV, LUTPalette, HSVToRGB", hue, agreement.levels(12, 2))

    # Its passes truncate.
    truncated = agreement.levels(3, 1.5)
    for workload, weights in (("gauss", gaussian(12, 4)), ("box", np.full(21, 1 / 21, np.float32))):
        taps, count = cupy.asarray(weights), len(weights)
        advanced = whole("GaussAdvancedBorder_8u_C4R", count, taps)
        yield form(workload, "FilterGaussAdvanced", advanced, truncated)
        row, column = (
            whole(f"{axis}Border32f_8u_C4R", taps, count, count // 2) for axis in ("Row", "Column")
        )
        yield form(workload, "FilterRow32f, FilterColumn32f", in_turn(row, column), truncated)

    for workload, name, side, check in (
        ("box", "Box", 21, truncated),
        ("dilate", "Max", 9, agreement.EXACT),
    ):
        square, row, column = (
            whole(f"{name}Border_8u_C4R", Pair(*mask), Pair(mask[0] // 2, mask[1] // 2))
            for mask in ((side, side), (side, 1), (1, side))
        )
        yield form(workload, f"Filter{name}", square, check)
        yield form(workload, f"Filter{name}, once for each axis", in_turn(row, column), check)

    for side in (3, 5):
        mask = Pair(side, side)
        buffer = buffer_for("FilterMedianGetBufferSize_8u_C4R_Ctx", mask)

        def median(source: Any, target: Any, mask: Any = mask, buffer: Any = buffer) -> None:
            inside, anchor = Pair(WIDTH - 8, HEIGHT - 8), Pair(mask.field0 // 2, mask.field0 // 2)
            pictures = source[4:, 4:], target[4:, 4:]
            call("FilterMedian_8u_C4R_Ctx", *pictures, inside, mask, anchor, buffer)

        yield form(f"median{side}", "FilterMedian, with no border", median, agreement.EXACT)

    rgb = np.ascontiguousarray(rgba[..., :3])
    yield form(
        "bilateral",
        "FilterBilateralGauss, of RGB, in a square",
        whole("BilateralGaussBorder_8u_C3R", 4, 1, c_float(100 / 9), c_float(100)),
        agreement.levels(16, 1.5),
        rotated(rgb, rgb),
    )

    def half(source: Any, target: Any) -> None:
        large, small = (WIDTH, HEIGHT), (WIDTH // 2, HEIGHT // 2)
        sides = source, SIZE, Rect(0, 0, *large), target, Pair(*small), Rect(0, 0, *small)
        call("Resize_8u_C4R_Ctx", *sides, LANCZOS)

    # Its kernel does not widen with the reduction, so fine detail differs.
    halves = rotated(rgba, rgba[: HEIGHT // 2, : WIDTH // 2].copy())
    yield form("half", "Resize, which aliases", half, agreement.levels(255, 8), halves)

    gray, soft = cupy.zeros((2, HEIGHT, WIDTH), np.uint8)
    bell = cupy.asarray(gaussian(4, 2))
    for_canny = buffer_for("FilterCannyBorderGetBufferSize")
    for_harris = buffer_for("FilterHarrisCornersBorderGetBufferSize")

    def canny(source: Any, target: Any) -> None:
        call("RGBToGray_8u_AC4C1R_Ctx", source, gray, SIZE)
        bordered("FilterGaussAdvancedBorder_8u_C1R", gray, soft, 9, bell)
        settings = SOBEL, MASK_3X3, c_short(51), c_short(64), NORM_L2
        bordered("FilterCannyBorder_8u_C1R", soft, target, *settings, buffer=for_canny)

    def harris(source: Any, target: Any) -> None:
        call("RGBToGray_8u_AC4C1R_Ctx", source, gray, SIZE)
        settings = SOBEL, MASK_3X3, MASK_5X5, c_float(0.04), c_float(1)
        bordered("FilterHarrisCornersBorder_8u32f_C1R", gray, target, *settings, buffer=for_harris)

    plane = np.zeros((HEIGHT, WIDTH), np.uint8)
    yield form(
        "canny", "FilterGauss, FilterCanny, to grey", canny, agreement.EDGES, rotated(rgba, plane)
    )
    responses = rotated(rgba, plane.astype(np.float32))
    yield form(
        "harris", "FilterHarrisCorners, the response alone", harris, agreement.CORNERS, responses
    )
